// A Decimal, and fitting a result to a context, as the General Decimal Arithmetic specification lays down.

import { Contents } from "../../heap/blocks";
import { LayoutFlag, Owned, release, retain, Value } from "../../heap/references";
import { PyDecimalContext } from "./context";
import { appendZeros, countDecimalDigits, DecimalRounding, digitWork, dropDigits, intPowerOfTen } from "./digits";
import { DecimalSignal, decimalState, noteConditions } from "./signals";
import { defineType, Raised } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { isInstance, TypeFlag } from "../../object/type";
import { cast, hasType, isSmallInt, PyObject, tagInt, typeName } from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { binaryExponentOf, hasSignBit, isInfinite, significandOf } from "../../types/float/float";
import { intAbsolute, intMultiply, intSubtract } from "../../types/int/arithmetic";
import { intFloorDivide, intRemainder } from "../../types/int/division";
import { intFromDouble } from "../../types/int/floats";
import { intSign, isInt, superseding } from "../../types/int/int";
import { intPower } from "../../types/int/power";
import { intFromDigits, intToDecimal } from "../../types/int/text";
import { PyStr, stringFromLatin1 } from "../../types/str/string";

export const enum DecimalKind {
  Finite,
  Infinite,
  QuietNaN,
  SignalingNaN,
}

//  0 refcount | 4 type | 8 known | 16 exponent | 24 digits | 28 kind | 29 isNegative | 30 isSpelt | 32 its digits
@unmanaged
export class PyDecimal extends PyObject {
  /** The coefficient, or 0 while only its spelling is known. */
  known: Owned;
  exponent: i64;
  digits: i32;
  kind: u8;
  isNegative: bool;
  /** A long number that was read from text keeps its digits, since converting either way takes more than linear time. */
  isSpelt: bool;

  /** A borrowed exact int that is not negative, or 0 on failure. A NaN's is its payload. */
  @inline
  get coefficient(): Value {
    return this.known ? this.known : readSpelling(this);
  }

  @inline
  get spelling(): usize {
    return changetype<usize>(this) + 32;
  }

  @inline
  get isSpecial(): bool {
    return this.kind != 0;
  }

  @inline
  get isInfinity(): bool {
    return <i32>this.kind == DecimalKind.Infinite;
  }

  @inline
  get isNotNumber(): bool {
    return <i32>this.kind >= DecimalKind.QuietNaN;
  }

  @inline
  get isSignaling(): bool {
    return <i32>this.kind == DecimalKind.SignalingNaN;
  }

  @inline
  get isZero(): bool {
    return this.known == tagInt(0) && !this.kind;
  }

  /** The exponent of the first digit. */
  @inline
  get adjusted(): i64 {
    return this.exponent + this.digits - 1;
  }
}

@cold
function readSpelling(number: PyDecimal): Value {
  if (!errorOccurred()) number.known = intFromDigits(number.spelling, number.digits, 10);
  return number.known;
}

export function digitsOfDecimal(number: PyDecimal): PyStr | null {
  return number.isSpelt ? stringFromLatin1(number.spelling, number.digits) : intToDecimal(number.known, 0);
}

/** A decimal floating-point number, made exactly from an int, a string, a float or a tuple of its parts. */
export const decimalType = defineType<PyDecimal>(
  "decimal.Decimal",
  LayoutFlag.HoldsFirstWord | TypeFlag.Base | TypeFlag.Acyclic,
);

/** Consumes the coefficient. */
@inline
function allocateDecimal(isNegative: bool, coefficient: Owned, exponent: i64, digits: i64): PyDecimal | null {
  const number = allocateObject<PyDecimal>(decimalType, offsetof<PyDecimal>(), Contents.Leaf);
  if (number) {
    number.known = coefficient;
    number.exponent = exponent;
    number.digits = <i32>digits;
    number.kind = 0;
    number.isNegative = isNegative;
    number.isSpelt = false;
  } else release(coefficient);
  return number;
}

/** Consumes the coefficient, and does not round. */
export function newDecimal(
  isNegative: bool,
  coefficient: Owned,
  exponent: i64,
  kind: DecimalKind = DecimalKind.Finite,
): PyDecimal | null {
  const digits = countDecimalDigits(coefficient);
  if (digits < 0) return cast<PyDecimal | null>(superseding(coefficient, 0));
  const number = allocateDecimal(isNegative, coefficient, exponent, digits);
  if (number) number.kind = <u8>kind;
  return number;
}

export function decimalWithSign(number: PyDecimal, isNegative: bool): PyDecimal | null {
  return newDecimal(isNegative, retain(number.coefficient), number.exponent, number.kind);
}

export function decimalInfinity(isNegative: bool): PyDecimal | null {
  return newDecimal(isNegative, tagInt(0), 0, DecimalKind.Infinite);
}

/** The NaN of an operation that has no answer. Its reason replaces what was noted on the way. */
export function invalidDecimal(reason: DecimalSignal = DecimalSignal.Invalid): PyDecimal | null {
  decimalState.conditions = reason;
  return newDecimal(false, tagInt(0), 0, DecimalKind.QuietNaN);
}

/** A NaN with as much of its payload as the context has room for. */
function fitNaN(number: PyDecimal, kind: DecimalKind, context: PyDecimalContext): PyDecimal | null {
  const room = context.precision - context.clamp;
  if (<i64>number.digits <= room) return newDecimal(number.isNegative, retain(number.coefficient), 0, kind);
  using unit = intPowerOfTen(room);
  return newDecimal(number.isNegative, intRemainder(number.coefficient, unit), 0, kind);
}

