// Instructions that load and store attributes.

import {
  Access,
  AttributeEntry,
  AttributeTable,
  describeLoad,
  describeStore,
  recordAccess,
} from "../caches/attribute-cache";
import { claimFrame, Frame, ReturnMode } from "../frame";
import { enterCallee, isReadyToCall } from "./calls";
import { consume, DECLINE, keep, Next, putRegister, read, take, transfer, write } from "../operands";
import { thread } from "../thread";
import { divert } from "../transfer";
import {
  finishLoadAttribute,
  LoadAttributeInstruction,
  LoadMethodInstruction,
  Op,
  runLoadAttribute,
  runStoreAttribute,
  StoreAttributeInstruction,
} from "../../generated/instructions";
import { isPointer, Owned, releaseInline, retain, Value } from "../../heap/references";
import { findMethod, startGetAttribute, startSetAttribute } from "../../object/attributes";
import { begin } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { lookupAddress } from "../../object/lookup";
import { Attributes } from "../../object/shapes";
import { Slot, startSlot } from "../../object/slots";
import { cast, hasType, PENDING, PyObject, typeOf, valueOf } from "../../object/value";
import { dictFindString, dictGetString, NOT_FOUND } from "../../types/dict/dict";
import { functionType, newBoundMethod, newNativeFunction, PyFunction } from "../../types/functions/callables";
import { PyMethodDescriptor } from "../../types/functions/descriptors";
import { PyStr } from "../../types/str/string";

/** The inline cache of an attribute instruction. */
@inline
export function attributeCache<T>(instruction: T): AttributeEntry {
  return changetype<AttributeEntry>(changetype<usize>(instruction) + offsetof<T>("version"));
}

export function executeLoadAttribute(owner: Value, name: PyStr): Deferred {
  return startGetAttribute(owner, name);
}

export function specializeLoadAttribute(
  frame: Frame,
  instruction: LoadAttributeInstruction,
  owner: Value,
  name: PyStr,
): void {
  const access = describeLoad(owner, name, false);
  if (access == Access.Unknown) return;
  let form = Op.LoadAttributePolymorphic;
  if (access == Access.Slot) form = Op.LoadAttributeSlot;
  else if (access == Access.Module) form = Op.LoadAttributeModule;
  else if (access == Access.ClassValue) form = Op.LoadAttributeClass;
  else if (access == Access.Property) form = Op.LoadAttributeProperty;
  recordAccess(frame, instruction, attributeCache(instruction), owner, form, Op.LoadAttributePolymorphic);
}

@inline
export function completeLoad(frame: Frame, instruction: LoadAttributeInstruction, owner: Value, value: Value): Next {
  retain(value);
  consume(frame, instruction.owner, owner);
  write(frame, instruction.destination, value);
  return instruction.following;
}

/** The value that a matching entry stands for, borrowed, or 0 if it takes more than a load. */
export function cachedValue(entry: AttributeEntry, owner: Value, name: PyStr): Value {
  switch (entry.access) {
    case Access.Slot:
      return load<Value>(<usize>owner + entry.payload);
    case Access.Overflow:
      return changetype<Attributes>(<usize>owner + entry.guardOffset).values[entry.payload];
    case Access.Dictionary:
      return dictGetString(changetype<Attributes>(<usize>owner + entry.guardOffset).dict, name);
    case Access.ClassValue:
      return typeOf(load<Value>(entry.payload)).slot(Slot.DescriptorGet) ? 0 : load<Value>(entry.payload);
    case Access.Unbound:
      return load<Value>(entry.payload);
    case Access.Module:
      return entry.moduleValue();
    default:
      return 0;
  }
}

@fastPath(Op.LoadAttributeSlot)
function loadSlot(frame: Frame, instruction: LoadAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!attributeCache(instruction).matches(owner)) return DECLINE;
  const value = load<Value>(<usize>owner + instruction.payload);
  if (!value) return DECLINE;
  return completeLoad(frame, instruction, owner, value);
}

