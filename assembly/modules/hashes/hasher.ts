// What the hashes share: cutting input into blocks, and padding the last.

import { spendFuel } from "../../eval/fuel";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { compressBlake2 } from "./blake2";
import { KECCAK_STATE_SIZE, permuteKeccak } from "./keccak";
import { compressMd5, compressSha1, LEGACY_INITIAL_STATE, swapWords } from "./legacy";
import { compressSha2, SHA512_224_INITIAL_STATE, SHA512_256_INITIAL_STATE, SQUARE_ROOTS } from "./sha2";
import { Status } from "../../object/declarations";
import { PyStr } from "../../types/str/string";
import { fillRun } from "../../types/text/characters";

export const enum HashFamily {
  Md5,
  Sha1,
  Sha256,
  Sha512,
  Keccak,
  Blake2s,
  Blake2b,
}

const LARGEST_BLOCK: usize = 168;
export const HASHER_SIZE: usize = offsetof<Hasher>() + KECCAK_STATE_SIZE + LARGEST_BLOCK;

//  0 length | 8 family | 12 blockSize | 16 digestSize | 20 held | 24 isLastNode | 32 state | 232 block
@unmanaged
export class Hasher {
  /** Of the input that has been compressed. */
  length: u64;
  family: HashFamily;
  blockSize: i32;
  /** 0 for a SHAKE, whose output has no end. */
  digestSize: i32;
  /** How much of `block` is filled. A full one waits for more input, because BLAKE2 marks the last. */
  held: i32;
  isLastNode: bool;
  padding: i32;

  @inline
  get state(): usize {
    return changetype<usize>(this) + offsetof<Hasher>();
  }

  @inline
  get block(): usize {
    return this.state + KECCAK_STATE_SIZE;
  }

  private compress(block: usize, isLast: bool): void {
    const state = this.state;
    switch (this.family) {
      case HashFamily.Md5:
        return compressMd5(state, block);
      case HashFamily.Sha1:
        return compressSha1(state, block);
      case HashFamily.Sha256:
        return compressSha2<u32>(state, block);
      case HashFamily.Sha512:
        return compressSha2<u64>(state, block);
      case HashFamily.Blake2s:
        return compressBlake2<u32>(state, block, this.length, isLast, this.isLastNode);
      case HashFamily.Blake2b:
        return compressBlake2<u64>(state, block, this.length, isLast, this.isLastNode);
      default:
        for (let offset = 0; offset < this.blockSize; offset += 8) {
          store<u64>(state + offset, load<u64>(state + offset) ^ load<u64>(block + offset));
        }
        permuteKeccak(state);
    }
  }

  private compressWhole(block: usize): void {
    this.length += this.blockSize;
    this.held = 0;
    this.compress(block, false);
  }

  /** For a hasher that will be copied often and given more, so that each copy need not do it. */
  compressHeld(): void {
    if (this.held == this.blockSize) this.compressWhole(this.block);
  }

  add(data: usize, size: i32): Status {
    const blockSize = this.blockSize;
    while (size) {
      this.compressHeld();
      const taken = min(size, blockSize - this.held);
      if (!this.held && size > blockSize) {
        this.compressWhole(data);
      } else {
        copyBytes(this.block + this.held, data, taken);
        this.held += taken;
      }
      data += taken;
      size -= taken;
      if (!spendFuel(taken >> 2)) return false;
    }
    return true;
  }

  /** Leaves the digest at `state`, and spends the hasher. */
  finish(): void {
    const family = this.family;
    const block = this.block;
    const blockSize = this.blockSize;
    if (family < HashFamily.Blake2s) this.compressHeld();
    const held = this.held;
    this.length += held;
    fillRun(block + held, 0, 0, blockSize - held);
    if (family == HashFamily.Keccak) {
      store<u8>(block + held, this.digestSize ? 0x06 : 0x1f);
      store<u8>(block + blockSize - 1, load<u8>(block + blockSize - 1) | 0x80);
    } else if (family < HashFamily.Keccak) {
      store<u8>(block + held, 0x80);
      // The length takes an eighth of a block.
      if (held >= blockSize - (blockSize >> 3)) {
        this.compress(block, false);
        zeroWords(block, blockSize);
      }
      const bits = this.length << 3;
      store<u64>(block + blockSize - 8, family == HashFamily.Md5 ? bits : bswap(bits));
    }
    this.compress(block, true);
    if (family == HashFamily.Md5 || family >= HashFamily.Keccak) return;
    for (let address = this.state; address < this.state + 64; address += 16) {
      const words = swapWords(v128.load(address));
      v128.store(address, family == HashFamily.Sha512 ? i32x4.shuffle(words, words, 1, 0, 3, 2) : words);
    }
  }

  /** The first state is eight words, eight bytes apart at `source`, or else zeros. */
  private begin(family: HashFamily, digestSize: i32, blockSize: i32, source: usize = 0): bool {
    zeroWords(changetype<usize>(this), offsetof<Hasher>() + KECCAK_STATE_SIZE);
    this.family = family;
    this.digestSize = digestSize;
    this.blockSize = blockSize;
    if (family <= HashFamily.Sha1) copyBytes(this.state, LEGACY_INITIAL_STATE, 20);
    for (let index: usize = 0; source && index < 8; index++) {
      if (blockSize == 64) store<u32>(this.state + index * 4, load<u32>(source + index * 8));
      else store<u64>(this.state + index * 8, load<u64>(source + index * 8));
    }
    // These are BLAKE2's default parameters.
    if (family >= HashFamily.Blake2s) store<u32>(this.state, load<u32>(this.state) ^ 0x01010000 ^ digestSize);
    return true;
  }

  /** Fails, and sets no exception, if the interned name is not that of a hash. */
  start(name: PyStr): bool {
    if (name == "sha256") return this.begin(HashFamily.Sha256, 32, 64, SQUARE_ROOTS + 4);
    if (name == "md5") return this.begin(HashFamily.Md5, 16, 64);
    if (name == "sha1") return this.begin(HashFamily.Sha1, 20, 64);
    if (name == "sha224") return this.begin(HashFamily.Sha256, 28, 64, SQUARE_ROOTS + 64);
    if (name == "sha384") return this.begin(HashFamily.Sha512, 48, 128, SQUARE_ROOTS + 64);
    if (name == "sha512") return this.begin(HashFamily.Sha512, 64, 128, SQUARE_ROOTS);
    if (name == "sha512_224") return this.begin(HashFamily.Sha512, 28, 128, SHA512_224_INITIAL_STATE);
    if (name == "sha512_256") return this.begin(HashFamily.Sha512, 32, 128, SHA512_256_INITIAL_STATE);
    if (name == "sha3_224") return this.begin(HashFamily.Keccak, 28, 144);
    if (name == "sha3_256") return this.begin(HashFamily.Keccak, 32, 136);
    if (name == "sha3_384") return this.begin(HashFamily.Keccak, 48, 104);
    if (name == "sha3_512") return this.begin(HashFamily.Keccak, 64, 72);
    if (name == "shake_128") return this.begin(HashFamily.Keccak, 0, 168);
    if (name == "shake_256") return this.begin(HashFamily.Keccak, 0, 136);
    if (name == "blake2s") return this.begin(HashFamily.Blake2s, 32, 64, SQUARE_ROOTS + 4);
    return name == "blake2b" && this.begin(HashFamily.Blake2b, 64, 128, SQUARE_ROOTS);
  }

  copyFrom(source: Hasher): Hasher {
    copyBytes(changetype<usize>(this), changetype<usize>(source), HASHER_SIZE);
    return this;
  }
}
