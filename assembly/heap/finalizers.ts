// The queue of Python code that dying objects are owed. The interpreter empties it at its next safe point.

import { AddressList } from "./address-list";
import { AddressTable } from "./address-table";
import { Interrupt, requestInterrupt } from "./interrupts";
import { LayoutFlag, layoutOf, retain, Value } from "./references";
import { staticData } from "./static-data";
import { visit } from "./walk";

/** Set in a queue entry that is a weak reference whose callback is due, and not an object to finalise. */
export const CALLBACK_ENTRY: usize = 1;

/** Each entry owns its object. */
@unmanaged
class FinalizerQueue extends AddressList {
  head: i32;
}

const queue = staticData<FinalizerQueue>();
/** A finaliser runs once, even if it brings its object back to life. */
const finalized = staticData<AddressTable>();

export function enqueueFinalization(entry: usize): bool {
  if (!queue.push(entry)) return false;
  retain(<Value>(entry & ~CALLBACK_ENTRY));
  requestInterrupt(Interrupt.Finalize);
  return true;
}

@inline
export function hasFinalizerToRun(object: usize): bool {
  const layout = layoutOf(object);
  if (!(layout.flags & LayoutFlag.Finalizer)) return false;
  return !layout.needsFinalizing || call_indirect<bool>(layout.needsFinalizing, object);
}

/** Unless its finaliser has run before, keeps the object alive in the queue and returns true. */
@cold
export function queueFinalizer(object: usize): bool {
  return !isFinalized(object) && finalized.set(object, 1) && enqueueFinalization(object);
}

export function isFinalized(object: usize): bool {
  return finalized.get(object) != 0;
}

@inline
export function forgetFinalized(object: usize): void {
  if (finalized.count) finalized.remove(object);
}

export function hasQueuedFinalizations(): bool {
  return queue.head < queue.length;
}

/** The oldest entry, with its reference, or 0. */
export function dequeueFinalization(): usize {
  if (!hasQueuedFinalizations()) return 0;
  const entry = queue.at(queue.head);
  queue.head++;
  if (queue.head == queue.length) queue.head = queue.length = 0;
  return entry;
}

export function visitFinalizerQueue(): void {
  for (let index = queue.head; index < queue.length; index++) visit(<Value>(queue.at(index) & ~CALLBACK_ENTRY));
}
