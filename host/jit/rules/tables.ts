// Dicts and sets, with keys that the core can find with no risk of running Python: see assembly/jit/tables.ts.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Life, type Node, Shape, Type } from "../graph.ts";
import { Long, Word } from "../operations.ts";
import { Flag, Place } from "../state.ts";
import type { Walker } from "../walk.ts";
import { buildGenerally, type Rule, type Rules } from "./dispatch.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, slot: SLOT } = LAYOUT;
/** An instruction that has looked at its operands more often than this has often missed. */
const STEADY_ATTEMPTS = 4;

const PLAIN_TYPES: number[] = [TYPES.int, TYPES.str, TYPES.bytes, TYPES.float, TYPES.bool];

export const actsAsTuple = ({ heap }: Builder, type: number): boolean =>
  !!type && heap.hasFlag(type, LAYOUT.flag.actsAsTuple);

/** The type that a key is expected to have, if that is a plain one, or else 0. */
export function plainKeyType(builder: Builder, key: Node, observed: number): number {
  const type = builder.knownType(key) || observed;
  if (PLAIN_TYPES.includes(type)) return type;
  if (!builder.findClass(type)) return 0;
  if (actsAsTuple(builder, type)) return builder.level ? 0 : type;
  return builder.heap.slot(type, SLOT.hash) === builder.heap.slot(TYPES.object, SLOT.hash) ? type : 0;
}

/** A tuple for a helper that only looks at it. One that has not been allocated is laid out from the byte `start`. */
export function lendTuple(builder: Builder, tuple: Node, start = 0): Node {
  if (tuple.shape !== Shape.Virtual || !builder.state.values.includes(tuple)) return builder.tagged(tuple);
  const length = tuple.inputs!.length - 1;
  const items = builder.state.values
    .slice(tuple.number + 1, tuple.number + 1 + length)
    .map((item) => builder.tagged(item));
  const base = builder.putAbove(start, [builder.long(tuple.kind * 2 ** 32), builder.long(length), ...items]);
  return builder.pure(Word.widen, start ? builder.pure(Word.add, base, start) : base);
}

/** A helper's two operands for a key. A tuple that is only looked for is not allocated. */
function keyOperands(builder: Builder, key: Node, type: number, isKept = false): [Node, Node] {
  if (!actsAsTuple(builder, type)) return [builder.tagged(key), builder.word(0)];
  builder.asType(key, type);
  const tuple = isKept ? builder.tagged(key) : lendTuple(builder, key);
  builder.spendStep();
  return [tuple, builder.word(1)];
}

/** A dict's value for a key, borrowed, or ABSENT. */
export function findItem(builder: Builder, dict: Node, key: Node, type: number): Node {
  return builder.callLeaf(HELPER.getPlainItem, dict, ...keyOperands(builder, key, type));
}

/** For a dict, a set or a frozenset. Gives undefined, with no effect, for any other container or key. */
export function isInTable(builder: Builder, instruction: Instruction, container: Node, key: Node): Node | undefined {
  const type = builder.likelyType(container, instruction.get("containerType"));
  const isSet = type === TYPES.set || type === TYPES.frozenSet;
  const keyType = (isSet || type === TYPES.dict) && plainKeyType(builder, key, instruction.get("itemType"));
  if (!keyType) return undefined;
  const table = builder.asType(container, type);
  const helper = isSet ? HELPER.findPlainElement : HELPER.getPlainItem;
  return builder.pure(
    Long.notEqual,
    builder.callLeaf(helper, table, ...keyOperands(builder, key, keyType)),
    ADDRESS.absent,
  );
}

/** Doing this again changes nothing, so it may come before a guard. */
export function addElement(builder: Builder, set: Node, key: Node, type: number): void {
  builder.callLeaf(HELPER.addPlainElement, set, ...keyOperands(builder, key, type, true));
  builder.forget(Place.Length);
  builder.state.mayInterrupt = true;
}

/** Returns false, with no effect, if the key does not suit. */
export function loadFromDict(walker: Walker, instruction: Instruction): boolean {
  const { builder } = walker;
  const [container, key] = [instruction.get("container"), instruction.get("key")];
  const type = plainKeyType(builder, builder.read(key), instruction.get("keyType"));
  // A subclass may well have a `__missing__`.
  const mayMiss =
    builder.level || instruction.get("containerType") !== TYPES.dict || instruction.attempts > STEADY_ATTEMPTS;
  // The handler would spend a tuple's step again.
  if (!type || (mayMiss && actsAsTuple(builder, type))) return false;
  const dict = builder.value(container);
  const value = builder.call(HELPER.getPlainItem, Type.Long, dict, ...keyOperands(builder, builder.read(key), type));
  const isFound = builder.both(
    builder.pure(Long.notEqual, value, 0),
    builder.pure(Long.notEqual, value, ADDRESS.absent),
  );
  const found = (): void => builder.complete(instruction.get("destination"), value, Flag.Borrowed, container, key);
  if (mayMiss) {
    walker.choose([
      [isFound, found],
      [undefined, () => buildGenerally(builder, instruction, walker)],
    ]);
  } else {
    builder.guard(isFound);
    found();
  }
  return true;
}

/** For an instruction whose sources are a dict, a key and a value. Returns as `loadFromDict` does. */
export function storeInDict(builder: Builder, instruction: Instruction): boolean {
  const [container, key, source] = instruction.sources;
  const type = !builder.level && plainKeyType(builder, builder.read(key), instruction.get("keyType"));
  if (!type) return false;
  const [dict, value] = [builder.value(container), builder.value(source)];
  const operands = keyOperands(builder, builder.read(key), type, true);
  builder.secure(Life.Stable);
  builder.callLeaf(HELPER.setPlainItem, dict, ...operands, value);
  builder.forget(Place.Length);
  builder.state.mayInterrupt = true;
  for (const operand of instruction.sources) builder.consume(operand);
  return true;
}

const buildEmpty =
  (helper: number, type: number): Rule =>
  (builder, instruction) =>
    !instruction.list.length &&
    builder.complete(instruction.get("destination"), builder.learn(builder.callLeaf(helper), type), Flag.Owned);

export const TABLES: Rules = {
  BuildDict: buildEmpty(HELPER.makeDict, TYPES.dict),
  BuildSet: buildEmpty(HELPER.makeSet, TYPES.set),
  DictAdd: storeInDict,
  SetAdd(builder, instruction) {
    const [set, item] = instruction.sources.map((source) => builder.read(source));
    const type = !builder.level && plainKeyType(builder, item, instruction.get("itemType"));
    if (!type) return false;
    addElement(builder, builder.asType(set, TYPES.set), item, type);
    for (const operand of instruction.sources) builder.consume(operand);
  },
};
