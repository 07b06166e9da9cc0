// The attributes of classes.

import { Owned, release, retain, Value } from "../../heap/references";
import { isDataDescriptor, raiseAttributeError, startBind, startDescriptorSet } from "../../object/attributes";
import { Deferred, Raised, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupType, storeTypeAttribute } from "../../object/lookup";
import { truthOf } from "../../object/protocols";
import { PyInstance } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag, typeType } from "../../object/type";
import { ABSENT, cast, None, orNone, tagInt, typeName, typeOf, valueOf } from "../../object/value";
import { checkTypeName } from "./creation";
import { instancesHaveDict, nativeBaseOf, OBJECT_HEADER_GAP } from "./layout";
import { dictGetString } from "../dict/dict";
import { newMappingProxy } from "../dict/proxy";
import { AttributeError, TypeError } from "../exceptions/hierarchy";
import { newBuilder } from "../str/builder";
import { isStr, PyStr, substring } from "../str/string";
import { emptyTuple } from "../tuple/tuple";
import { displayedTypeName, moduleOfType } from "../type-names";

function raiseNoClassAttribute(type: PyType, name: PyStr): Raised {
  return raiseAttributeError(type.value, name, `type object '${type.fullName}' has no attribute '${name}'`);
}

/** The metaclass's data descriptors, then the class and its ancestors, then the rest of the metaclass. */
@slot(Slot.GetAttribute)
function getClassAttribute(self: PyType, name: PyStr, quiet: Value): Deferred {
  const fromMetaclass = lookupType(self.type, name);
  const own = fromMetaclass && isDataDescriptor(fromMetaclass) ? 0 : lookupType(self, name);
  if (own) return startBind(own, 0, self);
  if (fromMetaclass) return startBind(fromMetaclass, self.value, self.type);
  return quiet ? ABSENT : raiseNoClassAttribute(self, name);
}

export function checkMutableType(type: PyType, name: PyStr): Status {
  if (!type.has(TypeFlag.Immutable)) return true;
  return raise(TypeError, `cannot set ${showRepr(name.value)} attribute of immutable type '${type.fullName}'`);
}

/** For an attribute that every class must have. */
export function checkSpecialAssignment(type: PyType, name: PyStr, value: Value): Status {
  if (!checkMutableType(type, name)) return false;
  if (!value) return raise(TypeError, `cannot delete '${name}' attribute of immutable type '${type.fullName}'`);
  return true;
}

@slot(Slot.SetAttribute)
function setClassAttribute(self: PyType, name: PyStr, value: Value): Deferred {
  if (!checkMutableType(self, name)) return 0;
  const descriptor = lookupType(self.type, name);
  if (descriptor && typeOf(descriptor).slot(Slot.DescriptorSet))
    return startDescriptorSet(descriptor, self.value, value);
  const stored = storeTypeAttribute(self, name, value);
  return stored == ABSENT ? raiseNoClassAttribute(self, name) : stored;
}

@slot(Slot.Repr)
function represent(self: PyType): PyStr | null {
  return newBuilder().add("<class '").addOwned(displayedTypeName(self)).add("'>").finish();
}

function checkName(type: PyType, attribute: PyStr, value: Value): Status {
  if (!checkSpecialAssignment(type, attribute, value)) return false;
  if (isStr(value)) return true;
  return raise(TypeError, `can only assign string to ${type.fullName}.${attribute}, not '${typeName(value)}'`);
}

@getter("__name__")
function getName(self: PyType): Value {
  return self.name.value;
}

@setter("__name__")
function setName(self: PyType, value: Value): Status {
  if (!checkName(self, "__name__", value) || !checkTypeName(cast<PyStr>(value))) return false;
  release(self.name);
  release(self.fullName);
  self.name = retain(cast<PyStr>(value));
  self.fullName = retain(self.name);
  return true;
}

@getter("__qualname__")
function getQualifiedName(self: PyType): Value {
  return self.qualifiedName.value;
}

@setter("__qualname__")
function setQualifiedName(self: PyType, value: Value): Status {
  if (!checkName(self, "__qualname__", value)) return false;
  release(self.qualifiedName);
  self.qualifiedName = retain(cast<PyStr>(value));
  return true;
}

@getter("__module__")
function getModule(self: PyType): Owned {
  const module = moduleOfType(self);
  return module == ABSENT ? raise(AttributeError, "__module__") : module;
}

@setter("__module__")
function setModule(self: PyType, value: Value): Value {
  // The line number was one of the old module's.
  if (!checkSpecialAssignment(self, "__module__", value) || !storeTypeAttribute(self, "__firstlineno__", 0)) return 0;
  return storeTypeAttribute(self, "__module__", value);
}

@getter("__doc__")
function getDocstring(self: PyType): Deferred {
  if (!self.has(TypeFlag.Heap)) return orNone(self.docstring);
  return startBind(orNone(dictGetString(self.dict, "__doc__")), 0, self);
}

@setter("__doc__")
function setDocstring(self: PyType, value: Value): Value {
  return checkSpecialAssignment(self, "__doc__", value) ? storeTypeAttribute(self, "__doc__", value) : 0;
}

/** A docstring states a signature if it starts with `Name(...)`, a line of `--` and an empty line. */
function signatureInDocstring(name: PyStr, text: PyStr): Owned {
  using start = `${name}(`;
  if (!start) return 0;
  if (!hasTextAt(text, 0, start)) return None;
  for (let end = start.length; end < text.length && !hasTextAt(text, end, "\n\n"); end++) {
    if (hasTextAt(text, end, ")\n--\n\n")) return valueOf(substring(text, name.length, end + 1));
  }
  return None;
}

