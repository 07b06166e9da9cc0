// Writes deflate's blocks, each in whichever of the three forms is shortest.

import { chargeSteps } from "../../eval/limits";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { coding } from "./coder";
import {
  DISTANCE_SYMBOLS,
  END_OF_BLOCK,
  extraDistanceBits,
  extraLengthBits,
  extraRepeatBits,
  fixedCodeLength,
  LENGTH_ORDER,
  LENGTH_SYMBOLS,
  LITERAL_SYMBOLS,
  SHORTEST_MATCH,
} from "./deflate-format";
import {
  addToWordAt,
  assignCodes,
  chooseCodeLengths,
  halfAt,
  HUFFMAN_WORK_SIZE,
  MAX_HUFFMAN_SYMBOLS,
  reverseBits,
  setHalfAt,
  setWordAt,
  wordAt,
} from "./huffman";
import { Status } from "../../object/declarations";

/** Distances follow literals in each of these arrays, and the code for lengths follows them. */
const DISTANCES_AT = MAX_HUFFMAN_SYMBOLS;
const REPEATS_AT = DISTANCES_AT + 32;
const ALL_SYMBOLS = REPEATS_AT + 32;

export const BLOCK_WEIGHTS: usize = 128;
const CODES: usize = BLOCK_WEIGHTS + 4 * ALL_SYMBOLS;
const LENGTHS: usize = CODES + 4 * ALL_SYMBOLS;
/** The lengths as the header has them: a symbol in each half word, below its extra bits. */
const HEADER: usize = LENGTHS + ALL_SYMBOLS;
const WORK: usize = HEADER + 2 * ALL_SYMBOLS;
/** A word for each: a distance above a length less three, or else a literal. */
export const BLOCK_SYMBOLS: usize = WORK + HUFFMAN_WORK_SIZE;
export const LONGEST_STORED_BLOCK = 0xffff;

@inline
function lengthIndex(excess: i32): i32 {
  const extra = 29 - <i32>clz(excess | 4);
  return excess == 255 ? 28 : (extra << 2) + (excess >> extra);
}

@inline
function distanceSymbol(excess: i32): i32 {
  const extra = 30 - <i32>clz(excess | 2);
  return (extra << 1) + (excess >> extra);
}

/** As `assignCodes` would give it. */
function fixedCode(symbol: i32): u32 {
  const length = fixedCodeLength(symbol);
  const offset = length == 9 ? 256 : length == 7 ? -256 : length == 5 ? -DISTANCES_AT : symbol < 144 ? 48 : -88;
  return ((reverseBits(symbol + offset) >> (32 - length)) << 5) | length;
}

//  0 these fields and those of Deflater | 128 weights | codes | lengths | header | work | symbols
@unmanaged
export class BlockWriter {
  bits: u64;
  bitCount: i32;
  /** Where the next byte goes, between `begin` and `end`. */
  target: usize;
  symbolCount: i32;
  headerCount: i32;

  /** Makes room for this many bytes. */
  begin(size: i32): Status {
    this.target = coding.reserve(size + 16);
    return this.target != 0;
  }

  /** Up to 56 bits. */
  put(value: u64, count: i32): void {
    const bits = this.bits | (value << this.bitCount);
    const total = this.bitCount + count;
    store<u64>(this.target, bits);
    this.target += total >> 3;
    this.bits = bits >> (total & 56);
    this.bitCount = total & 7;
  }

  end(): void {
    coding.wroteUpTo(this.target);
  }

  align(): void {
    this.put(0, -this.bitCount & 7);
  }

  @inline
  addLiteral(byte: i32): void {
    setWordAt(changetype<usize>(this) + BLOCK_SYMBOLS, this.symbolCount++, byte);
    addToWordAt(changetype<usize>(this) + BLOCK_WEIGHTS, byte, 1);
  }

  addMatch(distance: i32, length: i32): void {
    const weights = changetype<usize>(this) + BLOCK_WEIGHTS;
    setWordAt(changetype<usize>(this) + BLOCK_SYMBOLS, this.symbolCount++, (distance << 8) | (length - SHORTEST_MATCH));
    addToWordAt(weights, END_OF_BLOCK + 1 + lengthIndex(length - SHORTEST_MATCH), 1);
    addToWordAt(weights, DISTANCES_AT + distanceSymbol(distance - 1), 1);
  }

  clearBlock(): void {
    zeroWords(changetype<usize>(this) + BLOCK_WEIGHTS, 4 * ALL_SYMBOLS);
    this.symbolCount = 0;
  }

  writeStored(data: usize, size: i32, isLast: bool): Status {
    if (!this.begin(size)) return false;
    this.put(<u64>isLast, 3);
    this.align();
    this.put(<u32>(size | (~size << 16)), 32);
    copyBytes(this.target, data, size);
    this.target += size;
    this.end();
    return true;
  }

  private addToHeader(symbol: i32, extra: i32): void {
    setHalfAt(changetype<usize>(this) + HEADER, this.headerCount++, symbol | (extra << 8));
    addToWordAt(changetype<usize>(this) + BLOCK_WEIGHTS, REPEATS_AT + symbol, 1);
  }

  /** Chooses the lengths of one code, and gives how many symbols it covers. */
  private chooseCode(first: i32, count: i32, longest: i32): i32 {
    const self = changetype<usize>(this);
    return (
      chooseCodeLengths(self + LENGTHS + first, self + BLOCK_WEIGHTS + (first << 2), count, longest, self + WORK) + 1
    );
  }

