// What Python sees of bound methods, native functions and the descriptors that stand for native code.

import { Owned, retain, Value } from "../../heap/references";
import {
  getAttribute,
  getOptionalAttribute,
  startBind,
  startGetAttribute,
  startGetOptionalAttribute,
} from "../../object/attributes";
import { isCallable } from "../../object/calls";
import { Deferred, Hash, showRepr, Truth } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { NativeKind } from "../../object/native";
import { equals } from "../../object/operators";
import { hashAddress, hashOf } from "../../object/protocols";
import { wrapperSignature } from "../../object/slot-wrappers";
import { Slot } from "../../object/slots";
import { isInstance, isType, PyType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  None,
  NotImplemented,
  orNone,
  typeName,
  typeOf,
  valueOf,
} from "../../object/value";
import { TypeError } from "../exceptions/hierarchy";
import { boundMethodType, nativeFunctionType, newBoundMethod, PyBoundMethod, PyNativeFunction } from "./callables";
import {
  accessorType,
  classMethodDescriptorType,
  memberType,
  methodDescriptorType,
  methodWrapperType,
  PyDescriptor,
  PyMethodDescriptor,
  PyMethodWrapper,
  PyWrapperDescriptor,
  wrapperDescriptorType,
} from "./descriptors";
import { moduleType } from "../module";
import { finishWithAddress } from "../object";
import { builtinNamed } from "../sequences/iterator-state";
import { newBuilder, StringBuilder } from "../str/builder";
import { isStr, PyStr } from "../str/string";
import { pairOf } from "../tuple/tuple";

@slot(Slot.Construct, boundMethodType)
function construct(type: PyType, function_: Value, instance: Value): PyBoundMethod | null {
  if (!isCallable(function_)) return raise(TypeError, "first argument must be callable");
  if (instance == None) return raise(TypeError, "instance must not be None");
  return newBoundMethod(function_, instance);
}

/** What the method's type does not have is read from its function. */
@slot(Slot.GetAttribute)
function getMethodAttribute(self: PyBoundMethod, name: PyStr, quiet: Value): Deferred {
  const attribute = lookupType(boundMethodType, name);
  if (attribute) return startBind(attribute, self.value, boundMethodType);
  return quiet ? startGetOptionalAttribute(self.callable, name) : startGetAttribute(self.callable, name);
}

@slot(Slot.DescriptorGet)
function stayBound(self: PyBoundMethod): Value {
  return self.value;
}

@getter("__doc__")
function getMethodDocstring(self: PyBoundMethod): Deferred {
  return startGetAttribute(self.callable, "__doc__");
}

@slot(Slot.Repr)
function representMethod(self: PyBoundMethod): PyStr | null {
  using qualified = getOptionalAttribute(self.callable, "__qualname__");
  using name = qualified == ABSENT ? getOptionalAttribute(self.callable, "__name__") : retain(qualified);
  if (!name) return null;
  return `<bound method ${isStr(name) ? cast<PyStr>(name) : "?"} of ${showRepr(self.self)}>`;
}

/** The object that any kind of method is bound to. */
function receiverOf(method: Value): Value {
  if (hasType(method, boundMethodType)) return cast<PyBoundMethod>(method).self;
  return hasType(method, methodWrapperType) ? cast<PyMethodWrapper>(method).self : cast<PyNativeFunction>(method).self;
}

/** What tells one native function or slot wrapper from another. */
function nativeIdentity(method: Value): usize {
  if (hasType(method, methodWrapperType)) return changetype<usize>(cast<PyMethodWrapper>(method).wrapper);
  return changetype<usize>(cast<PyNativeFunction>(method).definition);
}

@slot(Slot.Equal, Slot.NotEqual, boundMethodType, nativeFunctionType, methodWrapperType)
function compareMethods(self: Value, other: Value, slot: Slot): Value {
  if (typeOf(self) != typeOf(other)) return NotImplemented;
  const isSameCode = hasType(self, boundMethodType)
    ? equals(cast<PyBoundMethod>(self).callable, cast<PyBoundMethod>(other).callable)
    : <Truth>(nativeIdentity(self) == nativeIdentity(other));
  if (isSameCode < 0) return 0;
  return boolValue((isSameCode > 0 && receiverOf(self) == receiverOf(other)) == (slot == Slot.Equal));
}

@slot(Slot.Hash, boundMethodType, nativeFunctionType, methodWrapperType)
function hashMethod(self: Value): Hash {
  const code = hasType(self, boundMethodType)
    ? hashOf(cast<PyBoundMethod>(self).callable)
    : hashAddress(nativeIdentity(self));
  if (code == -1) return -1;
  const hash = (code * 1000003) ^ (receiverOf(self) >> 3);
  return hash == -1 ? -2 : hash;
}

/** How pickle stores an attribute of something else. It consumes the name. */
function reduceToGetattr(owner: Value, name: Owned): Owned {
  const operands = pairOf(retain(owner), name);
  return operands ? valueOf(pairOf(builtinNamed("getattr"), operands.value)) : 0;
}

function isFreeFunction(native: PyNativeFunction): bool {
  return !native.self || isInstance(native.self, moduleType);
}

