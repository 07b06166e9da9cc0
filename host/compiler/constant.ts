/** A Python constant: None is null, bool is boolean, int is bigint, float is number and bytes is Uint8Array. */
export type ConstantValue =
  | null
  | boolean
  | bigint
  | number
  | Uint8Array
  | StrConstant
  | EllipsisConstant
  | ComplexConstant
  | TupleConstant
  | FrozenSetConstant;

/**
 * A str is a JavaScript string, in which a surrogate pair is one astral character. Only a str that holds a lone high
 * surrogate right before a lone low one is a `SurrogateStr`, so each str has exactly one form.
 */
export type StrConstant = string | SurrogateStr;
export type SurrogateStr = { kind: "str"; codePoints: readonly number[] };
export type EllipsisConstant = { kind: "ellipsis" };
export type ComplexConstant = { kind: "complex"; real: number; imag: number };
export type TupleConstant = { kind: "tuple"; items: readonly ConstantValue[] };
export type FrozenSetConstant = { kind: "frozenset"; items: readonly ConstantValue[] };

export const ELLIPSIS: EllipsisConstant = { kind: "ellipsis" };

export function isStr(value: ConstantValue): value is StrConstant {
  if (typeof value === "string") return true;
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "str";
}

export function codePoints(value: StrConstant): readonly number[] {
  if (typeof value !== "string") return value.codePoints;
  const points: number[] = [];
  for (let index = 0; index < value.length; index++) {
    const point = value.codePointAt(index)!;
    if (point > 0xffff) index++;
    points.push(point);
  }
  return points;
}

export function strFromCodePoints(points: readonly number[]): StrConstant {
  return concatenateStrs(points.map((point) => String.fromCodePoint(point)));
}

/** Joins strs without letting lone surrogates at their ends fuse into an astral character. */
export function concatenateStrs(parts: readonly StrConstant[]): StrConstant {
  let text = "";
  let afterHighSurrogate = false;
  for (const part of parts) {
    if (part === "") continue;
    if (typeof part !== "string" || (afterHighSurrogate && (part.charCodeAt(0) & 0xfc00) === 0xdc00)) {
      return { kind: "str", codePoints: parts.flatMap(codePoints) };
    }
    afterHighSurrogate = (part.charCodeAt(part.length - 1) & 0xfc00) === 0xd800;
    text += part;
  }
  return text;
}
