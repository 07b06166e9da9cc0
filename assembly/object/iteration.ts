// The iterator protocol.

import { spendFuel, startSpendStep, takeStepFromGrant } from "../eval/fuel";
import { generatorType, isGeneratorLike, PyGenerator, takeGeneratorResult } from "../eval/generator";
import { Owned, release, retain, Value } from "../heap/references";
import { startResume } from "../jit/calls";
import { startCallOptionalSpecial } from "./attributes";
import { settle, wait } from "./continuation";
import { Deferred, Raised } from "./declarations";
import { errorMatches, raise, raiseWith, takeError } from "./errors";
import { dispatcherFor } from "./slot-dispatch";
import { Slot, startSlot } from "./slots";
import { TypeFlag } from "./type";
import { ABSENT, cast, hasType, None, PyObject, typeName, typeOf, valueOf } from "./value";
import { StopIteration, TypeError } from "../types/exceptions/hierarchy";
import { PyStopIteration } from "../types/exceptions/structs";
import { listType } from "../types/list/list";
import {
  listIteratorType,
  newSequenceIterator,
  nextStored,
  PySequenceIterator,
  sequenceIteratorType,
  tupleIteratorType,
} from "../types/sequence-iterator";
import { tupleType } from "../types/tuple/tuple";

export function raiseNotIterable(value: Value): Raised {
  return raise(TypeError, `'${typeName(value)}' object is not iterable`);
}

/** Whether the value can be indexed by position, as far as its type tells. */
export function isSequenceLike(value: Value): bool {
  const type = typeOf(value);
  return (
    type.slot(Slot.GetItem) != 0 &&
    !type.has(TypeFlag.Dict | TypeFlag.NotSequence) &&
    (type.has(TypeFlag.Heap) || !type.has(TypeFlag.Mapping))
  );
}

export function isIterable(value: Value): bool {
  return typeOf(value).slot(Slot.Iterate) != 0 || isSequenceLike(value);
}

@inline
export function isIterator(value: Value): bool {
  return typeOf(value).slot(Slot.Next) != 0;
}

export function startIterate(iterable: Value): Deferred {
  if (hasType(iterable, listType)) return valueOf(newSequenceIterator(listIteratorType, iterable));
  if (hasType(iterable, tupleType)) return valueOf(newSequenceIterator(tupleIteratorType, iterable));
  if (hasType(iterable, generatorType)) return retain(iterable);
  const entry: u32 = typeOf(iterable).slot(Slot.Iterate);
  if (!entry)
    return isSequenceLike(iterable)
      ? valueOf(newSequenceIterator(sequenceIteratorType, iterable))
      : raiseNotIterable(iterable);
  using iterator = wait(startSlot(entry, Slot.Iterate, iterable));
  if (!iterator || isIterator(iterator)) return iterator;
  return raise(TypeError, `iter() returned non-iterator of type '${typeName(iterator)}'`);
}

/** The next item, or ABSENT. Each item costs a step, so a native loop over an endless iterator can be stopped. */
export function startNext(iterator: Value): Deferred {
  if (hasType(iterator, listIteratorType)) return spendFuel(1) ? nextStored(cast<PySequenceIterator>(iterator)) : 0;
  if (hasType(iterator, generatorType) && takeStepFromGrant()) return startResume(cast<PyGenerator>(iterator));
  return startNextFromSlot(iterator);
}

/** `startNext`, without the call. */
@inline
export function startNextFromSlot(iterator: Value): Deferred {
  const entry = typeOf(iterator).slot(Slot.Next);
  if (!entry) return raiseNotIterator(iterator);
  return takeStepFromGrant() ? startSlot(entry, Slot.Next, iterator) : startNextAfterRefuelling(iterator);
}

function startNextAfterRefuelling(iterator: Value): Deferred {
  const paused = wait(startSpendStep());
  const entry = typeOf(iterator).slot(Slot.Next);
  return !paused ? 0 : entry ? startSlot(entry, Slot.Next, iterator) : raiseNotIterator(iterator);
}

export function raiseNotIterator(value: Value): Raised {
  return raise(TypeError, `'${typeName(value)}' object is not an iterator`);
}

/** The iterator of a native awaitable. Like a generator, it ends with a result, which a `for` loop ignores. */
@unmanaged
export class PyAwaitingIterator extends PyObject {
  result: Owned;

  /** Takes the reference, and gives the end for `Slot.Next`. */
  endWith(result: Owned): Owned {
    this.type.keepsResults = true;
    release(this.result);
    this.result = result;
    return ABSENT;
  }

  /** Makes the outcome of `send` into that of `Slot.Next`. */
  endIfStopped(item: Owned): Owned {
    if (item || !errorMatches(StopIteration)) return item;
    using stop = changetype<PyStopIteration>(takeError());
    return this.endWith(retain(stop.result));
  }
}

/** What an iterator has ended with, or 0 if it keeps no such thing. */
export function takeDelegateResult(iterator: Value): Owned {
  if (isGeneratorLike(iterator)) return takeGeneratorResult(cast<PyGenerator>(iterator));
  if (!typeOf(iterator).keepsResults) return 0;
  const result = cast<PyAwaitingIterator>(iterator).result;
  cast<PyAwaitingIterator>(iterator).result = 0;
  return result;
}

/** Raises the StopIteration that an exhausted iterator owes, with its result. */
export function raiseStopIterationFor(iterator: Value): Raised {
  using result = takeDelegateResult(iterator);
  return raiseWith(StopIteration, result == None ? 0 : result);
}

/** `next(iterator)`: the end is a StopIteration, the iterator's own if it raised one. */
export function startNextOrStop(iterator: Value): Deferred {
  if (typeOf(iterator).slot(Slot.Next) == dispatcherFor(Slot.Next))
    return startCallOptionalSpecial(iterator, "__next__");
  const item = wait(startNext(iterator));
  return item == ABSENT ? raiseStopIterationFor(iterator) : item;
}

export function iterate(iterable: Value): Owned {
  return settle(startIterate(iterable));
}

export function nextItem(iterator: Value): Owned {
  return settle(startNext(iterator));
}
