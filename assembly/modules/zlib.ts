import { spendFuel } from "../eval/fuel";
import { chargeForScan } from "../eval/limits";
import { Owned, retain, Value } from "../heap/references";
import { Checksum } from "./binascii/module";
import { HOST_PIECE_SIZE } from "./host-objects";
import { defineModule } from "../object/declarations";
import { None } from "../object/value";
import { hostTakeReply, STEPS_PER_HOST_CALL } from "../system/host";
import { acquireBytes } from "../types/bytes/buffer";
import { newBytes } from "../types/bytes/bytes";
import { newUnsignedInt } from "../types/int/int";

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

/** Give the Adler-32 checksum of some bytes, going on from an earlier one. */
@method("adler32")
function adler32(data: Value, value: Checksum = 1): Owned {
  using view = acquireBytes(data);
  if (!view) return 0;
  chargeForScan(view.length);
  const end = view.data + view.length;
  let low: u32 = (value & 0xffff) % ADLER_MODULUS;
  let high: u32 = (value >> 16) % ADLER_MODULUS;
  for (let address = view.data; address < end;) {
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
  return newUnsignedInt(<u64>((high << 16) | low));
}

/** Gives the size of the reply that it has ready, or -1 to decline. See host/builtins/zlib/whole.ts. */
@external("krait", "codeWhole")
declare function hostCodeWhole(data: usize, size: i32, deflates: bool, level: i32, windowBits: i32): i32;

/** Return all that short data is compressed or decompressed to, or None if it needs a stream. */
@method("_whole")
function codeWhole(data: Value, deflates: bool, level: i32, windowBits: i32): Owned {
  using view = acquireBytes(data);
  if (!view) return 0;
  if (view.length > HOST_PIECE_SIZE) return None;
  const size = hostCodeWhole(view.data, view.length, deflates, level, windowBits);
  if (size < 0) return None;
  using coded = newBytes(size);
  if (!coded) return 0;
  hostTakeReply(coded.data);
  return spendFuel(STEPS_PER_HOST_CALL + size + (deflates ? 4 : 1) * view.length) ? retain(coded.value) : 0;
}
