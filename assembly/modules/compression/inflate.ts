// Decompresses deflate. It can stop after any byte of input or output: each stage takes all its bits or none.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan, chargeSteps } from "../../eval/limits";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Owned } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { crcOf, prepareCrc } from "../binascii/module";
import { adlerOf } from "./adler";
import { Coded, CoderKind, codersModule, coding, newCoder, PyCoder } from "./coder";
import {
  addToChecksum,
  DEFLATE_METHOD,
  DISTANCE_SYMBOLS,
  END_OF_BLOCK,
  extraDistanceBits,
  extraLengthBits,
  extraRepeatBits,
  fixedCodeLength,
  GZIP_MARK,
  LENGTH_ORDER,
  LENGTH_SYMBOLS,
  LITERAL_SYMBOLS,
  SHORTEST_MATCH,
  Wrapper,
} from "./deflate-format";
import { Deflater } from "./deflate";
import { CODE_TABLE_SIZE, CodeTable, MAX_HUFFMAN_SYMBOLS, NO_SYMBOL, reverseBits } from "./huffman";
import { allocateBytes } from "../../object/memory";
import { None } from "../../object/value";
import { PyBytes } from "../../types/bytes/bytes";
import { PyStr } from "../../types/str/string";

const enum InflateStage {
  Header,
  DictionaryName,
  Dictionary,
  GzipFlags,
  GzipSkip,
  GzipFields,
  Block,
  StoredSize,
  Stored,
  TableSizes,
  LengthCode,
  Lengths,
  Symbols,
  Checksum,
  Size,
  Done,
}

const enum GzipField {
  HeaderChecksum = 2,
  Extra = 4,
  Name = 8,
  Comment = 16,
}

const WINDOW_SIZE = 1 << 15;
const LENGTHS: usize = 96;
const TABLES: usize = LENGTHS + MAX_HUFFMAN_SYMBOLS + 32;
const WINDOW: usize = TABLES + 2 * CODE_TABLE_SIZE;
/** From a stage that has done its part. */
const GO_ON: Coded = -1;

@unmanaged
class FixedTables {
  /** Made at first use. */
  address: usize;
}

const fixedTables = staticData<FixedTables>();

@inline
function lowBits(bits: u64, count: i32): i32 {
  return (<i32>bits) & ((1 << count) - 1);
}

@inline
function entryFor(table: CodeTable, bits: u64): i32 {
  const entry = table.quick(lowBits(bits, table.quickBits));
  return entry ? entry : table.search(reverseBits(<u32>bits));
}

/** Fills a table for literals and the one after it for distances, or says what is wrong. */
function fillTables(tables: usize, lengths: usize, literalCount: i32, distanceCount: i32): PyStr | null {
  const literals = changetype<CodeTable>(tables);
  const distances = changetype<CodeTable>(tables + CODE_TABLE_SIZE);
  let unused = literals.fill(lengths, literalCount, true);
  if (unused < 0 || (unused && literals.longest > 1)) return "invalid literal/lengths set";
  unused = distances.fill(lengths + literalCount, distanceCount, true);
  return unused < 0 || (unused && distances.longest > 1) ? "invalid distances set" : null;
}

//  0 these fields | 96 lengths of codes | 416 two tables | the last of the output of earlier runs, as a ring
@unmanaged
export class Inflater {
  bits: u64;
  bitCount: i32;
  stage: InflateStage;
  wrapper: Wrapper;
  /** 0 accepts any. */
  windowBits: i32;
  checksum: u32;
  totalSize: u32;
  /** How much of this run's output is in those two. */
  summed: i32;
  fields: i32;
  /** What is left of a match, a stored block or a field. While lengths are read, how many have been. */
  count: i32;
  /** Of the match that is left. For a literal, its complement. */
  distance: i32;
  literalCount: i32;
  distanceCount: i32;
  lengthCount: i32;
  remembered: i32;
  windowEnd: i32;
  isLastBlock: bool;
  isFixed: bool;

