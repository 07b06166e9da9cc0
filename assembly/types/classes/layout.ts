// Which classes can share instances. Natives read their structs unchecked, so these rules keep memory safe.

import { Owned, retain, Value } from "../../heap/references";
import { firstWeakLink } from "../../heap/weak-links";
import { succeeded } from "../../object/attributes";
import { callMethod } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { instanceDict, MAX_INLINE_CAPACITY, setInstanceDict } from "../../object/shapes";
import { Slot } from "../../object/slots";
import {
  extendLayout,
  finishLayout,
  INHERITED_TYPE_FLAGS,
  inheritLayout,
  isType,
  PyType,
  TypeFlag,
} from "../../object/type";
import { ABSENT, cast, None, orNone, typeName, typeOf, valueOf } from "../../object/value";
import { dictGetString, dictSetOwned, isDict, newDict, PyDict } from "../dict/dict";
import { newMappingProxy } from "../dict/proxy";
import { AttributeError, TypeError, ValueError } from "../exceptions/hierarchy";
import { accessorType, MemberKind, newDescriptor, newMember, PyAccessor } from "../functions/descriptors";
import { itemCountOf, listAppend, newList, startTupleOf } from "../list/list";
import { moduleType } from "../module";
import { namespaceType } from "../namespace";
import { newBuilder } from "../str/builder";
import { internOwned } from "../str/intern";
import { exactString, isStr, PyStr } from "../str/string";
import { equalBytes } from "../text/characters";
import { isIdentifier } from "../text/unicode";
import { isTuple, PyTuple, tupleFrom, tupleOf } from "../tuple/tuple";

/** A 64-bit CPython's object header is this much larger than ours. Reported sizes include it. */
export const OBJECT_HEADER_GAP: usize = 8;

/** The nearest base that is not written in Python. */
export function nativeBaseOf(type: PyType): PyType {
  while (!type.structSize) type = changetype<PyType>(type.base);
  return type;
}

/** The nearest base that has fields of its own. A `__dict__` is not one: it is found through the instance's type. */
function solidBaseOf(type: PyType): PyType {
  for (let base = type.base; base; base = type.base) {
    if (type.fieldNames || !type.has(TypeFlag.Base)) break;
    if (!type.has(TypeFlag.Heap) && type.structSize != base.structSize) break;
    type = base;
  }
  return type;
}

/** Whether an instance of `type` has every field that `other` expects. It does not trust the MRO. */
export function hasFieldsOf(type: PyType, other: PyType): bool {
  const solid = solidBaseOf(other);
  for (let base: PyType | null = type; base; base = base.base) if (base == solid) return true;
  return false;
}

/** The base whose layout includes all the others', borrowed. */
export function findBestBase(bases: PyTuple): PyType | null {
  let best: PyType | null = null;
  for (let index = 0; index < bases.length; index++) {
    if (!isType(bases.items[index])) return raise(TypeError, "bases must be types");
    const base = cast<PyType>(bases.items[index]);
    if (!base.has(TypeFlag.Base)) return raise(TypeError, `type '${base.fullName}' is not an acceptable base type`);
    if (best && hasFieldsOf(best, base)) continue;
    if (best && !hasFieldsOf(base, best)) return raise(TypeError, "multiple bases have instance lay-out conflict");
    best = base;
  }
  return best;
}

function addSameFields(left: PyType, right: PyType): bool {
  const names = left.fieldNames;
  const others = right.fieldNames;
  if (!names || !others || names.length != others.length || left.basicSize != right.basicSize) return false;
  // The names are interned.
  return equalBytes(names.items.address, others.items.address, names.length << 3);
}

function haveSameLayout(left: PyType, right: PyType): bool {
  if (left.basicSize != right.basicSize || left.attributesOffset != right.attributesOffset) return false;
  if ((left.flags ^ right.flags) & INHERITED_TYPE_FLAGS) return false;
  left = solidBaseOf(left);
  right = solidBaseOf(right);
  return left == right || (left.base == right.base && addSameFields(left, right));
}

