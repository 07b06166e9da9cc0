import { Owned, Value } from "../heap/references";
import { lastUnmarshal, unmarshal } from "../marshal/reader";
import { MARSHAL_VERSION, marshalValue } from "../marshal/writer";
import { succeeded } from "../object/attributes";
import { callMethod, startCallMethod } from "../object/calls";
import { Deferred, defineModule, Status } from "../object/declarations";
import { raise, swallowError } from "../object/errors";
import { binary } from "../object/operators";
import { Slot } from "../object/slots";
import { cast, tagInt, typeName, valueOf } from "../object/value";
import { acquireBytes } from "../types/bytes/buffer";
import { isBytes, PyBytes } from "../types/bytes/bytes";
import { EOFError, TypeError } from "../types/exceptions/hierarchy";
import { addToModule, PyModule } from "../types/module";

/** Read and write values in the interpreter's own binary format. Code objects belong to one build. */
export const marshalModule = defineModule("marshal");

/** Return the bytes that stand for a value. */
@method
@keywordOnly("allowCode")
function dumps(value: Value, version: i32 = 5, allowCode: bool = true): PyBytes | null {
  return marshalValue(value, version, allowCode);
}

/** Write a value to a binary file. */
@method
@keywordOnly("allowCode")
function dump(value: Value, file: Value, version: i32 = 5, allowCode: bool = true): Deferred {
  using bytes = marshalValue(value, version, allowCode);
  return bytes ? startCallMethod(file, "write", valueOf(bytes)) : 0;
}

/** Return the first value in some bytes. */
@method
@keywordOnly("allowCode")
function loads(bytes: Value, allowCode: bool = true): Owned {
  using view = acquireBytes(bytes);
  return view ? unmarshal(view.data, <i32>view.length, false, allowCode) : 0;
}

/** Read one value from a binary file, which is left just past it. */
@method("load")
@keywordOnly("allowCode")
function loadFromFile(file: Value, allowCode: bool = true): Owned {
  // The size is not known beforehand: read more until the value is whole, and then give back what is left over.
  using data = callMethod(file, "read", tagInt(0));
  if (!data) return 0;
  if (!isBytes(data)) return raise(TypeError, `file.read() returned not bytes but ${typeName(data)}`);
  return loadMore(file, cast<PyBytes>(data), allowCode);
}

function loadMore(file: Value, before: PyBytes, allowCode: bool): Owned {
  using more = callMethod(file, "read", tagInt(max(before.length, 256)));
  using data = more ? binary(before.value, more, Slot.Add) : 0;
  if (!data) return 0;
  if (!isBytes(data)) return raise(TypeError, `file.read() returned not bytes but ${typeName(more)}`);
  const bytes = cast<PyBytes>(data);
  using value = unmarshal(bytes.data, bytes.length, false, allowCode);
  if (!value && bytes.length > before.length && swallowError(EOFError)) return loadMore(file, bytes, allowCode);
  const surplus = bytes.length - lastUnmarshal.size;
  if (!value || (surplus && !succeeded(callMethod(file, "seek", tagInt(-surplus), tagInt(1))))) return 0;
  return value;
}

@moduleSetup
function setUp(module: PyModule): Status {
  return addToModule(module, "version", tagInt(MARSHAL_VERSION));
}
