// The compression functions of MD5 (RFC 1321) and SHA-1 (FIPS 180-4).

export const LEGACY_INITIAL_STATE = memory.data<u32>([0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0]);

/** The first 32 binary places of the sines of 1 to 64, without their signs. */
const SINES = memory.data<u32>([
  0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501, 0x698098d8,
  0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340,
  0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87,
  0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c,
  0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039,
  0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92,
  0xffeff47d, 0x85845dd1, 0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
  0xeb86d391,
]);

const schedule = memory.data(80 * 4, 16);

/** Adds to the word at `index` of a hash's state. */
@inline
export function accumulate<T>(state: usize, index: usize, word: T): void {
  store<T>(state + index * sizeof<T>(), load<T>(state + index * sizeof<T>()) + word);
}

/** A step's constant, plus the word of the block that it takes. */
@inline
function inputOfStep(block: usize, step: u32, word: u32): u32 {
  return load<u32>(step << 2, SINES) + load<u32>(block + ((word & 15) << 2));
}

export function compressMd5(state: usize, block: usize): void {
  let a = load<u32>(state);
  let b = load<u32>(state, 4);
  let c = load<u32>(state, 8);
  let d = load<u32>(state, 12);
  for (let step: u32 = 0; step < 16; step += 4) {
    a = b + rotl(a + inputOfStep(block, step, step) + (d ^ (b & (c ^ d))), 7);
    d = a + rotl(d + inputOfStep(block, step + 1, step + 1) + (c ^ (a & (b ^ c))), 12);
    c = d + rotl(c + inputOfStep(block, step + 2, step + 2) + (b ^ (d & (a ^ b))), 17);
    b = c + rotl(b + inputOfStep(block, step + 3, step + 3) + (a ^ (c & (d ^ a))), 22);
  }
  for (let step: u32 = 16; step < 32; step += 4) {
    a = b + rotl(a + inputOfStep(block, step, step * 5 + 1) + (c & ~d) + (b & d), 5);
    d = a + rotl(d + inputOfStep(block, step + 1, step * 5 + 6) + (b & ~c) + (a & c), 9);
    c = d + rotl(c + inputOfStep(block, step + 2, step * 5 + 11) + (a & ~b) + (d & b), 14);
    b = c + rotl(b + inputOfStep(block, step + 3, step * 5) + (d & ~a) + (c & a), 20);
  }
  for (let step: u32 = 32; step < 48; step += 4) {
    a = b + rotl(a + inputOfStep(block, step, step * 3 + 5) + (c ^ d ^ b), 4);
    d = a + rotl(d + inputOfStep(block, step + 1, step * 3 + 8) + (b ^ c ^ a), 11);
    c = d + rotl(c + inputOfStep(block, step + 2, step * 3 + 11) + (a ^ b ^ d), 16);
    b = c + rotl(b + inputOfStep(block, step + 3, step * 3 + 14) + (d ^ a ^ c), 23);
  }
  for (let step: u32 = 48; step < 64; step += 4) {
    a = b + rotl(a + inputOfStep(block, step, step * 7) + (c ^ (b | ~d)), 6);
    d = a + rotl(d + inputOfStep(block, step + 1, step * 7 + 7) + (b ^ (a | ~c)), 10);
    c = d + rotl(c + inputOfStep(block, step + 2, step * 7 + 14) + (a ^ (d | ~b)), 15);
    b = c + rotl(b + inputOfStep(block, step + 3, step * 7 + 5) + (d ^ (c | ~a)), 21);
  }
  accumulate<u32>(state, 0, a);
  accumulate<u32>(state, 1, b);
  accumulate<u32>(state, 2, c);
  accumulate<u32>(state, 3, d);
}

/** Reverses the bytes of each of four words. */
@inline
export function swapWords(words: v128): v128 {
  return i8x16.shuffle(words, words, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
}

@inline
function rotateWordsLeft(words: v128, count: i32): v128 {
  return v128.or(i32x4.shl(words, count), i32x4.shr_u(words, 32 - count));
}

/** The last `4 - skipped` words of one vector, and then the first of the next. `skipped` is 1 or 2. */
@inline
function wordsAcross(first: v128, second: v128, skipped: i32): v128 {
  return skipped == 1 ? i32x4.shuffle(first, second, 1, 2, 3, 4) : i32x4.shuffle(first, second, 2, 3, 4, 5);
}

/** Four words at a time. The fourth of each depends on the first, which is put right afterwards. */
@inline
function expandForSha1(block: usize): void {
  const zero = i32x4.splat(0);
  let first = swapWords(v128.load(block));
  let second = swapWords(v128.load(block, 16));
  let third = swapWords(v128.load(block, 32));
  let fourth = swapWords(v128.load(block, 48));
  for (let offset: usize = 0; offset < 320; offset += 16) {
    v128.store(offset, first, schedule);
    const mixed = v128.xor(
      v128.xor(first, wordsAcross(first, second, 2)),
      v128.xor(third, wordsAcross(fourth, zero, 1)),
    );
    first = second;
    second = third;
    third = fourth;
    fourth = v128.xor(rotateWordsLeft(mixed, 1), rotateWordsLeft(i32x4.shuffle(zero, mixed, 0, 1, 2, 4), 2));
  }
}

/** What a step adds to its fifth variable. The stage is a constant wherever this is pasted. */
@inline
function sha1Term(stage: i32, offset: usize, a: u32, b: u32, c: u32, d: u32): u32 {
  const word = load<u32>(offset, schedule);
  if (stage == 0) return word + 0x5a827999 + (d ^ (b & (c ^ d))) + rotl(a, 5);
  if (stage == 2) return word + 0x8f1bbcdc + (c & d) + (b & (c ^ d)) + rotl(a, 5);
  return word + (stage == 1 ? 0x6ed9eba1 : 0xca62c1d6) + (b ^ c ^ d) + rotl(a, 5);
}

@inline
function sha1Stage(variables: usize, stage: i32): void {
  let a = load<u32>(variables);
  let b = load<u32>(variables, 4);
  let c = load<u32>(variables, 8);
  let d = load<u32>(variables, 12);
  let e = load<u32>(variables, 16);
  for (let offset: usize = stage * 80; offset < <usize>(stage * 80 + 80); offset += 20) {
    e += sha1Term(stage, offset, a, b, c, d);
    b = rotl(b, 30);
    d += sha1Term(stage, offset + 4, e, a, b, c);
    a = rotl(a, 30);
    c += sha1Term(stage, offset + 8, d, e, a, b);
    e = rotl(e, 30);
    b += sha1Term(stage, offset + 12, c, d, e, a);
    d = rotl(d, 30);
    a += sha1Term(stage, offset + 16, b, c, d, e);
    c = rotl(c, 30);
  }
  store<u32>(variables, a);
  store<u32>(variables, b, 4);
  store<u32>(variables, c, 8);
  store<u32>(variables, d, 12);
  store<u32>(variables, e, 16);
}

export function compressSha1(state: usize, block: usize): void {
  const before = v128.load(state);
  const lastBefore = load<u32>(state, 16);
  expandForSha1(block);
  sha1Stage(state, 0);
  sha1Stage(state, 1);
  sha1Stage(state, 2);
  sha1Stage(state, 3);
  v128.store(state, i32x4.add(v128.load(state), before));
  accumulate<u32>(state, 4, lastBefore);
}
