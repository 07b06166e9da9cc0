// The heap is a row of blocks. Each is free, a large allocation, or a page of small ones.
//
// No two free blocks are neighbours. Free blocks wait in bins, four for each power of two. The row ends with a used
// block of size 0.

import { Interrupt, requestInterrupt } from "./interrupts";
import { staticData } from "./static-data";

export const BLOCK_HEADER_SIZE: usize = 16;
export const PAGE_SHIFT: usize = 14;
export const PAGE_SIZE: usize = 1 << PAGE_SHIFT;
/** No single allocation is larger, so a size always fits an i32. */
export const MAX_ALLOCATION: usize = 0x7ff00000;

const BIN_COUNT = 128;
const WASM_PAGE_SHIFT = 16;
/** One Wasm page short of 4 GiB, so that the address past any block still fits 32 bits. */
const MAX_WASM_PAGES = 0xffff;
/** How many blocks of a bin to try before moving on to a bin where every block fits. */
const FIT_ATTEMPTS = 8;
const ROOM_FOR_HOLES: u64 = 16 << 20;

/** What an allocation holds. The heap can be walked, and finds every object by this. */
export const enum Contents {
  Bytes,
  /** An object that cannot be part of a cycle. */
  Leaf,
  Container,
}

const CONTENTS_MASK: u32 = 3;
const FREE: u32 = 3;
export const BLOCK_IS_PAGE: u32 = 4;
/** Used since the last collection. */
export const BLOCK_IS_YOUNG: u32 = 8;

//  0 previousSize | 4 size and flags | 8 next | 12 previous | 16 payload
@unmanaged
export class Block {
  previousSize: usize;
  word: u32;
  /** Links in a bin. While the block is in use, the collector chains and flags its work with them. */
  next: Block | null;
  previous: Block | null;

  @inline
  get size(): usize {
    return this.word & ~15;
  }

  @inline
  get contents(): Contents {
    return this.word & CONTENTS_MASK;
  }

  @inline
  get isFree(): bool {
    return (this.word & CONTENTS_MASK) == FREE;
  }

  @inline
  get following(): Block {
    return changetype<Block>(changetype<usize>(this) + this.size);
  }

  @inline
  get payload(): usize {
    return changetype<usize>(this) + BLOCK_HEADER_SIZE;
  }
}

@unmanaged
class Heap {
  start: usize;
  end: usize;
  /** Bytes in blocks that are not free. */
  used: usize;
  /** An allocation that would take `used` past this fails. */
  limit: usize;
  /** When `used` passes this, a collection is requested. */
  collectionThreshold: usize;
  /** The last block that was asked for would have passed the limit. */
  wasRefused: bool;
  /** See `setWiping`. */
  wipes: bool;
}

export const heap = staticData<Heap>();
const bins = memory.data(BIN_COUNT * 4, 8);
const occupiedBins = memory.data(BIN_COUNT / 8, 8);

/** For bytes that are going out of use. */
@inline
export function wipeIfAsked(start: usize, size: usize): void {
  if (heap.wipes) memory.fill(start, 0, size);
}

@inline
export function blockOf(payload: usize): Block {
  return changetype<Block>(payload - BLOCK_HEADER_SIZE);
}

@inline
function binOf(size: usize): u32 {
  const magnitude = 31 - <u32>clz(size);
  return (magnitude << 2) | ((<u32>(size >> (magnitude - 2))) & 3);
}

@inline
function setBin(bin: u32, first: Block | null): void {
  store<Block | null>(bins + (bin << 2), first);
  const word = occupiedBins + ((bin >> 5) << 2);
  store<u32>(word, first ? load<u32>(word) | (1 << bin) : load<u32>(word) & ~(1 << bin));
}

/** The first bin from `bin` up that holds a block, or BIN_COUNT. */
@inline
function nextOccupiedBin(bin: u32): u32 {
  while (bin < <u32>BIN_COUNT) {
    const rest = load<u32>(occupiedBins + ((bin >> 5) << 2)) >> bin;
    if (rest) return bin + ctz(rest);
    bin = (bin | 31) + 1;
  }
  return BIN_COUNT;
}

@inline
function resize(block: Block, size: usize, flags: u32): void {
  block.word = (<u32>size) | flags;
  block.following.previousSize = size;
}

@inline
function addFree(block: Block, size: usize): void {
  resize(block, size, FREE);
  const bin = binOf(size);
  const first = load<Block | null>(bins + (bin << 2));
  block.next = first;
  block.previous = null;
  if (first) first.previous = block;
  setBin(bin, block);
}

@inline
function removeFree(block: Block): void {
  const next = block.next;
  const previous = block.previous;
  if (next) next.previous = previous;
  if (previous) previous.next = next;
  else setBin(binOf(block.size), next);
}

function mergeAndAddFree(block: Block): void {
  let size = block.size;
  const following = block.following;
  if (following.isFree) {
    removeFree(following);
    size += following.size;
  }
  const preceding = changetype<Block>(changetype<usize>(block) - block.previousSize);
  if (block.previousSize && preceding.isFree) {
    removeFree(preceding);
    size += preceding.size;
    block = preceding;
  }
  addFree(block, size);
}

