// Calling anything. Arguments are borrowed, and must stay alive until the result arrives.

import { startImportModule } from "../eval/imports";
import { tryAllocate } from "../heap/allocator";
import { Contents } from "../heap/blocks";
import { copyBytes } from "../heap/bytes";
import { Owned, release, retain, Value } from "../heap/references";
import { startFunctionDirectly, startWithThree } from "../jit/calls";
import { findMethod, startBind, startGetAttribute } from "./attributes";
import { settle, wait } from "./continuation";
import { Deferred } from "./declarations";
import { raise, raiseMemoryError } from "./errors";
import { allocateBytes } from "./memory";
import { startWrapper } from "./slot-wrappers";
import { Slot, startEntry } from "./slots";
import { hasTypeFlag, isInstance, objectType, PyType, TypeFlag, typeType } from "./type";
import { cast, copyValues, hasType, Keywords, typeOf, Vector } from "./value";
import { dictSet, newDict, PyDict } from "../types/dict/dict";
import { TypeError } from "../types/exceptions/hierarchy";
import {
  boundMethodType,
  functionType,
  nativeFunctionType,
  PyBoundMethod,
  PyFunction,
  PyNativeFunction,
} from "../types/functions/callables";
import {
  methodDescriptorType,
  PyMethodDescriptor,
  PyWrapperDescriptor,
  wrapperDescriptorType,
} from "../types/functions/descriptors";
import { isStr, PyStr } from "../types/str/string";
import { newTuple, PyTuple } from "../types/tuple/tuple";

export const NO_ARGUMENTS = changetype<Vector>(memory.data(8, 8));
/** For a callee that copies its arguments before anything else can run, as a Python function does. */
const immediateArguments = changetype<Vector>(memory.data(4 * 8, 8));

@inline
export function isCallable(value: Value): bool {
  return typeOf(value).slot(Slot.Call) != 0;
}

@inline
export function keywordCountOf(keywords: Keywords): i32 {
  return keywords ? keywords.length : 0;
}

/** The general call. Unless `self` is 0 it goes before the `count` positional arguments. */
export function startCallVector(callable: Value, self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  const type = typeOf(callable);
  if (type == functionType) return startFunctionDirectly(cast<PyFunction>(callable), self, items, count, keywords);
  if (self) {
    if (type == methodDescriptorType && isInstance(self, cast<PyMethodDescriptor>(callable).owner)) {
      return startEntry(cast<PyMethodDescriptor>(callable).definition.entry, self, items, count, keywords);
    }
    if (type == wrapperDescriptorType && isInstance(self, cast<PyWrapperDescriptor>(callable).owner)) {
      return startWrapper(cast<PyWrapperDescriptor>(callable), self, items, count, keywords);
    }
    return startWithFirst(callable, self, items, count, keywords);
  }
  if (type == nativeFunctionType) {
    const native = cast<PyNativeFunction>(callable);
    return startEntry(native.definition.entry, native.self, items, count, keywords);
  }
  const entry = type.slot(Slot.Call);
  if (!entry) return raise(TypeError, `'${type.fullName}' object is not callable`);
  return startEntry(entry, callable, items, count, keywords);
}

function startWithFirst(callable: Value, first: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  const total: i32 = count + keywordCountOf(keywords);
  using all: usize = allocateBytes((<i64>(total + 1)) << 3);
  if (!all) return 0;
  store<Value>(all, first);
  copyBytes(all + 8, items.address, total << 3);
  return startCallVector(callable, 0, changetype<Vector>(all), count + 1, keywords);
}

@inline
function fillArguments(items: Vector, first: Value, second: Value, third: Value, fourth: Value): i32 {
  items[0] = first;
  items[1] = second;
  items[2] = third;
  items[3] = fourth;
  return !first ? 0 : !second ? 1 : !third ? 2 : !fourth ? 3 : 4;
}

/** Whether a callable is a native whose entry point has no use for its vector once anything else can run. */
@inline
export function readsArgumentsAtOnce(callable: Value): bool {
  return hasType(callable, nativeFunctionType) && !cast<PyNativeFunction>(callable).definition.takesRest;
}

export function startWithFour(callee: PyFunction, first: Value, second: Value, third: Value, fourth: Value): Deferred {
  const count = fillArguments(immediateArguments, first, second, third, fourth);
  return startFunctionDirectly(callee, 0, immediateArguments, count, null);
}

