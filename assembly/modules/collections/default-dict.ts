import { isPointer, Owned, release, retain, Value } from "../../heap/references";
import { callMethod, isCallable, NO_ARGUMENTS, startCall, startCallVector } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Deferred, defineType, showRepr } from "../../object/declarations";
import { raise, raiseWith } from "../../object/errors";
import { iterate } from "../../object/iteration";
import { enterRepr, leaveRepr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance, TypeFlag } from "../../object/type";
import { cast, Keywords, None, NotImplemented, orNone, tagInt, typeName, valueOf, Vector } from "../../object/value";
import { dictType, isDict, PyDict } from "../../types/dict/dict";
import { dictSetDefault, startRepresentDict } from "../../types/dict/methods";
import { startDictMerge, startUpdateFromArguments } from "../../types/dict/update";
import { KeyError, TypeError } from "../../types/exceptions/hierarchy";
import { intType } from "../../types/int/int";
import { listType, newList } from "../../types/list/list";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

//  0 PyDict | 32 defaultFactory
@unmanaged
export class PyDefaultDict extends PyDict {
  defaultFactory: Owned;
}

/** A dict that calls a factory, with no arguments, to make the value of a missing key. */
export const defaultDictType = defineType<PyDefaultDict>(
  "collections.defaultdict",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.Mapping,
  dictType,
);

/** What makes the value of a missing key, or None. */
@getter("default_factory")
function getFactory(self: PyDefaultDict): Value {
  return orNone(self.defaultFactory);
}

@setter("default_factory")
function setFactory(self: PyDefaultDict, factory: Value): void {
  retain(factory);
  release(self.defaultFactory);
  self.defaultFactory = factory;
}

@slot(Slot.Initialize)
function initialize(self: PyDefaultDict, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count && args[0] != None && !isCallable(args[0])) {
    return raise(TypeError, "first argument must be callable or None");
  }
  const taken = min(count, 1);
  setFactory(self, taken ? args[0] : 0);
  return startUpdateFromArguments(self, "dict", args.skip(taken), count - taken, keywords);
}

/** Store and return a new value from the factory. Raise KeyError if there is no factory. */
@method("__missing__")
function startMakeMissing(self: PyDefaultDict, key: Value): Deferred {
  using factory: Value = retain(getFactory(self));
  if (factory == None) return raiseWith(KeyError, key);
  using value = wait(
    factory == listType.value
      ? valueOf(newList())
      : factory == intType.value
        ? tagInt(0)
        : startCallVector(factory, 0, NO_ARGUMENTS, 0, null),
  );
  // The factory may have stored the key itself.
  return value ? retain(dictSetDefault(self, key, value)) : 0;
}

function startMakeLike(model: PyDefaultDict, contents: Value): Deferred {
  using factory: Value = retain(getFactory(model));
  return startCall(model.type.value, factory, contents);
}

/** Return a shallow copy, with the same factory. */
@method("copy", "__copy__")
function startCopy(self: PyDefaultDict): Deferred {
  return startMakeLike(self, self.value);
}

@slot(Slot.Or, defaultDictType)
function unite(left: Value, right: Value): Deferred {
  if (!isDict(left) || !isDict(right)) return NotImplemented;
  using united = wait(startMakeLike(cast<PyDefaultDict>(isInstance(left, defaultDictType) ? left : right), left));
  if (!united) return 0;
  if (!isDict(united)) return raise(TypeError, `expected a dict, not ${typeName(united)}`);
  const merged = wait(startDictMerge(cast<PyDict>(united), right));
  if (!merged) return 0;
  return united;
}

@slot(Slot.Repr)
function represent(self: PyDefaultDict): PyStr | null {
  using items = cast<PyStr | null>(settle(startRepresentDict(self)));
  if (!items) return null;
  using factory = retain(getFactory(self));
  // The factory may be a method bound to this very dict.
  const entered = isPointer(factory) && factory != None ? enterRepr(factory) : 1;
  if (entered <= 0) return entered ? null : `${self.type.name}(..., ${items})`;
  const text = `${self.type.name}(${showRepr(factory)}, ${items})`;
  if (isPointer(factory) && factory != None) leaveRepr(factory);
  return text;
}

/** The form in which a mapping is pickled: its class, arguments and state, and then its items one by one. */
export function reduceMapping(mapping: PyDict, arguments_: PyTuple, state: Value): PyTuple | null {
  using items = callMethod(mapping.value, "items");
  using iterator = items ? iterate(items) : 0;
  return iterator ? tupleOf(mapping.type.value, arguments_.value, state, None, iterator) : null;
}

/** Return what pickle needs to make the dict again. */
@method("__reduce__")
function reduce(self: PyDefaultDict): PyTuple | null {
  using arguments_ = tupleOf(getFactory(self) == None ? 0 : self.defaultFactory);
  return arguments_ ? reduceMapping(self, arguments_, None) : null;
}
