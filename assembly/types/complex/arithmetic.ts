// The operators of complex. A real operand stays real, and infinities survive, as in Annex G of the C standard.

import { Owned, Value } from "../../heap/references";
import { Hash } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { boolValue, None, NotImplemented } from "../../object/value";
import {
  boxComplex,
  Complex,
  complexOf,
  complexType,
  complexValue,
  hasInfinitePart,
  imaginaryPart,
  isFiniteComplex,
  newComplex,
  PyComplex,
  realPart,
} from "./complex";
import { OverflowError, ValueError, ZeroDivisionError } from "../exceptions/hierarchy";
import { hashDouble, isInfinite, newFloat } from "../float/float";
import { arcTangent2, cosine, sine } from "../float/functions/trigonometry";
import { hypotenuse } from "../float/functions/wide";
import { isIntOrFloat, raiseToPower, realValue } from "../float/slots";
import { raiseZeroDivision } from "../int/division";
import { compareDoubleWithInt } from "../int/floats";
import { isInt } from "../int/int";

/** A part of an infinite number, as its direction. */
function directionOf(part: f64): f64 {
  return copysign(isInfinite(part) ? 1.0 : 0.0, part);
}

function directionOfInfinity(z: Complex): Complex {
  return complexOf(directionOf(realPart(z)), directionOf(imaginaryPart(z)));
}

function withoutNaN(z: Complex): Complex {
  return v128.and(z, f64x2.eq(z, z));
}

@inline
function isAllNaN(z: Complex): bool {
  return i64x2.all_true(f64x2.ne(z, z));
}

@inline
function plainProduct(z: Complex, w: Complex): Complex {
  return complexOf(
    realPart(z) * realPart(w) - imaginaryPart(z) * imaginaryPart(w),
    realPart(z) * imaginaryPart(w) + imaginaryPart(z) * realPart(w),
  );
}

function multiply(z: Complex, w: Complex): Complex {
  const product = plainProduct(z, w);
  if (!isAllNaN(product)) return product;
  const crossed = f64x2.mul(z, complexOf(imaginaryPart(w), realPart(w)));
  if (!hasInfinitePart(z) && !hasInfinitePart(w) && !hasInfinitePart(f64x2.mul(z, w)) && !hasInfinitePart(crossed)) {
    return product;
  }
  const first = hasInfinitePart(z) ? directionOfInfinity(z) : withoutNaN(z);
  const second = hasInfinitePart(w) ? directionOfInfinity(w) : withoutNaN(w);
  return f64x2.mul(f64x2.splat(Infinity), plainProduct(first, second));
}

/** Smith's method, for a divisor that is not zero. With `isReal`, the dividend has no imaginary part at all. */
export function divideComplex(z: Complex, w: Complex, isReal: bool = false): Complex {
  const a = realPart(z);
  const b = imaginaryPart(z);
  const c = realPart(w);
  const d = imaginaryPart(w);
  let quotient: Complex;
  if (abs(c) >= abs(d)) {
    const ratio = d / c;
    const top = isReal ? complexOf(a, -a * ratio) : complexOf(a + b * ratio, b - a * ratio);
    quotient = f64x2.div(top, f64x2.splat(c + d * ratio));
  } else {
    const ratio = c / d;
    const top = isReal ? complexOf(a * ratio, -a) : complexOf(a * ratio + b, b * ratio - a);
    quotient = f64x2.div(top, f64x2.splat(c * ratio + d));
  }
  if (!isAllNaN(quotient)) return quotient;
  if (hasInfinitePart(z) && isFiniteComplex(w) && !isReal) {
    return f64x2.mul(f64x2.splat(Infinity), plainProduct(directionOfInfinity(z), complexOf(c, -d)));
  }
  if (!hasInfinitePart(w) || !isFiniteComplex(z)) return quotient;
  const direction = directionOfInfinity(complexOf(c, -d));
  return f64x2.mul(f64x2.splat(0), isReal ? f64x2.mul(f64x2.splat(a), direction) : plainProduct(z, direction));
}

@inline
function isOperand(value: Value): bool {
  return isIntOrFloat(value) || isInstance(value, complexType);
}

@inline
function operandOf(value: Value): Complex {
  return isIntOrFloat(value) ? complexOf(realValue(value), 0) : complexValue(value);
}

@inline
export function isZeroComplex(z: Complex): bool {
  return realPart(z) == 0 && imaginaryPart(z) == 0;
}

