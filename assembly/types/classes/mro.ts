// The method resolution order, and changing a class's bases.

import { spendFuel } from "../../eval/fuel";
import { enterNative, leaveNative } from "../../eval/stack";
import { zeroWords } from "../../heap/bytes";
import { release, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { startCallSpecial } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Raised, Status, Truth } from "../../object/declarations";
import { raise } from "../../object/errors";
import { invalidateType, lookupType } from "../../object/lookup";
import { allocateBytes } from "../../object/memory";
import { updateSlots } from "../../object/slot-dispatch";
import { isType, linkToBases, PyType, typeType, unlinkFromBases } from "../../object/type";
import { cast, None, orNone, typeName, valueOf, Vector } from "../../object/value";
import { checkSpecialAssignment } from "./attributes";
import { checkSameLayout, findBestBase, hasFieldsOf } from "./layout";
import { TypeError } from "../exceptions/hierarchy";
import { listAppend, listFrom, newList, PyList, reserveList, startListExtend, startTupleOf } from "../list/list";
import { newBuilder } from "../str/builder";
import { isTuple, PyTuple } from "../tuple/tuple";

/** The sequences that C3 merges: each base's MRO, and then the bases. */
function sequenceAt(bases: PyTuple, index: i32): PyTuple {
  return index < bases.length ? changetype<PyTuple>(cast<PyType>(bases.items[index]).mro) : bases;
}

/** The first class of a sequence that is still to be merged, or 0. `heads` has a position for each sequence. */
function headAt(bases: PyTuple, heads: Vector, index: i32): Value {
  const sequence = sequenceAt(bases, index);
  return <i32>heads[index] < sequence.length ? sequence.items[<i32>heads[index]] : 0;
}

/** Whether a value is among some, by identity. */
export function containsIdentical(items: Vector, count: i32, value: Value): bool {
  for (let index = 0; index < count; index++) if (items[index] == value) return true;
  return false;
}

function isInAnyTail(bases: PyTuple, heads: Vector, candidate: Value): bool {
  for (let index = 0; index <= bases.length; index++) {
    const sequence = sequenceAt(bases, index);
    const start = <i32>heads[index] + 1;
    if (containsIdentical(sequence.items.skip(start), sequence.length - start, candidate)) return true;
  }
  return false;
}

function raiseInconsistent(bases: PyTuple, heads: Vector): Raised {
  const message = newBuilder().add("Cannot create a consistent method resolution order (MRO) for bases");
  for (let index = 0, separator = " "; index <= bases.length; index++) {
    const head = headAt(bases, heads, index);
    let first = 0;
    while (headAt(bases, heads, first) != head) first++;
    if (!head || first < index) continue;
    message.add(separator).add(cast<PyType>(head).name);
    separator = ", ";
  }
  return raise(TypeError, message.finish());
}

function merge(order: PyList, bases: PyTuple): Status {
  using positions: usize = allocateBytes((<i64>bases.length + 1) << 3);
  if (!positions) return false;
  zeroWords(positions, (bases.length + 1) << 3);
  const heads = changetype<Vector>(positions);
  while (spendFuel(bases.length)) {
    let chosen: Value = 0;
    let isBlocked = false;
    for (let index = 0; !chosen && index <= bases.length; index++) {
      const head = headAt(bases, heads, index);
      if (head && isInAnyTail(bases, heads, head)) isBlocked = true;
      else chosen = head;
    }
    if (!chosen && isBlocked) return raiseInconsistent(bases, heads);
    if (!chosen) return true;
    if (!listAppend(order, chosen)) return false;
    for (let index = 0; index <= bases.length; index++) {
      if (headAt(bases, heads, index) == chosen) heads[index] = heads[index] + 1;
    }
  }
  return false;
}

/** Work out the order in which the class and its ancestors are searched. */
@method("mro")
function linearize(self: PyType): PyList | null {
  using bases = retain(self.bases);
  for (let index = 0; index < bases.length; index++) {
    const base = cast<PyType>(bases.items[index]);
    if (!base.mro) return raise(TypeError, `Cannot extend an incomplete type '${base.fullName}'`);
    if (containsIdentical(bases.items, index, base.value)) return raise(TypeError, `duplicate base class ${base.name}`);
  }
  using order = newList();
  if (!order || !listAppend(order, self.value)) return null;
  const isDone =
    bases.length == 1 ? succeeded(settle(startListExtend(order, sequenceAt(bases, 0).value))) : merge(order, bases);
  if (!isDone) return null;
  return order;
}

function checkCustomOrder(type: PyType, order: PyTuple): Status {
  if (!order.length) return raise(TypeError, "type MRO must not be empty");
  for (let index = 0; index < order.length; index++) {
    const ancestor = order.items[index];
    if (!isType(ancestor)) return raise(TypeError, `mro() returned a non-class ('${typeName(ancestor)}')`);
    if (!hasFieldsOf(type, cast<PyType>(ancestor))) {
      return raise(TypeError, `mro() returned base with unsuitable layout ('${cast<PyType>(ancestor).fullName}')`);
    }
  }
  return true;
}

