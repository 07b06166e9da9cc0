// Makes the boot image smaller. It leaves out what is zero, and memory that is never touched costs nothing.

import { Block, BLOCK_HEADER_SIZE, BLOCK_IS_PAGE, heap, PAGE_SIZE } from "../heap/blocks";
import { isCurrentPage, Page } from "../heap/pages";

/** The system's page. */
const CHUNK_SIZE: usize = 4096;

/**
 * Takes the free slots after the last used chunk off the page's list, for good. Such a page has fewer slots than its
 * countdown expects, so it is never taken for empty.
 */
function trimPage(page: Page): void {
  const size = page.slotSize;
  const end = page.firstSlot + page.capacity * size;
  // A byte for each slot, since a used one that holds bytes can look like a free one.
  const isFree = memory.data((<i32>PAGE_SIZE) >> 3);
  memory.fill(isFree, 0, PAGE_SIZE >> 3);
  for (let slot = page.firstFree; slot; slot = load<usize>(slot))
    store<bool>(isFree + (slot - page.firstSlot) / size, true);
  let count = <usize>page.capacity;
  while (count && load<bool>(isFree + count - 1)) count--;
  const kept = min((page.firstSlot + count * size + CHUNK_SIZE - 1) & ~(CHUNK_SIZE - 1), end);
  page.firstFree = 0;
  for (let slot = end - size; slot >= page.firstSlot; slot -= size) {
    if (!load<bool>(isFree + (slot - page.firstSlot) / size)) continue;
    memory.fill(slot, 0, size);
    if (slot + size > kept) continue;
    store<usize>(slot, page.firstFree);
    page.firstFree = slot;
  }
}

export function trimHeap(): void {
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    if (block.isFree) memory.fill(block.payload, 0, block.size - BLOCK_HEADER_SIZE);
    else if (block.word & BLOCK_IS_PAGE && isCurrentPage(changetype<Page>(block))) trimPage(changetype<Page>(block));
  }
}

/** Leaves nothing of dead objects in free memory, for a snapshot that is to be handed on. */
export function wipeFreeBlocks(): void {
  for (let block = changetype<Block>(heap.start); block.size; block = block.following) {
    if (block.isFree) memory.fill(block.payload, 0, block.size - BLOCK_HEADER_SIZE);
    if (block.isFree || !(block.word & BLOCK_IS_PAGE)) continue;
    const page = changetype<Page>(block);
    for (let slot = page.firstFree; slot; slot = load<usize>(slot)) memory.fill(slot + 4, 0, page.slotSize - 4);
  }
}
