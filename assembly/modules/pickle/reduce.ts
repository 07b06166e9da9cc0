// Writes every other object: by its name, or by the call that `__reduce__` says will make it again.

import { enterNative, leaveNative } from "../../eval/stack";
import { Owned, retain, Value } from "../../heap/references";
import { pickleErrors } from "./module";
import { PickleCode } from "./opcodes";
import { PyPickler } from "./pickler";
import { explainSaving, saveIterated, saveObject } from "./save";
import { findMethod, getOptionalAttribute } from "../../object/attributes";
import { call, callMethod, isCallable, startCallImported, startImportAttribute } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Raised, showRepr, showType, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { isIterator } from "../../object/iteration";
import { getItem } from "../../object/protocols";
import { isType, PyType, typeType } from "../../object/type";
import { ABSENT, boolValue, cast, Ellipsis, hasType, None, NotImplemented, tagInt, typeOf } from "../../object/value";
import { isBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGet, dictType, isDict, PyDict } from "../../types/dict/dict";
import { KeyError, TypeError } from "../../types/exceptions/hierarchy";
import { functionType } from "../../types/functions/callables";
import { itemCountOf, itemsOf } from "../../types/list/list";
import { equalStrings, isStr, PyStr } from "../../types/str/string";
import { emptyTuple, isTuple, PyTuple, tupleFrom } from "../../types/tuple/tuple";

/** Follows a plan from `_pickling`: bytes are instructions, None memoizes `object`, and anything else is written. */
function followPlan(self: PyPickler, object: Value, plan: Owned): Status {
  using steps = plan;
  if (!steps) return false;
  if (!isTuple(steps)) return raise(TypeError, "a plan must be a tuple");
  for (let index = 0; index < itemCountOf(steps); index++) {
    const step = itemsOf(steps)[index];
    if (isBytes(step)) self.emitBytes(cast<PyBytes>(step).data, cast<PyBytes>(step).length);
    else if (step == None) self.memoize(object);
    else saveObject(self, step);
    if (errorOccurred()) return false;
  }
  return true;
}

/** `name` is None for the object's own. */
function saveGlobal(self: PyPickler, object: Value, name: Value): Status {
  const protocol = tagInt(self.protocol);
  const fixes = boolValue(self.fixesImports);
  return followPlan(self, object, settle(startCallImported("_pickling", "plan_global", object, name, protocol, fixes)));
}

/** For a built-in object that the protocol has no instruction for. */
export function saveThroughPython(self: PyPickler, object: Value): Status {
  using reduction = settle(startCallImported("_pickling", "reduce_builtin", object));
  return reduction != 0 && saveReduction(self, object, reduction);
}

function raiseWrongType(what: PyStr, wanted: PyStr, value: Value): Raised {
  return raise(pickleErrors.pickling, `${what} ${wanted}, not ${showType(value)}`);
}

function raiseWrongItem(place: PyStr, wanted: PyStr, value: Value): Raised {
  using what = `${place} item of the tuple returned by __reduce__ must be`;
  return what ? raiseWrongType(what, wanted, value) : 0;
}

function savePart(self: PyPickler, object: Value, part: Value, name: PyStr): Status {
  return saveObject(self, part) || explainSaving(object, name);
}

function saveNew(self: PyPickler, object: Value, args: PyTuple): Status {
  if (!args.length) return raise(pickleErrors.pickling, "__newobj__ expected at least 1 argument, got 0");
  const type = args.items[0];
  if (!isType(type)) return raiseWrongType("first argument to __newobj__() must be", "a class", type);
  using declared = getOptionalAttribute(object, "__class__");
  if (!declared) return false;
  const actual = declared == ABSENT ? typeOf(object).value : declared;
  if (actual != type) {
    const start = "first argument to __newobj__() must be";
    return raise(pickleErrors.pickling, `${start} ${showRepr(actual)}, not ${showRepr(type)}`);
  }
  using rest = tupleFrom(args.items.skip(1), args.length - 1);
  if (!rest || !savePart(self, object, type, "class")) return false;
  return savePart(self, object, rest.value, "__new__ arguments") && self.emit(PickleCode.NewObject);
}

function saveNewWithKeywords(self: PyPickler, object: Value, args: PyTuple): Status {
  if (args.length != 3) return raise(pickleErrors.pickling, `__newobj_ex__ expected 3 arguments, got ${args.length}`);
  const type = args.items[0];
  const positional = args.items[1];
  const named = args.items[2];
  if (!isType(type)) return raiseWrongType("first argument to __newobj_ex__() must be", "a class", type);
  if (!isTuple(positional)) return raiseWrongType("second argument to __newobj_ex__() must be", "a tuple", positional);
  if (!isDict(named)) return raiseWrongType("third argument to __newobj_ex__() must be", "a dict", named);
  if (self.protocol < 4) {
    using maker = settle(startCallImported("_pickling", "bind_constructor", type, positional, named));
    return maker != 0 && saveCall(self, object, maker, emptyTuple.value);
  }
  return (
    savePart(self, object, type, "class") &&
    savePart(self, object, positional, "__new__ arguments") &&
    savePart(self, object, named, "__new__ arguments") &&
    self.emit(PickleCode.NewObjectWithKeywords)
  );
}