/** For an assignment to `attribute` that puts `type` in the place of `old`. */
export function checkSameLayout(old: PyType, type: PyType, attribute: PyStr): Status {
  const isHeldAlike = old.has(TypeFlag.Container) == type.has(TypeFlag.Container);
  if (isHeldAlike && haveSameLayout(old, type)) return true;
  const part = isHeldAlike ? "object layout" : "deallocator";
  return raise(TypeError, `${attribute} assignment: '${type.fullName}' ${part} differs from '${old.fullName}'`);
}

/** Whether CPython keeps items after the type's struct, and so allows it no slots and no weak references. */
function hasTrailingItems(type: PyType): bool {
  return type.has(TypeFlag.Int | TypeFlag.Bytes | TypeFlag.Tuple | TypeFlag.Type);
}

/** A class's own dict counts, although its metaclass has no `attributesOffset`. */
export function instancesHaveDict(type: PyType): bool {
  return type.attributesOffset != 0 || type.has(TypeFlag.Type);
}

function mangle(className: PyStr, name: PyStr): PyStr | null {
  const last = name.length - 1;
  const isPrivate = last > 1 && name.at(0) == char("_") && name.at(1) == char("_");
  let start = 0;
  while (start < className.length && className.at(start) == char("_")) start++;
  if (!isPrivate || start == className.length || (name.at(last) == char("_") && name.at(last - 1) == char("_"))) {
    return exactString(name);
  }
  return newBuilder().add("_").addSlice(className, start, className.length).add(name).finish();
}

const enum Extra {
  Dict = 1,
  WeakReferences = 2,
}

function extrasOf(type: PyType): i32 {
  return (
    (instancesHaveDict(type) ? Extra.Dict : 0) | (type.has(TypeFlag.AllowsWeakReferences) ? Extra.WeakReferences : 0)
  );
}

function isTakenOutOfNamespace(name: PyStr): bool {
  return name == "__qualname__" || name == "__classcell__" || name == "__classdictcell__";
}

/** Sets `fieldNames` from `__slots__`, and gives the Extras that it names, or -1. */
function readSlots(type: PyType, given: PyTuple, allowed: i32): i32 {
  using names = newList();
  if (!names) return -1;
  if (given.length && hasTrailingItems(type)) {
    return raise(
      TypeError,
      `nonempty __slots__ not supported for subtype of '${changetype<PyType>(type.base).fullName}'`,
    );
  }
  let extras = 0;
  for (let index = 0; index < given.length; index++) {
    const item = given.items[index];
    if (!isStr(item)) return raise(TypeError, `__slots__ items must be strings, not '${typeName(item)}'`);
    if (!isIdentifier(cast<PyStr>(item))) return raise(TypeError, "__slots__ must be identifiers");
    using name = internOwned(mangle(type.name, cast<PyStr>(item)));
    if (!name) return -1;
    const extra = name == "__dict__" ? Extra.Dict : name == "__weakref__" ? Extra.WeakReferences : 0;
    if (extra & (extras | ~allowed)) return raise(TypeError, `${name} slot disallowed: we already got one`);
    extras |= extra;
    if (extra) continue;
    if (dictGetString(type.dict, name) && !isTakenOutOfNamespace(name)) {
      return raise(ValueError, `'${name}' in __slots__ conflicts with class variable`);
    }
    if (!listAppend(names, name.value)) return -1;
  }
  if (!names.length) return extras;
  if (!succeeded(callMethod(names.value, "sort"))) return -1;
  type.fieldNames = tupleFrom(names.items, names.length);
  return type.fieldNames ? extras : -1;
}

/** A namespace's `__slots__` as a tuple, or ABSENT. It runs Python, which must never meet a class with half a layout. */
export function declaredSlots(namespace: PyDict): Owned {
  using slots: Value = retain(dictGetString(namespace, "__slots__"));
  return !slots ? ABSENT : isStr(slots) ? valueOf(tupleOf(slots)) : settle(startTupleOf(slots));
}

