// What `keys()`, `values()` and `items()` return.

import { Contents } from "../../heap/blocks";
import { Own, Owned, retain, Value } from "../../heap/references";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineType, showRepr, Truth } from "../../object/declarations";
import { startIterate, startNext } from "../../object/iteration";
import { allocateObject } from "../../object/memory";
import { equals, orderSatisfies } from "../../object/operators";
import { enterRepr, leaveRepr, lengthOf, startContains } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  False,
  hasType,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  valueOf,
} from "../../object/value";
import { dictDelete, dictFind, dictGet, dictType, NOT_FOUND, PyDict } from "./dict";
import { DictPart, iterateDictPart, PyDictIterator } from "./iterators";
import { dictContains } from "./methods";
import { newMappingProxy } from "./proxy";
import { copyDict } from "./update";
import { itemCountOf, itemsOf, startListOf } from "../list/list";
import { startChangeSet, startIntersection, startSetOf, startSetUpdate } from "../set/algebra";
import { isAnySet, isExactSet, newSet, PySet, setAdd, setType } from "../set/set";
import { PyStr } from "../str/string";
import { isTuple, tupleOf } from "../tuple/tuple";

//  0 refcount | 4 type | 8 dict | 12 part
@unmanaged
export class PyDictView extends PyObject {
  dict: Own<PyDict>;
  part: DictPart;
}

export const dictKeysType = defineType<PyDictView>("dict_keys");
export const dictValuesType = defineType<PyDictView>("dict_values");
export const dictItemsType = defineType<PyDictView>("dict_items");

export function newDictView(type: PyType, dict: PyDict, part: DictPart): PyDictView | null {
  const view = allocateObject<PyDictView>(type, offsetof<PyDictView>(), Contents.Container);
  if (!view) return null;
  view.dict = retain(dict);
  view.part = part;
  return view;
}

/** Return a live, set-like view of the keys. */
@method("keys")
function viewKeys(self: PyDict): PyDictView | null {
  return newDictView(dictKeysType, self, DictPart.Keys);
}

/** Return a live view of the values. */
@method("values")
function viewValues(self: PyDict): PyDictView | null {
  return newDictView(dictValuesType, self, DictPart.Values);
}

/** Return a live, set-like view of the items. */
@method("items")
function viewItems(self: PyDict): PyDictView | null {
  return newDictView(dictItemsType, self, DictPart.Items);
}

function isSetLikeView(value: Value): bool {
  return isInstance(value, dictKeysType) || isInstance(value, dictItemsType);
}

@slot(Slot.Length, dictKeysType, dictValuesType, dictItemsType)
function countItems(self: PyDictView): Owned {
  return tagInt(self.dict.length);
}

@slot(Slot.Iterate, dictKeysType, dictValuesType, dictItemsType)
function iterateView(self: PyDictView): PyDictIterator | null {
  return iterateDictPart(self.dict, self.part, 1);
}

/** Return an iterator that starts from the newest item. */
@method("__reversed__", dictKeysType, dictValuesType, dictItemsType)
function reverseView(self: PyDictView): PyDictIterator | null {
  return iterateDictPart(self.dict, self.part, -1);
}

/** A read-only proxy of the dict that this is a view of. */
@getter("mapping", dictKeysType, dictValuesType, dictItemsType)
function proxyOfView(self: PyDictView): Owned {
  return valueOf(newMappingProxy(self.dict.value));
}

@slot(Slot.Repr, dictKeysType, dictValuesType, dictItemsType)
function represent(self: PyDictView): PyStr | null {
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? null : "...";
  using items = settle(startListOf(self.value));
  const text = items ? `${self.type.fullName}(${showRepr(items)})` : null;
  leaveRepr(self.value);
  return text;
}

@slot(Slot.Contains, dictKeysType, dictItemsType)
function viewContains(self: PyDictView, item: Value): Truth {
  if (self.part == DictPart.Keys) return dictContains(self.dict, item);
  if (!isTuple(item) || itemCountOf(item) != 2) return 0;
  const value = dictGet(self.dict, itemsOf(item)[0]);
  return !value ? -1 : value == ABSENT ? 0 : equals(value, itemsOf(item)[1]);
}

