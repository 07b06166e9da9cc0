// UTF-8, ASCII and Latin-1: the codecs that never go through the registry.

import { codecProgress, Encoder, isSurrogateCode, newDecoder, newEncoder } from "./recovery";
import { chargeForScan } from "../eval/limits";
import { copyBytesInline } from "../heap/bytes";
import { release } from "../heap/references";
import { char, Truth } from "../object/declarations";
import { errorOccurred } from "../object/errors";
import { BytesBuilder } from "../types/bytes/builder";
import { bytesFrom, newBytes, PyBytes, resizeFreshBytes } from "../types/bytes/bytes";
import { latin1Character, MAX_CODE_POINT, newString, newStringInline, PyStr } from "../types/str/string";
import { characterAt } from "../types/text/characters";

/** How many bytes at the start are ASCII. */
export function asciiPrefixLength(data: usize, size: i32): i32 {
  const limit = data + size;
  let address = data;
  for (; address + 64 <= limit; address += 64) {
    const near = v128.or(v128.load(address), v128.load(address, 16));
    if (i8x16.bitmask(v128.or(near, v128.or(v128.load(address, 32), v128.load(address, 48))))) break;
  }
  for (; address < limit; address += 16) {
    // Near the limit the load starts early, where there is always memory, rather than run past it.
    const from = min(address, limit - 16);
    const high = i8x16.bitmask(v128.load(from)) >> (<i32>(address - from));
    if (high) return <i32>(address - data) + ctz(high);
  }
  return size;
}

/** For bytes that are known to be ASCII. */
export function asciiString(data: usize, size: i32): PyStr | null {
  if (size <= 1) return size ? latin1Character(load<u8>(data)) : "";
  const text = newStringInline(size, 0);
  if (text) copyBytesInline(text.data, data, size);
  return text;
}

/** The size of the sequence that a byte begins, or 0 if it begins none. */
@inline
function sequenceSize(lead: u32): i32 {
  return lead < 0x80 ? 1 : lead < 0xc2 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : lead < 0xf5 ? 4 : 0;
}

/** The code point of a sequence of 2 to 4 bytes, surrogates included, or 0 if it is malformed. */
@inline
function readSequence(address: usize, size: i32): u32 {
  const lead = <u32>load<u8>(address);
  const second = (<u32>load<u8>(address, 1)) ^ 0x80;
  if (size == 2) return second < 0x40 ? ((lead & 0x1f) << 6) | second : 0;
  const third = (<u32>load<u8>(address, 2)) ^ 0x80;
  const start = ((lead & 0xf) << 12) | (second << 6) | third;
  if (size == 3) return (second | third) < 0x40 && start >= 0x800 ? start : 0;
  const fourth = (<u32>load<u8>(address, 3)) ^ 0x80;
  const character = (start << 6) | fourth;
  return (second | third | fourth) < 0x40 && character - 0x10000 < 0x100000 ? character : 0;
}

/** The surrogate that three bytes spell, or 0. */
export function readUtf8Surrogate(address: usize): u32 {
  const character = load<u8>(address) == 0xed ? readSequence(address, 3) : 0;
  return isSurrogateCode(character) ? character : 0;
}

/** Decodes into characters of type T, and says whether the input was well formed. */
function fillFromUtf8<T>(target: usize, data: usize, end: usize): bool {
  while (data < end) {
    const lead = <u32>load<u8>(data);
    if (lead < 0x80) {
      if (sizeof<T>() < 4 && data + 8 <= end && !(load<u64>(data) & 0x8080808080808080)) {
        if (sizeof<T>() == 1) store<u64>(target, load<u64>(data));
        else v128.store(target, v128.load8x8_u(data));
        data += 8;
        target += 8 * sizeof<T>();
        continue;
      }
      store<T>(target, <T>lead);
      data++;
    } else {
      const size = sequenceSize(lead);
      if (!size || data + size > end) return false;
      const character = readSequence(data, size);
      if (!character || isSurrogateCode(character)) return false;
      store<T>(target, <T>character);
      data += size;
    }
    target += sizeof<T>();
  }
  return true;
}

