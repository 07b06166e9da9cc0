// What bytearray and array do alike, for items of any size.

import { copyBytes } from "../../heap/bytes";
import { Value } from "../../heap/references";
import { Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { untagInt } from "../../object/value";
import { checkResizable, isByteArray, PyGrowableBytes, resizeGrowable, spliceGrowable } from "./bytearray";
import { ValueError } from "../exceptions/hierarchy";
import { copyStrided } from "../memoryview/subscript";
import { SliceBounds } from "../slice";
import { copyEvery, repeatRun } from "../text/characters";

/** The size of some copies. It is past any allocation if it would overflow. */
export function repeatedSize(size: i32, count: Value): i64 {
  return <i64>size * min<i64>(max<i64>(untagInt(count), 0), i32.MAX_VALUE);
}

export function repeatGrowable(self: PyGrowableBytes, count: Value): Status {
  const size = self.length;
  if (!resizeGrowable(self, repeatedSize(size, count))) return false;
  if (self.length) repeatRun(self.data + size, self.length - size, self.data, size);
  return true;
}

@inline
export function reverseItemsAt(data: usize, length: i32, itemSize: i32): void {
  let low = data;
  let high = data + length;
  // An item's size is a power of two, so flipping the higher bits of each byte's place reverses the items.
  const places = v128.xor(
    i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
    i8x16.splat(<i8>(16 - itemSize)),
  );
  for (; high - low >= 32; low += 16, high -= 16) {
    const first = v128.load(low);
    v128.store(low, i8x16.swizzle(v128.load(high - 16), places));
    v128.store(high - 16, i8x16.swizzle(first, places));
  }
  const last = <i32>(high - low) - itemSize;
  for (let place = 0; place < (<i32>(high - low)) >> 1; place++) {
    const other = last - (place & -itemSize) + (place & (itemSize - 1));
    const byte = load<u8>(low + place);
    store<u8>(low + place, load<u8>(low + other));
    store<u8>(low + other, byte);
  }
}

/** Copies the `count` items that fitted bounds select. */
export function copySelectedItems(target: usize, source: usize, bounds: SliceBounds, count: i32, itemSize: i32): void {
  const first = source + <i32>bounds.start * itemSize;
  if (bounds.step == 1) copyBytes(target, first, count * itemSize);
  else if (itemSize == 1) copyEvery(target, first, <i32>bounds.step, count, 0);
  else copyStrided(target, itemSize, first, <i32>bounds.step * itemSize, count, itemSize);
}

function deleteExtendedSlice(self: PyGrowableBytes, first: i32, step: i32, count: i32, itemSize: i32): Status {
  if (!checkResizable(self)) return false;
  let target = first;
  for (let index = 0; index < count; index++) {
    const start = first + index * step + itemSize;
    const kept = index == count - 1 ? self.length - start : step - itemSize;
    memory.copy(self.data + target, self.data + start, kept);
    target += kept;
  }
  return resizeGrowable(self, target);
}

/** Puts `size` bytes, which are not its own, in place of a slice. No bytes at all delete even an extended one. */
export function assignGrowableSlice(
  self: PyGrowableBytes,
  bounds: SliceBounds,
  data: usize,
  size: i32,
  itemSize: i32,
): Status {
  const count = bounds.fit(self.length / itemSize);
  const start = <i32>bounds.start * itemSize;
  const step = <i32>bounds.step * itemSize;
  if (bounds.step == 1) {
    if (!spliceGrowable(self, start, count * itemSize, size)) return false;
    copyBytes(self.data + start, data, size);
    return true;
  }
  if (!size)
    return (
      !count || deleteExtendedSlice(self, step < 0 ? start + (count - 1) * step : start, abs(step), count, itemSize)
    );
  if (size != count * itemSize) {
    const kind = isByteArray(self.value) ? "bytes" : "array";
    return raise(ValueError, `attempt to assign ${kind} of size ${size / itemSize} to extended slice of size ${count}`);
  }
  copyStrided(self.data + start, step, data, itemSize, count, itemSize);
  return true;
}
