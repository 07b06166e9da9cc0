// Jumps, iterators and `for`. An iterator that compiled code makes for itself is virtual, so it lives in registers.
import { LAYOUT } from "../../generated/layout.ts";
import { Level } from "../advice.ts";
import { type Builder, UNREACHABLE } from "../builder.ts";
import type { Instruction } from "../code.ts";
import { Life, type Node, Shape, Type } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Load, Long, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Flag, Place } from "../state.ts";
import {
  blueprint,
  type Field,
  fieldIndex,
  longField,
  makeTuple,
  makeVirtual,
  raw,
  setRawField,
  valueField,
} from "../virtuals.ts";
import type { Walker } from "../walk.ts";
import { canInlineSlot, inlineSlot } from "./calls.ts";
import { itemAt, lengthOf } from "./containers.ts";
import { callHandler, callSlot, hasNativeSlot, type Rule, type Rules } from "./dispatch.ts";
import { bounded, isWithin, tag, untag } from "./integers.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, form: FORM, slot: SLOT } = LAYOUT;
const { range: RANGE, rangeIterator: COUNTER, iterator: ITERATOR, enumerate: ENUMERATE, zip: ZIP } = LAYOUT;
/** A range is taken to have no more bits than this, which spares arithmetic on its items from checks. */
const USUAL_BITS = 30;
const MOST_BITS = 60;

const advancing = (offset: number, form: number = FORM.long): Field => ({ offset, form, advances: true });
const pointerTo = (offset: number): Field => ({ offset, form: FORM.pointer });
const ITERATOR_TYPES = new Map<number, number>([
  [TYPES.list, TYPES.listIterator],
  [TYPES.tuple, TYPES.tupleIterator],
  [TYPES.str, TYPES.asciiIterator],
  [TYPES.bytes, TYPES.bytesIterator],
  [TYPES.bytearray, TYPES.bytearrayIterator],
]);
const SEQUENCE_TYPES = new Map([...ITERATOR_TYPES].map(([sequence, iterator]) => [iterator, sequence]));
SEQUENCE_TYPES.set(TYPES.listReverseIterator, TYPES.list);
const TABLE_ITERATORS: number[] = [
  TYPES.setIterator,
  TYPES.dictKeyIterator,
  TYPES.dictValueIterator,
  TYPES.dictItemIterator,
];

const OWN_ITERATORS: number[] = [
  TYPES.generator,
  TYPES.enumerate,
  TYPES.zip,
  TYPES.rangeIterator,
  TYPES.listReverseIterator,
];

const isContainer = ({ heap }: Builder, type: number): boolean => heap.hasFlag(type, LAYOUT.flag.container);

/** Checks the ints that `range` is given, and makes it. */
export function makeRange(builder: Builder, start: Node, stop: Node, step: Node): Node {
  const bits = builder.level ? MOST_BITS : USUAL_BITS;
  for (const bound of [start, stop, step]) builder.guard(isWithin(builder, builder.asInt(bound), bits));
  const isDownward = step.high < 0;
  if (!isDownward && step.low < 1) builder.guard(builder.pure(Long.greater, step, 1));
  const [from, to] = (isDownward ? [stop, start] : [start, stop]).map((bound) => untag(builder, bound));
  const stride = isDownward ? builder.pure(Long.subtract, 0, untag(builder, step)) : untag(builder, step);
  const span = builder.pure(Long.subtract, to, from);
  let length = builder.select(builder.pure(Long.greater, span, 0), span, builder.long(0));
  if (!isNumber(stride) || stride.number !== 1)
    length = builder.pure(Long.divide, builder.pure(Long.add, length, builder.pure(Long.subtract, stride, 1)), stride);
  const fields = [RANGE.start, RANGE.stop, RANGE.step, RANGE.length].map(valueField);
  const range = makeVirtual(
    builder,
    blueprint(TYPES.range, RANGE.length + 8, fields, isContainer(builder, TYPES.range)),
    [start, stop, step, tag(builder, length, 0)].map(owned),
  );
  range.low = Math.max(isDownward ? stop.low + 1 : start.low, -(2 ** bits));
  range.high = Math.min(isDownward ? start.high : stop.high, 2 ** bits);
  return range;
}

