// UTF-16 and UTF-32, which differ in the size of a code unit. An order is -1 for little-endian, 1 for big-endian, and 0
// for "as the byte order mark says".

import { encodedPair, orStrict } from "./functions";
import { Decoder, Encoder, isSurrogateCode, newDecoder, newEncoder } from "./recovery";
import { codecsModule } from "./registry";
import { copyBytes } from "../heap/bytes";
import { Value } from "../heap/references";
import { Status, Truth } from "../object/declarations";
import { tagInt } from "../object/value";
import { acquireBytes } from "../types/bytes/buffer";
import { BytesBuilder } from "../types/bytes/builder";
import { newBytes, PyBytes } from "../types/bytes/bytes";
import { narrowString } from "../types/str/methods";
import { MAX_CODE_POINT, newString, PyStr } from "../types/str/string";
import { characterAt, copyRun, putCharacter } from "../types/text/characters";
import { PyTuple, tupleOf } from "../types/tuple/tuple";

const BYTE_ORDER_MARK: u32 = 0xfeff;

@inline
export function loadCodeUnit(address: usize, size: i32, isBigEndian: bool): u32 {
  if (size == 2) return isBigEndian ? bswap<u16>(load<u16>(address)) : load<u16>(address);
  return isBigEndian ? bswap<u32>(load<u32>(address)) : load<u32>(address);
}

export function addCodeUnit(output: BytesBuilder, unit: u32, size: i32, isBigEndian: bool): void {
  const target = output.extend(size);
  if (!target) return;
  if (size == 2) store<u16>(target, isBigEndian ? bswap<u16>(<u16>unit) : <u16>unit);
  else store<u32>(target, isBigEndian ? bswap<u32>(unit) : unit);
}

@inline
export function highSurrogateOf(character: u32): u32 {
  return 0xd7c0 + (character >> 10);
}

@inline
export function lowSurrogateOf(character: u32): u32 {
  return 0xdc00 | (character & 0x3ff);
}

/** The character that two code units stand for, or 0 if they are not a pair. */
export function joinSurrogatePair(high: u32, low: u32): u32 {
  return high - 0xd800 < 0x400 && low - 0xdc00 < 0x400 ? ((high - 0xd7c0) << 10) | (low & 0x3ff) : 0;
}

function wideEncodingName(size: i32, order: i32): PyStr {
  if (size == 2) return !order ? "utf-16" : order < 0 ? "utf-16-le" : "utf-16-be";
  return !order ? "utf-32" : order < 0 ? "utf-32-le" : "utf-32-be";
}

function writeWide(encoder: Encoder, character: u32): Truth {
  if (isSurrogateCode(character)) return 0;
  const isPair = encoder.unitSize == 2 && character > 0xffff;
  if (isPair) addCodeUnit(encoder.output, highSurrogateOf(character), 2, encoder.setting > 0);
  addCodeUnit(encoder.output, isPair ? lowSurrogateOf(character) : character, encoder.unitSize, encoder.setting > 0);
  return 1;
}

/** Whether each little-endian unit of `1 << shift` bytes is a character by itself. */
function arePlainUnits(data: usize, count: i32, shift: i32): bool {
  let index = 0;
  for (; shift == 1 && index + 8 <= count; index += 8) {
    const tops = i16x8.shr_u(v128.load(data + (index << 1)), 11);
    if (v128.any_true(i16x8.eq(tops, i16x8.splat(<i16>(0xd800 >> 11))))) return false;
  }
  for (; index < count; index++) {
    const unit = characterAt(data, shift, index);
    if (isSurrogateCode(unit) || unit > MAX_CODE_POINT) return false;
  }
  return true;
}

export function encodeToUnits(text: PyStr, errors: PyStr, size: i32, order: i32): PyBytes | null {
  const shift = <i32>text.shift;
  if (order <= 0 && shift <= size >> 1 && (!shift || arePlainUnits(text.data, text.length, shift))) {
    const markSize = order ? 0 : size;
    const bytes = newBytes(<i64>text.length * size + markSize);
    if (!bytes) return null;
    if (!order) putCharacter(bytes.data, size >> 1, 0, BYTE_ORDER_MARK);
    copyRun(bytes.data + markSize, size >> 1, text.data, shift, text.length);
    return bytes;
  }
  using encoder = newEncoder(wideEncodingName(size, order), text, errors, size);
  if (!encoder) return null;
  encoder.setting = order;
  if (!order) writeWide(encoder, BYTE_ORDER_MARK);
  return encoder.run(writeWide, "surrogates not allowed");
}

function encodeWide(text: PyStr, errors: PyStr | null, size: i32, order: i32): PyTuple | null {
  return encodedPair(encodeToUnits(text, orStrict(errors), size, order), text);
}

/** Deals with a UTF-16 surrogate that has a whole unit after it, or that cannot begin a pair. */
function decodeSurrogate(decoder: Decoder, unit: u32, isBigEndian: bool): Status {
  const start = decoder.position;
  if (unit >= 0xdc00) return decoder.recover(start, start + 2, "illegal encoding");
  const character = joinSurrogatePair(unit, loadCodeUnit(decoder.data + start + 2, 2, isBigEndian));
  if (!character) return decoder.recover(start, start + 2, "illegal UTF-16 surrogate");
  decoder.output.addCharacter(character);
  decoder.position += 4;
  return true;
}

