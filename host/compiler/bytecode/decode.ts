// Reads the tables that format.ts describes. It checks their structure, and leaves their meaning to the verifier.

import { tick } from "../meter.ts";
import { type Handler, type Instruction, INSTRUCTION_SIZE, SHAPES } from "./code.ts";
import { Place } from "./format.ts";

/** Stored code that must not be run. */
export class BadCodeError extends Error {
  override name = "BadCodeError";
}

class Reader {
  private offset = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly table: string,
  ) {}

  get isAtEnd(): boolean {
    return this.offset === this.bytes.length;
  }

  varint(): number {
    tick(1, 8);
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      if (this.isAtEnd) throw new BadCodeError(`the ${this.table} is cut short`);
      const byte = this.bytes[this.offset++];
      if (shift === 28 && byte > 7) throw new BadCodeError(`a number in the ${this.table} is too large`);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
}

/** The instructions with their handlers, and without positions. */
export function decode(bytecode: Uint8Array, exceptionTable: Uint8Array): Instruction[] {
  const instructions: Instruction[] = [];
  for (const reader = new Reader(bytecode, "bytecode"); !reader.isAtEnd;) {
    const head = reader.varint();
    const opcode = head >> 1;
    if (opcode >= SHAPES.length) throw new BadCodeError(`instruction ${instructions.length}: unknown opcode ${opcode}`);
    const { fixed, item } = SHAPES[opcode];
    const operands: number[] = [];
    while (operands.length < fixed.length) operands.push(reader.varint());
    for (let count = item === null ? 0 : reader.varint(); count > 0; count--) operands.push(reader.varint());
    tick(4, INSTRUCTION_SIZE);
    instructions.push({ opcode, operands, isSafePoint: (head & 1) === 1, position: null, handler: null });
  }

  for (let previousEnd = 0, reader = new Reader(exceptionTable, "exception table"); !reader.isAtEnd;) {
    const [start, end] = [reader.varint(), reader.varint()];
    const handler: Handler = { target: reader.varint(), register: reader.varint() };
    if (start < previousEnd || end <= start || end > instructions.length) {
      throw new BadCodeError(`the exception table has a bad range, ${start} to ${end}`);
    }
    for (let index = start; index < end; index++) instructions[index].handler = handler;
    previousEnd = end;
  }
  return instructions;
}

/** Fills in the position of each instruction. */
export function decodePositions(instructions: readonly Instruction[], positions: Uint8Array, firstLine: number): void {
  const reader = new Reader(positions, "position table");
  let position = { lineno: firstLine, end_lineno: firstLine, col_offset: -1, end_col_offset: -1 };
  for (const instruction of instructions) {
    const head = reader.varint();
    if (head === Place.Anywhere) {
      const step = reader.varint();
      const lineno = position.lineno + ((step >>> 1) ^ -(step & 1));
      const end_lineno = lineno + reader.varint();
      position = { lineno, end_lineno, col_offset: reader.varint() - 1, end_col_offset: reader.varint() - 1 };
    } else if (head !== Place.Same) {
      const lineno = position.lineno + (head & 3) - Place.SameLine;
      const col_offset = reader.varint() - 1;
      position = { lineno, end_lineno: lineno, col_offset, end_col_offset: col_offset + (head >> 2) };
    }
    instruction.position = position.lineno === 0 ? null : position;
  }
}
