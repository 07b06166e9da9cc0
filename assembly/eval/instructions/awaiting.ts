// `await` and `async for`.

import { CodeFlag } from "../code";
import { Frame } from "../frame";
import { fuel } from "../fuel";
import { coroutineType, GeneratorState, generatorType, PyGenerator, unchain } from "../generator";
import { executeReraise } from "./exceptions";
import { consumeSource, Next } from "../operands";
import { EndAsyncForInstruction } from "../../generated/instructions";
import { retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { raise, raiseFromCause } from "../../object/errors";
import { isIterator } from "../../object/iteration";
import { Slot, startSlot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { cast, hasType, typeName, typeOf } from "../../object/value";
import { RuntimeError, StopAsyncIteration, TypeError } from "../../types/exceptions/hierarchy";

const enum AwaitReason {
  Await,
  Enter,
  Exit,
  /** Not an instruction's: the awaitable may already be under way. */
  Continue = -1,
}

function isCoroutine(value: Value): bool {
  if (hasType(value, coroutineType)) return true;
  return hasType(value, generatorType) && cast<PyGenerator>(value).code.has(CodeFlag.IterableCoroutine);
}

export function executeGetAwaitable(value: Value, reason: i32): Deferred {
  if (isCoroutine(value)) {
    const isAwaited =
      hasType(value, coroutineType) && unchain(cast<PyGenerator>(value)).state == GeneratorState.Delegating;
    return isAwaited && reason >= AwaitReason.Await
      ? raise(RuntimeError, "coroutine is being awaited already")
      : retain(value);
  }
  const entry: u32 = typeOf(value).slot(Slot.Await);
  if (!entry) {
    if (reason <= AwaitReason.Await) return raise(TypeError, `'${typeName(value)}' object can't be awaited`);
    const method = reason == AwaitReason.Enter ? "__aenter__" : "__aexit__";
    return raise(
      TypeError,
      `'async with' received an object from ${method} that does not implement __await__: ${typeName(value)}`,
    );
  }
  using iterator = wait(startSlot(entry, Slot.Await, value));
  if (iterator && isCoroutine(iterator)) return raise(TypeError, "__await__() returned a coroutine");
  if (!iterator || isIterator(iterator)) return iterator;
  return raise(TypeError, `__await__() returned non-iterator of type '${typeName(iterator)}'`);
}

export function executeGetAsyncIterator(iterable: Value): Deferred {
  const entry: u32 = typeOf(iterable).slot(Slot.AsyncIterate);
  if (!entry)
    return raise(TypeError, `'async for' requires an object with __aiter__ method, got ${typeName(iterable)}`);
  using iterator = wait(startSlot(entry, Slot.AsyncIterate, iterable));
  if (!iterator || typeOf(iterator).slot(Slot.AsyncNext)) return iterator;
  return raise(
    TypeError,
    `'async for' received an object from __aiter__ that does not implement __anext__: ${typeName(iterator)}`,
  );
}

export function executeGetAsyncNext(iterator: Value): Deferred {
  const entry: u32 = typeOf(iterator).slot(Slot.AsyncNext);
  if (!entry)
    return raise(TypeError, `'async for' requires an iterator with __anext__ method, got ${typeName(iterator)}`);
  using awaitable = wait(startSlot(entry, Slot.AsyncNext, iterator));
  if (!awaitable) return 0;
  const result = wait(startAwaitIterator(awaitable));
  if (result || fuel.isTerminating) return result;
  return raiseFromCause(TypeError, `'async for' received an invalid object from __anext__: ${typeName(awaitable)}`);
}

export function executeEndAsyncFor(frame: Frame, instruction: EndAsyncForInstruction, exception: Value): Next {
  if (!isInstance(exception, StopAsyncIteration)) return executeReraise(frame, exception);
  consumeSource(frame, instruction.exception);
  return instruction.following;
}

/** The iterator behind an awaitable, which may already be under way. */
export function startAwaitIterator(awaitable: Value): Deferred {
  return executeGetAwaitable(awaitable, AwaitReason.Continue);
}
