// Substring search. A vector filter on the needle's first and last characters proposes positions. When checking them
// costs too much, the Two-Way algorithm (Crochemore and Perrin, 1991) takes over, so the time is always linear.

import { chargeForScan } from "../../eval/limits";
import { Value } from "../../heap/references";
import { isSmallInt, untagInt } from "../../object/value";
import { clampPosition, toSliceBound } from "../slice";
import { characterAt, equalCharacters, equalRuns, splatCharacter } from "./characters";

/** The bits of a byte mask that stand for the low bytes of characters. */
@inline
function lowByteBits(shift: i32): i32 {
  return !shift ? 0xffff : shift == 1 ? 0x5555 : 0x1111;
}

/**
 * A bit for each byte from `address` on, up to 16 and before `limit`, that equals `first` and is `span` bytes before
 * one that equals `last`. Near the limit the loads start early, where there is always memory, rather than run past it.
 */
@inline
export function candidatesAt(address: usize, limit: usize, span: i32, first: v128, last: v128): i32 {
  const from = min(address, limit - 16);
  const both = v128.and(i8x16.eq(v128.load(from), first), i8x16.eq(v128.load(from + span), last));
  return i8x16.bitmask(both) >> (<i32>(address - from));
}

@inline
function matchesIn32Characters(address: usize, wanted: v128): v128 {
  const near = i8x16.eq(i8x16.narrow_i16x8_u(v128.load(address), v128.load(address, 16)), wanted);
  return v128.or(near, i8x16.eq(i8x16.narrow_i16x8_u(v128.load(address, 32), v128.load(address, 48)), wanted));
}

/** Steps over up to `count` stretches of 64 two-byte characters that lack a narrow one, and gives where it stopped. */
@cold
function skipWideStretches(address: usize, step: i32, count: usize, character: u32): usize {
  // Narrowing makes every wider character 0 or 255.
  if (character - 1 >= 254) return address;
  const wanted = i8x16.splat(<i8>character);
  for (const stop = address + count * step; address != stop; address += step) {
    if (v128.any_true(v128.or(matchesIn32Characters(address, wanted), matchesIn32Characters(address + 64, wanted))))
      break;
  }
  return address;
}

const LONG_SEARCH = 512;

/** Steps over what lacks the character, which leaves a short search. */
function findFarCharacter(data: usize, length: i32, shift: i32, character: u32): i32 {
  const wanted = splatCharacter(character, shift);
  const limit = data + (length << shift);
  let address = data;
  if (!hasInFourBlocks(data, wanted, shift)) {
    // A load that lies across two cache lines takes twice as long.
    address = (data + 64) & ~15;
    if (shift) {
      address = skipWideStretches(address, 128, (limit - address) >> 7, character);
      while (address + 64 <= limit && !hasInFourBlocks(address, wanted, 1)) address += 64;
    } else {
      while (address + 64 <= limit && !hasInFourBlocks(address, wanted, 0)) address += 64;
    }
  }
  const skipped = (<i32>(address - data)) >> shift;
  const found = findCharacter(address, min(length - skipped, 64), shift, character);
  return found < 0 ? -1 : skipped + found;
}

/** The first position of a character, or -1. */
export function findCharacter(data: usize, length: i32, shift: i32, character: u32): i32 {
  if (shift < 2 && character >> (8 << shift)) return -1;
  if (length >= LONG_SEARCH && shift < 2) return findFarCharacter(data, length, shift, character);
  const wanted = splatCharacter(character, shift);
  const limit = data + (length << shift);
  let address = data;
  if (!shift) while (address + 64 <= limit && !hasInFourBlocks(address, wanted, 0)) address += 64;
  else if (shift == 1) while (address + 64 <= limit && !hasInFourBlocks(address, wanted, 1)) address += 64;
  for (; address < limit; address += 16) {
    const from = min(address, limit - 16);
    const bits = i8x16.bitmask(equalCharacters(v128.load(from), wanted, shift)) >> (<i32>(address - from));
    if (bits) return <i32>((address - data + ctz(bits)) >> shift);
  }
  return -1;
}

@inline
function hasInFourBlocks(address: usize, wanted: v128, shift: i32): bool {
  const first = equalCharacters(v128.load(address), wanted, shift);
  const second = equalCharacters(v128.load(address, 16), wanted, shift);
  const third = equalCharacters(v128.load(address, 32), wanted, shift);
  return v128.any_true(
    v128.or(v128.or(first, second), v128.or(third, equalCharacters(v128.load(address, 48), wanted, shift))),
  );
}

/** A length that leaves out blocks at the end which lack a character. */
function lengthUpToLast(data: usize, length: i32, shift: i32, character: u32): i32 {
  const wanted = splatCharacter(character, shift);
  let end = data + (length << shift);
  if (end - data >= 512 && !hasInFourBlocks(end - 64, wanted, shift)) {
    end = (end - 49) & ~15;
    if (shift == 1) end = skipWideStretches(end - 128, -128, (end - data) >> 7, character) + 128;
  }
  if (!shift) while (end >= data + 64 && !hasInFourBlocks(end - 64, wanted, 0)) end -= 64;
  else if (shift == 1) while (end >= data + 64 && !hasInFourBlocks(end - 64, wanted, 1)) end -= 64;
  return <i32>((end - data) >> shift);
}

