// Special methods written in Python fill slots: the slot holds a dispatcher, which looks the method up and calls it.

import { Owned, release, retain, Value } from "../heap/references";
import { startWithThree } from "../jit/calls";
import { isDataDescriptor, startBind, startGetAttribute } from "./attributes";
import { startCall, startCallSpecial, startCallVector } from "./calls";
import { settle, wait } from "./continuation";
import { asIndexObject, toIndexOr } from "./conversions";
import { Deferred, Hash, intResult, Raised } from "./declarations";
import { raise, raiseWith, swallowError } from "./errors";
import { raiseNotIterable } from "./iteration";
import { lookupType, lookupTypeInline, searchMro } from "./lookup";
import { raiseUnhashable, startTruth } from "./protocols";
import { isNativeConstructor } from "./slot-wrappers";
import { isReflectedSlot, reflectionOf, secondSlotName, Slot, slotName } from "./slots";
import { hasTypeFlag, isSubtype, objectType, PyType, TypeFlag, typeType } from "./type";
import {
  ABSENT,
  cast,
  False,
  hasType,
  Keywords,
  None,
  NotImplemented,
  orNone,
  True,
  typeName,
  typeOf,
  Vector,
} from "./value";
import { nativeBaseOf } from "../types/classes/layout";
import { AttributeError, OverflowError, StopIteration, TypeError, ValueError } from "../types/exceptions/hierarchy";
import {
  functionType,
  PyFunction,
  PyMethodDecorator,
  PyNativeFunction,
  staticMethodType,
} from "../types/functions/callables";
import {
  methodDescriptorType,
  PyMethodDescriptor,
  PyWrapperDescriptor,
  wrapperDescriptorType,
} from "../types/functions/descriptors";
import { hashInt, intFitsInt64, intSign, intToInt64, isInt } from "../types/int/int";
import { PyStr } from "../types/str/string";
import { tupleType } from "../types/tuple/tuple";

function startNamed(name: PyStr, self: Value, first: Value = 0, second: Value = 0): Deferred {
  const method = lookupType(typeOf(self), name);
  return method ? startCallSpecial(method, self, first, second) : raiseWith(AttributeError, name.value);
}

function dispatch(self: Value, first: Value, second: Value, slot: Slot): Deferred {
  return startNamed(slotName(slot), self, first, second);
}

/** A comparison whose descriptor raises AttributeError counts as missing. */
function dispatchComparison(self: Value, other: Value, _third: Value, slot: Slot): Deferred {
  const method: Value = lookupType(typeOf(self), slotName(slot));
  if (!method) return NotImplemented;
  if (hasTypeFlag(method, TypeFlag.MethodLike)) return startCallSpecial(method, self, other);
  return startBoundComparison(method, self, other);
}

function startBoundComparison(method: Value, self: Value, other: Value): Deferred {
  using bound = wait(startBind(method, self, typeOf(self)));
  if (!bound) return swallowError(AttributeError) ? NotImplemented : 0;
  return startCall(bound, other);
}

function dispatchReflected(left: Value, right: Value, modulus: Value, slot: Slot): Deferred {
  return startNamed(slotName(reflectionOf(slot)), right, left, modulus);
}

function dispatchSet(self: Value, key: Value, value: Value, slot: Slot): Deferred {
  return startNamed(value ? slotName(slot) : changetype<PyStr>(secondSlotName(slot)), self, key, value);
}

function dispatchGetAttribute(self: Value, name: Value, _quiet: Value, slot: Slot): Deferred {
  return startNamed(slotName(slot), self, name);
}

function dispatchDescriptorGet(self: Value, instance: Value, owner: Value, slot: Slot): Deferred {
  // Unlike the others, `__get__` is not bound first.
  const method = lookupType(typeOf(self), slotName(slot));
  if (hasType(method, functionType))
    return startWithThree(cast<PyFunction>(method), self, orNone(instance), orNone(owner));
  using held: Value = retain(method);
  return held ? startCall(held, self, orNone(instance), orNone(owner)) : retain(self);
}

