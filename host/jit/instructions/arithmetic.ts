// Ints stay tagged, which costs next to nothing. Floats are unboxed.
import { BINARY_OPERATORS } from "../../compiler/bytecode/instructions.ts";
import type { Builder } from "../builder.ts";
import type { Node } from "../graph.ts";
import type { Operation } from "../wasm.ts";
import type { Rule } from "./dispatch.ts";

export const untag = (builder: Builder, value: Node): Node => builder.pure("i64.shr_s", value, 1n);

export function tag(builder: Builder, integer: Node): Node {
  return builder.typed(builder.pure("i64.or", builder.pure("i64.shl", integer, 1n), 1n), "int");
}

const isNotNegative = (builder: Builder, value: Node): Node => builder.pure("i64.ge_s", value, 0n);

/** Whether a tagged int's magnitude is below 2**bits. */
function isWithin(builder: Builder, value: Node, bits: bigint): Node {
  return builder.pure("i64.lt_u", builder.pure("i64.add", value, 2n << bits), 4n << bits);
}

/** A tagged int, with its tag off. */
const doubled = (builder: Builder, value: Node): Node =>
  value.constant === undefined ? builder.pure("i64.sub", value, 1n) : builder.input(BigInt(value.constant) - 1n);

function addOrSubtract(builder: Builder, left: Node, right: Node, subtracts: boolean): Node {
  const result = builder.pure(subtracts ? "i64.sub" : "i64.add", left, doubled(builder, right));
  if (right.constant !== undefined) {
    builder.guard(builder.pure(right.constant > 0 === subtracts ? "i64.le_s" : "i64.ge_s", result, left));
  } else {
    const other = builder.pure("i64.xor", right, subtracts ? left : result);
    builder.guard(isNotNegative(builder, builder.pure("i64.and", builder.pure("i64.xor", left, result), other)));
  }
  return result;
}

function multiply(builder: Builder, left: Node, right: Node): Node {
  if (left.constant !== undefined) [left, right] = [right, left];
  if (right.constant !== undefined) {
    const bits = BigInt((BigInt(right.constant) >> 1n).toString(2).length);
    builder.guard(bits < 61n ? isWithin(builder, left, 61n - bits) : builder.input(0));
  } else {
    const spare = (value: Node): Node =>
      builder.pure("i64.clz", builder.pure("i64.xor", value, builder.pure("i64.shr_s", value, 63n)));
    builder.guard(builder.pure("i64.gt_s", builder.pure("i64.add", spare(left), spare(right)), 64n));
  }
  return builder.pure("i64.add", builder.pure("i64.mul", untag(builder, left), doubled(builder, right)), 1n);
}

/** Rounds down, for a divisor above 0. */
function quotient(builder: Builder, left: Node, right: Node): Node {
  builder.guard(builder.pure("i64.gt_s", right, 1n));
  const divisor = untag(builder, right);
  const known = BigInt(divisor.constant ?? 0);
  if (known > 0n && !(known & (known - 1n))) return builder.pure("i64.shr_s", left, BigInt(known.toString(2).length));
  const sign = builder.pure("i64.shr_s", left, 63n);
  const magnitude = builder.pure("i64.xor", untag(builder, left), sign);
  return builder.pure("i64.xor", builder.pure("i64.div_u", magnitude, divisor), sign);
}

function shift(builder: Builder, left: Node, right: Node, isLeft: boolean): Node {
  builder.guard(builder.pure("i64.le_u", right, 127n));
  const count = untag(builder, right);
  if (!isLeft) return builder.pure("i64.or", builder.pure("i64.shr_s", left, count), 1n);
  const result = builder.pure("i64.shl", doubled(builder, left), count);
  builder.guard(builder.pure("i64.eq", builder.pure("i64.shr_s", result, count), doubled(builder, left)));
  return builder.pure("i64.or", result, 1n);
}

function onInts(combine: (builder: Builder, left: Node, right: Node) => Node): Rule {
  return (builder, { fields }) => {
    const [left, right] = [fields.left, fields.right].map((operand) => builder.asInt(builder.read(operand)));
    const result = combine(builder, left, right);
    builder.complete(fields.destination, builder.typed(result, "int"), true, fields.left, fields.right);
  };
}

