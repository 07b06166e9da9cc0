// Definite assignment. The compiler uses it to drop `CheckBound`, and the verifier to see that enough were kept.

import { tick } from "../meter.ts";
import { indexOf, type Instruction, Op, operandKind, SHAPES, tagOf, targetOf } from "./code.ts";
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
  const entering = new Int32Array(count);
  const binds = new Int32Array(count);
  const bindsOnJump = new Int32Array(count);
  const leavesUnbound = new Int32Array(count);
  const everUnbinds = new Int32Array(count);

  collectEvents(instructions, localKinds.length, probe).forEach((events, group) => {
    for (const masks of [entering, binds, bindsOnJump, leavesUnbound, everUnbinds]) masks.fill(0);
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
    localKinds.subarray(first, first + GROUP_SIZE).forEach((kind, bit) => {
      // A parameter that is a cell counts as unbound until MakeCell, which proves that cell registers hold cells.
      const arrivesBound = first + bit < parameterCount ? !(kind & LocalKind.Cell) : kind & LocalKind.Free;
      if (!arrivesBound) entering[0] |= 1 << bit;
    });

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
export function findEntries(instructions: readonly Instruction[]): Uint8Array {
  const isEntry = new Uint8Array(instructions.length + 1);
  for (const instruction of instructions) {
    const target = targetOf(instruction);
    if (target >= 0) isEntry[target] = 1;
    if (instruction.handler !== null) isEntry[instruction.handler.target] = 1;
  }
  return isEntry;
}

/** A block has one way in, one handler, and a jump only at its end. */
function splitIntoBlocks(instructions: readonly Instruction[]): { blockOf: Int32Array; lasts: number[] } {
  const isEntry = findEntries(instructions);
  const blockOf = new Int32Array(instructions.length);
  const lasts: number[] = [];
  instructions.forEach(({ opcode, handler }, index) => {
    blockOf[index] = lasts.length;
    const { ends, targetIndex } = SHAPES[opcode];
    if (ends || targetIndex >= 0 || isEntry[index + 1] || instructions[index + 1]?.handler !== handler) {
      lasts.push(index);
    }
  });
  return { blockOf, lasts };
}

/** For each group of locals, in order: the instruction, the local's place in the group, and the effect. */
function collectEvents(instructions: readonly Instruction[], localCount: number, probe: number): number[][] {
  const groups = Array.from({ length: Math.ceil(localCount / GROUP_SIZE) }, (): number[] => []);
  const record = (index: number, register: number, effect: Effect): void => {
    if (register < localCount) groups[Math.floor(register / GROUP_SIZE)].push(index, register % GROUP_SIZE, effect);
  };
  instructions.forEach(({ opcode, operands }, index) => {
    if (index === probe) for (let local = 0; local < localCount; local++) record(index, local, Effect.Read);
    if (opcode === Op.Unbind) return record(index, operands[0], Effect.Unbind);
    if (opcode === Op.MakeCell) return record(index, operands[0], Effect.Bind);
    if (opcode === Op.ForNext) return record(index, operands[0], Effect.BindOnJump);
    const shape = SHAPES[opcode];
    for (let at = 0; at < operands.length; at++) {
      const kind = operandKind(shape, at);
      if (kind === "register") record(index, operands[at], Effect.Read);
      else if ((kind === "source" || kind === "optional") && tagOf(operands[at]) === SourceTag.Borrowed) {
        record(index, indexOf(operands[at]), Effect.Read);
      }
    }
    if (opcode === Op.CheckBound) return record(index, operands[0], Effect.Bind);
    for (let at = 0; at < operands.length; at++) {
      const kind = operandKind(shape, at);
      if (kind === "destination") record(index, operands[at], Effect.Bind);
      else if (kind === "result" && operands[at] > 0) record(index, operands[at] - 1, Effect.Bind);
    }
  });
  return groups;
}
