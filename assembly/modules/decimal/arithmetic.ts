// The operations on Decimals. They note their conditions, for `concludeDecimal` to signal.

import { spendFuel } from "../../eval/fuel";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { PyDecimalContext, scratchDecimalContext } from "./context";
import {
  appendZeros,
  countDecimalDigits,
  DecimalRounding,
  digitWork,
  dropDigits,
  stripZeros,
  TAGGED_DIGITS,
} from "./digits";
import {
  applyDecimalContext,
  decimalFromInt,
  decimalInfinity,
  fitDecimal,
  invalidDecimal,
  newDecimal,
  overflowDecimal,
  propagateNaN,
  PyDecimal,
} from "./number";
import { DecimalSignal, decimalState, noteConditions } from "./signals";
import { errorOccurred } from "../../object/errors";
import { Slot } from "../../object/slots";
import { cast, isSmallInt, tagInt, untagInt, valueOf } from "../../object/value";
import { intAbsolute, intAdd, intBitsFrom, intCompare, intMultiply, intSubtract } from "../../types/int/arithmetic";
import { intDivide, intRemainder, takeRemainder } from "../../types/int/division";
import { intBitLength, intSign, intToInt64 } from "../../types/int/int";
import { smallPowerOfTen } from "../../types/int/text";

function add(left: PyDecimal, right: PyDecimal, isRightNegative: bool, context: PyDecimalContext): PyDecimal | null {
  const isSum = left.isNegative == isRightNegative;
  if (left.kind | right.kind) {
    if (left.isInfinity && right.isInfinity && !isSum) return invalidDecimal();
    return decimalInfinity(left.isInfinity ? left.isNegative : isRightNegative);
  }
  const isLeftHigh = left.exponent >= right.exponent;
  const high = isLeftHigh ? left : right;
  const low = isLeftHigh ? right : left;
  let exponent = low.exponent;
  let lower = low.coefficient;
  if (!lower || !high.coefficient) return null;
  let upper: Owned;
  if (high.exponent == exponent || high.isZero) upper = retain(high.known);
  else {
    // An operand that lies wholly below the rounding digit counts only by its sign.
    const horizon = high.exponent + min<i64>(-1, <i64>high.digits - context.precision - 2);
    if (low.adjusted < horizon) {
      exponent = horizon;
      lower = tagInt(<i64>!low.isZero);
    }
    upper = appendZeros(high.known, high.exponent - exponent);
    if (!upper) return null;
  }
  let isNegative = isLeftHigh ? left.isNegative : isRightNegative;
  let total: Owned;
  if (isSum) total = intAdd(upper, lower);
  else {
    const order = intCompare(upper, lower);
    total = order < 0 ? intSubtract(lower, upper) : intSubtract(upper, lower);
    isNegative = order ? isNegative != order < 0 : context.rounding == DecimalRounding.Floor;
  }
  releaseInline(upper);
  return fitDecimal(isNegative, total, exponent, context);
}

function multiply(left: PyDecimal, right: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  const isNegative = left.isNegative != right.isNegative;
  if (left.kind | right.kind) return left.isZero || right.isZero ? invalidDecimal() : decimalInfinity(isNegative);
  const product =
    <i64>left.digits + right.digits <= TAGGED_DIGITS
      ? tagInt(untagInt(left.known) * untagInt(right.known))
      : intMultiply(left.coefficient, right.coefficient);
  return fitDecimal(isNegative, product, left.exponent + right.exponent, context);
}

/** The quotient where the dividend is infinite or the divisor is zero. */
function divideWithoutBound(left: PyDecimal, right: PyDecimal): PyDecimal | null {
  if (right.isInfinity) return invalidDecimal();
  if (left.isZero) return invalidDecimal(DecimalSignal.DivisionUndefined);
  if (!left.isInfinity) noteConditions(DecimalSignal.DivisionByZero);
  return decimalInfinity(left.isNegative != right.isNegative);
}

/** How many zeros the dividend needs for a quotient that is exact, or else longer than the precision. */
function zerosForQuotient(left: PyDecimal, right: PyDecimal, precision: i64): i64 {
  const full = precision + 1 + right.digits - left.digits;
  const room = TAGGED_DIGITS - left.digits;
  if (room >= 0 && isSmallInt(right.known)) {
    const widest = <u64>untagInt(left.known) * smallPowerOfTen(<i32>room);
    if (widest % <u64>untagInt(right.known) == 0) return room;
  }
  // A quotient that ends at all does so within as many places as the divisor has bits.
  const enough = right.coefficient ? intBitLength(right.known) : 0;
  if (full < 4 * enough + 100) return full;
  using dividend = appendZeros(left.coefficient, enough);
  using rest = intRemainder(dividend, right.coefficient);
  return rest && rest != tagInt(0) ? full : enough;
}

