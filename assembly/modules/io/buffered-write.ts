// Writing through a buffer.

import { spendFuel } from "../../eval/fuel";
import { copyBytes } from "../../heap/bytes";
import { Owned, Value } from "../../heap/references";
import { knownClosedness } from "./base";
import {
  allocateStreamBuffer,
  BufferClaim,
  bufferedRandomType,
  bufferedWriterType,
  claimBuffer,
  PyBuffered,
  rewindReadAhead,
  startAwaitBuffer,
} from "./buffered";
import { fileIoType, PyFileIo, writeToFile } from "./file";
import { raiseLayerNotReady } from "./layer";
import { isNativeStream, startCallStream, takeOffset } from "./support";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, Raised } from "../../object/declarations";
import { errorOccurred, raise, raiseException, raiseFromCause } from "../../object/errors";
import { cast, False, hasType, None, tagInt, True, untagInt } from "../../object/value";
import { acquireBytes } from "../../types/bytes/buffer";
import { bytesFrom, bytesType, PyBytes } from "../../types/bytes/bytes";
import { BlockingIOError, OSError, ValueError } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { newMemoryView, PyMemoryView } from "../../types/memoryview/memoryview";
import { PyStr } from "../../types/str/string";

/** EAGAIN, as the errno module has it. */
const WOULD_BLOCK = 11;

/** The count that a raw stream's method gave, checked and tagged. None passes. It consumes the result. */
export function checkRawCount(result: Owned, size: i32, method: PyStr): Value {
  if (!result || result == None) return result;
  const count = takeOffset(result, ValueError);
  if (errorOccurred()) return method == "write" ? 0 : raiseFromCause(OSError, "raw readinto() failed");
  if (<u64>count <= <u64>size) return tagInt(count);
  return raise(OSError, `raw ${method}() returned invalid length ${count} (should have been between 0 and ${size})`);
}

/** One write to the raw stream. Gives a tagged count, or None if it would block. */
function startWriteRaw(self: PyBuffered, data: usize, size: i32): Deferred {
  if (!self.isReady) return raiseLayerNotReady(self);
  if (!spendFuel(1)) return 0;
  self.rawPosition = -1;
  if (isNativeStream(self.inner, fileIoType, "write")) return writeToFile(cast<PyFileIo>(self.inner), data, size);
  // A script could keep a view of the buffer itself past its life.
  using copy = bytesFrom(data, size);
  using view: PyMemoryView | null = copy ? newMemoryView(copy.value) : null;
  if (!view) return 0;
  const result = wait(startCallStream(self.inner, "write", view.value));
  return checkRawCount(result, size, "write");
}

export function raiseWouldBlock(written: i32): Raised {
  const message = "write could not complete without blocking";
  const error = call(BlockingIOError.value, tagInt(WOULD_BLOCK), message.value, tagInt(written));
  return raiseException(cast<PyException | null>(error));
}

/** Writes held output for as long as the raw stream takes it. Gives whether it took all. */
function startWriteHeld(self: PyBuffered): Deferred {
  while (self.writeStart < self.writeEnd) {
    const count = wait(startWriteRaw(self, self.data + self.writeStart, self.writeEnd - self.writeStart));
    if (!count || count == None) return count ? False : 0;
    self.writeStart += <i32>untagInt(count);
  }
  self.writeStart = self.writeEnd = 0;
  return True;
}

/** Writes all held output. The caller has claimed the buffer. */
export function startDrainBuffer(self: PyBuffered): Deferred {
  if (!self.writeEnd) return True;
  const isDrained = wait(startWriteHeld(self));
  return isDrained == False ? raiseWouldBlock(0) : isDrained;
}

/** Write out whatever is held back. */
@method("flush", bufferedWriterType, bufferedRandomType)
function startFlush(self: PyBuffered): Deferred {
  const isFree = wait(startAwaitBuffer(self));
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "flush of") : null;
  if (!claim) return 0;
  const isDrained = wait(startDrainBuffer(self));
  return isDrained && rewindReadAhead(self) ? None : 0;
}

@inline
function hold(self: PyBuffered, data: usize, size: i32): void {
  copyBytes(self.data + self.writeEnd, data, size);
  self.writeEnd += size;
}

function startWriteSlowly(self: PyBuffered, source: Value): Deferred {
  using view = acquireBytes(source);
  const isFree = wait(view ? startAwaitBuffer(self) : 0);
  using claim: BufferClaim | null = isFree ? claimBuffer(self, "write to") : null;
  if (!view || !claim || !rewindReadAhead(self)) return 0;
  const size: i32 = view.length;
  let written = 0;
  if (self.isEager || size > self.capacity - self.writeEnd) {
    let progress = wait(startWriteHeld(self));
    while (progress && progress != False && size - written >= (self.isEager ? 1 : self.capacity)) {
      progress = wait(startWriteRaw(self, view.data + written, size - written));
      if (progress == None) progress = False;
      else if (progress) written += <i32>untagInt(progress);
    }
    if (!progress) return 0;
  }
  if (written == size) return tagInt(size);
  if (!allocateStreamBuffer(self)) return 0;
  if (self.writeStart) {
    self.writeEnd -= self.writeStart;
    memory.copy(self.data, self.data + self.writeStart, self.writeEnd);
    self.writeStart = 0;
  }
  const count = min(size - written, self.capacity - self.writeEnd);
  hold(self, view.data + written, count);
  return written + count == size ? tagInt(size) : raiseWouldBlock(written + count);
}

/** Write bytes, and return how many. */
@method(bufferedWriterType, bufferedRandomType)
function write(self: PyBuffered, buffer: Value): Deferred {
  // Held output shows that there is a buffer, and no input in it.
  if (self.writeEnd && !self.isBusy && !self.isEager && hasType(buffer, bytesType)) {
    const bytes = cast<PyBytes>(buffer);
    if (bytes.length <= self.capacity - self.writeEnd && self.isReady && !knownClosedness(self.inner)) {
      hold(self, bytes.data, bytes.length);
      return tagInt(bytes.length);
    }
  }
  return startWriteSlowly(self, buffer);
}
