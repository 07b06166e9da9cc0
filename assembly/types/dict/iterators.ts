// Iterating over a dict's keys, values or items, in either direction.

import { Contents } from "../../heap/blocks";
import { clearObjectAt, Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { settle } from "../../object/continuation";
import { defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, PyObject } from "../../object/value";
import { DictEntry, firstDictPosition, PyDict } from "./dict";
import { RuntimeError } from "../exceptions/hierarchy";
import { startListOf } from "../list/list";
import { builtinNamed } from "../sequences/iterator-state";
import { allocateTuple, emptyTuple, pairOf, PyTuple, tupleOf } from "../tuple/tuple";

export const enum DictPart {
  Keys,
  Values,
  Items,
}

//  0 refcount | 4 type | 8 dict | 12 pair | 16 position | 20 step | 24 expectedLength | 28 remaining | 32 part | 36 room
@unmanaged
export class PyDictIterator extends PyObject {
  /** Null once the iterator is exhausted. */
  dict: Own<PyDict | null>;
  /** An earlier item, which is used again if nobody else holds it. */
  pair: Own<PyTuple | null>;
  position: i32;
  step: i32;
  expectedLength: i32;
  remaining: i32;
  part: DictPart;
  /** The dict's room at the start. An OrderedDict's iterator tells by it that items have moved. */
  room: i32;
}

export const dictKeyIteratorType = defineType<PyDictIterator>("dict_keyiterator");
export const dictValueIteratorType = defineType<PyDictIterator>("dict_valueiterator");
export const dictItemIteratorType = defineType<PyDictIterator>("dict_itemiterator");
export const reverseKeyIteratorType = defineType<PyDictIterator>("dict_reversekeyiterator");
export const reverseValueIteratorType = defineType<PyDictIterator>("dict_reversevalueiterator");
export const reverseItemIteratorType = defineType<PyDictIterator>("dict_reverseitemiterator");
export const orderedIteratorType = defineType<PyDictIterator>("odict_iterator");

export function newDictIterator(type: PyType, dict: PyDict, part: DictPart, step: i32): PyDictIterator | null {
  const iterator = allocateObject<PyDictIterator>(type, offsetof<PyDictIterator>(), Contents.Container);
  if (!iterator) return null;
  iterator.dict = retain(dict);
  iterator.pair = null;
  iterator.position = step > 0 ? firstDictPosition(dict) : dict.used - 1;
  iterator.step = step;
  iterator.expectedLength = iterator.remaining = dict.length;
  iterator.part = part;
  iterator.room = dict.room;
  return iterator;
}

export function iterateDictPart(dict: PyDict, part: DictPart, step: i32): PyDictIterator | null {
  let type = step > 0 ? dictKeyIteratorType : reverseKeyIteratorType;
  if (part == DictPart.Values) type = step > 0 ? dictValueIteratorType : reverseValueIteratorType;
  else if (part == DictPart.Items) type = step > 0 ? dictItemIteratorType : reverseItemIteratorType;
  return newDictIterator(type, dict, part, step);
}

@slot(Slot.Iterate)
function iterateKeys(self: PyDict): PyDictIterator | null {
  return newDictIterator(dictKeyIteratorType, self, DictPart.Keys, 1);
}

/** Return an iterator over the keys, newest first. */
@method("__reversed__")
function reverseKeys(self: PyDict): PyDictIterator | null {
  return iterateDictPart(self, DictPart.Keys, -1);
}

export function finishDictIterator(iterator: PyDictIterator): Value {
  clearObjectAt(changetype<usize>(iterator) + offsetof<PyDictIterator>("dict"));
  return ABSENT;
}

/** For a step that makes no pair. The item of an earlier one would otherwise outlive its turn. */
@inline
export function dropLastPair(iterator: PyDictIterator): void {
  const pair = iterator.pair;
  if (!pair) return;
  iterator.pair = null;
  releaseInline(pair.value);
}

@inline
function pairFor(iterator: PyDictIterator, entry: DictEntry): Owned {
  const pair = iterator.pair;
  if (!pair || pair.refcount != 1) {
    const fresh = allocateTuple(2);
    if (!fresh) return 0;
    fresh.items[0] = retain(entry.key);
    fresh.items[1] = retain(entry.value);
    // Keeping the older pair would keep its items alive, which compiled code does not.
    iterator.pair = retain(fresh);
    release(pair);
    return fresh.value;
  }
  const oldKey = pair.items[0];
  const oldValue = pair.items[1];
  pair.items[0] = retain(entry.key);
  pair.items[1] = retain(entry.value);
  pair.refcount = 2;
  releaseInline(oldKey);
  releaseInline(oldValue);
  return pair.value;
}

@slot(Slot.Next, dictKeyIteratorType, dictValueIteratorType, dictItemIteratorType)
@slot(Slot.Next, reverseKeyIteratorType, reverseValueIteratorType, reverseItemIteratorType)
@inline
export function nextInDict(self: PyDictIterator): Owned {
  const dict = self.dict;
  if (!dict) return ABSENT;
  if (dict.length != self.expectedLength) {
    self.expectedLength = -1;
    return raise(RuntimeError, "dictionary changed size during iteration");
  }
  for (let position = self.position; <u32>position < <u32>dict.used; position += self.step) {
    const entry = dict.entry(position);
    if (!entry.key) continue;
    if (!self.remaining) {
      finishDictIterator(self);
      return raise(RuntimeError, "dictionary keys changed during iteration");
    }
    self.position = position + self.step;
    self.remaining--;
    if (self.part == DictPart.Items) return pairFor(self, entry);
    return retain(self.part == DictPart.Keys ? entry.key : entry.value);
  }
  return finishDictIterator(self);
}

/** Return how many items are left. */
@method("__length_hint__", dictKeyIteratorType, dictValueIteratorType, dictItemIteratorType)
@method("__length_hint__", reverseKeyIteratorType, reverseValueIteratorType, reverseItemIteratorType)
function countRemaining(self: PyDictIterator): i32 {
  const dict = self.dict;
  return dict && dict.length == self.expectedLength ? self.remaining : 0;
}

/** `(iter, (list(iterator),))`, which is how an iterator over a hash table is pickled. */
export function reduceToRemainingItems(iterator: Value): PyTuple | null {
  using items = settle(startListOf(iterator));
  using arguments_ = items ? tupleOf(items) : null;
  return arguments_ ? pairOf(builtinNamed("iter"), retain(arguments_.value)) : null;
}

/** Return what pickle needs to make the iterator again. */
@method("__reduce__", dictKeyIteratorType, dictValueIteratorType, dictItemIteratorType, orderedIteratorType)
@method("__reduce__", reverseKeyIteratorType, reverseValueIteratorType, reverseItemIteratorType)
function reduce(self: PyDictIterator): PyTuple | null {
  const dict = self.dict;
  if (!dict) return reduceToRemainingItems(emptyTuple.value);
  using copy = newDictIterator(self.type, dict, self.part, self.step);
  if (!copy) return null;
  copy.position = self.position;
  copy.expectedLength = self.expectedLength;
  copy.remaining = self.remaining;
  copy.room = self.room;
  return reduceToRemainingItems(copy.value);
}
