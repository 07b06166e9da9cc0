// Arithmetic and comparison: which operand is asked, and in what order.

import { enterNative, leaveNative } from "../eval/stack";
import { isPointer, Owned, retain, Value } from "../heap/references";
import { begin, settle, wait } from "./continuation";
import { hasIndex, toIndexOr } from "./conversions";
import { Deferred, Truth } from "./declarations";
import { errorOccurred, raise } from "./errors";
import { lookupType } from "./lookup";
import { startTruth } from "./protocols";
import { BINARY_OPERATOR_COUNT, reflectionOf, Slot, slotName, startSlot } from "./slots";
import { isSubtype, objectType, PyType, TypeFlag } from "./type";
import {
  boolValue,
  cast,
  False,
  hasType,
  isSmallFloat,
  isSmallInt,
  MAX_SMALL_INT,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  untagFloat,
} from "./value";
import { bytesType } from "../types/bytes/bytes";
import { compareBytes } from "../types/bytes/sequence";
import { OverflowError, TypeError } from "../types/exceptions/hierarchy";
import { intCompare } from "../types/int/arithmetic";
import { intType } from "../types/int/int";
import { itemCountOf } from "../types/list/list";
import { ORDER_UNKNOWN, quickOrder, quickOrderInline, SHORT_TUPLE } from "../types/sequences/order";
import { compareText } from "../types/str/slots";
import { compareStrings, equalStrings, PyStr, strType } from "../types/str/string";

function operatorSymbol(slot: Slot): PyStr {
  switch (slot) {
    case Slot.Less:
      return "<";
    case Slot.LessEqual:
      return "<=";
    case Slot.Equal:
      return "==";
    case Slot.NotEqual:
      return "!=";
    case Slot.Greater:
      return ">";
    case Slot.GreaterEqual:
      return ">=";
    case Slot.Add:
      return "+";
    case Slot.Subtract:
      return "-";
    case Slot.Multiply:
      return "*";
    case Slot.Divide:
      return "/";
    case Slot.FloorDivide:
      return "//";
    case Slot.Remainder:
      return "%";
    case Slot.Power:
      return "**";
    case Slot.ShiftLeft:
      return "<<";
    case Slot.ShiftRight:
      return ">>";
    case Slot.And:
      return "&";
    case Slot.Or:
      return "|";
    case Slot.Xor:
      return "^";
    case Slot.MatrixMultiply:
      return "@";
    default:
      return "divmod()";
  }
}

@inline
function isInPlaceSlot(slot: Slot): bool {
  return slot >= Slot.InPlaceAdd && slot <= Slot.InPlaceMatrixMultiply;
}

/** The count for a sequence's Repeat slot, as a tagged int, or 0. */
export function toRepeatCount(count: Value): Value {
  if (isSmallInt(count)) return count;
  const times = toIndexOr(count, OverflowError);
  return errorOccurred() ? 0 : tagInt(max(min(times, MAX_SMALL_INT), 0));
}

function startRepeat(entry: u32, sequence: Value, count: Value): Deferred {
  if (!hasIndex(count)) return raise(TypeError, `can't multiply sequence by non-int of type '${typeName(count)}'`);
  const times = toRepeatCount(count);
  return times ? startSlot(entry, Slot.Repeat, sequence, times) : 0;
}

/** What is left when neither operand's number slots took the operation. */
export function startSequenceOperator(left: Value, right: Value, modulus: Value, slot: Slot): Deferred {
  const type = typeOf(left);
  const inPlace = isInPlaceSlot(slot);
  const plain = inPlace ? slot - BINARY_OPERATOR_COUNT : slot;
  if (plain == Slot.Add || plain == Slot.Multiply) {
    const sequenceSlot = plain == Slot.Add ? Slot.Concatenate : Slot.Repeat;
    const entry = inPlace && type.slot(sequenceSlot + 1) ? type.slot(sequenceSlot + 1) : type.slot(sequenceSlot);
    if (entry) return plain == Slot.Add ? startSlot(entry, sequenceSlot, left, right) : startRepeat(entry, left, right);
    const reflected = plain == Slot.Multiply ? typeOf(right).slot(Slot.Repeat) : 0;
    if (reflected) return startRepeat(reflected, right, left);
  }
  const suffix = inPlace ? "=" : plain == Slot.Power ? " or pow()" : "";
  const start = "unsupported operand type(s) for";
  const symbol = operatorSymbol(plain);
  if (!modulus) return raise(TypeError, `${start} ${symbol}${suffix}: '${type.fullName}' and '${typeName(right)}'`);
  return raise(
    TypeError,
    `${start} ${symbol}${suffix}: '${type.fullName}', '${typeName(right)}', '${typeName(modulus)}'`,
  );
}

function overridesReflection(subclass: PyType, type: PyType, slot: Slot): bool {
  if (subclass.base == objectType) return false;
  const name = slotName(reflectionOf(slot));
  return isSubtype(subclass, type) && lookupType(subclass, name) != lookupType(type, name);
}

