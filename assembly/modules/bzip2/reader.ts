// Decompresses bzip2. It can stop after any byte of input or output: each stage takes all its bits or none.

import { spendFuel } from "../../eval/fuel";
import { chargeSteps } from "../../eval/limits";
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
import { addToWordAt, CODE_TABLE_SIZE, CodeTable, MAX_HUFFMAN_SYMBOLS, NO_SYMBOL, setWordAt, wordAt } from "./huffman";

const enum BzipStage {
  Signature,
  Mark,
  Total,
  Checksum,
  Origin,
  UsedBytes,
  TableCounts,
  Choices,
  FirstLength,
  Lengths,
  Symbols,
  Restoring,
  Done,
}

const TABLE_ORDER: usize = 128;
const BYTE_ORDER: usize = TABLE_ORDER + 16;
const LENGTHS: usize = BYTE_ORDER + 256;
const STARTS: usize = LENGTHS + MAX_HUFFMAN_SYMBOLS;
const TABLES: usize = STARTS + 4 * 256;
const CHOICES: usize = TABLES + MAX_BZIP_TABLES * CODE_TABLE_SIZE;
const LONGEST_CODE = 20;
/** From a stage that has done its part. */
const GO_ON: Coded = -1;

//  0 these fields | 128 the order of tables | that of bytes | lengths | starts | tables | the table of each group
/** The coder's block has a word for each byte, whose upper bits come to say which is next. */
@unmanaged
export class BzipReader {
  bits: u64;
  bitCount: i32;
  stage: BzipStage;
  /** How many of a stage's items have been read. */
  count: i32;
  capacity: i32;
  total: u32;
  expected: u32;
  checksum: u32;
  origin: i32;
  rows: i32;
  usedCount: i32;
  tableCount: i32;
  groupCount: i32;
  tablesRead: i32;
  codeLength: i32;
  length: i32;
  /** The worth of the next digit in the count of a run. */
  weight: i32;
  entry: u32;
  previous: i32;
  /** How many equal bytes have come in a row, and how many more of them are to be written. */
  repeats: i32;
  owed: i32;
  /** Whether the mark that is being read ends the stream. */
  isAtEnd: bool;

  private has(count: i32): bool {
    for (; this.bitCount < count && coding.input < coding.inputEnd; this.bitCount += 8) {
      this.bits = (this.bits << 8) | load<u8>(coding.input++);
    }
    return this.bitCount >= count;
  }

  private take(count: i32): u64 {
    this.bitCount -= count;
    return (this.bits >> this.bitCount) & (((<u64>1) << count) - 1);
  }

  /** The next 32 bits, of which those past the input are 0. */
  @inline
  private peek(): u32 {
    return <u32>(((this.bits << 1) << (63 - this.bitCount)) >> 32);
  }

  private enter(stage: BzipStage, isValid: bool = true): Coded {
    this.stage = stage;
    this.count = 0;
    return isValid ? GO_ON : Coded.BadData;
  }

  private readUsedBytes(): Coded {
    for (; this.rows; this.rows ^= 0x80000000 >>> clz(this.rows)) {
      if (!this.has(16)) return Coded.Hungry;
      for (let columns = (<u32>this.take(16)) << 16; columns; columns ^= 0x80000000 >>> clz(columns)) {
        store<u8>(changetype<usize>(this) + this.usedCount++, 16 * clz(this.rows) + clz(columns), BYTE_ORDER);
      }
    }
    return this.enter(BzipStage.TableCounts, this.usedCount > 0);
  }

  private readChoices(): Coded {
    const self = changetype<usize>(this);
    for (; this.count < this.groupCount; this.count++) {
      if (!this.has(MAX_BZIP_TABLES)) return Coded.Hungry;
      const place = <i32>clz(~this.peek());
      if (place >= this.tableCount) return Coded.BadData;
      this.bitCount -= place + 1;
      store<u8>(self + this.count, moveToFront(self + TABLE_ORDER, place), CHOICES);
    }
    chargeSteps(this.groupCount);
    return this.enter(BzipStage.FirstLength);
  }

