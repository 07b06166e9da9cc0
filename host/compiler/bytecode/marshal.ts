// Writes a code object in the `marshal` format, version 4.

import { codePoints, type StrConstant } from "../constant.ts";
import { tick } from "../meter.ts";
import type { CodeConstant, CodeUnit } from "./code.ts";
import { CODE_FIELDS } from "./format.ts";
import { ByteWriter } from "./writer.ts";

const REFERENCE_FLAG = 0x80;
const DIGIT_BITS = 15;
const DIGIT_BASE = 1 << DIGIT_BITS;
const LONG_TEXT = 256;

const LARGEST_KEPT_SIZE = 1 << 14;
/** Growing a new buffer would be most of the cost of a short reply. */
let spare: Marshaller | undefined;

export function marshalConstant(value: CodeConstant): Uint8Array {
  const marshaller = spare ?? new Marshaller();
  spare = undefined;
  marshaller.value(value);
  const bytes = marshaller.take();
  if (marshaller.references.size) marshaller.references.clear();
  if (bytes.length <= LARGEST_KEPT_SIZE) spare = marshaller;
  return bytes;
}

export const marshalCode: (code: CodeUnit) => Uint8Array = marshalConstant;

class Marshaller extends ByteWriter {
  readonly references = new Map<string, number>();

  value(value: CodeConstant): void {
    tick(typeof value === "string" ? 1 + (value.length >> 3) : 1);
    if (value === null) return this.type("N");
    if (typeof value === "string") return this.string(value);
    if (typeof value === "boolean") return this.type(value ? "T" : "F");
    if (typeof value === "bigint") return this.integer(value);
    if (typeof value === "number") return this.floats("g", [value]);
    if (value instanceof Uint8Array) {
      this.counted("s", value.length);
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
        return this.sequence("(", value.items);
      case "frozenset":
        return this.sequence(">", value.items);
      case "code":
        this.type("c");
        for (const name of CODE_FIELDS) {
          const field = value[name];
          if (typeof field === "number") this.counted("i", field);
          else if (typeof field === "string" || field instanceof Uint8Array) this.value(field);
          else this.sequence("(", field);
        }
    }
  }

  private type(letter: string, flag = 0): void {
    this.byte(letter.charCodeAt(0) | flag);
  }

  private counted(letter: string, count: number, flag = 0): void {
    this.type(letter, flag);
    this.int32(count);
  }

  private sequence(letter: string, items: readonly CodeConstant[]): void {
    if (letter === "(" && items.length < 256) {
      this.type(")");
      this.byte(items.length);
    } else {
      this.counted(letter, items.length);
    }
    for (const item of items) this.value(item);
  }

  private floats(letter: string, values: number[]): void {
    this.type(letter);
    const view = new DataView(new ArrayBuffer(values.length * 8));
    values.forEach((value, index) => view.setFloat64(index * 8, value, true));
    this.bytes(new Uint8Array(view.buffer));
  }

  private integer(value: bigint): void {
    if (BigInt.asIntN(32, value) === value) return this.counted("i", Number(value));
    if (BigInt.asUintN(5 * DIGIT_BITS, value) === value) return this.shortInteger(value);
    // Going through text keeps this linear, where shifting digit by digit would not be.
    const bits = (value < 0n ? -value : value).toString(2);
    const count = Math.ceil(bits.length / DIGIT_BITS);
    this.counted("l", value < 0n ? -count : count);
    for (let end = bits.length; end > 0; end -= DIGIT_BITS) {
      const digit = parseInt(bits.slice(Math.max(end - DIGIT_BITS, 0), end), 2);
      this.byte(digit);
      this.byte(digit >> 8);
    }
  }

  /** For up to five digits, such as a file's time in nanoseconds. */
  private shortInteger(value: bigint): void {
    const low = Number(BigInt.asUintN(2 * DIGIT_BITS, value));
    const digits = [low % DIGIT_BASE, low >> DIGIT_BITS];
    for (let rest = Number(value >> BigInt(2 * DIGIT_BITS)); rest; rest = Math.floor(rest / DIGIT_BASE)) {
      digits.push(rest % DIGIT_BASE);
    }
    this.counted("l", digits.length);
    for (const digit of digits) {
      this.byte(digit);
      this.byte(digit >> 8);
    }
  }

  private string(value: string): void {
    const reference = this.references.get(value);
    if (reference !== undefined) return this.counted("r", reference);
    this.references.set(value, this.references.size);
    if (/[\x80-\uffff]/.test(value)) {
      return this.unicode(value, REFERENCE_FLAG, /^\p{XID_Continue}+$/u.test(value) ? "t" : "u");
    }
    const isInterned = /^\w*$/.test(value);
    if (value.length < 256) {
      this.type(isInterned ? "Z" : "z", REFERENCE_FLAG);
      this.byte(value.length);
    } else {
      this.counted(isInterned ? "A" : "a", value.length, REFERENCE_FLAG);
    }
    if (value.length > LONG_TEXT) return this.bytes(new TextEncoder().encode(value));
    for (let index = 0; index < value.length; index++) this.byte(value.charCodeAt(index));
  }

  private unicode(value: StrConstant, flag: number, letter: string): void {
    const isLongAndPlain = typeof value === "string" && value.length > LONG_TEXT && !/\p{Cs}/u.test(value);
    const bytes = isLongAndPlain ? new TextEncoder().encode(value) : encodeWithSurrogates(value);
    this.counted(letter, bytes.length, flag);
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
