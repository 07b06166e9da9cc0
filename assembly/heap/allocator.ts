// Allocation of any size. Failure gives 0 and sets no exception: see object/memory.ts for the forms that raise.

import { DEBUG } from "../generated/options";
import { BLOCK_HEADER_SIZE, blockOf, Contents, heap, resizeBlock, returnBlock } from "./blocks";
import { copyBytesInline } from "./bytes";
import { Interrupt, requestInterrupt } from "./interrupts";
import { allocateSmall, freeSmall, MAX_SMALL_SIZE, PageMark, pageMarkOf, pageOf, slotSizeFor } from "./pages";
import { mayTakeBlock, reserve, spendReserve, takeUnreservedBlock } from "./reserve";
import { staticData } from "./static-data";

const POISON: u8 = 0xdd;

/** What tools/stress/ asks of the debug build. */
@unmanaged
class Faults {
  allocations: u32;
  /** The numbers of the first and last allocations that are to fail. */
  firstFailure: u32;
  lastFailure: u32;
  collectsAlways: bool;
}

export const faults = staticData<Faults>();

function isFailureDue(): bool {
  if (faults.collectsAlways) requestInterrupt(Interrupt.Collect);
  if (reserve.isOpen) return false;
  faults.allocations++;
  return faults.allocations >= faults.firstFailure && faults.allocations <= faults.lastFailure;
}

@cold
function allocateLarge(size: usize, contents: Contents): usize {
  const block = takeUnreservedBlock(size, 16, contents);
  return block ? block.payload : 0;
}

@inline
export function tryAllocate(size: usize, contents: Contents): usize {
  if (DEBUG && isFailureDue()) return 0;
  const address = size <= MAX_SMALL_SIZE ? allocateSmall(size, contents) : allocateLarge(size, contents);
  if (DEBUG && address) memory.fill(address, POISON, size);
  return address;
}

/** For the runtime's own small records, which it cannot go on without. They may pass the memory limit. */
export function allocateFromReserve(size: usize): usize {
  const limit = heap.limit;
  const wasOpen = reserve.isOpen;
  heap.limit = usize.MAX_VALUE;
  reserve.isOpen = true;
  let address = tryAllocate(size, Contents.Bytes);
  for (; !address; address = tryAllocate(size, Contents.Bytes)) spendReserve();
  reserve.isOpen = wasOpen;
  heap.limit = limit;
  return address;
}

/** How many bytes an allocation really has. */
@inline
export function usableSize(address: usize): usize {
  return pageMarkOf(address) ? pageOf(address).slotSize : blockOf(address).size - BLOCK_HEADER_SIZE;
}

@inline
export function freeInline(address: usize): void {
  if (DEBUG && address) {
    memory.fill(address, POISON, usableSize(address));
    store<u64>(address, 0);
  }
  if (pageMarkOf(address)) freeSmall(address);
  else if (address) returnBlock(blockOf(address));
}

/** Frees an allocation, or does nothing for 0. */
export function free(address: usize): void {
  freeInline(address);
}

/** Changes an allocation's size, moving it if need be. On failure the old one stands. */
export function tryReallocate(address: usize, size: usize, contents: Contents): usize {
  if (!address) return tryAllocate(size, contents);
  const oldSize = usableSize(address);
  const isSmall = pageMarkOf(address) != PageMark.NoPage;
  const mayResize = !isSmall && size > MAX_SMALL_SIZE && (size <= oldSize || mayTakeBlock());
  if (isSmall ? slotSizeFor(size) == oldSize : mayResize && resizeBlock(blockOf(address), size)) return address;
  const moved = tryAllocate(size, contents);
  if (!moved) return size <= oldSize ? address : 0;
  copyBytesInline(moved, address, min(size, oldSize));
  freeInline(address);
  return moved;
}
