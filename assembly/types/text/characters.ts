// This folder holds what str, bytes and bytearray share. Its routines see a run of characters as an address, a length
// and a shift: a character takes `1 << shift` bytes, so the shift of bytes is 0. None of them runs Python.

import { chargeForScan } from "../../eval/limits";
import { copyBytes } from "../../heap/bytes";
import { isUnicodeSpace } from "./unicode";

@inline
export function characterAt(data: usize, shift: i32, index: i32): u32 {
  if (!shift) return load<u8>(data + index);
  return shift == 1 ? <u32>load<u16>(data + (index << 1)) : load<u32>(data + (index << 2));
}

@inline
export function putCharacter(data: usize, shift: i32, index: i32, character: u32): void {
  if (!shift) store<u8>(data + index, character);
  else if (shift == 1) store<u16>(data + (index << 1), character);
  else store<u32>(data + (index << 2), character);
}

/** Copies characters to a run of another width, which must be able to hold them. */
export function convertRun(target: usize, targetShift: i32, source: usize, shift: i32, count: i32): void {
  let index = 0;
  if (targetShift == 1 && !shift) {
    for (; index + 8 <= count; index += 8) v128.store(target + (index << 1), v128.load_ext<u8>(source + index));
  } else if (!targetShift && shift == 1) {
    for (; index + 8 <= count; index += 8) {
      const block = v128.load(source + (index << 1));
      v128.store64_lane(target + index, i8x16.narrow_i16x8_u(block, block), 0);
    }
  }
  for (; index < count; index++) putCharacter(target, targetShift, index, characterAt(source, shift, index));
}

@inline
export function copyRun(target: usize, targetShift: i32, source: usize, shift: i32, count: i32): void {
  if (targetShift == shift) copyBytes(target, source, count << shift);
  else convertRun(target, targetShift, source, shift, count);
}

export function fillRun(target: usize, shift: i32, character: u32, count: i32): void {
  if (!shift && count > 32) memory.fill(target, <u8>character, count);
  else for (let index = 0; index < count; index++) putCharacter(target, shift, index, character);
}

/** Fills `total` bytes with copies of `size` bytes. */
export function repeatRun(target: usize, total: usize, source: usize, size: usize): void {
  if (size == 1) return fillRun(target, 0, load<u8>(source), <i32>total);
  copyBytes(target, source, min(size, total));
  for (let done = size; done < total; done <<= 1) copyBytes(target + done, target, min(done, total - done));
  chargeForScan(<i32>total);
}

export function equalBytes(left: usize, right: usize, size: usize): bool {
  chargeForScan(<i32>(size >> 1));
  let offset: usize = 0;
  for (; offset + 8 <= size; offset += 8) {
    if (load<u64>(left + offset) != load<u64>(right + offset)) return false;
  }
  // The loads may read past the end, but never past the heap's closing block.
  const tailBits: u64 = (size - offset) << 3;
  const difference = load<u64>(left + offset) ^ load<u64>(right + offset);
  return ctz(difference) >= tailBits;
}

@inline
export function equalRuns(left: usize, leftShift: i32, right: usize, rightShift: i32, count: i32): bool {
  if (leftShift != rightShift) return equalMixedRuns(left, leftShift, right, rightShift, count);
  const size = count << leftShift;
  if (size > 8) return equalBytes(left, right, size);
  // The loads end where the runs do, so they stay in memory.
  return !size || !((load<u64>(left + size - 8) ^ load<u64>(right + size - 8)) >> (<u64>(64 - (size << 3))));
}

function equalMixedRuns(left: usize, leftShift: i32, right: usize, rightShift: i32, count: i32): bool {
  chargeForScan(count);
  for (let index = 0; index < count; index++) {
    if (characterAt(left, leftShift, index) != characterAt(right, rightShift, index)) return false;
  }
  return true;
}

@inline
export function isAsciiSpace(character: u32): bool {
  return character == 32 || character - 9 < 5;
}

@inline
export function isSpaceIn(character: u32, isUnicode: bool): bool {
  if (character > 32) return character >= 0x85 && isUnicode && isUnicodeSpace(character);
  return isUnicode ? character >= 28 || character - 9 < 5 : isAsciiSpace(character);
}
