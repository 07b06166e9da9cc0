// The operations that any object may support: truth, length, hashing, items and text.

import { spendInRounds } from "../eval/limits";
import { enterNative, leaveNative } from "../eval/stack";
import { thread } from "../eval/thread";
import { isPointer, Owned, release, retain, Value } from "../heap/references";
import { startCallOptionalSpecial, startGetOptionalAttribute, succeeded } from "./attributes";
import { startCall } from "./calls";
import { begin, settle, wait } from "./continuation";
import { hasIndex } from "./conversions";
import { Deferred, Hash, Raised, Status, Truth } from "./declarations";
import { raise, raiseMemoryError, raiseWith } from "./errors";
import { isIterable, startIterate, startNext } from "./iteration";
import { asTruth, startCompareTruth } from "./operators";
import { Slot, slotName, startSlot } from "./slots";
import { isType, objectType, PyType, TypeFlag, typeType } from "./type";
import {
  ABSENT,
  boolValue,
  cast,
  False,
  hasType,
  isSmallFloat,
  isSmallInt,
  None,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  untagFloat,
  untagInt,
  valueOf,
} from "./value";
import { genericAliasType, newGenericAlias } from "../types/aliases/generic-alias";
import { AttributeError, TypeError } from "../types/exceptions/hierarchy";
import { floatType, hashDouble, PyFloat } from "../types/float/float";
import { hashSmallInt, intToInt64, intType } from "../types/int/int";
import { intToDecimal } from "../types/int/text";
import { isExactSequence } from "../types/list/list";
import { formatFloat, formatInt } from "../types/number-format";
import { startContainsStored } from "../types/sequences/stored";
import { newBuilder } from "../types/str/builder";
import { layOutString } from "../types/str/format";
import { addEscapedCharacter, representString } from "../types/str/repr";
import { hashString, isStr, PyStr, strType } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

/** The truth of the common types without a call: 1, 0, or -1 for "ask `startTruth`". */
@inline
export function quickTruth(value: Value): i32 {
  if (value == True) return 1;
  if (value == False || value == None) return 0;
  if (isSmallInt(value)) return <i32>(value != tagInt(0));
  if (!isPointer(value)) return <i32>(untagFloat(value) != 0);
  const type = cast<PyObject>(value).type;
  if (type.has(TypeFlag.StoresLength)) return <i32>(cast<PyTuple>(value).length != 0);
  if (type == floatType) return <i32>(cast<PyFloat>(value).number != 0);
  // An int that has no tag is not zero.
  return type.slot(Slot.Truth) | type.slot(Slot.Length) && type != intType ? -1 : 1;
}

/** Gives True or False. */
export function startTruth(value: Value): Deferred {
  const quick: i32 = quickTruth(value);
  if (quick >= 0) return boolValue(quick > 0);
  if (typeOf(value).slot(Slot.Truth)) return startSlot(typeOf(value).slot(Slot.Truth), Slot.Truth, value);
  const length = wait(startLength(value));
  if (!length) return 0;
  release(length);
  return boolValue(length != tagInt(0));
}

/** `startTruth`, for the hottest loops. */
@inline
export function startTruthInline(value: Value): Deferred {
  const quick = quickTruth(value);
  return quick < 0 ? startTruth(value) : boolValue(quick > 0);
}

export function truthOf(value: Value): Truth {
  return asTruth(settle(startTruth(value)));
}

export function startLength(value: Value): Deferred {
  const entry = typeOf(value).slot(Slot.Length);
  if (!entry) return raise(TypeError, `object of type '${typeName(value)}' has no len()`);
  return startSlot(entry, Slot.Length, value);
}

/** The length, or -1. */
export function lengthOf(value: Value): i64 {
  using length = settle(startLength(value));
  return length ? intToInt64(length) : -1;
}

export function raiseUnhashable(value: Value): Raised {
  return raise(TypeError, `unhashable type: '${typeName(value)}'`);
}

@inline
export function hashAddress(address: usize): Hash {
  return <Hash>(address >> 3);
}

/** `hashOf`, with no call for a tagged int or a string that has been hashed before. */
@inline
export function hashInline(value: Value): Hash {
  if (isSmallInt(value)) return hashSmallInt(untagInt(value));
  return hasType(value, strType) && cast<PyStr>(value).hash ? cast<PyStr>(value).hash : hashOf(value);
}

export function hashOf(value: Value): Hash {
  if (isSmallInt(value)) return hashSmallInt(untagInt(value));
  if (hasType(value, strType)) return hashString(cast<PyStr>(value));
  if (isSmallFloat(value)) return hashDouble(untagFloat(value), value);
  const entry = cast<PyObject>(value).type.slot(Slot.Hash);
  return entry == objectType.slot(Slot.Hash) ? hashAddress(<usize>value) : begin(startSlot(entry, Slot.Hash, value));
}

export function startGetItem(container: Value, key: Value): Deferred {
  const entry = typeOf(container).slot(Slot.GetItem);
  if (entry) return startSlot(entry, Slot.GetItem, container, key);
  if (isType(container)) return startGetClassItem(cast<PyType>(container), key);
  return raise(TypeError, `'${typeName(container)}' object is not subscriptable`);
}

