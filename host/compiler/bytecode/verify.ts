// Proves that stored code keeps the core inside its frame, and never reads an empty register. It also proves that
// a cell's register holds a cell. The core checks the types of all other values itself.

import { isStr } from "../constant.ts";
import {
  type CodeConstant,
  CodeFlag,
  type CodeUnit,
  indexOf,
  type Instruction,
  isCode,
  NOTHING,
  Op,
  operandKind,
  requiredSafePoints,
  SHAPES,
  tagOf,
} from "./code.ts";
import { BadCodeError, decode } from "./decode.ts";
import { LocalKind, SourceTag } from "./format.ts";
import {
  AWAIT_REASONS,
  BINARY_OPERATORS,
  COMPARISONS,
  CONVERSIONS,
  INSTRUCTION_NAMES,
  SPECIAL_METHODS,
  UNARY_OPERATORS,
} from "./instructions.ts";
import { verifyTemporaries } from "./temporaries.ts";
import { findUnboundReads } from "./unbound.ts";

export { BadCodeError };

/** All that the verifier needs to know of a constant. `names` is a tuple that holds only strings. */
export type ConstantKind =
  { kind: "string" | "other" } | { kind: "names"; count: number } | { kind: "code"; freeCount: number };

export type StoredCode = Pick<
  CodeUnit,
  | "argumentCount"
  | "positionalOnlyCount"
  | "keywordOnlyCount"
  | "registerCount"
  | "flags"
  | "bytecode"
  | "localKinds"
  | "exceptionTable"
> & { constants: readonly ConstantKind[] };

/** Keeps the size of a frame, and an operand with its tag, well inside 32 bits. */
const MAXIMUM_REGISTERS = 1 << 26;

const VALID_LOCAL_KINDS: number[] = [
  LocalKind.Variable,
  LocalKind.Variable | LocalKind.Cell,
  LocalKind.Variable | LocalKind.Hidden,
  LocalKind.Variable | LocalKind.Hidden | LocalKind.Cell,
  LocalKind.Cell,
  LocalKind.Free,
];

/** How many values each `integer` operand of an instruction can take, in order. */
const INTEGER_RANGES = new Map<number, number[]>([
  [Op.Binary, [BINARY_OPERATORS.length * 2]],
  [Op.Unary, [UNARY_OPERATORS.length]],
  [Op.Compare, [COMPARISONS.length]],
  [Op.JumpIfCompare, [COMPARISONS.length, 2]],
  [Op.Format, [CONVERSIONS.length]],
  [Op.LoadSpecial, [SPECIAL_METHODS.length]],
  [Op.GetAwaitable, [AWAIT_REASONS.length]],
  ...[Op.Is, Op.Contains, Op.JumpIf, Op.JumpIfIs, Op.JumpIfContains, Op.LoadSuperMethod].map(
    (opcode): [number, number[]] => [opcode, [2]],
  ),
]);

const ON_TEMPORARIES = [Op.Drop, Op.ForNext, Op.YieldFrom];
const ON_NAMESPACE = [Op.LoadName, Op.StoreName, Op.DeleteName, Op.LoadNamespace];