export function iterateRange(builder: Builder, range: Node, isReversed = false): Node {
  const field = (offset: number): Node => untag(builder, longField(builder, range, offset, Place.Immutable));
  let [first, step] = [field(RANGE.start), field(RANGE.step)];
  if (isReversed) {
    first = builder.pure(
      Long.add,
      first,
      builder.pure(Long.multiply, builder.pure(Long.subtract, field(RANGE.length), 1), step),
    );
    step = builder.pure(Long.subtract, 0, step);
  }
  const fields = [advancing(COUNTER.current), { offset: COUNTER.step, form: FORM.long }, advancing(COUNTER.remaining)];
  const contents = [first, step, field(RANGE.length)].map((each) => raw(builder, each));
  const iterator = makeVirtual(builder, blueprint(TYPES.rangeIterator, COUNTER.remaining + 8, fields, false), contents);
  [iterator.low, iterator.high] = [range.low, range.high];
  return iterator;
}

/** Checks that `iterate` can be used on a value. Gives false, with no effect, if that is not to be expected. */
export function checkIterable(builder: Builder, value: Node, observed: number): boolean {
  const type = builder.level ? 0 : builder.likelyType(value, observed);
  if (!ITERATOR_TYPES.has(type)) return value.shape === Shape.Virtual && type === TYPES.range;
  builder.asType(builder.tagged(value), type);
  if (type === TYPES.str)
    builder.guard(builder.load(Load.byte, builder.address(value), LAYOUT.str.isAscii, Place.Immutable));
  return true;
}

/** A virtual iterator over a source, which this may consume. */
export function iterate(builder: Builder, source: number): Node {
  const type = builder.knownType(builder.read(source));
  if (type === TYPES.range) return iterateRange(builder, builder.read(source));
  return iterateFrom(builder, source, ITERATOR_TYPES.get(type)!, 0);
}

function iterateFrom(builder: Builder, source: number, type: number, index: Node | number): Node {
  const plan = blueprint(type, ITERATOR.index + 8, [valueField(ITERATOR.sequence), advancing(ITERATOR.index)]);
  return makeVirtual(builder, plan, [builder.move(source), raw(builder, index)]);
}

/** For a source that has been checked to be a list. */
export function iterateBackwards(builder: Builder, source: number): Node {
  const last = builder.pure(Long.subtract, builder.pure(Word.widen, lengthOf(builder, builder.read(source))), 1);
  return iterateFrom(builder, source, TYPES.listReverseIterator, last);
}

export function makeEnumerate(builder: Builder, source: number, start: Node): Node {
  const fields = [valueField(ENUMERATE.source), advancing(ENUMERATE.index, FORM.value), pointerTo(ENUMERATE.pair)];
  const plan = blueprint(TYPES.enumerate, LAYOUT.constant.enumerateSize, fields);
  const made = makeVirtual(builder, plan, [owned(iterate(builder, source)), owned(start), owned(builder.nothing)]);
  made.low = Math.max(start.low, -(2 ** USUAL_BITS));
  return made;
}

export function makeZip(builder: Builder, sources: number[]): Node {
  const iterators = makeTuple(
    builder,
    sources.map((source) => owned(iterate(builder, source))),
  );
  const row = makeTuple(
    builder,
    sources.map(() => owned(builder.constant(ADDRESS.none))),
  );
  const fields = [
    pointerTo(ZIP.sources),
    pointerTo(ZIP.row),
    valueField(ZIP.callable),
    { offset: ZIP.isStrict, form: FORM.word },
  ];
  return makeVirtual(builder, blueprint(TYPES.zip, LAYOUT.constant.zipSize, fields), [
    owned(iterators),
    owned(row),
    owned(builder.nothing),
    raw(builder, 0),
  ]);
}

