// The compression functions of SHA-256 and SHA-512 (FIPS 180-4). `T` is the word: u32 or u64.

import { accumulate, swapWords } from "./legacy";

/** The first 64 binary places of the square roots of the first 16 primes. */
export const SQUARE_ROOTS = memory.data<u64>([
  0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1, 0x510e527fade682d1,
  0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179, 0xcbbb9d5dc1059ed8, 0x629a292a367cd507,
  0x9159015a3070dd17, 0x152fecd8f70e5939, 0x67332667ffc00b31, 0x8eb44a8768581511, 0xdb0c2e0d64f98fa7,
  0x47b5481dbefa4fa4,
]);

/** The same of the cube roots of the first 80. SHA-256 takes their upper halves. */
const CUBE_ROOTS = memory.data<u64>([
  0x428a2f98d728ae22, 0x7137449123ef65cd, 0xb5c0fbcfec4d3b2f, 0xe9b5dba58189dbbc, 0x3956c25bf348b538,
  0x59f111f1b605d019, 0x923f82a4af194f9b, 0xab1c5ed5da6d8118, 0xd807aa98a3030242, 0x12835b0145706fbe,
  0x243185be4ee4b28c, 0x550c7dc3d5ffb4e2, 0x72be5d74f27b896f, 0x80deb1fe3b1696b1, 0x9bdc06a725c71235,
  0xc19bf174cf692694, 0xe49b69c19ef14ad2, 0xefbe4786384f25e3, 0x0fc19dc68b8cd5b5, 0x240ca1cc77ac9c65,
  0x2de92c6f592b0275, 0x4a7484aa6ea6e483, 0x5cb0a9dcbd41fbd4, 0x76f988da831153b5, 0x983e5152ee66dfab,
  0xa831c66d2db43210, 0xb00327c898fb213f, 0xbf597fc7beef0ee4, 0xc6e00bf33da88fc2, 0xd5a79147930aa725,
  0x06ca6351e003826f, 0x142929670a0e6e70, 0x27b70a8546d22ffc, 0x2e1b21385c26c926, 0x4d2c6dfc5ac42aed,
  0x53380d139d95b3df, 0x650a73548baf63de, 0x766a0abb3c77b2a8, 0x81c2c92e47edaee6, 0x92722c851482353b,
  0xa2bfe8a14cf10364, 0xa81a664bbc423001, 0xc24b8b70d0f89791, 0xc76c51a30654be30, 0xd192e819d6ef5218,
  0xd69906245565a910, 0xf40e35855771202a, 0x106aa07032bbd1b8, 0x19a4c116b8d2d0c8, 0x1e376c085141ab53,
  0x2748774cdf8eeb99, 0x34b0bcb5e19b48a8, 0x391c0cb3c5c95a63, 0x4ed8aa4ae3418acb, 0x5b9cca4f7763e373,
  0x682e6ff3d6b2b8a3, 0x748f82ee5defb2fc, 0x78a5636f43172f60, 0x84c87814a1f0ab72, 0x8cc702081a6439ec,
  0x90befffa23631e28, 0xa4506cebde82bde9, 0xbef9a3f7b2c67915, 0xc67178f2e372532b, 0xca273eceea26619c,
  0xd186b8c721c0c207, 0xeada7dd6cde0eb1e, 0xf57d4f7fee6ed178, 0x06f067aa72176fba, 0x0a637dc5a2c898a6,
  0x113f9804bef90dae, 0x1b710b35131c471b, 0x28db77f523047d84, 0x32caab7b40c72493, 0x3c9ebe0a15c9bebc,
  0x431d67c49c100d4c, 0x4cc5d4becb3e42b6, 0x597f299cfc657e2a, 0x5fcb6fab3ad6faec, 0x6c44198c4a475817,
]);

export const SHA512_224_INITIAL_STATE = memory.data<u64>([
  0x8c3d37c819544da2, 0x73e1996689dcd4d6, 0x1dfab7ae32ff9c82, 0x679dd514582f9fcf, 0x0f6d2b697bd44da8,
  0x77e36f7304c48942, 0x3f9d85a86a1d36c8, 0x1112e6ad91d692a1,
]);
export const SHA512_256_INITIAL_STATE = memory.data<u64>([
  0x22312194fc2bf72c, 0x9f555fa3c84c64c2, 0x2393b86b6f53b151, 0x963877195940eabd, 0x96283ee2a88effe3,
  0xbe5e1e2553863992, 0x2b0199fc2c85b8aa, 0x0eb72ddc81c52ca2,
]);

const schedule = memory.data(80 * 8, 16);

/** The word of the schedule that lies `back` before the one at `offset`. */
@inline
function earlier(offset: usize, back: usize): u64 {
  return load<u64>(offset - back * 8, schedule);
}

@inline
function scramble(word: u64, first: u64, second: u64, shift: u64): u64 {
  return rotr(word, first) ^ rotr(word, second) ^ (word >> shift);
}

@inline
function expandLong(block: usize): void {
  for (let offset: usize = 0; offset < 128; offset += 16) {
    const words = swapWords(v128.load(block + offset));
    v128.store(offset, i32x4.shuffle(words, words, 1, 0, 3, 2), schedule);
  }
  for (let offset: usize = 128; offset < 640; offset += 8) {
    const mixed = scramble(earlier(offset, 15), 1, 8, 7) + scramble(earlier(offset, 2), 19, 61, 6);
    store<u64>(offset, earlier(offset, 16) + earlier(offset, 7) + mixed, schedule);
  }
}

