// Ordering the values that people sort, without a call: numbers, strings and tuples of them.

import { Value } from "../../heap/references";
import { Deferred, Truth } from "../../object/declarations";
import { compare, orderSatisfies, startCompareTruth } from "../../object/operators";
import { Slot } from "../../object/slots";
import { boolValue, cast, hasType, isSmallFloat, isSmallInt, PyObject, untagFloat, untagInt } from "../../object/value";
import { floatType, PyFloat } from "../float/float";
import { compareStrings, PyStr, strType } from "../str/string";
import { PyTuple, tupleType } from "../tuple/tuple";

/** From `quickOrder`: only a real comparison can tell. */
@inline
export const ORDER_UNKNOWN: i32 = 2;

@inline
function orderOf<T>(left: T, right: T): i32 {
  return <i32>(left > right) - <i32>(left < right);
}

/** An exact float, or an int that a float holds exactly. Anything else gives NaN. */
@inline
export function comparableNumber(value: Value): f64 {
  if (isSmallFloat(value)) return untagFloat(value);
  if (isSmallInt(value)) return <u64>(untagInt(value) + (1 << 53)) <= 1 << 54 ? <f64>untagInt(value) : NaN;
  return cast<PyObject>(value).type == floatType ? cast<PyFloat>(value).number : NaN;
}

@inline
function scalarOrder(left: Value, right: Value): i32 {
  if (isSmallInt(left & right)) return orderOf(left, right);
  if (isSmallFloat(left) && isSmallFloat(right)) return orderOf(untagFloat(left), untagFloat(right));
  if (hasType(left, strType) && hasType(right, strType)) {
    return orderOf(compareStrings(cast<PyStr>(left), cast<PyStr>(right)), 0);
  }
  const first = comparableNumber(left);
  const second = comparableNumber(right);
  return first == first && second == second ? orderOf(first, second) : ORDER_UNKNOWN;
}

/** -1, 0, 1 or ORDER_UNKNOWN. It runs no Python and cannot fail. */
export function quickOrder(left: Value, right: Value): i32 {
  return quickOrderInline(left, right);
}

@inline
export function quickOrderInline(left: Value, right: Value): i32 {
  if (!hasType(left, tupleType) || !hasType(right, tupleType)) return scalarOrder(left, right);
  const first = cast<PyTuple>(left);
  const second = cast<PyTuple>(right);
  const common = min(first.length, second.length);
  // A real comparison spends fuel.
  if (common > 256) return ORDER_UNKNOWN;
  for (let index = 0; index < common; index++) {
    const mine = first.items[index];
    const theirs = second.items[index];
    if (mine == theirs) continue;
    const order = scalarOrder(mine, theirs);
    if (order) return order;
  }
  return orderOf(first.length, second.length);
}

/** `left < right`. */
@inline
export function isLess(left: Value, right: Value): Truth {
  if (isSmallInt(left & right)) return <Truth>(left < right);
  const order = quickOrder(left, right);
  return order == ORDER_UNKNOWN ? compare(left, right, Slot.Less) : <Truth>(order < 0);
}

/** `startCompareTruth` for Less or Greater, with the common types first. */
@inline
export function startOrderTruth(left: Value, right: Value, slot: Slot): Deferred {
  if (isSmallInt(left & right)) return boolValue(slot == Slot.Less ? left < right : left > right);
  if (isSmallFloat(left) && isSmallFloat(right)) {
    return boolValue(slot == Slot.Less ? untagFloat(left) < untagFloat(right) : untagFloat(left) > untagFloat(right));
  }
  const order = quickOrder(left, right);
  return order == ORDER_UNKNOWN ? startCompareTruth(left, right, slot) : boolValue(orderSatisfies(order, slot));
}
