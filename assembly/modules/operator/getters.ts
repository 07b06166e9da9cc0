// `itemgetter`, `attrgetter` and `methodcaller`.

import { positionIn } from "../../eval/instructions/items";
import { chargeForItems } from "../../eval/limits";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { addArgumentsText, partialType } from "../functools/partial";
import { findMethod, startGetAttribute, toAttributeName } from "../../object/attributes";
import { keywordsToDict, startCallSpread, startCallVector } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { char, Deferred, defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { enterRepr, leaveRepr, startGetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { cast, Keywords, PyObject, valueOf, Vector } from "../../object/value";
import { PyDict } from "../../types/dict/dict";
import { TypeError } from "../../types/exceptions/hierarchy";
import { isExactSequence, itemsOf, listAppendOwned, newList } from "../../types/list/list";
import { newBuilder } from "../../types/str/builder";
import { internOwned } from "../../types/str/intern";
import { isStr, PyStr, substring } from "../../types/str/string";
import { newTuple, pairOf, PyTuple, tupleFrom, tupleOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 operands | 12 details | 16 named
@unmanaged
export class PyGetter extends PyObject {
  /** The positional arguments that it was made with. */
  operands: Own<PyTuple>;
  /** For an attrgetter, a tuple of interned names for each dotted path. For a methodcaller, the call's arguments. */
  details: Own<PyTuple>;
  /** A methodcaller's keyword arguments. */
  named: Own<PyDict | null>;
}

/** A callable that subscripts its argument. With several items it returns a tuple. */
export const itemGetterType = defineType<PyGetter>("operator.itemgetter");
/** A callable that gets an attribute of its argument, by a name that may be dotted. With several it returns a tuple. */
export const attributeGetterType = defineType<PyGetter>("operator.attrgetter");
/** A callable that calls a method of its argument, with the arguments given here. */
export const methodCallerType = defineType<PyGetter>("operator.methodcaller");

function newGetter(type: PyType, args: Vector, count: i32): PyGetter | null {
  using operands = tupleFrom(args, count);
  const getter = operands ? newInstance<PyGetter>(type) : null;
  if (getter) getter.operands = retain(operands!);
  return getter;
}

/** The names in a dotted path, interned. */
function splitPath(path: Value): PyTuple | null {
  if (!isStr(path)) return raise(TypeError, "attribute name must be a string");
  const text = cast<PyStr>(path);
  chargeForItems(text.length);
  using names = newList();
  if (!names) return null;
  for (let start = 0, end = 0; end <= text.length; end++) {
    if (end < text.length && text.at(end) != char(".")) continue;
    if (!listAppendOwned(names, valueOf(internOwned(substring(text, start, end))))) return null;
    start = end + 1;
  }
  return tupleFrom(names.items, names.length);
}

@slot(Slot.Construct, itemGetterType)
@signature("item, /, *items")
function constructGetter(type: PyType, args: Vector, count: i32): PyGetter | null {
  if (!count) return raise(TypeError, `${type.name} expected 1 argument, got 0`);
  return newGetter(type, args, count);
}

@slot(Slot.Construct, attributeGetterType)
@signature("attr, /, *attrs")
function constructAttributeGetter(type: PyType, args: Vector, count: i32): PyGetter | null {
  using getter = constructGetter(type, args, count);
  if (!getter) return null;
  using paths = newTuple(count);
  if (!paths) return null;
  for (let index = 0; index < count; index++) {
    paths.items[index] = valueOf(splitPath(args[index]));
    if (!paths.items[index]) return null;
  }
  getter.details = retain(paths!);
  return getter;
}

function startFollow(object: Value, path: PyTuple): Deferred {
  let current: Owned = retain(object);
  for (let index = 0; current && index < path.length; index++) {
    using owner: Value = current;
    current = wait(startGetAttribute(owner, cast<PyStr>(path.items[index])));
  }
  return current;
}

@inline
function startGetPart(getter: PyGetter, object: Value, index: i32): Deferred {
  if (getter.type == attributeGetterType) return startFollow(object, cast<PyTuple>(getter.details.items[index]));
  const key = getter.operands.items[index];
  const position = isExactSequence(object) ? positionIn(object, key) : -1;
  return position >= 0 ? retain(itemsOf(object)[position]) : startGetItem(object, key);
}

@slot(Slot.Call, itemGetterType, attributeGetterType)
function getParts(self: PyGetter, obj: Value): Deferred {
  if (self.operands.length == 1) return startGetPart(self, obj, 0);
  using parts: PyTuple | null = newTuple(self.operands.length);
  if (!parts) return 0;
  for (let index = 0; index < parts.length; index++) {
    const part = wait(startGetPart(self, obj, index));
    if (!part) return 0;
    parts.items[index] = part;
  }
  return parts.value;
}

@slot(Slot.Construct, methodCallerType)
@signature("name, /, *args, **kwargs")
function constructCaller(type: PyType, args: Vector, count: i32, keywords: Keywords): PyGetter | null {
  if (!count) return raise(TypeError, "methodcaller needs at least one argument, the method name");
  if (!isStr(args[0])) return raise(TypeError, "method name must be a string");
  using name = toAttributeName(args[0]);
  using caller = newGetter(type, args, count);
  using positional = tupleFrom(args.skip(1), count - 1);
  using named = keywordsToDict(keywords, args.skip(count));
  if (!name || !caller || !positional || !named) return null;
  release(caller.operands.items[0]);
  caller.operands.items[0] = retain(name.value);
  caller.details = retain(positional!);
  caller.named = retain(named!);
  return caller;
}

@slot(Slot.Call, methodCallerType)
function callNamedMethod(self: PyGetter, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count != 1) return raise(TypeError, `methodcaller expected 1 argument, got ${count}`);
  if (keywords) return raise(TypeError, "methodcaller() takes no keyword arguments");
  const obj: Value = args[0];
  const name = cast<PyStr>(self.operands.items[0]);
  using unbound: Value = changetype<PyDict>(self.named).length ? 0 : retain(findMethod(obj, name));
  if (unbound) return startCallVector(unbound, obj, self.details.items, self.details.length, null);
  using method = wait(startGetAttribute(obj, name));
  return method ? startCallSpread(method, self.details, self.named) : 0;
}

@getter("__text_signature__", itemGetterType, attributeGetterType, methodCallerType)
function getSignature(self: PyGetter): Value {
  return "(obj, /)".value;
}

@slot(Slot.Repr, itemGetterType, attributeGetterType, methodCallerType)
function represent(self: PyGetter): PyStr | null {
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? null : `${self.type.fullName}(...)`;
  const operands = self.operands;
  const text = newBuilder().add(self.type.fullName).add("(").addRepr(operands.items[0]);
  addArgumentsText(text, operands.items.skip(1), operands.length - 1, self.named);
  leaveRepr(self.value);
  return text.add(")").finish();
}

/** Return what pickle needs to make the callable again. */
@method("__reduce__", itemGetterType, attributeGetterType, methodCallerType)
function reduce(self: PyGetter): PyTuple | null {
  const named = self.named;
  if (!named || !named.length) return tupleOf(self.type.value, self.operands.value);
  // Pickle passes no keywords, so a partial carries them.
  using first = tupleOf(self.type.value, self.operands.items[0]);
  if (!first) return null;
  return pairOf(settle(startCallSpread(partialType.value, first, named)), retain(self.details.value));
}