/** A binary or in-place operator, or `divmod`. `modulus` is for a three-argument `pow`. */
export function startBinary(left: Value, right: Value, slot: Slot, modulus: Value = 0): Deferred {
  const type: PyType = typeOf(left);
  const plain: Slot = isInPlaceSlot(slot) ? slot - BINARY_OPERATOR_COUNT : slot;
  const entry: u32 = type.slot(plain);
  if (entry && type == typeOf(right) && !modulus && (plain == slot || !type.slot(slot))) {
    const result = wait(startSlot(entry, plain, left, right));
    return result == NotImplemented ? startSequenceOperator(left, right, 0, slot) : result;
  }
  // A sequence with another of its type, or with a count, where no number slot could answer first.
  if (!entry && (slot == Slot.Add ? type == typeOf(right) : slot == Slot.Multiply && isSmallInt(right))) {
    const sequenceSlot = slot == Slot.Add ? Slot.Concatenate : Slot.Repeat;
    if (type.slot(sequenceSlot)) return startSlot(type.slot(sequenceSlot), sequenceSlot, left, right);
  }
  return startBinaryInTurn(left, right, slot, modulus);
}

function startBinaryInTurn(left: Value, right: Value, slot: Slot, modulus: Value): Deferred {
  let result: Owned = 0;
  const plain: Slot = isInPlaceSlot(slot) ? slot - BINARY_OPERATOR_COUNT : slot;
  if (plain != slot && typeOf(left).slot(slot)) {
    result = wait(startSlot(typeOf(left).slot(slot), slot, left, right));
    if (result != NotImplemented) return result;
  }
  const forward: u32 = typeOf(left).slot(plain);
  let reflected: u32 = typeOf(left) == typeOf(right) ? 0 : typeOf(right).slot(reflectionOf(plain));
  if (reflected == forward) reflected = 0;
  if (forward && reflected && overridesReflection(typeOf(right), typeOf(left), plain)) {
    result = wait(startSlot(reflected, plain, left, right, modulus));
    if (result != NotImplemented) return result;
    reflected = 0;
  }
  if (forward) {
    result = wait(startSlot(forward, plain, left, right, modulus));
    if (result != NotImplemented) return result;
  }
  if (reflected) {
    result = wait(startSlot(reflected, plain, left, right, modulus));
    if (result != NotImplemented) return result;
  }
  // The modulus is asked last, but only a native type has a way to answer.
  const last: u32 = modulus && !typeOf(modulus).has(TypeFlag.Heap) ? typeOf(modulus).slot(Slot.Power) : 0;
  if (last && last != forward && last != reflected) {
    result = wait(startSlot(last, plain, left, right, modulus));
    if (result != NotImplemented) return result;
  }
  return startSequenceOperator(left, right, modulus, slot);
}

export function binary(left: Value, right: Value, slot: Slot): Owned {
  return settle(startBinary(left, right, slot));
}

/** Negative, Positive, Invert or Absolute. */
export function startUnary(value: Value, slot: Slot): Deferred {
  const entry = typeOf(value).slot(slot);
  if (entry) return startSlot(entry, slot, value);
  const symbol = slot == Slot.Negative ? "unary -" : slot == Slot.Positive ? "unary +" : "unary ~";
  return raise(TypeError, `bad operand type for ${slot == Slot.Absolute ? "abs()" : symbol}: '${typeName(value)}'`);
}

/** Whether a comparison holds, given the order of its operands: negative, zero or positive. */
@inline
export function orderSatisfies(order: i32, slot: Slot): bool {
  return (outcomesOf(slot) & (order < 0 ? 1 : order == 0 ? 2 : 4)) != 0;
}

/** The outcomes for which a comparison holds: less 1, equal 2, greater 4, unordered 8. */
@inline
export function outcomesOf(slot: Slot): u32 {
  return (0x64d231 >>> (slot << 2)) & 15;
}

@inline
function mirrored(slot: Slot): Slot {
  return (0x103254 >>> (slot << 2)) & 15;
}

/** `firstAttempt` is how many of the operands have been asked already. */
export function startCompare(left: Value, right: Value, slot: Slot, firstAttempt: i32 = 0): Deferred {
  return firstAttempt ? startCompareInTurn(left, right, slot, firstAttempt) : startCompareInline(left, right, slot);
}

@inline
export function startCompareInline(left: Value, right: Value, slot: Slot): Deferred {
  const type: PyType = typeOf(left);
  if (type != typeOf(right)) return startCompareInTurn(left, right, slot, 0);
  if (type == strType) return compareText(cast<PyStr>(left), right, slot);
  if (type == intType) return boolValue(orderSatisfies(intCompare(left, right), slot));
  if (type == bytesType) return compareBytes(left, right, slot);
  const order: i32 =
    type.has(TypeFlag.ActsAsTuple) && itemCountOf(left) <= SHORT_TUPLE ? quickOrderInline(left, right) : ORDER_UNKNOWN;
  if (order != ORDER_UNKNOWN) return boolValue(orderSatisfies(order, slot));
  const result = wait(startSlot(type.slot(slot), slot, left, right));
  return result == NotImplemented ? startCompareInTurn(left, right, slot, 1) : result;
}

