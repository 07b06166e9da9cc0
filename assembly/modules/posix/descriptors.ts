// The functions of `posix` that take descriptors.

import { spendFuel } from "../../eval/fuel";
import { Owned, Value } from "../../heap/references";
import { FileOrDescriptor } from "./arguments";
import { posixModule, posixTypes } from "./module";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, Status } from "../../object/declarations";
import { allocateBytes } from "../../object/memory";
import { boolValue, None, tagInt, untagInt, valueOf } from "../../object/value";
import {
  startSystemRead,
  STEPS_PER_TRANSFER,
  systemClose,
  systemIsTerminal,
  systemRead,
  systemSeek,
  systemTruncate,
  systemWrite,
} from "../../system/files";
import { callHost } from "../../system/host";
import { acquireBytes, acquireWritableArgument } from "../../types/bytes/buffer";
import { bytesFrom, PyBytes } from "../../types/bytes/bytes";
import { raiseOSError } from "../../types/exceptions/os-error";

import { errno, fd_sync } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

function checked(result: i64): i64 {
  if (result < 0) return raiseOSError(<i32>result);
  return result;
}

/** Close a descriptor. */
@method(posixModule)
@keywords
function close(fd: i32): Status {
  return checked(systemClose(fd)) >= 0;
}

/** Close whichever descriptors are open from `low` up to `high`. */
@method(posixModule)
function closerange(low: i32, high: i32): Status {
  for (let descriptor = max(low, 0); descriptor < min(high, 1 << 16); descriptor++) {
    systemClose(descriptor);
    if (!spendFuel(STEPS_PER_TRANSFER)) return false;
  }
  return true;
}

/** Return a second descriptor for the same open file. */
@method(posixModule)
function dup(fd: i32): Owned {
  return callHost("duplicate", tagInt(fd));
}

/** Make `fd2` a second descriptor for the file that `fd` is open on. */
@method(posixModule, "dup2")
@keywords
function duplicateTo(fd: i32, fd2: i32, inheritable: bool = true): Owned {
  return callHost("duplicate", tagInt(fd), tagInt(fd2));
}

/** Return the reading and the writing end of a new pipe. */
@method(posixModule)
function pipe(): Owned {
  return callHost("pipe");
}

/** Return whether reading or writing a descriptor waits until it can be done. */
@method(posixModule)
function getBlocking(fd: i32): Owned {
  return callHost("isBlocking", tagInt(fd));
}

/** Say whether reading or writing a descriptor waits, or raises BlockingIOError. */
@method(posixModule)
function setBlocking(fd: i32, blocking: bool): Owned {
  return callHost("setBlocking", tagInt(fd), boolValue(blocking));
}

function startReadInto(descriptor: i32, data: usize, size: i32): Deferred {
  const outcome = wait(startSystemRead(descriptor, data, size));
  return outcome && checked(untagInt(outcome)) >= 0 ? outcome : 0;
}

/** Read up to `length` bytes. */
@method(posixModule)
function read(fd: i32, length: Index): Deferred {
  if (length < 0) return raiseOSError(errno.INVAL);
  using buffer: usize = allocateBytes(max(length, 1));
  const count = wait(buffer ? startReadInto(fd, buffer, <i32>length) : 0);
  return count ? valueOf(bytesFrom(buffer, <i32>untagInt(count))) : 0;
}

/** Read up to `length` bytes at an offset, and leave the position alone. */
@method(posixModule)
function pread(fd: i32, length: Index, offset: i64): PyBytes | null {
  if (offset < 0 || length < 0) return raiseOSError(errno.INVAL);
  using buffer = allocateBytes(max(length, 1));
  const count = buffer ? checked(systemRead(fd, buffer, <i32>length, offset)) : -1;
  return count < 0 ? null : bytesFrom(buffer, <i32>count);
}

/** Read into a buffer, and return the number of bytes. */
@method(posixModule)
function readinto(fd: i32, buffer: Value): Deferred {
  using view = acquireWritableArgument(buffer, "readinto", "argument 2");
  return view ? startReadInto(fd, view.data, view.length) : 0;
}

/** Write bytes, and return how many were written. */
@method(posixModule, "write")
function writeBytes(fd: i32, data: Value): i64 {
  using view = acquireBytes(data);
  return view ? checked(systemWrite(fd, view.data, view.length)) : -1;
}

/** Write bytes at an offset, and leave the position alone. */
@method(posixModule)
function pwrite(fd: i32, data: Value, offset: i64): i64 {
  if (offset < 0) return raiseOSError(errno.INVAL);
  using view = acquireBytes(data);
  return view ? checked(systemWrite(fd, view.data, view.length, offset)) : -1;
}

/** Move a descriptor's position, and return the new one. */
@method(posixModule)
function lseek(fd: i32, position: i64, whence: i32): i64 {
  return checked(systemSeek(fd, position, whence));
}

/** Cut or extend an open file to a length. */
@method(posixModule)
function ftruncate(fd: i32, length: i64): Status {
  return checked(systemTruncate(fd, length)) >= 0;
}

/** Wait until a file's contents are on the disk. */
@method(posixModule, "fsync", "fdatasync")
@keywords
function fsync(fd: FileOrDescriptor): Status {
  return checked(-(<i32>fd_sync(fd))) >= 0;
}

/** Change an open file's permissions. */
@method(posixModule)
@keywords
function fchmod(fd: i32, mode: i32): Owned {
  return callHost("setPermissions", tagInt(fd), None, tagInt(mode));
}

/** Return whether a descriptor is open on a terminal. */
@method(posixModule)
function isatty(fd: i32): bool {
  return systemIsTerminal(fd);
}

/** Return a terminal's encoding, or None for any other file. */
@method(posixModule)
@keywords
function deviceEncoding(fd: i32): Value {
  return systemIsTerminal(fd) ? "utf-8".value : None;
}

/** Return the columns and lines of a terminal. */
@method(posixModule)
function getTerminalSize(fd: i32 = 1): Owned {
  using size = callHost("terminalSize", tagInt(fd));
  return size ? call(valueOf(posixTypes.terminalSize), size) : 0;
}
