// Which objects `gc` may hand to a script.
//
// Natives keep lists, dicts and iterators of their own, and trust what is in them. Nothing marks those as private, so an
// object is shown only if it is of a kind that never is, or if the script could have reached it without `gc`.

import { Frame, frameType } from "../../eval/frame";
import { coroutineType, generatorType } from "../../eval/generator";
import { tracebackType } from "../../eval/transfer";
import { AddressList } from "../../heap/address-list";
import { AddressTable } from "../../heap/address-table";
import { Contents } from "../../heap/blocks";
import { isPointer, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { forEachObject, traverseObject, visitWith } from "../../heap/walk";
import { defaultDictType } from "../collections/default-dict";
import { dequeType } from "../collections/deque";
import { isTracked } from "./module";
import { Status } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { registry } from "../../object/registry";
import { isType, PyType, TypeFlag } from "../../object/type";
import { cast, PyObject, valueOf } from "../../object/value";
import { dictType, PyDict } from "../../types/dict/dict";
import { boundMethodType, cellType, functionType, PyFunction } from "../../types/functions/callables";
import { isList, itemCountOf, itemsOf } from "../../types/list/list";
import { moduleType } from "../../types/module";
import { frozenSetType, setType } from "../../types/set/set";
import { isTuple } from "../../types/tuple/tuple";

/** `nextVersion` never gives this. */
const CLASS_DICT_VERSION = u32.MAX_VALUE;

@unmanaged
class Search {
  /** The object whose references are being followed. */
  holder: usize;
  hasFailed: bool;
}

const search = staticData<Search>();
const reached = staticData<AddressTable>();
const unfollowed = staticData<AddressList>();

/** Marks the dict of a class, whose contents caches rely on. `version` is unused in it. */
export function markClassDict(object: usize): void {
  if (isType(<Value>object) && changetype<usize>(changetype<PyType>(object).dict)) {
    changetype<PyType>(object).dict.version = CLASS_DICT_VERSION;
  }
}

export function markClassDicts(): void {
  forEachObject(Contents.Container, markClassDict);
  for (let type = registry.firstType; type; type = type.nextStatic) markClassDict(changetype<usize>(type));
}

/** False for marked class dicts, spare frames, half-made tuples and a frame's extras. */
export function isPresentable(object: PyObject): bool {
  if (object.type == frameType) return changetype<usize>(changetype<Frame>(object).callee) != 0;
  if (object.type == dictType) return changetype<PyDict>(object).version != CLASS_DICT_VERSION;
  if (!isTuple(object.value) && !isList(object.value)) return object.type.fullName != "frame_extras";
  for (let index = 0; index < itemCountOf(object.value); index++) if (!itemsOf(object.value)[index]) return false;
  return true;
}

/** Whether no native would keep such an object to itself. */
export function isNeverPrivate(object: PyObject): bool {
  const type = object.type;
  if (type.has(TypeFlag.Heap | TypeFlag.Type | TypeFlag.Exception)) return true;
  return type == functionType || type == moduleType || type == frameType || type == generatorType;
}

/** Whether a script that has the object may also have what it holds, but for a function's retired code. */
export function isTransparent(object: PyObject): bool {
  let type = object.type;
  while (type.has(TypeFlag.Heap)) type = type.base!;
  if (type.has(TypeFlag.List | TypeFlag.Tuple | TypeFlag.Type | TypeFlag.Exception) || !type.traverse) return true;
  if (type == dictType || type == defaultDictType || type == setType || type == frozenSetType || type == dequeType) {
    return true;
  }
  if (type == functionType || type == boundMethodType || type == cellType || type == moduleType) return true;
  return type == frameType || type == tracebackType || type == generatorType || type == coroutineType;
}

export function mayPassOn(holder: PyObject, value: Value): bool {
  if (!isPointer(value) || isNeverPrivate(cast<PyObject>(value))) return true;
  if (holder.type == functionType && value == valueOf(changetype<PyFunction>(holder).retiredCode)) return false;
  return isTransparent(holder);
}

function reach(object: usize): void {
  if (!reached.set(object, 1) || !unfollowed.push(object)) search.hasFailed = true;
}

function reachFromHolder(value: Value): void {
  if (!isTracked(value) || reached.get(<usize>value) || isNeverPrivate(cast<PyObject>(value))) return;
  if (mayPassOn(changetype<PyObject>(search.holder), value)) reach(<usize>value);
}

function follow(object: usize): void {
  search.holder = object;
  traverseObject(object);
}

/** Keeps those of the objects that may be shown. `all` is every container in the heap. */
export function keepPublic(objects: AddressList, all: AddressList): Status {
  markClassDicts();
  search.hasFailed = false;
  visitWith(reachFromHolder);
  for (let type = registry.firstType; type; type = type.nextStatic) follow(changetype<usize>(type));
  for (let index = 0; index < all.length; index++) {
    if (isNeverPrivate(changetype<PyObject>(all.at(index)))) follow(all.at(index));
  }
  while (unfollowed.length) follow(unfollowed.pop());
  const count = objects.length;
  objects.length = 0;
  for (let index = 0; index < count; index++) {
    const address = objects.at(index);
    const object = changetype<PyObject>(address);
    if ((isNeverPrivate(object) || reached.get(address)) && isPresentable(object)) objects.push(address);
  }
  reached.reset();
  unfollowed.reset();
  if (search.hasFailed) return raiseMemoryError();
  return true;
}
