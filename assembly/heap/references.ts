// Reference counts, and what happens when one reaches zero. Dropping a reference never runs Python.
//
// Everything below the heap is immortal, address 0 included: its count is kept like any other, and put back up if it
// ever reaches zero. So no increment or decrement tests for null or for immortality.

import { DEBUG } from "../generated/options";
import { freeInline } from "./allocator";
import { heap } from "./blocks";
import { forgetFinalized, hasFinalizerToRun, queueFinalizer } from "./finalizers";
import { pageOf } from "./pages";
import { staticData } from "./static-data";
import { clearWeakReferences } from "./weak-links";

/** A tagged number, the address of an object, or 0. See object/value.ts. In a signature it is borrowed. */
export type Value = i64;
/** A value that carries a reference. As a result, 0 means that an exception is set. */
export type Owned = i64;
/** A field that holds a reference. The build derives the struct's traversal and clearing from these and Owned. */
export type Own<T> = T;

export const IMMORTAL_COUNT: u32 = 0x40000000;
/** Nested containers are freed by recursion down to this depth, and from a list below it. */
const MAX_DESTRUCTION_DEPTH = 64;
/** Marks the count of an object in that list. No live count has both bits. */
const POSTPONED: u32 = 0xc0000000;

export const enum LayoutFlag {
  Container = 1,
  /** Instances hold a reference to the type. */
  OwnedByInstances = 2,
  Finalizer = 4,
  /** An instance has had a weak reference, so a dying one has to be looked up. */
  WeaklyReferenced = 8,
  /** `clear` has work to do only for an instance whose byte at CLEAR_FLAG_OFFSET is set. */
  ClearsOnlyFlagged = 1 << 30,

  // These three bits say where all of an instance's references are, if they are one run of values. It is then freed
  // without a call of `clear`.
  Holding = 7 << 25,
  /** One value, at offset 8. */
  HoldsFirstWord = 1 << 25,
  /** From offset 8 to the end of the allocation, which is at most MAX_ALL_WORDS_SIZE. */
  HoldsAllWords = 2 << 25,
  /** From offset 16, and counted at 8. */
  HoldsItems = 3 << 25,
  /** Counted at offset 8, in the allocation that 16 points at. */
  HoldsItemsApart = 4 << 25,
  /** From offset 16 while 12 points there, and counted in the first field of what 8 points at. */
  HoldsAttributes = 5 << 25,
  /** None, but it owns the bytes that 20 points at. */
  HoldsBytesApart = 6 << 25,
}

/** Up to here, an allocation is exactly as many words as were asked for. */
export const MAX_ALL_WORDS_SIZE: usize = 128;

const CLEAR_FLAG_OFFSET = 14;

//  0 refcount | 4 type | 8 flags | 12 traverse | 16 clear | 20 needsFinalizing
/** The start of a type object: all that the heap knows of types. The last three are function table indexes, or 0. */
@unmanaged
export class Layout {
  refcount: u32;
  metatype: usize;
  flags: u32;
  /** Calls `visit` on each reference that an instance owns. */
  traverse: u32;
  /** Releases all that an instance owns. It may be called twice. */
  clear: u32;
  /** Says whether this instance's finaliser has anything to do. Without it, every instance's has. */
  needsFinalizing: u32;
}

@unmanaged
class Destruction {
  depth: i32;
  /** Dead objects that were too deep to clear, chained through their counts. */
  postponed: usize;
}

const destruction = staticData<Destruction>();

@inline
export function layoutOf(object: usize): Layout {
  return load<Layout>(object, 4);
}

@inline
export function isPointer(value: Value): bool {
  return ((<u32>value) & 3) == 0;
}

/** The address in a value or in a reference to a struct. */
@inline
export function addressOf<T>(reference: T): usize {
  if (isReference<T>()) return changetype<usize>(reference);
  else return <usize>reference;
}

/** Whether a value or a struct reference has a count. */
@inline
export function isCounted<T>(reference: T): bool {
  if (isReference<T>()) return true;
  else return isPointer(<i64>reference);
}

@inline
function checkAlive(object: usize): void {
  if (DEBUG && object >= heap.start && !load<u32>(object, 4)) unreachable();
}

/** Takes a reference to a value or an object, and returns it. Null and 0 are fine. */
@inline
export function retain<T>(reference: T): T {
  if (isCounted(reference)) {
    const object = addressOf(reference);
    checkAlive(object);
    store<u32>(object, load<u32>(object) + 1);
  }
  return reference;
}

/** `release`, for the hottest paths. */
@inline
export function releaseInline<T>(reference: T): void {
  if (isCounted(reference)) {
    const object = addressOf(reference);
    checkAlive(object);
    const count = load<u32>(object) - 1;
    store<u32>(object, count);
    if (!count) destroy(object);
  }
}

