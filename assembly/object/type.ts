import { AddressList } from "../heap/address-list";
import { usableSize } from "../heap/allocator";
import { clearValueAt, isPointer, LayoutFlag, MAX_ALL_WORDS_SIZE, Own, Value } from "../heap/references";
import { visit } from "../heap/walk";
import { defineType, Status } from "./declarations";
import { raiseMemoryError } from "./errors";
import { invalidateType } from "./lookup";
import { Attributes, attributesOf, clearAttributes, freeShapes, Shape, visitAttributes, visitShapes } from "./shapes";
import { Slot } from "./slots";
import { cast, PyObject, typeOf } from "./value";
import { PyDict } from "../types/dict/dict";
import { PyStr } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

export const enum TypeFlag {
  // The first four are the heap's LayoutFlag.
  Container = 1,
  Heap = 2,
  Finalizer = 4,
  WeaklyReferenced = 8,

  /** It can be subclassed. */
  Base = 1 << 4,
  /** Its instances own references, but can never be part of a cycle. */
  Acyclic = 1 << 5,
  /** Its instances have a `__dict__`. The struct must extend PyInstance, or else be a PyDict. */
  HasDict = 1 << 6,
  /** Items follow the struct. */
  VariableSize = 1 << 7,
  AllowsWeakReferences = 1 << 8,
  Abstract = 1 << 9,
  /** Calling it with `self` first is the same as binding it and calling that. */
  MethodLike = 1 << 10,
  HasGetAttributeHook = 1 << 11,
  // For `match`.
  Sequence = 1 << 12,
  Mapping = 1 << 13,
  MatchesSelf = 1 << 14,
  /** Its attributes cannot be set. True of every static type. */
  Immutable = 1 << 15,

  // These mark a built-in type and all its subclasses.
  Int = 1 << 16,
  Float = 1 << 17,
  Str = 1 << 18,
  Bytes = 1 << 19,
  List = 1 << 20,
  Tuple = 1 << 21,
  Dict = 1 << 22,
  Exception = 1 << 23,
  Type = 1 << 24,

  // The next three bits are the heap's LayoutFlag.Holding.

  /** Its subscripts are not positions, so they do not make it iterable. */
  NotSequence = 1 << 28,
  /** `len` and truth can read the length at offset 8. Subclasses, which can override both, do not inherit it. */
  StoresLength = 1 << 29,
  /** It is tuple, or a subclass that hashes and compares as that does. */
  ActsAsTuple = 1 << 31,
}

export const INHERITED_TYPE_FLAGS: u32 =
  0x1ff0000 | TypeFlag.Acyclic | TypeFlag.VariableSize | TypeFlag.AllowsWeakReferences | TypeFlag.MatchesSelf;

//  0 refcount | 4 type | 8 flags | 12 traverse | 16 clear | 20 needsFinalizing | 24 version | ... | slots
//
// An instance is its native struct and then an extension, which subclasses add to: one word for each of `__slots__`,
// and one for the Attributes. After variable-size items, the extension is measured back from the allocation's end.
@unmanaged
export class PyType extends PyObject {
  flags: u32;
  traverse: u32;
  clear: u32;
  needsFinalizing: u32;
  /** Unique to this type as it is now, or 0. A cache that recorded it holds while it stays the same. */
  version: u32;
  rootShape: Shape | null;
  /** Struct and extension, without items or inline attribute values. */
  basicSize: usize;
  extensionStart: i32;
  extensionSize: i32;
  /** 0 if instances have no `__dict__`. */
  attributesOffset: i32;
  nativeTraverse: u32;
  nativeClear: u32;
  /** How many attribute values a new instance has room for. */
  inlineCapacity: i32;
  shapeCount: i32;
  lastShape: Shape | null;
  /** An AddressList, which owns nothing. */
  subclassItems: usize;
  subclassCount: i32;
  subclassCapacity: i32;
  /** The signature of a static type's constructor. */
  signature: PyStr | null;
  /** A static type's. Its dict may hold a descriptor for its instances' `__doc__` instead. */
  docstring: PyStr | null;
  /** The size of a native type's struct, before rounding. 0 for a class that is written in Python. */
  structSize: usize;
  /** Its struct extends PyAwaitingIterator, and some instance has ended. */
  keepsResults: bool;
  /** The fields that a class adds to its base's layout, or null if there are none. */
  fieldNames: Own<PyTuple | null>;
  name: Own<PyStr>;
  qualifiedName: Own<PyStr>;
  /** For a static type outside builtins, this includes the module. */
  fullName: Own<PyStr>;
  base: Own<PyType | null>;
  bases: Own<PyTuple>;
  mro: Own<PyTuple | null>;
  dict: Own<PyDict>;
  /** The last version at which an instance's `__class__` was seen to be just its type. */
  honestVersion: u32;
  /** The next in the chain of static types. */
  nextStatic: PyType | null;

  @inline
  has(flags: TypeFlag): bool {
    return (this.flags & flags) != 0;
  }

  /** A function table index, or 0. */
  @inline
  slot(slot: Slot): u32 {
    return load<u32>(changetype<usize>(this) + (slot << 2), offsetof<PyType>());
  }

  @inline
  setSlot(slot: Slot, entry: u32): void {
    store<u32>(changetype<usize>(this) + (slot << 2), entry, offsetof<PyType>());
  }

  @inline
  get subclasses(): AddressList {
    return changetype<AddressList>(changetype<usize>(this) + offsetof<PyType>("subclassItems"));
  }

  visitContents(): void {
    visitShapes(this);
  }

