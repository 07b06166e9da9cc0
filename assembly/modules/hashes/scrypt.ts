// The memory-hard step of scrypt (RFC 7914). It is in the core so that limits on steps and memory cover it.

import { spendFuel } from "../../eval/fuel";
import { defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { bytesFrom, PyBytes } from "../../types/bytes/bytes";
import { ValueError } from "../../types/exceptions/hierarchy";

/** Hashes by name, keyed hashes and key derivation. */
export const hashlibModule = defineModule("_hashlib");

const SALSA_SIZE: usize = 64;

@inline
function stir(state: usize, target: usize, left: usize, right: usize, shift: u32): void {
  const sum = load<u32>(state + left * 4) + load<u32>(state + right * 4);
  store<u32>(state + target * 4, load<u32>(state + target * 4) ^ rotl<u32>(sum, shift));
}

@inline
function quarterRound(state: usize, a: usize, b: usize, c: usize, d: usize): void {
  stir(state, b, a, d, 7);
  stir(state, c, b, a, 9);
  stir(state, d, c, b, 13);
  stir(state, a, d, c, 18);
}

function storeExclusiveOr(target: usize, left: usize, right: usize, size: usize): void {
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(target + at, v128.xor(v128.load(left + at), v128.load(right + at)));
  }
}

/** Salsa20/8 of the exclusive or of `left` and `right`. */
function salsa(target: usize, left: usize, right: usize): void {
  storeExclusiveOr(target, left, right, SALSA_SIZE);
  for (let round = 0; round < 8; round += 2) {
    quarterRound(target, 0, 4, 8, 12);
    quarterRound(target, 5, 9, 13, 1);
    quarterRound(target, 10, 14, 2, 6);
    quarterRound(target, 15, 3, 7, 11);
    quarterRound(target, 0, 1, 2, 3);
    quarterRound(target, 5, 6, 7, 4);
    quarterRound(target, 10, 11, 8, 9);
    quarterRound(target, 15, 12, 13, 14);
  }
  for (let at: usize = 0; at < SALSA_SIZE; at += 16) {
    v128.store(target + at, i32x4.add(v128.load(target + at), v128.xor(v128.load(left + at), v128.load(right + at))));
  }
}

function mixBlock(target: usize, source: usize, size: usize): Status {
  let previous = source + size - SALSA_SIZE;
  for (let index: usize = 0; index < size / SALSA_SIZE; index++) {
    const next = target + (index >> 1) * SALSA_SIZE + (index & 1) * (size >> 1);
    salsa(next, previous, source + index * SALSA_SIZE);
    previous = next;
  }
  return spendFuel(<i32>(size >> 2));
}

/** Apply scrypt's ROMix to a block, whose size is a multiple of 128. The cost is a power of two. */
@method("_mix_for_scrypt")
function mixForScrypt(block: PyBytes, cost: i32): PyBytes | null {
  const size = <usize>block.length;
  if (!size || size % (2 * SALSA_SIZE) || cost < 1) return raise(ValueError, "invalid block size or cost");
  using table = allocateBytes((<i64>cost + 2) * block.length);
  if (!table) return null;
  const current = table + <usize>cost * size;
  const scratch = current + size;
  memory.copy(table, block.data, size);
  for (let row = table; row < current; row += size) if (!mixBlock(row + size, row, size)) return null;
  for (let pass = 0; pass < cost; pass++) {
    const index = load<u32>(current + size - SALSA_SIZE) & (<u32>(cost - 1));
    storeExclusiveOr(scratch, current, table + <usize>index * size, size);
    if (!mixBlock(current, scratch, size)) return null;
  }
  return bytesFrom(current, block.length);
}