/** Gives null, with no exception unless memory ran out, if the input is not well formed. */
function decodeWellFormed(data: usize, size: i32): PyStr | null {
  chargeForScan(size);
  let index = asciiPrefixLength(data, size);
  if (index == size) return asciiString(data, size);
  // Every byte but a continuation begins a character, and the largest byte tells how wide the characters are.
  let length = index;
  let largestLanes = i8x16.splat(0);
  for (; index + 16 <= size; index += 16) {
    const block = v128.load(data + index);
    length += popcnt(i8x16.bitmask(i8x16.ge_s(block, i8x16.splat(-0x40))));
    largestLanes = i8x16.max_u(largestLanes, block);
  }
  let largest: u32 = 0;
  if (v128.any_true(i8x16.ge_u(largestLanes, i8x16.splat(-0x3c)))) largest = 0xc4;
  if (v128.any_true(i8x16.ge_u(largestLanes, i8x16.splat(-0x10)))) largest = 0xf0;
  for (; index < size; index++) {
    length += <i32>(load<i8>(data + index) >= -0x40);
    largest = max<u32>(largest, load<u8>(data + index));
  }
  using text = newString(length, largest < 0xc4 ? 0xff : largest < 0xf0 ? 0xffff : MAX_CODE_POINT);
  if (!text) return null;
  const end = data + size;
  if (text.shift == 0 && !fillFromUtf8<u8>(text.data, data, end)) return null;
  if (text.shift == 1 && !fillFromUtf8<u16>(text.data, data, end)) return null;
  if (text.shift == 2 && !fillFromUtf8<u32>(text.data, data, end)) return null;
  return text;
}

/** How many bytes at `address` could be the start of one well-formed sequence. It is at least 1. */
function plausibleSize(address: usize, available: i32): i32 {
  const lead = <u32>load<u8>(address);
  const most = min(sequenceSize(lead), available);
  if (most < 2) return 1;
  const second = <u32>load<u8>(address, 1);
  const least: u32 = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
  const greatest: u32 = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
  if (second < least || second > greatest) return 1;
  let size = 2;
  while (size < most && (load<u8>(address + size) & 0xc0) == 0x80) size++;
  return size;
}

/** The size without a last sequence that more input could complete. */
function completeUtf8Size(data: usize, size: i32): i32 {
  for (let tail = 1; tail <= min(size, 3); tail++) {
    const address = data + size - tail;
    const lead = <u32>load<u8>(address);
    if ((lead & 0xc0) == 0x80) continue;
    // A cut surrogate waits too, for the sake of `surrogatepass`.
    const isCut = sequenceSize(lead) > tail && (lead == 0xed || plausibleSize(address, tail) == tail);
    return isCut ? size - tail : size;
  }
  return size;
}

/** Unless `isFinal`, it leaves an incomplete tail: see `codecProgress.consumed`. */
export function decodeUtf8(data: usize, size: i32, errors: PyStr = "strict", isFinal: bool = true): PyStr | null {
  const complete = isFinal ? size : completeUtf8Size(data, size);
  codecProgress.consumed = complete;
  const text = decodeWellFormed(data, complete);
  if (text || errorOccurred()) return text;
  using decoder = newDecoder("utf-8", data, size, errors);
  if (!decoder) return null;
  while (decoder.position < decoder.length - (size - complete)) {
    const start = decoder.position;
    const address = decoder.data + start;
    const needed = sequenceSize(load<u8>(address));
    if (needed == 1) {
      decoder.copyAscii();
      continue;
    }
    const found = plausibleSize(address, decoder.length - start);
    if (found == needed) {
      decoder.output.addCharacter(readSequence(address, needed));
      decoder.position += needed;
      continue;
    }
    const cut = start + found == decoder.length ? "unexpected end of data" : "invalid continuation byte";
    if (!decoder.recover(start, start + found, needed ? cut : "invalid start byte")) return null;
  }
  return decoder.take();
}

@inline
function utf8SizeOf(character: u32): i32 {
  return 1 + <i32>(character >= 0x80) + <i32>(character >= 0x800) + <i32>(character >= 0x10000);
}

/** Gives the address after the sequence. */
@inline
function writeSequence(target: usize, character: u32): usize {
  if (character < 0x80) {
    store<u8>(target, character);
    return target + 1;
  }
  const last = character & 0x3f;
  if (character < 0x800) {
    store<u16>(target, 0x80c0 | (character >> 6) | (last << 8));
    return target + 2;
  }
  const middle = (character >> 6) & 0x3f;
  if (character < 0x10000) {
    store<u16>(target, 0x80e0 | (character >> 12) | (middle << 8));
    store<u8>(target, 0x80 | last, 2);
    return target + 3;
  }
  store<u32>(
    target,
    0x808080f0 | (character >> 18) | (((character >> 12) & 0x3f) << 8) | (middle << 16) | (last << 24),
  );
  return target + 4;
}

