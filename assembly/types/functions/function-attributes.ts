// The attributes and the constructor of Python functions.

import { CodeFlag, codeType, PyCode } from "../../eval/code";
import { clearValueAt, release, retain, Value } from "../../heap/references";
import { noteChange } from "../../jit/units";
import { wait } from "../../object/continuation";
import { Deferred, Status } from "../../object/declarations";
import { raise, warn } from "../../object/errors";
import { Slot } from "../../object/slots";
import { hasTypeFlag, PyType, TypeFlag } from "../../object/type";
import { cast, hasType, None, orNone, PyObject, typeName, valueOf } from "../../object/value";
import { checkAnnotate, startAnnotating } from "../annotations";
import { containsIdentical } from "../classes/mro";
import { dictType, isDict, PyDict } from "../dict/dict";
import { DeprecationWarning, SystemError, TypeError, ValueError } from "../exceptions/hierarchy";
import { cellType, functionType, newFunction, PyFunction } from "./callables";
import { replaceValueAt } from "./property";
import { listAppend, newList } from "../list/list";
import { finishWithAddress } from "../object";
import { newBuilder } from "../str/builder";
import { isStr, PyStr, strType } from "../str/string";
import { emptyTuple, isTuple, PyTuple, tupleType } from "../tuple/tuple";

/** Puts a borrowed object in one of a function's Own fields. None and 0 empty it. */
function setField(self: PyFunction, offset: usize, value: Value): Status {
  noteChange(self);
  const field = changetype<usize>(self) + offset;
  const old = load<PyObject>(field);
  store<usize>(field, value == None ? 0 : <usize>retain(value));
  release(old);
  return true;
}

function setChecked(
  self: PyFunction,
  offset: usize,
  name: PyStr,
  value: Value,
  expected: PyType,
  isOptional: bool,
): Status {
  const isEmpty = !value || value == None;
  if (isEmpty ? isOptional : hasTypeFlag(value, expected.flags & (TypeFlag.Str | TypeFlag.Tuple | TypeFlag.Dict))) {
    return setField(self, offset, value);
  }
  return raise(TypeError, `${name} must be set to a ${expected == strType ? "string" : expected.name} object`);
}

@getter("__name__")
function getName(self: PyFunction): Value {
  return self.name.value;
}

@setter("__name__")
function setName(self: PyFunction, value: Value): Status {
  return setChecked(self, offsetof<PyFunction>("name"), "__name__", value, strType, false);
}

@getter("__qualname__")
function getQualifiedName(self: PyFunction): Value {
  return self.qualifiedName.value;
}

@setter("__qualname__")
function setQualifiedName(self: PyFunction, value: Value): Status {
  return setChecked(self, offsetof<PyFunction>("qualifiedName"), "__qualname__", value, strType, false);
}

@getter("__defaults__")
function getDefaults(self: PyFunction): Value {
  return orNone(self.defaults);
}

@setter("__defaults__")
function setDefaults(self: PyFunction, value: Value): Status {
  return setChecked(self, offsetof<PyFunction>("defaults"), "__defaults__", value, tupleType, true);
}

@getter("__kwdefaults__")
function getKeywordDefaults(self: PyFunction): Value {
  return orNone(self.keywordDefaults);
}

@setter("__kwdefaults__")
function setKeywordDefaults(self: PyFunction, value: Value): Status {
  return setChecked(self, offsetof<PyFunction>("keywordDefaults"), "__kwdefaults__", value, dictType, true);
}

@getter("__type_params__")
function getTypeParameters(self: PyFunction): Value {
  return self.typeParameters ? valueOf(self.typeParameters) : emptyTuple.value;
}

@setter("__type_params__")
function setTypeParameters(self: PyFunction, value: Value): Status {
  if (!isTuple(value)) return raise(TypeError, "__type_params__ must be set to a tuple");
  return setField(self, offsetof<PyFunction>("typeParameters"), value);
}

/** Until it is needed, an `__annotate__` that has no closure is only its code. */
function makeAnnotate(self: PyFunction): Status {
  if (!hasType(self.annotate, codeType)) return true;
  if (cast<PyCode>(self.annotate).freeCount) return raise(SystemError, "bad bytecode: wrong number of cells");
  using made = newFunction(cast<PyCode>(self.annotate), self.globals);
  if (!made) return false;
  replaceValueAt(changetype<usize>(made) + offsetof<PyFunction>("builtins"), self.builtins);
  replaceValueAt(changetype<usize>(self) + offsetof<PyFunction>("annotate"), made.value);
  return true;
}

