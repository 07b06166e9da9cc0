import { asciiPrefixLength } from "../../codecs/utf8";
import { chargeForScan } from "../../eval/limits";
import { tryReallocate, usableSize } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytes, copyBytesInline } from "../../heap/bytes";
import { LayoutFlag, retain, Value } from "../../heap/references";
import { defineType, Hash } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { PyObject } from "../../object/value";
import { hashBytes } from "./hash";
import { forgetInterned } from "./intern";
import { characterAt, copyRun, countEqualBytes, equalBytes } from "../text/characters";

/** The first of the 256 static strings of one character, which tools/core/static-data.ts lays out. */
const FIRST_CHARACTER: usize = 264;
const CHARACTER_STRIDE: usize = 32;
export const MAX_CODE_POINT: u32 = 0x10ffff;

//  0 refcount | 4 type | 8 length | 12 shift | 13 isAscii | 14 isInterned | 16 hash | 24 characters
/** Characters are 1, 2 or 4 bytes wide: always the narrowest that holds them all, so equal strings have equal bytes. */
@unmanaged
export class PyStr extends PyObject {
  length: i32;
  /** A character takes `1 << shift` bytes. */
  shift: u8;
  isAscii: bool;
  isInterned: bool;
  /** 0 until it is needed. */
  hash: i64;

  @inline
  get data(): usize {
    return changetype<usize>(this) + offsetof<PyStr>();
  }

  @inline
  get byteLength(): usize {
    return (<usize>this.length) << (<usize>this.shift);
  }

  /** A bound on its characters that gives the same width and the same `isAscii`. */
  @inline
  get widest(): u32 {
    return this.isAscii ? 0x7f : this.shift == 0 ? 0xff : this.shift == 1 ? 0xffff : MAX_CODE_POINT;
  }

  @inline
  at(index: i32): u32 {
    if (this.shift == 0) return load<u8>(this.data + index);
    return this.shift == 1 ? <u32>load<u16>(this.data + (index << 1)) : load<u32>(this.data + (index << 2));
  }

  /** Only while the string is being made. */
  @inline
  put(index: i32, character: u32): void {
    if (this.shift == 0) store<u8>(this.data + index, character);
    else if (this.shift == 1) store<u16>(this.data + (index << 1), character);
    else store<u32>(this.data + (index << 2), character);
  }

  clearContents(): void {
    if (this.isInterned) forgetInterned(this);
  }
}

/** Text: an immutable sequence of Unicode code points. */
export const strType = defineType<PyStr>(
  "str",
  LayoutFlag.ClearsOnlyFlagged |
    TypeFlag.Base |
    TypeFlag.StoresLength |
    TypeFlag.Str |
    TypeFlag.VariableSize |
    TypeFlag.MatchesSelf,
);

@inline
export function isStr(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Str);
}

@inline
export function shiftFor(widest: u32): u32 {
  return <u32>(widest > 0xff) + <u32>(widest > 0xffff);
}

/** An unfilled string. `widest` is its largest character, or the bitwise or of them all. */
export function newString(length: i64, widest: u32): PyStr | null {
  return newStringInline(length, widest);
}

/** `newString`, for the hottest paths. */
@inline
export function newStringInline(length: i64, widest: u32): PyStr | null {
  return allocateString(length, widest);
}

@inline
function allocateString(length: i64, widest: u32): PyStr | null {
  const shift = shiftFor(widest);
  if (<u64>length > <u64>(MAX_ALLOCATION >> shift)) return raiseMemoryError();
  const text = allocateObject<PyStr>(strType, offsetof<PyStr>() + ((<usize>length) << shift), Contents.Leaf);
  if (!text) return null;
  text.length = <i32>length;
  store<u32>(changetype<usize>(text), shift | ((<u32>(widest < 0x80)) << 8), offsetof<PyStr>("shift"));
  text.hash = 0;
  return text;
}

@inline
export function latin1Character(character: u32): PyStr {
  return changetype<PyStr>(FIRST_CHARACTER + character * CHARACTER_STRIDE);
}

export function characterString(character: u32): PyStr | null {
  if (character < 256) return latin1Character(character);
  const text = newString(1, character);
  if (text) text.put(0, character);
  return text;
}

/** A bound on some characters that gives their narrowest width and the right `isAscii`. */
function widestInRun(data: usize, length: i32, shift: i32): u32 {
  // One character with any of these bits settles it.
  const decisive = !shift
    ? i8x16.splat(<i8>0x80)
    : shift == 1
      ? i16x8.splat(<i16>0xff00)
      : i32x4.splat(<i32>0xffff0000);
  const lanes = 16 >> shift;
  let blocks = i32x4.splat(0);
  let index = 0;
  for (; length >= lanes && index < length; index += lanes) {
    // The last block may overlap the one before.
    index = min(index, length - lanes);
    blocks = v128.or(blocks, v128.load(data + (index << shift)));
    if (v128.any_true(v128.and(blocks, decisive))) return !shift ? 0xff : shift == 1 ? 0xffff : MAX_CODE_POINT;
  }
  const halves = <u64>(i64x2.extract_lane(blocks, 0) | i64x2.extract_lane(blocks, 1));
  let union = <u32>(halves | (halves >> 32));
  union = shift ? (union | (union >> 16)) & 0xffff : 0;
  for (; index < length; index++) union |= characterAt(data, shift, index);
  return min(union | 0x7f, MAX_CODE_POINT);
}