/** The class that a native method is reached through, or null for a module's function. */
function classOfNative(native: PyNativeFunction): PyType | null {
  if (native.definition.kind == <u8>NativeKind.StaticMethod) return changetype<PyType>(native.definition.owner);
  if (isFreeFunction(native)) return null;
  return isType(native.self) ? cast<PyType>(native.self) : typeOf(native.self);
}

/** Give what pickle needs to find it again. */
@method("__reduce__", boundMethodType, nativeFunctionType, methodWrapperType)
function reduceMethod(self: Value): Owned {
  const name = getAttribute(self, "__name__");
  if (!hasType(self, nativeFunctionType)) return reduceToGetattr(receiverOf(self), name);
  const owner = classOfNative(cast<PyNativeFunction>(self));
  return !owner ? name : reduceToGetattr(receiverOf(self) ? receiverOf(self) : owner.value, name);
}

@getter("__name__")
function getNativeName(self: PyNativeFunction): Value {
  return self.definition.name.value;
}

@getter("__qualname__")
function getNativeQualifiedName(self: PyNativeFunction): PyStr | null {
  const owner = classOfNative(self);
  return owner ? qualifyName(owner, self.definition.name) : retain(self.definition.name);
}

@getter("__doc__")
function getNativeDocstring(self: PyNativeFunction): Value {
  return orNone(self.definition.docstring);
}

@getter("__text_signature__")
function getNativeSignature(self: PyNativeFunction): Value {
  return self.definition.signature.value;
}

function representBound(text: StringBuilder, receiver: Value): PyStr | null {
  return finishWithAddress(text.add(" of ").add(typeName(receiver)).add(" object"), receiver);
}

@slot(Slot.Repr)
function representNative(self: PyNativeFunction): PyStr | null {
  const owner = classOfNative(self);
  if (!owner) return `<built-in function ${self.definition.name}>`;
  return representBound(
    newBuilder().add("<built-in method ").add(self.definition.name),
    self.self ? self.self : owner.value,
  );
}

@slot(Slot.Repr)
function representWrapper(self: PyMethodWrapper): PyStr | null {
  return representBound(newBuilder().addOwned(`<method-wrapper '${self.wrapper.name}'`), self.self);
}

function qualifyName(owner: PyType, name: PyStr): PyStr | null {
  using prefix = getAttribute(owner.value, "__qualname__");
  if (!prefix) return null;
  if (!isStr(prefix)) return raise(TypeError, "<method>.__class__.__qualname__ is not a unicode object");
  return `${cast<PyStr>(prefix)}.${name}`;
}

/** A method-wrapper shows the attributes of its descriptor. */
function descriptorOf(value: Value): PyDescriptor {
  return cast<PyDescriptor>(hasType(value, methodWrapperType) ? cast<PyMethodWrapper>(value).wrapper.value : value);
}

@getter("__name__", methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, methodWrapperType)
@getter("__name__", accessorType, memberType)
function getDescriptorName(self: Value): Value {
  return descriptorOf(self).name.value;
}

@getter("__qualname__", methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, methodWrapperType)
@getter("__qualname__", accessorType, memberType)
function getDescriptorQualifiedName(self: Value): PyStr | null {
  return qualifyName(descriptorOf(self).owner, descriptorOf(self).name);
}

@getter("__objclass__", methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, methodWrapperType)
@getter("__objclass__", accessorType, memberType)
function getDescriptorOwner(self: Value): Value {
  return descriptorOf(self).owner.value;
}

@getter("__doc__", methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, methodWrapperType)
@getter("__doc__", accessorType, memberType)
function getDescriptorDocstring(self: Value): Owned {
  const descriptor = descriptorOf(self);
  if (descriptor.type != wrapperDescriptorType) return retain(orNone(descriptor.docstring));
  if (descriptor.name == "__init__") return "Set up a new instance. The class's own help gives the parameters.".value;
  return valueOf(`Implement the special method ${descriptor.name}.`);
}

@getter("__text_signature__", methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, methodWrapperType)
function getDescriptorSignature(self: Value): Value {
  const descriptor = descriptorOf(self);
  if (descriptor.type == wrapperDescriptorType)
    return wrapperSignature(changetype<PyWrapperDescriptor>(descriptor)).value;
  return changetype<PyMethodDescriptor>(descriptor).definition.signature.value;
}

@slot(Slot.Repr, methodDescriptorType, classMethodDescriptorType, wrapperDescriptorType, accessorType, memberType)
function representDescriptor(self: PyDescriptor): PyStr | null {
  let kind = "method";
  if (self.type == wrapperDescriptorType) kind = "slot wrapper";
  else if (self.type == accessorType) kind = "attribute";
  else if (self.type == memberType) kind = "member";
  return `<${kind} '${self.name}' of '${self.owner.fullName}' objects>`;
}

/** Give what pickle needs to find it again. */
@method("__reduce__", methodDescriptorType, wrapperDescriptorType, memberType)
function reduceDescriptor(self: PyDescriptor): Owned {
  return reduceToGetattr(self.owner.value, retain(self.name.value));
}
