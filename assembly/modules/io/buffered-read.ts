// Reading through a buffer. A count here is tagged, and None in its place means that the raw stream would block.

import { spendFuel } from "../../eval/fuel";
import { copyBytes } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { newZeroedByteArray, startReadUntilEnd } from "./abstract";
import { checkRawCount, startDrainBuffer } from "./buffered-write";
import {
  allocateStreamBuffer,
  BufferClaim,
  bufferedRandomType,
  bufferedReaderType,
  claimBuffer,
  isExactBuffered,
  PyBuffered,
  startAwaitBuffer,
} from "./buffered";
import { bytesIoType, PyBytesIo, readBytesIo } from "./bytes-io";
import { fileIoType, PyFileIo, startReadFile } from "./file";
import { raiseLayerNotReady } from "./layer";
import { isNativeStream, lineLengthIn, ReadLimit, startCallStream, withinLimit } from "./support";
import { startGetOptionalAttribute } from "../../object/attributes";
import { startCall, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, int32Result } from "../../object/declarations";
import { raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { ABSENT, cast, isSmallInt, None, tagInt, typeName, untagInt, valueOf } from "../../object/value";
import { acquireWritableArgument, lockBytes } from "../../types/bytes/buffer";
import { newBytesBuilder } from "../../types/bytes/builder";
import { bytesFrom, isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { OSError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newMemoryView } from "../../types/memoryview/memoryview";

/** A read of more than this takes memory in steps, since the stream may hold much less than was asked for. */
const FIRST_READ_STEP = 1 << 20;

/** One read of the raw stream. */
function startReadRaw(self: PyBuffered, target: usize, size: i32): Deferred {
  if (!self.isReady) return raiseLayerNotReady(self);
  if (!spendFuel(1)) return 0;
  using raw: Value = retain(self.inner);
  let count: Value = 0;
  if (isNativeStream(raw, fileIoType, "readinto")) {
    count = wait(startReadFile(cast<PyFileIo>(raw), target, size));
  } else if (isNativeStream(raw, bytesIoType, "readinto")) {
    count = int32Result(readBytesIo(cast<PyBytesIo>(raw), target, size));
  } else {
    count = wait(startReadForeign(raw, target, size));
  }
  if (isSmallInt(count) && self.rawPosition >= 0) self.rawPosition += untagInt(count);
  return count;
}

/** A script could keep a view of the target past its life, so the stream fills a bytearray instead. */
function startReadForeign(raw: Value, target: usize, size: i32): Deferred {
  using array = newZeroedByteArray(size);
  if (!array) return 0;
  using locked = lockBytes(array);
  using view = newMemoryView(array);
  if (!view) return 0;
  const result = wait(startCallStream(raw, "readinto", view.value));
  const count = checkRawCount(result, size, "readinto");
  if (isSmallInt(count)) copyBytes(target, locked.data, <usize>untagInt(count));
  return count;
}

/** Fills a buffer that has no unread input. */
function startFill(self: PyBuffered): Deferred {
  const isDrained = wait(startDrainBuffer(self));
  if (!isDrained || !allocateStreamBuffer(self)) return 0;
  self.readStart = self.readEnd = 0;
  const count = wait(startReadRaw(self, self.data, self.capacity));
  if (isSmallInt(count)) self.readEnd = <i32>untagInt(count);
  return count;
}

/** Reads past a buffer that has no unread input. */
function startReadDirectly(self: PyBuffered, target: usize, size: i32): Deferred {
  const isDrained = wait(startDrainBuffer(self));
  self.readStart = self.readEnd = 0;
  return isDrained ? startReadRaw(self, target, size) : 0;
}

function takeBytes(self: PyBuffered, count: i32): Owned {
  const bytes = bytesFrom(self.data + self.readStart, count);
  if (bytes) self.readStart += count;
  return valueOf(bytes);
}

function moveUnread(self: PyBuffered, target: usize, limit: i32): i32 {
  const count = min(self.unread, limit);
  copyBytes(target, self.data + self.readStart, count);
  self.readStart += count;
  return count;
}

/** Fills the target as far as the stream goes, or as far as one read of it does. */
function startReadInto(self: PyBuffered, target: usize, size: i32, readsOnce: bool): Deferred {
  let filled = moveUnread(self, target, size);
  while (filled < size) {
    const wanted: i32 = size - filled;
    const isDirect: bool = wanted > self.capacity;
    if (readsOnce && filled && !isDirect) break;
    const count = wait(isDirect ? startReadDirectly(self, target + filled, wanted) : startFill(self));
    if (!count || (count == None && !filled)) return count;
    if (count == None || count == tagInt(0)) break;
    filled += isDirect ? <i32>untagInt(count) : moveUnread(self, target + filled, wanted);
    if (readsOnce) break;
  }
  return tagInt(filled);
}

function startReadRest(self: PyBuffered): Deferred {
  const isDrained = wait(startDrainBuffer(self));
  if (!isDrained) return 0;
  if (!self.isReady) return raiseLayerNotReady(self);
  self.rawPosition = -1;
  using raw: Value = retain(self.inner);
  using readAll = wait(startGetOptionalAttribute(raw, "readall"));
  if (!readAll) return 0;
  using rest = wait(readAll == ABSENT ? startReadUntilEnd(raw, 0) : startCall(readAll));
  if (!rest) return 0;
  if (rest != None && !isBytes(rest)) return raise(TypeError, "readall() should return bytes");
  const unread = self.unread;
  const restSize = rest == None ? 0 : cast<PyBytes>(rest).length;
  const all = unread ? valueOf(newBytes(<i64>unread + restSize)) : retain(rest);
  if (!all) return 0;
  if (unread) {
    moveUnread(self, cast<PyBytes>(all).data, unread);
    copyBytes(cast<PyBytes>(all).data + unread, cast<PyBytes>(rest).data, restSize);
  }
  self.readStart = self.readEnd = 0;
  return all;
}

function startReadSlowly(self: PyBuffered, size: i64): Deferred {
  if (self.isReady && size < -1) return raise(ValueError, "read length must be non-negative or -1");
  const isFree = wait(startAwaitBuffer(self));
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "read of") : null;
  if (!claim) return 0;
  if (size < 0) return startReadRest(self);
  using all = newBytesBuilder(min<i64>(size, FIRST_READ_STEP));
  while (<i64>all.length < size) {
    const step = withinLimit(max(all.length, FIRST_READ_STEP), size - all.length);
    const target: usize = all.extend(step);
    const count = wait(target ? startReadInto(self, target, step, false) : 0);
    if (!count) return 0;
    all.length -= step - (count == None ? 0 : <i32>untagInt(count));
    if (count == None && !all.length) return None;
    if (count != tagInt(step)) break;
  }
  return valueOf(all.take());
}

@inline
function hasUnread(self: PyBuffered): bool {
  return self.unread != 0 && self.isReady && !self.isBusy;
}

/** Read `size` bytes, or fewer if the stream ends first. By default, read to the end. */
@method(bufferedReaderType, bufferedRandomType)
function read(self: PyBuffered, size: ReadLimit = -1): Deferred {
  if (hasUnread(self) && <u64>size <= <u64>self.unread) return takeBytes(self, <i32>size);
  return startReadSlowly(self, size);
}

/** Read up to `size` bytes with at most one read of the raw stream. */
@method("read1", bufferedReaderType, bufferedRandomType)
function readOnce(self: PyBuffered, size: Index = -1): Deferred {
  const isFree = wait(startAwaitBuffer(self));
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "read of") : null;
  if (!claim) return 0;
  if (self.unread || !size) return takeBytes(self, withinLimit(self.unread, size));
  const limit: i32 = size < 0 ? self.capacity : withinLimit(max(self.capacity, FIRST_READ_STEP), size);
  using all = newBytesBuilder(limit);
  const target: usize = all.extend(limit);
  const count = wait(target ? startReadDirectly(self, target, limit) : 0);
  if (!count) return 0;
  all.length = count == None ? 0 : <i32>untagInt(count);
  return valueOf(all.take());
}

