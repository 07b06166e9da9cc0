// Decimal's methods that take other numbers. The methods of Context that have the same names call these.

import { Owned, retain, Value } from "../../heap/references";
import { calculateDecimals, orderDecimalMagnitudes, orderDecimals } from "./arithmetic";
import { chosenDecimalContext, PyDecimalContext } from "./context";
import {
  applyDecimalContext,
  decimalFromInt,
  decimalInfinity,
  decimalOperand,
  decimalWithSign,
  fitDecimal,
  invalidDecimal,
  newDecimal,
  propagateNaN,
  PyDecimal,
} from "./number";
import { concludeDecimal, decimalState, signalConditions } from "./signals";
import { Slot } from "../../object/slots";
import { cast, isSmallInt, None, tagInt, untagInt, valueOf } from "../../object/value";
import { intMultiply } from "../../types/int/arithmetic";
import { superseding } from "../../types/int/int";

const enum Operation {
  Compare,
  Maximum,
  Minimum,
  MaximumMagnitude,
  MinimumMagnitude,
  Scale,
  CopySign,
}

function choose(left: PyDecimal, right: PyDecimal, operation: Operation, context: PyDecimalContext): PyDecimal | null {
  if (left.isNotNumber || right.isNotNumber) {
    const other = left.isNotNumber ? right : left;
    if (other.isNotNumber || left.isSignaling || right.isSignaling) return propagateNaN(left, right, context);
    return applyDecimalContext(other, context);
  }
  let order =
    operation >= Operation.MaximumMagnitude ? orderDecimalMagnitudes(left, right) : orderDecimals(left, right);
  if (!order) order = <i32>right.isNegative - <i32>left.isNegative;
  if (!order) order = left.exponent > right.exponent != left.isNegative ? 1 : -1;
  const wantsGreater = operation == Operation.Maximum || operation == Operation.MaximumMagnitude;
  return applyDecimalContext(order > 0 == wantsGreater ? left : right, context);
}

function scale(number: PyDecimal, distance: PyDecimal, context: PyDecimalContext): PyDecimal | null {
  const limit = tagInt(2 * (context.maxExponent + context.precision));
  if (distance.isSpecial || distance.exponent || !isSmallInt(distance.known) || distance.known > limit)
    return invalidDecimal();
  if (number.isInfinity) return decimalInfinity(number.isNegative);
  const places = untagInt(distance.known);
  const exponent = number.exponent + (distance.isNegative ? -places : places);
  return fitDecimal(number.isNegative, retain(number.coefficient), exponent, context);
}

function operate(left: PyDecimal, other: Value, operation: Operation, given: Value): Owned {
  const context = chosenDecimalContext(given);
  if (!context) return 0;
  using right = decimalOperand(other);
  if (!right) return 0;
  let result: PyDecimal | null;
  if (operation == Operation.CopySign) result = decimalWithSign(left, right.isNegative);
  else if (operation != Operation.Compare && operation != Operation.Scale)
    result = choose(left, right, operation, context);
  else if (left.isNotNumber || right.isNotNumber) result = propagateNaN(left, right, context);
  else if (operation == Operation.Scale) result = scale(left, right, context);
  else result = decimalFromInt(tagInt(max(min(orderDecimals(left, right), 1), -1)));
  // Ordering can run out of memory and still give an answer.
  return signalConditions(context) ? valueOf(result) : superseding(valueOf(result), 0);
}

/** Return -1, 0 or 1 as a Decimal, or a NaN if either number is one. */
@method("compare")
@keywords
function compareWith(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.Compare, context);
}

/** Return the greater number. A quiet NaN loses to any number. */
@method("max")
@keywords
function maximum(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.Maximum, context);
}

/** Return the lesser number. A quiet NaN loses to any number. */
@method("min")
@keywords
function minimum(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.Minimum, context);
}

/** Return the number that is further from zero. */
@method("max_mag")
@keywords
function maximumMagnitude(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.MaximumMagnitude, context);
}

/** Return the number that is nearer to zero. */
@method("min_mag")
@keywords
function minimumMagnitude(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.MinimumMagnitude, context);
}

/** Return the first number with the second added to its exponent. */
@method("scaleb")
@keywords
function scaleBy(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.Scale, context);
}

/** Return the first number with the sign of the second, unrounded. */
@method("copy_sign")
@keywords
function copySign(self: PyDecimal, other: Value, context: Value = None): Owned {
  return operate(self, other, Operation.CopySign, context);
}

/** Multiply two numbers and add a third, rounding only once. */
@method
@keywords
function fma(self: PyDecimal, other: Value, third: Value, context: Value = None): Owned {
  const chosen = chosenDecimalContext(context);
  if (!chosen) return 0;
  using factor = decimalOperand(other);
  using addend = factor ? decimalOperand(third) : null;
  if (!factor || !addend) return 0;
  const isNegative = self.isNegative != factor.isNegative;
  using product =
    self.kind | factor.kind
      ? calculateDecimals(self, factor, Slot.Multiply, chosen)
      : newDecimal(isNegative, intMultiply(self.coefficient, factor.coefficient), self.exponent + factor.exponent);
  if (product && !decimalState.conditions) {
    return concludeDecimal(calculateDecimals(product, addend, Slot.Add, chosen), chosen);
  }
  return concludeDecimal(cast<PyDecimal | null>(retain(valueOf(product))), chosen);
}
