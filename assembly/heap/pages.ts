// Small allocations come from aligned pages, each with one slot size, one kind of contents and its own free list.
//
// A page is current (allocations come from it), full, or listed (it has room, and waits to become current). Nothing is
// counted on allocation: a page stops being current only when it is full. Freeing counts down to the page's next
// change of state. A free slot's second word, where an object has its type, is 0.

import {
  Block,
  BLOCK_HEADER_SIZE,
  BLOCK_IS_PAGE,
  BLOCK_IS_YOUNG,
  Contents,
  heap,
  PAGE_SHIFT,
  PAGE_SIZE,
  returnBlock,
} from "./blocks";
import { takeUnreservedBlock } from "./reserve";

export const MAX_SMALL_SIZE: usize = 512;
const FIRST_SLOT: usize = 48;
const CLASS_COUNT = 32;
/** The system's page. Slots are made one of these at a time, since memory that is never touched costs nothing. */
const CHUNK_SIZE: usize = 4096;

const enum PageState {
  Current,
  Full,
  Listed,
}

/** What the page map says about an address. */
export const enum PageMark {
  NoPage,
  Page,
  Collecting,
}

//  0 block header | 16 firstFree | 20 countdown | 24 nextListed | 28 previousListed | 32 slotSize | 36 list | 40 state
// | 42 owed | 44 end
@unmanaged
export class Page extends Block {
  firstFree: usize;
  countdown: u32;
  nextListed: Page | null;
  previousListed: Page | null;
  slotSize: usize;
  list: usize;
  state: u16;
  /** While the heap wipes, each free ends the countdown, and this is what is left of the real one. */
  owed: u16;
  /** Of the slots that have been made. Only a current page has room for more. */
  end: usize;

  @inline
  get firstSlot(): usize {
    return changetype<usize>(this) + FIRST_SLOT;
  }

  @inline
  get capacity(): u32 {
    return <u32>((PAGE_SIZE - FIRST_SLOT) / this.slotSize);
  }
}

const pageMap = memory.data(1 << (32 - <i32>PAGE_SHIFT), 8);
/** Both are indexed by `list`. With no current page the entry is 0, and address 0 reads as a full page. */
const currentPages = memory.data(3 * CLASS_COUNT * 4, 8);
const listedPages = memory.data(3 * CLASS_COUNT * 4, 8);

@inline
export function pageMarkOf(address: usize): PageMark {
  return load<u8>(address >> PAGE_SHIFT, pageMap);
}

@inline
export function markPage(page: Page, mark: PageMark): void {
  store<u8>(changetype<usize>(page) >> PAGE_SHIFT, mark, pageMap);
}

@inline
export function pageOf(address: usize): Page {
  return changetype<Page>(address & ~(PAGE_SIZE - 1));
}

/** Slot sizes go up by 8 to 128, and then by 32. */
@inline
export function slotSizeFor(size: usize): usize {
  return size <= 128 ? (size + 7) & ~7 : (size + 31) & ~31;
}

@inline
function listFor(size: usize, contents: Contents): usize {
  const sizeClass = size <= 128 ? (size + 7) >> 3 : (size + 31 + 12 * 32) >> 5;
  return (<usize>contents * CLASS_COUNT + sizeClass) << 2;
}

/** A page gets used again once this many slots are free, so that it does not change state at every other free. */
@inline
function listingThreshold(page: Page): u32 {
  return page.capacity >> 3;
}

function setCountdown(page: Page, count: u32): void {
  page.owed = <u16>count;
  page.countdown = heap.wipes ? 1 : count;
}

/** Starts or stops zeroing whatever is freed. It costs nothing while it is off. */
export function setWiping(isOn: bool): void {
  if (heap.wipes == isOn) return;
  heap.wipes = isOn;
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    if (block.isFree || !(block.word & BLOCK_IS_PAGE)) continue;
    const page = changetype<Page>(block);
    setCountdown(page, isCurrentPage(page) ? u32.MAX_VALUE : isOn ? page.countdown : page.owed);
  }
}