@fastPath(Op.LoadAttributeModule)
function loadFromModule(frame: Frame, instruction: LoadAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  const value = attributeCache(instruction).matches(owner) ? attributeCache(instruction).moduleValue() : 0;
  if (!value) return DECLINE;
  return completeLoad(frame, instruction, owner, value);
}

@fastPath(Op.LoadAttributeClass)
function loadFromClass(frame: Frame, instruction: LoadAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!attributeCache(instruction).matches(owner)) return DECLINE;
  const value = load<Value>(instruction.payload);
  if (typeOf(value).slot(Slot.DescriptorGet)) return DECLINE;
  return completeLoad(frame, instruction, owner, value);
}

/** Calls a property's getter, if that is a plain function of one argument. */
export function enterGetter(frame: Frame, instruction: LoadAttributeInstruction, owner: Value, getter: Value): Next {
  if (!isReadyToCall(frame, getter, 1)) return runLoadAttribute(frame, instruction);
  const callee = claimFrame(retain(cast<PyFunction>(getter)), cast<PyFunction>(getter).code);
  callee.registers[0] = keep(frame, instruction.owner, owner);
  return enterCallee(callee, frame, instruction, instruction.following);
}

@fastPath(Op.LoadAttributeProperty)
function loadProperty(frame: Frame, instruction: LoadAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!attributeCache(instruction).matches(owner)) return DECLINE;
  return transfer(enterGetter(frame, instruction, owner, load<Value>(instruction.payload)));
}

export function callGetter(frame: Frame, instruction: LoadAttributeInstruction, owner: Value, entry: u32): Next {
  frame.pc = instruction.address;
  const value = begin(startSlot(entry, Slot.DescriptorGet, owner));
  return !value || value == PENDING ? divert(value) : finishLoadAttribute(frame, instruction, value);
}

/** For a function, or a native method that suits the owner. */
export function bindPlainly(method: Value, owner: Value): Owned {
  if (hasType(method, functionType)) return valueOf(newBoundMethod(method, owner));
  return valueOf(newNativeFunction(cast<PyMethodDescriptor>(method).definition, owner));
}

export function loadBound(frame: Frame, instruction: LoadAttributeInstruction, owner: Value, method: Value): Next {
  frame.pc = instruction.address;
  const bound = bindPlainly(method, owner);
  return bound ? finishLoadAttribute(frame, instruction, bound) : divert(0);
}

@fastPath(Op.LoadAttributePolymorphic)
function loadPolymorphic(frame: Frame, instruction: LoadAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!isPointer(owner)) return DECLINE;
  const entry = changetype<AttributeTable>(instruction.payload).find(owner);
  if (entry.access == Access.Property)
    return transfer(enterGetter(frame, instruction, owner, load<Value>(entry.payload)));
  const value =
    entry.access == Access.Slot
      ? load<Value>(<usize>owner + entry.payload)
      : cachedValue(entry, owner, instruction.name);
  if (value) return completeLoad(frame, instruction, owner, value);
  if (entry.access == Access.Getter) return transfer(callGetter(frame, instruction, owner, entry.payload));
  if (entry.access == Access.Method) return transfer(loadBound(frame, instruction, owner, load<Value>(entry.payload)));
  return DECLINE;
}

export function executeLoadMethod(owner: Value, name: PyStr): Deferred {
  const method = findMethod(owner, name);
  if (!method) return startGetAttribute(owner, name);
  thread.methodSelf = retain(owner);
  return retain(method);
}

/** A tagged number has no word to guard on, and needs none, since its type cannot change. */
function specializeForNumber(instruction: LoadMethodInstruction, owner: Value, name: PyStr): void {
  const isTaken = instruction.version != 0 && instruction.version != typeOf(owner).version;
  if (isTaken || <Op>instruction.opcode == Op.LoadMethodPolymorphic || !findMethod(owner, name)) return;
  instruction.version = 0;
  instruction.guard = changetype<u32>(typeOf(owner));
  instruction.payload = lookupAddress(typeOf(owner), name);
  instruction.opcode = <u8>Op.LoadMethodNumber;
}

