// Dicts and sets, with keys that the core can find with no risk of running Python: see assembly/jit/tables.ts.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Kind, Life, type Node, Shape, Type } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { Load, Long, Tag, Word } from "../operations.ts";
import { Flag, Place } from "../state.ts";
import type { Walker } from "../walk.ts";
import { buildGenerally, type Rule, type Rules } from "./dispatch.ts";
import { replaceAt } from "./variables.ts";
import { planCatch } from "./handlers.ts";
import { anyType } from "./intrinsics.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, slot: SLOT, dict: DICT } = LAYOUT;
/** An instruction that has looked at its operands more often than this has often missed. */
const STEADY_ATTEMPTS = 4;

const PLAIN_TYPES: number[] = [TYPES.int, TYPES.str, TYPES.bytes, TYPES.float, TYPES.bool];

export const actsAsTuple = ({ heap }: Builder, type: number): boolean =>
  !!type && heap.hasFlag(type, LAYOUT.flag.actsAsTuple);

const usesDictSlot = ({ heap }: Builder, type: number, slot: number): boolean =>
  heap.slot(type, slot) === heap.slot(TYPES.dict, slot);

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
  return layOutTuple(builder, tuple.kind, items, start);
}

export function layOutTuple(builder: Builder, type: number, items: Node[], start = 0): Node {
  const base = builder.putAbove(start, [builder.long(type * 2 ** 32), builder.long(items.length), ...items]);
  return builder.pure(Word.widen, start ? builder.pure(Word.add, base, start) : base);
}

/** A helper's two operands for a key. A tuple that is only looked for is not allocated. */
function keyOperands(builder: Builder, key: Node, type: number, isKept = false): [Node, Node] {
  if (!actsAsTuple(builder, type)) return [builder.tagged(key), builder.word(0)];
  builder.asType(key, type);
  return [isKept ? builder.tagged(key) : lendTuple(builder, key), builder.word(1)];
}

/** Hashing a tuple is a step. This comes after the search, where that can still end in the handler. */
function spendOnKey(builder: Builder, type: number): void {
  if (actsAsTuple(builder, type)) builder.spendStep();
}

/** `keyOperands`, for a search that is going to count. */
function paidOperands(builder: Builder, key: Node, type: number, isKept = false): [Node, Node] {
  if (isKept) builder.tagged(key);
  spendOnKey(builder, type);
  return keyOperands(builder, key, type, isKept);
}

/** What `findPlainEntry` gives in place of an entry. */
const [NO_ENTRY, DECLINED] = [0, 1];

interface Search {
  /** The key, or the items of a tuple that has not been allocated. */
  readonly parts: Node[];
  readonly epoch: number;
  readonly entry: Node;
}

/** By dict. One holds for as long as no key can have been added or removed. */
const searches = new WeakMap<Node, Search[]>();

function partsOf({ state: { values } }: Builder, key: Node): Node[] {
  const isVirtual = key.shape === Shape.Virtual && values.includes(key);
  if (!isVirtual) return [key.shape === Shape.Virtual ? key.substitute! : key];
  return key.kind === TYPES.tuple ? values.slice(key.number, key.number + key.inputs!.length) : [key];
}

function earlierSearch(builder: Builder, dict: Node, key: Node): Node | undefined {
  const wanted = partsOf(builder, key);
  return searches
    .get(dict)
    ?.find(
      ({ parts, epoch, entry }) =>
        epoch === builder.state.epochs[Place.Length] &&
        builder.dominates(entry.block) &&
        parts.length === wanted.length &&
        parts.every((part, index) => part === wanted[index]),
    )?.entry;
}

