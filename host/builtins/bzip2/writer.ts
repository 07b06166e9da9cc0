// Compresses to bzip2, at most one block in each call.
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
import { type Count, sortRotations } from "./sorting.ts";

const LONGEST_RUN = 255;
const REFINEMENTS = 4;
const SYMBOLS_PER_TABLE = 600;
const STEPS_PER_BATCH = 1 << 14;
const MEMORY_PER_BYTE = 20;

function inBatches(spend: (steps: number) => void): Count {
  let pending = 0;
  return (steps) => {
    if ((pending += steps) < STEPS_PER_BATCH) return;
    spend(pending);
    pending = 0;
  };
}

/** Huffman's lengths. Weights are flattened until the longest code fits. */
function codeLengths(counts: Int32Array): Uint8Array {
  for (let scale = 1; ; scale *= 2) {
    const lengths = new Uint8Array(counts.length);
    const weights = Array.from(counts, (count) => Math.ceil(count / scale) || 1);
    // Joined trees are made in order of weight, so the lightest is at the head of one of two queues.
    const leaves = weights.map((_, symbol) => symbol).sort((one, other) => weights[one] - weights[other]);
    const parents = new Array<number>(2 * leaves.length - 1).fill(0);
    for (let leaf = 0, joined = leaves.length; weights.length < parents.length;) {
      let weight = 0;
      for (let side = 0; side < 2; side++) {
        const isLeaf = leaf < leaves.length && (joined === weights.length || weights[leaves[leaf]] <= weights[joined]);
        const lightest = isLeaf ? leaves[leaf++] : joined++;
        parents[lightest] = weights.length;
        weight += weights[lightest];
      }
      weights.push(weight);
    }
    const depths = weights.fill(0);
    for (let tree = parents.length - 2; tree >= 0; tree--) depths[tree] = depths[parents[tree]] + 1;
    lengths.set(depths.slice(0, lengths.length));
    if (Math.max(...lengths) <= MAX_CODE_LENGTH) return lengths;
  }
}

function cheapestTable(symbols: Uint16Array, group: number, tables: Uint8Array[]): number {
  const end = Math.min((group + 1) * GROUP_SIZE, symbols.length);
  let [cheapest, least] = [0, 1 << 20];
  for (let table = 0; table < tables.length; table++) {
    const lengths = tables[table];
    let cost = 0;
    for (let index = group * GROUP_SIZE; index < end; index++) cost += lengths[symbols[index]];
    if (cost < least) [cheapest, least] = [table, cost];
  }
  return cheapest;
}

/** Each table is fitted to its groups, and each group then picks the table that suits it, a few times over. */
function chooseTables(
  symbols: Uint16Array,
  alphabet: number,
  count: Count,
): { tables: Uint8Array[]; choices: Uint8Array } {
  const groups = Math.ceil(symbols.length / GROUP_SIZE);
  const tableCount = Math.min(2 + Math.floor(symbols.length / SYMBOLS_PER_TABLE), MAX_TABLES);
  const choices = new Uint8Array(groups).map((_, index) => (index * tableCount) / groups);
  for (let round = 1; ; round++) {
    const counts = Array.from({ length: tableCount }, () => new Int32Array(alphabet));
    for (let index = 0; index < symbols.length; index++) counts[choices[(index / GROUP_SIZE) | 0]][symbols[index]]++;
    const tables = counts.map(codeLengths);
    if (round === REFINEMENTS) return { tables, choices };
    for (let group = 0; group < groups; group++) {
      count(GROUP_SIZE);
      choices[group] = cheapestTable(symbols, group, tables);
    }
  }
}

/** The byte before each rotation, as its place in a move-to-front list. Runs of the first are counted in binary. */
function symbolsFor(block: Uint8Array, rotations: Int32Array, used: Uint8Array, count: Count): Uint16Array {
  const symbols = new Uint16Array(block.length + 1);
  const order = used.slice();
  let [length, run] = [0, 0];
  for (let index = 0; index <= block.length; index++) {
    count(1);
    let place = index < block.length ? 0 : used.length;
    if (!place) for (const byte = block[(rotations[index] || block.length) - 1]; order[place] !== byte;) place++;
    if (!place) {
      run++;
      continue;
    }
    for (; run; run = (run - 1) >> 1) symbols[length++] = (run - 1) & 1;
    symbols[length++] = place + 1;
    if (place < used.length) moveToFront(order, place);
  }
  return symbols.subarray(0, length);
}