  /** Takes no more input than that needs. */
  private has(count: i32): bool {
    for (; this.bitCount < count && coding.input < coding.inputEnd; this.bitCount += 8) {
      if (this.wrapper == Wrapper.Gzip && this.stage < InflateStage.Block) {
        this.checksum = crcOf(this.checksum, coding.input, 1);
      }
      this.bits |= (<u64>load<u8>(coding.input++)) << this.bitCount;
    }
    return this.bitCount >= count;
  }

  private take(count: i32): u32 {
    const bits = this.bits;
    this.bits = bits >> count;
    this.bitCount -= count;
    return <u32>(bits & (((<u64>1) << count) - 1));
  }

  private enter(stage: InflateStage, count: i32 = 0): Coded {
    this.stage = stage;
    this.count = count;
    return GO_ON;
  }

  remember(data: usize, size: i32): void {
    for (let left = min(size, WINDOW_SIZE); left;) {
      const piece = min(left, WINDOW_SIZE - this.windowEnd);
      copyBytes(changetype<usize>(this) + WINDOW + this.windowEnd, data + size - left, piece);
      this.windowEnd = (this.windowEnd + piece) & (WINDOW_SIZE - 1);
      this.remembered = min(this.remembered + piece, WINDOW_SIZE);
      left -= piece;
    }
  }

  private sumOutput(): void {
    const size = coding.output.length - this.summed;
    if (size) this.checksum = addToChecksum(this.wrapper, this.checksum, coding.start + this.summed, size);
    this.totalSize += size;
    this.summed += size;
  }

  private readHeader(coder: PyCoder): Coded {
    if (!this.has(16)) return Coded.Hungry;
    const header = <i32>this.take(16);
    if (header == GZIP_MARK && this.wrapper != Wrapper.Zlib) {
      this.wrapper = Wrapper.Gzip;
      // That of the mark.
      this.checksum = 0xf6e946c9;
      return this.enter(InflateStage.GzipFlags);
    }
    if (this.wrapper == Wrapper.Gzip || (bswap<u32>(header) >> 16) % 31) return coder.refuse("incorrect header check");
    if ((header & 15) != DEFLATE_METHOD) return coder.refuse("unknown compression method");
    if (((header >> 4) & 15) + 8 > (this.windowBits ? this.windowBits : 15)) return coder.refuse("invalid window size");
    this.wrapper = Wrapper.Zlib;
    this.checksum = 1;
    return this.enter(header & 0x2000 ? InflateStage.DictionaryName : InflateStage.Block);
  }

  private readGzipField(coder: PyCoder): Coded {
    const fields = this.fields;
    if (fields & GzipField.Extra) {
      if (!this.has(16)) return Coded.Hungry;
      this.fields ^= GzipField.Extra;
      return this.enter(InflateStage.GzipSkip, this.take(16));
    }
    if (fields & (GzipField.Name | GzipField.Comment)) {
      if (!this.has(8)) return Coded.Hungry;
      if (!this.take(8)) this.fields ^= fields & GzipField.Name ? GzipField.Name : GzipField.Comment;
      return GO_ON;
    }
    if (fields & GzipField.HeaderChecksum) {
      if (!this.bitCount) this.count = this.checksum & 0xffff;
      if (!this.has(16)) return Coded.Hungry;
      if (<i32>this.take(16) != this.count) return coder.refuse("header crc mismatch");
    }
    this.checksum = 0;
    return this.enter(InflateStage.Block);
  }

  private readBlockType(coder: PyCoder): Coded {
    if (this.isLastBlock) {
      this.take(this.bitCount & 7);
      return this.enter(this.wrapper ? InflateStage.Checksum : InflateStage.Done);
    }
    if (!fixedTables.address) {
      fixedTables.address = allocateBytes(2 * CODE_TABLE_SIZE);
      if (!fixedTables.address) return Coded.Failed;
      const lengths = changetype<usize>(this) + LENGTHS;
      for (let symbol = 0; symbol < MAX_HUFFMAN_SYMBOLS + 32; symbol++)
        store<u8>(lengths + symbol, fixedCodeLength(symbol));
      fillTables(fixedTables.address, lengths, MAX_HUFFMAN_SYMBOLS, 32);
    }
    if (!this.has(3)) return Coded.Hungry;
    const header = this.take(3);
    const type = header >> 1;
    if (type == 3) return coder.refuse("invalid block type");
    this.isLastBlock = (header & 1) != 0;
    this.isFixed = type == 1;
    if (!type) this.take(this.bitCount & 7);
    return this.enter(type == 2 ? InflateStage.TableSizes : type ? InflateStage.Symbols : InflateStage.StoredSize);
  }

