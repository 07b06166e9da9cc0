// The values that cross between core and host, in the `marshal` format.
import { marshalConstant } from "../compiler/bytecode/marshal.ts";
import type { ConstantValue } from "../compiler/constant.ts";
import type { Progress } from "../compiler/meter.ts";

/** An array is a tuple. A number is an int if it is whole; an int comes in as a number if it fits 32 bits. */
export type HostValue = null | undefined | boolean | number | bigint | string | Uint8Array | readonly HostValue[];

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

function toConstant(value: HostValue): ConstantValue {
  if (Array.isArray(value)) return { kind: "tuple", items: value.map(toConstant) };
  // The core trusts a reply, so no stray object may pass for code.
  if (value && typeof value === "object" && !(value instanceof Uint8Array)) throw new TypeError("not a plain value");
  return Number.isSafeInteger(value) ? BigInt(value as number) : ((value ?? null) as ConstantValue);
}

export function encodeValue(value: HostValue): Uint8Array {
  return marshalConstant(toConstant(value));
}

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

/** Reads what the core wrote. A lone surrogate becomes replacement characters. */
export function decodeValue(bytes: Uint8Array, progress?: Progress): HostValue {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const references: HostValue[] = [];
  let position = 0;
  let reported = 0;
  let values = 0;
  const advance = (size: number): number => (position += size) - size;
  const byte = (): number => bytes[position++];
  const int32 = (): number => view.getInt32(advance(4), true);
  const take = (size: number): Uint8Array => bytes.subarray(advance(size), position);

  /** By halves, since adding one digit at a time would take quadratic time. */
  function joinDigits(start: number, count: number): bigint {
    if (count <= 1) return count ? BigInt(view.getUint16(start, true)) : 0n;
    if (count >> 12 === 1) progress?.(2 * count, 0);
    const half = count >> 1;
    return (joinDigits(start + 2 * half, count - half) << BigInt(15 * half)) | joinDigits(start, half);
  }

  function long(): bigint {
    const count = int32();
    const magnitude = joinDigits(advance(2 * Math.abs(count)), Math.abs(count));
    return count < 0 ? -magnitude : magnitude;
  }

  /** ASCII, for which a decoder takes longer to call than this takes in all. */
  function shortText(size: number): string {
    if (size > 12) return utf8.decode(take(size));
    let text = "";
    while (text.length < size) text += String.fromCharCode(byte());
    return text;
  }

  function sequence(count: number): HostValue[] {
    const items = [];
    while (items.length < count) items.push(value());
    return items;
  }

  function tagged(tag: string): HostValue {
    if (tag === "N") return null;
    if (tag === "T" || tag === "F") return tag === "T";
    if (tag === "i") return int32();
    if (tag === "l") return long();
    if (tag === "g") return view.getFloat64(advance(8), true);
    if (tag === "r") return references[int32()];
    if (tag === "s") return take(int32()).slice();
    if (tag === "z" || tag === "Z") return shortText(byte());
    if ("aAut".includes(tag)) return utf8.decode(take(int32()));
    if (tag === ")" || tag === "(" || tag === "[") return sequence(tag === ")" ? byte() : int32());
    throw new PythonException("TypeError", [`a value with the marshal code '${tag}' cannot be passed to the host`]);
  }

  function value(): HostValue {
    const tag = byte();
    const slot = tag & REFERENCE_FLAG ? references.push(null) - 1 : -1;
    const result = tagged(String.fromCharCode(tag & ~REFERENCE_FLAG));
    if (slot >= 0) references[slot] = result;
    if (progress && ++values + ((position - reported) >> 6) >= VALUES_PER_REPORT) {
      progress(values + ((position - reported) >> 6), values * VALUE_SIZE + position - reported);
      [values, reported] = [0, position];
    }
    return result;
  }

  return value();
}