/** The low bits of a key's hash as a dict folds it, and whether they are right. */
function quickHash(builder: Builder, key: Node, type: number): [hash: Node, isRight: Node] | undefined {
  if (type === TYPES.int) {
    const isSmall = key.low >= 0 && key.high < 2 ** 32 && builder.kindOf(key) === Kind.Int;
    const isRight = isSmall ? builder.word(1) : builder.pure(Long.equal, builder.pure(Long.and, key, 1 - 2 ** 33), 1);
    return [builder.address(key.unboxed && isSmall ? key.unboxed : builder.pure(Tag.toInt, key)), isRight];
  }
  // A string that has just been made has no hash, and is not the very key that the dict has.
  if (type !== TYPES.str || key.shape === Shape.Call) return undefined;
  const isText = builder.knownType(key) === type;
  const object = builder.isObject(key)
    ? builder.address(key)
    : builder.select(builder.pure(Tag.isObject, key), builder.address(key), builder.word(ADDRESS.none));
  const [low, high] = [0, 4].map((offset) => builder.load(Load.word, object, LAYOUT.str.hash + offset, Place.Volatile));
  const hasType = isText
    ? builder.word(1)
    : builder.pure(Word.equal, builder.load(Load.word, object, LAYOUT.object.type, Place.Type), type);
  return [
    builder.pure(Word.add, low, builder.pure(Word.multiply, high, DICT.foldFactor)),
    builder.both(hasType, builder.pure(Word.notEqual, low, 0)),
  ];
}

/** Tries the first slot of a search, where most end. Gives the entry or NO_ENTRY, and whether that settles it. */
function tryFirstSlot(builder: Builder, dict: Node, key: Node, hash: Node): [entry: Node, isSettled: Node] {
  const field = (offset: number): Node => builder.load(Load.word, builder.address(dict), offset, Place.Length);
  const entries = field(DICT.entries);
  // A dict with no table finds its one slot where the null object has its length of 0.
  const lastSlot = builder.select(entries, builder.pure(Word.subtract, entries, 4), builder.word(LENGTH));
  const distance = builder.pure(Word.shiftLeft, builder.pure(Word.and, hash, field(DICT.mask)), 2);
  const count = builder.load(Load.word, builder.pure(Word.subtract, lastSlot, distance), 0, Place.Volatile);
  const before = builder.pure(Word.subtract, entries, DICT.entrySize);
  const place = builder.pure(Word.add, before, builder.pure(Word.multiply, count, DICT.entrySize));
  const entry = builder.select(count, place, builder.word(NO_ENTRY));
  const isSame = builder.pure(Long.equal, builder.load(Load.long, entry, 0, Place.Volatile), key);
  return [entry, builder.either(builder.not(count), isSame)];
}

/** The address of a key's entry in what should be a dict, NO_ENTRY or DECLINED. */
function findEntry(builder: Builder, dict: Node, key: Node, type: number): Node {
  const earlier = earlierSearch(builder, dict, key);
  if (earlier) return earlier;
  const operands = keyOperands(builder, key, type);
  const quick = builder.knownType(dict) === TYPES.dict ? quickHash(builder, operands[0], type) : undefined;
  const [first, isSettled] = quick ? tryFirstSlot(builder, dict, operands[0], quick[0]) : [];
  const needsMore = quick && builder.not(builder.both(quick[1], isSettled!));
  const entry = builder.callIf(needsMore, first, HELPER.findPlainEntry, Type.Word, dict, ...operands);
  const search = { parts: partsOf(builder, key), epoch: builder.state.epochs[Place.Length], entry };
  if (!searches.get(dict)?.push(search)) searches.set(dict, [search]);
  return entry;
}

/** Whether there is an entry, after a check that the search was not declined. */
function isFound(builder: Builder, entry: Node, type: number): Node {
  builder.require(builder.pure(Word.notEqual, entry, DECLINED), builder.key);
  spendOnKey(builder, type);
  return builder.pure(Word.below, DECLINED, entry);
}

const valueIn = (builder: Builder, entry: Node): Node => builder.load(Load.long, entry, DICT.value, Place.Volatile);

