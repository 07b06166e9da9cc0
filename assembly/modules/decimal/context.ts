// A decimal context's settings, and which context is the current one.

import { copyBytes } from "../../heap/bytes";
import { Own, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { readContextVariable, writeContextVariable } from "../contextvars";
import { DecimalRounding } from "./digits";
import { decimalModule } from "./module";
import { decimalState, PySignalView, signalsFromList, signalsFromMapping, signalViewType } from "./signals";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toIndex } from "../../object/conversions";
import { Deferred, defineType, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, Keywords, None, PyObject, valueOf, Vector } from "../../object/value";
import { AttributeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { intToInt64, isInt } from "../../types/int/int";
import { isList, PyList } from "../../types/list/list";
import { equalStrings, isStr, PyStr } from "../../types/str/string";

export const DECIMAL_LIMIT: i64 = 999999999999999999;

//  0 refcount | 4 type | 8 flagsView | 12 trapsView | 16 precision | 24 minExponent | 32 maxExponent | 40 rounding ...
@unmanaged
export class PyDecimalContext extends PyObject {
  flagsView: Own<PySignalView | null>;
  trapsView: Own<PySignalView | null>;
  precision: i64;
  minExponent: i64;
  maxExponent: i64;
  rounding: DecimalRounding;
  capitals: i32;
  clamp: i32;
  flags: i32;
  traps: i32;

  /** The least exponent of a subnormal number. */
  @inline
  get tinyExponent(): i64 {
    return this.minExponent - this.precision + 1;
  }

  /** The greatest exponent of a number of full precision. */
  @inline
  get topExponent(): i64 {
    return this.maxExponent - this.precision + 1;
  }

  copySettings(source: PyDecimalContext): void {
    const start = offsetof<PyDecimalContext>("precision");
    copyBytes(changetype<usize>(this) + start, changetype<usize>(source) + start, offsetof<PyDecimalContext>() - start);
  }

  clearContents(): void {
    const flagsView = this.flagsView;
    const trapsView = this.trapsView;
    if (flagsView) flagsView.detach();
    if (trapsView) trapsView.detach();
  }
}

/** The precision, rounding, limits, flags and traps of decimal arithmetic. */
export const decimalContextType = defineType<PyDecimalContext>("decimal.Context", TypeFlag.Base);

const scratch = staticData<PyDecimalContext>();

/** The same settings with another rounding, for use within one operation. */
export function scratchDecimalContext(source: PyDecimalContext, rounding: DecimalRounding): PyDecimalContext {
  scratch.copySettings(source);
  scratch.rounding = rounding;
  return scratch;
}

/** The widest settings, for use within one operation. */
export function widestDecimalContext(): PyDecimalContext {
  scratch.precision = scratch.maxExponent = DECIMAL_LIMIT;
  scratch.minExponent = -DECIMAL_LIMIT;
  scratch.rounding = DecimalRounding.HalfEven;
  scratch.clamp = 0;
  return scratch;
}

export function newDecimalContext(precision: i64, rounding: DecimalRounding, traps: i32): PyDecimalContext | null {
  const context = newInstance<PyDecimalContext>(decimalContextType);
  if (!context) return null;
  context.precision = precision;
  context.minExponent = -999999;
  context.maxExponent = 999999;
  context.rounding = rounding;
  context.capitals = 1;
  context.traps = traps;
  return context;
}

function cloneContext(source: PyDecimalContext, type: PyType): PyDecimalContext | null {
  const context = newInstance<PyDecimalContext>(type);
  if (context) context.copySettings(source);
  return context;
}

/** Return a context with the same settings and flags. */
@method("copy", "__copy__")
function copy(self: PyDecimalContext): PyDecimalContext | null {
  return cloneContext(self, decimalContextType);
}

@inline
function defaultContext(): PyDecimalContext {
  return cast<PyDecimalContext>(decimalState.templates.items[0]);
}

/** Make a context the current one. */
@method("setcontext", decimalModule)
function setCurrent(context: Value): Status {
  if (!isInstance(context, decimalContextType)) return raise(TypeError, "argument must be a context");
  const templates = decimalState.templates.items;
  if (context != templates[0] && context != templates[1] && context != templates[2]) {
    return writeContextVariable(decimalState.variable, context);
  }
  using own = copy(cast<PyDecimalContext>(context));
  if (!own) return false;
  own.flags = 0;
  return writeContextVariable(decimalState.variable, own.value);
}

/** Borrowed, until Python runs. */
export function currentDecimalContext(): PyDecimalContext | null {
  const context = readContextVariable(decimalState.variable);
  if (context) return cast<PyDecimalContext>(context);
  return setCurrent(defaultContext().value) ? currentDecimalContext() : null;
}

/** The context that an optional argument stands for, borrowed. */
export function chosenDecimalContext(given: Value): PyDecimalContext | null {
  if (given == None) return currentDecimalContext();
  if (!isInstance(given, decimalContextType)) return raise(TypeError, "optional argument must be a context");
  return cast<PyDecimalContext>(given);
}

/** Return the current context. */
@method("getcontext", decimalModule)
function getCurrent(): Value {
  return valueOf(currentDecimalContext());
}

export function roundingName(rounding: DecimalRounding): PyStr {
  if (rounding == DecimalRounding.HalfEven) return "ROUND_HALF_EVEN";
  if (rounding == DecimalRounding.HalfUp) return "ROUND_HALF_UP";
  if (rounding == DecimalRounding.HalfDown) return "ROUND_HALF_DOWN";
  if (rounding == DecimalRounding.Up) return "ROUND_UP";
  if (rounding == DecimalRounding.Down) return "ROUND_DOWN";
  if (rounding == DecimalRounding.Ceiling) return "ROUND_CEILING";
  return rounding == DecimalRounding.Floor ? "ROUND_FLOOR" : "ROUND_05UP";
}

/** Or -1. */
export function roundingFromName(name: Value): i32 {
  for (let rounding = 0; rounding < DecimalRounding.Count; rounding++) {
    if (name == roundingName(rounding).value) return rounding;
  }
  for (let rounding = 0; rounding < DecimalRounding.Count && isStr(name); rounding++) {
    if (equalStrings(cast<PyStr>(name), roundingName(rounding))) return rounding;
  }
  const valid =
    "valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]";
  return raise(TypeError, valid);
}

function isPresent(value: Value): Status {
  if (!value) return raise(AttributeError, "context attributes cannot be deleted");
  return true;
}

function isInRange(value: Value, least: i64, most: i64, complaint: PyStr): Status {
  if (!isPresent(value)) return false;
  if (!isInt(value)) return raise(TypeError, "an integer is required");
  const number = toIndex(value);
  if (errorOccurred()) return false;
  if (number < least || number > most) return raise(ValueError, complaint);
  return true;
}

/** The most digits that a result may have. */
@getter("prec")
function getPrecision(self: PyDecimalContext): i64 {
  return self.precision;
}

@setter("prec")
function setPrecision(self: PyDecimalContext, value: Value): Status {
  if (!isInRange(value, 1, DECIMAL_LIMIT, "valid range for prec is [1, MAX_PREC]")) return false;
  self.precision = intToInt64(value);
  return true;
}

/** The least adjusted exponent of a normal number. */
@getter("Emin")
function getMinExponent(self: PyDecimalContext): i64 {
  return self.minExponent;
}

@setter("Emin")
function setMinExponent(self: PyDecimalContext, value: Value): Status {
  if (!isInRange(value, -DECIMAL_LIMIT, 0, "valid range for Emin is [MIN_EMIN, 0]")) return false;
  self.minExponent = intToInt64(value);
  return true;
}

/** The greatest adjusted exponent. */
@getter("Emax")
function getMaxExponent(self: PyDecimalContext): i64 {
  return self.maxExponent;
}

@setter("Emax")
function setMaxExponent(self: PyDecimalContext, value: Value): Status {
  if (!isInRange(value, 0, DECIMAL_LIMIT, "valid range for Emax is [0, MAX_EMAX]")) return false;
  self.maxExponent = intToInt64(value);
  return true;
}

/** 1 if an exponent is written with a capital E. */
@getter("capitals")
function getCapitals(self: PyDecimalContext): i32 {
  return self.capitals;
}

@setter("capitals")
function setCapitals(self: PyDecimalContext, value: Value): Status {
  if (!isInRange(value, 0, 1, "valid values for capitals are 0 or 1")) return false;
  self.capitals = <i32>intToInt64(value);
  return true;
}

/** 1 if no exponent may be above Etop. */
@getter("clamp")
function getClamp(self: PyDecimalContext): i32 {
  return self.clamp;
}

@setter("clamp")
function setClamp(self: PyDecimalContext, value: Value): Status {
  if (!isInRange(value, 0, 1, "valid values for clamp are 0 or 1")) return false;
  self.clamp = <i32>intToInt64(value);
  return true;
}

/** Which way an inexact result goes. */
@getter("rounding")
function getRounding(self: PyDecimalContext): Value {
  return roundingName(self.rounding).value;
}

@setter("rounding")
function setRounding(self: PyDecimalContext, value: Value): Status {
  const rounding = isPresent(value) ? roundingFromName(value) : -1;
  if (rounding >= 0) self.rounding = rounding;
  return rounding >= 0;
}

/** The view in a field, which is made on first use. Borrowed. */
function viewIn(context: PyDecimalContext, field: usize, signals: usize): Value {
  const address = changetype<usize>(context) + field;
  if (!load<usize>(address)) {
    using view = settle(startCallImported("_decimal_api", "SignalDict"));
    if (!view) return 0;
    if (!isInstance(view, signalViewType)) return raise(TypeError, "argument must be a signal dict");
    if (!load<usize>(address)) {
      cast<PySignalView>(view).place = changetype<usize>(context) + signals;
      store<usize>(address, <usize>retain(view));
    }
  }
  return <Value>load<usize>(address);
}

/** Which signals have occurred. */
@getter("flags")
function getFlags(self: PyDecimalContext): Value {
  return viewIn(self, offsetof<PyDecimalContext>("flagsView"), offsetof<PyDecimalContext>("flags"));
}

/** Which signals raise an exception. */
@getter("traps")
function getTraps(self: PyDecimalContext): Value {
  return viewIn(self, offsetof<PyDecimalContext>("trapsView"), offsetof<PyDecimalContext>("traps"));
}

function readSignalSet(value: Value, acceptsList: bool): i32 {
  if (!isPresent(value)) return -1;
  return acceptsList && isList(value) ? signalsFromList(cast<PyList>(value)) : signalsFromMapping(value);
}

function assignSignals(context: PyDecimalContext, value: Value, isTraps: bool, acceptsList: bool): Status {
  const signals = readSignalSet(value, acceptsList);
  if (signals < 0) return false;
  if (isTraps) context.traps = signals;
  else context.flags = signals;
  return true;
}

@setter("flags")
function setFlags(self: PyDecimalContext, value: Value): Status {
  return assignSignals(self, value, false, false);
}

@setter("traps")
function setTraps(self: PyDecimalContext, value: Value): Status {
  return assignSignals(self, value, true, false);
}

/** Lower every flag. */
@method
function clearFlags(self: PyDecimalContext): void {
  self.flags = 0;
}

/** Turn off every trap. */
@method
function clearTraps(self: PyDecimalContext): void {
  self.traps = 0;
}

@slot(Slot.Construct, decimalContextType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyDecimalContext | null {
  return cloneContext(defaultContext(), type);
}

@slot(Slot.Initialize)
@keywords
function initialize(
  self: PyDecimalContext,
  prec: Value = None,
  rounding: Value = None,
  Emin: Value = None,
  Emax: Value = None,
  capitals: Value = None,
  clamp: Value = None,
  flags: Value = None,
  traps: Value = None,
): Status {
  return (
    (prec == None || setPrecision(self, prec)) &&
    (rounding == None || setRounding(self, rounding)) &&
    (Emin == None || setMinExponent(self, Emin)) &&
    (Emax == None || setMaxExponent(self, Emax)) &&
    (capitals == None || setCapitals(self, capitals)) &&
    (clamp == None || setClamp(self, clamp)) &&
    (traps == None || assignSignals(self, traps, true, true)) &&
    (flags == None || assignSignals(self, flags, false, true))
  );
}

@slot(Slot.Repr)
function represent(self: PyDecimalContext): Deferred {
  return startCallImported("_decimal_api", "describe_context", self.value);
}

//  0 refcount | 4 type | 8 inner | 12 outer
@unmanaged
export class PyLocalDecimalContext extends PyObject {
  inner: Own<PyDecimalContext>;
  outer: Own<PyDecimalContext>;
}

/** Makes a context the current one for the length of a `with` statement. */
export const localDecimalContextType = defineType<PyLocalDecimalContext>("decimal.ContextManager");

/** Return a manager that runs a `with` block in a copy of a context, with any of its settings changed. */
@method("localcontext", decimalModule)
@keywords
function localContext(
  ctx: Value = None,
  prec: Value = None,
  rounding: Value = None,
  Emin: Value = None,
  Emax: Value = None,
  capitals: Value = None,
  clamp: Value = None,
  flags: Value = None,
  traps: Value = None,
): PyLocalDecimalContext | null {
  const source = chosenDecimalContext(ctx);
  using inner = source ? copy(source) : null;
  if (!inner || !initialize(inner, prec, rounding, Emin, Emax, capitals, clamp, flags, traps)) return null;
  const outer = currentDecimalContext();
  const manager = outer ? newInstance<PyLocalDecimalContext>(localDecimalContextType) : null;
  if (!manager) return null;
  manager.inner = retain(inner!);
  manager.outer = retain(outer!);
  return manager;
}

/** Make the copy current, and return it. */
@method("__enter__")
function enterLocal(self: PyLocalDecimalContext): Value {
  return setCurrent(self.inner.value) ? self.inner.value : 0;
}

/** Go back to the context that was current before. */
@method("__exit__")
function exitLocal(self: PyLocalDecimalContext, _args: Vector, _count: i32): Status {
  return setCurrent(self.outer.value);
}
