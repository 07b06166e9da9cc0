// The natives that are trivial for their usual arguments, and have code of their own.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import { Kind, type Node, type Operation, Shape, Type } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { isNumber } from "../machine.ts";
import { Float, Load, Long, Tag, Word } from "../operations.ts";
import { borrowed, type Held, owned } from "../registers.ts";
import { Place } from "../state.ts";
import { longField, makeTuple, wordField } from "../virtuals.ts";
import { asNumber, finite, isNumeric } from "./arithmetic.ts";
import { makeComplex, partsOfComplex } from "./complex.ts";
import { truthOf } from "./conditions.ts";
import { appendItem, characterValue, itemAt, lengthOf } from "./containers.ts";
import * as integers from "./integers.ts";
import { compareNumbers, mayBeNumber } from "./large-integers.ts";
import { checkIterable, iterateBackwards, iterateRange, makeEnumerate, makeRange, makeZip } from "./loops.ts";
import { addElement, findItem, plainKeyType } from "./tables.ts";
import { isAmongCharacters } from "./text.ts";
import { present } from "./variables.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, flag: FLAG, slot: SLOT } = LAYOUT;

export interface Arguments {
  readonly self: Node;
  readonly sources: number[];
  readonly values: Node[];
  /** Those that they are expected to have, or 0. */
  readonly types: number[];
  /** What the cache saw of the first two. */
  readonly observed: number[];
}

/** Gives the result. Giving undefined, before any effect, asks for an ordinary call. */
type Intrinsic = (builder: Builder, given: Arguments) => Held | undefined;

function extreme(isLeast: boolean): Intrinsic {
  const bound = isLeast ? Math.min : Math.max;
  return (builder, { values, types: [type, ...others], observed }) => {
    const isMixed = (builder.level || !type || others[0] !== type) && observed.every(mayBeNumber);
    if (isMixed && values.length === 2) {
      const [x, y] = values.map((value) => builder.tagged(value));
      return borrowed(builder.select(compareNumbers(builder, isLeast ? SLOT.less : SLOT.greater, y, x), y, x));
    }
    if (!isNumeric(type) || others[0] !== type || others.some((other) => other && other !== type)) return undefined;
    const isInt = type === TYPES.int;
    const better = (x: Node, y: Node): Node => {
      const result = builder.select(
        builder.pure(isInt ? Long.less : Float.less, isLeast ? y : x, isLeast ? x : y),
        y,
        x,
      );
      return isInt && result !== x && result !== y
        ? integers.bounded(builder, result, bound(x.low, y.low), bound(x.high, y.high))
        : result;
    };
    return owned(values.map((value) => (isInt ? builder.asInt(value) : builder.asFloat(value))).reduce(better));
  };
}

const onFloat =
  (compute: (builder: Builder, number: Node) => Node): Intrinsic =>
  (builder, { values: [value], types: [type] }) =>
    isNumeric(type) ? owned(compute(builder, asNumber(builder, value, type === TYPES.float ? type : 0))) : undefined;

/** One whose result is finite unless the real function has something to say. */
const byHelper = (helper: number): Intrinsic =>
  onFloat((builder, number) => finite(builder, builder.call(helper, Type.Float, number)));

function truncate(builder: Builder, number: Node): Node {
  builder.guard(builder.pure(Float.less, builder.pure(Float.absolute, number), 2 ** 62));
  return integers.tag(builder, builder.pure(Float.truncate, number));
}

const zip: Intrinsic = (builder, { sources, values, types }) =>
  values.every((value, index) => checkIterable(builder, value, types[index]))
    ? owned(makeZip(builder, sources))
    : undefined;

/** For a character that was taken from a string. The pattern is right for ASCII. */
const characterTest =
  (pattern: RegExp): Intrinsic =>
  (builder, { self }) => {
    if (!self.unboxed || builder.level) return undefined;
    const codes = [...Array(128).keys()].filter((code) => pattern.test(String.fromCharCode(code)));
    return owned(builder.boolean(isAmongCharacters(builder, self.unboxed, codes, 128)));
  };

const rounding = (operation: Operation): Intrinsic =>
  onFloat((builder, number) => truncate(builder, builder.pure(operation, number)));

