/** What the parts of the interpreter that are written in Python need from the core. */
export const runtimeModule = defineModule("_runtime");

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addToModule(module, "OPCODE_NAMES", OPCODE_NAMES.value) && addToModule(module, "OPERAND_NAMES", OPERAND_NAMES.value)
  );
}
