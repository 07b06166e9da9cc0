// Long inputs to SHA-1, SHA-2 and PBKDF2, for which Node's own code can use the processor's instructions.
import type { Hash } from "node:crypto";
import type { HostObject, HostObjects, Made } from "../builtins/objects.ts";
import { loadBuiltin } from "./builtins.ts";

const ALGORITHM_OF_SIZE: Record<number, string> = {
  20: "sha1",
  28: "sha224",
  32: "sha256",
  48: "sha384",
  64: "sha512",
};
const ALGORITHMS = Object.values(ALGORITHM_OF_SIZE);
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

/** The core names a hash by its size, which is 0 if it only asks whether this is here. */
export function digestWriter(memory: WebAssembly.Memory): HostObjects["digest"] {
  let crypto: typeof import("node:crypto");
  // A view dies when memory grows.
  let [buffer, view] = [new ArrayBuffer(0), Buffer.alloc(0)];
  return (digestSize, address, size, target) => {
    crypto ??= loadBuiltin("node:crypto");
    if (!digestSize) return 1;
    if (!view.length) view = Buffer.from((buffer = memory.buffer));
    const algorithm = ALGORITHM_OF_SIZE[digestSize];
    const input = new Uint8Array(buffer, address >>> 0, size);
    // Node has the first from 20.12 on. It makes text in half the time that it takes to make a buffer.
    const text = crypto.hash
      ? crypto.hash(algorithm, input, "binary")
      : crypto.createHash(algorithm).update(input).digest("binary");
    // This is what `write` comes to, after checks that take as long as the hash.
    return (view as Buffer & { latin1Write(text: string, offset: number): number }).latin1Write(text, target >>> 0);
  };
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