/** Return some of the coming bytes, and stay in place. */
@method(bufferedReaderType, bufferedRandomType)
function peek(self: PyBuffered, size: Index = 0): Deferred {
  const isFree = wait(startAwaitBuffer(self));
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "peek of") : null;
  if (!claim) return 0;
  const count = wait(self.unread ? None : startFill(self));
  return count ? valueOf(bytesFrom(self.data + self.readStart, self.unread)) : 0;
}

function startReadIntoObject(self: PyBuffered, buffer: Value, readsOnce: bool): Deferred {
  using view = acquireWritableArgument(buffer, readsOnce ? "readinto1" : "readinto");
  const isFree = wait(view ? startAwaitBuffer(self) : 0);
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "readinto of") : null;
  if (!view || !claim) return 0;
  return startReadInto(self, view.data, view.length, readsOnce);
}

/** Fill a buffer, and return the number of bytes. */
@method(bufferedReaderType, bufferedRandomType)
function readinto(self: PyBuffered, buffer: Value): Deferred {
  return startReadIntoObject(self, buffer, false);
}

/** Read into a buffer with at most one read of the raw stream, and return the number of bytes. */
@method("readinto1", bufferedReaderType, bufferedRandomType)
function readintoOnce(self: PyBuffered, buffer: Value): Deferred {
  return startReadIntoObject(self, buffer, true);
}

function startGatherLine(self: PyBuffered, size: i64): Deferred {
  const isFree = wait(startAwaitBuffer(self));
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "readline of") : null;
  if (!claim) return 0;
  using line = newBytesBuilder();
  while (<i64>line.length != size) {
    const count = wait(self.unread ? None : startFill(self));
    if (!count) return 0;
    const limit = withinLimit(self.unread, size < 0 ? size : size - line.length);
    const length = lineLengthIn(self.data + self.readStart, limit);
    const taken = length < 0 ? limit : length;
    const target = line.extend(taken);
    if (!target) return 0;
    moveUnread(self, target, taken);
    if (length >= 0 || !limit) break;
  }
  return valueOf(line.take());
}

/** Read one line, of at most `size` bytes. */
@method(bufferedReaderType, bufferedRandomType)
function readline(self: PyBuffered, size: ReadLimit = -1): Deferred {
  const length = hasUnread(self) ? lineLengthIn(self.data + self.readStart, withinLimit(self.unread, size)) : -1;
  return length < 0 ? startGatherLine(self, size) : takeBytes(self, length);
}

@slot(Slot.Next, bufferedReaderType, bufferedRandomType)
function next(self: PyBuffered): Deferred {
  using line = wait(isExactBuffered(self.type) ? readline(self) : startCallMethod(self.value, "readline"));
  if (!line) return 0;
  if (!isBytes(line)) return raise(OSError, `readline() should have returned a bytes object, not '${typeName(line)}'`);
  if (!cast<PyBytes>(line).length) return ABSENT;
  return line;
}
