// What reading and writing bzip2 share. A block is run-length coded, sorted, moved to front, and Huffman coded.

import { staticData } from "../../heap/static-data";
import { setWordAt, wordAt } from "./huffman";
import { Status } from "../../object/declarations";
import { allocateBytes } from "../../object/memory";

/** "BZh0", to which the level is added. */
export const BZIP_SIGNATURE = 0x425a6830;
export const BZIP_BLOCK_MARK: u64 = 0x314159265359;
export const BZIP_END_MARK: u64 = 0x177245385090;
export const BYTES_PER_BZIP_LEVEL = 100_000;
/** How many symbols in a row use one Huffman table. */
export const BZIP_GROUP_SIZE = 50;
export const MAX_BZIP_TABLES = 6;
/** This many equal bytes are followed by a count of further ones. */
export const BZIP_RUN_LENGTH = 4;

@unmanaged
class BzipChecksums {
  /** A word for each byte, made at first use. */
  table: usize;
}

const bzipChecksums = staticData<BzipChecksums>();

export function prepareBzipChecksums(): Status {
  if (bzipChecksums.table) return true;
  const table = allocateBytes(4 * 256);
  for (let byte = 0; table && byte < 256; byte++) {
    let sum = byte << 24;
    for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum < 0 ? 0x04c11db7 : 0);
    setWordAt(table, byte, sum);
  }
  bzipChecksums.table = table;
  return table != 0;
}

/** A block's checksum starts with all bits set, and is inverted at the end. */
@inline
export function addToBzipChecksum(sum: u32, byte: i32): u32 {
  return (sum << 8) ^ wordAt(bzipChecksums.table, (sum >> 24) ^ byte);
}

/** The order has room for at least 16 bytes. */
export function moveToFront(order: usize, place: i32): i32 {
  const byte = load<u8>(order + place);
  for (; place >= 16; place -= 16) v128.store(order + place - 15, v128.load(order + place - 16));
  const old = v128.load(order);
  const moved = i8x16.shuffle(old, i8x16.splat(byte), 16, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14);
  const isKept = i8x16.gt_s(i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15), i8x16.splat(<i8>place));
  v128.store(order, v128.bitselect(old, moved, isKept));
  return byte;
}
