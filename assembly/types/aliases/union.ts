// `int | str`, which is also `typing.Union[int, str]`.

import { Own, Owned, retain, Value } from "../../heap/references";
import { startGenericGetAttribute } from "../../object/attributes";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Deferred, defineType, Hash, Raised, showRepr, Status, Truth } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { hashOf, startContains } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, isType, PyType, TypeFlag, typeType } from "../../object/type";
import { boolValue, cast, hasType, None, NotImplemented, True } from "../../object/value";
import { genericAliasType, PyAlias } from "./generic-alias";
import { Exception, TypeError } from "../exceptions/hierarchy";
import { itemCountOf, itemsOf, listAppend, newList, PyList } from "../list/list";
import { frozenSetType, newSet, PySet, setAddHashed, setContainsHashed } from "../set/set";
import { noneType } from "../singletons";
import { PyStr } from "../str/string";
import { isTuple, tupleFrom, tupleOf } from "../tuple/tuple";

//  0 refcount | 4 type | 8 parameters | 16 args | 20 hashable | 24 unhashable
/** `args` has the members in order. Each is also in one of the other two, by whether it could be hashed. */
@unmanaged
export class PyUnion extends PyAlias {
  hashable: Own<PySet>;
  unhashable: Own<PyList>;
}

/** A choice of types, such as `int | None`. */
export const unionType = defineType<PyUnion>("typing.Union", TypeFlag.AllowsWeakReferences | TypeFlag.NotSequence);

function isUnionable(value: Value): bool {
  return value == None || isType(value) || hasType(value, unionType) || isInstance(value, genericAliasType);
}

function addMember(members: PyList, hashable: PySet, unhashable: PyList, member: Value): Status {
  const hash = hashOf(member);
  if (hash == -1 && !swallowError(Exception)) return false;
  const isKnown = hash == -1 ? isListed(unhashable, member) : setContainsHashed(hashable, member, hash);
  if (isKnown) return isKnown > 0;
  const isAdded = hash == -1 ? listAppend(unhashable, member) : setAddHashed(hashable, member, hash);
  return isAdded && listAppend(members, member);
}

function isListed(list: PyList, member: Value): Truth {
  using found = settle(startContains(list.value, member));
  return found ? <Truth>(found == True) : -1;
}

/** Adds a type, or those of a union. `typing` vets anything else, and turns a string into a forward reference. */
function addChoice(members: PyList, hashable: PySet, unhashable: PyList, choice: Value): Status {
  const complaint = "Union[arg, ...]: each arg must be a type.";
  using checked = isUnionable(choice)
    ? retain(choice)
    : settle(startCallImported("typing", "_type_check", choice, complaint.value));
  if (!checked) return false;
  if (!hasType(checked, unionType))
    return addMember(members, hashable, unhashable, checked == None ? noneType.value : checked);
  const nested = cast<PyAlias>(checked).args;
  for (let index = 0; index < nested.length; index++) {
    if (!addMember(members, hashable, unhashable, nested.items[index])) return false;
  }
  return true;
}

/** Make the union of some types. With only one, give that. */
@classMethod("__class_getitem__", unionType)
export function unionOf(type: PyType, choices: Value): Owned {
  using members = newList();
  using hashable = newSet(frozenSetType);
  using unhashable = newList();
  if (!members || !hashable || !unhashable) return 0;
  if (!isTuple(choices) && !addChoice(members, hashable, unhashable, choices)) return 0;
  for (let index = 0; isTuple(choices) && index < itemCountOf(choices); index++) {
    if (!addChoice(members, hashable, unhashable, itemsOf(choices)[index])) return 0;
  }
  if (!members.length) return raise(TypeError, "Cannot take a Union of no types.");
  if (members.length == 1) return retain(members.items[0]);
  using args = tupleFrom(members.items, members.length);
  const union = args ? newInstance<PyUnion>(unionType) : null;
  if (!union) return 0;
  union.args = retain(args!);
  union.hashable = retain(hashable!);
  union.unhashable = retain(unhashable!);
  return union.value;
}

@slot(Slot.Or, unionType)
function join(left: Value, right: Value): Owned {
  using pair = tupleOf(left, right);
  return pair ? unionOf(unionType, pair.value) : 0;
}

@slot(Slot.Or, typeType, genericAliasType)
function joinTypes(left: Value, right: Value): Owned {
  return isUnionable(left) && isUnionable(right) ? join(left, right) : NotImplemented;
}

@slot(Slot.Repr, unionType)
function represent(self: PyAlias): Deferred {
  return startCallImported("_generic_alias", "show_union", self.args.value);
}

@slot(Slot.Hash, unionType)
function hashUnion(self: PyUnion): Hash {
  const odd = self.unhashable;
  for (let index = 0; index < odd.length; index++) {
    using member: Value = retain(odd.items[index]);
    if (hashOf(member) == -1) return -1;
  }
  if (odd.length) return raise(TypeError, `union contains ${odd.length} unhashable elements`);
  return hashOf(self.hashable.value);
}

@slot(Slot.Equal, Slot.NotEqual, unionType)
function compareUnions(self: PyUnion, other: Value, slot: Slot): Value {
  if (!hasType(other, unionType)) return NotImplemented;
  const others = cast<PyUnion>(other).unhashable;
  let isSame = equals(self.hashable.value, cast<PyUnion>(other).hashable.value);
  if (isSame > 0) isSame = <Truth>(others.length == self.unhashable.length);
  for (let index = 0; isSame > 0 && index < others.length; index++) {
    using member: Value = retain(others.items[index]);
    isSame = isListed(self.unhashable, member);
  }
  return isSame < 0 ? 0 : boolValue(isSame > 0 == (slot == Slot.Equal));
}

@getter("__name__", unionType)
@getter("__qualname__", unionType)
function getName(self: PyAlias): Value {
  return "Union".value;
}

@slot(Slot.GetAttribute, unionType)
function getUnionAttribute(self: PyAlias, name: PyStr, quiet: Value): Deferred {
  return name == "__module__" ? "typing".value : startGenericGetAttribute(self.value, name, quiet);
}

@getter("__origin__", unionType)
function getOrigin(self: PyAlias): Value {
  return unionType.value;
}

/** Always fails: a union cannot be a base class. */
@method("__mro_entries__", unionType)
function refuseAsBase(self: PyAlias, bases: Value): Raised {
  return raise(TypeError, `Cannot subclass ${showRepr(self.value)}`);
}