/** The type of any value. */
export function anyType(builder: Builder, value: Node): Node {
  const known = builder.knownType(value);
  if (known || builder.isObject(value)) return known ? builder.word(known) : builder.typeOf(value);
  const isObject = builder.pure(Tag.isObject, value);
  const type = builder.load(
    Load.word,
    builder.select(isObject, builder.address(value), builder.word(ADDRESS.none)),
    LAYOUT.object.type,
    Place.Type,
  );
  return builder.select(
    isObject,
    type,
    builder.select(builder.pure(Tag.isInt, value), builder.word(TYPES.int), builder.word(TYPES.float)),
  );
}

export const slotOf = (builder: Builder, value: Node, slot: number): Node =>
  builder.load(Load.word, anyType(builder, value), LAYOUT.type.slots + slot * 4, Place.Type);

const KIND_FLAGS = new Map<number, number>(
  (["int", "float", "str", "list", "tuple", "dict"] as const).map((name) => [TYPES[name], FLAG[name]]),
);

/** `observed` is the type that the subject is likely to have, or 0. */
export function isInstance(builder: Builder, subject: Node, classes: Node, observed = 0): Node {
  if (classes.shape === Shape.Virtual && classes.kind === TYPES.tuple) {
    const items = classes
      .inputs!.slice(1)
      .map((_, index) => itemAt(builder, classes, TYPES.tuple, builder.word(index)));
    if (items.every(isNumber))
      return items.reduce(
        (any, each) => builder.either(any, isInstance(builder, subject, each, observed)),
        builder.word(0),
      );
  }
  const isClass = isNumber(classes) && classes.kind === TYPES.type;
  const known = isClass ? builder.knownType(subject) : 0;
  const settled = known ? builder.heap.ask(HELPER.quickIsSubclass, known, BigInt(classes.number)) : 2;
  if (settled < 2) return builder.word(settled);
  const type = anyType(builder, subject);
  const flag = isClass ? KIND_FLAGS.get(classes.number) : undefined;
  const flags = (): Node => builder.load(Load.word, type, LAYOUT.type.flags, Place.Type);
  let isSure = flag
    ? builder.pure(Word.notEqual, builder.pure(Word.and, flags(), flag), 0)
    : builder.pure(Long.equal, builder.pure(Word.widen, type), builder.tagged(classes));
  // A built-in type derives from no class, and tells no lies about its own.
  let mayBe =
    flag || (isClass && classes.number > ADDRESS.heap) ? builder.pure(Word.below, ADDRESS.heap, type) : builder.word(1);
  const usual = isClass && observed > ADDRESS.heap && observed !== classes.number ? observed : 0;
  const usualAnswer = usual ? builder.heap.ask(HELPER.quickIsSubclass, usual, BigInt(classes.number)) : 2;
  if (usualAnswer === 1) isSure = builder.either(isSure, builder.pure(Word.equal, type, usual));
  if (usualAnswer === 0) mayBe = builder.both(mayBe, builder.pure(Word.notEqual, type, usual));
  const answer = builder.callIf(
    builder.both(builder.not(isSure), mayBe),
    isSure,
    HELPER.quickIsSubclass,
    Type.Word,
    type,
    builder.tagged(classes),
  );
  builder.guard(builder.pure(Word.below, answer, 2));
  return answer;
}

/** The real one looks in the frame, which compiled code would have to make. */
function makeSuper(builder: Builder): Held | undefined {
  const { heap, state, activation } = builder;
  const { code, base } = activation;
  const names = heap.items(code.field("localNames")).map((name) => heap.text(name));
  const index = names.indexOf("__class__", code.firstFree);
  const isInCell = code.instructions.some(
    (each) => each.family.name === "MakeCell" && !code.registerOf(each.get("local")),
  );
  if (builder.level || index < 0 || isInCell || !code.field("argumentCount")) return undefined;
  const owner = present(builder, builder.tagged(state.values[base]));
  const cell = builder.asType(state.values[base + index], TYPES.cell);
  const start = present(builder, builder.tagged(longField(builder, cell, LAYOUT.cell.contents, Place.Cell)));
  return owned(builder.learn(builder.callLeaf(HELPER.makeSuper, start, owner), TYPES.super));
}

