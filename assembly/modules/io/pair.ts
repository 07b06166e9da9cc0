import { Owned, release, retain, Value } from "../../heap/references";
import { bufferedIoBaseType } from "./abstract";
import { isStreamClosed, PyStream, requireAbility } from "./base";
import { bufferedReaderType, bufferedWriterType, newBuffered } from "./buffered";
import { finishCleanUp, startCallStream } from "./support";
import { settle } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, defineType, Raised, Status, Truth } from "../../object/declarations";
import { raise, takeError } from "../../object/errors";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { False, MISSING, valueOf } from "../../object/value";
import { RuntimeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

@unmanaged
export class PyBufferedPair extends PyStream {
  reader: Owned;
  writer: Owned;
}

/** A buffered stream that reads one raw stream and writes another, such as the two ends of a connection. */
export const bufferedPairType = defineType<PyBufferedPair>("_io.BufferedRWPair", TypeFlag.Base, bufferedIoBaseType);

@slot(Slot.Initialize)
function initialize(self: PyBufferedPair, reader: Value, writer: Value, bufferSize: Index = 131072): Status {
  if (!requireAbility(reader, "readable") || !requireAbility(writer, "writable")) return false;
  using input = newBuffered(bufferedReaderType, reader, bufferSize);
  using output = input ? newBuffered(bufferedWriterType, writer, bufferSize) : null;
  if (!output) return false;
  release(self.reader);
  release(self.writer);
  self.reader = retain(valueOf(input));
  self.writer = retain(output.value);
  return true;
}

function raiseUninitialized(): Raised {
  return raise(ValueError, "I/O operation on uninitialized object");
}

function startForward(half: Value, name: PyStr, argument: Value = 0): Deferred {
  return half ? startCallStream(half, name, argument) : raiseUninitialized();
}

/** Read `size` bytes, or fewer if the stream ends first. */
@method
function read(self: PyBufferedPair, size: Value = MISSING): Deferred {
  return startForward(self.reader, "read", size);
}

/** Return some of the coming bytes, and stay in place. */
@method
function peek(self: PyBufferedPair, size: Value = MISSING): Deferred {
  return startForward(self.reader, "peek", size);
}

/** Read up to `size` bytes with at most one read of the raw stream. */
@method("read1")
function readOnce(self: PyBufferedPair, size: Value = MISSING): Deferred {
  return startForward(self.reader, "read1", size);
}

/** Fill a buffer, and return the number of bytes. */
@method
function readinto(self: PyBufferedPair, buffer: Value): Deferred {
  return startForward(self.reader, "readinto", buffer);
}

/** Read into a buffer with at most one read of the raw stream. */
@method("readinto1")
function readintoOnce(self: PyBufferedPair, buffer: Value): Deferred {
  return startForward(self.reader, "readinto1", buffer);
}

/** Write bytes, and return how many. */
@method
function write(self: PyBufferedPair, buffer: Value): Deferred {
  return startForward(self.writer, "write", buffer);
}

/** Write out whatever is held back. */
@method
function flush(self: PyBufferedPair): Deferred {
  return startForward(self.writer, "flush");
}

/** Return whether the reader can be read. */
@method
function readable(self: PyBufferedPair): Deferred {
  return startForward(self.reader, "readable");
}

/** Return whether the writer can be written. */
@method
function writable(self: PyBufferedPair): Deferred {
  return startForward(self.writer, "writable");
}

/** Close both streams, the second even if the first fails. */
@method
function close(self: PyBufferedPair): Status {
  release(settle(startForward(self.writer, "close")));
  const error = takeError();
  release(settle(startForward(self.reader, "close")));
  return finishCleanUp(error);
}

/** Return whether either stream is a terminal. */
@method
function isatty(self: PyBufferedPair): Owned {
  const answer = settle(startForward(self.writer, "isatty"));
  return answer == False ? settle(startForward(self.reader, "isatty")) : answer;
}

@getter
function closed(self: PyBufferedPair): Truth {
  if (!self.writer) return raise(RuntimeError, "the BufferedRWPair object is being garbage-collected");
  return isStreamClosed(self.writer);
}
