// What reading and writing deflate share (RFC 1950, 1951 and 1952).

import { crcOf } from "../binascii/module";
import { adlerOf } from "./adler";
import { MAX_HUFFMAN_SYMBOLS } from "./huffman";

export const enum Wrapper {
  None,
  Zlib,
  Gzip,
  /** For a reader that has yet to find out. */
  Either,
}

export const DEFLATE_METHOD = 8;
export const GZIP_MARK = 0x8b1f;
export const END_OF_BLOCK = 256;
export const LITERAL_SYMBOLS = 286;
export const DISTANCE_SYMBOLS = 30;
export const LENGTH_SYMBOLS = 19;
export const SHORTEST_MATCH = 3;
export const LONGEST_MATCH = 258;
/** The order in which a block's header gives the lengths of the codes for lengths. */
export const LENGTH_ORDER = memory.data<u8>([16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15]);

/** The fixed code's 288 symbols for literals are followed by its 32 for distances. */
export function fixedCodeLength(symbol: i32): i32 {
  return symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : symbol < MAX_HUFFMAN_SYMBOLS ? 8 : 5;
}

/** How many bits follow the symbol for a length, counting from the first such symbol. */
@inline
export function extraLengthBits(index: i32): i32 {
  return index == 28 ? 0 : max((index >> 2) - 1, 0);
}

@inline
export function extraDistanceBits(symbol: i32): i32 {
  return max((symbol >> 1) - 1, 0);
}

/** How many bits follow a symbol of the code for lengths. */
@inline
export function extraRepeatBits(symbol: i32): i32 {
  return symbol < 16 ? 0 : symbol == 18 ? 7 : symbol - 14;
}

/** `prepareCrc` must have succeeded, for gzip. */
export function addToChecksum(wrapper: Wrapper, sum: u32, data: usize, size: i32): u32 {
  return wrapper == Wrapper.Gzip ? crcOf(sum, data, size) : wrapper ? adlerOf(sum, data, size) : 0;
}
