// Slots appear as special methods: calling `list.__len__` or `list.__new__` calls the slot.

import { Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { toAttributeName } from "./attributes";
import { begin, wait } from "./continuation";
import { Deferred, intResult, Status } from "./declarations";
import { raise } from "./errors";
import { raiseStopIterationFor } from "./iteration";
import { NativeDefinition, plural } from "./native";
import { toRepeatCount } from "./operators";
import { nativeConstructorOf } from "./slot-dispatch";
import {
  isReflectedSlot,
  reflectionOf,
  secondSlotName,
  Slot,
  slotName,
  startEntry,
  startSlot,
  unreflected,
} from "./slots";
import { isSubtype, isType, PyType } from "./type";
import { ABSENT, cast, hasType, Keywords, None, orNone, typeName, typeOf, valueOf, Vector } from "./value";
import { nativeBaseOf } from "../types/classes/layout";
import { TypeError } from "../types/exceptions/hierarchy";
import { nativeFunctionType, newNativeFunction, PyNativeFunction } from "../types/functions/callables";
import { PyWrapperDescriptor } from "../types/functions/descriptors";
import { PyStr } from "../types/str/string";

function checkCount(name: PyStr, count: i32, least: i32, most: i32): Status {
  if (count >= least && count <= most) return true;
  if (least == 2) return raise(TypeError, `${name} expected 2 arguments, got ${count}`);
  if (least == most) return raise(TypeError, `expected ${least} argument${plural(least)}, got ${count}`);
  return raise(TypeError, `expected ${least} or ${most} arguments, got ${count}`);
}

/** `object.__setattr__` must not get round the rules of a native base, as it would on a type. */
function checkSetAttribute(wrapper: PyWrapperDescriptor, self: Value): Status {
  if (!isType(self) || nativeBaseOf(typeOf(self)).slot(Slot.SetAttribute) == wrapper.entry) return true;
  return raise(TypeError, `can't apply this ${wrapper.name} to ${typeName(self)} object`);
}

function startOperation(wrapper: PyWrapperDescriptor, self: Value, first: Value, second: Value): Deferred {
  const slot: Slot = wrapper.slot;
  const entry: u32 = wrapper.entry;
  if (isReflectedSlot(slot)) return startSlot(entry, unreflected(slot), first, self, second == None ? 0 : second);
  if (slot == Slot.Power || slot == Slot.InPlacePower) {
    return startSlot(entry, slot, self, first, second == None ? 0 : second);
  }
  if (slot == Slot.Hash) return intResult(begin(startSlot(entry, slot, self)));
  if (slot == Slot.Repeat || slot == Slot.InPlaceRepeat) {
    const times: Value = toRepeatCount(first);
    return times ? startSlot(entry, slot, self, times) : 0;
  }
  if (slot == Slot.DescriptorGet) {
    if (first == None && orNone(second) == None) return raise(TypeError, "__get__(None, None) is invalid");
    return startSlot(entry, slot, self, first == None ? 0 : first, second == None ? 0 : second);
  }
  if (slot == Slot.GetAttribute || slot == Slot.SetAttribute) {
    if (slot == Slot.SetAttribute && !checkSetAttribute(wrapper, self)) return 0;
    using name: PyStr | null = toAttributeName(first);
    return name ? startSlot(entry, slot, self, valueOf(name), second) : 0;
  }
  if (slot != Slot.Next) return startSlot(entry, slot, self, first, second);
  const item = wait(startSlot(entry, slot, self));
  return item == ABSENT ? raiseStopIterationFor(self) : item;
}

export function startWrapper(
  wrapper: PyWrapperDescriptor,
  self: Value,
  items: Vector,
  count: i32,
  keywords: Keywords,
): Deferred {
  const slot = wrapper.slot;
  if (slot >= Slot.Call) return startEntry(wrapper.entry, self, items, count, keywords);
  if (keywords) return raise(TypeError, `wrapper ${wrapper.name}() takes no keyword arguments`);
  const least = operandCount(wrapper);
  if (!checkCount(wrapper.name, count, least, least + <i32>hasOptionalOperand(slot))) return 0;
  return startOperation(wrapper, self, count > 0 ? items[0] : 0, count > 1 ? items[1] : 0);
}

function operandCount(wrapper: PyWrapperDescriptor): i32 {
  const slot = wrapper.slot;
  if (slot >= Slot.Negative && slot <= Slot.Finalize) return 0;
  if (slot == Slot.SetItem) return 2;
  return slot != Slot.Repeat && secondSlotName(slot) && wrapper.name == slotName(slot) ? 2 : 1;
}

function hasOptionalOperand(slot: Slot): bool {
  return slot == Slot.DescriptorGet || slot == Slot.Power || slot == reflectionOf(Slot.Power);
}

export function wrapperSignature(wrapper: PyWrapperDescriptor): PyStr {
  const slot = wrapper.slot;
  const count = operandCount(wrapper);
  if (slot >= Slot.Call) return "($self, /, *args, **kwargs)";
  if (slot == Slot.DescriptorGet) return "($self, instance, owner=None, /)";
  if (slot == Slot.DescriptorSet) return count == 2 ? "($self, instance, value, /)" : "($self, instance, /)";
  if (slot >= Slot.GetAttribute) return count == 2 ? "($self, name, value, /)" : "($self, name, /)";
  if (slot >= Slot.Contains) return count == 2 ? "($self, key, value, /)" : "($self, key, /)";
  if (hasOptionalOperand(slot)) return "($self, value, mod=None, /)";
  return count ? "($self, value, /)" : "($self, /)";
}

function startNativeConstructor(self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  const owner = cast<PyType>(self).fullName;
  if (!count) return raise(TypeError, `${owner}.__new__(): not enough arguments`);
  if (!isType(items[0])) return raise(TypeError, `${owner}.__new__(X): X is not a type object (${typeName(items[0])})`);
  const type = cast<PyType>(items[0]);
  const name = type.fullName;
  if (!isSubtype(type, cast<PyType>(self))) {
    return raise(TypeError, `${owner}.__new__(${name}): ${name} is not a subtype of ${owner}`);
  }
  const entry = cast<PyType>(self).slot(Slot.Construct);
  if (!nativeConstructorOf(type)) return raise(TypeError, `cannot create '${name}' instances`);
  if (nativeConstructorOf(type) != entry) {
    const native = nativeBaseOf(type);
    return raise(TypeError, `${owner}.__new__(${name}) is not safe, use ${native.fullName}.__new__()`);
  }
  return startEntry(entry, type.value, items.skip(1), count - 1, keywords);
}

const constructorDefinition = staticData<NativeDefinition>();

export function newNativeConstructor(type: PyType): PyNativeFunction | null {
  constructorDefinition.name = "__new__";
  constructorDefinition.docstring = "Make a new instance of a type.";
  constructorDefinition.signature = "($type, *args, **kwargs)";
  constructorDefinition.entry = startNativeConstructor.index;
  return newNativeFunction(constructorDefinition, type.value);
}

export function isNativeConstructor(value: Value): bool {
  return hasType(value, nativeFunctionType) && cast<PyNativeFunction>(value).definition == constructorDefinition;
}
