// Getting and setting attributes. Every name here is interned: a literal, or a result of `toAttributeName`.

import { thread } from "../eval/thread";
import { Owned, release, retain, Value } from "../heap/references";
import { startCallSpecial } from "./calls";
import { settle, wait } from "./continuation";
import { Deferred, Raised, Status, statusResult } from "./declarations";
import { errorMatches, raise, swallowError } from "./errors";
import { lookupType, lookupTypeInline } from "./lookup";
import { deleteInstanceAttribute, getInstanceAttribute, setInstanceAttribute } from "./shapes";
import { Slot, startSlot } from "./slots";
import { hasTypeFlag, objectType, PyType, TypeFlag } from "./type";
import { ABSENT, cast, hasType, None, True, typeName, typeOf, valueOf } from "./value";
import { AttributeError, TypeError } from "../types/exceptions/hierarchy";
import { PyAttributeError } from "../types/exceptions/structs";
import { functionType, newBoundMethod } from "../types/functions/callables";
import { internOwned } from "../types/str/intern";
import { exactString, isStr, PyStr, strType } from "../types/str/string";

/** A name given by Python code, as an owned interned string. */
@inline
export function toAttributeName(name: Value): PyStr | null {
  const isReady = hasType(name, strType) && cast<PyStr>(name).isInterned;
  return isReady ? changetype<PyStr | null>(<usize>retain(name)) : internAttributeName(name);
}

function internAttributeName(name: Value): PyStr | null {
  if (!isStr(name)) return raise(TypeError, `attribute name must be string, not '${typeName(name)}'`);
  return internOwned(hasType(name, strType) ? retain(cast<PyStr>(name)) : exactString(cast<PyStr>(name)));
}

/** Raises AttributeError with its `name` and `obj`. It consumes the message. */
export function raiseAttributeError(object: Value, name: PyStr, message: PyStr | null): Raised {
  raise(AttributeError, message);
  return annotateAttributeError(object, name);
}

function annotateAttributeError(object: Value, name: PyStr): Raised {
  if (!errorMatches(AttributeError)) return 0;
  const error = changetype<PyAttributeError>(thread.exception);
  if (!error.name && !error.object) {
    error.name = retain(name.value);
    error.object = retain(object);
  }
  return 0;
}

export function raiseNoAttribute(object: Value, name: PyStr): Raised {
  return raiseAttributeError(object, name, `'${typeName(object)}' object has no attribute '${name}'`);
}

/** Applies a class attribute's `__get__`, if it has one. `instance` is 0 for access through the class. */
export function startBind(attribute: Value, instance: Value, owner: PyType): Deferred {
  const entry: u32 = typeOf(attribute).slot(Slot.DescriptorGet);
  // Its own `__get__` could remove it from the class.
  using held: Value = retain(attribute);
  if (!entry) return held;
  return startSlot(entry, Slot.DescriptorGet, held, instance, owner.value);
}

@inline
export function isDataDescriptor(attribute: Value): bool {
  const type = typeOf(attribute);
  return type.slot(Slot.DescriptorSet) != 0 && type.slot(Slot.DescriptorGet) != 0;
}

/** Data descriptors, then the instance, then the class. */
@slot(Slot.GetAttribute, objectType)
export function startGenericGetAttribute(self: Value, name: PyStr, quiet: Value): Deferred {
  const type = typeOf(self);
  const attribute = lookupType(type, name);
  if (type.attributesOffset && !(attribute && isDataDescriptor(attribute))) {
    const own = getInstanceAttribute(self, name);
    if (own) return retain(own);
  }
  if (attribute) return startBind(attribute, self, type);
  return quiet ? ABSENT : raiseNoAttribute(self, name);
}

/** Calls a descriptor's `__set__`, or its `__delete__` if `value` is 0. */
export function startDescriptorSet(descriptor: Value, instance: Value, value: Value): Deferred {
  using held: Value = retain(descriptor);
  return startSlot(typeOf(held).slot(Slot.DescriptorSet), Slot.DescriptorSet, held, instance, value);
}

@slot(Slot.SetAttribute, objectType)
function startGenericSetAttribute(self: Value, name: PyStr, value: Value): Deferred {
  const type = typeOf(self);
  const attribute = lookupType(type, name);
  if (attribute && typeOf(attribute).slot(Slot.DescriptorSet)) return startDescriptorSet(attribute, self, value);
  if (type.attributesOffset) {
    if (value) return statusResult(setInstanceAttribute(self, name, value));
    const deleted = deleteInstanceAttribute(self, name);
    return deleted ? statusResult(deleted > 0) : raiseNoAttribute(self, name);
  }
  if (attribute) return raise(AttributeError, `'${type.fullName}' object attribute '${name}' is read-only`);
  if (!hasGenericSetAttribute(type)) return raiseNoAttribute(self, name);
  const reason = "and no __dict__ for setting new attributes";
  return raiseAttributeError(self, name, `'${type.fullName}' object has no attribute '${name}' ${reason}`);
}

