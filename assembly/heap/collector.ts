// The cycle collector. It needs no header on objects and no work when they are made or freed.
//
// It takes a set of blocks, and subtracts from each container in them the references that come from the set. What
// still has a count is referred to from outside; whatever that does not reach is garbage. A young collection takes the
// blocks that were used since the last one. Collections are paced by the growth of the heap, so a program whose
// garbage dies by counting alone never has one.

import { AddressList } from "./address-list";
import { Block, BLOCK_IS_PAGE, BLOCK_IS_YOUNG, blockOf, Contents, heap } from "./blocks";
import { hasFinalizerToRun, queueFinalizer } from "./finalizers";
import { Interrupt, takeInterrupt } from "./interrupts";
import { isCurrentPage, markPage, Page, PageMark, pageMarkOf } from "./pages";
import { LayoutFlag, layoutOf, release, retain, Value } from "./references";
import { staticData } from "./static-data";
import { traverseObject, Visit, walker } from "./walk";
import { clearWeakReferences } from "./weak-links";

const REACHABLE: u32 = 0x80000000;
const MIN_YOUNG_GROWTH: usize = 1 << 20;

@unmanaged
class Collector {
  isEnabled: bool;
  /** A second switch, for a threshold of 0. */
  isPaused: bool;
  isRunning: bool;
  /** A work list could not grow, so this collection frees nothing. */
  overflowed: bool;
  firstBlock: Block | null;
  usedAfterFullCollection: usize;
  youngCollections: u32;
  fullCollections: u32;
  /** Objects freed by all collections. */
  collected: u32;
  /** If there is such a function, it is given the garbage, which is then not freed. */
  saveGarbage: u32;
}

export const collector = staticData<Collector>();
const unscanned = staticData<AddressList>();
const garbage = staticData<AddressList>();

@inline
export function isBeingCollected(object: usize): bool {
  const mark = pageMarkOf(object);
  if (mark != PageMark.NoPage) return mark == PageMark.Collecting;
  return object >= heap.start && blockOf(object).previous != null;
}

/** Whether a collection in progress has found the object unreachable. */
export function isCondemned(object: usize): bool {
  return collector.isRunning && isBeingCollected(object) && !(load<u32>(object) & REACHABLE);
}

function markReachable(object: usize): void {
  store<u32>(object, load<u32>(object) | REACHABLE);
  if (unscanned.push(object)) return;
  // With no room to remember it, give its references back at once.
  collector.overflowed = true;
  walker.action = Visit.Restore;
  traverseObject(object);
  walker.action = Visit.Rescue;
}

@inline
export function adjustCollected(object: usize, action: Visit): void {
  const count = load<u32>(object);
  store<u32>(object, action == Visit.Subtract ? count - 1 : count + 1);
  if (action == Visit.Rescue && !(count & REACHABLE)) markReachable(object);
}

function setCollecting(block: Block, isCollecting: bool): void {
  if (block.word & BLOCK_IS_PAGE) markPage(changetype<Page>(block), isCollecting ? PageMark.Collecting : PageMark.Page);
  else block.previous = isCollecting ? block : null;
}

function chooseBlocks(isFull: bool): void {
  let last: Block | null = null;
  collector.firstBlock = null;
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    if (block.contents != Contents.Container) continue;
    const isCurrent = (block.word & BLOCK_IS_PAGE) != 0 && isCurrentPage(changetype<Page>(block));
    if (!isFull && !isCurrent && !(block.word & BLOCK_IS_YOUNG)) continue;
    block.word &= ~BLOCK_IS_YOUNG;
    block.next = null;
    if (last) last.next = block;
    else collector.firstBlock = block;
    last = block;
    setCollecting(block, true);
  }
}

const enum Pass {
  Subtract,
  Rescue,
  Gather,
  Unmark,
}

@inline
function forEachChosen(pass: Pass): void {
  for (let block = collector.firstBlock; block; block = block.next) {
    const isPage = (block.word & BLOCK_IS_PAGE) != 0;
    const size = isPage ? changetype<Page>(block).slotSize : block.size;
    const last = isPage ? changetype<Page>(block).end - size : block.payload;
    for (let object = isPage ? changetype<Page>(block).firstSlot : block.payload; object <= last; object += size) {
      if (!load<u32>(object, 4)) continue;
      if (pass == Pass.Subtract) traverseObject(object);
      else if (pass == Pass.Rescue) rescueIfReferenced(object);
      else if (pass == Pass.Gather) gatherIfUnreachable(object);
      else unmark(object);
    }
  }
}

