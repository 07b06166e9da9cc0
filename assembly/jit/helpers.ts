// Operations for compiled code that run no Python and raise nothing. Where they would have to, they give 0, and the
// interpreter does the instruction instead.

import { Access, AttributeTable } from "../eval/caches/attribute-cache";
import { cachedValue } from "../eval/instructions/attributes";
import { usesDictSlot } from "../eval/instructions/items";
import { Contents } from "../heap/blocks";
import { pageMarkOf, pageOf } from "../heap/pages";
import { isPointer, Owned, releaseInline, retain, Value } from "../heap/references";
import { Hash, statusResult } from "../object/declarations";
import { clearError } from "../object/errors";
import { lookupAddress, versionOf } from "../object/lookup";
import { allocateObject, newPlainInstance } from "../object/memory";
import { hashOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { isType, objectType, PyType, TypeFlag, typeType } from "../object/type";
import { ABSENT, cast, hasType, isSmallInt, None, PyObject, untagInt, valueOf } from "../object/value";
import { dictInsertNew, equalKeys, FIND_FAILED, foldHash, hashDictKey, NOT_FOUND, PyDict } from "../types/dict/dict";
import { itemCountOf, newList } from "../types/list/list";
import { PyRangeIterator, rangeIteratorType } from "../types/range/range-iterator";
import { listIteratorType, newSequenceIterator, PySequenceIterator } from "../types/sequence-iterator";
import { equalStrings, PyStr, strType } from "../types/str/string";
import { allocateTuple, PyTuple, tupleType } from "../types/tuple/tuple";

function orDecline(result: Owned): Owned {
  if (!result) clearError();
  return result;
}

/** Whether hashing and comparing a key can run no Python. */
function isPlainKey(key: Value, depth: i32): bool {
  if (!isPointer(key) || hasType(key, strType)) return true;
  const type = cast<PyObject>(key).type;
  if (type != tupleType) {
    return type.slot(Slot.Hash) == objectType.slot(Slot.Hash) && type.slot(Slot.Equal) == objectType.slot(Slot.Equal);
  }
  for (let index = 0; index < itemCountOf(key); index++) {
    const item = cast<PyTuple>(key).items[index];
    if (isPointer(item) && (depth > 2 || !isPlainKey(item, depth + 1))) return false;
  }
  return itemCountOf(key) < 8;
}

@inline
function plainHash(key: Value): Hash {
  if (isSmallInt(key) || hasType(key, strType)) return hashDictKey(key);
  const hash = isPlainKey(key, 0) ? hashOf(key) : -1;
  if (hash == -1) clearError();
  return hash;
}

/** The position of a key, NOT_FOUND, or FIND_FAILED if it would take Python to tell. */
@inline
function findPlain(dict: PyDict, key: Value, hash: Hash): i32 {
  let position = hash == -1 ? FIND_FAILED : NOT_FOUND;
  for (
    let index = foldHash(hash), perturbation = index;
    dict.length && hash != -1;
    index = index * 5 + perturbation + 1
  ) {
    position = load<i32>(dict.slotAddress(index)) - 1;
    if (position < 0 || dict.entry(position).key == key) break;
    const candidate = dict.entry(position).key;
    if (dict.entry(position).hash == hash && candidate) {
      const same = isPlainKey(candidate, 0) ? equalKeys(candidate, key) : -1;
      if (same < 0) clearError();
      if (same) return same < 0 ? FIND_FAILED : position;
    }
    perturbation >>= 5;
  }
  return position;
}

/** A borrowed value, or ABSENT. */
export function getPlainItem(dict: Value, key: Value): Value {
  if (!usesDictSlot(dict, Slot.GetItem)) return 0;
  const position = findPlain(cast<PyDict>(dict), key, plainHash(key));
  return position >= 0 ? cast<PyDict>(dict).entry(position).value : position == NOT_FOUND ? ABSENT : 0;
}

export function setPlainItem(container: Value, key: Value, value: Value): Value {
  if (!usesDictSlot(container, Slot.SetItem)) return 0;
  const dict = cast<PyDict>(container);
  const hash = plainHash(key);
  const position = findPlain(dict, key, hash);
  if (position < 0) return position == NOT_FOUND ? orDecline(statusResult(dictInsertNew(dict, key, value, hash))) : 0;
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

export function makeInstance(type: Value): Owned {
  return orDecline(valueOf(newPlainInstance(cast<PyType>(type))));
}

/** Its items are for the caller to fill. */
export function makeTuple(length: i32): Owned {
  return orDecline(valueOf(allocateTuple(length)));
}

/** Its items are for the caller to fill. */
export function makeList(length: i32): Owned {
  const list = newList(length);
  if (list) list.length = length;
  return orDecline(valueOf(list));
}

export function makeListIterator(list: Value): Owned {
  return orDecline(valueOf(newSequenceIterator(listIteratorType, list)));
}

/** `iter(range(start, stop, step))`, for tagged ints. */
export function makeRangeIterator(start: Value, stop: Value, step: Value): Owned {
  const stride = untagInt(step);
  const span = stride > 0 ? untagInt(stop) - untagInt(start) : untagInt(start) - untagInt(stop);
  const iterator = stride
    ? allocateObject<PyRangeIterator>(rangeIteratorType, offsetof<PyRangeIterator>(), Contents.Leaf)
    : null;
  if (!iterator) return orDecline(0);
  iterator.current = untagInt(start);
  iterator.step = stride;
  iterator.remaining = span <= 0 ? 0 : stride == 1 ? span : (span - 1) / abs(stride) + 1;
  return iterator.value;
}

export function endIteration(iterator: Value): void {
  cast<PySequenceIterator>(iterator).finish();
}

export function areEqualStrings(left: Value, right: Value): bool {
  return equalStrings(cast<PyStr>(left), cast<PyStr>(right));
}

/** The address of the Python `__init__` of a class that has nothing else unusual about making instances, or 0. */
export function plainInitializer(value: Value): usize {
  const type = cast<PyType>(value);
  if (!isType(value) || type.type != typeType || !versionOf(type)) return 0;
  const isOrdinary = type.slot(Slot.Construct) == objectType.slot(Slot.Construct) && !type.has(TypeFlag.Abstract);
  return isOrdinary ? lookupAddress(type, "__init__") : 0;
}

/** Caches keep addresses without owning them. This says whether there is a container at one now. */
export function isLiveContainer(address: usize): bool {
  if (!pageMarkOf(address)) return false;
  const page = pageOf(address);
  if (page.contents != Contents.Container || address < page.firstSlot) return false;
  const offset = address - page.firstSlot;
  return offset % page.slotSize == 0 && offset / page.slotSize < page.capacity && load<u32>(address, 4) != 0;
}

/** The same for a class, which may be too large for a page. */
export function isLiveClass(address: usize, ancestor: PyType): bool {
  for (let index = 0; index < ancestor.subclassCount; index++) {
    const subclass = changetype<PyType>(ancestor.subclasses.at(index));
    if (subclass.base == ancestor && (changetype<usize>(subclass) == address || isLiveClass(address, subclass)))
      return true;
  }
  return false;
}
