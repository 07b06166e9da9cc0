// The part of the verifier that follows temporaries: at each instruction the same ones are full, whichever way it is
// reached. Each is written while empty, and then consumed exactly once.

import { tick } from "../meter.ts";
import { consumed, indexOf, type Instruction, NOTHING, Op, Role, SHAPES, tagOf, targetOf } from "./code.ts";
import { SourceTag } from "./format.ts";

/** The `writer` of the exception that a handler starts with. */
export const UNWINDER = -1;
/** About what the engine needs for one link of a Full. */
const LINK_SIZE = 56;

interface Contents {
  /** It is the second half of a pair. */
  isSelf: boolean;
  /** One of the instructions that may have filled it. */
  writer: number;
}

/** The full temporaries, highest first. Lists share their tails, and compiled code works near the head. */
export type Full = (Contents & { register: number; below: Full }) | null;

const ascending = (one: number, other: number): number => one - other;

/** Gives the temporaries that are full before each instruction that can be reached. */
export function verifyTemporaries(
  instructions: readonly Instruction[],
  localCount: number,
  fail: (index: number, problem: string) => never,
): (Full | undefined)[] {
  const entering = new Array<Full | undefined>(instructions.length);
  const pending = [0];
  entering[0] = null;
  let index = 0;
  /** The temporaries that the current instruction has looked at so far, and the rest. */
  const open = new Map<number, Contents>();
  let rest: Full = null;

  /** Undefined if the temporary is empty, and otherwise whether it is the second half of a pair. */
  const lookUp = (register: number): boolean | undefined => {
    for (; rest !== null && rest.register >= register; rest = rest.below) open.set(rest.register, rest);
    return open.get(register)?.isSelf;
  };
  const current = (): Full => {
    tick(2 + 2 * open.size, LINK_SIZE * open.size);
    if (open.size === 0) return rest;
    const registers: number[] = [];
    open.forEach((_, register) => registers.push(register));
    if (registers.length > 1) registers.sort(ascending);
    let full = rest;
    for (let at = 0; at < registers.length; at++) {
      const { isSelf, writer } = open.get(registers[at])!;
      full = { register: registers[at], isSelf, writer, below: full };
    }
    return full;
  };
  const read = (register: number, isSelf = false): void => {
    if (register >= localCount && lookUp(register) !== isSelf)
      fail(index, `register ${register} holds no value for it`);
  };
  const write = (register: number, isSelf = false): void => {
    if (register < localCount) return;
    if (lookUp(register) !== undefined) fail(index, `register ${register} is still in use`);
    open.set(register, { isSelf, writer: index });
  };
  const flow = (target: number, full: Full): void => {
    let known = entering[target];
    if (known === undefined) {
      entering[target] = full;
      pending.push(target);
      return;
    }
    for (; known !== full; known = known.below, full = full.below) {
      tick();
      if (known === null || full === null || known.register !== full.register || known.isSelf !== full.isSelf) {
        fail(target, "reached with different temporaries in use");
      }
    }
  };
  const flowToHandler = (full: Full): void => {
    const { handler } = instructions[index];
    if (handler === null) return;
    for (; full !== null && full.register >= handler.register; full = full.below) tick();
    flow(handler.target, { register: handler.register, isSelf: false, writer: UNWINDER, below: full });
  };

  while (pending.length > 0) {
    index = pending.pop()!;
    const instruction = instructions[index];
    const { opcode, operands } = instruction;
    const shape = SHAPES[opcode];
    const { roles } = shape;
    const last = roles.length - 1;
    tick(3 * operands.length);
    if (open.size > 0) open.clear();
    rest = entering[index]!;
    flowToHandler(rest);

    const takesPair = (opcode === Op.Call || opcode === Op.CallExit) && operands[2] !== NOTHING;
    if (
      takesPair &&
      (tagOf(operands[1]) !== SourceTag.Consumed || operands[2] !== consumed(indexOf(operands[1]) + 1))
    ) {
      fail(index, "callee and self are not a pair");
    }
    // Consuming as it goes catches a second use in the same instruction, so the borrowed are checked afterwards.
    for (let at = 0; at < operands.length; at++) {
      if (roles[at < last ? at : last] !== Role.Source || tagOf(operands[at]) !== SourceTag.Consumed) continue;
      read(indexOf(operands[at]), takesPair && at === 2);
      open.delete(indexOf(operands[at]));
    }
    for (let at = 0; at < operands.length; at++) {
      const role = roles[at < last ? at : last];
      if (role === Role.Register) read(operands[at]);
      else if (role === Role.Source && tagOf(operands[at]) === SourceTag.Borrowed) read(indexOf(operands[at]));
    }

    if (opcode === Op.ForNext) {
      const before = new Map(open);
      const restBefore: Full = rest;
      write(operands[0]);
      flow(targetOf(instruction), current());
      open.clear();
      before.forEach((contents, register) => open.set(register, contents));
      rest = restBefore;
    }
    if (opcode === Op.YieldFrom && operands[0] === operands[1]) fail(index, "value and iterator share a register");
    if (opcode === Op.Drop) open.delete(operands[0]);
    if (opcode === Op.ForNext || opcode === Op.YieldFrom) open.delete(operands[1]);
    // An instruction may raise before or after it releases its sources.
    if (instruction.handler !== null) flowToHandler(current());

    if (opcode !== Op.ForNext) {
      for (let at = 0; at < operands.length; at++) {
        const role = roles[at < last ? at : last];
        if (role === Role.Destination || role === Role.Pair) write(operands[at]);
        if (role === Role.Pair) write(operands[at] + 1, true);
        if (role === Role.Result && operands[at] > 0) write(operands[at] - 1);
      }
    }
    const leaving = current();
    if (opcode === Op.Return && leaving !== null) fail(index, `register ${leaving.register} is still in use`);
    if (shape.targetIndex >= 0 && opcode !== Op.ForNext) flow(targetOf(instruction), leaving);
    if (!shape.ends) flow(index + 1, leaving);
  }
  return entering;
}
