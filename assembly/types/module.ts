import { Owned, retain, Value } from "../heap/references";
import { getOptionalAttribute, startGenericGetAttribute } from "../object/attributes";
import { startCall, startCallImported } from "../object/calls";
import { settle, wait } from "../object/continuation";
import { Deferred, defineType, Raised, Status, Truth } from "../object/declarations";
import { raise, swallowError } from "../object/errors";
import { newInstance } from "../object/memory";
import { ModuleDefinition } from "../object/native";
import { startContains, truthOf } from "../object/protocols";
import { registry } from "../object/registry";
import { instanceDict, PyInstance } from "../object/shapes";
import { Slot } from "../object/slots";
import { PyType, TypeFlag } from "../object/type";
import { ABSENT, cast, False, Keywords, None, orNone, True, valueOf, Vector } from "../object/value";
import { dictGetString, dictSet, dictSetOwned, PyDict } from "./dict/dict";
import { AttributeError } from "./exceptions/hierarchy";
import { newNativeFunction } from "./functions/callables";
import { newBuilder } from "./str/builder";
import { equalStrings, isStr, PyStr } from "./str/string";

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

@slot(Slot.Construct, moduleType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyModule | null {
  return allocateModule(type);
}

@slot(Slot.Initialize)
@keywords
function initialize(self: PyModule, name: PyStr, doc: Value = None): Status {
  return initializeModule(self, name.value, doc);
}

@slot(Slot.Repr)
function represent(self: PyModule): Deferred {
  return startCallImported("_frozen_importlib", "_module_repr", self.value);
}

/** An attribute of the module's `__spec__`, or ABSENT. */
function fromSpecification(module: PyModule, name: PyStr): Owned {
  using specification: Value = retain(dictGetString(module.dict, "__spec__"));
  return specification ? getOptionalAttribute(specification, name) : ABSENT;
}

function isTrueInSpecification(module: PyModule, name: PyStr): Truth {
  using value = fromSpecification(module, name);
  return !value ? -1 : value == ABSENT ? 0 : truthOf(value);
}

/** Whether the module's import has begun and not yet ended. */
export function isModuleInitializing(module: PyModule): Truth {
  return isTrueInSpecification(module, "_initializing");
}

function raiseNoModuleAttribute(module: PyModule, name: PyStr): Raised {
  using title = retain(cast<PyStr>(dictGetString(module.dict, "__name__")));
  if (!isStr(title.value)) return raise(AttributeError, `module has no attribute '${name}'`);
  const hint = "(most likely due to a circular import)";
  const isInitializing = isModuleInitializing(module);
  if (isInitializing) {
    const hasLocation = isInitializing < 0 ? -1 : isTrueInSpecification(module, "has_location");
    using origin = hasLocation < 0 ? 0 : hasLocation ? fromSpecification(module, "origin") : ABSENT;
    if (!origin) return 0;
    const message = newBuilder().add("partially initialized module '").add(title);
    if (isStr(origin)) message.add("' from '").add(cast<PyStr>(origin));
    return raise(AttributeError, message.addOwned(`' has no attribute '${name}' ${hint}`).finish());
  }
  using pending = fromSpecification(module, "_uninitialized_submodules");
  const isPending = !pending ? 0 : pending == ABSENT ? False : settle(startContains(pending, name.value));
  if (isPending == True) return raise(AttributeError, `cannot access submodule '${name}' of module '${title}' ${hint}`);
  return isPending ? raise(AttributeError, `module '${title}' has no attribute '${name}'`) : 0;
}

@slot(Slot.GetAttribute)
function getModuleAttribute(self: PyModule, name: PyStr, quiet: Value): Deferred {
  const found = wait(startGenericGetAttribute(self.value, name, True));
  if (found != ABSENT && (found || !swallowError(AttributeError))) return found;
  using hook: Value = retain(dictGetString(self.dict, "__getattr__"));
  if (hook) return startCall(hook, name.value);
  return quiet ? ABSENT : raiseNoModuleAttribute(self, name);
}
