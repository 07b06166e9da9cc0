// The buffered streams. The buffer holds either input that was read ahead or output that is held back, never both.

import { startPark } from "../../eval/parking";
import { NO_DEADLINE, ThreadQueue, threads } from "../../eval/threads";
import { free } from "../../heap/allocator";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { bufferedIoBaseType } from "./abstract";
import { isStreamClosed, knownClosedness, requireAbility } from "./base";
import { startDrainBuffer } from "./buffered-write";
import {
  attachLayer,
  callInner,
  closeLayer,
  describeStreamAttribute,
  PyLayer,
  raiseLayerNotReady,
  unlistWriter,
} from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { takeOffset, Whence } from "./support";
import { settle, wait } from "../../object/continuation";
import { Index, toIndexOr } from "../../object/conversions";
import { Deferred, defineType, Raised, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { allocateBytes, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { None, tagInt } from "../../object/value";
import { OSError, RuntimeError, ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";

@unmanaged
export class PyBuffered extends PyLayer {
  /** 0 until it is needed. */
  data: usize;
  capacity: i32;
  readStart: i32;
  readEnd: i32;
  writeStart: i32;
  writeEnd: i32;
  /** Where the raw stream stands, or -1 if that is not known. */
  rawPosition: i64;
  canRead: bool;
  canWrite: bool;
  /** An operation is waiting for the raw stream, so the buffer must be left alone. */
  isBusy: bool;
  isClosing: bool;
  /** The identity of the thread that is doing either. */
  user: i64;

  @inline
  get unread(): i32 {
    return this.readEnd - this.readStart;
  }

  clearContents(): void {
    unlistWriter(this);
    dropBuffer(this);
    this.isReady = false;
  }
}

/** A buffer over a raw stream that is read. */
export const bufferedReaderType = defineType<PyBuffered>("_io.BufferedReader", TypeFlag.Base, bufferedIoBaseType);

/** A buffer over a raw stream that is written. */
export const bufferedWriterType = defineType<PyBuffered>("_io.BufferedWriter", TypeFlag.Base, bufferedIoBaseType);

/** A buffer over a raw stream that is read, written and seekable. */
export const bufferedRandomType = defineType<PyBuffered>("_io.BufferedRandom", TypeFlag.Base, bufferedIoBaseType);

@inline
export function isExactBuffered(type: PyType): bool {
  return type == bufferedWriterType || type == bufferedReaderType || type == bufferedRandomType;
}

function dropBuffer(self: PyBuffered): void {
  free(self.data);
  self.data = 0;
  self.readStart = self.readEnd = self.writeStart = self.writeEnd = 0;
}

export function allocateStreamBuffer(self: PyBuffered): Status {
  if (!self.data) self.data = allocateBytes(self.capacity);
  return self.data != 0;
}

const bufferWaiters = staticData<ThreadQueue>();

/** The sole use of a stream's buffer, for `using`. */
@unmanaged
export class BufferClaim {
  dispose(): void {
    changetype<PyBuffered>(this).isBusy = false;
    if (bufferWaiters.first) bufferWaiters.wakeAll();
  }
}

function raiseReentrant(self: PyBuffered): Raised {
  return raise(RuntimeError, `reentrant call inside ${showRepr(self.value)}`);
}

/** Waits while another thread is using the buffer. Gives None. */
export function startAwaitBuffer(self: PyBuffered): Deferred {
  let woken: Value = None;
  while (woken && (self.isBusy || self.isClosing) && self.user != threads.current.identity) {
    woken = wait(startPark(bufferWaiters, NO_DEADLINE));
  }
  return woken;
}

/** Claims the buffer of a stream that must be open. `action` is for the message. */
export function claimBuffer(self: PyBuffered, action: PyStr): BufferClaim | null {
  if ((self.isBusy || self.isClosing) && !settle(startAwaitBuffer(self))) return null;
  if (!self.isReady) return raiseLayerNotReady(self);
  const isClosed = isStreamClosed(self.inner);
  if (isClosed < 0) return null;
  if (isClosed && !self.unread) return raise(ValueError, `${action} closed file`);
  if (self.isBusy) return raiseReentrant(self);
  self.isBusy = true;
  self.user = threads.current.identity;
  return changetype<BufferClaim>(self);
}

function setUpBuffered(self: PyBuffered, raw: Value, size: i64, canRead: bool, canWrite: bool): Status {
  if (self.isBusy) return raiseReentrant(self);
  self.isReady = self.isDetached = false;
  dropBuffer(self);
  if (canRead && canWrite && !requireAbility(raw, "seekable")) return false;
  if ((canRead && !requireAbility(raw, "readable")) || (canWrite && !requireAbility(raw, "writable"))) return false;
  if (size <= 0) return raise(ValueError, "buffer size must be strictly positive");
  if (size > <i64>MAX_ALLOCATION) return raiseMemoryError();
  // The raw stream's methods may have set this one up meanwhile.
  if (self.isBusy) return raiseReentrant(self);
  dropBuffer(self);
  self.capacity = <i32>size;
  self.rawPosition = -1;
  self.canRead = canRead;
  self.canWrite = canWrite;
  attachLayer(self, raw, canWrite);
  return true;
}

export function newBuffered(type: PyType, raw: Value, size: i64): PyBuffered | null {
  using made = newInstance<PyBuffered>(type);
  if (!made || !setUpBuffered(made, raw, size, type != bufferedWriterType, type != bufferedReaderType)) return null;
  return made;
}

@slot(Slot.Initialize, bufferedReaderType)
@keywords
function initializeReader(self: PyBuffered, raw: Value, bufferSize: Index = 131072): Status {
  return setUpBuffered(self, raw, bufferSize, true, false);
}

@slot(Slot.Initialize, bufferedWriterType)
@keywords
function initializeWriter(self: PyBuffered, raw: Value, bufferSize: Index = 131072): Status {
  return setUpBuffered(self, raw, bufferSize, false, true);
}

@slot(Slot.Initialize, bufferedRandomType)
@keywords
function initializeRandom(self: PyBuffered, raw: Value, bufferSize: Index = 131072): Status {
  return setUpBuffered(self, raw, bufferSize, true, true);
}

/** Records and gives the position that the raw stream reported, which it consumes, or -1. */
function notePosition(self: PyBuffered, result: Owned): i64 {
  const position = takeOffset(result, ValueError);
  self.rawPosition = max<i64>(position, -1);
  if (position < 0 && !errorOccurred()) return raise(OSError, `Raw stream returned invalid position ${position}`);
  return position;
}

function seekRaw(self: PyBuffered, offset: i64, whence: i32): i64 {
  using target = newInt(offset);
  const position = target ? notePosition(self, callInner(self, "seek", target, tagInt(whence))) : -1;
  if (position >= 0) self.readStart = self.readEnd = 0;
  return position;
}

/** Gives back what was read ahead, so that the raw stream stands where the script thinks it does. */
export function rewindReadAhead(self: PyBuffered): Status {
  if (self.unread) return seekRaw(self, -self.unread, Whence.Current) >= 0;
  self.readStart = self.readEnd = 0;
  return true;
}

/** Return the current position. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType)
function tell(self: PyBuffered): i64 {
  const position = notePosition(self, callInner(self, "tell"));
  return position < 0 ? -1 : max<i64>(position - self.unread + self.writeEnd - self.writeStart, 0);
}

/** Move to an offset from the start, the current position or the end, and return the new position. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType)
function seek(self: PyBuffered, target: Value, whence: i32 = 0): i64 {
  if (<u32>whence > 2) return raise(ValueError, `whence value ${whence} unsupported`);
  const offset = toIndexOr(target, ValueError);
  using claim = errorOccurred() ? null : claimBuffer(self, "seek of");
  if (!claim || !requireAbility(self.inner, "seekable")) return -1;
  if (whence != Whence.End && self.unread) {
    if (self.rawPosition < 0 && notePosition(self, callInner(self, "tell")) < 0) return -1;
    const bufferStart = self.rawPosition - self.readEnd;
    const index = whence == Whence.Start ? offset - bufferStart : offset + self.readStart;
    if (<u64>index <= <u64>self.readEnd) {
      self.readStart = <i32>index;
      return max<i64>(bufferStart + index, 0);
    }
  }
  if (!settle(startDrainBuffer(self))) return -1;
  return seekRaw(self, whence == Whence.Current ? offset - self.unread : offset, whence);
}

/** Change the stream's size, by default to the current position, and return it. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType)
function truncate(self: PyBuffered, pos: Value = None): Owned {
  using claim = claimBuffer(self, "truncate of");
  if (!claim) return 0;
  if (!self.canWrite) return raiseUnsupportedOperation("truncate");
  self.rawPosition = -1;
  return settle(startDrainBuffer(self)) && rewindReadAhead(self) ? callInner(self, "truncate", pos) : 0;
}

/** Flush the raw stream. */
@method("flush", bufferedReaderType)
function flushReader(self: PyBuffered): Owned {
  return callInner(self, "flush");
}

/** Flush the stream, and close the raw stream even if that fails. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType)
function close(self: PyBuffered): Status {
  if (!settle(startAwaitBuffer(self))) return false;
  if (self.isBusy) return raiseReentrant(self);
  self.isClosing = true;
  self.user = threads.current.identity;
  const isDone = closeLayer(self);
  self.isClosing = false;
  bufferWaiters.wakeAll();
  if (!self.isBusy) dropBuffer(self);
  return isDone;
}

@method("__sizeof__", bufferedReaderType, bufferedWriterType, bufferedRandomType)
function sizeOf(self: PyBuffered): i64 {
  return <i64>self.type.basicSize + (self.isReady && knownClosedness(self.inner) <= 0 ? self.capacity : 0);
}

@slot(Slot.Repr, bufferedReaderType, bufferedWriterType, bufferedRandomType)
function repr(self: PyBuffered): PyStr | null {
  const text = newBuilder().add("<").add(self.type.fullName);
  describeStreamAttribute(text, self.value, "name");
  return text.add(">").finish();
}