  clearContents(): void {
    invalidateType(this);
    unlinkFromBases(this);
    // While the collector is breaking a cycle, instances still need their shapes and subclasses their list.
    if (this.refcount) return;
    freeShapes(this);
    this.subclasses.reset();
  }
}

export const TYPE_SIZE: usize = (offsetof<PyType>() + <usize>Slot.Count * 4 + 7) & ~7;

/** The base of every class. */
export const objectType = defineType<PyObject>("object", TypeFlag.Base);

/** With one argument, give its type. With a name, bases and a namespace, make a class. */
export const typeType = defineType<PyType>("type", TypeFlag.Base | TypeFlag.Type | TypeFlag.AllowsWeakReferences);

export function isSubtype(type: PyType, ancestor: PyType): bool {
  if (type == ancestor) return true;
  const mro = type.mro;
  if (mro) {
    for (let index = 0; index < mro.length; index++) if (mro.items[index] == ancestor.value) return true;
    return false;
  }
  for (let base = type.base; base; base = base.base) if (base == ancestor) return true;
  return false;
}

/** By the value's real type: neither `__instancecheck__` nor `__class__` is asked. */
@inline
export function isInstance(value: Value, type: PyType): bool {
  const own = typeOf(value);
  return own == type || isSubtype(own, type);
}

@inline
export function hasTypeFlag(value: Value, flag: TypeFlag): bool {
  return isPointer(value) && cast<PyObject>(value).type.has(flag);
}

@inline
export function isType(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Type);
}

export function linkToBases(type: PyType): Status {
  for (let index = 0; index < type.bases.length; index++) {
    if (!cast<PyType>(type.bases.items[index]).subclasses.push(changetype<usize>(type))) return raiseMemoryError();
  }
  return true;
}

export function unlinkFromBases(type: PyType): void {
  const bases = changetype<PyTuple | null>(type.bases);
  if (!bases) return;
  for (let index = 0; index < bases.length; index++) {
    const base = bases.items[index];
    if (base) cast<PyType>(base).subclasses.remove(changetype<usize>(type));
  }
}

/** The address of a word of an instance's extension. */
@inline
export function extensionAddress(object: Value, offset: i32): usize {
  return <usize>object + <usize>offset + (offset < 0 ? usableSize(<usize>object) : 0);
}

/** Adds a word to the extension of a class that is being made, and returns its offset. */
export function extendLayout(type: PyType): i32 {
  type.extensionSize += 8;
  type.basicSize += 8;
  if (!type.has(TypeFlag.VariableSize)) return <i32>type.basicSize - 8;
  type.extensionStart = -type.extensionSize;
  return type.extensionStart;
}

/** Gives a class that is being made the layout of its base. `finishLayout` follows any `extendLayout`. */
export function inheritLayout(type: PyType, base: PyType): void {
  type.flags |= base.flags & (INHERITED_TYPE_FLAGS | TypeFlag.Container | LayoutFlag.Holding);
  type.basicSize = base.basicSize;
  type.extensionStart = base.extensionStart;
  type.extensionSize = base.extensionSize;
  type.attributesOffset = base.attributesOffset;
  type.nativeTraverse = base.nativeTraverse;
  type.nativeClear = base.nativeClear;
  type.inlineCapacity = base.inlineCapacity;
}

export function finishLayout(type: PyType): void {
  const isExtended = type.extensionSize != 0 || type.attributesOffset != 0;
  type.traverse = isExtended ? traverseExtended.index : type.nativeTraverse;
  type.clear = isExtended ? clearExtended.index : type.nativeClear;
  if (isExtended) type.flags &= ~LayoutFlag.Holding;
  if (type.attributesOffset == 8 && type.basicSize == 16) {
    type.clear = clearPlainInstance.index;
    type.flags |= LayoutFlag.HoldsAttributes;
  } else if (type.attributesOffset == 8 && !type.extensionSize && type.nativeClear) {
    type.clear = clearNativeInstance.index;
  } else if (isExtended && !type.attributesOffset && type.extensionStart == 8 && type.basicSize <= MAX_ALL_WORDS_SIZE) {
    type.flags |= LayoutFlag.HoldsAllWords;
  }
  // An instance of a class can always be in a cycle, through its class.
  if (isExtended || type.has(TypeFlag.Heap) || (type.traverse && !type.has(TypeFlag.Acyclic))) {
    type.flags |= TypeFlag.Container;
  }
}

function traverseExtended(object: PyObject): void {
  const type = object.type;
  if (type.nativeTraverse) call_indirect<void>(type.nativeTraverse, object);
  if (type.attributesOffset) visitAttributes(attributesOf(object.value));
  for (let offset = type.extensionStart; offset < type.extensionStart + type.extensionSize; offset += 8) {
    if (offset != type.attributesOffset) visit(load<Value>(extensionAddress(object.value, offset)));
  }
}

function clearExtended(object: PyObject): void {
  const type = object.type;
  for (let offset = type.extensionStart; offset < type.extensionStart + type.extensionSize; offset += 8) {
    if (offset != type.attributesOffset) clearValueAt(extensionAddress(object.value, offset));
  }
  if (type.attributesOffset) clearAttributes(attributesOf(object.value));
  if (type.nativeClear) call_indirect<void>(type.nativeClear, object);
}

function clearNativeInstance(object: PyObject): void {
  clearAttributes(changetype<Attributes>(changetype<usize>(object) + 8));
  call_indirect<void>(object.type.nativeClear, object);
}

function clearPlainInstance(object: usize): void {
  clearAttributes(changetype<Attributes>(object + 8));
}
