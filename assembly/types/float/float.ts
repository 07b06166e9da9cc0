//  0 refcount | 4 type | 8 number
/** A float that has no tagged form, or any instance of a subclass. */
@unmanaged
export class PyFloat extends PyObject {
  number: f64;
}

/** A double-precision floating-point number. */
export const floatType = defineType<PyFloat>("float", TypeFlag.Base | TypeFlag.Float | TypeFlag.MatchesSelf);

@inline
export function isFloat(value: Value): bool {
  return isSmallFloat(value) || hasTypeFlag(value, TypeFlag.Float);
}

function boxFloat(number: f64): Owned {
  const boxed = allocateObject<PyFloat>(floatType, offsetof<PyFloat>(), Contents.Leaf);
  if (boxed) boxed.number = number;
  return valueOf(boxed);
}

@inline
export function newFloat(number: f64): Owned {
  const tagged = tagFloat(number);
  return isSmallFloat(tagged) && number == number ? tagged : boxFloat(number);
}

/** The number in any value for which `isFloat` holds. */
@inline
export function floatValue(value: Value): f64 {
  return isSmallFloat(value) ? untagFloat(value) : cast<PyFloat>(value).number;
}
