// Reading AssemblyScript with TypeScript's parser, which tolerates decorators on functions.
import ts from "typescript";

export function parse(path: string, text: string): ts.SourceFile {
  const options = { languageVersion: ts.ScriptTarget.ESNext, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const file = ts.createSourceFile(path, text, options);
  // TypeScript's own way of setting parents takes as long as parsing.
  let parent: ts.Node = file;
  const adopt = (node: ts.Node): void => {
    const outer = ((node as { parent: ts.Node }).parent = parent);
    parent = node;
    ts.forEachChild(node, adopt);
    parent = outer;
  };
  ts.forEachChild(file, adopt);
  return file;
}

/** A mistake in the core's source, placed at a node. */
export class SourceError extends Error {
  constructor(node: ts.Node, message: string) {
    const file = node.getSourceFile();
    super(`${file.fileName}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}: ${message}`);
  }
}

/** Visits `node` and everything under it. Returning false skips a node's children. */
export function walk(node: ts.Node, visit: (node: ts.Node) => boolean | void): void {
  const enter = (each: ts.Node): void => void (visit(each) !== false && ts.forEachChild(each, enter));
  enter(node);
}

export function calleeName(node: ts.Node | undefined): string | undefined {
  return node && ts.isCallExpression(node) && ts.isIdentifier(node.expression) ? node.expression.text : undefined;
}

export interface Decorator {
  node: ts.Decorator;
  name: string;
  operands: readonly ts.Expression[];
}

export function decoratorsOf(declaration: ts.HasModifiers): Decorator[] {
  return [...(declaration.modifiers ?? [])].filter(ts.isDecorator).map((node) => {
    const call = ts.isCallExpression(node.expression) ? node.expression : undefined;
    return { node, name: (call ?? node).expression.getText(), operands: call?.arguments ?? [] };
  });
}

export function docstringOf(node: ts.Node): string | undefined {
  const comments = ts.getLeadingCommentRanges(node.getSourceFile().text, node.pos) ?? [];
  const text = comments.map(({ pos, end }) => node.getSourceFile().text.slice(pos, end)).at(-1);
  if (!text?.startsWith("/**")) return undefined;
  return text
    .slice(3, -2)
    .replace(/^[ \t]*\* ?/gm, "")
    .trim();
}

export function declaredNames(statement: ts.Statement): string[] {
  if (ts.isVariableStatement(statement)) {
    return statement.declarationList.declarations.map(({ name }) => name.getText());
  }
  const { name } = statement as ts.DeclarationStatement;
  return name ? [name.getText()] : [];
}

export function isExported(statement: ts.Statement): boolean {
  return !!(statement as ts.HasModifiers).modifiers?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword);
}

export function returnTypeAround(node: ts.Node): string {
  return ts.findAncestor(node, ts.isFunctionLike)?.type?.getText() ?? "void";
}

export function withoutNull(type: string): string {
  return type.replace(/\s*\|\s*null\b/, "");
}

export function snakeCase(name: string): string {
  return name.replace(/(?!^)[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

export function capitalized(name: string): string {
  return name[0].toUpperCase() + name.slice(1);
}
