// Definite assignment. The compiler uses it to drop `CheckBound`, and the verifier to see that enough were kept.

import { tick } from "../meter.ts";
import { type Instruction, Op, Role, SHAPES, targetOf } from "./code.ts";
import { LocalKind, SourceTag } from "./format.ts";

const enum Effect {
  Read,
  Bind,
  /** `ForNext` writes its destination only when it jumps. */
  BindOnJump,
  Unbind,
}

/** Locals are analysed this many at a time, one bit each, so that memory does not grow with blocks times locals. */
const GROUP_SIZE = 32;
const EVENT_SIZE = 3;

/** Calls `report` for each reachable instruction that reads a local which may be unbound. `probe` reads them all. */
export function findUnboundReads(
  instructions: readonly Instruction[],
  localKinds: Uint8Array,
  parameterCount: number,
  report: (index: number, local: number) => void,
  probe = -1,
): void {
  if (localKinds.length === 0) return;
  const { blockOf, lasts } = splitIntoBlocks(instructions);
  const count = lasts.length;
  // For each block, as bit masks. Sets of locals that may be unbound only grow, so the search ends.
  const groups = collectEvents(instructions, localKinds.length, probe);
  const zeros = new Array<number>(count).fill(0);

  groups.forEach((events, group) => {
    const entering = zeros.slice();
    const binds = zeros.slice();
    const bindsOnJump = zeros.slice();
    const leavesUnbound = zeros.slice();
    const everUnbinds = zeros.slice();
    for (let at = 0; at < events.length; at += EVENT_SIZE) {
      const block = blockOf[events[at]];
      const bit = 1 << events[at + 1];
      const effect: Effect = events[at + 2];
      if (effect === Effect.Bind) {
        binds[block] |= bit;
        leavesUnbound[block] &= ~bit;
      } else if (effect === Effect.BindOnJump) {
        bindsOnJump[block] |= bit;
      } else if (effect === Effect.Unbind) {
        leavesUnbound[block] |= bit;
        everUnbinds[block] |= bit;
      }
    }
    const first = group * GROUP_SIZE;
    for (let bit = 0; bit < GROUP_SIZE && first + bit < localKinds.length; bit++) {
      const kind = localKinds[first + bit];
      // A parameter that is a cell counts as unbound until MakeCell, which proves that cell registers hold cells.
      const arrivesBound = first + bit < parameterCount ? !(kind & LocalKind.Cell) : kind & LocalKind.Free;
      if (!arrivesBound) entering[0] |= 1 << bit;
    }

    const pending: number[] = [];
    const flow = (index: number, unbound: number, swept: number): void => {
      const block = blockOf[index];
      if ((unbound & ~entering[block]) === 0) return;
      entering[block] |= unbound;
      if (block <= swept) pending.push(block);
    };
    for (let swept = 0; swept < count; swept++) {
      for (let block: number | undefined = swept; block !== undefined; block = pending.pop()) {
        tick();
        const last = instructions[lasts[block]];
        const leaving = (entering[block] & ~binds[block]) | leavesUnbound[block];
        const target = targetOf(last);
        if (last.handler !== null) flow(last.handler.target, entering[block] | everUnbinds[block], swept);
        if (target >= 0) flow(target, leaving & ~bindsOnJump[block], swept);
        if (!SHAPES[last.opcode].ends && block + 1 < count) flow(lasts[block] + 1, leaving, swept);
      }
    }

    for (let at = 0; at < events.length; at += EVENT_SIZE) {
      const block = blockOf[events[at]];
      const bit = 1 << events[at + 1];
      const effect: Effect = events[at + 2];
      if (effect === Effect.Bind) entering[block] &= ~bit;
      else if (effect === Effect.Unbind) entering[block] |= bit;
      else if (effect === Effect.Read && entering[block] & bit) report(events[at], first + events[at + 1]);
    }
  });
}

/** Marks the instructions that a jump or an exception can lead to. */
export function findEntries(instructions: readonly Instruction[]): boolean[] {
  const isEntry = new Array<boolean>(instructions.length + 1).fill(false);
  for (let index = 0; index < instructions.length; index++) {
    const { opcode, operands, handler } = instructions[index];
    const { targetIndex } = SHAPES[opcode];
    if (targetIndex >= 0) isEntry[operands[targetIndex]] = true;
    if (handler !== null) isEntry[handler.target] = true;
  }
  return isEntry;
}

/** A block has one way in, one handler, and a jump only at its end. */
function splitIntoBlocks(instructions: readonly Instruction[]): { blockOf: number[]; lasts: number[] } {
  const isEntry = findEntries(instructions);
  const blockOf: number[] = [];
  const lasts: number[] = [];
  for (let index = 0, last = instructions.length - 1; index <= last; index++) {
    const { opcode, handler } = instructions[index];
    blockOf[index] = lasts.length;
    const { ends, targetIndex } = SHAPES[opcode];
    if (
      ends ||
      targetIndex >= 0 ||
      index === last ||
      isEntry[index + 1] ||
      instructions[index + 1].handler !== handler
    ) {
      lasts.push(index);
    }
  }
  return { blockOf, lasts };
}

/** For each group of locals, in order: the instruction, the local's place in the group, and the effect. */
function collectEvents(instructions: readonly Instruction[], localCount: number, probe: number): number[][] {
  const groups: number[][] = [];
  while (groups.length * GROUP_SIZE < localCount) groups.push([]);
  const record = (index: number, register: number, effect: Effect): void => {
    if (register < localCount) groups[(register / GROUP_SIZE) | 0].push(index, register % GROUP_SIZE, effect);
  };
  const { Unbind, MakeCell, ForNext, CheckBound } = Op;
  for (let index = 0; index < instructions.length; index++) {
    const { opcode, operands } = instructions[index];
    const count = operands.length;
    tick(count);
    if (index === probe) for (let local = 0; local < localCount; local++) record(index, local, Effect.Read);
    if (opcode === CheckBound) record(index, operands[0], Effect.Read);
    if (opcode === CheckBound || opcode === MakeCell) record(index, operands[0], Effect.Bind);
    else if (opcode === Unbind) record(index, operands[0], Effect.Unbind);
    else if (opcode === ForNext) record(index, operands[0], Effect.BindOnJump);
    else {
      const { roles } = SHAPES[opcode];
      const last = roles.length - 1;
      let binds = false;
      for (let at = 0; at < count; at++) {
        const operand = operands[at];
        const role = roles[at < last ? at : last];
        if (role === Role.Source) {
          if ((operand & 3) === SourceTag.Borrowed) record(index, operand >>> 2, Effect.Read);
        } else if (role === Role.Register) record(index, operand, Effect.Read);
        else if (operand <= localCount && (role === Role.Destination || role === Role.Result)) binds = true;
      }
      // An instruction reads all that it does before it writes.
      for (let at = 0; binds && at < count; at++) {
        const role = roles[at < last ? at : last];
        if (role === Role.Destination) record(index, operands[at], Effect.Bind);
        else if (role === Role.Result && operands[at] > 0) record(index, operands[at] - 1, Effect.Bind);
      }
    }
  }
  return groups;
}
