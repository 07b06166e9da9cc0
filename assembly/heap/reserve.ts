// Memory that is kept back for what cannot fail: leaving compiled code, and suspending a native.
//
// It is handed to the heap a piece at a time. Until every piece has been taken back, no other allocation gets a block
// and no compiled code is entered. It does not count as used.
//
// A large heap has a loan on top of that. The script gets it with its first MemoryError, to handle or report that.

import { Block, BLOCK_HEADER_SIZE, claimedPages, Contents, heap, returnBlock, takeBlock } from "./blocks";
import { Interrupt, requestInterrupt } from "./interrupts";
import { staticData } from "./static-data";

/** A small heap can be counted on to grow, and is copied by forks and snapshots. */
const SMALL_RESERVE: usize = 64 << 10;
const LARGE_HEAP_PAGES = 4096;
/** Nested natives can go on suspending for ever, so a script that leaves less than this is made to unwind. */
const LOW_RESERVE: usize = 4 << 20;
/** The rest is enough for the frames of a full stack of compiled code: see jit/units.ts. */
const LARGE_RESERVE: usize = LOW_RESERVE + (16 << 20);
const RESERVE_PIECE: usize = 256 << 10;
const LOAN: usize = 4 << 20;

@unmanaged
class Reserve {
  /** The pieces are chained by `next`. */
  first: Block | null;
  size: usize;
  /** How much of the heap was in use when the loan was made, or 0 if there is none. */
  usedAtLoan: usize;
  isHeapFull: bool;
  /** What cannot fail is under way. */
  isOpen: bool;
}

export const reserve = staticData<Reserve>();

/** For a block that is in use. No other block of bytes links to itself. */
export function isReservePiece(block: Block): bool {
  return block.contents == Contents.Bytes && block.previous == block;
}

@inline
function wantedSize(): usize {
  return claimedPages() < LARGE_HEAP_PAGES ? SMALL_RESERVE : LARGE_RESERVE + (reserve.usedAtLoan ? 0 : LOAN);
}

@cold
function takePieces(): bool {
  const limit = heap.limit;
  heap.limit = usize.MAX_VALUE;
  while (reserve.size < wantedSize()) {
    const piece = takeBlock(min(wantedSize() - reserve.size, RESERVE_PIECE) - BLOCK_HEADER_SIZE, 16, Contents.Bytes);
    if (!piece) break;
    piece.next = reserve.first;
    piece.previous = piece;
    reserve.first = piece;
    reserve.size += piece.size;
    heap.used -= piece.size;
  }
  heap.limit = limit;
  return reserve.size >= wantedSize();
}

/** Fails if the reserve cannot be made whole. */
@inline
export function refillReserve(): bool {
  return reserve.size >= wantedSize() || takePieces();
}

export function isReserveLow(): bool {
  return claimedPages() >= LARGE_HEAP_PAGES && !refillReserve() && reserve.size < LOW_RESERVE;
}

/** For a reserve that is low: whether the script has gone on spending it. */
@inline
export function isReserveNearlyGone(): bool {
  return reserve.size < LOW_RESERVE >> 1;
}

/** Ask before taking or growing a block. */
export function mayTakeBlock(): bool {
  if (<u64>heap.used + 2 * LOAN < <u64>reserve.usedAtLoan) reserve.usedAtLoan = 0;
  return reserve.isOpen || refillReserve();
}

/** As `takeBlock`, but it leaves the reserve whole. */
export function takeUnreservedBlock(payloadSize: usize, alignment: usize, flags: u32): Block | null {
  const block = mayTakeBlock() ? takeBlock(payloadSize, alignment, flags) : null;
  reserve.isHeapFull = !block && !heap.wasRefused && payloadSize <= LOAN;
  return block;
}

/** For a MemoryError that the script is going to see. After any other failure it would just go on filling the heap. */
export function lendIfFull(): void {
  if (!reserve.isHeapFull || reserve.usedAtLoan) return;
  reserve.usedAtLoan = heap.used;
  while (reserve.size > wantedSize()) spendReserve();
}

/** Gives a piece to the heap. */
export function spendReserve(): void {
  const piece = reserve.first;
  if (!piece) unreachable();
  reserve.first = piece!.next;
  reserve.size -= piece!.size;
  heap.used += piece!.size;
  returnBlock(piece!);
  // Compiled code needs memory to be left, so it is left while there is some.
  requestInterrupt(Interrupt.Deoptimize);
}
