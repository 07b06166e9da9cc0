// The operators and constructors of int and bool.

import { copyBytes } from "../../heap/bytes";
import { isPointer, Owned, Value } from "../../heap/references";
import { settle } from "../../object/continuation";
import { asIndexObject, hasIndex, toIndexOr, warnOfSubclassResult } from "../../object/conversions";
import { Deferred, floatResult, Hash } from "../../object/declarations";
import { errorOccurred, raise, warn } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { orderSatisfies } from "../../object/operators";
import { startTruth } from "../../object/protocols";
import { Slot, startSlot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import {
  boolValue,
  False,
  hasType,
  isSmallInt,
  MISSING,
  None,
  NotImplemented,
  tagInt,
  True,
  typeName,
  typeOf,
  untagFloat,
  untagInt,
  valueOf,
} from "../../object/value";
import { isBytesLike } from "../bytes/buffer";
import { bytearrayType } from "../bytes/bytearray";
import { isBytes } from "../bytes/bytes";
import { DeprecationWarning, OverflowError, TypeError, ValueError } from "../exceptions/hierarchy";
import { floatPower } from "../float/slots";
import {
  intAbsolute,
  intAdd,
  intCombineBits,
  intCompare,
  intMultiply,
  intNegate,
  intShiftLeft,
  intShiftRight,
  intSubtract,
} from "./arithmetic";
import { intDivide, intFloorDivide, intRemainder, takeRemainder } from "./division";
import { intFromDouble, intToDouble, intTrueDivide } from "./floats";
import { boolType, exactInt, hashInt, intFitsInt64, intSign, intToInt64, intType, isInt, PyInt, viewInt } from "./int";
import { intPower, intPowerModulo } from "./power";
import { intFromText, intToDecimal, maxStrDigits } from "./text";
import { isStr, PyStr, strType } from "../str/string";
import { pairOf } from "../tuple/tuple";

@inline
function areInts(left: Value, right: Value): bool {
  return isInt(left) && isInt(right);
}

@slot(Slot.Add, Slot.Subtract, Slot.Multiply, Slot.Divide, Slot.FloorDivide, Slot.Remainder, intType)
function calculate(left: Value, right: Value, slot: Slot): Owned {
  if (!areInts(left, right)) return NotImplemented;
  if (slot == Slot.Add) return intAdd(left, right);
  if (slot == Slot.Multiply) return intMultiply(left, right);
  if (slot == Slot.Subtract) return intSubtract(left, right);
  if (slot == Slot.Remainder) return intRemainder(left, right);
  return slot == Slot.Divide ? intTrueDivide(left, right) : intFloorDivide(left, right);
}

@slot(Slot.DivideWithRemainder, intType)
function divideWithRemainder(left: Value, right: Value): Owned {
  if (!areInts(left, right)) return NotImplemented;
  const quotient = intDivide(left, right);
  return valueOf(pairOf(quotient, takeRemainder()));
}

@slot(Slot.Power, intType)
function power(base: Value, exponent: Value, modulus: Value): Owned {
  if (!areInts(base, exponent)) return NotImplemented;
  if (modulus && modulus != None) return isInt(modulus) ? intPowerModulo(base, exponent, modulus) : NotImplemented;
  if (intSign(exponent) < 0) return floatPower(base, exponent, 0);
  // Past 64 bits only an exponent's parity can matter.
  return intPower(
    base,
    intFitsInt64(exponent) ? intToInt64(exponent) : (i64.MAX_VALUE - 1) | (intToInt64(exponent) & 1),
  );
}

@slot(Slot.ShiftLeft, Slot.ShiftRight, intType)
function shift(value: Value, count: Value, slot: Slot): Owned {
  if (!areInts(value, count)) return NotImplemented;
  const distance = isSmallInt(count) ? untagInt(count) : toIndexOr(count, null);
  if (distance < 0) return raise(ValueError, "negative shift count");
  if (slot == Slot.ShiftRight) return intShiftRight(value, distance);
  if (distance == i64.MAX_VALUE && intSign(value)) return raise(OverflowError, "too many digits in integer");
  return intShiftLeft(value, distance);
}

@slot(Slot.And, Slot.Or, Slot.Xor, intType)
function combineBits(left: Value, right: Value, slot: Slot): Owned {
  return areInts(left, right) ? intCombineBits(left, right, slot) : NotImplemented;
}

@slot(Slot.Compare, intType)
function compareInts(self: Value, other: Value, slot: Slot): Owned {
  return isInt(other) ? boolValue(orderSatisfies(intCompare(self, other), slot)) : NotImplemented;
}

@slot(Slot.Negative, Slot.Invert, intType)
function negate(self: Value, slot: Slot): Owned {
  return slot == Slot.Invert ? intSubtract(tagInt(-1), self) : intNegate(self);
}

@slot(Slot.Absolute, intType)
function absolute(self: Value): Owned {
  return intAbsolute(self);
}

@slot(Slot.Positive, Slot.ToInt, Slot.ToIndex, intType)
function itself(self: Value): Owned {
  return exactInt(self);
}

@slot(Slot.ToFloat, intType)
function toFloat(self: Value): Owned {
  return floatResult(intToDouble(self));
}

@slot(Slot.Truth, intType)
function isTrue(self: Value): Owned {
  return boolValue(intSign(self) != 0);
}

@slot(Slot.Hash, intType)
function hash(self: Value): Hash {
  return hashInt(self);
}

@slot(Slot.Repr, intType)
function represent(self: Value): PyStr | null {
  return intToDecimal(self, maxStrDigits());
}

/** `operator.index`: always an exact int. */
export function asExactIndex(value: Value): Owned {
  if (isSmallInt(value)) return value;
  using integer = asIndexObject(value);
  return integer ? exactInt(integer) : 0;
}

/** `int(value)`. */
export function convertToInt(value: Value): Owned {
  if (!isPointer(value)) return isSmallInt(value) ? value : intFromDouble(untagFloat(value));
  if (hasType(value, strType)) return intFromText(value, 10);
  const entry = typeOf(value).slot(Slot.ToInt);
  if (entry) {
    using result = settle(startSlot(entry, Slot.ToInt, value));
    if (!result || typeOf(result) == intType) return result;
    if (!isInt(result)) return raise(TypeError, `__int__ returned non-int (type ${typeName(result)})`);
    return warnOfSubclassResult(Slot.ToInt, result, intType) ? exactInt(result) : 0;
  }
  if (hasIndex(value)) return asExactIndex(value);
  if (isStr(value) || isBytesLike(value)) return intFromText(value, 10);
  const accepted = "a string, a bytes-like object or a real number";
  return raise(TypeError, `int() argument must be ${accepted}, not '${typeName(value)}'`);
}

function convertWithBase(value: Value, base: Value): Owned {
  if (!value) return raise(TypeError, "int() missing string argument");
  const radix = toIndexOr(base, null);
  if (errorOccurred()) return 0;
  if (radix == 1 || <u64>radix > 36) return raise(ValueError, "int() base must be >= 2 and <= 36, or 0");
  if (isStr(value) || isBytes(value) || isInstance(value, bytearrayType)) return intFromText(value, <i32>radix);
  return raise(TypeError, "int() can't convert non-string with explicit base");
}

@slot(Slot.Construct, intType)
@keywords("base")
function construct(type: PyType, x: Value = MISSING, base: Value = MISSING): Owned {
  using value = base ? convertWithBase(x, base) : x ? convertToInt(x) : tagInt(0);
  if (!value || type == intType) return value;
  const instance = newInstance<PyInt>(type, (<i64>viewInt(value).limbCount) << 2);
  if (!instance) return 0;
  const source = viewInt(value);
  instance.size = source.size;
  copyBytes(instance.limbs, source.limbs, source.limbCount << 2);
  return instance.value;
}

@slot(Slot.Construct, boolType)
function constructBool(_type: PyType, object: Value = False): Deferred {
  return startTruth(object);
}

@slot(Slot.Repr, boolType)
function representBool(self: Value): PyStr | null {
  return self == True ? "True" : "False";
}

@slot(Slot.And, Slot.Or, Slot.Xor, boolType)
function combineBools(left: Value, right: Value, slot: Slot): Owned {
  const result = combineBits(left, right, slot);
  return hasType(left, boolType) && hasType(right, boolType) ? boolValue(result == tagInt(1)) : result;
}

@slot(Slot.Invert, boolType)
function invertBool(self: Value): Owned {
  const message =
    "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the \
bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. Use the \
'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying int.";
  return warn(DeprecationWarning, message) ? negate(self, Slot.Invert) : 0;
}
