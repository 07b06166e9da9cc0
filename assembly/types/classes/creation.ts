// Making a class: `type(name, bases, namespace)`.

import { encodeUtf8 } from "../../codecs/utf8";
import { visibleFrame } from "../../eval/frame";
import { fuel } from "../../eval/fuel";
import { Owned, release, retain, Value } from "../../heap/references";
import { currentFrame } from "../../jit/frames";
import {
  getOptionalAttribute,
  startBind,
  startCallOptionalSpecial,
  startGetAttribute,
  succeeded,
} from "../../object/attributes";
import { startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, Raised, showRepr, Status } from "../../object/declarations";
import { raise, restoreWithNote, takeError, warn } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { dispatcherFor } from "../../object/slot-dispatch";
import { Slot, startEntry } from "../../object/slots";
import {
  isSubtype,
  isType,
  linkToBases,
  objectType,
  PyType,
  TypeFlag,
  typeType,
  unlinkFromBases,
} from "../../object/type";
import { ABSENT, cast, hasType, Keywords, None, typeName, typeOf, valueOf, Vector } from "../../object/value";
import { addLayoutDescriptors, declaredSlots, findBestBase, layOutClass } from "./layout";
import { containsIdentical, resolveOrder } from "./mro";
import { lookupAfter, raiseNotBelow, superType } from "./super";
import {
  DictEntry,
  dictFindString,
  dictGetString,
  dictRemoveAt,
  dictSet,
  dictSetOwned,
  isDict,
  newDict,
  PyDict,
} from "../dict/dict";
import { newMappingProxy } from "../dict/proxy";
import { copyDict } from "../dict/update";
import { RuntimeWarning, TypeError, ValueError } from "../exceptions/hierarchy";
import {
  cellType,
  classMethodType,
  functionType,
  newMethodDecorator,
  PyCell,
  staticMethodType,
} from "../functions/callables";
import { replaceCellContents } from "../functions/cell";
import { isStr, PyStr } from "../str/string";
import { isTuple, PyTuple, tupleOf } from "../tuple/tuple";

/** The most derived of a metaclass and those of the bases, borrowed. */
export function calculateMetaclass(metatype: PyType, bases: PyTuple): PyType | null {
  let winner = metatype;
  for (let index = 0; index < bases.length; index++) {
    const candidate = typeOf(bases.items[index]);
    if (isSubtype(winner, candidate)) continue;
    if (!isSubtype(candidate, winner)) {
      const rule = "must be a (non-strict) subclass of the metaclasses of all its bases";
      return raise(TypeError, `metaclass conflict: the metaclass of a derived class ${rule}`);
    }
    winner = candidate;
  }
  return winner;
}

export function checkTypeName(name: PyStr): Status {
  for (let index = 0; index < name.length; index++) {
    if (!name.at(index)) return raise(ValueError, "type name must not contain null characters");
  }
  return checkEncodable(name);
}

function checkEncodable(text: PyStr): Status {
  return text.isAscii || succeeded(valueOf(encodeUtf8(text)));
}

/** A class with no layout or MRO yet. It is safe only to release it. */
export function allocateClass(
  metatype: PyType,
  name: PyStr,
  bases: PyTuple,
  base: PyType,
  dict: PyDict,
): PyType | null {
  const type = newInstance<PyType>(metatype);
  if (!type) return null;
  type.flags = TypeFlag.Heap;
  type.name = retain(name);
  type.qualifiedName = retain(name);
  type.fullName = retain(name);
  type.bases = retain(bases);
  type.base = retain(base);
  type.dict = retain(dict);
  // Python can see the class, and even make an instance, before its own slots are known.
  for (let slot = 0; slot < Slot.Count; slot++) type.setSlot(slot, base.slot(slot));
  return type;
}

/** Removes an entry and gives its value, or 0 if there is none. */
export function dictTakeString(dict: PyDict, name: PyStr): Owned {
  const position = dictFindString(dict, name);
  return position < 0 ? 0 : dictRemoveAt(dict, position);
}

function addIfMissing(dict: PyDict, name: PyStr, value: Value): Status {
  return !value || dictGetString(dict, name) != 0 || dictSet(dict, name.value, value);
}

