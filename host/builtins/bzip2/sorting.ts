// The Burrows-Wheeler sort.
import { accumulate } from "./format.ts";

/** Where each rotation of the block starts, in their order. Every round doubles the prefix that they are sorted by. */
export function sortRotations(block: Uint8Array): Int32Array {
  const { length } = block;
  const order = new Int32Array(length);
  const starts = new Int32Array(Math.max(length, 256));
  let ranks = Int32Array.from(block);
  let spare = order.map((_, index) => index);
  for (let span = 0, classes = 0; classes < length && span < length; span = span * 2 || 1) {
    // Stepping back by the span gives the rotations in the order of their second halves.
    for (let index = 0; span && index < length; index++) spare[index] = (order[index] + length - span) % length;
    starts.fill(0);
    for (let index = 0; index < length; index++) starts[ranks[index]]++;
    accumulate(starts);
    for (let index = 0; index < length; index++) order[starts[ranks[spare[index]]]++] = spare[index];
    classes = 0;
    for (let index = 0, lastHead = -1, lastTail = -1; index < length; index++) {
      const head = ranks[order[index]];
      const tail = ranks[(order[index] + span) % length];
      if (head !== lastHead || tail !== lastTail) classes++;
      spare[order[index]] = classes - 1;
      lastHead = head;
      lastTail = tail;
    }
    [ranks, spare] = [spare, ranks];
  }
  return order;
}
