// The second pass: decides where each name lives. Outer scopes go first, and inner ones turn their locals into cells.

import { errorAt } from "../errors.ts";
import { tick } from "../meter.ts";
import { Binding, CLASS_CELLS, Mention, type NameEntry, type Scope, ScopeKind } from "./scope.ts";

/** About what the engine needs for a name in a scope. */
const ENTRY_SIZE = 128;

export function resolveNames(scope: Scope): void {
  scope.symbols.forEach((entry, name) => (entry.binding = resolve(scope, name, entry)));
  for (let index = 0; index < scope.children.length; index++) resolveNames(scope.children[index]);
}

function resolve(scope: Scope, name: string, { mentions, directive }: NameEntry): Binding {
  if (mentions & Mention.Global) {
    if (mentions & Mention.Nonlocal) throw errorAt(directive!, `name '${name}' is nonlocal and global`);
    return Binding.ExplicitGlobal;
  }
  if (mentions & Mention.Nonlocal) {
    if (scope.parent === null) throw errorAt(directive!, "nonlocal declaration not allowed at module level");
    const owner = capture(scope, name);
    if (owner === null) throw errorAt(directive!, `no binding for nonlocal '${name}' found`);
    if (owner.mentionsOf(name) & Mention.TypeParameter) {
      throw errorAt(directive!, `nonlocal binding not allowed for type parameter '${name}'`);
    }
    return Binding.Free;
  }
  if (mentions & Mention.Bound) return Binding.Local;
  if (scope.seesClass && !CLASS_CELLS.includes(name)) {
    let owner = scope.parent!;
    while (owner.kind !== ScopeKind.Class) owner = owner.parent!;
    const inClass = owner.mentionsOf(name);
    if (inClass & Mention.Global) return Binding.ExplicitGlobal;
    if (inClass & Mention.Bound && !(inClass & Mention.Nonlocal)) return Binding.ImplicitGlobal;
  }
  return capture(scope, name) === null ? Binding.ImplicitGlobal : Binding.Free;
}

/** Finds the outer scope that owns a variable, and threads the variable through the scopes in between. */
function capture(scope: Scope, name: string): Scope | null {
  let leavesFrame = !scope.isInlined;
  let owner = scope.parent;
  for (; owner !== null; owner = owner.parent) {
    tick();
    if (owner.kind === ScopeKind.Class) {
      if (CLASS_CELLS.includes(name)) {
        if (!leavesFrame) return null;
        owner.classCells.add(name);
        break;
      }
    } else if (owner.isFunctionLike) {
      const mentions = owner.mentionsOf(name);
      if (mentions & Mention.Global) return null;
      if (mentions & Mention.Bound && !(mentions & Mention.Nonlocal)) {
        if (leavesFrame) owner.entry(name).binding = Binding.Cell;
        break;
      }
    }
    leavesFrame ||= !owner.isInlined;
  }
  if (owner === null) return null;

  scope.freeNames.add(name);
  for (let between = scope.parent!; between !== owner; between = between.parent!) {
    tick(1, ENTRY_SIZE);
    between.freeNames.add(name);
    if (!between.symbols.has(name)) between.entry(name).binding = Binding.Free;
    else if (between.kind === ScopeKind.Class || between.seesClass) between.entry(name).mentions |= Mention.FreeInClass;
  }
  return owner;
}
