// The system calls on files. Each gives a result that is not negative, or else WASI's error number, negated.

import { refuel, startInterruptHandler } from "../eval/fuel";
import { chargeForScan, chargeSteps } from "../eval/limits";
import { startSleep } from "../eval/parking";
import { NO_DEADLINE, threads } from "../eval/threads";
import { Interrupt, takeInterrupt } from "../heap/interrupts";
import { succeeded } from "../object/attributes";
import { settle, wait } from "../object/continuation";
import { Deferred } from "../object/declarations";
import { tagInt } from "../object/value";
import { STEPS_PER_HOST_CALL } from "./host";
import { announceChange, startAwaitChange, startAwaitTicket } from "./tickets";
import { PyBytes } from "../types/bytes/bytes";

import {
  errno,
  fd_close,
  fd_fdstat_get,
  fd_filestat_get,
  fd_filestat_set_size,
  fd_pread,
  fd_pwrite,
  fd_read,
  fd_seek,
  fd_write,
  fdflags,
  fdstat,
  filestat,
  filetype,
  lookupflags,
  oflags,
  path_open,
  rights,
} from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

/** Linux's O_ flags. */
export const enum OpenFlag {
  ReadOnly = 0,
  WriteOnly = 1,
  ReadWrite = 2,
  AccessMask = 3,
  Create = 0x40,
  Exclusive = 0x80,
  Truncate = 0x200,
  Append = 0x400,
  NonBlocking = 0x800,
  Directory = 0x10000,
  NoFollow = 0x20000,
  CloseOnExec = 0x80000,
}

/** In place of a directory's descriptor: relative paths start at the working directory. */
export const WORKING_DIRECTORY = -100;

export const STEPS_PER_TRANSFER = 10;

/** What `systemStat` found. */
export const fileStatus = changetype<filestat>(memory.data(64, 8));
const descriptorStatus = changetype<fdstat>(memory.data(24, 8));
const buffer = memory.data(8, 8);
const result = memory.data(8, 8);

/** Sets those of the next file or directory that is created. WASI's own calls have no place for them. */
@external("krait", "setPermissions")
export declare function hostSetPermissions(permissions: i32): void;

/** After a call was interrupted, lets the host raise KeyboardInterrupt, and otherwise says to try again. */
function shouldRetry(error: errno): bool {
  if (error != errno.INTR || !refuel()) return false;
  return !takeInterrupt(Interrupt.Signal) || succeeded(settle(startInterruptHandler()));
}

function transfer(isWrite: bool, descriptor: i32, data: usize, size: i32, offset: i64): i32 {
  let error: errno;
  do {
    store<usize>(buffer, data);
    store<i32>(buffer, size, 4);
    if (offset < 0) error = isWrite ? fd_write(descriptor, buffer, 1, result) : fd_read(descriptor, buffer, 1, result);
    else if (isWrite) error = fd_pwrite(descriptor, buffer, 1, offset, result);
    else error = fd_pread(descriptor, buffer, 1, offset, result);
  } while (shouldRetry(error));
  if (error) return -(<i32>error);
  // It may have been a pipe.
  announceChange();
  chargeSteps(STEPS_PER_TRANSFER + (load<i32>(result) >> 6));
  return load<i32>(result);
}

/** Gives the number of bytes, which is 0 at the end. An offset that is not negative leaves the position alone. */
export function systemRead(descriptor: i32, data: usize, size: i32, offset: i64 = -1): i32 {
  return transfer(false, descriptor, data, size, offset);
}

/** The ticket of the read that has just failed with INPROGRESS, or 0 if it is simply to be tried again soon. */
@external("krait", "pendingTicket")
declare function hostPendingTicket(): u32;

const RETRY_DELAY: i64 = 5_000_000;

/** The host has nothing yet, or a pipe is waiting for what another thread might do. */
function hasToWait(outcome: i32): bool {
  return -outcome == <i32>errno.INPROGRESS || (-outcome == <i32>errno.DEADLK && threads.count != 0);
}

