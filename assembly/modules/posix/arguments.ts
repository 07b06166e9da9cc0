// The arguments that the functions of `posix` share.

import { free } from "../../heap/allocator";
import { Owned, release, retain, Value } from "../../heap/references";
import { getOptionalAttribute } from "../../object/attributes";
import { call } from "../../object/calls";
import { hasIndex, toInt32 } from "../../object/conversions";
import { intResult, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { allocateBytes } from "../../object/memory";
import { ABSENT, cast, isSmallInt, None, orNone, tagInt, typeName, typeOf, valueOf } from "../../object/value";
import { WORKING_DIRECTORY } from "../../system/files";
import { callHost } from "../../system/host";
import { decodePath, encodePath, fileSystemPathOf, hasNullByte } from "../../system/paths";
import { isBytes, PyBytes } from "../../types/bytes/bytes";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { addFilenames, raiseOSError } from "../../types/exceptions/os-error";
import { isInt } from "../../types/int/int";
import { isStr, PyStr } from "../../types/str/string";

/** A directory's descriptor, or None for the working directory. */
export type DirectoryDescriptor = i32;

export function toDirectoryDescriptor(value: Value): DirectoryDescriptor {
  if (value == None) return WORKING_DIRECTORY;
  if (!hasIndex(value)) return raise(TypeError, `argument should be integer or None, not ${typeName(value)}`);
  return toInt32(value);
}

/** A descriptor, or an object with `fileno()`. */
export type FileOrDescriptor = i32;

export function toFileOrDescriptor(value: Value): FileOrDescriptor {
  using method = isInt(value) ? ABSENT : getOptionalAttribute(value, "fileno");
  using number = !method ? 0 : method == ABSENT ? retain(value) : call(method);
  if (!number) return -1;
  if (!isInt(number)) return raise(TypeError, "argument must be an int, or have a fileno() method.");
  return toInt32(number);
}

/** A path as an argument gave it, and as the system takes it. For `using`. */
@unmanaged
export class PathArgument {
  /** A str or bytes, or a descriptor. Errors name it. */
  given: Owned;
  /** Bytes, or the descriptor. */
  target: Owned;

  get isDescriptor(): bool {
    return isSmallInt(this.target);
  }

  get bytes(): PyBytes {
    return cast<PyBytes>(this.target);
  }

  /** A name that the system gave, as bytes if this path was, and else as a str. */
  like(name: PyBytes): Owned {
    return isBytes(this.given) ? retain(name.value) : valueOf(decodePath(name));
  }

  /** For a WASI call's result. */
  check(error: i32, second: PathArgument | null = null): Status {
    if (error) return raiseOSError(error, this.given, second ? second.given : 0);
    return true;
  }

  /** Calls a host builtin with this path, its directory and another operand. */
  ask(name: PyStr, directory: i32, operand: Value = 0): Owned {
    const result = callHost(name, this.target, tagInt(directory), operand);
    return result ? result : addFilenames(this.given);
  }

  dispose(): void {
    release(this.given);
    release(this.target);
    free(changetype<usize>(this));
  }
}

export const enum PathForm {
  Path,
  OrDescriptor,
  OrDescriptorOrNone,
}

function convertPath(value: Value, caller: PyStr, form: PathForm, parameter: PyStr): Owned {
  if (value == None && form == PathForm.OrDescriptorOrNone) return ".".value;
  if (form != PathForm.Path && hasIndex(value)) return intResult(toInt32(value));
  if (isStr(value) || isBytes(value) || orNone(lookupType(typeOf(value), "__fspath__")) != None)
    return fileSystemPathOf(value);
  const last =
    form == PathForm.Path
      ? " or os.PathLike"
      : form == PathForm.OrDescriptor
        ? ", os.PathLike or integer"
        : ", os.PathLike, integer or None";
  return raise(TypeError, `${caller}: ${parameter} should be string, bytes${last}, not ${typeOf(value).name}`);
}

export function pathArgument(
  value: Value,
  caller: PyStr,
  form: PathForm = PathForm.Path,
  parameter: PyStr = "path",
): PathArgument | null {
  using given = convertPath(value, caller, form, parameter);
  if (!given) return null;
  using target: Owned = isSmallInt(given) ? given : valueOf(encodePath(given));
  if (!target) return null;
  if (!isSmallInt(target) && hasNullByte(cast<PyBytes>(target))) {
    return raise(ValueError, `${caller}: embedded null character in ${parameter}`);
  }
  const path = changetype<PathArgument | null>(allocateBytes(offsetof<PathArgument>()));
  if (!path) return null;
  path.given = retain(given);
  path.target = retain(target);
  return path;
}