@getter("__annotate__")
function getAnnotate(self: PyFunction): Value {
  return makeAnnotate(self) ? orNone(self.annotate) : 0;
}

@setter("__annotate__")
function setAnnotate(self: PyFunction, value: Value): Status {
  if (!value) return raise(TypeError, "__annotate__ cannot be deleted");
  if (!checkAnnotate(value)) return false;
  replaceValueAt(changetype<usize>(self) + offsetof<PyFunction>("annotate"), value);
  return value == None || setField(self, offsetof<PyFunction>("annotations"), 0);
}

@getter("__annotations__")
function getAnnotations(self: PyFunction): Deferred {
  if (self.annotations) return retain(valueOf(self.annotations));
  using annotations = wait(makeAnnotate(self) ? startAnnotating(self.annotate) : 0);
  if (annotations) setField(self, offsetof<PyFunction>("annotations"), annotations);
  return annotations;
}

@setter("__annotations__")
function setAnnotations(self: PyFunction, value: Value): Status {
  if (!setChecked(self, offsetof<PyFunction>("annotations"), "__annotations__", value, dictType, true)) return false;
  clearValueAt(changetype<usize>(self) + offsetof<PyFunction>("annotate"));
  return true;
}

@getter("__code__")
function getCode(self: PyFunction): Value {
  return self.code.value;
}

@setter("__code__")
function setCode(self: PyFunction, value: Value): Status {
  if (!hasType(value, codeType)) return raise(TypeError, "__code__ must be set to a code object");
  const code = cast<PyCode>(value);
  if (code.freeCount != self.code.freeCount) {
    return raise(
      ValueError,
      `${self.name}() requires a code object with ${self.code.freeCount} free vars, not ${code.freeCount}`,
    );
  }
  const changesKind =
    (code.flags ^ self.code.flags) & (CodeFlag.Generator | CodeFlag.Coroutine | CodeFlag.AsyncGenerator);
  const complaint =
    "Assigning a code object of non-matching type is deprecated (e.g., from a generator to a plain function)";
  if (changesKind && !warn(DeprecationWarning, complaint)) return false;
  if (!self.retiredCode) self.retiredCode = newList();
  const retired = self.retiredCode;
  if (!retired) return false;
  if (!containsIdentical(retired.items, retired.length, self.code.value) && !listAppend(retired, self.code.value))
    return false;
  return setField(self, offsetof<PyFunction>("code"), value);
}

function checkClosure(code: PyCode, closure: Value): Status {
  if (closure == None && code.freeCount) return raise(TypeError, "arg 5 (closure) must be tuple");
  if (closure == None) return true;
  if (!isTuple(closure)) return raise(TypeError, "arg 5 (closure) must be None or tuple");
  const cells = cast<PyTuple>(closure);
  if (cells.length != code.freeCount) {
    return raise(ValueError, `${code.name} requires closure of length ${code.freeCount}, not ${cells.length}`);
  }
  for (let index = 0; index < cells.length; index++) {
    const cell = cells.items[index];
    if (!hasType(cell, cellType)) return raise(TypeError, `arg 5 (closure) expected cell, found ${typeName(cell)}`);
  }
  return true;
}

@slot(Slot.Construct, functionType)
@keywords
function construct(
  type: PyType,
  code: PyCode,
  globals: PyDict,
  name: Value = None,
  argdefs: Value = None,
  closure: Value = None,
  kwdefaults: Value = None,
): PyFunction | null {
  if (name != None && !isStr(name)) return raise(TypeError, "arg 3 (name) must be None or string");
  if (argdefs != None && !isTuple(argdefs)) return raise(TypeError, "arg 4 (defaults) must be None or tuple");
  if (kwdefaults != None && !isDict(kwdefaults)) return raise(TypeError, "arg 6 (kwdefaults) must be None or dict");
  const made = checkClosure(code, closure) ? newFunction(code, globals) : null;
  if (!made) return null;
  if (name != None) setName(made, name);
  setDefaults(made, argdefs);
  setKeywordDefaults(made, kwdefaults);
  setField(made, offsetof<PyFunction>("closure"), closure);
  return made;
}

@slot(Slot.Repr)
function represent(self: PyFunction): PyStr | null {
  return finishWithAddress(newBuilder().add("<function ").add(self.qualifiedName), self.value);
}
