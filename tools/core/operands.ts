// Which instruction left a value on Wasm's operand stack.
import { Opcode } from "../../host/jit/opcodes.ts";
import { type Instruction, isBlock, VOID } from "./wasm-code.ts";

/** The numeric instructions that take two operands. The others take one. */
const BINARY_RANGES = [
  [0x46, 0x4f],
  [0x51, 0x66],
  [0x6a, 0x78],
  [0x7c, 0x8a],
  [0x92, 0x98],
  [0xa0, 0xa6],
];

/** How many values an instruction takes and leaves. It says nothing of jumps, vectors and other rarities. */
function effectOf(instruction: Instruction): [taken: number, left: number] | undefined {
  const { opcode, signature, targets } = instruction;
  if (isBlock(instruction)) return [Number(opcode === Opcode.If), Number(instruction.type !== VOID)];
  if (signature)
    return [signature.parameters.length + Number(opcode === Opcode.CallIndirect), signature.results.length];
  if (opcode === Opcode.BranchIf)
    return targets![0].type === VOID || targets![0].opcode === Opcode.Loop ? [1, 0] : [2, 1];
  if (opcode === Opcode.Drop || opcode === Opcode.Set) return [1, 0];
  if (opcode === Opcode.Select) return [3, 1];
  if (opcode === Opcode.Get || (opcode >= 0x41 && opcode <= 0x44)) return [0, 1];
  if (opcode === Opcode.Tee || (opcode >= 0x28 && opcode <= 0x35)) return [1, 1];
  if (opcode >= 0x36 && opcode <= 0x3e) return [2, 0];
  if (opcode < 0x45 || opcode > 0xc4) return undefined;
  return [BINARY_RANGES.some(([first, last]) => opcode >= first && opcode <= last) ? 2 : 1, 1];
}

/** The position of what left the value that is `depth` below the top just before `code[end]`. -1 if unclear. */
export function producerOf(code: Instruction[], end: number, depth: number): number {
  for (let index = end - 1; index >= 0; index--) {
    const effect = effectOf(code[index]);
    if (!effect) break;
    const [taken, left] = effect;
    if (left > depth) return index;
    depth += taken - left;
  }
  return -1;
}
