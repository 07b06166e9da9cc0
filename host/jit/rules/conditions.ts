// Truth, identity, comparison and membership, as values and as jumps.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import type { FieldName, Instruction } from "../code.ts";
import { Kind, type Node, Shape, Type } from "../graph.ts";
import { LENGTH } from "../heap.ts";
import { isNumber } from "../machine.ts";
import { Float, FLOAT_COMPARISONS, INT_COMPARISONS, Load, Long, Word } from "../operations.ts";
import { Flag, Place } from "../state.ts";
import { areLarge, asAnyNumber, asNumber, isNumeric, operandTypes } from "./arithmetic.ts";
import { inlineSlot } from "./calls.ts";
import type { Special } from "./functions.ts";
import type { Walker } from "../walk.ts";
import { lengthOf } from "./containers.ts";
import { callHarmlessSlot, type Rule, type Rules } from "./dispatch.ts";
import { asAnyInt, compareNumbers, mayBeLarge, mayBeNumber } from "./large-integers.ts";
import { actsAsTuple, isInTable, lendTuple } from "./tables.ts";
import { isAmongCharacters } from "./text.ts";

const { address: ADDRESS, types: TYPES, helper: HELPER, slot: SLOT, str: STR } = LAYOUT;
const [EQUAL, NOT_EQUAL] = [2, 3];
/** By operator: the one that means the same with the operands swapped. */
const MIRRORED = [4, 5, EQUAL, NOT_EQUAL, 0, 1];
/** A constant with more items than this is searched by the handler. */
const MAX_COMPARED = 10;

/** Gives a condition, or undefined with no effect. */
type Test = (builder: Builder, instruction: Instruction) => Node | undefined;

export function truthOf(builder: Builder, value: Node, observed: number): Node | undefined {
  const { heap } = builder;
  const known = builder.knownType(value);
  const type = builder.likelyType(value, observed);
  if (known === TYPES.none) return builder.word(0);
  if (known === TYPES.bool) return value.unboxed ?? builder.is(value, ADDRESS.true);
  if (!known && !builder.level && mayBeLarge(builder, [value], [observed]))
    return builder.pure(Long.notEqual, asAnyInt(builder, value), 1);
  if (type === TYPES.float) return builder.pure(Float.notEqual, builder.asFloat(value), 0);
  if (type === TYPES.int) return builder.pure(Long.notEqual, builder.asInt(value), 1);
  if (!builder.level && !known && (!observed || type === TYPES.bool || type === TYPES.none)) {
    const isTrue = builder.is(value, ADDRESS.true);
    builder.guard(
      builder.either(isTrue, builder.either(builder.is(value, ADDRESS.false), builder.is(value, ADDRESS.none))),
    );
    builder.learn(value, Kind.Uncounted);
    return isTrue;
  }
  const isSized = !!type && heap.hasFlag(type, LAYOUT.flag.storesLength);
  if (type && !isSized && (heap.slot(type, SLOT.truth) || heap.slot(type, SLOT.length))) return undefined;
  if (known) return isSized ? builder.pure(Word.notEqual, lengthOf(builder, value), 0) : builder.word(1);
  if (!type || !isSized) {
    // An object of any class that cannot be false is true, and None is false.
    const isNone = builder.is(value, ADDRESS.none);
    const isExpected = type
      ? builder.either(isNone, builder.pure(Word.equal, builder.typeOf(value), type))
      : builder.word(0);
    const answer = builder.callIf(builder.not(isExpected), builder.not(isNone), HELPER.truthOfValue, Type.Word, value);
    builder.guard(builder.pure(Word.below, answer, 2));
    return answer;
  }
  const isExpected = builder.pure(Word.equal, builder.typeOf(value), type);
  builder.guard(builder.either(isExpected, builder.is(value, ADDRESS.none)));
  return builder.both(isExpected, builder.pure(Word.notEqual, lengthOf(builder, value), 0));
}

const truth: Test = (builder, instruction) =>
  truthOf(builder, builder.read(instruction.get("value")), instruction.get("valueType"));

