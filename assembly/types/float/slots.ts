// The operators and the constructor of float.

import { taggedToFloat } from "../../eval/instructions/arithmetic";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import { startCallSpread } from "../../object/calls";
import { settle } from "../../object/continuation";
import { askForDouble, hasIndex } from "../../object/conversions";
import { Hash } from "../../object/declarations";
import { errorOccurred, raise, raiseException } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { orderSatisfies } from "../../object/operators";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallFloat,
  None,
  NotImplemented,
  PyObject,
  tagInt,
  typeName,
  typeOf,
  untagFloat,
  valueOf,
} from "../../object/value";
import { isBytesLike } from "../bytes/buffer";
import { complexPower } from "../complex/arithmetic";
import { OverflowError, TypeError, ZeroDivisionError } from "../exceptions/hierarchy";
import { PyException } from "../exceptions/structs";
import { floatType, floatValue, hashDouble, isFloat, isInfinite, newFloat, PyFloat } from "./float";
import { floatFromText, floatRepr } from "./text";
import { raiseZeroDivision } from "../int/division";
import { compareDoubleWithInt, intFromDouble, intToDouble } from "../int/floats";
import { isInt } from "../int/int";
import { isStr, PyStr, strType } from "../str/string";
import { pairOf, tupleOf } from "../tuple/tuple";

@inline
export function isIntOrFloat(value: Value): bool {
  return !isPointer(value) || cast<PyObject>(value).type.has(TypeFlag.Int | TypeFlag.Float);
}

/** The number in an int or a float, without asking a subclass's methods. */
@inline
export function realValue(value: Value): f64 {
  if (isSmallFloat(value)) return untagFloat(value);
  return isInt(value) ? intToDouble(value) : cast<PyFloat>(value).number;
}

/** C's `fmod`. */
export function truncatedRemainder(x: f64, y: f64): f64 {
  if (abs(x) < abs(y)) return x;
  if (abs(x) < 9e18 && abs(y) >= 1 && y == trunc(y)) {
    return copysign(<f64>(<i64>x % <i64>y) + (x - trunc(x)), x);
  }
  return x % y;
}

/** `x % y`, for a `y` that is not zero. */
export function floatRemainder(x: f64, y: f64): f64 {
  const rest = truncatedRemainder(x, y);
  return rest == 0 ? copysign(0, y) : y < 0 != rest < 0 ? rest + y : rest;
}

/** The same for `x // y`. */
export function floatQuotient(x: f64, y: f64): f64 {
  const rest = truncatedRemainder(x, y);
  const quotient = (x - rest) / y - (rest != 0 && y < 0 != rest < 0 ? 1 : 0);
  return quotient == 0 ? copysign(0, x / y) : floor(quotient) + (quotient - floor(quotient) > 0.5 ? 1 : 0);
}

function divideDownward(x: f64, y: f64, slot: Slot): Owned {
  if (slot == Slot.Remainder) return newFloat(floatRemainder(x, y));
  const whole = newFloat(floatQuotient(x, y));
  return slot == Slot.FloorDivide ? whole : valueOf(pairOf(whole, newFloat(floatRemainder(x, y))));
}

@slot(Slot.DivideWithRemainder, floatType)
function divideWithRemainder(left: Value, right: Value): Owned {
  return calculate(left, right, Slot.DivideWithRemainder);
}

@slot(Slot.Add, Slot.Subtract, Slot.Multiply, Slot.Divide, Slot.FloorDivide, Slot.Remainder, floatType)
function calculate(left: Value, right: Value, slot: Slot): Owned {
  if (!isIntOrFloat(left) || !isIntOrFloat(right)) return NotImplemented;
  const x = realValue(left);
  const y = realValue(right);
  if (errorOccurred()) return 0;
  if (slot <= Slot.Multiply) return newFloat(slot == Slot.Add ? x + y : slot == Slot.Subtract ? x - y : x * y);
  if (y == 0) return raiseZeroDivision();
  return slot == Slot.Divide ? newFloat(x / y) : divideDownward(x, y, slot);
}

