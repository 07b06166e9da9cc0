import { fuel, takeStepFromGrant } from "../../eval/fuel";
import { generatorType } from "../../eval/generator";
import { enterNative, leaveNative } from "../../eval/stack";
import { freeInline, tryAllocate, usableSize } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { isPointer, LayoutFlag, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status, statusResult } from "../../object/declarations";
import { clearError } from "../../object/errors";
import { startIterate } from "../../object/iteration";
import { allocateBytes, allocateObject, reallocateBytes } from "../../object/memory";
import { Slot } from "../../object/slots";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  copyValues,
  hasType,
  None,
  PENDING,
  PyObject,
  typeOf,
  valueOf,
  Vector,
  visitValues,
} from "../../object/value";
import { appendEvidentItems, countEvidentItems } from "./evident-items";
import { trimList } from "./methods";
import { isSteppedInline, lengthHint, spendOnItems, startNextInline } from "../sequences/stepping";
import { PyTuple, tupleFrom, tupleType } from "../tuple/tuple";

//  0 refcount | 4 type | 8 length | 12 capacity | 16 items -> Value[capacity]
@unmanaged
export class PyList extends PyObject {
  length: i32;
  capacity: i32;
  items: Vector;

  @inline
  visitContents(): void {
    visitValues(this.items, this.length);
  }

  /** Empties the list. */
  clearContents(): void {
    const items = this.items;
    const length = this.length;
    this.length = this.capacity = 0;
    this.items = changetype<Vector>(0);
    for (let index = 0; index < length; index++) releaseInline(items[index]);
    if (items.address) freeInline(items.address);
  }
}

/** A mutable sequence. */
export const listType = defineType<PyList>(
  "list",
  LayoutFlag.HoldsItemsApart |
    TypeFlag.Base |
    TypeFlag.StoresLength |
    TypeFlag.List |
    TypeFlag.Sequence |
    TypeFlag.MatchesSelf,
);

@inline
export function isList(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.List);
}

/** Up to here, a list's items are one small allocation whose size is exactly the capacity. */
const SMALL_CAPACITY = 16;

/** An empty list with room for `capacity` items. */
export function newList(capacity: i64 = 0): PyList | null {
  const list = allocateObject<PyList>(listType, offsetof<PyList>(), Contents.Container);
  if (!list) return null;
  const items = <u64>(capacity - 1) < <u64>SMALL_CAPACITY ? tryAllocate((<usize>capacity) << 3, Contents.Bytes) : 0;
  list.length = 0;
  list.capacity = items ? <i32>capacity : 0;
  list.items = changetype<Vector>(items);
  if (items || !capacity || setListCapacity(list, capacity)) return list;
  release(list);
  return null;
}

/** Makes room in a full list. It sets no exception if it fails. */
@cold
export function tryGrowList(list: PyList): bool {
  const length = list.length;
  if (length > SMALL_CAPACITY >> 1) {
    if (reserveList(list, 1)) return true;
    clearError();
    return false;
  }
  const capacity = length < 4 ? 4 : length < 8 ? 8 : 16;
  const items = changetype<Vector>(tryAllocate(capacity << 3, Contents.Bytes));
  if (!items.address) return false;
  for (let index = 0; index < length; index++) items[index] = list.items[index];
  if (list.items.address) freeInline(list.items.address);
  list.items = items;
  list.capacity = capacity;
  return true;
}

export function listFrom(items: Vector, count: i32): PyList | null {
  const list = newList(count);
  if (!list) return null;
  copyValues(list.items, items, count);
  list.length = count;
  return list;
}

export function setListCapacity(list: PyList, capacity: i64): Status {
  const size = min<i64>(capacity, i32.MAX_VALUE) << 3;
  const items = list.capacity ? reallocateBytes(list.items.address, size) : allocateBytes(size);
  if (!items) return false;
  list.items = changetype<Vector>(items);
  list.capacity = <i32>(usableSize(items) >> 3);
  return true;
}

/** Makes room for `count` more items, and some to spare. */
@inline
export function reserveList(list: PyList, count: i64): Status {
  if (count <= <i64>(list.capacity - list.length)) return true;
  const spare = list.length < 64 ? max(list.length, 4) : list.length >> 2;
  return setListCapacity(list, max<i64>(min<i64>(count, i32.MAX_VALUE), spare) + list.length);
}

