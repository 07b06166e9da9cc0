// Ints that may be too large for a tag. The usual case is done in line, and the rest by the slots of `int`.
import { LAYOUT } from "../../generated/layout.ts";
import type { Builder } from "../builder.ts";
import { BOXED_FLOAT, LARGE_INT } from "../code.ts";
import { Kind, type Node, Type } from "../graph.ts";
import { INT_COMPARISONS, Long, Tag, Word } from "../operations.ts";
import { isWithin } from "./integers.ts";
import { anyType } from "./intrinsics.ts";

const { types: TYPES, slot: SLOT, helper: HELPER } = LAYOUT;

/** Values that are known to be exactly ints, of either form. */
const exactInts = new WeakSet<Node>();

const isTagged = (builder: Builder, value: Node): Node =>
  builder.kindOf(value) === Kind.Int ? builder.word(1) : builder.pure(Tag.isInt, value);

/** For what a cache saw. */
export const mayBeNumber = (type: number): boolean =>
  type === TYPES.int || type === TYPES.float || type === LARGE_INT || type === BOXED_FLOAT;

/** Whether operands should be ints, and cannot be counted on to be tagged. `isUnsettled` says that a cache has often missed. */
export function mayBeLarge(builder: Builder, values: Node[], observed: number[], isUnsettled = false): boolean {
  const kinds = values.map((value) => (value.type === Type.Long ? builder.kindOf(value) : Kind.Float));
  const isLikely = (kind: number, index: number): boolean =>
    kind === Kind.Int ||
    kind === TYPES.int ||
    exactInts.has(values[index]) ||
    ((kind === Kind.Unknown || kind === Kind.Uncounted) && [TYPES.int, LARGE_INT].includes(observed[index]));
  const isDoubted = (value: Node, index: number): boolean =>
    kinds[index] === TYPES.int ||
    (kinds[index] !== Kind.Int && (observed[index] === LARGE_INT || exactInts.has(value)));
  return (
    kinds.every(isLikely) &&
    (!!builder.level || builder.advice.expectsLargeInts || isUnsettled || values.some(isDoubted))
  );
}

export function asAnyInt(builder: Builder, value: Node): Node {
  if (!exactInts.has(value)) builder.guard(builder.pure(Word.equal, anyType(builder, value), TYPES.int));
  return value;
}

/** Calls a slot, unless `isQuick` says that `quick` is the answer. */
function callUnless(builder: Builder, slot: number, operands: Node[], isQuick?: Node, quick?: Node): Node {
  const [first, second = builder.nothing] = operands.map((operand) => asAnyInt(builder, operand));
  const inputs = [first, second, builder.nothing, builder.word(slot)];
  const entry = builder.heap.slot(TYPES.int, slot);
  const result = builder.callHarmlessIf(isQuick && builder.not(isQuick), quick, entry, ...inputs);
  // It may have been charged for its work.
  builder.state.mayInterrupt = true;
  return result;
}

/** For tagged operands: the result, and when that is right. */
function tryInLine(builder: Builder, operator: string, left: Node, right: Node): [Node, Node] | undefined {
  const both = (bits: number): Node => builder.both(isWithin(builder, left, bits), isWithin(builder, right, bits));
  const doubled = builder.pure(Long.subtract, right, 1);
  const count = builder.pure(Tag.toInt, right);
  const shifted = (): Node => builder.pure(Long.shiftLeft, builder.pure(Long.subtract, left, 1), count);
  switch (operator) {
    case "&":
      return [builder.pure(Long.and, left, right), builder.word(1)];
    case "|":
      return [builder.pure(Long.or, left, right), builder.word(1)];
    case "^":
      return [builder.pure(Long.xor, left, doubled), builder.word(1)];
    case "+":
    case "-":
      return [builder.pure(operator === "+" ? Long.add : Long.subtract, left, doubled), both(60)];
    case "*":
      return [builder.pure(Long.add, builder.pure(Long.multiply, builder.pure(Tag.toInt, left), doubled), 1), both(30)];
    case ">>":
      return [
        builder.pure(Long.or, builder.pure(Long.shiftRight, left, count), 1),
        builder.pure(Long.below, count, 64),
      ];
    case "<<": {
      const isWhole = builder.pure(
        Long.equal,
        builder.pure(Long.shiftRight, shifted(), count),
        builder.pure(Long.subtract, left, 1),
      );
      return [builder.pure(Long.add, shifted(), 1), builder.both(builder.pure(Long.below, count, 64), isWhole)];
    }
  }
}

/** For any operator but `/`, `**` and `@`, by its position in BINARY_OPERATORS. */
export function calculateLarge(builder: Builder, operator: string, position: number, left: Node, right: Node): Node {
  const isKnownLarge = [left, right].some((value) => builder.kindOf(value) === TYPES.int);
  const [quick, isRight] = (!isKnownLarge && tryInLine(builder, operator, left, right)) || [];
  const isQuick = quick && builder.both(builder.both(isTagged(builder, left), isTagged(builder, right)), isRight!);
  const result = callUnless(builder, SLOT.add + position, [left, right], isQuick, quick);
  exactInts.add(result);
  return result;
}

/** For ints and floats of any form, such as a distance and an infinity. */
export function compareNumbers(builder: Builder, operator: number, left: Node, right: Node): Node {
  const quick = builder.pure(INT_COMPARISONS[operator], left, right);
  const needsMore = builder.not(builder.both(isTagged(builder, left), isTagged(builder, right)));
  const answer = builder.callIf(
    needsMore,
    quick,
    HELPER.compareNumbers,
    Type.Word,
    left,
    right,
    builder.word(operator),
  );
  builder.guard(builder.pure(Word.notEqual, answer, LAYOUT.constant.orderUnknown));
  return answer;
}

/** For `-` and `~`, by their positions in UNARY_OPERATORS. */
export function negateLarge(builder: Builder, position: number, value: Node): Node {
  const quick = builder.pure(Long.subtract, position ? 0 : 2, value);
  const isQuick = builder.both(isTagged(builder, value), isWithin(builder, value, 60));
  const result = callUnless(builder, SLOT.negative + position, [value], isQuick, quick);
  exactInts.add(result);
  return result;
}
