// The import statement and `__import__`. Modules that are loaded already are found here, and the rest by importlib.

import { startLoadForBoot } from "./built-in-modules";
import { Frame } from "./frame";
import { startGetOptionalItem } from "./instructions/namespaces";
import { interpreter } from "./thread";
import { Owned, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { startGetOptionalAttribute, succeeded } from "../object/attributes";
import { startCallImported, startCallMethod, startCallSpread } from "../object/calls";
import { wait } from "../object/continuation";
import { char, Deferred } from "../object/declarations";
import { raise } from "../object/errors";
import { startTruth } from "../object/protocols";
import { getInstanceAttribute } from "../object/shapes";
import { isInstance } from "../object/type";
import { ABSENT, cast, hasType, None, orNone, tagInt, True, typeOf } from "../object/value";
import { dictGetString } from "../types/dict/dict";
import { ImportError, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { moduleType, PyModule } from "../types/module";
import { isStr, PyStr, strType, substring } from "../types/str/string";
import { PyTuple, tupleOf, tupleType } from "../types/tuple/tuple";

@unmanaged
class Importing {
  /** `importlib._bootstrap`, or 0 until the boot has installed it. */
  machinery: Owned;
  /** The original `__import__`. */
  builtin: Owned;
}

export const importing = staticData<Importing>();

/** Whether a module's body is still running. */
function isInitializing(module: Value): bool {
  const specification = isInstance(module, moduleType) ? dictGetString(cast<PyModule>(module).dict, "__spec__") : 0;
  if (!specification || !typeOf(specification).attributesOffset) return false;
  return getInstanceAttribute(specification, "_initializing") == True;
}

/** A module by its absolute name. */
export function startImportModule(name: PyStr): Deferred {
  const module = dictGetString(interpreter.modules, name);
  if (module && module != None && !isInitializing(module)) return retain(module);
  if (!importing.machinery) return startLoadForBoot(name);
  return module && module != None ? startAwaitModule(name) : startFindAndLoad(name);
}

function startFindAndLoad(name: PyStr): Deferred {
  return startCallMethod(importing.machinery, "_find_and_load", name.value, importing.builtin);
}

/** Waits for any other thread that is running the module's body, unless that one is waiting for this. */
function startAwaitModule(name: PyStr): Deferred {
  const waited = wait(startCallMethod(importing.machinery, "_lock_unlock_module", name.value));
  if (!succeeded(waited)) return 0;
  const module = dictGetString(interpreter.modules, name);
  return module && module != None ? retain(module) : startFindAndLoad(name);
}

function firstDot(name: PyStr): i32 {
  let index = 0;
  while (index < name.length && name.at(index) != char(".")) index++;
  return index;
}

function hasAllNames(module: Value, names: Value): bool {
  if (!hasType(module, moduleType) || !hasType(names, tupleType)) return false;
  for (let index = 0; index < cast<PyTuple>(names).length; index++) {
    const name = cast<PyTuple>(names).items[index];
    if (!hasType(name, strType) || !dictGetString(cast<PyModule>(module).dict, cast<PyStr>(name))) return false;
  }
  return true;
}

/** Imports those of the names that are submodules. Gives the module. */
function startImportListed(module: Value, names: Value): Deferred {
  if (hasAllNames(module, names)) return retain(module);
  using path = wait(startGetOptionalAttribute(module, "__path__"));
  if (!path || path == ABSENT || !importing.machinery) return path ? retain(module) : 0;
  return startCallMethod(importing.machinery, "_handle_fromlist", module, names, importing.builtin);
}

/** What `import a.b.c` binds: the module that the first part of `name` stands for. */
function startFirstPackage(module: Value, name: PyStr, absolute: PyStr): Deferred {
  const end: i32 = absolute.length - name.length + firstDot(name);
  if (end >= absolute.length) return retain(module);
  using first: PyStr | null = substring(absolute, 0, end);
  return first ? startImportModule(first) : 0;
}

export function startImportAtLevel(name: PyStr, globals: Value, fromList: Value, level: i32): Deferred {
  if (level < 0) return raise(ValueError, "level must be >= 0");
  if (!level && !name.length) return raise(ValueError, "Empty module name");
  using absolute = wait(
    level ? startCallImported("_importing", "resolve_name", name.value, tagInt(level), globals) : retain(name.value),
  );
  if (!absolute) return 0;
  if (!isStr(absolute)) return raise(TypeError, "module name must be a string");
  using module = wait(startImportModule(cast<PyStr>(absolute)));
  if (!module) return 0;
  const isListed = wait(startTruth(fromList));
  if (!isListed) return 0;
  return isListed == True
    ? startImportListed(module, fromList)
    : startFirstPackage(module, name, cast<PyStr>(absolute));
}

export function executeImport(frame: Frame, name: PyStr, fromList: Value, level: i32): Deferred {
  using hook = wait(startGetOptionalItem(frame.callee.builtins, "__import__".value));
  if (!hook) return 0;
  if (hook == ABSENT) return raise(ImportError, "__import__ not found");
  if (hook == importing.builtin) return startImportAtLevel(name, frame.globals.value, fromList, level);
  using args: PyTuple | null = tupleOf(
    name.value,
    frame.globals.value,
    orNone(frame.namespace),
    fromList,
    tagInt(level),
  );
  return args ? startCallSpread(hook, args, null) : 0;
}

export function executeImportFrom(owner: Value, name: PyStr): Deferred {
  const value = wait(startGetOptionalAttribute(owner, name));
  return value == ABSENT ? startCallImported("_importing", "find_missing_name", owner, name.value) : value;
}
