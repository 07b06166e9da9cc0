import { chargeForScan } from "../eval/limits";
import { Owned, Value } from "../heap/references";
import { Checksum } from "./binascii/module";
import { defineModule } from "../object/declarations";
import { acquireBytes } from "../types/bytes/buffer";
import { newUnsignedInt } from "../types/int/int";

/** Compression in the zlib, gzip and raw deflate formats, and their checksums. */
export const zlibModule = defineModule("zlib");

const ADLER_MODULUS: u32 = 65521;
/** The most bytes that the sums can take without overflow. */
const ADLER_RUN: usize = 5552;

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
    for (const stop = address + min(end - address, ADLER_RUN); address < stop; address++) {
      low += <u32>load<u8>(address);
      high += low;
    }
    low %= ADLER_MODULUS;
    high %= ADLER_MODULUS;
  }
  return newUnsignedInt(<u64>((high << 16) | low));
}
