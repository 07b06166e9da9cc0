// Arithmetic on magnitudes: runs of 32-bit limbs, least significant first.

import { spendFuel } from "../../eval/fuel";
import { copyBytesInline } from "../../heap/bytes";
import { Status } from "../../object/declarations";
import { allocateBytes } from "../../object/memory";
import { MAX_COLUMN_HEIGHT, multiplyColumns } from "./columns";

/** Below this many limbs, long multiplication beats Karatsuba's method. */
const KARATSUBA_THRESHOLD = 80;
/** From this many limbs on, it is quicker by columns than by rows. */
export const COLUMN_THRESHOLD = 12;

@inline
export function limbAt(limbs: usize, index: i32): u64 {
  return <u64>load<u32>(limbs + (index << 2));
}

@inline
export function setLimb(limbs: usize, index: i32, limb: u64): void {
  store<u32>(limbs + (index << 2), <u32>limb);
}

/** The upper half of a 128-bit product. */
@inline
export function multiplyHigh(left: u64, right: u64): u64 {
  const middle = (left >> 32) * <u32>right + ((<u64>(<u32>left) * <u32>right) >> 32);
  const other = <u64>(<u32>left) * (right >> 32) + <u32>middle;
  return (left >> 32) * (right >> 32) + (middle >> 32) + (other >> 32);
}

/** Writes `count` limbs and returns the carry. The second run is no longer than the first. */
export function addLimbs(target: usize, left: usize, count: i32, right: usize, rightCount: i32): u64 {
  let carry: u64 = 0;
  let index = 0;
  for (; index + 1 < rightCount; index += 2) {
    const first = load<u64>(left + (index << 2));
    const sum = first + load<u64>(right + (index << 2));
    store<u64>(target + (index << 2), sum + carry);
    carry = (<u64>(sum < first)) | (<u64>(sum + carry < sum));
  }
  for (; index < count && (index < rightCount || carry); index++) {
    carry += limbAt(left, index) + (index < rightCount ? limbAt(right, index) : 0);
    setLimb(target, index, carry);
    carry >>= 32;
  }
  if (target != left) copyBytesInline(target + (index << 2), left + (index << 2), (count - index) << 2);
  return carry;
}

/** Writes `count` limbs. The second run is no longer than the first. */
export function subtractLimbs(target: usize, left: usize, count: i32, right: usize, rightCount: i32): void {
  let borrow: u64 = 0;
  let index = 0;
  for (; index + 1 < rightCount; index += 2) {
    const first = load<u64>(left + (index << 2));
    const difference = first - load<u64>(right + (index << 2));
    store<u64>(target + (index << 2), difference - borrow);
    borrow = (<u64>(difference > first)) | (<u64>(difference < borrow));
  }
  for (; index < count && (index < rightCount || borrow); index++) {
    const difference = limbAt(left, index) - (index < rightCount ? limbAt(right, index) : 0) - borrow;
    setLimb(target, index, difference);
    borrow = difference >> 63;
  }
  if (target != left) copyBytesInline(target + (index << 2), left + (index << 2), (count - index) << 2);
}

/** Turns a magnitude into its two's complement, or back. */
export function negateLimbs(limbs: usize, count: i32): void {
  let carry: u64 = 1;
  for (let index = 0; index < count; index++) {
    carry += limbAt(limbs, index) ^ 0xffffffff;
    setLimb(limbs, index, carry);
    carry >>= 32;
  }
}

/** Shifts by less than 32 bits, and returns what falls off the top. */
@inline
export function shiftLimbsLeft(target: usize, source: usize, count: i32, shift: u64): u64 {
  let carry: u64 = 0;
  let index = 0;
  for (; index + 1 < count; index += 2) {
    const pair = load<u64>(source + (index << 2));
    store<u64>(target + (index << 2), (pair << shift) | carry);
    carry = (pair >> 32) >> (32 - shift);
  }
  if (index < count) {
    carry |= limbAt(source, index) << shift;
    setLimb(target, index, carry);
    carry >>= 32;
  }
  return carry;
}

/** Shifts at least one limb by less than 32 bits. */
@inline
export function shiftLimbsRight(target: usize, source: usize, count: i32, shift: u64): void {
  let index = 0;
  for (; index + 4 < count; index += 4) {
    const upper = i32x4.shl(i32x4.shl(v128.load(source + (index << 2), 4), 1), 31 - <i32>shift);
    v128.store(target + (index << 2), v128.or(i32x4.shr_u(v128.load(source + (index << 2)), <i32>shift), upper));
  }
  for (; index < count - 1; index++) setLimb(target, index, load<u64>(source + (index << 2)) >> shift);
  setLimb(target, count - 1, limbAt(source, count - 1) >> shift);
}

/** Writes `source * factor + carry`, and returns the limb above it. */
@inline
export function scaleLimbs(target: usize, source: usize, count: i32, factor: u64, carry: u64): u64 {
  for (let index = 0; index < count; index++) {
    carry += limbAt(source, index) * factor;
    setLimb(target, index, carry);
    carry >>= 32;
  }
  return carry;
}

/** Long multiplication, two rows to a pass. */
function multiplyByRows(target: usize, left: usize, count: i32, right: usize, rightCount: i32): Status {
  setLimb(target, count, scaleLimbs(target, left, count, limbAt(right, 0), 0));
  for (let row = 1; row < rightCount; row += 2) {
    const hasSecond = row + 1 < rightCount;
    const first = limbAt(right, row);
    const second = hasSecond ? limbAt(right, row + 1) : 0;
    const line = target + (row << 2);
    let carry: u64 = 0;
    for (let index = 0; index < count; index++) {
      const limb = limbAt(left, index);
      const sum = limb * first + limbAt(line, index) + <u32>carry;
      setLimb(line, index, sum);
      carry = limb * second + (carry >> 32) + (sum >> 32);
    }
    setLimb(line, count, carry);
    if (hasSecond) setLimb(line, count + 1, carry >> 32);
    if (!spendFuel(count >> 3)) return false;
  }
  return true;
}

