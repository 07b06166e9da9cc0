// Annotations are evaluated when they are first asked for, by an `__annotate__` function (PEP 649).

import { release, retain, Value } from "../heap/references";
import { startBind, startGetAttribute, succeeded } from "../object/attributes";
import { isCallable, startCall } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, Status, statusResult, Truth } from "../object/declarations";
import { raise } from "../object/errors";
import { storeTypeAttribute } from "../object/lookup";
import { PyType, TypeFlag } from "../object/type";
import { ABSENT, None, tagInt, typeName, valueOf } from "../object/value";
import { checkMutableType } from "./classes/attributes";
import { dictTakeString } from "./classes/creation";
import { dictGetString, dictSet, isDict, newDict } from "./dict/dict";
import { AttributeError, TypeError } from "./exceptions/hierarchy";
import { isModuleInitializing, PyModule } from "./module";
import { PyStr } from "./str/string";

/** annotationlib.Format.VALUE */
const VALUE_FORMAT = 1;

/** The dict that an `__annotate__` function gives, or an empty one if `annotate` is 0 or cannot be called. */
export function startAnnotating(annotate: Value): Deferred {
  using held: Value = retain(annotate);
  if (!held || !isCallable(held)) return valueOf(newDict());
  using annotations = wait(startCall(held, tagInt(VALUE_FORMAT)));
  if (!annotations || isDict(annotations)) return annotations;
  return raise(TypeError, `__annotate__ returned non-dict of type '${typeName(annotations)}'`);
}

export function checkAnnotate(value: Value): Status {
  if (!value) return raise(TypeError, "cannot delete __annotate__ attribute");
  if (value != None && !isCallable(value)) return raise(TypeError, "__annotate__ must be callable or None");
  return true;
}

// A class keeps both under other names, so that its subclasses and instances do not inherit them. An entry that the
// class body made under the public name comes first.

function classEntry(type: PyType, name: PyStr, hiddenName: PyStr): Value {
  if (!type.has(TypeFlag.Heap))
    return raise(AttributeError, `type object '${type.fullName}' has no attribute '${name}'`);
  const entry = dictGetString(type.dict, dictGetString(type.dict, name) ? name : hiddenName);
  return entry ? entry : ABSENT;
}

@getter("__annotate__")
function getClassAnnotate(self: PyType): Deferred {
  const annotate = classEntry(self, "__annotate__", "__annotate_func__");
  if (annotate == ABSENT) return storeTypeAttribute(self, "__annotate_func__", None);
  return annotate ? startBind(annotate, 0, self) : 0;
}

@setter("__annotate__")
function setClassAnnotate(self: PyType, value: Value): Status {
  if (!checkMutableType(self, "__annotate__") || !checkAnnotate(value)) return false;
  if (!storeTypeAttribute(self, "__annotate_func__", value)) return false;
  return value == None || storeTypeAttribute(self, "__annotations_cache__", 0) != 0;
}

@getter("__annotations__")
function getClassAnnotations(self: PyType): Deferred {
  const known: Value = classEntry(self, "__annotations__", "__annotations_cache__");
  if (known != ABSENT) return known ? startBind(known, 0, self) : 0;
  using annotate = wait(startGetAttribute(self.value, "__annotate__"));
  using annotations = wait(annotate ? startAnnotating(annotate) : 0);
  if (!annotations || !storeTypeAttribute(self, "__annotations_cache__", annotations)) return 0;
  return annotations;
}

@setter("__annotations__")
function setClassAnnotations(self: PyType, value: Value): Status {
  if (!checkMutableType(self, "__annotations__")) return false;
  const isPublic = dictGetString(self.dict, "__annotations__") != 0;
  const stored = storeTypeAttribute(self, isPublic ? "__annotations__" : "__annotations_cache__", value);
  if (stored == ABSENT) return raise(AttributeError, "__annotations__");
  return (
    stored != 0 &&
    (!isPublic || storeTypeAttribute(self, "__annotations_cache__", 0) != 0) &&
    storeTypeAttribute(self, "__annotate_func__", 0) != 0 &&
    storeTypeAttribute(self, "__annotate__", 0) != 0
  );
}

@getter("__annotate__")
function getModuleAnnotate(self: PyModule): Value {
  const annotate = dictGetString(self.dict, "__annotate__");
  return annotate ? annotate : statusResult(dictSet(self.dict, "__annotate__".value, None));
}

@setter("__annotate__")
function setModuleAnnotate(self: PyModule, value: Value): Status {
  if (!checkAnnotate(value) || !dictSet(self.dict, "__annotate__".value, value)) return false;
  if (value != None) release(dictTakeString(self.dict, "__annotations__"));
  return true;
}

@getter("__annotations__")
function getModuleAnnotations(self: PyModule): Deferred {
  const known: Value = dictGetString(self.dict, "__annotations__");
  if (known) return retain(known);
  // A module that is still running may have more to come.
  const isRunning: Truth = isModuleInitializing(self);
  using annotations = wait(isRunning < 0 ? 0 : startAnnotating(dictGetString(self.dict, "__annotate__")));
  if (!annotations || (!isRunning && !dictSet(self.dict, "__annotations__".value, annotations))) return 0;
  return annotations;
}

@setter("__annotations__")
function setModuleAnnotations(self: PyModule, value: Value): Status {
  if (value && !dictSet(self.dict, "__annotations__".value, value)) return false;
  if (!value && !succeeded(dictTakeString(self.dict, "__annotations__")))
    return raise(AttributeError, "__annotations__");
  release(dictTakeString(self.dict, "__annotate__"));
  return true;
}
