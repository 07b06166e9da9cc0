// Finds deflate's matches. It makes the choices that zlib makes, since programs compare the bytes that come out.

import { fuel, spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Owned } from "../../heap/references";
import { prepareCrc } from "../binascii/module";
import { adlerOf } from "./adler";
import { Coded, CoderKind, codersModule, coding, newCoder } from "./coder";
import { BLOCK_SYMBOLS, BLOCK_WEIGHTS, BlockWriter, LONGEST_STORED_BLOCK } from "./deflate-blocks";
import { addToChecksum, DEFLATE_METHOD, GZIP_MARK, LONGEST_MATCH, SHORTEST_MATCH, Wrapper } from "./deflate-format";
import { halfAt, setHalfAt } from "./huffman";
import { Status } from "../../object/declarations";
import { None } from "../../object/value";
import { PyBytes } from "../../types/bytes/bytes";
import { countEqualBytes } from "../../types/text/characters";

const enum Strategy {
  Default,
  Filtered,
  HuffmanOnly,
  Runs,
  Fixed,
}

const enum Flush {
  None,
  Partial,
  Sync,
  Full,
  Finish,
  Block,
}

/** For each level: a length that cuts the search short, one that is not bettered, one that ends it, and its tries. */
const EFFORTS = memory.data<u16>([
  0, 0, 0, 0, 4, 4, 8, 4, 4, 5, 16, 8, 4, 6, 32, 32, 4, 4, 16, 16, 8, 16, 32, 32, 8, 16, 128, 128, 8, 32, 128, 256, 32,
  128, 258, 1024, 32, 258, 258, 4096,
]);
/** From this level on, a match is held back in case the next byte starts a longer one. */
const FIRST_LAZY_LEVEL = 4;
const LEAST_AHEAD = LONGEST_MATCH + SHORTEST_MATCH + 1;
/** Further than this, the shortest match costs more than its bytes. */
const FAR = 4096;
const NO_MATCH = SHORTEST_MATCH - 1;

//  0 the block's | symbols | heads: the last position of each hash | links: the one before each position | window
@unmanaged
export class Deflater extends BlockWriter {
  wrapper: Wrapper;
  level: i32;
  strategy: Strategy;
  windowBits: i32;
  /** Half of the window, which slides by this much. */
  span: i32;
  hashBits: i32;
  headsOffset: usize;
  checksum: u32;
  totalSize: u32;
  position: i32;
  /** How many bytes the window has from `position` on. */
  ahead: i32;
  /** Negative if it has slid out of the window. */
  blockStart: i32;
  /** How many positions before the current one have yet to be linked. */
  unlinked: i32;
  matchLength: i32;
  matchStart: i32;
  lastFlushRank: i32;
  holdsByte: bool;
  hasBegun: bool;

  @inline
  private get heads(): usize {
    return changetype<usize>(this) + this.headsOffset;
  }

  @inline
  private get links(): usize {
    return this.heads + (2 << this.hashBits);
  }

  @inline
  private get window(): usize {
    return this.links + 2 * this.span;
  }

  forgetMatches(): void {
    zeroWords(this.heads, 2 << this.hashBits);
  }

  /** Links positions to the last ones with the same hash, and gives that of the final one. 0 stands for none. */
  private link(position: i32, count: i32): i32 {
    const shift = ((this.hashBits + 2) * 11) >> 5;
    const mask = (1 << this.hashBits) - 1;
    const heads = this.heads;
    const links = this.links;
    const span = this.span;
    let earlier = 0;
    for (; count > 0; count--, position++) {
      const bytes = load<i32>(links + 2 * span + position);
      const hash = (((((bytes & 255) << shift) ^ ((bytes >> 8) & 255)) << shift) ^ ((bytes >> 16) & 255)) & mask;
      earlier = halfAt(heads, hash);
      setHalfAt(links, position & (span - 1), earlier);
      setHalfAt(heads, hash, position);
    }
    return earlier;
  }

  private linkWaiting(): void {
    const count = max(min(this.unlinked, this.unlinked + this.ahead - NO_MATCH), 0);
    this.link(this.position - this.unlinked, count);
    this.unlinked -= count;
  }

  setDictionary(dictionary: PyBytes): bool {
    if (this.hasBegun || this.position || this.wrapper == Wrapper.Gzip) return false;
    const size = min(dictionary.length, this.span);
    this.checksum = adlerOf(1, dictionary.data, dictionary.length);
    copyBytes(this.window, dictionary.data + dictionary.length - size, size);
    this.position = this.blockStart = this.unlinked = size;
    this.linkWaiting();
    return true;
  }

  private fillWindow(): void {
    const span = this.span;
    if (this.level && this.position >= 2 * span - LEAST_AHEAD) {
      copyBytes(this.window, this.window + span, span);
      this.position -= span;
      this.matchStart -= span;
      this.blockStart -= span;
      for (let address = this.heads, end = this.window; address < end; address += 16) {
        v128.store(address, i16x8.sub_sat_u(v128.load(address), i16x8.splat(<i16>span)));
      }
    }
    const filled = this.position + this.ahead;
    const size = min((this.level ? 2 * span : LONGEST_STORED_BLOCK) - filled, <i32>(coding.inputEnd - coding.input));
    copyBytes(this.window + filled, coding.input, size);
    this.checksum = addToChecksum(this.wrapper, this.checksum, coding.input, size);
    coding.input += size;
    this.totalSize += size;
    this.ahead += size;
    this.linkWaiting();
  }

