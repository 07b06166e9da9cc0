// Decompresses bzip2. The steps are generators, which stop for more input and to hand over output.
import type { HostObject } from "../objects.ts";
import type { HostValue } from "../values.ts";
import {
  addToChecksum,
  BLOCK_MARK,
  BYTES_PER_LEVEL,
  codesFor,
  combineChecksums,
  END_MARK,
  GROUP_SIZE,
  MAX_CODE_LENGTH,
  MAX_TABLES,
  moveToFront,
  RUN_LENGTH,
  SIGNATURE,
  withRoom,
} from "./format.ts";

/** See host/python/_bz2.py. */
const enum Status {
  HasMore,
  NeedsInput,
  Ended,
  Invalid,
}

const OUTPUT_SIZE = 1 << 16;
const NOTHING = new Uint8Array(0);

/** Yields output, or nothing when it needs input. */
type Steps<Result> = Generator<Uint8Array | undefined, Result, void>;

class InvalidData extends Error {}

function check(isValid: boolean): void {
  if (!isValid) throw new InvalidData();
}

class Table {
  /** In the order of their codes. */
  readonly symbols: number[];
  readonly shortest: number;
  /** For each length, the first code that is longer, and what turns a code into a place in `symbols`. */
  readonly limits = new Array<number>(MAX_CODE_LENGTH + 1).fill(0);
  readonly offsets = new Array<number>(MAX_CODE_LENGTH + 1).fill(0);

  constructor(lengths: Uint8Array) {
    const codes = codesFor(lengths);
    const counts = new Array<number>(MAX_CODE_LENGTH + 1).fill(0);
    lengths.forEach((length, symbol) => {
      check(codes[symbol] < 1 << length);
      this.limits[length] = codes[symbol] + 1;
      counts[length]++;
    });
    for (let length = 1, end = 0; length <= MAX_CODE_LENGTH; length++) {
      this.offsets[length] = (end += counts[length]) - this.limits[length];
    }
    this.symbols = new Array<number>(lengths.length).fill(0);
    lengths.forEach((length, symbol) => (this.symbols[codes[symbol] + this.offsets[length]] = symbol));
    this.shortest = counts.findIndex(Boolean);
  }
}

export class Reader implements HostObject {
  readonly size = 9 * BYTES_PER_LEVEL * 4;
  private readonly steps = this.readStream();
  private input: Uint8Array = NOTHING;
  private taken = 0;
  private bits = 0;
  private bitCount = 0;
  private work = 0;
  private status = Status.HasMore;
  private capacity = 0;
  private block = new Int32Array(16);
  private length = 0;
  /** The worth of the next digit in the count of a run. */
  private weight = 1;
  private symbolsRead = 0;

  /** Gives a status, how much input was taken, and some output. */
  run(input: Uint8Array): [number, HostValue] {
    [this.input, this.taken, this.work] = [input, 0, 0];
    let output: Uint8Array | undefined;
    try {
      if (this.status < Status.Ended) {
        const step = this.steps.next();
        output = step.value ?? undefined;
        this.status = step.done ? Status.Ended : output ? Status.HasMore : Status.NeedsInput;
      }
    } catch (error) {
      this.status = Status.Invalid;
      if (!(error instanceof InvalidData)) throw error;
    }
    this.input = NOTHING;
    return [this.work + this.taken + (output?.length ?? 0), [this.status, this.taken, output ?? NOTHING]];
  }

  private has(count: number): boolean {
    for (; this.bitCount < count && this.taken < this.input.length; this.bitCount += 8) {
      this.bits = (this.bits << 8) | this.input[this.taken++];
    }
    return this.bitCount >= count;
  }

  /** Up to 24 bits. */
  private *read(count: number): Steps<number> {
    while (!this.has(count)) yield;
    return this.take(count);
  }

  private take(count: number): number {
    return (this.bits >>> (this.bitCount -= count)) & ((1 << count) - 1);
  }

  private *readChecksum(): Steps<number> {
    return ((yield* this.read(16)) << 16) | (yield* this.read(16));
  }

  private *readStream(): Steps<undefined> {
    for (const shift of [16, 8, 0]) check((yield* this.read(8)) === ((SIGNATURE >> shift) & 255));
    const level = (yield* this.read(8)) - "0".charCodeAt(0);
    check(level >= 1 && level <= 9);
    this.capacity = level * BYTES_PER_LEVEL;
    for (let total = 0; ;) {
      const mark = [yield* this.read(24), yield* this.read(24)].join();
      check(mark === BLOCK_MARK.join() || mark === END_MARK.join());
      const checksum = yield* this.readChecksum();
      if (mark === END_MARK.join()) return void check(checksum === total);
      // Only versions before 1999 wrote randomised blocks.
      check(!(yield* this.read(1)));
      const origin = yield* this.read(24);
      const order = yield* this.readUsedBytes();
      const tables = yield* this.readTables(order.length + 2);
      [this.length, this.weight, this.symbolsRead] = [0, 1, 0];
      while (!this.readSymbols(order, tables)) yield;
      check(origin < this.length);
      this.work += this.length;
      const restorer = new Restorer(this.block, this.length, origin);
      while (restorer.left) yield restorer.nextPiece();
      check(~restorer.checksum === checksum);
      total = combineChecksums(total, checksum);
    }
  }

