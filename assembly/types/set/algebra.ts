// Union, intersection and differences. Which operand is walked decides the order of the result, and follows CPython.

import { fuel, spendFuel, startSpendStep } from "../../eval/fuel";
import { generatorType } from "../../eval/generator";
import { release, releaseInline, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, Hash, Status, statusResult, Truth } from "../../object/declarations";
import { startIterate, startNext } from "../../object/iteration";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import { ABSENT, cast, hasType, isSmallInt, None, PyObject, valueOf } from "../../object/value";
import { dictFind, dictType, explainUnhashable, FIND_FAILED, isDict, PyDict } from "../dict/dict";
import { isExactSequence, itemCountOf, itemsOf, listType, PyList } from "../list/list";
import { startNextInline } from "../sequences/stepping";
import {
  addNewInt,
  compactSet,
  fillFreshSet,
  frozenSetType,
  hashSetElement,
  isAnySet,
  isExactSet,
  moveSetContents,
  newSet,
  probeForInt,
  PySet,
  reserveSet,
  SET_BLOCK,
  setAddHashed,
  setAddInline,
  setContainsHashed,
  setDiscardHashed,
  setType,
} from "./set";
import { hashTuple } from "../tuple/methods";
import { PyTuple, tupleType } from "../tuple/tuple";

/** Whether a value is a set or a dict whose keys can be read with their hashes, in place of iterating it. */
export function hasStoredHashes(value: Value): bool {
  return isExactSet(value) || hasType(value, dictType);
}

// These three read a set or a dict by position, which comparing keys can change.

/** The first position from `start` on that has a key, or -1. */
@inline
export function nextStoredKey(table: Value, start: i32): i32 {
  if (!isDict(table)) return cast<PySet>(table).nextPosition(start);
  const dict = cast<PyDict>(table);
  let position = start;
  while (position < dict.used && !dict.entry(position).key) position++;
  return position < dict.used ? position : -1;
}

@inline
export function storedKeyAt(table: Value, position: i32): Value {
  return isDict(table) ? cast<PyDict>(table).entry(position).key : cast<PySet>(table).entry(position).key;
}

@inline
export function storedHashAt(table: Value, position: i32): Hash {
  return isDict(table) ? cast<PyDict>(table).entry(position).hash : cast<PySet>(table).entry(position).hash;
}

@inline
function isHashTable(value: Value): bool {
  return isAnySet(value) || hasType(value, dictType);
}

/** Adds a key for Or, removes it for Subtract, and does whichever changes the set for Xor. */
@inline
function changeKey(set: PySet, key: Value, hash: Hash, operator: Slot): Status {
  const removed = operator == Slot.Or ? 0 : setDiscardHashed(set, key, hash);
  return removed || operator == Slot.Subtract ? removed >= 0 : setAddInline(set, key, hash);
}

function changeByKey(set: PySet, key: Value, hash: Hash, operator: Slot): Status {
  return changeKey(set, key, hash, operator);
}

function changeByTable(set: PySet, table: Value, operator: Slot): Status {
  if (isDict(table)) {
    for (let at = nextStoredKey(table, 0); at >= 0; at = nextStoredKey(table, at + 1)) {
      using key = retain(storedKeyAt(table, at));
      if (!changeByKey(set, key, storedHashAt(table, at), operator) || !spendFuel(1)) return false;
    }
    return true;
  }
  const source = cast<PySet>(table);
  for (let start = 0; start < source.capacity; start += SET_BLOCK) {
    for (let bits = source.keyBits(start); bits; bits &= bits - 1) {
      const entry = source.keyEntry(start, bits);
      if (!entry) continue;
      const key = retain(entry.key);
      const isChanged = changeKey(set, key, entry.hash, operator);
      releaseInline(key);
      if (!isChanged) return false;
    }
    if (!spendFuel(2)) return false;
  }
  return true;
}

/** Adds the items of a list or tuple while the grant of fuel lasts. Gives how many that was, or -1. */
function addStoredItems(set: PySet, sequence: Value): i32 {
  let index = 0;
  // Hashing and comparing can run any code, including code that shrinks a list.
  for (; index < itemCountOf(sequence) && fuel.remaining > 0; index++) {
    const item = retain(
      cast<PyObject>(sequence).type == listType
        ? cast<PyList>(sequence).items[index]
        : cast<PyTuple>(sequence).items[index],
    );
    const hash = hasType(item, tupleType) ? hashTuple(cast<PyTuple>(item)) : hashSetElement(item);
    if (hash == -1 && hasType(item, tupleType)) explainUnhashable(item, "set element");
    if (hash == -1 || !setAddInline(set, item, hash)) {
      release(item);
      return -1;
    }
    releaseInline(item);
    fuel.remaining--;
  }
  return index;
}

