// Finding objects: all those in a block, and all those that one object refers to.

import { Block, BLOCK_IS_PAGE, Contents, heap } from "./blocks";
import { adjustCollected, isBeingCollected } from "./collector";
import { Page } from "./pages";
import { isPointer, LayoutFlag, layoutOf, Value } from "./references";
import { staticData } from "./static-data";

/** What `visit` does with a reference. */
export const enum Visit {
  /** Take it off the count of an object that is being collected. */
  Subtract,
  /** Put it back. */
  Restore,
  /** Put it back, and mark the object as reachable. */
  Rescue,
  /** Pass it to `walker.callback`. */
  Callback,
}

@unmanaged
class Walker {
  action: Visit;
  callback: u32;
}

export const walker = staticData<Walker>();

function visitValue(value: Value): void {
  visitInline(value);
}

/** `visit`, for the items of containers. */
@inline
export function visitInline(value: Value): void {
  if (walker.action == Visit.Callback) {
    if (value) call_indirect<void>(walker.callback, value);
  } else if (isPointer(value) && isBeingCollected(<usize>value)) {
    adjustCollected(<usize>value, walker.action);
  }
}

/** Reports one owned reference, a value or an object, from a struct's `visitContents`. Null and 0 are fine. */
@inline
export function visit<T>(reference: T): void {
  if (isReference<T>()) visitValue(<i64>changetype<usize>(reference));
  else visitValue(<i64>reference);
}

@inline
export function traverseObject(object: usize): void {
  const layout = layoutOf(object);
  if (layout.traverse) call_indirect<void>(layout.traverse, object);
  if (layout.flags & LayoutFlag.OwnedByInstances) visit(layout);
}

/** Makes `visit` call `callback`, until the next call of this or the next collection. */
export function visitWith(callback: (value: Value) => void): void {
  walker.action = Visit.Callback;
  walker.callback = callback.index;
}

function forEachObjectIn(block: Block, action: (object: usize) => void): void {
  if (!(block.word & BLOCK_IS_PAGE)) return action(block.payload);
  const page = changetype<Page>(block);
  const slotSize = page.slotSize;
  for (let slot = page.firstSlot; slot < page.end; slot += slotSize) {
    if (load<u32>(slot, 4)) action(slot);
  }
}

/** Calls `action` for every object of one kind in the heap. It must not allocate or free objects. */
export function forEachObject(contents: Contents, action: (object: usize) => void): void {
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    if (block.contents == contents) forEachObjectIn(block, action);
  }
}
