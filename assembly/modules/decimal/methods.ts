// Rounding, converting and classifying a Decimal. The rarer methods are in host/python/_decimal_methods.py.

import { Owned, Value } from "../../heap/references";
import { coefficientAt, normalizeDecimal, noteRescaling, quantizeDecimal } from "./arithmetic";
import { chosenDecimalContext, currentDecimalContext, PyDecimalContext, roundingFromName } from "./context";
import { DecimalRounding } from "./digits";
import {
  decimalFromInt,
  decimalInfinity,
  decimalOperand,
  decimalWithSign,
  invalidDecimal,
  newDecimal,
  propagateNaN,
  PyDecimal,
} from "./number";
import { DECIMAL_EXPONENT_BOUND } from "./parse";
import { concludeDecimal } from "./signals";
import { toIndex } from "../../object/conversions";
import { errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { isSmallInt, MISSING, None, tagInt, valueOf } from "../../object/value";
import { OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { decimalToDouble } from "../../types/float/decimal";
import { intNegate } from "../../types/int/arithmetic";
import { intBitLength, isInt, superseding } from "../../types/int/int";

function chosenRounding(name: Value, context: PyDecimalContext | null): i32 {
  return !context ? -1 : name == None ? context.rounding : roundingFromName(name);
}

/** Return the number rounded or padded to the exponent of `exp`. */
@method
@keywords
function quantize(self: PyDecimal, exp: Value, rounding: Value = None, context: Value = None): Owned {
  const chosen = chosenDecimalContext(context);
  const mode = chosenRounding(rounding, chosen);
  using model = mode < 0 ? null : decimalOperand(exp);
  if (!model || !chosen) return 0;
  let result: PyDecimal | null;
  if (!model.isSpecial) result = quantizeDecimal(self, model.exponent, mode, chosen);
  else if (self.isNotNumber || model.isNotNumber) result = propagateNaN(self, model, chosen);
  else result = self.isInfinity ? decimalInfinity(self.isNegative) : invalidDecimal();
  return concludeDecimal(result, chosen);
}

/** Return x rounded or padded to the exponent of y. */
@method("quantize")
function quantizeIn(self: PyDecimalContext, x: Value, y: Value): Owned {
  using number = decimalOperand(x);
  return number ? quantize(number, y, None, self.value) : 0;
}

function roundToWhole(number: PyDecimal, rounding: Value, context: Value, signalsRounding: bool): Owned {
  const chosen = chosenDecimalContext(context);
  const mode = chosenRounding(rounding, chosen);
  if (mode < 0 || !chosen) return 0;
  if (number.isNotNumber) return concludeDecimal(propagateNaN(number, number, chosen), chosen);
  if (number.exponent >= 0) return valueOf(decimalWithSign(number, number.isNegative));
  const coefficient = coefficientAt(number, 0, mode);
  if (signalsRounding) noteRescaling(number, 0);
  return concludeDecimal(newDecimal(number.isNegative, coefficient, 0), chosen);
}

/** Round to a whole number, without signalling Inexact or Rounded. */
@method("to_integral_value", "to_integral")
@keywords
function toIntegralValue(self: PyDecimal, rounding: Value = None, context: Value = None): Owned {
  return roundToWhole(self, rounding, context, false);
}

/** Round to a whole number, and signal Inexact or Rounded if they apply. */
@method
@keywords
function toIntegralExact(self: PyDecimal, rounding: Value = None, context: Value = None): Owned {
  return roundToWhole(self, rounding, context, true);
}

/** Round the number, and drop its trailing zeros. */
@method
@keywords
function normalize(self: PyDecimal, context: Value = None): Owned {
  const chosen = chosenDecimalContext(context);
  return chosen ? concludeDecimal(normalizeDecimal(self, chosen), chosen) : 0;
}

function roundToInt(number: PyDecimal, rounding: DecimalRounding): Owned {
  if (number.isNotNumber) return raise(ValueError, "cannot convert NaN to integer");
  if (number.isInfinity) return raise(OverflowError, "cannot convert Infinity to integer");
  const magnitude = coefficientAt(number, 0, rounding);
  return number.isNegative ? superseding(magnitude, intNegate(magnitude)) : magnitude;
}

/** Return the whole part, as an int. */
@slot(Slot.ToInt)
@method("__trunc__")
function truncate(self: PyDecimal): Owned {
  return roundToInt(self, DecimalRounding.Down);
}

/** Return the greatest int that is not above it. */
@method("__floor__")
function roundDown(self: PyDecimal): Owned {
  return roundToInt(self, DecimalRounding.Floor);
}

/** Return the least int that is not below it. */
@method("__ceil__")
function roundUp(self: PyDecimal): Owned {
  return roundToInt(self, DecimalRounding.Ceiling);
}

/** Return the nearest int, or a Decimal with that many places. */
@method("__round__")
function round(self: PyDecimal, ndigits: Value = MISSING): Owned {
  if (!ndigits) return roundToInt(self, DecimalRounding.HalfEven);
  if (!isInt(ndigits)) return raise(TypeError, "optional arg must be an integer");
  const places = max(toIndex(ndigits), -DECIMAL_EXPONENT_BOUND);
  const context = errorOccurred() ? null : currentDecimalContext();
  return context ? concludeDecimal(quantizeDecimal(self, -places, context.rounding, context), context) : 0;
}

@slot(Slot.ToFloat)
function toFloat(self: PyDecimal): f64 {
  if (self.isSignaling) return raise(ValueError, "cannot convert signaling NaN to float");
  if (!self.coefficient) return -1;
  const magnitude = self.isNotNumber ? NaN : self.isInfinity ? Infinity : decimalToDouble(self.known, self.exponent);
  return copysign<f64>(magnitude, self.isNegative ? -1 : 1);
}

/** Return the exponent of the first digit. */
@method
function adjusted(self: PyDecimal): i64 {
  return self.isSpecial ? 0 : self.adjusted;
}

/** Return the number itself. */
@method("__copy__", "canonical", "conjugate")
@getter("real")
function itself(self: PyDecimal): Value {
  return self.value;
}

/** Return the number itself. */
@method("__deepcopy__")
function deepCopy(self: PyDecimal, _memo: Value): Value {
  return self.value;
}

/** Zero. */
@getter
function imag(self: PyDecimal): PyDecimal | null {
  return decimalFromInt(tagInt(0));
}

/** Return it without its sign, unrounded. */
@method
function copyAbs(self: PyDecimal): PyDecimal | null {
  return decimalWithSign(self, false);
}

/** Return it with the other sign, unrounded. */
@method
function copyNegate(self: PyDecimal): PyDecimal | null {
  return decimalWithSign(self, !self.isNegative);
}

/** Whether it is neither infinite nor a NaN. */
@method("is_finite")
function testFinite(self: PyDecimal): bool {
  return !self.isSpecial;
}

/** Whether it is an infinity. */
@method("is_infinite")
function testInfinite(self: PyDecimal): bool {
  return self.isInfinity;
}

/** Whether it is a NaN of either kind. */
@method("is_nan")
function testNaN(self: PyDecimal): bool {
  return self.isNotNumber;
}

/** Whether it has a minus sign, as a zero or a NaN can. */
@method("is_signed")
function testSigned(self: PyDecimal): bool {
  return self.isNegative;
}

/** Whether it is a zero. */
@method("is_zero")
function testZero(self: PyDecimal): bool {
  return self.isZero;
}

/** Return the bytes that it takes up. */
@method("__sizeof__")
function sizeOf(self: PyDecimal): i64 {
  const limbs = self.known && !isSmallInt(self.known) ? ((intBitLength(self.known) + 63) >> 6) << 3 : 0;
  return <i64>self.type.basicSize + limbs + (self.isSpelt ? self.digits : 0);
}
