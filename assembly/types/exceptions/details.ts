// The exceptions that keep more than their arguments, apart from groups, OSError and the Unicode errors.

import { release, retain, Value } from "../../heap/references";
import { keywordCountOf } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, Deferred, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startRepr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { raiseUnexpectedKeyword } from "../../object/suggestions";
import { ABSENT, cast, hasType, isSmallInt, Keywords, None, orNone, untagInt, Vector } from "../../object/value";
import { dictSet, newDict, PyDict } from "../dict/dict";
import { copyDict } from "../dict/update";
import { exceptionState, rejectExceptionKeywords, setExceptionArguments, startDescribeException } from "./base";
import { ImportError, KeyError, NameError, SyntaxError, TypeError } from "./hierarchy";
import {
  PyAttributeError,
  PyException,
  PyImportError,
  PyNameError,
  PyStopIteration,
  PySyntaxError,
  PySystemExit,
} from "./structs";
import { itemCountOf, itemsOf, startTupleOf } from "../list/list";
import { newBuilder } from "../str/builder";
import { equalStrings, isStr, PyStr, strType } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

/** The fields of an exception are values side by side. */
function fieldAt<T>(exception: T, offset: usize): Vector {
  return changetype<Vector>(changetype<usize>(exception) + offset);
}

function assign(fields: Vector, index: i32, value: Value): void {
  const old = fields[index];
  fields[index] = retain(value);
  release(old);
}

/** Stores keyword arguments in the fields that `names` lists in order. */
function assignKeywords(
  owner: PyStr,
  fields: Vector,
  names: PyTuple | null,
  keywords: Keywords,
  values: Vector,
): Status {
  using allowed = names;
  if (!allowed) return false;
  for (let index = 0; index < allowed.length; index++) assign(fields, index, 0);
  for (let position = 0; position < keywordCountOf(keywords); position++) {
    const keyword = cast<PyStr>(keywords!.items[position]);
    let index = 0;
    while (index < allowed.length && !equalStrings(keyword, cast<PyStr>(allowed.items[index]))) index++;
    if (index == allowed.length) return raiseUnexpectedKeyword(owner, keyword, allowed.items, allowed.length);
    assign(fields, index, values[position]);
  }
  return true;
}

@slot(Slot.Initialize)
function initializeStop(self: PyStopIteration, args: Vector, count: i32, keywords: Keywords): Status {
  if (!rejectExceptionKeywords(self, keywords)) return false;
  assign(fieldAt(self, offsetof<PyStopIteration>("result")), 0, count ? args[0] : None);
  return setExceptionArguments(self, args, count);
}

@slot(Slot.Initialize)
function initializeExit(self: PySystemExit, args: Vector, count: i32, keywords: Keywords): Status {
  if (!rejectExceptionKeywords(self, keywords) || !setExceptionArguments(self, args, count)) return false;
  if (count) assign(fieldAt(self, offsetof<PySystemExit>("code")), 0, count == 1 ? args[0] : self.args.value);
  return true;
}

@slot(Slot.Str, KeyError)
function describeKeyError(self: PyException): Deferred {
  using args: PyTuple = retain(self.args);
  return args.length == 1 ? startRepr(args.items[0]) : startDescribeException(self);
}

@slot(Slot.Initialize, NameError)
function initializeNameError(self: PyNameError, args: Vector, count: i32, keywords: Keywords): Status {
  const fields = fieldAt(self, offsetof<PyNameError>("name"));
  return (
    setExceptionArguments(self, args, count) &&
    assignKeywords("NameError", fields, tupleOf("name".value), keywords, args.skip(count))
  );
}

@slot(Slot.Initialize)
function initializeAttributeError(self: PyAttributeError, args: Vector, count: i32, keywords: Keywords): Status {
  const fields = fieldAt(self, offsetof<PyAttributeError>("name"));
  if (!setExceptionArguments(self, args, count)) return false;
  return assignKeywords("AttributeError", fields, tupleOf("name".value, "obj".value), keywords, args.skip(count));
}

