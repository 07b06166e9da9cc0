// Coefficients: ints that are not negative, seen as decimal digits. As with ints, an operand of 0 gives 0.

import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { Status } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { cast, isSmallInt, tagInt, untagInt } from "../../object/value";
import { commonLogarithm } from "../../types/float/functions/hyperbolic";
import { intAdd, intBitsFrom, intCompare, intMultiply, intTrailingZeros } from "../../types/int/arithmetic";
import { intDivide, intFloorDivide, intRemainder, takeRemainder } from "../../types/int/division";
import { intBitLength, intFromLimbs, intToInt64, PyInt, superseding, viewInt } from "../../types/int/int";
import { divideLimbsByOne, limbAt, setLimb } from "../../types/int/limbs";
import { intPower } from "../../types/int/power";
import { smallPowerOfTen } from "../../types/int/text";
import { newTuple, PyTuple } from "../../types/tuple/tuple";

/** In the order of `roundingName`. */
export const enum DecimalRounding {
  Up,
  Down,
  Ceiling,
  Floor,
  HalfUp,
  HalfDown,
  HalfEven,
  ZeroFiveUp,
  Count,
}

/** Any number of this many digits is tagged. */
export const TAGGED_DIGITS: i64 = 18;
const CACHED_POWERS = 256;
/** A coefficient of up to this many limbs is rounded in place, with no temporary ints. */
const SCRATCH_LIMBS = 16;
const SCRATCH = memory.data(SCRATCH_LIMBS * 4, 8);

@unmanaged
class DigitWork {
  powers: Own<PyTuple>;
  /** Work at a high precision asks for nearly the same large power again and again. */
  largePower: Owned;
  largeExponent: i64;
  /** Whether the last `dropDigits` changed the value. */
  wasInexact: bool;
  /** How many zeros the last `stripZeros` took off. */
  stripped: i64;
}

export const digitWork = staticData<DigitWork>();

export function prepareDigitWork(): Status {
  const powers = newTuple(CACHED_POWERS);
  if (!powers) return false;
  release(digitWork.powers);
  digitWork.powers = powers;
  powers.items[0] = tagInt(1);
  for (let index = 1; index < CACHED_POWERS; index++) {
    powers.items[index] = intMultiply(powers.items[index - 1], tagInt(10));
  }
  return powers.items[CACHED_POWERS - 1] != 0;
}

export function intPowerOfTen(exponent: i64): Owned {
  const powers = digitWork.powers.items;
  if (exponent < CACHED_POWERS) return retain(powers[<i32>exponent]);
  const distance = exponent - digitWork.largeExponent;
  if (digitWork.largePower && abs(distance) < CACHED_POWERS) {
    if (distance < 0) return intFloorDivide(digitWork.largePower, powers[<i32>-distance]);
    return distance ? intMultiply(digitWork.largePower, powers[<i32>distance]) : retain(digitWork.largePower);
  }
  digitWork.largePower = superseding(digitWork.largePower, intPower(tagInt(10), exponent));
  digitWork.largeExponent = exponent;
  return retain(digitWork.largePower);
}

function countLargeDigits(coefficient: Value): i64 {
  if (!coefficient) return -1;
  const bits = intBitLength(coefficient);
  if (bits < CACHED_POWERS * 3) {
    const least = (<i32>bits * 315653) >> 20;
    // Most lengths in bits allow only one length in digits.
    if (least == ((<i32>bits - 1) * 315653) >> 20) return least + 1;
    return least + <i32>(intCompare(coefficient, digitWork.powers.items[least]) >= 0);
  }
  const logarithm =
    commonLogarithm(<f64>intBitsFrom(coefficient, bits - 64)) + <f64>(bits - 64) * 0.30102999566398119521;
  if (logarithm > 2e9) return raiseMemoryError();
  const near = nearest(logarithm);
  if (abs(logarithm - near) > 1e-5) return <i64>logarithm + 1;
  using power = intPowerOfTen(<i64>near);
  return power ? <i64>near + <i64>(intCompare(coefficient, power) >= 0) : -1;
}

/** Zero has one digit. It gives -1 on failure. */
@inline
export function countDecimalDigits(coefficient: Value): i64 {
  if (!isSmallInt(coefficient)) return countLargeDigits(coefficient);
  const magnitude = (<u64>untagInt(coefficient)) | 1;
  const least = ((64 - <i32>clz(magnitude)) * 1233) >> 12;
  return least + <i32>(magnitude >= smallPowerOfTen(least));
}

