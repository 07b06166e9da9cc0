import { tick } from "../meter.ts";

const NOTHING = new Uint8Array(0);
/** Making a buffer takes longer than filling a short one. */
const scratch = new Uint8Array(1 << 14);

/** Encodes each number as unsigned LEB128. */
export function varints(values: readonly number[]): Uint8Array {
  const count = values.length;
  if (count === 0) return NOTHING;
  tick(count >> 2, 16 * count);
  const buffer = 5 * count <= scratch.length ? scratch : new Uint8Array(5 * count);
  let length = 0;
  for (let index = 0; index < count; index++) {
    let value = values[index];
    for (; value > 0x7f; value >>>= 7) buffer[length++] = value | 0x80;
    buffer[length++] = value;
  }
  return buffer.slice(0, length);
}

/** A buffer of bytes that grows. */
export class ByteWriter {
  protected buffer = new Uint8Array(64);
  protected length = 0;

  /** Makes room for `count` more bytes. A writer may be used again, so this must not count as work. */
  protected grow(count: number): Uint8Array<ArrayBuffer> {
    tick(0, this.length + 2 * count);
    const larger = new Uint8Array((this.length + count) * 2);
    larger.set(this.buffer);
    return (this.buffer = larger);
  }

  byte(value: number): void {
    if (this.length === this.buffer.length) this.grow(1);
    this.buffer[this.length++] = value;
  }

  bytes(values: Uint8Array): void {
    const count = values.length;
    if (count >> 6) tick(count >> 6);
    if (this.length + count > this.buffer.length) this.grow(count);
    this.buffer.set(values, this.length);
    this.length += count;
  }

  /** Hands over what was written, and starts afresh. */
  take(): Uint8Array {
    const written = this.buffer.slice(0, this.length);
    this.length = 0;
    return written;
  }
}
