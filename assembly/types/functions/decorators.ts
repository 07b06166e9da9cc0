// The attributes of staticmethod and classmethod. Their struct and binding are in callables.ts.

import { Owned, retain, Value } from "../../heap/references";
import { dropDependents } from "../../jit/units";
import { getAttribute, getOptionalAttribute, raiseNoAttribute, setAttribute } from "../../object/attributes";
import { startCallVector } from "../../object/calls";
import { Deferred, showRepr, Status, Truth } from "../../object/declarations";
import { deleteInstanceAttribute, getInstanceAttribute, setInstanceAttribute } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { ABSENT, Keywords, orNone, Vector } from "../../object/value";
import { nativeBaseOf } from "../classes/layout";
import { classMethodType, PyMethodDecorator, staticMethodType } from "./callables";
import { isAbstractMethod, replaceValueAt } from "./property";
import { PyStr } from "../str/string";

function copyAttribute(self: PyMethodDecorator, source: Value, name: PyStr): Status {
  using value = getOptionalAttribute(source, name);
  return value == ABSENT || (value != 0 && setAttribute(self.value, name, value));
}

@slot(Slot.Initialize, staticMethodType, classMethodType)
function initialize(self: PyMethodDecorator, function_: Value): Status {
  if (self.callable) dropDependents(0);
  replaceValueAt(changetype<usize>(self) + offsetof<PyMethodDecorator>("callable"), function_);
  return (
    copyAttribute(self, function_, "__module__") &&
    copyAttribute(self, function_, "__name__") &&
    copyAttribute(self, function_, "__qualname__") &&
    copyAttribute(self, function_, "__doc__")
  );
}

@slot(Slot.Call, staticMethodType)
function callStaticMethod(self: PyMethodDecorator, items: Vector, count: i32, keywords: Keywords): Deferred {
  using callable: Value = retain(orNone(self.callable));
  return startCallVector(callable, 0, items, count, keywords);
}

@slot(Slot.Repr, staticMethodType, classMethodType)
function represent(self: PyMethodDecorator): PyStr | null {
  const kind = nativeBaseOf(self.type).name;
  using callable: Value = retain(orNone(self.callable));
  return `<${kind}(${showRepr(callable)})>`;
}

@getter("__func__", staticMethodType, classMethodType)
@getter("__wrapped__", staticMethodType, classMethodType)
function getCallable(self: PyMethodDecorator): Value {
  return orNone(self.callable);
}

@getter("__isabstractmethod__", staticMethodType, classMethodType)
function isAbstract(self: PyMethodDecorator): Truth {
  return isAbstractMethod(self.callable);
}

/** Annotations are evaluated on demand, so these are taken from the callable only when they are first asked for. */
function getLazily(self: PyMethodDecorator, name: PyStr): Owned {
  const own = getInstanceAttribute(self.value, name);
  if (own) return retain(own);
  using callable: Value = retain(orNone(self.callable));
  using value = getAttribute(callable, name);
  if (!value || !setInstanceAttribute(self.value, name, value)) return 0;
  return value;
}

function setOwn(self: PyMethodDecorator, name: PyStr, value: Value): Status {
  if (value) return setInstanceAttribute(self.value, name, value);
  const deleted = deleteInstanceAttribute(self.value, name);
  if (!deleted) return raiseNoAttribute(self.value, name);
  return deleted > 0;
}

@getter("__annotations__", staticMethodType, classMethodType)
function getAnnotations(self: PyMethodDecorator): Owned {
  return getLazily(self, "__annotations__");
}

@setter("__annotations__", staticMethodType, classMethodType)
function setAnnotations(self: PyMethodDecorator, value: Value): Status {
  return setOwn(self, "__annotations__", value);
}

@getter("__annotate__", staticMethodType, classMethodType)
function getAnnotate(self: PyMethodDecorator): Owned {
  return getLazily(self, "__annotate__");
}

@setter("__annotate__", staticMethodType, classMethodType)
function setAnnotate(self: PyMethodDecorator, value: Value): Status {
  return setOwn(self, "__annotate__", value);
}