export class Writer implements HostObject {
  readonly size: number;
  private readonly capacity: number;
  private block = new Uint8Array(64);
  private length = 0;
  /** How many equal bytes end the block. From RUN_LENGTH on, a count follows them. */
  private repeats = 0;
  private previous = -1;
  private checksum = -1;
  private total = 0;
  private output: number[] = [];
  private bits = 0;
  private bitCount = 0;
  spend: (steps: number) => void = () => {};

  constructor(level: number) {
    this.capacity = level * BYTES_PER_LEVEL;
    this.size = this.capacity * MEMORY_PER_BYTE;
    this.write(24, SIGNATURE);
    this.write(8, "0".charCodeAt(0) + level);
  }

  /** Gives how much input was taken, and some output. */
  run(input: Uint8Array, finishes: boolean): [number, HostValue] {
    let taken = 0;
    // Four bytes can become five.
    this.block = withRoom(this.block, Math.min(this.length + 2 * input.length, this.capacity), this.capacity);
    while (taken < input.length && this.length < this.capacity - 2) this.add(input[taken++]);
    if (taken === input.length && !finishes) return [taken, [taken, new Uint8Array(0)]];
    if (this.length) this.writeBlock(this.block.subarray(0, this.length));
    if (finishes) {
      this.writeMark(END_MARK, this.total);
      this.write(7, 0);
    }
    return [taken, [taken, new Uint8Array(this.output.splice(0))]];
  }

  private add(byte: number): void {
    this.checksum = addToChecksum(this.checksum, byte);
    this.repeats = byte === this.previous && this.repeats < LONGEST_RUN ? this.repeats + 1 : 1;
    this.previous = byte;
    if (this.repeats > RUN_LENGTH) this.block[this.length - 1]++;
    else this.block[this.length++] = byte;
    if (this.repeats === RUN_LENGTH) this.block[this.length++] = 0;
  }

  /** Up to 24 bits. */
  private write(count: number, value: number): void {
    this.bits = (this.bits << count) | value;
    for (this.bitCount += count; this.bitCount >= 8;) this.output.push((this.bits >>> (this.bitCount -= 8)) & 255);
  }

  private writeMark(mark: number[], checksum: number): void {
    for (const half of mark) this.write(24, half);
    this.write(16, checksum >>> 16);
    this.write(16, checksum & 0xffff);
  }

  private writeUsedBytes(block: Uint8Array): Uint8Array {
    const rows = new Uint16Array(16);
    for (let index = 0; index < block.length; index++) rows[block[index] >> 4] |= 0x8000 >> (block[index] & 15);
    for (const row of rows) this.write(1, Number(row > 0));
    for (const row of rows) if (row) this.write(16, row);
    const used = [];
    for (let byte = 0; byte < 256; byte++) if (rows[byte >> 4] & (0x8000 >> (byte & 15))) used.push(byte);
    return new Uint8Array(used);
  }

  private writeTables(tables: Uint8Array[], choices: Uint8Array): void {
    this.write(3, tables.length);
    this.write(15, choices.length);
    const order = Uint8Array.from(tables.keys());
    for (const choice of choices) {
      const place = order.indexOf(choice);
      this.write(place + 1, (2 << place) - 2);
      moveToFront(order, place);
    }
    for (const lengths of tables) {
      let current = lengths[0];
      this.write(5, current);
      for (const length of lengths) {
        for (; current !== length; current += Math.sign(length - current)) this.write(2, current < length ? 2 : 3);
        this.write(1, 0);
      }
    }
  }

  private writeBlock(block: Uint8Array): void {
    const count = inBatches(this.spend);
    const rotations = sortRotations(block, count);
    this.writeMark(BLOCK_MARK, ~this.checksum);
    this.write(1, 0);
    this.write(24, rotations.indexOf(0));
    const used = this.writeUsedBytes(block);
    const symbols = symbolsFor(block, rotations, used, count);
    const { tables, choices } = chooseTables(symbols, used.length + 2, count);
    this.writeTables(tables, choices);
    const codes = tables.map(codesFor);
    for (let index = 0; index < symbols.length; index++) {
      const choice = choices[(index / GROUP_SIZE) | 0];
      this.write(tables[choice][symbols[index]], codes[choice][symbols[index]]);
    }
    count(symbols.length);
    this.total = combineChecksums(this.total, ~this.checksum);
    [this.length, this.repeats, this.checksum] = [0, 0, -1];
  }
}
