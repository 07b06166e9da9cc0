// The builtins that look at any object and its attributes.

import { spendFuel } from "../../eval/fuel";
import { enterNative, leaveNative } from "../../eval/stack";
import { Owned, retain, Value } from "../../heap/references";
import {
  getOptionalAttribute,
  startCallOptionalSpecial,
  startGetAttribute,
  startGetOptionalAttribute,
  startSetAttribute,
  succeeded,
  toAttributeName,
} from "../../object/attributes";
import { callMethod, isCallable, startCall, startCallImported, startCallMethod } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, intResult, Status, statusResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { hashOf } from "../../object/protocols";
import { objectType, PyType } from "../../object/type";
import { ABSENT, boolValue, cast, MISSING } from "../../object/value";
import { dictGetString, isDict, newDict, PyDict } from "../../types/dict/dict";
import { copyDict, startDictUpdate } from "../../types/dict/update";
import { TypeError } from "../../types/exceptions/hierarchy";
import { newInt, newWideInt } from "../../types/int/int";
import { itemCountOf, startListOf, startTupleOf } from "../../types/list/list";
import { PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { PyTuple } from "../../types/tuple/tuple";

/** Get an attribute by name. If it is missing, give the default, when there is one. */
@method("getattr", builtinsModule)
function getNamed(object: Value, name: Value, default_: Value = MISSING): Deferred {
  using key: PyStr | null = toAttributeName(name);
  if (!key) return 0;
  const value = wait(default_ ? startGetOptionalAttribute(object, key) : startGetAttribute(object, key));
  return value == ABSENT ? retain(default_) : value;
}

/** Whether getting the attribute succeeds. */
@method("hasattr", builtinsModule)
function hasNamed(obj: Value, name: Value): Deferred {
  using key: PyStr | null = toAttributeName(name);
  if (!key) return 0;
  using value = wait(startGetOptionalAttribute(obj, key));
  return value ? boolValue(value != ABSENT) : 0;
}

/** Set an attribute by name. */
@method("setattr", builtinsModule)
function setNamed(obj: Value, name: Value, value: Value): Deferred {
  using key: PyStr | null = toAttributeName(name);
  if (!key) return 0;
  const result = wait(startSetAttribute(obj, key, value));
  return statusResult(succeeded(result));
}

/** Delete an attribute by name. */
@method("delattr", builtinsModule)
function deleteNamed(obj: Value, name: Value): Deferred {
  return setNamed(obj, name, 0);
}

/** Give a number that no other object has while this one lives. */
@method("id", builtinsModule)
function identify(obj: Value): Owned {
  // An address is a multiple of four and a tagged number is not, so the two never meet.
  return obj >= 0 ? newInt(obj) : newWideInt(<u64>obj, false);
}

/** Give the object's hash, which equal objects share. */
@method("hash", builtinsModule)
function hashObject(obj: Value): Owned {
  return intResult(hashOf(obj));
}

/** Whether the object's type can be called. */
@method("callable", builtinsModule)
function canBeCalled(obj: Value): Value {
  return boolValue(isCallable(obj));
}

function startCallerLocals(): Deferred {
  return startCallImported("builtins", "locals");
}

/** Give the object's `__dict__`, or without an argument the local variables. */
@method("vars", builtinsModule)
function variablesOf(object: Value = MISSING): Deferred {
  const dict = wait(object ? startGetOptionalAttribute(object, "__dict__") : startCallerLocals());
  return dict == ABSENT ? raise(TypeError, "vars() argument must have __dict__ attribute") : dict;
}

function startLocalNames(): Deferred {
  using locals = wait(startCallerLocals());
  return locals ? startCallMethod(locals, "keys") : 0;
}

/** List the names of the object's attributes, or without an argument those of the local variables. */
@method("dir", builtinsModule)
function listNames(object: Value = MISSING): Deferred {
  using names = wait(object ? startCallOptionalSpecial(object, "__dir__") : startLocalNames());
  if (names == ABSENT) return raise(TypeError, "object does not provide __dir__");
  using list = wait(names ? startListOf(names) : 0);
  if (!list || !succeeded(callMethod(list, "sort"))) return 0;
  return list;
}

/** Adds the names in the `__dict__` of a class and of all its `__bases__`. It can be anything that acts as a class. */
function addClassNames(names: PyDict, type: Value): Status {
  using dict = spendFuel(1) ? getOptionalAttribute(type, "__dict__") : 0;
  if (!dict || (dict != ABSENT && !succeeded(settle(startDictUpdate(names, dict))))) return false;
  using claimed = getOptionalAttribute(type, "__bases__");
  if (claimed == ABSENT) return true;
  using bases = claimed ? settle(startTupleOf(claimed)) : 0;
  if (!bases || !enterNative()) return false;
  let index = 0;
  while (index < itemCountOf(bases) && addClassNames(names, cast<PyTuple>(bases).items[index])) index++;
  leaveNative();
  return index == itemCountOf(bases);
}

/** List the names of the object's attributes and its class's. */
@method("__dir__", objectType)
function listObjectNames(self: Value): Owned {
  using own = getOptionalAttribute(self, "__dict__");
  using names = !own ? null : isDict(own) ? copyDict(cast<PyDict>(own)) : newDict();
  using type = names ? getOptionalAttribute(self, "__class__") : 0;
  if (!names || !type || (type != ABSENT && !addClassNames(names, type))) return 0;
  return settle(startListOf(names.value));
}

/** List the names of the class's attributes, inherited ones too. */
@method("__dir__")
function listClassNames(self: PyType): Owned {
  using names = newDict();
  return names && addClassNames(names, self.value) ? settle(startListOf(names.value)) : 0;
}

/** List the module's names, or ask its own `__dir__` function. */
@method("__dir__")
function listModuleNames(self: PyModule): Deferred {
  using dict = wait(startGetAttribute(self.value, "__dict__"));
  if (!dict) return 0;
  if (!isDict(dict)) return raise(TypeError, "<module>.__dict__ is not a dictionary");
  using hook: Value = retain(dictGetString(cast<PyDict>(dict), "__dir__"));
  return hook ? startCall(hook) : startListOf(dict);
}
