// What an embedded script sees of the world: only what it was given, a clock and randomness.
import { SystemError } from "../system/errors.ts";
import type { MemoryAccount } from "../system/memory-account.ts";
import { Clock, type FileSystem, type OpenFile, type Platform } from "../system/platform.ts";

/** The most that `getRandomValues` fills. */
const RANDOM_CHUNK = 65536;

export class EmbeddedPlatform implements Platform {
  readonly processId = 1;
  private readonly origin: number;

  /** `age` is how many milliseconds the interpreter has lived already, if this is a copy. */
  constructor(
    readonly files: FileSystem,
    readonly memory: MemoryAccount,
    readonly streams: OpenFile[],
    readonly environment: Record<string, string | undefined>,
    readonly sleep: (milliseconds: number) => void,
    readonly exit: (status: number) => void,
    age = 0,
  ) {
    this.origin = performance.now() - age;
  }

  get age(): number {
    return performance.now() - this.origin;
  }

  now(clock: Clock): bigint {
    return clock === Clock.Real ? BigInt(Date.now()) * 1_000_000n : BigInt(Math.floor(this.age * 1e6));
  }

  processorCount(): number {
    return 1;
  }

  terminalSize(): never {
    throw new SystemError("ENOTTY");
  }

  fillRandom(target: Uint8Array): void {
    for (let start = 0; start < target.length; start += RANDOM_CHUNK)
      crypto.getRandomValues(target.subarray(start, start + RANDOM_CHUNK));
  }
}
