// Compresses to bzip2.

import { spendFuel } from "../../eval/fuel";
import { zeroWords } from "../../heap/bytes";
import { Coded, codersModule, coding, newCoder, PyCoder } from "./coder";
import {
  addToBzipChecksum,
  BYTES_PER_BZIP_LEVEL,
  BZIP_BLOCK_MARK,
  BZIP_END_MARK,
  BZIP_GROUP_SIZE,
  BZIP_RUN_LENGTH,
  BZIP_SIGNATURE,
  MAX_BZIP_TABLES,
  moveToFront,
  prepareBzipChecksums,
} from "./format";
import {
  addToWordAt,
  assignCodes,
  chooseCodeLengths,
  halfAt,
  HUFFMAN_WORK_SIZE,
  MAX_HUFFMAN_SYMBOLS,
  setHalfAt,
  setWordAt,
  wordAt,
} from "./huffman";
import { rotationWorkSize, sortRotations } from "./rotations";
import { Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { ValueError } from "../../types/exceptions/hierarchy";
import { findCharacter } from "../../types/text/search";

const LONGEST_RUN = 255;
const LONGEST_CODE = 17;
const REFINEMENTS = 4;
const SYMBOLS_PER_TABLE = 600;

const ORDER: usize = 64;
const LENGTHS: usize = ORDER + 256;
/** For each table, the weights of the symbols, and later their codes. */
const WEIGHTS: usize = LENGTHS + MAX_BZIP_TABLES * MAX_HUFFMAN_SYMBOLS;
const WORK: usize = WEIGHTS + 4 * MAX_BZIP_TABLES * MAX_HUFFMAN_SYMBOLS;

//  0 these fields | 64 the order of bytes or of tables | lengths | weights | work
@unmanaged
export class BzipWriter {
  bits: u64;
  bitCount: i32;
  target: usize;
  level: i32;
  length: i32;
  /** How many equal bytes end the block. From BZIP_RUN_LENGTH on, a count follows them. */
  repeats: i32;
  previous: i32;
  checksum: u32;
  total: u32;
  hasBegun: bool;

  /** Makes room for this many bytes, besides the marks. */
  private begin(size: i32): Status {
    this.target = coding.reserve(size + 32);
    if (!this.target) return false;
    if (!this.hasBegun) this.put(32, BZIP_SIGNATURE + this.level);
    return (this.hasBegun = true);
  }

  /** From 1 to 56 bits. */
  private put(count: i32, value: u64): void {
    const total = this.bitCount + count;
    this.bits = (this.bits << count) | value;
    store<u64>(this.target, bswap(this.bits << (64 - total)));
    this.target += total >> 3;
    this.bitCount = total & 7;
  }

  /** Also lists them in the order, and gives how many there are. */
  private writeUsedBytes(block: usize, length: i32): i32 {
    const rows = changetype<usize>(this) + WORK;
    zeroWords(rows, 4 * 16);
    for (let index = 0; index < length; index++) {
      const byte = <i32>load<u8>(block + index);
      setWordAt(rows, byte >> 4, wordAt(rows, byte >> 4) | (0x8000 >> (byte & 15)));
    }
    for (let row = 0; row < 16; row++) this.put(1, <u64>(wordAt(rows, row) != 0));
    let count = 0;
    for (let byte = 0; byte < 256; byte++) {
      const row = wordAt(rows, byte >> 4);
      if (row && !(byte & 15)) this.put(16, row);
      if (row & (0x8000 >> (byte & 15))) store<u8>(changetype<usize>(this) + count++, byte, ORDER);
    }
    return count;
  }

  /** The byte before each rotation, as its place in a move-to-front list. Runs of the first are counted in binary. */
  private makeSymbols(symbols: usize, block: usize, length: i32, rotations: usize, usedCount: i32): i32 {
    const order = changetype<usize>(this) + ORDER;
    let count = 0;
    for (let index = 0, run = 0; index <= length; index++) {
      let place = usedCount;
      if (index < length) {
        const start = <i32>wordAt(rotations, 2 * index);
        place = findCharacter(order, usedCount, 0, load<u8>(block + (start ? start : length) - 1));
      }
      if (!place) {
        run++;
        continue;
      }
      for (; run; run = (run - 1) >> 1) setHalfAt(symbols, count++, (run - 1) & 1);
      setHalfAt(symbols, count++, place + 1);
      if (place < usedCount) moveToFront(order, place);
    }
    return count;
  }

  /** Each table is fitted to its groups, and each group then picks the table that suits it, a few times over. */
  private chooseTables(symbols: usize, count: i32, alphabet: i32, tableCount: i32, choices: usize): void {
    const self = changetype<usize>(this);
    for (let round = 0; round < REFINEMENTS; round++) {
      // Every symbol needs a code.
      for (let index = 0; index < tableCount * alphabet; index++) setWordAt(self + WEIGHTS, index, 1);
      for (let first = 0, group = 0; first < count; first += BZIP_GROUP_SIZE, group++) {
        const end = min(first + BZIP_GROUP_SIZE, count);
        let choice = (first * tableCount) / count;
        for (let table = 0, least = i32.MAX_VALUE; round && table < tableCount; table++) {
          const lengths = self + LENGTHS + table * alphabet;
          let cost = 0;
          for (let index = first; index < end; index++) cost += load<u8>(lengths + halfAt(symbols, index));
          if (cost < least) choice = table;
          least = min(least, cost);
        }
        store<u8>(choices + group, choice);
        const weights = self + WEIGHTS + 4 * choice * alphabet;
        for (let index = first; index < end; index++) addToWordAt(weights, halfAt(symbols, index), 2);
      }
      for (let first = 0; first < tableCount * alphabet; first += alphabet) {
        chooseCodeLengths(self + LENGTHS + first, self + WEIGHTS + 4 * first, alphabet, LONGEST_CODE, self + WORK);
      }
    }
  }

  private writeTables(alphabet: i32, tableCount: i32, choices: usize, groupCount: i32): void {
    const self = changetype<usize>(this);
    this.put(18, (tableCount << 15) | groupCount);
    store<u64>(self, 0x050403020100, ORDER);
    for (let group = 0; group < groupCount; group++) {
      const place = findCharacter(self + ORDER, tableCount, 0, load<u8>(choices + group));
      this.put(place + 1, (2 << place) - 2);
      moveToFront(self + ORDER, place);
    }
    for (let first = 0; first < tableCount * alphabet; first += alphabet) {
      const lengths = self + LENGTHS + first;
      let current = <i32>load<u8>(lengths);
      this.put(5, current);
      for (let symbol = 0; symbol < alphabet; symbol++) {
        const length = <i32>load<u8>(lengths + symbol);
        for (; current != length; current += current < length ? 1 : -1) this.put(2, current < length ? 2 : 3);
        this.put(1, 0);
      }
      assignCodes(self + WEIGHTS + 4 * first, lengths, alphabet);
    }
  }

  private writeBlock(block: usize): Status {
    const length = this.length;
    using rotations = allocateBytes(rotationWorkSize(length));
    if (!rotations || !sortRotations(block, length, rotations)) return false;
    // A symbol takes 17 bits at most, with a share of its group's choice, and a table's length takes 33.
    if (!this.begin(3 * length + 5 * MAX_BZIP_TABLES * min(length + 8, MAX_HUFFMAN_SYMBOLS) + 64)) return false;
    let origin = 0;
    while (wordAt(rotations, 2 * origin)) origin++;
    this.put(48, BZIP_BLOCK_MARK);
    this.put(32, ~this.checksum);
    this.put(25, origin);
    const alphabet = this.writeUsedBytes(block, length) + 2;
    const symbols = rotations + 8 * length;
    const count = this.makeSymbols(symbols, block, length, rotations, alphabet - 2);
    const choices = symbols + 2 * count;
    const tableCount = min(2 + count / SYMBOLS_PER_TABLE, MAX_BZIP_TABLES);
    this.chooseTables(symbols, count, alphabet, tableCount, choices);
    this.writeTables(alphabet, tableCount, choices, (count + BZIP_GROUP_SIZE - 1) / BZIP_GROUP_SIZE);
    for (let index = 0; index < count; index++) {
      const choice = <i32>load<u8>(choices + <u32>index / BZIP_GROUP_SIZE);
      const code = wordAt(changetype<usize>(this) + WEIGHTS, choice * alphabet + halfAt(symbols, index));
      this.put(code & 31, code >> 5);
    }
    coding.wroteUpTo(this.target);
    this.total = rotl(this.total, 1) ^ ~this.checksum;
    this.length = this.repeats = 0;
    this.checksum = ~0;
    return spendFuel(8 * length + 1000);
  }

  run(coder: PyCoder, finishes: bool): Coded {
    const capacity = this.level * BYTES_PER_BZIP_LEVEL;
    for (; coding.input < coding.inputEnd; coding.input++) {
      if (this.length >= capacity - 2 && !this.writeBlock(coder.block)) return Coded.Failed;
      if (this.length + 2 > coder.blockSize && !coder.growBlock(this.length + 2, capacity)) return Coded.Failed;
      if (!spendFuel(1)) return Coded.Failed;
      const byte = <i32>load<u8>(coding.input);
      this.checksum = addToBzipChecksum(this.checksum, byte);
      this.repeats = byte == this.previous && this.repeats < LONGEST_RUN ? this.repeats + 1 : 1;
      this.previous = byte;
      if (this.repeats <= BZIP_RUN_LENGTH) store<u8>(coder.block + this.length++, byte);
      if (this.repeats == BZIP_RUN_LENGTH) this.length++;
      if (this.repeats >= BZIP_RUN_LENGTH) store<u8>(coder.block + this.length - 1, this.repeats - BZIP_RUN_LENGTH);
    }
    if (!finishes) return Coded.Hungry;
    if ((this.length && !this.writeBlock(coder.block)) || !this.begin(0)) return Coded.Failed;
    this.put(48, BZIP_END_MARK);
    this.put(39, (<u64>this.total) << 7);
    coding.wroteUpTo(this.target);
    return Coded.Ended;
  }
}

/** Return a coder that compresses to bzip2. */
@method(codersModule)
function bzipWriter(level: i32): PyCoder | null {
  if (<u32>(level - 1) > 8) return raise(ValueError, "compresslevel must be between 1 and 9");
  const coder = prepareBzipChecksums() ? newCoder(false, WORK + HUFFMAN_WORK_SIZE, ORDER) : null;
  if (!coder) return null;
  changetype<BzipWriter>(coder.state).level = level;
  changetype<BzipWriter>(coder.state).checksum = ~0;
  return coder;
}
