// Ordering the values that people sort, without a call: numbers, strings and tuples of them.

import { isPointer, Value } from "../../heap/references";
import { Deferred, Truth } from "../../object/declarations";
import { compare, orderSatisfies, startCompareTruth } from "../../object/operators";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallFloat,
  isSmallInt,
  PyObject,
  untagFloat,
  untagInt,
  Vector,
} from "../../object/value";
import { floatType, PyFloat } from "../float/float";
import { itemCountOf, listType, PyList } from "../list/list";
import { compareStrings, PyStr, strType } from "../str/string";
import { PyTuple } from "../tuple/tuple";

/** From `quickOrder`: only a real comparison can tell. */
@inline
export const ORDER_UNKNOWN: i32 = 2;
/** Comparing one of up to this length costs no step. */
@inline
export const SHORT_TUPLE: i32 = 8;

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

@inline
function areTuples(left: Value, right: Value): bool {
  return (
    isPointer(left | right) &&
    (cast<PyObject>(left).type.flags & cast<PyObject>(right).type.flags & TypeFlag.ActsAsTuple) != 0
  );
}

/** -1, 0, 1 or ORDER_UNKNOWN. It runs no Python and cannot fail. */
export function quickOrder(left: Value, right: Value): i32 {
  return quickOrderInline(left, right);
}

@inline
export function quickOrderInline(left: Value, right: Value): i32 {
  if (areTuples(left, right))
    return orderOfItems(cast<PyTuple>(left).items, itemCountOf(left), cast<PyTuple>(right).items, itemCountOf(right));
  return hasType(left, listType) ? quickOrderOfList(cast<PyList>(left), right) : scalarOrder(left, right);
}

function quickOrderOfList(left: PyList, right: Value): i32 {
  if (!hasType(right, listType)) return ORDER_UNKNOWN;
  return orderOfItems(left.items, left.length, cast<PyList>(right).items, itemCountOf(right));
}

/** For the items of sequences that are neither numbers nor strings. */
function orderOfInner(left: Value, right: Value): i32 {
  if (!areTuples(left, right) || itemCountOf(left) > SHORT_TUPLE) return ORDER_UNKNOWN;
  return orderOfItems(
    cast<PyTuple>(left).items,
    itemCountOf(left),
    cast<PyTuple>(right).items,
    itemCountOf(right),
    false,
  );
}

@inline
function orderOfItems(first: Vector, firstCount: i32, second: Vector, secondCount: i32, nests: bool = true): i32 {
  const common = min(firstCount, secondCount);
  // A real comparison spends fuel.
  if (common > 256) return ORDER_UNKNOWN;
  for (let index = 0; index < common; index++) {
    const mine = first[index];
    const theirs = second[index];
    if (mine == theirs) continue;
    let order = scalarOrder(mine, theirs);
    if (nests && order == ORDER_UNKNOWN) order = orderOfInner(mine, theirs);
    if (order) return order;
  }
  return orderOf(firstCount, secondCount);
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
