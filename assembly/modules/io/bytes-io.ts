import { spendFuel } from "../../eval/fuel";
import { copyBytes, moveBytes } from "../../heap/bytes";
import { isFinalized } from "../../heap/finalizers";
import { Owned, release, retain, Value } from "../../heap/references";
import { bufferedIoBaseType } from "./abstract";
import { PyStream, raiseClosedStream } from "./base";
import {
  copyStreamAttributes,
  isStreamState,
  lineLengthIn,
  ReadLimit,
  restoreStreamAttributes,
  savedStreamPosition,
  toReadLimit,
  Whence,
  withinLimit,
} from "./support";
import { Index, toIndex } from "../../object/conversions";
import { defineType, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { ABSENT, boolValue, cast, hasType, None, True, typeName, valueOf } from "../../object/value";
import { acquireBytes, acquireWritableArgument, PyExporter } from "../../types/bytes/buffer";
import {
  byteArrayFrom,
  bytearrayType,
  checkResizable,
  newByteArray,
  PyByteArray,
  resizeGrowable,
} from "../../types/bytes/bytearray";
import { bytesFrom, bytesType, isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isInt, newInt } from "../../types/int/int";
import { listAppendOwned, newList, PyList } from "../../types/list/list";
import { newMemoryView, PyMemoryView } from "../../types/memoryview/memoryview";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

@unmanaged
export class PyBytesIo extends PyStream {
  /** 0 if empty. Bytes, shared with the script, until the first change; from then on a bytearray. */
  contents: Owned;
  position: i64;
  isClosed: bool;

  @inline
  get size(): i32 {
    return this.contents ? cast<PyExporter>(this.contents).length : 0;
  }

  @inline
  get data(): usize {
    return isBytes(this.contents) ? cast<PyBytes>(this.contents).data : cast<PyExporter>(this.contents).data;
  }

  /** How many bytes follow the position. */
  @inline
  get remaining(): i32 {
    return <i32>max<i64>(<i64>this.size - this.position, 0);
  }
}

/** A binary stream in memory. */
export const bytesIoType = defineType<PyBytesIo>("_io.BytesIO", TypeFlag.Base, bufferedIoBaseType);

@inline
function hasArray(self: PyBytesIo): bool {
  return self.contents != 0 && hasType(self.contents, bytearrayType);
}

function checkUnexported(self: PyBytesIo): Status {
  return !hasArray(self) || checkResizable(cast<PyByteArray>(self.contents));
}

function setContents(self: PyBytesIo, contents: Owned): void {
  release(self.contents);
  self.contents = contents;
}

/** The contents in the form that can be changed, borrowed. */
function writableContents(self: PyBytesIo): PyByteArray | null {
  if (self.isClosed) return raiseClosedStream();
  if (hasArray(self)) return cast<PyByteArray>(self.contents);
  const array = self.contents ? byteArrayFrom(self.data, self.size) : newByteArray(0);
  if (array) setContents(self, array.value);
  return array;
}

@slot(Slot.Initialize)
@keywords
@signature("initial_bytes=b''")
function initialize(self: PyBytesIo, initialBytes: Value = None): Status {
  if (!checkUnexported(self)) return false;
  const isShared = hasType(initialBytes, bytesType);
  setContents(self, isShared ? retain(initialBytes) : 0);
  self.position = 0;
  self.isClosed = false;
  const isDone = isShared || initialBytes == None || write(self, initialBytes) >= 0;
  self.position = 0;
  return isDone;
}

/** Write bytes, and return how many. */
@method
function write(self: PyBytesIo, b: Value): i32 {
  using view = acquireBytes(b);
  const array = view ? writableContents(self) : null;
  if (!view || !array || !checkResizable(array)) return -1;
  if (!view.length) return 0;
  const size = array.length;
  const end = self.position + view.length;
  if (end < 0) return raise(OverflowError, "new buffer size too large");
  if (end > <i64>size && !resizeGrowable(array, end)) return -1;
  const start = <i32>self.position;
  if (start > size) memory.fill(array.data + size, 0, start - size);
  copyBytes(array.data + start, view.data, view.length);
  self.position = end;
  return view.length;
}

function takeBytes(self: PyBytesIo, count: i32): PyBytes | null {
  if (self.isClosed) return raiseClosedStream();
  if (!count) return newBytes(0);
  const isWhole = count == self.size && !hasArray(self);
  const bytes = isWhole ? retain(cast<PyBytes>(self.contents)) : bytesFrom(self.data + <usize>self.position, count);
  if (bytes) self.position += count;
  return bytes;
}

/** Read up to `size` bytes, or to the end. */
@method("read", "read1")
function read(self: PyBytesIo, size: ReadLimit = -1): PyBytes | null {
  return takeBytes(self, withinLimit(self.remaining, size));
}

/** Read one line, of at most `size` bytes. */
@method
function readline(self: PyBytesIo, size: ReadLimit = -1): PyBytes | null {
  const limit = withinLimit(self.remaining, size);
  const length = limit ? lineLengthIn(self.data + <usize>self.position, limit) : 0;
  return takeBytes(self, length < 0 ? limit : length);
}

@slot(Slot.Next)
function next(self: PyBytesIo): Owned {
  return self.remaining || self.isClosed ? valueOf(readline(self)) : ABSENT;
}

/** Return a list of lines, stopping once their total size reaches `size`. */
@method
function readlines(self: PyBytesIo, size: Value = None): PyList | null {
  if (self.isClosed) return raiseClosedStream();
  if (size != None && !isInt(size)) return raise(TypeError, `integer argument expected, got '${typeName(size)}'`);
  const hint = size == None ? -1 : toIndex(size);
  using lines = errorOccurred() ? null : newList();
  const start = self.position;
  while (lines && self.remaining && (hint <= 0 || self.position - start < hint)) {
    if (!spendFuel(1)) return null;
    const line = readline(self);
    if (!line || !listAppendOwned(lines, line.value)) return null;
  }
  return lines;
}

/** Fill a buffer, and return the number of bytes. */
@method
function readinto(self: PyBytesIo, buffer: Value): i32 {
  using view = acquireWritableArgument(buffer, "readinto");
  return view ? readBytesIo(self, view.data, view.length) : -1;
}

export function readBytesIo(self: PyBytesIo, target: usize, size: i32): i32 {
  if (self.isClosed) return raiseClosedStream();
  const count = min(self.remaining, size);
  if (count) moveBytes(target, self.data + <usize>self.position, count);
  self.position += count;
  return count;
}

/** Return all the contents. */
@method
function getvalue(self: PyBytesIo): PyBytes | null {
  if (self.isClosed) return raiseClosedStream();
  if (!self.size) return newBytes(0);
  if (!hasArray(self)) return retain(cast<PyBytes>(self.contents));
  return bytesFrom(self.data, self.size);
}

/** Return a writable view of the contents. Their size is fixed while it lives. */
@method
function getbuffer(self: PyBytesIo): PyMemoryView | null {
  const array = writableContents(self);
  return array ? newMemoryView(array.value) : null;
}

/** Return the current position. */
@method
function tell(self: PyBytesIo): Owned {
  return self.isClosed ? raiseClosedStream() : newInt(self.position);
}

/** Move to an offset from the start, the current position or the end, and return the new position. */
@method
function seek(self: PyBytesIo, pos: Index, whence: i32 = 0): Owned {
  if (self.isClosed) return raiseClosedStream();
  if (pos < 0 && whence == Whence.Start) return raise(ValueError, `negative seek value ${pos}`);
  if (<u32>whence > 2) return raise(ValueError, `invalid whence (${whence}, should be 0, 1 or 2)`);
  const origin: i64 = whence == Whence.Start ? 0 : whence == Whence.Current ? self.position : <i64>self.size;
  if (pos > i64.MAX_VALUE - origin) return raise(OverflowError, "new position too large");
  self.position = max<i64>(origin + pos, 0);
  return newInt(self.position);
}

/** Drop what lies past `size`, by default the current position, and return that size. */
@method
function truncate(self: PyBytesIo, size: Value = None): Owned {
  const length = size == None ? self.position : toReadLimit(size);
  const array = errorOccurred() ? null : writableContents(self);
  if (!array || !checkResizable(array)) return 0;
  if (length < 0) return raise(ValueError, `negative size value ${length}`);
  return resizeGrowable(array, withinLimit(array.length, length)) ? newInt(length) : 0;
}

/** Close the stream and drop its contents. */
@method
function close(self: PyBytesIo): Status {
  // A view in the same dead cycle may outlast the finaliser, and keeps the memory itself.
  if (!isFinalized(changetype<usize>(self)) && !checkUnexported(self)) return false;
  setContents(self, 0);
  self.isClosed = true;
  return true;
}

/** Return True. */
@method("seekable", "readable", "writable")
function hasAbility(self: PyBytesIo): Value {
  return self.isClosed ? raiseClosedStream() : True;
}

/** Do nothing. */
@method
function flush(self: PyBytesIo): Value {
  return self.isClosed ? raiseClosedStream() : None;
}

@getter
function closed(self: PyBytesIo): Value {
  return boolValue(self.isClosed);
}

@method("__sizeof__")
function sizeOf(self: PyBytesIo): i64 {
  return <i64>self.type.basicSize + (hasArray(self) ? cast<PyByteArray>(self.contents).capacity : 0);
}

@method("__getstate__")
function getState(self: PyBytesIo): PyTuple | null {
  using bytes = getvalue(self);
  if (!bytes) return null;
  using position = newInt(self.position);
  using attributes = copyStreamAttributes(self.value);
  return position && attributes ? tupleOf(bytes.value, position, attributes) : null;
}

@method("__setstate__")
function setState(self: PyBytesIo, state: Value): Status {
  if (!isStreamState(self.value, state, 3) || !checkUnexported(self)) return false;
  const items = cast<PyTuple>(state).items;
  setContents(self, 0);
  self.position = 0;
  const position = write(self, items[0]) < 0 ? -1 : savedStreamPosition(items[1], "second");
  if (position < 0) return false;
  self.position = position;
  return restoreStreamAttributes(self.value, items[2], "third");
}