function identical(builder: Builder, left: Node, right: Node): Node {
  if (left.shape === Shape.Virtual || right.shape === Shape.Virtual) return builder.word(Number(left === right));
  if (isNumber(right) && builder.isObject(right)) return builder.is(left, right.number);
  return builder.pure(Long.equal, builder.tagged(left), builder.tagged(right));
}

const identity: Test = (builder, instruction) =>
  identical(builder, builder.read(instruction.get("left")), builder.read(instruction.get("right")));

/** A number that is a character's code if the string is that one character, and one byte wide. */
function singleCharacter(builder: Builder, text: Node): Node {
  if (text.unboxed) return text.unboxed;
  const address = builder.address(text);
  if (isNumber(text))
    return builder.word(
      builder.heap.word(text.number + LENGTH) === 1 && !builder.heap.byte(text.number + STR.shift)
        ? builder.heap.byte(text.number + STR.data)
        : 256,
    );
  const misfit = builder.pure(
    Word.or,
    builder.pure(Word.subtract, lengthOf(builder, text), 1),
    builder.load(Load.byte, address, STR.shift, Place.Immutable),
  );
  return builder.select(misfit, builder.word(256), builder.load(Load.byte, address, STR.data, Place.Immutable));
}

const isCharacter = (builder: Builder, text: Node): boolean =>
  !!text.unboxed || (isNumber(text) && singleCharacter(builder, text).number < 256);

function equalStrings(builder: Builder, left: Node, right: Node): Node {
  if (isCharacter(builder, left) || isCharacter(builder, right))
    return builder.pure(Word.equal, singleCharacter(builder, left), singleCharacter(builder, right));
  const isSame = builder.pure(Long.equal, left, right);
  const isInterned = (text: Node): Node =>
    isNumber(text)
      ? builder.word(builder.heap.byte(text.number + STR.isInterned))
      : builder.load(Load.byte, builder.address(text), STR.isInterned, Place.Type);
  const isSettled = builder.either(isSame, builder.both(isInterned(left), isInterned(right)));
  const mayMatch = builder.both(
    builder.not(isSettled),
    builder.pure(Word.equal, lengthOf(builder, left), lengthOf(builder, right)),
  );
  return builder.callIf(mayMatch, isSame, HELPER.areEqualStrings, Type.Word, left, right);
}

/** For two strings or two tuples. */
function compareInOrder(builder: Builder, left: Node, right: Node, operator: number): Node {
  const start = left.shape === Shape.Virtual ? (left.inputs!.length + 1) * 8 : 0;
  const order = builder.call(
    HELPER.orderOfShort,
    Type.Word,
    lendTuple(builder, left),
    lendTuple(builder, right, start),
  );
  builder.guard(builder.pure(Word.notEqual, order, LAYOUT.constant.orderUnknown));
  builder.state.mayInterrupt = true;
  return builder.pure(INT_COMPARISONS[operator], builder.pure(Word.widen, builder.pure(Word.add, order, 1)), 1);
}

