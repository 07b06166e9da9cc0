// What all the stream types share: conversions of arguments, and ways to call one another.

import { spendFuel } from "../../eval/fuel";
import { thread } from "../../eval/thread";
import { Owned, release, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { startCallMethod } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { hasIndex, toIndex, toIndexOr } from "../../object/conversions";
import { char, Deferred, Status, Truth } from "../../object/declarations";
import { errorOccurred, raise, restoreError, setContext, swallowError } from "../../object/errors";
import { asTruth } from "../../object/operators";
import { attributesOf, dictionaryShape, getInstanceAttribute, instanceDict } from "../../object/shapes";
import { PyType } from "../../object/type";
import { cast, hasType, None, typeName, valueOf } from "../../object/value";
import { isDict, PyDict } from "../../types/dict/dict";
import { copyDict, startDictUpdate } from "../../types/dict/update";
import { InterruptedError, OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { isInt } from "../../types/int/int";
import { PyStr } from "../../types/str/string";
import { isTuple, PyTuple } from "../../types/tuple/tuple";

/** How much to read. None and negative numbers mean everything. */
export type ReadLimit = i64;

export const enum Whence {
  Start,
  Current,
  End,
}

export function toReadLimit(value: Value): ReadLimit {
  if (value == None) return -1;
  if (hasIndex(value)) return toIndexOr(value, OverflowError);
  return raise(TypeError, `argument should be integer or None, not '${typeName(value)}'`);
}

@inline
export function withinLimit(available: i32, limit: ReadLimit): i32 {
  return <i32>min<u64>(<u64>available, <u64>limit);
}

/** A result as a machine integer, or -1. It consumes the result. */
export function takeOffset(result: Owned, overflow: PyType): i64 {
  using held: Value = result;
  return held ? toIndexOr(held, overflow) : -1;
}

/** Calls a method of a stream that the caller could lose meanwhile, and calls again if a signal interrupted it. */
export function startCallStream(stream: Value, name: PyStr, first: Value = 0, second: Value = 0): Deferred {
  using held: Value = retain(stream);
  let result: Owned = 0;
  do {
    result = wait(startCallMethod(held, name, first, second));
  } while (!result && swallowError(InterruptedError) && spendFuel(1));
  return result;
}

export function callStream(stream: Value, name: PyStr, first: Value = 0, second: Value = 0): Owned {
  return settle(startCallStream(stream, name, first, second));
}

/** The truth of what a method such as `readable` returns. */
export function askStream(stream: Value, name: PyStr): Truth {
  return asTruth(callStream(stream, name));
}

/** Whether calling this method of the stream would reach that of the native type. */
export function isNativeStream(stream: Value, type: PyType, method: PyStr): bool {
  return hasType(stream, type) && !getInstanceAttribute(stream, method);
}

/** Ends a clean-up that went on in spite of `earlier`, which it consumes. A later error has it as its context. */
export function finishCleanUp(earlier: PyException | null): Status {
  const later = thread.exception;
  if (earlier && later) {
    setContext(later, earlier);
    release(earlier);
  } else if (earlier) restoreError(earlier);
  return !errorOccurred();
}

/** The length of the first line of some bytes with its newline, or -1 if it does not end there. */
export function lineLengthIn(data: usize, size: i32): i32 {
  const newlines = i8x16.splat(<i8>char("\n"));
  let offset = 0;
  for (; offset + 16 <= size; offset += 16) {
    const found = i8x16.bitmask(i8x16.eq(v128.load(data + offset), newlines));
    if (found) return offset + ctz(found) + 1;
  }
  for (; offset < size; offset++) if (<u32>load<u8>(data + offset) == char("\n")) return offset + 1;
  return -1;
}

/** The last item of an in-memory stream's pickled state: a copy of its attributes, or None. */
export function copyStreamAttributes(stream: Value): Owned {
  if (!attributesOf(stream).shape.length && attributesOf(stream).shape != dictionaryShape) return None;
  const dict = instanceDict(stream);
  return dict ? valueOf(copyDict(dict)) : 0;
}

export function restoreStreamAttributes(stream: Value, saved: Value, ordinal: PyStr): Status {
  if (saved == None) return true;
  if (!isDict(saved)) return raise(TypeError, `${ordinal} item of state should be a dict, got a ${typeName(saved)}`);
  using dict: PyDict | null = retain(instanceDict(stream));
  return dict != null && succeeded(settle(startDictUpdate(dict!, saved)));
}

/** The position in an in-memory stream's pickled state, or -1. */
export function savedStreamPosition(saved: Value, ordinal: PyStr): i64 {
  if (!isInt(saved)) return raise(TypeError, `${ordinal} item of state must be an integer, not ${typeName(saved)}`);
  const position = toIndex(saved);
  if (position < 0 && !errorOccurred()) return raise(ValueError, "position value cannot be negative");
  return position;
}

/** Checks the argument of `__setstate__`. */
export function isStreamState(stream: Value, state: Value, length: i32): Status {
  if (isTuple(state) && cast<PyTuple>(state).length >= length) return true;
  return raise(
    TypeError,
    `${typeName(stream)}.__setstate__ argument should be ${length}-tuple, got ${typeName(state)}`,
  );
}
