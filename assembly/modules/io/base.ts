// The base of all streams. Its methods know nothing of the stream, and work through the others.

import { spendFuel } from "../../eval/fuel";
import { Owned, release, retain, Value } from "../../heap/references";
import { bufferedRandomType, bufferedReaderType, bufferedWriterType, isExactBuffered } from "./buffered";
import { bytesIoType, PyBytesIo } from "./bytes-io";
import { fileIoType, PyFileIo } from "./file";
import { PyLayer } from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { PyStringIo, stringIoType, writeToStringIo } from "./string-io";
import {
  callStream,
  finishCleanUp,
  isNativeStream,
  lineLengthIn,
  ReadLimit,
  startCallStream,
  Whence,
  withinLimit,
} from "./support";
import { startWriteText } from "./text-write";
import { PyTextWrapper, textWrapperType } from "./text";
import { getAttribute, getOptionalAttribute, startGetOptionalAttribute, succeeded } from "../../object/attributes";
import { startCall, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { char, Deferred, defineType, Raised, Status, Truth } from "../../object/declarations";
import { errorOccurred, raise, swallowError, takeError } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { asTruth } from "../../object/operators";
import { lengthOf } from "../../object/protocols";
import { getInstanceAttribute, instanceDict, PyInstance, setInstanceAttribute } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { isInstance, objectType, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  False,
  hasType,
  Keywords,
  None,
  tagInt,
  True,
  typeName,
  typeOf,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { isBytes, PyBytes } from "../../types/bytes/bytes";
import { InterruptedError, OSError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { listAppend, newList, startListOf } from "../../types/list/list";
import { isStr, PyStr, strType } from "../../types/str/string";

/** It adds nothing to the layout, so that a class can mix it with any other base. */
@unmanaged
export class PyStream extends PyInstance {}

/** The base of all streams. */
export const ioBaseType = defineType<PyStream>(
  "_io._IOBase",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
);

@slot(Slot.Construct, ioBaseType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyStream | null {
  return newInstance<PyStream>(type);
}

export function raiseClosedStream(): Raised {
  return raise(ValueError, "I/O operation on closed file.");
}

/** What `closed` would say, or -1 if only Python can tell. */
export function knownClosedness(stream: Value): i32 {
  let type = typeOf(stream);
  if (type == textWrapperType && cast<PyLayer>(stream).isReady) {
    stream = cast<PyLayer>(stream).inner;
    type = typeOf(stream);
  }
  if (isExactBuffered(type) && cast<PyLayer>(stream).isReady) {
    stream = cast<PyLayer>(stream).inner;
    type = typeOf(stream);
  }
  if (type == fileIoType) return <i32>!cast<PyFileIo>(stream).isOpen;
  return type == bytesIoType ? <i32>cast<PyBytesIo>(stream).isClosed : -1;
}

export function isStreamClosed(stream: Value): Truth {
  const known = knownClosedness(stream);
  if (known >= 0) return known;
  using held: Value = retain(stream);
  return asTruth(getAttribute(held, "closed"));
}

@method("_checkClosed")
function checkStreamOpen(self: PyStream): Status {
  const answer = getOptionalAttribute(self.value, "closed");
  const isClosed = answer == ABSENT ? 0 : asTruth(answer);
  if (isClosed > 0) return raiseClosedStream();
  return !isClosed;
}

/** Fails unless the stream says that it is readable, writable or seekable. */
export function requireAbility(stream: Value, ability: PyStr): Status {
  using answer = callStream(stream, ability);
  if (answer && answer != True) return raiseUnsupportedOperation(`File or stream is not ${ability}.`);
  return answer != 0;
}

@method("_checkReadable")
function checkReadable(self: PyStream): Value {
  return requireAbility(self.value, "readable") ? True : 0;
}

@method("_checkWritable")
function checkWritable(self: PyStream): Value {
  return requireAbility(self.value, "writable") ? True : 0;
}

@method("_checkSeekable")
function checkSeekable(self: PyStream): Value {
  return requireAbility(self.value, "seekable") ? True : 0;
}

/** Whether the stream has been closed. */
@getter
function closed(self: PyStream): bool {
  return getInstanceAttribute(self.value, "__IOBase_closed") != 0;
}

@getter("__dict__")
function attributes(self: PyStream): Value {
  return valueOf(instanceDict(self.value));
}

/** Move to an offset from the start, the current position or the end, and return the new position. */
@method
function seek(self: PyStream, offset: Value, whence: i32 = 0): Raised {
  return raiseUnsupportedOperation("seek");
}

/** Return the current position. */
@method
function tell(self: PyStream): Deferred {
  return startCallMethod(self.value, "seek", tagInt(0), tagInt(Whence.Current));
}

/** Change the stream's size, by default to the current position. */
@method
function truncate(self: PyStream, size: Value = None): Raised {
  return raiseUnsupportedOperation("truncate");
}

/** Write out whatever is held back. */
@method
function flush(self: PyStream): Status {
  const isClosedFile = isInstance(self.value, fileIoType) && !cast<PyFileIo>(self.value).isOpen;
  if (isClosedFile || closed(self)) return raiseClosedStream();
  return true;
}

/** Flush and close the stream. Closing it again does nothing. */
@method("close")
export function closeStream(self: PyStream): Status {
  if (closed(self)) return true;
  release(callStream(self.value, "flush"));
  const error = takeError();
  setInstanceAttribute(self.value, "__IOBase_closed", True);
  return finishCleanUp(error);
}

/** Return whether the stream can do this. */
@method("seekable", "readable", "writable")
function hasAbility(self: PyStream): bool {
  return false;
}

/** Return the file descriptor under the stream. */
@method
function fileno(self: PyStream): Raised {
  return raiseUnsupportedOperation("fileno");
}

/** Return whether the stream is a terminal. */
@method
function isatty(self: PyStream): Value {
  return checkStreamOpen(self) ? False : 0;
}

@slot(Slot.Iterate, ioBaseType, bufferedReaderType, bufferedRandomType, textWrapperType, stringIoType)
@method("__enter__")
function enter(self: PyStream): Value {
  return checkStreamOpen(self) ? self.value : 0;
}

@method("__exit__")
function exit(self: PyStream, args: Vector, _count: i32): Deferred {
  return startCallMethod(self.value, "close");
}

/** How many bytes can be read without passing the end of the line, as far as `peek` shows. */
function startPeekLine(peek: Value): Deferred {
  if (peek == ABSENT) return tagInt(1);
  using ahead = wait(startCall(peek, tagInt(1)));
  if (!ahead) return swallowError(InterruptedError) ? tagInt(1) : 0;
  if (!isBytes(ahead)) return raise(OSError, `peek() should have returned a bytes object, not '${typeName(ahead)}'`);
  const bytes = cast<PyBytes>(ahead);
  const length = lineLengthIn(bytes.data, bytes.length);
  return tagInt(length < 0 ? max(bytes.length, 1) : length);
}

/** Read one line, of at most `size` bytes. */
@method
function readline(self: PyStream, size: ReadLimit = -1): Deferred {
  using peek = wait(startGetOptionalAttribute(self.value, "peek"));
  if (!peek) return 0;
  using line: BytesBuilder = newBytesBuilder();
  while (<i64>line.length != size) {
    const ahead = wait(startPeekLine(peek));
    if (!ahead || !spendFuel(1)) return 0;
    const count: i32 = withinLimit(<i32>untagInt(ahead), size < 0 ? size : size - line.length);
    using piece = wait(startCallStream(self.value, "read", tagInt(count)));
    if (!piece) return 0;
    if (!isBytes(piece)) return raise(OSError, `read() should have returned a bytes object, not '${typeName(piece)}'`);
    const bytes = cast<PyBytes>(piece);
    line.addBytes(bytes.data, bytes.length);
    if (errorOccurred()) return 0;
    if (!bytes.length || bytes.at(bytes.length - 1) == char("\n") || (size >= 0 && <i64>line.length > size)) break;
  }
  return valueOf(line.take());
}

/** A line as the result of `__next__`: ABSENT if it is empty. It consumes the line. */
export function lineOrEnd(line: Owned): Owned {
  const length = !line ? -1 : hasType(line, strType) ? <i64>cast<PyStr>(line).length : lengthOf(line);
  if (length > 0) return line;
  release(line);
  return length ? 0 : ABSENT;
}

@slot(Slot.Next)
function startNextLine(self: PyStream): Deferred {
  const line = wait(startCallMethod(self.value, "readline"));
  return lineOrEnd(line);
}

/** Return a list of lines, stopping once their total size passes `hint`. */
@method
function readlines(self: PyStream, hint: ReadLimit = -1): Deferred {
  if (hint <= 0) return startListOf(self.value);
  using lines = newList();
  if (!lines) return 0;
  using iterator = wait(startIterate(self.value));
  if (!iterator) return 0;
  while (hint >= 0) {
    using line = wait(startNext(iterator));
    if (line == ABSENT) break;
    const length = line && listAppend(lines, line) ? lengthOf(line) : -1;
    if (length < 0) return 0;
    hint -= length;
  }
  return lines.value;
}

/** Write each item of an iterable. No line endings are added. */
@method("writelines", ioBaseType, bytesIoType)
function writelines(self: PyStream, lines: Value): Deferred {
  if (!checkStreamOpen(self)) return 0;
  using iterator = wait(startIterate(lines));
  while (iterator) {
    using line = wait(startNext(iterator));
    if (!line || line == ABSENT) return line ? None : 0;
    const written = wait(startWriteTo(self.value, line));
    if (!succeeded(written)) return 0;
  }
  return 0;
}

/** `stream.write(data)`. */
export function startWriteTo(stream: Value, data: Value): Deferred {
  if (isStr(data) && isNativeStream(stream, textWrapperType, "write")) {
    return startWriteText(cast<PyTextWrapper>(stream), cast<PyStr>(data));
  }
  if (isNativeStream(stream, stringIoType, "write")) return writeToStringIo(cast<PyStringIo>(stream), data);
  return startCallStream(stream, "write", data);
}

@method("__getstate__", fileIoType, bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function refusePickling(self: PyStream): Raised {
  return raise(TypeError, `cannot pickle '${self.type.name}' instances`);
}

/** Reduce a subclass that has a state of its own. The old protocols' way would wrap the stream in a second one. */
@method("__reduce_ex__", fileIoType, bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function reduceStream(self: PyStream, protocol: i32): Deferred {
  return startCallMethod(objectType.value, "__reduce_ex__", self.value, tagInt(max(protocol, 2)));
}
