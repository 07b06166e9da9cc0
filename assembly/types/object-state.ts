// How `copy` and `pickle` take apart an object whose class says nothing about it.

import { Owned, retain, Value } from "../heap/references";
import {
  startCallOptionalSpecial,
  startGetAttribute,
  startGetOptionalAttribute,
  toAttributeName,
} from "../object/attributes";
import { startCall, startCallImported, startCallMethod, startImportAttribute } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, Raised, Status } from "../object/declarations";
import { raise } from "../object/errors";
import { startIterate } from "../object/iteration";
import { lookupType } from "../object/lookup";
import { instanceDict, PyInstance } from "../object/shapes";
import { Slot } from "../object/slots";
import { objectType, PyType, TypeFlag } from "../object/type";
import { ABSENT, cast, copyValues, hasType, None, PyObject, tagInt, typeName, typeOf, valueOf } from "../object/value";
import { nativeBaseOf } from "./classes/layout";
import { dictGetString, dictSet, isDict, newDict, PyDict } from "./dict/dict";
import { RuntimeError, TypeError, ValueError } from "./exceptions/hierarchy";
import { nativeFunctionType, PyNativeFunction } from "./functions/callables";
import { PyMethodDescriptor } from "./functions/descriptors";
import { isList, itemCountOf, itemsOf } from "./list/list";
import { PyStr } from "./str/string";
import { emptyTuple, isTuple, newTuple, PyTuple, tupleOf } from "./tuple/tuple";

/** The names of the `__slots__` of a class and its ancestors: a list, or None. */
function startSlotNames(type: PyType): Deferred {
  const known: Value = dictGetString(type.dict, "__slotnames__");
  if (!known && !type.has(TypeFlag.Heap)) return None;
  using names = wait(known ? retain(known) : startCallImported("copyreg", "_slotnames", type.value));
  if (!names || names == None || isList(names)) return names;
  if (!known) return raise(TypeError, "copyreg._slotnames didn't return a list or None");
  return raise(TypeError, `${type.fullName}.__slotnames__ should be a list or None, not ${typeName(names)}`);
}

function raiseUnpicklable(object: Value): Raised {
  return raise(TypeError, `cannot pickle '${typeName(object)}' object`);
}

/** Whether the object has native fields, which its attributes do not show. */
function hasHiddenState(object: Value): bool {
  const native = nativeBaseOf(typeOf(object));
  return native.structSize > (native.attributesOffset ? offsetof<PyInstance>() : offsetof<PyObject>());
}

/** `isWhole` says that nothing but this state will go into the copy. */
function startDefaultState(self: Value, isWhole: bool): Deferred {
  if (isWhole && hasHiddenState(self)) return raiseUnpicklable(self);
  using type: PyType = retain(typeOf(self));
  using own: Owned = type.attributesOffset ? attributesOrNone(self) : None;
  using names = wait(own ? startSlotNames(type) : 0);
  if (!names) return 0;
  const count: i32 = names == None ? 0 : itemCountOf(names);
  if (!count) return own;
  using slots: PyDict | null = newDict();
  if (!slots) return 0;
  for (let index = 0; index < count; index++) {
    using name: PyStr | null = toAttributeName(itemsOf(names)[index]);
    if (!name) return 0;
    using value = wait(startGetOptionalAttribute(self, name));
    if (!value || (value != ABSENT && !dictSet(slots, name.value, value))) return 0;
    if (itemCountOf(names) != count) return raise(RuntimeError, "__slotnames__ changed size during iteration");
  }
  if (!slots.length) return own;
  return valueOf(tupleOf(own, slots.value));
}

/** The object's `__dict__`, or None if that is empty. */
function attributesOrNone(self: Value): Owned {
  const dict = instanceDict(self);
  return !dict ? 0 : dict.length ? retain(dict.value) : None;
}

/** Give the attributes that a copy needs: None, a dict, or a pair of that and the slots' values. */
@method("__getstate__", objectType)
function getState(self: Value): Deferred {
  return startDefaultState(self, false);
}

function isDefaultGetState(method: Value, self: Value): bool {
  if (!hasType(method, nativeFunctionType) || cast<PyNativeFunction>(method).self != self) return false;
  const original = cast<PyMethodDescriptor>(lookupType(objectType, "__getstate__"));
  return cast<PyNativeFunction>(method).definition == original.definition;
}

