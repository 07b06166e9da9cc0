// Powers, inverses and common divisors, with the conventions of arithmetic.ts.

import { spendFuel } from "../../eval/fuel";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Owned, release, retain, Value } from "../../heap/references";
import { raise, raiseMemoryError } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { cast, clearValues, isSmallInt, None, tagInt, untagInt, Vector } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import {
  intAbsolute,
  intBitsFrom,
  intCompare,
  intMultiply,
  intShiftLeft,
  intShiftRight,
  intSubtract,
  intTrailingZeros,
  isWord,
  lowWord,
} from "./arithmetic";
import { MAX_COLUMN_HEIGHT, multiplyColumns } from "./columns";
import { intDivide, intFloorDivide, intRemainder, takeRemainder } from "./division";
import {
  allocateInt,
  exactInt,
  finishInt,
  intBitLength,
  intFromLimbs,
  intSign,
  intToInt64,
  newUnsignedInt,
  PyInt,
  superseding,
} from "./int";
import { COLUMN_THRESHOLD, limbAt, multiplyHigh, remainderOfWide, setLimb, subtractLimbs } from "./limbs";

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

const ESTIMATE = memory.data(2 * (MAX_COLUMN_HEIGHT + 2) * 4, 8);
const MULTIPLE = memory.data((MAX_COLUMN_HEIGHT + 2) * 4, 8);

/** What `reduceByReciprocal` needs, or None where dividing is as quick. */
function reciprocalOf(modulus: Value, exponentBits: i64): Owned {
  const size = cast<PyInt>(modulus).size;
  if (size < COLUMN_THRESHOLD || size > MAX_COLUMN_HEIGHT - 2 || exponentBits < 8) return None;
  using scale = intShiftLeft(tagInt(1), <i64>size * 64);
  return intFloorDivide(scale, modulus);
}

/** Barrett's method, for a value below the square of the modulus. Each of its two products is only half worked out. */
function reduceByReciprocal(value: PyInt, modulus: PyInt, reciprocal: PyInt): Owned {
  const size = modulus.size;
  const topCount = value.size - size + 1;
  const end = topCount + reciprocal.size;
  const top = value.limbs + ((size - 1) << 2);
  if (!multiplyColumns(ESTIMATE, top, topCount, reciprocal.limbs, reciprocal.size, size - 1, end)) return 0;
  const quotient = ESTIMATE + ((size + 1) << 2);
  if (!multiplyColumns(MULTIPLE, quotient, end - size - 1, modulus.limbs, size, 0, size + 1)) return 0;
  const rest = allocateInt(size + 1);
  if (!rest) return 0;
  setLimb(rest.limbs, size, 0);
  copyBytes(rest.limbs, value.limbs, min(value.size, size + 1) << 2);
  subtractLimbs(rest.limbs, rest.limbs, size + 1, MULTIPLE, size + 1);
  // The estimate is at most three too small.
  let result = finishInt(rest, size + 1, false);
  while (result && intCompare(result, modulus.value) >= 0)
    result = superseding(result, intSubtract(result, modulus.value));
  return result;
}

