// The symbol table as `_symtable` shows it, where a comprehension that has no frame is part of the scope around it.
import { Binding, Mention, type Scope, ScopeKind } from "./scope.ts";

const BINDING_SHIFT = 12;
const COMPREHENSION_CELL = 0x800;

export type ScopeDescription = [
  name: string,
  kind: ScopeKind,
  line: number,
  isNested: boolean,
  parameters: string[],
  symbols: [name: string, flags: number][],
  children: ScopeDescription[],
];

export function describeScope(scope: Scope): ScopeDescription {
  const symbols = new Map<string, number>();
  for (const [name, { mentions, binding }] of scope.symbols) {
    symbols.set(name, (mentions === Mention.FreeInClass ? 0 : mentions) | (binding << BINDING_SHIFT));
  }
  const children: ScopeDescription[] = [];
  for (const child of scope.children) {
    const description = describeScope(child);
    if (!child.isInlined) {
      children.push(description);
      continue;
    }
    const [, , , , , inner, grandchildren] = description;
    for (const grandchild of grandchildren) children.push(grandchild);
    for (const [name, flags] of inner) {
      const own = symbols.get(name) ?? 0;
      // A name with no mentions is only passing through.
      let merged = own % (1 << BINDING_SHIFT) ? own : flags;
      if (flags >> BINDING_SHIFT === Binding.Cell) merged |= COMPREHENSION_CELL;
      symbols.set(name, merged);
    }
  }
  const name = scope.name.replace(/^<(.*)>$/, "$1");
  return [name, scope.kind, scope.lineno, scope.isNested, scope.parameters, [...symbols], children];
}