function decodeUnits(decoder: Decoder, size: i32, isBigEndian: bool, isFinal: bool): PyStr | null {
  const first = decoder.data + decoder.position;
  const count = (decoder.length - decoder.position) / size;
  if (!isBigEndian && count && decoder.length % size == 0 && arePlainUnits(first, count, size >> 1)) {
    const text = newString(count, size == 2 ? 0xffff : MAX_CODE_POINT);
    if (!text) return null;
    copyBytes(text.data, first, count * size);
    decoder.position = decoder.length;
    return narrowString(text);
  }
  decoder.output.reserve(count, 0);
  while (decoder.position < decoder.length) {
    const start = decoder.position;
    const available = decoder.length - start;
    const unit: u32 = available < size ? 0 : loadCodeUnit(decoder.data + start, size, isBigEndian);
    let isRepaired = true;
    if (available < size || (size == 2 && unit - 0xd800 < 0x400 && available < 4)) {
      if (!isFinal) break;
      isRepaired = decoder.recover(start, decoder.length, unit ? "unexpected end of data" : "truncated data");
    } else if (unit > MAX_CODE_POINT) {
      isRepaired = decoder.recover(start, start + 4, "code point not in range(0x110000)");
    } else if (!isSurrogateCode(unit)) {
      decoder.output.addCharacter(unit);
      decoder.position += size;
    } else if (size == 2) {
      isRepaired = decodeSurrogate(decoder, unit, isBigEndian);
    } else {
      isRepaired = decoder.recover(start, start + 4, "code point in surrogate code point range(0xd800, 0xe000)");
    }
    if (!isRepaired) return null;
  }
  return decoder.take();
}

export function decodeWide(
  data: Value,
  errors: PyStr | null,
  size: i32,
  order: i32,
  isFinal: bool,
  tellsOrder: bool = false,
): PyTuple | null {
  using view = acquireBytes(data);
  if (!view) return null;
  let start = 0;
  if (!order && view.length >= size) {
    if (loadCodeUnit(view.data, size, false) == BYTE_ORDER_MARK) order = -1;
    else if (loadCodeUnit(view.data, size, true) == BYTE_ORDER_MARK) order = 1;
    if (order) start = size;
  }
  using decoder = newDecoder(wideEncodingName(size, order == 1 ? 1 : -1), view.data, view.length, orStrict(errors));
  if (!decoder) return null;
  decoder.position = start;
  using text = decodeUnits(decoder, size, order == 1, isFinal);
  if (!text) return null;
  return tupleOf(text.value, tagInt(isFinal ? view.length : decoder.position), tellsOrder ? tagInt(order) : 0);
}

/** Encode as UTF-16, with a byte order mark unless an order is given. */
@method("utf_16_encode", codecsModule)
function encodeUtf16(str: PyStr, errors: PyStr | null = null, byteorder: i32 = 0): PyTuple | null {
  return encodeWide(str, errors, 2, byteorder);
}

/** Encode as little-endian UTF-16. */
@method("utf_16_le_encode", codecsModule)
function encodeUtf16Little(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodeWide(str, errors, 2, -1);
}

/** Encode as big-endian UTF-16. */
@method("utf_16_be_encode", codecsModule)
function encodeUtf16Big(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodeWide(str, errors, 2, 1);
}

/** Decode UTF-16 in the order of its byte order mark. */
@method("utf_16_decode", codecsModule)
function decodeUtf16(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 2, 0, final);
}

/** Decode little-endian UTF-16. */
@method("utf_16_le_decode", codecsModule)
function decodeUtf16Little(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 2, -1, final);
}

/** Decode big-endian UTF-16. */
@method("utf_16_be_decode", codecsModule)
function decodeUtf16Big(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 2, 1, final);
}

/** Decode UTF-16, and give the byte order too. */
@method("utf_16_ex_decode", codecsModule)
function decodeUtf16WithOrder(
  data: Value,
  errors: PyStr | null = null,
  byteorder: i32 = 0,
  final: bool = false,
): PyTuple | null {
  return decodeWide(data, errors, 2, byteorder, final, true);
}

/** Encode as UTF-32, with a byte order mark unless an order is given. */
@method("utf_32_encode", codecsModule)
function encodeUtf32(str: PyStr, errors: PyStr | null = null, byteorder: i32 = 0): PyTuple | null {
  return encodeWide(str, errors, 4, byteorder);
}

/** Encode as little-endian UTF-32. */
@method("utf_32_le_encode", codecsModule)
function encodeUtf32Little(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodeWide(str, errors, 4, -1);
}

/** Encode as big-endian UTF-32. */
@method("utf_32_be_encode", codecsModule)
function encodeUtf32Big(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodeWide(str, errors, 4, 1);
}

/** Decode UTF-32 in the order of its byte order mark. */
@method("utf_32_decode", codecsModule)
function decodeUtf32(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 4, 0, final);
}

/** Decode little-endian UTF-32. */
@method("utf_32_le_decode", codecsModule)
function decodeUtf32Little(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 4, -1, final);
}

/** Decode big-endian UTF-32. */
@method("utf_32_be_decode", codecsModule)
function decodeUtf32Big(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  return decodeWide(data, errors, 4, 1, final);
}

/** Decode UTF-32, and give the byte order too. */
@method("utf_32_ex_decode", codecsModule)
function decodeUtf32WithOrder(
  data: Value,
  errors: PyStr | null = null,
  byteorder: i32 = 0,
  final: bool = false,
): PyTuple | null {
  return decodeWide(data, errors, 4, byteorder, final, true);
}
