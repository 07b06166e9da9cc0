// The functions of `posix` that take paths.

import { Owned, Value } from "../../heap/references";
import { DirectoryDescriptor, pathArgument, PathArgument, PathForm } from "./arguments";
import { posixModule, posixTypes } from "./module";
import { succeeded } from "../../object/attributes";
import { call, startCallImported } from "../../object/calls";
import { toInt64 } from "../../object/conversions";
import { Deferred, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { boolValue, cast, hasType, MISSING, None, tagInt, untagInt, valueOf } from "../../object/value";
import { Clock, floorDivideTime, NANOSECONDS, readClock, toNanoseconds } from "../../system/clocks";
import {
  hostSetPermissions,
  OpenFlag,
  systemClose,
  systemOpen,
  systemTruncate,
  WORKING_DIRECTORY,
} from "../../system/files";
import { callHost } from "../../system/host";
import { decodePath, fileSystemPathOf } from "../../system/paths";
import { bytesFrom, PyBytes } from "../../types/bytes/bytes";
import { NotImplementedError, OSError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newFloat } from "../../types/float/float";
import { newInt, newUnsignedInt } from "../../types/int/int";
import { listAppendOwned, newList, PyList } from "../../types/list/list";
import { PyStr } from "../../types/str/string";
import { newStructSequence, setStructField } from "../../types/struct-sequence";
import { pairOf, PyTuple, tupleType } from "../../types/tuple/tuple";

import {
  fd_filestat_set_times,
  fstflags,
  lookupflags,
  path_create_directory,
  path_filestat_set_times,
  path_link,
  path_readlink,
  path_remove_directory,
  path_rename,
  path_symlink,
  path_unlink_file,
} from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

const MAX_PATH_SIZE = 4096;
/** The host gives the fields before the times as they are, and each time once, in nanoseconds. */
const FIRST_TIME_FIELD = 7;

/** Return the str or bytes that a path-like object stands for. */
@method(posixModule)
@keywords
function fspath(path: Value): Owned {
  return fileSystemPathOf(path);
}

/** The host gives a word for each field. */
function makeStatus(fields: PyBytes): PyTuple | null {
  using status = newStructSequence(posixTypes.status!);
  if (!status) return null;
  for (let index = 0; index < FIRST_TIME_FIELD; index++) {
    if (!setStructField(status, index, newUnsignedInt(load<u64>(fields.data + (index << 3))))) return null;
  }
  for (let index = FIRST_TIME_FIELD; index < fields.length >> 3; index++) {
    const nanoseconds = load<i64>(fields.data + (index << 3));
    const seconds = floorDivideTime(nanoseconds, NANOSECONDS);
    const fraction = <f64>(nanoseconds - seconds * NANOSECONDS) * 1e-9;
    setStructField(status, index, tagInt(seconds));
    if (!setStructField(status, index + 3, newFloat(<f64>seconds + fraction))) return null;
    if (!setStructField(status, index + 6, newInt(nanoseconds))) return null;
  }
  return status;
}

function statusOf(path: Value, caller: PyStr, form: PathForm, directory: i32, followsLinks: bool): PyTuple | null {
  using argument = pathArgument(path, caller, form);
  using fields = argument ? argument.ask("status", directory, boolValue(followsLinks)) : 0;
  return fields ? makeStatus(cast<PyBytes>(fields)) : null;
}

/** Return the size, times and mode of a file, given by its path or descriptor. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function stat(
  path: Value,
  dirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  followSymlinks: bool = true,
): PyTuple | null {
  return statusOf(path, "stat", PathForm.OrDescriptor, dirFd, followSymlinks);
}

/** Like `stat`, but describe a symbolic link itself. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function lstat(path: Value, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): PyTuple | null {
  return statusOf(path, "lstat", PathForm.Path, dirFd, false);
}

/** Like `stat`, for a descriptor. */
@method(posixModule)
@keywords
function fstat(fd: i32): PyTuple | null {
  using fields = callHost("status", tagInt(fd));
  return fields ? makeStatus(cast<PyBytes>(fields)) : null;
}

/** Return the size and the free space of the file system that a path is on. */
@method(posixModule)
@keywords
function statvfs(path: Value): Owned {
  using argument = pathArgument(path, "statvfs");
  using fields = argument ? argument.ask("capacity", WORKING_DIRECTORY) : 0;
  return fields ? call(valueOf(posixTypes.capacity), fields) : 0;
}

/** Return whether a path may be used in the ways that `mode` names. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function access(
  path: Value,
  mode: i32,
  dirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  effectiveIds: bool = false,
  followSymlinks: bool = true,
): bool {
  if (effectiveIds || !followSymlinks) {
    return raise(
      NotImplementedError,
      `access: ${effectiveIds ? "effective_ids" : "follow_symlinks"} unavailable on this platform`,
    );
  }
  using argument = pathArgument(path, "access");
  if (argument && succeeded(argument.ask("checkAccess", dirFd, tagInt(mode)))) return true;
  swallowError(OSError);
  return false;
}

/** Change a file's permissions. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function chmod(
  path: Value,
  mode: i32,
  dirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  followSymlinks: bool = true,
): Owned {
  if (!followSymlinks) return raise(NotImplementedError, "chmod: follow_symlinks unavailable on this platform");
  using argument = pathArgument(path, "chmod", PathForm.OrDescriptor);
  return argument ? argument.ask("setPermissions", dirFd, tagInt(mode)) : 0;
}

/** Change the working directory. */
@method(posixModule)
@keywords
function chdir(path: Value): Owned {
  using argument = pathArgument(path, "chdir", PathForm.OrDescriptor);
  return argument ? argument.ask("changeDirectory", WORKING_DIRECTORY) : 0;
}

/** Return the working directory as bytes. */
@method(posixModule)
function getcwdb(): Owned {
  return callHost("workingDirectory");
}

/** Return the working directory. */
@method(posixModule)
function getcwd(): PyStr | null {
  using path = getcwdb();
  return path ? decodePath(cast<PyBytes>(path)) : null;
}

/** A directory's names, each in a pair with its file type if `withTypes`. */
function listEntries(argument: PathArgument, withTypes: bool): PyList | null {
  using entries = argument.ask("list", WORKING_DIRECTORY);
  using names = entries ? newList() : null;
  for (let index = 0; names && index < cast<PyTuple>(entries).length; index++) {
    const entry = cast<PyTuple>(cast<PyTuple>(entries).items[index]);
    const name = argument.like(cast<PyBytes>(entry.items[0]));
    if (!listAppendOwned(names, withTypes ? valueOf(pairOf(name, entry.items[1])) : name)) return null;
  }
  return names;
}

/** Return the names in a directory. */
@method(posixModule)
@keywords
function listdir(path: Value = None): PyList | null {
  using argument = pathArgument(path, "listdir", PathForm.OrDescriptorOrNone);
  return argument ? listEntries(argument, false) : null;
}

/** Return an iterator over the entries of a directory. */
@method(posixModule)
@keywords
function scandir(path: Value = None): Deferred {
  using argument: PathArgument | null = pathArgument(path, "scandir", PathForm.OrDescriptorOrNone);
  using entries: PyList | null = argument ? listEntries(argument, true) : null;
  if (!argument || !entries) return 0;
  return startCallImported("_posix", "scan", argument.given, entries.value);
}

/** Open a file and return its descriptor. */
@method(posixModule, "open")
@keywords
@keywordOnly("dirFd")
function openDescriptor(path: Value, flags: i32, mode: i32 = 511, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): i32 {
  using argument = pathArgument(path, "open");
  if (!argument) return -1;
  const descriptor = systemOpen(argument.bytes, flags, mode, dirFd);
  return argument.check(min(descriptor, 0)) ? descriptor : -1;
}

/** Create a directory. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function mkdir(path: Value, mode: i32 = 511, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): Status {
  using argument = pathArgument(path, "mkdir");
  if (!argument) return false;
  hostSetPermissions(mode);
  return argument.check(path_create_directory(dirFd, argument.bytes.data, argument.bytes.length));
}

/** Remove an empty directory. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function rmdir(path: Value, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): Status {
  using argument = pathArgument(path, "rmdir");
  if (!argument) return false;
  return argument.check(path_remove_directory(dirFd, argument.bytes.data, argument.bytes.length));
}

/** Remove a file. */
@method(posixModule, "unlink", "remove")
@keywords
@keywordOnly("dirFd")
function unlink(path: Value, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): Status {
  using argument = pathArgument(path, "unlink");
  if (!argument) return false;
  return argument.check(path_unlink_file(dirFd, argument.bytes.data, argument.bytes.length));
}

const enum Relation {
  Rename,
  Link,
  SymbolicLink,
}

function relate(
  relation: Relation,
  caller: PyStr,
  source: Value,
  sourceDirectory: i32,
  target: Value,
  directory: i32,
): Status {
  using first = pathArgument(source, caller, PathForm.Path, "src");
  using second = first ? pathArgument(target, caller, PathForm.Path, "dst") : null;
  if (!first || !second) return false;
  const old = first.bytes;
  const made = second.bytes;
  let error: i32;
  if (relation == Relation.Rename)
    error = path_rename(sourceDirectory, old.data, old.length, directory, made.data, made.length);
  else if (relation == Relation.Link)
    error = path_link(sourceDirectory, 0, old.data, old.length, directory, made.data, made.length);
  else error = path_symlink(old.data, old.length, directory, made.data, made.length);
  return first.check(error, second);
}

/** Move a file or directory, over any that is there. */
@method(posixModule, "rename", "replace")
@keywords
@keywordOnly("srcDirFd")
function rename(
  src: Value,
  dst: Value,
  srcDirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  dstDirFd: DirectoryDescriptor = WORKING_DIRECTORY,
): Status {
  return relate(Relation.Rename, "rename", src, srcDirFd, dst, dstDirFd);
}

/** Give a file a second name. */
@method(posixModule)
@keywords
@keywordOnly("srcDirFd")
function link(
  src: Value,
  dst: Value,
  srcDirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  dstDirFd: DirectoryDescriptor = WORKING_DIRECTORY,
): Status {
  return relate(Relation.Link, "link", src, srcDirFd, dst, dstDirFd);
}

/** Create a symbolic link called `dst` that points to `src`. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function symlink(
  src: Value,
  dst: Value,
  targetIsDirectory: bool = false,
  dirFd: DirectoryDescriptor = WORKING_DIRECTORY,
): Status {
  return relate(Relation.SymbolicLink, "symlink", src, WORKING_DIRECTORY, dst, dirFd);
}

/** Return the path that a symbolic link points to. */
@method(posixModule)
@keywords
@keywordOnly("dirFd")
function readlink(path: Value, dirFd: DirectoryDescriptor = WORKING_DIRECTORY): Owned {
  using argument = pathArgument(path, "readlink");
  using buffer = argument ? allocateBytes(4 + MAX_PATH_SIZE) : 0;
  if (!argument || !buffer) return 0;
  const link = argument.bytes;
  if (!argument.check(path_readlink(dirFd, link.data, link.length, buffer + 4, MAX_PATH_SIZE, buffer))) return 0;
  using target = bytesFrom(buffer + 4, load<i32>(buffer));
  return target ? argument.like(target) : 0;
}

function isPair(value: Value): bool {
  return hasType(value, tupleType) && cast<PyTuple>(value).length == 2;
}

function chosenTime(times: Value, nanoseconds: Value, index: i32): i64 {
  if (nanoseconds) return toInt64(cast<PyTuple>(nanoseconds).items[index]);
  return times == None ? readClock(Clock.Real) : toNanoseconds(cast<PyTuple>(times).items[index]);
}

/** Set when a file was last read and changed: to a pair of seconds, to a pair of nanoseconds, or to now. */
@method(posixModule)
@keywords
@keywordOnly("ns")
function utime(
  path: Value,
  times: Value = None,
  ns: Value = MISSING,
  dirFd: DirectoryDescriptor = WORKING_DIRECTORY,
  followSymlinks: bool = true,
): Status {
  if (times != None && ns) return raise(ValueError, "utime: you may specify either 'times' or 'ns' but not both");
  if (times != None && !isPair(times))
    return raise(TypeError, "utime: 'times' must be either a tuple of two ints or None");
  if (ns && !isPair(ns)) return raise(TypeError, "utime: 'ns' must be a tuple of two ints");
  const accessed = chosenTime(times, ns, 0);
  const modified = errorOccurred() ? 0 : chosenTime(times, ns, 1);
  using argument = errorOccurred() ? null : pathArgument(path, "utime", PathForm.OrDescriptor);
  if (!argument) return false;
  const both = fstflags.SET_ATIM | fstflags.SET_MTIM;
  if (argument.isDescriptor)
    return argument.check(fd_filestat_set_times(<i32>untagInt(argument.target), accessed, modified, both));
  const lookup = followSymlinks ? lookupflags.SYMLINK_FOLLOW : 0;
  return argument.check(
    path_filestat_set_times(dirFd, lookup, argument.bytes.data, argument.bytes.length, accessed, modified, both),
  );
}

/** Cut or extend a file to a length. */
@method(posixModule)
@keywords
function truncate(path: Value, length: i64): Status {
  using argument = pathArgument(path, "truncate", PathForm.OrDescriptor);
  if (!argument) return false;
  if (argument.isDescriptor) return argument.check(systemTruncate(<i32>untagInt(argument.target), length));
  const descriptor = systemOpen(argument.bytes, OpenFlag.WriteOnly);
  if (descriptor < 0) return argument.check(descriptor);
  const error = systemTruncate(descriptor, length);
  systemClose(descriptor);
  return argument.check(error);
}
