// Weak references, as far as the heap is concerned: each referent has a chain of links, which its death breaks.

import { AddressTable } from "./address-table";
import { isCondemned } from "./collector";
import { CALLBACK_ENTRY, enqueueFinalization } from "./finalizers";
import { isDying, Layout, LayoutFlag, layoutOf, Owned } from "./references";
import { staticData } from "./static-data";

//  0 refcount | 4 type | 8 callback | 16 referent | 20 next | 24 previous
/** The start of a weak reference or proxy object. */
@unmanaged
export class WeakLink {
  refcount: u32;
  layout: Layout;
  callback: Owned;
  /** 0 once the referent is dead. */
  referent: usize;
  next: WeakLink | null;
  previous: WeakLink | null;
}

const chains = staticData<AddressTable>();

export function firstWeakLink(referent: usize): WeakLink | null {
  return changetype<WeakLink | null>(chains.get(referent));
}

/** Puts `link` in the referent's chain, after `previous` or else first. Fails only when there is no memory. */
export function attachWeakLink(link: WeakLink, referent: usize, previous: WeakLink | null): bool {
  const next = previous ? previous.next : firstWeakLink(referent);
  if (previous) previous.next = link;
  else if (!chains.set(referent, changetype<usize>(link))) return false;
  if (next) next.previous = link;
  link.referent = referent;
  link.next = next;
  link.previous = previous;
  const layout = layoutOf(referent);
  layout.flags |= LayoutFlag.WeaklyReferenced;
  return true;
}

export function detachWeakLink(link: WeakLink): void {
  if (!link.referent) return;
  const next = link.next;
  const previous = link.previous;
  if (next) next.previous = previous;
  if (previous) previous.next = next;
  else if (next) chains.set(link.referent, changetype<usize>(next));
  else chains.remove(link.referent);
  link.referent = 0;
  link.next = link.previous = null;
}

/** Breaks every link to a dead object, and queues the callbacks of those links that are alive themselves. */
export function clearWeakReferences(referent: usize): void {
  for (let link = firstWeakLink(referent); link; link = firstWeakLink(referent)) {
    detachWeakLink(link);
    const address = changetype<usize>(link);
    if (link.callback && !isDying(address) && !isCondemned(address)) enqueueFinalization(address | CALLBACK_ENTRY);
  }
}