/** Throws a BadCodeError if the code is not safe to run. It does not look inside the code among the constants. */
export function verify(code: StoredCode): void {
  const parameterCount = verifyLayout(code);
  const instructions = decode(code.bytecode, code.exceptionTable);
  const fail = (index: number, problem: string): never => {
    throw new BadCodeError(`instruction ${index} (${INSTRUCTION_NAMES[instructions[index].opcode]}): ${problem}`);
  };
  if (instructions.length === 0 || !SHAPES[instructions.at(-1)!.opcode].ends) {
    throw new BadCodeError("control runs past the last instruction");
  }

  // A generator's frame is made after the cells, and nothing may lead back to before that.
  const isResumable = (code.flags & CodeFlag.Resumable) !== 0;
  const bodyStart = isResumable ? instructions.findIndex(({ opcode }) => opcode !== Op.MakeCell) + 1 : 0;
  if (isResumable && instructions[bodyStart - 1].opcode !== Op.MakeGenerator) {
    fail(bodyStart - 1, "a generator must start with MakeGenerator");
  }
  const isTarget = (target: number): boolean => target >= bodyStart && target < instructions.length;

  instructions.forEach((instruction, index) => {
    const { opcode, operands, handler } = instruction;
    const problem = operandProblem(code, instruction) ?? countProblem(code, instruction);
    if (problem !== null) fail(index, problem);
    if (opcode === Op.MakeGenerator && index !== bodyStart - 1) fail(index, "not at the start of a generator");
    if ((opcode === Op.Yield || opcode === Op.YieldFrom) && !isResumable) fail(index, "not in a generator");
    if (code.flags & CodeFlag.Optimized && ON_NAMESPACE.includes(opcode)) fail(index, "a function has no namespace");
    const { targetIndex } = SHAPES[opcode];
    if (targetIndex >= 0) {
      if (!isTarget(operands[targetIndex])) fail(index, "target out of range");
      if (operands[targetIndex] <= index && opcode !== Op.Loop && opcode !== Op.ForNext) fail(index, "jumps backwards");
    }
    if (handler !== null) {
      if (!isTarget(handler.target) || !isTarget(index)) fail(index, "handler out of range");
      // Otherwise exceptions could make a loop that spends no steps.
      if (handler.target <= index) fail(index, "handler lies behind it");
      if (!isTemporary(code, handler.register)) fail(index, "handler's register is not a temporary");
    }
  });

  for (const index of requiredSafePoints(instructions)) {
    if (!instructions[index].isSafePoint) fail(index, "must be a safe point");
  }
  verifyTemporaries(instructions, code.localKinds.length, fail);
  findUnboundReads(instructions, code.localKinds, parameterCount, (index, local) => {
    if (instructions[index].opcode !== Op.CheckBound) fail(index, `local ${local} may be unbound`);
  });
}

/** Verifies a compiled unit and all the code inside it. */
export function verifyUnit(unit: CodeUnit): void {
  verify({ ...unit, constants: unit.constants.map(kindOfConstant) });
  for (const constant of unit.constants) if (isCode(constant)) verifyUnit(constant);
}

function kindOfConstant(value: CodeConstant): ConstantKind {
  if (isCode(value))
    return { kind: "code", freeCount: value.localKinds.filter((kind) => kind & LocalKind.Free).length };
  if (isStr(value)) return { kind: "string" };
  const isTuple = typeof value === "object" && value !== null && "items" in value && value.kind === "tuple";
  return isTuple && value.items.every(isStr) ? { kind: "names", count: value.items.length } : { kind: "other" };
}

/** Gives the number of parameters. */
function verifyLayout(code: StoredCode): number {
  const { argumentCount, positionalOnlyCount, keywordOnlyCount, registerCount, flags, localKinds } = code;
  const counts = [argumentCount, positionalOnlyCount, keywordOnlyCount, registerCount];
  if (counts.some((count) => !Number.isInteger(count) || count < 0 || count > MAXIMUM_REGISTERS)) {
    throw new BadCodeError("a count is out of range");
  }
  const variadicCount = Math.sign(flags & CodeFlag.VariadicPositional) + Math.sign(flags & CodeFlag.VariadicKeywords);
  const parameterCount = argumentCount + keywordOnlyCount + variadicCount;
  if (positionalOnlyCount > argumentCount || parameterCount > localKinds.length || localKinds.length > registerCount) {
    throw new BadCodeError("the counts of parameters, locals and registers disagree");
  }
  const resumable = flags & CodeFlag.Resumable;
  if (resumable & (resumable - 1)) throw new BadCodeError("the flags name more than one kind of generator");
  localKinds.forEach((kind, local) => {
    const isMisplaced =
      (local < parameterCount && (kind & ~LocalKind.Cell) !== LocalKind.Variable) ||
      (kind !== LocalKind.Free && localKinds[local - 1] === LocalKind.Free);
    if (isMisplaced || !VALID_LOCAL_KINDS.includes(kind)) throw new BadCodeError(`local ${local} has the wrong kind`);
  });
  return parameterCount;
}

