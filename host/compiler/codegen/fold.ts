// Constant folding. Each function gives undefined where the result would be large, raise, warn, or depend on more than
// IEEE arithmetic, and the operation is then left to run time.

import type { Operator, UnaryOperator } from "../ast.ts";
import { codePoints, concatenateStrs, type ConstantValue, isStr } from "../constant.ts";
import { tick } from "../meter.ts";

const MAXIMUM_BITS = 128;
const MAXIMUM_TEXT_LENGTH = 4096;
const MAXIMUM_ITEM_COUNT = 256;

type Folded = ConstantValue | undefined;

/** Folding and forged trees can make constants far larger than their source. */
function tickForConstant(value: ConstantValue): void {
  const length = typeof value === "string" || value instanceof Uint8Array ? value.length : 0;
  tick(1 + (length >> 3), 8 + length);
}

export function tupleOf(items: readonly ConstantValue[]): ConstantValue {
  return { kind: "tuple", items };
}

/** The name of a constant's Python type. */
export function typeNameOf(value: ConstantValue): string {
  if (value === null) return "NoneType";
  if (typeof value === "string") return "str";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "bigint") return "int";
  if (typeof value === "number") return "float";
  return value instanceof Uint8Array ? "bytes" : value.kind;
}

/** The same for two constants only if they are interchangeable, which 1, 1.0 and True are not. */
export function constantKey(value: ConstantValue): string {
  tickForConstant(value);
  if (typeof value === "string") return `s${value.length}:${value}`;
  if (typeof value === "bigint") return `i${value.toString(16)}`;
  if (typeof value === "number") return Object.is(value, -0) ? "-0" : String(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Uint8Array) return `b(${value.join()})`;
  switch (value.kind) {
    case "ellipsis":
      return "...";
    case "str":
      return `u(${value.codePoints.join()})`;
    case "complex":
      return `j(${constantKey(value.real)},${constantKey(value.imag)})`;
    default:
      return `${value.kind}(${value.items.map(constantKey).join()})`;
  }
}

export function isTruthy(value: ConstantValue): boolean {
  if (typeof value === "number") return value !== 0;
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (value instanceof Uint8Array) return value.length > 0;
  if (value.kind === "complex") return value.real !== 0 || value.imag !== 0;
  return "items" in value ? value.items.length > 0 : true;
}

function complexParts(value: ConstantValue): { real: number; imag: number } | null {
  return typeof value === "object" && value !== null && "real" in value ? value : null;
}

function tupleItems(value: ConstantValue): readonly ConstantValue[] | null {
  return typeof value === "object" && value !== null && "items" in value && value.kind === "tuple" ? value.items : null;
}

function asFloat(value: ConstantValue): number | null {
  if (typeof value === "number") return value;
  return typeof value === "bigint" && Number.isFinite(Number(value)) ? Number(value) : null;
}

export function foldUnary(operator: UnaryOperator, value: ConstantValue): Folded {
  if (operator === "Not") return !isTruthy(value);
  if (operator === "Invert") return typeof value === "bigint" ? ~value : undefined;
  if (typeof value === "bigint" || typeof value === "number") return operator === "USub" ? -value : value;
  const parts = complexParts(value);
  if (parts === null) return undefined;
  return operator === "USub" ? { kind: "complex", real: -parts.real, imag: -parts.imag } : value;
}

export function foldBinary(operator: Operator, left: ConstantValue, right: ConstantValue): Folded {
  if (typeof left === "bigint" && typeof right === "bigint") return foldIntegers(operator, left, right);
  const [x, y] = [asFloat(left), asFloat(right)];
  if (x !== null && y !== null) return foldFloats(operator, x, y);
  const parts = complexParts(right);
  if (x !== null && parts !== null) {
    if (operator === "Add") return { kind: "complex", real: x + parts.real, imag: parts.imag };
    if (operator === "Sub") return { kind: "complex", real: x - parts.real, imag: -parts.imag };
  }
  if (operator === "Add") return concatenate(left, right);
  if (operator === "Mult" && typeof right === "bigint") return repeat(left, Number(right));
  if (operator === "Mult" && typeof left === "bigint") return repeat(right, Number(left));
  return undefined;
}