function installOrder(type: PyType, order: PyTuple | null): void {
  const old = type.mro;
  invalidateType(type);
  type.mro = retain(order);
  release(old);
  updateSlots(type);
}

/** Gives a class the MRO that its metaclass's `mro()` asks for, and the slots that follow from it. */
export function resolveOrder(type: PyType): Status {
  using before = retain(type.mro);
  const method = lookupType(type.type, "mro");
  const isCustom = method != 0 && method != lookupType(typeType, "mro");
  using listed = isCustom ? settle(startCallSpecial(method, type.value)) : valueOf(linearize(type));
  using order = cast<PyTuple | null>(listed ? settle(startTupleOf(listed)) : 0);
  if (!order || (isCustom && !checkCustomOrder(type, order))) return false;
  // If mro() assigned `__bases__`, the order from that is the newer.
  if (type.mro == before) installOrder(type, order);
  return true;
}

/** The classes that name this one as a base. */
@method("__subclasses__")
function listSubclasses(self: PyType): PyList | null {
  const list = newList(self.subclassCount);
  for (let index = 0; list && index < self.subclassCount; index++) listAppend(list, <Value>self.subclasses.at(index));
  return list;
}

/** Resolves the order of a class and all below it. `history` gets each of them, followed by its old MRO. */
function resolveHierarchy(type: PyType, history: PyList): Status {
  if (!spendFuel(1) || !reserveList(history, 2)) return false;
  listAppend(history, type.value);
  listAppend(history, orNone(type.mro));
  using subclasses = resolveOrder(type) ? listSubclasses(type) : null;
  if (!subclasses || !enterNative()) return false;
  let index = 0;
  while (index < subclasses.length && resolveHierarchy(cast<PyType>(subclasses.items[index]), history)) index++;
  leaveNative();
  return index == subclasses.length;
}

/** Whether `type` is one of the bases or above one. It follows `bases`, since a custom MRO can hide an ancestor. */
function isAmongAncestors(type: PyType, bases: PyTuple): Truth {
  using pending = listFrom(bases.items, bases.length);
  if (!pending) return -1;
  for (let position = 0; position < pending.length; position++) {
    const ancestor = cast<PyType>(pending.items[position]);
    if (ancestor == type) return 1;
    for (let index = 0; index < ancestor.bases.length; index++) {
      const base = ancestor.bases.items[index];
      if (!containsIdentical(pending.items, pending.length, base) && !listAppend(pending, base)) return -1;
    }
  }
  return 0;
}

function replaceBases(type: PyType, bases: PyTuple, base: PyType): Status {
  const oldBases = type.bases;
  const oldBase = type.base;
  invalidateType(type);
  unlinkFromBases(type);
  type.bases = retain(bases);
  type.base = retain(base);
  release(oldBases);
  release(oldBase);
  return linkToBases(type);
}

function checkNewBases(type: PyType, value: Value): Status {
  const name = type.fullName;
  if (!isTuple(value)) return raise(TypeError, `can only assign tuple to ${name}.__bases__, not ${typeName(value)}`);
  const bases = cast<PyTuple>(value);
  if (!bases.length) return raise(TypeError, `can only assign non-empty tuple to ${name}.__bases__, not ()`);
  for (let index = 0; index < bases.length; index++) {
    const base = bases.items[index];
    if (!isType(base)) return raise(TypeError, `${name}.__bases__ must be tuple of classes, not '${typeName(base)}'`);
  }
  const isCycle = isAmongAncestors(type, bases);
  if (isCycle > 0) return raise(TypeError, "a __bases__ item causes an inheritance cycle");
  return isCycle == 0;
}

@getter("__bases__")
function getBases(self: PyType): Value {
  return self.bases.value;
}

@setter("__bases__")
function setBases(self: PyType, value: Value): Status {
  if (!checkSpecialAssignment(self, "__bases__", value) || !checkNewBases(self, value)) return false;
  const bases = cast<PyTuple>(value);
  const base = findBestBase(bases);
  using oldBases = retain(self.bases);
  using oldBase = retain(changetype<PyType>(self.base));
  using history = base && checkSameLayout(oldBase, base, "__bases__") ? newList() : null;
  if (!history) return false;
  if (replaceBases(self, bases, changetype<PyType>(base)) && resolveHierarchy(self, history)) return true;
  // A custom mro() may have changed the hierarchy so that there is no way back.
  if (self.bases != bases || isAmongAncestors(self, oldBases)) return false;
  replaceBases(self, oldBases, oldBase);
  for (let index = history.length - 2; index >= 0; index -= 2) {
    const order = history.items[index + 1];
    if (order != None) installOrder(cast<PyType>(history.items[index]), cast<PyTuple>(order));
  }
  return false;
}
