import { interpreter } from "../../eval/thread";
import { Own, release, retain } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { ioBaseType } from "./base";
import { newlineDecoderType } from "./newlines";
import { defineModule, Raised, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { registry } from "../../object/registry";
import { isSubtype, PyType } from "../../object/type";
import { tagInt, valueOf } from "../../object/value";
import { dictGetString, dictSet } from "../../types/dict/dict";
import { newExceptionClass } from "../../types/exceptions/classes";
import { BlockingIOError, OSError, ValueError } from "../../types/exceptions/hierarchy";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";

/** Streams in three layers: raw files, buffers over them, and text over those. The `io` module publishes them. */
export const ioModule = defineModule("_io");

export const DEFAULT_BUFFER_SIZE = 128 * 1024;

@unmanaged
class IoErrors {
  unsupportedOperation: Own<PyType | null>;
}

const errors = staticData<IoErrors>();

/** Borrowed. */
function unsupportedOperationType(): PyType | null {
  if (!errors.unsupportedOperation) {
    errors.unsupportedOperation = newExceptionClass("io", "UnsupportedOperation", OSError, ValueError);
  }
  return errors.unsupportedOperation;
}

/** Raises UnsupportedOperation, consuming the message. */
export function raiseUnsupportedOperation(message: PyStr | null): Raised {
  const type = unsupportedOperationType();
  if (type) return raise(type, message);
  release(message);
  return 0;
}

@moduleSetup
function setUp(module: PyModule): Status {
  for (let type = registry.firstType; type; type = type.nextStatic) {
    if (isSubtype(type, ioBaseType) && !addTypeToModule(module, type)) return false;
  }
  // The builtin is this very function.
  const open = dictGetString(module.dict, "open");
  if (!dictGetString(interpreter.builtins, "open") && !dictSet(interpreter.builtins, "open".value, open)) return false;
  return (
    addTypeToModule(module, newlineDecoderType) &&
    addTypeToModule(module, BlockingIOError) &&
    addToModule(module, "UnsupportedOperation", retain(valueOf(unsupportedOperationType()))) &&
    addToModule(module, "DEFAULT_BUFFER_SIZE", tagInt(DEFAULT_BUFFER_SIZE))
  );
}
