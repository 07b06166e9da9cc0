// The vocabulary of the core. The build gives these forms their meaning: see docs/core.md.

import { free } from "../heap/allocator";
import { Owned, release, releaseInline, Value } from "../heap/references";
import { errorOccurred } from "./errors";
import { ModuleDefinition } from "./native";
import { PyType, TypeFlag } from "./type";
import { boolValue, None, tagInt } from "./value";
import { newFloat } from "../types/float/float";
import { newInt } from "../types/int/int";
import { PyStr } from "../types/str/string";

/** False means that an exception is set. Python sees None. */
export type Status = bool;
/** 1, 0, or -1 if an exception is set. Python sees a bool. */
export type Truth = i32;
/** Python's hash of a value, or -1 if an exception is set. */
export type Hash = i64;
/** Always 0. `return raise(...)` fits any function: the build returns that function's own mark of failure. */
export type Raised = i64;
/** An Owned that may have to wait for Python code. Return it, or pass it to `wait` or `settle`, at once. */
export type Deferred = i64;

/** A static type whose instances have the layout `T`. The doc comment is its docstring. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- The build reads T.
export declare function defineType<T>(name: PyStr, flags?: TypeFlag, base?: PyType): PyType;
/** A native module. The doc comment is its docstring. */
export declare function defineModule(name: PyStr): ModuleDefinition;
/** The code point of a one-character literal. */
export declare function char(literal: PyStr): u32;

/** Marks a part of a template that is shown by `repr()`. */
@inline
export function showRepr(value: Value): Value {
  return value;
}

/** Marks a part of a template that is shown by `str()`. */
@inline
export function showStr(value: Value): Value {
  return value;
}

/** Marks a part of a template that is shown as its type's module and name, which is CPython's `%T`. */
@inline
export function showType(value: Value): Value {
  return value;
}

/** What `using` does at the end of a scope: releases a value or object, frees an address, or calls `dispose()`. */
@inline
export function dispose<T>(resource: T): void {
  if (isReference<T>()) {
    const struct = changetype<nonnull<T>>(resource);
    if (isDefined(struct.refcount)) release(resource);
    else if (changetype<usize>(resource)) struct.dispose();
  } else if (sizeof<T>() == 8) release(resource);
  else free(<usize>resource);
}

/** `dispose`, which the build uses at the end of a loop's body and in an iterator's step. */
@inline
export function disposeInline<T>(resource: T): void {
  if (!isReference<T>() && sizeof<T>() == 8) releaseInline(resource);
  else dispose(resource);
}

// How the results of natives become values.

export function boolResult(result: bool): Owned {
  return !result && errorOccurred() ? 0 : boolValue(result);
}

export function truthResult(result: Truth): Owned {
  return result < 0 ? 0 : boolValue(result > 0);
}

export function statusResult(succeeded: Status): Owned {
  return succeeded ? None : 0;
}

export function int32Result(result: i32): Owned {
  return result == -1 && errorOccurred() ? 0 : tagInt(result);
}

export function intResult(result: i64): Owned {
  return result == -1 && errorOccurred() ? 0 : newInt(result);
}

export function floatResult(result: f64): Owned {
  return errorOccurred() ? 0 : newFloat(result);
}