@inline
function scrambleFour(words: v128, first: i32, second: i32, shift: i32): v128 {
  const right = v128.xor(v128.xor(i32x4.shr_u(words, first), i32x4.shr_u(words, second)), i32x4.shr_u(words, shift));
  return v128.xor(right, v128.xor(i32x4.shl(words, 32 - first), i32x4.shl(words, 32 - second)));
}

/** The next four words of SHA-256's schedule, from the sixteen before. The last two depend on the first two. */
@inline
function nextFour(first: v128, second: v128, third: v128, fourth: v128): v128 {
  const zero = i32x4.splat(0);
  let sum = i32x4.add(first, i32x4.shuffle(third, fourth, 1, 2, 3, 4));
  sum = i32x4.add(sum, scrambleFour(i32x4.shuffle(first, second, 1, 2, 3, 4), 7, 18, 3));
  sum = i32x4.add(sum, scrambleFour(i32x4.shuffle(fourth, zero, 2, 3, 4, 5), 17, 19, 10));
  return i32x4.add(sum, scrambleFour(i32x4.shuffle(zero, sum, 2, 3, 4, 5), 17, 19, 10));
}

/** Stores four words of SHA-256's schedule, with their constants added. */
@inline
function planFour(step: usize, words: v128): void {
  const roots = i32x4.shuffle(v128.load(step << 3, CUBE_ROOTS), v128.load(step << 3, CUBE_ROOTS + 16), 1, 3, 5, 7);
  v128.store(step << 2, i32x4.add(words, roots), schedule);
}

/** The exclusive or of three rotations, each of which is by the next number more than the one after it. */
@inline
function spread<T>(word: T, first: T, second: T, third: T): T {
  return rotr<T>(rotr<T>(rotr<T>(word, first) ^ word, second) ^ word, third);
}

@inline
function choiceTerm<T>(step: usize, e: T, f: T, g: T): T {
  let input = load<T>(step * sizeof<T>(), schedule);
  if (sizeof<T>() == 8) input += load<T>(step << 3, CUBE_ROOTS);
  return input + (g ^ (e & (f ^ g))) + (sizeof<T>() == 4 ? spread<T>(e, 14, 5, 6) : spread<T>(e, 23, 4, 14));
}

@inline
function majorityTerm<T>(a: T, b: T, c: T): T {
  return (b ^ ((a ^ b) & (b ^ c))) + (sizeof<T>() == 4 ? spread<T>(a, 9, 11, 2) : spread<T>(a, 5, 6, 28));
}

export function compressSha2<T>(state: usize, block: usize): void {
  if (sizeof<T>() == 8) expandLong(block);
  let first = swapWords(v128.load(block));
  let second = swapWords(v128.load(block, 16));
  let third = swapWords(v128.load(block, 32));
  let fourth = swapWords(v128.load(block, 48));
  let a = load<T>(state, 0 * sizeof<T>());
  let b = load<T>(state, 1 * sizeof<T>());
  let c = load<T>(state, 2 * sizeof<T>());
  let d = load<T>(state, 3 * sizeof<T>());
  let e = load<T>(state, 4 * sizeof<T>());
  let f = load<T>(state, 5 * sizeof<T>());
  let g = load<T>(state, 6 * sizeof<T>());
  let h = load<T>(state, 7 * sizeof<T>());
  for (let step: usize = 0, end: usize = sizeof<T>() == 4 ? 64 : 80; step < end; step += 8) {
    // The vector units work on the schedule while the others wait for each step's result.
    if (sizeof<T>() == 4) {
      planFour(step, first);
      planFour(step + 4, second);
      const fifth = step < 48 ? nextFour(first, second, third, fourth) : first;
      const sixth = step < 48 ? nextFour(second, third, fourth, fifth) : first;
      first = third;
      second = fourth;
      third = fifth;
      fourth = sixth;
    }
    d += h += choiceTerm<T>(step, e, f, g);
    h += majorityTerm<T>(a, b, c);
    c += g += choiceTerm<T>(step + 1, d, e, f);
    g += majorityTerm<T>(h, a, b);
    b += f += choiceTerm<T>(step + 2, c, d, e);
    f += majorityTerm<T>(g, h, a);
    a += e += choiceTerm<T>(step + 3, b, c, d);
    e += majorityTerm<T>(f, g, h);
    h += d += choiceTerm<T>(step + 4, a, b, c);
    d += majorityTerm<T>(e, f, g);
    g += c += choiceTerm<T>(step + 5, h, a, b);
    c += majorityTerm<T>(d, e, f);
    f += b += choiceTerm<T>(step + 6, g, h, a);
    b += majorityTerm<T>(c, d, e);
    e += a += choiceTerm<T>(step + 7, f, g, h);
    a += majorityTerm<T>(b, c, d);
  }
  accumulate<T>(state, 0, a);
  accumulate<T>(state, 1, b);
  accumulate<T>(state, 2, c);
  accumulate<T>(state, 3, d);
  accumulate<T>(state, 4, e);
  accumulate<T>(state, 5, f);
  accumulate<T>(state, 6, g);
  accumulate<T>(state, 7, h);
}
