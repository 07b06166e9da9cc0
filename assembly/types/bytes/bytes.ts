//  0 refcount | 4 type | 8 length | 16 hash | 24 bytes
@unmanaged
export class PyBytes extends PyObject {
  length: i32;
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

/** An immutable sequence of bytes. */
export const bytesType = defineType<PyBytes>(
  "bytes",
  TypeFlag.Base | TypeFlag.Bytes | TypeFlag.VariableSize | TypeFlag.MatchesSelf,
);

@inline
export function isBytes(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Bytes);
}

/** Unfilled bytes. */
export function newBytes(length: i64): PyBytes | null {
  if (<u64>length > <u64>MAX_ALLOCATION) return raiseMemoryError();
  const bytes = allocateObject<PyBytes>(bytesType, offsetof<PyBytes>() + <usize>length, Contents.Leaf);
  if (!bytes) return null;
  bytes.length = <i32>length;
  bytes.hash = 0;
  return bytes;
}

export function bytesFrom(data: usize, length: i32): PyBytes | null {
  const bytes = newBytes(length);
  if (bytes) copyBytes(bytes.data, data, length);
  return bytes;
}
