// Calling a function that is not inlined: its unit directly where there is one, and otherwise by way of the core.
import { LAYOUT } from "../../generated/layout.ts";
import { type Builder, NO_INTERRUPT } from "../builder.ts";
import { type Node, OWN_UNIT, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Load, Word } from "../operations.ts";
import { Flag, Place } from "../state.ts";
import type { Walker } from "../walk.ts";

const { address: ADDRESS, helper: HELPER, constant: CONSTANT, frame: FRAME, unit: UNIT } = LAYOUT;

/** A call whose arguments are in a shadow frame. */
interface Lent {
  readonly shadow: Node;
  /** The arguments, and then the function. */
  readonly values: Node[];
  /** A bit for each of those that the caller gives up. */
  readonly givenUp: number;
  readonly code: Node;
}

export function lend(builder: Builder, values: Node[], givenUp: number, code: Node): Lent {
  builder.prepareToCall();
  const shadow = builder.putAbove(FRAME.registers, values.slice(0, -1));
  builder.put(shadow, FRAME.callee, builder.address(values.at(-1)!));
  return { shadow, values, givenUp, code };
}

const read = (builder: Builder, base: Node | number, offset = 0): Node =>
  builder.load(Load.word, base, offset, Place.Volatile);

/** For `invoke` and its kin in assembly/jit/calls.ts. */
export function invokeBy(builder: Builder, helper: number, { shadow, values, givenUp, code }: Lent): Node {
  const count = values.length - 1;
  const terms = (count << CONSTANT.countShift) | (givenUp & ~(1 << count)) | (givenUp >> count && CONSTANT.ownsCallee);
  return builder.callOut(helper, shadow, builder.word(terms), read(builder, code, LAYOUT.code.direct), builder.frame);
}

const isOwnCode = ({ isFunction, outermost }: Builder, code: number): boolean =>
  isFunction && code === outermost.address && outermost.frameSize <= CONSTANT.largestDeferredFrame;

export function hasUnit(builder: Builder, code: number): boolean {
  return isOwnCode(builder, code) || !!builder.heap.word(code + LAYOUT.code.direct);
}

/** The unit's place in the table, and a load of its stack size, for which there is no room once it has been dropped. */
function unitOf(builder: Builder, code: number): [entry: number, stackSize: Node] | undefined {
  const { heap } = builder;
  if (isOwnCode(builder, code)) return [OWN_UNIT, builder.loadFromOwnUnit(UNIT.stackSize)];
  const unit = heap.word(code + LAYOUT.code.direct);
  if (!unit) return undefined;
  // A unit's record lasts as long as its code.
  builder.inlined.add(code);
  return [-heap.word(unit + UNIT.entry), read(builder, unit, UNIT.stackSize)];
}

/** The core's `canRun`, short of trying the engine's stack. */
function canRun(builder: Builder, shadow: Node, stackSize: Node): Node {
  const headroom = read(builder, ADDRESS.headroom);
  const deepest = builder.activation.depth + 1 + CONSTANT.inlineDepth;
  const depth = builder.pure(Word.add, read(builder, builder.frame, FRAME.depth), deepest);
  const aboveFloor = builder.pure(Word.subtract, headroom, read(builder, ADDRESS.floor));
  return [
    builder.pure(Word.less, 0, read(builder, ADDRESS.fuel)),
    builder.pure(Word.equal, read(builder, ADDRESS.mask), NO_INTERRUPT),
    builder.pure(Word.below, stackSize, builder.pure(Word.subtract, read(builder, ADDRESS.stackEnd), shadow)),
    builder.pure(Word.less, depth, read(builder, ADDRESS.recursionLimit)),
    builder.pure(Word.less, CONSTANT.spareHeadroom, headroom),
    builder.pure(Word.below, builder.pure(Word.subtract, aboveFloor, 1), CONSTANT.stackWindow),
  ].reduce((all, each) => builder.both(all, each));
}

/** The core's `callShadow`, with no chain of loads from the function to its unit and no call through the table. */
function callUnit(builder: Builder, { shadow, values, givenUp, code }: Lent, entry: number, stackSize: Node): Node {
  const { frame, activation } = builder;
  const { rebound } = builder.codeAt(code.number);
  const write = (address: number, value: Node): void => builder.put(builder.word(address), 0, value);
  const [top, headroom] = [read(builder, ADDRESS.stackTop), read(builder, ADDRESS.headroom)];
  values.forEach((value, index) => rebound & ~givenUp & (1 << index) && builder.retain(value));
  builder.addDepth(activation.depth);
  builder.put(shadow, FRAME.real, builder.word(0));
  builder.put(shadow, FRAME.previous, frame);
  builder.put(shadow, FRAME.depth, builder.pure(Word.add, read(builder, frame, FRAME.depth), 1));
  write(ADDRESS.fuel, builder.pure(Word.subtract, read(builder, ADDRESS.fuel), 1));
  write(ADDRESS.frame, shadow);
  write(ADDRESS.stackTop, builder.pure(Word.add, shadow, stackSize));
  write(ADDRESS.headroom, builder.pure(Word.subtract, headroom, 1));
  const returned = builder.call(entry, Type.Long, shadow);
  write(ADDRESS.headroom, headroom);
  write(ADDRESS.stackTop, top);
  values.forEach((value, index) => givenUp & ~rebound & (1 << index) && builder.releaseAtOnce(value));
  const result = builder.confirmBy(HELPER.concludeDirectCall, shadow, returned);
  write(ADDRESS.frame, frame);
  return result;
}

export function invokePlainly(walker: Walker, lent: Lent, destination: number): void {
  const { builder } = walker;
  const finish = (result: Node): void => builder.complete(destination, result, Flag.Owned);
  const byCore = (): void => finish(invokeBy(builder, HELPER.invoke, lent));
  const unit = isNumber(lent.code) && unitOf(builder, lent.code.number);
  if (!unit) return byCore();
  walker.choose([
    [canRun(builder, lent.shadow, unit[1]), () => finish(callUnit(builder, lent, ...unit))],
    [undefined, byCore],
  ]);
}