export function stringFromLatin1(data: usize, length: i32): PyStr | null {
  if (length <= 1) return length ? latin1Character(load<u8>(data)) : "";
  const text = newString(length, asciiPrefixLength(data, length) == length ? 0 : 0xff);
  if (text) copyBytes(text.data, data, length);
  return text;
}

/** What `newString` needs for a part of a string. */
@inline
export function widestIn(text: PyStr, start: i32, end: i32): u32 {
  return text.isAscii ? 0x7f : widestInRun(text.data + (start << (<i32>text.shift)), end - start, text.shift);
}

/** Copies into a string that is being made, and is wide enough. */
export function copyCharacters(target: PyStr, at: i32, source: PyStr, start: i32, count: i32): void {
  const shift = <i32>source.shift;
  copyRun(target.data + (at << (<i32>target.shift)), target.shift, source.data + (start << shift), shift, count);
}

/** An exact str of the characters from `start` up to `end`, which must be in range. */
export function substring(text: PyStr, start: i32, end: i32): PyStr | null {
  return substringInline(text, start, end);
}

@inline
export function substringInline(text: PyStr, start: i32, end: i32): PyStr | null {
  const length = end - start;
  if (!text.isAscii || <u32>(length - 2) > 14 || length == text.length) return anySubstring(text, start, end);
  const word = allocateString(length, 0);
  if (!word) return null;
  // The last load ends where the word does, so it stays in memory.
  const last = load<u64>(text.data + end - 8);
  if (length <= 8) {
    store<u64>(word.data, last >> (<u64>(64 - (length << 3))));
  } else {
    store<u64>(word.data, load<u64>(text.data + start));
    store<u64>(word.data + length - 8, last);
  }
  return word;
}

function anySubstring(text: PyStr, start: i32, end: i32): PyStr | null {
  const length = end - start;
  if (length <= 1) return length > 0 ? characterString(text.at(start)) : "";
  if (length == text.length && text.type == strType) return retain(text);
  if (text.isAscii) {
    const ascii = allocateString(length, 0);
    if (ascii) copyBytesInline(ascii.data, text.data + start, length);
    return ascii;
  }
  const part = allocateString(length, widestIn(text, start, end));
  if (part) copyRun(part.data, part.shift, text.data + (start << (<i32>text.shift)), text.shift, length);
  return part;
}

/** The same text as an exact str. */
export function exactString(text: PyStr): PyStr | null {
  return text.type == strType ? retain(text) : substring(text, 0, text.length);
}

export function concatenateStrings(left: PyStr, right: PyStr): PyStr | null {
  if (!left.length || !right.length) return exactString(left.length ? left : right);
  if (left.isAscii && right.isAscii) {
    const ascii = newStringInline(<i64>left.length + right.length, 0);
    if (!ascii) return null;
    copyBytesInline(ascii.data, left.data, left.length);
    copyBytesInline(ascii.data + left.length, right.data, right.length);
    return ascii;
  }
  const joined = newString(<i64>left.length + right.length, max(left.widest, right.widest));
  if (!joined) return null;
  copyCharacters(joined, 0, left, 0, left.length);
  copyCharacters(joined, left.length, right, 0, right.length);
  return joined;
}

/** Appends to an exact string that nobody else can see. It may move. Null means that it cannot, and sets no error. */
export function tryAppendInPlace(left: PyStr, right: PyStr): PyStr | null {
  if (left.isInterned || left == right || right.shift > left.shift) return null;
  const size = <u64>offsetof<PyStr>() + ((<u64>left.length + right.length) << (<u64>left.shift));
  let address = changetype<usize>(left);
  if (size > <u64>usableSize(address)) {
    // Room to spare keeps a loop of appends linear.
    if (size + (size >> 2) > <u64>MAX_ALLOCATION) return null;
    address = tryReallocate(address, <usize>(size + (size >> 2)), Contents.Leaf);
    if (!address) return null;
  }
  const text = changetype<PyStr>(address);
  if (text.shift) copyCharacters(text, text.length, right, 0, right.length);
  else if (right.length == 1) store<u8>(text.data + text.length, load<u8>(right.data));
  else copyBytes(text.data + text.length, right.data, right.length);
  text.length += right.length;
  text.isAscii = text.isAscii && right.isAscii;
  text.hash = 0;
  return text;
}

@inline
export function equalStrings(left: PyStr, right: PyStr): bool {
  if (left == right) return true;
  if (left.length != right.length || left.shift != right.shift) return false;
  return !(left.isInterned && right.isInterned) && equalBytes(left.data, right.data, left.byteLength);
}

/** Negative, zero or positive, by code point. */
export function compareStrings(left: PyStr, right: PyStr): i32 {
  const common = min(left.length, right.length);
  const shift = <i32>left.shift;
  let index = 0;
  if (shift == <i32>right.shift) index = <i32>(countEqualBytes(left.data, right.data, common << shift) >> shift);
  else index = countEqualCharacters(left, right, common);
  return index < common ? <i32>left.at(index) - <i32>right.at(index) : left.length - right.length;
}

@cold
function countEqualCharacters(left: PyStr, right: PyStr, most: i32): i32 {
  let index = 0;
  while (index < most && left.at(index) == right.at(index)) index++;
  chargeForScan(index);
  return index;
}

@inline
export function hashString(text: PyStr): Hash {
  if (!text.hash) text.hash = hashBytes(text.data, text.byteLength);
  return text.hash;
}
