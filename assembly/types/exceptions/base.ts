// BaseException's methods, which every exception inherits.

import { PyTraceback, tracebackType } from "../../eval/transfer";
import { clearObjectAt, release, retain, Value } from "../../heap/references";
import { getOptionalAttribute, setAttribute, toAttributeName } from "../../object/attributes";
import { settle } from "../../object/continuation";
import { Deferred, Raised, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { startStr } from "../../object/protocols";
import { dictionaryShape, instanceDict } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, cast, hasType, Keywords, None, orNone, valueOf, Vector } from "../../object/value";
import { isDict, PyDict } from "../dict/dict";
import { BaseException, TypeError } from "./hierarchy";
import { isException, PyException } from "./structs";
import { isList, itemCountOf, itemsOf, listAppend, newList, PyList, startTupleOf } from "../list/list";
import { PyStr } from "../str/string";
import { equalBytes } from "../text/characters";
import { PyTuple, tupleFrom, tupleOf } from "../tuple/tuple";

export function setExceptionArguments(exception: PyException, args: Vector, count: i32): Status {
  const tuple = tupleFrom(args, count);
  if (!tuple) return false;
  release(exception.args);
  exception.args = tuple;
  return true;
}

export function rejectExceptionKeywords(exception: PyException, keywords: Keywords): Status {
  if (keywords) return raise(TypeError, `${exception.type.fullName}() takes no keyword arguments`);
  return true;
}

@slot(Slot.Construct, BaseException)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyException | null {
  using exception = newInstance<PyException>(type);
  if (!exception || !setExceptionArguments(exception, args, count)) return null;
  return exception;
}

@slot(Slot.Initialize)
function initialize(self: PyException, args: Vector, count: i32, keywords: Keywords): Status {
  if (!rejectExceptionKeywords(self, keywords)) return false;
  // Nearly always, `__new__` has just stored the same arguments.
  const isSame = self.args.length == count && equalBytes(self.args.items.address, args.address, count << 3);
  return isSame || setExceptionArguments(self, args, count);
}

@slot(Slot.Str)
export function startDescribeException(self: PyException): Deferred {
  using args: PyTuple = retain(self.args);
  if (!args.length) return "".value;
  return startStr(args.length == 1 ? args.items[0] : args.value);
}

@slot(Slot.Repr)
function represent(self: PyException): PyStr | null {
  using args = retain(self.args);
  if (args.length == 1) return `${self.type.name}(${showRepr(args.items[0])})`;
  return `${self.type.name}${showRepr(args.value)}`;
}

@getter("args")
function getArguments(self: PyException): Value {
  return self.args.value;
}

function refuseDeletion(name: PyStr): Raised {
  return raise(TypeError, `${name} may not be deleted`);
}

@setter("args")
function setArguments(self: PyException, value: Value): Status {
  if (!value) return refuseDeletion("args");
  using tuple = settle(startTupleOf(value));
  return tuple != 0 && setExceptionArguments(self, itemsOf(tuple), itemCountOf(tuple));
}

@getter("__traceback__")
function getTraceback(self: PyException): Value {
  return orNone(self.traceback);
}

@setter("__traceback__")
export function setTraceback(self: PyException, value: Value): Status {
  if (!value) return refuseDeletion("__traceback__");
  if (value != None && !hasType(value, tracebackType))
    return raise(TypeError, "__traceback__ must be a traceback or None");
  const old = self.traceback;
  self.traceback = value == None ? null : retain(cast<PyTraceback>(value));
  release(old);
  return true;
}

function setLink(field: usize, value: Value, name: PyStr): Status {
  if (!value) return raise(TypeError, `__${name}__ may not be deleted`);
  if (value != None && !isException(value)) {
    return raise(TypeError, `exception ${name} must be None or derive from BaseException`);
  }
  retain(value);
  clearObjectAt(field);
  store<usize>(field, value == None ? 0 : <usize>value);
  return true;
}

@getter("__context__")
function getContext(self: PyException): Value {
  return orNone(self.context);
}

@setter("__context__")
function assignContext(self: PyException, value: Value): Status {
  if (value && isException(value)) cast<PyException>(value).hasBeenContext = true;
  return setLink(changetype<usize>(self) + offsetof<PyException>("context"), value, "context");
}

@getter("__cause__")
function getCause(self: PyException): Value {
  return orNone(self.cause);
}

@setter("__cause__")
function assignCause(self: PyException, value: Value): Status {
  if (!setLink(changetype<usize>(self) + offsetof<PyException>("cause"), value, "cause")) return false;
  self.suppressesContext = true;
  return true;
}

/** Set `__traceback__`, and return the exception. */
@method
function withTraceback(self: PyException, tb: Value): Value {
  return setTraceback(self, tb) ? self.value : 0;
}

/** Add a line to be shown after the exception's message. */
@method
function addNote(self: PyException, note: PyStr): Status {
  using notes = getOptionalAttribute(self.value, "__notes__");
  if (notes == ABSENT) {
    using list = newList();
    return list != null && listAppend(list, note.value) && setAttribute(self.value, "__notes__", list.value);
  }
  if (notes && !isList(notes)) return raise(TypeError, "Cannot add note: __notes__ is not a list");
  return notes != 0 && listAppend(cast<PyList>(notes), note.value);
}

/** The instance's dict if it has any attributes, borrowed, or else ABSENT. */
export function exceptionState(exception: PyException): Value {
  if (exception.shape != dictionaryShape && !exception.shape.length) return ABSENT;
  const dict = instanceDict(exception.value);
  return dict && !dict.length ? ABSENT : valueOf(dict);
}

/** Return what pickle needs to make the exception again. */
@method("__reduce__")
function reduce(self: PyException): PyTuple | null {
  const state = exceptionState(self);
  return state ? tupleOf(self.type.value, self.args.value, state == ABSENT ? 0 : state) : null;
}

/** Set attributes from a dict. */
@method("__setstate__")
function setState(self: PyException, state: Value): Status {
  if (state == None) return true;
  if (!isDict(state)) return raise(TypeError, "state is not a dictionary");
  const dict = cast<PyDict>(state);
  for (let position = 0; position < dict.used; position++) {
    if (!dict.entry(position).key) continue;
    using value = retain(dict.entry(position).value);
    using name = toAttributeName(dict.entry(position).key);
    if (!name || !setAttribute(self.value, name, value)) return false;
  }
  return true;
}
