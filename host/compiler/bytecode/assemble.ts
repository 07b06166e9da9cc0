import { tick } from "../meter.ts";
import { type CodeUnit, type Instruction, SHAPES } from "./code.ts";
import { ByteWriter } from "./writer.ts";

export type CodeTables = Pick<CodeUnit, "bytecode" | "positions" | "exceptionTable">;

/** Encodes instructions as format.ts describes. */
export function assemble(instructions: readonly Instruction[], firstLine: number): CodeTables {
  const writer = new ByteWriter();
  for (const { opcode, operands, isSafePoint } of instructions) {
    tick(2);
    const { fixed, item } = SHAPES[opcode];
    writer.varint((opcode << 1) | Number(isSafePoint));
    for (let index = 0; index < fixed.length; index++) writer.varint(operands[index]);
    if (item !== null) writer.varint(operands.length - fixed.length);
    for (let index = fixed.length; index < operands.length; index++) writer.varint(operands[index]);
  }
  const bytecode = writer.take();

  let previousLine = firstLine;
  for (const { position } of instructions) {
    const line = position?.lineno ?? 0;
    const step = line - previousLine;
    previousLine = line;
    writer.varint((step << 1) ^ (step >> 31));
    writer.varint(position === null ? 0 : Math.max(position.end_lineno - line, 0));
    writer.varint(position === null ? 0 : position.col_offset + 1);
    writer.varint(position === null ? 0 : position.end_col_offset + 1);
  }
  const positions = writer.take();

  for (let start = 0, end = 1; start < instructions.length; start = end++) {
    const { handler } = instructions[start];
    while (end < instructions.length && instructions[end].handler === handler) end++;
    if (handler !== null) for (const field of [start, end, handler.target, handler.register]) writer.varint(field);
  }
  return { bytecode, positions, exceptionTable: writer.take() };
}