export function addUtf8Sequence(output: BytesBuilder, character: u32): void {
  const target = output.extend(utf8SizeOf(character));
  if (target) writeSequence(target, character);
}

function writeUtf8(encoder: Encoder, character: u32): Truth {
  if (isSurrogateCode(character)) return 0;
  addUtf8Sequence(encoder.output, character);
  return 1;
}

/** Gives null, with no exception unless memory ran out, if there is a surrogate. */
function encodeWellFormed<T>(text: PyStr): PyBytes | null {
  const bytes = newBytes(<i64>text.length * min<i64>(sizeof<T>() + 1, 4));
  if (!bytes) return null;
  const end = text.data + text.byteLength;
  let target = bytes.data;
  for (let source = text.data; source < end; source += sizeof<T>()) {
    const character = <u32>load<T>(source);
    if (sizeof<T>() < 4 && character < 0x80 && source + 8 * sizeof<T>() <= end) {
      const block = sizeof<T>() == 1 ? v128.load8x8_u(source) : v128.load(source);
      if (!v128.any_true(v128.and(block, i16x8.splat(-0x80)))) {
        store<i64>(target, i64x2.extract_lane(i8x16.narrow_i16x8_u(block, block), 0));
        target += 8;
        source += 7 * sizeof<T>();
        continue;
      }
    }
    if (sizeof<T>() > 1 && isSurrogateCode(character)) {
      release(bytes);
      return null;
    }
    target = writeSequence(target, character);
  }
  return resizeFreshBytes(bytes, target - bytes.data);
}

export function encodeUtf8(text: PyStr, errors: PyStr = "strict"): PyBytes | null {
  chargeForScan(text.length);
  if (text.isAscii) return bytesFrom(text.data, text.length);
  if (text.shift == 0) return encodeWellFormed<u8>(text);
  const bytes = text.shift == 1 ? encodeWellFormed<u16>(text) : encodeWellFormed<u32>(text);
  if (bytes || errorOccurred()) return bytes;
  using encoder = newEncoder("utf-8", text, errors);
  if (!encoder) return null;
  encoder.directLimit = 0x80;
  return encoder.run(writeUtf8, "surrogates not allowed");
}

export function decodeAscii(data: usize, size: i32, errors: PyStr = "strict"): PyStr | null {
  if (asciiPrefixLength(data, size) == size) return asciiString(data, size);
  using decoder = newDecoder("ascii", data, size, errors);
  if (!decoder) return null;
  while (decoder.position < decoder.length) {
    const start = decoder.position;
    if (decoder.at(start) < 0x80) decoder.copyAscii();
    else if (!decoder.recover(start, start + 1, "ordinal not in range(128)")) return null;
  }
  return decoder.take();
}

function writeBelowLimit(encoder: Encoder, character: u32): Truth {
  if (character >= encoder.directLimit) return 0;
  encoder.output.addByte(character);
  return 1;
}

/** Puts "?" for each character above the limit, or else leaves it out. */
function encodeLossily(limit: u32, text: PyStr, isReplacing: bool): PyBytes | null {
  const bytes = newBytes(text.length);
  if (!bytes) return null;
  chargeForScan(text.length);
  let target = bytes.data;
  for (let index = 0, length = text.length, shift = <i32>text.shift; index < length; index++) {
    const character = characterAt(text.data, shift, index);
    store<u8>(target, select<u32>(character, char("?"), character <= limit));
    target += (<usize>(character <= limit)) | (<usize>isReplacing);
  }
  return resizeFreshBytes(bytes, target - bytes.data);
}

function encodeUpTo(limit: u32, text: PyStr, errors: PyStr): PyBytes | null {
  if (text.widest <= limit) return bytesFrom(text.data, text.length);
  if (errors == "replace" || errors == "ignore") return encodeLossily(limit, text, errors == "replace");
  using encoder = newEncoder(limit == 0x7f ? "ascii" : "latin-1", text, errors);
  if (!encoder) return null;
  encoder.directLimit = limit + 1;
  return encoder.run(writeBelowLimit, limit == 0x7f ? "ordinal not in range(128)" : "ordinal not in range(256)");
}

export function encodeAscii(text: PyStr, errors: PyStr = "strict"): PyBytes | null {
  return encodeUpTo(0x7f, text, errors);
}

export function encodeLatin1(text: PyStr, errors: PyStr = "strict"): PyBytes | null {
  return encodeUpTo(0xff, text, errors);
}