/** Lays out the instances of a class that has its name, bases and dict. `addLayoutDescriptors` follows. */
export function layOutClass(type: PyType, base: PyType, slots: Value): Status {
  inheritLayout(type, base);
  const allowed = ~extrasOf(base) & (Extra.Dict | (hasTrailingItems(base) ? 0 : Extra.WeakReferences));
  let extras = slots == ABSENT ? allowed : readSlots(type, cast<PyTuple>(slots), allowed);
  if (extras < 0) return false;
  for (let index = 0; index < type.bases.length; index++)
    extras |= extrasOf(cast<PyType>(type.bases.items[index])) & allowed;
  if (extras & Extra.Dict) type.attributesOffset = extendLayout(type);
  if (extras & Extra.WeakReferences) type.flags |= TypeFlag.AllowsWeakReferences;
  const names = type.fieldNames;
  for (let index = 0; names && index < names.length; index++) extendLayout(type);
  finishLayout(type);
  for (let index = 0; index < type.bases.length; index++)
    type.inlineCapacity = max(type.inlineCapacity, cast<PyType>(type.bases.items[index]).inlineCapacity);
  const assigned = dictGetString(type.dict, "__static_attributes__");
  if (isTuple(assigned)) type.inlineCapacity = min(type.inlineCapacity + itemCountOf(assigned), MAX_INLINE_CAPACITY);
  return true;
}

/** The offset of one of the last `count` words that `extendLayout` added. */
export function offsetOfField(type: PyType, index: i32, count: i32): i32 {
  const distance = (count - 1 - index) << 3;
  return type.has(TypeFlag.VariableSize) ? type.extensionStart + distance : <i32>type.basicSize - 8 - distance;
}

export function addLayoutDescriptors(type: PyType, base: PyType): Status {
  const names = type.fieldNames;
  for (let index = 0; names && index < names.length; index++) {
    const name = cast<PyStr>(names.items[index]);
    const member = newMember(type, name, MemberKind.Slot, offsetOfField(type, index, names.length), true);
    if (!dictSetOwned(type.dict, name, valueOf(member))) return false;
  }
  const added = extrasOf(type) & ~extrasOf(base);
  if (added & Extra.Dict && !addDictAccessor(type)) return false;
  return !(added & Extra.WeakReferences) || addWeakReferenceAccessor(type);
}

export function addWeakReferenceAccessor(type: PyType): Status {
  return addAccessor(type, "__weakref__", "The first weak reference to the object.", getFirstWeakReference.index, 0);
}

function addAccessor(type: PyType, name: PyStr, docstring: PyStr, getter: u32, setter: u32): Status {
  if (dictGetString(type.dict, name)) return true;
  const accessor = newDescriptor<PyAccessor>(accessorType, type, name);
  if (!accessor) return false;
  accessor.docstring = docstring;
  accessor.getter = getter;
  accessor.setter = setter;
  return dictSetOwned(type.dict, name, accessor.value);
}

export function addDictAccessor(type: PyType): Status {
  return addAccessor(type, "__dict__", "The object's own attributes.", getDict.index, setDict.index);
}

function getFirstWeakReference(self: Value, _second: Value, _third: Value, _slot: Slot): Owned {
  return retain(orNone(firstWeakLink(<usize>self)));
}

// A mixin's accessor can meet an instance that has another kind of dict, or none.

function getDict(self: Value, _second: Value, _third: Value, _slot: Slot): Owned {
  if (isType(self)) return valueOf(newMappingProxy(cast<PyType>(self).dict.value));
  if (!typeOf(self).attributesOffset) return raise(AttributeError, "This object has no __dict__");
  return retain(valueOf(instanceDict(self)));
}

function setDict(self: Value, value: Value, _third: Value, _slot: Slot): Owned {
  const native = nativeBaseOf(typeOf(self));
  if (native == moduleType || native == namespaceType) return raise(AttributeError, "readonly attribute");
  if (isType(self)) return raise(AttributeError, "attribute '__dict__' of 'type' objects is not writable");
  if (!typeOf(self).attributesOffset) return raise(AttributeError, "This object has no __dict__");
  if (!value && native.attributesOffset) return raise(TypeError, "cannot delete __dict__");
  if (value && !isDict(value))
    return raise(TypeError, `__dict__ must be set to a dictionary, not a '${typeName(value)}'`);
  using dict = value ? retain(cast<PyDict | null>(value)) : newDict();
  if (!dict) return 0;
  setInstanceDict(self, dict);
  return None;
}
