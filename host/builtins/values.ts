// The values that cross between core and host, in the `marshal` format.
import { marshalPlain, type PlainValue } from "../compiler/bytecode/marshal.ts";
import type { Progress } from "../compiler/meter.ts";

/** An int comes in as a number if it fits 32 bits. */
export type HostValue = PlainValue;

/** A result that is in the `marshal` format already. Any code in it is trusted. */
export class Marshalled {
  constructor(readonly bytes: Uint8Array) {}
}

/** Thrown by a host builtin to raise one of Python's built-in exceptions. */
export class PythonException extends Error {
  constructor(
    readonly type: string,
    readonly args: HostValue[],
  ) {
    super(type);
  }
}

export const encodeValue = marshalPlain;

/** A tuple of a marshalled value and the bytes of another, whose back references would clash with the first one's. */
export function marshalledPair(first: Uint8Array, second: Uint8Array): Marshalled {
  const tail = encodeValue(second);
  const bytes = new Uint8Array(2 + first.length + tail.length);
  bytes.set([")".charCodeAt(0), 2]);
  bytes.set(first, 2);
  bytes.set(tail, 2 + first.length);
  return new Marshalled(bytes);
}

const REFERENCE_FLAG = 0x80;
const VALUES_PER_REPORT = 4096;
/** About what the engine needs for a value, besides its bytes. */
const VALUE_SIZE = 24;
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

const enum Tag {
  None = 78,
  True = 84,
  False = 70,
  Int = 105,
  Long = 108,
  Float = 103,
  Reference = 114,
  Bytes = 115,
  ShortAscii = 122,
  ShortInterned = 90,
  Ascii = 97,
  AsciiInterned = 65,
  Text = 117,
  TextInterned = 116,
  ShortTuple = 41,
  Tuple = 40,
  List = 91,
}

/** Most of its calls come before the engine has optimised it, so it makes few calls and few objects. */
class Reader {
  private readonly references: HostValue[] = [];
  private position = 0;
  private reported = 0;
  private values = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly progress?: Progress,
  ) {}

  private int32(): number {
    const { bytes, position } = this;
    this.position = position + 4;
    return bytes[position] | (bytes[position + 1] << 8) | (bytes[position + 2] << 16) | (bytes[position + 3] << 24);
  }

  private take(size: number): Uint8Array {
    return this.bytes.subarray(this.position, (this.position += size));
  }

  /** By halves, since adding one digit at a time would take quadratic time. */
  private joinDigits(start: number, count: number): bigint {
    if (count <= 1) return count ? BigInt(this.bytes[start] | (this.bytes[start + 1] << 8)) : 0n;
    if (count >> 12 === 1) this.progress?.(2 * count, 0);
    const half = count >> 1;
    return (this.joinDigits(start + 2 * half, count - half) << BigInt(15 * half)) | this.joinDigits(start, half);
  }

  private tagged(tag: Tag): HostValue {
    switch (tag) {
      case Tag.Int:
        return this.int32();
      case Tag.ShortTuple:
      case Tag.Tuple:
      case Tag.List: {
        const items = [];
        for (let left = tag === Tag.ShortTuple ? this.bytes[this.position++] : this.int32(); left > 0; left--) {
          items.push(this.value());
        }
        return items;
      }
      case Tag.ShortAscii:
      case Tag.ShortInterned:
        return String.fromCharCode.apply(null, this.take(this.bytes[this.position++]) as unknown as number[]);
      case Tag.None:
        return null;
      case Tag.True:
      case Tag.False:
        return tag === Tag.True;
      case Tag.Bytes: {
        const size = this.int32();
        return this.progress ? this.take(size) : this.bytes.slice(this.position, (this.position += size));
      }
      case Tag.Reference:
        return this.references[this.int32()];
      case Tag.Ascii:
      case Tag.AsciiInterned:
      case Tag.Text:
      case Tag.TextInterned:
        return utf8.decode(this.take(this.int32()));
      case Tag.Long: {
        const count = this.int32();
        const magnitude = this.joinDigits(this.position, Math.abs(count));
        this.position += 2 * Math.abs(count);
        return count < 0 ? -magnitude : magnitude;
      }
      case Tag.Float:
        return new DataView(this.take(8).slice().buffer).getFloat64(0, true);
    }
    const code = String.fromCharCode(tag);
    throw new PythonException("TypeError", [`a value with the marshal code '${code}' cannot be passed to the host`]);
  }

  value(): HostValue {
    const tag = this.bytes[this.position++];
    const slot = tag & REFERENCE_FLAG ? this.references.push(null) - 1 : -1;
    const result = this.tagged(tag & ~REFERENCE_FLAG);
    if (slot >= 0) this.references[slot] = result;
    if (!this.progress) return result;
    const size = this.position - this.reported;
    if (++this.values + (size >> 6) >= VALUES_PER_REPORT) {
      this.progress(this.values + (size >> 6), this.values * VALUE_SIZE + size);
      this.values = 0;
      this.reported = this.position;
    }
    return result;
  }
}

/** Reads what the core wrote. With `progress`, the bytes must be a copy, which the result may share. A lone surrogate becomes replacement characters. */
export function decodeValue(bytes: Uint8Array, progress?: Progress): HostValue {
  return new Reader(bytes, progress).value();
}
