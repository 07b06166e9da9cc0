// Arithmetic on tagged ints, which costs next to nothing. An int with known bounds needs no check for overflow.
import type { Builder } from "../builder.ts";
import { Kind, type Node, Shape } from "../graph.ts";
import { isNumber } from "../machine.ts";
import { Long, Tag, Word } from "../operations.ts";

/** Bounds are doubles, so they are trusted only well inside the 62 bits that a tagged int has. */
const SAFE = 2 ** 61;

export function bounded(builder: Builder, value: Node, low = -Infinity, high = Infinity): Node {
  if (value.shape === Shape.Constant) return builder.constant(value.wide ?? value.number);
  value.kind = Kind.Int;
  if (low > -SAFE) value.low = Math.max(value.low, low);
  if (high < SAFE) value.high = Math.min(value.high, high);
  return value;
}

export function tag(builder: Builder, integer: Node, low?: number, high?: number): Node {
  const value = bounded(builder, builder.pure(Tag.fromInt, integer), low, high);
  if (value.shape !== Shape.Constant) value.unboxed = integer;
  return value;
}

export const untag = (builder: Builder, value: Node): Node => value.unboxed ?? builder.pure(Tag.toInt, value);

/** A word that is less than `limit`, as an int. */
export const fromWord = (builder: Builder, word: Node, limit = 2 ** 31): Node =>
  tag(builder, builder.pure(Word.widen, word), 0, limit - 1);

/** Whether an int's magnitude is at most 2**bits. */
export function isWithin(builder: Builder, value: Node, bits: number): Node {
  if (value.low >= -(2 ** bits) && value.high < 2 ** bits) return builder.word(1);
  return builder.pure(
    Long.below,
    builder.pure(Long.add, value, builder.long(2n << BigInt(bits))),
    builder.long(4n << BigInt(bits)),
  );
}

const fits = (low: number, high: number): boolean => low > -SAFE && high < SAFE;
/** A tagged int, with its tag off. */
const doubled = (builder: Builder, value: Node): Node => builder.pure(Long.subtract, value, 1);

function addOrSubtract(builder: Builder, left: Node, right: Node, subtracts: boolean): Node {
  if (!subtracts && isNumber(left)) [left, right] = [right, left];
  const result = builder.pure(subtracts ? Long.subtract : Long.add, left, doubled(builder, right));
  const [least, most] = subtracts ? [-right.high, -right.low] : [right.low, right.high];
  const [low, high] = [left.low + least, left.high + most];
  if (fits(low, high)) return bounded(builder, result, low, high);
  if (least >= 0 || most <= 0) {
    builder.guard(builder.pure(least >= 0 ? Long.greaterOrEqual : Long.lessOrEqual, result, left));
  } else {
    const signs = builder.pure(
      Long.and,
      builder.pure(Long.xor, left, result),
      builder.pure(Long.xor, right, subtracts ? left : result),
    );
    builder.guard(builder.pure(Long.greaterOrEqual, signs, 0));
  }
  return bounded(builder, result, low, high);
}

export const add = (builder: Builder, left: Node, right: Node): Node => addOrSubtract(builder, left, right, false);
export const subtract = (builder: Builder, left: Node, right: Node): Node => addOrSubtract(builder, left, right, true);

const magnitude = ({ low, high }: Node): number => Math.max(-low, high, 1);

/** The product's low 63 bits. */
const wrappingMultiply = (builder: Builder, left: Node, right: Node): Node =>
  builder.pure(Long.add, builder.pure(Long.multiply, untag(builder, left), doubled(builder, right)), 1);

export function multiply(builder: Builder, left: Node, right: Node): Node {
  if (magnitude(left) < magnitude(right)) [left, right] = [right, left];
  const most = magnitude(left) * magnitude(right);
  if (most >= SAFE && isNumber(right)) {
    const limit = (1n << 63n) / BigInt(magnitude(right)) - 4n;
    builder.guard(
      builder.pure(Long.below, builder.pure(Long.add, left, builder.long(limit)), builder.long(limit * 2n)),
    );
  } else if (most >= SAFE) {
    const spare = (value: Node): Node =>
      builder.pure(Long.leadingZeros, builder.pure(Long.xor, value, builder.pure(Long.shiftRight, value, 63)));
    // These are the factors that the machine multiplies. A tagged -1 would seem to have no magnitude at all.
    const spareBits = builder.pure(Long.add, spare(untag(builder, left)), spare(doubled(builder, right)));
    builder.guard(builder.pure(Long.greater, spareBits, 65));
  }
  const isPositive = left === right || (left.low >= 0 && right.low >= 0);
  return bounded(builder, wrappingMultiply(builder, left, right), isPositive ? 0 : -most, most);
}