function bitLength(value: bigint): number {
  return (value < 0n ? -value : value).toString(2).length;
}

function foldIntegers(operator: Operator, left: bigint, right: bigint): Folded {
  const bits = bitLength(left);
  if (bits > 2 * MAXIMUM_BITS || bitLength(right) > 2 * MAXIMUM_BITS) return undefined;
  switch (operator) {
    case "Add":
      return left + right;
    case "Sub":
      return left - right;
    case "BitAnd":
      return left & right;
    case "BitOr":
      return left | right;
    case "BitXor":
      return left ^ right;
    case "Mult":
      return bits + bitLength(right) <= MAXIMUM_BITS ? left * right : undefined;
    case "Pow":
      return right >= 0n && bits * Number(right) <= MAXIMUM_BITS ? left ** right : undefined;
    case "LShift":
      return right >= 0n && bits + Number(right) <= MAXIMUM_BITS ? left << right : undefined;
    case "RShift":
      return right >= 0n && right <= MAXIMUM_BITS ? left >> right : undefined;
    case "Div":
      return bits <= 53 && bitLength(right) <= 53 ? foldFloats(operator, Number(left), Number(right)) : undefined;
    case "Mod":
    case "FloorDiv": {
      if (right === 0n) return undefined;
      const remainder = ((left % right) + right) % right;
      return operator === "Mod" ? remainder : (left - remainder) / right;
    }
    case "MatMult":
      return undefined;
  }
}

function foldFloats(operator: Operator, left: number, right: number): Folded {
  let result = NaN;
  if (operator === "Add") result = left + right;
  else if (operator === "Sub") result = left - right;
  else if (operator === "Mult") result = left * right;
  else if (operator === "Div" && right !== 0) result = left / right;
  return Number.isNaN(result) ? undefined : result;
}

function concatenate(left: ConstantValue, right: ConstantValue): Folded {
  if (typeof left === "string" && typeof right === "string") {
    return left.length + right.length <= MAXIMUM_TEXT_LENGTH ? concatenateStrs([left, right]) : undefined;
  }
  if (left instanceof Uint8Array && right instanceof Uint8Array) {
    return left.length + right.length <= MAXIMUM_TEXT_LENGTH ? Uint8Array.of(...left, ...right) : undefined;
  }
  const [first, second] = [tupleItems(left), tupleItems(right)];
  if (first === null || second === null || first.length + second.length > MAXIMUM_ITEM_COUNT) return undefined;
  return tupleOf([...first, ...second]);
}

function repeat(value: ConstantValue, count: number): Folded {
  if (count < 0 || count > MAXIMUM_TEXT_LENGTH) return undefined;
  tick(count, count);
  if (typeof value === "string" && value.length * count <= MAXIMUM_TEXT_LENGTH) {
    return concatenateStrs(new Array<string>(count).fill(value));
  }
  if (value instanceof Uint8Array && value.length * count <= MAXIMUM_TEXT_LENGTH) {
    return Uint8Array.from({ length: value.length * count }, (_, index) => value[index % value.length]);
  }
  // Only flat tuples of small items, since repeating nested ones would multiply their size at each level.
  const items = tupleItems(value);
  if (items === null || items.length * count > MAXIMUM_ITEM_COUNT) return undefined;
  if (items.some((item) => typeof item === "object" && item !== null)) return undefined;
  if (constantKey(value).length * count > MAXIMUM_TEXT_LENGTH) return undefined;
  return tupleOf(new Array<readonly ConstantValue[]>(count).fill(items).flat());
}

/** The same for two literals that are equal in Python, such as 1, 1.0 and True. */
export function equalityKey(value: ConstantValue): string {
  const parts = complexParts(value);
  if (parts !== null) return parts.imag === 0 ? equalityKey(parts.real) : `j(${parts.real},${parts.imag})`;
  if (typeof value === "boolean" || (typeof value === "number" && Number.isInteger(value))) value = BigInt(value);
  return isStr(value) ? `u(${codePoints(value).join()})` : constantKey(value);
}
