// Works out which of the core's exports a file uses. Generated code needs imports that its source does not, so the
// build derives them afresh, and `npm run format` writes the source's own.
import { posix } from "node:path";
import ts from "typescript";
import type { Project } from "./project.ts";
import { declaredNames, walk } from "./syntax.ts";

const byName = new Intl.Collator("en");

export function isCoreImport(node: ts.Node): node is ts.ImportDeclaration {
  return ts.isImportDeclaration(node) && (node.moduleSpecifier as ts.StringLiteral).text.startsWith(".");
}

function declaresLocally(scope: ts.Node, name: string): boolean {
  if (ts.isFunctionLike(scope)) return scope.parameters.some((parameter) => parameter.name.getText() === name);
  if (ts.isForStatement(scope) && scope.initializer && ts.isVariableDeclarationList(scope.initializer)) {
    return scope.initializer.declarations.some((declaration) => declaration.name.getText() === name);
  }
  const hasStatements = ts.isBlock(scope) || ts.isCaseOrDefaultClause(scope);
  return hasStatements && scope.statements.some((statement) => declaredNames(statement).includes(name));
}

/** `others` are names that the file is about to use as well. */
export function importsFor(file: ts.SourceFile, project: Project, others: Iterable<string> = []): string[] {
  const settled = new Set(file.statements.flatMap(declaredNames));
  const byPath = new Map<string, string[]>();
  const pathOf = (name: string): string | undefined => project.exports.get(name)?.getSourceFile().fileName;
  const need = (name: string, path: string): void => {
    settled.add(name);
    byPath.set(path, [...(byPath.get(path) ?? []), name]);
  };
  for (const name of others) if (!settled.has(name)) need(name, pathOf(name)!);
  walk(file, (node) => {
    if (ts.isImportSpecifier(node) && !isCoreImport(node.parent.parent.parent)) settled.add(node.name.text);
    if (isCoreImport(node) || ts.isExportDeclaration(node)) return false;
    if (!ts.isIdentifier(node) || settled.has(node.text)) return;
    const path = pathOf(node.text);
    if (!path || (node.parent as ts.NamedDeclaration).name === node) return;
    const decorator = ts.isCallExpression(node.parent) && node.parent.expression === node ? node.parent : node;
    if (ts.isDecorator(decorator.parent) || ts.findAncestor(node, (scope) => declaresLocally(scope, node.text))) return;
    need(node.text, path);
  });
  return [...byPath.keys()].sort().map((path) => {
    const relative = posix.relative(posix.dirname(file.fileName), path).replace(/\.ts$/, "");
    const names = byPath.get(path)!.sort(byName.compare);
    return `import { ${names.join(", ")} } from "${relative.startsWith(".") ? "" : "./"}${relative}";`;
  });
}