function divide(left: PyDecimal, right: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  if (left.isInfinity || right.isZero) return divideWithoutBound(left, right);
  const isNegative = left.isNegative != right.isNegative;
  if (right.isInfinity) return fitDecimal(isNegative, tagInt(0), context.tinyExponent - 1, context);
  const ideal = left.exponent - right.exponent;
  if (left.isZero) return fitDecimal(isNegative, tagInt(0), ideal, context);
  const zeros = max<i64>(zerosForQuotient(left, right, context.precision), 0);
  using dividend = errorOccurred() ? 0 : appendZeros(left.coefficient, zeros);
  using quotient = intDivide(dividend, right.coefficient);
  using rest = takeRemainder();
  if (rest != tagInt(0)) return fitDecimal(isNegative, retain(quotient), ideal - zeros, context, true);
  const exact = stripZeros(quotient, zeros);
  return fitDecimal(isNegative, exact, ideal - zeros + digitWork.stripped, context);
}

/** The whole quotient or the remainder. */
function divideWhole(
  left: PyDecimal,
  right: PyDecimal,
  isRemainder: bool,
  context: PyDecimalContext,
): PyDecimal | null {
  if (left.isInfinity || right.isZero) {
    return isRemainder && !left.isZero ? invalidDecimal() : divideWithoutBound(left, right);
  }
  const isNegative = left.isNegative != right.isNegative;
  if (right.isInfinity) return isRemainder ? applyDecimalContext(left, context) : newDecimal(isNegative, tagInt(0), 0);
  const exponent = min(left.exponent, right.exponent);
  const span = left.isZero ? -1 : left.adjusted - right.adjusted;
  if (span > context.precision) return invalidDecimal(DecimalSignal.DivisionImpossible);
  using dividend = appendZeros(left.coefficient, left.exponent - exponent);
  using divisor = span < 0 ? 0 : appendZeros(right.coefficient, right.exponent - exponent);
  using quotient = span < 0 ? tagInt(0) : intDivide(dividend, divisor);
  using rest = span < 0 ? retain(dividend) : takeRemainder();
  if (!rest) return null;
  if (countDecimalDigits(quotient) > context.precision) return invalidDecimal(DecimalSignal.DivisionImpossible);
  if (isRemainder) return fitDecimal(left.isNegative, retain(rest), exponent, context);
  return fitDecimal(isNegative, retain(quotient), 0, context);
}

/** Whether a finite number's coefficient stays tagged when it is moved down to an exponent. */
@inline
function isShortAt(number: PyDecimal, exponent: i64): bool {
  return <i64>number.digits + (number.exponent - exponent) <= TAGGED_DIGITS;
}

@inline
function signedAt(number: PyDecimal, exponent: i64, isNegative: bool): i64 {
  const magnitude = untagInt(number.known) * <i64>smallPowerOfTen(<i32>(number.exponent - exponent));
  return isNegative ? -magnitude : magnitude;
}

/** Add, Subtract, Multiply, Divide, FloorDivide or Remainder. */
export function calculateDecimals(
  left: PyDecimal,
  right: PyDecimal,
  slot: Slot,
  context: PyDecimalContext,
): PyDecimal | null {
  if (left.isNotNumber || right.isNotNumber) return propagateNaN(left, right, context);
  if (slot <= Slot.Subtract) {
    const isRightNegative = right.isNegative != (slot == Slot.Subtract);
    const exponent = min(left.exponent, right.exponent);
    const isShort = !(left.kind | right.kind) && isShortAt(left, exponent) && isShortAt(right, exponent);
    const total = isShort ? signedAt(left, exponent, left.isNegative) + signedAt(right, exponent, isRightNegative) : 0;
    return total
      ? fitDecimal(total < 0, tagInt(abs(total)), exponent, context)
      : add(left, right, isRightNegative, context);
  }
  if (slot == Slot.Multiply) return multiply(left, right, context);
  return slot == Slot.Divide ? divide(left, right, context) : divideWhole(left, right, slot == Slot.Remainder, context);
}

/** Positive, Negative or Absolute. */
export function signDecimal(number: PyDecimal, slot: Slot, context: PyDecimalContext): PyDecimal | null {
  if (number.isNotNumber) return propagateNaN(number, number, context);
  const keepsSign = slot != Slot.Absolute && (!number.isZero || context.rounding == DecimalRounding.Floor);
  const isNegative = keepsSign && number.isNegative != (slot == Slot.Negative);
  if (number.isInfinity) return decimalInfinity(isNegative);
  return fitDecimal(isNegative, retain(number.coefficient), number.exponent, context);
}