/** Appends an owned value, and consumes it even on failure. 0, from a call that failed, fails. */
@inline
export function listAppendOwned(list: PyList, item: Owned): Status {
  if (!item || (list.length >= list.capacity && !tryGrowList(list) && !reserveList(list, 1))) {
    release(item);
    return false;
  }
  list.items[list.length] = item;
  list.length++;
  return true;
}

export function listAppend(list: PyList, item: Value): Status {
  return listAppendOwned(list, retain(item));
}

/** Whether a value is an exact list or tuple, whose items can be read directly. */
@inline
export function isExactSequence(value: Value): bool {
  return isPointer(value) && (cast<PyObject>(value).type == listType || cast<PyObject>(value).type == tupleType);
}

/** The items of a list or a tuple. A list's move or shrink whenever Python runs. */
@inline
export function itemsOf(sequence: Value): Vector {
  return isList(sequence) ? cast<PyList>(sequence).items : cast<PyTuple>(sequence).items;
}

/** The length of a list or a tuple. */
@inline
export function itemCountOf(sequence: Value): i32 {
  return cast<PyTuple>(sequence).length;
}

function reserveExpected(list: PyList, iterable: Value): Status {
  const expected = lengthHint(iterable, 0);
  if (!spendOnItems(min<i64>(expected, MAX_ALLOCATION >> 3))) return false;
  // A hint too large even to add to the length is taken for a wrong one.
  return expected > 0 ? expected > i64.MAX_VALUE - list.length || reserveList(list, expected) : expected == 0;
}

/** Appends what a built-in iterator has ready, while there is room. Gives the outcome of the step after those. */
function startAppendReady(list: PyList, iterator: Value, entry: u32): Deferred {
  if (!enterNative()) return 0;
  let item: Owned = 0;
  while (true) {
    item = call_indirect<Owned>(entry, iterator, <Value>0, <Value>0, Slot.Next);
    const length = list.length;
    if (!item || item == ABSENT || item == PENDING || length >= list.capacity || fuel.remaining <= 0) break;
    fuel.remaining--;
    list.items[length] = item;
    list.length = length + 1;
  }
  leaveNative();
  return item;
}

/** Gives None. */
export function startListExtend(list: PyList, iterable: Value, asksLength: bool = true): Deferred {
  if (isExactSequence(iterable) || iterable == list.value) {
    const count = itemCountOf(iterable);
    if (!count) return None;
    if (!spendOnItems(count) || !reserveList(list, count)) return 0;
    copyValues(list.items.skip(list.length), itemsOf(iterable), count);
    list.length += count;
    return None;
  }
  const known: i64 = countEvidentItems(iterable);
  if (known >= 0) return statusResult(appendEvidentItems(list, iterable, known));
  using iterator = wait(startIterate(iterable));
  if (iterator && asksLength && !hasType(iterable, generatorType) && !reserveExpected(list, iterable)) return 0;
  const isBuiltIn: bool = iterator != 0 && !hasTypeFlag(iterator, TypeFlag.Heap) && !isSteppedInline(typeOf(iterator));
  const entry: u32 = isBuiltIn ? typeOf(iterator).slot(Slot.Next) : 0;
  while (iterator) {
    const item = wait(
      entry && takeStepFromGrant() ? startAppendReady(list, iterator, entry) : startNextInline(iterator),
    );
    if (item == ABSENT) {
      trimList(list);
      return None;
    }
    if (!listAppendOwned(list, item)) break;
  }
  return 0;
}

/** A new list of an iterable's items. */
export function startListOf(iterable: Value, asksLength: bool = true): Deferred {
  if (isExactSequence(iterable) && itemCountOf(iterable) < 64) {
    return valueOf(listFrom(itemsOf(iterable), itemCountOf(iterable)));
  }
  using list: PyList | null = newList();
  if (!list) return 0;
  const extended = wait(startListExtend(list, iterable, asksLength));
  if (!extended) return 0;
  return list.value;
}

/** An exact tuple of an iterable's items. */
export function startTupleOf(iterable: Value): Deferred {
  if (hasType(iterable, tupleType)) return retain(iterable);
  // Unlike list(), tuple() never calls a class's `__len__` or `__length_hint__`.
  const asksLength: bool = !hasTypeFlag(iterable, TypeFlag.Heap);
  using list = wait(hasType(iterable, listType) ? retain(iterable) : startListOf(iterable, asksLength));
  return list ? valueOf(tupleFrom(cast<PyList>(list).items, cast<PyList>(list).length)) : 0;
}