export function specializeLoadMethod(
  frame: Frame,
  instruction: LoadMethodInstruction,
  owner: Value,
  name: PyStr,
): void {
  if (!isPointer(owner)) return specializeForNumber(instruction, owner, name);
  const access = describeLoad(owner, name, true);
  if (access == Access.Unknown) return;
  const form =
    access == Access.Method
      ? Op.LoadMethodCached
      : access == Access.Module
        ? Op.LoadMethodModule
        : Op.LoadMethodPolymorphic;
  recordAccess(frame, instruction, attributeCache(instruction), owner, form, Op.LoadMethodPolymorphic);
}

// A pair's registers are spent, unless one is the owner, which is consumed first.

@inline
export function completeMethod(frame: Frame, instruction: LoadMethodInstruction, owner: Value, method: Value): Next {
  putRegister(frame, instruction.destination + 8, keep(frame, instruction.owner, owner));
  putRegister(frame, instruction.destination, retain(method));
  return instruction.following;
}

@inline
export function completeCallable(
  frame: Frame,
  instruction: LoadMethodInstruction,
  owner: Value,
  callable: Value,
): Next {
  retain(callable);
  consume(frame, instruction.owner, owner);
  putRegister(frame, instruction.destination, callable);
  putRegister(frame, instruction.destination + 8, 0);
  return instruction.following;
}

@fastPath(Op.LoadMethodCached)
function loadMethod(frame: Frame, instruction: LoadMethodInstruction): Next {
  const owner = read(frame, instruction.owner);
  const method = attributeCache(instruction).matches(owner) ? load<Value>(instruction.payload) : 0;
  if (!method) return DECLINE;
  return completeMethod(frame, instruction, owner, method);
}

@fastPath(Op.LoadMethodNumber)
function loadNumberMethod(frame: Frame, instruction: LoadMethodInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (changetype<u32>(typeOf(owner)) != instruction.guard) return DECLINE;
  return completeMethod(frame, instruction, owner, load<Value>(instruction.payload));
}

@fastPath(Op.LoadMethodModule)
function loadModuleFunction(frame: Frame, instruction: LoadMethodInstruction): Next {
  const owner = read(frame, instruction.owner);
  const callable = attributeCache(instruction).matches(owner) ? attributeCache(instruction).moduleValue() : 0;
  if (!callable) return DECLINE;
  return completeCallable(frame, instruction, owner, callable);
}

@fastPath(Op.LoadMethodPolymorphic)
function loadMethodPolymorphic(frame: Frame, instruction: LoadMethodInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!isPointer(owner)) return DECLINE;
  const entry = changetype<AttributeTable>(instruction.payload).find(owner);
  if (entry.access != Access.Method) {
    const callable = cachedValue(entry, owner, instruction.name);
    if (callable) return completeCallable(frame, instruction, owner, callable);
    if (entry.access == Access.ClassMethod && load<Value>(entry.payload)) {
      const type = retain(cast<PyObject>(owner).type);
      const next = completeCallable(frame, instruction, owner, load<Value>(entry.payload));
      putRegister(frame, instruction.destination + 8, type.value);
      return next;
    }
    if (entry.access != Access.Dictionary || !entry.payload) return DECLINE;
  }
  const method = load<Value>(entry.payload);
  if (!method) return DECLINE;
  return completeMethod(frame, instruction, owner, method);
}

export function executeStoreAttribute(owner: Value, name: PyStr, value: Value): Deferred {
  return startSetAttribute(owner, name, value);
}

export function executeDeleteAttribute(owner: Value, name: PyStr): Deferred {
  return startSetAttribute(owner, name, 0);
}

