/** What the parts of the interpreter that are written in Python need from the core. */
export const runtimeModule = defineModule("_runtime");

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addToModule(module, "OPCODE_NAMES", OPCODE_NAMES.value) && addToModule(module, "OPERAND_NAMES", OPERAND_NAMES.value)
  );
}

/** Make a class as fixed as a native type: it takes no subclasses, and its attributes cannot be set. */
@method
function freezeType(cls: PyType, fullName: PyStr): Value {
  if (cls.has(TypeFlag.Immutable)) return raise(TypeError, `'${cls.fullName}' is already immutable`);
  const title = exactString(fullName);
  if (!title) return 0;
  release(cls.fullName);
  cls.fullName = title;
  cls.flags = (cls.flags | TypeFlag.Immutable) & ~TypeFlag.Base;
  return cls.value;
}
