// Cutting a run of characters into parts. A negative `limit` allows any number of cuts.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan, spendInRounds } from "../../eval/limits";
import { Owned, retain, Value } from "../../heap/references";
import { Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { cast, valueOf } from "../../object/value";
import { partOfBytes } from "../bytes/sequence";
import { ValueError } from "../exceptions/hierarchy";
import { listAppendOwned, newList, PyList } from "../list/list";
import { reverseValues } from "../list/methods";
import { isStr, PyStr, substringInline } from "../str/string";
import { characterAt, equalCharacters, isSpaceIn, splatCharacter } from "./characters";
import { candidatesAt, findCharacter, findLastRun, findRun } from "./search";
import { newTuple, PyTuple } from "../tuple/tuple";

/** The characters of a str, bytes or bytearray from `start` up to `end`. */
@inline
function cutInline(source: Value, start: i32, end: i32): Owned {
  return isStr(source) ? valueOf(substringInline(cast<PyStr>(source), start, end)) : partOfBytes(source, start, end);
}

function cut(source: Value, start: i32, end: i32): Owned {
  return cutInline(source, start, end);
}

/** Skips characters from `lowest` to 0x7f. It does nothing for the widest kind. */
@inline
export function skipAsciiFrom(lowest: i32, data: usize, start: i32, length: i32, shift: i32): i32 {
  if (shift == 2) return start;
  const limit = data + (length << shift);
  for (let address = data + (start << shift); address < limit; address += 16) {
    const from = min(address, limit - 16);
    const block = v128.load(from);
    const others = shift
      ? i16x8.gt_u(i16x8.sub(block, i16x8.splat(<i16>lowest)), i16x8.splat(<i16>(0x7f - lowest)))
      : i8x16.lt_s(block, i8x16.splat(<i8>lowest));
    const bits = i8x16.bitmask(others) >> (<i32>(address - from));
    if (bits) return <i32>((address - data + ctz(bits)) >> shift);
  }
  return length;
}

@inline
function addPart(parts: PyList, part: Owned): Status {
  return listAppendOwned(parts, part) && spendInRounds(parts.length);
}

/** `split` and `rsplit` with a separator. */
export function splitRun(
  source: Value,
  data: usize,
  length: i32,
  shift: i32,
  separator: usize,
  size: i32,
  separatorShift: i32,
  limit: i64,
  isFromRight: bool,
): PyList | null {
  if (!size) return raise(ValueError, "empty separator");
  chargeForScan(length);
  using parts = newList(12);
  if (!parts) return null;
  let start = 0;
  let end = length;
  if (size == 1 && !(shift | separatorShift) && limit < 0) {
    // One comparison finds all the separators in a block.
    const wanted = v128.load_splat<u8>(separator);
    isFromRight = false;
    for (let offset = 0; offset < length; offset += 16) {
      for (let bits = candidatesAt(data + offset, data + length, 0, wanted, wanted); bits; bits &= bits - 1) {
        if (!addPart(parts, cutInline(source, start, offset + ctz(bits)))) return null;
        start = offset + ctz(bits) + 1;
      }
    }
    limit = 0;
  }
  for (; limit; limit--) {
    const found = isFromRight
      ? findLastRun(data, end, shift, separator, size, separatorShift)
      : findRun(data + (start << shift), end - start, shift, separator, size, separatorShift);
    if (found < 0) break;
    const part = cut(source, isFromRight ? found + size : start, isFromRight ? end : start + found);
    if (!addPart(parts, part)) return null;
    if (isFromRight) end = found;
    else start += found + size;
  }
  if (!addPart(parts, cut(source, start, end))) return null;
  if (isFromRight) reverseValues(parts.items, parts.length);
  return parts;
}

@inline
export function isBetween(bytes: v128, first: u8, last: u8): v128 {
  return i8x16.le_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(last - first));
}

/** Cuts a run of bytes at every space, finding where words begin and end 16 bytes at a time. */
@inline
function addWords(parts: PyList, source: Value, data: usize, length: i32, isUnicode: bool): Status {
  let start = -1;
  for (let offset = 0; offset < length; offset += 16) {
    const count = min(length - offset, 16);
    const block = v128.load(data + offset + count - 16);
    let spaces = v128.or(isBetween(block, 9, 13), isBetween(block, isUnicode ? 28 : 32, 32));
    if (isUnicode)
      spaces = v128.or(spaces, v128.or(i8x16.eq(block, i8x16.splat(<i8>0x85)), i8x16.eq(block, i8x16.splat(<i8>0xa0))));
    const letters = (i8x16.bitmask(spaces) ^ 0xffff) >> (16 - count);
    for (let edges = (letters ^ ((letters << 1) | (<i32>(start >= 0)))) & 0xffff; edges; edges &= edges - 1) {
      if (start < 0) {
        start = offset + ctz(edges);
      } else {
        if (!addPart(parts, cutInline(source, start, offset + ctz(edges)))) return false;
        start = -1;
      }
    }
  }
  return start < 0 || addPart(parts, cut(source, start, length));
}

