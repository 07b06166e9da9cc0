// Canonical Huffman codes, packed from the highest bit of each byte.

import { zeroWords } from "../../heap/bytes";

export const MAX_HUFFMAN_SYMBOLS = 288;
const MAX_CODE_LENGTH = 20;
const MAX_QUICK_BITS = 10;
/** The room that `chooseCodeLengths` works in. */
export const HUFFMAN_WORK_SIZE = 16 * (MAX_HUFFMAN_SYMBOLS + 2);

/** A word for each length of code. */
const perLength = memory.data(4 * (MAX_CODE_LENGTH + 4), 8);

@inline
export function wordAt(words: usize, index: i32): u32 {
  return load<u32>(words + (index << 2));
}

@inline
export function setWordAt(words: usize, index: i32, word: u32): void {
  store<u32>(words + (index << 2), word);
}

@inline
export function addToWordAt(words: usize, index: i32, amount: i32): void {
  setWordAt(words, index, wordAt(words, index) + amount);
}

@inline
export function halfAt(halves: usize, index: i32): i32 {
  return load<u16>(halves + (index << 1));
}

@inline
export function setHalfAt(halves: usize, index: i32, half: i32): void {
  store<u16>(halves + (index << 1), half);
}

function countLengths(lengths: usize, count: i32): void {
  zeroWords(perLength, 4 * (MAX_CODE_LENGTH + 2));
  for (let symbol = 0; symbol < count; symbol++) addToWordAt(perLength, load<u8>(lengths + symbol), 1);
}

/** Gives each symbol a word: its code, above five bits for the length of that. */
export function assignCodes(codes: usize, lengths: usize, count: i32): void {
  countLengths(lengths, count);
  for (let length = 1, first: u32 = 0; length <= MAX_CODE_LENGTH; length++) {
    const next = (first + wordAt(perLength, length)) << 1;
    setWordAt(perLength, length, first);
    first = next;
  }
  for (let symbol = 0; symbol < count; symbol++) {
    const length: u32 = load<u8>(lengths + symbol);
    if (!length) continue;
    const code = wordAt(perLength, length);
    setWordAt(perLength, length, code + 1);
    setWordAt(codes, symbol, (code << 5) | length);
  }
}

/** A tree in the heap is its weight, then eight bits of height, then sixteen for its number. */
function sinkTree(heap: usize, size: i32, place: i32, tree: u64): void {
  for (let child = place << 1; child <= size; child <<= 1) {
    const address = heap + (child << 3);
    child += (<i32>(child < size)) & (<i32>(load<u64>(address, 8) >> 16 <= load<u64>(address) >> 16));
    const lighter = load<u64>(heap + (child << 3));
    if (tree >> 16 <= lighter >> 16) break;
    store<u64>(heap + (place << 3), lighter);
    place = child;
  }
  store<u64>(heap + (place << 3), tree);
}

/** Sets a byte of `lengths` for each word of `weights`. There are at least two, and none is 0. */
export function chooseCodeLengths(lengths: usize, weights: usize, count: i32, longest: i32, heap: usize): void {
  const joined = heap + 8 * (MAX_HUFFMAN_SYMBOLS + 2);
  const depths = joined + 4 * (MAX_HUFFMAN_SYMBOLS + 2);
  let size = count;
  for (let symbol = 0; symbol < count; symbol++) {
    store<u64>(heap + (symbol << 3), ((<u64>wordAt(weights, symbol)) << 24) | (<u64>symbol), 8);
  }
  for (let place = size >> 1; place; place--) sinkTree(heap, size, place, load<u64>(heap + (place << 3)));
  // The tree numbered `count + n` is made of those at `2n` and `2n + 1` in `joined`.
  let taken = 0;
  for (; size > 1; taken += 2) {
    const first = load<u64>(heap, 8);
    const moved = load<u64>(heap + (size << 3));
    sinkTree(heap, --size, 1, moved);
    const second = load<u64>(heap, 8);
    setHalfAt(joined, taken, <i32>first);
    setHalfAt(joined, taken + 1, <i32>second);
    const height = max(first & 0xff0000, second & 0xff0000) + 0x10000;
    sinkTree(heap, size, 1, (((first >> 24) + (second >> 24)) << 24) | height | (<u64>(count + (taken >> 1))));
  }
  zeroWords(perLength, 4 * (MAX_CODE_LENGTH + 2));
  store<u8>(depths + (taken >> 1) - 1, 0);
  let excess = 0;
  for (let index = taken - 1; index >= 0; index--) {
    const tree = halfAt(joined, index);
    const wanted = <i32>load<u8>(depths + (index >> 1)) + 1;
    const depth = min(wanted, longest);
    excess += wanted - depth;
    store<u8>(tree < count ? lengths + tree : depths + tree - count, depth);
    if (tree < count) addToWordAt(perLength, depth, 1);
  }
  if (!excess) return;
  // Each pair that lies too deep takes the place of its parent, and shares that of a shallower leaf.
  for (; excess > 0; excess -= 2) {
    let length = longest - 1;
    while (!wordAt(perLength, length)) length--;
    addToWordAt(perLength, length, -1);
    addToWordAt(perLength, length + 1, 2);
    addToWordAt(perLength, longest, -1);
  }
  for (let index = 0, length = longest; index < taken; index++) {
    const tree = halfAt(joined, index);
    if (tree >= count) continue;
    while (!wordAt(perLength, length)) length--;
    addToWordAt(perLength, length, -1);
    store<u8>(lengths + tree, length);
  }
}

