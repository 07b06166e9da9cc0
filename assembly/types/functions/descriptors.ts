// The descriptors that stand for native code in a type's dict.

import { Own, Owned, release, retain, Value } from "../../heap/references";
import { toDouble, toIndex, toInt32 } from "../../object/conversions";
import { Deferred, defineType, Raised, showType, Status } from "../../object/declarations";
import { errorOccurred, raise, raiseWith } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { NativeDefinition, NativeKind } from "../../object/native";
import { startWrapper } from "../../object/slot-wrappers";
import { Slot, startEntry, startSlot } from "../../object/slots";
import { extensionAddress, isInstance, isSubtype, isType, PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  False,
  Keywords,
  orNone,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import { AttributeError, TypeError } from "../exceptions/hierarchy";
import { newFloat } from "../float/float";
import { newMethodDecorator, newNativeFunction, PyNativeFunction, staticMethodType } from "./callables";
import { newInt } from "../int/int";
import { PyStr } from "../str/string";

//  0 refcount | 4 type | 8 owner | 12 name | 16 docstring
@unmanaged
export class PyDescriptor extends PyObject {
  owner: Own<PyType>;
  name: Own<PyStr>;
  docstring: Own<PyStr | null>;
}

@unmanaged
export class PyMethodDescriptor extends PyDescriptor {
  definition: NativeDefinition;
}

@unmanaged
export class PyWrapperDescriptor extends PyDescriptor {
  slot: Slot;
  entry: u32;
}

/** Both functions have a slot's signature: (self) and (self, value), where a value of 0 deletes. */
@unmanaged
export class PyAccessor extends PyDescriptor {
  getter: u32;
  setter: u32;
}

export const enum MemberKind {
  /** An owned value, where 0 reads as None. */
  Value,
  /** One of `__slots__`: an owned value, where 0 is an AttributeError. */
  Slot,
  Object,
  Bool,
  Int32,
  Int64,
  Double,
}

@unmanaged
export class PyMember extends PyDescriptor {
  kind: MemberKind;
  /** For `extensionAddress`. */
  offset: i32;
  isMutable: bool;
}

export const methodDescriptorType = defineType<PyMethodDescriptor>("method_descriptor", TypeFlag.MethodLike);
export const classMethodDescriptorType = defineType<PyMethodDescriptor>("classmethod_descriptor");
export const wrapperDescriptorType = defineType<PyWrapperDescriptor>("wrapper_descriptor", TypeFlag.MethodLike);
export const accessorType = defineType<PyAccessor>("getset_descriptor");
export const memberType = defineType<PyMember>("member_descriptor");

export function newDescriptor<T extends PyDescriptor>(type: PyType, owner: PyType, name: PyStr): T | null {
  const descriptor = newInstance<T>(type);
  if (!descriptor) return null;
  descriptor.owner = retain(owner);
  descriptor.name = retain(name);
  return descriptor;
}

export function newMember(owner: PyType, name: PyStr, kind: MemberKind, offset: i32, isMutable: bool): PyMember | null {
  const member = newDescriptor<PyMember>(memberType, owner, name);
  if (!member) return null;
  member.kind = kind;
  member.offset = offset;
  member.isMutable = isMutable;
  return member;
}

/** What goes in a type's dict for a native method of any kind. */
export function newNativeMethod(owner: PyType, definition: NativeDefinition): Owned {
  if (definition.kind == <u8>NativeKind.StaticMethod) {
    using native = newNativeFunction(definition, 0);
    return native ? valueOf(newMethodDecorator(staticMethodType, native.value)) : 0;
  }
  const type = definition.kind == <u8>NativeKind.ClassMethod ? classMethodDescriptorType : methodDescriptorType;
  const descriptor = newDescriptor<PyMethodDescriptor>(type, owner, definition.name);
  if (!descriptor) return 0;
  descriptor.definition = definition;
  descriptor.docstring = definition.docstring;
  return descriptor.value;
}

/** A native reads its `self` unchecked, so everything that reaches one passes this. */
function checkDescriptorSelf(descriptor: PyDescriptor, self: Value): Status {
  if (isInstance(self, descriptor.owner)) return true;
  const subject = descriptor.owner.fullName;
  return raise(
    TypeError,
    `descriptor '${descriptor.name}' for '${subject}' objects doesn't apply to a '${typeName(self)}' object`,
  );
}

@slot(Slot.DescriptorGet, methodDescriptorType)
function bindMethod(self: PyMethodDescriptor, instance: Value): Owned {
  if (!instance) return retain(self.value);
  return checkDescriptorSelf(self, instance) ? valueOf(newNativeFunction(self.definition, instance)) : 0;
}

@slot(Slot.Call, methodDescriptorType)
function callUnbound(self: PyMethodDescriptor, items: Vector, count: i32, keywords: Keywords): Deferred {
  if (!count) return raise(TypeError, `unbound method ${self.owner.qualifiedName}.${self.name}() needs an argument`);
  if (!checkDescriptorSelf(self, items[0])) return 0;
  return startEntry(self.definition.entry, items[0], items.skip(1), count - 1, keywords);
}

function checkClassArgument(descriptor: PyDescriptor, type: Value): Status {
  const name = descriptor.name;
  const owner = descriptor.owner.fullName;
  if (!isType(type)) {
    return raise(
      TypeError,
      `descriptor '${name}' for type '${owner}' needs a type, not a '${typeName(type)}' as arg 2`,
    );
  }
  if (isSubtype(cast<PyType>(type), descriptor.owner)) return true;
  return raise(
    TypeError,
    `descriptor '${name}' requires a subtype of '${owner}' but received '${cast<PyType>(type).fullName}'`,
  );
}

@slot(Slot.DescriptorGet, classMethodDescriptorType)
function bindClassMethod(self: PyMethodDescriptor, instance: Value, owner: Value): PyNativeFunction | null {
  const type = owner ? owner : typeOf(instance).value;
  return checkClassArgument(self, type) ? newNativeFunction(self.definition, type) : null;
}

function raiseNeedsArgument(descriptor: PyDescriptor): Raised {
  return raise(TypeError, `descriptor '${descriptor.name}' of '${descriptor.owner.fullName}' object needs an argument`);
}

@slot(Slot.Call, classMethodDescriptorType)
function callUnboundClassMethod(self: PyMethodDescriptor, items: Vector, count: i32, keywords: Keywords): Deferred {
  if (!count) return raiseNeedsArgument(self);
  if (!checkClassArgument(self, items[0])) return 0;
  return startEntry(self.definition.entry, items[0], items.skip(1), count - 1, keywords);
}

@slot(Slot.Call)
function callUnboundWrapper(self: PyWrapperDescriptor, items: Vector, count: i32, keywords: Keywords): Deferred {
  if (!count) return raiseNeedsArgument(self);
  if (isInstance(items[0], self.owner)) return startWrapper(self, items[0], items.skip(1), count - 1, keywords);
  const owner = self.owner.fullName;
  return raise(
    TypeError,
    `descriptor '${self.name}' requires a '${owner}' object but received a '${typeName(items[0])}'`,
  );
}

@unmanaged
export class PyMethodWrapper extends PyObject {
  wrapper: Own<PyWrapperDescriptor>;
  @member("__self__")
  self: Owned;
}

export const methodWrapperType = defineType<PyMethodWrapper>("method-wrapper");

@slot(Slot.DescriptorGet)
function bindWrapper(self: PyWrapperDescriptor, instance: Value): Owned {
  if (!instance) return retain(self.value);
  const bound = checkDescriptorSelf(self, instance) ? newInstance<PyMethodWrapper>(methodWrapperType) : null;
  if (!bound) return 0;
  bound.wrapper = retain(self);
  bound.self = retain(instance);
  return bound.value;
}

@slot(Slot.Call)
function callBoundWrapper(self: PyMethodWrapper, items: Vector, count: i32, keywords: Keywords): Deferred {
  return startWrapper(self.wrapper, self.self, items, count, keywords);
}

@slot(Slot.DescriptorGet)
function getThroughAccessor(self: PyAccessor, instance: Value): Deferred {
  if (!instance) return retain(self.value);
  return checkDescriptorSelf(self, instance) ? startSlot(self.getter, Slot.DescriptorGet, instance) : 0;
}

@slot(Slot.DescriptorSet)
function setThroughAccessor(self: PyAccessor, instance: Value, value: Value): Deferred {
  if (!checkDescriptorSelf(self, instance)) return 0;
  if (self.setter) return startSlot(self.setter, Slot.DescriptorSet, instance, value);
  return raise(AttributeError, `attribute '${self.name}' of '${self.owner.fullName}' objects is not writable`);
}

@slot(Slot.DescriptorGet)
function getMember(self: PyMember, instance: Value): Owned {
  if (!instance) return retain(self.value);
  if (!checkDescriptorSelf(self, instance)) return 0;
  const field = extensionAddress(instance, self.offset);
  switch (self.kind) {
    case MemberKind.Value:
      return retain(orNone(load<Value>(field)));
    case MemberKind.Slot: {
      if (load<Value>(field)) return retain(load<Value>(field));
      return raise(AttributeError, `'${showType(instance)}' object has no attribute '${self.name}'`);
    }
    case MemberKind.Object:
      return retain(orNone(load<PyObject>(field)));
    case MemberKind.Bool:
      return boolValue(load<bool>(field));
    case MemberKind.Int32:
      return tagInt(load<i32>(field));
    case MemberKind.Int64:
      return newInt(load<i64>(field));
    default:
      return newFloat(load<f64>(field));
  }
}

@slot(Slot.DescriptorSet)
function setMember(self: PyMember, instance: Value, value: Value): Status {
  if (!checkDescriptorSelf(self, instance)) return false;
  if (!self.isMutable) return raise(AttributeError, "readonly attribute");
  const field = extensionAddress(instance, self.offset);
  if (self.kind <= MemberKind.Slot) {
    const old = load<Value>(field);
    if (!value && !old && self.kind == MemberKind.Slot) return raiseWith(AttributeError, self.name.value);
    store<Value>(field, retain(value));
    release(old);
    return true;
  }
  if (!value) return raise(TypeError, "can't delete numeric/char attribute");
  if (self.kind == MemberKind.Bool) {
    if (value != True && value != False) return raise(TypeError, "attribute value type must be bool");
    store<bool>(field, value == True);
  } else if (self.kind == MemberKind.Double) {
    const number = toDouble(value);
    if (!errorOccurred()) store<f64>(field, number);
  } else {
    const integer = self.kind == MemberKind.Int32 ? <i64>toInt32(value) : toIndex(value);
    if (errorOccurred()) return false;
    if (self.kind == MemberKind.Int32) store<i32>(field, <i32>integer);
    else store<i64>(field, integer);
  }
  return !errorOccurred();
}