  /** How many of the bytes ahead are like those at an earlier position. */
  @inline
  private lengthAt(earlier: usize, here: usize, most: i32): i32 {
    let length = 0;
    let difference: u64 = 0;
    for (; length < most; length += 8) {
      difference = load<u64>(earlier + length) ^ load<u64>(here + length);
      if (difference) break;
    }
    return min(length + <i32>(ctz(difference) >> 3), most);
  }

  /** Looks for a match that is longer than `best`. It gives the length, and sets `matchStart` if that is new. */
  private search(candidate: i32, best: i32): i32 {
    const most = min(this.ahead, LONGEST_MATCH);
    if (best >= most) return most;
    const effort = EFFORTS + (this.level << 3);
    const enough = min(halfAt(effort, 2), most);
    const allowed = halfAt(effort, 3) >> (best >= halfAt(effort, 0) ? 2 : 0);
    const links = this.links;
    const window = this.window;
    const mask = this.span - 1;
    const here = window + this.position;
    const oldest = max(this.position - (this.span - LEAST_AHEAD), 0);
    let ending = load<u16>(here + best - 1);
    let tries = 0;
    do {
      if (load<u16>(window + candidate + best - 1) == ending) {
        const length = this.lengthAt(window + candidate, here, most);
        if (length > best) {
          this.matchStart = candidate;
          best = length;
          if (length >= enough) break;
          ending = load<u16>(here + best - 1);
        }
      }
      candidate = halfAt(links, candidate & mask);
    } while (candidate > oldest && ++tries < allowed);
    fuel.remaining -= tries >> 1;
    return best;
  }

  private endBlock(isLast: bool): Status {
    const data = this.blockStart < 0 ? 0 : this.window + this.blockStart;
    const size = this.position - this.blockStart;
    this.blockStart = this.position;
    if (this.level) return this.writeBlock(data, size, isLast, this.strategy == Strategy.Fixed);
    this.position = this.blockStart = this.unlinked = 0;
    return this.writeStored(data, size, isLast);
  }

  @inline
  private advance(count: i32): void {
    this.position += count;
    this.ahead -= count;
  }

  /** Deals with the byte at `position`. It adds at most one symbol, and says whether the byte is yet to be passed. */
  @inline
  private step(): bool {
    const position = this.position;
    const here = this.window + position;
    const strategy = this.strategy;
    const isSearching = strategy != Strategy.HuffmanOnly && strategy != Strategy.Runs;
    const candidate = isSearching && this.ahead >= SHORTEST_MATCH ? this.link(position, 1) : 0;
    const isNear = candidate != 0 && position - candidate <= this.span - LEAST_AHEAD;
    const patience = halfAt(EFFORTS + (this.level << 3), 1);
    const heldLength = this.matchLength;
    const heldStart = this.matchStart;
    let length = isNear && heldLength < patience ? this.search(candidate, heldLength) : NO_MATCH;
    if (!isSearching || this.level < FIRST_LAZY_LEVEL) {
      if (strategy == Strategy.Runs && position) {
        length = <i32>countEqualBytes(here - 1, here, min(this.ahead, LONGEST_MATCH));
      }
      if (length < SHORTEST_MATCH) this.addLiteral(load<u8>(here));
      else this.addMatch(isSearching ? position - this.matchStart : 1, length);
      if (length < SHORTEST_MATCH) length = 1;
      if (isSearching && length <= patience && this.ahead - length >= SHORTEST_MATCH)
        this.link(position + 1, length - 1);
      this.advance(length);
      return false;
    }
    const isPoor = strategy == Strategy.Filtered || (length == SHORTEST_MATCH && position - this.matchStart > FAR);
    if (length <= 5 && isPoor) length = NO_MATCH;
    if (heldLength >= SHORTEST_MATCH && length <= heldLength) {
      this.addMatch(position - 1 - heldStart, heldLength);
      this.link(position + 1, min(heldLength - 2, this.ahead - SHORTEST_MATCH));
      this.advance(heldLength - 1);
      this.matchLength = NO_MATCH;
      return (this.holdsByte = false);
    }
    this.matchLength = max(length, NO_MATCH);
    if (this.holdsByte) this.addLiteral(load<u8>(here - 1));
    return (this.holdsByte = true);
  }

