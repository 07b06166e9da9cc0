// Powers, inverses and common divisors, with the conventions of arithmetic.ts.

import { spendFuel } from "../../eval/fuel";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { Owned, release, retain, Value } from "../../heap/references";
import { raise, raiseMemoryError } from "../../object/errors";
import { clearValues, isSmallInt, tagInt, untagInt, Vector } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import {
  intAbsolute,
  intBitsFrom,
  intMultiply,
  intShiftLeft,
  intShiftRight,
  intSubtract,
  intTrailingZeros,
  isWord,
  lowWord,
} from "./arithmetic";
import { intDivide, intRemainder, takeRemainder } from "./division";
import {
  allocateInt,
  exactInt,
  finishInt,
  intBitLength,
  intSign,
  intToInt64,
  newUnsignedInt,
  PyInt,
  superseding,
  viewInt,
} from "./int";
import { multiplyHigh, remainderOfWide, setLimb } from "./limbs";

const WINDOW_BITS = 4;
/** Exponents with more bits than this repay a table of small powers. */
const WINDOW_THRESHOLD: i64 = 80;
const SMALL_POWERS = memory.data(8 << WINDOW_BITS, 8);

/** The exponent is not negative. */
export function intPower(base: Value, exponent: i64): Owned {
  if (!base) return 0;
  const bits = intBitLength(base);
  if (bits <= 1) return tagInt(!exponent ? 1 : exponent & 1 ? intToInt64(base) : bits);
  if (exponent <= 62 && bits * exponent <= 62) {
    let small: i64 = 1;
    for (let factor = intToInt64(base); exponent; exponent >>= 1, factor *= factor) if (exponent & 1) small *= factor;
    return tagInt(small);
  }
  if (<f64>(bits - 1) * <f64>exponent > <f64>MAX_ALLOCATION * 8) return raiseMemoryError();
  const zeros = intTrailingZeros(base);
  if (zeros && exponent > 4) {
    using odd = intShiftRight(base, zeros);
    using power = intPower(odd, exponent);
    return intShiftLeft(power, zeros * exponent);
  }
  let result = exponent ? exactInt(base) : tagInt(1);
  for (let bit = 62 - clz(exponent); bit >= 0; bit--) {
    result = superseding(result, intMultiply(result, result));
    if ((exponent >> bit) & 1) result = superseding(result, intMultiply(result, base));
  }
  return result;
}

/** For operands that are already reduced. */
function multiplyModulo(left: Value, right: Value, modulus: Value): Owned {
  if (!spendFuel(1)) return 0;
  using product = intMultiply(left, right);
  return intRemainder(product, modulus);
}

/** For a reduced value and a modulus above 1. */
function invertModulo(value: Value, modulus: Value): Owned {
  let divisor = retain(modulus);
  let rest = retain(value);
  let before = tagInt(0);
  let factor = tagInt(1);
  while (rest && factor && rest != tagInt(0)) {
    using quotient = intDivide(divisor, rest);
    divisor = superseding(divisor, rest);
    rest = takeRemainder();
    using product = intMultiply(quotient, factor);
    const next = intSubtract(before, product);
    before = superseding(before, factor);
    factor = next;
  }
  using inverse = before;
  release(divisor);
  release(rest);
  release(factor);
  if (!rest || !factor) return 0;
  if (divisor != tagInt(1)) return raise(ValueError, "base is not invertible for the given modulus");
  return intRemainder(inverse, modulus);
}

export function intPowerModulo(base: Value, exponent: Value, signedModulus: Value): Owned {
  if (!intSign(signedModulus)) return raise(ValueError, "pow() 3rd argument cannot be 0");
  using modulus = intAbsolute(signedModulus);
  if (modulus == tagInt(1)) return tagInt(0);
  using reduced = intRemainder(base, modulus);
  if (!reduced) return 0;
  using factor = intSign(exponent) < 0 ? invertModulo(reduced, modulus) : retain(reduced);
  if (!factor) return 0;
  using result = isWord(modulus) ? powerOfWord(factor, exponent, modulus) : powerByWindows(factor, exponent, modulus);
  if (intSign(signedModulus) > 0 || result == tagInt(0)) return result;
  return intSubtract(result, modulus);
}

// These two take a reduced factor, and the magnitude of the exponent.

