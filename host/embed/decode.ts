// Makes JavaScript values from a message of the core's, without recursion. See assembly/system/wire.ts.
import { WireTag } from "../../assembly/system/wire.ts";

const BULK_LENGTH = 24;
const UNITS_AT_ONCE = 8192;
/** An engine makes a longer array that starts out empty a slow one. */
const LONGEST_PREALLOCATED = 1 << 24;

/** About what an engine needs for a Set, a Map, a Date or an array of bytes, which is several times what Python does. */
const BULKY_SIZE = 200;

const utf8 = new TextDecoder();

/** What a message cannot hold by itself. */
export interface Foreign {
  referenced(number: number): unknown;
  handleFor(number: number, name: string, isCallable: boolean): unknown;
  /** Throws if the value may not take this much memory. */
  checkSize(bytes: number): void;
}

/** A container that is being filled. */
interface Filling {
  tag: WireTag;
  container: unknown;
  index: number;
  count: number;
  key: unknown;
  outer: Filling | undefined;
}

function fromCodes(codes: Uint8Array | Uint16Array): string {
  return String.fromCharCode.apply(null, codes as unknown as number[]);
}

function newContainer(tag: WireTag, count: number): unknown {
  if (tag === WireTag.List) return count <= LONGEST_PREALLOCATED ? new Array<unknown>(count) : [];
  return tag === WireTag.Record ? {} : tag === WireTag.Map ? new Map() : new Set();
}

function setProperty(record: Record<string, unknown>, key: unknown, value: unknown): void {
  // The core checks both, but a script's property can change a dict afterwards.
  if (typeof key !== "string" || (typeof value === "function" && key === "then"))
    throw new TypeError("a dict changed while it was passed to the host");
  if (key === "__proto__" || key === "constructor" || key === "toString" || key === "valueOf")
    Object.defineProperty(record, key, { value, writable: true, enumerable: true, configurable: true });
  else record[key] = value;
}

function add(filling: Filling, item: unknown): void {
  const { tag, container } = filling;
  const index = filling.index++;
  if (tag === WireTag.List) (container as unknown[])[index] = item;
  else if (tag === WireTag.Set) (container as Set<unknown>).add(item);
  else if (index % 2 === 0) filling.key = item;
  else if (tag === WireTag.Map) (container as Map<unknown, unknown>).set(filling.key, item);
  else setProperty(container as Record<string, unknown>, filling.key, item);
}

export class Decoder {
  private memory: Uint8Array = new Uint8Array(0);
  private view!: DataView;
  private position = 0;
  private text = "";
  private textPosition = 0;
  private nextHandle = 0;

  constructor(private readonly foreign: Foreign) {}

  forgetMemory(): void {
    this.memory = new Uint8Array(0);
    this.view = new DataView(this.memory.buffer);
  }

  /** It runs none of the user's code. */
  decode(memory: Uint8Array, address: number, textAddress: number, textSize: number, firstHandle: number): unknown[] {
    if (memory !== this.memory) this.view = new DataView((this.memory = memory).buffer);
    this.position = address;
    this.textPosition = 0;
    this.nextHandle = firstHandle;
    if (textSize >= BULK_LENGTH) this.text = utf8.decode(memory.subarray(textAddress, textAddress + textSize));
    else for (let index = 0; index < textSize; index++) this.text += String.fromCharCode(memory[textAddress + index]);
    try {
      return this.readWhole() as unknown[];
    } finally {
      this.text = "";
    }
  }

  private int32(): number {
    return this.view.getInt32((this.position += 4) - 4, true);
  }

  private double(): number {
    return this.view.getFloat64((this.position += 8) - 8, true);
  }

  private bytes(size: number): Uint8Array {
    return this.memory.slice(this.position, (this.position += size));
  }

  private ascii(): string {
    return this.text.slice(this.textPosition, (this.textPosition += this.int32()));
  }

  /** A TextDecoder would replace lone surrogates. */
  private utf16(): string {
    const count = this.int32();
    let text = "";
    if (count < BULK_LENGTH) {
      for (let index = 0; index < count; index++)
        text += String.fromCharCode(this.view.getUint16((this.position += 2) - 2, true));
      return text;
    }
    for (let left = count; left > 0; left -= UNITS_AT_ONCE)
      text += fromCodes(new Uint16Array(this.bytes(Math.min(left, UNITS_AT_ONCE) * 2).buffer));
    return text;
  }

  private readRare(tag: WireTag): unknown {
    if (tag === WireTag.Utf16) return this.utf16();
    if (tag === WireTag.Bytes) return this.bytes(this.int32());
    if (tag === WireTag.Date) return new Date(this.double());
    if (tag === WireTag.Reference) return this.foreign.referenced(this.int32());
    if (tag === WireTag.BigInteger) {
      const digits = this.ascii();
      return digits[0] === "-" ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
    }
    const name = (this.memory[this.position++] as WireTag) === WireTag.Ascii ? this.ascii() : this.utf16();
    return this.foreign.handleFor(this.nextHandle++, name, tag === WireTag.Callable);
  }

  private readWhole(): unknown {
    const shared: unknown[] = [];
    let filling: Filling | undefined;
    let whole: unknown;
    let bulk = 0;
    do {
      const flagged = this.memory[this.position++];
      const tag: WireTag = flagged & ~WireTag.Shared;
      let count = 0;
      let item: unknown;
      if (tag === WireTag.Int32) item = this.int32();
      else if (tag === WireTag.Again) item = shared[this.int32()];
      else if (tag === WireTag.Ascii) item = this.ascii();
      else if (tag >= WireTag.List) item = newContainer(tag, (count = this.int32()));
      else if (tag <= WireTag.True) item = tag === WireTag.None ? null : tag === WireTag.True;
      else if (tag === WireTag.Float || tag === WireTag.SafeInteger) item = this.double();
      else item = this.readRare(tag);
      if (tag === WireTag.Set || tag === WireTag.Map || tag === WireTag.Bytes || tag === WireTag.Date)
        this.foreign.checkSize((bulk += BULKY_SIZE));
      if (flagged & WireTag.Shared) shared.push(item);
      if (filling) {
        add(filling, item);
        if (filling.index === filling.count) filling = filling.outer;
      } else whole = item;
      if (count) filling = { tag, container: item, index: 0, count, key: undefined, outer: filling };
    } while (filling);
    return whole;
  }
}