/**
 * Builds the part of a step that can leave or end the loop, and gives what builds the rest. One inside another
 * iterator spends the steps that the core's would.
 */
function step(
  builder: Builder,
  iterator: Node,
  type: number,
  endIf: (condition: Node) => void,
  isInner = false,
): () => Held {
  const field = (offset: number): Node => longField(builder, iterator, offset, Place.Iterator);
  const advance = (offset: number, change: Node | number): void =>
    setRawField(builder, iterator, offset, Place.Iterator, builder.pure(Long.add, field(offset), change));
  if (type === TYPES.rangeIterator) {
    endIf(builder.pure(Long.equal, field(COUNTER.remaining), 0));
    if (isInner) builder.spendStep();
    return () => {
      const item = tag(builder, field(COUNTER.current), iterator.low, iterator.high);
      advance(COUNTER.current, field(COUNTER.step));
      advance(COUNTER.remaining, -1);
      return owned(item);
    };
  }
  if (type === TYPES.enumerate) {
    const source = field(ENUMERATE.source);
    const take = step(builder, source, source.kind, endIf, true);
    return () => {
      const count = bounded(builder, field(ENUMERATE.index), iterator.low, 2 ** MOST_BITS);
      const index = fieldIndex(builder, iterator, ENUMERATE.index);
      builder.set(index, bounded(builder, builder.pure(Long.add, count, 2)), Flag.Owned);
      builder.flush(index);
      return owned(makeTuple(builder, [owned(count), take()]));
    };
  }
  if (type === TYPES.zip) {
    const sources = field(ZIP.sources);
    const inner = sources.inputs!.slice(1);
    const takes = inner.map((source) => step(builder, source, source.kind, endIf, true));
    return () =>
      owned(
        makeTuple(
          builder,
          takes.map((take) => take()),
        ),
      );
  }
  const sequenceType = SEQUENCE_TYPES.get(type)!;
  if (isInner && sequenceType !== TYPES.list && sequenceType !== TYPES.tuple) builder.spendStep();
  // An exhausted iterator's sequence is address 0, which reads as empty.
  const sequence = builder.learn(field(ITERATOR.sequence), sequenceType);
  endIf(
    builder.not(builder.pure(Long.below, field(ITERATOR.index), builder.pure(Word.widen, lengthOf(builder, sequence)))),
  );
  return () => {
    const item = itemAt(builder, sequence, sequenceType, builder.address(field(ITERATOR.index)));
    advance(ITERATOR.index, type === TYPES.listReverseIterator ? -1 : 1);
    return borrowed(item);
  };
}

function stepTable(builder: Builder, iterator: Node, type: number, endIf: (condition: Node) => void): Held {
  const entry = builder.call(
    type === TYPES.setIterator ? HELPER.nextSetEntry : HELPER.nextDictEntry,
    Type.Word,
    builder.address(iterator),
  );
  builder.require(builder.pure(Word.notEqual, entry, 1));
  endIf(builder.not(entry));
  const part = (offset: number): Held => borrowed(builder.load(Load.long, entry, offset, Place.Volatile));
  return type === TYPES.dictItemIterator
    ? owned(makeTuple(builder, [part(0), part(8)]))
    : part(type === TYPES.dictValueIterator ? 8 : 0);
}

/** Gives the next item of an iterator that has no code of its own here, or ABSENT. */
function callNext(builder: Builder, instruction: Instruction, iterator: Node, type: number): Node {
  if (!hasNativeSlot(builder, type, SLOT.next)) return callHandler(builder, instruction);
  builder.asType(iterator, type);
  if (type === TYPES.generator) {
    builder.prepareToCall();
    return builder.callOut(HELPER.resumeGenerator, iterator);
  }
  builder.spendStep();
  return callSlot(builder, builder.heap.slot(type, SLOT.next), SLOT.next, iterator);
}