@inline
function rescueIfReferenced(object: usize): void {
  if (<i32>load<u32>(object) <= 0) return;
  markReachable(object);
  while (unscanned.length) traverseObject(unscanned.pop());
}

@inline
function gatherIfUnreachable(object: usize): void {
  if (load<u32>(object) & REACHABLE) return;
  traverseObject(object);
  if (!garbage.push(object)) collector.overflowed = true;
}

@inline
function unmark(object: usize): void {
  store<u32>(object, load<u32>(object) & ~REACHABLE);
}

/** Fills `garbage`. Counts are right again afterwards, and reachable objects are still marked. */
function findGarbage(): void {
  garbage.length = 0;
  walker.action = Visit.Subtract;
  forEachChosen(Pass.Subtract);
  walker.action = Visit.Rescue;
  forEachChosen(Pass.Rescue);
  walker.action = Visit.Restore;
  forEachChosen(Pass.Gather);
  if (collector.overflowed) garbage.length = 0;
}

/** Breaks the weak references to the garbage and queues its finalisers. Says whether there were any finalisers. */
function notifyGarbage(): bool {
  let anyQueued = false;
  for (let index = 0; index < garbage.length; index++) {
    const object = garbage.at(index);
    if (layoutOf(object).flags & LayoutFlag.WeaklyReferenced) clearWeakReferences(object);
    if (hasFinalizerToRun(object) && queueFinalizer(object)) anyQueued = true;
  }
  return anyQueued;
}

function freeGarbage(): void {
  for (let index = 0; index < garbage.length; index++) retain(<Value>garbage.at(index));
  for (let index = 0; index < garbage.length; index++) {
    const object = garbage.at(index);
    const layout = layoutOf(object);
    if (layout.clear) call_indirect<void>(layout.clear, object);
  }
  for (let index = 0; index < garbage.length; index++) release(<Value>garbage.at(index));
}

/** Garbage must not be what fills the limit, so collections come closer together as the heap nears it. */
function growthNearLimit(used: usize): usize {
  return max((heap.limit - min(used, heap.limit)) >> 1, heap.limit >> 5);
}

/** For a new limit, which may bring the next collection forward. */
export function limitHeap(limit: usize): void {
  heap.limit = limit;
  if (!collector.isEnabled || collector.isPaused) return;
  heap.collectionThreshold = <usize>min<u64>(heap.collectionThreshold, <u64>heap.used + growthNearLimit(heap.used));
}

/** How much the heap grows from one collection to the next, which is about what a young one looks at. */
export function youngSize(): usize {
  return min(max(MIN_YOUNG_GROWTH, heap.used >> 3), growthNearLimit(heap.used));
}

export function scheduleCollection(): void {
  const threshold = <usize>min<u64>(<u64>heap.used + youngSize(), usize.MAX_VALUE);
  heap.collectionThreshold = collector.isEnabled && !collector.isPaused ? threshold : usize.MAX_VALUE;
  takeInterrupt(Interrupt.Collect);
}

/**
 * Frees unreachable objects and returns how many. Garbage with a finaliser to run is queued and, with all that it
 * refers to, left for a later collection. Every container that exists must be fit to traverse.
 */
export function collectGarbage(isFull: bool): i32 {
  collector.isRunning = true;
  collector.overflowed = false;
  chooseBlocks(isFull);
  findGarbage();
  if (notifyGarbage()) {
    forEachChosen(Pass.Unmark);
    findGarbage();
  }
  forEachChosen(Pass.Unmark);
  for (let block = collector.firstBlock; block; block = block.next) setCollecting(block, false);
  collector.isRunning = false;
  const count = garbage.length;
  if (!collector.saveGarbage) freeGarbage();
  else call_indirect<void>(collector.saveGarbage, garbage);
  garbage.reset();
  unscanned.reset();
  collector.collected += count;
  if (isFull) {
    collector.fullCollections++;
    collector.usedAfterFullCollection = heap.used;
  } else {
    collector.youngCollections++;
  }
  scheduleCollection();
  return count;
}

/** A full collection is due when the heap has doubled since the last, which keeps the total work linear. */
export function isFullCollectionDue(): bool {
  const last = collector.usedAfterFullCollection;
  return heap.used >> 1 > max(last, MIN_YOUNG_GROWTH) || <u64>heap.used > <u64>last + growthNearLimit(last);
}
