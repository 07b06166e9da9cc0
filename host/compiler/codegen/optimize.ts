// Tidies the control flow of one code object. No step hides a line that CPython would report to a tracer.

import { consumed, type Handler, type Instruction, Op, requiredSafePoints, SHAPES } from "../bytecode/code.ts";
import { findEntries, findUnboundReads } from "../bytecode/unbound.ts";
import { tick } from "../meter.ts";

export function optimize(
  instructions: Instruction[],
  handlers: readonly Handler[],
  localKinds: Uint8Array,
  parameterCount: number,
): Instruction[] {
  if (localKinds.length > 0) {
    const { CheckBound } = Op;
    const isKept: boolean[] = [];
    for (let index = 0; index < instructions.length; index++) isKept.push(instructions[index].opcode !== CheckBound);
    findUnboundReads(instructions, localKinds, parameterCount, (index) => (isKept[index] = true));
    instructions = keep(instructions, handlers, isKept);
  }

  threadJumps(instructions);
  instructions = keep(instructions, handlers, findReachable(instructions), false);
  instructions = keep(instructions, handlers, findMeaningful(instructions));
  const safePoints = requiredSafePoints(instructions);
  for (let index = 0; index < safePoints.length; index++) instructions[safePoints[index]].isSafePoint = true;
  return instructions;
}

/** Filters instructions. What led to a removed one now leads to the next, which by default takes over its safe point. */
function keep(
  instructions: Instruction[],
  handlers: readonly Handler[],
  isKept: readonly boolean[],
  passesSafePoints = true,
): Instruction[] {
  tick(instructions.length);
  if (!isKept.includes(false)) return instructions;
  const kept: Instruction[] = [];
  const newIndexes: number[] = [];
  for (let index = 0; index < instructions.length; index++) {
    newIndexes[index] = kept.length;
    if (isKept[index]) kept.push(instructions[index]);
    else if (passesSafePoints && instructions[index].isSafePoint) instructions[index + 1].isSafePoint = true;
  }
  for (let index = 0; index < kept.length; index++) {
    const { opcode, operands } = kept[index];
    const { targetIndex } = SHAPES[opcode];
    if (targetIndex >= 0) operands[targetIndex] = newIndexes[operands[targetIndex]];
  }
  for (let index = 0; index < handlers.length; index++) handlers[index].target = newIndexes[handlers[index].target];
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
  for (let index = start; index < start + LONGEST_IMPLICIT_EXIT && index < instructions.length; index++) {
    const { opcode, position } = instructions[index];
    if (position !== null) break;
    if (opcode === Op.Return) return instructions.slice(start, index + 1);
    if (opcode !== Op.StoreName) break;
  }
  return null;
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

function findReachable(instructions: readonly Instruction[]): boolean[] {
  const isReachable = new Array<boolean>(instructions.length).fill(false);
  const pending = [0];
  for (let index = pending.pop(); index !== undefined; index = pending.pop()) {
    for (; !isReachable[index]; index++) {
      isReachable[index] = true;
      const { opcode, operands, handler } = instructions[index];
      const { targetIndex, ends } = SHAPES[opcode];
      if (targetIndex >= 0) pending.push(operands[targetIndex]);
      if (handler !== null) pending.push(handler.target);
      if (ends) break;
    }
  }
  return isReachable;
}

/** Hands positions on to instructions that have none, and marks all but the jumps and Nops that achieve nothing. */
function findMeaningful(instructions: Instruction[]): boolean[] {
  const { Jump, Nop } = Op;
  const isEntry = findEntries(instructions);
  const isMeaningful = new Array<boolean>(instructions.length).fill(true);
  let previous: Instruction | null = null;
  for (let index = 0; index < instructions.length; index++) {
    const instruction = instructions[index];
    if (isEntry[index]) previous = null;
    if (instruction.position === null && previous !== null) instruction.position = previous.position;
    if (instruction.opcode === Jump && instruction.operands[0] === index + 1) {
      instruction.opcode = Nop;
      instruction.operands = [];
    }
    if (instruction.opcode === Nop) {
      const next = instructions[index + 1];
      if (!isEntry[index + 1]) next.position ??= instruction.position;
      isMeaningful[index] = !addsNoLine(instruction, next) && (previous === null || !addsNoLine(instruction, previous));
      if (!isMeaningful[index]) continue;
    }
    previous = instruction;
  }
  return isMeaningful;
}
