// This folder holds what str, bytes and bytearray share. Its routines see a run of characters as an address, a length
// and a shift: a character takes `1 << shift` bytes, so the shift of bytes is 0. None of them runs Python.

import { chargeForScan } from "../../eval/limits";
import { copyBytes, copyBytesInline } from "../../heap/bytes";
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
function convertRun(target: usize, targetShift: i32, source: usize, shift: i32, count: i32): void {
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
  const size = count << shift;
  if (size < 16) {
    for (let index = 0; index < count; index++) putCharacter(target, shift, index, character);
  } else if (!shift && count > 512) {
    memory.fill(target, <u8>character, count);
  } else {
    const block = splatCharacter(character, shift);
    for (let offset = 0; offset < size - 16; offset += 16) v128.store(target + offset, block);
    v128.store(target + size - 16, block);
  }
}

/** Fills `total` bytes with copies of `size` bytes. */
export function repeatRun(target: usize, total: usize, source: usize, size: usize): void {
  if (size == 1) return fillRun(target, 0, load<u8>(source), <i32>total);
  // Reading what has just been written would stall on the stores.
  if (total <= size << 2 && total > size) {
    for (let done: usize = 0; done < total; done += size) copyBytesInline(target + done, source, size);
    return chargeForScan(<i32>total);
  }
  copyBytesInline(target, source, min(size, total));
  for (let done = size; done < total; done <<= 1) copyBytesInline(target + done, target, min(done, total - done));
  chargeForScan(<i32>total);
}

export function equalBytes(left: usize, right: usize, size: usize): bool {
  if (size > 16) return equalLongBytes(left, right, size);
  // The loads may read past the end, as those of `countEqualBytes` do.
  return <usize>ctz(~i8x16.bitmask(i8x16.eq(v128.load(left), v128.load(right)))) >= size;
}

@cold
function skipEqualStretches(left: usize, right: usize, size: usize): usize {
  if (differIn32Bytes(left, right)) return 0;
  // A load that lies across two cache lines takes twice as long.
  let offset = -left & 15;
  for (; offset + 128 <= size; offset += 128) {
    const near = differenceOf64Bytes(left + offset, right + offset);
    if (v128.any_true(v128.or(near, differenceOf64Bytes(left + offset + 64, right + offset + 64)))) break;
  }
  return offset;
}

@inline
function differIn64Bytes(left: usize, right: usize): bool {
  return v128.any_true(differenceOf64Bytes(left, right));
}

@inline
function differenceOf64Bytes(left: usize, right: usize): v128 {
  const near = v128.or(
    v128.xor(v128.load(left), v128.load(right)),
    v128.xor(v128.load(left, 16), v128.load(right, 16)),
  );
  const far = v128.or(
    v128.xor(v128.load(left, 32), v128.load(right, 32)),
    v128.xor(v128.load(left, 48), v128.load(right, 48)),
  );
  return v128.or(near, far);
}

function equalLongBytes(left: usize, right: usize, size: usize): bool {
  if (size < 32) {
    const near = v128.xor(v128.load(left), v128.load(right));
    return !v128.any_true(v128.or(near, v128.xor(v128.load(left + size - 16), v128.load(right + size - 16))));
  }
  if (size > 512) return skipEqualBlocks(left, right, size) == size;
  if (size >= 64) {
    const end = size - 64;
    for (let offset: usize = 0; offset < end; offset += 64)
      if (differIn64Bytes(left + offset, right + offset)) return false;
    return !differIn64Bytes(left + end, right + end);
  }
  // The last block overlaps the one before.
  return !differIn32Bytes(left, right) && !differIn32Bytes(left + size - 32, right + size - 32);
}

@inline
function differIn32Bytes(left: usize, right: usize): bool {
  const near = v128.xor(v128.load(left), v128.load(right));
  return v128.any_true(v128.or(near, v128.xor(v128.load(left, 16), v128.load(right, 16))));
}

/** How many leading bytes two runs share. The loads may read past the end, but never past the heap's closing block. */
@inline
export function countEqualBytes(left: usize, right: usize, size: usize): usize {
  let offset: usize = size > 512 ? skipEqualBlocks(left, right, size) : 0;
  while (offset + 64 <= size && !differIn64Bytes(left + offset, right + offset)) offset += 64;
  for (; offset < size; offset += 16) {
    const differences = i8x16.bitmask(i8x16.eq(v128.load(left + offset), v128.load(right + offset))) ^ 0xffff;
    if (differences) return min(offset + ctz(differences), size);
  }
  return size;
}

/** For at least 64 bytes. The last block overlaps the one before, so that equal runs leave nothing over. */
@cold
function skipEqualBlocks(left: usize, right: usize, size: usize): usize {
  let offset: usize = 0;
  if (size > 512) offset = skipEqualStretches(left, right, size);
  for (const last = size - 64; offset < size; offset += 64) {
    if (offset > last) offset = last;
    if (differIn64Bytes(left + offset, right + offset)) break;
  }
  chargeForScan(<i32>(offset >> 1));
  return offset;
}

/** A vector that is all one character. */
@inline
export function splatCharacter(character: u32, shift: i32): v128 {
  return i32x4.splat(character * (!shift ? 0x01010101 : shift == 1 ? 0x00010001 : 1));
}

/** Ones in the characters of two vectors that are equal. */
@inline
export function equalCharacters(left: v128, right: v128, shift: i32): v128 {
  return !shift ? i8x16.eq(left, right) : shift == 1 ? i16x8.eq(left, right) : i32x4.eq(left, right);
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

/** Copies characters that are `stride` bytes apart. */
export function copyEvery(target: usize, source: usize, stride: i32, count: i32, shift: i32): void {
  const end = target + (count << shift);
  for (; stride == -1 && target + 8 <= end; target += 8, source -= 8) store<u64>(target, bswap(load<u64>(source - 7)));
  if (!shift) for (; target < end; target++, source += stride) store<u8>(target, load<u8>(source));
  else if (shift == 1) for (; target < end; target += 2, source += stride) store<u16>(target, load<u16>(source));
  else for (; target < end; target += 4, source += stride) store<u32>(target, load<u32>(source));
}