function isTemporary(code: StoredCode, register: number): boolean {
  return register >= code.localKinds.length && register < code.registerCount;
}

function holdsCell(code: StoredCode, register: number): boolean {
  return (code.localKinds[register] & (LocalKind.Cell | LocalKind.Free)) !== 0;
}

function operandProblem(code: StoredCode, { opcode, operands }: Instruction): string | null {
  const { constants, registerCount, localKinds } = code;
  const isWritable = (register: number): boolean => register < registerCount && !holdsCell(code, register);
  let integerIndex = 0;
  for (let at = 0; at < operands.length; at++) {
    const operand = operands[at];
    const kind = operandKind(SHAPES[opcode], at);
    let isValid = true;
    if (kind === "destination") isValid = isWritable(operand);
    else if (kind === "result") isValid = operand === 0 || isWritable(operand - 1);
    else if (kind === "pair") isValid = isTemporary(code, operand) && isTemporary(code, operand + 1);
    else if (kind === "name") isValid = constants[operand]?.kind === "string";
    else if (kind === "code") isValid = constants[operand]?.kind === "code";
    else if (kind === "keywords") isValid = operand === 0 || constants[operand - 1]?.kind === "names";
    else if (kind === "integer")
      isValid = operand < (INTEGER_RANGES.get(opcode)?.[integerIndex++] ?? MAXIMUM_REGISTERS);
    else if (kind === "register") {
      if (ON_TEMPORARIES.includes(opcode)) isValid = isTemporary(code, operand);
      else if (opcode === Op.CheckBound) isValid = operand < localKinds.length && !holdsCell(code, operand);
      else if (opcode === Op.Unbind) isValid = (localKinds[operand] & LocalKind.Variable) !== 0;
      else if (opcode === Op.MakeCell) isValid = (localKinds[operand] & LocalKind.Cell) !== 0;
      else isValid = holdsCell(code, operand);
    } else if (kind !== "target") {
      const tag = tagOf(operand);
      if (tag === SourceTag.Nothing) isValid = kind === "optional" && operand === NOTHING;
      else if (tag === SourceTag.Consumed) isValid = isTemporary(code, indexOf(operand));
      else isValid = indexOf(operand) < (tag === SourceTag.Constant ? constants.length : registerCount);
    }
    if (!isValid) return `operand ${at} is not a valid ${kind}`;
  }
  return null;
}

/** Checks the operands that have to agree with each other. */
function countProblem(code: StoredCode, { opcode, operands }: Instruction): string | null {
  const { fixed, item } = SHAPES[opcode];
  if (item === null) return null;
  const items = operands.slice(fixed.length);
  if (opcode === Op.Call) {
    const keywords = code.constants[operands[3] - 1];
    if (keywords?.kind === "names" && keywords.count > items.length) return "more keywords than arguments";
  } else if (opcode === Op.MakeFunction) {
    const inner = code.constants[operands[1]];
    if (inner.kind === "code" && inner.freeCount !== items.length) return "wrong number of cells";
    if (items.some((item) => tagOf(item) !== SourceTag.Borrowed || !holdsCell(code, indexOf(item)))) {
      return "closes over something that is not a cell";
    }
  } else if (opcode === Op.BuildDict) {
    if (items.length % 2 !== 0) return "a key without a value";
  } else if (opcode === Op.UnpackStar) {
    if (operands[1] >= items.length) return "no destination for the starred items";
  }
  return null;
}
