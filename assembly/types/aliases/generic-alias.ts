// `list[int]`. Printing an alias and substituting its parameters are in host/python/_generic_alias.py.

import { Own, Owned, release, retain, Value } from "../../heap/references";
import {
  startGenericGetAttribute,
  startGetAttribute,
  startGetOptionalAttribute,
  startSetAttribute,
  succeeded,
} from "../../object/attributes";
import { startCallImported, startCallVector } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineType, Hash, Raised } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { ABSENT, boolValue, cast, Keywords, None, NotImplemented, PyObject, valueOf, Vector } from "../../object/value";
import { unionOf, unionType } from "./union";
import { AttributeError, TypeError } from "../exceptions/hierarchy";
import { listAppend, newList, startListExtend } from "../list/list";
import { builtinNamed, reductionOf } from "../sequences/iterator-state";
import { isStr, PyStr } from "../str/string";
import { emptyTuple, isTuple, pairOf, PyTuple, tupleOf, tupleType } from "../tuple/tuple";

//  0 refcount | 4 type | 8 parameters | 16 args
/** What a generic alias and a union share. */
@unmanaged
export class PyAlias extends PyObject {
  /** The type variables in `args`, or 0 until they are asked for. */
  parameters: Owned;
  @member("__args__", genericAliasType, unionType)
  args: Own<PyTuple>;
}

@unmanaged
export class PyGenericAlias extends PyAlias {
  /** Whether it was written with a star. */
  @member("__unpacked__")
  isUnpacked: bool;
  @member("__origin__")
  origin: Owned;
}

/** A class together with type arguments, such as `list[int]`. */
export const genericAliasType = defineType<PyGenericAlias>(
  "types.GenericAlias",
  TypeFlag.Base | TypeFlag.AllowsWeakReferences,
);

@slot(Slot.Construct, genericAliasType)
export function newGenericAlias(type: PyType, origin: Value, args: Value): PyGenericAlias | null {
  using items = isTuple(args) ? retain(cast<PyTuple | null>(args)) : tupleOf(args);
  const alias = items ? newInstance<PyGenericAlias>(type) : null;
  if (!alias) return null;
  alias.origin = retain(origin);
  alias.args = retain(items!);
  return alias;
}

function copyAlias(alias: PyGenericAlias, args: Value, isUnpacked: bool): PyGenericAlias | null {
  const copy = newGenericAlias(genericAliasType, alias.origin, args);
  if (copy) copy.isUnpacked = isUnpacked;
  return copy;
}

@getter("__parameters__", genericAliasType, unionType)
function startParameters(self: PyAlias): Deferred {
  if (self.parameters) return retain(self.parameters);
  using found = wait(startCallImported("_generic_alias", "find_parameters", self.args.value));
  if (found && !self.parameters) self.parameters = retain(found);
  return found;
}

@slot(Slot.GetItem, genericAliasType, unionType)
function substitute(self: PyAlias, key: Value): Deferred {
  using parameters = wait(startParameters(self));
  using args = wait(
    parameters ? startCallImported("_generic_alias", "substitute", self.value, self.args.value, parameters, key) : 0,
  );
  if (!args || self.type == unionType) return args ? unionOf(unionType, args) : 0;
  const alias = changetype<PyGenericAlias>(self);
  return valueOf(copyAlias(alias, args, alias.isUnpacked));
}

@slot(Slot.Repr)
function represent(self: PyGenericAlias): Deferred {
  return startCallImported("_generic_alias", "show_alias", self.origin, self.args.value, boolValue(self.isUnpacked));
}

@slot(Slot.Hash)
function hashAlias(self: PyGenericAlias): Hash {
  const origin = hashOf(self.origin);
  const args = origin == -1 ? -1 : hashOf(self.args.value);
  return args == -1 ? -1 : (origin ^ args) == -1 ? -2 : origin ^ args;
}

@slot(Slot.Equal, Slot.NotEqual)
function compareAliases(self: PyGenericAlias, other: Value, slot: Slot): Value {
  if (!isInstance(other, genericAliasType)) return NotImplemented;
  const alias = cast<PyGenericAlias>(other);
  let isSame = self.isUnpacked == alias.isUnpacked ? equals(self.origin, alias.origin) : 0;
  if (isSame > 0) isSame = equals(self.args.value, alias.args.value);
  return isSame < 0 ? 0 : boolValue(isSame > 0 == (slot == Slot.Equal));
}