function wrapImplicitly(dict: PyDict, name: PyStr, decorator: PyType): Status {
  const method = dictGetString(dict, name);
  return !hasType(method, functionType) || dictSetOwned(dict, name, valueOf(newMethodDecorator(decorator, method)));
}

function takeQualifiedName(type: PyType): Status {
  using name = dictTakeString(type.dict, "__qualname__");
  if (!name) return true;
  if (!isStr(name)) return raise(TypeError, `type __qualname__ must be a str, not ${typeName(name)}`);
  release(type.qualifiedName);
  type.qualifiedName = retain(cast<PyStr>(name));
  return true;
}

function fillCell(cell: Value, name: PyStr, contents: Value): Status {
  if (!hasType(cell, cellType)) {
    return raise(TypeError, `${name} must be a nonlocal cell, not ${showRepr(typeOf(cell).value)}`);
  }
  replaceCellContents(cast<PyCell>(cell), contents);
  return true;
}

/** Turns the copy of the namespace into the class's dict, and fills the cells that its methods share. */
function completeDict(type: PyType, base: PyType): Status {
  const dict = type.dict;
  const frame = visibleFrame(currentFrame());
  using classCell = dictTakeString(dict, "__classcell__");
  using dictCell = dictTakeString(dict, "__classdictcell__");
  const isComplete =
    addIfMissing(dict, "__module__", frame ? dictGetString(frame.globals, "__name__") : 0) &&
    takeQualifiedName(type) &&
    wrapImplicitly(dict, "__new__", staticMethodType) &&
    wrapImplicitly(dict, "__init_subclass__", classMethodType) &&
    wrapImplicitly(dict, "__class_getitem__", classMethodType) &&
    addLayoutDescriptors(type, base) &&
    addIfMissing(dict, "__doc__", None) &&
    addIfMissing(dict, "__hash__", dictGetString(dict, "__eq__") ? None : 0);
  if (!isComplete || (classCell && !fillCell(classCell, "__classcell__", type.value))) return false;
  if (!dictCell) return true;
  // Caches would miss a write to the dict itself.
  using view = valueOf(newMappingProxy(dict.value));
  return view != 0 && fillCell(dictCell, "__classdictcell__", view);
}

function inheritCollectionKind(type: PyType): void {
  const mro = changetype<PyTuple>(type.mro);
  const kinds = TypeFlag.Sequence | TypeFlag.Mapping;
  for (let index = 0; index < mro.length && !type.has(kinds); index++) {
    type.flags |= cast<PyType>(mro.items[index]).flags & kinds;
  }
}

function newClass(metatype: PyType, name: PyStr, givenBases: PyTuple, namespace: PyDict): PyType | null {
  using bases = givenBases.length ? retain(givenBases) : tupleOf(objectType.value);
  using base = retain(bases && checkTypeName(name) ? findBestBase(bases) : null);
  using dict = base ? copyDict(namespace) : null;
  using slots = dict ? declaredSlots(dict) : 0;
  if (!bases || !base || !dict || !slots) return null;
  using type = allocateClass(metatype, name, bases, base, dict);
  if (!type || !layOutClass(type, base, slots)) return null;
  type.flags |= TypeFlag.Base;
  if (!completeDict(type, base) || !linkToBases(type)) return null;
  if (!resolveOrder(type)) {
    unlinkFromBases(type);
    return null;
  }
  inheritCollectionKind(type);
  return type;
}

function noteSetNameFailure(type: PyType, name: Value, value: Value): Raised {
  if (fuel.isTerminating) return 0;
  const error = takeError();
  const note = `Error calling __set_name__ on '${typeName(value)}' instance ${showRepr(name)} in '${type.fullName}'`;
  return restoreWithNote(error, note);
}

function startSettingNames(type: PyType): Deferred {
  using members: PyDict | null = copyDict(type.dict);
  if (!members) return 0;
  for (let position = 0; position < members.used; position++) {
    const entry: DictEntry = members.entry(position);
    if (!entry.key) continue;
    using name: Value = retain(entry.key);
    using value: Value = retain(entry.value);
    const result = wait(startCallOptionalSpecial(value, "__set_name__", type.value, name));
    if (!succeeded(result)) return noteSetNameFailure(type, name, value);
  }
  return None;
}

