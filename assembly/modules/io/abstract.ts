// The bases of the three layers.

import { spendFuel } from "../../eval/fuel";
import { copyBytes } from "../../heap/bytes";
import { Owned, Value } from "../../heap/references";
import { ioBaseType, PyStream } from "./base";
import { DEFAULT_BUFFER_SIZE, raiseUnsupportedOperation } from "./module";
import { startCallStream, takeOffset } from "./support";
import { startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, defineType, Raised } from "../../object/declarations";
import { errorOccurred, raise, raiseWith } from "../../object/errors";
import { TypeFlag } from "../../object/type";
import { cast, None, tagInt, valueOf, Vector } from "../../object/value";
import { acquireBytes, acquireWritableArgument, ByteView } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { newByteArray } from "../../types/bytes/bytearray";
import { bytesFrom, isBytes, PyBytes } from "../../types/bytes/bytes";
import { NotImplementedError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

/** The base of unbuffered binary streams. */
export const rawIoBaseType = defineType<PyStream>(
  "_io._RawIOBase",
  TypeFlag.Base | TypeFlag.AllowsWeakReferences,
  ioBaseType,
);

/** The base of buffered binary streams. */
export const bufferedIoBaseType = defineType<PyStream>("_io._BufferedIOBase", TypeFlag.Base, ioBaseType);

/** The base of text streams. */
export const textIoBaseType = defineType<PyStream>("_io._TextIOBase", TypeFlag.Base, ioBaseType);

/** Read up to `size` bytes with one call of `readinto`. Return None if none are ready. */
@method("read", rawIoBaseType)
function readRaw(self: PyStream, size: Index = -1): Deferred {
  if (size < 0) return startCallMethod(self.value, "readall");
  using target = newZeroedByteArray(size);
  if (!target) return 0;
  const result = wait(startCallMethod(self.value, "readinto", target));
  if (!result || result == None) return result;
  const count = takeOffset(result, ValueError);
  using view = errorOccurred() ? null : acquireBytes(target);
  if (!view) return 0;
  if (count < 0 || count > <i64>view.length) {
    return raise(ValueError, `readinto returned ${count} outside buffer size ${view.length}`);
  }
  return valueOf(bytesFrom(view.data, <i32>count));
}

export function newZeroedByteArray(size: i64): Owned {
  const array = newByteArray(size);
  if (array) memory.fill(array.data, 0, array.length);
  return valueOf(array);
}

/** Calls a stream's `read` until it runs dry. Gives None if nothing was ready at all. */
export function startReadUntilEnd(stream: Value, size: Value): Deferred {
  using all: BytesBuilder = newBytesBuilder();
  while (spendFuel(1)) {
    using piece = wait(startCallStream(stream, "read", size));
    if (!piece) return 0;
    if (piece == None) return all.length ? valueOf(all.take()) : None;
    if (!isBytes(piece)) return raise(TypeError, "read() should return bytes");
    if (!cast<PyBytes>(piece).length) return valueOf(all.take());
    all.addBytes(cast<PyBytes>(piece).data, cast<PyBytes>(piece).length);
    if (errorOccurred()) return 0;
  }
  return 0;
}

/** Read to the end of the stream. */
@method(rawIoBaseType)
function readall(self: PyStream): Deferred {
  return startReadUntilEnd(self.value, tagInt(DEFAULT_BUFFER_SIZE));
}

/** For a subclass to supply. */
@method("readinto", "write", rawIoBaseType)
function transferRaw(self: PyStream, args: Vector, _count: i32): Raised {
  return raiseWith(NotImplementedError, 0);
}

/** Separate the stream from the one under it, and return that. */
@method(bufferedIoBaseType, textIoBaseType)
function detach(self: PyStream): Raised {
  return raiseUnsupportedOperation("detach");
}

/** Read up to `size` items, or to the end if it is negative. */
@method(bufferedIoBaseType, textIoBaseType)
function read(self: PyStream, size: i32 = -1): Raised {
  return raiseUnsupportedOperation("read");
}

/** Read up to `size` bytes with at most one read of the raw stream. */
@method("read1", bufferedIoBaseType)
function readOnce(self: PyStream, size: i32 = -1): Raised {
  return raiseUnsupportedOperation("read1");
}

/** Write bytes, and return how many. */
@method("write", bufferedIoBaseType)
function writeBytes(self: PyStream, b: Value): Raised {
  return raiseUnsupportedOperation("write");
}

function startReadThrough(stream: Value, target: Value, caller: PyStr, reader: PyStr): Deferred {
  using view: ByteView | null = acquireWritableArgument(target, caller);
  if (!view) return 0;
  using data = wait(startCallMethod(stream, reader, tagInt(view.length)));
  if (!data) return 0;
  if (!isBytes(data)) return raise(TypeError, "read() should return bytes");
  const count = cast<PyBytes>(data).length;
  if (count > <i32>view.length) {
    return raise(ValueError, `read() returned too much data: ${view.length} bytes requested, ${count} returned`);
  }
  copyBytes(view.data, cast<PyBytes>(data).data, count);
  return tagInt(count);
}

/** Fill a buffer by calling `read`, and return the number of bytes. */
@method(bufferedIoBaseType)
function readinto(self: PyStream, buffer: Value): Deferred {
  return startReadThrough(self.value, buffer, "readinto", "read");
}

/** Fill a buffer by calling `read1`, and return the number of bytes. */
@method("readinto1", bufferedIoBaseType)
function readintoOnce(self: PyStream, buffer: Value): Deferred {
  return startReadThrough(self.value, buffer, "readinto1", "read1");
}

/** Read one line. */
@method(textIoBaseType)
function readline(self: PyStream, size: i32 = -1): Raised {
  return raiseUnsupportedOperation("readline");
}

/** Write a string, and return its length. */
@method("write", textIoBaseType)
function writeText(self: PyStream, s: PyStr): Raised {
  return raiseUnsupportedOperation("write");
}

/** None, unless a subclass knows. */
@getter("encoding", textIoBaseType)
@getter("errors", textIoBaseType)
@getter("newlines", textIoBaseType)
function unknown(self: PyStream): Value {
  return None;
}
