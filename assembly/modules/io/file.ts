// The raw layer: a file descriptor.

import { spendFuel } from "../../eval/fuel";
import { Owned, release, Value } from "../../heap/references";
import { rawIoBaseType } from "./abstract";
import { closeStream, PyStream } from "./base";
import { describeStreamAttribute } from "./layer";
import { DEFAULT_BUFFER_SIZE, raiseUnsupportedOperation } from "./module";
import { OpenMode } from "./open";
import { flushBeforeInput } from "./standard-streams";
import { finishCleanUp, isNativeStream, ReadLimit, Whence, withinLimit } from "./support";
import { wait } from "../../object/continuation";
import { toInt64 } from "../../object/conversions";
import { Deferred, defineType, Raised, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise, reportUnraisable, restoreError, takeError, warn } from "../../object/errors";
import { Slot } from "../../object/slots";
import { isSubtype, TypeFlag } from "../../object/type";
import { boolValue, isSmallInt, None, tagInt, untagInt, valueOf } from "../../object/value";
import {
  fileStatus,
  startSystemRead,
  systemClose,
  systemIsTerminal,
  systemSeek,
  systemStat,
  systemTruncate,
  systemWrite,
} from "../../system/files";
import { acquireBytes, acquireWritableArgument } from "../../types/bytes/buffer";
import { newBytesBuilder } from "../../types/bytes/builder";
import { ResourceWarning, ValueError, Warning } from "../../types/exceptions/hierarchy";
import { raiseOSError } from "../../types/exceptions/os-error";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";

import { errno } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

@unmanaged
export class PyFileIo extends PyStream {
  descriptor: i32;
  /** OpenMode flags. */
  mode: i32;
  isOpen: bool;
  /** Whether closing the stream closes the descriptor. */
  @member("closefd")
  ownsDescriptor: bool;
  @mutableMember("_finalizing")
  isFinalizing: bool;

  @inline
  get canRead(): bool {
    return (this.mode & (OpenMode.Read | OpenMode.Update)) != 0;
  }

  @inline
  get canWrite(): bool {
    return (this.mode & ~OpenMode.Read & (OpenMode.Purposes | OpenMode.Update)) != 0;
  }

  /** After a termination no finaliser runs, and the descriptor must not be lost. */
  clearContents(): void {
    if (this.isOpen && this.ownsDescriptor) systemClose(this.descriptor);
    this.isOpen = false;
  }
}

/** An unbuffered binary stream over a file of the operating system. */
export const fileIoType = defineType<PyFileIo>("_io.FileIO", TypeFlag.Base, rawIoBaseType);

function raiseClosedFile(): Raised {
  return raise(ValueError, "I/O operation on closed file");
}

function checkReadable(self: PyFileIo): Status {
  if (!self.isOpen) return raiseClosedFile();
  if (!self.canRead) return raiseUnsupportedOperation("File not open for reading");
  return true;
}

function checkWritable(self: PyFileIo): Status {
  if (!self.isOpen) return raiseClosedFile();
  if (!self.canWrite) return raiseUnsupportedOperation("File not open for writing");
  return true;
}

/** What a read or a write gave, as a tagged count, or None if it would have blocked. */
function transferred(result: i32): Value {
  if (result >= 0) return tagInt(result);
  return -result == <i32>errno.AGAIN ? None : raiseOSError(-result);
}

/** The one place where streams wait for input. Gives a tagged count, or None if none is ready. */
export function startReadFile(self: PyFileIo, target: usize, size: i32): Deferred {
  if (self.isOpen && !self.descriptor) flushBeforeInput();
  if (errorOccurred() || !checkReadable(self)) return 0;
  const outcome = wait(startSystemRead(self.descriptor, target, size));
  return outcome ? transferred(<i32>untagInt(outcome)) : 0;
}

/** One write. Gives a tagged count, or None if it would block. */
export function writeToFile(self: PyFileIo, data: usize, size: i32): Value {
  return checkWritable(self) ? transferred(systemWrite(self.descriptor, data, size)) : 0;
}

/** Read up to `size` bytes with one system call, or by default to the end. Return None if none are ready. */
@method
function read(self: PyFileIo, size: ReadLimit = -1): Deferred {
  if (!checkReadable(self)) return 0;
  if (size < 0) return readall(self);
  const limit = withinLimit(size > 1 << 20 ? max(expectedRest(self), 1 << 20) : 1 << 20, size);
  using all = newBytesBuilder(limit);
  const target: usize = all.extend(limit);
  const count = wait(target ? startReadFile(self, target, limit) : 0);
  if (!isSmallInt(count)) return count;
  all.length = <i32>untagInt(count);
  return valueOf(all.take());
}

/** How many bytes the file has past its position, or 0 if that is not known. */
function expectedRest(self: PyFileIo): i32 {
  const size: i64 = systemStat(self.descriptor) < 0 ? 0 : <i64>fileStatus.size;
  const position = size > 1 << 16 ? systemSeek(self.descriptor, 0, Whence.Current) : 0;
  return withinLimit(i32.MAX_VALUE - 1, max<i64>(size - max<i64>(position, 0), 0));
}