function powerOfWord(factor: Value, exponent: Value, modulus: Value): Owned {
  const divisor = lowWord(modulus);
  const bits = intBitLength(exponent);
  let square = lowWord(factor);
  let result: u64 = 1;
  let digits: u64 = 0;
  for (let position: i64 = 0; position < bits; position++, digits >>= 1) {
    if (!(position & 63)) digits = intBitsFrom(exponent, position);
    if (digits & 1) result = remainderOfWide(multiplyHigh(result, square), result * square, divisor);
    square = remainderOfWide(multiplyHigh(square, square), square * square, divisor);
    if (!spendFuel(1)) return 0;
  }
  return newUnsignedInt(result);
}

function powerByWindows(factor: Value, exponent: Value, modulus: Value): Owned {
  const bits = intBitLength(exponent);
  const width: i64 = bits > WINDOW_THRESHOLD ? WINDOW_BITS : 1;
  const count = 1 << (<i32>width);
  const powers = changetype<Vector>(SMALL_POWERS);
  powers[1] = retain(factor);
  for (let index = 2; index < count; index++) powers[index] = multiplyModulo(powers[index - 1], factor, modulus);
  let result: Owned = powers[count - 1] ? tagInt(1) : 0;
  for (let position = bits - (bits & (width - 1)); position >= 0 && result; position -= width) {
    for (let step: i64 = 0; step < width; step++) result = superseding(result, multiplyModulo(result, result, modulus));
    const digit = (<i32>intBitsFrom(exponent, position)) & (count - 1);
    if (digit) result = superseding(result, multiplyModulo(result, powers[digit], modulus));
  }
  clearValues(powers, count);
  return result;
}

function smallCommonDivisor(left: u64, right: u64): u64 {
  if (!left || !right) return left | right;
  const zeros = ctz(left | right);
  left >>= ctz(left);
  right >>= ctz(right);
  // One division saves the many subtractions that numbers of unlike size would take.
  const smaller = min(left, right);
  if (max(left, right) >> 6 > smaller) right = max(left, right) % smaller;
  else right = max(left, right);
  left = smaller;
  for (let shift = ctz(right); right;) {
    right >>= shift;
    const difference = <i64>(right - left);
    shift = ctz(difference);
    left += difference & (difference >> 63);
    right = abs(difference);
  }
  return left << zeros;
}

/** `left * leftFactor + right * rightFactor`, for factors of opposite signs and a result from 0 to `left`. */
function combineLinearly(left: PyInt, leftFactor: i64, right: PyInt, rightFactor: i64): Owned {
  const result = allocateInt(left.size);
  if (!result) return 0;
  let carry: i64 = 0;
  for (let index = 0; index < left.size; index++) {
    carry += <i64>left.limb(index) * leftFactor + (index < right.size ? <i64>right.limb(index) * rightFactor : 0);
    setLimb(result.limbs, index, carry);
    carry >>= 32;
  }
  return finishInt(result, left.size, false);
}

/** By Lehmer's method: many of Euclid's steps are worked out on the leading bits, and then applied at once. */
export function intGreatestCommonDivisor(left: Value, right: Value): Owned {
  if (isSmallInt(left & right)) return newUnsignedInt(smallCommonDivisor(abs(untagInt(left)), abs(untagInt(right))));
  let larger = intAbsolute(left);
  let smaller = intAbsolute(right);
  while (larger && smaller && !isSmallInt(larger & smaller) && smaller != tagInt(0)) {
    const shift = max<i64>(max(intBitLength(larger), intBitLength(smaller)) - 60, 0);
    let x = <i64>intBitsFrom(larger, shift);
    let y = <i64>intBitsFrom(smaller, shift);
    let a: i64 = 1;
    let b: i64 = 0;
    let c: i64 = 0;
    let d: i64 = 1;
    while (x > y && y >> 30) {
      const quotient = x / y;
      const rest = x - quotient * y;
      const nextC = a - quotient * c;
      const nextD = b - quotient * d;
      // Past this point the bits that were left out could change the quotient.
      if (rest < abs(nextD) || y - rest < abs(nextD - d)) break;
      a = c;
      b = d;
      c = nextC;
      d = nextD;
      x = y;
      y = rest;
    }
    using oldLarger = larger;
    using oldSmaller = smaller;
    larger = b ? combineLinearly(viewInt(oldLarger), a, viewInt(oldSmaller, 1), b) : retain(oldSmaller);
    smaller = b
      ? combineLinearly(viewInt(oldLarger), c, viewInt(oldSmaller, 1), d)
      : intRemainder(oldLarger, oldSmaller);
  }
  if (smaller == tagInt(0)) return larger;
  if (isSmallInt(larger & smaller)) return tagInt(smallCommonDivisor(untagInt(larger), untagInt(smaller)));
  return superseding(larger, superseding(smaller, 0));
}
