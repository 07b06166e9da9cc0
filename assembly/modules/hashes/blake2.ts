// The compression function of BLAKE2 (RFC 7693). `T` is the word: u64 for BLAKE2b, and u32 for BLAKE2s.

import { SQUARE_ROOTS } from "./sha2";

/** The order in which each round takes the words of the block, a digit for each. */
const ORDERS = memory.data<u64>([
  0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
  0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
  0x0123456789abcdef, 0xea489fd61c02b753,
]);

const work = memory.data(16 * 8, 16);

/** The word of SHA-2's first state, which BLAKE2 shares. */
@inline
function initialWord<T>(index: usize): T {
  return load<T>(index << 3, SQUARE_ROOTS + 8 - sizeof<T>());
}

@inline
function blockWord<T>(block: usize, order: u64, position: u64): T {
  return load<T>(block + ((<usize>(order >> (60 - 4 * position))) & 15) * sizeof<T>());
}

/** Stirs the four words of `work` that the digits of `places` name. */
@inline
function stir<T>(places: usize, first: T, second: T): void {
  const size = sizeof<T>();
  let b = load<T>(work + ((places >> 8) & 15) * size);
  let a = load<T>(work + (places >> 12) * size) + first + b;
  let d = rotr<T>(load<T>(work + (places & 15) * size) ^ a, size == 8 ? 32 : 16);
  let c = load<T>(work + ((places >> 4) & 15) * size) + d;
  b = rotr<T>(b ^ c, size == 8 ? 24 : 12);
  a = a + second + b;
  d = rotr<T>(d ^ a, size == 8 ? 16 : 8);
  c += d;
  store<T>(work + (places >> 12) * size, a);
  store<T>(work + ((places >> 8) & 15) * size, rotr<T>(b ^ c, size == 8 ? 63 : 7));
  store<T>(work + ((places >> 4) & 15) * size, c);
  store<T>(work + (places & 15) * size, d);
}

/** `length` counts the bytes up to the end of this block. */
export function compressBlake2<T>(state: usize, block: usize, length: u64, isLast: bool, isLastNode: bool): void {
  const size = sizeof<T>();
  for (let index: usize = 0; index < 8; index++) {
    store<T>(index * size, load<T>(state + index * size), work);
    store<T>((index + 8) * size, initialWord<T>(index), work);
  }
  store<T>(work + 12 * size, initialWord<T>(4) ^ (<T>length));
  if (size == 4) store<T>(work + 13 * size, initialWord<T>(5) ^ (<T>(length >> 32)));
  if (isLast) store<T>(work + 14 * size, ~initialWord<T>(6));
  if (isLast && isLastNode) store<T>(work + 15 * size, ~initialWord<T>(7));
  for (let round: usize = 0, end: usize = size == 8 ? 12 : 10; round < end; round++) {
    const order = load<u64>(round << 3, ORDERS);
    stir<T>(0x048c, blockWord<T>(block, order, 0), blockWord<T>(block, order, 1));
    stir<T>(0x159d, blockWord<T>(block, order, 2), blockWord<T>(block, order, 3));
    stir<T>(0x26ae, blockWord<T>(block, order, 4), blockWord<T>(block, order, 5));
    stir<T>(0x37bf, blockWord<T>(block, order, 6), blockWord<T>(block, order, 7));
    stir<T>(0x05af, blockWord<T>(block, order, 8), blockWord<T>(block, order, 9));
    stir<T>(0x16bc, blockWord<T>(block, order, 10), blockWord<T>(block, order, 11));
    stir<T>(0x278d, blockWord<T>(block, order, 12), blockWord<T>(block, order, 13));
    stir<T>(0x349e, blockWord<T>(block, order, 14), blockWord<T>(block, order, 15));
  }
  for (let offset: usize = 0; offset < 8 * size; offset += size) {
    store<T>(state + offset, load<T>(state + offset) ^ load<T>(work + offset) ^ load<T>(work + 8 * size + offset));
  }
}