/** `split` and `rsplit` without a separator. */
export function splitRunAtSpaces(
  source: Value,
  data: usize,
  length: i32,
  shift: i32,
  isUnicode: bool,
  limit: i64,
  isFromRight: bool,
): PyList | null {
  chargeForScan(length);
  using parts = newList(12);
  if (!parts) return null;
  if (limit < 0 && !shift) {
    if (!addWords(parts, source, data, length, isUnicode)) return null;
    return parts;
  }
  if (limit < 0) isFromRight = false;
  const step = isFromRight ? -1 : 1;
  const stop = isFromRight ? -1 : length;
  for (let index = isFromRight ? length - 1 : 0; ; limit--) {
    while (index != stop && isSpaceIn(characterAt(data, shift, index), isUnicode)) index += step;
    if (index == stop) break;
    const first = index;
    if (!limit) index = stop;
    else if (!isFromRight) index = skipAsciiFrom(33, data, index, length, shift);
    while (index != stop && !isSpaceIn(characterAt(data, shift, index), isUnicode)) index += step;
    const part = cut(source, isFromRight ? index + 1 : first, isFromRight ? first + 1 : index);
    if (!addPart(parts, part)) return null;
  }
  if (isFromRight) reverseValues(parts.items, parts.length);
  return parts;
}

@inline
function isLineBreak(character: u32, isUnicode: bool): bool {
  if (!isUnicode) return character == 10 || character == 13;
  return character - 10 < 4 || character - 28 < 3 || character == 0x85 || character - 0x2028 < 2;
}

/** Skips characters that cannot break a line. It does nothing for the widest kind. */
@inline
function skipToPossibleBreak(data: usize, start: i32, length: i32, shift: i32): i32 {
  if (shift == 2) return start;
  const limit = data + (length << shift);
  for (let address = data + (start << shift); address < limit; address += 16) {
    const from = min(address, limit - 16);
    const block = v128.load(from);
    let breaks = equalCharacters(block, splatCharacter(0x85, shift), shift);
    if (shift) breaks = v128.or(breaks, i16x8.eq(v128.or(block, i16x8.splat(1)), i16x8.splat(0x2029)));
    // From "\n" to the last separator, so that a tab is no candidate.
    const controls = shift ? i16x8.le_u(i16x8.sub(block, i16x8.splat(10)), i16x8.splat(20)) : isBetween(block, 10, 30);
    const bits = i8x16.bitmask(v128.or(breaks, controls)) >> (<i32>(address - from));
    if (bits) return <i32>((address - data + ctz(bits)) >> shift);
  }
  return length;
}

/** `splitlines`. */
export function splitRunIntoLines(
  source: Value,
  data: usize,
  length: i32,
  shift: i32,
  isUnicode: bool,
  keepsEnds: bool,
): PyList | null {
  chargeForScan(length);
  using lines = newList();
  for (let start = 0; lines && start < length;) {
    let end = skipToPossibleBreak(data, start, length, shift);
    while (end < length && !isLineBreak(characterAt(data, shift, end), isUnicode)) end++;
    let next = min(end + 1, length);
    if (next < length && characterAt(data, shift, end) == 13 && characterAt(data, shift, next) == 10) next++;
    if (!addPart(lines, cut(source, start, keepsEnds ? next : end))) return null;
    start = next;
  }
  return lines;
}

/** `partition` and `rpartition`. The middle part is `middle`, or is cut from the source too if that is 0. */
export function partitionRun(
  source: Value,
  data: usize,
  length: i32,
  shift: i32,
  separator: usize,
  size: i32,
  separatorShift: i32,
  middle: Value,
  isFromRight: bool,
): PyTuple | null {
  if (!size) return raise(ValueError, "empty separator");
  chargeForScan(length);
  const found = isFromRight
    ? findLastRun(data, length, shift, separator, size, separatorShift)
    : findRun(data, length, shift, separator, size, separatorShift);
  const start = found >= 0 ? found : isFromRight ? 0 : length;
  const end = found >= 0 ? found + size : start;
  using parts = newTuple(3);
  for (let index = 0; parts && index < 3; index++) {
    const isGiven = index == 1 && found >= 0 && middle != 0;
    const part = isGiven
      ? retain(middle)
      : cut(source, !index ? 0 : index == 1 ? start : end, !index ? start : index == 1 ? end : length);
    if (!part) return null;
    parts.items[index] = part;
  }
  return parts;
}

export const enum Sides {
  Left = 1,
  Right = 2,
  Both = 3,
}

/** `strip` and its like. They remove the `size` characters at `set`, or whitespace if `size` is negative. */
@inline
export function stripRun(
  source: Value,
  data: usize,
  length: i32,
  shift: i32,
  isUnicode: bool,
  set: usize,
  size: i32,
  setShift: i32,
  sides: Sides,
): Owned {
  let start = 0;
  let end = length;
  if (size < 0 && !shift) {
    if (sides & Sides.Left) while (start < end && isSpaceIn(load<u8>(data + start), isUnicode)) start++;
    if (sides & Sides.Right) while (start < end && isSpaceIn(load<u8>(data + end - 1), isUnicode)) end--;
    chargeForScan(length - (end - start));
    return cut(source, start, end);
  }
  // A character that was just removed needs no second search of the set.
  let removed = u32.MAX_VALUE;
  for (let side = Sides.Left; side <= Sides.Right; side++) {
    while (sides & side && start < end) {
      const character = characterAt(data, shift, side == Sides.Left ? start : end - 1);
      if (size < 0) {
        if (!isSpaceIn(character, isUnicode)) break;
      } else if (character != removed) {
        if (findCharacter(set, size, setShift, character) < 0) break;
        if (size > 256 && !spendFuel(size >> 6)) return 0;
        removed = character;
      }
      if (side == Sides.Left) start++;
      else end--;
    }
  }
  chargeForScan(length - (end - start) + max(size, 0));
  return cut(source, start, end);
}
