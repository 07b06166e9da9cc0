// Setting `f_lineno`: where a frame can go on from, and what has to happen to its registers for that to be safe.

import { type Instruction, Op } from "./code.ts";
import { BadCodeError, decode, decodePositions } from "./decode.ts";
import { LocalKind } from "./format.ts";
import { type Full, UNWINDER, verifyTemporaries } from "./temporaries.ts";
import { findUnboundReads } from "./unbound.ts";

type Temporary = NonNullable<Full>;

/** What a temporary is for. Two blocks of one sort can take over each other's. */
const enum Role {
  Operand,
  Iterator,
  Exit,
  ExitSelf,
  Exception,
  OuterException,
}

export type JumpPlan = [
  target: number,
  /** Pairs of registers, lowest first: a temporary that is kept, and where it goes. The others are released. */
  moves: number[],
  /** The temporary with the exception that is handled once the jump has left its `except` blocks, or -1. */
  handled: number,
  /** The locals that the target may read without a check. */
  assumedBound: number[],
];

function roleOf({ writer, isSelf }: Temporary, instructions: readonly Instruction[]): Role {
  if (writer === UNWINDER) return Role.Exception;
  const { opcode } = instructions[writer];
  if (opcode === Op.GetIterator || opcode === Op.GetAsyncIterator) return Role.Iterator;
  if (opcode === Op.LoadSpecial) return isSelf ? Role.ExitSelf : Role.Exit;
  return opcode === Op.EnterHandler ? Role.OuterException : Role.Operand;
}

function explain(role: Role): string {
  if (role === Role.Iterator) return "can't jump into the body of a for loop";
  if (role < Role.Exception) return "incompatible stacks";
  return "can't jump into an 'except' block as there's no exception";
}

function lowestFirst(full: Full): Temporary[] {
  const temporaries: Temporary[] = [];
  for (; full !== null; full = full.below) temporaries.push(full);
  return temporaries.reverse();
}

/** The instructions that start the first line from `line` on that has any. The bottom of a loop is no start. */
function findStarts(instructions: readonly Instruction[], line: number): number[] {
  const bodyStart = instructions.findIndex(({ opcode }) => opcode === Op.MakeGenerator) + 1;
  let starts: number[] = [];
  let [nearest, previous] = [Infinity, 0];
  for (let index = bodyStart; index < instructions.length; index++) {
    const { opcode, position } = instructions[index];
    if (position === null || position.lineno === previous) continue;
    previous = position.lineno;
    if (previous < line || previous > nearest || opcode === Op.ForNext) continue;
    if (previous < nearest) [nearest, starts] = [previous, []];
    starts.push(index);
  }
  return starts;
}

/** Plans a jump in verified code from the instruction `from`, or says why there can be none. */
export function planJump(
  [from, line, firstLine, parameterCount]: number[],
  bytecode: Uint8Array,
  localKinds: Uint8Array,
  exceptionTable: Uint8Array,
  positions: Uint8Array,
): JumpPlan | string {
  if (line < firstLine) return `line ${line} comes before the current code block`;
  const instructions = decode(bytecode, exceptionTable);
  try {
    decodePositions(instructions, positions, firstLine);
  } catch (error) {
    if (error instanceof BadCodeError) return error.message;
    throw error;
  }
  const entering = verifyTemporaries(instructions, localKinds.length, (_, problem) => {
    throw new BadCodeError(problem);
  });
  const role = (temporary: Temporary): Role => roleOf(temporary, instructions);
  const held = lowestFirst(entering[from]!);
  const isHeld = (wanted: Temporary, at: number): boolean =>
    held[at]?.isSelf === wanted.isSelf &&
    role(held[at]) === role(wanted) &&
    (role(wanted) !== Role.Operand || held[at].writer === wanted.writer);

  // A line of a `finally` block has several copies. The best one leaves the fewest blocks.
  let problem = `line ${line} comes after the current code block`;
  let best: { target: number; wanted: Temporary[] } | null = null;
  for (const target of findStarts(instructions, line)) {
    if (entering[target] === undefined) continue;
    const wanted = lowestFirst(entering[target]);
    if (!wanted.every(isHeld)) problem = explain(role(wanted.at(-1)!));
    else if (best === null || wanted.length > best.wanted.length) best = { target, wanted };
  }
  if (best === null) return problem;

  const boundAt = (probe: number): Set<number> => {
    const bound = new Set(localKinds.keys());
    const report = (index: number, local: number): unknown => index === probe && bound.delete(local);
    findUnboundReads(instructions, localKinds, parameterCount, report, probe);
    return bound;
  };
  const [before, after] = [boundAt(from), [...boundAt(best.target)]];
  if (after.some((local) => localKinds[local] & LocalKind.Cell && !before.has(local))) return explain(Role.Operand);
  const outer = held.slice(best.wanted.length).find((temporary) => role(temporary) === Role.OuterException);
  const moves = best.wanted.flatMap(({ register }, at) => [held[at].register, register]);
  return [best.target, moves, outer?.register ?? -1, after];
}