function newPage(slotSize: usize, contents: Contents, list: usize): Page | null {
  const block = takeUnreservedBlock(PAGE_SIZE - BLOCK_HEADER_SIZE, PAGE_SIZE, contents | BLOCK_IS_PAGE);
  const page = changetype<Page | null>(block);
  if (!page) return null;
  markPage(page, PageMark.Page);
  page.slotSize = slotSize;
  page.list = list;
  page.end = page.firstSlot;
  addSlots(page);
  return page;
}

/** For a page with no free slot. Fails if it has no room for one. */
function addSlots(page: Page): bool {
  const size = page.slotSize;
  let slot = page.end;
  if (slot + size > changetype<usize>(page) + PAGE_SIZE) return false;
  const last = ((slot + size + CHUNK_SIZE - 1) & ~(CHUNK_SIZE - 1)) - size;
  page.firstFree = slot;
  for (; slot + size <= last; slot += size) store<u64>(slot, slot + size);
  store<u64>(slot, 0);
  page.end = slot + size;
  return true;
}

function unlist(page: Page): void {
  const next = page.nextListed;
  const previous = page.previousListed;
  if (next) next.previousListed = previous;
  if (previous) previous.nextListed = next;
  else store<Page | null>(page.list, next, listedPages);
}

function turnPage(size: usize, contents: Contents, list: usize): Page | null {
  let page = load<Page | null>(list, listedPages);
  if (page) unlist(page);
  else page = newPage(max(slotSizeFor(size), 8), contents, list);
  if (!page) return null;
  const full = load<Page | null>(list, currentPages);
  if (full) {
    full.state = <u16>PageState.Full;
    setCountdown(full, listingThreshold(full));
    full.word |= BLOCK_IS_YOUNG;
  }
  store<Page>(list, page, currentPages);
  page.state = <u16>PageState.Current;
  setCountdown(page, u32.MAX_VALUE);
  return page;
}

@cold
function allocateFromNextPage(size: usize, contents: Contents): usize {
  const list = listFor(size, contents);
  let page = load<Page | null>(list, currentPages);
  if (!page || !addSlots(page)) page = turnPage(size, contents, list);
  if (!page) return 0;
  const slot = page.firstFree;
  page.firstFree = load<usize>(slot);
  return slot;
}

export function isCurrentPage(page: Page): bool {
  return page.state == <u16>PageState.Current;
}

@cold
function advancePageState(page: Page): void {
  if (heap.wipes) {
    memory.fill(page.firstFree + 4, 0, page.slotSize - 4);
    setCountdown(page, page.owed - 1);
    if (page.owed) return;
  }
  if (page.state == <u16>PageState.Full) {
    const first = load<Page | null>(page.list, listedPages);
    page.nextListed = first;
    page.previousListed = null;
    if (first) first.previousListed = page;
    store<Page>(page.list, page, listedPages);
    page.state = <u16>PageState.Listed;
    setCountdown(page, page.capacity - listingThreshold(page));
  } else if (page.state == <u16>PageState.Listed) {
    unlist(page);
    markPage(page, PageMark.NoPage);
    returnBlock(page);
  }
}

/** Where the page is named that such an allocation comes from. */
export function currentPageAddress(size: usize, contents: Contents): usize {
  return currentPages + listFor(size, contents);
}

@inline
export function allocateSmall(size: usize, contents: Contents): usize {
  const page = load<Page>(listFor(size, contents), currentPages);
  const slot = page.firstFree;
  if (!slot) return allocateFromNextPage(size, contents);
  page.firstFree = load<usize>(slot);
  return slot;
}

@inline
export function freeSmall(slot: usize): void {
  const page = pageOf(slot);
  store<u64>(slot, page.firstFree);
  page.firstFree = slot;
  const countdown = page.countdown - 1;
  page.countdown = countdown;
  if (!countdown) advancePageState(page);
}
