// Long inputs to SHA-1, SHA-2 and PBKDF2, for which Node's own code can use the processor's instructions.
import type { Hash } from "node:crypto";
import type { HostObject, Made } from "../builtins/objects.ts";
import { loadBuiltin } from "./builtins.ts";

const ALGORITHMS = ["sha1", "sha224", "sha256", "sha384", "sha512"];
const STATE_SIZE = 512;
/** Nothing can interrupt a derivation, and this many rounds take about half a second. */
const MAX_ROUNDS = 2_500_000;
const SHORTEST_DIGEST = 20;
const REFUSAL = "the host does not do this itself";

function streamOf(hash: Hash): HostObject {
  return {
    size: STATE_SIZE,
    copy: () => streamOf(hash.copy()),
    // The core charges for the work as if it had done it.
    run(input: Uint8Array, finishes?: boolean) {
      hash.update(input);
      return [0, finishes ? hash.copy().digest() : null];
    },
  };
}

export function digestMaker(algorithm: string): Made {
  return ALGORITHMS.includes(algorithm) ? streamOf(loadBuiltin("node:crypto").createHash(algorithm)) : REFUSAL;
}

export function derivationMaker(
  algorithm: string,
  password: Uint8Array,
  salt: Uint8Array,
  rounds: number,
  length: number,
): Made {
  const work = rounds * Math.ceil(length / SHORTEST_DIGEST);
  if (!ALGORITHMS.includes(algorithm) || !(work > 0 && work <= MAX_ROUNDS)) return REFUSAL;
  const derive = () => loadBuiltin("node:crypto").pbkdf2Sync(password, salt, rounds, length, algorithm);
  return { size: STATE_SIZE, run: () => [work, derive()] };
}
