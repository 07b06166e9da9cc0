// Quick ways for a native to take an iterable's items.

import { spendFuel, startSpendStep, takeStepFromGrant } from "../../eval/fuel";
import { generatorType, PyGenerator } from "../../eval/generator";
import { retain, Value } from "../../heap/references";
import { startResume } from "../../jit/calls";
import { startCallOptionalSpecial } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { toIndex } from "../../object/conversions";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { startIterate, startNext, startNextFromSlot } from "../../object/iteration";
import { lookupType } from "../../object/lookup";
import { lengthOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { hasTypeFlag, PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, NotImplemented, PyObject, tagInt, typeName, typeOf, Vector } from "../../object/value";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { nativeFunctionType, PyNativeFunction } from "../functions/callables";
import { isInt } from "../int/int";
import { isExactSequence, itemCountOf, itemsOf } from "../list/list";
import { PyRangeIterator, rangeIteratorType } from "../range/range-iterator";
import { listIteratorType, nextStored, PySequenceIterator, tupleIteratorType } from "../sequence-iterator";
import { newTuple } from "../tuple/tuple";

export function isSteppedInline(type: PyType): bool {
  return type == listIteratorType || type == tupleIteratorType || type == generatorType || type == rangeIteratorType;
}

/** `startNext`, with list, tuple and range iterators stepped in line. For the hottest loops. */
@inline
export function startNextInline(iterator: Value): Deferred {
  const type = cast<PyObject>(iterator).type;
  if (type == listIteratorType || type == tupleIteratorType) return nextStored(cast<PySequenceIterator>(iterator));
  if (type == generatorType) return startResume(cast<PyGenerator>(iterator));
  if (type != rangeIteratorType) return startNextFromSlot(iterator);
  const range = cast<PyRangeIterator>(iterator);
  return !range.remaining ? ABSENT : takeStepFromGrant() ? range.advance() : startNext(iterator);
}

/** What `startTake` reads from: an exact list or tuple itself, or else an iterator. */
@inline
export function startSource(iterable: Value): Deferred {
  return isExactSequence(iterable) ? retain(iterable) : startIterate(iterable);
}

/** The next item of a source, or ABSENT, when `taken` items have been taken. */
@inline
export function startTake(source: Value, taken: i32): Deferred {
  if (isExactSequence(source)) {
    if (taken >= itemCountOf(source)) return ABSENT;
    return takeStepFromGrant() ? retain(itemsOf(source)[taken]) : startTakeAfterRefuelling(source, taken);
  }
  if (hasType(source, generatorType)) return startResume(cast<PyGenerator>(source));
  const range = cast<PyRangeIterator>(source);
  if (range.type != rangeIteratorType || !range.remaining) return startNextFromSlot(source);
  return takeStepFromGrant() ? range.advance() : startNext(source);
}

function startTakeAfterRefuelling(sequence: Value, taken: i32): Deferred {
  const paused = wait(startSpendStep());
  return !paused ? 0 : taken >= itemCountOf(sequence) ? ABSENT : retain(itemsOf(sequence)[taken]);
}

/** Whether a step gave an item: neither a failure nor the end. */
@inline
export function isItem(result: Value): bool {
  return result != 0 && result != ABSENT;
}

/** A tuple of iterators, one for each iterable. */
export function startIterateEach(iterables: Vector, count: i32): Deferred {
  using iterators = newTuple(count);
  if (!iterators) return 0;
  for (let index = 0; index < count; index++) {
    const iterator = wait(startIterate(iterables[index]));
    if (!iterator) return 0;
    iterators.items[index] = iterator;
  }
  return iterators.value;
}

/** Charges for copying or scanning `count` items. */
@inline
export function spendOnItems(count: i64): Status {
  return count < 64 || spendFuel(<i32>min<i64>(count >> 4, 1 << 24));
}

/** `operator.length_hint`, or -1. */
export function lengthHint(value: Value, otherwise: i64): i64 {
  if (typeOf(value).slot(Slot.Length)) {
    const length = lengthOf(value);
    if (length >= 0 || !swallowError(TypeError)) return length;
  }
  if (!lookupType(typeOf(value), "__length_hint__")) return otherwise;
  using hint = settle(startCallOptionalSpecial(value, "__length_hint__"));
  if (!hint) return swallowError(TypeError) ? otherwise : -1;
  if (hint == NotImplemented || hint == ABSENT) return otherwise;
  if (!isInt(hint)) return raise(TypeError, `__length_hint__ must be an integer, not ${typeName(hint)}`);
  const length = toIndex(hint);
  if (length >= 0 || errorOccurred()) return length;
  return raise(ValueError, "__length_hint__() should return >= 0");
}

/** `startCall` with one argument. The commonest key needs no call at all. */
@inline
export function startCallOne(callable: Value, argument: Value): Deferred {
  const isLength =
    hasType(callable, nativeFunctionType) &&
    hasTypeFlag(argument, TypeFlag.StoresLength) &&
    cast<PyNativeFunction>(callable).definition.name == "len" &&
    cast<PyNativeFunction>(callable).definition.owner == changetype<usize>(builtinsModule);
  return isLength ? tagInt(itemCountOf(argument)) : startCall(callable, argument);
}