/** How many Wasm pages the core has claimed. A memory that an earlier interpreter used may have more. */
@inline
export function claimedPages(): i32 {
  return <i32>(heap.end >> WASM_PAGE_SHIFT) + 1;
}

/** Turns the closing block, and all after it up to this many Wasm pages, into free space. */
function claimMemory(pages: i32): bool {
  if (pages > memory.size() && memory.grow(pages - memory.size()) < 0) return false;
  const block = changetype<Block>(heap.end);
  heap.end = ((<usize>pages) << WASM_PAGE_SHIFT) - BLOCK_HEADER_SIZE;
  changetype<Block>(heap.end).word = 0;
  resize(block, heap.end - changetype<usize>(block), 0);
  mergeAndAddFree(block);
  return true;
}

function growMemory(bytes: usize): bool {
  const needed = <i32>(bytes >> WASM_PAGE_SHIFT) + 1;
  const pages = claimedPages();
  const room = MAX_WASM_PAGES - pages;
  if (needed > room) return false;
  // Each growth brings the engine's next collection nearer, and memory that is never touched costs nothing.
  const generous = min(max(needed, pages >> 1), room);
  return claimMemory(pages + generous) || claimMemory(pages + needed);
}

export function initializeHeap(): void {
  heap.start = heap.end = (__heap_base + 15) & ~15;
  heap.limit = usize.MAX_VALUE;
  heap.collectionThreshold = usize.MAX_VALUE;
  claimMemory(memory.size());
}

@inline
function paddingBefore(block: Block, alignment: usize): usize {
  return (0 - changetype<usize>(block)) & (alignment - 1);
}

@inline
function findFree(size: usize, alignment: usize): Block | null {
  for (let bin = nextOccupiedBin(binOf(size)); bin < <u32>BIN_COUNT; bin = nextOccupiedBin(bin + 1)) {
    let block = load<Block | null>(bins + (bin << 2));
    for (let attempt = 0; block && attempt < FIT_ATTEMPTS; attempt++) {
      if (block.size >= size + paddingBefore(block, alignment)) return block;
      block = block.next;
    }
  }
  return null;
}

@inline
function mayUse(bytes: usize): bool {
  // With no limit, to pass 4 GiB is to run out of memory, which a script may catch.
  return <u64>heap.used + bytes <= <u64>heap.limit || heap.limit == usize.MAX_VALUE;
}

/** Holes between blocks take memory too, so the row as a whole has a limit. */
function mayGrowBy(bytes: usize): bool {
  return <u64>(heap.end - heap.start) + bytes <= 2 * <u64>heap.limit + ROOM_FOR_HOLES;
}

/** Makes `size` of the `available` bytes at `block` a used block, and frees the rest. */
@inline
function occupy(block: Block, size: usize, available: usize, flags: u32): void {
  resize(block, size, flags);
  if (available > size) addFree(block.following, available - size);
  heap.used += size;
  if (heap.used > heap.collectionThreshold) requestInterrupt(Interrupt.Collect);
}

@inline
function blockSizeFor(payloadSize: usize): usize {
  return (payloadSize + BLOCK_HEADER_SIZE + 15) & ~15;
}

export function takeBlock(payloadSize: usize, alignment: usize, flags: u32): Block | null {
  const size = blockSizeFor(payloadSize);
  heap.wasRefused = payloadSize <= MAX_ALLOCATION && !mayUse(size);
  if (payloadSize > MAX_ALLOCATION || heap.wasRefused) return null;
  let block = findFree(size, alignment);
  heap.wasRefused = !block && !mayGrowBy(size);
  if (!block && !heap.wasRefused && growMemory(size + alignment)) block = findFree(size, alignment);
  if (!block) return null;
  removeFree(block);
  const padding = paddingBefore(block, alignment);
  const available = block.size - padding;
  if (padding) addFree(block, padding);
  const taken = padding ? block.following : block;
  occupy(taken, size, available, flags | BLOCK_IS_YOUNG);
  taken.previous = null;
  return taken;
}

@cold
export function returnBlock(block: Block): void {
  heap.used -= block.size;
  wipeIfAsked(block.payload, block.size - BLOCK_HEADER_SIZE);
  mergeAndAddFree(block);
}

/** Grows or shrinks a block where it is, if its neighbour allows. */
export function resizeBlock(block: Block, payloadSize: usize): bool {
  const size = blockSizeFor(payloadSize);
  const following = block.following;
  const available = block.size + (following.isFree ? following.size : 0);
  if (payloadSize > MAX_ALLOCATION || size > available) return false;
  if (size > block.size && !mayUse(size - block.size)) return false;
  if (following.isFree) removeFree(following);
  if (size < block.size) wipeIfAsked(changetype<usize>(block) + size, block.size - size);
  heap.used -= block.size;
  occupy(block, size, available, block.word & 15);
  return true;
}
