// Guesses which locals only ever hold numbers, from the forms of the instructions that read and write them.
import { LAYOUT } from "../generated/layout.ts";
import { type Advice, variableKey } from "./advice.ts";
import type { Code, Instruction } from "./code.ts";
import { Kind } from "./graph.ts";

const { types: TYPES } = LAYOUT;
/** Evidence, as bits. */
const INT = 1;
const FLOAT = 2;
const OTHER = 4;
/** It counts or indexes, and so is small. */
const INDEX = 8;
const KINDS = [Kind.Unknown, Kind.Int, Kind.Float, Kind.Uncounted];

const evidenceOfType = (type: number): number =>
  type === TYPES.int ? INT : type === TYPES.float ? FLOAT : type ? OTHER : 0;

function evidenceOfConstant(value: number | bigint): number {
  const tag = typeof value === "number" ? value & 3 : Number(value & 3n);
  return tag & 1 ? INT : tag ? FLOAT : OTHER;
}

function gather(code: Code, instruction: Instruction, note: (operand: number, evidence: number) => void): void {
  const { name, positions } = instruction.family;
  if (positions.leftType) {
    const [left, right] = [evidenceOfType(instruction.get("leftType")), evidenceOfType(instruction.get("rightType"))];
    const { form } = instruction;
    // The low bits of `method` say which operands of a float's operation have been ints.
    const ints = name === "Binary" && form.endsWith("Float") ? instruction.get("method") : 0;
    note(instruction.get("left"), left | (ints & 1));
    note(instruction.get("right"), right | ((ints >> 1) & 1));
    if (name === "Compare") note(instruction.get("destination"), OTHER);
    if (name === "Binary")
      note(
        instruction.get("destination"),
        form.endsWith("Int") ? INT : form.endsWith("Float") ? FLOAT : (left | right) & OTHER,
      );
  } else if (positions.keyType) {
    note(instruction.get("container"), OTHER);
    note(instruction.get("key"), evidenceOfType(instruction.get("keyType")));
  } else if (name === "ForNext") {
    if (instruction.get("iteratorType") === TYPES.rangeIterator) note(instruction.get("destination"), INT | INDEX);
  } else if (name === "Move") {
    const source = instruction.get("value");
    if (code.registerOf(source) >= code.registerCount)
      note(instruction.get("destination"), evidenceOfConstant(code.constantOf(source)));
  } else if (name === "JumpIfIs" || name === "Is") {
    note(instruction.get("left"), OTHER);
  } else if (name === "MakeCell") {
    note(instruction.get("local"), OTHER);
  } else if (positions.owner) {
    note(instruction.get("owner"), OTHER);
  }
}

/** For each local, Kind.Int, Kind.Float, Kind.Uncounted for either, or Kind.Unknown. */
export function guessKinds(code: Code, { levels, expectsLargeInts }: Advice): Kind[] {
  const evidence = Array<number>(code.localCount).fill(0);
  const note = (operand: number, bits: number): void => {
    const local = code.registerOf(operand);
    if (local < code.localCount) evidence[local] |= bits;
  };
  // Without a loop, each value is checked where it is used, and once.
  for (const instruction of code.loops.length ? code.instructions : []) gather(code, instruction, note);
  return evidence.map((bits, local) => {
    const level = bits ? (levels.get(variableKey(code, local)) ?? 0) : 0;
    if (expectsLargeInts && bits & INT && !(bits & INDEX && !level)) return Kind.Unknown;
    return bits & OTHER || level > 1 ? Kind.Unknown : level ? Kind.Uncounted : KINDS[bits & ~INDEX];
  });
}
