// What reading and writing bzip2 share. A block is run-length coded, sorted, moved to front, and Huffman coded.

/** "BZh". */
export const SIGNATURE = 0x425a68;
/** Each in two halves of 24 bits. */
export const BLOCK_MARK = [0x314159, 0x265359];
export const END_MARK = [0x177245, 0x385090];
export const BYTES_PER_LEVEL = 100_000;
/** How many symbols in a row use one Huffman table. */
export const GROUP_SIZE = 50;
export const MAX_TABLES = 6;
export const MAX_CODE_LENGTH = 20;
/** This many equal bytes are followed by a count of further ones. */
export const RUN_LENGTH = 4;

const CHECKSUMS = Int32Array.from({ length: 256 }, (_, byte) => {
  let sum = byte << 24;
  for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum < 0 ? 0x04c11db7 : 0);
  return sum;
});

/** A block's checksum starts at -1, and is inverted at the end. */
export const addToChecksum = (sum: number, byte: number): number => (sum << 8) ^ CHECKSUMS[(sum >>> 24) ^ byte];
export const combineChecksums = (stream: number, block: number): number => ((stream << 1) | (stream >>> 31)) ^ block;

export function moveToFront(order: Uint8Array, place: number): number {
  const value = order[place];
  if (place > 64) order.copyWithin(1, 0, place);
  else for (; place; place--) order[place] = order[place - 1];
  return (order[0] = value);
}

/** The canonical Huffman code of each symbol. */
export function codesFor(lengths: Uint8Array): number[] {
  const next = new Array<number>(MAX_CODE_LENGTH + 2).fill(0);
  for (const length of lengths) next[length + 1]++;
  for (let length = 1; length <= MAX_CODE_LENGTH; length++) next[length] = 2 * (next[length - 1] + next[length]);
  const codes = [];
  for (const length of lengths) codes.push(next[length]++);
  return codes;
}

/** The array itself if it has room for `length` items, or else a longer copy, up to `most`. */
export function withRoom<Items extends Uint8Array | Int32Array>(items: Items, length: number, most: number): Items {
  if (length <= items.length) return items;
  const longer = new (items.constructor as new (length: number) => Items)(Math.min(4 * length, most));
  longer.set(items);
  return longer;
}
