import { Owned, retain, Value } from "../../heap/references";
import { startCallMethod } from "../../object/calls";
import { Deferred, defineType, Hash, showRepr } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startIterate } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { startBinary, startCompare } from "../../object/operators";
import { hashOf, startContains, startGetItem, startLength, startStr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { cast, hasType, None, PyObject, typeName, typeOf, valueOf } from "../../object/value";
import { dictType, PyDict } from "./dict";
import { copyDict } from "./update";
import { TypeError } from "../exceptions/hierarchy";
import { isList } from "../list/list";
import { PyStr } from "../str/string";
import { isTuple } from "../tuple/tuple";

//  0 refcount | 4 type | 8 mapping
@unmanaged
export class PyMappingProxy extends PyObject {
  mapping: Owned;
}

/** A read-only view of a mapping. */
export const mappingProxyType = defineType<PyMappingProxy>("mappingproxy", TypeFlag.Mapping);

export function newMappingProxy(mapping: Value): PyMappingProxy | null {
  const proxy = newInstance<PyMappingProxy>(mappingProxyType);
  if (proxy) proxy.mapping = retain(mapping);
  return proxy;
}

@slot(Slot.Construct, mappingProxyType)
@keywords
function construct(type: PyType, mapping: Value): PyMappingProxy | null {
  if (typeOf(mapping).slot(Slot.GetItem) && !isList(mapping) && !isTuple(mapping)) return newMappingProxy(mapping);
  return raise(TypeError, `mappingproxy() argument must be a mapping, not ${typeName(mapping)}`);
}

@slot(Slot.Length)
function countItems(self: PyMappingProxy): Deferred {
  return startLength(self.mapping);
}

@slot(Slot.GetItem)
function getProxiedItem(self: PyMappingProxy, key: Value): Deferred {
  return startGetItem(self.mapping, key);
}

@slot(Slot.Contains)
function hasKey(self: PyMappingProxy, key: Value): Deferred {
  return startContains(self.mapping, key);
}

@slot(Slot.Iterate)
function iterateKeys(self: PyMappingProxy): Deferred {
  return startIterate(self.mapping);
}

@slot(Slot.Hash)
function hashMapping(self: PyMappingProxy): Hash {
  return hashOf(self.mapping);
}

@slot(Slot.Str)
function toText(self: PyMappingProxy): Deferred {
  return startStr(self.mapping);
}

@slot(Slot.Repr)
function represent(self: PyMappingProxy): PyStr | null {
  return `mappingproxy(${showRepr(self.mapping)})`;
}

/**
 * What stands for an operand when the operator may be the other one's. A dict is copied, because it may be a class's,
 * which the caches trust nobody to change.
 */
function operandFor(value: Value, other: Value): Owned {
  if (!hasType(value, mappingProxyType)) return retain(value);
  const mapping = cast<PyMappingProxy>(value).mapping;
  if (!hasType(mapping, dictType) || hasType(other, dictType)) return retain(mapping);
  return valueOf(copyDict(cast<PyDict>(mapping)));
}

@slot(Slot.Compare, Slot.Or, mappingProxyType)
function operate(left: Value, right: Value, slot: Slot): Deferred {
  using first = operandFor(left, right);
  using second: Value = first ? operandFor(right, first) : 0;
  if (!second) return 0;
  return slot == Slot.Or ? startBinary(first, second, slot) : startCompare(first, second, slot);
}

@slot(Slot.InPlaceOr)
function refuseUpdate(self: PyMappingProxy): Owned {
  return raise(TypeError, `'|=' is not supported by ${self.type.name}; use '|' instead`);
}

/** Return the value for a key, or the default if there is none. */
@method("get")
function getOrDefault(self: PyMappingProxy, key: Value, default_: Value = None): Deferred {
  return startCallMethod(self.mapping, "get", key, default_);
}

/** Return a view of the keys. */
@method
function keys(self: PyMappingProxy): Deferred {
  return startCallMethod(self.mapping, "keys");
}

/** Return a view of the values. */
@method
function values(self: PyMappingProxy): Deferred {
  return startCallMethod(self.mapping, "values");
}

/** Return a view of the items. */
@method
function items(self: PyMappingProxy): Deferred {
  return startCallMethod(self.mapping, "items");
}

/** Return a shallow copy of the mapping. */
@method
function copy(self: PyMappingProxy): Deferred {
  return startCallMethod(self.mapping, "copy");
}

/** Return an iterator over the keys, in reverse. */
@method("__reversed__")
function reverseKeys(self: PyMappingProxy): Deferred {
  return startCallMethod(self.mapping, "__reversed__");
}
