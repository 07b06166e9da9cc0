import { OPCODE_NAMES, OPERAND_NAMES } from "../generated/instructions";
import { release, Value } from "../heap/references";
import { runtimeModule } from "../object/core-modules";
import { Status } from "../object/declarations";
import { raise } from "../object/errors";
import { PyType, TypeFlag } from "../object/type";
import { TypeError } from "../types/exceptions/hierarchy";
import { addToModule, PyModule } from "../types/module";
import { exactString, PyStr } from "../types/str/string";

@moduleSetup(runtimeModule)
function setUp(module: PyModule): Status {
  return (
    addToModule(module, "OPCODE_NAMES", OPCODE_NAMES.value) && addToModule(module, "OPERAND_NAMES", OPERAND_NAMES.value)
  );
}

/** Make a class as fixed as a native type: it takes no subclasses, and its attributes cannot be set. */
@method(runtimeModule)
function freezeType(cls: PyType, fullName: PyStr): Value {
  if (cls.has(TypeFlag.Immutable)) return raise(TypeError, `'${cls.fullName}' is already immutable`);
  const title = exactString(fullName);
  if (!title) return 0;
  release(cls.fullName);
  cls.fullName = title;
  cls.flags = (cls.flags | TypeFlag.Immutable) & ~TypeFlag.Base;
  return cls.value;
}