function startChangeByItems(set: PySet, iterable: Value, operator: Slot): Deferred {
  if (isExactSequence(iterable)) {
    const added: i32 = operator == Slot.Or ? addStoredItems(set, iterable) : 0;
    if (added < 0) return 0;
    for (let index: i32 = added; index < itemCountOf(iterable); index++) {
      const item: Value = retain(itemsOf(iterable)[index]);
      const hash = hashSetElement(item);
      const isChanged: bool = hash != -1 && changeByKey(set, item, hash, operator);
      releaseInline(item);
      const spent = wait(isChanged ? startSpendStep() : 0);
      if (!spent) return 0;
    }
    return None;
  }
  using iterator = wait(startIterate(iterable));
  while (iterator) {
    using key = wait(hasType(iterator, generatorType) ? startNextInline(iterator) : startNext(iterator));
    if (key == ABSENT) return None;
    const hash = key ? hashSetElement(key) : -1;
    if (hash == -1 || !changeByKey(set, key, hash, operator)) break;
  }
  return 0;
}

/** Gives None. */
export function startSetUpdate(set: PySet, iterable: Value): Deferred {
  if (!isHashTable(iterable)) return startChangeByItems(set, iterable, Slot.Or);
  const count = itemCountOf(iterable);
  if (iterable == set.value || (!count && !isDict(iterable))) return None;
  if (!reserveSet(set, count)) return 0;
  if (!set.fill && !isDict(iterable)) return statusResult(fillFreshSet(set, cast<PySet>(iterable)));
  return statusResult(changeByTable(set, iterable, Slot.Or));
}

/** A new set or frozenset of an iterable's items. */
export function startSetOf(type: PyType, iterable: Value): Deferred {
  using set: PySet | null = newSet(type);
  if (!set) return 0;
  const updated = wait(startSetUpdate(set, iterable));
  if (!updated) return 0;
  return set.value;
}

/** The type of an operation's result: set or frozenset, never a subclass. */
@inline
function resultTypeOf(set: PySet): PyType {
  return set.type != frozenSetType && isInstance(set.value, setType) ? setType : frozenSetType;
}

export function copySet(set: PySet): PySet | null {
  using copy = newSet(resultTypeOf(set));
  if (!copy || !fillFreshSet(copy, set)) return null;
  return copy;
}

@cold
function dictContainsHashed(dict: PyDict, key: Value, hash: Hash): Truth {
  const position = dictFind(dict, key, hash);
  return position == FIND_FAILED ? -1 : <Truth>(position >= 0);
}

/** Adds a key if its presence in a set or dict is as `wanted`. */
function addIfWanted(result: PySet, key: Value, hash: Hash, table: Value, wanted: Truth): Status {
  retain(key);
  const found = isDict(table)
    ? dictContainsHashed(cast<PyDict>(table), key, hash)
    : setContainsHashed(cast<PySet>(table), key, hash);
  const hasFailed = found < 0 || (found == wanted && !setAddInline(result, key, hash));
  releaseInline(key);
  return !hasFailed;
}

/** Of the keys of a block, those whose presence in another set is as `wanted`. Gives -1 unless all are plainly ints. */
@inline
function wantedInts(source: PySet, start: i32, other: PySet, wanted: Truth): i32 {
  let absent = 0;
  const keys = source.keyBits(start);
  for (let bits = keys; bits; bits &= bits - 1) {
    const entry = source.entry(start + ctz(bits));
    const match = isSmallInt(entry.key) ? probeForInt(other, entry.key, entry.hash) : null;
    if (!match) return -1;
    absent |= bits & -bits & -(<i32>(match.key == 0));
  }
  return wanted ? keys ^ absent : absent;
}