/** The start of the needle's greatest suffix, less one, with that suffix's period in the high half. */
function greatestSuffix(needle: usize, size: i32, shift: i32, step: i32, isOrderReversed: bool): i64 {
  let best = -1;
  let candidate = 0;
  let offset = 1;
  let period = 1;
  while (candidate + offset < size) {
    const ours = characterAt(needle, shift, (candidate + offset) * step);
    const theirs = characterAt(needle, shift, (best + offset) * step);
    if (ours == theirs) {
      if (offset == period) candidate += period;
      offset = offset == period ? 1 : offset + 1;
    } else if (isOrderReversed ? ours > theirs : ours < theirs) {
      candidate += offset;
      offset = 1;
      period = candidate - best;
    } else {
      best = candidate++;
      offset = period = 1;
    }
  }
  return ((<i64>period) << 32) | (<i64>(<u32>best));
}

/** With a step of -1 both addresses are of last characters, and the result counts from the end. */
function twoWay(data: usize, length: i32, shift: i32, needle: usize, size: i32, needleShift: i32, step: i32): i32 {
  const ascending = greatestSuffix(needle, size, needleShift, step, false);
  const descending = greatestSuffix(needle, size, needleShift, step, true);
  const cut = max(<i32>ascending, <i32>descending);
  let period = <i32>((cut == <i32>ascending ? ascending : descending) >> 32);
  let isPeriodic = true;
  for (let index = 0; isPeriodic && index <= cut; index++) {
    const later = characterAt(needle, needleShift, (index + period) * step);
    isPeriodic = characterAt(needle, needleShift, index * step) == later;
  }
  if (!isPeriodic) period = max(cut + 1, size - cut - 1) + 1;
  // The needle up to here is known to match, from the attempt before.
  let known = -1;
  for (let position = 0; position <= length - size;) {
    const window = data + ((position * step) << shift);
    let index = max(cut, known) + 1;
    while (index < size && characterAt(needle, needleShift, index * step) == characterAt(window, shift, index * step)) {
      index++;
    }
    if (index < size) {
      position += index - cut;
      known = -1;
      continue;
    }
    for (index = cut; index > known; index--) {
      if (characterAt(needle, needleShift, index * step) != characterAt(window, shift, index * step)) break;
    }
    if (index <= known) return position;
    position += period;
    if (isPeriodic) known = size - period - 1;
  }
  return -1;
}

@inline
function isOverBudget(misses: i32, size: i32, scanned: i32): bool {
  return size > 16 && <i64>(misses - 4) * size > (<i64>scanned) << 4;
}

/** The first position of a needle of `size` characters, or -1. */
@inline
export function findRun(data: usize, length: i32, shift: i32, needle: usize, size: i32, needleShift: i32): i32 {
  if (size != 1 || !length || length > 16 || shift | needleShift)
    return findAnyRun(data, length, shift, needle, size, needleShift);
  const bits = i8x16.bitmask(i8x16.eq(v128.load(data + length - 16), v128.load_splat<u8>(needle))) >> (16 - length);
  return bits ? ctz(bits) : -1;
}

function findAnyRun(data: usize, length: i32, shift: i32, needle: usize, size: i32, needleShift: i32): i32 {
  if (size > length) return -1;
  if (!size) return 0;
  const head = characterAt(needle, needleShift, 0);
  if (size == 1) return findCharacter(data, length, shift, head);
  const first = i8x16.splat(<i8>head);
  const last = i8x16.splat(<i8>characterAt(needle, needleShift, size - 1));
  const limit = data + ((length - size + 1) << shift);
  const lowBytes = lowByteBits(shift);
  for (let address = data, misses = 0; address < limit; address += 16) {
    for (let bits = candidatesAt(address, limit, (size - 1) << shift, first, last) & lowBytes; bits; bits &= bits - 1) {
      const position = <i32>((address - data + ctz(bits)) >> shift);
      if (equalRuns(data + (position << shift), shift, needle, needleShift, size)) return position;
      if (!isOverBudget(++misses, size, position)) continue;
      const found = twoWay(data + (position << shift), length - position, shift, needle, size, needleShift, 1);
      return found < 0 ? -1 : position + found;
    }
  }

  return -1;
}

