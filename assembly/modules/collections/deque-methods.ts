// A deque's methods and operators.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { Owned, release, retain, Value } from "../../heap/references";
import {
  addToDeque,
  deleteFromDeque,
  dequeType,
  insertInDeque,
  PyDeque,
  rotateDeque,
  startExtendDeque,
  takeFromDeque,
} from "./deque";
import { callMethod, startCall } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { ClampedIndex, hasIndex, Index, toIndex, toIndexOr } from "../../object/conversions";
import { Deferred, Status, Truth, truthResult } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { iterate, nextItem } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { compare, equals, orderSatisfies } from "../../object/operators";
import { enterRepr, leaveRepr, reprOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  tagInt,
  typeName,
  untagInt,
  Vector,
} from "../../object/value";
import { FIND_FAILED, NOT_FOUND } from "../../types/dict/dict";
import { equalityResult } from "../../types/dict/methods";
import { IndexError, RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isInt, newInt } from "../../types/int/int";
import { startListOf } from "../../types/list/list";
import { clampPosition } from "../../types/slice";
import { PyStr } from "../../types/str/string";
import { emptyTuple, pairOf, PyTuple, tupleOf } from "../../types/tuple/tuple";

@slot(Slot.Construct, dequeType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyDeque | null {
  return newInstance<PyDeque>(type);
}

@slot(Slot.Initialize)
@keywords
function initialize(self: PyDeque, iterable: Value = MISSING, maxlen: Value = None): Deferred {
  if (maxlen != None && !isInt(maxlen)) return raise(TypeError, "an integer is required");
  const bound = maxlen == None ? 0 : toIndex(maxlen);
  if (bound < 0) return errorOccurred() ? 0 : raise(ValueError, "maxlen must be non-negative");
  self.clearContents();
  self.isBounded = maxlen != None;
  self.bound = bound;
  return iterable ? startExtendDeque(self, iterable, false) : None;
}

/** The greatest length, or None. */
@getter
function maxlen(self: PyDeque): Owned {
  return self.isBounded ? newInt(self.bound) : None;
}

@slot(Slot.Length)
function countItems(self: PyDeque): Owned {
  return tagInt(self.length);
}

/** Add an item at the right end. */
@method
function append(self: PyDeque, item: Value): Status {
  return addToDeque(self, item, false);
}

/** Add an item at the left end. */
@method
function appendleft(self: PyDeque, item: Value): Status {
  return addToDeque(self, item, true);
}

/** Remove the rightmost item and return it. */
@method
function pop(self: PyDeque): Owned {
  return self.length ? takeFromDeque(self, false) : raise(IndexError, "pop from an empty deque");
}

/** Remove the leftmost item and return it. */
@method
function popleft(self: PyDeque): Owned {
  return self.length ? takeFromDeque(self, true) : raise(IndexError, "pop from an empty deque");
}

/** Add the items of an iterable at the right end. */
@method
function extend(self: PyDeque, iterable: Value): Deferred {
  return startExtendDeque(self, iterable, false);
}

/** Add the items of an iterable at the left end, one by one, so that they end up reversed. */
@method
function extendleft(self: PyDeque, iterable: Value): Deferred {
  return startExtendDeque(self, iterable, true);
}

/** Remove every item. */
@method
function clear(self: PyDeque): void {
  self.clearContents();
}

/** Move `n` items from the right end to the left, or the other way if `n` is negative. */
@method
function rotate(self: PyDeque, n: Index = 1): void {
  rotateDeque(self, n);
}

/** Reverse the items in place. */
@method
function reverse(self: PyDeque): void {
  chargeForScan(self.length << 1);
  for (let left = 0, right = self.length - 1; left < right; left++, right--) {
    const item = self.at(left);
    self.put(left, self.at(right));
    self.put(right, item);
  }
  self.changes++;
}

/** Insert an item before an index. */
@method
function insert(self: PyDeque, index: Index, value: Value): Status {
  if (self.isBounded && <i64>self.length >= self.bound) return raise(IndexError, "deque already at its maximum size");
  return insertInDeque(self, <i32>clampPosition(index, self.length, 0, self.length), value);
}

/** The index of the first equal item, NOT_FOUND or FIND_FAILED. A comparison that changes the deque raises `error`. */
function search(deque: PyDeque, value: Value, start: i32, stop: i32, error: PyType): i32 {
  const changes = deque.changes;
  for (let index = start; index < stop; index++) {
    const same = spendFuel(1) ? equals(deque.at(index), value) : -1;
    if (same < 0) return FIND_FAILED;
    if (deque.changes != changes) {
      raise(error, "deque mutated during iteration");
      return FIND_FAILED;
    }
    if (same) return index;
  }
  return NOT_FOUND;
}

@slot(Slot.Contains)
function hasItem(self: PyDeque, value: Value): Truth {
  const index = search(self, value, 0, self.length, RuntimeError);
  return index == FIND_FAILED ? -1 : <Truth>(index >= 0);
}

/** Return how many items equal a value. */
@method("count")
function countEqual(self: PyDeque, value: Value): i32 {
  let total = -1;
  let index = -1;
  do {
    total++;
    index = search(self, value, index + 1, self.length, RuntimeError);
  } while (index >= 0);
  return index == NOT_FOUND ? total : -1;
}

/** Return the index of the first item that equals a value. Raise ValueError if there is none. */
@method("index")
function findIndex(self: PyDeque, value: Value, start: ClampedIndex = 0, stop: ClampedIndex = i64.MAX_VALUE): i32 {
  const first = <i32>clampPosition(start, self.length, 0, self.length);
  const index = search(self, value, first, <i32>clampPosition(stop, self.length, 0, self.length), RuntimeError);
  if (index == NOT_FOUND) return raise(ValueError, "deque.index(x): x not in deque");
  return max(index, -1);
}

/** Remove the first item that equals a value. Raise ValueError if there is none. */
@method
function remove(self: PyDeque, value: Value): Status {
  const index = search(self, value, 0, self.length, IndexError);
  if (index == NOT_FOUND) return raise(ValueError, "deque.remove(x): x not in deque");
  if (index >= 0) deleteFromDeque(self, index);
  return index >= 0;
}

/** The index that a subscript stands for, or -1. */
function indexFor(deque: PyDeque, key: Value): i32 {
  if (!hasIndex(key)) return raise(TypeError, `sequence index must be integer, not '${typeName(key)}'`);
  const given = toIndexOr(key, IndexError);
  if (errorOccurred()) return -1;
  const index = given < 0 ? given + deque.length : given;
  if (<u64>index >= <u64>deque.length) return raise(IndexError, "deque index out of range");
  return <i32>index;
}

@slot(Slot.GetItem)
function getDequeItem(self: PyDeque, key: Value): Value {
  const index = indexFor(self, key);
  return index < 0 ? 0 : self.at(index);
}

@slot(Slot.SetItem)
function setDequeItem(self: PyDeque, key: Value, value: Value): Status {
  const index = indexFor(self, key);
  if (index < 0) return false;
  if (value) {
    const old = self.at(index);
    self.put(index, retain(value));
    release(old);
  } else {
    deleteFromDeque(self, index);
  }
  return true;
}

/** Return a shallow copy. */
@method("copy", "__copy__")
function startCopy(self: PyDeque): Deferred {
  using bound = maxlen(self);
  using copy = wait(bound ? startCall(self.type.value, self.value, bound == None ? 0 : bound) : 0);
  if (!copy || isInstance(copy, dequeType)) return copy;
  return raise(TypeError, `${self.type.fullName}() must return a deque, not ${typeName(copy)}`);
}

@slot(Slot.InPlaceConcatenate)
function startConcatenateInPlace(self: PyDeque, other: Value): Deferred {
  const extended = wait(startExtendDeque(self, other, false));
  return extended ? retain(self.value) : 0;
}

@slot(Slot.Concatenate)
function concatenate(self: PyDeque, other: Value): Deferred {
  if (!isInstance(other, dequeType)) {
    return raise(TypeError, `can only concatenate deque (not "${typeName(other)}") to deque`);
  }
  using copy = wait(startCopy(self));
  return copy ? startConcatenateInPlace(cast<PyDeque>(copy), other) : 0;
}

@slot(Slot.InPlaceRepeat)
function repeatInPlace(self: PyDeque, count: Value): Owned {
  const length = self.length;
  let times = untagInt(count);
  if (times <= 0) self.clearContents();
  if (!self.length) return retain(self.value);
  // Further rounds would only push out copies of themselves.
  if (self.isBounded) times = min(times - 1, self.bound / length) + 1;
  if (times > <i64>(MAX_ALLOCATION >> 3) / length) return raiseMemoryError();
  for (let remaining = (times - 1) * length; remaining > 0; remaining--) {
    if (!addToDeque(self, self.at(self.length - length), false) || !spendFuel(1)) return 0;
  }
  return retain(self.value);
}

@slot(Slot.Repeat)
function repeat(self: PyDeque, count: Value): Deferred {
  using copy = wait(startCopy(self));
  return copy ? repeatInPlace(cast<PyDeque>(copy), count) : 0;
}

@slot(Slot.Compare)
function compareDeques(self: PyDeque, other: Value, slot: Slot): Owned {
  if (!isInstance(other, dequeType)) return NotImplemented;
  const isEquality = slot == Slot.Equal || slot == Slot.NotEqual;
  if (isEquality && (self.value == other || self.length != cast<PyDeque>(other).length)) {
    return equalityResult(<Truth>(self.value == other), slot);
  }
  using leftItems = iterate(self.value);
  using rightItems = leftItems ? iterate(other) : 0;
  while (rightItems) {
    using left = nextItem(leftItems);
    using right = left ? nextItem(rightItems) : 0;
    if (!right) break;
    if (left == ABSENT || right == ABSENT) {
      return boolValue(orderSatisfies(<i32>(left != ABSENT) - <i32>(right != ABSENT), slot));
    }
    const same = equals(left, right);
    if (same <= 0) return same ? 0 : truthResult(compare(left, right, slot));
  }
  return 0;
}

@slot(Slot.Repr)
function represent(self: PyDeque): PyStr | null {
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? null : "[...]";
  using items = settle(startListOf(self.value));
  using listed = items ? reprOf(items) : null;
  leaveRepr(self.value);
  if (!listed) return null;
  return self.isBounded ? `${self.type.name}(${listed}, maxlen=${self.bound})` : `${self.type.name}(${listed})`;
}

/** Return what pickle needs to make the deque again. */
@method("__reduce__")
function reduce(self: PyDeque): PyTuple | null {
  using state = callMethod(self.value, "__getstate__");
  using items = state ? iterate(self.value) : 0;
  if (!items) return null;
  using arguments_ = self.isBounded ? pairOf(emptyTuple.value, maxlen(self)) : emptyTuple;
  return arguments_ ? tupleOf(self.type.value, arguments_.value, state, items) : null;
}

/** Return the size in memory, in bytes. */
@method("__sizeof__")
function sizeOf(self: PyDeque): i64 {
  return <i64>self.type.basicSize + ((<i64>self.capacity) << 3);
}
