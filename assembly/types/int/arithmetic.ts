// Operations on ints of any size. They borrow their operands and give exact ints. An operand of 0, from a call that
// failed, gives 0, so a chain of them needs one check at its end.

import { chargeForScan } from "../../eval/limits";
import { Contents } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Owned, release, Value } from "../../heap/references";
import { allocateObject } from "../../object/memory";
import { Slot } from "../../object/slots";
import { cast, isSmallInt, tagInt, untagInt } from "../../object/value";
import {
  allocateInt,
  exactInt,
  finishInt,
  intBitLength,
  intFromLimbs,
  intSign,
  intToInt64,
  intType,
  newInt,
  newSignedInt,
  newUnsignedInt,
  PyInt,
  viewInt,
} from "./int";
import {
  addLimbs,
  limbAt,
  multiplyHigh,
  multiplyLimbs,
  negateLimbs,
  setLimb,
  shiftLimbsLeft,
  shiftLimbsRight,
  subtractLimbs,
} from "./limbs";

/** Whether an int is from 2 ** 32 up to 2 ** 64, or tagged and not negative. Hashes and masks are. */
@inline
export function isWord(value: Value): bool {
  return isSmallInt(value) ? value > 0 : cast<PyInt>(value).size == 2;
}

@inline
export function lowWord(value: Value): u64 {
  if (isSmallInt(value)) return untagInt(value);
  return cast<PyInt>(value).size >= 2 ? load<u64>(cast<PyInt>(value).limbs) : intToInt64(value);
}

/** Like `isWord`, up to 2 ** 128. */
@inline
export function isDoubleWord(value: Value): bool {
  return isSmallInt(value) ? value > 0 : <u32>(cast<PyInt>(value).size - 2) <= 2;
}

/** Bits 64 to 127, where `isDoubleWord` holds. */
@inline
export function highWord(value: Value): u64 {
  if (isSmallInt(value)) return 0;
  const integer = cast<PyInt>(value);
  return integer.size == 4 ? load<u64>(integer.limbs, 8) : integer.size == 3 ? limbAt(integer.limbs, 2) : 0;
}

function compareMagnitudes(left: PyInt, right: PyInt): i32 {
  if (left.limbCount != right.limbCount) return left.limbCount - right.limbCount;
  let index = left.limbCount - 1;
  while (index >= 0 && left.limb(index) == right.limb(index)) index--;
  chargeForScan(left.limbCount - index);
  return index < 0 ? 0 : left.limb(index) < right.limb(index) ? -1 : 1;
}

/** Negative, zero or positive. Neither operand may be 0. */
export function intCompare(left: Value, right: Value): i32 {
  if (isSmallInt(left & right)) return <i32>(left > right) - <i32>(left < right);
  if (isWord(left) && isWord(right))
    return <i32>(lowWord(left) > lowWord(right)) - <i32>(lowWord(left) < lowWord(right));
  const first = viewInt(left);
  const second = viewInt(right, 1);
  if (first.size != second.size) return first.size - second.size;
  return first.size < 0 ? compareMagnitudes(second, first) : compareMagnitudes(first, second);
}

function addLarge(left: Value, right: Value, isSubtraction: bool): Owned {
  if (!left || !right) return 0;
  if (isWord(left) && isWord(right)) {
    const x = lowWord(left);
    const y = lowWord(right);
    return isSubtraction
      ? newSignedInt(max(x, y) - min(x, y), x < y)
      : newDoubleWideInt(<u64>(x + y < x), x + y, false);
  }
  if (isDoubleWord(left) && isDoubleWord(right)) {
    const x = lowWord(left);
    const y = lowWord(right);
    const xHigh = highWord(left);
    const yHigh = highWord(right);
    if (isSubtraction && xHigh > yHigh) return newDoubleWideInt(xHigh - yHigh - <u64>(x < y), x - y, false);
    if (!isSubtraction && xHigh < ~yHigh) return newDoubleWideInt(xHigh + yHigh + <u64>(x + y < x), x + y, false);
  }
  const first = viewInt(left);
  const second = viewInt(right, 1);
  const isFirstNegative = first.size < 0;
  const isSecondNegative = second.size < 0 != isSubtraction;
  const isSum = isFirstNegative == isSecondNegative;
  const excess = first.limbCount - second.limbCount;
  const isFirstLarger = isSum || excess ? excess >= 0 : compareMagnitudes(first, second) >= 0;
  const larger = isFirstLarger ? first : second;
  const smaller = isFirstLarger ? second : first;
  const count = larger.limbCount;
  const result = allocateInt(count + 1);
  if (!result) return 0;
  if (isSum)
    setLimb(result.limbs, count, addLimbs(result.limbs, larger.limbs, count, smaller.limbs, smaller.limbCount));
  else subtractLimbs(result.limbs, larger.limbs, count, smaller.limbs, smaller.limbCount);
  return finishInt(result, count + <i32>isSum, isFirstLarger ? isFirstNegative : isSecondNegative);
}