@slot(Slot.Add, Slot.Subtract, Slot.Multiply, Slot.Divide, complexType)
function calculate(left: Value, right: Value, slot: Slot): Owned {
  if (!isOperand(left) || !isOperand(right)) return NotImplemented;
  const z = operandOf(left);
  const w = operandOf(right);
  if (errorOccurred()) return 0;
  const isLeftReal = isIntOrFloat(left);
  const isRightReal = isIntOrFloat(right);
  if (slot <= Slot.Subtract) {
    const addend = slot == Slot.Add ? w : f64x2.neg(w);
    const sum = f64x2.add(z, addend);
    return newComplex(realPart(sum), imaginaryPart(isLeftReal ? addend : isRightReal ? z : sum));
  }
  if (slot == Slot.Multiply) {
    if (isLeftReal) return boxComplex(f64x2.mul(f64x2.splat(realPart(z)), w));
    return boxComplex(isRightReal ? f64x2.mul(z, f64x2.splat(realPart(w))) : multiply(z, w));
  }
  if (isZeroComplex(w)) return raiseZeroDivision();
  return boxComplex(isRightReal ? f64x2.div(z, f64x2.splat(realPart(w))) : divideComplex(z, w, isLeftReal));
}

function raiseToWholePower(z: Complex, exponent: i32): Complex {
  let result = complexOf(1, 0);
  for (; exponent; exponent >>= 1, z = multiply(z, z)) if (exponent & 1) result = multiply(result, z);
  return result;
}

@slot(Slot.Power, complexType)
export function complexPower(base: Value, exponent: Value, modulus: Value): Owned {
  if (!isOperand(base) || !isOperand(exponent)) return NotImplemented;
  const z = operandOf(base);
  const w = operandOf(exponent);
  if (errorOccurred()) return 0;
  if (modulus && modulus != None) return raise(ValueError, "complex modulo");
  const real = realPart(w);
  const imaginary = imaginaryPart(w);
  const complaint = "zero to a negative or complex power";
  let result = complexOf(0, 0);
  if (imaginary == 0 && real == floor(real) && abs(real) <= 100) {
    result = raiseToWholePower(z, <i32>abs(real));
    if (real < 0 && isZeroComplex(result)) return raise(ZeroDivisionError, complaint);
    if (real <= 0) result = divideComplex(complexOf(1, 0), result);
  } else if (isZeroComplex(z)) {
    if (imaginary != 0 || real < 0) return raise(ZeroDivisionError, complaint);
  } else {
    const radius = hypotenuse(realPart(z), imaginaryPart(z));
    const angle = arcTangent2(imaginaryPart(z), realPart(z));
    let length = raiseToPower(radius, real);
    let phase = angle * real;
    if (imaginary != 0) {
      length *= Math.exp(-angle * imaginary);
      phase += imaginary * Math.log(radius);
    }
    if (isInfinite(phase)) return raise(ZeroDivisionError, complaint);
    result = complexOf(length * cosine(phase), length * sine(phase));
  }
  return hasInfinitePart(result) ? raise(OverflowError, "complex exponentiation") : boxComplex(result);
}

@slot(Slot.Compare, complexType)
function compareComplex(self: PyComplex, other: Value, slot: Slot): Owned {
  if ((slot != Slot.Equal && slot != Slot.NotEqual) || !isOperand(other)) return NotImplemented;
  const isEqual = isInt(other)
    ? self.imag == 0 && self.real == self.real && !compareDoubleWithInt(self.real, other)
    : i64x2.all_true(f64x2.eq(complexValue(self.value), operandOf(other)));
  return boolValue(isEqual == (slot == Slot.Equal));
}

@slot(Slot.Negative, complexType)
function negate(self: PyComplex): Owned {
  return newComplex(-self.real, -self.imag);
}

@slot(Slot.Absolute, complexType)
function absolute(self: PyComplex): Owned {
  const length = hypotenuse(self.real, self.imag);
  const overflows = length == Infinity && isFiniteComplex(complexValue(self.value));
  return overflows ? raise(OverflowError, "absolute value too large") : newFloat(length);
}

@slot(Slot.Truth, complexType)
function isTrue(self: PyComplex): Owned {
  return boolValue(self.real != 0 || self.imag != 0);
}

@slot(Slot.Hash, complexType)
function hash(self: PyComplex): Hash {
  const combined = hashDouble(self.real, self.value) + 1000003 * hashDouble(self.imag, self.value);
  return combined == -1 ? -2 : combined;
}
