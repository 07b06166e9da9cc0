// Decimal's operators, and the methods of a context that do the same.

import { Owned, retain, Value } from "../../heap/references";
import { calculateDecimals, orderDecimals, raiseDecimalToInt, signDecimal } from "./arithmetic";
import { currentDecimalContext, PyDecimalContext } from "./context";
import { decimalFromDouble, decimalOperand, decimalType, isDecimalOperand, PyDecimal } from "./number";
import { concludeDecimal, DecimalSignal, decimalState, noteConditions, signalConditions } from "./signals";
import { startCallImported } from "../../object/calls";
import { boolResult, Deferred, Hash } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { orderSatisfies } from "../../object/operators";
import { Slot, slotName } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallInt,
  None,
  NotImplemented,
  orNone,
  tagInt,
  typeOf,
  untagInt,
  valueOf,
} from "../../object/value";
import { isComplex, PyComplex } from "../../types/complex/complex";
import { TypeError } from "../../types/exceptions/hierarchy";
import { floatValue, hashDouble, isFloat } from "../../types/float/float";
import { HASH_MODULUS, hashInt, hashSmallInt } from "../../types/int/int";
import { multiplyHigh } from "../../types/int/limbs";
import { tupleOf } from "../../types/tuple/tuple";

function calculateIn(context: PyDecimalContext | null, left: Value, right: Value, slot: Slot): Owned {
  if (!context) return 0;
  using first = decimalOperand(left);
  using second = first ? decimalOperand(right) : null;
  return second ? concludeDecimal(calculateDecimals(first!, second, slot, context), context) : 0;
}

@slot(Slot.Add, Slot.Subtract, Slot.Multiply, Slot.Divide, Slot.FloorDivide, Slot.Remainder, decimalType)
function calculate(left: Value, right: Value, slot: Slot): Owned {
  if (!isDecimalOperand(left) || !isDecimalOperand(right)) return NotImplemented;
  const context = currentDecimalContext();
  if (!context || !hasType(left, decimalType) || !hasType(right, decimalType))
    return calculateIn(context, left, right, slot);
  return concludeDecimal(calculateDecimals(cast<PyDecimal>(left), cast<PyDecimal>(right), slot, context), context);
}

/** Return x + y. */
@method
function add(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.Add);
}

/** Return x - y. */
@method
function subtract(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.Subtract);
}

/** Return x * y. */
@method
function multiply(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.Multiply);
}

/** Return x / y. */
@method
function divide(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.Divide);
}

/** Return the whole part of x / y. */
@method
function divideInt(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.FloorDivide);
}

/** Return x % y, which has the sign of x. */
@method
function remainder(self: PyDecimalContext, x: Value, y: Value): Owned {
  return calculateIn(self, x, y, Slot.Remainder);
}

/** Return x // y and x % y. */
@method
function divmod(self: PyDecimalContext, x: Value, y: Value): Owned {
  using left = decimalOperand(x);
  using right = left ? decimalOperand(y) : null;
  if (!right) return 0;
  using quotient = calculateDecimals(left!, right, Slot.FloorDivide, self);
  const earlier = decimalState.conditions;
  using rest = quotient ? calculateDecimals(left!, right, Slot.Remainder, self) : null;
  noteConditions(earlier);
  return signalConditions(self) ? valueOf(tupleOf(valueOf(quotient), valueOf(rest))) : 0;
}

@slot(Slot.DivideWithRemainder, decimalType)
function divideWithRemainder(left: Value, right: Value): Owned {
  if (!isDecimalOperand(left) || !isDecimalOperand(right)) return NotImplemented;
  const context = currentDecimalContext();
  return context ? divmod(context, left, right) : 0;
}

/** Return a ** b, or with a modulus the exact (a ** b) % modulo. */
@method
@keywords
function power(self: PyDecimalContext, a: Value, b: Value, modulo: Value = None): Deferred {
  using context: PyDecimalContext = retain(self);
  using base: PyDecimal | null = decimalOperand(a);
  using exponent: PyDecimal | null = base ? decimalOperand(b) : null;
  if (!base || !exponent) return 0;
  const isUsual: bool = modulo == None && !(base.kind | exponent.kind) && !base.isZero && !exponent.isZero;
  if (isUsual && !exponent.exponent && isSmallInt(exponent.known)) {
    const count: i64 = untagInt(exponent.known);
    return concludeDecimal(raiseDecimalToInt(base, tagInt(exponent.isNegative ? -count : count), context), context);
  }
  return startCallImported("_decimal_powers", "power", context.value, base.value, exponent.value, modulo);
}