/** Dispatches the slots whose results have to be checked or converted. */
function dispatchChecked(self: Value, item: Value, _third: Value, slot: Slot): Deferred {
  const method: Value = lookupType(typeOf(self), slotName(slot));
  if (method == None) {
    if (slot == Slot.Iterate) return raiseNotIterable(self);
    if (slot == Slot.Contains) return raise(TypeError, `'${typeName(self)}' object is not a container`);
    if (slot == Slot.Truth) return raise(TypeError, `'${typeName(self)}' cannot be interpreted as a boolean`);
  }
  const result = wait(startNamed(slotName(slot), self, item));
  return startCheckResult(result, slot);
}

/** Consumes what such a slot's method has returned, or 0. */
export function startCheckResult(returned: Owned, slot: Slot): Deferred {
  using result: Value = returned;
  if (!result) return slot == Slot.Next && swallowError(StopIteration) ? ABSENT : 0;
  if (slot == Slot.Contains) return startTruth(result);
  if (slot == Slot.Truth && result != True && result != False) {
    return raise(TypeError, `__bool__ should return bool, returned ${typeName(result)}`);
  }
  if (slot != Slot.Length) return result;
  using length = asIndexObject(result);
  if (!length) return 0;
  if (intSign(length) < 0) return raise(ValueError, "__len__() should return >= 0");
  return intResult(toIndexOr(length, OverflowError));
}

function dispatchHash(self: Value, _second: Value, _third: Value, slot: Slot): Hash {
  const method = lookupType(typeOf(self), slotName(slot));
  if (!method || method == None) return raiseUnhashable(self);
  using result = settle(startCallSpecial(method, self));
  if (!result) return -1;
  if (!isInt(result)) return raise(TypeError, "__hash__ method should return an integer");
  const hash = intFitsInt64(result) ? intToInt64(result) : hashInt(result);
  return hash == -1 ? -2 : hash;
}

function startNamedVector(name: PyStr, self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  using method: Value = retain(lookupType(typeOf(self), name));
  if (!method) return raiseWith(AttributeError, name.value);
  if (hasTypeFlag(method, TypeFlag.MethodLike)) return startCallVector(method, self, items, count, keywords);
  using bound = wait(startBind(method, self, typeOf(self)));
  return bound ? startCallVector(bound, 0, items, count, keywords) : 0;
}

function dispatchCall(self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  return startNamedVector("__call__", self, items, count, keywords);
}

function dispatchInitialize(self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  const result = wait(startNamedVector("__init__", self, items, count, keywords));
  return result && result != None ? rejectInitializerResult(result) : result;
}

export function rejectInitializerResult(result: Owned): Raised {
  raise(TypeError, `__init__() should return None, not '${typeName(result)}'`);
  release(result);
  return 0;
}

function dispatchConstruct(type: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  const metatype: PyType = typeOf(type);
  const isOrdinary: bool =
    metatype.slot(Slot.GetAttribute) == typeType.slot(Slot.GetAttribute) &&
    !isDataDescriptor(lookupTypeInline(metatype, "__new__"));
  const found: Value = isOrdinary ? lookupTypeInline(cast<PyType>(type), "__new__") : 0;
  const plain: Value = hasType(found, staticMethodType) ? cast<PyMethodDecorator>(found).callable : 0;
  using method = wait(plain ? retain(plain) : startGetAttribute(type, "__new__"));
  return method ? startCallVector(method, type, items, count, keywords) : 0;
}

export function dispatcherFor(slot: Slot): u32 {
  if (isReflectedSlot(slot)) return dispatchReflected.index;
  if (slot <= Slot.GreaterEqual) return dispatchComparison.index;
  switch (slot) {
    case Slot.Concatenate:
    case Slot.InPlaceConcatenate:
    case Slot.Repeat:
    case Slot.InPlaceRepeat:
      return 0;
    case Slot.SetAttribute:
    case Slot.DescriptorSet:
      return dispatchSet.index;
    case Slot.Truth:
    case Slot.Length:
    case Slot.Iterate:
    case Slot.Next:
    case Slot.Contains:
      return dispatchChecked.index;
    case Slot.GetAttribute:
      return dispatchGetAttribute.index;
    case Slot.DescriptorGet:
      return dispatchDescriptorGet.index;
    case Slot.Hash:
      return dispatchHash.index;
    case Slot.Call:
      return dispatchCall.index;
    case Slot.Construct:
      return dispatchConstruct.index;
    case Slot.Initialize:
      return dispatchInitialize.index;
    default:
      return dispatch.index;
  }
}

