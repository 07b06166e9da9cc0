// Tells the engine which way each branch seldom goes, in Wasm's standard section for that.
//
// V8 keeps no register across a call, and without a hint it stores a variable to the stack as soon as it is set, if
// any later path has a call. With one it moves the rare path out of line, and only that path pays.
import { Opcode } from "../../host/jit/opcodes.ts";
import { type Block, type Instruction, isBlock } from "./wasm-code.ts";

/** What is certain to happen from some point in a function. */
const enum Fate {
  Unknown,
  /** It returns the value that is on the stack. */
  Returns,
  /** It calls a cold function, or returns the Value that marks failure. */
  Cold,
}

/** Sets `isLikely` on each branch that has one cold way, and `isRare` on calls. `isCold` says whether a call's function is. */
export function hintBranches(body: Block, isCold: (call: Instruction) => boolean): void {
  const afterBranchTo = new Map<Block, Fate>([[body, Fate.Returns]]);

  function choose(branch: Instruction, ifTrue: Fate, ifFalse: Fate): Fate {
    if ((ifTrue === Fate.Cold) !== (ifFalse === Fate.Cold)) branch.isLikely = ifFalse === Fate.Cold;
    return ifTrue === Fate.Cold && ifFalse === Fate.Cold ? Fate.Cold : Fate.Unknown;
  }

  function fateBefore(each: Instruction, after: Fate): Fate {
    if (isBlock(each)) {
      afterBranchTo.set(each, each.opcode === Opcode.Loop ? Fate.Unknown : after);
      const [first, second = after] = each.arms.map((arm) => fateOf(arm, after));
      return each.opcode === Opcode.If ? choose(each, first, second) : first;
    }
    if (each.opcode === Opcode.Branch) return afterBranchTo.get(each.targets![0])!;
    if (each.opcode === Opcode.BranchIf) return choose(each, afterBranchTo.get(each.targets![0])!, after);
    if (each.opcode === Opcode.BranchTable) return Fate.Unknown;
    if (each.opcode === Opcode.Return) return Fate.Returns;
    if (each.opcode === Opcode.Call && isCold(each)) return Fate.Cold;
    if (each.opcode === Opcode.Call) each.isRare = after === Fate.Cold;
    if (after !== Fate.Returns) return after;
    return each.opcode === Opcode.Long && each.bytes![0] === 0 ? Fate.Cold : Fate.Unknown;
  }

  function fateOf(code: Instruction[], after: Fate): Fate {
    return code.reduceRight((fate, each) => fateBefore(each, fate), after);
  }

  fateOf(body.arms[0], Fate.Returns);
}