/** For operands that are already reduced. */
function multiplyModulo(left: Value, right: Value, modulus: Value, reciprocal: Value): Owned {
  if (!spendFuel(1)) return 0;
  using product = intMultiply(left, right);
  if (reciprocal == None || !product) return intRemainder(product, modulus);
  if (isSmallInt(product) || cast<PyInt>(product).size < cast<PyInt>(modulus).size) return product;
  return reduceByReciprocal(cast<PyInt>(product), cast<PyInt>(modulus), cast<PyInt>(reciprocal));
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
  using reciprocal = reciprocalOf(modulus, bits);
  if (!reciprocal) return 0;
  const powers = changetype<Vector>(SMALL_POWERS);
  powers[1] = retain(factor);
  for (let index = 2; index < count; index++) {
    powers[index] = multiplyModulo(powers[index - 1], factor, modulus, reciprocal);
  }
  let result: Owned = powers[count - 1] ? tagInt(1) : 0;
  for (let position = bits - (bits & (width - 1)); position >= 0 && result; position -= width) {
    for (let step: i64 = 0; step < width; step++) {
      result = superseding(result, multiplyModulo(result, result, modulus, reciprocal));
    }
    const digit = (<i32>intBitsFrom(exponent, position)) & (count - 1);
    if (digit) result = superseding(result, multiplyModulo(result, powers[digit], modulus, reciprocal));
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

/** Replaces two runs by `x * a + y * b` and `x * c + y * d`, for factors that keep both from 0 to `x`. */
@inline
function combineLinearly(x: usize, y: usize, count: i32, a: i64, b: i64, c: i64, d: i64): void {
  let first: i64 = 0;
  let second: i64 = 0;
  for (const end = x + (count << 2); x < end; x += 4, y += 4) {
    const left = <i64>load<u32>(x);
    const right = <i64>load<u32>(y);
    first += left * a + right * b;
    second += left * c + right * d;
    store<u32>(x, <u32>first);
    store<u32>(y, <u32>second);
    first >>= 32;
    second >>= 32;
  }
}

/** The 60 bits of a run that are level with the leading bits of a number whose top limb has `zeros` unused bits. */
@inline
function leadingBits(limbs: usize, count: i32, zeros: u64): i64 {
  return <i64>(((load<u64>(limbs + ((count - 2) << 2)) << zeros) | ((limbAt(limbs, count - 3) << zeros) >> 32)) >> 4);
}

/**
 * By Lehmer's method: many of Euclid's steps are worked out on the leading bits, and then applied at once. It works in
 * place on two runs of `count` limbs, the first the larger, for as long as that gets anywhere. Gives their new length.
 */
function reduceTogether(larger: usize, smaller: usize, count: i32): i32 {
  while (count > 2) {
    const zeros = <u64>clz(<u32>limbAt(larger, count - 1));
    let x = leadingBits(larger, count, zeros);
    let y = leadingBits(smaller, count, zeros);
    let a: i64 = 1;
    let b: i64 = 0;
    let c: i64 = 0;
    let d: i64 = 1;
    while (x > y && y >> 30) {
      const quotient = <i64>(<u64>x / <u64>y);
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
    if (!b) break;
    combineLinearly(larger, smaller, count, a, b, c, d);
    if (!spendFuel(1 + (count >> 3))) return -1;
    while (!limbAt(larger, count - 1)) count--;
  }
  return count;
}

export function intGreatestCommonDivisor(left: Value, right: Value): Owned {
  if (isSmallInt(left & right)) return newUnsignedInt(smallCommonDivisor(abs(untagInt(left)), abs(untagInt(right))));
  let larger = intAbsolute(left);
  let smaller = intAbsolute(right);
  while (larger && smaller && !isSmallInt(larger & smaller) && smaller != tagInt(0)) {
    // One of Euclid's own steps puts the two in order, and gets past a quotient that is too large for Lehmer's.
    const rest = intRemainder(larger, smaller);
    larger = superseding(larger, smaller);
    smaller = rest;
    if (!smaller || isSmallInt(smaller) || cast<PyInt>(larger).size < 3) continue;
    const room = cast<PyInt>(larger).size;
    using work = allocateBytes((<i64>room) << 3);
    if (!work) return superseding(larger, superseding(smaller, 0));
    zeroWords(work, room << 3);
    copyBytes(work, cast<PyInt>(larger).limbs, room << 2);
    copyBytes(work + (room << 2), cast<PyInt>(smaller).limbs, cast<PyInt>(smaller).size << 2);
    const count = reduceTogether(work, work + (room << 2), room);
    larger = superseding(larger, count < 0 ? 0 : intFromLimbs(work, count, false));
    smaller = superseding(smaller, count < 0 ? 0 : intFromLimbs(work + (room << 2), count, false));
  }
  if (smaller == tagInt(0)) return larger;
  if (isSmallInt(larger & smaller)) return tagInt(smallCommonDivisor(untagInt(larger), untagInt(smaller)));
  return superseding(larger, superseding(smaller, 0));
}
