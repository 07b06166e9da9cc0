// The functions of `posix` that concern the process, and the module `errno`.

import { refuel } from "../../eval/fuel";
import { Owned, retain, Value } from "../../heap/references";
import { posixModule } from "./module";
import { forgetLocalZone } from "../time/local-zone";
import { succeeded } from "../../object/attributes";
import { startCallImported } from "../../object/calls";
import { Index } from "../../object/conversions";
import { char, Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { ABSENT, cast, None, tagInt } from "../../object/value";
import { callHost } from "../../system/host";
import { toSystemPath } from "../../system/paths";
import { bytesFrom, newBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGet, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { ValueError } from "../../types/exceptions/hierarchy";
import { raiseOSError } from "../../types/exceptions/os-error";
import { addToModule, PyModule } from "../../types/module";
import { PyTuple } from "../../types/tuple/tuple";

import { errno, random_get } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

/** Return a new dict of the environment's variables, as bytes. */
@method(posixModule, "_create_environ")
function createEnvironment(): PyDict | null {
  using block = callHost("environment");
  using variables = block ? newDict() : null;
  if (!variables) return null;
  // Names and values alternate, and each ends with a null byte.
  const bytes = cast<PyBytes>(block);
  for (let start = 0, end = 0; start < bytes.length; start = end + 1) {
    let middle = start;
    while (bytes.at(middle)) middle++;
    for (end = middle + 1; bytes.at(end);) end++;
    using name = bytesFrom(bytes.data + start, middle - start);
    using value = bytesFrom(bytes.data + middle + 1, end - middle - 1);
    if (!name || !value || !dictSet(variables, name.value, value.value)) return null;
  }
  return variables;
}

function hasEqualsSign(name: PyBytes): bool {
  for (let index = 0; index < name.length; index++) if (name.at(index) == char("=")) return true;
  return false;
}

/** Set a variable of the environment. `os.environ` does not see it. */
@method(posixModule)
function putenv(name: Value, value: Value): Owned {
  using key = toSystemPath(name);
  using text = key ? toSystemPath(value) : null;
  if (!key || !text) return 0;
  if (hasEqualsSign(key)) return raise(ValueError, "illegal environment variable name");
  forgetLocalZone();
  return key.length ? callHost("setEnvironment", key.value, text.value) : raiseOSError(errno.INVAL);
}

/** Remove a variable from the environment. */
@method(posixModule)
function unsetenv(name: Value): Owned {
  using key = toSystemPath(name);
  if (!key) return 0;
  forgetLocalZone();
  return key.length && !hasEqualsSign(key) ? callHost("setEnvironment", key.value) : raiseOSError(errno.INVAL);
}

@external("krait", "processId")
declare function hostProcessId(): i32;

/** Return the number of the process. */
@method(posixModule)
function getpid(): i32 {
  return hostProcessId();
}

/** Send a signal to this process. No other can be reached. */
@method(posixModule)
function kill(pid: i32, signal: i32): Deferred {
  if (pid != hostProcessId()) return raiseOSError(errno.NOTSUP);
  return signal ? startCallImported("_signal", "raise_signal", tagInt(signal)) : None;
}

/** Return how many processors the machine has. */
@method(posixModule)
function cpuCount(): Owned {
  return callHost("processorCount");
}

/** Set the permissions that new files do not get, and return the old setting. */
@method(posixModule)
function umask(mask: i32): Owned {
  return callHost("setCreationMask", tagInt(mask));
}

/** Return random bytes that are fit for cryptography. */
@method(posixModule)
function urandom(size: Index): PyBytes | null {
  if (size < 0) return raise(ValueError, "negative argument not allowed");
  using bytes = newBytes(size);
  const error = bytes ? random_get(bytes.data, bytes.length) : errno.SUCCESS;
  if (error) return raiseOSError(error);
  return bytes;
}

/** Like `urandom`, which never has to wait, so the flags change nothing. */
@method(posixModule)
@keywords
function getrandom(size: Index, flags: i32 = 0): PyBytes | null {
  if (size < 0) return raiseOSError(errno.INVAL);
  return urandom(size);
}

/** Return the processor time that has been used, all of it as the user's, and the time since a fixed moment. */
@method(posixModule)
function times(): Deferred {
  return startCallImported("_posix", "measure_times");
}

/** Return the text for an error number. */
@method(posixModule)
function strerror(code: i32): Owned {
  return callHost("errorText", tagInt(code));
}

/** End the process at once, with no clean-up. */
@method(posixModule, "_exit")
@keywords
function exitAtOnce(status: i32): Status {
  // A host that has no process to end terminates the run.
  return succeeded(callHost("exit", tagInt(status))) && refuel();
}

/** The numbers of system errors, which are Linux's everywhere. */
export const errnoModule = defineModule("errno");

@moduleSetup(errnoModule)
function setUpErrno(module: PyModule): Status {
  using codes = callHost("errorCodes");
  using names = codes ? newDict() : null;
  if (!names) return false;
  for (let index = 0; index < cast<PyTuple>(codes).length; index++) {
    const pair = cast<PyTuple>(cast<PyTuple>(codes).items[index]).items;
    if (!dictSet(module.dict, pair[0], pair[1])) return false;
    if (dictGet(names, pair[1]) == ABSENT && !dictSet(names, pair[1], pair[0])) return false;
  }
  return addToModule(module, "errorcode", retain(names.value));
}
