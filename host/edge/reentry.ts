// Takes the JIT's place where no new Wasm may be made.
import type { Pieces } from "../embed/assets.ts";
import type { CoreExports } from "../generated/boundary.ts";
import { LAYOUT } from "../generated/layout.ts";
import type { Jit } from "../jit/jit.ts";

const SAMPLES_PER_REENTRY = 8;

class Reentry implements Pick<Jit, "sample" | "unitFailed" | "forgetCode"> {
  private samples = 0;

  constructor(private readonly core: CoreExports) {}

  /** An engine swaps in its optimised code only at a call, so a long loop is left and entered again. */
  sample(): number {
    if (++this.samples % SAMPLES_PER_REENTRY === 0)
      new Uint8Array(this.core.memory.buffer)[LAYOUT.address.isInCompiledCode] = 0;
    return Infinity;
  }

  /** Nothing better could take the unit's place, so it stays. */
  unitFailed(): void {}

  forgetCode(): void {}
}

export const jit = { Jit: Reentry } as unknown as Pieces["jit"];
