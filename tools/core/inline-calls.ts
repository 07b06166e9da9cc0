// Pastes small functions in place of their calls, on the usual paths of a caller.
//
// Binaryen decides for a function as a whole, and most calls of one such as `release` are on paths of failure, where
// they would only make the module larger.
import { Opcode } from "../../host/jit/opcodes.ts";
import { type Block, I32, I64, indexIn, type Instruction, isBlock, type WasmFunction, withIndex } from "./wasm-code.ts";

const LARGEST_PASTED = 200;

export function canBePasted({ size, locals, parameterCount }: WasmFunction): boolean {
  return size <= LARGEST_PASTED && locals.slice(parameterCount).every((type) => type === I32 || type === I64);
}

/** A copy whose locals are at `places`, and whose returns leave `outer`. */
function copyOf(block: Block, places: number[], copies = new Map<Block, Block>(), outer?: Block): Block {
  const copy = { ...block };
  copies.set(block, copy);
  const copyOne = (each: Instruction): Instruction => {
    if (isBlock(each)) return copyOf(each, places, copies, outer ?? copy);
    if (each.opcode === Opcode.Return) return { opcode: Opcode.Branch, targets: [outer ?? copy] };
    if (each.opcode >= Opcode.Get && each.opcode <= Opcode.Tee) return withIndex(each.opcode, places[indexIn(each)]);
    return { ...each, targets: each.targets?.map((target) => copies.get(target)!) };
  };
  copy.arms = block.arms.map((arm) => arm.map(copyOne));
  return copy;
}

/**
 * Gives the caller's new body, and adds to its locals. `calleeOf` gives the function to paste for a call, if any, and
 * `isCold` says whether a call shows that what follows it is rare.
 */
export function withCallsPasted(
  caller: WasmFunction,
  calleeOf: (call: Instruction) => WasmFunction | undefined,
  isCold: (call: Instruction) => boolean,
): Block {
  const body = copyOf(caller.body, [...caller.locals.keys()]);
  // One pasted body never runs inside another, so all can share their locals.
  const shared: number[] = [];

  function pasted({ locals, parameterCount, body }: WasmFunction): Instruction[] {
    const places: number[] = [];
    for (const type of locals) {
      const free = shared.find((place) => caller.locals[place] === type && !places.includes(place));
      places.push(free ?? shared[shared.push(caller.locals.push(type) - 1) - 1]);
    }
    const zeros = locals.slice(parameterCount).map((type) => withIndex(type === I32 ? Opcode.Word : Opcode.Long, 0));
    return [...zeros, ...places.map((place) => withIndex(Opcode.Set, place)).reverse(), copyOf(body, places)];
  }

  function visit(block: Block): void {
    block.arms = block.arms.map((arm, index) => {
      let isRare = block.isLikely === (index === 1);
      return arm.flatMap((each) => {
        if (isRare) return each;
        if (isBlock(each)) visit(each);
        if (each.opcode !== Opcode.Call || each.isRare || (isRare = isCold(each))) return each;
        const callee = calleeOf(each);
        return callee ? pasted(callee) : each;
      });
    });
  }

  visit(body);
  return body;
}
