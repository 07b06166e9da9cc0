// The methods and operators of set and frozenset.

import { chargeForItems } from "../../eval/limits";
import { Owned, retain, Value } from "../../heap/references";
import { callMethod } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, Hash, Status, Truth, truthResult } from "../../object/declarations";
import { raise, raiseWith, swallowError } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { orderSatisfies } from "../../object/operators";
import { enterRepr, leaveRepr, reprOf } from "../../object/protocols";
import { BINARY_OPERATOR_COUNT, Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  False,
  hasType,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  tagInt,
  True,
  valueOf,
  Vector,
} from "../../object/value";
import { equalityResult } from "../dict/methods";
import { KeyError, TypeError } from "../exceptions/hierarchy";
import { startListOf } from "../list/list";
import {
  allKeysAre,
  copySet,
  startChangeSet,
  startCombineSet,
  startIntersection,
  startSetOf,
  startSetUpdate,
} from "./algebra";
import {
  frozenSetType,
  hashSetElement,
  isAnySet,
  isExactSet,
  moveSetContents,
  newSet,
  PySet,
  setAdd,
  setContainsHashed,
  setDiscardHashed,
  SetEntry,
  setType,
  takeSetEntry,
} from "./set";
import { newBuilder } from "../str/builder";
import { PyStr } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

@slot(Slot.Construct, setType)
function constructSet(type: PyType, args: Vector, count: i32, keywords: Keywords): PySet | null {
  return newSet(type);
}

@slot(Slot.Initialize, setType)
@signature("iterable=(), /")
function initialize(self: PySet, iterable: Value = MISSING): Deferred {
  if (self.fill) self.clearContents();
  return iterable ? startSetUpdate(self, iterable) : None;
}

@slot(Slot.Construct, frozenSetType)
@signature("iterable=(), /")
function constructFrozen(type: PyType, iterable: Value = MISSING): Deferred {
  if (!iterable) return valueOf(newSet(type));
  return type == frozenSetType && hasType(iterable, type) ? retain(iterable) : startSetOf(type, iterable);
}

@slot(Slot.Length, setType, frozenSetType)
function countItems(self: PySet): Owned {
  return tagInt(self.length);
}

function hashContents(set: PySet): Hash {
  chargeForItems(set.capacity);
  let hash: u64 = 0;
  for (let position = 0; position < set.capacity; position++) {
    const each = <u64>set.entry(position).hash;
    // Spreading the bits first keeps close hashes from cancelling out.
    if (set.entry(position).key) hash ^= (each ^ 89869747 ^ (each << 16)) * 3644798167;
  }
  hash ^= (<u64>set.length + 1) * 1927868237;
  hash ^= (hash >> 11) ^ (hash >> 25);
  hash = hash * 69069 + 907133923;
  return <Hash>hash == -1 ? 590923713 : <Hash>hash;
}

@slot(Slot.Hash, frozenSetType)
function hashFrozen(self: PySet): Hash {
  if (!self.hash) self.hash = hashContents(self);
  return self.hash;
}

/** The hash for a search, in which a set stands for the frozenset that equals it. */
@inline
function hashSought(key: Value): Hash {
  const hash = hashSetElement(key);
  return hash == -1 && isInstance(key, setType) && swallowError(TypeError) ? hashContents(cast<PySet>(key)) : hash;
}

/** Whether the set has this item. */
@slot(Slot.Contains, setType, frozenSetType)
@method("__contains__", setType, frozenSetType)
export function setContains(self: PySet, object: Value): Truth {
  return setContainsHashed(self, object, hashSought(object));
}

/** Add an item, unless it is there already. */
@method
function add(self: PySet, object: Value): Status {
  return setAdd(self, object);
}

/** Remove an item, if it is there. */
@method
function discard(self: PySet, object: Value): Status {
  return setDiscardHashed(self, object, hashSought(object)) >= 0;
}

/** Remove an item. Raise KeyError if it is not there. */
@method
function remove(self: PySet, object: Value): Status {
  const removed = setDiscardHashed(self, object, hashSought(object));
  if (!removed) return raiseWith(KeyError, object);
  return removed > 0;
}

/** Remove some item and return it. */
@method
function pop(self: PySet): Owned {
  if (!self.length) return raise(KeyError, "pop from an empty set");
  let position = self.finger & self.mask;
  while (!self.entry(position).key) position = (position + 1) & self.mask;
  self.finger = position + 1;
  return takeSetEntry(self, self.entry(position));
}

/** Remove every item. */
@method
function clear(self: PySet): void {
  self.clearContents();
}

/** Return a shallow copy. */
@method(setType, frozenSetType)
function copy(self: PySet): PySet | null {
  return self.type == frozenSetType ? retain(self) : copySet(self);
}

@slot(Slot.Or, Slot.And, Slot.Subtract, Slot.Xor, setType, frozenSetType)
function combine(left: Value, right: Value, slot: Slot): Deferred {
  return isAnySet(left) && isAnySet(right) ? startCombineSet(cast<PySet>(left), right, slot) : NotImplemented;
}

@slot(Slot.InPlaceOr, Slot.InPlaceAnd, Slot.InPlaceSubtract, Slot.InPlaceXor)
function combineInPlace(self: PySet, other: Value, slot: Slot): Deferred {
  if (!isAnySet(other)) return NotImplemented;
  const changed = wait(startChangeSet(self, other, slot - BINARY_OPERATOR_COUNT));
  return changed ? retain(self.value) : 0;
}

function startChangeByEach(set: PySet, others: Vector, count: i32, operator: Slot): Deferred {
  for (let index = 0; index < count; index++) {
    const changed = wait(startChangeSet(set, others[index], operator));
    if (!changed) return 0;
  }
  return None;
}

