// An abstract class remembers three sets of classes without keeping them alive. Each is a dict from a class's address to
// a weak reference, which tells whether the class at that address is still the same one.

import { clearObjectAt, isPointer, Own, Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { newWeakLink, referentOf, weakReferenceType } from "./weakref/reference";
import {
  getAttribute,
  getOptionalAttribute,
  setAttribute,
  startGetAttribute,
  toAttributeName,
} from "../object/attributes";
import { startCallMethod } from "../object/calls";
import { settle, wait } from "../object/continuation";
import { Deferred, defineModule, defineType, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { lookupType, storeTypeAttribute } from "../object/lookup";
import { newInstance } from "../object/memory";
import { truthOf } from "../object/protocols";
import { isSubtype, isType, PyType, TypeFlag } from "../object/type";
import {
  ABSENT,
  cast,
  False,
  hasType,
  isSmallInt,
  None,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  typeOf,
  untagInt,
  valueOf,
} from "../object/value";
import { startIsSubclass } from "../types/classes/instance-checks";
import { dictGet, dictGetString, dictRemoveAt, dictSet, newDict, PyDict } from "../types/dict/dict";
import { copyDict } from "../types/dict/update";
import { AssertionError, RuntimeError, TypeError } from "../types/exceptions/hierarchy";
import { isAbstractMethod } from "../types/functions/property";
import { isList, itemCountOf, itemsOf, listAppend, newList, PyList, startTupleOf } from "../types/list/list";
import { startSetOf } from "../types/set/algebra";
import { frozenSetType, newSet, PySet, setAdd, setType } from "../types/set/set";
import { PyTuple, tupleOf } from "../types/tuple/tuple";

/** The registries and caches behind `abc.ABCMeta`. */
export const abstractClassModule = defineModule("_abc");

@unmanaged
export class PyAbstractData extends PyObject {
  registered: Own<PyDict | null>;
  accepted: Own<PyDict | null>;
  rejected: Own<PyDict | null>;
  /** `rejected` holds only while this is the current token. */
  token: i64;
}

/** What an abstract class knows about its subclasses. */
const abstractDataType = defineType<PyAbstractData>("_abc._abc_data");

@unmanaged
class Registrations {
  count: i64;
}

const registrations = staticData<Registrations>();

function isRemembered(classes: PyDict | null, candidate: Value): bool {
  if (!classes || !isPointer(candidate)) return false;
  const reference = dictGet(classes, tagInt(candidate));
  return reference != ABSENT && referentOf(reference) == candidate;
}

/** Adds a class to the set in one of the data's fields. */
function remember(data: PyAbstractData, offset: usize, candidate: Value): Status {
  const field = changetype<usize>(data) + offset;
  if (!load<usize>(field)) store<PyDict | null>(field, newDict());
  const classes = load<PyDict | null>(field);
  using reference = classes ? newWeakLink(weakReferenceType, candidate, None) : null;
  if (!classes || !reference) return false;
  // The dead go just before the table would grow.
  for (let position = 0; !classes.room && position < classes.used; position++) {
    const entry = classes.entry(position);
    if (entry.key && !referentOf(entry.value)) release(dictRemoveAt(classes, position));
  }
  return dictSet(classes, tagInt(candidate), valueOf(reference));
}

function forget(data: PyAbstractData, offset: usize): void {
  clearObjectAt(changetype<usize>(data) + offset);
}

/** The live classes of a set, or the references to them. */
function listRemembered(classes: PyDict | null, asReferences: bool): PyList | null {
  const list = newList(classes ? classes.length : 0);
  for (let position = 0; list && classes && position < classes.used; position++) {
    const reference = classes.entry(position).value;
    if (reference && referentOf(reference)) listAppend(list, asReferences ? reference : referentOf(reference));
  }
  return list;
}

function dataOf(owner: Value): PyAbstractData | null {
  const known = isType(owner) ? lookupType(cast<PyType>(owner), "_abc_impl") : 0;
  using data = known ? retain(known) : getAttribute(owner, "_abc_impl");
  if (!data) return null;
  if (!hasType(data, abstractDataType)) return raise(TypeError, "_abc_impl is set to a wrong type");
  return retain(cast<PyAbstractData>(data));
}

function addIfAbstract(names: PySet, name: Value, value: Value): Status {
  const isAbstract = isAbstractMethod(value);
  return !isAbstract || (isAbstract > 0 && setAdd(names, name));
}

/** Adds those of a base's abstract methods that the class has not replaced. */
function addInheritedAbstracts(names: PySet, type: PyType, base: Value): Status {
  using inherited = getOptionalAttribute(base, "__abstractmethods__");
  if (inherited == ABSENT) return true;
  using listed = inherited ? settle(startTupleOf(inherited)) : 0;
  for (let index = 0; listed && index < itemCountOf(listed); index++) {
    using name = toAttributeName(itemsOf(listed)[index]);
    using value = name ? getOptionalAttribute(type.value, name) : 0;
    if (!value || (value != ABSENT && !addIfAbstract(names, valueOf(name), value))) return false;
  }
  return listed != 0;
}

function computeAbstractMethods(type: PyType): Status {
  using names = newSet(frozenSetType);
  using members = copyDict(type.dict);
  using bases = retain(type.bases);
  if (!names || !members) return false;
  for (let position = 0; position < members.used; position++) {
    const entry = members.entry(position);
    if (entry.key && !addIfAbstract(names, entry.key, entry.value)) return false;
  }
  for (let index = 0; index < bases.length; index++)
    if (!addInheritedAbstracts(names, type, bases.items[index])) return false;
  return setAttribute(type.value, "__abstractmethods__", names.value);
}

/** Makes a class and those below it sequences or mappings for `match`. */
function setCollectionKind(type: PyType, kind: u32): void {
  const kinds = TypeFlag.Sequence | TypeFlag.Mapping;
  if (type.has(TypeFlag.Immutable) || (type.flags & kinds) == kind) return;
  type.flags = (type.flags & ~kinds) | kind;
  for (let index = 0; index < type.subclassCount; index++)
    setCollectionKind(changetype<PyType>(type.subclasses.at(index)), kind);
}

/** `collections.abc` marks its two classes with CPython's bits for the flags. */
function applyDeclaredKind(type: PyType): Status {
  const declared = dictGetString(type.dict, "__abc_tpflags__");
  if (!declared) return true;
  const isSequence = isSmallInt(declared) && (untagInt(declared) & (1 << 5)) != 0;
  const isMapping = isSmallInt(declared) && (untagInt(declared) & (1 << 6)) != 0;
  if (isSequence && isMapping)
    return raise(TypeError, "__abc_tpflags__ cannot be both Py_TPFLAGS_SEQUENCE and Py_TPFLAGS_MAPPING");
  if (isSequence || isMapping) setCollectionKind(type, isSequence ? TypeFlag.Sequence : TypeFlag.Mapping);
  return storeTypeAttribute(type, "__abc_tpflags__", 0) != 0;
}

/** Prepare a new abstract class. */
@method("_abc_init")
function initializeClass(cls: PyType): Status {
  using data = computeAbstractMethods(cls) ? newInstance<PyAbstractData>(abstractDataType) : null;
  if (!data) return false;
  data.token = registrations.count;
  return setAttribute(cls.value, "_abc_impl", data.value) && applyDeclaredKind(cls);
}

/** Make a class count as a subclass of an abstract one, and give it back. */
@method("_abc_register")
function registerSubclass(cls: Value, subclass: Value): Deferred {
  if (!isType(subclass)) return raise(TypeError, "Can only register classes");
  const isAlready = wait(startIsSubclass(subclass, cls));
  if (isAlready != False) return isAlready ? retain(subclass) : 0;
  const isAbove = wait(startIsSubclass(cls, subclass));
  if (isAbove != False) return isAbove ? raise(RuntimeError, "Refusing to create an inheritance cycle") : 0;
  using data = dataOf(cls);
  if (!data || !remember(data, offsetof<PyAbstractData>("registered"), subclass)) return 0;
  registrations.count++;
  const kind = isType(cls) ? cast<PyType>(cls).flags & (TypeFlag.Sequence | TypeFlag.Mapping) : 0;
  if (kind) setCollectionKind(cast<PyType>(subclass), kind);
  return retain(subclass);
}

function isRejected(data: PyAbstractData, candidate: Value): bool {
  return data.token == registrations.count && isRemembered(data.rejected, candidate);
}

/** `isinstance` for an abstract class. */
@method("_abc_instancecheck")
function checkInstance(cls: Value, instance: Value): Deferred {
  using data: PyAbstractData | null = dataOf(cls);
  if (!data) return 0;
  using claimed = wait(startGetAttribute(instance, "__class__"));
  if (!claimed) return 0;
  if (isRemembered(data.accepted, claimed)) return True;
  using actual: Value = retain(typeOf(instance).value);
  if (actual != claimed) {
    using verdict = wait(startCallMethod(cls, "__subclasscheck__", claimed));
    const isAccepted = verdict ? truthOf(verdict) : -1;
    if (isAccepted) return isAccepted > 0 ? retain(verdict) : 0;
  } else if (isRejected(data, actual)) {
    return False;
  }
  return startCallMethod(cls, "__subclasscheck__", actual);
}

/** Whether the class derives from any in a list, which a script may be changing. */
function startDerivesFromAny(subclass: Value, classes: PyList): Deferred {
  for (let index = 0; index < classes.length; index++) {
    using ancestor: Value = retain(classes.items[index]);
    const answer = wait(startIsSubclass(subclass, ancestor));
    if (answer != False) return answer;
  }
  return False;
}

function startDeciding(cls: Value, subclass: Value, data: PyAbstractData): Deferred {
  using verdict = wait(startCallMethod(cls, "__subclasshook__", subclass));
  if (!verdict || verdict == True || verdict == False) return verdict;
  if (verdict != NotImplemented)
    return raise(AssertionError, "__subclasshook__ must return either False, True, or NotImplemented");
  if (isType(cls) && isSubtype(cast<PyType>(subclass), cast<PyType>(cls))) return True;
  using registered: PyList | null = listRemembered(data.registered, false);
  if (!registered) return 0;
  const isRegistered = wait(startDerivesFromAny(subclass, registered));
  if (isRegistered != False) return isRegistered;
  using below = wait(startCallMethod(cls, "__subclasses__"));
  if (!below) return 0;
  if (!isList(below)) return raise(TypeError, "__subclasses__() must return a list");
  return startDerivesFromAny(subclass, cast<PyList>(below));
}

/** `issubclass` for an abstract class. */
@method("_abc_subclasscheck")
function checkSubclass(cls: Value, subclass: Value): Deferred {
  if (!isType(subclass)) return raise(TypeError, "issubclass() arg 1 must be a class");
  using data: PyAbstractData | null = dataOf(cls);
  if (!data) return 0;
  if (isRemembered(data.accepted, subclass)) return True;
  if (isRejected(data, subclass)) return False;
  if (data.token != registrations.count) forget(data, offsetof<PyAbstractData>("rejected"));
  data.token = registrations.count;
  const answer = wait(startDeciding(cls, subclass, data));
  const offset = answer == True ? offsetof<PyAbstractData>("accepted") : offsetof<PyAbstractData>("rejected");
  return answer && remember(data, offset, subclass) ? answer : 0;
}

/** Give a number that changes whenever any class is registered. */
@method
function getCacheToken(): i64 {
  return registrations.count;
}

function setOfReferences(classes: PyDict | null): Owned {
  using references = listRemembered(classes, true);
  return references ? settle(startSetOf(setType, references.value)) : 0;
}

/** Give a class's registry, its two caches and their token, for debugging. */
@method("_get_dump")
function dump(cls: Value): PyTuple | null {
  using data = dataOf(cls);
  if (!data) return null;
  using registered = setOfReferences(data.registered);
  using accepted = registered ? setOfReferences(data.accepted) : 0;
  using rejected = accepted ? setOfReferences(data.rejected) : 0;
  return rejected ? tupleOf(registered, accepted, rejected, tagInt(data.token)) : null;
}

/** Forget the classes that were registered with an abstract one. */
@method("_reset_registry")
function resetRegistry(cls: Value): Status {
  using data = dataOf(cls);
  if (data) forget(data, offsetof<PyAbstractData>("registered"));
  return data != null;
}

/** Forget an abstract class's earlier answers. */
@method("_reset_caches")
function resetCaches(cls: Value): Status {
  using data = dataOf(cls);
  if (!data) return false;
  forget(data, offsetof<PyAbstractData>("accepted"));
  forget(data, offsetof<PyAbstractData>("rejected"));
  return true;
}