/** Whether the answer to `item in container` is `expected`, True or False, for every item. */
function startAllMembership(items: Value, container: Value, expected: Value): Deferred {
  using iterator = wait(startIterate(items));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (!item || item == ABSENT) return item ? True : 0;
    const found = wait(startContains(container, item));
    if (found != expected) return found ? False : 0;
  }
  return 0;
}

@slot(Slot.Compare, dictKeysType, dictItemsType)
function compareView(self: Value, other: Value, slot: Slot): Owned {
  if (!isAnySet(other) && !isSetLikeView(other)) return NotImplemented;
  const otherLength = lengthOf(other);
  if (otherLength < 0) return 0;
  const length = lengthOf(self);
  const order = <i32>(length > otherLength) - <i32>(length < otherLength);
  if (!orderSatisfies(order, slot == Slot.NotEqual ? Slot.Equal : slot)) return boolValue(slot == Slot.NotEqual);
  const holds = settle(
    slot >= Slot.Greater ? startAllMembership(other, self, True) : startAllMembership(self, other, True),
  );
  return holds && slot == Slot.NotEqual ? boolValue(holds == False) : holds;
}

/** Return whether the view and an iterable have nothing in common. */
@method("isdisjoint", dictKeysType, dictItemsType)
function isDisjoint(self: PyDictView, other: Value): Deferred {
  if (self.value == other) return boolValue(!self.dict.length);
  const isLarger = (isExactSet(other) || isSetLikeView(other)) && lengthOf(other) > <i64>self.dict.length;
  return isLarger ? startAllMembership(self.value, other, False) : startAllMembership(other, self.value, False);
}

@slot(Slot.And, dictKeysType, dictItemsType)
function intersectView(left: Value, right: Value): Deferred {
  let view: Value = isSetLikeView(left) ? left : right;
  let other: Value = view == left ? right : left;
  const length: i32 = cast<PyDictView>(view).dict.length;
  if (hasType(other, setType) && length <= cast<PySet>(other).length) {
    return startIntersection(cast<PySet>(other), view);
  }
  if (isSetLikeView(other) && cast<PyDictView>(other).dict.length > length) {
    view = right;
    other = left;
  }
  using common: PySet | null = newSet(setType);
  if (!common) return 0;
  using iterator = wait(startIterate(other));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) return common.value;
    const found = item ? viewContains(cast<PyDictView>(view), item) : -1;
    if (found < 0 || (found && !setAdd(common, item))) break;
  }
  return 0;
}

/** Items that both sides have are never hashed, so their values need not be hashable. */
function differingItems(left: PyDict, right: PyDict): Owned {
  using unmatched = copyDict(left);
  using result = newSet(setType);
  if (!unmatched || !result) return 0;
  for (let position = 0; position < right.used; position++) {
    if (!right.entry(position).key) continue;
    using pair = tupleOf(right.entry(position).key, right.entry(position).value);
    if (!pair) return 0;
    const found = dictFind(unmatched, pair.items[0], right.entry(position).hash);
    const same = found >= 0 ? equals(unmatched.entry(found).value, pair.items[1]) : found == NOT_FOUND ? 0 : -1;
    if (same < 0 || (same ? dictDelete(unmatched, pair.items[0]) < 0 : !setAdd(result, pair.value))) return 0;
  }
  using rest = viewItems(unmatched);
  if (!rest || !settle(startSetUpdate(result, rest.value))) return 0;
  return result.value;
}

@slot(Slot.Or, Slot.Subtract, Slot.Xor, dictKeysType, dictItemsType)
function combineView(left: Value, right: Value, slot: Slot): Deferred {
  if (slot == Slot.Xor && isInstance(left, dictItemsType) && isInstance(right, dictItemsType)) {
    return differingItems(cast<PyDictView>(left).dict, cast<PyDictView>(right).dict);
  }
  const isPlainKeys: bool = hasType(left, dictKeysType) && cast<PyDictView>(left).dict.type == dictType;
  using result = wait(startSetOf(setType, isPlainKeys ? cast<PyDictView>(left).dict.value : left));
  if (!result) return 0;
  const changed = wait(startChangeSet(cast<PySet>(result), right, slot));
  if (!changed) return 0;
  return result;
}
