// The hashes under host/python/_hashes.py. Loaded on demand.
import { blake2b, blake2s } from "@noble/hashes/blake2.js";
import { hmac } from "@noble/hashes/hmac.js";
import { md5, sha1 } from "@noble/hashes/legacy.js";
import { sha224, sha256, sha384, sha512, sha512_224, sha512_256 } from "@noble/hashes/sha2.js";
import { sha3_224, sha3_256, sha3_384, sha3_512, shake128, shake256 } from "@noble/hashes/sha3.js";
import type { CHash } from "@noble/hashes/utils.js";
import { createBlake2, markAsLastNode } from "./blake2.ts";
import type { HostObject } from "./objects.ts";
import type { HostValue } from "./values.ts";

interface State {
  update(input: Uint8Array): State;
  clone(): State;
  digest(): Uint8Array;
  xof?(length: number): Uint8Array;
}

const ALGORITHMS = {
  ...{ md5, sha1, sha224, sha256, sha384, sha512, sha512_224, sha512_256, blake2b, blake2s },
  ...{ sha3_224, sha3_256, sha3_384, sha3_512, shake_128: shake128, shake_256: shake256 },
};
type Name = keyof typeof ALGORITHMS;

const STATE_SIZE = 1024;
const MOST_SQUEEZED = 1 << 16;
const MOST_ROUNDS = 1024;
const STEPS_PER_ROUND = 256;

class Hash implements HostObject {
  readonly size = STATE_SIZE;

  constructor(
    private readonly state: State,
    private readonly isLastNode: boolean,
  ) {}

  copy(): HostObject {
    return new Hash(this.state.clone(), this.isLastNode);
  }

  /** Takes the input in. After that, "digest" spends the hash, "peek" acts on a copy, and a length reads a SHAKE. */
  run(input: Uint8Array, then?: "digest" | "peek" | number): [number, HostValue] {
    const state = then === "peek" ? this.state.clone() : this.state;
    if (input.length) state.update(input);
    if (then === undefined) return [input.length, null];
    if (typeof then === "number") {
      const output = state.xof!(Math.min(then, MOST_SQUEEZED));
      return [input.length + output.length, output];
    }
    if (this.isLastNode) markAsLastNode(state);
    return [input.length, state.digest()];
  }
}

export function hash(name: Name, blakeParameters?: Uint8Array, isLastNode = false): HostObject {
  return new Hash(blakeParameters ? createBlake2(blakeParameters) : ALGORITHMS[name].create(), isLastNode);
}

/** Some rounds of PBKDF2. The input is the last round's result, followed by the exclusive or of all so far. */
export function pbkdf2(name: Name, key: Uint8Array): HostObject {
  const keyed = hmac.create(ALGORITHMS[name] as CHash, key);
  return {
    size: STATE_SIZE + key.length,
    copy: () => pbkdf2(name, key),
    run(input: Uint8Array, wanted: number) {
      const rounds = Math.max(0, Math.min(wanted, MOST_ROUNDS));
      const both = input.slice();
      const [last, total] = [both.subarray(0, keyed.outputLen), both.subarray(keyed.outputLen)];
      const scratch = keyed.clone();
      for (let round = 0; round < rounds; round++) {
        keyed._cloneInto(scratch).update(last).digestInto(last);
        for (let index = 0; index < last.length; index++) total[index] ^= last[index];
      }
      return [rounds * STEPS_PER_ROUND, [rounds, both]];
    },
  };
}
