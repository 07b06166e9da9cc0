// Giving a FileIO its descriptor.

import { chargeForItems } from "../../eval/limits";
import { Value } from "../../heap/references";
import { closeDescriptorOf, fileIoType, PyFileIo } from "./file";
import { OpenMode, openModeOf } from "./open";
import { Whence } from "./support";
import { setAttribute } from "../../object/attributes";
import { call } from "../../object/calls";
import { hasIndex, toIndexOr, toInt32 } from "../../object/conversions";
import { Status } from "../../object/declarations";
import { errorOccurred, raise, warn } from "../../object/errors";
import { Slot } from "../../object/slots";
import { None, tagInt, typeName, typeOf } from "../../object/value";
import { fileStatus, OpenFlag, systemClose, systemOpen, systemSeek, systemStat } from "../../system/files";
import { toSystemPath } from "../../system/paths";
import { RuntimeWarning, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { raiseOSError } from "../../types/exceptions/os-error";
import { boolType, isInt } from "../../types/int/int";
import { PyStr } from "../../types/str/string";

import { errno, filetype } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

/** Makes the stream use a descriptor that it will not close. */
export function adoptDescriptor(self: PyFileIo, descriptor: i32, mode: i32): void {
  self.descriptor = descriptor;
  self.mode = mode;
  self.isOpen = true;
  self.ownsDescriptor = false;
}

/** The flags of `os.open` for a mode. */
function openFlagsOf(mode: i32): i32 {
  let flags: i32 =
    mode & OpenMode.Update ? OpenFlag.ReadWrite : mode & OpenMode.Read ? OpenFlag.ReadOnly : OpenFlag.WriteOnly;
  if (mode & OpenMode.Create) flags |= OpenFlag.Create | OpenFlag.Exclusive;
  if (mode & OpenMode.Write) flags |= OpenFlag.Create | OpenFlag.Truncate;
  if (mode & OpenMode.Append) flags |= OpenFlag.Create | OpenFlag.Append;
  return flags;
}

function openPath(file: Value, mode: i32, opener: Value): i32 {
  using path = toSystemPath(file);
  if (!path) return -1;
  if (opener == None) {
    const opened = systemOpen(path, openFlagsOf(mode));
    if (opened < 0) return raiseOSError(opened, file);
    return opened;
  }
  using result = call(opener, file, tagInt(openFlagsOf(mode)));
  if (result && !isInt(result)) return raise(TypeError, "expected integer from opener");
  const descriptor = result ? toInt32(result) : -1;
  if (descriptor < 0 && !errorOccurred()) return raise(ValueError, `opener returned ${descriptor}`);
  return descriptor;
}

function givenDescriptor(file: Value): i32 {
  if (typeOf(file) == boolType && !warn(RuntimeWarning, "bool is used as a file descriptor")) return -1;
  const descriptor = toIndexOr(file, null);
  if (errorOccurred()) return -1;
  if (descriptor != <i64>(<i32>descriptor)) {
    return raise(TypeError, `expected str, bytes or os.PathLike object, not ${typeName(file)}`);
  }
  if (descriptor < 0) return raise(ValueError, "negative file descriptor");
  return <i32>descriptor;
}

function checkOpened(self: PyFileIo, file: Value): Status {
  const result = systemStat(self.descriptor);
  if (result < 0) return raiseOSError(result);
  if (fileStatus.filetype == filetype.DIRECTORY) return raiseOSError(errno.ISDIR, file);
  // A pipe has no end to go to, which is no fault.
  if (self.mode & OpenMode.Append) systemSeek(self.descriptor, 0, Whence.End);
  return setAttribute(self.value, "name", file);
}

/** Opens a path or takes a descriptor. `mode` has OpenMode flags, or is -1 for a mode that makes no sense. */
export function openFile(self: PyFileIo, file: Value, mode: i32, closes: bool, opener: Value): Status {
  if (!closeDescriptorOf(self)) return false;
  if (popcnt(mode & OpenMode.Purposes) != 1) {
    return raise(ValueError, "Must have exactly one of create/read/write/append mode and at most one plus");
  }
  const isPath = !hasIndex(file);
  if (isPath && !closes) return raise(ValueError, "Cannot use closefd=False with file name");
  const descriptor = isPath ? openPath(file, mode, opener) : givenDescriptor(file);
  if (descriptor < 0) return false;
  adoptDescriptor(self, descriptor, mode);
  self.ownsDescriptor = closes;
  if (checkOpened(self, file)) return true;
  // A descriptor that the caller gave is still the caller's.
  if (isPath && self.isOpen) systemClose(descriptor);
  self.isOpen = false;
  return false;
}

@slot(Slot.Initialize, fileIoType)
@keywords
function initialize(
  self: PyFileIo,
  file: Value,
  mode: PyStr = "r",
  closefd: bool = true,
  opener: Value = None,
): Status {
  chargeForItems(mode.length);
  let flags = 0;
  for (let index = 0; index < mode.length; index++) {
    const flag = openModeOf(mode.at(index));
    if (!flag || flag == OpenMode.Text) return raise(ValueError, `invalid mode: ${mode}`);
    flags |= flags & flag & ~OpenMode.Binary ? -1 : flag;
  }
  return openFile(self, file, flags, closefd, opener);
}