  private copyStored(): Coded {
    if (!this.count) return this.enter(InflateStage.Block);
    const room = coding.room();
    if (room <= 0) return room ? Coded.Failed : Coded.Full;
    const size = min(min(room, this.count), <i32>(coding.inputEnd - coding.input));
    coding.output.addBytes(coding.input, size);
    chargeForScan(size);
    coding.input += size;
    this.count -= size;
    return size ? GO_ON : Coded.Hungry;
  }

  private readLengths(coder: PyCoder): Coded {
    const lengths = changetype<usize>(this) + LENGTHS;
    const tables = changetype<usize>(this) + TABLES;
    const total = this.literalCount + this.distanceCount;
    while (this.count < total) {
      const entry = entryFor(changetype<CodeTable>(tables), this.bits);
      const symbol = entry == NO_SYMBOL ? 0 : entry >> 5;
      if ((entry & 31) + extraRepeatBits(symbol) > this.bitCount) {
        if (!this.has(this.bitCount + 1)) return Coded.Hungry;
        continue;
      }
      this.take(entry & 31);
      let repeats = symbol < 16 ? 1 : <i32>this.take(extraRepeatBits(symbol)) + (symbol == 18 ? 11 : 3);
      if ((symbol == 16 && !this.count) || this.count + repeats > total) {
        return coder.refuse("invalid bit length repeat");
      }
      const length = symbol < 16 ? symbol : symbol == 16 ? <i32>load<u8>(lengths + this.count - 1) : 0;
      for (; repeats; repeats--) store<u8>(lengths + this.count++, length);
    }
    if (!load<u8>(lengths, END_OF_BLOCK)) return coder.refuse("invalid code -- missing end-of-block");
    chargeSteps(1000);
    const fault = fillTables(tables, lengths, this.literalCount, this.distanceCount);
    return fault ? coder.refuse(fault) : this.enter(InflateStage.Symbols);
  }

  /** Writes as much as fits of what is left of a match, which may begin in the window. */
  private finishMatch(target: usize, end: usize): usize {
    const distance = this.distance;
    const start = coding.start;
    const window = changetype<usize>(this) + WINDOW;
    const size = min(this.count, <i32>(end - target));
    this.count -= size;
    for (const stop = target + size; target < stop; target++) {
      const offset = <i32>(target - start) - distance;
      const source = offset >= 0 ? start + offset : window + ((this.windowEnd + offset) & (WINDOW_SIZE - 1));
      store<u8>(target, distance < 0 ? ~distance : <i32>load<u8>(source));
    }
    return target;
  }