const COUNTS: usize = 8;
const SYMBOLS: usize = COUNTS + 2 * (MAX_CODE_LENGTH + 4);
const QUICK: usize = SYMBOLS + 2 * MAX_HUFFMAN_SYMBOLS;
export const CODE_TABLE_SIZE: usize = QUICK + (2 << MAX_QUICK_BITS);
/** What no code stands for: a symbol that is past all others, and one bit long. */
export const NO_SYMBOL = (511 << 5) | 1;

//  0 quickBits | 4 longest | 8 how many codes have each length | 56 the symbols in the order of their codes | 632 quick
/** Finds symbols by their codes. An entry is a symbol, above five bits for the length of its code. */
@unmanaged
export class CodeTable {
  quickBits: i32;
  longest: i32;

  /** If there are more codes than their lengths have room for, the last ones are never found, as in bzip2. */
  fill(lengths: usize, count: i32): void {
    const table = changetype<usize>(this);
    countLengths(lengths, count);
    let unused = 1;
    let used = 0;
    let longest = 0;
    for (let length = 1; length <= MAX_CODE_LENGTH; length++) {
      const codes = <i32>wordAt(perLength, length);
      setHalfAt(table + COUNTS, length, codes);
      setWordAt(perLength, length, used);
      used += codes;
      unused = 2 * unused - codes;
      if (codes) longest = length;
    }
    for (let symbol = 0; symbol < count; symbol++) {
      const length = <i32>load<u8>(lengths + symbol);
      if (!length) continue;
      setHalfAt(table + SYMBOLS, wordAt(perLength, length), (symbol << 5) | length);
      addToWordAt(perLength, length, 1);
    }
    const bits = min(max(longest, 2), MAX_QUICK_BITS);
    this.quickBits = bits;
    this.longest = longest;
    if (unused || longest > bits) zeroWords(table + QUICK, 2 << bits);
    for (let index = 0, place = 0; index < used; index++) {
      const entry = halfAt(table + SYMBOLS, index);
      const length = entry & 31;
      if (length > bits || place >> bits) break;
      for (const end = place + (1 << (bits - length)); place < end; place++) setHalfAt(table + QUICK, place, entry);
    }
  }

  /** By the first `quickBits` of the input. It gives 0 if the code is longer. */
  @inline
  quick(start: u32): i32 {
    return load<u16>(changetype<usize>(this) + (start << 1), QUICK);
  }

  /** By the next 32 bits of the input, first bit highest. */
  search(bits: u32): i32 {
    const table = changetype<usize>(this);
    for (let length = 1, first = 0, index = 0; length <= this.longest; length++) {
      const codes = halfAt(table + COUNTS, length);
      const place = <i32>(bits >> (32 - length)) - first;
      if (place < codes) return halfAt(table + SYMBOLS, index + place);
      index += codes;
      first = (first + codes) << 1;
    }
    return NO_SYMBOL;
  }
}
