// An OrderedDict is a dict whose entries can be moved, so it needs no list of its own and is as fast as a dict.
// Its bulk operations go through `[]`, which subclasses override.

import { Owned, retain, Value } from "../../heap/references";
import { reduceMapping } from "./default-dict";
import { startGetOptionalAttribute } from "../../object/attributes";
import { callMethod, keywordCountOf, startCall } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineType, showRepr, Status, statusResult, Truth } from "../../object/declarations";
import { raise, raiseWith } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { equals } from "../../object/operators";
import { enterRepr, hashOf, leaveRepr, startContains, startGetItem, startSetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  False,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import {
  dictLocate,
  dictType,
  fillEmptyDict,
  firstDictPosition,
  isDict,
  lastDictPosition,
  moveDictItem,
  newDict,
  NOT_FOUND,
  PyDict,
} from "../../types/dict/dict";
import {
  DictPart,
  finishDictIterator,
  newDictIterator,
  nextInDict,
  orderedIteratorType,
  PyDictIterator,
} from "../../types/dict/iterators";
import {
  dictPop,
  dictSetDefault,
  equalDicts,
  equalityResult,
  startFromKeys,
  takeDictItem,
} from "../../types/dict/methods";
import { startDictMerge } from "../../types/dict/update";
import { dictItemsType, dictKeysType, dictValuesType, newDictView, PyDictView } from "../../types/dict/views";
import { KeyError, RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { itemCountOf, itemsOf, startTupleOf } from "../../types/list/list";
import { PyStr } from "../../types/str/string";
import { emptyTuple, PyTuple } from "../../types/tuple/tuple";

/** A dict whose items can be reordered, and whose equality with its own kind depends on their order. */
export const orderedDictType = defineType<PyDict>(
  "collections.OrderedDict",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.Mapping | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
  dictType,
);

export const orderedKeysType = defineType<PyDictView>("odict_keys", 0, dictKeysType);
export const orderedValuesType = defineType<PyDictView>("odict_values", 0, dictValuesType);
export const orderedItemsType = defineType<PyDictView>("odict_items", 0, dictItemsType);

function startStorePairs(self: Value, pairs: Value): Deferred {
  using iterator = wait(startIterate(pairs));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (!item || item == ABSENT) return item ? None : 0;
    using pair = wait(startTupleOf(item));
    if (!pair) break;
    const length: i32 = itemCountOf(pair);
    if (length > 2) return raise(ValueError, "too many values to unpack (expected 2)");
    if (length < 2) return raise(ValueError, `need more than ${length} value${length ? "" : "s"} to unpack`);
    using stored = wait(startSetItem(self, itemsOf(pair)[0], itemsOf(pair)[1]));
    if (!stored) break;
  }
  return 0;
}

function startStoreKeys(self: Value, source: Value, keys: Value): Deferred {
  using iterator = wait(startIterate(keys));
  while (iterator) {
    using key = wait(startNext(iterator));
    if (!key || key == ABSENT) return key ? None : 0;
    using value = wait(startGetItem(source, key));
    using stored = wait(value ? startSetItem(self, key, value) : 0);
    if (!stored) break;
  }
  return 0;
}

function startStoreAll(self: Value, source: Value): Deferred {
  using keysMethod = wait(startGetOptionalAttribute(source, "keys"));
  using lister = wait(keysMethod == ABSENT ? startGetOptionalAttribute(source, "items") : retain(keysMethod));
  if (lister == ABSENT) return startStorePairs(self, source);
  using listed = wait(lister ? startCall(lister) : 0);
  if (!listed) return 0;
  return keysMethod == ABSENT ? startStorePairs(self, listed) : startStoreKeys(self, source, listed);
}

/** Add the items of a mapping or of an iterable of pairs, and then the keyword arguments. */
@method("update", orderedDictType)
function startUpdate(self: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count > 1) return raise(TypeError, `update() takes at most 1 positional argument (${count} given)`);
  const updated = wait(count ? startStoreAll(self, args[0]) : None);
  for (let index = 0; updated && index < keywordCountOf(keywords); index++) {
    using stored = wait(startSetItem(self, changetype<PyTuple>(keywords).items[index], args[count + index]));
    if (!stored) return 0;
  }
  return updated;
}

@slot(Slot.Initialize, orderedDictType)
function initialize(self: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count > 1) return raise(TypeError, `expected at most 1 argument, got ${count}`);
  return startUpdate(self, args, count, keywords);
}

@slot(Slot.InPlaceOr, orderedDictType)
function startUniteOrdered(self: Value, other: Value): Deferred {
  const updated = wait(startStoreAll(self, other));
  return updated ? retain(self) : 0;
}

@slot(Slot.Or, orderedDictType)
function unite(left: Value, right: Value): Deferred {
  if (!isDict(left) || !isDict(right)) return NotImplemented;
  using copy = wait(startCall(typeOf(isInstance(left, orderedDictType) ? left : right).value, left));
  return copy ? startUniteOrdered(copy, right) : 0;
}

/** Make a mapping that has the same value for each key of an iterable. */
@classMethod(orderedDictType)
@keywords
function fromkeys(type: PyType, iterable: Value, value: Value = None): Deferred {
  return startFromKeys(type, iterable, value);
}