/** Read to the end of the file. Return None if nothing is ready. */
@method
function readall(self: PyFileIo): Deferred {
  if (!self.isOpen) return raiseClosedFile();
  // One byte to spare lets the read that finds the end do without more memory.
  let room: i32 = max(expectedRest(self) + 1, 8192);
  using all = newBytesBuilder(room);
  while (spendFuel(1)) {
    const target: usize = all.extend(room);
    const result = wait(target ? startReadFile(self, target, room) : 0);
    if (!result) return 0;
    const count = result == None ? 0 : <i32>untagInt(result);
    room -= count;
    all.length -= room;
    if (!count) return result == None && !all.length ? None : valueOf(all.take());
    if (!room) room = max(all.length >> 1, 1 << 16);
  }
  return 0;
}

/** Read into a buffer with one system call. Return the number of bytes, or None if none are ready. */
@method
function readinto(self: PyFileIo, buffer: Value): Deferred {
  using view = acquireWritableArgument(buffer, "readinto");
  return view ? startReadFile(self, view.data, view.length) : 0;
}

/** Write with one system call. Return the number of bytes, which may not be all, or None if it would block. */
@method
function write(self: PyFileIo, b: Value): Owned {
  using view = acquireBytes(b);
  return view ? writeToFile(self, view.data, view.length) : 0;
}

/** Move to an offset from the start, the current position or the end, and return the new position. */
@method
function seek(self: PyFileIo, pos: i64, whence: i32 = 0): i64 {
  if (!self.isOpen) return raiseClosedFile();
  const position = systemSeek(self.descriptor, pos, whence);
  if (position < 0) return raiseOSError(<i32>-position);
  return position;
}

/** Return the current position. */
@method
function tell(self: PyFileIo): i64 {
  return seek(self, 0, Whence.Current);
}

/** Change the file's size, by default to the current position, and return it. */
@method
function truncate(self: PyFileIo, size: Value = None): i64 {
  const length = !checkWritable(self) ? -1 : size == None ? tell(self) : toInt64(size);
  if (errorOccurred() || !checkWritable(self)) return -1;
  const result = systemTruncate(self.descriptor, length);
  if (result < 0) return raiseOSError(-result);
  return length;
}

export function closeDescriptorOf(self: PyFileIo): Status {
  const result = self.isOpen && self.ownsDescriptor ? systemClose(self.descriptor) : 0;
  self.isOpen = false;
  if (result < 0) return raiseOSError(-result);
  return true;
}

@method("_dealloc_warn")
function warnOfUnclosed(self: PyFileIo, source: Value): void {
  if (!self.isOpen || !self.ownsDescriptor) return;
  if (warn(ResourceWarning, `unclosed file ${showRepr(source)}`)) return;
  const error = takeError();
  const isWarning = error != null && isSubtype(error!.type, Warning);
  const message = isWarning ? `Exception ignored while finalizing file ${showRepr(self.value)}` : null;
  restoreError(isWarning ? error : null);
  if (isWarning) reportUnraisable(message, None);
  else release(error);
}

/** Close the file. Closing it again does nothing. */
@method
function close(self: PyFileIo): Status {
  if (self.isOpen && !isNativeStream(self.value, fileIoType, "flush")) closeStream(self);
  const error = takeError();
  if (self.isFinalizing) warnOfUnclosed(self, self.value);
  closeDescriptorOf(self);
  return finishCleanUp(error);
}

/** Return whether the file can change its position. */
@method
function seekable(self: PyFileIo): Value {
  return self.isOpen ? boolValue(systemSeek(self.descriptor, 0, Whence.Current) >= 0) : raiseClosedFile();
}

/** Return whether the file was opened for reading. */
@method
function readable(self: PyFileIo): Value {
  return self.isOpen ? boolValue(self.canRead) : raiseClosedFile();
}

/** Return whether the file was opened for writing. */
@method
function writable(self: PyFileIo): Value {
  return self.isOpen ? boolValue(self.canWrite) : raiseClosedFile();
}

/** Return the file descriptor. */
@method
function fileno(self: PyFileIo): Value {
  return self.isOpen ? tagInt(self.descriptor) : raiseClosedFile();
}

export function isFileTerminal(self: PyFileIo): bool {
  return self.isOpen && systemIsTerminal(self.descriptor);
}

/** Return whether the file is a terminal. */
@method("isatty", "_isatty_open_only")
function isatty(self: PyFileIo): Value {
  return self.isOpen ? boolValue(isFileTerminal(self)) : raiseClosedFile();
}

/** Whether the file has been closed. */
@getter
function closed(self: PyFileIo): Value {
  return boolValue(!self.isOpen);
}

function modeText(self: PyFileIo): PyStr {
  const updates = (self.mode & OpenMode.Update) != 0;
  if (self.mode & OpenMode.Create) return updates ? "xb+" : "xb";
  if (self.mode & OpenMode.Append) return updates ? "ab+" : "ab";
  return updates ? "rb+" : self.canRead ? "rb" : "wb";
}

@getter
function mode(self: PyFileIo): Value {
  return modeText(self).value;
}

@getter("_blksize")
function blockSize(self: PyFileIo): i32 {
  return DEFAULT_BUFFER_SIZE;
}

@slot(Slot.Repr)
function repr(self: PyFileIo): PyStr | null {
  if (!self.isOpen) return `<${self.type.fullName} [closed]>`;
  const text = newBuilder().add("<").add(self.type.fullName);
  if (!describeStreamAttribute(text, self.value, "name")) text.add(" fd=").addInteger(self.descriptor);
  const ending = self.ownsDescriptor ? "' closefd=True>" : "' closefd=False>";
  return text.add(" mode='").add(modeText(self)).add(ending).finish();
}