/** What one of a slot's names asks for: nothing, a native's own function, or the dispatcher. */
function entryFromName(type: PyType, slot: Slot, name: PyStr): u32 {
  const address = searchMro(type, name, 0);
  if (!address) return 0;
  const method = load<Value>(address);
  if (hasType(method, wrapperDescriptorType)) {
    const wrapper = cast<PyWrapperDescriptor>(method);
    // A wrapper of another slot with this name, as Concatenate is to Add, leaves this one empty.
    if (wrapper.name == name && isSubtype(type, wrapper.owner)) return wrapper.slot == slot ? wrapper.entry : 0;
  } else if (slot == Slot.Contains && hasType(method, methodDescriptorType)) {
    // A set shows this slot as an ordinary method, which is quicker to call by name.
    const native = cast<PyMethodDescriptor>(method);
    if (native.name == name && isSubtype(type, native.owner) && native.owner.slot(slot)) return native.owner.slot(slot);
  } else if (slot == Slot.Construct && isNativeConstructor(method)) {
    const owner = cast<PyType>(cast<PyNativeFunction>(method).self);
    if (isSubtype(type, owner)) return nativeConstructorOf(type);
  }
  return dispatcherFor(slot);
}

/** The constructor of the nearest static base: the only native one that is safe for this layout. */
export function nativeConstructorOf(type: PyType): u32 {
  const native = nativeBaseOf(type);
  const entry = native.slot(Slot.Construct);
  // A frozen class passes for native, yet its `__new__` is Python.
  return entry == dispatcherFor(Slot.Construct) ? nativeConstructorOf(native.base!) : entry;
}

function updateSlot(type: PyType, slot: Slot): void {
  let entry = entryFromName(type, slot, slotName(slot));
  const secondName = slot == Slot.Repeat ? null : secondSlotName(slot);
  if (secondName && entryFromName(type, slot, secondName) != entry) entry = dispatcherFor(slot);
  if (slot == Slot.Construct && type.base && !nativeConstructorOf(type) && entry == dispatcherFor(slot)) {
    if (isNativeConstructor(lookupType(type, "__new__"))) entry = 0;
  }
  // Callers rely on object's slots being filled, but a custom mro() can leave object out.
  type.setSlot(slot, entry || slot == Slot.Construct ? entry : objectType.slot(slot));
}

function actsAsTuple(type: PyType): bool {
  for (let slot = Slot.Less; slot <= Slot.GreaterEqual; slot++)
    if (type.slot(slot) != tupleType.slot(slot)) return false;
  return type.has(TypeFlag.Tuple) && type.slot(Slot.Hash) == tupleType.slot(Slot.Hash);
}

function updateFlags(type: PyType): void {
  // An instance may be marked as finalised, and the mark must not outlive it if the class loses its `__del__`.
  if (type.has(TypeFlag.Finalizer) && !type.slot(Slot.Finalize)) type.flags |= TypeFlag.WeaklyReferenced;
  type.flags &= ~(TypeFlag.Finalizer | TypeFlag.HasGetAttributeHook | TypeFlag.ActsAsTuple);
  if (actsAsTuple(type)) type.flags |= TypeFlag.ActsAsTuple;
  if (searchMro(type, "__getattr__", 0)) type.flags |= TypeFlag.HasGetAttributeHook;
  const finalizer = type.slot(Slot.Finalize);
  if (finalizer) type.flags |= TypeFlag.Finalizer;
  const base = type.base;
  if (base && finalizer == base.slot(Slot.Finalize) && (type.has(TypeFlag.Heap) || !type.needsFinalizing)) {
    type.needsFinalizing = base.needsFinalizing;
  } else if (type.has(TypeFlag.Heap)) {
    type.needsFinalizing = 0;
  }
}

/** Fills every slot from the dicts along the MRO. */
export function updateSlots(type: PyType): void {
  for (let slot = 0; slot < Slot.Count; slot++) {
    if (slot != Slot.Construct || type.has(TypeFlag.Heap)) updateSlot(type, slot);
  }
  updateFlags(type);
}

export function updateSlotsNamed(type: PyType, name: PyStr): void {
  for (let slot = 0; slot < Slot.Count; slot++) {
    if (slotName(slot) == name || secondSlotName(slot) == name) updateSlot(type, slot);
  }
  updateFlags(type);
  for (let index = 0; index < type.subclassCount; index++) {
    updateSlotsNamed(changetype<PyType>(type.subclasses.at(index)), name);
  }
}
