/** A module by its absolute name. */
export function startImportModule(name: PyStr): Deferred {
  const module = dictGetString(interpreter.modules, name);
  if (module) return retain(module);
  const definition = findModuleDefinition(name);
  if (!definition) return raise(ModuleNotFoundError, `No module named '${name}'`);
  using made = newNativeModule(definition);
  if (!made || !dictSet(interpreter.modules, name.value, made.value)) return 0;
  return made.value;
}

export function executeImport(name: PyStr): Deferred {
  return startImportModule(name);
}

export function executeImportFrom(owner: Value, name: PyStr): Deferred {
  return startGetAttribute(owner, name);
}
