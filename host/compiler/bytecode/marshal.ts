// Writes a code object in the `marshal` format, version 4.

import { codePoints, type StrConstant } from "../constant.ts";
import { tick } from "../meter.ts";
import type { CodeConstant, CodeUnit } from "./code.ts";
import { CODE_FIELDS } from "./format.ts";
import { ByteWriter } from "./writer.ts";

const REFERENCE_FLAG = 0x80;
const DIGIT_BITS = 15;
const DIGIT_BASE = 1 << DIGIT_BITS;
const LONG_TEXT = 40;
const LONGEST_SHARED_TABLE = 48;
const WORD = /^\w*$/;
const NOT_ASCII = /[\x80-\uffff]/;
const encoder = new TextEncoder();

const LARGEST_KEPT_SIZE = 1 << 14;
/** Growing a new buffer would be most of the cost of a short reply. */
let spare: Marshaller | undefined;

/** An array is a tuple, and a number is an int if it is whole. */
export type PlainValue = null | undefined | boolean | number | bigint | string | Uint8Array | readonly PlainValue[];

/** The characters that stand for the commonest types. */
const enum Tag {
  None = 78,
  Int = 105,
  Long = 108,
  Reference = 114,
  Bytes = 115,
  ShortTuple = 41,
  Tuple = 40,
  ShortAscii = 122,
  ShortInterned = 90,
}

function takeMarshaller(): Marshaller {
  const marshaller = spare ?? new Marshaller();
  spare = undefined;
  return marshaller;
}

function finish(marshaller: Marshaller): Uint8Array {
  const bytes = marshaller.take();
  if (marshaller.texts.size) marshaller.texts.clear();
  if (marshaller.parts.size) marshaller.parts.clear();
  if (bytes.length <= LARGEST_KEPT_SIZE) spare = marshaller;
  return bytes;
}

export function marshalConstant(value: CodeConstant): Uint8Array {
  const marshaller = takeMarshaller();
  marshaller.value(value);
  return finish(marshaller);
}

export function marshalPlain(value: PlainValue): Uint8Array {
  const marshaller = takeMarshaller();
  marshaller.plain(value);
  return finish(marshaller);
}

export const marshalCode: (code: CodeUnit) => Uint8Array = marshalConstant;

class Marshaller extends ByteWriter {
  /** The numbers by which strings, and parts of code objects, can be referred to. */
  readonly texts = new Map<string, number>();
  readonly parts = new Map<string, number>();

  plain(value: PlainValue): void {
    if (typeof value === "number") {
      if ((value | 0) === value) this.counted(Tag.Int, value);
      else if (Number.isSafeInteger(value)) this.integer(BigInt(value));
      else this.floats("g", [value]);
    } else if (Array.isArray(value)) {
      this.beginTuple(value.length);
      for (let index = 0; index < value.length; index++) this.plain(value[index]);
    } else if (typeof value !== "object" || value === null || value instanceof Uint8Array) {
      this.value(value ?? null);
    } else {
      // The core trusts a reply, so no stray object may pass for code.
      throw new TypeError("not a plain value");
    }
  }

  value(value: CodeConstant): void {
    if (typeof value === "string") return this.string(value);
    if (value === null) return this.byte(Tag.None);
    if (typeof value === "bigint") return this.integer(value);
    if (typeof value === "boolean") return this.type(value ? "T" : "F");
    if (typeof value === "number") return this.floats("g", [value]);
    if (value instanceof Uint8Array) {
      this.counted(Tag.Bytes, value.length);
      return this.bytes(value);
    }
    switch (value.kind) {
      case "str":
        return this.unicode(value, 0, "u");
      case "ellipsis":
        return this.type(".");
      case "complex":
        return this.floats("y", [value.real, value.imag]);
      case "tuple":
        return this.tuple(value.items);
      case "frozenset":
        tick(value.items.length);
        this.counted(">".charCodeAt(0), value.items.length);
        return value.items.forEach((item) => this.value(item));
      case "code":
        this.type("c");
        for (let index = 0; index < CODE_FIELDS.length; index++) {
          const field = value[CODE_FIELDS[index]];
          if (typeof field === "number") this.counted(Tag.Int, field);
          else if (typeof field === "string") this.string(field);
          else if (field instanceof Uint8Array) this.table(field);
          else if (field === value.localNames && field.length) this.names(value.localNames);
          else this.tuple(field);
        }
    }
  }

  /** Writes a reference if there has been a value with this key, and otherwise expects the value, with the flag. */
  private refersTo(known: Map<string, number>, key: string): boolean {
    const reference = known.get(key);
    if (reference === undefined) known.set(key, this.texts.size + this.parts.size);
    else this.counted(Tag.Reference, reference);
    return reference !== undefined;
  }

  /** Many functions have the same short tables, and each copy would be an object. */
  private table(bytes: Uint8Array): void {
    if (bytes.length > LONGEST_SHARED_TABLE) return this.value(bytes);
    if (this.refersTo(this.parts, "b" + String.fromCharCode.apply(null, bytes as unknown as number[]))) return;
    this.counted(Tag.Bytes | REFERENCE_FLAG, bytes.length);
    this.bytes(bytes);
  }