  private *readUsedBytes(): Steps<Uint8Array> {
    const used = [];
    const rows = yield* this.read(16);
    for (let row = 0; row < 16; row++) {
      const columns = rows & (0x8000 >> row) ? yield* this.read(16) : 0;
      for (let column = 0; column < 16; column++) if (columns & (0x8000 >> column)) used.push(row * 16 + column);
    }
    check(used.length > 0);
    return Uint8Array.from(used);
  }

  /** The table for each group of symbols. */
  private *readTables(symbolCount: number): Steps<Table[]> {
    const order = Uint8Array.from({ length: yield* this.read(3) }, (_, index) => index);
    check(order.length >= 2 && order.length <= MAX_TABLES);
    const choices = [];
    for (let left = yield* this.read(15); left; left--) {
      let place = 0;
      while (this.has(1) ? this.take(1) : yield* this.read(1)) check(++place < order.length);
      choices.push(moveToFront(order, place));
    }
    const tables: Table[] = [];
    while (tables.length < order.length) {
      const lengths = new Uint8Array(symbolCount);
      for (let symbol = 0, length = yield* this.read(5); symbol < symbolCount;) {
        check(length >= 1 && length <= MAX_CODE_LENGTH);
        if (this.has(1) ? this.take(1) : yield* this.read(1)) length += (yield* this.read(1)) ? -1 : 1;
        else lengths[symbol++] = length;
      }
      tables.push(new Table(lengths));
    }
    return choices.map((choice) => tables[choice]);
  }

  /** Gives -1 if the input ends first. */
  private decode({ symbols, shortest, limits, offsets }: Table): number {
    for (let length = shortest; length <= MAX_CODE_LENGTH; length++) {
      if (this.bitCount < length && !this.has(length)) return -1;
      const code = (this.bits >>> (this.bitCount - length)) & ((1 << length) - 1);
      if (code >= limits[length]) continue;
      this.bitCount -= length;
      return symbols[code + offsets[length]];
    }
    throw new InvalidData();
  }

  /** Adds sorted bytes to the block until the input ends, and says whether the block did first. */
  private readSymbols(order: Uint8Array, tables: Table[]): boolean {
    let { block, length, weight, symbolsRead } = this;
    let symbol;
    for (; ; symbolsRead++) {
      const group = (symbolsRead / GROUP_SIZE) | 0;
      check(group < tables.length);
      symbol = this.decode(tables[group]);
      if (symbol < 0 || symbol > order.length) break;
      const end = length + (symbol < 2 ? weight << symbol : 1);
      if (end > block.length) {
        check(end <= this.capacity);
        block = withRoom(block, end, this.capacity);
      }
      const byte = symbol < 2 ? order[0] : moveToFront(order, symbol - 1);
      while (length < end) block[length++] = byte;
      weight = symbol < 2 ? weight * 2 : 1;
    }
    [this.block, this.length, this.weight, this.symbolsRead] = [block, length, weight, symbolsRead];
    return symbol >= 0;
  }
}

const starts = new Int32Array(256);
/** Shared, since a reply is marshalled before the next call. */
const output = new Uint8Array(OUTPUT_SIZE + 255);

/** Undoes the sorting and the runs. Each entry's upper bits come to say which is next. */
class Restorer {
  checksum = -1;
  left: number;
  private entry: number;
  private previous = -1;
  private run = 0;

  constructor(
    private readonly block: Int32Array,
    length: number,
    origin: number,
  ) {
    starts.fill(0);
    for (let index = 0; index < length; index++) starts[block[index]]++;
    for (let byte = 255, start = length; byte >= 0; byte--) starts[byte] = start -= starts[byte];
    for (let index = 0; index < length; index++) block[starts[block[index] & 255]++] |= index << 8;
    this.entry = block[origin];
    this.left = length;
  }

  nextPiece(): Uint8Array {
    const { block } = this;
    let { checksum, left, entry, previous, run } = this;
    let length = 0;
    for (; left && length < OUTPUT_SIZE; left--) {
      entry = block[entry >> 8];
      const isCount = run === RUN_LENGTH;
      run = isCount ? 0 : (entry & 255) === previous ? run + 1 : 1;
      if (!isCount) previous = entry & 255;
      for (let count = isCount ? entry & 255 : 1; count--;) {
        checksum = addToChecksum(checksum, (output[length++] = previous));
      }
    }
    [this.checksum, this.left, this.entry, this.previous, this.run] = [checksum, left, entry, previous, run];
    return output.subarray(0, length);
  }
}