/** By repeated squaring, with guard digits. The base is finite, and neither it nor the int `count` is zero. */
export function raiseDecimalToInt(base: PyDecimal, count: Value, context: PyDecimalContext): PyDecimal | null {
  using magnitude = intAbsolute(count);
  if (!magnitude) return null;
  const isInverse = intSign(count) < 0;
  const work = scratchDecimalContext(context, DecimalRounding.HalfEven);
  work.precision += countDecimalDigits(magnitude) + 2 + <i64>isInverse;
  work.clamp = 0;
  using one = decimalFromInt(tagInt(1));
  using factor = !one ? null : isInverse ? divide(one, base, work) : retain(base);
  if (!factor) return null;
  let power: PyDecimal | null = retain(factor);
  for (let bit = intBitLength(magnitude) - 2; bit >= 0 && power && !power.isSpecial && !power.isZero; bit--) {
    using previous: PyDecimal | null = power;
    using square = spendFuel(1) ? multiply(previous!, previous!, work) : null;
    if (square && intBitsFrom(magnitude, bit) & 1) power = multiply(square, factor, work);
    else power = cast<PyDecimal | null>(retain(valueOf(square)));
  }
  using result: PyDecimal | null = power;
  if (!result) return null;
  const isNegative = base.isNegative && (intToInt64(magnitude) & 1) != 0;
  if (result.isSpecial) return overflowDecimal(isNegative, context);
  decimalState.conditions &= ~DecimalSignal.Clamped;
  if (result.isZero) return fitDecimal(isNegative, tagInt(1), context.tinyExponent - 2, context);
  return fitDecimal(isNegative, retain(result.coefficient), result.exponent, context);
}

/** The coefficient that a finite number has at another exponent. */
export function coefficientAt(number: PyDecimal, exponent: i64, rounding: DecimalRounding): Owned {
  if (exponent <= number.exponent) return appendZeros(number.coefficient, number.exponent - exponent);
  return dropDigits(number.coefficient, exponent - number.exponent, number.isNegative, rounding);
}

/** After `coefficientAt`. */
export function noteRescaling(number: PyDecimal, exponent: i64): void {
  if (exponent <= number.exponent || number.isZero) return;
  noteConditions(DecimalSignal.Rounded | (digitWork.wasInexact ? DecimalSignal.Inexact : 0));
}

export function quantizeDecimal(
  number: PyDecimal,
  exponent: i64,
  rounding: DecimalRounding,
  context: PyDecimalContext,
): PyDecimal | null {
  if (number.isNotNumber) return propagateNaN(number, number, context);
  if (number.isInfinity || exponent > context.maxExponent || exponent < context.tinyExponent) return invalidDecimal();
  if (!number.isZero && number.adjusted - exponent >= context.precision) return invalidDecimal();
  const coefficient = coefficientAt(number, exponent, rounding);
  const digits = countDecimalDigits(coefficient);
  if (digits > context.precision || exponent + digits - 1 > context.maxExponent) {
    release(coefficient);
    return invalidDecimal();
  }
  noteRescaling(number, exponent);
  return fitDecimal(number.isNegative, coefficient, exponent, context);
}

export function normalizeDecimal(number: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  if (number.isNotNumber) return propagateNaN(number, number, context);
  using rounded = applyDecimalContext(number, context);
  if (!rounded || rounded.isSpecial) return rounded;
  if (rounded.isZero) return newDecimal(rounded.isNegative, tagInt(0), 0);
  const highest = context.clamp ? context.topExponent : context.maxExponent;
  const coefficient = stripZeros(rounded.coefficient, highest - rounded.exponent);
  return newDecimal(rounded.isNegative, coefficient, rounded.exponent + digitWork.stripped);
}

/** As `orderDecimals`, without the signs. */
export function orderDecimalMagnitudes(left: PyDecimal, right: PyDecimal): i32 {
  if (left.kind | right.kind) return <i32>left.kind - <i32>right.kind;
  if (!left.coefficient || !right.coefficient) return 0;
  if (left.exponent == right.exponent || left.isZero || right.isZero) return intCompare(left.known, right.known);
  if (left.adjusted != right.adjusted) return left.adjusted < right.adjusted ? -1 : 1;
  if (left.exponent < right.exponent) return -orderDecimalMagnitudes(right, left);
  using aligned = appendZeros(left.known, left.exponent - right.exponent);
  return aligned ? intCompare(aligned, right.known) : 0;
}

/** Negative, zero or positive, for numbers that are not NaNs. Ask `errorOccurred` afterwards. */
export function orderDecimals(left: PyDecimal, right: PyDecimal): i32 {
  const leftSign = left.isZero ? 0 : left.isNegative ? -1 : 1;
  const rightSign = right.isZero ? 0 : right.isNegative ? -1 : 1;
  return leftSign != rightSign || !leftSign ? leftSign - rightSign : leftSign * orderDecimalMagnitudes(left, right);
}
