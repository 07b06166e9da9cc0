// Boot-time registration of static types and native modules. The build generates the calls from the declarations.

import { IMMORTAL_COUNT, Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { char } from "./declarations";
import { ModuleDefinition, NativeDefinition, NativeKind } from "./native";
import { PyInstance } from "./shapes";
import { newNativeConstructor } from "./slot-wrappers";
import { isBinarySlot, reflectionOf, secondSlotName, Slot, slotName } from "./slots";
import {
  extendLayout,
  finishLayout,
  INHERITED_TYPE_FLAGS,
  linkToBases,
  objectType,
  PyType,
  TYPE_SIZE,
  TypeFlag,
  typeType,
} from "./type";
import { cast, copyValues, hasType, None, orNone, valueOf } from "./value";
import { addDictAccessor } from "../types/classes/layout";
import { dictGetString, dictSet, newDict, PyDict } from "../types/dict/dict";
import {
  accessorType,
  MemberKind,
  newDescriptor,
  newMember,
  newNativeMethod,
  PyAccessor,
  PyMember,
  PyWrapperDescriptor,
  wrapperDescriptorType,
} from "../types/functions/descriptors";
import { internOwned } from "../types/str/intern";
import { equalStrings, PyStr, substring } from "../types/str/string";
import { newTuple, PyTuple, tupleOf } from "../types/tuple/tuple";

@unmanaged
class Registry {
  firstType: PyType | null;
  lastType: PyType | null;
  firstModule: ModuleDefinition | null;
}

export const registry = staticData<Registry>();

export function registerModule(module: ModuleDefinition, name: PyStr, docstring: PyStr | null): void {
  module.name = name;
  module.docstring = docstring;
  module.next = registry.firstModule;
  registry.firstModule = module;
}

/** Allocates nothing, since no type is usable yet. */
export function registerType(
  type: PyType,
  name: PyStr,
  docstring: PyStr | null,
  flags: u32,
  base: PyType,
  size: usize,
  traverse: u32,
  clear: u32,
): void {
  type.refcount = IMMORTAL_COUNT;
  type.type = typeType;
  type.flags = flags | TypeFlag.Immutable;
  type.fullName = name;
  type.docstring = docstring;
  type.structSize = size;
  type.base = type == objectType ? null : base;
  type.basicSize = type == typeType ? TYPE_SIZE : (size + 7) & ~7;
  type.extensionStart = type.has(TypeFlag.VariableSize) ? 0 : <i32>type.basicSize;
  type.nativeTraverse = traverse;
  type.nativeClear = clear;
  const last = registry.lastType;
  if (last) last.nextStatic = type;
  else registry.firstType = type;
  registry.lastType = type;
}

function inheritedFlags(type: PyType): u32 {
  const base = type.base;
  return base ? type.flags | (inheritedFlags(base) & (INHERITED_TYPE_FLAGS | TypeFlag.HasDict)) : type.flags;
}

export function layOutStaticType(type: PyType): void {
  type.flags = inheritedFlags(type);
  if (type.has(TypeFlag.HasDict)) {
    type.attributesOffset = type.has(TypeFlag.Dict) ? extendLayout(type) : <i32>offsetof<PyInstance>("shape");
  }
  finishLayout(type);
}

function define(type: PyType, name: PyStr, value: Owned): void {
  dictSet(type.dict, name.value, value);
  release(value);
}

export function prepareStaticType(type: PyType): void {
  if (type.mro) return;
  const base = type.base;
  if (base) prepareStaticType(base);
  const inherited = changetype<PyTuple>(base ? base.mro : tupleOf());
  const mro = changetype<PyTuple>(newTuple(inherited.length + 1));
  mro.items[0] = retain(type.value);
  copyValues(mro.items.skip(1), inherited.items, inherited.length);
  type.mro = mro;
  type.bases = changetype<PyTuple>(tupleOf(valueOf(base)));
  type.dict = changetype<PyDict>(newDict());
  linkToBases(type);
  define(type, "__doc__", retain(orNone(type.docstring)));
  let start = type.fullName.length;
  while (start && type.fullName.at(start - 1) != char(".")) start--;
  type.name = changetype<PyStr>(internOwned(substring(type.fullName, start, type.fullName.length)));
  type.qualifiedName = retain(type.name);
}

export function registerNative(owner: usize, definition: NativeDefinition, entry: u32): void {
  definition.entry = entry;
  definition.owner = owner;
  if (definition.kind == <u8>NativeKind.Function) {
    const module = changetype<ModuleDefinition>(owner);
    definition.next = module.firstFunction;
    module.firstFunction = definition;
  } else {
    define(changetype<PyType>(owner), definition.name, newNativeMethod(changetype<PyType>(owner), definition));
  }
}

export function registerAccessor(type: PyType, name: PyStr, docstring: PyStr | null, isSetter: bool, entry: u32): void {
  if (!hasType(dictGetString(type.dict, name), accessorType)) {
    define(type, name, valueOf(newDescriptor<PyAccessor>(accessorType, type, name)));
  }
  const accessor = cast<PyAccessor>(dictGetString(type.dict, name));
  if (docstring) accessor.docstring = docstring;
  if (isSetter) accessor.setter = entry;
  else accessor.getter = entry;
}

export function registerMember(
  type: PyType,
  name: PyStr,
  docstring: PyStr | null,
  kind: MemberKind,
  offset: usize,
  isMutable: bool,
): void {
  const member = changetype<PyMember>(newMember(type, name, kind, <i32>offset, isMutable));
  member.docstring = docstring;
  define(type, name, member.value);
}

function defineWrapper(type: PyType, slot: Slot, name: PyStr, entry: u32): void {
  const wrapper = changetype<PyWrapperDescriptor>(
    newDescriptor<PyWrapperDescriptor>(wrapperDescriptorType, type, name),
  );
  wrapper.slot = slot;
  wrapper.entry = entry;
  define(type, name, wrapper.value);
}

export function registerSlot(type: PyType, slot: Slot, entry: u32): void {
  if (slot == Slot.Compare) {
    for (let each = Slot.Less; each <= Slot.GreaterEqual; each++) registerSlot(type, each, entry);
  } else {
    type.setSlot(slot, entry);
    defineWrapper(type, slot, slotName(slot), entry);
    const secondName = secondSlotName(slot);
    if (secondName) defineWrapper(type, slot, secondName, entry);
    if (slot == Slot.SetItem) registerSlot(type, Slot.DeleteItem, entry);
    if (isBinarySlot(slot)) registerSlot(type, reflectionOf(slot), entry);
  }
}

export function registerVectorSlot(type: PyType, slot: Slot, definition: NativeDefinition, entry: u32): void {
  definition.entry = entry;
  definition.owner = changetype<usize>(type);
  const isOpen = equalStrings(definition.signature, "(*args, **kwargs)");
  if (slot != Slot.Call && !isOpen) type.signature = definition.signature;
  if (slot != Slot.Construct) return registerSlot(type, slot, entry);
  type.setSlot(slot, entry);
  define(type, "__new__", valueOf(newNativeConstructor(type)));
}

function returnSelf(self: Value, _second: Value, _third: Value, _slot: Slot): Owned {
  return retain(self);
}

/** Adds what follows from a type's declarations, and inherits its slots. */
export function completeStaticType(type: PyType): void {
  if (type.slot(Slot.Next) && !type.slot(Slot.Iterate)) registerSlot(type, Slot.Iterate, returnSelf.index);
  if (type.slot(Slot.Equal) && !type.slot(Slot.Hash)) define(type, "__hash__", None);
  if (type.attributesOffset && !changetype<PyType>(type.base).attributesOffset) addDictAccessor(type);
  // Object's constructor would leave another type's struct half made.
  for (let base = type.base; base && base != objectType && !type.slot(Slot.Construct); base = base.base) {
    type.setSlot(Slot.Construct, base.slot(Slot.Construct));
  }
}
