// Conditions, the flags and traps that answer to them, and the mappings that show those.

import { Own, Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { PyContextVariable } from "../contextvars";
import { PyDecimalContext } from "./context";
import { PyDecimal } from "./number";
import { defineType, Raised, Status } from "../../object/declarations";
import { errorOccurred, raise, raiseWith, swallowError } from "../../object/errors";
import { iterate } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { truthOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { ABSENT, boolValue, cast, NotImplemented, PyObject, tagInt, valueOf } from "../../object/value";
import { dictGet, dictSet, isDict, newDict, PyDict } from "../../types/dict/dict";
import { KeyError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { superseding } from "../../types/int/int";
import { listAppend, newList, PyList } from "../../types/list/list";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleFrom } from "../../types/tuple/tuple";

/** The signals in order of precedence, and then the conditions that signal InvalidOperation. */
export const enum DecimalSignal {
  Invalid = 1 << 0,
  FloatOperation = 1 << 1,
  DivisionByZero = 1 << 2,
  Overflow = 1 << 3,
  Underflow = 1 << 4,
  Subnormal = 1 << 5,
  Inexact = 1 << 6,
  Rounded = 1 << 7,
  Clamped = 1 << 8,
  ConversionSyntax = 1 << 9,
  DivisionImpossible = 1 << 10,
  DivisionUndefined = 1 << 11,
}

const SIGNAL_COUNT = 9;
const ALL_SIGNALS = (1 << SIGNAL_COUNT) - 1;

@unmanaged
class DecimalState {
  /** What the operation under way has met. No Python runs between noting these and signalling them. */
  conditions: i32;
  /** The exception classes, in the order of DecimalSignal. */
  classes: Own<PyTuple>;
  variable: Own<PyContextVariable>;
  /** DefaultContext, BasicContext and ExtendedContext. */
  templates: Own<PyTuple>;
}

export const decimalState = staticData<DecimalState>();

@inline
export function noteConditions(conditions: i32): void {
  decimalState.conditions |= conditions;
}

function classOf(signal: i32): Value {
  return decimalState.classes.items[ctz(signal)];
}

function listClasses(signals: i32): PyList | null {
  using list = newList();
  for (let rest = signals; list && rest; rest &= rest - 1) if (!listAppend(list, classOf(rest))) return null;
  return list;
}

function raiseTrapped(trapped: i32, conditions: i32): Raised {
  using list = listClasses(trapped & DecimalSignal.Invalid ? conditions & (trapped | ~ALL_SIGNALS) : trapped);
  return list ? raiseWith(cast<PyType>(classOf(trapped)), list.value) : 0;
}

/** Sets the flags of the conditions that were noted, and raises if one is trapped. */
export function signalConditions(context: PyDecimalContext): Status {
  const conditions = decimalState.conditions;
  decimalState.conditions = 0;
  if (errorOccurred()) return false;
  const signals = (conditions & ALL_SIGNALS) | (<i32>(conditions > ALL_SIGNALS));
  context.flags |= signals;
  if (signals & context.traps) return raiseTrapped(signals & context.traps, conditions);
  return true;
}

/** Ends an operation, and consumes its result. */
@inline
export function concludeDecimal(result: PyDecimal | null, context: PyDecimalContext): Owned {
  return !decimalState.conditions || signalConditions(context) ? valueOf(result) : superseding(valueOf(result), 0);
}

function signalOf(key: Value): i32 {
  for (let index = 0; index < SIGNAL_COUNT; index++) if (decimalState.classes.items[index] == key) return 1 << index;
  const valid =
    "valid values for signals are:\n  [InvalidOperation, FloatOperation, DivisionByZero,\n   Overflow, Underflow, Subnormal, Inexact, Rounded,\n   Clamped]";
  return raise(KeyError, valid);
}

export function signalsFromList(list: PyList): i32 {
  let signals = 0;
  for (let index = 0; index < list.length && signals >= 0; index++) signals |= signalOf(list.items[index]);
  return signals;
}

/** From the flags or traps of a context, or a dict like them. */
export function signalsFromMapping(mapping: Value): i32 {
  if (isInstance(mapping, signalViewType)) return readSignals(cast<PySignalView>(mapping));
  if (!isDict(mapping)) return raise(TypeError, "argument must be a signal dict");
  let signals = 0;
  for (let index = 0; index < SIGNAL_COUNT; index++) {
    const dict = cast<PyDict>(mapping);
    using value: Value = dict.length == SIGNAL_COUNT ? retain(dictGet(dict, classOf(1 << index))) : ABSENT;
    if (value == ABSENT) return raise(KeyError, "invalid signal dict");
    const truth = value ? truthOf(value) : -1;
    if (truth < 0) return -1;
    signals |= truth << index;
  }
  return signals;
}

//  0 refcount | 4 type | 8 place | 12 own
@unmanaged
export class PySignalView extends PyObject {
  /** The address of the signals: in the context that owns this, or `own` once that has gone. 0 if it never had one. */
  place: usize;
  own: i32;

  detach(): void {
    this.own = load<i32>(this.place);
    this.place = changetype<usize>(this) + offsetof<PySignalView>("own");
  }
}

/** The flags or traps of a context, as a mapping from signals to bools. */
export const signalViewType = defineType<PySignalView>("decimal.SignalDictMixin", TypeFlag.Base);

@slot(Slot.Construct, signalViewType)
function construct(type: PyType): PySignalView | null {
  return newInstance<PySignalView>(type);
}

function readSignals(view: PySignalView): i32 {
  if (!view.place) return raise(ValueError, "invalid signal dict");
  return load<i32>(view.place);
}

@slot(Slot.Length)
function measure(self: PySignalView): Owned {
  return readSignals(self) < 0 ? 0 : tagInt(SIGNAL_COUNT);
}

@slot(Slot.Iterate)
function iterateSignals(self: PySignalView): Owned {
  using signals = readSignals(self) < 0 ? null : tupleFrom(decimalState.classes.items, SIGNAL_COUNT);
  return signals ? iterate(signals.value) : 0;
}

@slot(Slot.GetItem)
function getSignal(self: PySignalView, key: Value): Owned {
  const signal = readSignals(self) < 0 ? -1 : signalOf(key);
  return signal < 0 ? 0 : boolValue((readSignals(self) & signal) != 0);
}

@slot(Slot.SetItem)
function setSignal(self: PySignalView, key: Value, value: Value): Status {
  if (!value) return raise(ValueError, "signal keys cannot be deleted");
  const signal = readSignals(self) < 0 ? -1 : signalOf(key);
  const truth = signal < 0 ? -1 : truthOf(value);
  if (truth >= 0) store<i32>(self.place, truth ? readSignals(self) | signal : readSignals(self) & ~signal);
  return truth >= 0;
}

/** Return a dict of the same items. */
@method
function copy(self: PySignalView): PyDict | null {
  const signals = readSignals(self);
  using dict = signals < 0 ? null : newDict();
  for (let signal = 1; dict && signal < ALL_SIGNALS; signal <<= 1) {
    if (!dictSet(dict, classOf(signal), boolValue((signals & signal) != 0))) return null;
  }
  return dict;
}

@slot(Slot.Equal, Slot.NotEqual)
function compareSignals(self: PySignalView, other: Value, slot: Slot): Owned {
  if (readSignals(self) < 0) return 0;
  if (!isDict(other) && !isInstance(other, signalViewType)) return NotImplemented;
  const signals = signalsFromMapping(other);
  if (signals < 0) return swallowError(KeyError) ? NotImplemented : 0;
  return boolValue((signals == readSignals(self)) == (slot == Slot.Equal));
}

@slot(Slot.Repr)
function represent(self: PySignalView): PyStr | null {
  const signals = readSignals(self);
  if (signals < 0) return null;
  const text = newBuilder();
  for (let signal = 1; signal < ALL_SIGNALS; signal <<= 1) {
    text.add(signal == 1 ? "{" : ", ").addRepr(classOf(signal));
    text.add(signals & signal ? ":True" : ":False");
  }
  return text.add("}").finish();
}
