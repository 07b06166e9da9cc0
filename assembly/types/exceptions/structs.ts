// The layouts of exceptions. A field of 0 reads as None.

import { PyTraceback } from "../../eval/transfer";
import { Own, Owned, Value } from "../../heap/references";
import { PyInstance } from "../../object/shapes";
import { hasTypeFlag, isType, PyType, TypeFlag } from "../../object/type";
import { cast } from "../../object/value";
import {
  BaseException,
  BaseExceptionGroup,
  UnicodeDecodeError,
  UnicodeEncodeError,
  UnicodeTranslateError,
} from "./hierarchy";
import { PyStr } from "../str/string";
import { PyTuple } from "../tuple/tuple";

//  0 refcount | 4 type | 8 shape | 12 values | 16 args | 20 traceback | 24 context | 28 cause | 32 suppressesContext
// | 33 hasBeenContext
@unmanaged
export class PyException extends PyInstance {
  args: Own<PyTuple>;
  traceback: Own<PyTraceback | null>;
  context: Own<PyException | null>;
  cause: Own<PyException | null>;
  @mutableMember(BaseException, "__suppress_context__")
  suppressesContext: bool;
  /** Until then it is in no chain of contexts, which can be too long to search at every raise. */
  hasBeenContext: bool;
}

@inline
export function isException(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Exception);
}

@inline
export function isExceptionClass(value: Value): bool {
  return isType(value) && cast<PyType>(value).has(TypeFlag.Exception);
}

@unmanaged
export class PyStopIteration extends PyException {
  @mutableMember("value")
  result: Owned;
}

@unmanaged
export class PySystemExit extends PyException {
  @mutableMember
  code: Owned;
}

@unmanaged
export class PyAttributeError extends PyException {
  @mutableMember
  name: Owned;
  @mutableMember("obj")
  object: Owned;
}

@unmanaged
export class PyNameError extends PyException {
  @mutableMember
  name: Owned;
}

@unmanaged
export class PyImportError extends PyException {
  @mutableMember("msg")
  message: Owned;
  @mutableMember
  name: Owned;
  @mutableMember
  path: Owned;
  @mutableMember
  nameFrom: Owned;
}

@unmanaged
export class PyOSError extends PyException {
  @mutableMember("errno")
  errorNumber: Owned;
  @mutableMember("strerror")
  description: Owned;
  @mutableMember
  filename: Owned;
  @mutableMember
  filename2: Owned;
  charactersWritten: Owned;
}

@unmanaged
export class PySyntaxError extends PyException {
  @mutableMember("msg")
  message: Owned;
  @mutableMember
  filename: Owned;
  @mutableMember("lineno")
  line: Owned;
  @mutableMember
  offset: Owned;
  @mutableMember
  text: Owned;
  @mutableMember("end_lineno")
  endLine: Owned;
  @mutableMember
  endOffset: Owned;
  @mutableMember
  printFileAndLine: Owned;
  @mutableMember("_metadata")
  metadata: Owned;
}

@unmanaged
export class PyUnicodeError extends PyException {
  @mutableMember(UnicodeDecodeError, UnicodeEncodeError, UnicodeTranslateError)
  encoding: Owned;
  @mutableMember(UnicodeDecodeError, UnicodeEncodeError, UnicodeTranslateError)
  object: Owned;
  @mutableMember(UnicodeDecodeError, UnicodeEncodeError, UnicodeTranslateError)
  reason: Owned;
  @mutableMember(UnicodeDecodeError, UnicodeEncodeError, UnicodeTranslateError)
  start: i64;
  @mutableMember(UnicodeDecodeError, UnicodeEncodeError, UnicodeTranslateError)
  end: i64;
}

@unmanaged
export class PyExceptionGroup extends PyException {
  @member(BaseExceptionGroup)
  message: Owned;
  @member(BaseExceptionGroup)
  exceptions: Owned;
  /** The repr that a sequence other than a list or a tuple had when it was given. */
  sequenceText: Own<PyStr | null>;
}
