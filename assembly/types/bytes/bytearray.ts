import { free, freeInline, usableSize } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION, wipeIfAsked } from "../../heap/blocks";
import { copyBytes, copyBytesInline } from "../../heap/bytes";
import { LayoutFlag, Value } from "../../heap/references";
import { defineType, Status } from "../../object/declarations";
import { raise, raiseMemoryError } from "../../object/errors";
import { allocateBytes, allocateBytesInline, allocateObject, reallocateBytes } from "../../object/memory";
import { isInstance, TypeFlag } from "../../object/type";
import { PyExporter } from "./buffer";
import { BufferError } from "../exceptions/hierarchy";

//  0 refcount | 4 type | 8 length | 12 data | 16 exports | 20 allocation | 24 capacity
/** Bytes that can grow. `data` moves up within the allocation when a prefix is deleted, which makes queues cheap. */
@unmanaged
export class PyGrowableBytes extends PyExporter {
  allocation: usize;
  /** Counted from `data`. */
  capacity: i32;

  clearContents(): void {
    freeInline(this.allocation);
    this.allocation = this.data = 0;
    this.length = this.capacity = 0;
  }
}

@unmanaged
export class PyByteArray extends PyGrowableBytes {}

/** bytearray(source, encoding, errors) makes a mutable sequence of bytes, from what `bytes` accepts. */
export const bytearrayType = defineType<PyByteArray>(
  "bytearray",
  LayoutFlag.HoldsBytesApart | TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.MatchesSelf,
);

export function isByteArray(value: Value): bool {
  return isInstance(value, bytearrayType);
}

/** An unfilled bytearray. */
export function newByteArray(length: i64): PyByteArray | null {
  return allocateByteArray(length);
}

@inline
function allocateByteArray(length: i64): PyByteArray | null {
  const data = length ? allocateBytesInline(<i64>max<u64>(length, 8)) : 0;
  if (length && !data) return null;
  const array = allocateObject<PyByteArray>(bytearrayType, offsetof<PyByteArray>(), Contents.Leaf);
  if (!array) {
    free(data);
    return null;
  }
  array.allocation = array.data = data;
  array.length = <i32>length;
  array.capacity = data ? <i32>usableSize(data) : 0;
  array.exports = 0;
  return array;
}

export function byteArrayFrom(data: usize, length: i32): PyByteArray | null {
  const array = allocateByteArray(length);
  if (array) copyBytesInline(array.data, data, length);
  return array;
}

export function checkResizable(self: PyGrowableBytes): Status {
  if (!self.exports) return true;
  if (isByteArray(self.value)) return raise(BufferError, "Existing exports of data: object cannot be re-sized");
  return raise(BufferError, "cannot resize an array that is exporting buffers");
}

/** Sets the length in bytes, and leaves any new ones unfilled. It fails while the memory is exported. */
export function resizeGrowable(self: PyGrowableBytes, length: i64): Status {
  if (length == <i64>self.length) return true;
  if (!checkResizable(self)) return false;
  if (<u64>length < <u64>self.length) wipeIfAsked(self.data + <usize>length, self.length - <i32>length);
  const skipped = <i64>(self.data - self.allocation);
  const grows = <u64>length > <u64>self.capacity;
  if (grows || length + 64 < (skipped + self.capacity) >> 2) {
    if (<u64>length > <u64>MAX_ALLOCATION) return raiseMemoryError();
    const isGradual = grows && self.length != 0 && length < (<i64>self.length) << 1;
    const size = isGradual ? min<i64>(length + (length >> 2) + 16, MAX_ALLOCATION) : max<i64>(length, 8);
    const moved = skipped ? allocateBytes(size) : reallocateBytes(self.allocation, size);
    if (!moved) return false;
    if (skipped) {
      copyBytes(moved, self.data, min(self.length, <i32>length));
      free(self.allocation);
    }
    self.allocation = self.data = moved;
    self.capacity = <i32>usableSize(moved);
  }
  self.length = <i32>length;
  return true;
}

/** Makes the `removed` bytes at `start` into `added` unfilled ones. */
export function spliceGrowable(self: PyGrowableBytes, start: i32, removed: i32, added: i32): Status {
  if (added == removed) return true;
  if (!checkResizable(self)) return false;
  const tail = self.length - start - removed;
  const length = <i64>self.length - removed + added;
  if (added > removed && !resizeGrowable(self, length)) return false;
  if (added < removed && !start) {
    wipeIfAsked(self.data, removed - added);
    self.data += removed - added;
    self.capacity -= removed - added;
    self.length = <i32>length;
  } else if (tail) {
    memory.copy(self.data + start + added, self.data + start + removed, tail);
  }
  return resizeGrowable(self, length);
}

/** `data` must not be the object's own memory. */
export function appendToGrowable(self: PyGrowableBytes, data: usize, size: i32): Status {
  if (!resizeGrowable(self, <i64>self.length + size)) return false;
  copyBytes(self.data + self.length - size, data, size);
  return true;
}

/** Adds unfilled bytes at the end, and gives their address or 0. */
@inline
export function extendGrowable(self: PyGrowableBytes, size: i32): usize {
  const length = self.length;
  if (size <= self.capacity - length && !self.exports) self.length = length + size;
  else if (!resizeGrowable(self, <i64>length + size)) return 0;
  return self.data + length;
}
