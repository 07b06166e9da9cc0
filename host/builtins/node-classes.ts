// Describes the classes of `_ast`, without loading the compiler.
import { ENUMERATIONS, type Field, type NodeKind, nodeKinds } from "../compiler/nodes.ts";
import type { HostValue } from "./values.ts";

const inPython = (name: string): string => (name === "string_kind" ? "kind" : name);

function signature({ name, fields }: NodeKind): string {
  return fields.length ? `${name}(${fields.map(([field, type]) => `${type} ${inPython(field)}`).join(", ")})` : name;
}

function describeClass(name: string, base: string, doc: string, fields: Field[], position: Field[] | null): HostValue {
  const names = (list: Field[]): string[] => list.map(([field]) => inPython(field));
  const optional = [...fields, ...(position ?? [])].filter(([, type]) => type.endsWith("?"));
  return [name, base, doc, names(fields), fields.map(([, type]) => type), position && names(position), names(optional)];
}

/**
 * The abstract classes, and then one for each kind of node. Each has its name, base, docstring, fields, their types,
 * its attributes unless it inherits them, and the names that default to None.
 */
export function nodeClasses(): HostValue {
  const kinds = nodeKinds();
  const abstractTypes = new Set(kinds.filter(({ name, type }) => name !== type).map(({ type }) => type));
  const abstract = [...abstractTypes].map((type) => {
    const members = kinds.filter((kind) => kind.type === type);
    const separator = type in ENUMERATIONS ? " | " : `\n${" ".repeat(type.length)} | `;
    return describeClass(type, "AST", `${type} = ${members.map(signature).join(separator)}`, [], members[0].position);
  });
  const concrete = kinds.map((kind) =>
    kind.name === kind.type
      ? describeClass(kind.name, "AST", signature(kind), kind.fields, kind.position)
      : describeClass(kind.name, kind.type, signature(kind), kind.fields, null),
  );
  return [abstract, concrete];
}
