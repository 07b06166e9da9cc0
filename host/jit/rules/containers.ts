// Subscripts, and building and taking apart tuples and lists.
import { LAYOUT } from "../../generated/layout.ts";
import { Level } from "../advice.ts";
import type { Builder } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Life, type Node, Type } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { isNumber } from "../machine.ts";
import { Load, Long, Store, Tag, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import { longField, makeTuple, wordField } from "../virtuals.ts";
import type { Walker } from "../walk.ts";
import { callSpecialMethod } from "./calls.ts";
import { buildGenerally, callHandler, callHarmlessSlot, type Rule, type Rules } from "./dispatch.ts";
import { fromWord, untag } from "./integers.ts";
import { loadFromDict, storeInDict } from "./tables.ts";
import { replaceAt } from "./variables.ts";
import { planCatch } from "./handlers.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, slot: SLOT } = LAYOUT;
const CHARACTER_SHIFT = 5;
/** A longer tuple or list is built by the handler, or by the interpreter. */
const MAX_BUILT = 32;

/** For an object whose type stores its length. */
export function lengthOf(builder: Builder, object: Node): Node {
  const type = builder.knownType(object);
  const isFixed = type === TYPES.str || type === TYPES.tuple || type === TYPES.bytes;
  if (isFixed && isNumber(object)) return builder.word(builder.heap.word(object.number + LENGTH));
  return wordField(builder, object, LENGTH, isFixed ? Place.Immutable : Place.Length);
}

/** The position that a key stands for, which may count from the end. */
function positionIn(builder: Builder, sequence: Node, key: Node): Node {
  const length = builder.pure(Word.widen, lengthOf(builder, sequence));
  let position = untag(builder, builder.asInt(key));
  if (key.high < 0) position = builder.pure(Long.add, position, length);
  else if (key.low < 0)
    position = builder.pure(
      Long.add,
      position,
      builder.pure(Long.and, length, builder.pure(Long.shiftRight, position, 63)),
    );
  builder.guard(
    isNumber(position) && isNumber(length)
      ? builder.word(Number(position.number >= 0 && position.number < length.number))
      : builder.pure(Long.below, position, length),
  );
  return builder.address(position);
}

/** The address of a list's item, as a base and an offset. */
function listItem(builder: Builder, list: Node, position: Node): [Node, number] {
  const items = wordField(builder, list, LAYOUT.list.items, Place.Items);
  return isNumber(position) && position.number < 2 ** 20
    ? [items, position.number * 8]
    : [builder.pure(Word.add, items, builder.pure(Word.shiftLeft, position, 3)), 0];
}

/** The static string of a character below 256. */
export function characterValue(builder: Builder, character: Node): Node {
  const value = builder.pure(
    Word.widen,
    builder.pure(Word.add, builder.pure(Word.shiftLeft, character, CHARACTER_SHIFT), ADDRESS.characters),
  );
  if (isNumber(value)) return builder.constant(value.number);
  [value.kind, value.life, value.unboxed] = [TYPES.str, Life.Immortal, character];
  return value;
}

/** An item of a list, a tuple, a narrow string, bytes or a bytearray, borrowed. Its position has been checked. */
export function itemAt(builder: Builder, sequence: Node, type: number, position: Node): Node {
  if (type === TYPES.list) return builder.load(Load.long, ...listItem(builder, sequence, position), Place.Item);
  if (type === TYPES.tuple && isNumber(position))
    return longField(builder, sequence, LAYOUT.tuple.items + position.number * 8, Place.Immutable);
  const address = builder.address(builder.tagged(sequence));
  if (type === TYPES.tuple)
    return builder.load(
      Load.long,
      builder.pure(Word.add, address, builder.pure(Word.shiftLeft, position, 3)),
      LAYOUT.tuple.items,
      Place.Immutable,
    );
  if (type === TYPES.bytearray)
    return fromWord(
      builder,
      builder.load(
        Load.byte,
        builder.pure(Word.add, wordField(builder, sequence, LAYOUT.buffer.data, Place.Items), position),
        0,
        Place.Item,
      ),
      256,
    );
  const byte = builder.load(
    Load.byte,
    builder.pure(Word.add, address, position),
    type === TYPES.str ? LAYOUT.str.data : LAYOUT.bytes.data,
    Place.Immutable,
  );
  return type === TYPES.str ? characterValue(builder, byte) : fromWord(builder, byte, 256);
}

export function makeRoom(builder: Builder, list: Node): void {
  // The capacity is negative during a sort.
  const capacity = wordField(builder, list, LAYOUT.list.capacity, Place.Volatile);
  const isFull = builder.not(builder.pure(Word.less, lengthOf(builder, list), capacity));
  builder.require(builder.callIf(isFull, builder.word(1), HELPER.tryGrowList, Type.Word, builder.address(list)));
  builder.forget(Place.Items);
}

export function putAtEnd(builder: Builder, list: Node, source: number): void {
  const length = lengthOf(builder, list);
  builder.put(...listItem(builder, list, length), builder.take(source));
  builder.forget(Place.Item);
  builder.store(Load.word, builder.address(list), LENGTH, Place.Length, builder.pure(Word.add, length, 1));
}

export function appendItem(builder: Builder, list: Node, source: number): void {
  builder.value(source);
  makeRoom(builder, list);
  putAtEnd(builder, list, source);
}

const SEQUENCES: number[] = [TYPES.list, TYPES.tuple, TYPES.str, TYPES.bytes, TYPES.bytearray];

/** The type of sequence that a subscript with an int is expected to be of, or 0. */
function sequenceType(builder: Builder, instruction: Instruction): number {
  if (
    builder.level ||
    builder.likelyType(builder.read(instruction.get("key")), instruction.get("keyType")) !== TYPES.int
  )
    return 0;
  const type = builder.likelyType(builder.read(instruction.get("container")), instruction.get("containerType"));
  return SEQUENCES.includes(type) ? type : 0;
}

/** Whether a subscript is expected to be of an array with an int. If so it checks that. */
function checkArray(builder: Builder, instruction: Instruction): boolean {
  const [container, key] = instruction.sources.map((source) => builder.read(source));
  const isExpected =
    !builder.level &&
    builder.likelyType(container, instruction.get("containerType")) === TYPES.array &&
    builder.likelyType(key, instruction.get("keyType")) === TYPES.int;
  return isExpected && !!builder.asType(container, TYPES.array) && !!builder.asInt(key);
}

/** For a subscript that has met several kinds of sequence, a wide string, or a position outside one. */
function loadFromAnySequence(walker: Walker, instruction: Instruction): void {
  const { builder } = walker;
  const { sources } = instruction;
  const operands = sources.map((source) => builder.value(source));
  const caught = planCatch(walker, TYPES.indexError, [instruction.get("key")]);
  const item = builder.call(HELPER.findSequenceItem, Type.Long, ...operands);
  const isOutside = builder.pure(Long.equal, item, ADDRESS.absent);
  walker.choose([
    [
      builder.both(builder.pure(Long.notEqual, item, 0), builder.not(isOutside)),
      () => builder.complete(instruction.get("destination"), item, Flag.Borrowed, ...sources),
    ],
    [caught ? isOutside : builder.word(0), () => caught?.()],
    [undefined, () => buildGenerally(builder, instruction, walker)],
  ]);
}

const loadItem: Rule = (builder, instruction, walker) => {
  const [destination, container, key] = [
    instruction.get("destination"),
    instruction.get("container"),
    instruction.get("key"),
  ];
  const type = sequenceType(builder, instruction);
  if (type) {
    const sequence = builder.asType(builder.read(container), type);
    if (type === TYPES.str)
      builder.guard(builder.not(builder.load(Load.byte, builder.address(sequence), LAYOUT.str.shift, Place.Immutable)));
    const item = itemAt(builder, sequence, type, positionIn(builder, sequence, builder.read(key)));
    return builder.complete(destination, item, Flag.Borrowed, container, key);
  }
  if (builder.level && SEQUENCES.slice(0, 3).includes(instruction.get("containerType")))
    return loadFromAnySequence(walker, instruction);
  if (checkArray(builder, instruction)) {
    const item = callHarmlessSlot(builder, TYPES.array, SLOT.getItem, builder.read(container), builder.read(key));
    return builder.complete(destination, item, Flag.Owned, container, key);
  }
  if (instruction.form === "LoadItemDict" && loadFromDict(walker, instruction)) return;
  return callSpecialMethod(walker, instruction, SLOT.getItem, [container, key]);
};

const loadSlice: Rule = (builder, instruction) => {
  const [container, ...bounds] = instruction.sources.map((source) => builder.read(source));
  const type = builder.level ? 0 : builder.likelyType(container, instruction.get("containerType"));
  if (type !== TYPES.str && type !== TYPES.list && type !== TYPES.tuple) return false;
  builder.tagged(builder.asType(container, type));
  for (const bound of bounds) {
    if (builder.knownType(bound) !== TYPES.int)
      builder.guard(builder.either(builder.pure(Tag.isInt, builder.tagged(bound)), builder.is(bound, ADDRESS.none)));
  }
  const part = builder.callLeaf(HELPER.takeSlice, ...instruction.sources.map((source) => builder.value(source)));
  builder.complete(instruction.get("destination"), builder.learn(part, type), Flag.Owned, ...instruction.sources);
};

const storeItem: Rule = (builder, instruction, walker) => {
  const [container, key, source] = [instruction.get("container"), instruction.get("key"), instruction.get("value")];
  const type = sequenceType(builder, instruction);
  if (type === TYPES.list || type === TYPES.bytearray) {
    const sequence = builder.asType(builder.read(container), type);
    const position = positionIn(builder, sequence, builder.read(key));
    const value = builder.value(source);
    if (type === TYPES.list) {
      replaceAt(builder, ...listItem(builder, sequence, position), Place.Item, source);
    } else {
      builder.guard(builder.pure(Long.below, builder.asInt(value), 512));
      builder.add(
        Store.byte,
        builder.pure(Word.add, wordField(builder, sequence, LAYOUT.buffer.data, Place.Items), position),
        builder.address(untag(builder, value)),
      );
      builder.forget(Place.Item);
    }
  } else if (checkArray(builder, instruction)) {
    const value = builder.value(source);
    builder.guard(builder.not(builder.pure(Tag.isObject, value)));
    callHarmlessSlot(builder, TYPES.array, SLOT.setItem, builder.read(container), builder.read(key), value);
    builder.forget(Place.Item);
  } else if (instruction.form === "StoreItemDict" && storeInDict(builder, instruction, walker)) {
    return;
  } else {
    return callSpecialMethod(walker, instruction, SLOT.setItem, [container, key, source]);
  }
  for (const operand of instruction.sources) builder.consume(operand);
};

/** Writes the destinations once every item is in hand, since writing one can free the sequence. */
function writeUnpacked(builder: Builder, instruction: Instruction, items: Held[], sequence?: Node): void {
  const first = builder.reserve(items);
  if (sequence) builder.release(sequence);
  builder.consume(instruction.get("iterable"));
  instruction.list.forEach((destination, index) => {
    const item = builder.get(first + index);
    builder.set(first + index, builder.spent, Flag.Owned);
    builder.assign(destination, item);
  });
  builder.vacate(first, first + items.length);
}

/** The type to read a sequence's items by, after the guards that allow it, or 0. */
function storedType(builder: Builder, sequence: Node, observed: number): number {
  const type = builder.likelyType(sequence, observed);
  const { heap } = builder;
  const isTuple =
    type &&
    heap.hasFlag(type, LAYOUT.flag.tuple) &&
    heap.slot(type, SLOT.iterate) === heap.slot(TYPES.tuple, SLOT.iterate);
  if (builder.level >= Level.General || (!isTuple && type !== TYPES.list)) return 0;
  builder.asType(sequence, type);
  return isTuple ? TYPES.tuple : type;
}

/** The address of the items of a value that must be exactly a list or a tuple. */
function itemsOfEither(builder: Builder, sequence: Node): Node {
  const isTuple = builder.pure(Word.equal, builder.typeOf(sequence), TYPES.tuple);
  builder.guard(builder.either(isTuple, builder.pure(Word.equal, builder.typeOf(sequence), TYPES.list)));
  return builder.select(
    isTuple,
    builder.pure(Word.add, builder.address(sequence), LAYOUT.tuple.items),
    wordField(builder, sequence, LAYOUT.list.items, Place.Items),
  );
}

const unpack: Rule = (builder, instruction) => {
  const { list } = instruction;
  const observed = instruction.get("iterableType");
  let sequence = builder.read(instruction.get("iterable"));
  const type = storedType(builder, sequence, observed);
  const isEither =
    builder.level === Level.Cautious &&
    (observed === TYPES.tuple || observed === TYPES.list) &&
    !builder.knownType(sequence);
  if (isEither) {
    const items = itemsOfEither(builder, sequence);
    builder.guard(builder.pure(Word.equal, lengthOf(builder, sequence), list.length));
    return writeUnpacked(
      builder,
      instruction,
      list.map((_, index) => borrowed(builder.load(Load.long, items, index * 8, Place.Item))),
    );
  }
  if (type) builder.guard(builder.pure(Word.equal, lengthOf(builder, sequence), list.length));
  else (sequence = callHandler(builder, instruction)).kind = TYPES.tuple;
  const items = list.map((_, index) => borrowed(itemAt(builder, sequence, type || TYPES.tuple, builder.word(index))));
  writeUnpacked(builder, instruction, items, type ? undefined : sequence);
};

const unpackStar: Rule = (builder, instruction) => {
  if (builder.level) builder.leave();
  const { list } = instruction;
  const before = instruction.get("before");
  const sequence = builder.value(instruction.get("iterable"));
  const items = itemsOfEither(builder, sequence);
  const rest = builder.pure(Word.subtract, lengthOf(builder, sequence), list.length - 1);
  builder.guard(builder.pure(Word.less, builder.word(-1), rest));
  const middle = builder.callLeaf(HELPER.makeListOf, builder.pure(Word.add, items, before * 8), rest);
  middle.kind = TYPES.list;
  const after = builder.pure(Word.add, items, builder.pure(Word.shiftLeft, rest, 3));
  const item = (index: number): Node =>
    builder.load(Load.long, index < before ? items : after, (index - Number(index > before)) * 8, Place.Item);
  writeUnpacked(
    builder,
    instruction,
    list.map((_, index) => (index === before ? owned(middle) : borrowed(item(index)))),
  );
};

export const CONTAINERS: Rules = {
  LoadItem: loadItem,
  LoadSlice: loadSlice,
  StoreItem: storeItem,
  Unpack: unpack,
  UnpackStar: unpackStar,
  BuildTuple(builder, instruction) {
    const { list } = instruction;
    if (!list.length || list.length > MAX_BUILT) return false;
    builder.complete(
      instruction.get("destination"),
      makeTuple(
        builder,
        list.map((source) => builder.move(source)),
      ),
      Flag.Owned,
    );
  },
  BuildList(builder, instruction) {
    const { list } = instruction;
    for (const source of list) builder.value(source);
    const made = builder.callLeaf(HELPER.makeList, builder.word(list.length));
    made.kind = TYPES.list;
    list.forEach((source, index) => builder.put(...listItem(builder, made, builder.word(index)), builder.take(source)));
    builder.complete(instruction.get("destination"), made, Flag.Owned);
  },
  ListAppend(builder, instruction) {
    appendItem(builder, builder.asType(builder.read(instruction.get("list")), TYPES.list), instruction.get("item"));
    builder.consume(instruction.get("list"));
  },
};