/** Calls with the arguments before the first that is 0. */
export function startCall(
  callable: Value,
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
  fourth: Value = 0,
): Deferred {
  if (hasType(callable, functionType)) {
    if (first && !fourth) return startWithThree(cast<PyFunction>(callable), first, second, third);
    return startWithFour(cast<PyFunction>(callable), first, second, third, fourth);
  }
  if (!third && hasType(callable, boundMethodType) && hasType(cast<PyBoundMethod>(callable).callable, functionType)) {
    const method = cast<PyBoundMethod>(callable);
    return startWithThree(cast<PyFunction>(method.callable), method.self, first, first ? second : 0);
  }
  if (readsArgumentsAtOnce(callable)) {
    const definition = cast<PyNativeFunction>(callable).definition;
    const given = fillArguments(immediateArguments, first, second, third, fourth);
    return startEntry(definition.entry, cast<PyNativeFunction>(callable).self, immediateArguments, given, null);
  }
  using all: usize = tryAllocate(4 * 8, Contents.Bytes);
  if (!all) return raiseMemoryError();
  const total: i32 = fillArguments(changetype<Vector>(all), first, second, third, fourth);
  return startCallVector(callable, 0, changetype<Vector>(all), total, null);
}

export function call(callable: Value, first: Value = 0, second: Value = 0, third: Value = 0, fourth: Value = 0): Owned {
  return settle(startCall(callable, first, second, third, fourth));
}

/** Calls a method that was found on the type of `self`. */
export function startCallSpecial(
  method: Value,
  self: Value,
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
): Deferred {
  if (hasType(method, functionType)) {
    if (!third) return startWithThree(cast<PyFunction>(method), self, first, second);
    return startWithFour(cast<PyFunction>(method), self, first, second, third);
  }
  using held: Value = retain(method);
  if (hasTypeFlag(held, TypeFlag.MethodLike)) return startCall(held, self, first, second, third);
  using bound = wait(startBind(held, self, typeOf(self)));
  return bound ? startCall(bound, first, second, third) : 0;
}

/** `object.name(...)`, for an interned name such as a literal. */
export function startCallMethod(
  object: Value,
  name: PyStr,
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
): Deferred {
  const unbound: Value = findMethod(object, name);
  if (unbound) return startCallSpecial(unbound, object, first, second, third);
  using method = wait(startGetAttribute(object, name));
  return method ? startCall(method, first, second, third) : 0;
}

export function callMethod(object: Value, name: PyStr, first: Value = 0, second: Value = 0, third: Value = 0): Owned {
  return settle(startCallMethod(object, name, first, second, third));
}

/** `callable(*positional, **named)`. */
export function startCallSpread(callable: Value, positional: PyTuple, named: PyDict | null): Deferred {
  if (!named || !named.length) return startCallVector(callable, 0, positional.items, positional.length, null);
  const dict: PyDict = changetype<PyDict>(named);
  using keywords: PyTuple | null = newTuple(dict.length);
  using all: PyTuple | null = newTuple(<i64>positional.length + dict.length);
  if (!keywords || !all) return 0;
  copyValues(all.items, positional.items, positional.length);
  for (let index = 0, position = 0; index < dict.used; index++) {
    const entry = dict.entry(index);
    if (!entry.key) continue;
    if (!isStr(entry.key)) return raise(TypeError, "keywords must be strings");
    keywords.items[position] = retain(entry.key);
    all.items[positional.length + position] = retain(entry.value);
    position++;
  }
  return startCallVector(callable, 0, all.items, positional.length, keywords);
}

/** A call's keyword arguments as a new dict. `values` is the vector past the positional ones. */
export function keywordsToDict(keywords: Keywords, values: Vector): PyDict | null {
  using dict = newDict();
  for (let index = 0; dict && index < keywordCountOf(keywords); index++) {
    if (!dictSet(dict, changetype<PyTuple>(keywords).items[index], values[index])) return null;
  }
  return dict;
}

/** `module.name`, importing the module if need be. It is how natives reach the parts that are written in Python. */
export function startImportAttribute(module: PyStr, name: PyStr): Deferred {
  using imported = wait(startImportModule(module));
  return imported ? startGetAttribute(imported, name) : 0;
}

export function startCallImported(
  module: PyStr,
  name: PyStr,
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
  fourth: Value = 0,
): Deferred {
  using callable = wait(startImportAttribute(module, name));
  return callable ? startCall(callable, first, second, third, fourth) : 0;
}

/** Calls a type: `__new__`, and then `__init__` if that made an instance of the type. */
@slot(Slot.Call, typeType)
function startInstantiate(type: PyType, items: Vector, count: i32, keywords: Keywords): Deferred {
  if (type == typeType && count == 1 && !keywords) return retain(typeOf(items[0]).value);
  const construct: u32 = type.slot(Slot.Construct);
  if (!construct) return raise(TypeError, `cannot create '${type.fullName}' instances`);
  using instance = wait(startEntry(construct, type.value, items, count, keywords));
  if (!instance || !isInstance(instance, type)) return instance;
  const initialize: u32 = typeOf(instance).slot(Slot.Initialize);
  if (initialize == objectType.slot(Slot.Initialize)) return instance;
  const result = wait(startEntry(initialize, instance, items, count, keywords));
  if (!result) return 0;
  release(result);
  return instance;
}
