import { Contents } from "../../heap/blocks";
import { Owned, Value } from "../../heap/references";
import { defineType, Hash } from "../../object/declarations";
import { allocateObject } from "../../object/memory";
import { hashAddress } from "../../object/protocols";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { cast, isSmallFloat, PyObject, tagFloat, untagFloat, valueOf } from "../../object/value";
import { HASH_MODULUS } from "../int/int";

//  0 refcount | 4 type | 8 number
/** A float that has no tagged form, or any instance of a subclass. */
@unmanaged
export class PyFloat extends PyObject {
  number: f64;
}

/** A double-precision floating-point number. */
export const floatType = defineType<PyFloat>("float", TypeFlag.Base | TypeFlag.Float | TypeFlag.MatchesSelf);

@inline
export function isFloat(value: Value): bool {
  return isSmallFloat(value) || hasTypeFlag(value, TypeFlag.Float);
}

@cold
function boxFloat(number: f64): Owned {
  const boxed = allocateObject<PyFloat>(floatType, offsetof<PyFloat>(), Contents.Leaf);
  if (boxed) boxed.number = number;
  return valueOf(boxed);
}

@inline
export function newFloat(number: f64): Owned {
  const tagged = tagFloat(number);
  return isSmallFloat(tagged) && number == number ? tagged : boxFloat(number);
}

/** The number in any value for which `isFloat` holds. */
@inline
export function floatValue(value: Value): f64 {
  return isSmallFloat(value) ? untagFloat(value) : cast<PyFloat>(value).number;
}

/** A finite float's magnitude is `significandOf(x) * 2 ** binaryExponentOf(x)`. */
@inline
export function significandOf(number: f64): u64 {
  const bits = reinterpret<u64>(abs(number));
  return (bits & 0xfffffffffffff) | ((<u64>(bits >> 52 != 0)) << 52);
}

@inline
export function binaryExponentOf(number: f64): i32 {
  return max(<i32>(reinterpret<u64>(abs(number)) >> 52), 1) - 1075;
}

/** True of -0.0 too. */
@inline
export function hasSignBit(number: f64): bool {
  return reinterpret<i64>(number) < 0;
}

@inline
export function isInfinite(number: f64): bool {
  return abs(number) == Infinity;
}

/** The hash of a number held by `owner`, whose identity is what a NaN hashes to. */
export function hashDouble(number: f64, owner: Value): Hash {
  if (!isFinite(number)) return number != number ? hashAddress(<usize>owner) : number > 0 ? 314159 : -314159;
  const significand = significandOf(number);
  // Multiplying by a power of two modulo 2**61 - 1 is a rotation of 61 bits.
  const turn = <u64>((binaryExponentOf(number) + 61 * 18) % 61);
  const hash = <i64>(((significand << turn) & HASH_MODULUS) | (significand >> (61 - turn)));
  return number >= 0 ? hash : hash == 1 ? -2 : -hash;
}
