import { chargeForScan } from "../../eval/limits";
import { Owned, release, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { Keywords, MISSING, None, untagInt, Vector } from "../../object/value";
import { IndexError, ValueError } from "../exceptions/hierarchy";
import { listAppend, listFrom, listType, newList, PyList, reserveList, setListCapacity, startListExtend } from "./list";
import { startSortList } from "./sort";
import { spendOnItems } from "../sequences/stepping";
import { fillRepeated, repeatedLength, startFindStored } from "../sequences/stored";
import { clampPosition } from "../slice";

@slot(Slot.Construct, listType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyList | null {
  return type == listType ? newList() : newInstance<PyList>(type);
}

@slot(Slot.Initialize)
@signature("iterable=(), /")
function initialize(self: PyList, iterable: Value = MISSING): Deferred {
  clear(self);
  return iterable ? startListExtend(self, iterable) : None;
}

/** Add an item at the end. */
@method
function append(self: PyList, object: Value): Status {
  return listAppend(self, object);
}

/** Add the items of an iterable at the end. */
@method
function extend(self: PyList, iterable: Value): Deferred {
  return startListExtend(self, iterable);
}

/** Moves `count` items, between ranges that may overlap. */
export function moveValues(target: Vector, source: Vector, count: i32): void {
  chargeForScan(count);
  if (count > 24) memory.copy(target.address, source.address, count << 3);
  else if (target.address < source.address) for (let index = 0; index < count; index++) target[index] = source[index];
  else for (let index = count - 1; index >= 0; index--) target[index] = source[index];
}

/** Gives back the room of a list that has become much shorter. */
@inline
export function trimList(list: PyList): void {
  if (list.capacity > 64 && list.length < list.capacity >> 2) setListCapacity(list, (list.length << 1) + 8);
}

/** Add an item before the one at `index`. */
@method("insert")
export function listInsert(self: PyList, index: Index, object: Value): Status {
  const position = <i32>clampPosition(index, self.length, 0, self.length);
  if (!spendOnItems((self.length - position) >> 2) || !reserveList(self, 1)) return false;
  moveValues(self.items.skip(position + 1), self.items.skip(position), self.length - position);
  self.items[position] = retain(object);
  self.length++;
  return true;
}

/** Takes out the item at a position that is in range. */
@inline
export function listRemoveAt(list: PyList, position: i32): Owned {
  const tail = list.items.skip(position);
  const item = tail[0];
  list.length--;
  if (position < list.length) moveValues(tail, tail.skip(1), list.length - position);
  trimList(list);
  return item;
}

/** Remove the item at `index` and return it. */
@method
@inline
function pop(self: PyList, index: Index = -1): Owned {
  if (!self.length) return raise(IndexError, "pop from empty list");
  const position = index < 0 ? index + self.length : index;
  if (<u64>position >= <u64>self.length) return raise(IndexError, "pop index out of range");
  return spendOnItems((self.length - position) >> 2) ? listRemoveAt(self, <i32>position) : 0;
}

/** Remove the first item that equals `value`. Raises ValueError if there is none. */
@method
function remove(self: PyList, value: Value): Deferred {
  const position = wait(startFindStored(self.value, value));
  if (!position) return 0;
  if (position == None) return raise(ValueError, "list.remove(x): x not in list");
  if (untagInt(position) < <i64>self.length) release(listRemoveAt(self, <i32>untagInt(position)));
  return None;
}

/** Remove all the items. */
@method
function clear(self: PyList): void {
  if (self.items.address) self.clearContents();
}

/** A new list of the same items. */
@method
function copy(self: PyList): PyList | null {
  return spendOnItems(self.length) ? listFrom(self.items, self.length) : null;
}

export function reverseValues(values: Vector, count: i32): void {
  for (let low = 0, high = count - 1; low < high; low++, high--) {
    const value = values[low];
    values[low] = values[high];
    values[high] = value;
  }
}

/** Reverse the items in place. */
@method
function reverse(self: PyList): Status {
  reverseValues(self.items, self.length);
  return spendOnItems(self.length);
}

/** Sort the items in place. Equal items keep their order. */
@method
@keywordOnly("key")
function sort(self: PyList, key: Value = None, reverse: bool = false): Deferred {
  return startSortList(self, key, reverse);
}

/** The size of the list in memory, in bytes. */
@method("__sizeof__")
function sizeInBytes(self: PyList): i64 {
  return <i64>self.type.basicSize + ((<i64>max(self.capacity, 0)) << 3);
}

@slot(Slot.InPlaceConcatenate)
function extendInPlace(self: PyList, iterable: Value): Deferred {
  const extended = wait(startListExtend(self, iterable));
  return extended ? retain(self.value) : 0;
}

@slot(Slot.InPlaceRepeat)
function repeatInPlace(self: PyList, count: Value): Owned {
  const added = repeatedLength(self.value, count) - self.length;
  if (added < 0) clear(self);
  if (added <= 0) return retain(self.value);
  if (!reserveList(self, added) || !spendOnItems(added)) return 0;
  fillRepeated(self.items.skip(self.length), <i32>added, self.items, self.length);
  self.length += <i32>added;
  return retain(self.value);
}