/** The exponent of a constant power of two, or -1. */
const exponentOf = ({ low, high }: Node): number =>
  low === high && low < 2 ** 52 && Number.isInteger(Math.log2(low)) && 2 ** Math.log2(low) === low
    ? Math.log2(low)
    : -1;

/** Untagged, and rounded down, for a divisor above 0. */
function quotient(builder: Builder, left: Node, right: Node): Node {
  if (right.low < 1) builder.guard(builder.pure(Long.greater, right, 1));
  if (exponentOf(right) >= 0) return builder.pure(Long.shiftRight, left, exponentOf(right) + 1);
  const [dividend, divisor] = [untag(builder, left), untag(builder, right)];
  if (left.low >= 0 && left.high < 2 ** 32 && right.high < 2 ** 32) {
    return builder.pure(Word.widen, builder.pure(Word.divide, builder.address(dividend), builder.address(divisor)));
  }
  if (left.low >= 0) return builder.pure(Long.divide, dividend, divisor);
  // Dividing the complement of a negative number rounds the quotient down.
  const sign = builder.pure(Long.shiftRight, left, 63);
  return builder.pure(Long.xor, builder.pure(Long.divide, builder.pure(Long.xor, dividend, sign), divisor), sign);
}

export function floorDivide(builder: Builder, left: Node, right: Node): Node {
  return tag(
    builder,
    quotient(builder, left, right),
    Math.min(left.low, 0),
    Math.max(left.high / Math.max(right.low, 1), 0),
  );
}

export function remainder(builder: Builder, left: Node, right: Node): Node {
  const result =
    exponentOf(right) >= 0
      ? builder.pure(Long.and, left, right.number - 2)
      : builder.pure(
          Long.subtract,
          left,
          builder.pure(Long.multiply, quotient(builder, left, right), doubled(builder, right)),
        );
  return bounded(builder, result, 0, right.high);
}

function shiftCount(builder: Builder, count: Node): Node {
  if (count.low < 0 || count.high > 63) builder.guard(builder.pure(Long.below, count, 128));
  return untag(builder, count);
}

export function shiftLeft(builder: Builder, left: Node, right: Node): Node {
  const count = shiftCount(builder, right);
  const result = builder.pure(Long.shiftLeft, doubled(builder, left), count);
  const most = magnitude(left) * 2 ** right.high;
  if (!(most < SAFE))
    builder.guard(builder.pure(Long.equal, builder.pure(Long.shiftRight, result, count), doubled(builder, left)));
  return bounded(builder, builder.pure(Long.add, result, 1), left.low >= 0 ? 0 : -most, most);
}

export function shiftRight(builder: Builder, left: Node, right: Node): Node {
  const result = builder.pure(Long.or, builder.pure(Long.shiftRight, left, shiftCount(builder, right)), 1);
  const divisor = 2 ** Math.max(right.low, 0);
  return bounded(
    builder,
    result,
    Math.min(Math.max(left.low, -(2 ** 62)) / divisor - 1, 0) * Number(left.low < 0),
    Math.max(Math.min(left.high, 2 ** 62) / divisor, 0),
  );
}

export function and(builder: Builder, left: Node, right: Node): Node {
  const high = Math.min(left.low >= 0 ? left.high : Infinity, right.low >= 0 ? right.high : Infinity);
  return bounded(builder, builder.pure(Long.and, left, right), left.low >= 0 || right.low >= 0 ? 0 : -Infinity, high);
}

function combined(builder: Builder, result: Node, left: Node, right: Node): Node {
  return left.low >= 0 && right.low >= 0
    ? bounded(builder, result, 0, left.high + right.high)
    : bounded(builder, result);
}

export const or = (builder: Builder, left: Node, right: Node): Node =>
  combined(builder, builder.pure(Long.or, left, right), left, right);
export const xor = (builder: Builder, left: Node, right: Node): Node =>
  combined(builder, builder.pure(Long.xor, left, doubled(builder, right)), left, right);