  private readSymbols(coder: PyCoder): Coded {
    const room = coding.room();
    if (room < 0) return Coded.Failed;
    const tables = this.isFixed ? fixedTables.address : changetype<usize>(this) + TABLES;
    const start = coding.start;
    const first = start + coding.output.length;
    const end = first + room;
    const inputEnd = coding.inputEnd;
    let input = coding.input;
    let bits = this.bits;
    let bitCount = this.bitCount;
    let target = this.count ? this.finishMatch(first, end) : first;
    let status = GO_ON;
    while (!this.count) {
      if (inputEnd - input >= 8) {
        bits |= load<u64>(input) << bitCount;
        input += (63 - bitCount) >> 3;
        bitCount |= 56;
      } else {
        for (; bitCount < 56 && input < inputEnd; bitCount += 8) bits |= (<u64>load<u8>(input++)) << bitCount;
      }
      let entry = entryFor(changetype<CodeTable>(tables), bits);
      let used = entry & 31;
      const symbol = entry >> 5;
      let length = 1;
      let distance = ~symbol;
      let fault: PyStr | null = null;
      if (symbol >= LITERAL_SYMBOLS) {
        fault = "invalid literal/length code";
      } else if (symbol > END_OF_BLOCK) {
        const index = symbol - END_OF_BLOCK - 1;
        let extra = extraLengthBits(index);
        length = index == 28 ? 255 : ((index - (extra << 2)) << extra) + lowBits(bits >> used, extra);
        length += SHORTEST_MATCH;
        used += extra;
        entry = entryFor(changetype<CodeTable>(tables + CODE_TABLE_SIZE), bits >> used);
        used += entry & 31;
        if (entry >> 5 >= DISTANCE_SYMBOLS) fault = "invalid distance code";
        extra = fault ? 0 : extraDistanceBits(entry >> 5);
        distance = (((entry >> 5) - (extra << 1)) << extra) + lowBits(bits >> used, extra) + 1;
        used += extra;
      }
      if (used > bitCount) {
        status = Coded.Hungry;
        break;
      }
      bits >>= used;
      bitCount -= used;
      if (symbol < END_OF_BLOCK && target < end) {
        store<u8>(target++, symbol);
      } else if (symbol == END_OF_BLOCK) {
        this.stage = InflateStage.Block;
        break;
      } else if (fault || distance - this.remembered > <i32>(target - start)) {
        status = coder.refuse(fault ? fault : "invalid distance too far back");
        break;
      } else if (distance <= <i32>(target - start) && length + 8 <= <i32>(end - target)) {
        const stop = target + length;
        if (distance >= 8) for (; target < stop; target += 8) store<u64>(target, load<u64>(target - distance));
        else for (; target < stop; target++) store<u8>(target, load<u8>(target - distance));
        target = stop;
      } else {
        this.count = length;
        this.distance = distance;
        target = this.finishMatch(target, end);
      }
    }
    // Whole bytes that were read ahead go back, unless the next symbol is known to need them.
    const unread = status == Coded.Hungry ? 0 : min(bitCount >> 3, <i32>(input - coding.input));
    this.bitCount = bitCount - (unread << 3);
    this.bits = bits & (((<u64>1) << this.bitCount) - 1);
    coding.input = input - unread;
    coding.wroteUpTo(target);
    chargeSteps((<i32>(target - first)) >> 1);
    return status == GO_ON && this.count && !room ? Coded.Full : status;
  }