@inline
export function hasGenericGetAttribute(type: PyType): bool {
  return type.slot(Slot.GetAttribute) == objectType.slot(Slot.GetAttribute);
}

@inline
export function hasGenericSetAttribute(type: PyType): bool {
  return type.slot(Slot.SetAttribute) == objectType.slot(Slot.SetAttribute);
}

function startLookUp(object: Value, name: PyStr, quiet: bool): Deferred {
  const type: PyType = typeOf(object);
  const hasHook: bool = type.has(TypeFlag.HasGetAttributeHook);
  const entry: u32 = type.slot(Slot.GetAttribute);
  const isGeneric: bool = entry == objectType.slot(Slot.GetAttribute);
  const attribute: Value = isGeneric ? lookupTypeInline(type, name) : 0;
  const isDecided: bool = attribute != 0 && isDataDescriptor(attribute);
  if (isGeneric && !isDecided) {
    const own = type.attributesOffset ? getInstanceAttribute(object, name) : 0;
    if (own) return retain(own);
    if (hasType(attribute, functionType) && object != None) return valueOf(newBoundMethod(attribute, object));
    if (!attribute && quiet && !hasHook) return ABSENT;
  }
  const isQuiet: Value = quiet || hasHook ? True : 0;
  let result = wait(
    attribute
      ? startBind(attribute, object, type)
      : isGeneric
        ? isQuiet
          ? ABSENT
          : raiseNoAttribute(object, name)
        : startSlot(entry, Slot.GetAttribute, object, name.value, isQuiet),
  );
  if (hasHook && (result == ABSENT || (!result && swallowError(AttributeError)))) {
    const hook: Value = lookupType(typeOf(object), "__getattr__");
    result = wait(hook ? startCallSpecial(hook, object, name.value) : raiseNoAttribute(object, name));
  }
  if (result) return result;
  return quiet && swallowError(AttributeError) ? ABSENT : annotateAttributeError(object, name);
}

@inline
export function startGetAttribute(object: Value, name: PyStr): Deferred {
  return startLookUp(object, name, false);
}

/** Gives ABSENT instead of AttributeError. */
@inline
export function startGetOptionalAttribute(object: Value, name: PyStr): Deferred {
  return startLookUp(object, name, true);
}

/** Deletes the attribute if `value` is 0. */
export function startSetAttribute(object: Value, name: PyStr, value: Value): Deferred {
  if (hasGenericSetAttribute(typeOf(object))) return startGenericSetAttribute(object, name, value);
  return startSlot(typeOf(object).slot(Slot.SetAttribute), Slot.SetAttribute, object, name.value, value);
}

export function getAttribute(object: Value, name: PyStr): Owned {
  return settle(startGetAttribute(object, name));
}

export function getOptionalAttribute(object: Value, name: PyStr): Owned {
  return settle(startGetOptionalAttribute(object, name));
}

export function setAttribute(object: Value, name: PyStr, value: Value): Status {
  return succeeded(settle(startSetAttribute(object, name, value)));
}

/** Drops a result, and says whether there was one. */
export function succeeded(result: Owned): Status {
  release(result);
  return result != 0;
}

/** The function that `object.name` would bind to `object`, borrowed, or 0 if it would be anything else. */
export function findMethod(object: Value, name: PyStr): Value {
  const type = typeOf(object);
  const attribute = hasGenericGetAttribute(type) ? lookupType(type, name) : 0;
  if (!attribute || !hasTypeFlag(attribute, TypeFlag.MethodLike)) return 0;
  return type.attributesOffset && getInstanceAttribute(object, name) ? 0 : attribute;
}

/** A special method, from the type alone and bound, or ABSENT. */
export function startGetSpecial(object: Value, name: PyStr): Deferred {
  const attribute = lookupType(typeOf(object), name);
  return attribute ? startBind(attribute, object, typeOf(object)) : ABSENT;
}

/** Calls a special method of the type, or gives ABSENT if there is none. */
export function startCallOptionalSpecial(object: Value, name: PyStr, first: Value = 0, second: Value = 0): Deferred {
  const attribute = lookupType(typeOf(object), name);
  return attribute ? startCallSpecial(attribute, object, first, second) : ABSENT;
}
