// BLAKE2 with its whole parameter block (RFC 7693), of which @noble/hashes leaves out the fields for trees.
import { _BLAKE2b, _BLAKE2s } from "@noble/hashes/blake2.js";

/** What is protected in those classes. */
interface Internals {
  S: Int32Array;
  length: number;
  compress(message: Int32Array, offset: number, isLast: boolean): void;
}

const SCHEDULE =
  "0123456789abcdef ea489fd61c02b753 b8c052fdae367194 7931dcbe265a40f8 905724afe1bc683d " +
  "2c6a0b834d75fe19 c51fed4a0763928b db7ec13950f4862a 6fe9b308c2d714a5 a2847615fb9e3cd0";
const COLUMNS_AND_DIAGONALS = "048c 159d 26ae 37bf 05af 16bc 278d 349e";

const tableOf = (text: string): number[][] => text.split(" ").map((row) => [...row].map((n) => parseInt(n, 16)));

/** The state of a hash whose parameters are all zero. */
function initialVector(isWide: boolean): Int32Array {
  const hash = isWide ? new _BLAKE2b() : new _BLAKE2s();
  const state = (hash as unknown as Internals).S;
  state[0] ^= 0x01010000 | hash.outputLen;
  return state;
}

/** The last block of a level's last node has a second flag set. It comes once, so BigInt is fast enough. */
function compressLastOfLastNode(state: Int32Array, block: Int32Array, length: number): void {
  const isWide = state.length === 16;
  const [bits, rounds, shifts] = isWide ? [64, 12, [32, 24, 16, 63]] : [32, 10, [16, 12, 8, 7]];
  const wordsOf = ({ buffer }: Int32Array): bigint[] =>
    [...(isWide ? new BigUint64Array(buffer) : new Uint32Array(buffer))].map(BigInt);
  const wrap = (word: bigint): bigint => BigInt.asUintN(bits, word);
  const rotate = (word: bigint, shift: number): bigint =>
    wrap((word >> BigInt(shift)) | (word << BigInt(bits - shift)));

  const message = wordsOf(block);
  const work = [...wordsOf(state), ...wordsOf(initialVector(isWide))];
  [BigInt(length), BigInt(length) >> BigInt(bits), -1n, -1n].forEach((word, index) => (work[12 + index] ^= wrap(word)));
  for (let round = 0; round < rounds; round++) {
    const order = tableOf(SCHEDULE)[round % 10];
    tableOf(COLUMNS_AND_DIAGONALS).forEach(([a, b, c, d], index) => {
      for (const half of [0, 1]) {
        work[a] = wrap(work[a] + work[b] + message[order[2 * index + half]]);
        work[d] = rotate(work[d] ^ work[a], shifts[2 * half]);
        work[c] = wrap(work[c] + work[d]);
        work[b] = rotate(work[b] ^ work[c], shifts[2 * half + 1]);
      }
    });
  }
  const parts = state.length / 8;
  for (let index = 0; index < state.length; index++) {
    const word = Math.floor(index / parts);
    state[index] ^= Number(BigInt.asIntN(32, (work[word] ^ work[word + 8]) >> BigInt(32 * (index % parts))));
  }
}

export function createBlake2(parameters: Uint8Array): _BLAKE2b | _BLAKE2s {
  const isWide = parameters.length === 64;
  const hash = new (isWide ? _BLAKE2b : _BLAKE2s)({ dkLen: parameters[0] });
  const words = new Int32Array(parameters.slice().buffer);
  (hash as unknown as Internals).S.set(initialVector(isWide).map((word, index) => word ^ words[index]));
  return hash;
}

/** For a hash that has had all its input. */
export function markAsLastNode(hash: object): void {
  const internals = hash as Internals;
  internals.compress = (block) => compressLastOfLastNode(internals.S, block.slice(), internals.length);
}
