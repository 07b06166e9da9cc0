// Between binary floats and decimal digits, always correctly rounded. Machine words settle most cases.

import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { isSmallInt, tagInt, untagInt } from "../../object/value";
import { binaryExponentOf, significandOf } from "./float";
import { intBitsFrom, intMultiply, intShiftLeft } from "../int/arithmetic";
import { intDivideToNearest, intFloorDivide } from "../int/division";
import { ratioToDouble, roundBitsToDouble, scaledIntToDouble } from "../int/floats";
import { intBitLength, newUnsignedInt } from "../int/int";
import { multiplyHigh } from "../int/limbs";
import { intPower } from "../int/power";
import { smallPowerOfTen } from "../int/text";

const LEAST_POWER = -343;
const GREATEST_POWER = 324;
const POWER_TABLE = memory.data((GREATEST_POWER - LEAST_POWER + 1) * 16, 8);

/** The leading 128 bits of a power of ten, rounded up. */
@unmanaged
class WidePower {
  low: u64;
  high: u64;
}

/** A float's shortest form is `digits * 10 ** exponent`. */
@unmanaged
class ShortestDecimal {
  digits: u64;
  exponent: i32;
}

const shortest = staticData<ShortestDecimal>();

@inline
function binaryLogOfPowerOfTen(exponent: i32): i32 {
  return (exponent * 1741647) >> 19;
}

/** `value * 2 ** twos * 5 ** fives`, rounded to the nearest int or, for a negative value, toward zero. */
function scaleExactly(value: i64, twos: i32, fives: i32): Owned {
  using power = intPower(tagInt(5), abs(fives));
  using product = intMultiply(tagInt(value), fives > 0 ? power : tagInt(1));
  using numerator = intShiftLeft(product, max(twos, 0));
  using denominator = intShiftLeft(fives < 0 ? power : tagInt(1), max(-twos, 0));
  return value < 0 ? intFloorDivide(numerator, denominator) : intDivideToNearest(numerator, denominator);
}

/** Each is worked out when it is first needed, which keeps the table out of the download. */
function widePowerOfTen(exponent: i32): WidePower | null {
  const entry = changetype<WidePower>(POWER_TABLE + ((exponent - LEAST_POWER) << 4));
  if (entry.high) return entry;
  using bits = scaleExactly(-1, exponent + 127 - binaryLogOfPowerOfTen(exponent), exponent);
  if (!bits) return null;
  entry.low = intBitsFrom(bits, 0);
  entry.high = intBitsFrom(bits, 64);
  return entry;
}

/** The top word of a 192-bit product, made odd if anything follows it. */
function multiplyToOdd(power: WidePower, factor: u64): u64 {
  const carried = multiplyHigh(power.low, factor);
  const middle = power.high * factor + carried;
  return (multiplyHigh(power.high, factor) + <u64>(middle < carried)) | (<u64>(middle > 1));
}

function found(digits: u64, exponent: i32): ShortestDecimal {
  shortest.digits = digits;
  shortest.exponent = exponent;
  return shortest;
}

/** The fewest digits that read back as this finite float, perhaps with zeros after them. The Schubfach method. */
export function shortestDecimal(number: f64): ShortestDecimal | null {
  if (number == trunc(number) && number < 9e15) return found(<u64>number, 0);
  const significand = significandOf(number);
  const twos = binaryExponentOf(number);
  const isLopsided = significand == 1 << 52 && twos > -1074;
  const exponent = (twos * 1262611 - (isLopsided ? 524031 : 0)) >> 22;
  const power = widePowerOfTen(-exponent);
  if (!power) return null;
  // The float and the ends of the interval that rounds to it, in quarters of 10 ** exponent.
  const shift = <u64>(twos + binaryLogOfPowerOfTen(-exponent) + 1);
  const lower = multiplyToOdd(power, (4 * significand - 2 + <u64>isLopsided) << shift) + (significand & 1);
  const middle = multiplyToOdd(power, (4 * significand) << shift);
  const upper = multiplyToOdd(power, (4 * significand + 2) << shift) - (significand & 1);
  const digits = middle >> 2;
  const tens = multiplyHigh(digits, 0xcccccccccccccccd) >> 3;
  const hasNextTen = 40 * tens + 40 <= upper;
  if (tens && lower <= 40 * tens != hasNextTen) return found(tens + <u64>hasNextTen, exponent + 1);
  const hasNext = 4 * digits + 4 <= upper;
  if (lower <= 4 * digits != hasNext) return found(digits + <u64>hasNext, exponent);
  return found(digits + <u64>((middle & 3) + (digits & 1) > 2), exponent);
}

/** The int nearest to `abs(number) * 10 ** places`, with ties going to the even one. */
export function scaleToInt(number: f64, places: i32): Owned {
  const significand = significandOf(number);
  const twos = binaryExponentOf(number);
  if (!significand) return tagInt(0);
  if (<u32>places <= 19 && twos < 0 && twos > -128) {
    const high = multiplyHigh(significand, smallPowerOfTen(places));
    const low = significand * smallPowerOfTen(places);
    // One bit more than the result is kept, to round by.
    const shift = <u64>(-twos - 1);
    if (shift >= 64 || !(high >> shift)) {
      const doubled = shift >= 64 ? high >> (shift - 64) : (low >> shift) | ((high << 1) << (63 - shift));
      const isInexact = ctz(significand) + <u64>places < shift;
      return newUnsignedInt((doubled >> 1) + (doubled & ((<u64>isInexact) | (doubled >> 1)) & 1));
    }
  }
  return scaleExactly(significand, twos + places, places);
}

/** The float nearest to `digits * 10 ** exponent`, or infinity. `digits` is an int that is not negative. */
export function decimalToDouble(digits: Value, exponent: i64): f64 {
  if (!digits) return -1;
  if (digits == tagInt(0)) return 0;
  if (isSmallInt(digits) && digits < tagInt(1 << 53) && abs(exponent) <= 19) {
    const scale = <f64>smallPowerOfTen(<i32>abs(exponent));
    return exponent < 0 ? <f64>untagInt(digits) / scale : <f64>untagInt(digits) * scale;
  }
  const size = intBitLength(digits);
  if (exponent > 308) return Infinity;
  if (size + 3 * exponent < -1080) return 0;
  if (size <= 64 && exponent >= LEAST_POWER) {
    const power = widePowerOfTen(<i32>exponent);
    if (!power) return -1;
    const bits = multiplyHigh(power.high, intBitsFrom(digits, 0) << (64 - size));
    const twos = size - 63 + binaryLogOfPowerOfTen(<i32>exponent);
    // The true product lies between these bounds, so if they agree it does too.
    const below = roundBitsToDouble(bits - 1, twos, true);
    if (below == roundBitsToDouble(bits + 1, twos, true)) return below;
  }
  using scale = intPower(tagInt(10), abs(exponent));
  if (exponent < 0) return ratioToDouble(digits, scale);
  using product = intMultiply(digits, scale);
  return product ? scaledIntToDouble(product, 0) : -1;
}