function saveCall(self: PyPickler, object: Value, maker: Value, args: Value): Status {
  return (
    savePart(self, object, maker, "reconstructor") &&
    savePart(self, object, args, "reconstructor arguments") &&
    self.emit(PickleCode.Reduce)
  );
}

function saveConstruction(self: PyPickler, object: Value, maker: Value, args: PyTuple): Status {
  using name = self.protocol < 2 || hasType(maker, typeType) ? ABSENT : getOptionalAttribute(maker, "__name__");
  if (!name) return false;
  if (name != ABSENT && isStr(name)) {
    if (equalStrings(cast<PyStr>(name), "__newobj__")) return saveNew(self, object, args);
    if (equalStrings(cast<PyStr>(name), "__newobj_ex__")) return saveNewWithKeywords(self, object, args);
  }
  return saveCall(self, object, maker, args.value);
}

function saveState(self: PyPickler, object: Value, state: Value, setter: Value): Status {
  if (setter == None) return savePart(self, object, state, "state") && self.emit(PickleCode.Build);
  return (
    savePart(self, object, setter, "state setter") &&
    saveObject(self, object) &&
    savePart(self, object, state, "state") &&
    self.emit(PickleCode.Tuple2, PickleCode.Reduce | (PickleCode.Pop << 8), 2)
  );
}

function saveReduction(self: PyPickler, object: Value, reduction: Value): Status {
  if (!isTuple(reduction)) return raiseWrongType("__reduce__ must return", "a string or tuple", reduction);
  const count = itemCountOf(reduction);
  if (count < 2 || count > 6) {
    return raise(pickleErrors.pickling, "tuple returned by __reduce__ must contain 2 through 6 elements");
  }
  const parts = itemsOf(reduction);
  const state = count > 2 ? parts[2] : None;
  const items = count > 3 ? parts[3] : None;
  const pairs = count > 4 ? parts[4] : None;
  const setter = count > 5 ? parts[5] : None;
  if (!isCallable(parts[0])) return raiseWrongItem("first", "callable", parts[0]);
  if (!isTuple(parts[1])) return raiseWrongItem("second", "a tuple", parts[1]);
  if (items != None && !isIterator(items)) return raiseWrongItem("fourth", "an iterator", items);
  if (pairs != None && !isIterator(pairs)) return raiseWrongItem("fifth", "an iterator", pairs);
  if (setter != None && !isCallable(setter)) return raiseWrongItem("sixth", "callable", setter);
  if (!saveConstruction(self, object, parts[0], cast<PyTuple>(parts[1]))) return false;
  // If its own arguments referred to the object, it has been made already.
  const number = self.numberOf(object);
  return (
    (number < 0 ? self.memoize(object) : self.emit(PickleCode.Pop) && self.emitReference(number)) &&
    (items == None || saveIterated(self, object, items, false)) &&
    (pairs == None || saveIterated(self, object, pairs, true)) &&
    (state == None || saveState(self, object, state, setter))
  );
}

/** What the dispatch table has for a type, or ABSENT. */
function reducerFor(self: PyPickler, type: PyType): Owned {
  if (!self.reducers) self.reducers = settle(startImportAttribute("copyreg", "dispatch_table"));
  if (!self.reducers) return 0;
  if (hasType(self.reducers, dictType)) return retain(dictGet(cast<PyDict>(self.reducers), type.value));
  const reducer = getItem(self.reducers, type.value);
  return !reducer && swallowError(KeyError) ? ABSENT : reducer;
}

/** An object's reduction, or ABSENT if it goes by its own name. */
function reductionFor(self: PyPickler, object: Value): Owned {
  const overridden = self.reducerOverride ? call(self.reducerOverride, object) : NotImplemented;
  if (overridden != NotImplemented) return overridden;
  using type = retain(typeOf(object));
  if (object == typeOf(None).value || object == typeOf(Ellipsis).value || object == typeOf(NotImplemented).value) {
    return settle(startCallImported("_pickling", "reduce_builtin", object));
  }
  if (type == typeType || type == functionType) return ABSENT;
  using reducer = reducerFor(self, type);
  if (reducer != ABSENT) return reducer ? call(reducer, object) : 0;
  if (isType(object)) return ABSENT;
  if (findMethod(object, "__reduce_ex__")) return callMethod(object, "__reduce_ex__", tagInt(self.protocol));
  return settle(startCallImported("_pickling", "reduce_indirectly", object, tagInt(self.protocol)));
}

export function saveInstance(self: PyPickler, object: Value): Status {
  using reduction = reductionFor(self, object);
  if (!reduction) return false;
  if (reduction == ABSENT || isStr(reduction)) return saveGlobal(self, object, reduction == ABSENT ? None : reduction);
  // An object takes more of the stack than a container does.
  if (!enterNative()) return false;
  const isDone = saveReduction(self, object, reduction);
  leaveNative();
  return isDone || explainSaving(object, "object");
}
