// Finds the references that a struct owns: its fields of type Owned or Own<T>.
import ts from "typescript";
import type { Project } from "./project.ts";
import { SourceError } from "./syntax.ts";

export interface OwnedField {
  name: string;
  isValue: boolean;
}

export function ownedFields(struct: string, from: ts.Node, project: Project): OwnedField[] {
  const declaration = project.resolve(struct, from.getSourceFile());
  if (!declaration || !ts.isClassDeclaration(declaration)) throw new SourceError(from, `${struct} is not a struct`);
  const base = declaration.heritageClauses?.[0].types[0].getText();
  const own = declaration.members.filter(ts.isPropertyDeclaration).flatMap(({ name, type }) => {
    const text = type?.getText() ?? "";
    return text === "Owned" || text.startsWith("Own<") ? [{ name: name.getText(), isValue: text === "Owned" }] : [];
  });
  return [...(base ? ownedFields(base, declaration, project) : []), ...own];
}

export function visitFields(owner: string, fields: OwnedField[]): string {
  return fields.map(({ name }) => `visit(${owner}.${name}); `).join("");
}

export function clearFields(struct: string, fields: OwnedField[]): string {
  const clear = ({ name, isValue }: OwnedField): string =>
    `${isValue ? "clearValueAt" : "clearObjectAt"}(changetype<usize>(self) + offsetof<${struct}>("${name}")); `;
  return fields.map(clear).join("");
}
