// Between ints and floats, always correctly rounded.

import { Owned, Value } from "../../heap/references";
import { raise } from "../../object/errors";
import { isSmallInt, tagInt, untagInt } from "../../object/value";
import { OverflowError, ValueError } from "../exceptions/hierarchy";
import { binaryExponentOf, newFloat, significandOf } from "../float/float";
import { intAbsolute, intBitsFrom, intShiftLeft, intTrailingZeros } from "./arithmetic";
import { intDivide, raiseZeroDivision, takeRemainder } from "./division";
import { intBitLength, intSign } from "./int";

/** The float nearest to `bits * 2 ** exponent`. `isInexact` says that a little more follows 55 bits or more. */
export function roundBitsToDouble(bits: u64, exponent: i64, isInexact: bool): f64 {
  if (!bits) return 0;
  const zeros = <i64>clz(bits);
  const top = exponent + 63 - zeros;
  if (top > 1023) return Infinity;
  if (top < -1075) return 0;
  bits = (bits << zeros) | (<u64>isInexact);
  const precision = min<i64>(53, top + 1075);
  const kept = (bits >> 1) >> (63 - precision);
  const roundsUp = ((bits << precision) | (kept & 1)) > (<u64>1) << 63;
  return reinterpret<f64>(<u64>(max<i64>(top + 1022, 0) << 52) + kept + <u64>roundsUp);
}

/** The float nearest to `value * 2 ** exponent`, or an infinity. It cannot fail. */
export function scaledIntToDouble(value: Value, exponent: i64): f64 {
  const dropped = max<i64>(intBitLength(value) - 64, 0);
  const isInexact = dropped > 0 && intTrailingZeros(value) < dropped;
  const magnitude = roundBitsToDouble(intBitsFrom(value, dropped), exponent + dropped, isInexact);
  return intSign(value) < 0 ? -magnitude : magnitude;
}

export function intToDouble(value: Value): f64 {
  if (isSmallInt(value)) return <f64>untagInt(value);
  const number = scaledIntToDouble(value, 0);
  if (isFinite(number)) return number;
  return raise(OverflowError, "int too large to convert to float");
}

/** The whole part of a float. */
export function intFromDouble(number: f64): Owned {
  if (abs(number) < 4e18) return tagInt(<i64>number);
  if (number != number) return raise(ValueError, "cannot convert float NaN to integer");
  if (!isFinite(number)) return raise(OverflowError, "cannot convert float infinity to integer");
  const significand = <i64>significandOf(number);
  return intShiftLeft(tagInt(number < 0 ? -significand : significand), binaryExponentOf(number));
}

/** The float nearest to the ratio of two magnitudes, or infinity. */
export function ratioToDouble(left: Value, right: Value): f64 {
  if (!left || !right) return -1;
  const exponent = intBitLength(left) - intBitLength(right) - 58;
  using dividend = intAbsolute(left);
  using divisor = intAbsolute(right);
  using scaled = intShiftLeft(exponent < 0 ? dividend : divisor, abs(exponent));
  const quotient = exponent < 0 ? intDivide(scaled, divisor) : intDivide(dividend, scaled);
  using rest = takeRemainder();
  return rest ? roundBitsToDouble(untagInt(quotient), exponent, rest != tagInt(0)) : -1;
}

export function intTrueDivide(left: Value, right: Value): Owned {
  if (!intSign(right)) return raiseZeroDivision();
  if (intBitLength(left) <= 53 && intBitLength(right) <= 53) return newFloat(intToDouble(left) / intToDouble(right));
  const ratio = ratioToDouble(left, right);
  if (ratio < 0) return 0;
  if (!isFinite(ratio)) return raise(OverflowError, "integer division result too large for a float");
  return newFloat(intSign(left) < 0 != intSign(right) < 0 ? -ratio : ratio);
}

/** Orders a float that is not NaN against an int, exactly. */
export function compareDoubleWithInt(number: f64, value: Value): i32 {
  const nearest = isSmallInt(value) ? <f64>untagInt(value) : scaledIntToDouble(value, 0);
  if (number != nearest) return number < nearest ? -1 : 1;
  const sign = number < 0 ? -1 : 1;
  if (!isFinite(number)) return sign;
  const dropped = intBitLength(value) - 53;
  if (dropped <= 0 || intTrailingZeros(value) >= dropped) return 0;
  // The int was rounded to this float: which way?
  return Math.scalbn(abs(number), <i32>-dropped) > <f64>intBitsFrom(value, dropped) ? sign : -sign;
}
