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
  if (place > 16) order.copyWithin(1, 0, place);
  else for (; place; place--) order[place] = order[place - 1];
  return (order[0] = value);
}

/** The canonical Huffman code of each symbol. */
export function codesFor(lengths: Uint8Array): Int32Array {
  const codes = new Int32Array(lengths.length);
  for (let length = 1, next = 0; length <= MAX_CODE_LENGTH; length++, next *= 2) {
    for (let symbol = 0; symbol < lengths.length; symbol++) if (lengths[symbol] === length) codes[symbol] = next++;
  }
  return codes;
}
