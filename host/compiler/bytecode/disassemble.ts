// Code as text, for tests and for work on the compiler.

import { representConstant } from "../codegen/unparse.ts";
import { type CodeUnit, indexOf, type Instruction, isCode, Op, operandKind, SHAPES, tagOf } from "./code.ts";
import { decode, decodePositions } from "./decode.ts";
import { SourceTag } from "./format.ts";
import { BINARY_OPERATORS, COMPARISONS, INSTRUCTION_NAMES, type OperandKind, UNARY_OPERATORS } from "./instructions.ts";

/** Operator names by opcode, with the index of the operand that selects one. */
const OPERATORS = new Map<number, [number, readonly string[]]>([
  [Op.Binary, [3, [...BINARY_OPERATORS, ...BINARY_OPERATORS.map((symbol) => `${symbol}=`)]]],
  [Op.Unary, [2, UNARY_OPERATORS]],
  [Op.Compare, [3, COMPARISONS]],
  [Op.JumpIfCompare, [3, COMPARISONS]],
]);

/**
 * Lists a code object and those inside it. Each row has the line, the index, `*` for a safe point, the instruction and
 * its handler. `%0` is a temporary, `!` marks a use that consumes it, `_` is nothing and `@3` is an instruction.
 */
export function disassemble(code: CodeUnit): string {
  const instructions = decode(code.bytecode, code.exceptionTable);
  decodePositions(instructions, code.positions, code.firstLine);
  const rows = instructions.map((instruction, index) => {
    const { position, isSafePoint, handler } = instruction;
    const prefix = `${String(position?.lineno ?? "-").padStart(3)} ${String(index).padStart(3)}${isSafePoint ? "*" : " "}`;
    const suffix = handler === null ? "" : `  [@${handler.target} ${registerName(code, handler.register)}]`;
    return `${prefix} ${describe(code, instruction)}${suffix}`;
  });
  return [`${code.qualifiedName}:`, ...rows, ...code.constants.filter(isCode).map(disassemble)].join("\n");
}

function describe(code: CodeUnit, { opcode, operands }: Instruction): string {
  const [operatorIndex, operators] = OPERATORS.get(opcode) ?? [];
  const texts = operands.map((operand, index) =>
    index === operatorIndex ? operators![operand] : describeOperand(code, operandKind(SHAPES[opcode], index), operand),
  );
  return `${INSTRUCTION_NAMES[opcode]} ${texts.join(", ")}`.trimEnd();
}

function describeOperand(code: CodeUnit, kind: OperandKind, operand: number): string {
  switch (kind) {
    case "source":
    case "optional":
      if (tagOf(operand) === SourceTag.Nothing) return "_";
      if (tagOf(operand) === SourceTag.Constant) return constantText(code, indexOf(operand));
      return registerName(code, indexOf(operand)) + (tagOf(operand) === SourceTag.Consumed ? "!" : "");
    case "result":
      return operand === 0 ? "_" : registerName(code, operand - 1);
    case "keywords":
      return operand === 0 ? "_" : constantText(code, operand - 1);
    case "name":
    case "code":
      return constantText(code, operand);
    case "integer":
      return String(operand);
    case "target":
      return `@${operand}`;
    default:
      return registerName(code, operand);
  }
}

function registerName({ localNames }: CodeUnit, register: number): string {
  return localNames[register] ?? `%${register - localNames.length}`;
}

function constantText(code: CodeUnit, index: number): string {
  const value = code.constants[index];
  return isCode(value) ? `<code ${value.name}>` : representConstant(value);
}
