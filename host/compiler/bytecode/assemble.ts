import { tick } from "../meter.ts";
import { type CodeUnit, type Instruction, SHAPES } from "./code.ts";
import { varints } from "./writer.ts";

export type CodeTables = Pick<CodeUnit, "bytecode" | "positions" | "exceptionTable">;

/** Encodes instructions as format.ts describes. */
export function assemble(instructions: readonly Instruction[], firstLine: number): CodeTables {
  const code: number[] = [];
  const places: number[] = [];
  const ranges: number[] = [];
  let previousLine = firstLine;
  let previousHandler = null;
  for (let index = 0; index < instructions.length; index++) {
    const { opcode, operands, isSafePoint, position, handler } = instructions[index];
    const count = operands.length;
    tick(2 + count);
    const { item, fixed } = SHAPES[opcode];
    const listStart = item === null ? -1 : fixed.length;
    code.push((opcode << 1) | (isSafePoint ? 1 : 0));
    for (let at = 0; at < count; at++) {
      if (at === listStart) code.push(count - at);
      code.push(operands[at]);
    }
    if (count === listStart) code.push(0);

    const line = position === null ? 0 : position.lineno;
    const step = line - previousLine;
    const zigzag = (step << 1) ^ (step >> 31);
    previousLine = line;
    if (position === null) {
      places.push(zigzag, 0, 0, 0);
    } else {
      const height = position.end_lineno - line;
      places.push(zigzag, height > 0 ? height : 0, position.col_offset + 1, position.end_col_offset + 1);
    }

    if (handler !== null) {
      if (handler === previousHandler) ranges[ranges.length - 3]++;
      else ranges.push(index, index + 1, handler.target, handler.register);
    }
    previousHandler = handler;
  }
  return { bytecode: varints(code), positions: varints(places), exceptionTable: varints(ranges) };
}
