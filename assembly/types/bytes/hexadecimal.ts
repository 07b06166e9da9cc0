import { chargeForScan } from "../../eval/limits";
import { Owned, retain, Value } from "../../heap/references";
import { call } from "../../object/calls";
import { char, Raised, showType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lengthOf } from "../../object/protocols";
import { isSubtype, PyType } from "../../object/type";
import { cast, hasType, MISSING, valueOf } from "../../object/value";
import { acquireBytes, ByteView, isBytesLike, lockBytes } from "./buffer";
import { byteArrayFrom, bytearrayType } from "./bytearray";
import { bytesFrom, bytesType, isBytes, newBytes, PyBytes } from "./bytes";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { memoryviewType } from "../memoryview/memoryview";
import { acquireAnyBytes } from "../memoryview/subscript";
import { isStr, newString, PyStr } from "../str/string";
import { isAsciiSpace } from "../text/characters";
import { isBetween } from "../text/split";

/** The value of a hexadecimal digit, or -1. */
@inline
export function hexNibbleOf(character: u32): i32 {
  if (character - char("0") < 10) return character - char("0");
  return (character | 0x20) - char("a") < 6 ? (character | 0x20) - char("a") + 10 : -1;
}

/** Writes two digits. `digits` is the sixteen to choose from. */
@inline
export function writeHexPair(target: usize, byte: u32, digits: PyStr = "0123456789abcdef"): void {
  store<u8>(target, load<u8>(digits.data + (byte >> 4)));
  store<u8>(target, load<u8>(digits.data + (byte & 15)), 1);
}

/** Decodes leading blocks of 16 digits, and returns how many digits that was. */
export function decodeHexBlocks(target: usize, source: usize, length: i32): i32 {
  let index = 0;
  for (; index + 16 <= length; index += 16) {
    const block = v128.load(source + index);
    const letters = isBetween(v128.or(block, i8x16.splat(0x20)), <u8>char("a"), <u8>char("f"));
    if (!i8x16.all_true(v128.or(letters, isBetween(block, <u8>char("0"), <u8>char("9"))))) break;
    const nibbles = i8x16.add(v128.and(block, i8x16.splat(15)), v128.and(letters, i8x16.splat(9)));
    const pairs = v128.and(v128.or(i16x8.shl(nibbles, 4), i16x8.shr_u(nibbles, 8)), i16x8.splat(0xff));
    v128.store64_lane(target + (index >> 1), i8x16.narrow_i16x8_u(pairs, pairs), 0);
  }
  return index;
}

function toHexSeparator(separator: Value, limit: u32): i32 {
  const length = lengthOf(separator);
  if (length < 0) return -1;
  if (length != 1) return raise(ValueError, "sep must be length 1.");
  if (!isStr(separator) && !isBytes(separator)) return raise(TypeError, "sep must be str or bytes.");
  if (cast<PyBytes>(separator).length != 1) return raise(ValueError, "sep must be length 1.");
  const character = isStr(separator) ? cast<PyStr>(separator).at(0) : cast<PyBytes>(separator).at(0);
  if (character > limit) return raise(ValueError, "sep must be ASCII.");
  return character;
}

/** Hexadecimal as str or bytes. The separator may be 0, and goes between groups counted from the right, or the left. */
export function toHexadecimal(source: ByteView, separator: Value, groupSize: i32, asBytes: bool): Owned {
  const mark = separator ? toHexSeparator(separator, asBytes ? 0xff : 0x7f) : 0;
  if (mark < 0) return 0;
  const size = source.length;
  const group = separator && groupSize && abs(<i64>groupSize) < <i64>size ? abs(groupSize) : size;
  const length = <i64>size * 2 + (group == size ? 0 : (size - 1) / group);
  const result = asBytes ? valueOf(newBytes(length)) : length ? valueOf(newString(length, 0)) : "".value;
  if (!result || !size) return result;
  let target = asBytes ? cast<PyBytes>(result).data : cast<PyStr>(result).data;
  chargeForScan(size);
  let untilMark = groupSize > 0 && group != size ? ((size - 1) % group) + 1 : group;
  let index = 0;
  for (
    const digits = v128.load("0123456789abcdef".data);
    group == size && index + 8 <= size;
    index += 8, target += 16
  ) {
    const bytes = v128.load_ext<u8>(source.data + index);
    const nibbles = v128.and(v128.or(i16x8.shr_u(bytes, 4), i16x8.shl(bytes, 8)), i8x16.splat(15));
    v128.store(target, i8x16.swizzle(digits, nibbles));
  }
  for (; index < size; index++, untilMark--, target += 2) {
    if (!untilMark) {
      store<u8>(target++, mark);
      untilMark = group;
    }
    writeHexPair(target, source.at(index));
  }
  return result;
}

/**
 * Give two hexadecimal digits for each byte. A negative `bytes_per_sep` counts the groups from the left.
 *
 * >>> b'abc'.hex(' ', 2)
 * '61 6263'
 */
@method("hex", bytesType, bytearrayType, memoryviewType)
@keywords
function hexOfBytes(self: Value, sep: Value = MISSING, bytesPerSep: i32 = 1): Owned {
  using view = hasType(self, memoryviewType) ? acquireAnyBytes(self) : lockBytes(self);
  return view ? toHexadecimal(view, sep, bytesPerSep, false) : 0;
}

function raiseNotHexadecimal(position: i32): Raised {
  return raise(ValueError, `non-hexadecimal number found in fromhex() arg at position ${position}`);
}

function decodeHexPairs(digits: usize, length: i32): PyBytes | null {
  using bytes = newBytes(length >> 1);
  if (!bytes) return null;
  chargeForScan(length);
  const decoded = decodeHexBlocks(bytes.data, digits, length);
  let count = decoded >> 1;
  for (let index = decoded; index < length; index++) {
    const character = <u32>load<u8>(digits + index);
    const high = hexNibbleOf(character);
    if (high < 0) {
      if (isAsciiSpace(character)) continue;
      return raiseNotHexadecimal(index);
    }
    if (++index == length) return raise(ValueError, "fromhex() arg must contain an even number of hexadecimal digits");
    const low = hexNibbleOf(load<u8>(digits + index));
    if (low < 0) return raiseNotHexadecimal(index);
    store<u8>(bytes.data + count++, (high << 4) | low);
  }
  if (count < bytes.length) return bytesFrom(bytes.data, count);
  return bytes;
}

function decodeHexArgument(value: Value): PyBytes | null {
  if (isStr(value)) {
    const text = cast<PyStr>(value);
    if (text.isAscii) return decodeHexPairs(text.data, text.length);
    let position = 0;
    while (text.at(position) < 0x80) position++;
    return raiseNotHexadecimal(position);
  }
  if (!isBytesLike(value)) {
    return raise(TypeError, `fromhex() argument must be str or bytes-like, not ${showType(value)}`);
  }
  using digits = acquireBytes(value);
  return digits ? decodeHexPairs(digits.data, digits.length) : null;
}

/** Read pairs of hexadecimal digits, which may have white space between them. */
@classMethod("fromhex", bytesType, bytearrayType)
function bytesFromHex(type: PyType, string: Value): Owned {
  using bytes = decodeHexArgument(string);
  if (!bytes || type == bytesType) return valueOf(retain(bytes));
  using plain = isSubtype(type, bytesType) ? retain(bytes.value) : valueOf(byteArrayFrom(bytes.data, bytes.length));
  if (!plain || type == bytearrayType) return plain;
  return call(type.value, plain);
}