/** A new set of the keys whose presence in a set or dict is as `wanted`. */
function filterSet(type: PyType, source: PySet, table: Value, wanted: Truth): PySet | null {
  using result = newSet(type);
  if (!result) return null;
  let areInts = !isDict(table) && cast<PySet>(table).table != 0;
  for (let start = 0; start < source.capacity; start += SET_BLOCK) {
    // Sorting out a block before adding any of it spares a branch on each key, which would often be mispredicted.
    let bits = areInts ? wantedInts(source, start, cast<PySet>(table), wanted) : -1;
    areInts = bits >= 0;
    if (areInts) {
      for (; bits; bits &= bits - 1) {
        const entry = source.entry(start + ctz(bits));
        if (!addNewInt(result, entry.key, entry.hash)) return null;
      }
    } else {
      for (bits = source.keyBits(start); bits; bits &= bits - 1) {
        const entry = source.keyEntry(start, bits);
        if (entry && !addIfWanted(result, entry.key, entry.hash, table, wanted)) return null;
      }
    }
    if (!spendFuel(2)) return null;
  }
  return result;
}

/** Whether the presence of every key of one set in another is as `wanted`. */
export function allKeysAre(source: PySet, other: PySet, wanted: Truth): Truth {
  for (let start = 0; start < source.capacity; start += SET_BLOCK) {
    for (let bits = source.keyBits(start); bits; bits &= bits - 1) {
      const entry = source.keyEntry(start, bits);
      if (!entry) continue;
      const key = retain(entry.key);
      const found = setContainsHashed(other, key, entry.hash);
      releaseInline(key);
      if (found != wanted) return min(found, 0);
    }
    if (!spendFuel(2)) return -1;
  }
  return 1;
}

export function startIntersection(set: PySet, other: Value): Deferred {
  if (other == set.value) return valueOf(copySet(set));
  if (isAnySet(other)) {
    const isLarger = cast<PySet>(other).length > set.length;
    return valueOf(filterSet(resultTypeOf(set), isLarger ? set : cast<PySet>(other), isLarger ? other : set.value, 1));
  }
  using result: PySet | null = newSet(resultTypeOf(set));
  if (!result) return 0;
  using iterator = wait(startIterate(other));
  while (iterator) {
    using key = wait(startNext(iterator));
    if (key == ABSENT) return result.value;
    const hash = key ? hashOf(key) : -1;
    const found = setContainsHashed(set, key, hash);
    if (found < 0 || (found && !setAddHashed(result, key, hash))) break;
    if (found && result.length >= set.length) return result.value;
  }
  return 0;
}

function startRemoveAll(set: PySet, other: Value): Deferred {
  if (!isAnySet(other)) return startChangeByItems(set, other, Slot.Subtract);
  using doomed = wait(itemCountOf(other) >> 3 > set.length ? startIntersection(set, other) : retain(other));
  return statusResult(doomed != 0 && changeByTable(set, doomed, Slot.Subtract));
}

/** Applies Or, And, Subtract or Xor to a set in place, with any iterable. Gives None. */
export function startChangeSet(set: PySet, other: Value, operator: Slot): Deferred {
  if (operator == Slot.Or) return startSetUpdate(set, other);
  if (operator == Slot.And) {
    using common = wait(startIntersection(set, other));
    if (common) moveSetContents(set, cast<PySet>(common));
    return common ? None : 0;
  }
  if (other == set.value) {
    set.clearContents();
    return None;
  }
  if (operator == Slot.Subtract) {
    const removed = wait(startRemoveAll(set, other));
    return statusResult(removed != 0 && compactSet(set));
  }
  using table = wait(isHashTable(other) ? retain(other) : startSetOf(setType, other));
  return statusResult(table != 0 && changeByTable(set, table, Slot.Xor));
}

/** The new set that Or, And, Subtract or Xor makes of a set and any iterable. */
export function startCombineSet(set: PySet, other: Value, operator: Slot): Deferred {
  if (operator == Slot.And) return startIntersection(set, other);
  if (operator == Slot.Subtract && isHashTable(other) && set.length >> 2 <= itemCountOf(other)) {
    return valueOf(filterSet(resultTypeOf(set), set, other, 0));
  }
  using result = wait(startSetOf(resultTypeOf(set), operator == Slot.Xor ? other : set.value));
  if (!result || (operator == Slot.Or && other == set.value)) return result;
  const changed = wait(startChangeSet(cast<PySet>(result), operator == Slot.Xor ? set.value : other, operator));
  if (!changed) return 0;
  return result;
}