export const isFloat = (builder: Builder, value: Node): boolean =>
  value.type === "f64" || builder.state.kindOf(value) === "float";

/** A float, or an int that a float holds exactly. */
export function asNumber(builder: Builder, value: Node, mayBeInt: boolean): Node {
  const isInt = builder.state.kindOf(value) === "int";
  if (isFloat(builder, value) || (!isInt && !mayBeInt)) return builder.asFloat(value);
  const converted = builder.pure("f64.convert_i64_s", untag(builder, value));
  const isExact = isWithin(builder, value, 53n);
  if (isInt) {
    builder.guard(isExact);
    return converted;
  }
  const hasIntTag = builder.pure("i32.and", builder.address(value), 1);
  builder.guard(builder.pure("i32.or", builder.pure("i32.and", hasIntTag, isExact), builder.hasTag(value, 2)));
  if (!builder.state.kindOf(value)) builder.typed(value, "uncounted");
  return builder.select(hasIntTag, converted, builder.untagFloat(value));
}

export function completeFloat(builder: Builder, destination: number, number: Node, ...sources: number[]): void {
  if (builder.advice.checksFloatsEarly) builder.tagged(number);
  builder.complete(destination, number, true, ...sources);
}

function onFloats(operation: Operation): Rule {
  return (builder, { fields }) => {
    const [left, right] = [builder.read(fields.left), builder.read(fields.right)];
    const [x, y] = [asNumber(builder, left, !!(fields.method & 1)), asNumber(builder, right, !!(fields.method & 2))];
    if (operation === "f64.div") builder.guard(builder.pure("f64.ne", y, builder.float(0)));
    else if (!isFloat(builder, left) && !isFloat(builder, right)) {
      builder.guard(
        builder.pure("i32.eqz", builder.pure("i32.and", builder.address(builder.pure("i64.and", left, right)), 1)),
      );
    }
    completeFloat(builder, fields.destination, builder.pure(operation, x, y), fields.left, fields.right);
  };
}

export const ARITHMETIC: Record<string, Rule> = {
  AddInt: onInts((builder, left, right) => addOrSubtract(builder, left, right, false)),
  SubtractInt: onInts((builder, left, right) => addOrSubtract(builder, left, right, true)),
  MultiplyInt: onInts(multiply),
  FloorDivideInt: onInts((builder, left, right) => tag(builder, quotient(builder, left, right))),
  RemainderInt: onInts((builder, left, right) =>
    builder.pure("i64.sub", left, builder.pure("i64.mul", quotient(builder, left, right), doubled(builder, right))),
  ),
  ShiftLeftInt: onInts((builder, left, right) => shift(builder, left, right, true)),
  ShiftRightInt: onInts((builder, left, right) => shift(builder, left, right, false)),
  AndInt: onInts((builder, left, right) => builder.pure("i64.and", left, right)),
  OrInt: onInts((builder, left, right) => builder.pure("i64.or", left, right)),
  XorInt: onInts((builder, left, right) => builder.pure("i64.or", builder.pure("i64.xor", left, right), 1n)),
  AddFloat: onFloats("f64.add"),
  SubtractFloat: onFloats("f64.sub"),
  MultiplyFloat: onFloats("f64.mul"),
  DivideFloat: onFloats("f64.div"),
  /** Only a square, which one multiplication rounds correctly. */
  Binary(builder, { fields }) {
    const base = builder.read(fields.left);
    if (BINARY_OPERATORS[fields.operator] !== "**" || builder.read(fields.right).constant !== 5n) return false;
    if (!isFloat(builder, base)) return false;
    const square = builder.pure("f64.mul", builder.asFloat(base), builder.asFloat(base));
    builder.guard(builder.pure("f64.lt", square, builder.float(Infinity)));
    completeFloat(builder, fields.destination, square, fields.left);
  },
  Unary(builder, { fields }) {
    const value = builder.read(fields.value);
    if (fields.operator) return false;
    if (isFloat(builder, value)) {
      return completeFloat(builder, fields.destination, builder.pure("f64.neg", builder.asFloat(value)), fields.value);
    }
    if (builder.state.kindOf(value) !== "int") return false;
    const negated = addOrSubtract(builder, builder.constant(1n), value, true);
    builder.complete(fields.destination, builder.typed(negated, "int"), true, fields.value);
  },
};