/** Return a shallow copy. */
@method("copy", orderedDictType)
function startCopy(self: PyDict): Deferred {
  using copy = wait(startCall(self.type.value));
  if (!copy) return 0;
  using keys: PyDictIterator | null = iterateKeys(self);
  if (!keys) return 0;
  const filled = wait(
    self.type == orderedDictType
      ? statusResult(fillEmptyDict(cast<PyDict>(copy), self))
      : startStoreKeys(copy, self.value, keys.value),
  );
  if (!filled) return 0;
  return copy;
}

/** Return the value for a key, after storing the default if there is none. */
@method(orderedDictType)
@keywords
function setdefault(self: PyDict, key: Value, default_: Value = None): Deferred {
  if (self.type == orderedDictType) return retain(dictSetDefault(self, key, default_));
  const found = wait(startContains(self.value, key));
  if (found != False) return found ? startGetItem(self.value, key) : 0;
  using stored = wait(startSetItem(self.value, key, default_));
  return stored ? retain(default_) : 0;
}

/** Remove a key and return its value. A missing key gives the default, or else KeyError. */
@method(orderedDictType)
@keywords
function pop(self: PyDict, key: Value, default_: Value = MISSING): Owned {
  // Unlike a dict, it refuses an unhashable key even when it is empty.
  return self.length || hashOf(key) != -1 ? dictPop(self, key, default_) : 0;
}

/** Remove the last item, or else the first, and return it as a pair. */
@method(orderedDictType)
@keywords
function popitem(self: PyDict, last: bool = true): PyTuple | null {
  if (!self.length) return raise(KeyError, "dictionary is empty");
  return takeDictItem(self, last ? lastDictPosition(self) : firstDictPosition(self));
}

/** Make an existing key the last, or else the first. */
@method(orderedDictType)
@keywords
function moveToEnd(self: PyDict, key: Value, last: bool = true): Status {
  const position = dictLocate(self, key);
  if (position == NOT_FOUND) return raiseWith(KeyError, key);
  return position >= 0 && moveDictItem(self, position, last);
}

@slot(Slot.Iterate, orderedDictType)
function iterateKeys(self: PyDict): PyDictIterator | null {
  return newDictIterator(orderedIteratorType, self, DictPart.Keys, 1);
}

/** Return an iterator over the keys, last first. */
@method("__reversed__", orderedDictType)
function reverseKeys(self: PyDict): PyDictIterator | null {
  return newDictIterator(orderedIteratorType, self, DictPart.Keys, -1);
}

/** Return a live, set-like view of the keys. */
@method("keys", orderedDictType)
function viewKeys(self: PyDict): PyDictView | null {
  return newDictView(orderedKeysType, self, DictPart.Keys);
}

/** Return a live view of the values. */
@method("values", orderedDictType)
function viewValues(self: PyDict): PyDictView | null {
  return newDictView(orderedValuesType, self, DictPart.Values);
}

/** Return a live, set-like view of the items. */
@method("items", orderedDictType)
function viewItems(self: PyDict): PyDictView | null {
  return newDictView(orderedItemsType, self, DictPart.Items);
}

@slot(Slot.Iterate, orderedKeysType, orderedValuesType, orderedItemsType)
function iterateView(self: PyDictView): PyDictIterator | null {
  return newDictIterator(orderedIteratorType, self.dict, self.part, 1);
}

/** Return an iterator that starts from the last item. */
@method("__reversed__", orderedKeysType, orderedValuesType, orderedItemsType)
function reverseView(self: PyDictView): PyDictIterator | null {
  return newDictIterator(orderedIteratorType, self.dict, self.part, -1);
}

@slot(Slot.Next, orderedIteratorType)
function nextInOrder(self: PyDictIterator): Owned {
  const dict = self.dict;
  if (!dict || !self.remaining) return finishDictIterator(self);
  if (dict.length == self.expectedLength && dict.room == self.room) return nextInDict(self);
  finishDictIterator(self);
  return raise(RuntimeError, "OrderedDict mutated during iteration");
}

function haveSameOrder(left: PyDict, right: PyDict): Truth {
  using leftKeys = iterateKeys(left);
  using rightKeys = iterateKeys(right);
  if (!leftKeys || !rightKeys) return -1;
  let same: Truth = 1;
  while (same > 0) {
    using first = nextInOrder(leftKeys);
    using second = first ? nextInOrder(rightKeys) : 0;
    if (!second) return -1;
    if (first == ABSENT || second == ABSENT) return <Truth>(first == second);
    same = equals(first, second);
  }
  return same;
}

@slot(Slot.Compare, orderedDictType)
function compareOrdered(self: PyDict, other: Value, slot: Slot): Owned {
  if (!isDict(other) || (slot != Slot.Equal && slot != Slot.NotEqual)) return NotImplemented;
  const same = equalDicts(self, cast<PyDict>(other));
  const dependsOnOrder = same > 0 && isInstance(other, orderedDictType);
  return equalityResult(dependsOnOrder ? haveSameOrder(self, cast<PyDict>(other)) : same, slot);
}

@slot(Slot.Repr, orderedDictType)
function represent(self: PyDict): PyStr | null {
  if (!self.length) return `${self.type.name}()`;
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? null : "...";
  using plain = newDict();
  const text =
    plain && settle(startDictMerge(plain, self.value)) ? `${self.type.name}(${showRepr(valueOf(plain))})` : null;
  leaveRepr(self.value);
  return text;
}

/** Return what pickle needs to make the dict again. */
@method("__reduce__", orderedDictType)
function reduce(self: PyDict): PyTuple | null {
  using state = callMethod(self.value, "__getstate__");
  return state ? reduceMapping(self, emptyTuple, state) : null;
}
