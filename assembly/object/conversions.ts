// From values to machine numbers. A native's parameter of type X is filled by `toX`; after one, ask `errorOccurred()`.

import { Owned, retain, Value } from "../heap/references";
import { settle } from "./continuation";
import { Status } from "./declarations";
import { raise, warn } from "./errors";
import { truthOf } from "./protocols";
import { Slot, slotName, startSlot } from "./slots";
import { PyType } from "./type";
import { False, isSmallFloat, isSmallInt, True, typeName, typeOf, untagFloat, untagInt } from "./value";
import { DeprecationWarning, OverflowError, TypeError } from "../types/exceptions/hierarchy";
import { floatType, floatValue, isFloat } from "../types/float/float";
import { intToDouble } from "../types/int/floats";
import { intFitsInt64, intSign, intToInt64, intType, isInt } from "../types/int/int";
import { PyStr } from "../types/str/string";

/** An integer or anything with `__index__`, as wide as a 64-bit CPython's Py_ssize_t. */
export type Index = i64;
/** An Index where too large a magnitude is clamped, as a slice's bound is. */
export type ClampedIndex = i64;

@inline
export function hasIndex(value: Value): bool {
  return isSmallInt(value) || typeOf(value).slot(Slot.ToIndex) != 0;
}

/** `operator.index`, except that an instance of a subclass of int stays one. */
export function asIndexObject(value: Value): Owned {
  if (isInt(value)) return retain(value);
  const entry = typeOf(value).slot(Slot.ToIndex);
  if (!entry) return raise(TypeError, `'${typeName(value)}' object cannot be interpreted as an integer`);
  using result = settle(startSlot(entry, Slot.ToIndex, value));
  if (!result || typeOf(result) == intType) return result;
  if (!isInt(result)) return raise(TypeError, `__index__ returned non-int (type ${typeName(result)})`);
  if (!warnOfSubclassResult(Slot.ToIndex, result, intType)) return 0;
  return result;
}

export function warnOfSubclassResult(slot: Slot, result: Value, expected: PyType): Status {
  return warnOfSubclass(slotName(slot), result, expected);
}

export function warnOfSubclass(method: PyStr, result: Value, expected: PyType): Status {
  const name = expected.name;
  const ability = "The ability to return an instance of a strict subclass of";
  const fate = "is deprecated, and may be removed in a future version of Python.";
  return warn(
    DeprecationWarning,
    `${method} returned non-${name} (type ${typeName(result)}).  ${ability} ${name} ${fate}`,
  );
}

/** Converts to 64 bits. Past that it raises `overflow`, or clamps if that is null. */
export function toIndexOr(value: Value, overflow: PyType | null): i64 {
  if (isSmallInt(value)) return untagInt(value);
  using integer = asIndexObject(value);
  if (!integer) return -1;
  if (intFitsInt64(integer)) return intToInt64(integer);
  if (!overflow) return intSign(integer) < 0 ? i64.MIN_VALUE : i64.MAX_VALUE;
  return raise(overflow, `cannot fit '${typeName(value)}' into an index-sized integer`);
}

@cold
function toFixedWidth(value: Value, least: i64, most: i64, name: PyStr): i64 {
  using integer = asIndexObject(value);
  if (!integer) return -1;
  if (intFitsInt64(integer) && intToInt64(integer) >= least && intToInt64(integer) <= most) return intToInt64(integer);
  return raise(OverflowError, `Python int too large to convert to C ${name}`);
}

@inline
export function toIndex(value: Value): Index {
  return isSmallInt(value) ? untagInt(value) : toFixedWidth(value, i64.MIN_VALUE, i64.MAX_VALUE, "ssize_t");
}

export function toClampedIndex(value: Value): ClampedIndex {
  if (isSmallInt(value)) return untagInt(value);
  if (hasIndex(value)) return toIndexOr(value, null);
  return raise(TypeError, "slice indices must be integers or have an __index__ method");
}

export function toInt64(value: Value): i64 {
  return isSmallInt(value) ? untagInt(value) : toFixedWidth(value, i64.MIN_VALUE, i64.MAX_VALUE, "long");
}

export function toInt32(value: Value): i32 {
  if (isSmallInt(value) && untagInt(value) == <i64>(<i32>untagInt(value))) return <i32>untagInt(value);
  return <i32>toFixedWidth(value, i32.MIN_VALUE, i32.MAX_VALUE, "int");
}

export function toBool(value: Value): bool {
  return value == True || (value != False && truthOf(value) > 0);
}

@cold
function toDoubleSlowly(value: Value): f64 {
  return isFloat(value) ? floatValue(value) : askForDouble(value);
}

/** By `__float__` or `__index__`, even of a subclass of float. */
export function askForDouble(value: Value): f64 {
  const entry = typeOf(value).slot(Slot.ToFloat);
  if (!entry) {
    if (!hasIndex(value)) return raise(TypeError, `must be real number, not ${typeName(value)}`);
    using integer = asIndexObject(value);
    return integer ? intToDouble(integer) : -1;
  }
  using result = settle(startSlot(entry, Slot.ToFloat, value));
  if (!result) return -1;
  if (!isFloat(result)) {
    return raise(TypeError, `${typeName(value)}.__float__ returned non-float (type ${typeName(result)})`);
  }
  return typeOf(result) == floatType || warnOfSubclassResult(Slot.ToFloat, result, floatType) ? floatValue(result) : -1;
}

@inline
export function toDouble(value: Value): f64 {
  if (isSmallFloat(value)) return untagFloat(value);
  return isSmallInt(value) ? <f64>untagInt(value) : toDoubleSlowly(value);
}