function hasTextAt(text: PyStr, start: i32, part: PyStr): bool {
  let index = 0;
  while (index < part.length && start + index < text.length && text.at(start + index) == part.at(index)) index++;
  return index == part.length;
}

@getter("__text_signature__")
function getTextSignature(self: PyType): Owned {
  const docstring = self.has(TypeFlag.Heap) ? dictGetString(self.dict, "__doc__") : 0;
  return isStr(docstring) ? signatureInDocstring(self.name, cast<PyStr>(docstring)) : orNone(self.signature);
}

@getter("__base__")
function getBase(self: PyType): Value {
  return orNone(self.base);
}

@getter("__mro__")
function getOrder(self: PyType): Value {
  return orNone(self.mro);
}

@getter("__dict__")
function getDict(self: PyType): Owned {
  return valueOf(newMappingProxy(self.dict.value));
}

/** An entry of the class's own dict, or 0. In `type`'s own dict these names are the accessors themselves. */
function ownEntry(type: PyType, name: PyStr): Value {
  return type == typeType ? 0 : dictGetString(type.dict, name);
}

@getter("__abstractmethods__")
function getAbstractMethods(self: PyType): Value {
  const methods = ownEntry(self, "__abstractmethods__");
  return methods ? methods : raise(AttributeError, "__abstractmethods__");
}

@setter("__abstractmethods__")
function setAbstractMethods(self: PyType, value: Value): Value {
  const isAbstract = !checkMutableType(self, "__abstractmethods__") ? -1 : value ? truthOf(value) : 0;
  const stored = isAbstract < 0 ? 0 : storeTypeAttribute(self, "__abstractmethods__", value);
  if (stored != None) return stored ? raise(AttributeError, "__abstractmethods__") : 0;
  self.flags = (self.flags & ~TypeFlag.Abstract) | (isAbstract ? TypeFlag.Abstract : 0);
  return None;
}

@getter("__type_params__")
function getTypeParameters(self: PyType): Value {
  const parameters = ownEntry(self, "__type_params__");
  return parameters ? parameters : emptyTuple.value;
}

@setter("__type_params__")
function setTypeParameters(self: PyType, value: Value): Value {
  return checkSpecialAssignment(self, "__type_params__", value)
    ? storeTypeAttribute(self, "__type_params__", value)
    : 0;
}

/** Pairs of one of our flags and the position of CPython's bit for it. */
const SHOWN_FLAG_COUNT = 16;
// prettier-ignore
const SHOWN_FLAGS = memory.data<u32>([
  TypeFlag.Sequence, 5, TypeFlag.Mapping, 6, TypeFlag.Immutable, 8, TypeFlag.Heap, 9, TypeFlag.Base, 10,
  TypeFlag.Container, 14, TypeFlag.MethodLike, 17, TypeFlag.Abstract, 20, TypeFlag.MatchesSelf, 22, TypeFlag.Int, 24,
  TypeFlag.List, 25, TypeFlag.Tuple, 26, TypeFlag.Bytes, 27, TypeFlag.Str, 28, TypeFlag.Dict, 29, TypeFlag.Exception, 30,
]);

function addsToNativeBase(type: PyType, flag: TypeFlag): bool {
  return type.has(flag) && !nativeBaseOf(type).has(flag);
}

/** Whether the `__dict__` is one that a class statement added. CPython calls it managed. */
function hasManagedDict(type: PyType): bool {
  return type.attributesOffset != 0 && !nativeBaseOf(type).attributesOffset;
}

@getter("__flags__")
function getFlags(self: PyType): i64 {
  const isReady = 1 << 12;
  let flags: u32 = isReady | (self.has(TypeFlag.Heap) ? 0 : 1 << 1) | (self.slot(Slot.Construct) ? 0 : 1 << 7);
  if (self.has(TypeFlag.Type)) flags |= 1 << 31;
  if (addsToNativeBase(self, TypeFlag.AllowsWeakReferences)) flags |= 1 << 3;
  if (hasManagedDict(self)) flags |= (1 << 4) | (self.basicSize == offsetof<PyInstance>() ? 1 << 2 : 0);
  for (let index = 0; index < SHOWN_FLAG_COUNT; index++) {
    const pair = SHOWN_FLAGS + (index << 3);
    if (self.has(load<u32>(pair))) flags |= 1 << load<u32>(pair, 4);
  }
  return <i64>flags;
}

@getter("__basicsize__")
export function reportedBasicSize(self: PyType): i64 {
  return self.basicSize + OBJECT_HEADER_GAP - (hasManagedDict(self) ? 8 : 0);
}

@getter("__itemsize__")
function getItemSize(self: PyType): i64 {
  if (self.has(TypeFlag.Type)) return 40;
  return self.has(TypeFlag.Tuple) ? 8 : self.has(TypeFlag.Int) ? 4 : <i32>self.has(TypeFlag.Bytes);
}

@getter("__dictoffset__")
function getDictOffset(self: PyType): Value {
  return tagInt(hasManagedDict(self) ? -1 : instancesHaveDict(self) ? 16 : 0);
}

/** Weak references are kept in a side table, so only whether this is 0 means anything. */
@getter("__weakrefoffset__")
function getWeakReferenceOffset(self: PyType): Value {
  if (addsToNativeBase(self, TypeFlag.AllowsWeakReferences)) return tagInt(-32);
  return tagInt(self.has(TypeFlag.AllowsWeakReferences) ? self.basicSize : 0);
}
