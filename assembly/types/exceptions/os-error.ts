// OSError, which picks a subclass by its error number.

import { thread } from "../../eval/thread";
import { Owned, release, retain, Value } from "../../heap/references";
import { hasIndex, toIndexOr } from "../../object/conversions";
import { Deferred, Raised, Status } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, raiseException } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { instanceDict } from "../../object/shapes";
import { Slot, startSlot } from "../../object/slots";
import { PyType } from "../../object/type";
import { cast, Keywords, None, orNone, tagInt, valueOf, Vector } from "../../object/value";
import { callHost } from "../../system/host";
import {
  AttributeError,
  BaseException,
  BlockingIOError,
  BrokenPipeError,
  ChildProcessError,
  ConnectionAbortedError,
  ConnectionRefusedError,
  ConnectionResetError,
  FileExistsError,
  FileNotFoundError,
  InterruptedError,
  IsADirectoryError,
  NotADirectoryError,
  OSError,
  PermissionError,
  ProcessLookupError,
  TimeoutError,
  TypeError,
  ValueError,
} from "./hierarchy";
import { PyOSError } from "./structs";
import { isFloat } from "../float/float";
import { intFitsInt64, intToInt64, isInt, newInt } from "../int/int";
import { newBuilder } from "../str/builder";
import { emptyTuple, PyTuple, tupleFrom, tupleOf } from "../tuple/tuple";

/** By Linux's numbers. */
function subclassFor(errorNumber: i64): PyType {
  if (errorNumber == 1 || errorNumber == 13) return PermissionError;
  if (errorNumber == 2) return FileNotFoundError;
  if (errorNumber == 3) return ProcessLookupError;
  if (errorNumber == 4) return InterruptedError;
  if (errorNumber == 10) return ChildProcessError;
  if (errorNumber == 11 || errorNumber == 114 || errorNumber == 115) return BlockingIOError;
  if (errorNumber == 17) return FileExistsError;
  if (errorNumber == 20) return NotADirectoryError;
  if (errorNumber == 21) return IsADirectoryError;
  if (errorNumber == 32 || errorNumber == 108) return BrokenPipeError;
  if (errorNumber == 103) return ConnectionAbortedError;
  if (errorNumber == 104) return ConnectionResetError;
  if (errorNumber == 110) return TimeoutError;
  return errorNumber == 111 ? ConnectionRefusedError : OSError;
}

/** A subclass with its own `__init__` and no `__new__` may take other arguments, so they are left to `__init__`. */
function isFilledByInitializer(type: PyType): bool {
  return (
    type.slot(Slot.Initialize) != OSError.slot(Slot.Initialize) &&
    type.slot(Slot.Construct) == OSError.slot(Slot.Construct)
  );
}

function hasErrorNumber(count: i32): bool {
  return count >= 2 && count <= 5;
}

/** For a field that holds `old`. */
function replaced(old: Owned, value: Value): Owned {
  retain(value);
  release(old);
  return value;
}

function fill(self: PyOSError, args: Vector, count: i32, keywords: Keywords): Status {
  if (keywords) return raise(TypeError, `${self.type.fullName}() takes no keyword arguments`);
  let kept = count;
  if (hasErrorNumber(count)) {
    self.errorNumber = replaced(self.errorNumber, args[0]);
    self.description = replaced(self.description, args[1]);
    const filename = count > 2 ? args[2] : None;
    if (self.type == BlockingIOError && (hasIndex(filename) || isFloat(filename))) {
      if (!setCharactersWritten(self, filename)) return false;
    } else if (filename != None) {
      self.filename = replaced(self.filename, filename);
      if (count == 5 && args[4] != None) self.filename2 = replaced(self.filename2, args[4]);
      kept = 2;
    }
  }
  const stored = tupleFrom(args, kept);
  if (!stored) return false;
  release(self.args);
  self.args = stored;
  return true;
}

@slot(Slot.Construct, OSError)
function constructOSError(type: PyType, args: Vector, count: i32, keywords: Keywords): PyOSError | null {
  if (type == OSError && hasErrorNumber(count) && isInt(args[0]) && intFitsInt64(args[0])) {
    type = subclassFor(intToInt64(args[0]));
  }
  using self = newInstance<PyOSError>(type);
  if (!self) return null;
  self.args = retain(emptyTuple);
  if (!isFilledByInitializer(type) && !fill(self, args, count, keywords)) return null;
  return self;
}

@slot(Slot.Initialize, OSError)
function initializeOSError(self: PyOSError, args: Vector, count: i32, keywords: Keywords): Status {
  return !isFilledByInitializer(self.type) || fill(self, args, count, keywords);
}

@slot(Slot.Str, OSError)
function describeOSError(self: PyOSError): Deferred {
  // Showing one field can run code that replaces another.
  using number: Value = retain(orNone(self.errorNumber));
  using description: Value = retain(orNone(self.description));
  using filename: Value = retain(self.filename);
  using filename2: Value = retain(self.filename2);
  if (!filename && !(self.errorNumber && self.description)) {
    return startSlot(BaseException.slot(Slot.Str), Slot.Str, self.value);
  }
  const text = newBuilder().add("[Errno ").addStr(number).add("] ").addStr(description);
  if (filename) text.add(": ").addRepr(filename);
  if (filename && filename2) text.add(" -> ").addRepr(filename2);
  return valueOf(text.finish());
}

/** Return what pickle needs to make the exception again. */
@method("__reduce__", OSError)
function reduceOSError(self: PyOSError): PyTuple | null {
  const items = self.args.items;
  using args: PyTuple | null =
    self.args.length == 2 && self.filename
      ? tupleOf(items[0], items[1], self.filename, self.filename2 ? None : 0, self.filename2)
      : retain(self.args);
  const dict = args ? instanceDict(self.value) : null;
  if (!args || !dict) return null;
  return tupleOf(self.type.value, args.value, dict.length ? dict.value : 0);
}

@getter("characters_written", OSError)
function getCharactersWritten(self: PyOSError): Value {
  if (!self.charactersWritten) return raise(AttributeError, "characters_written");
  return self.charactersWritten;
}

@setter("characters_written", OSError)
function setCharactersWritten(self: PyOSError, value: Value): Status {
  if (!value && !self.charactersWritten) return raise(AttributeError, "characters_written");
  const count = value ? toIndexOr(value, ValueError) : -1;
  if (errorOccurred()) return false;
  release(self.charactersWritten);
  self.charactersWritten = count == -1 ? 0 : newInt(count);
  return !errorOccurred();
}

/** Names the files in the OSError that is being raised, if that is what it is. */
export function addFilenames(filename: Value, filename2: Value = 0): Raised {
  if (!errorMatches(OSError)) return 0;
  const error = changetype<PyOSError>(thread.exception);
  error.filename = replaced(error.filename, filename);
  error.filename2 = replaced(error.filename2, filename2);
  return 0;
}

/** Raises what a system call's error number, of either sign, stands for. An exception that is already set stays. */
export function raiseOSError(wasiErrno: i32, filename: Value = 0, filename2: Value = 0): Raised {
  if (errorOccurred()) return 0;
  using details = callHost("describeError", tagInt(abs(wasiErrno)));
  if (!details) return 0;
  raiseException(constructOSError(OSError, cast<PyTuple>(details).items, 2, null));
  return addFilenames(filename, filename2);
}
