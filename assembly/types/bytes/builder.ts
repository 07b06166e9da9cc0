import { free } from "../../heap/allocator";
import { copyBytes } from "../../heap/bytes";
import { release } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { allocateBytes } from "../../object/memory";
import { newBytes, PyBytes, resizeFreshBytes } from "./bytes";
import { PyStr } from "../str/string";

/** Makes bytes piece by piece. After a failure it ignores what is added, so only `take` needs checking. */
@unmanaged
export class BytesBuilder {
  /** Its `length` is the capacity. Null after a failure. */
  bytes: PyBytes | null;
  length: i32;

  /** Adds `count` unfilled bytes and gives their address, or 0. */
  extend(count: i64): usize {
    let bytes = this.bytes;
    if (!bytes) return 0;
    if (count > <i64>(bytes.length - this.length)) {
      const needed = min<i64>(count, i32.MAX_VALUE) + this.length;
      bytes = resizeFreshBytes(bytes, max<i64>(needed, <i64>bytes.length + (bytes.length >> 1) + 16));
      this.bytes = bytes;
      if (!bytes) return 0;
    }
    const address = bytes.data + this.length;
    this.length += <i32>count;
    return address;
  }

  addByte(byte: u32): BytesBuilder {
    const bytes = this.bytes;
    const length = this.length;
    const hasRoom = bytes != null && length < bytes.length;
    if (hasRoom) this.length = length + 1;
    const address = hasRoom ? changetype<PyBytes>(bytes).data + length : this.extend(1);
    if (address) store<u8>(address, byte);
    return this;
  }

  addBytes(data: usize, size: i32): BytesBuilder {
    const address = this.extend(size);
    if (address) copyBytes(address, data, size);
    return this;
  }

  /** For a string of one byte to a character. */
  add(text: PyStr): BytesBuilder {
    return this.addBytes(text.data, text.length);
  }

  /** The bytes so far, or null if anything failed. The builder still has to be disposed of. */
  take(): PyBytes | null {
    const bytes = this.bytes;
    this.bytes = null;
    return bytes ? resizeFreshBytes(bytes, this.length) : null;
  }

  dispose(): void {
    release(this.bytes);
    if (this != failedBytesBuilder) free(changetype<usize>(this));
  }
}

const failedBytesBuilder = staticData<BytesBuilder>();

export function newBytesBuilder(capacity: i64 = 40): BytesBuilder {
  const builder = changetype<BytesBuilder | null>(allocateBytes(offsetof<BytesBuilder>()));
  if (!builder) return failedBytesBuilder;
  builder.bytes = newBytes(capacity);
  builder.length = 0;
  return builder;
}
