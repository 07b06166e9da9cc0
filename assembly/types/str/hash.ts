// SipHash-1-3, as in CPython: a script cannot make keys collide without knowing the key, and with the same
// PYTHONHASHSEED the hashes are the same.

import { chargeForScan } from "../../eval/limits";
import { staticData } from "../../heap/static-data";
import { Hash } from "../../object/declarations";

@unmanaged
class HashKey {
  first: u64;
  second: u64;
}

export const hashKey = staticData<HashKey>();

export function hashBytes(data: usize, size: usize): Hash {
  if (!size) return 0;
  chargeForScan(<i32>size);
  let a = hashKey.first ^ 0x736f6d6570736575;
  let b = hashKey.second ^ 0x646f72616e646f6d;
  let c = hashKey.first ^ 0x6c7967656e657261;
  let d = hashKey.second ^ 0x7465646279746573;
  const end = data + (size & ~7);
  // The load may read past the end, but never past the heap's closing block.
  const last = ((<u64>size) << 56) | (load<u64>(end) & (((<u64>1) << ((<u64>(size & 7)) << 3)) - 1));
  // One round for each word, one for the tail, and three to finish.
  for (let address = data; address < end + 32; address += 8) {
    let word: u64 = 0;
    if (address <= end) word = select<u64>(load<u64>(address), last, address < end);
    d ^= word;
    a += b;
    c += d;
    b = rotl(b, 13) ^ a;
    d = rotl(d, 16) ^ c;
    a = rotl(a, 32) + d;
    c += b;
    b = rotl(b, 17) ^ c;
    d = rotl(d, 21) ^ a;
    c = rotl(c, 32);
    a ^= word;
    if (address == end) c ^= 0xff;
  }
  const hash = <Hash>(a ^ b ^ c ^ d);
  return hash == -1 ? -2 : hash;
}