const comparison: Test = (builder, instruction) => {
  const [left, right] = [builder.read(instruction.get("left")), builder.read(instruction.get("right"))];
  const [leftType, rightType] = operandTypes(builder, instruction);
  const operator = instruction.get("operator");
  const seen = [instruction.get("leftType"), instruction.get("rightType")];
  const isDoubtful = seen.every(mayBeNumber) && (!isNumeric(leftType) || !isNumeric(rightType) || !!builder.level);
  if (isDoubtful && (seen.includes(TYPES.float) || left.type === Type.Float || right.type === Type.Float))
    return builder.pure(FLOAT_COMPARISONS[operator], asAnyNumber(builder, left), asAnyNumber(builder, right));
  if ((isDoubtful && (leftType !== TYPES.int || rightType !== TYPES.int)) || areLarge(builder, instruction))
    return compareNumbers(builder, operator, builder.tagged(left), builder.tagged(right));
  if (leftType === TYPES.int && rightType === TYPES.int)
    return builder.pure(INT_COMPARISONS[operator], builder.asInt(left), builder.asInt(right));
  if (isNumeric(leftType) && isNumeric(rightType)) {
    const expected = (type: number): number => (type === TYPES.int ? 0 : type);
    const [x, y] = [asNumber(builder, left, expected(leftType)), asNumber(builder, right, expected(rightType))];
    return builder.pure(FLOAT_COMPARISONS[operator], x, y);
  }
  if (!leftType || leftType !== rightType) return undefined;
  const isEquality = operator === EQUAL || operator === NOT_EQUAL;
  const isPlain =
    leftType === TYPES.bool ||
    builder.heap.slot(leftType, SLOT.equal + operator - EQUAL) ===
      builder.heap.slot(TYPES.object, SLOT.equal + operator - EQUAL);
  if (leftType === TYPES.str && !isEquality && (isCharacter(builder, left) || isCharacter(builder, right))) {
    const [x, y] = [left, right].map((text) => singleCharacter(builder, builder.asType(text, TYPES.str)));
    builder.guard(builder.pure(Word.below, builder.pure(Word.or, x, y), 256));
    return builder.pure(INT_COMPARISONS[operator], builder.pure(Word.widen, x), builder.pure(Word.widen, y));
  }
  if ((leftType === TYPES.str && !isEquality) || (actsAsTuple(builder, leftType) && !builder.level))
    return compareInOrder(builder, builder.asType(left, leftType), builder.asType(right, leftType), operator);
  // The default `!=` asks `==`.
  const asksPython =
    builder.heap.slot(leftType, SLOT.equal) !== builder.heap.slot(TYPES.object, SLOT.equal) && leftType !== TYPES.bool;
  if (!isEquality || (leftType !== TYPES.str && (!isPlain || asksPython))) return undefined;
  const isEqual = (leftType === TYPES.str ? equalStrings : identical)(
    builder,
    builder.asType(left, leftType),
    builder.asType(right, leftType),
  );
  return operator === EQUAL ? isEqual : builder.not(isEqual);
};

/** For a constant string of narrow characters, or a short constant tuple of ints or of such characters. */
function isAmongConstants(builder: Builder, item: Node, container: Node): Node | undefined {
  const { heap } = builder;
  const length = heap.word(container.number + LENGTH);
  const isText = container.kind === TYPES.str;
  if (length > (isText ? 256 : MAX_COMPARED) || (isText && heap.byte(container.number + STR.shift))) return undefined;
  const items = isText
    ? []
    : Array.from({ length }, (_, index) =>
        builder.constant(heap.value(container.number + LAYOUT.tuple.items + index * 8)),
      );
  const any = (tests: Node[]): Node => tests.reduce((all, each) => builder.either(all, each), builder.word(0));
  if (!isText && items.every(({ kind }) => kind === Kind.Int))
    return any(items.map((each) => builder.pure(Long.equal, builder.asInt(item), each)));
  if (!items.every(({ kind }) => kind === TYPES.str)) return undefined;
  builder.asType(item, TYPES.str);
  if (!isText) return any(items.map((each) => equalStrings(builder, item, each)));
  const codes = Array.from({ length }, (_, index) => heap.byte(container.number + STR.data + index));
  return isAmongCharacters(builder, singleCharacter(builder, item), codes, 256);
}

const membership: Test = (builder, instruction) => {
  if (builder.level) return undefined;
  const [item, container] = [builder.read(instruction.get("item")), builder.read(instruction.get("container"))];
  if (isNumber(container) && (container.kind === TYPES.tuple || container.kind === TYPES.str))
    return isAmongConstants(builder, item, container);
  const isText = (value: Node, observed: FieldName): boolean =>
    builder.likelyType(value, instruction.get(observed)) === TYPES.str;
  if (!isText(container, "containerType") || !isText(item, "itemType"))
    return isInTable(builder, instruction, container, item);
  const found = callHarmlessSlot(
    builder,
    TYPES.str,
    SLOT.contains,
    builder.asType(container, TYPES.str),
    builder.asType(item, TYPES.str),
  );
  builder.state.mayInterrupt = true;
  return builder.is(found, ADDRESS.true);
};

