import { libraryCode, newBuiltInModule, startPythonPart } from "../../eval/built-in-modules";
import { codeType, PyCode } from "../../eval/code";
import { spendFuel } from "../../eval/fuel";
import { enterNative, leaveNative } from "../../eval/stack";
import { interpreter } from "../../eval/thread";
import { Owned, release, retain, Value } from "../../heap/references";
import { getAttribute, succeeded } from "../../object/attributes";
import { wait } from "../../object/continuation";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { registry } from "../../object/registry";
import { isInstance } from "../../object/type";
import { boolValue, cast, hasType, tagInt, typeName, valueOf } from "../../object/value";
import { callHost } from "../../system/host";
import { acquireBytes } from "../../types/bytes/buffer";
import { newBytes, PyBytes } from "../../types/bytes/bytes";
import { dictGetString } from "../../types/dict/dict";
import { TypeError } from "../../types/exceptions/hierarchy";
import { listAppend, listFrom, PyList } from "../../types/list/list";
import { moduleType, PyModule } from "../../types/module";
import { hashBytes, hashKey } from "../../types/str/hash";
import { equalStrings, exactString, isStr, PyStr } from "../../types/str/string";
import { PyTuple } from "../../types/tuple/tuple";

/** What importlib needs of the interpreter. host/python/_imp.py has the rest. */
export const impModule = defineModule("_imp");

function specifiedName(specification: Value): PyStr | null {
  using name = getAttribute(specification, "name");
  if (name && !isStr(name)) return raise(TypeError, `name must be string, not ${typeName(name)}`);
  return name ? exactString(cast<PyStr>(name)) : null;
}

/** Make the built-in module that a spec names, with what is native in it. */
@method
function createBuiltin(spec: Value): Owned {
  using name = specifiedName(spec);
  if (!name) return 0;
  // These two are part of the interpreter's state, so they are never made twice.
  const isOriginal = equalStrings(name, "sys") || equalStrings(name, "builtins");
  const original = isOriginal ? dictGetString(interpreter.modules, name) : 0;
  return original ? retain(original) : valueOf(newBuiltInModule(name));
}

/** Run the part of a built-in module that is written in Python. */
@method
function execBuiltin(module: Value): Deferred {
  using name: Value = retain(
    isInstance(module, moduleType) ? dictGetString(cast<PyModule>(module).dict, "__name__") : 0,
  );
  if (!name || !isStr(name)) return tagInt(0);
  const result = wait(startPythonPart(cast<PyModule>(module), cast<PyStr>(name)));
  return succeeded(result) ? tagInt(0) : 0;
}

/** Return the names of the built-in modules. One may come twice. */
@method("_built_in_names")
function builtInNames(): Deferred {
  using written: Owned = callHost("builtInModuleNames");
  using names: PyList | null = written ? listFrom(cast<PyTuple>(written).items, cast<PyTuple>(written).length) : null;
  if (!names) return 0;
  for (let definition = registry.firstModule; definition; definition = definition.next) {
    if (!listAppend(names, definition.name.value)) return 0;
  }
  return names.value;
}

/** Return the name of the library's file for a module such as 'json/decoder', or None. */
@method("_find_library_file")
function findLibraryFile(stem: PyStr): Owned {
  return callHost("findLibraryFile", stem.value);
}

/** Return the code of one of the library's files, or None. */
@method("_library_code")
function loadLibraryCode(file: PyStr): Owned {
  return libraryCode(exactString(file));
}

/** Start to download a file of the library, or what some source needs. Return a ticket, or None once it is here. */
@method("_download")
function download(subject: PyStr, is_source: bool): Owned {
  return callHost("download", subject.value, boolValue(is_source));
}

/** Return the eight bytes by which a .pyc file recognises its source. */
@method
@keywords
function sourceHash(key: i64, source: Value): PyBytes | null {
  using view = acquireBytes(source);
  const digest = view ? newBytes(8) : null;
  if (!view || !digest) return null;
  const first = hashKey.first;
  const second = hashKey.second;
  hashKey.first = key;
  hashKey.second = 0;
  store<i64>(digest.data, hashBytes(view.data, view.length));
  hashKey.first = first;
  hashKey.second = second;
  return digest;
}

/** Change the file name of a code object and of those inside it. */
@method("_fix_co_filename")
function renameCode(code: PyCode, path: PyStr): Status {
  const name = exactString(path);
  if (!name) return false;
  release(code.filename);
  code.filename = name;
  if (!spendFuel(1 + code.constants.length) || !enterNative()) return false;
  let isDone = true;
  for (let index = 0; isDone && index < code.constants.length; index++) {
    const constant = code.constants.items[index];
    if (hasType(constant, codeType)) isDone = renameCode(cast<PyCode>(constant), name);
  }
  leaveNative();
  return isDone;
}