/** By name, and then by the number of arguments. */
export const INTRINSICS: Partial<Record<string, Intrinsic>> = {
  "builtins.len/1"(builder, { values: [subject], types: [type] }) {
    if (type === TYPES.range && subject.shape === Shape.Virtual)
      return owned(longField(builder, subject, LAYOUT.range.length, Place.Immutable));
    if (type && !builder.heap.hasFlag(type, FLAG.storesLength) && type !== TYPES.bytearray) return undefined;
    if (type) builder.asType(subject, type);
    else
      builder.guard(
        builder.pure(
          Word.and,
          builder.load(Load.word, builder.typeOf(subject), LAYOUT.type.flags, Place.Type),
          FLAG.storesLength,
        ),
      );
    return owned(integers.fromWord(builder, lengthOf(builder, subject)));
  },
  "builtins.isinstance/2"(builder, { values: [subject, classes], types: [type], observed }) {
    // A metaclass, such as that of an ABC, has to be asked about all but the class itself.
    const isPlain = observed[1] < ADDRESS.heap || (isNumber(classes) && classes.number === type);
    return isPlain ? owned(builder.boolean(isInstance(builder, subject, classes, type))) : undefined;
  },
  "super/0": makeSuper,
  "complex/2": (builder, { values: [real, imaginary], types }) =>
    types.every(isNumeric)
      ? owned(makeComplex(builder, asNumber(builder, real, types[0]), asNumber(builder, imaginary, types[1])))
      : undefined,
  "math.gcd/2": (builder, { values, types }) =>
    types.every((type) => type === TYPES.int)
      ? owned(builder.callLeaf(HELPER.commonDivisor, ...values.map((value) => builder.asInt(value))))
      : undefined,
  "type/1"(builder, { values: [value] }) {
    const type = anyType(builder, value);
    return borrowed(
      isNumber(type) ? builder.constant(type.number) : builder.learn(builder.pure(Word.widen, type), Kind.Object),
    );
  },
  "builtins.abs/1"(builder, { values: [value], types: [type] }) {
    if (type === TYPES.complex)
      return owned(finite(builder, builder.call(HELPER.hypotenuse, Type.Float, ...partsOfComplex(builder, value))));
    if (type !== TYPES.int)
      return type === TYPES.float ? owned(builder.pure(Float.absolute, builder.asFloat(value))) : undefined;
    if (builder.asInt(value).low >= 0) return owned(value);
    const negated = integers.subtract(builder, builder.constant(1), value);
    const result = builder.select(builder.pure(Long.less, value, 0), negated, value);
    return owned(
      result === value || result === negated
        ? result
        : integers.bounded(builder, result, 0, Math.max(-value.low, value.high)),
    );
  },
  "builtins.min/2": extreme(true),
  "builtins.max/2": extreme(false),
  "builtins.min/3": extreme(true),
  "builtins.max/3": extreme(false),
  "builtins.divmod/2"(builder, { values, types }) {
    if (types.some((type) => type !== TYPES.int)) return undefined;
    const [left, right] = values.map((value) => builder.asInt(value));
    return owned(
      makeTuple(
        builder,
        [integers.floorDivide(builder, left, right), integers.remainder(builder, left, right)].map(owned),
      ),
    );
  },
  "builtins.ord/1"(builder, { values: [value], types: [type] }) {
    if (type !== TYPES.str) return undefined;
    if (value.unboxed) return owned(integers.fromWord(builder, value.unboxed, 256));
    const text = builder.address(builder.asType(value, type));
    builder.guard(builder.pure(Word.equal, lengthOf(builder, value), 1));
    builder.guard(builder.not(builder.load(Load.byte, text, LAYOUT.str.shift, Place.Immutable)));
    return owned(integers.fromWord(builder, builder.load(Load.byte, text, LAYOUT.str.data, Place.Immutable), 256));
  },
  "builtins.chr/1"(builder, { values: [value], types: [type] }) {
    if (type !== TYPES.int) return undefined;
    builder.guard(builder.pure(Long.below, builder.asInt(value), 512));
    return borrowed(characterValue(builder, builder.address(integers.untag(builder, value))));
  },
  "int/1": (builder, given) =>
    given.types[0] === TYPES.int ? owned(builder.asInt(given.values[0])) : onFloat(truncate)(builder, given),
  "float/1": onFloat((_, number) => number),
  "bool/1"(builder, { values: [value], types: [type] }) {
    const truth = type ? truthOf(builder, value, type) : undefined;
    return truth && owned(builder.boolean(truth));
  },
  "builtins.round/1": rounding(Float.nearest),
  "math.floor/1": rounding(Float.floor),
  "math.ceil/1": rounding(Float.ceiling),
  "math.fabs/1": onFloat((builder, number) => builder.pure(Float.absolute, number)),
  "math.sqrt/1": onFloat((builder, number) => {
    builder.guard(builder.pure(Float.greaterOrEqual, number, 0));
    return builder.pure(Float.squareRoot, number);
  }),
  "math.sin/1": byHelper(HELPER.sine),
  "math.cos/1": byHelper(HELPER.cosine),
  "math.exp/1": byHelper(HELPER.exponential),
  "math.log/1": byHelper(HELPER.naturalLogarithm),
  ...Object.fromEntries(
    [1, 2, 3].map((count): [string, Intrinsic] => [
      `range/${count}`,
      (builder, { values, types }) => {
        if (types.slice(0, 2).some((type) => type && type !== TYPES.int)) return undefined;
        const [start, stop, step = builder.constant(3)] = count === 1 ? [builder.constant(1), ...values] : values;
        return owned(makeRange(builder, start, stop, step));
      },
    ]),
  ),
  "reversed/1"(builder, { sources, values: [value], types: [type] }) {
    if (value.shape === Shape.Virtual && type === TYPES.range) return owned(iterateRange(builder, value, true));
    if (type !== TYPES.list) return undefined;
    builder.asType(value, type);
    return owned(iterateBackwards(builder, sources[0]));
  },
  "builtins.callable/1": (builder, { values: [value] }) =>
    owned(builder.boolean(builder.pure(Word.notEqual, slotOf(builder, value, SLOT.call), 0))),
  "str/1": (builder, { values: [value], types: [type] }) =>
    type === TYPES.int
      ? owned(builder.learn(builder.callLeaf(HELPER.formatTaggedInt, builder.asInt(value)), TYPES.str))
      : undefined,
  "set/0": (builder) => owned(builder.learn(builder.callLeaf(HELPER.makeSet), TYPES.set)),
  "dict/0": (builder) => owned(builder.learn(builder.callLeaf(HELPER.makeDict), TYPES.dict)),
  ...Object.fromEntries(
    [1, 2].map((count): [string, Intrinsic] => [
      `enumerate/${count}`,
      (builder, { sources, values: [value, start = builder.constant(1)], types }) => {
        if ((count > 1 && types[1] !== TYPES.int) || !checkIterable(builder, value, types[0])) return undefined;
        builder.guard(integers.isWithin(builder, builder.asInt(start), 30));
        return owned(makeEnumerate(builder, sources[0], start));
      },
    ]),
  ),
  "zip/2": zip,
  "zip/3": zip,
  "str.isalpha/0": characterTest(/[a-z]/i),
  "str.isalnum/0": characterTest(/[a-z\d]/i),
  "str.isdigit/0": characterTest(/\d/),
  "str.islower/0": characterTest(/[a-z]/),
  "str.isupper/0": characterTest(/[A-Z]/),
  // eslint-disable-next-line no-control-regex
  "str.isspace/0": characterTest(/[\s\x1c-\x1f]/),
  "set.add/1"(builder, { self, values: [key], types }) {
    const type = !builder.level && plainKeyType(builder, key, types[0]);
    if (!type) return undefined;
    addElement(builder, self, key, type);
    return owned(builder.constant(ADDRESS.none));
  },
  "list.append/1"(builder, { self, sources }) {
    appendItem(builder, self, sources[0]);
    return owned(builder.constant(ADDRESS.none));
  },
  "list.pop/0"(builder, { self }) {
    const length = lengthOf(builder, self);
    builder.guard(length);
    // Below a quarter full, the real method gives memory back.
    const roomiest = builder.pure(Word.add, builder.pure(Word.shiftLeft, length, 2), 256);
    builder.require(builder.pure(Word.below, wordField(builder, self, LAYOUT.list.capacity, Place.Volatile), roomiest));
    const last = builder.pure(Word.subtract, length, 1);
    const item = itemAt(builder, self, TYPES.list, last);
    builder.store(Load.word, builder.address(self), LENGTH, Place.Length, last);
    return owned(item);
  },
  ...Object.fromEntries(
    [1, 2].map((count): [string, Intrinsic] => [
      `dict.get/${count}`,
      (builder, { self, values, types }) => {
        const type = !builder.level && plainKeyType(builder, values[0], types[0]);
        if (!type) return undefined;
        const fallback = builder.tagged(values[1] ?? builder.constant(ADDRESS.none));
        return borrowed(findItem(builder, self, values[0], type, fallback));
      },
    ]),
  ),
};