/** The last position of a needle, or -1. */
export function findLastRun(data: usize, length: i32, shift: i32, needle: usize, size: i32, needleShift: i32): i32 {
  if (size > length) return -1;
  if (!size) return length;
  const head = characterAt(needle, needleShift, 0);
  if (size == 1 && length >= 64) length = lengthUpToLast(data, length, shift, head);
  const first = i8x16.splat(<i8>head);
  const last = i8x16.splat(<i8>characterAt(needle, needleShift, size - 1));
  const lanes = 16 >> shift;
  if (size == 1) {
    if (shift < 2 && head >> (8 << shift)) return -1;
    for (let end = length << shift; end > 0; end -= 16) {
      const equal = equalCharacters(v128.load(data + end - 16), splatCharacter(head, shift), shift);
      const bits = i8x16.bitmask(equal);
      if (bits) return max((end + 15 - clz(bits)) >> shift, -1);
    }
    return -1;
  }
  for (let end = length - size + 1, misses = 0; end > 0; end -= lanes) {
    const start = max(end - lanes, 0);
    let bits =
      candidatesAt(data + (start << shift), data + (end << shift), (size - 1) << shift, first, last) &
      lowByteBits(shift);
    for (; bits; bits ^= 1 << (31 - clz(bits))) {
      const position = start + ((31 - clz(bits)) >> shift);
      if (equalRuns(data + (position << shift), shift, needle, needleShift, size)) return position;
      if (!isOverBudget(++misses, size, length - size - position)) continue;
      const dataEnd = data + ((position + size - 1) << shift);
      const found = twoWay(
        dataEnd,
        position + size,
        shift,
        needle + ((size - 1) << needleShift),
        size,
        needleShift,
        -1,
      );
      return found < 0 ? -1 : position - found;
    }
  }

  return -1;
}

function countCharacter(data: usize, length: i32, shift: i32, character: u32): i32 {
  const wanted = splatCharacter(character, shift);
  const limit = data + (length << shift);
  let bytes = 0;
  for (let address = data; address < limit; address += 16) {
    const from = min(address, limit - 16);
    bytes += popcnt(i8x16.bitmask(equalCharacters(v128.load(from), wanted, shift)) >> (<i32>(address - from)));
  }
  return bytes >> shift;
}

/** How many times a needle occurs without overlapping, up to `limit` if that is not negative. */
export function countRuns(
  data: usize,
  length: i32,
  shift: i32,
  needle: usize,
  size: i32,
  needleShift: i32,
  limit: i64 = -1,
): i32 {
  const most = <i32>min<u64>(<u64>limit, <u64>length + 1);
  if (!size) return most;
  chargeForScan(length);
  if (size == 1 && needleShift <= shift && most >= length) {
    return countCharacter(data, length, shift, characterAt(needle, needleShift, 0));
  }
  let count = 0;
  if (size <= 8 && size <= length && !(shift | needleShift)) {
    // Comparing is one step, so no input can make this slow.
    const first = v128.load_splat<u8>(needle);
    const last = v128.load_splat<u8>(needle + size - 1);
    const end = data + length - size + 1;
    for (let address = data, free = data; address < end && count < most; address += 16) {
      for (let bits = candidatesAt(address, end, size - 1, first, last); bits; bits &= bits - 1) {
        const place = address + ctz(bits);
        if (place < free || !equalRuns(place, 0, needle, 0, size)) continue;
        free = place + size;
        count++;
      }
    }
    return min(count, most);
  }
  for (let start = 0; count < most; count++) {
    const found = findRun(data + (start << shift), length - start, shift, needle, size, needleShift);
    if (found < 0) break;
    start += found + size;
  }
  return count;
}

export const enum Search {
  /** `find`: a position or -1. */
  First,
  /** `rfind` */
  Last,
  /** `count` */
  Count,
  /** `startswith`: 1 or 0. */
  Prefix,
  /** `endswith` */
  Suffix,
}

/** The optional bounds of `find` and its like: declare `start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE`. */
export type SearchStart = i64;
export type SearchEnd = i64;

@inline
export function toSearchStart(value: Value): SearchStart {
  return isSmallInt(value) ? untagInt(value) : toSliceBound(value, 0);
}

@inline
export function toSearchEnd(value: Value): SearchEnd {
  return isSmallInt(value) ? untagInt(value) : toSliceBound(value, i64.MAX_VALUE);
}

/** Searches between two bounds, as the script gave them. */
@inline
export function searchRun(
  search: Search,
  data: usize,
  length: i32,
  shift: i32,
  needle: usize,
  size: i32,
  needleShift: i32,
  start: SearchStart,
  end: SearchEnd,
): i32 {
  const from = clampPosition(start, length, 0, <i64>length + 1);
  const span = <i32>(clampPosition(end, length, 0, length) - from);
  if (span < size) return search <= Search.Last ? -1 : 0;
  const window = data + ((<i32>from) << shift);
  if (search >= Search.Prefix) {
    const offset = search == Search.Prefix ? 0 : span - size;
    return <i32>equalRuns(window + (offset << shift), shift, needle, needleShift, size);
  }
  if (search == Search.Count) return countRuns(window, span, shift, needle, size, needleShift);
  const found =
    search == Search.First
      ? findRun(window, span, shift, needle, size, needleShift)
      : findLastRun(window, span, shift, needle, size, needleShift);
  chargeForScan(found < 0 ? span : search == Search.First ? found : span - found);
  return found < 0 ? -1 : <i32>from + found;
}
