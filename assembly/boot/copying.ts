// What the host needs in order to copy an interpreter's memory: the parts that hold nothing.

import { Block, BLOCK_IS_PAGE, blockOf, heap } from "../heap/blocks";
import { Page, pageMarkOf, pageOf } from "../heap/pages";
import { isReservePiece } from "../heap/reserve";

/** Where the part of a block starts that is neither in use nor on a list. */
function unusedPartOf(block: Block): usize {
  if (block.isFree || isReservePiece(block)) return block.payload;
  return block.word & BLOCK_IS_PAGE ? changetype<Page>(block).end : changetype<usize>(block.following);
}

export function endOfUnusedRange(start: usize): usize {
  return changetype<usize>((pageMarkOf(start) ? pageOf(start) : blockOf(start)).following);
}

/** Where the next unused range starts, or 0. `address` is 0 or an earlier result. */
export function nextUnusedRange(address: usize): usize {
  let block = changetype<Block>(address ? endOfUnusedRange(address) : heap.start);
  while (block.size && unusedPartOf(block) == changetype<usize>(block.following)) block = block.following;
  return block.size ? unusedPartOf(block) : 0;
}

/** Leaves nothing of dead objects in free memory. An image leaves out what is zero. */
export function wipeFreeBlocks(): void {
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    const unused = unusedPartOf(block);
    memory.fill(unused, 0, changetype<usize>(block.following) - unused);
    if (block.isFree || !(block.word & BLOCK_IS_PAGE)) continue;
    const page = changetype<Page>(block);
    for (let slot = page.firstFree; slot; slot = load<usize>(slot)) memory.fill(slot + 4, 0, page.slotSize - 4);
  }
}