  /** Takes all the input. Unless it is to flush, it leaves what a match could go on from. */
  private takeInput(isFlushing: bool): Status {
    const mostSymbols = (1 << (this.hashBits - 1)) - 1;
    const strategy = this.strategy;
    const wanted = strategy == Strategy.HuffmanOnly ? 1 : strategy == Strategy.Runs ? LONGEST_MATCH + 1 : LEAST_AHEAD;
    const needed = isFlushing ? 1 : wanted;
    while (true) {
      if (this.ahead < wanted && (coding.input < coding.inputEnd || this.position >= this.span)) {
        this.fillWindow();
      }
      if (!this.level) {
        chargeForScan(this.ahead);
        this.advance(this.ahead);
        if (coding.input == coding.inputEnd) return true;
        if (!this.endBlock(false) || !spendFuel(1)) return false;
        continue;
      }
      if (this.ahead < needed && coding.input == coding.inputEnd) return true;
      const isHeld = this.step();
      const isWritten = this.symbolCount < mostSymbols || this.endBlock(false);
      if (isHeld) this.advance(1);
      if (!isWritten || !spendFuel(4)) return false;
    }
  }

  private writeStreamHeader(): void {
    const level = this.strategy >= Strategy.HuffmanOnly ? 1 : this.level;
    if (this.wrapper == Wrapper.Gzip) {
      this.put(GZIP_MARK | (DEFLATE_METHOD << 16), 32);
      // No time, how hard it tried, and Unix.
      this.put((<u64>(0x300 | (this.level == 9 ? 2 : level < 2 ? 4 : 0))) << 32, 48);
    } else if (this.wrapper) {
      const effort = level < 2 ? 0 : level < 6 ? 1 : level == 6 ? 2 : 3;
      const header = ((this.windowBits - 8) << 12) | (DEFLATE_METHOD << 8) | (effort << 6) | (this.position ? 32 : 0);
      this.put(bswap<u32>(header + 31 - (header % 31)) >> 16, 16);
      if (this.position) this.put(bswap(this.checksum), 32);
    }
    this.checksum = this.wrapper == Wrapper.Zlib ? 1 : 0;
    this.hasBegun = true;
    this.end();
  }

  private flush(mode: Flush): Status {
    if (this.holdsByte) this.addLiteral(load<u8>(this.window + this.position - 1));
    this.holdsByte = false;
    this.matchLength = NO_MATCH;
    this.unlinked = min(this.position, NO_MATCH);
    const isLast = mode == Flush.Finish;
    if ((isLast || this.position > this.blockStart) && !this.endBlock(isLast)) return false;
    if (mode == Flush.Full) {
      this.forgetMatches();
      this.position = this.blockStart = this.unlinked = 0;
    }
    if (mode == Flush.Sync || mode == Flush.Full) return this.writeStored(0, 0, false);
    if (!this.begin(16)) return false;
    // An empty block in the fixed code.
    if (mode == Flush.Partial) this.put(2, 10);
    if (isLast) {
      this.align();
      if (this.wrapper) this.put(this.wrapper == Wrapper.Gzip ? this.checksum : bswap(this.checksum), 32);
      if (this.wrapper == Wrapper.Gzip) this.put(this.totalSize, 32);
    }
    this.end();
    return true;
  }

  run(mode: Flush): Coded {
    if (<u32>mode > <u32>Flush.Block) return Coded.Misused;
    const rank = mode == Flush.Block ? 1 : 2 * mode;
    const isRepeat = this.hasBegun && coding.input == coding.inputEnd && rank <= this.lastFlushRank;
    this.lastFlushRank = rank;
    if (isRepeat && mode != Flush.Finish) return Coded.Hungry;
    if (!this.hasBegun) {
      if (!this.begin(16)) return Coded.Failed;
      this.writeStreamHeader();
    }
    if (!this.takeInput(mode != Flush.None) || (mode && !this.flush(mode))) return Coded.Failed;
    return mode == Flush.Finish ? Coded.Ended : Coded.Hungry;
  }
}

/** Return a coder that compresses, or None if an option is out of range. */
@method(codersModule)
function deflater(level: i32, method: i32, windowBits: i32, memoryLevel: i32, strategy: i32): Owned {
  const wrapper = windowBits < 0 ? Wrapper.None : windowBits > 15 ? Wrapper.Gzip : Wrapper.Zlib;
  let bits = windowBits > 15 ? windowBits - 16 : abs(windowBits);
  if (bits == 8 && wrapper == Wrapper.Zlib) bits = 9;
  if (level == -1) level = 6;
  const isKnown = method == DEFLATE_METHOD && <u32>strategy <= <u32>Strategy.Fixed;
  if (!isKnown || <u32>level > 9 || <u32>(bits - 9) > 6 || <u32>(memoryLevel - 1) > 8) return None;
  if (wrapper == Wrapper.Gzip && !prepareCrc()) return 0;
  const span = 1 << (level ? bits : 15);
  const headsOffset = BLOCK_SYMBOLS + (256 << memoryLevel);
  // Comparing reads a little past the window's end.
  const coder = newCoder(CoderKind.Deflate, headsOffset + (256 << memoryLevel) + 4 * span + 16, BLOCK_WEIGHTS);
  if (!coder) return 0;
  const state = changetype<Deflater>(coder.state);
  state.wrapper = wrapper;
  state.level = level;
  state.strategy = strategy;
  state.windowBits = bits;
  state.span = span;
  state.hashBits = memoryLevel + 7;
  state.headsOffset = headsOffset;
  state.matchLength = NO_MATCH;
  state.forgetMatches();
  state.clearBlock();
  return coder.value;
}