@slot(Slot.Call)
function instantiateOrigin(self: PyGenericAlias, items: Vector, count: i32, keywords: Keywords): Deferred {
  using made = wait(startCallVector(self.origin, 0, items, count, keywords));
  if (!made) return 0;
  const noted = wait(startSetAttribute(made, "__orig_class__", self.value));
  if (!succeeded(noted) && !swallowError(AttributeError) && !swallowError(TypeError)) return 0;
  return made;
}

/** Whether the alias answers for this attribute itself, if only to say that it has none. */
function isOwnAttribute(name: PyStr): bool {
  if (name == "__class__" || name == "__bases__" || name == "__copy__" || name == "__deepcopy__") return true;
  if (name == "__origin__" || name == "__args__" || name == "__parameters__" || name == "__unpacked__") return true;
  if (name == "__reduce__" || name == "__reduce_ex__") return true;
  return name == "__mro_entries__" || name == "__typing_unpacked_tuple_args__";
}

@slot(Slot.GetAttribute)
function getAliasAttribute(self: PyGenericAlias, name: PyStr, quiet: Value): Deferred {
  if (isOwnAttribute(name)) return startGenericGetAttribute(self.value, name, quiet);
  return quiet ? startGetOptionalAttribute(self.origin, name) : startGetAttribute(self.origin, name);
}

/** List the names of the origin's attributes and the alias's own. */
@method("__dir__")
function listNames(self: PyGenericAlias): Owned {
  using inherited = settle(startCallImported("builtins", "dir", self.origin));
  using names = inherited ? newList() : null;
  if (!names || !settle(startListExtend(names, inherited))) return 0;
  for (let index = names.length - 1; index >= 0; index--) {
    if (!isStr(names.items[index]) || !isOwnAttribute(cast<PyStr>(names.items[index]))) continue;
    names.length--;
    release(names.items[index]);
    names.items[index] = names.items[names.length];
  }
  if (!listAppend(names, "__class__".value) || !listAppend(names, "__reduce_ex__".value)) return 0;
  const own = genericAliasType.dict;
  for (let position = 0; position < own.used; position++) {
    const name = own.entry(position).key;
    if (isOwnAttribute(cast<PyStr>(name)) && !listAppend(names, name)) return 0;
  }
  return names.value;
}

/** As a base class, the alias stands for its origin. */
@method("__mro_entries__")
function entriesAsBase(self: PyGenericAlias, bases: Value): PyTuple | null {
  return tupleOf(self.origin);
}

/** Always fails: type arguments cannot be checked. */
@method("__instancecheck__")
function refuseInstanceCheck(self: PyGenericAlias, instance: Value): Raised {
  return raise(TypeError, "isinstance() argument 2 cannot be a parameterized generic");
}

/** Always fails: type arguments cannot be checked. */
@method("__subclasscheck__")
function refuseSubclassCheck(self: PyGenericAlias, subclass: Value): Raised {
  return raise(TypeError, "issubclass() argument 2 cannot be a parameterized generic");
}

@getter("__typing_unpacked_tuple_args__")
function getUnpackedTupleArguments(self: PyGenericAlias): Value {
  return self.isUnpacked && self.origin == tupleType.value ? self.args.value : None;
}

/** Give what pickle needs to rebuild it. */
@method("__reduce__")
function reduce(self: PyGenericAlias): PyTuple | null {
  if (!self.isUnpacked) return pairOf(retain(self.type.value), valueOf(tupleOf(self.origin, self.args.value)));
  using packed = copyAlias(self, self.args.value, false);
  using iterator: Value = packed ? valueOf(iterateAlias(packed)) : 0;
  using maker: Value = iterator ? builtinNamed("next") : 0;
  return maker ? reductionOf(maker, tupleOf(iterator)) : null;
}

/** Gives one item: the alias with a star. */
@unmanaged
export class PyAliasIterator extends PyObject {
  alias: Own<PyGenericAlias | null>;
}

const aliasIteratorType = defineType<PyAliasIterator>("generic_alias_iterator");

@slot(Slot.Iterate)
function iterateAlias(self: PyGenericAlias): PyAliasIterator | null {
  const iterator = newInstance<PyAliasIterator>(aliasIteratorType);
  if (iterator) iterator.alias = retain(self);
  return iterator;
}

@slot(Slot.Next)
function nextUnpacked(self: PyAliasIterator): Owned {
  using alias = self.alias;
  self.alias = null;
  return alias ? valueOf(copyAlias(alias, alias.args.value, true)) : ABSENT;
}

/** Give what pickle needs to rebuild it. */
@method("__reduce__")
function reduceIterator(self: PyAliasIterator): PyTuple | null {
  using maker = builtinNamed("iter");
  return maker ? reductionOf(maker, tupleOf(self.alias ? valueOf(self.alias) : emptyTuple.value)) : null;
}