function startCompareInTurn(left: Value, right: Value, slot: Slot, firstAttempt: i32): Deferred {
  let result: Owned = 0;
  const isSubclassFirst: bool = typeOf(left) != typeOf(right) && isSubtype(typeOf(right), typeOf(left));
  for (let attempt: i32 = firstAttempt; attempt < 2; attempt++) {
    if (isSubclassFirst == (attempt == 0)) {
      result = wait(startSlot(typeOf(right).slot(mirrored(slot)), mirrored(slot), right, left));
    } else {
      result = wait(startSlot(typeOf(left).slot(slot), slot, left, right));
    }
    if (result != NotImplemented) return result;
  }
  if (slot == Slot.Equal || slot == Slot.NotEqual) return boolValue((left == right) == (slot == Slot.Equal));
  const symbol = operatorSymbol(slot);
  return raise(
    TypeError,
    `'${symbol}' not supported between instances of '${typeName(left)}' and '${typeName(right)}'`,
  );
}

/** The comparison's truth: True or False. */
export function startCompareTruth(left: Value, right: Value, slot: Slot): Deferred {
  using result = wait(startCompareInline(left, right, slot));
  if (!result || result == True || result == False) return result;
  return startTruth(result);
}

/** Turns True, False or 0 into a Truth. */
@inline
export function asTruth(result: Owned): Truth {
  return result == True ? 1 : result ? 0 : -1;
}

/** The comparison can run code that drops either operand from the container that lent it. */
function startCompareHeld(left: Value, right: Value, slot: Slot): Deferred {
  using heldLeft: Value = retain(left);
  using heldRight: Value = retain(right);
  // Asking operands of one type directly saves a native round a method written in Python.
  const isSameType: bool = typeOf(left) == typeOf(right);
  let result = wait(isSameType ? startSlot(typeOf(left).slot(slot), slot, left, right) : NotImplemented);
  if (result == NotImplemented) result = wait(startCompareInTurn(left, right, slot, <i32>isSameType));
  if (!result || result == True || result == False) return result;
  using outcome: Value = result;
  return startTruth(outcome);
}

/** `startCompareTruth` for the items of containers. */
export function startCompareItems(left: Value, right: Value, slot: Slot): Deferred {
  if (hasType(left, strType) && hasType(right, strType)) {
    return boolValue(orderSatisfies(compareStrings(cast<PyStr>(left), cast<PyStr>(right)), slot));
  }
  if (isSmallFloat(left) && isSmallFloat(right)) {
    const order = <i32>(untagFloat(left) > untagFloat(right)) - <i32>(untagFloat(left) < untagFloat(right));
    return boolValue(orderSatisfies(order, slot));
  }
  // Comparing nested values takes twice the stack that the slot's own check allows for.
  if (!enterNative()) return 0;
  const started = begin(startCompareHeld(left, right, slot));
  leaveNative();
  return started;
}

function compareSlowly(left: Value, right: Value, slot: Slot): Truth {
  return asTruth(settle(startCompareItems(left, right, slot)));
}

@inline
export function compare(left: Value, right: Value, slot: Slot): Truth {
  if (isSmallInt(left & right)) return <Truth>orderSatisfies(<i32>(left > right) - <i32>(left < right), slot);
  return compareSlowly(left, right, slot);
}

@inline
function startEqualsOthers(left: Value, right: Value): Deferred {
  if (isPointer(left | right)) {
    const type = cast<PyObject>(left).type;
    if (type == cast<PyObject>(right).type) {
      if (type == strType) return boolValue(equalStrings(cast<PyStr>(left), cast<PyStr>(right)));
      if (type == bytesType) return compareBytes(left, right, Slot.Equal);
      const order = type.has(TypeFlag.ActsAsTuple) ? quickOrder(left, right) : ORDER_UNKNOWN;
      if (order != ORDER_UNKNOWN) return boolValue(order == 0);
      if (type.slot(Slot.Equal) == objectType.slot(Slot.Equal)) return False;
    }
  }
  return startCompareItems(left, right, Slot.Equal);
}

function startEqualsSlowly(left: Value, right: Value): Deferred {
  return startEqualsOthers(left, right);
}

function equalsSlowly(left: Value, right: Value): Truth {
  return asTruth(settle(startEqualsOthers(left, right)));
}

/** Equality as containers see it: a value is equal to itself. Gives True or False. */
@inline
export function startEquals(left: Value, right: Value): Deferred {
  if (left == right) return True;
  return isSmallInt(left & right) ? False : startEqualsSlowly(left, right);
}

/** `startEquals`, for where a run cannot pause. */
@inline
export function equals(left: Value, right: Value): Truth {
  if (left == right) return 1;
  return isSmallInt(left & right) ? 0 : equalsSlowly(left, right);
}
