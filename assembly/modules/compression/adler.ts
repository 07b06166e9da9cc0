import { chargeForScan } from "../../eval/limits";
import { Owned, Value } from "../../heap/references";
import { Checksum } from "../binascii/module";
import { defineModule } from "../../object/declarations";
import { tagInt } from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";

/** Compression in the zlib, gzip and raw deflate formats, and their checksums. */
export const zlibModule = defineModule("zlib");

const ADLER_MODULUS: u32 = 65521;
/** The most bytes that the sums can take without overflow. */
const ADLER_RUN: usize = 5552;

@inline
function sumOfLanes(words: v128): u32 {
  const halves = i32x4.add(words, i32x4.shuffle(words, words, 2, 3, 0, 1));
  return i32x4.extract_lane(halves, 0) + i32x4.extract_lane(halves, 1);
}

export function adlerOf(earlier: u32, data: usize, size: i32): u32 {
  chargeForScan(size);
  const end = data + size;
  let low: u32 = (earlier & 0xffff) % ADLER_MODULUS;
  let high: u32 = (earlier >> 16) % ADLER_MODULUS;
  for (let address = data; address < end;) {
    const stop = address + min(end - address, ADLER_RUN);
    // Each byte of a block adds to the high sum once for itself and once for each byte after it.
    let lows = i32x4.replace_lane(i32x4.splat(0), 0, low);
    let highs = i32x4.replace_lane(i32x4.splat(0), 0, high);
    for (; address + 16 <= stop; address += 16) {
      const first = i32x4.dot_i16x8_s(v128.load8x8_u(address), i16x8(16, 15, 14, 13, 12, 11, 10, 9));
      const second = i32x4.dot_i16x8_s(v128.load8x8_u(address, 8), i16x8(8, 7, 6, 5, 4, 3, 2, 1));
      highs = i32x4.add(i32x4.add(highs, i32x4.shl(lows, 4)), i32x4.add(first, second));
      lows = i32x4.add(lows, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(v128.load(address))));
    }
    low = sumOfLanes(lows);
    high = sumOfLanes(highs);
    for (; address < stop; address++) {
      low += <u32>load<u8>(address);
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return (high << 16) | low;
}

/** Give the Adler-32 checksum of some bytes, going on from an earlier one. */
@method("adler32")
function adler32(data: Value, value: Checksum = 1): Owned {
  using view = acquireBytes(data);
  return view ? tagInt(adlerOf(value, view.data, view.length)) : 0;
}
