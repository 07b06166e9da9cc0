// Built-in modules. One has a native part, a part in host/python, or both.

import { startCode } from "./arguments";
import { PyCode } from "./code";
import { interpreter } from "./thread";
import { Owned, retain, Value } from "../heap/references";
import { succeeded } from "../object/attributes";
import { wait } from "../object/continuation";
import { Deferred } from "../object/declarations";
import { raise } from "../object/errors";
import { cast, None, valueOf } from "../object/value";
import { callHost } from "../system/host";
import { dictDelete, dictSet } from "../types/dict/dict";
import { ModuleNotFoundError } from "../types/exceptions/hierarchy";
import {
  allocateModule,
  findModuleDefinition,
  initializeModule,
  moduleType,
  newNativeModule,
  PyModule,
} from "../types/module";
import { PyStr } from "../types/str/string";

/** The code of one of the library's files, or None. */
export function libraryCode(file: PyStr | null): Owned {
  using name = file;
  return name ? callHost("libraryCode", name.value) : 0;
}

/** A module with what is native in it. */
export function newBuiltInModule(name: PyStr): PyModule | null {
  const definition = findModuleDefinition(name);
  if (definition) return newNativeModule(definition);
  using module = allocateModule(moduleType);
  if (!module || !initializeModule(module, name.value, None)) return null;
  return module;
}

function startModuleBody(module: PyModule, code: Value): Deferred {
  if (!code || code == None) return code;
  if (!dictSet(module.dict, "__builtins__".value, interpreter.builtins.value)) return 0;
  return startCode(cast<PyCode>(code), module.dict, module.dict.value);
}

/** Runs the part of a built-in module that is written in Python, if it has one. */
export function startPythonPart(module: PyModule, name: PyStr): Deferred {
  using code: Owned = libraryCode(`built-in/${name}.py`);
  return startModuleBody(module, code);
}

/** Imports a built-in module before importlib can. */
export function startLoadForBoot(name: PyStr): Deferred {
  using code: Owned = libraryCode(`built-in/${name}.py`);
  if (code == None && !findModuleDefinition(name)) return raise(ModuleNotFoundError, `No module named '${name}'`);
  using module: PyModule | null = code ? newBuiltInModule(name) : null;
  if (!module || !dictSet(interpreter.modules, name.value, module.value)) return 0;
  const result = wait(startModuleBody(module, code));
  if (succeeded(result)) return retain(valueOf(module));
  dictDelete(interpreter.modules, name.value);
  return 0;
}