  private names(names: readonly string[]): void {
    const start = this.length;
    if (this.refersTo(this.parts, "n" + names.join("\0"))) return;
    this.tuple(names);
    this.buffer[start] |= REFERENCE_FLAG;
  }

  private type(letter: string, flag = 0): void {
    this.byte(letter.charCodeAt(0) | flag);
  }

  private counted(tag: number, count: number): void {
    const { length } = this;
    const buffer = length + 5 > this.buffer.length ? this.grow(5) : this.buffer;
    buffer[length] = tag;
    buffer[length + 1] = count;
    buffer[length + 2] = count >> 8;
    buffer[length + 3] = count >> 16;
    buffer[length + 4] = count >> 24;
    this.length = length + 5;
  }

  private beginTuple(count: number): void {
    tick(1 + count);
    if (count >= 256) return this.counted(Tag.Tuple, count);
    // A short count is the first byte of a long one.
    this.counted(Tag.ShortTuple, count);
    this.length -= 3;
  }

  private tuple(items: readonly CodeConstant[]): void {
    this.beginTuple(items.length);
    for (let index = 0; index < items.length; index++) this.value(items[index]);
  }

  private floats(letter: string, values: number[]): void {
    this.type(letter);
    const view = new DataView(new ArrayBuffer(values.length * 8));
    values.forEach((value, index) => view.setFloat64(index * 8, value, true));
    this.bytes(new Uint8Array(view.buffer));
  }

  private integer(value: bigint): void {
    if (value <= 0x7fffffffn && value >= -0x80000000n) return this.counted(Tag.Int, Number(value));
    if (BigInt.asUintN(5 * DIGIT_BITS, value) === value) return this.shortInteger(value);
    // Going through text keeps this linear, where shifting digit by digit would not be.
    const bits = (value < 0n ? -value : value).toString(2);
    const count = Math.ceil(bits.length / DIGIT_BITS);
    this.counted(Tag.Long, value < 0n ? -count : count);
    for (let end = bits.length; end > 0; end -= DIGIT_BITS) {
      const digit = parseInt(bits.slice(Math.max(end - DIGIT_BITS, 0), end), 2);
      this.byte(digit);
      this.byte(digit >> 8);
    }
  }

  /** For up to five digits, such as a file's time in nanoseconds. */
  private shortInteger(value: bigint): void {
    const start = this.length;
    this.counted(Tag.Long, 0);
    const buffer = this.length + 10 > this.buffer.length ? this.grow(10) : this.buffer;
    let rest = Number(value & 0x3fffffffn);
    let upper = Number(value >> 30n);
    for (let count = 1; rest || upper; buffer[start + 1] = count++) {
      buffer[this.length++] = rest;
      buffer[this.length++] = (rest & (DIGIT_BASE - 1)) >> 8;
      rest = count === 2 ? upper : Math.floor(rest / DIGIT_BASE);
      if (count === 2) upper = 0;
    }
  }

  private string(value: string): void {
    if (this.refersTo(this.texts, value)) return;
    const size = value.length;
    if (size >= 64) tick(size >> 3);
    const isInterned = WORD.test(value);
    if (!isInterned && NOT_ASCII.test(value)) {
      return this.unicode(value, REFERENCE_FLAG, /^\p{XID_Continue}+$/u.test(value) ? "t" : "u");
    }
    if (size < 256) {
      this.counted((isInterned ? Tag.ShortInterned : Tag.ShortAscii) | REFERENCE_FLAG, size);
      this.length -= 3;
    } else {
      this.counted((isInterned ? "A" : "a").charCodeAt(0) | REFERENCE_FLAG, size);
    }
    const { length } = this;
    const buffer = length + size > this.buffer.length ? this.grow(size) : this.buffer;
    if (size > LONG_TEXT) encoder.encodeInto(value, buffer.subarray(length));
    else for (let index = 0; index < size; index++) buffer[length + index] = value.charCodeAt(index);
    this.length = length + size;
  }

  private unicode(value: StrConstant, flag: number, letter: string): void {
    const isLongAndPlain = typeof value === "string" && value.length > LONG_TEXT && !/\p{Cs}/u.test(value);
    const bytes = isLongAndPlain ? encoder.encode(value) : encodeWithSurrogates(value);
    this.counted(letter.charCodeAt(0) | flag, bytes.length);
    this.bytes(bytes);
  }
}

/** UTF-8 that lets surrogates pass, which TextEncoder does not. */
function encodeWithSurrogates(value: StrConstant): Uint8Array {
  const encoded = new ByteWriter();
  for (const point of codePoints(value)) {
    tick(1, 8);
    const trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    encoded.byte(trailing === 0 ? point : (0xff80 >> trailing) | (point >> (6 * trailing)));
    for (let shift = 6 * (trailing - 1); shift >= 0; shift -= 6) encoded.byte(0x80 | ((point >> shift) & 0x3f));
  }
  return encoded.take();
}