function expecting(builder: Builder, instruction: Instruction, condition: Node): Node {
  const isExpected = instruction.family.positions.expected
    ? instruction.get("expected")
    : instruction.family.name !== "Not";
  return isExpected ? condition : builder.not(condition);
}

/** Builds a test that a method in Python answers, and passes the answer to `use`. */
type InPython = (walker: Walker, instruction: Instruction, use: (condition: Node) => void) => boolean;

const answering = (builder: Builder, slot: number, finish: (condition: Node) => void): Special => ({
  slot,
  finish,
  check: (value) => truthOf(builder, builder.asType(value, TYPES.bool), 0)!,
});

export function checkLength(builder: Builder, value: Node): Node {
  if (builder.asInt(value).low < 0) builder.guard(builder.pure(Long.greater, value, 0));
  return value;
}

const truthInPython: InPython = (walker, instruction, finish) => {
  const { builder } = walker;
  const value = builder.read(instruction.get("value"));
  const type = builder.likelyType(value, instruction.get("valueType"));
  if (!type || builder.heap.slot(type, SLOT.truth))
    return inlineSlot(walker, type, [value], answering(builder, SLOT.truth, finish));
  const check = (length: Node): Node => builder.pure(Long.notEqual, checkLength(builder, length), 1);
  return inlineSlot(walker, type, [value], { slot: SLOT.length, check, finish });
};

const comparisonInPython: InPython = (walker, instruction, finish) => {
  const { builder } = walker;
  const operands = [builder.read(instruction.get("left")), builder.read(instruction.get("right"))];
  const [type, other] = operandTypes(builder, instruction);
  if (type !== other || type < ADDRESS.heap) return false;
  builder.asType(operands[1], type);
  const operator = instruction.get("operator");
  if (operator === EQUAL || builder.heap.slot(type, operator) !== builder.heap.slot(TYPES.object, operator))
    return inlineSlot(walker, type, operands, answering(builder, operator, finish));
  // What a class inherits from `object` asks `__eq__`, or declines, which gives the other operand its turn.
  if (operator !== NOT_EQUAL)
    return inlineSlot(walker, type, operands.reverse(), answering(builder, MIRRORED[operator], finish));
  const negate = (isEqual: Node): void => finish(builder.not(isEqual));
  return inlineSlot(walker, type, operands, answering(builder, EQUAL, negate));
};

const membershipInPython: InPython = (walker, instruction, finish) => {
  const { builder } = walker;
  const operands = [builder.read(instruction.get("container")), builder.read(instruction.get("item"))];
  return inlineSlot(
    walker,
    builder.likelyType(operands[0], instruction.get("containerType")),
    operands,
    answering(builder, SLOT.contains, finish),
  );
};

const testing =
  (test: Test, inPython?: InPython): Rule =>
  (builder, instruction, walker) => {
    const use = (condition: Node): void => {
      const { sources, target } = instruction;
      const expected = expecting(builder, instruction, condition);
      if (target < 0)
        return builder.complete(instruction.get("destination"), builder.boolean(expected), Flag.Owned, ...sources);
      for (const source of sources) builder.consume(source);
      walker.jump(target, expected);
    };
    const condition = test(builder, instruction);
    return condition ? use(condition) : !builder.level && !!inPython?.(walker, instruction, use);
  };

export const CONDITIONS: Rules = {
  JumpIf: testing(truth, truthInPython),
  Not: testing(truth, truthInPython),
  JumpIfIs: testing(identity),
  Is: testing(identity),
  JumpIfCompare: testing(comparison, comparisonInPython),
  Compare: testing(comparison, comparisonInPython),
  JumpIfContains: testing(membership, membershipInPython),
  Contains: testing(membership, membershipInPython),
};
