// A value is an i64, and its low bits say what it is:
//
//    1   a 63-bit integer
//   10   a float, rotated so that the common exponents fit; the others, and NaN, are PyFloat objects
//   00   the address of a PyObject
//
// An exact int that fits 63 bits is always tagged, and so is every float that can be. The singletons, string literals
// and static types are immortal, so retaining and releasing them is optional: `return None` is right.

import { clearValueAt, isPointer, retain, Value } from "../heap/references";
import { visitInline } from "../heap/walk";
import { PyType } from "./type";
import { floatType } from "../types/float/float";
import { intType } from "../types/int/int";
import { PyStr } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

//  0 refcount | 4 type
@unmanaged
export class PyObject {
  refcount: u32;
  type: PyType;

  @inline
  get value(): Value {
    return <Value>changetype<usize>(this);
  }
}

/** From a Deferred function: Python has to run first. Only wait() and settle() ever see it. */
@inline
export const PENDING: Value = 64;
/** No such item, and no error: an exhausted iterator, a missing key. It needs no release. */
@inline
export const ABSENT: Value = 72;
/** The default of an optional parameter that has no value in Python. */
@inline
export const MISSING: Value = 0;
@inline
export const None: Value = 80;
@inline
export const NotImplemented: Value = 88;
@inline
export const Ellipsis: Value = 96;
@inline
export const False: Value = 128;
@inline
export const True: Value = 160;

@inline
export const MAX_SMALL_INT: i64 = 0x3fffffffffffffff;
@inline
export const MIN_SMALL_INT: i64 = -0x4000000000000000;
@inline
const FLOAT_BIAS: u64 = 0x2800000000000000;

@inline
export function isSmallInt(value: Value): bool {
  return ((<u32>value) & 1) != 0;
}

@inline
export function fitsSmallInt(integer: i64): bool {
  return (integer << 1) >> 1 == integer;
}

/** For an integer that is known to fit 63 bits, such as a length. Otherwise use `newInt`. */
@inline
export function tagInt(integer: i64): Value {
  return (integer << 1) | 1;
}

@inline
export function untagInt(value: Value): i64 {
  return value >> 1;
}

@inline
export function isSmallFloat(value: Value): bool {
  return ((<u32>value) & 3) == 2;
}

/** The tagged form of a float. It is valid only if `isSmallFloat` says so and the float is not NaN. */
@inline
export function tagFloat(float: f64): Value {
  return <Value>rotl<u64>(reinterpret<u64>(float) + FLOAT_BIAS, 4);
}

@inline
export function untagFloat(value: Value): f64 {
  return reinterpret<f64>(rotr<u64>(<u64>value, 4) - FLOAT_BIAS);
}

@inline
export function boolValue(condition: bool): Value {
  return select<Value>(True, False, condition);
}

/** Views a value as a struct, unchecked. */
@inline
export function cast<T>(value: Value): T {
  return changetype<T>(<usize>value);
}

/** An object as a value. Null gives 0. */
@inline
export function valueOf<T>(object: T): Value {
  return <Value>changetype<usize>(object);
}

/** An object or value, borrowed, with None in place of null and 0. */
@inline
export function orNone<T>(reference: T): Value {
  if (isReference<T>()) return changetype<usize>(reference) ? valueOf(reference) : None;
  else return <Value>reference ? <Value>reference : None;
}

@inline
export function typeOf(value: Value): PyType {
  if (isPointer(value)) return cast<PyObject>(value).type;
  return select<PyType>(intType, floatType, isSmallInt(value));
}

/** Whether the value is an object of exactly this type. Not for int or float, which can be tagged. */
@inline
export function hasType(value: Value, type: PyType): bool {
  return isPointer(value) && cast<PyObject>(value).type == type;
}

/** A type's name as error messages give it. */
export function typeName(value: Value): PyStr {
  return typeOf(value).fullName;
}

/** Values side by side in memory. It does not know its length, and indexing neither checks nor counts. */
@unmanaged
@final
export class Vector {
  @inline
  @operator("[]")
  get(index: i32): Value {
    return load<Value>(changetype<usize>(this) + (index << 3));
  }

  @inline
  @operator("[]=")
  set(index: i32, value: Value): void {
    store<Value>(changetype<usize>(this) + (index << 3), value);
  }

  @inline
  skip(count: i32): Vector {
    return changetype<Vector>(changetype<usize>(this) + (count << 3));
  }

  @inline
  get address(): usize {
    return changetype<usize>(this);
  }
}

/** The names of a call's keyword arguments, never empty. Their values follow the positional ones in the vector. */
export type Keywords = PyTuple | null;

export function visitValues(values: Vector, count: i32): void {
  for (let index = 0; index < count; index++) visitInline(values[index]);
}

/** Copies values, and takes a reference to each. */
export function copyValues(target: Vector, source: Vector, count: i32): void {
  for (let index = 0; index < count; index++) target[index] = retain(source[index]);
}

/** Releases values and leaves 0 in their place. */
@inline
export function clearValues(values: Vector, count: i32): void {
  for (let index = 0; index < count; index++) clearValueAt(values.skip(index).address);
}
