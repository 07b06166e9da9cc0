// What an attribute access did last time, and when it is safe to do the same again.
//
// Every entry has the same two guards: the version of the owner's type, and one word inside the owner. That word is an
// instance's shape, a class's own version or a module's dict. A site that has seen one kind of owner keeps its entry
// inline. Others keep a table.

import { PyCode } from "../code";
import { Frame } from "../frame";
import { Instruction } from "../link";
import { Op } from "../../generated/instructions";
import { free, tryAllocate } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { isPointer, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { hasGenericGetAttribute, hasGenericSetAttribute, isDataDescriptor } from "../../object/attributes";
import { lookupAddress, lookupType, versionOf } from "../../object/lookup";
import { attributesOf, dictionaryShape, findTransition } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { hasTypeFlag, isSubtype, isType, PyType, TypeFlag, typeType } from "../../object/type";
import { cast, hasType, PyObject, typeOf } from "../../object/value";
import { dictFindString, dictVersionOf, PyDict } from "../../types/dict/dict";
import {
  classMethodType,
  functionType,
  propertyType,
  PyMethodDecorator,
  PyProperty,
  staticMethodType,
} from "../../types/functions/callables";
import {
  accessorType,
  MemberKind,
  memberType,
  methodDescriptorType,
  PyAccessor,
  PyMember,
  PyMethodDescriptor,
} from "../../types/functions/descriptors";
import { moduleType, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { PyTupleGetter, tupleGetterType } from "../../types/tuple/tuple-getter";
import { isTuple, PyTuple } from "../../types/tuple/tuple";

const TABLE_SIZE: u32 = 16;
const ENTRY_SHIFT: u32 = 5;

export const enum Access {
  /** It cannot be cached. */
  Unknown,
  /** `payload` is an offset in the owner. */
  Slot,
  /** `payload` is an index in the owner's values. */
  Overflow,
  /** The owner has a dict. `payload` is the address of a class attribute to fall back on, or 0. */
  Dictionary,
  /** `payload` is the address of a class attribute, which is used as it is unless it has become a descriptor. */
  ClassValue,
  /** The same for a function that is not to be bound. */
  Unbound,
  /** `payload` is the address of a callable that takes the owner first. A plain load binds it. */
  Method,
  /** The same for one that takes the owner's type. */
  ClassMethod,
  /** `payload` is the address of a property's getter, or for a store its setter. */
  Property,
  /** `payload` is the address of a data descriptor that is written in Python. Only the JIT makes use of it. */
  Descriptor,
  /** `payload` is the entry of a native getter. */
  Getter,
  /** `payload` is the address of a value in the module's dict, whose version is `detail`. */
  Module,
  /** A store that adds an attribute at the offset `payload`, and gives the shape `detail`. */
  NewSlot,
}

//  0 version | 4 guardOffset | 8 guard | 12 payload | 16 detail | 20 access
/** An instruction's inline cache is the first five fields. */
@unmanaged
export class AttributeEntry {
  version: u32;
  guardOffset: u32;
  guard: u32;
  payload: u32;
  detail: u32;
  access: Access;

  @inline
  matches(owner: Value): bool {
    return (
      isPointer(owner) &&
      cast<PyObject>(owner).type.version == this.version &&
      load<u32>(<usize>owner + this.guardOffset) == this.guard
    );
  }

  /** The value of a module's attribute, or 0 if its dict has changed. */
  @inline
  moduleValue(): Value {
    return changetype<PyDict>(this.guard).version == this.detail ? load<Value>(this.payload) : 0;
  }
}

//  0 next | 4 count | 8 entries
@unmanaged
export class AttributeTable {
  next: usize;
  count: u32;

  @inline
  entry(index: u32): AttributeEntry {
    return changetype<AttributeEntry>(changetype<usize>(this) + 8 + ((index & (TABLE_SIZE - 1)) << ENTRY_SHIFT));
  }

  /** The entry for an object, or an empty one, whose access is Unknown. */
  @inline
  find(owner: Value): AttributeEntry {
    const version = cast<PyObject>(owner).type.version;
    let entry = this.entry(version);
    for (let index = version + 1; entry.version; index++) {
      if (entry.version == version && load<u32>(<usize>owner + entry.guardOffset) == entry.guard) break;
      entry = this.entry(index);
    }
    return entry;
  }
}

const TABLE_BYTES: usize = 8 + (TABLE_SIZE << ENTRY_SHIFT);
/** What `describeLoad` and `describeStore` fill in. */
export const observed = staticData<AttributeEntry>();

export function freeCacheTables(code: PyCode): void {
  for (let table = code.cacheTables; table; table = code.cacheTables) {
    code.cacheTables = changetype<AttributeTable>(table).next;
    free(table);
  }
}

function found(access: Access, payload: usize): Access {
  observed.payload = payload;
  observed.access = access;
  return access;
}

function guardOn(owner: Value, offset: usize): void {
  observed.guardOffset = offset;
  observed.guard = load<u32>(<usize>owner + offset);
}

/** Sets the guards for an ordinary object. Fails if it has none that would do. */
function guardInstance(owner: Value): bool {
  if (!isPointer(owner)) return false;
  const type = typeOf(owner);
  observed.version = versionOf(type);
  guardOn(owner, type.attributesOffset > 0 ? <usize>type.attributesOffset : offsetof<PyObject>("type"));
  return observed.version != 0 && type.attributesOffset >= 0;
}

function describeMember(address: usize, type: PyType, isStore: bool): Access {
  const attribute = load<Value>(address);
  const isInPython = hasTypeFlag(attribute, TypeFlag.Heap) && !type.has(TypeFlag.Type);
  if (isInPython && (isStore || !type.has(TypeFlag.HasGetAttributeHook))) return found(Access.Descriptor, address);
  if (hasType(attribute, accessorType) && !isStore && !type.has(TypeFlag.HasGetAttributeHook)) {
    const accessor = cast<PyAccessor>(attribute);
    return isSubtype(type, accessor.owner) ? found(Access.Getter, accessor.getter) : Access.Unknown;
  }
  if (!hasType(attribute, memberType)) return Access.Unknown;
  const member = cast<PyMember>(attribute);
  const isUsable = member.kind <= MemberKind.Slot && member.offset > 0 && (member.isMutable || !isStore);
  return isUsable && isSubtype(type, member.owner) ? found(Access.Slot, member.offset) : Access.Unknown;
}

function describeOwnSlot(owner: Value, index: i32): Access {
  const attributes = attributesOf(owner);
  if (!attributes.shape.isInline) return found(Access.Overflow, index);
  return found(Access.Slot, attributes.values.skip(index).address - <usize>owner);
}

function describeClassAttribute(address: usize): Access {
  const attribute = load<Value>(address);
  if (hasType(attribute, staticMethodType))
    return found(Access.Unbound, <usize>attribute + offsetof<PyMethodDecorator>("callable"));
  return typeOf(attribute).slot(Slot.DescriptorGet) ? Access.Unknown : found(Access.ClassValue, address);
}

function describeLoadFromType(owner: PyType, name: PyStr, isForCall: bool): Access {
  const isOrdinary = owner.type.slot(Slot.GetAttribute) == typeType.slot(Slot.GetAttribute);
  const address = lookupAddress(owner, name);
  const hiding = lookupType(owner.type, name);
  if (isOrdinary && hasType(hiding, accessorType))
    return describeMember(lookupAddress(owner.type, name), owner.type, false);
  if (!isOrdinary || !address || !versionOf(owner) || (hiding && !hasTypeFlag(hiding, TypeFlag.MethodLike))) {
    return Access.Unknown;
  }
  guardOn(owner.value, offsetof<PyType>("version"));
  const attribute = load<Value>(address);
  if (hasTypeFlag(attribute, TypeFlag.MethodLike)) return found(Access.Unbound, address);
  if (!isForCall || !hasType(attribute, classMethodType)) return describeClassAttribute(address);
  return found(Access.Method, <usize>attribute + offsetof<PyMethodDecorator>("callable"));
}

function describeLoadFromModule(owner: PyModule, name: PyStr): Access {
  const position = dictFindString(owner.dict, name);
  if (position < 0 || lookupType(moduleType, name)) return Access.Unknown;
  guardOn(owner.value, offsetof<PyModule>("attributeValues"));
  observed.detail = dictVersionOf(owner.dict);
  return observed.detail ? found(Access.Module, owner.dict.entry(position).valueAddress) : Access.Unknown;
}

/** A named tuple's field is at a fixed place in any tuple of the same length, whatever is in its `__dict__`. */
function describeTupleField(owner: PyTuple, name: PyStr): bool {
  const attribute = lookupType(owner.type, name);
  if (!attribute || !hasType(attribute, tupleGetterType) || !hasGenericGetAttribute(owner.type)) return false;
  const index = cast<PyTupleGetter>(attribute).index;
  observed.version = versionOf(owner.type);
  guardOn(owner.value, offsetof<PyTuple>("length"));
  found(Access.Slot, offsetof<PyTuple>() + ((<usize>index) << 3));
  return observed.version != 0 && <u64>index < <u64>owner.length;
}

function isBoundPlainly(attribute: Value, type: PyType): bool {
  if (hasType(attribute, functionType)) return true;
  return hasType(attribute, methodDescriptorType) && isSubtype(type, cast<PyMethodDescriptor>(attribute).owner);
}

export function describeLoad(owner: Value, name: PyStr, isForCall: bool): Access {
  if (isTuple(owner) && describeTupleField(cast<PyTuple>(owner), name)) return Access.Slot;
  if (!guardInstance(owner)) return Access.Unknown;
  const type = typeOf(owner);
  if (isType(owner)) return describeLoadFromType(cast<PyType>(owner), name, isForCall);
  if (type == moduleType) return describeLoadFromModule(cast<PyModule>(owner), name);
  if (!hasGenericGetAttribute(type)) return Access.Unknown;
  const address = lookupAddress(type, name);
  const attribute = address ? load<Value>(address) : 0;
  if (attribute && isDataDescriptor(attribute)) {
    // A getter that raises AttributeError would have to fall back on __getattr__.
    if (!hasType(attribute, propertyType) || isForCall || type.has(TypeFlag.HasGetAttributeHook)) {
      return isForCall && hasTypeFlag(attribute, TypeFlag.Heap) ? Access.Unknown : describeMember(address, type, false);
    }
    return found(Access.Property, <usize>attribute + offsetof<PyProperty>("getter"));
  }
  const isMethod = attribute != 0 && isForCall && hasTypeFlag(attribute, TypeFlag.MethodLike);
  if (type.attributesOffset) {
    const shape = attributesOf(owner).shape;
    const isShadowable = !attribute || typeOf(attribute).has(TypeFlag.Immutable);
    if (shape == dictionaryShape)
      return isShadowable ? found(Access.Dictionary, isMethod ? address : 0) : Access.Unknown;
    const index = shape.indexOf(name);
    if (index >= 0) return isShadowable ? describeOwnSlot(owner, index) : Access.Unknown;
  }
  if (isMethod || (!isForCall && isBoundPlainly(attribute, type))) return found(Access.Method, address);
  if (isForCall && hasType(attribute, classMethodType))
    return found(Access.ClassMethod, <usize>attribute + offsetof<PyMethodDecorator>("callable"));
  return attribute ? describeClassAttribute(address) : Access.Unknown;
}

export function describeStore(owner: Value, name: PyStr): Access {
  if (!guardInstance(owner) || !hasGenericSetAttribute(typeOf(owner))) return Access.Unknown;
  const type = typeOf(owner);
  const attribute = lookupType(type, name);
  if (hasType(attribute, propertyType))
    return found(Access.Property, <usize>attribute + offsetof<PyProperty>("setter"));
  if (attribute && typeOf(attribute).slot(Slot.DescriptorSet))
    return describeMember(lookupAddress(type, name), type, true);
  if (!type.attributesOffset || (attribute && !typeOf(attribute).has(TypeFlag.Immutable))) return Access.Unknown;
  const attributes = attributesOf(owner);
  const shape = attributes.shape;
  if (shape == dictionaryShape) return found(Access.Dictionary, 0);
  const index = shape.indexOf(name);
  if (index >= 0) return describeOwnSlot(owner, index);
  const next = findTransition(shape, name);
  if (!next || !next.isInline) return Access.Unknown;
  observed.detail = changetype<u32>(next);
  return found(Access.NewSlot, attributes.values.skip(shape.length).address - <usize>owner);
}

function addToTable(table: AttributeTable, owner: Value): void {
  // A search ends at an empty entry, so there must always be some.
  if (table.count >= TABLE_SIZE - 3) {
    zeroWords(changetype<usize>(table) + 8, TABLE_BYTES - 8);
    table.count = 0;
  }
  const entry = table.find(owner);
  if (!entry.version) table.count++;
  copyBytes(changetype<usize>(entry), changetype<usize>(observed), offsetof<AttributeEntry>());
}

/**
 * Records `observed` at a site. `single` is the form for a site that sees only this, if there is one. The first change
 * of guards is forgiven, since the first instances of a class often differ from the later ones.
 */
export function recordAccess(
  frame: Frame,
  instruction: Instruction,
  cache: AttributeEntry,
  owner: Value,
  single: Op,
  polymorphic: Op,
): void {
  if (<Op>instruction.opcode != polymorphic) {
    const isUnsettled = cache.version != 0 && (cache.version != observed.version || (instruction.countdown & 15) > 3);
    if (single != polymorphic && !isUnsettled) {
      copyBytes(changetype<usize>(cache), changetype<usize>(observed), offsetof<AttributeEntry>("access"));
      instruction.opcode = <u8>single;
      return;
    }
    const table = tryAllocate(TABLE_BYTES, Contents.Bytes);
    if (!table) return;
    zeroWords(table, TABLE_BYTES);
    changetype<AttributeTable>(table).next = frame.code.cacheTables;
    frame.code.cacheTables = cache.payload = table;
    instruction.opcode = <u8>polymorphic;
  }
  const table = changetype<AttributeTable>(cache.payload);
  // While the table is still filling, the next new owner should not have to wait long.
  if (table.count < TABLE_SIZE - 4 && !table.find(owner).version && (instruction.countdown & 15) < 8) {
    instruction.countdown &= 15;
  }
  addToTable(table, owner);
}
