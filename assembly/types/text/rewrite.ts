// Making a changed copy of a run of characters. The caller allocates the target.

import { chargeForScan } from "../../eval/limits";
import { copyBytes } from "../../heap/bytes";
import { char } from "../../object/declarations";
import { characterAt, copyRun, equalCharacters, fillRun, putCharacter, splatCharacter } from "./characters";
import { findRun } from "./search";
import { Sides, skipAsciiFrom } from "./split";

/** Replaces the first `count` occurrences, which `countRuns` has found. */
export function replaceRuns(
  target: usize,
  targetShift: i32,
  data: usize,
  length: i32,
  shift: i32,
  old: usize,
  oldSize: i32,
  oldShift: i32,
  replacement: usize,
  newSize: i32,
  newShift: i32,
  count: i32,
): void {
  chargeForScan(length);
  if (oldSize == 1 && newSize == 1 && targetShift == shift && count > length >> 6) {
    const after = characterAt(replacement, newShift, 0);
    return replaceCharacter(target, data, length, shift, characterAt(old, oldShift, 0), after, count);
  }
  let start = 0;
  for (let done = 0; done < count; done++) {
    const rest = data + (start << shift);
    const kept = oldSize ? findRun(rest, length - start, shift, old, oldSize, oldShift) : <i32>(done > 0);
    copyRun(target, targetShift, rest, shift, kept);
    target += kept << targetShift;
    copyRun(target, targetShift, replacement, newShift, newSize);
    target += newSize << targetShift;
    start += kept + oldSize;
  }
  copyRun(target, targetShift, data + (start << shift), shift, length - start);
}

function replaceCharacter(
  target: usize,
  data: usize,
  length: i32,
  shift: i32,
  old: u32,
  replacement: u32,
  count: i32,
): void {
  const lanes = 16 >> shift;
  const before = splatCharacter(old, shift);
  const after = splatCharacter(replacement, shift);
  let index = 0;
  for (; index + lanes <= length; index += lanes) {
    const block = v128.load(data + (index << shift));
    const matches = equalCharacters(block, before, shift);
    const found = popcnt(i8x16.bitmask(matches)) >> shift;
    if (found > count) break;
    v128.store(target + (index << shift), v128.bitselect(after, block, matches));
    count -= found;
  }
  for (; count; index++) {
    const character = characterAt(data, shift, index);
    putCharacter(target, shift, index, character == old ? replacement : character);
    count -= <i32>(character == old);
  }
  copyBytes(target + (index << shift), data + (index << shift), (length - index) << shift);
}

/** Pads to `width`, which is at least the length. Padding on both sides centres the run as `center` does. */
export function padRun(
  target: usize,
  targetShift: i32,
  width: i32,
  data: usize,
  length: i32,
  shift: i32,
  fill: u32,
  sides: Sides,
): void {
  const margin = width - length;
  const left = sides == Sides.Both ? (margin >> 1) + (margin & width & 1) : sides == Sides.Left ? margin : 0;
  fillRun(target, targetShift, fill, left);
  copyRun(target + (left << targetShift), targetShift, data, shift, length);
  fillRun(target + ((left + length) << targetShift), targetShift, fill, margin - left);
}

/** `zfill`, to a `width` that is at least the length. */
export function zeroFillRun(target: usize, width: i32, data: usize, length: i32, shift: i32): void {
  padRun(target, shift, width, data, length, shift, char("0"), Sides.Left);
  const sign = length ? characterAt(data, shift, 0) : 0;
  if (sign != char("+") && sign != char("-")) return;
  putCharacter(target, shift, width - length, char("0"));
  putCharacter(target, shift, 0, sign);
}

/** `expandtabs`. It returns the new length, and only measures if `target` is 0. */
export function expandTabsInRun(target: usize, data: usize, length: i32, shift: i32, tabSize: i32): i64 {
  chargeForScan(length);
  let size: i64 = 0;
  let lineStart: i64 = 0;
  for (let index = 0; index < length; index++) {
    const plain = skipAsciiFrom(14, data, index, length, shift) - index;
    if (target) copyBytes(target + ((<i32>size) << shift), data + (index << shift), plain << shift);
    size += plain;
    index += plain;
    if (index == length) break;
    const character = characterAt(data, shift, index);
    if (character != 9) {
      if (target) putCharacter(target, shift, <i32>size, character);
      size++;
      if (character == 10 || character == 13) lineStart = size;
    } else if (tabSize > 0) {
      const gap = tabSize - <i32>((size - lineStart) % tabSize);
      if (target) fillRun(target + ((<i32>size) << shift), shift, char(" "), gap);
      size += gap;
    }
  }
  return size;
}

/** Copies bytes to another place, and flips the case of the ASCII letters from `first`, which is "a" or "A". */
export function flipAsciiCase(target: usize, data: usize, length: i32, first: u32): void {
  chargeForScan(length);
  let index = 0;
  for (; length >= 16 && index < length; index += 16) {
    // The last block may overlap the one before.
    index = min(index, length - 16);
    const block = v128.load(data + index);
    const letters = i8x16.lt_u(i8x16.sub(block, i8x16.splat(<i8>first)), i8x16.splat(26));
    v128.store(target + index, v128.xor(block, v128.and(letters, i8x16.splat(32))));
  }
  for (; index < length; index++) {
    const byte = <u32>load<u8>(data + index);
    store<u8>(target + index, byte ^ ((<u32>(byte - first < 26)) << 5));
  }
}