function startGetClassItem(type: PyType, key: Value): Deferred {
  if (type == typeType) return valueOf(newGenericAlias(genericAliasType, type.value, key));
  using method = wait(startGetOptionalAttribute(type.value, "__class_getitem__"));
  if (method == ABSENT || method == None) return raise(TypeError, `type '${type.fullName}' is not subscriptable`);
  return method ? startCall(method, key) : 0;
}

/** Deletes the item if `value` is 0. */
export function startSetItem(container: Value, key: Value, value: Value): Deferred {
  const slot = value ? Slot.SetItem : Slot.DeleteItem;
  const entry = typeOf(container).slot(slot);
  if (entry) return startSlot(entry, slot, container, key, value);
  if (typeOf(container).slot(value ? Slot.DeleteItem : Slot.SetItem))
    return raiseWith(AttributeError, slotName(slot).value);
  if (value) return raise(TypeError, `'${typeName(container)}' object does not support item assignment`);
  const verb = typeOf(container).slot(Slot.Length) && hasIndex(key) ? "doesn't" : "does not";
  return raise(TypeError, `'${typeName(container)}' object ${verb} support item deletion`);
}

export function getItem(container: Value, key: Value): Owned {
  return settle(startGetItem(container, key));
}

export function setItem(container: Value, key: Value, value: Value): Status {
  return succeeded(settle(startSetItem(container, key, value)));
}

/** Gives True or False. */
export function startContains(container: Value, item: Value): Deferred {
  if (isExactSequence(container)) return startContainsStored(container, item);
  const entry: u32 = typeOf(container).slot(Slot.Contains);
  if (entry) return startSlot(entry, Slot.Contains, container, item);
  if (!isIterable(container)) {
    return raise(TypeError, `argument of type '${typeName(container)}' is not a container or iterable`);
  }
  using iterator = wait(startIterate(container));
  while (iterator) {
    using next = wait(startNext(iterator));
    if (!next || next == ABSENT) return next ? False : 0;
    const found = wait(next == item ? True : startCompareTruth(next, item, Slot.Equal));
    if (found != False) return found;
  }
  return 0;
}

function startText(value: Value, slot: Slot): Deferred {
  using text = wait(startSlot(typeOf(value).slot(slot), slot, value));
  if (!text || isStr(text)) return text;
  return raise(TypeError, `${slotName(slot)} returned non-string (type ${typeName(text)})`);
}

export function startRepr(value: Value): Deferred {
  if (isSmallInt(value)) return valueOf(intToDecimal(value, 0));
  return startText(value, Slot.Repr);
}

export function startStr(value: Value): Deferred {
  if (isSmallInt(value)) return valueOf(intToDecimal(value, 0));
  return hasType(value, strType) ? retain(value) : startText(value, Slot.Str);
}

function textOf(value: Value, slot: Slot): PyStr | null {
  // Text of nested values takes twice the stack that the slot's own check allows for.
  if (!enterNative()) return null;
  const text = settle(startText(value, slot));
  leaveNative();
  return cast<PyStr | null>(text);
}

export function reprOf(value: Value): PyStr | null {
  if (hasType(value, strType)) return representString(cast<PyStr>(value));
  return textOf(value, Slot.Repr);
}

export function strOf(value: Value): PyStr | null {
  return hasType(value, strType) ? retain(cast<PyStr>(value)) : textOf(value, Slot.Str);
}

export function startFormat(value: Value, specification: PyStr): Deferred {
  if (!specification.length && (!isPointer(value) || hasType(value, strType))) return startStr(value);
  if (isSmallInt(value)) return valueOf(formatInt(value, specification));
  if (isSmallFloat(value)) return valueOf(formatFloat(value, specification));
  if (hasType(value, strType)) return valueOf(layOutString(cast<PyStr>(value), specification));
  using text = wait(startCallOptionalSpecial(value, "__format__", specification.value));
  if (text == ABSENT) return raise(TypeError, `Type ${typeName(value)} doesn't define __format__`);
  if (!text || isStr(text)) return text;
  return raise(TypeError, `__format__ must return a str, not ${typeName(text)}`);
}

/** Notes that a container's repr has begun. Gives 0 if it had already, and else needs a `leaveRepr`. */
export function enterRepr(container: Value): Truth {
  const active = thread.activeReprs;
  for (let index = 0; index < active.length; index++) if (active.at(index) == <usize>container) return 0;
  if (!active.push(<usize>container)) return raiseMemoryError();
  return 1;
}

export function leaveRepr(container: Value): void {
  thread.activeReprs.remove(<usize>container);
}

/** `ascii()`. */
export function startAscii(value: Value): Deferred {
  using repr = wait(startRepr(value));
  if (!repr || cast<PyStr>(repr).isAscii) return repr;
  const text = cast<PyStr>(repr);
  const escaped = newBuilder();
  for (let index = 0; index < text.length && escaped.text; index++) {
    if (!spendInRounds(index)) escaped.fail();
    const character = text.at(index);
    if (character < 0x80) escaped.addCharacter(character);
    else addEscapedCharacter(escaped, character);
  }
  return valueOf(escaped.finish());
}
