import { tick } from "../meter.ts";

/** A buffer of bytes that grows. */
export class ByteWriter {
  private buffer = new Uint8Array(64);
  private length = 0;

  private reserve(count: number): void {
    // A writer may be used again, so the ticks must not depend on the room that it has.
    if (count >> 6) tick(count >> 6);
    if (this.length + count <= this.buffer.length) return;
    tick(0, this.length + 2 * count);
    const larger = new Uint8Array((this.length + count) * 2);
    larger.set(this.buffer);
    this.buffer = larger;
  }

  byte(value: number): void {
    this.reserve(1);
    this.buffer[this.length++] = value;
  }

  bytes(values: Uint8Array): void {
    this.reserve(values.length);
    this.buffer.set(values, this.length);
    this.length += values.length;
  }

  varint(value: number): void {
    this.reserve(5);
    for (; value > 0x7f; value >>>= 7) this.buffer[this.length++] = value | 0x80;
    this.buffer[this.length++] = value;
  }

  int32(value: number): void {
    this.reserve(4);
    for (let shift = 0; shift < 32; shift += 8) this.buffer[this.length++] = value >> shift;
  }

  /** Hands over what was written, and starts afresh. */
  take(): Uint8Array {
    const written = this.buffer.slice(0, this.length);
    this.length = 0;
    return written;
  }
}
