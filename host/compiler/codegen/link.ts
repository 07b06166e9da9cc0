// Gives labels, registers and constants their final numbers.

import { type CodeConstant, indexOf, type Instruction, operandKind, SHAPES, tagOf } from "../bytecode/code.ts";
import { LocalKind, SourceTag } from "../bytecode/format.ts";
import { type Builder, FIRST_TEMPORARY } from "./builder.ts";
import { constantKey } from "./fold.ts";
import type { Local } from "./unit.ts";

function rank({ kind }: Local): number {
  return kind & LocalKind.Variable ? 0 : kind & LocalKind.Cell ? 1 : 2;
}

/** Resolves labels, and orders the registers: variables, cells, free variables, temporaries. */
export function relocate(builder: Builder, unordered: readonly Local[]): { locals: Local[]; registerCount: number } {
  const { instructions, handlers, labels } = builder;
  const order = unordered.map((_, index) => index).sort((a, b) => rank(unordered[a]) - rank(unordered[b]));
  const finalIndexes = order.slice();
  order.forEach((original, index) => (finalIndexes[original] = index));

  let registerCount = order.length;
  const place = (register: number): number => {
    if (register < FIRST_TEMPORARY) return finalIndexes[register];
    const index = register - FIRST_TEMPORARY + order.length;
    if (index >= registerCount) registerCount = index + 1;
    return index;
  };

  for (const { opcode, operands } of instructions) {
    const shape = SHAPES[opcode];
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      switch (operandKind(shape, at)) {
        case "source":
        case "optional":
          if (tagOf(operand) <= SourceTag.Consumed) operands[at] = (place(indexOf(operand)) << 2) | tagOf(operand);
          break;
        case "destination":
        case "register":
          operands[at] = place(operand);
          break;
        case "pair":
          operands[at] = place(operand + 1) - 1;
          break;
        case "result":
          if (operand > 0) operands[at] = place(operand - 1) + 1;
          break;
        case "target":
          operands[at] = labels[operand];
      }
    }
  }
  for (const handler of handlers) {
    handler.target = labels[handler.target];
    handler.register = place(handler.register);
  }
  return { locals: order.map((index) => unordered[index]), registerCount };
}

/** Keeps one copy of each constant that is still used. */
export function poolConstants(
  instructions: readonly Instruction[],
  constants: readonly CodeConstant[],
  keepsFirst: boolean,
): CodeConstant[] {
  const pool: CodeConstant[] = [];
  const primitives = new Map<CodeConstant, number>();
  const composites = new Map<CodeConstant, number>();
  const intern = (original: number): number => {
    const value = constants[original];
    // A Map would take -0.0 for 0.0, and tells objects apart by identity, which is right only for code.
    const isComposite =
      typeof value === "number" ||
      (typeof value === "object" && value !== null && (value instanceof Uint8Array || value.kind !== "code"));
    const indexes = isComposite ? composites : primitives;
    const key = isComposite ? constantKey(value as Parameters<typeof constantKey>[0]) : value;
    let index = indexes.get(key);
    if (index === undefined) indexes.set(key, (index = pool.push(value) - 1));
    return index;
  };

  if (keepsFirst) intern(0);
  for (const { opcode, operands } of instructions) {
    const shape = SHAPES[opcode];
    for (let at = 0; at < operands.length; at++) {
      const operand = operands[at];
      const kind = operandKind(shape, at);
      if (kind === "name" || kind === "code") operands[at] = intern(operand);
      else if (kind === "keywords" && operand > 0) operands[at] = intern(operand - 1) + 1;
      else if ((kind === "source" || kind === "optional") && tagOf(operand) === SourceTag.Constant) {
        operands[at] = (intern(indexOf(operand)) << 2) | SourceTag.Constant;
      }
    }
  }
  return pool;
}