/** Writes `count + rightCount` limbs. Neither run is empty. */
export function multiplyLimbs(target: usize, left: usize, count: i32, right: usize, rightCount: i32): Status {
  if (count < rightCount) return multiplyLimbs(target, right, rightCount, left, count);
  const isSquare = left == right && count == rightCount;
  if (rightCount < COLUMN_THRESHOLD) return multiplyByRows(target, left, count, right, rightCount);
  const threshold = isSquare ? MAX_COLUMN_HEIGHT : KARATSUBA_THRESHOLD;
  if (rightCount < threshold) {
    return multiplyColumns(target, left, count, right, rightCount, 0, count + rightCount);
  }
  const half = (count + 1) >> 1;
  const offset = half << 2;
  const upperCount = count + rightCount - half;
  using middle = allocateBytes((<i64>half + 1) << 4);
  if (!middle) return false;
  if (rightCount <= half) {
    if (!multiplyLimbs(target, left, half, right, rightCount)) return false;
    if (!multiplyLimbs(middle, left + offset, count - half, right, rightCount)) return false;
    addLimbs(target + offset, middle, upperCount, target + offset, rightCount);
    return true;
  }
  const middleCount = 2 * half + 2;
  const leftSum = middle + (middleCount << 2);
  const rightSum = isSquare ? leftSum : leftSum + offset + 4;
  setLimb(leftSum, half, addLimbs(leftSum, left, half, left + offset, count - half));
  if (!isSquare) setLimb(rightSum, half, addLimbs(rightSum, right, half, right + offset, rightCount - half));
  if (
    !multiplyLimbs(middle, leftSum, half + 1, rightSum, half + 1) ||
    !multiplyLimbs(target, left, half, right, half) ||
    !multiplyLimbs(target + 2 * offset, left + offset, count - half, right + offset, rightCount - half)
  ) {
    return false;
  }
  subtractLimbs(middle, middle, middleCount, target, 2 * half);
  subtractLimbs(middle, middle, middleCount, target + 2 * offset, upperCount - half);
  addLimbs(target + offset, target + offset, upperCount, middle, min(middleCount, upperCount));
  return true;
}

/** Divides by one limb, and returns the remainder. */
@inline
export function divideLimbsByOne(target: usize, source: usize, count: i32, divisor: u64): u64 {
  let rest: u64 = 0;
  for (let index = count - 1; index >= 0; index--) {
    rest = (rest << 32) | limbAt(source, index);
    const digit = rest / divisor;
    setLimb(target, index, digit);
    rest -= digit * divisor;
  }
  return rest;
}

/** Three limbs divided by two whose top bit is set, or the greatest limb if that is less. */
@inline
function estimateDigit(leading: u64, third: u64, divisor: u64): u64 {
  const top = divisor >> 32;
  let digit = min<u64>(leading / top, 0xffffffff);
  for (
    let rest = leading - digit * top;
    rest >> 32 == 0 && digit * <u32>divisor > ((rest << 32) | third);
    rest += top
  ) {
    digit--;
  }
  return digit;
}

/** The remainder of 128 bits whose upper half is below the divisor. */
export function remainderOfWide(high: u64, low: u64, divisor: u64): u64 {
  if (!high) return low % divisor;
  const shift = clz(divisor);
  const scaled = divisor << shift;
  const upper = (low << shift) >> 32;
  const lower = (low << shift) & 0xffffffff;
  let rest = (high << shift) | ((low >> 1) >> (63 - shift));
  rest = ((rest << 32) | upper) - estimateDigit(rest, upper, scaled) * scaled;
  return (((rest << 32) | lower) - estimateDigit(rest, lower, scaled) * scaled) >> shift;
}

/**
 * Long division (Knuth's algorithm D), in place: the low `size` limbs of `work` become the remainder, and the others
 * the quotient. The divisor has two limbs or more and its top bit set. The top limb of `work` is below the divisor's.
 */
export function divideLimbs(work: usize, count: i32, divisor: usize, size: i32): Status {
  const top = load<u64>(divisor + ((size - 2) << 2));
  for (let position = count - size - 1; position >= 0; position--) {
    const part = work + (position << 2);
    const leading = load<u64>(part + ((size - 1) << 2));
    let digit = estimateDigit(leading, limbAt(part, size - 2), top);
    // Adding the divisor's complement makes a shorter chain of carries than subtracting does.
    let carry = digit;
    let offset: usize = 0;
    for (const end: usize = (size & ~1) << 2; offset < end; offset += 8) {
      const pair = ~load<u64>(divisor + offset);
      const place = part + offset;
      carry += digit * (pair & 0xffffffff) + <u64>load<u32>(place);
      store<u32>(place, <u32>carry);
      carry = (carry >> 32) + (digit * (pair >> 32) + <u64>load<u32>(place, 4));
      store<u32>(place, <u32>carry, 4);
      carry >>= 32;
    }
    if (size & 1) {
      carry += digit * (limbAt(divisor + offset, 0) ^ 0xffffffff) + limbAt(part + offset, 0);
      store<u32>(part + offset, <u32>carry);
      carry >>= 32;
    }
    if (carry + limbAt(part, size) < digit) {
      addLimbs(part, part, size, divisor, size);
      digit--;
    }
    setLimb(part, size, digit);
    if (!spendFuel(size >> 4)) return false;
  }
  return true;
}