/** A dict's value for a key, or else the fallback. Either is borrowed. */
export function findItem(builder: Builder, dict: Node, key: Node, type: number, fallback: Node): Node {
  const entry = findEntry(builder, dict, key, type);
  return builder.select(isFound(builder, entry, type), valueIn(builder, entry), fallback);
}

/** For a dict, a set or a frozenset. Gives undefined, with no effect, for any other container or key. */
export function isInTable(builder: Builder, instruction: Instruction, container: Node, key: Node): Node | undefined {
  const type = builder.likelyType(container, instruction.get("containerType"));
  const isSet = type === TYPES.set || type === TYPES.frozenSet;
  const isDict = !!type && [SLOT.contains, SLOT.getItem].every((slot) => usesDictSlot(builder, type, slot));
  const keyType = (isSet || isDict) && plainKeyType(builder, key, instruction.get("itemType"));
  if (!keyType) return undefined;
  const table = builder.asType(container, type);
  if (isDict) return isFound(builder, findEntry(builder, table, key, keyType), keyType);
  const found = builder.callLeaf(HELPER.findPlainElement, table, ...paidOperands(builder, key, keyType));
  return builder.pure(Long.notEqual, found, ADDRESS.absent);
}

/** Doing this again changes nothing, so it may come before a guard. */
export function addElement(builder: Builder, set: Node, key: Node, type: number): void {
  builder.callLeaf(HELPER.addPlainElement, set, ...paidOperands(builder, key, type, true));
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
  if (!type) return false;
  const dict = builder.value(container);
  const caught = instruction.get("containerType") === TYPES.dict && planCatch(walker, TYPES.keyError, [key]);
  if (!mayMiss) builder.asType(dict, TYPES.dict);
  const entry = findEntry(builder, dict, builder.read(key), type);
  const isThere = builder.pure(Word.below, DECLINED, entry);
  const found = (): void => {
    spendOnKey(builder, type);
    builder.complete(instruction.get("destination"), valueIn(builder, entry), Flag.Borrowed, container, key);
  };
  if (mayMiss || caught) {
    const isExact = builder.pure(Word.equal, anyType(builder, dict), TYPES.dict);
    const missed = (): void => (spendOnKey(builder, type), caught ? caught() : undefined);
    walker.choose([
      [isThere, found],
      [caught ? builder.both(isExact, builder.not(entry)) : builder.word(0), missed],
      [undefined, () => buildGenerally(builder, instruction, walker)],
    ]);
  } else {
    builder.guard(isThere);
    found();
  }
  return true;
}

/** For an instruction whose sources are a dict, a key and a value. Returns as `loadFromDict` does. */
export function storeInDict(builder: Builder, instruction: Instruction, walker: Walker): boolean {
  const [container, key, source] = instruction.sources;
  const type = !builder.level && plainKeyType(builder, builder.read(key), instruction.get("keyType"));
  if (!type) return false;
  const [dict, value] = [builder.value(container), builder.value(source)];
  const consumeAll = (): void => instruction.sources.forEach((operand) => builder.consume(operand));
  const byHelper = (): void => {
    const operands = paidOperands(builder, builder.read(key), type, true);
    builder.secure(Life.Stable);
    builder.callLeaf(HELPER.setPlainItem, dict, ...operands, value);
    builder.forget(Place.Length);
    builder.state.mayInterrupt = true;
    consumeAll();
  };
  const entry = builder.knownType(dict) === TYPES.dict && earlierSearch(builder, dict, builder.read(key));
  if (!entry) return (byHelper(), true);
  // The values of a dict that has a version may be variables, which are watched.
  const isFree = builder.not(builder.load(Load.word, builder.address(dict), DICT.version, Place.Volatile));
  const inPlace = (): void => {
    spendOnKey(builder, type);
    replaceAt(builder, entry, DICT.value, Place.Volatile, source);
    consumeAll();
  };
  walker.choose([
    [builder.both(builder.pure(Word.below, DECLINED, entry), isFree), inPlace],
    [undefined, byHelper],
  ]);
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
