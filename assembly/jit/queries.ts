// What the JIT asks about the heap while it compiles. Caches keep addresses without owning them, so it checks each.

import { specialMethodName } from "../eval/instructions/exceptions";
import { Contents } from "../heap/blocks";
import { pageMarkOf, pageOf } from "../heap/pages";
import { Value } from "../heap/references";
import { lookupType, versionOf } from "../object/lookup";
import { Slot, slotName } from "../object/slots";
import { objectType, PyType, TypeFlag, typeType } from "../object/type";
import { nativeBaseOf } from "../types/classes/layout";
import { dictFindString, dictType, dictVersionOf, PyDict } from "../types/dict/dict";
import { PyStr } from "../types/str/string";

export function isLiveContainer(address: usize): bool {
  if (!pageMarkOf(address)) return false;
  const page = pageOf(address);
  if (page.contents != Contents.Container || address < page.firstSlot) return false;
  const offset = address - page.firstSlot;
  return offset % page.slotSize == 0 && offset / page.slotSize < page.capacity && load<u32>(address, 4) != 0;
}

/** The descendant of a class that has this address or else this version, with a version. Gives null if there is none. */
export function findClass(ancestor: PyType, address: usize, version: u32): PyType | null {
  if (address ? changetype<usize>(ancestor) == address : ancestor.version == version) {
    return versionOf(ancestor) ? ancestor : null;
  }
  for (let index = 0; index < ancestor.subclassCount; index++) {
    const subclass = changetype<PyType>(ancestor.subclasses.at(index));
    const found = subclass.base == ancestor ? findClass(subclass, address, version) : null;
    if (found) return found;
  }
  return null;
}

/** The address of a name's value in a namespace that can be watched, 0 if it has none, or 1 if it cannot be watched. */
export function findVariable(namespace: PyDict, name: PyStr): usize {
  if (namespace.type != dictType || !dictVersionOf(namespace)) return 1;
  const position = dictFindString(namespace, name);
  return position < 0 ? 0 : namespace.entry(position).valueAddress;
}

/** The address of the variable that says which builtins a function made in this namespace gets. */
export function findBuiltinsVariable(namespace: PyDict): usize {
  return findVariable(namespace, "__builtins__");
}

/** The class attribute that fills a slot, borrowed, or 0. */
export function findSpecialMethod(type: PyType, slot: Slot): Value {
  return lookupType(type, slotName(slot));
}

export function findContextMethod(type: PyType, method: i32): Value {
  return lookupType(type, specialMethodName(method));
}

/** Whether calling a class only allocates an instance that has nothing native in it, and calls `__init__`. */
export function isPlainClass(type: PyType): bool {
  return (
    type.has(TypeFlag.Heap) &&
    !type.has(TypeFlag.Abstract) &&
    nativeBaseOf(type) == objectType &&
    type.slot(Slot.Construct) == objectType.slot(Slot.Construct) &&
    type.type.slot(Slot.Call) == typeType.slot(Slot.Call)
  );
}
