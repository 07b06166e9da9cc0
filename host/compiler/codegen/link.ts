// Gives labels, registers and constants their final numbers.

import { type CodeConstant, type Instruction, Role, SHAPES } from "../bytecode/code.ts";
import { LocalKind, SourceTag } from "../bytecode/format.ts";
import { tick } from "../meter.ts";
import { type Builder, FIRST_TEMPORARY } from "./builder.ts";
import { constantKey } from "./fold.ts";
import type { Local } from "./unit.ts";

function rank({ kind }: Local): number {
  return kind & LocalKind.Variable ? 0 : kind & LocalKind.Cell ? 1 : 2;
}

/** Resolves labels, and orders the registers: variables, cells, free variables, temporaries. */
export function relocate(builder: Builder, unordered: readonly Local[]): { locals: Local[]; registerCount: number } {
  const { instructions, handlers, labels } = builder;
  const locals: Local[] = [];
  const finalIndexes = new Array<number>(unordered.length);
  for (let wanted = 0; locals.length < unordered.length; wanted++) {
    for (let index = 0; index < unordered.length; index++) {
      if (rank(unordered[index]) === wanted) finalIndexes[index] = locals.push(unordered[index]) - 1;
    }
  }

  const offset = locals.length - FIRST_TEMPORARY;
  let registerCount = locals.length;
  const place = (register: number): number => {
    if (register < FIRST_TEMPORARY) return finalIndexes[register];
    if (register + offset >= registerCount) registerCount = register + offset + 1;
    return register + offset;
  };

  for (let index = 0; index < instructions.length; index++) {
    const { opcode, operands } = instructions[index];
    const { roles } = SHAPES[opcode];
    const count = operands.length;
    tick(count);
    for (let at = 0, last = roles.length - 1; at < count; at++) {
      const operand = operands[at];
      switch (roles[at < last ? at : last]) {
        case Role.Source:
          if ((operand & 3) <= SourceTag.Consumed) operands[at] = (place(operand >> 2) << 2) | (operand & 3);
          break;
        case Role.Destination:
        case Role.Register:
          operands[at] = place(operand);
          break;
        case Role.Pair:
          operands[at] = place(operand + 1) - 1;
          break;
        case Role.Result:
          if (operand > 0) operands[at] = place(operand - 1) + 1;
          break;
        case Role.Target:
          operands[at] = labels[operand];
      }
    }
  }
  for (let index = 0; index < handlers.length; index++) {
    const handler = handlers[index];
    handler.target = labels[handler.target];
    handler.register = place(handler.register);
  }
  return { locals, registerCount };
}

/** Keeps one copy of each constant that is still used. */
export function poolConstants(
  instructions: readonly Instruction[],
  constants: readonly CodeConstant[],
  keepsFirst: boolean,
): CodeConstant[] {
  const pool: CodeConstant[] = [];
  const primitives = new Map<CodeConstant, number>();
  let composites: typeof primitives | undefined;
  const intern = (original: number): number => {
    const value = constants[original];
    // A Map would take -0.0 for 0.0, and tells objects apart by identity, which is right only for code.
    const isComposite =
      typeof value === "number" ||
      (typeof value === "object" && value !== null && (value instanceof Uint8Array || value.kind !== "code"));
    const indexes = isComposite ? (composites ??= new Map()) : primitives;
    const key = isComposite ? constantKey(value as Parameters<typeof constantKey>[0]) : value;
    let index = indexes.get(key);
    if (index === undefined) indexes.set(key, (index = pool.push(value) - 1));
    return index;
  };

  if (keepsFirst) intern(0);
  for (let index = 0; index < instructions.length; index++) {
    const { opcode, operands } = instructions[index];
    const { roles } = SHAPES[opcode];
    const count = operands.length;
    tick(count);
    for (let at = 0, last = roles.length - 1; at < count; at++) {
      const operand = operands[at];
      switch (roles[at < last ? at : last]) {
        case Role.Source:
          if ((operand & 3) === SourceTag.Constant) operands[at] = (intern(operand >> 2) << 2) | SourceTag.Constant;
          break;
        case Role.Constant:
          operands[at] = intern(operand);
          break;
        case Role.Keywords:
          if (operand > 0) operands[at] = intern(operand - 1) + 1;
      }
    }
  }
  return pool;
}