/** Whether a `for` has had several kinds of iterable. One failure then settles both of its instructions. */
function isUnsettled({ activation, advice }: Builder, header: Instruction): boolean {
  const start = activation.code.instructions[header.target - 2];
  return start?.family.name === "GetIterator" && advice.levels.has(start.address) && header.attempts > 1;
}

const forNext: Rule = (builder, instruction, walker) => {
  if (instruction.loop?.header !== instruction.index) builder.leave();
  const iterator = builder.read(instruction.get("iterator"));
  const observed = instruction.get("iteratorType");
  if (iterator.shape === Shape.Virtual || !(builder.level || isUnsettled(builder, instruction)))
    return advanceAs(walker, instruction, builder.likelyType(iterator, observed));
  // Lists and tuples often take turns.
  const usual = observed === TYPES.listIterator || observed === TYPES.tupleIterator;
  const types = usual && builder.level < Level.General ? [TYPES.listIterator, TYPES.tupleIterator, 0] : [0];
  walker.choose(
    types.map((type) => [
      type ? builder.pure(Word.equal, builder.typeOf(iterator), type) : undefined,
      () => advanceAs(walker, instruction, type),
    ]),
  );
};

/** Builds a `ForNext` for an iterator that is expected to have this type, or with 0 any. */
function advanceAs(walker: Walker, instruction: Instruction, type: number): void {
  const { builder } = walker;
  const operand = instruction.get("iterator");
  const iterator = builder.read(operand);
  const isVirtual = iterator.shape === Shape.Virtual;
  const isStored = SEQUENCE_TYPES.has(type) || TABLE_ITERATORS.includes(type);
  const isBuilt =
    isStored || type === TYPES.rangeIterator || (isVirtual && (type === TYPES.enumerate || type === TYPES.zip));
  const endIf = (condition: Node): void => {
    walker.jump(instruction.index + 1, condition, () => {
      if (isStored && !isVirtual) {
        builder.secure(Life.Stable);
        builder.callIf(
          builder.pure(Word.notEqual, builder.load(Load.word, builder.address(iterator), 0, Place.Volatile), 1),
          undefined,
          HELPER.finishIterator,
          Type.Void,
          iterator,
        );
        builder.forget(Place.Iterator);
      }
      builder.consume(operand | 1);
    });
    if (!builder.isReachable) throw UNREACHABLE;
  };
  if (canInlineSlot(walker, type, SLOT.next)) {
    builder.asType(iterator, type);
    builder.spendStep();
    // Such an iterator ends by raising, which is the interpreter's work.
    if (!inlineSlot(walker, type, [iterator], { slot: SLOT.next }, instruction.get("destination"))) builder.fail();
    return;
  }
  let item: Held;
  if (isBuilt) {
    builder.asType(iterator, type);
    builder.spendStep();
    item = TABLE_ITERATORS.includes(type)
      ? stepTable(builder, iterator, type, endIf)
      : step(builder, iterator, type, endIf)();
  } else {
    item = owned(callNext(builder, instruction, iterator, type));
    endIf(builder.pure(Long.equal, item.value, ADDRESS.absent));
  }
  builder.complete(instruction.get("destination"), item.value, item.flag);
}

const getIterator: Rule = (builder, instruction) => {
  const [destination, source] = [instruction.get("destination"), instruction.get("iterable")];
  const value = builder.read(source);
  if (checkIterable(builder, value, instruction.get("iterableType")))
    return builder.complete(destination, iterate(builder, source), Flag.Owned, source);
  const type = builder.likelyType(value, instruction.get("iterableType"));
  if (!OWN_ITERATORS.includes(type)) return false;
  builder.asType(value, type);
  builder.assign(destination, builder.move(source));
};

export const LOOPS: Rules = {
  Jump: (builder, { target, index }, walker) => (target > index ? walker.jump(target) : builder.leave()),
  Loop: (_, instruction, walker) => walker.goBack(instruction),
  GetIterator: getIterator,
  ForNext: forNext,
};