@slot(Slot.Power, decimalType)
function exponentiate(base: Value, exponent: Value, modulus: Value): Deferred {
  if (!isDecimalOperand(base) || !isDecimalOperand(exponent)) return NotImplemented;
  if (orNone(modulus) != None && !isDecimalOperand(modulus)) return NotImplemented;
  const context: PyDecimalContext | null = currentDecimalContext();
  return context ? power(context, base, exponent, orNone(modulus)) : 0;
}

function signIn(context: PyDecimalContext | null, value: Value, slot: Slot): Owned {
  if (!context) return 0;
  using number = decimalOperand(value);
  return number ? concludeDecimal(signDecimal(number, slot, context), context) : 0;
}

@slot(Slot.Positive, Slot.Negative, Slot.Absolute, decimalType)
function changeSign(self: Value, slot: Slot): Owned {
  return signIn(currentDecimalContext(), self, slot);
}

/** Return +x, which rounds it. */
@method
function plus(self: PyDecimalContext, x: Value): Owned {
  return signIn(self, x, Slot.Positive);
}

/** Return -x. */
@method
function minus(self: PyDecimalContext, x: Value): Owned {
  return signIn(self, x, Slot.Negative);
}

/** Return abs(x). */
@method("abs")
function absolute(self: PyDecimalContext, x: Value): Owned {
  return signIn(self, x, Slot.Absolute);
}

@slot(Slot.Truth)
function isTrue(self: PyDecimal): Owned {
  return boolValue(!self.isZero);
}

function compareNumbers(left: PyDecimal, right: PyDecimal, slot: Slot): Owned {
  if (!left.isNotNumber && !right.isNotNumber) return boolResult(orderSatisfies(orderDecimals(left, right), slot));
  if (left.isSignaling || right.isSignaling || (slot != Slot.Equal && slot != Slot.NotEqual)) {
    const context = currentDecimalContext();
    if (!context) return 0;
    noteConditions(DecimalSignal.Invalid);
    if (!signalConditions(context)) return 0;
  }
  return boolValue(slot == Slot.NotEqual);
}

function compareWithDouble(left: PyDecimal, float: f64, slot: Slot): Owned {
  const context = currentDecimalContext();
  if (!context) return 0;
  context.flags |= DecimalSignal.FloatOperation;
  if (slot != Slot.Equal && slot != Slot.NotEqual) noteConditions(DecimalSignal.FloatOperation);
  using right = signalConditions(context) ? decimalFromDouble(float) : null;
  return right ? compareNumbers(left, right, slot) : 0;
}

@slot(Slot.Compare)
function compareDecimal(self: PyDecimal, other: Value, slot: Slot): Deferred {
  if (hasType(other, decimalType) && !(self.kind | cast<PyDecimal>(other).kind)) {
    const order = orderDecimals(self, cast<PyDecimal>(other));
    return errorOccurred() ? 0 : boolValue(orderSatisfies(order, slot));
  }
  if (isDecimalOperand(other)) {
    using right: PyDecimal | null = decimalOperand(other);
    const result: Owned = right ? compareNumbers(self, right, slot) : 0;
    return errorOccurred() ? 0 : result;
  }
  if (isFloat(other)) return compareWithDouble(self, floatValue(other), slot);
  if (isComplex(other) && (slot == Slot.Equal || slot == Slot.NotEqual)) {
    if (cast<PyComplex>(other).imag != 0) return NotImplemented;
    return compareWithDouble(self, cast<PyComplex>(other).real, slot);
  }
  if (!typeOf(other).has(TypeFlag.Heap)) return NotImplemented;
  return startCallImported("_decimal_api", "compare_with_rational", self.value, other, slotName(slot).value);
}

function multiplyHashes(left: u64, right: u64): u64 {
  const low = left * right;
  const sum = (low & HASH_MODULUS) + ((multiplyHigh(left, right) << 3) | (low >> 61));
  return sum >= <u64>HASH_MODULUS ? sum - HASH_MODULUS : sum;
}

const HASH_OF_ONE_TENTH: u64 = 2075258708292324556;

@slot(Slot.Hash)
function hash(self: PyDecimal): Hash {
  if (self.isSignaling) return raise(TypeError, "Cannot hash a signaling NaN value");
  if (self.isSpecial) return hashDouble(self.isNotNumber ? NaN : self.isNegative ? -Infinity : Infinity, self.value);
  if (!self.coefficient) return -1;
  let product = <u64>hashInt(self.known);
  let factor: u64 = self.exponent < 0 ? HASH_OF_ONE_TENTH : 10;
  for (let count = abs(self.exponent); count; count >>= 1, factor = multiplyHashes(factor, factor)) {
    if (count & 1) product = multiplyHashes(product, factor);
  }
  return hashSmallInt(self.isNegative ? -(<i64>product) : <i64>product);
}
