// Between ints and raw bytes.

import { Owned, Value } from "../../heap/references";
import { Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { tagInt } from "../../object/value";
import { OverflowError } from "../exceptions/hierarchy";
import { intTrailingZeros } from "./arithmetic";
import { allocateInt, finishInt, intBitLength, intSign, newSignedInt, viewInt } from "./int";
import { negateLimbs, setLimb } from "./limbs";

export function intFromBytes(data: usize, size: i32, isLittleEndian: bool, isSigned: bool): Owned {
  if (!size) return tagInt(0);
  const first = isLittleEndian ? data : data + size - 1;
  const step = isLittleEndian ? 1 : -1;
  const isNegative = isSigned && load<i8>(first + step * (size - 1)) < 0;
  if (size <= 8) {
    let bits: u64 = isNegative ? -1 : 0;
    for (let index = size - 1; index >= 0; index--) bits = (bits << 8) | load<u8>(first + step * index);
    return newSignedInt(isNegative ? 0 - bits : bits, isNegative);
  }
  const count = (size + 3) >> 2;
  const result = allocateInt(count);
  if (!result) return 0;
  setLimb(result.limbs, count - 1, isNegative ? -1 : 0);
  let index = 0;
  for (; index + 8 <= size; index += 8) {
    store<u64>(result.limbs + index, isLittleEndian ? load<u64>(data + index) : bswap(load<u64>(first - index - 7)));
  }
  // The last word overlaps the one before.
  index = size - 8;
  store<u64>(result.limbs + index, isLittleEndian ? load<u64>(data + index) : bswap(load<u64>(data)));
  if (isNegative) negateLimbs(result.limbs, count);
  return finishInt(result, count, isNegative);
}

/** Whether an int can be stored in `size` bytes. */
export function intFitsBytes(value: Value, size: i32, isSigned: bool): bool {
  const bits = intBitLength(value);
  const room = (<i64>size) << 3;
  if (intSign(value) >= 0) return !bits || bits + <i64>isSigned <= room;
  return isSigned && (bits < room || (bits == room && intTrailingZeros(value) == bits - 1));
}

/** Raises OverflowError, and writes nothing, if the int does not fit. */
export function intToBytes(value: Value, data: usize, size: i32, isLittleEndian: bool, isSigned: bool): Status {
  const isNegative = intSign(value) < 0;
  if (isNegative && !isSigned) return raise(OverflowError, "can't convert negative int to unsigned");
  if (!intFitsBytes(value, size, isSigned)) return raise(OverflowError, "int too big to convert");
  const source = viewInt(value);
  const available = source.limbCount << 2;
  const flip: u32 = isNegative ? 0xff : 0;
  let carry = flip & 1;
  let index = 0;
  for (; !isNegative && index + 8 <= min(size, available); index += 8) {
    const word = load<u64>(source.limbs + index);
    if (isLittleEndian) store<u64>(data + index, word);
    else store<u64>(data + size - 8 - index, bswap(word));
  }
  for (; index < size; index++, carry >>= 8) {
    carry += (index < available ? <u32>load<u8>(source.limbs + index) : 0) ^ flip;
    store<u8>(data + (isLittleEndian ? index : size - 1 - index), carry);
  }
  return true;
}
