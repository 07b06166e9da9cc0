// From bytecode and its caches to a Wasm module.
import { LAYOUT } from "../generated/layout.ts";
import { type Advice, Builder, NeedsFrame, SPENT } from "./builder.ts";
import type { Graph } from "./graph.ts";
import type { Code, Heap, Instruction } from "./heap.ts";
import { hasOwnCode, staysInCompiledCode } from "./instructions/dispatch.ts";
import { removeDeadCode } from "./passes.ts";
import { Walker } from "./walk.ts";

const SURE_GAIN_SHARE = 0.95;
/** `*args` and `**kwargs`. */
const STAR_FLAGS = [4, 8];

/** At a call, everything but the parameters and the cells is known to be empty. */
function assumeFreshFrame(builder: Builder, code: Code): void {
  const stars = STAR_FLAGS.filter((flag) => code.field("flags") & flag).length;
  const parameterCount = code.field("argumentCount") + code.field("keywordOnlyCount") + stars;
  const firstFree = code.localCount - code.field("freeCount");
  for (let index = parameterCount; index < code.registerCount; index++) {
    if (index >= firstFree && index < code.localCount) builder.typed(builder.valueAt(index), LAYOUT.types.cell);
    else
      builder.state.registers[index] = {
        value: builder.constant(index < firstFree ? 0n : SPENT),
        isOwned: true,
        isStored: true,
      };
  }
}

/** About how many nanoseconds compiled code saves on one pass of a loop, or without one on a call. */
export function estimateGain(code: Code, loop: number | undefined): { saving: number; isSureGain: boolean } {
  const body = code.instructions.filter(({ index, isCold }) => !isCold && code.loopAround(index) === loop);
  const saving = body.reduce((total, each) => total + (hasOwnCode(each) ? 2.5 : -3), 0);
  // A function that is only a loop gains by being entered once, and long code runs only part of itself each time.
  return {
    saving: Math.min(Math.max(saving, loop === undefined ? 4 : 0), 80),
    isSureGain: body.filter(staysInCompiledCode).length >= body.length * SURE_GAIN_SHARE,
  };
}

/** Builds the unit that starts at a loop's header, or without one at the function's start. */
export function buildGraph(
  heap: Heap,
  code: Code,
  loop: number | undefined,
  advice: Advice,
): Graph & { seen: Map<number, Instruction> } {
  for (;;) {
    const builder = new Builder(heap, code, advice);
    try {
      if (loop === undefined) assumeFreshFrame(builder, code);
      new Walker(builder).walkFrom(loop ?? 0);
      removeDeadCode(builder);
      return builder;
    } catch (error) {
      if (!(error instanceof NeedsFrame)) throw error;
      advice.notInlined.add(error.call.address);
    }
  }
}
