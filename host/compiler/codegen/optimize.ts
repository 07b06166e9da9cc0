// Tidies the control flow of one code object. No step hides a line that CPython would report to a tracer.

import {
  consumed,
  type Handler,
  type Instruction,
  Op,
  requiredSafePoints,
  SHAPES,
  targetOf,
} from "../bytecode/code.ts";
import { findEntries, findUnboundReads } from "../bytecode/unbound.ts";
import { tick } from "../meter.ts";

export function optimize(
  instructions: Instruction[],
  handlers: readonly Handler[],
  localKinds: Uint8Array,
  parameterCount: number,
): Instruction[] {
  const mayFail = new Uint8Array(instructions.length);
  findUnboundReads(instructions, localKinds, parameterCount, (index) => (mayFail[index] = 1));
  instructions = keep(instructions, handlers, ({ opcode }, index) => opcode !== Op.CheckBound || mayFail[index] === 1);

  threadJumps(instructions);
  const isReachable = findReachable(instructions);
  instructions = keep(instructions, handlers, (_, index) => isReachable[index] === 1, false);

  instructions = removeFiller(instructions, handlers);
  for (const index of requiredSafePoints(instructions)) instructions[index].isSafePoint = true;
  return instructions;
}

/** Filters instructions. What led to a removed one now leads to the next, which by default takes over its safe point. */
function keep(
  instructions: Instruction[],
  handlers: readonly Handler[],
  isKept: (instruction: Instruction, index: number) => boolean,
  passesSafePoints = true,
): Instruction[] {
  const kept: Instruction[] = [];
  const newIndexes: number[] = [];
  instructions.forEach((instruction, index) => {
    tick();
    newIndexes.push(kept.length);
    if (isKept(instruction, index)) kept.push(instruction);
    else if (passesSafePoints && instruction.isSafePoint) instructions[index + 1].isSafePoint = true;
  });
  if (kept.length === instructions.length) return kept;
  for (const { opcode, operands } of kept) {
    const { targetIndex } = SHAPES[opcode];
    if (targetIndex >= 0) operands[targetIndex] = newIndexes[operands[targetIndex]];
  }
  for (const handler of handlers) handler.target = newIndexes[handler.target];
  return kept;
}

function addsNoLine(instruction: Instruction, neighbour: Instruction): boolean {
  return instruction.position === null || instruction.position.lineno === neighbour.position?.lineno;
}

/** An arm of `return a if test else b` need not move its value to where the other arm's is. */
function returnDirectly(move: Instruction, next: Instruction): void {
  if (next.opcode !== Op.Return || next.operands[0] !== consumed(move.operands[0]) || !addsNoLine(move, next)) return;
  move.opcode = Op.Return;
  move.operands = [move.operands[1]];
  move.position = next.position;
  move.handler = next.handler;
}

/** The end of a class body is the longest: it stores two cells and a name before it returns. */
const LONGEST_IMPLICIT_EXIT = 4;

/** The instructions from `start` on, if they only return and belong to no line. */
function implicitExitAt(instructions: readonly Instruction[], start: number): Instruction[] | null {
  const run = instructions.slice(start, start + LONGEST_IMPLICIT_EXIT);
  const exit = run.slice(0, run.findIndex(({ opcode }) => opcode === Op.Return) + 1);
  const isPlain = ({ opcode, position }: Instruction): boolean =>
    position === null && (opcode === Op.StoreName || opcode === Op.Return);
  return exit.length > 0 && exit.every(isPlain) ? exit : null;
}

/** Goes backwards, so that the jump at a target has already been threaded. */
function threadJumps(instructions: Instruction[]): void {
  // The exit that each copy was made from.
  const originals = new Map<number, number>();
  for (let index = instructions.length - 1; index >= 0; index--) {
    const jump = instructions[index];
    if (jump.opcode === Op.Move) returnDirectly(jump, instructions[index + 1]);
    const { targetIndex } = SHAPES[jump.opcode];
    if (targetIndex < 0 || jump.operands[targetIndex] <= index) continue;
    let landing = instructions[jump.operands[targetIndex]];
    if (landing.opcode === Op.Jump && addsNoLine(landing, jump)) {
      jump.operands[targetIndex] = landing.operands[0];
      landing = instructions[landing.operands[0]];
    }
    const isExit = landing.opcode === Op.Return || (landing.opcode === Op.Loop && landing.operands[0] <= index);
    if (jump.opcode === Op.Jump && isExit && (jump.position === null || addsNoLine(landing, jump))) {
      jump.opcode = landing.opcode;
      jump.operands = landing.operands.slice();
      jump.position = landing.position ?? jump.position;
      jump.handler = landing.handler;
      jump.isSafePoint ||= landing.isSafePoint;
      continue;
    }
    // An implicit return belongs to the line that led to it, so each branch gets its own.
    const original = originals.get(jump.operands[targetIndex]) ?? jump.operands[targetIndex];
    const exit = implicitExitAt(instructions, original);
    if (exit === null) continue;
    const position = jump.position ?? instructions[index - 1]?.position ?? null;
    jump.operands[targetIndex] = instructions.length;
    originals.set(instructions.length, original);
    instructions.push(...exit.map((step) => ({ ...step, operands: step.operands.slice(), position })));
  }
}

function findReachable(instructions: readonly Instruction[]): Uint8Array {
  const isReachable = new Uint8Array(instructions.length);
  const pending = [0];
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    for (; !isReachable[index]; index++) {
      isReachable[index] = 1;
      const instruction = instructions[index];
      const target = targetOf(instruction);
      if (target >= 0) pending.push(target);
      if (instruction.handler !== null) pending.push(instruction.handler.target);
      if (SHAPES[instruction.opcode].ends) break;
    }
  }
  return isReachable;
}

/** Hands positions on to instructions that have none, then removes the jumps and Nops that achieve nothing. */
function removeFiller(instructions: Instruction[], handlers: readonly Handler[]): Instruction[] {
  const isEntry = findEntries(instructions);
  let previous: Instruction | null = null;
  return keep(instructions, handlers, (instruction, index) => {
    if (isEntry[index]) previous = null;
    instruction.position ??= previous?.position ?? null;
    if (instruction.opcode === Op.Jump && instruction.operands[0] === index + 1) {
      instruction.opcode = Op.Nop;
      instruction.operands = [];
    }
    if (instruction.opcode === Op.Nop) {
      const next = instructions[index + 1];
      if (!isEntry[index + 1]) next.position ??= instruction.position;
      if (addsNoLine(instruction, next) || (previous !== null && addsNoLine(instruction, previous))) return false;
    }
    previous = instruction;
    return true;
  });
}
