// What the host needs in order to copy an interpreter that has been running.

import { Block, blockOf, heap } from "../heap/blocks";

/** Where the unused part of the first free block after `address` starts, or 0. `address` is 0 or an earlier result. */
export function nextFreeRange(address: usize): usize {
  let block = address ? blockOf(address).following : changetype<Block>(heap.start);
  while (block.size && !block.isFree) block = block.following;
  return block.size ? block.payload : 0;
}