/** A copy of the instance's dict. */
function copyState(exception: PyException): PyDict | null {
  const state = exceptionState(exception);
  return state == ABSENT ? newDict() : state ? copyDict(cast<PyDict>(state)) : null;
}

function addState(state: PyDict, name: PyStr, value: Value): Status {
  return !value || dictSet(state, name.value, value);
}

/** Return the attributes to pickle. `obj` is left out, as it often cannot be pickled. */
@method("__getstate__")
function getAttributeErrorState(self: PyAttributeError): PyDict | null {
  using state = copyState(self);
  if (!state || !addState(state, "name", self.name) || !addState(state, "args", self.args.value)) return null;
  return state;
}

/** Return what pickle needs to make the exception again. */
@method("__reduce__")
function reduceAttributeError(self: PyAttributeError): PyTuple | null {
  using state = getAttributeErrorState(self);
  return state ? tupleOf(self.type.value, self.args.value, state.value) : null;
}

@slot(Slot.Initialize, ImportError)
function initializeImportError(self: PyImportError, args: Vector, count: i32, keywords: Keywords): Status {
  const fields = fieldAt(self, offsetof<PyImportError>("message"));
  if (!setExceptionArguments(self, args, count)) return false;
  assign(fields, 0, count == 1 ? args[0] : 0);
  const names = tupleOf("name".value, "path".value, "name_from".value);
  return assignKeywords("ImportError", fields.skip(1), names, keywords, args.skip(count));
}

@slot(Slot.Str, ImportError)
function describeImportError(self: PyImportError): Deferred {
  return hasType(self.message, strType) ? retain(self.message) : startDescribeException(self);
}

/** Return what pickle needs to make the exception again. */
@method("__reduce__", ImportError)
function reduceImportError(self: PyImportError): PyTuple | null {
  using state = copyState(self);
  if (!state || !addState(state, "name", self.name) || !addState(state, "path", self.path)) return null;
  if (!addState(state, "name_from", self.nameFrom)) return null;
  return tupleOf(self.type.value, self.args.value, state.length ? state.value : 0);
}

@slot(Slot.Initialize, SyntaxError)
function initializeSyntaxError(self: PySyntaxError, args: Vector, count: i32, keywords: Keywords): Status {
  if (!rejectExceptionKeywords(self, keywords) || !setExceptionArguments(self, args, count)) return false;
  const fields = fieldAt(self, offsetof<PySyntaxError>("message"));
  if (count) assign(fields, 0, args[0]);
  if (count != 2) return true;
  using details = settle(startTupleOf(args[1]));
  if (!details) return false;
  const length = itemCountOf(details);
  if (length < 4) return raise(TypeError, `function takes at least 4 arguments (${length} given)`);
  if (length > 7) return raise(TypeError, `function takes at most 7 arguments (${length} given)`);
  if (length == 5) return raise(TypeError, "end_offset must be provided when end_lineno is provided");
  for (let index = 0; index < 6; index++) assign(fields, index + 1, index < length ? itemsOf(details)[index] : 0);
  assign(fieldAt(self, offsetof<PySyntaxError>("metadata")), 0, length == 7 ? itemsOf(details)[6] : 0);
  return true;
}

@slot(Slot.Str, SyntaxError)
function describeSyntaxError(self: PySyntaxError): PyStr | null {
  using message = retain(orNone(self.message));
  const text = newBuilder().addStr(message);
  const hasLine = isSmallInt(self.line);
  const hasFile = isStr(self.filename);
  if (!hasLine && !hasFile) return text.finish();
  text.add(" (");
  if (hasFile) {
    const path = cast<PyStr>(self.filename);
    let start = path.length;
    while (start && path.at(start - 1) != char("/")) start--;
    text.addSlice(path, start, path.length).add(hasLine ? ", " : "");
  }
  if (hasLine) text.add("line ").addInteger(untagInt(self.line));
  return text.add(")").finish();
}
