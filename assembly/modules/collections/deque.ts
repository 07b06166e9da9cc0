// A deque is a ring buffer whose capacity is a power of two, so any item is reached in constant time.

import { spendFuel } from "../../eval/fuel";
import { chargeForItems } from "../../eval/limits";
import { free, tryAllocate } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytes } from "../../heap/bytes";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { visit } from "../../heap/walk";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status, statusResult } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, None, PyObject, Vector } from "../../object/value";
import { isExactSequence, itemCountOf, itemsOf, startListOf } from "../../types/list/list";

const MIN_CAPACITY = 8;
/** A buffer larger than this shrinks once it is mostly empty. */
const KEPT_CAPACITY = 256;

//  0 refcount | 4 type | 8 length | 12 head | 16 capacity | 20 items -> Value[capacity] | 24 changes | 28 isBounded
// 32 bound
@unmanaged
export class PyDeque extends PyObject {
  length: i32;
  head: i32;
  capacity: i32;
  items: Vector;
  /** Counts additions and removals, for iterators to notice. */
  changes: u32;
  isBounded: bool;
  bound: i64;

  @inline
  at(index: i32): Value {
    return this.items[(this.head + index) & (this.capacity - 1)];
  }

  @inline
  put(index: i32, value: Owned): void {
    this.items[(this.head + index) & (this.capacity - 1)] = value;
  }

  visitContents(): void {
    for (let index = 0; index < this.length; index++) visit(this.at(index));
  }

  /** Empties the deque. */
  clearContents(): void {
    const items = this.items;
    const head = this.head;
    const length = this.length;
    const mask = this.capacity - 1;
    this.length = this.head = this.capacity = 0;
    this.items = changetype<Vector>(0);
    if (length) this.changes++;
    for (let index = 0; index < length; index++) releaseInline(items[(head + index) & mask]);
    free(items.address);
  }
}

/** A sequence that is quick to add to and take from at both ends, and may have a greatest length. */
export const dequeType = defineType<PyDeque>(
  "collections.deque",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.Sequence | TypeFlag.AllowsWeakReferences,
);

/** Sets no exception. */
@cold
function tryResize(deque: PyDeque, capacity: i32): bool {
  const items = <usize>capacity <= MAX_ALLOCATION >> 3 ? tryAllocate(capacity << 3, Contents.Bytes) : 0;
  if (!items) return false;
  const beforeWrap = min(deque.length, deque.capacity - deque.head);
  copyBytes(items, deque.items.skip(deque.head).address, beforeWrap << 3);
  copyBytes(items + (beforeWrap << 3), deque.items.address, (deque.length - beforeWrap) << 3);
  free(deque.items.address);
  deque.items = changetype<Vector>(items);
  deque.capacity = capacity;
  deque.head = 0;
  return true;
}

/** Takes an item from one end of a deque that has one. */
@inline
export function takeFromDeque(deque: PyDeque, fromLeft: bool): Owned {
  const item = deque.at(fromLeft ? 0 : deque.length - 1);
  if (fromLeft) deque.head = (deque.head + 1) & (deque.capacity - 1);
  deque.length--;
  deque.changes++;
  if (deque.capacity > KEPT_CAPACITY && deque.length < deque.capacity >> 3) tryResize(deque, deque.capacity >> 2);
  return item;
}

/** Adds an item at one end. A full deque drops one from the other. */
@inline
export function addToDeque(deque: PyDeque, item: Value, atLeft: bool): Status {
  if (deque.isBounded && <i64>deque.length >= deque.bound) {
    if (!deque.length) return true;
    retain(item);
    release(takeFromDeque(deque, !atLeft));
  } else {
    if (deque.length == deque.capacity && !tryResize(deque, max(deque.capacity << 1, MIN_CAPACITY))) {
      return raiseMemoryError();
    }
    retain(item);
  }
  if (atLeft) deque.head = (deque.head - 1) & (deque.capacity - 1);
  deque.put(atLeft ? 0 : deque.length, item);
  deque.length++;
  deque.changes++;
  return true;
}

/** Moves `count` items from the right end to the left, or the other way if it is negative. */
export function rotateDeque(deque: PyDeque, count: i64): void {
  const length = deque.length;
  if (length <= 1) return;
  let steps = <i32>(count % length);
  if (abs(steps) > length >> 1) steps += steps < 0 ? length : -length;
  chargeForItems(abs(steps));
  deque.changes++;
  for (; steps > 0; steps--) {
    deque.put(-1, deque.at(length - 1));
    deque.head = (deque.head - 1) & (deque.capacity - 1);
  }
  for (; steps < 0; steps++) {
    deque.put(length, deque.at(0));
    deque.head = (deque.head + 1) & (deque.capacity - 1);
  }
}

/** Moves an item to another index, and shifts those between by one. */
function slide(deque: PyDeque, from: i32, to: i32): void {
  const item = deque.at(from);
  const step = to > from ? 1 : -1;
  chargeForItems(abs(to - from));
  for (let index = from; index != to; index += step) deque.put(index, deque.at(index + step));
  deque.put(to, item);
}

export function deleteFromDeque(deque: PyDeque, index: i32): void {
  const isNearLeft = index < deque.length >> 1;
  slide(deque, index, isNearLeft ? 0 : deque.length - 1);
  release(takeFromDeque(deque, isNearLeft));
}

/** For a deque that is not full. */
export function insertInDeque(deque: PyDeque, index: i32, item: Value): Status {
  const isNearLeft = index < deque.length >> 1;
  if (!addToDeque(deque, item, isNearLeft)) return false;
  slide(deque, isNearLeft ? 0 : deque.length - 1, index);
  return true;
}

/** Gives None. */
export function startExtendDeque(deque: PyDeque, iterable: Value, atLeft: bool): Deferred {
  using source = wait(iterable == deque.value ? startListOf(iterable) : retain(iterable));
  if (!source) return 0;
  if (isExactSequence(source)) {
    for (let index = 0; index < itemCountOf(source); index++) {
      if (!addToDeque(deque, itemsOf(source)[index], atLeft)) return 0;
    }
    return statusResult(spendFuel(itemCountOf(source) >> 2));
  }
  if (hasType(source, dequeType)) {
    const other = cast<PyDeque>(source);
    for (let index = 0; index < other.length; index++) if (!addToDeque(deque, other.at(index), atLeft)) return 0;
    return statusResult(spendFuel(other.length >> 2));
  }
  using iterator = wait(startIterate(source));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) return None;
    if (!item || !addToDeque(deque, item, atLeft)) break;
  }
  return 0;
}