function startCombineWithEach(set: PySet, others: Vector, count: i32, operator: Slot): Deferred {
  if (!count) return valueOf(copySet(set));
  using result = wait(startCombineSet(set, others[0], operator));
  const changed = wait(result ? startChangeByEach(cast<PySet>(result), others.skip(1), count - 1, operator) : 0);
  if (!changed) return 0;
  return result;
}

/** Return the items that are in this set or in any of the others. */
@method(setType, frozenSetType)
function union(self: PySet, others: Vector, count: i32): Deferred {
  return startCombineWithEach(self, others, count, Slot.Or);
}

/** Return the items that are in this set and in all the others. */
@method(setType, frozenSetType)
function intersection(self: PySet, others: Vector, count: i32): Deferred {
  return startCombineWithEach(self, others, count, Slot.And);
}

/** Return the items that are in this set and in none of the others. */
@method(setType, frozenSetType)
function difference(self: PySet, others: Vector, count: i32): Deferred {
  return startCombineWithEach(self, others, count, Slot.Subtract);
}

/** Return the items that are in exactly one of this set and the other. */
@method(setType, frozenSetType)
function symmetricDifference(self: PySet, other: Value): Deferred {
  return startCombineSet(self, other, Slot.Xor);
}

/** Add the items of all the others. */
@method
function update(self: PySet, others: Vector, count: i32): Deferred {
  return startChangeByEach(self, others, count, Slot.Or);
}

/** Keep only the items that are in all the others. */
@method
function intersectionUpdate(self: PySet, others: Vector, count: i32): Deferred {
  using common = wait(startCombineWithEach(self, others, count, Slot.And));
  if (common) moveSetContents(self, cast<PySet>(common));
  return common ? None : 0;
}

/** Remove the items of all the others. */
@method
function differenceUpdate(self: PySet, others: Vector, count: i32): Deferred {
  return startChangeByEach(self, others, count, Slot.Subtract);
}

/** Keep the items that are in exactly one of this set and the other. */
@method
function symmetricDifferenceUpdate(self: PySet, other: Value): Deferred {
  return startChangeSet(self, other, Slot.Xor);
}

function isSubset(set: PySet, other: PySet): Truth {
  return set.length > other.length ? 0 : allKeysAre(set, other, 1);
}

/** Whether the presence in a set of every item of an iterable is as `wanted`. */
function startAllItemsAre(iterable: Value, set: PySet, wanted: Truth): Deferred {
  using iterator = wait(startIterate(iterable));
  while (iterator) {
    using key = wait(startNext(iterator));
    if (key == ABSENT) return True;
    const found = key ? setContainsHashed(set, key, hashSetElement(key)) : -1;
    if (found != wanted) return found < 0 ? 0 : False;
  }
  return 0;
}

/** Return whether every item of this set is in the other. */
@method(setType, frozenSetType)
function issubset(self: PySet, other: Value): Deferred {
  if (isAnySet(other)) return truthResult(isSubset(self, cast<PySet>(other)));
  using common = wait(startIntersection(self, other));
  return common ? boolValue(cast<PySet>(common).length == self.length) : 0;
}

/** Return whether every item of the other is in this set. */
@method(setType, frozenSetType)
function issuperset(self: PySet, other: Value): Deferred {
  return isAnySet(other) ? truthResult(isSubset(cast<PySet>(other), self)) : startAllItemsAre(other, self, 1);
}

/** Return whether this set and the other have nothing in common. */
@method(setType, frozenSetType)
function isdisjoint(self: PySet, other: Value): Deferred {
  if (other == self.value) return boolValue(!self.length);
  if (!isExactSet(other)) return startAllItemsAre(other, self, 0);
  const set = cast<PySet>(other);
  return truthResult(set.length > self.length ? allKeysAre(self, set, 0) : allKeysAre(set, self, 0));
}

@slot(Slot.Compare, setType, frozenSetType)
function compareSets(self: PySet, value: Value, slot: Slot): Owned {
  if (!isAnySet(value)) return NotImplemented;
  const other = cast<PySet>(value);
  if (slot == Slot.Equal || slot == Slot.NotEqual) {
    const differs = self.length != other.length || (self.hash != 0 && other.hash != 0 && self.hash != other.hash);
    return equalityResult(differs ? 0 : isSubset(self, other), slot);
  }
  if (!orderSatisfies(self.length - other.length, slot)) return False;
  return truthResult(slot >= Slot.Greater ? isSubset(other, self) : isSubset(self, other));
}

@slot(Slot.Repr, setType, frozenSetType)
function represent(self: PySet): PyStr | null {
  const name = self.type.fullName;
  if (!self.length) return `${name}()`;
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? null : `${name}(...)`;
  using items = settle(startListOf(self.value));
  using listed = items ? reprOf(items) : null;
  leaveRepr(self.value);
  if (!listed) return null;
  const isPlain = self.type == setType;
  const text = newBuilder();
  if (!isPlain) text.add(self.type.fullName).add("(");
  text.add("{").addSlice(listed, 1, listed.length - 1);
  return text.add(isPlain ? "}" : "})").finish();
}

/** Return what pickle needs to make the set again. */
@method("__reduce__", setType, frozenSetType)
function reduce(self: PySet): PyTuple | null {
  using items = settle(startListOf(self.value));
  using arguments_ = items ? tupleOf(items) : null;
  using state = arguments_ ? callMethod(self.value, "__getstate__") : 0;
  return state ? tupleOf(self.type.value, valueOf(arguments_), state) : null;
}

/** Return the size in memory, in bytes. */
@method("__sizeof__", setType, frozenSetType)
function sizeOf(self: PySet): i64 {
  return <i64>self.type.basicSize + <i64>self.capacity * <i64>offsetof<SetEntry>();
}