export function appendZeros(coefficient: Value, count: i64): Owned {
  if (!count || coefficient == tagInt(0)) return retain(coefficient);
  if (count < CACHED_POWERS) return intMultiply(coefficient, digitWork.powers.items[<i32>count]);
  using power = intPowerOfTen(count);
  return intMultiply(coefficient, power);
}

/** For an inexact result. `half` orders what was dropped against half a unit. */
function roundsAway(kept: Value, half: i32, isNegative: bool, rounding: DecimalRounding): bool {
  if (rounding == DecimalRounding.HalfEven) return half > 0 || (!half && (intToInt64(kept) & 1) != 0);
  if (rounding == DecimalRounding.HalfUp) return half >= 0;
  if (rounding == DecimalRounding.HalfDown) return half > 0;
  if (rounding == DecimalRounding.ZeroFiveUp) return intRemainder(kept, tagInt(5)) == tagInt(0);
  if (rounding == DecimalRounding.Up) return true;
  return rounding == (isNegative ? DecimalRounding.Floor : DecimalRounding.Ceiling);
}

/** Rounds off the last `count` digits, at least one. `hasMore` says that the true value is a fraction greater. */
export function dropDigits(
  coefficient: Value,
  count: i64,
  isNegative: bool,
  rounding: DecimalRounding,
  hasMore: bool = false,
): Owned {
  if (!coefficient) return 0;
  let kept = tagInt(0);
  let half = -1;
  let isInexact = coefficient != tagInt(0);
  if (isSmallInt(coefficient) && count <= TAGGED_DIGITS) {
    const unit = smallPowerOfTen(<i32>count);
    const quotient = <u64>untagInt(coefficient) / unit;
    const twice = (<u64>untagInt(coefficient) - quotient * unit) << 1;
    kept = tagInt(quotient);
    half = <i32>(twice > unit) - <i32>(twice < unit);
    isInexact = twice != 0;
  } else if (count <= SCRATCH_LIMBS * 10 && viewInt(coefficient).limbCount <= SCRATCH_LIMBS) {
    const source = viewInt(coefficient);
    let limbs = source.limbs;
    let size = source.limbCount;
    let unit: u64 = 1;
    let rest: u64 = 0;
    for (let left = <i32>count; left > 0; left -= 9) {
      if (rest) hasMore = true;
      unit = smallPowerOfTen(min(left, 9));
      rest = divideLimbsByOne(SCRATCH, limbs, size, unit);
      limbs = SCRATCH;
      if (size && !limbAt(SCRATCH, size - 1)) size--;
    }
    kept = intFromLimbs(SCRATCH, size, false);
    if (!kept) return 0;
    half = <i32>(rest << 1 > unit) - <i32>(rest << 1 < unit);
    isInexact = rest != 0;
  } else if (count <= intBitLength(coefficient) / 3 + 1) {
    using unit = intPowerOfTen(count);
    kept = intDivide(coefficient, unit);
    using rest = takeRemainder();
    using twice = intAdd(rest, rest);
    if (!twice) return superseding(kept, 0);
    half = intCompare(twice, unit);
    isInexact = rest != tagInt(0);
  }
  digitWork.wasInexact = isInexact || hasMore;
  if (!digitWork.wasInexact || !roundsAway(kept, half ? half : <i32>hasMore, isNegative, rounding)) return kept;
  // Nothing else has seen the quotient, so it can go up in place unless that carries.
  if (isSmallInt(kept) || cast<PyInt>(kept).limb(0) == u32.MAX_VALUE) return superseding(kept, intAdd(kept, tagInt(1)));
  setLimb(cast<PyInt>(kept).limbs, 0, cast<PyInt>(kept).limb(0) + 1);
  return kept;
}

/** Takes up to `limit` zeros off the end of a coefficient that is not zero. */
export function stripZeros(coefficient: Value, limit: i64): Owned {
  digitWork.stripped = 0;
  if (!coefficient || limit <= 0) return retain(coefficient);
  let rest = retain(coefficient);
  let left = min(limit, intTrailingZeros(coefficient));
  for (let step: i64 = left ? (<i64>1) << (63 - clz(left)) : 0; step && rest; step >>= 1) {
    if (step > left) continue;
    using unit = intPowerOfTen(step);
    using quotient = intDivide(rest, unit);
    using remainder = takeRemainder();
    if (remainder && remainder != tagInt(0)) continue;
    rest = superseding(rest, retain(quotient));
    left -= step;
    digitWork.stripped += step;
  }
  return rest;
}