function releaseValue(value: Value): void {
  releaseInline(value);
}

/** Drops a reference to a value or an object. Null and 0 are fine. */
@inline
export function release<T>(reference: T): void {
  if (isReference<T>()) releaseValue(<i64>changetype<usize>(reference));
  else releaseValue(<i64>reference);
}

@inline
export function clearValueAt(field: usize): void {
  const value = load<Value>(field);
  if (!value) return;
  store<Value>(field, 0);
  releaseInline(value);
}

@inline
export function clearObjectAt(field: usize): void {
  const object = load<Layout | null>(field);
  if (!object) return;
  store<usize>(field, 0);
  releaseInline(object);
}

@inline
function freeObject(object: usize, layout: Layout): void {
  freeInline(object);
  if (layout.flags & LayoutFlag.OwnedByInstances) releaseInline(layout);
}

/** Whether the object's last reference has gone, although it has not been freed yet. */
export function isDying(object: usize): bool {
  return !load<u32>(object) || load<u32>(object) >= POSTPONED;
}

@cold
function destroyPostponed(): void {
  destruction.depth = 1;
  while (destruction.postponed) {
    const object = destruction.postponed;
    destruction.postponed = load<usize>(object) << 3;
    store<u32>(object, 0);
    destroy(object);
  }
  destruction.depth = 0;
}

/** Goes one level deeper to destroy an object, or else postpones it. */
@inline
function enterDestruction(object: usize): bool {
  if (destruction.depth < MAX_DESTRUCTION_DEPTH || object < heap.start) {
    destruction.depth++;
    return true;
  }
  store<u32>(object, POSTPONED | (destruction.postponed >> 3));
  destruction.postponed = object;
  return false;
}

@inline
function leaveDestruction(): void {
  const depth = destruction.depth - 1;
  destruction.depth = depth;
  if (destruction.postponed && !depth) destroyPostponed();
}

/** Says whether the object is still to be freed. */
@inline
function announceDeath(object: usize): bool {
  if (hasFinalizerToRun(object) && queueFinalizer(object)) return false;
  forgetFinalized(object);
  if (layoutOf(object).flags & LayoutFlag.WeaklyReferenced) clearWeakReferences(object);
  return true;
}

function destroyByClearing(object: usize, layout: Layout): void {
  if (!enterDestruction(object)) return;
  if (!(layout.flags & (LayoutFlag.Finalizer | LayoutFlag.WeaklyReferenced)) || announceDeath(object)) {
    if (layout.clear) call_indirect<void>(layout.clear, object);
    freeObject(object, layout);
  }
  leaveDestruction();
}

@cold
export function destroy(object: usize): void {
  if (object < heap.start) return store<u32>(object, IMMORTAL_COUNT);
  const layout = layoutOf(object);
  const flags = layout.flags;
  const holding = flags & (LayoutFlag.Holding | LayoutFlag.Finalizer | LayoutFlag.WeaklyReferenced);
  let values = object + 16;
  let count: usize = 0;
  if (!holding) {
    const isIdle = flags & LayoutFlag.ClearsOnlyFlagged ? !load<bool>(object, CLEAR_FLAG_OFFSET) : !layout.clear;
    if (!isIdle) return destroyByClearing(object, layout);
    return freeObject(object, layout);
  } else if (holding == LayoutFlag.HoldsItems) {
    count = load<usize>(object, 8);
  } else if (holding == LayoutFlag.HoldsItemsApart) {
    count = load<usize>(object, 8);
    values = load<usize>(object, 16);
  } else if (holding == LayoutFlag.HoldsAttributes && load<usize>(object, 12) == values) {
    count = load<usize>(load<usize>(object, 8));
  } else if (holding == LayoutFlag.HoldsFirstWord || holding == LayoutFlag.HoldsAllWords) {
    count = holding == LayoutFlag.HoldsFirstWord ? 1 : (pageOf(object).slotSize >> 3) - 1;
    values = object + 8;
  } else if (holding == LayoutFlag.HoldsBytesApart) {
    freeInline(load<usize>(object, 20));
  } else {
    return destroyByClearing(object, layout);
  }
  for (const end = values + (count << 3); values < end; values += 8) {
    const part = load<usize>(values);
    if (part & 3) continue;
    checkAlive(part);
    const references = load<u32>(part) - 1;
    store<u32>(part, references);
    if (references || !enterDestruction(part)) continue;
    destroy(part);
    leaveDestruction();
  }
  if (holding == LayoutFlag.HoldsItemsApart) freeInline(load<usize>(object, 16));
  freeObject(object, layout);
}