  private readLengths(): Coded {
    const self = changetype<usize>(this);
    while (this.count < this.usedCount + 2) {
      if (this.codeLength < 1 || this.codeLength > LONGEST_CODE) return Coded.BadData;
      if (!this.has(2)) return Coded.Hungry;
      if (!spendFuel(1)) return Coded.Failed;
      if (this.take(1)) this.codeLength += this.take(1) ? -1 : 1;
      else store<u8>(self + this.count++, this.codeLength, LENGTHS);
    }
    const table = changetype<CodeTable>(self + TABLES + this.tablesRead++ * CODE_TABLE_SIZE);
    table.fill(self + LENGTHS, this.count);
    chargeSteps(200);
    return this.enter(this.tablesRead < this.tableCount ? BzipStage.FirstLength : BzipStage.Symbols);
  }

  /** More than any code always follows a symbol, so reading ahead never passes the stream's end. */
  private readSymbols(coder: PyCoder): Coded {
    const self = changetype<usize>(this);
    for (; this.count < this.groupCount * BZIP_GROUP_SIZE; this.count++) {
      const group = <u32>this.count / BZIP_GROUP_SIZE;
      if (this.bitCount < LONGEST_CODE) this.has(48);
      if (!spendFuel(2)) return Coded.Failed;
      const table = changetype<CodeTable>(self + TABLES + <usize>load<u8>(self + group, CHOICES) * CODE_TABLE_SIZE);
      let entry = table.quick(this.peek() >> (32 - table.quickBits));
      if (!entry) entry = table.search(this.peek());
      if ((entry == NO_SYMBOL ? LONGEST_CODE : entry & 31) > this.bitCount) return Coded.Hungry;
      this.bitCount -= entry & 31;
      const symbol = entry >> 5;
      if (symbol > this.usedCount) return entry == NO_SYMBOL ? Coded.BadData : this.linkBlock(coder.block);
      const end = this.length + (symbol < 2 ? this.weight << symbol : 1);
      if (end > this.capacity) return Coded.BadData;
      if (4 * end > coder.blockSize && !coder.growBlock(4 * end, 4 * this.capacity)) return Coded.Failed;
      const byte = symbol < 2 ? <i32>load<u8>(self, BYTE_ORDER) : moveToFront(self + BYTE_ORDER, symbol - 1);
      addToWordAt(self + STARTS, byte, end - this.length);
      for (let index = this.length; index < end; index++) setWordAt(coder.block, index, byte);
      this.length = end;
      this.weight = symbol < 2 ? 2 * this.weight : 1;
    }
    return Coded.BadData;
  }

  /** Undoes the sorting. */
  private linkBlock(block: usize): Coded {
    const starts = changetype<usize>(this) + STARTS;
    const length = this.length;
    if (this.origin >= length) return Coded.BadData;
    for (let byte = 255, start = length; start; byte--) setWordAt(starts, byte, (start -= wordAt(starts, byte)));
    for (let index = 0; index < length; index++) {
      const byte = wordAt(block, index) & 255;
      const place = wordAt(starts, byte);
      setWordAt(starts, byte, place + 1);
      addToWordAt(block, place, index << 8);
    }
    chargeSteps(2 * length);
    this.entry = wordAt(block, this.origin);
    this.checksum = ~0;
    this.repeats = this.owed = 0;
    this.previous = -1;
    return this.enter(BzipStage.Restoring);
  }

  /** Undoes the runs. */
  private restore(block: usize): Coded {
    const room = coding.room();
    if (room < 0) return Coded.Failed;
    let target = coding.start + coding.output.length;
    for (const end = target + room; this.owed ? target < end : this.length != 0;) {
      if (this.owed) {
        this.owed--;
        store<u8>(target++, this.previous);
        this.checksum = addToBzipChecksum(this.checksum, this.previous);
        continue;
      }
      this.length--;
      this.entry = wordAt(block, this.entry >> 8);
      const byte = <i32>(this.entry & 255);
      const isCount = this.repeats == BZIP_RUN_LENGTH;
      this.owed = isCount ? byte : 1;
      this.repeats = isCount ? 0 : byte == this.previous ? this.repeats + 1 : 1;
      if (!isCount) this.previous = byte;
    }
    chargeSteps(<i32>(target - coding.start) - coding.output.length);
    coding.wroteUpTo(target);
    if (this.owed) return room ? GO_ON : Coded.Full;
    this.total = rotl(this.total, 1) ^ this.expected;
    return this.enter(BzipStage.Mark, ~this.checksum == this.expected);
  }

