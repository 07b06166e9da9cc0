// Writes JavaScript values as a message for the core, without recursion. See assembly/system/wire.ts.
import { WireTag } from "../../assembly/system/wire.ts";
import { tagOfNumber } from "./mailbox.ts";

const HEADER_SIZE = 4;
const LARGEST_SPARE = 1 << 16;
/** A shorter string is written again each time that it comes, unless it is a key. */
const SHARED_LENGTH = 128;
/** V8 hashes a longer string by its length alone. */
const HASHED_LENGTH = 16383;
const BULK_LENGTH = 48;
const MAX_KEY_DEPTH = 100;
/** The years 1 to 9999. */
const [FIRST_MOMENT, LAST_MOMENT] = [-62135596800000, 253402300799999];

const utf8 = new TextEncoder();

/** Something of the host's that Python holds. Python can call it, unless it `isOpaque`. */
export class Reference {
  constructor(
    readonly value: unknown,
    readonly isOpaque = false,
    /** Where a function is in the option `modules`. */
    readonly path?: string[],
    /** What it gets as `this`. */
    readonly owner?: object,
  ) {}
}

/** Gives the number of a Python object that the interpreter handed out, or undefined for anything else. */
export type HandleLookup = (value: object) => number | undefined;

export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Also for one from another realm. */
export function isPlainObject(value: object): boolean {
  const prototype = Object.getPrototypeOf(value) as object | null;
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

function dataKeysOf(instance: object): string[] {
  return Object.keys(instance).filter((key) => {
    const property = Object.getOwnPropertyDescriptor(instance, key)!;
    return "value" in property && typeof property.value !== "function";
  });
}

function haveSameItems(first: string[], second: string[]): boolean {
  return first.length === second.length && first.every((item, index) => item === second[index]);
}

type Tagged = { [Symbol.toStringTag]?: string };

/** A container that is being written. */
interface Open {
  tag: WireTag;
  /** Of a record, the keys. */
  items: unknown[];
  record: Record<string, unknown> | undefined;
  index: number;
  count: number;
  /** How far inside a key it is, where a list has to be a tuple. */
  keyDepth: number;
  outer: Open | undefined;
}

let spare: Message | undefined;

export class Message {
  size = 0;
  references: Reference[] = [];
  /** Kept from the garbage collector until the core has read their numbers. */
  private handles: object[] = [];
  private bytes = new Uint8Array(256);
  private view = new DataView(this.bytes.buffer);
  private numbers: Map<unknown, number> | undefined;
  private longStrings: Map<number, [text: string, number: number]> | undefined;
  /** The keys of the last record that began with each key, and the number of their template if it has been written. */
  private shapes: Map<string, { keys: string[]; number?: number }> | undefined;
  private sharedCount = 0;
  private open: Open | undefined;
  private handleOf!: HandleLookup;

  /** One list of all the values. It throws a TypeError for one that Python has no form of. */
  static of(head: unknown[], rest: unknown[], handleOf: HandleLookup): Message {
    const message = spare ?? new Message();
    spare = undefined;
    message.handleOf = handleOf;
    message.size = HEADER_SIZE;
    const count = head.length + rest.length;
    message.putCounted(WireTag.List, count);
    for (let index = 0; index < count; index++) {
      message.write(index < head.length ? head[index] : rest[index - head.length], 0);
      if (message.open) message.writeContents();
    }
    message.view.setInt32(0, message.references.length, true);
    if (message.sharedCount) message.forgetShared();
    return message;
  }

  private forgetShared(): void {
    this.numbers = this.longStrings = this.shapes = undefined;
    this.sharedCount = 0;
  }

  /** The message cannot be used afterwards. Gives its references. */
  moveTo(memory: Uint8Array, address: number): Reference[] {
    const { bytes, size, references } = this;
    if (size > 64) memory.set(bytes.subarray(0, size), address);
    else for (let index = 0; index < size; index++) memory[address + index] = bytes[index];
    if (references.length) this.references = [];
    if (this.handles.length) this.handles = [];
    this.handleOf = noHandle;
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    if (bytes.length <= LARGEST_SPARE) spare = this;
    return references;
  }

  /** Gives the position of that many new bytes. */
  private extend(count: number): number {
    const start = this.size;
    this.size += count;
    if (this.size > this.bytes.length) {
      if (this.size > 0x7ff00000) throw new RangeError("this value is too large to pass to Python");
      const larger = new Uint8Array(Math.max(this.size, start * 2));
      larger.set(this.bytes);
      this.bytes = larger;
      this.view = new DataView(larger.buffer);
    }
    return start;
  }

  private putTag(tag: WireTag): void {
    const start = this.extend(1);
    this.bytes[start] = tag;
  }

  private putCounted(tag: number, count: number): void {
    const start = this.extend(5);
    this.bytes[start] = tag;
    this.view.setInt32(start + 1, count, true);
  }

  private putDouble(tag: number, number: number): void {
    const start = this.extend(9);
    this.bytes[start] = tag;
    this.view.setFloat64(start + 1, number, true);
  }

  private putText(text: string, flag: number, asciiTag = WireTag.Ascii): void {
    const { length } = text;
    const tagAt = this.size;
    this.putCounted(asciiTag | flag, length);
    const start = this.extend(length);
    const { bytes } = this;
    if (length < BULK_LENGTH) {
      let union = 0;
      for (let index = 0; index < length; index++) union |= bytes[start + index] = text.charCodeAt(index);
      if (union < 0x80) return;
    } else if (utf8.encodeInto(text, bytes.subarray(start, this.size)).read === length) return;
    this.extend(length);
    this.bytes[tagAt] = WireTag.Utf16 | flag;
    for (let index = 0; index < length; index++) this.view.setUint16(start + index * 2, text.charCodeAt(index), true);
  }

  /** Writes only its number if it has come before. If not, it gets the next. */
  private repeats(value: unknown): boolean {
    const number = (this.numbers ??= new Map()).get(value);
    if (number !== undefined) this.putCounted(WireTag.Again, number);
    else this.numbers.set(value, this.sharedCount++);
    return number !== undefined;
  }

  private putSharedText(text: string): void {
    if (text.length <= HASHED_LENGTH) return this.repeats(text) ? undefined : this.putText(text, WireTag.Shared);
    const last = (this.longStrings ??= new Map()).get(text.length);
    if (last?.[0] === text) return this.putCounted(WireTag.Again, last[1]);
    this.longStrings.set(text.length, [text, this.sharedCount++]);
    this.putText(text, WireTag.Shared);
  }

  private putReference(reference: Reference): void {
    this.putCounted(WireTag.Reference | WireTag.Shared, this.references.push(reference) - 1);
  }

  /** Of a container it writes only the start. */
  private write(value: unknown, keyDepth: number): void {
    if (typeof value === "number") {
      const tag = tagOfNumber(value);
      if (tag === WireTag.Int32) this.putCounted(tag, value);
      else this.putDouble(tag, value);
    } else if (typeof value === "string") {
      if (value.length < SHARED_LENGTH) this.putText(value, 0);
      else this.putSharedText(value);
    } else if (value === null || value === undefined) this.putTag(WireTag.None);
    else if (typeof value === "boolean") this.putTag(value ? WireTag.True : WireTag.False);
    else if (typeof value === "bigint") this.putText(value.toString(16), 0, WireTag.BigInteger);
    else if (typeof value === "symbol") throw new TypeError("cannot pass a symbol to Python");
    else if (!keyDepth || !this.writeKey(value, keyDepth)) this.writeObject(value);
  }

  private writeKey(key: object, depth: number): boolean {
    const isList = Array.isArray(key);
    if (!isList && kindOf(key) !== "Set") return false;
    if (depth > MAX_KEY_DEPTH) throw new TypeError("cannot pass a key that is cyclic or nested so deeply to Python");
    this.begin(isList ? WireTag.Tuple : WireTag.FrozenSet, 0, [...(key as Iterable<unknown>)], depth);
    return true;
  }

  private writeObject(value: object): void {
    if (this.repeats(value)) return;
    const shared = WireTag.Shared;
    if (Array.isArray(value)) return this.begin(WireTag.List, shared, value);
    if (Object.getPrototypeOf(value) === Object.prototype && !(value as Tagged)[Symbol.toStringTag])
      return this.writeRecord(value, Object.keys(value));
    const handle = this.handleOf(value);
    if (handle !== undefined) {
      this.handles.push(value);
      return this.putDouble(WireTag.Handle | shared, handle);
    }
    if (value instanceof Reference) return this.putReference(value);
    if (typeof value === "function") return this.putReference(new Reference(value));
    const kind = kindOf(value);
    if (kind === "Map") return this.begin(WireTag.Map, shared, [...(value as Map<unknown, unknown>)].flat());
    if (kind === "Set") return this.begin(WireTag.Set, shared, [...(value as Set<unknown>)]);
    if (kind === "Date") return this.writeDate((value as Date).getTime());
    if (kind === "Uint8Array") return this.writeBytes(value as Uint8Array);
    // A class of the user's may have a tag too, but a built-in one keeps its state where no copy would find it.
    const keys = isPlainObject(value) ? Object.keys(value) : dataKeysOf(value);
    if (kind !== "Object" && (kind in globalThis || !keys.length))
      throw new TypeError(`cannot pass a value of type ${kind} to Python`);
    this.writeRecord(value, keys);
  }

  private writeDate(time: number): void {
    if (!(time >= FIRST_MOMENT && time <= LAST_MOMENT))
      throw new TypeError("cannot pass a Date that is invalid, or outside the years 1 to 9999, to Python");
    this.putDouble(WireTag.Date | WireTag.Shared, time);
  }

  private writeBytes(bytes: Uint8Array): void {
    this.putCounted(WireTag.Bytes | WireTag.Shared, bytes.length);
    const start = this.extend(bytes.length);
    this.bytes.set(bytes, start);
  }

  /** Records tend to come in runs with the same keys, which then cross, and are hashed, only once. */
  private writeRecord(record: object, keys: string[]): void {
    const shape = (this.shapes ??= new Map()).get(keys[0]);
    const isSame = shape !== undefined && haveSameItems(shape.keys, keys);
    const tag = isSame ? WireTag.SameKeys : WireTag.Record;
    this.putCounted(tag | WireTag.Shared, isSame ? keys.length + 1 : keys.length * 2);
    if (!keys.length) return;
    if (!isSame) this.shapes.set(keys[0], { keys, number: undefined });
    else if (shape.number !== undefined) this.putCounted(WireTag.Again, shape.number);
    else {
      shape.number = this.sharedCount++;
      this.putCounted(WireTag.Record | WireTag.Shared, keys.length * 2);
      for (const key of keys) {
        this.putSharedText(key);
        this.putTag(WireTag.None);
      }
    }
    this.push(tag, keys, record as Open["record"], 0);
  }

  private begin(tag: WireTag, flag: number, items: unknown[], keyDepth = 0): void {
    this.putCounted(tag | flag, items.length);
    if (items.length) this.push(tag, items, undefined, keyDepth);
  }

  private push(tag: WireTag, items: unknown[], record: Open["record"], keyDepth: number): void {
    this.open = { tag, items, record, index: 0, count: items.length, keyDepth, outer: this.open };
  }

  private writeContents(): void {
    for (let open = this.open; open; open = this.open) {
      const { tag, items, record, count } = open;
      let { index } = open;
      // This goes on until an item is a container, whose contents have to come first.
      for (; index < count && this.open === open; index++) {
        if (record) {
          if (tag === WireTag.Record) this.putSharedText(items[index] as string);
          this.write(record[items[index] as string], 0);
        } else {
          const isKey = tag !== WireTag.List && (tag !== WireTag.Map || index % 2 === 0);
          this.write(items[index], isKey ? open.keyDepth + 1 : 0);
        }
      }
      open.index = index;
      if (this.open === open) this.open = open.outer;
    }
  }
}

function noHandle(): undefined {}