export function specializeStoreAttribute(
  frame: Frame,
  instruction: StoreAttributeInstruction,
  owner: Value,
  name: PyStr,
): void {
  const access = describeStore(owner, name);
  if (access == Access.Unknown) return;
  const form =
    access == Access.Slot
      ? Op.StoreAttributeSlot
      : access == Access.NewSlot
        ? Op.StoreAttributeNew
        : Op.StoreAttributePolymorphic;
  recordAccess(frame, instruction, attributeCache(instruction), owner, form, Op.StoreAttributePolymorphic);
}

@inline
export function storeInSlot(frame: Frame, instruction: StoreAttributeInstruction, owner: Value, field: usize): Next {
  const old = load<Value>(field);
  store<Value>(field, take(frame, instruction.value));
  releaseInline(old);
  consume(frame, instruction.owner, owner);
  return instruction.following;
}

@inline
export function storeInNewSlot(
  frame: Frame,
  instruction: StoreAttributeInstruction,
  owner: Value,
  entry: AttributeEntry,
): Next {
  store<Value>(<usize>owner + entry.payload, take(frame, instruction.value));
  store<u32>(<usize>owner + entry.guardOffset, entry.detail);
  consume(frame, instruction.owner, owner);
  return instruction.following;
}

@fastPath(Op.StoreAttributeSlot)
function storeSlot(frame: Frame, instruction: StoreAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!attributeCache(instruction).matches(owner)) return DECLINE;
  return storeInSlot(frame, instruction, owner, <usize>owner + instruction.payload);
}

@fastPath(Op.StoreAttributeNew)
function storeNew(frame: Frame, instruction: StoreAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!attributeCache(instruction).matches(owner)) return DECLINE;
  return storeInNewSlot(frame, instruction, owner, attributeCache(instruction));
}

/** Where a matching entry says that an existing attribute is, or 0. */
export function cachedField(entry: AttributeEntry, owner: Value, name: PyStr): usize {
  const attributes = changetype<Attributes>(<usize>owner + entry.guardOffset);
  if (entry.access == Access.Overflow) return attributes.values.skip(entry.payload).address;
  // A dict with a version may be a namespace, whose changes compiled code has to be told of.
  const isPlainDict = entry.access == Access.Dictionary && !attributes.dict.version;
  const position = isPlainDict ? dictFindString(attributes.dict, name) : NOT_FOUND;
  return position < 0 ? 0 : attributes.dict.entry(position).valueAddress;
}

/** Calls a property's setter, if that is a plain function of two arguments. */
export function enterSetter(frame: Frame, instruction: StoreAttributeInstruction, owner: Value, setter: Value): Next {
  if (!isReadyToCall(frame, setter, 2)) return runStoreAttribute(frame, instruction);
  const callee = claimFrame(retain(cast<PyFunction>(setter)), cast<PyFunction>(setter).code);
  callee.registers[0] = keep(frame, instruction.owner, owner);
  callee.registers[1] = take(frame, instruction.value);
  return enterCallee(callee, frame, instruction, ReturnMode.Finish);
}

@fastPath(Op.StoreAttributePolymorphic)
function storePolymorphic(frame: Frame, instruction: StoreAttributeInstruction): Next {
  const owner = read(frame, instruction.owner);
  if (!isPointer(owner)) return DECLINE;
  const entry = changetype<AttributeTable>(instruction.payload).find(owner);
  if (entry.access == Access.NewSlot) return storeInNewSlot(frame, instruction, owner, entry);
  if (entry.access == Access.Property)
    return transfer(enterSetter(frame, instruction, owner, load<Value>(entry.payload)));
  const field =
    entry.access == Access.Slot ? <usize>owner + entry.payload : cachedField(entry, owner, instruction.name);
  if (!field) return DECLINE;
  return storeInSlot(frame, instruction, owner, field);
}
