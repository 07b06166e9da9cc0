// Operations for compiled code that run no Python and raise nothing. Where they would have to, they give 0, and the
// interpreter does the instruction instead.

import { Access, AttributeTable } from "../eval/caches/attribute-cache";
import { cachedValue } from "../eval/instructions/attributes";
import { usesDictSlot } from "../eval/instructions/items";
import { beginTermination, noteHeapExcess } from "../eval/limits";
import { sendSignal, SIGNAL_INTERRUPT } from "../eval/threads";
import { tryAllocate } from "../heap/allocator";
import { Contents, heap } from "../heap/blocks";
import { isPointer, Owned, releaseInline, retain, Value } from "../heap/references";
import { settle } from "../object/continuation";
import { statusResult } from "../object/declarations";
import { clearError, errorMatches } from "../object/errors";
import { quickTruth } from "../object/protocols";
import { Slot, startSlot } from "../object/slots";
import { ABSENT, cast, hasType, isSmallInt, None, typeOf, valueOf, Vector } from "../object/value";
import { dictInsertNew, FIND_FAILED, findEvidently, foldHash, hashDictKey, MUST_COMPARE, newDict, NOT_FOUND, PyDict } from "../types/dict/dict";
import { dropLastPair, PyDictIterator } from "../types/dict/iterators";
import { KeyboardInterrupt } from "../types/exceptions/hierarchy";
import { listFrom, newList } from "../types/list/list";
import { concatenateStrings, equalStrings, hashString, PyStr, strType, tryAppendInPlace } from "../types/str/string";



/** The interpreter would meet any other error again. */
function forgetError(): void {
  if (errorMatches(KeyboardInterrupt)) sendSignal(SIGNAL_INTERRUPT);
  clearError();
}

function orDecline(result: Owned): Owned {
  if (!result) forgetError();
  return result;
}

@cold
function findSlowly(dict: PyDict, key: Value): i32 {
  if (!hasType(key, strType)) return FIND_FAILED;
  const hash = hashString(cast<PyStr>(key));
  for (let index = foldHash(hash), perturbation = index; dict.length; index = index * 5 + perturbation + 1) {
    const position = load<i32>(dict.slotAddress(index)) - 1;
    if (position < 0) break;
    const other = dict.entry(position).key;
    if (other && dict.entry(position).hash == hash) {
      if (!hasType(other, strType)) return FIND_FAILED;
      if (equalStrings(cast<PyStr>(other), cast<PyStr>(key))) return position;
    }
    perturbation >>= 5;
  }
  return NOT_FOUND;
}

/** The position of a key, NOT_FOUND, or FIND_FAILED unless only ints and strings have to be looked at. */
@inline
function findQuickly(dict: PyDict, key: Value): i32 {
  if (!isSmallInt(key) && !hasType(key, strType)) return FIND_FAILED;
  const position = findEvidently(dict, key, hashDictKey(key));
  return position == MUST_COMPARE ? findSlowly(dict, key) : position;
}

/** A borrowed value, or ABSENT. */
export function getPlainItem(dict: Value, key: Value): Value {
  if (!usesDictSlot(dict, Slot.GetItem)) return 0;
  const position = findQuickly(cast<PyDict>(dict), key);
  return position >= 0 ? cast<PyDict>(dict).entry(position).value : position == NOT_FOUND ? ABSENT : 0;
}

function addPlainItem(dict: PyDict, key: Value, value: Value): Value {
  return orDecline(statusResult(dictInsertNew(dict, key, value, hashDictKey(key))));
}

export function setPlainItem(container: Value, key: Value, value: Value): Value {
  if (!usesDictSlot(container, Slot.SetItem) || cast<PyDict>(container).version) return 0;
  const dict = cast<PyDict>(container);
  const position = findQuickly(dict, key);
  if (position < 0) return position == NOT_FOUND ? addPlainItem(dict, key, value) : 0;
  const old = dict.entry(position).value;
  dict.entry(position).value = retain(value);
  releaseInline(old);
  return None;
}

export function findAttribute(table: AttributeTable, owner: Value, name: PyStr): Value {
  return isPointer(owner) ? cachedValue(table.find(owner), owner, name) : 0;
}

export function findCachedMethod(table: AttributeTable, owner: Value): Value {
  if (!isPointer(owner)) return 0;
  const entry = table.find(owner);
  return entry.access == Access.Method ? load<Value>(entry.payload) : 0;
}

export function allocateSlowly(size: usize, contents: Contents): usize {
  const address = tryAllocate(size, contents);
  if (!address && noteHeapExcess()) beginTermination();
  return address;
}

/** Its items are for the caller to fill. */
export function makeList(length: i32): Owned {
  const list = newList(length);
  if (list) list.length = length;
  return orDecline(valueOf(list));
}

export function makeListOf(items: Vector, count: i32): Owned {
  return orDecline(valueOf(listFrom(items, count)));
}

/** Has a native iterator that has no more items find that out, and let go of its container. */
export function finishIterator(iterator: Value): void {
  settle(startSlot(typeOf(iterator).slot(Slot.Next), Slot.Next, iterator));
}

export function makeDict(): Owned {
  return orDecline(valueOf(newDict()));
}

/** The address of the next entry, 0 at the end, or 1 if the dict has changed. */
export function nextDictEntry(iterator: PyDictIterator): usize {
  const dict = iterator.dict;
  if (!dict) return 0;
  if (dict.length != iterator.expectedLength) return 1;
  let position = iterator.position;
  while (position < dict.used && !dict.entry(position).key) position++;
  if (position >= dict.used) return 0;
  if (!iterator.remaining) return 1;
  iterator.position = position + 1;
  iterator.remaining--;
  dropLastPair(iterator);
  return changetype<usize>(dict.entry(position));
}

export function concatenatePair(left: PyStr, right: PyStr): Owned {
  return orDecline(valueOf(concatenateStrings(left, right)));
}

/** The same, but if it succeeds it consumes `left`, which it may grow where it is. */
export function extendString(left: PyStr, right: PyStr): Owned {
  const grown = left.refcount == 1 && changetype<usize>(left) >= heap.start ? tryAppendInPlace(left, right) : null;
  if (grown) return grown.value;
  const joined = concatenatePair(left, right);
  if (joined) releaseInline(left);
  return joined;
}

export function areEqualStrings(left: Value, right: Value): bool {
  return equalStrings(cast<PyStr>(left), cast<PyStr>(right));
}

export function truthOfValue(value: Value): i32 {
  return quickTruth(value);
}

export function exponential(x: f64): f64 {
  return Math.exp(x);
}

export function naturalLogarithm(x: f64): f64 {
  return Math.log(x);
}
