// The option `modules`. Its functions are known by their paths, so that a snapshot or a fork can bind them afresh.
import { isPlainObject, kindOf, Reference } from "./encode.ts";

export type Modules = Record<string, object>;

const MODULE_NAME = /^[\p{ID_Start}_]\p{ID_Continue}*(\.[\p{ID_Start}_]\p{ID_Continue}*)*$/u;

function isNamespace(value: unknown): value is Record<string, unknown> {
  return kindOf(value) === "Object" && isPlainObject(value as object);
}

function bind(owner: object, path: string[], copies: Map<object, object>): object {
  const copy = Object.create(null) as Record<string, unknown>;
  copies.set(owner, copy);
  for (const [name, value] of Object.entries(owner)) {
    if (typeof value === "function") copy[name] = new Reference(value, false, [...path, name], owner);
    else copy[name] = isNamespace(value) ? (copies.get(value) ?? bind(value, [...path, name], copies)) : value;
  }
  return copy;
}

/** What `_embedding.install_modules` takes. */
export function bindModules(modules: Modules): Map<string, object> {
  return new Map(
    Object.entries(modules).map(([name, contents]) => {
      if (!MODULE_NAME.test(name)) throw new TypeError(`${JSON.stringify(name)} cannot be the name of a module`);
      if (typeof contents !== "object" || !contents) throw new TypeError(`modules.${name} must be an object`);
      return [name, bind(contents, [name], new Map())];
    }),
  );
}

export function missingFunction(message: string, path?: string[]): Reference {
  const fail = (): never => {
    throw new Error(message);
  };
  return new Reference(fail, false, path);
}

export function bindByPath(modules: Modules, path: string[]): Reference {
  let owner: unknown;
  let value: unknown = modules;
  for (const name of path) {
    owner = value;
    const isOffered = typeof owner === "object" && owner && Object.prototype.propertyIsEnumerable.call(owner, name);
    value = isOffered ? (owner as Record<string, unknown>)[name] : undefined;
  }
  if (typeof value === "function") return new Reference(value, false, path, owner as object);
  return missingFunction(`${path.join(".")} is not among this interpreter's modules`, path);
}