export function intAdd(left: Value, right: Value): Owned {
  return isSmallInt(left & right) ? newInt(untagInt(left) + untagInt(right)) : addLarge(left, right, false);
}

export function intSubtract(left: Value, right: Value): Owned {
  return isSmallInt(left & right) ? newInt(untagInt(left) - untagInt(right)) : addLarge(left, right, true);
}

export function intNegate(value: Value): Owned {
  if (value && !isSmallInt(value)) {
    return intFromLimbs(cast<PyInt>(value).limbs, cast<PyInt>(value).limbCount, cast<PyInt>(value).size > 0);
  }
  return intSubtract(tagInt(0), value);
}

export function intAbsolute(value: Value): Owned {
  if (!value) return 0;
  return intSign(value) < 0 ? intNegate(value) : exactInt(value);
}

/** The int with a magnitude of up to 128 bits. */
function newDoubleWideInt(high: u64, low: u64, isNegative: bool): Owned {
  if (!high) return newSignedInt(low, isNegative);
  const integer = allocateObject<PyInt>(intType, offsetof<PyInt>() + 16, Contents.Leaf);
  if (!integer) return 0;
  const count = high >> 32 ? 4 : 3;
  integer.size = isNegative ? -count : count;
  store<u64>(integer.limbs, low);
  store<u64>(integer.limbs, high, 8);
  return integer.value;
}

export function intMultiply(left: Value, right: Value): Owned {
  if (!left || !right) return 0;
  if (isWord(left) && isWord(right)) {
    const x = lowWord(left);
    const y = lowWord(right);
    return newDoubleWideInt(multiplyHigh(x, y), x * y, false);
  }
  const first = viewInt(left);
  const second = viewInt(right, 1);
  const isNegative = (first.size ^ second.size) < 0;
  if (first.limbCount <= 2 && second.limbCount <= 2) {
    return newDoubleWideInt(multiplyHigh(first.lowBits, second.lowBits), first.lowBits * second.lowBits, isNegative);
  }
  if (!first.size || !second.size) return tagInt(0);
  const count = first.limbCount + second.limbCount;
  const result = allocateInt(count);
  if (!result) return 0;
  if (multiplyLimbs(result.limbs, first.limbs, first.limbCount, second.limbs, second.limbCount)) {
    return finishInt(result, count, isNegative);
  }
  release(result);
  return 0;
}

/** The count is not negative. */
export function intShiftLeft(value: Value, count: i64): Owned {
  if (!value) return 0;
  const source = viewInt(value);
  if (!source.size) return tagInt(0);
  if (source.limbCount <= 2 && count < 64) {
    const bits = source.lowBits;
    return newDoubleWideInt((bits >> 1) >> (63 - count), bits << count, source.size < 0);
  }
  const result = allocateInt((count >> 5) + source.limbCount + 1);
  if (!result) return 0;
  const skipped = <i32>(count >> 5);
  zeroWords(result.limbs, skipped << 2);
  const top = shiftLimbsLeft(result.limbs + (skipped << 2), source.limbs, source.limbCount, count & 31);
  setLimb(result.limbs, skipped + source.limbCount, top);
  return finishInt(result, skipped + source.limbCount + 1, source.size < 0);
}

/** The number of zeros below the lowest set bit of an int that is not zero. */
export function intTrailingZeros(value: Value): i64 {
  if (isSmallInt(value)) return ctz(untagInt(value));
  let index = 0;
  while (!cast<PyInt>(value).limb(index)) index++;
  chargeForScan(index);
  return ((<i64>index) << 5) + <i64>ctz(cast<PyInt>(value).limb(index));
}

/** The 64 bits of the magnitude from bit `start` up. */
export function intBitsFrom(value: Value, start: i64): u64 {
  const source = viewInt(value);
  const first = <i32>min<i64>(start >> 5, source.limbCount);
  const available = source.limbCount - first;
  if (available <= 0) return 0;
  const low = available > 1 ? load<u64>(source.limbs + (first << 2)) : limbAt(source.limbs, first);
  const high = available > 2 ? limbAt(source.limbs, first + 2) : 0;
  return (low >> (start & 31)) | ((high << 1) << (63 - (start & 31)));
}