  private step(coder: PyCoder): Coded {
    const lengths = changetype<usize>(this) + LENGTHS;
    switch (this.stage) {
      case InflateStage.Header:
        return this.readHeader(coder);
      case InflateStage.DictionaryName:
        return this.has(32) ? this.enter(InflateStage.Dictionary, bswap(this.take(32))) : Coded.Hungry;
      case InflateStage.Dictionary:
        return Coded.NeedsDictionary;
      case InflateStage.GzipFlags:
        if (!this.has(16)) return Coded.Hungry;
        if (this.take(8) != DEFLATE_METHOD) return coder.refuse("unknown compression method");
        this.fields = this.take(8);
        return this.fields >> 5 ? coder.refuse("unknown header flags set") : this.enter(InflateStage.GzipSkip, 6);
      case InflateStage.GzipSkip:
        for (; this.count && this.has(8); this.count--) this.take(8);
        return this.count ? Coded.Hungry : this.enter(InflateStage.GzipFields);
      case InflateStage.GzipFields:
        return this.readGzipField(coder);
      case InflateStage.Block:
        return this.readBlockType(coder);
      case InflateStage.StoredSize:
        if (!this.has(32)) return Coded.Hungry;
        this.enter(InflateStage.Stored, this.take(16));
        return (this.count ^ this.take(16)) == 0xffff ? GO_ON : coder.refuse("invalid stored block lengths");
      case InflateStage.Stored:
        return this.copyStored();
      case InflateStage.TableSizes:
        if (!this.has(14)) return Coded.Hungry;
        this.literalCount = this.take(5) + END_OF_BLOCK + 1;
        this.distanceCount = this.take(5) + 1;
        this.lengthCount = this.take(4) + 4;
        if (this.literalCount > LITERAL_SYMBOLS || this.distanceCount > DISTANCE_SYMBOLS) {
          return coder.refuse("too many length or distance symbols");
        }
        zeroWords(lengths, LENGTH_SYMBOLS);
        return this.enter(InflateStage.LengthCode);
      case InflateStage.LengthCode: {
        for (; this.count < this.lengthCount; this.count++) {
          if (!this.has(3)) return Coded.Hungry;
          store<u8>(lengths + load<u8>(LENGTH_ORDER + this.count), this.take(3));
        }
        const table = changetype<CodeTable>(changetype<usize>(this) + TABLES);
        const unused = table.fill(lengths, LENGTH_SYMBOLS, true);
        if (unused < 0 || (unused && table.longest)) return coder.refuse("invalid code lengths set");
        return this.enter(InflateStage.Lengths);
      }
      case InflateStage.Lengths:
        return this.readLengths(coder);
      case InflateStage.Symbols:
        return this.readSymbols(coder);
      case InflateStage.Checksum: {
        if (!this.has(32)) return Coded.Hungry;
        this.sumOutput();
        const isGzip = this.wrapper == Wrapper.Gzip;
        if (this.take(32) != (isGzip ? this.checksum : bswap(this.checksum)))
          return coder.refuse("incorrect data check");
        return this.enter(isGzip ? InflateStage.Size : InflateStage.Done);
      }
      case InflateStage.Size:
        if (!this.has(32)) return Coded.Hungry;
        return this.take(32) == this.totalSize ? this.enter(InflateStage.Done) : coder.refuse("incorrect length check");
      default:
        return Coded.Ended;
    }
  }

  run(coder: PyCoder): Coded {
    this.summed = 0;
    let status = GO_ON;
    while (status == GO_ON) status = spendFuel(2) ? this.step(coder) : Coded.Failed;
    // The output that is lost may be what the rest of a match refers to.
    if (status == Coded.Failed) coder.refuse("the stream was interrupted");
    if (status == Coded.Failed || status == Coded.Ended) return status;
    this.sumOutput();
    this.remember(coding.start, coding.output.length);
    return status;
  }
}

/** Return a coder that decompresses, or None if there is no such format. */
@method(codersModule)
function inflater(windowBits: i32): Owned {
  const wrapper = windowBits < 0 ? Wrapper.None : Wrapper.Zlib + (windowBits >> 4);
  const bits = windowBits < 0 ? -windowBits : windowBits & 15;
  if (wrapper > Wrapper.Either || (bits && <u32>(bits - 8) > 7)) return None;
  if (wrapper >= Wrapper.Gzip && !prepareCrc()) return 0;
  const coder = newCoder(CoderKind.Inflate, WINDOW + WINDOW_SIZE, LENGTHS);
  if (!coder) return 0;
  const state = changetype<Inflater>(coder.state);
  state.wrapper = wrapper;
  state.windowBits = bits;
  state.stage = wrapper ? InflateStage.Header : InflateStage.Block;
  return coder.value;
}

/** Give a coder the text that its stream may refer back to, and say whether that is what it wanted. */
@method
function setDictionary(self: PyCoder, dictionary: PyBytes): bool {
  chargeSteps(min(dictionary.length, WINDOW_SIZE));
  if (self.kind == CoderKind.Deflate) return changetype<Deflater>(self.state).setDictionary(dictionary);
  const state = changetype<Inflater>(self.state);
  if (self.kind != CoderKind.Inflate) return false;
  if (state.wrapper) {
    const isWanted = state.stage == InflateStage.Dictionary;
    if (!isWanted || <u32>state.count != adlerOf(1, dictionary.data, dictionary.length)) return false;
    state.stage = InflateStage.Block;
  }
  state.remember(dictionary.data, dictionary.length);
  return true;
}