/** `super(type, type).__init_subclass__`. A custom MRO can have nothing after the class, or leave it out. */
function startFindSubclassHook(type: PyType): Deferred {
  const inherited = lookupAfter(type, type, "__init_subclass__");
  if (inherited) return startBind(inherited, 0, type);
  const order = changetype<PyTuple>(type.mro);
  if (!containsIdentical(order.items, order.length, type.value)) return raiseNotBelow(type.value, type);
  return startGetAttribute(superType.value, "__init_subclass__");
}

function checkNamespace(name: PyStr, namespace: PyDict): Status {
  const docstring = dictGetString(namespace, "__doc__");
  if (isStr(docstring) && !checkEncodable(cast<PyStr>(docstring))) return false;
  for (let position = 0; position < namespace.used; position++) {
    const key = namespace.entry(position).key;
    if (key && !isStr(key)) return warn(RuntimeWarning, `non-string key in the __dict__ of class ${name}`);
  }
  return true;
}

function checkArguments(metatype: PyType, args: Vector, count: i32): Status {
  if (count != 3) {
    if (metatype == typeType)
      return raise(TypeError, count == 1 ? "type() takes no keyword arguments" : "type() takes 1 or 3 arguments");
    return raise(TypeError, `type.__new__() takes exactly 3 arguments (${count} given)`);
  }
  const wrong = !isStr(args[0]) ? 0 : !isTuple(args[1]) ? 1 : !isDict(args[2]) ? 2 : -1;
  if (wrong >= 0) {
    const expected = wrong == 0 ? "str" : wrong == 1 ? "tuple" : "dict";
    const actual = args[wrong] == None ? "None" : typeName(args[wrong]);
    return raise(TypeError, `type.__new__() argument ${wrong + 1} must be ${expected}, not ${actual}`);
  }
  const bases = cast<PyTuple>(args[1]);
  for (let index = 0; index < bases.length; index++) {
    using hook = isType(bases.items[index]) ? ABSENT : getOptionalAttribute(bases.items[index], "__mro_entries__");
    if (!hook) return false;
    if (hook != ABSENT) return raise(TypeError, "type() doesn't support MRO entry resolution; use types.new_class()");
  }
  return true;
}

@slot(Slot.Construct, typeType)
function construct(metatype: PyType, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (!checkArguments(metatype, args, count)) return 0;
  using winner: PyType | null = retain(calculateMetaclass(metatype, cast<PyTuple>(args[1])));
  if (!winner) return 0;
  if (!winner.has(TypeFlag.Type)) return raise(TypeError, "bases must be types");
  if (winner != metatype && winner.slot(Slot.Construct) != typeType.slot(Slot.Construct)) {
    return startEntry(dispatcherFor(Slot.Construct), winner.value, args, count, keywords);
  }
  if (!checkNamespace(cast<PyStr>(args[0]), cast<PyDict>(args[2]))) return 0;
  using type: PyType | null = newClass(winner, cast<PyStr>(args[0]), cast<PyTuple>(args[1]), cast<PyDict>(args[2]));
  if (!type) return 0;
  const named = wait(startSettingNames(type));
  if (!named) return 0;
  using hook = wait(startFindSubclassHook(type));
  const result = wait(hook ? startCallVector(hook, 0, args.skip(count), 0, keywords) : 0);
  if (!succeeded(result)) return 0;
  return type.value;
}

@slot(Slot.Initialize, typeType)
function initialize(self: PyType, args: Vector, count: i32, keywords: Keywords): Status {
  if (count == 1 && keywords) return raise(TypeError, "type.__init__() takes no keyword arguments");
  if (count != 1 && count != 3) return raise(TypeError, "type.__init__() takes 1 or 3 arguments");
  return true;
}

/** Give the namespace in which a class body runs. */
@classMethod("__prepare__", typeType)
@signature("name, bases, /, **kwds")
function prepare(metatype: PyType, args: Vector, count: i32, keywords: Keywords): PyDict | null {
  return newDict();
}
