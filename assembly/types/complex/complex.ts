import { Contents } from "../../heap/blocks";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import { startCallOptionalSpecial } from "../../object/attributes";
import { settle } from "../../object/continuation";
import { toDouble, warnOfSubclass } from "../../object/conversions";
import { defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { isInstance, TypeFlag } from "../../object/type";
import { ABSENT, hasType, PyObject, typeName } from "../../object/value";
import { TypeError } from "../exceptions/hierarchy";
import { isInfinite } from "../float/float";

//  0 refcount | 4 type | 8 real | 16 imag
@unmanaged
export class PyComplex extends PyObject {
  /** The real part. */
  @member
  real: f64;
  /** The imaginary part. */
  @member
  imag: f64;
}

/** A complex number: a pair of floats. */
export const complexType = defineType<PyComplex>("complex", TypeFlag.Base);

export function isComplex(value: Value): bool {
  return isPointer(value) && isInstance(value, complexType);
}

export function newComplex(real: f64, imaginary: f64): Owned {
  const number = allocateObject<PyComplex>(complexType, offsetof<PyComplex>(), Contents.Leaf);
  if (!number) return 0;
  number.real = real;
  number.imag = imaginary;
  return number.value;
}

/** A complex number in a register: the real part in lane 0 and the imaginary part in lane 1. */
export type Complex = v128;

@inline
export function complexOf(real: f64, imaginary: f64): Complex {
  return f64x2.replace_lane(f64x2.splat(real), 1, imaginary);
}

@inline
export function realPart(z: Complex): f64 {
  return f64x2.extract_lane(z, 0);
}

@inline
export function imaginaryPart(z: Complex): f64 {
  return f64x2.extract_lane(z, 1);
}

/** The number in any value for which `isComplex` holds. */
@inline
export function complexValue(value: Value): Complex {
  return v128.load(<usize>value, 8);
}

export function boxComplex(z: Complex): Owned {
  return newComplex(realPart(z), imaginaryPart(z));
}

export function hasInfinitePart(z: Complex): bool {
  return isInfinite(realPart(z)) || isInfinite(imaginaryPart(z));
}

export function isFiniteComplex(z: Complex): bool {
  return isFinite(realPart(z)) && isFinite(imaginaryPart(z));
}

/** What `__complex__` gives, ABSENT if there is no such method, or 0. */
export function callComplexMethod(value: Value): Owned {
  if (!isPointer(value)) return ABSENT;
  using result = settle(startCallOptionalSpecial(value, "__complex__"));
  if (!result || result == ABSENT || hasType(result, complexType)) return result;
  using complaint = `__complex__ returned non-complex (type ${typeName(result)})`;
  if (!complaint) return 0;
  if (!isComplex(result)) return raise(TypeError, retain(complaint));
  if (!warnOfSubclass("__complex__", result, complexType)) return 0;
  return result;
}

/** Converts any number. After it, ask `errorOccurred()`. */
export function toComplex(value: Value): Complex {
  if (isComplex(value)) return complexValue(value);
  using converted = callComplexMethod(value);
  if (converted == ABSENT) return complexOf(toDouble(value), 0);
  return converted ? complexValue(converted) : complexOf(0, 0);
}
