// Base64 and uuencoding, which both spell three bytes as four digits.

import { chargeForScan } from "../../eval/limits";
import { Value } from "../../heap/references";
import { acquireAsciiArgument, binasciiError, binasciiModule } from "./module";
import { char } from "../../object/declarations";
import { raise } from "../../object/errors";
import { base64Digit, base64Value } from "../../types/bytes/base64";
import { acquireBytes, ByteView } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { newBytes, PyBytes } from "../../types/bytes/bytes";

/** The three bytes at a position as one number, with zeros past the end. */
@inline
function tripleAt(view: ByteView, index: i32): u32 {
  if (index + 4 <= view.length) return bswap(load<u32>(view.data + index)) >> 8;
  let triple = view.at(index) << 16;
  if (index + 1 < view.length) triple |= view.at(index + 1) << 8;
  return index + 2 < view.length ? triple | view.at(index + 2) : triple;
}

/** Write bytes as one line of base64. */
@method("b2a_base64", binasciiModule)
@keywordOnly("newline")
function toBase64(data: Value, newline: bool = true): PyBytes | null {
  using view = acquireBytes(data);
  const text = view ? newBytes(((<i64>view.length + 2) / 3) * 4 + <i64>newline) : null;
  if (!view || !text) return null;
  chargeForScan(view.length);
  let target = text.data;
  for (let index = 0; index < view.length; index += 3, target += 4) {
    const triple = tripleAt(view, index);
    const start = base64Digit(triple >> 18) | (base64Digit(triple >> 12) << 8);
    store<u32>(target, start | (base64Digit(triple >> 6) << 16) | (base64Digit(triple) << 24));
  }
  if (view.length % 3) store<u8>(target - 1, char("="));
  if (view.length % 3 == 1) store<u8>(target - 2, char("="));
  if (newline) store<u8>(target, 10);
  return text;
}

/** Read base64. Unless `strict_mode` is true, anything else in it is skipped. */
@method("a2b_base64", binasciiModule)
@keywordOnly("strictMode")
function fromBase64(data: Value, strictMode: bool = false): PyBytes | null {
  using view = acquireAsciiArgument(data);
  if (!view) return null;
  const length = view.length;
  using output = newBytesBuilder();
  const start = output.extend((length >> 2) * 3 + 4);
  if (!start) return null;
  chargeForScan(length);
  let target = start;
  let bits = 0;
  let digits = 0;
  let pads = 0;
  for (let index = 0; index < length; index++) {
    for (; !digits && !(pads && strictMode) && index + 4 < length; index += 4, target += 3) {
      const high = (base64Value(view.at(index)) << 18) | (base64Value(view.at(index + 1)) << 12);
      const triple = high | (base64Value(view.at(index + 2)) << 6) | base64Value(view.at(index + 3));
      if (triple < 0) break;
      store<u32>(target, bswap<u32>(triple << 8));
    }
    const value = base64Value(view.at(index));
    if (view.at(index) == char("=")) {
      pads++;
      if (!strictMode || (digits >= 2 && digits + pads <= 4)) continue;
      if (digits == 1) break;
      return raise(binasciiError, index ? "Excess padding not allowed" : "Leading padding not allowed");
    }
    if (strictMode && value < 0) return raise(binasciiError, "Only base64 data is allowed");
    if (value < 0) continue;
    if (strictMode && pads) {
      return raise(
        binasciiError,
        digits + pads == 4 ? "Excess data after padding" : "Discontinuous padding not allowed",
      );
    }
    pads = 0;
    bits = (bits << 6) | value;
    if (digits) store<u8>(target++, bits >> (6 - 2 * digits));
    digits = (digits + 1) & 3;
  }
  output.length = <i32>(target - start);
  if (digits > 1 && digits + pads < 4) return raise(binasciiError, "Incorrect padding");
  if (digits != 1) return output.take();
  const rule = "cannot be 1 more than a multiple of 4";
  return raise(
    binasciiError,
    `Invalid base64-encoded string: number of data characters (${(output.length / 3) * 4 + 1}) ${rule}`,
  );
}

function addUuDigit(output: BytesBuilder, bits: u32, usesBacktick: bool): void {
  output.addByte(usesBacktick && !(bits & 63) ? char("`") : char(" ") + (bits & 63));
}

/** Write up to 45 bytes as one uuencoded line. */
@method("b2a_uu", binasciiModule)
@keywordOnly("backtick")
function toUuencoded(data: Value, backtick: bool = false): PyBytes | null {
  using view = acquireBytes(data);
  if (!view) return null;
  if (view.length > 45) return raise(binasciiError, "At most 45 bytes at once");
  using output = newBytesBuilder(64);
  addUuDigit(output, view.length, backtick);
  for (let index = 0; index < view.length; index += 3) {
    for (let shift = 18; shift >= 0; shift -= 6) addUuDigit(output, tripleAt(view, index) >> shift, backtick);
  }
  return output.addByte(10).take();
}

/** Read one uuencoded line. */
@method("a2b_uu", binasciiModule)
function fromUuencoded(string: Value): PyBytes | null {
  using view = acquireAsciiArgument(string);
  if (!view) return null;
  if (!view.length) return raise(binasciiError, "Missing length byte");
  const size = <i32>((view.at(0) - char(" ")) & 63);
  using output = newBytesBuilder(size);
  let index = 1;
  for (let bits: u32 = 0, count = 0; output.bytes && output.length < size; index++) {
    // Trailing spaces may have been stripped, so what is missing counts as zero.
    const character: u32 = index < view.length ? view.at(index) : 10;
    const digit: u32 = character == 10 || character == 13 ? 0 : character - char(" ");
    if (digit > 64) return raise(binasciiError, "Illegal char");
    bits = (bits << 6) | (digit & 63);
    count += 6;
    if (count >= 8) output.addByte(bits >> (count -= 8));
  }
  for (; index < view.length; index++) {
    const extra = view.at(index);
    if (extra != char(" ") && extra != char("`") && extra != 10 && extra != 13)
      return raise(binasciiError, "Trailing garbage");
  }
  return output.take();
}
