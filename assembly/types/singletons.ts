/** The type of None. */
export const noneType = defineType<PyObject>("NoneType");
/** The type of NotImplemented. */
export const notImplementedType = defineType<PyObject>("NotImplementedType");
/** The type of Ellipsis. */
export const ellipsisType = defineType<PyObject>("ellipsis");

function makeImmortal(value: Value, type: PyType): void {
  cast<PyObject>(value).refcount = IMMORTAL_COUNT;
  cast<PyObject>(value).type = type;
}

export function initializeSingletons(): void {
  // A type for address 0 keeps a test such as `isStr(0)` harmless.
  makeImmortal(0, noneType);
  makeImmortal(ABSENT, noneType);
  makeImmortal(None, noneType);
  makeImmortal(NotImplemented, notImplementedType);
  makeImmortal(Ellipsis, ellipsisType);
  makeImmortal(False, boolType);
  makeImmortal(True, boolType);
  makeImmortal(emptyTuple.value, tupleType);
  cast<PyInt>(True).size = 1;
  store<u32>(cast<PyInt>(True).limbs, 1);
}
