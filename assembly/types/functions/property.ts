// The behaviour of property. Its struct is in callables.ts.

import { Owned, release, retain, Value } from "../../heap/references";
import { dropDependents } from "../../jit/units";
import { getOptionalAttribute, setAttribute, succeeded } from "../../object/attributes";
import { startCall, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, Raised, showRepr, Status, statusResult, Truth } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { truthOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { ABSENT, None, orNone, typeOf, Vector } from "../../object/value";
import { AttributeError, TypeError } from "../exceptions/hierarchy";
import { propertyType, PyProperty } from "./callables";
import { PyStr } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

/** Puts a borrowed value, or 0, in an Owned field. */
export function replaceValueAt(field: usize, value: Value): void {
  const old = load<Value>(field);
  store<Value>(field, retain(value));
  release(old);
}

function nameOf(property: PyProperty): Owned {
  if (property.name) return retain(property.name);
  using getter: Value = retain(property.getter);
  return getter ? getOptionalAttribute(getter, "__name__") : ABSENT;
}

function raiseMissing(property: PyProperty, instance: Value, role: PyStr): Raised {
  using name = nameOf(property);
  if (!name) return 0;
  using owner: Value = retain(typeOf(instance).qualifiedName.value);
  if (name == ABSENT) return raise(AttributeError, `property of ${showRepr(owner)} object has no ${role}`);
  return raise(AttributeError, `property ${showRepr(name)} of ${showRepr(owner)} object has no ${role}`);
}

@slot(Slot.DescriptorGet)
function getValue(self: PyProperty, instance: Value): Deferred {
  if (!instance || instance == None) return retain(self.value);
  using getter: Value = retain(self.getter);
  return getter ? startCall(getter, instance) : raiseMissing(self, instance, "getter");
}

@slot(Slot.DescriptorSet)
function setValue(self: PyProperty, instance: Value, value: Value): Deferred {
  using accessor: Value = retain(value ? self.setter : self.deleter);
  if (!accessor) return raiseMissing(self, instance, value ? "setter" : "deleter");
  const result = wait(startCall(accessor, instance, value));
  return statusResult(succeeded(result));
}

function setField(property: PyProperty, offset: usize, value: Value): void {
  replaceValueAt(changetype<usize>(property) + offset, value == None ? 0 : value);
}

@slot(Slot.Initialize)
@keywords
function initialize(
  self: PyProperty,
  fget: Value = None,
  fset: Value = None,
  fdel: Value = None,
  doc: Value = None,
): Status {
  if (self.getter) dropDependents(0);
  setField(self, offsetof<PyProperty>("getter"), fget);
  setField(self, offsetof<PyProperty>("setter"), fset);
  setField(self, offsetof<PyProperty>("deleter"), fdel);
  setField(self, offsetof<PyProperty>("name"), None);
  using found: Owned = doc == None && fget != None ? getOptionalAttribute(fget, "__doc__") : retain(doc);
  if (!found) return false;
  const docstring = found == ABSENT ? None : found;
  self.tookGetterDocstring = docstring != doc;
  setField(self, offsetof<PyProperty>("docstring"), self.type == propertyType ? docstring : None);
  // A subclass's own `__doc__` hides the field, so the docstring goes on the instance, if there is room for it.
  if (self.type == propertyType || setAttribute(self.value, "__doc__", docstring)) return true;
  return !self.tookGetterDocstring && swallowError(AttributeError);
}

function startCopy(self: PyProperty, getter: Value, setter: Value, deleter: Value): Deferred {
  const docstring: Value = self.tookGetterDocstring && getter ? None : orNone(self.docstring);
  using parts: PyTuple | null = tupleOf(orNone(getter), orNone(setter), orNone(deleter), docstring, self.type.value);
  if (!parts) return 0;
  using copy = wait(startCallVector(parts.items[4], 0, parts.items, 4, null));
  if (copy && isInstance(copy, propertyType)) replaceValueAt(<usize>copy + offsetof<PyProperty>("name"), self.name);
  return copy;
}

/** Make a copy with another getter. */
@method("getter")
function withGetter(self: PyProperty, object: Value): Deferred {
  return startCopy(self, object == None ? self.getter : object, self.setter, self.deleter);
}

/** Make a copy with another setter. */
@method("setter")
function withSetter(self: PyProperty, object: Value): Deferred {
  return startCopy(self, self.getter, object == None ? self.setter : object, self.deleter);
}

/** Make a copy with another deleter. */
@method("deleter")
function withDeleter(self: PyProperty, object: Value): Deferred {
  return startCopy(self, self.getter, self.setter, object == None ? self.deleter : object);
}

/** Remember the name that the property has in its class. */
@method("__set_name__")
@signature("owner, name, /")
function rememberName(self: PyProperty, args: Vector, count: i32): Status {
  if (count != 2) return raise(TypeError, `__set_name__() takes 2 positional arguments but ${count} were given`);
  setName(self, args[1]);
  return true;
}

@getter("__name__")
function getName(self: PyProperty): Owned {
  const name = nameOf(self);
  return name == ABSENT ? raise(AttributeError, "'property' object has no attribute '__name__'") : name;
}

@setter("__name__")
function setName(self: PyProperty, value: Value): void {
  replaceValueAt(changetype<usize>(self) + offsetof<PyProperty>("name"), value);
}

/** Whether a value, which may be 0, has a true `__isabstractmethod__`. */
export function isAbstractMethod(value: Value): Truth {
  using held: Value = retain(value);
  using mark = held ? getOptionalAttribute(held, "__isabstractmethod__") : ABSENT;
  return !mark ? -1 : mark == ABSENT ? 0 : truthOf(mark);
}

@getter("__isabstractmethod__")
function isAbstract(self: PyProperty): Truth {
  let answer = isAbstractMethod(self.getter);
  if (!answer) answer = isAbstractMethod(self.setter);
  return answer ? answer : isAbstractMethod(self.deleter);
}
