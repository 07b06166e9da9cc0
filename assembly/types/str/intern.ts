// The one copy of each name. The table does not own its strings: a dying one removes itself.

import { free } from "../../heap/allocator";
import { zeroWords } from "../../heap/bytes";
import { release, releaseInline, retain } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { Status } from "../../object/declarations";
import { allocateBytes } from "../../object/memory";
import { equalStrings, hashString, PyStr } from "./string";

@unmanaged
class InternTable {
  slots: usize;
  mask: u32;
  count: u32;
}

const table = staticData<InternTable>();

/** The slot of the string with this text, or the empty one where it belongs. */
@inline
function findSlot(text: PyStr): usize {
  const hash = hashString(text);
  for (let index = <u32>hash; ; index++) {
    const slot = table.slots + ((index & table.mask) << 2);
    const found = load<PyStr>(slot);
    if (!changetype<usize>(found)) return slot;
    if (found.hash == hash && equalStrings(found, text)) return slot;
  }
  return unreachable();
}

/** Moves the strings to a new table with room to spare, by their present hashes. */
@cold
export function rebuildInternTable(): Status {
  const capacity = max<u32>(1 << (32 - clz(table.count * 3)), 1024);
  const slots = allocateBytes(capacity << 2);
  if (!slots) return false;
  zeroWords(slots, capacity << 2);
  const old = table.slots;
  const oldEnd = old ? old + ((table.mask + 1) << 2) : 0;
  table.slots = slots;
  table.mask = capacity - 1;
  for (let slot = old; slot < oldEnd; slot += 4) {
    if (load<usize>(slot)) store<usize>(findSlot(load<PyStr>(slot)), load<usize>(slot));
  }
  free(old);
  return true;
}

/** Trades a reference to an exact str for one to the interned string of the same text. Null passes through. */
export function internOwned(text: PyStr | null): PyStr | null {
  if (!text || text.isInterned) return text;
  if (table.count * 3 >= table.mask * 2 && !rebuildInternTable()) {
    release(text);
    return null;
  }
  const slot = findSlot(text);
  const found = load<PyStr | null>(slot);
  if (found) {
    releaseInline(text);
    return retain(found);
  }
  store<PyStr>(slot, text);
  text.isInterned = true;
  table.count++;
  return text;
}

export function forgetInterned(text: PyStr): void {
  // Later strings move back into the gap. A mark in its place would lengthen the search each time that a name came back.
  const mask = table.mask;
  let gap = (<u32>(findSlot(text) - table.slots)) >> 2;
  for (let index = (gap + 1) & mask; load<usize>(table.slots + (index << 2)); index = (index + 1) & mask) {
    const later = load<PyStr>(table.slots + (index << 2));
    if (((index - <u32>later.hash) & mask) < ((index - gap) & mask)) continue;
    store<PyStr>(table.slots + (gap << 2), later);
    gap = index;
  }
  store<usize>(table.slots + (gap << 2), 0);
  text.isInterned = false;
  table.count--;
}
