// The permutation under SHA-3 and SHAKE (FIPS 202). Its state is 25 lanes of 64 bits.

import { copyBytes } from "../../heap/bytes";

export const KECCAK_STATE_SIZE: usize = 200;

const ROUND_CONSTANTS = memory.data<u64>([
  0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000, 0x000000000000808b,
  0x0000000080000001, 0x8000000080008081, 0x8000000000008009, 0x000000000000008a, 0x0000000000000088,
  0x0000000080008009, 0x000000008000000a, 0x000000008000808b, 0x800000000000008b, 0x8000000000008089,
  0x8000000000008003, 0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
  0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008,
]);

const otherState = memory.data(200, 8);

@inline
function columnParity(column: usize): u64 {
  return (
    load<u64>(column) ^ load<u64>(column, 40) ^ load<u64>(column, 80) ^ load<u64>(column, 120) ^ load<u64>(column, 160)
  );
}

@inline
function turn(state: usize, lane: usize, parity: u64, count: u64): u64 {
  return rotl<u64>(load<u64>(state + lane * 8) ^ parity, count);
}

@inline
function mixRow(row: usize, a: u64, b: u64, c: u64, d: u64, e: u64): void {
  store<u64>(row, a ^ (~b & c));
  store<u64>(row, b ^ (~c & d), 8);
  store<u64>(row, c ^ (~d & e), 16);
  store<u64>(row, d ^ (~e & a), 24);
  store<u64>(row, e ^ (~a & b), 32);
}

@inline
function applyRound(target: usize, source: usize, round: usize): void {
  const c0 = columnParity(source);
  const c1 = columnParity(source + 8);
  const c2 = columnParity(source + 16);
  const c3 = columnParity(source + 24);
  const c4 = columnParity(source + 32);
  const d0 = c4 ^ rotl(c1, 1);
  const d1 = c0 ^ rotl(c2, 1);
  const d2 = c1 ^ rotl(c3, 1);
  const d3 = c2 ^ rotl(c4, 1);
  const d4 = c3 ^ rotl(c0, 1);
  mixRow(
    target,
    turn(source, 0, d0, 0),
    turn(source, 6, d1, 44),
    turn(source, 12, d2, 43),
    turn(source, 18, d3, 21),
    turn(source, 24, d4, 14),
  );
  mixRow(
    target + 40,
    turn(source, 3, d3, 28),
    turn(source, 9, d4, 20),
    turn(source, 10, d0, 3),
    turn(source, 16, d1, 45),
    turn(source, 22, d2, 61),
  );
  mixRow(
    target + 80,
    turn(source, 1, d1, 1),
    turn(source, 7, d2, 6),
    turn(source, 13, d3, 25),
    turn(source, 19, d4, 8),
    turn(source, 20, d0, 18),
  );
  mixRow(
    target + 120,
    turn(source, 4, d4, 27),
    turn(source, 5, d0, 36),
    turn(source, 11, d1, 10),
    turn(source, 17, d2, 15),
    turn(source, 23, d3, 56),
  );
  mixRow(
    target + 160,
    turn(source, 2, d2, 62),
    turn(source, 8, d3, 55),
    turn(source, 14, d4, 39),
    turn(source, 15, d0, 41),
    turn(source, 21, d1, 2),
  );
  store<u64>(target, load<u64>(target) ^ load<u64>(round << 3, ROUND_CONSTANTS));
}

/** The rounds work between two fixed places, since constant addresses cost nothing to compute. */
const workingState = memory.data(200, 8);

export function permuteKeccak(state: usize): void {
  copyBytes(workingState, state, KECCAK_STATE_SIZE);
  for (let round: usize = 0; round < 24; round += 2) {
    applyRound(otherState, workingState, round);
    applyRound(workingState, otherState, round + 1);
  }
  copyBytes(state, workingState, KECCAK_STATE_SIZE);
}