  private step(coder: PyCoder): Coded {
    const self = changetype<usize>(this);
    switch (this.stage) {
      case BzipStage.Signature: {
        if (!this.has(8)) return Coded.Hungry;
        const excess = <i32>this.take(8) - ((BZIP_SIGNATURE >> (24 - 8 * this.count++)) & 255);
        if (this.count < 4) return excess ? Coded.BadData : GO_ON;
        this.capacity = excess * BYTES_PER_BZIP_LEVEL;
        return this.enter(BzipStage.Mark, <u32>(excess - 1) < 9);
      }
      case BzipStage.Mark: {
        if (!this.has(8)) return Coded.Hungry;
        const byte = <u8>this.take(8);
        if (!this.count) this.isAtEnd = byte == <u8>(BZIP_END_MARK >> 40);
        const mark = this.isAtEnd ? BZIP_END_MARK : BZIP_BLOCK_MARK;
        if (byte != <u8>(mark >> (40 - 8 * this.count++))) return Coded.BadData;
        return this.count < 6 ? GO_ON : this.enter(this.isAtEnd ? BzipStage.Total : BzipStage.Checksum);
      }
      case BzipStage.Total:
        return this.has(32) ? this.enter(BzipStage.Done, <u32>this.take(32) == this.total) : Coded.Hungry;
      case BzipStage.Checksum:
        if (!this.has(33)) return Coded.Hungry;
        this.expected = <u32>this.take(32);
        // Only versions before 1999 wrote randomised blocks.
        return this.enter(BzipStage.Origin, !this.take(1));
      case BzipStage.Origin:
        if (!this.has(40)) return Coded.Hungry;
        this.origin = <i32>this.take(24);
        this.rows = (<i32>this.take(16)) << 16;
        this.usedCount = this.tablesRead = this.length = 0;
        this.weight = 1;
        zeroWords(self + STARTS, 4 * 256);
        store<u64>(self, 0x050403020100, TABLE_ORDER);
        return this.enter(BzipStage.UsedBytes, this.origin <= this.capacity + 10);
      case BzipStage.UsedBytes:
        return this.readUsedBytes();
      case BzipStage.TableCounts:
        if (!this.has(18)) return Coded.Hungry;
        this.tableCount = <i32>this.take(3);
        this.groupCount = <i32>this.take(15);
        return this.enter(
          BzipStage.Choices,
          this.groupCount > 0 && this.tableCount >= 2 && this.tableCount <= MAX_BZIP_TABLES,
        );
      case BzipStage.Choices:
        return this.readChoices();
      case BzipStage.FirstLength:
        if (!this.has(5)) return Coded.Hungry;
        this.codeLength = <i32>this.take(5);
        return this.enter(BzipStage.Lengths);
      case BzipStage.Lengths:
        return this.readLengths();
      case BzipStage.Symbols:
        return this.readSymbols(coder);
      case BzipStage.Restoring:
        return this.restore(coder.block);
      default:
        return Coded.Ended;
    }
  }

  run(coder: PyCoder): Coded {
    let status = GO_ON;
    while (status == GO_ON) status = spendFuel(2) ? this.step(coder) : Coded.Failed;
    coder.isSpoilt = status == Coded.BadData || status == Coded.Failed;
    return status;
  }
}

/** Return a coder that decompresses bzip2. */
@method(codersModule)
function bzipReader(): PyCoder | null {
  return prepareBzipChecksums() ? newCoder(true, CHOICES + (1 << 15), TABLE_ORDER) : null;
}
