//  0 refcount | 4 type | 8 shape | 12 dict | 16 definition
/** Its attributes are always in a real dict. */
@unmanaged
export class PyModule extends PyInstance {
  definition: ModuleDefinition | null;

  @inline
  get dict(): PyDict {
    return changetype<PyDict>(this.attributeValues);
  }
}

/** A namespace that `import` makes. */
export const moduleType = defineType<PyModule>(
  "module",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.AllowsWeakReferences,
);

/** An instance of `type` with an empty dict. */
export function allocateModule(type: PyType): PyModule | null {
  using module = newInstance<PyModule>(type);
  if (!module || !instanceDict(module.value)) return null;
  return module;
}

export function initializeModule(module: PyModule, name: Value, docstring: Value): Status {
  const dict = module.dict;
  return (
    dictSet(dict, "__name__".value, name) &&
    dictSet(dict, "__doc__".value, docstring) &&
    dictSet(dict, "__package__".value, None) &&
    dictSet(dict, "__loader__".value, None) &&
    dictSet(dict, "__spec__".value, None)
  );
}

/** Adds an attribute, and consumes the value. 0, from a call that failed, fails. */
export function addToModule(module: PyModule, name: PyStr, value: Owned): Status {
  return dictSetOwned(module.dict, name, value);
}

export function addTypeToModule(module: PyModule, type: PyType): Status {
  return dictSet(module.dict, type.name.value, type.value);
}

export function findModuleDefinition(name: PyStr): ModuleDefinition | null {
  let definition = registry.firstModule;
  while (definition && !equalStrings(definition.name, name)) definition = definition.next;
  return definition;
}

/** Makes a native module, with its functions and whatever its `@moduleSetup` adds. */
export function newNativeModule(definition: ModuleDefinition): PyModule | null {
  using module = allocateModule(moduleType);
  if (!module || !initializeModule(module, definition.name.value, orNone(definition.docstring))) return null;
  module.definition = definition;
  for (let native = definition.firstFunction; native; native = native.next) {
    if (!addToModule(module, native.name, valueOf(newNativeFunction(native, module.value)))) return null;
  }
  if (definition.setUp && !call_indirect<Status>(definition.setUp, module)) return null;
  return module;
}
