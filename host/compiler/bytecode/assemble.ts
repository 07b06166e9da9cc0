import { tick } from "../meter.ts";
import { type CodeUnit, type Instruction, SHAPES } from "./code.ts";
import { Place } from "./format.ts";
import { varints } from "./writer.ts";

export type CodeTables = Pick<CodeUnit, "bytecode" | "positions" | "exceptionTable">;

type Position = NonNullable<Instruction["position"]>;

const NOWHERE: Position = { lineno: 0, end_lineno: 0, col_offset: -1, end_col_offset: -1 };

function addPlace(places: number[], position: Position, previous: Position): void {
  const { lineno, end_lineno, col_offset, end_col_offset } = position;
  const step = lineno - previous.lineno;
  const width = end_col_offset - col_offset;
  const hasSameColumns = col_offset === previous.col_offset && end_col_offset === previous.end_col_offset;
  if (!step && hasSameColumns && end_lineno === previous.end_lineno) {
    places.push(Place.Same);
  } else if (step >>> 1 === 0 && end_lineno === lineno && width >>> 20 === 0) {
    places.push((width << 2) | (Place.SameLine + step), col_offset + 1);
  } else {
    const height = Math.max(end_lineno - lineno, 0);
    places.push(Place.Anywhere, (step << 1) ^ (step >> 31), height, col_offset + 1, end_col_offset + 1);
  }
}

/** Encodes instructions as format.ts describes. */
export function assemble(instructions: readonly Instruction[], firstLine: number): CodeTables {
  const code: number[] = [];
  const places: number[] = [];
  const ranges: number[] = [];
  let previous = { ...NOWHERE, lineno: firstLine, end_lineno: firstLine };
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

    addPlace(places, position ?? NOWHERE, previous);
    previous = position ?? NOWHERE;

    if (handler !== null) {
      if (handler === previousHandler) ranges[ranges.length - 3]++;
      else ranges.push(index, index + 1, handler.target, handler.register);
    }
    previousHandler = handler;
  }
  return { bytecode: varints(code), positions: varints(places), exceptionTable: varints(ranges) };
}