/** The result of an operation where at least one operand is a NaN. */
export function propagateNaN(left: PyDecimal, right: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  const chosen = right.kind > left.kind ? right : left;
  if (chosen.isSignaling) noteConditions(DecimalSignal.Invalid);
  return fitNaN(chosen, DecimalKind.QuietNaN, context);
}

export function overflowDecimal(isNegative: bool, context: PyDecimalContext): PyDecimal | null {
  noteConditions(DecimalSignal.Overflow | DecimalSignal.Inexact | DecimalSignal.Rounded);
  const rounding = context.rounding;
  const inwards = isNegative ? DecimalRounding.Ceiling : DecimalRounding.Floor;
  if (rounding != DecimalRounding.Down && rounding != DecimalRounding.ZeroFiveUp && rounding != inwards) {
    return decimalInfinity(isNegative);
  }
  using bound = intPowerOfTen(context.precision);
  return newDecimal(isNegative, intSubtract(bound, tagInt(1)), context.topExponent);
}

function fitSlowly(
  isNegative: bool,
  owned: Owned,
  exponent: i64,
  digits: i64,
  context: PyDecimalContext,
  hasMore: bool,
): PyDecimal | null {
  using coefficient = owned;
  if (digits < 0) return null;
  const highest = context.clamp ? context.topExponent : context.maxExponent;
  if (coefficient == tagInt(0)) {
    const clamped = max(min(exponent, highest), context.tinyExponent);
    if (clamped != exponent) noteConditions(DecimalSignal.Clamped);
    return newDecimal(isNegative, coefficient, clamped);
  }
  if (exponent + digits - 1 > context.maxExponent) return overflowDecimal(isNegative, context);
  const isSubnormal = exponent + digits - 1 < context.minExponent;
  if (isSubnormal) noteConditions(DecimalSignal.Subnormal);
  const least = max(exponent + digits - context.precision, context.tinyExponent);
  if (exponent >= least) {
    if (exponent <= highest) return allocateDecimal(isNegative, retain(coefficient), exponent, digits);
    noteConditions(DecimalSignal.Clamped);
    return newDecimal(isNegative, appendZeros(coefficient, exponent - highest), highest);
  }
  const kept = dropDigits(coefficient, least - exponent, isNegative, context.rounding, hasMore);
  noteConditions(DecimalSignal.Rounded);
  if (digitWork.wasInexact) noteConditions(DecimalSignal.Inexact | (isSubnormal ? DecimalSignal.Underflow : 0));
  if (kept == tagInt(0)) noteConditions(DecimalSignal.Clamped);
  const keptDigits = countDecimalDigits(kept);
  if (<u64>keptDigits <= <u64>context.precision) return allocateDecimal(isNegative, kept, least, keptDigits);
  // Rounding has carried into a new digit.
  using carried = kept;
  if (keptDigits < 0) return null;
  if (least >= context.topExponent) return overflowDecimal(isNegative, context);
  return newDecimal(isNegative, intFloorDivide(carried, tagInt(10)), least + 1);
}

/** Rounds to the context, consuming the coefficient. With `hasMore` it must be longer than the precision. */
export function fitDecimal(
  isNegative: bool,
  coefficient: Owned,
  exponent: i64,
  context: PyDecimalContext,
  hasMore: bool = false,
): PyDecimal | null {
  const digits = countDecimalDigits(coefficient);
  if (<u64>digits <= <u64>context.precision && exponent >= context.minExponent && exponent <= context.topExponent) {
    return allocateDecimal(isNegative, coefficient, exponent, digits);
  }
  return fitSlowly(isNegative, coefficient, exponent, digits, context, hasMore);
}

/** Any number, rounded to the context. A signalling NaN stays one. */
export function applyDecimalContext(number: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  if (number.isSpecial) return fitNaN(number, number.kind, context);
  return fitDecimal(number.isNegative, retain(number.coefficient), number.exponent, context);
}

export function decimalFromInt(value: Value): PyDecimal | null {
  if (isSmallInt(value) && value > 0) return newDecimal(false, value, 0);
  return newDecimal(intSign(value) < 0, intAbsolute(value), 0);
}

export function decimalFromDouble(float: f64): PyDecimal | null {
  if (isNaN(float)) return newDecimal(false, tagInt(0), 0, DecimalKind.QuietNaN);
  const isNegative = hasSignBit(float);
  if (isInfinite(float)) return decimalInfinity(isNegative);
  if (float == trunc(float)) return newDecimal(isNegative, intFromDouble(abs(float)), 0);
  const significand = significandOf(float);
  const exponent = <i64>binaryExponentOf(float) + <i64>ctz(significand);
  using fives = intPower(tagInt(5), -exponent);
  return newDecimal(isNegative, intMultiply(tagInt(significand >> ctz(significand)), fives), exponent);
}

@inline
export function isDecimalOperand(value: Value): bool {
  return hasType(value, decimalType) || isInt(value) || isInstance(value, decimalType);
}

export function raiseNotDecimal(value: Value): Raised {
  return raise(TypeError, `conversion from ${typeName(value)} to Decimal is not supported`);
}

function convertOperand(value: Value): PyDecimal | null {
  if (isInt(value)) return decimalFromInt(value);
  if (!isInstance(value, decimalType)) return raiseNotDecimal(value);
  return retain(cast<PyDecimal>(value));
}

/** A Decimal or an int, as a Decimal. */
@inline
export function decimalOperand(value: Value): PyDecimal | null {
  return hasType(value, decimalType) ? retain(cast<PyDecimal>(value)) : convertOperand(value);
}