  private describeCode(first: i32, count: i32): void {
    const lengths = changetype<usize>(this) + LENGTHS + first;
    for (let index = 0, previous = -1; index < count;) {
      const length = <i32>load<u8>(lengths + index);
      const isNew = length != 0 && length != previous;
      const most = length ? 6 + <i32>isNew : 138;
      let run = 1;
      while (run < most && index + run < count && <i32>load<u8>(lengths + index + run) == length) run++;
      index += run;
      previous = length;
      for (let single = run - <i32>isNew < 3 ? run : <i32>isNew; single; single--, run--) this.addToHeader(length, 0);
      if (run) this.addToHeader(length ? 16 : run <= 10 ? 17 : 18, run <= 10 ? run - 3 : run - 11);
    }
  }

  private writeSymbols(): void {
    const self = changetype<usize>(this);
    for (let index = 0; index < this.symbolCount; index++) {
      const item = <i32>wordAt(self + BLOCK_SYMBOLS, index);
      const length = lengthIndex(item & 255);
      let code = wordAt(self + CODES, item < 256 ? item : END_OF_BLOCK + 1 + length);
      let bits = <u64>(code >> 5);
      let count = <i32>(code & 31);
      if (item >= 256) {
        bits |= (<u64>(item & ((1 << extraLengthBits(length)) - 1))) << count;
        count += extraLengthBits(length);
        const distance = (item >> 8) - 1;
        const symbol = distanceSymbol(distance);
        code = wordAt(self + CODES, DISTANCES_AT + symbol);
        bits |= (<u64>((code >> 5) | ((distance & ((1 << extraDistanceBits(symbol)) - 1)) << (code & 31)))) << count;
        count += (code & 31) + extraDistanceBits(symbol);
      }
      this.put(bits, count);
    }
    const last = wordAt(self + CODES, END_OF_BLOCK);
    this.put(last >> 5, last & 31);
  }

  /** `data` is what the symbols stand for, or 0 if that is no longer at hand. */
  writeBlock(data: usize, size: i32, isLast: bool, mustBeFixed: bool): Status {
    const self = changetype<usize>(this);
    const lengths = self + LENGTHS;
    setWordAt(self + BLOCK_WEIGHTS, END_OF_BLOCK, 1);
    const literalCount = this.chooseCode(0, LITERAL_SYMBOLS, 15);
    const distanceCount = this.chooseCode(DISTANCES_AT, DISTANCE_SYMBOLS, 15);
    this.headerCount = 0;
    this.describeCode(0, literalCount);
    this.describeCode(DISTANCES_AT, distanceCount);
    this.chooseCode(REPEATS_AT, LENGTH_SYMBOLS, 7);
    let lengthCount = LENGTH_SYMBOLS;
    while (lengthCount > 4 && !load<u8>(lengths + REPEATS_AT + load<u8>(LENGTH_ORDER + lengthCount - 1))) lengthCount--;

    let fittedBits = 17 + 3 * lengthCount;
    let fixedBits = 3;
    for (let symbol = 0; symbol < ALL_SYMBOLS; symbol++) {
      const weight = <i32>wordAt(self + BLOCK_WEIGHTS, symbol);
      if (!weight) continue;
      let extra = symbol > END_OF_BLOCK ? extraLengthBits(symbol - END_OF_BLOCK - 1) : 0;
      if (symbol >= DISTANCES_AT) extra = extraDistanceBits(symbol - DISTANCES_AT);
      if (symbol >= REPEATS_AT) extra = extraRepeatBits(symbol - REPEATS_AT);
      else fixedBits += weight * (extra + fixedCodeLength(symbol));
      fittedBits += weight * (extra + load<u8>(lengths + symbol));
    }
    const isFixed = mustBeFixed || (fixedBits + 7) >> 3 <= (fittedBits + 7) >> 3;
    const codedSize = ((isFixed ? fixedBits : fittedBits) + 7) >> 3;
    const isStored = data != 0 && size + 4 <= codedSize && size <= LONGEST_STORED_BLOCK;
    const hasRoom = isStored ? this.writeStored(data, size, isLast) : this.begin(codedSize);
    if (hasRoom && !isStored) {
      this.put((<u64>isLast) | (isFixed ? 2 : 4), 3);
      if (isFixed) {
        for (let symbol = 0; symbol < REPEATS_AT; symbol++) {
          if (wordAt(self + BLOCK_WEIGHTS, symbol)) setWordAt(self + CODES, symbol, fixedCode(symbol));
        }
      } else {
        this.writeHeader(literalCount, distanceCount, lengthCount);
        assignCodes(self + CODES, lengths, literalCount, true);
        assignCodes(self + CODES + 4 * DISTANCES_AT, lengths + DISTANCES_AT, distanceCount, true);
      }
      this.writeSymbols();
      this.end();
    }
    this.clearBlock();
    chargeSteps(500);
    return hasRoom;
  }

  private writeHeader(literalCount: i32, distanceCount: i32, lengthCount: i32): void {
    const self = changetype<usize>(this);
    const lengths = self + LENGTHS + REPEATS_AT;
    this.put((literalCount - END_OF_BLOCK - 1) | ((distanceCount - 1) << 5) | ((lengthCount - 4) << 10), 14);
    for (let index = 0; index < lengthCount; index++) this.put(load<u8>(lengths + load<u8>(LENGTH_ORDER + index)), 3);
    assignCodes(self + CODES, lengths, LENGTH_SYMBOLS, true);
    for (let index = 0; index < this.headerCount; index++) {
      const item = halfAt(self + HEADER, index);
      const code = wordAt(self + CODES, item & 255);
      this.put((code >> 5) | ((item >> 8) << (code & 31)), (code & 31) + extraRepeatBits(item & 255));
    }
  }
}
