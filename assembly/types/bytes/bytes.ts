import { tryReallocate } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytesInline } from "../../heap/bytes";
import { Own, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { defineType } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { PyObject } from "../../object/value";

//  0 refcount | 4 type | 8 length | 12 viewData | 16 hash | 24 bytes
@unmanaged
export class PyBytes extends PyObject {
  length: i32;
  /** Set by `acquireBytes`, so that the object can serve as its own ByteView. */
  viewData: usize;
  /** 0 until it is needed. */
  hash: i64;

  @inline
  get data(): usize {
    return changetype<usize>(this) + offsetof<PyBytes>();
  }

  @inline
  at(index: i32): u32 {
    return load<u8>(this.data + index);
  }
}

/** bytes(source, encoding, errors) makes an immutable sequence of bytes from text, a buffer, integers or a count. */
export const bytesType = defineType<PyBytes>(
  "bytes",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.Bytes | TypeFlag.VariableSize | TypeFlag.MatchesSelf,
);

@inline
export function isBytes(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Bytes);
}

/** Unfilled bytes. */
export function newBytes(length: i64): PyBytes | null {
  return allocateBytesObject(length);
}

@inline
function allocateBytesObject(length: i64): PyBytes | null {
  if (<u64>length > <u64>MAX_ALLOCATION) return raiseMemoryError();
  const bytes = allocateObject<PyBytes>(bytesType, offsetof<PyBytes>() + <usize>length, Contents.Leaf);
  if (!bytes) return null;
  bytes.length = <i32>length;
  bytes.hash = 0;
  return bytes;
}

/** Changes the length of exact bytes that nobody else has seen. They may move, and are released on failure. */
export function resizeFreshBytes(bytes: PyBytes, length: i64): PyBytes | null {
  const size = offsetof<PyBytes>() + <usize>length;
  const fits = <u64>length <= <u64>MAX_ALLOCATION;
  const moved = changetype<PyBytes | null>(fits ? tryReallocate(changetype<usize>(bytes), size, Contents.Leaf) : 0);
  if (!moved) {
    release(bytes);
    return raiseMemoryError();
  }
  moved.length = <i32>length;
  return moved;
}

@unmanaged
class SharedBytes {
  empty: Own<PyBytes | null>;
}

const sharedBytes = staticData<SharedBytes>();

@cold
export function emptyBytes(): PyBytes | null {
  if (!sharedBytes.empty) sharedBytes.empty = newBytes(0);
  return retain(sharedBytes.empty);
}

export function bytesFrom(data: usize, length: i32): PyBytes | null {
  if (!length) return emptyBytes();
  const bytes = allocateBytesObject(length);
  if (bytes) copyBytesInline(bytes.data, data, length);
  return bytes;
}
