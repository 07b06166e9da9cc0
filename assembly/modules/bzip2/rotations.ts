// The Burrows-Wheeler sort. Each round sorts the rotations that still tie by a prefix twice as long.

import { spendFuel } from "../../eval/fuel";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { addToWordAt, setWordAt, wordAt } from "./huffman";
import { Status } from "../../object/declarations";

const PREFIX_SIZE = 4;
const FEW = 48;

/** An entry is a key above a position. `spare` is as long as the entries, and `counts` has 256 words. */
function sortEntries(entries: usize, size: usize, spare: usize, counts: usize): void {
  if (size <= 8 * FEW) {
    for (let offset: usize = 8; offset < size; offset += 8) {
      const entry = load<u64>(entries + offset);
      let place = entries + offset;
      for (; place > entries && load<u64>(place - 8) > entry; place -= 8) store<u64>(place, load<u64>(place - 8));
      store<u64>(place, entry);
    }
    return;
  }
  let varying: u64 = 0;
  for (let offset: usize = 8; offset < size; offset += 8) varying |= load<u64>(entries) ^ load<u64>(entries + offset);
  for (let digit: usize = 4; digit < 8; digit++) {
    if (!((varying >> (<u64>(digit << 3))) & 255)) continue;
    zeroWords(counts, 4 * 256);
    for (let offset = digit; offset < size; offset += 8) addToWordAt(counts, load<u8>(entries + offset), 8);
    for (let byte = 255, start = <u32>size; start; byte--) setWordAt(counts, byte, (start -= wordAt(counts, byte)));
    for (let offset: usize = 0; offset < size; offset += 8) {
      const byte = <i32>load<u8>(entries + offset + digit);
      store<u64>(spare + wordAt(counts, byte), load<u64>(entries + offset));
      addToWordAt(counts, byte, 8);
    }
    copyBytes(entries, spare, size);
  }
}

/** The room that `sortRotations` needs. */
export function rotationWorkSize(length: i32): i32 {
  return 24 * length + 4 * 256 + 16;
}

/** Leaves where each rotation starts, in their order, in every other word of `entries`. */
export function sortRotations(block: usize, length: i32, entries: usize): Status {
  const spare = entries + 8 * length;
  // For each position, where the rotations that tie with its own begin in the order.
  const ranks = spare + 8 * length;
  const counts = ranks + 4 * length;
  // A ring of the start and end of each range that ties. No two overlap.
  const ties = counts + 4 * 256;
  const ringSize = (length & ~1) + 4;
  for (let index = 0, prefix: u32 = 0; index < length + PREFIX_SIZE - 1; index++) {
    prefix = (prefix << 8) | load<u8>(block + (index < length ? index : index % length));
    const position = index - (PREFIX_SIZE - 1);
    if (position >= 0) store<u64>(entries + 8 * position, ((<u64>prefix) << 32) | position);
  }
  setWordAt(ties, 0, 0);
  setWordAt(ties, 1, length);
  for (let span = 0, head = 0, tail = 2; span < length && head != tail; span = max(2 * span, PREFIX_SIZE)) {
    for (const stop = tail; head != stop; head = head + 2 < ringSize ? head + 2 : 0) {
      const start = <i32>wordAt(ties, head);
      const end = <i32>wordAt(ties, head + 1);
      if (!spendFuel(3 * (end - start))) return false;
      for (let index = start; span && index < end; index++) {
        const later = <i32>wordAt(entries, 2 * index) + span;
        setWordAt(entries, 2 * index + 1, wordAt(ranks, later < length ? later : later - length));
      }
      sortEntries(entries + 8 * start, 8 * (end - start), spare, counts);
      for (let first = start, index = start; first < end; first = index) {
        const key = wordAt(entries, 2 * first + 1);
        for (; index < end && wordAt(entries, 2 * index + 1) == key; index++) {
          setWordAt(ranks, wordAt(entries, 2 * index), first);
        }
        if (index - first == 1) continue;
        setWordAt(ties, tail, first);
        setWordAt(ties, tail + 1, index);
        tail = tail + 2 < ringSize ? tail + 2 : 0;
      }
    }
  }
  return true;
}