/** C's `pow`. */
export function raiseToPower(x: f64, y: f64): f64 {
  if (y == 2) return x * x;
  if (y == 0.5 && x > 0) return sqrt(x);
  return x == 1 || (x == -1 && isInfinite(y)) ? 1 : Math.pow(x, y);
}

@slot(Slot.Power, floatType)
export function floatPower(base: Value, exponent: Value, modulus: Value): Owned {
  if (modulus && modulus != None) {
    return raise(TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
  }
  if (!isIntOrFloat(base) || !isIntOrFloat(exponent)) return NotImplemented;
  const x = realValue(base);
  const y = realValue(exponent);
  if (errorOccurred()) return 0;
  const result = raiseToPower(x, y);
  if (isFinite(result) || !isFinite(x) || !isFinite(y)) return newFloat(result);
  if (x == 0) return raise(ZeroDivisionError, "zero to a negative power");
  if (result != result) return complexPower(base, exponent, 0);
  using details = tupleOf(tagInt(34), "Numerical result out of range".value);
  return details
    ? raiseException(cast<PyException | null>(settle(startCallSpread(OverflowError.value, details, null))))
    : 0;
}

@slot(Slot.Compare, floatType)
function compareFloats(self: Value, other: Value, slot: Slot): Owned {
  if (!isIntOrFloat(other)) return NotImplemented;
  const x = floatValue(self);
  const y = isFloat(other) ? floatValue(other) : 0;
  if (x != x || y != y) return boolValue(slot == Slot.NotEqual);
  return boolValue(orderSatisfies(isFloat(other) ? <i32>(x > y) - <i32>(x < y) : compareDoubleWithInt(x, other), slot));
}

@slot(Slot.Negative, Slot.Absolute, floatType)
function changeSign(self: Value, slot: Slot): Owned {
  return newFloat(slot == Slot.Negative ? -floatValue(self) : abs(floatValue(self)));
}

/** The same number as an exact float. */
@slot(Slot.Positive, Slot.ToFloat, floatType)
@inline
export function exactFloat(self: Value): Owned {
  if (isSmallFloat(self)) return self;
  return typeOf(self) == floatType ? retain(self) : newFloat(floatValue(self));
}

@slot(Slot.ToInt, floatType)
function toInt(self: Value): Owned {
  return intFromDouble(floatValue(self));
}

@slot(Slot.Truth, floatType)
function isTrue(self: Value): Owned {
  return boolValue(floatValue(self) != 0);
}

@slot(Slot.Hash, floatType)
function hash(self: Value): Hash {
  return hashDouble(floatValue(self), self);
}

@slot(Slot.Repr, floatType)
function represent(self: Value): PyStr | null {
  return floatRepr(floatValue(self));
}

/** Whether `toDouble` takes the value's type. */
export function isRealNumber(value: Value): bool {
  return typeOf(value).slot(Slot.ToFloat) != 0 || hasIndex(value);
}

/** `float(value)`. */
export function convertToDouble(value: Value): f64 {
  if (!isPointer(value)) return taggedToFloat(value);
  if (!hasType(value, strType) && isRealNumber(value)) return askForDouble(value);
  if (isStr(value) || isBytesLike(value)) return floatFromText(value);
  return raise(TypeError, `float() argument must be a string or a real number, not '${typeName(value)}'`);
}

@slot(Slot.Construct, floatType)
function construct(type: PyType, x: Value = tagInt(0)): Owned {
  if (type == floatType && typeOf(x) == floatType) return retain(x);
  const number = convertToDouble(x);
  if (errorOccurred()) return 0;
  if (type == floatType) return newFloat(number);
  const instance = newInstance<PyFloat>(type);
  if (instance) instance.number = number;
  return valueOf(instance);
}