/** The count is not negative. */
export function intShiftRight(value: Value, count: i64): Owned {
  if (isSmallInt(value)) return (value >> min<i64>(count, 63)) | 1;
  if (!value) return 0;
  if (isWord(value) && count < 64) return newUnsignedInt(lowWord(value) >> count);
  if (isDoubleWord(value) && count < 128) {
    const high = highWord(value);
    if (count >= 64) return newUnsignedInt(high >> count);
    return newDoubleWideInt(high >> count, (lowWord(value) >> count) | ((high << 1) << (63 - count)), false);
  }
  const source = cast<PyInt>(value);
  const isNegative = source.size < 0;
  const kept = <i32>max<i64>(<i64>source.limbCount - (count >> 5), 0);
  if (!kept) return tagInt(isNegative ? -1 : 0);
  if (!isNegative && intBitLength(value) - count <= 64) return newUnsignedInt(intBitsFrom(value, count));
  const result = allocateInt(kept);
  if (!result) return 0;
  shiftLimbsRight(result.limbs, source.limbs + ((source.limbCount - kept) << 2), kept, count & 31);
  using truncated = finishInt(result, kept, isNegative);
  if (isNegative && intTrailingZeros(value) < count) return intSubtract(truncated, tagInt(1));
  return truncated;
}

/** The lowest `count` bits of the magnitude. */
export function intLowBits(value: Value, count: i64): Owned {
  if (!value) return 0;
  if (intBitLength(value) <= count) return intAbsolute(value);
  if (<u64>(count - 1) < 64) return newUnsignedInt(viewInt(value).lowBits & (u64.MAX_VALUE >> (64 - count)));
  const top = <i32>(count >> 5);
  const result = allocateInt(top + 1);
  if (!result) return 0;
  copyBytes(result.limbs, viewInt(value).limbs, (top + 1) << 2);
  setLimb(result.limbs, top, limbAt(result.limbs, top) & ((1 << (count & 31)) - 1));
  return finishInt(result, top + 1, false);
}

@inline
function combine(left: u64, right: u64, slot: Slot): u64 {
  return slot == Slot.And ? left & right : slot == Slot.Or ? left | right : left ^ right;
}

/** And, Or or Xor. */
export function intCombineBits(left: Value, right: Value, slot: Slot): Owned {
  if (isSmallInt(left & right)) return (<i64>combine(left, right, slot)) | 1;
  if (!left || !right) return 0;
  if (isWord(left) ? slot == Slot.And || isWord(right) : slot == Slot.And && isWord(right)) {
    return newUnsignedInt(combine(lowWord(left), lowWord(right), slot));
  }
  if (isDoubleWord(left) && isDoubleWord(right)) {
    const high = combine(highWord(left), highWord(right), slot);
    return newDoubleWideInt(high, combine(lowWord(left), lowWord(right), slot), false);
  }
  const first = viewInt(left);
  const second = viewInt(right, 1);
  // A mask that is not negative bounds the result.
  let count = max(first.limbCount, second.limbCount) + <i32>((first.size | second.size) < 0);
  if (slot == Slot.And && first.size >= 0) count = min(count, first.size);
  if (slot == Slot.And && second.size >= 0) count = min(count, second.size);
  const isNegative = combine(<u64>(first.size < 0), <u64>(second.size < 0), slot) != 0;
  const result = allocateInt(count);
  if (!result) return 0;
  const firstFlip: u64 = first.size < 0 ? 0xffffffff : 0;
  const secondFlip: u64 = second.size < 0 ? 0xffffffff : 0;
  let firstLimb = firstFlip & 1;
  let secondLimb = secondFlip & 1;
  const firstCount = first.limbCount;
  const secondCount = second.limbCount;
  let index = 0;
  if (!(firstFlip | secondFlip)) {
    for (const common = min(firstCount, secondCount) - 3; index < common; index += 4) {
      const x = v128.load(first.limbs + (index << 2));
      const y = v128.load(second.limbs + (index << 2));
      v128.store(
        result.limbs + (index << 2),
        slot == Slot.And ? v128.and(x, y) : slot == Slot.Or ? v128.or(x, y) : v128.xor(x, y),
      );
    }
  }
  if (!(firstFlip | secondFlip) && count - index > 8) {
    // Only the longer one has limbs from here on.
    const longer = firstCount > secondCount ? first : second;
    const common = min(firstCount, secondCount);
    copyBytes(result.limbs + (common << 2), longer.limbs + (common << 2), (count - common) << 2);
    for (; index < common; index++) setLimb(result.limbs, index, combine(first.limb(index), second.limb(index), slot));
    index = count;
  }
  for (; index < count; index++, firstLimb >>= 32, secondLimb >>= 32) {
    firstLimb += (index < firstCount ? limbAt(first.limbs, index) : 0) ^ firstFlip;
    secondLimb += (index < secondCount ? limbAt(second.limbs, index) : 0) ^ secondFlip;
    setLimb(result.limbs, index, combine(firstLimb, secondLimb, slot));
  }
  if (isNegative) negateLimbs(result.limbs, count);
  return finishInt(result, count, isNegative);
}

/** `(high << count) + low`. */
export function intJoin(high: Value, count: i64, low: Value): Owned {
  using shifted = intShiftLeft(high, count);
  return intAdd(shifted, low);
}

/** `left * right + addend`. */
export function intMultiplyAdd(left: Value, right: Value, addend: Value): Owned {
  using product = intMultiply(left, right);
  return intAdd(product, addend);
}
