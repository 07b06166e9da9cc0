// Operations for compiled code that run no Python and raise nothing. Where they would have to, they give 0, and the
// interpreter does the instruction instead.

import { Access, AttributeTable } from "../eval/caches/attribute-cache";
import { fuel } from "../eval/fuel";
import { bindPlainly, cachedValue } from "../eval/instructions/attributes";
import { executeBuildString } from "../eval/instructions/building";
import { slicePlainly } from "../eval/instructions/items";
import { beginTermination, noteHeapExcess } from "../eval/limits";
import { sendSignal, SIGNAL_INTERRUPT } from "../eval/threads";
import { tryAllocate } from "../heap/allocator";
import { Contents, heap } from "../heap/blocks";
import { isPointer, Owned, releaseInline, retain, Value } from "../heap/references";
import { settle } from "../object/continuation";
import { clearError, errorMatches } from "../object/errors";
import { newInstance } from "../object/memory";
import { orderSatisfies } from "../object/operators";
import { quickTruth } from "../object/protocols";
import { Slot, startSlot } from "../object/slots";
import { isType, PyType } from "../object/type";
import { ABSENT, cast, hasType, isSmallInt, None, typeOf, untagInt, valueOf, Vector } from "../object/value";
import { bindSuper, evidentSuperClass, PySuper, superType } from "../types/classes/super";
import { dictSet, newDict } from "../types/dict/dict";
import { dropLastPair, PyDictIterator } from "../types/dict/iterators";
import { KeyboardInterrupt } from "../types/exceptions/hierarchy";
import { intCompare } from "../types/int/arithmetic";
import { intType } from "../types/int/int";
import { intGreatestCommonDivisor } from "../types/int/power";
import { intToDecimal } from "../types/int/text";
import { itemCountOf, itemsOf, listFrom, listType, newList } from "../types/list/list";
import { comparableNumber, ORDER_UNKNOWN, quickOrderInline, SHORT_TUPLE } from "../types/sequences/order";
import { PySetIterator } from "../types/set/iterator";
import {
  concatenateStrings,
  equalStrings,
  latin1Character,
  PyStr,
  strType,
  tryAppendInPlace,
} from "../types/str/string";
import { tupleType } from "../types/tuple/tuple";

/** The interpreter would meet any other error again. */
function forgetError(): void {
  if (errorMatches(KeyboardInterrupt)) sendSignal(SIGNAL_INTERRUPT);
  clearError();
}

export function orDecline(result: Owned): Owned {
  if (!result) forgetError();
  return result;
}

export function findAttribute(table: AttributeTable, owner: Value, name: PyStr): Value {
  return isPointer(owner) ? cachedValue(table.find(owner), owner, name) : 0;
}

export function findCachedMethod(table: AttributeTable, owner: Value): Value {
  if (!isPointer(owner)) return 0;
  const entry = table.find(owner);
  return entry.access == Access.Method ? load<Value>(entry.payload) : 0;
}

export function bindNativeMethod(method: Value, owner: Value): Owned {
  return orDecline(bindPlainly(method, owner));
}

/** An item of a list or a tuple, or a narrow character of a string, borrowed. ABSENT if the position is outside it. */
export function findSequenceItem(sequence: Value, key: Value): Value {
  const isText = hasType(sequence, strType);
  if (!isSmallInt(key) || !(isText || hasType(sequence, listType) || hasType(sequence, tupleType))) return 0;
  const length = <i64>itemCountOf(sequence);
  const position = untagInt(key) + (key < 0 ? length : 0);
  if (<u64>position >= <u64>length) return ABSENT;
  if (!isText) return itemsOf(sequence)[<i32>position];
  const character = cast<PyStr>(sequence).at(<i32>position);
  return character < 256 ? latin1Character(character).value : 0;
}

/** `super(start, owner)`, where nothing has to be asked of the owner. */
export function makeSuper(start: Value, owner: Value): Owned {
  if (!isType(start) || owner == None || !evidentSuperClass(cast<PyType>(start), owner)) return 0;
  using made = newInstance<PySuper>(superType);
  return orDecline(made && bindSuper(made, start, owner) ? retain(made.value) : 0);
}

/** The `**` argument of a call, from names and values in turn. */
export function makeKeywordDict(items: Vector, count: i32): Owned {
  using dict = newDict();
  for (let index = 0; dict && index < count; index += 2) {
    if (!dictSet(dict, items[index], items[index + 1])) return orDecline(0);
  }
  return orDecline(retain(valueOf(dict)));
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

/** The same for a set. */
export function nextSetEntry(iterator: PySetIterator): usize {
  const set = iterator.set;
  if (!set) return 0;
  return set.length == iterator.expectedLength ? changetype<usize>(iterator.advance(set)) : 1;
}

/** For exact ints and floats of any form. Gives 1 or 0, or else ORDER_UNKNOWN. */
export function compareNumbers(left: Value, right: Value, slot: Slot): i32 {
  const first = comparableNumber(left);
  const second = comparableNumber(right);
  if (first == first && second == second)
    return <i32>orderSatisfies(<i32>(first > second) - <i32>(first < second), slot);
  if (typeOf(left) != intType || typeOf(right) != intType) return ORDER_UNKNOWN;
  return <i32>orderSatisfies(intCompare(left, right), slot);
}

/** For two strings or two tuples, where `startCompare` would need no more than `quickOrder`. */
export function orderOfShort(left: Value, right: Value): i32 {
  const steps = fuel.remaining;
  const order =
    hasType(left, strType) || itemCountOf(left) <= SHORT_TUPLE ? quickOrderInline(left, right) : ORDER_UNKNOWN;
  // The interpreter is going to spend them again.
  if (order == ORDER_UNKNOWN) fuel.remaining = steps;
  return order;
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

export function buildString(items: Vector, count: i32): Owned {
  return orDecline(valueOf(executeBuildString(items, count)));
}

export function formatTaggedInt(value: Value): Owned {
  return orDecline(valueOf(intToDecimal(value, 0)));
}

export function takeSlice(container: Value, start: Value, stop: Value): Owned {
  return orDecline(slicePlainly(container, start, stop));
}

export function areEqualStrings(left: Value, right: Value): bool {
  return equalStrings(cast<PyStr>(left), cast<PyStr>(right));
}

export function truthOfValue(value: Value): i32 {
  return quickTruth(value);
}

export function commonDivisor(left: Value, right: Value): Owned {
  return orDecline(intGreatestCommonDivisor(left, right));
}

export function exponential(x: f64): f64 {
  return Math.exp(x);
}

export function naturalLogarithm(x: f64): f64 {
  return Math.log(x);
}
