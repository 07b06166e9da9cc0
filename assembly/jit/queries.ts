// What the JIT asks about the heap while it compiles. Caches keep addresses without owning them, so it checks each.

import { Access, describeLoad, observed } from "../eval/caches/attribute-cache";
import { specialMethodName } from "../eval/instructions/exceptions";
import { Contents } from "../heap/blocks";
import { pageMarkOf, pageOf } from "../heap/pages";
import { Value } from "../heap/references";
import { lookupType, versionOf } from "../object/lookup";
import { PyInstance, Shape } from "../object/shapes";
import { isNativeConstructor } from "../object/slot-wrappers";
import { Slot, slotName } from "../object/slots";
import { objectType, PyType, TypeFlag, typeType } from "../object/type";
import { cast, hasType } from "../object/value";
import { nativeBaseOf } from "../types/classes/layout";
import { dictFindString, dictType, dictVersionOf, PyDict } from "../types/dict/dict";
import { PyMethodDecorator, PyNativeFunction, staticMethodType } from "../types/functions/callables";
import { PyStr } from "../types/str/string";
import { tupleType } from "../types/tuple/tuple";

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

const sample = memory.data(offsetof<PyInstance>(), 8);

/** The cache entry for loading an attribute from an instance of a plain class that has the usual shape, or 0. */
export function describeUsualLoad(type: PyType, name: PyStr): usize {
  const instance = changetype<PyInstance>(sample);
  let shape = type.rootShape;
  const hasShape = type.attributesOffset == offsetof<PyInstance>("shape") && shape != null;
  if (!isPlainClass(type) || !name.isInterned || (type.attributesOffset && !hasShape)) return 0;
  while (shape && shape.firstChild) shape = shape.firstChild;
  instance.type = type;
  instance.shape = changetype<Shape>(shape);
  instance.attributeValues = sample + type.basicSize;
  return describeLoad(instance.value, name, false) == Access.Slot ? changetype<usize>(observed) : 0;
}

export function findMatchArguments(type: PyType): Value {
  return lookupType(type, "__match_args__");
}

/** The Python `__new__` of a tuple's subclass that adds nothing to its layout and has no `__init__`, or 0. */
export function findTupleConstructor(type: PyType): Value {
  const isBare = type.has(TypeFlag.Tuple) && !type.extensionSize && !type.has(TypeFlag.Finalizer | TypeFlag.Abstract);
  const method =
    isBare && type.slot(Slot.Initialize) == objectType.slot(Slot.Initialize) ? lookupType(type, "__new__") : 0;
  return method && hasType(method, staticMethodType) && type.type == typeType
    ? cast<PyMethodDecorator>(method).callable
    : 0;
}

export function isTupleConstructor(value: Value): bool {
  return isNativeConstructor(value) && cast<PyNativeFunction>(value).self == tupleType.value;
}
