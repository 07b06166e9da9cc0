// The module, and what its parts that are written in Python build on. `_decimal` exports the public names.

import { Owned, release, retain, Value } from "../../heap/references";
import { newContextVariable } from "../contextvars";
import { raiseDecimalToInt } from "./arithmetic";
import {
  chosenDecimalContext,
  DECIMAL_LIMIT,
  decimalContextType,
  newDecimalContext,
  PyDecimalContext,
  roundingFromName,
  roundingName,
  scratchDecimalContext,
} from "./context";
import { countDecimalDigits, DecimalRounding, prepareDigitWork } from "./digits";
import {
  applyDecimalContext,
  decimalOperand,
  decimalType,
  digitsOfDecimal,
  fitDecimal,
  invalidDecimal,
  newDecimal,
  propagateNaN,
  PyDecimal,
} from "./number";
import { DECIMAL_EXPONENT_BOUND } from "./parse";
import { concludeDecimal, DecimalSignal, decimalState, noteConditions, signalViewType } from "./signals";
import { call } from "../../object/calls";
import { ClampedIndex } from "../../object/conversions";
import { defineModule, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { storeTypeAttribute } from "../../object/lookup";
import { PyType, typeType } from "../../object/type";
import { boolValue, cast, None, tagInt, valueOf } from "../../object/value";
import { dictSet, newDict } from "../../types/dict/dict";
import { ArithmeticError, TypeError, ZeroDivisionError } from "../../types/exceptions/hierarchy";
import { PyFunction } from "../../types/functions/callables";
import { intAbsolute } from "../../types/int/arithmetic";
import { intSign, isInt, superseding } from "../../types/int/int";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { internOwned } from "../../types/str/intern";
import { exactString, PyStr } from "../../types/str/string";
import { newTuple, PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The native part of `decimal`. */
export const decimalModule = defineModule("_decimal_core");

function addSignal(signal: i32, name: PyStr, base: Value, second: Value = 0, third: Value = 0): Value {
  using bases = base ? tupleOf(base, second, third) : null;
  using members = newDict();
  if (errorOccurred() || !dictSet(members!, "__module__".value, "decimal".value)) return 0;
  const made = call(typeType.value, name.value, valueOf(bases), valueOf(members));
  decimalState.classes.items[ctz(signal)] = superseding(decimalState.classes.items[ctz(signal)], made);
  return made;
}

/** The classes that are never signalled take the places after those of DecimalSignal. */
const INVALID_CONTEXT = DecimalSignal.DivisionUndefined << 1;
const BASE_CLASS = INVALID_CONTEXT << 1;

function createSignals(): Status {
  const classes = newTuple(ctz(BASE_CLASS) + 1);
  if (!classes) return false;
  release(decimalState.classes);
  decimalState.classes = classes;
  const base = addSignal(BASE_CLASS, "DecimalException", ArithmeticError.value);
  const invalid = addSignal(DecimalSignal.Invalid, "InvalidOperation", base);
  const inexact = addSignal(DecimalSignal.Inexact, "Inexact", base);
  const rounded = addSignal(DecimalSignal.Rounded, "Rounded", base);
  const subnormal = addSignal(DecimalSignal.Subnormal, "Subnormal", base);
  addSignal(DecimalSignal.Clamped, "Clamped", base);
  addSignal(DecimalSignal.FloatOperation, "FloatOperation", base, TypeError.value);
  addSignal(DecimalSignal.DivisionByZero, "DivisionByZero", base, ZeroDivisionError.value);
  addSignal(DecimalSignal.Overflow, "Overflow", inexact, rounded);
  addSignal(DecimalSignal.Underflow, "Underflow", inexact, rounded, subnormal);
  addSignal(DecimalSignal.ConversionSyntax, "ConversionSyntax", invalid);
  addSignal(DecimalSignal.DivisionImpossible, "DivisionImpossible", invalid);
  addSignal(DecimalSignal.DivisionUndefined, "DivisionUndefined", invalid, ZeroDivisionError.value);
  return addSignal(INVALID_CONTEXT, "InvalidContext", invalid) != 0;
}

function createState(): Status {
  if (!prepareDigitWork() || !createSignals()) return false;
  const errors = DecimalSignal.Invalid | DecimalSignal.DivisionByZero | DecimalSignal.Overflow;
  using usual = newDecimalContext(28, DecimalRounding.HalfEven, errors);
  using basic = newDecimalContext(9, DecimalRounding.HalfUp, errors | DecimalSignal.Underflow | DecimalSignal.Clamped);
  using extended = newDecimalContext(9, DecimalRounding.HalfEven, 0);
  using templates = tupleOf(valueOf(usual), valueOf(basic), valueOf(extended));
  const variable = errorOccurred() ? null : newContextVariable("current_context".value, 0);
  if (!variable) return false;
  decimalState.templates = retain(templates!);
  decimalState.variable = variable;
  return true;
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!valueOf(decimalState.variable) && !createState()) return false;
  for (let index = 0; index < decimalState.classes.length; index++) {
    if (!addTypeToModule(module, cast<PyType>(decimalState.classes.items[index]))) return false;
  }
  for (let rounding = 0; rounding < DecimalRounding.Count; rounding++) {
    if (!addToModule(module, roundingName(rounding), roundingName(rounding).value)) return false;
  }
  return (
    addTypeToModule(module, decimalType) &&
    addTypeToModule(module, decimalContextType) &&
    addTypeToModule(module, signalViewType) &&
    addToModule(module, "MAX_PREC", tagInt(DECIMAL_LIMIT)) &&
    addToModule(module, "DefaultContext", retain(decimalState.templates.items[0])) &&
    addToModule(module, "BasicContext", retain(decimalState.templates.items[1])) &&
    addToModule(module, "ExtendedContext", retain(decimalState.templates.items[2]))
  );
}

/** Give Decimal or Context a method that is written in Python. Special methods that have slots cannot be added. */
@method
function addMethod(owner: PyType, name: PyStr, function_: PyFunction): Status {
  if (owner != decimalType && owner != decimalContextType) return raise(TypeError, "expected Decimal or Context");
  using key = internOwned(exactString(name));
  if (key) release(storeTypeAttribute(owner, key, function_.value));
  return !errorOccurred();
}

/** Return a Decimal or an int as a Decimal. */
@method
function operand(value: Value): PyDecimal | null {
  return decimalOperand(value);
}

/** Return the context that an optional argument stands for. */
@method
function chosenContext(context: Value): Value {
  return valueOf(chosenDecimalContext(context));
}

/** Return whether the number is negative, its coefficient and its exponent. */
@method
function split(number: PyDecimal): PyTuple | null {
  return number.coefficient ? tupleOf(boolValue(number.isNegative), number.known, tagInt(number.exponent)) : null;
}

/** Return 0 for a finite number, 1 for an infinity, 2 for a quiet NaN and 3 for a signalling one. */
@method
function kindOf(number: PyDecimal): i32 {
  return number.kind;
}

/** Return the digits of the coefficient, as a tuple of ints. */
@method
function digitsOf(number: PyDecimal): PyTuple | null {
  using text = digitsOfDecimal(number);
  const digits = text ? newTuple(text.length) : null;
  for (let index = 0; digits && index < digits.length; index++) digits.items[index] = tagInt(text!.at(index) & 15);
  return digits;
}

function magnitudeOf(value: Value): Owned {
  return isInt(value) ? intAbsolute(value) : raise(TypeError, "an integer is required");
}

/** Return how many digits an int has. */
@method
function countDigits(value: Value): i64 {
  using magnitude = magnitudeOf(value);
  return countDecimalDigits(magnitude);
}

function boundExponent(exponent: i64): i64 {
  return max(min(exponent, DECIMAL_EXPONENT_BOUND), -DECIMAL_EXPONENT_BOUND);
}

/** Make a finite number from its parts, unrounded. */
@method
function assemble(isNegative: bool, coefficient: Value, exponent: ClampedIndex): PyDecimal | null {
  return newDecimal(isNegative, magnitudeOf(coefficient), boundExponent(exponent));
}

/** Make a number from its parts, rounded to the context, and signal what that meets along with `conditions`. */
@method
function fit(
  context: PyDecimalContext,
  isNegative: bool,
  coefficient: Value,
  exponent: ClampedIndex,
  rounding: Value = None,
  conditions: i32 = 0,
): Owned {
  const mode = rounding == None ? context.rounding : roundingFromName(rounding);
  if (mode < 0) return 0;
  const work = scratchDecimalContext(context, mode);
  const result = fitDecimal(isNegative, magnitudeOf(coefficient), boundExponent(exponent), work);
  const isUnderflow = conditions & DecimalSignal.Inexact && decimalState.conditions & DecimalSignal.Subnormal;
  noteConditions((conditions & (INVALID_CONTEXT - 1)) | (isUnderflow ? DecimalSignal.Underflow : 0));
  return concludeDecimal(result, context);
}

/** Signal conditions, and return a NaN if none is trapped. */
@method
function signal(context: PyDecimalContext, conditions: i32): Owned {
  return concludeDecimal(invalidDecimal(conditions & (INVALID_CONTEXT - 1)), context);
}

/** Return the result of an operation on these operands if either is a NaN, and else None. */
@method("propagate_nan")
function propagate(context: PyDecimalContext, left: PyDecimal, right: PyDecimal): Owned {
  return left.isNotNumber || right.isNotNumber ? concludeDecimal(propagateNaN(left, right, context), context) : None;
}

/** Return a finite number to the power of an int. Neither may be zero. */
@method
function powerOfInt(context: PyDecimalContext, base: PyDecimal, count: Value): Owned {
  if (base.isSpecial || base.isZero || !isInt(count) || !intSign(count)) return signal(context, DecimalSignal.Invalid);
  return concludeDecimal(raiseDecimalToInt(base, count, context), context);
}

/** Return x rounded to this context, whatever kind of number it is. */
@method("_apply")
function apply(self: PyDecimalContext, x: Value): Owned {
  using number = decimalOperand(x);
  return number ? concludeDecimal(applyDecimalContext(number, self), self) : 0;
}