function startState(self: Value, isWhole: bool): Deferred {
  using method = wait(startGetAttribute(self, "__getstate__"));
  if (!method) return 0;
  return isDefaultGetState(method, self) ? startDefaultState(self, isWhole) : startCall(method);
}

function checkArgumentPair(pair: Value): Status {
  if (!isTuple(pair)) return raise(TypeError, `__getnewargs_ex__ should return a tuple, not '${typeName(pair)}'`);
  if (itemCountOf(pair) != 2) {
    return raise(ValueError, `__getnewargs_ex__ should return a tuple of len 2, not ${itemCountOf(pair)}`);
  }
  const items = itemsOf(pair);
  const source = "item of the tuple returned by __getnewargs_ex__ must be a";
  if (!isTuple(items[0])) return raise(TypeError, `first ${source} tuple, not '${typeName(items[0])}'`);
  if (!isDict(items[1])) return raise(TypeError, `second ${source} dict, not '${typeName(items[1])}'`);
  return true;
}

/** The arguments for `__new__`, as a pair of a tuple and a dict or None. ABSENT if the class names none. */
function startConstructorArguments(self: Value): Deferred {
  using pair = wait(startCallOptionalSpecial(self, "__getnewargs_ex__"));
  if (pair && pair != ABSENT && !checkArgumentPair(pair)) return 0;
  if (pair != ABSENT) return pair;
  using positional = wait(startCallOptionalSpecial(self, "__getnewargs__"));
  if (!positional || positional == ABSENT) return positional;
  if (!isTuple(positional))
    return raise(TypeError, `__getnewargs__ should return a tuple, not '${typeName(positional)}'`);
  return valueOf(tupleOf(positional, None));
}

function withClassFirst(type: PyType, positional: PyTuple): PyTuple | null {
  const operands = newTuple(<i64>positional.length + 1);
  if (!operands) return null;
  operands.items[0] = retain(type.value);
  copyValues(operands.items.skip(1), positional.items, positional.length);
  return operands;
}

function startDictItems(self: Value): Deferred {
  using items = wait(startCallMethod(self, "items"));
  return items ? startIterate(items) : 0;
}

/** The form for protocol 2 and later, which calls `__new__`. */
function startReducingToNew(self: Value): Deferred {
  if (!typeOf(self).slot(Slot.Construct)) return raiseUnpicklable(self);
  using given = wait(startConstructorArguments(self));
  if (!given) return 0;
  const positional: PyTuple = given == ABSENT ? emptyTuple : cast<PyTuple>(itemsOf(given)[0]);
  const named: Value = given == ABSENT ? None : itemsOf(given)[1];
  const hasKeywords: bool = named != None && cast<PyDict>(named).length != 0;
  using operands: Owned = valueOf(
    hasKeywords ? tupleOf(typeOf(self).value, positional.value, named) : withClassFirst(typeOf(self), positional),
  );
  using maker = wait(operands ? startImportAttribute("copyreg", hasKeywords ? "__newobj_ex__" : "__newobj__") : 0);
  using state = wait(maker ? startState(self, given == ABSENT && !isList(self) && !isDict(self)) : 0);
  using items = wait(!state ? 0 : isList(self) ? startIterate(self) : None);
  using pairs = wait(!items ? 0 : isDict(self) ? startDictItems(self) : None);
  return pairs ? valueOf(tupleOf(maker, operands, state, items, pairs)) : 0;
}

/** Give what pickle needs to rebuild the object under its first protocol. */
@method("__reduce__", objectType)
function reduce(self: Value): Deferred {
  return startCallImported("copyreg", "_reduce_ex", self, tagInt(0));
}

/** Give what pickle needs to rebuild the object. A class's own `__reduce__` comes first. */
@method("__reduce_ex__", objectType)
function reduceForProtocol(self: Value, protocol: i32): Deferred {
  const inherited = lookupType(typeOf(self), "__reduce__");
  if (inherited && inherited != lookupType(objectType, "__reduce__")) return startCallMethod(self, "__reduce__");
  return protocol >= 2 ? startReducingToNew(self) : startCallImported("copyreg", "_reduce_ex", self, tagInt(protocol));
}
