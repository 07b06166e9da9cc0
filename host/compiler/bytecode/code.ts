// Code in memory: a compiled unit, and the decoded instructions that the compiler, verifier and disassembler work on.

import type { Position } from "../ast.ts";
import type { ConstantValue } from "../constant.ts";
import { tick } from "../meter.ts";
import { SourceTag } from "./format.ts";
import {
  INSTRUCTION_NAMES,
  INSTRUCTIONS,
  type InstructionDeclaration,
  type InstructionName,
  type OperandKind,
} from "./instructions.ts";

/** CPython's `co_flags`. */
export const enum CodeFlag {
  Optimized = 0x1,
  NewLocals = 0x2,
  VariadicPositional = 0x4,
  VariadicKeywords = 0x8,
  Nested = 0x10,
  Generator = 0x20,
  Coroutine = 0x80,
  AsyncGenerator = 0x200,
  FutureBarry = 0x400000,
  FutureAnnotations = 0x1000000,
  HasDocstring = 0x4000000,
  Method = 0x8000000,
  Resumable = Generator | Coroutine | AsyncGenerator,
  Futures = 0x1fe0000,
}

/** A flag of `compile`, as `ast.PyCF_ALLOW_TOP_LEVEL_AWAIT`. */
export const ALLOW_TOP_LEVEL_AWAIT = 0x2000;

/** The fields are `CODE_FIELDS`. */
export interface CodeUnit {
  kind: "code";
  argumentCount: number;
  positionalOnlyCount: number;
  keywordOnlyCount: number;
  registerCount: number;
  flags: number;
  bytecode: Uint8Array;
  constants: readonly CodeConstant[];
  localNames: readonly string[];
  localKinds: Uint8Array;
  filename: string;
  name: string;
  qualifiedName: string;
  firstLine: number;
  positions: Uint8Array;
  exceptionTable: Uint8Array;
}

export type CodeConstant = ConstantValue | CodeUnit;

export function isCode(value: CodeConstant): value is CodeUnit {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "code";
}

export interface Handler {
  target: number;
  register: number;
}

export interface Instruction {
  opcode: number;
  /** Each as it is stored, except that a list has no count and simply runs to the end. */
  operands: number[];
  isSafePoint: boolean;
  position: Position | null;
  handler: Handler | null;
}

export const Op = Object.fromEntries(INSTRUCTION_NAMES.map((name, opcode) => [name, opcode])) as Record<
  InstructionName,
  number
>;

/** How an operand refers to a register, a constant or an instruction. The busiest passes go by this, not by its kind. */
export const enum Role {
  Source,
  Destination,
  Constant,
  Result,
  Register,
  Target,
  Keywords,
  Pair,
  Number,
}

const ROLES: Partial<Record<OperandKind, Role>> = {
  source: Role.Source,
  optional: Role.Source,
  destination: Role.Destination,
  name: Role.Constant,
  code: Role.Constant,
  result: Role.Result,
  register: Role.Register,
  target: Role.Target,
  keywords: Role.Keywords,
  pair: Role.Pair,
};

export interface Shape {
  /** The operands before any list. */
  fixed: OperandKind[];
  /** The kind of each item, if there is a list. */
  item: "source" | "destination" | null;
  /** Those of `fixed`, and then that of each item. */
  roles: Role[];
  /** Which operand is the target, or -1. */
  targetIndex: number;
  ends: boolean;
}

/** Indexed by opcode. */
export const SHAPES: readonly Shape[] = INSTRUCTION_NAMES.map((name) => {
  const declaration: InstructionDeclaration = INSTRUCTIONS[name];
  const fixed = Object.values(declaration.operands);
  const last = fixed.at(-1);
  const item = last === "sources" ? "source" : last === "destinations" ? "destination" : null;
  if (item !== null) fixed.pop();
  const roles = (item ? [...fixed, item] : fixed).map((kind) => ROLES[kind as OperandKind] ?? Role.Number);
  return { fixed, item, roles, targetIndex: fixed.indexOf("target"), ends: declaration.ends === true };
});

/** About what the engine needs for an Instruction, without its operands. */
export const INSTRUCTION_SIZE = 128;

/** It counts the work of the passes that ask it. */
export function operandKind(shape: Shape, index: number): OperandKind {
  tick();
  return index < shape.fixed.length ? shape.fixed[index] : shape.item!;
}

/** The instruction that this one may jump to, or -1. */
export function targetOf({ opcode, operands }: Instruction): number {
  const { targetIndex } = SHAPES[opcode];
  return targetIndex < 0 ? -1 : operands[targetIndex];
}

/** The instructions that the format requires to be safe points, apart from the starts of statements. */
export function requiredSafePoints(instructions: readonly Instruction[]): number[] {
  const indexes = [0];
  let previousHandler: Handler | null = null;
  const { Call, CallStar, CallExit, Loop, ForNext } = Op;
  for (let index = 0; index < instructions.length; index++) {
    const { opcode, handler } = instructions[index];
    if (opcode === Call || opcode === CallStar || opcode === CallExit) indexes.push(index, index + 1);
    else if (opcode === Loop || opcode === ForNext) indexes.push(targetOf(instructions[index]));
    if (handler !== null && handler !== previousHandler) indexes.push(handler.target);
    previousHandler = handler;
  }
  return indexes;
}

/** A source operand: `index << 2 | SourceTag`. */
export type Source = number;
export const NOTHING: Source = SourceTag.Nothing;

export function borrowed(register: number): Source {
  return (register << 2) | SourceTag.Borrowed;
}

export function consumed(register: number): Source {
  return (register << 2) | SourceTag.Consumed;
}

export function tagOf(source: Source): SourceTag {
  return source & 3;
}

export function indexOf(source: Source): number {
  return source >> 2;
}

/** The same value, left in place for a later use. */
export function lend(source: Source): Source {
  return tagOf(source) === SourceTag.Consumed ? borrowed(indexOf(source)) : source;
}