function startAwaitTransfer(outcome: i32): Deferred {
  if (-outcome == <i32>errno.DEADLK) return startAwaitChange(NO_DEADLINE, false);
  const ticket = hostPendingTicket();
  return ticket ? startAwaitTicket(ticket) : startSleep(RETRY_DELAY);
}

/** Like `systemRead`, but the thread waits until there is something. Gives the outcome tagged. */
export function startSystemRead(descriptor: i32, data: usize, size: i32): Deferred {
  let outcome: i32 = systemRead(descriptor, data, size);
  while (hasToWait(outcome)) {
    const woken = wait(startAwaitTransfer(outcome));
    if (!woken) return 0;
    outcome = systemRead(descriptor, data, size);
  }
  return tagInt(outcome);
}

/** Gives the number of bytes, which may be fewer than `size`. Other threads run while a pipe is full. */
export function systemWrite(descriptor: i32, data: usize, size: i32, offset: i64 = -1): i32 {
  let outcome = transfer(true, descriptor, data, size, offset);
  while (hasToWait(outcome)) {
    if (!settle(startAwaitTransfer(outcome))) return -(<i32>errno.INTR);
    outcome = transfer(true, descriptor, data, size, offset);
  }
  return outcome;
}

/** Gives a descriptor. `flags` is a sum of OpenFlag. */
export function systemOpen(
  path: PyBytes,
  flags: i32,
  permissions: i32 = 0o666,
  directory: i32 = WORKING_DIRECTORY,
): i32 {
  const access = flags & OpenFlag.AccessMask;
  let wanted: rights = 0;
  if (access != OpenFlag.WriteOnly) wanted |= rights.FD_READ;
  if (access != OpenFlag.ReadOnly) wanted |= rights.FD_WRITE;
  let how: oflags = 0;
  if (flags & OpenFlag.Create) how |= oflags.CREAT;
  if (flags & OpenFlag.Exclusive) how |= oflags.EXCL;
  if (flags & OpenFlag.Truncate) how |= oflags.TRUNC;
  if (flags & OpenFlag.Directory) how |= oflags.DIRECTORY;
  let behaviour: fdflags = 0;
  if (flags & OpenFlag.Append) behaviour |= fdflags.APPEND;
  if (flags & OpenFlag.NonBlocking) behaviour |= fdflags.NONBLOCK;
  const lookup = flags & OpenFlag.NoFollow ? 0 : lookupflags.SYMLINK_FOLLOW;
  hostSetPermissions(permissions);
  chargeSteps(STEPS_PER_HOST_CALL + path.length);
  const error = path_open(directory, lookup, path.data, path.length, how, wanted, 0, behaviour, result);
  return error ? -(<i32>error) : load<i32>(result);
}

export function systemClose(descriptor: i32): i32 {
  announceChange();
  return -(<i32>fd_close(descriptor));
}

/** Gives the new position. */
export function systemSeek(descriptor: i32, offset: i64, whence: i32): i64 {
  const error = <u32>whence > 2 ? errno.INVAL : fd_seek(descriptor, offset, <u8>whence, result);
  return error ? -(<i64>error) : load<i64>(result);
}

/** Fills `fileStatus`. */
export function systemStat(descriptor: i32): i32 {
  return -(<i32>fd_filestat_get(descriptor, fileStatus));
}

export function systemIsTerminal(descriptor: i32): bool {
  if (fd_fdstat_get(descriptor, descriptorStatus)) return false;
  return descriptorStatus.filetype == filetype.CHARACTER_DEVICE && !(descriptorStatus.rights_base & rights.FD_SEEK);
}

export function systemTruncate(descriptor: i32, size: i64): i32 {
  const error = fd_filestat_set_size(descriptor, size);
  if (!error) chargeForScan(<i32>min<i64>(size, i32.MAX_VALUE));
  return -(<i32>error);
}
