// Going straight to an `except` clause that only drops its exception, which then does not have to be made.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Shape } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Flag } from "../state.ts";
import type { Walker } from "../walk.ts";
import { loadFixedGlobal } from "./variables.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER } = LAYOUT;
const MAX_CLASSES = 32;

/** Whether a clause's classes, which these instructions load, are built in and take in the one that is raised. */
function catches(builder: Builder, loads: Instruction[], raised: number): boolean {
  const isSubclass = (type: number, base: number): boolean =>
    builder.heap.ask(HELPER.quickIsSubclass, type, BigInt(base)) === 1;
  const classes = loads.map((load) => {
    const value = loadFixedGlobal(builder, load);
    return value && isNumber(value) && value.kind === TYPES.type && value.number < ADDRESS.heap ? value.number : 0;
  });
  return (
    classes.every((each) => each && isSubclass(each, TYPES.baseException)) &&
    classes.some((each) => isSubclass(raised, each))
  );
}

/**
 * Gives what builds the catching of an exception from the builder's instruction, if nothing could see that exception:
 * the first clause takes it, gives it no name, and does no more than one assignment before it ends. Of the temporaries
 * that end with the statement, only the `spared` ones may be the last to hold something. This may add guards.
 */
export function planCatch(walker: Walker, raised: number, spared: number[]): (() => void) | undefined {
  const { builder } = walker;
  const { heap, instruction, activation } = builder;
  const { code, base } = activation;
  const handler = heap.ask(HELPER.findHandler, code.address, instruction.address);
  const start = handler ? (code.indexAt(heap.word(handler + LAYOUT.handler.target)) ?? 0) : 0;
  if (start <= instruction.index) return undefined;
  let position = start;
  const take = (name: string): Instruction | undefined =>
    code.instructions[position]?.family.name === name ? code.instructions[position++] : undefined;
  const loads: Instruction[] = [];
  if (!take("EnterHandler")) return undefined;
  for (let load; (load = take("LoadGlobal"));) loads.push(load);
  // A match against very many classes costs steps.
  if (loads.length > MAX_CLASSES) return undefined;
  if ((loads.length > 1 && take("BuildTuple")?.list.length !== loads.length) || !loads.length) return undefined;
  if (!take("JumpUnlessMatches") || !take("Drop")) return undefined;
  take("Nop");
  const move = take("Move");
  const end = take("LeaveHandler");
  const onward = position;
  while (take("Drop"));
  const jump = take("Jump");
  if (!end || (move && end.isSafePoint) || (jump && jump.target < onward)) return undefined;

  const first = base + heap.word(handler + LAYOUT.handler.register);
  const isSpared = (index: number): boolean => spared.some((operand) => builder.indexOf(operand) === index);
  for (let index = first; index < base + code.registerCount; index++) {
    const { value, flag } = builder.get(index);
    const holds = value.shape === Shape.Virtual || (flag === Flag.Owned && builder.isCounted(value));
    if (holds && !isSpared(index)) return undefined;
  }
  if (!catches(builder, loads, raised)) return undefined;
  return () => {
    for (let index = first; index < base + code.registerCount; index++)
      builder.consume(LAYOUT.frame.registers + (index - base) * 8 + 1);
    if (move) builder.assign(move.get("destination"), builder.move(move.get("value")));
    if (move) walker.narrowResults(move, code.instructions[onward]);
    walker.jump(onward);
  };
}
