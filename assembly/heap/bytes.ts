// memory.copy and memory.fill call out of Wasm in V8, which costs more than a short run of bytes does.

const SHORT_RUN: usize = 512;

/** Copies between ranges that do not overlap. */
export function copyBytes(target: usize, source: usize, size: usize): void {
  copyBytesInline(target, source, size);
}

/** `copyBytes`, for the hottest paths. */
@inline
export function copyBytesInline(target: usize, source: usize, size: usize): void {
  if (size >= 16) {
    if (size > SHORT_RUN) return memory.copy(target, source, size);
    for (let offset: usize = 0; offset + 32 < size; offset += 32) {
      v128.store(target + offset, v128.load(source + offset));
      v128.store(target + offset, v128.load(source + offset, 16), 16);
    }
    const before = max<usize>(size, 32) - 32;
    v128.store(target + before, v128.load(source + before));
    v128.store(target + size - 16, v128.load(source + size - 16));
  } else if (size >= 8) {
    store<u64>(target, load<u64>(source));
    store<u64>(target + size - 8, load<u64>(source + size - 8));
  } else if (size >= 4) {
    store<u32>(target, load<u32>(source));
    store<u32>(target + size - 4, load<u32>(source + size - 4));
  } else if (size) {
    store<u8>(target, load<u8>(source));
    store<u8>(target + (size >> 1), load<u8>(source + (size >> 1)));
    store<u8>(target + size - 1, load<u8>(source + size - 1));
  }
}

/** Copies between ranges that may overlap. */
export function moveBytes(target: usize, source: usize, size: usize): void {
  if (target - source < size || source - target < size) memory.copy(target, source, size);
  else copyBytesInline(target, source, size);
}

/** Zeroes `size` bytes, rounded up to a multiple of 8. */
@inline
export function zeroWords(target: usize, size: usize): void {
  if (size > SHORT_RUN) {
    memory.fill(target, 0, (size + 7) & ~7);
  } else if (size > 8) {
    const last = target + ((size + 7) & ~7) - 16;
    v128.store(last, i64x2.splat(0));
    let address = target;
    for (; address + 48 < last; address += 64) {
      v128.store(address, i64x2.splat(0));
      v128.store(address, i64x2.splat(0), 16);
      v128.store(address, i64x2.splat(0), 32);
      v128.store(address, i64x2.splat(0), 48);
    }
    for (; address < last; address += 16) v128.store(address, i64x2.splat(0));
  } else if (size) {
    store<u64>(target, 0);
  }
}
