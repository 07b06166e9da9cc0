import { Owned, retain } from "../heap/references";
import { PyType, TypeFlag } from "../object/type";
import { ABSENT, cast, valueOf } from "../object/value";
import { dictGetString } from "./dict/dict";
import { internOwned } from "./str/intern";
import { equalStrings, isStr, PyStr, substring } from "./str/string";

/** A type's `__module__`, owned, or ABSENT. */
export function moduleOfType(type: PyType): Owned {
  if (type.has(TypeFlag.Heap)) {
    const module = dictGetString(type.dict, "__module__");
    return module ? retain(module) : ABSENT;
  }
  const prefixLength = type.fullName.length - type.name.length - 1;
  return valueOf(prefixLength > 0 ? internOwned(substring(type.fullName, 0, prefixLength)) : "builtins");
}

/** `module.qualname` as a repr shows it, without the module if that is builtins. */
export function displayedTypeName(type: PyType): PyStr | null {
  using module = moduleOfType(type);
  if (!module) return null;
  if (!isStr(module) || equalStrings(cast<PyStr>(module), "builtins")) return retain(type.fullName);
  return `${cast<PyStr>(module)}.${type.qualifiedName}`;
}

/** `module.qualname`, without the module if that is builtins or `__main__`. */
export function qualifiedTypeName(type: PyType): PyStr | null {
  using module = moduleOfType(type);
  if (!module) return null;
  const name = cast<PyStr>(module);
  if (!isStr(module) || equalStrings(name, "builtins") || equalStrings(name, "__main__"))
    return retain(type.qualifiedName);
  return `${name}.${type.qualifiedName}`;
}
