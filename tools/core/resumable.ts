// Makes a function that calls wait() resumable. Where a wait gives PENDING, the function saves its variables in a
// Continuation and returns PENDING. A generated twin restores them, skips to that wait, and goes on with the result.
import MagicString from "magic-string";
import ts from "typescript";
import type { Project } from "./project.ts";
import { calleeName, SourceError, walk, withoutNull } from "./syntax.ts";

const FIRST_SLOT = 16;

interface Variable {
  name: string;
  type: string;
}

function waitsIn(node: ts.Node | undefined): ts.CallExpression[] {
  const waits: ts.CallExpression[] = [];
  if (node) walk(node, (each) => void (calleeName(each) === "wait" && waits.push(each as ts.CallExpression)));
  return waits;
}

/** The type of a first value, where it can be read off without the compiler. */
function evidentType(value: ts.Expression | undefined, project: Project): string | undefined {
  if (!value) return undefined;
  if (/^-?\d{1,9}$/.test(value.getText())) return "i32";
  if (/^(true|false)$/.test(value.getText())) return "bool";
  const name = calleeName(value);
  const argument = (value as ts.CallExpression).typeArguments?.[0].getText();
  if (name === "cast" || name === "changetype") return argument;
  const result = project.resultOf(value);
  return result && /\bT\b/.test(result) ? argument && result.replace(/\bT\b/, argument) : result;
}

function variableOf(declaration: ts.VariableDeclaration | ts.ParameterDeclaration, project: Project): Variable {
  const name = declaration.name.getText();
  const type = declaration.type?.getText() ?? evidentType(declaration.initializer, project);
  if (!type) project.complain(declaration, `${name} is in scope at a wait(), so it needs a type annotation`);
  return { name, type: type ?? "Value" };
}

class Resumable {
  private readonly waits: ts.CallExpression[];
  private readonly twin: string;
  private slotCount = 0;

  constructor(
    private readonly declaration: ts.FunctionDeclaration,
    private readonly text: MagicString,
    private readonly project: Project,
  ) {
    this.waits = waitsIn(declaration);
    this.twin = `${declaration.name!.text}$resume`;
  }

  generate(): string {
    const scope = this.declaration.parameters.map((each) => variableOf(each, this.project));
    const restores = scope.map((each, slot) => `let ${each.name} = ${this.restore(each, slot)};`);
    const body = this.block(this.declaration.body!.statements, scope);
    return [
      `const ${this.twin}$size: usize = ${FIRST_SLOT + this.slotCount * 8};`,
      `function ${this.twin}($record: usize, $point: i32, $result: Owned): Deferred {`,
      ...restores,
      body,
      "return unreachable();\n}",
    ].join("\n");
  }

  /** Waits are numbered from 1 in source order. This is the number of the last one in `node`, or 0. */
  private lastPoint(node: ts.Node | undefined): number {
    return this.waits.indexOf(waitsIn(node).at(-1)!) + 1;
  }

  private restore({ type }: Variable, slot: number): string {
    return `load<${withoutNull(type)}>($record, ${FIRST_SLOT + slot * 8})`;
  }

  /** Skipping statements defeats the compiler's null analysis, so the twin drops `| null` from saved variables. */
  private cast({ type }: Variable, value: string): string {
    const plain = withoutNull(type);
    return plain === type ? value : `changetype<${plain}>(${value === "null" ? "0" : value})`;
  }

  private copy(node: ts.Node, scope: Variable[]): string {
    const start = node.getStart();
    const copied = new MagicString(node.getText());
    walk(node, (each) => {
      if (!ts.isBinaryExpression(each) || each.operatorToken.kind !== ts.SyntaxKind.EqualsToken) return;
      const variable = scope.findLast(({ name }) => name === each.left.getText());
      if (!variable) return;
      copied.overwrite(
        each.right.getStart() - start,
        each.right.end - start,
        this.cast(variable, each.right.getText()),
      );
      return false;
    });
    return copied.toString();
  }

  private block(statements: readonly ts.Statement[], outer: Variable[]): string {
    const scope = [...outer];
    const last = statements.findLastIndex((statement) => this.lastPoint(statement) > 0);
    const lines = statements.map((statement, index) => {
      if (index > last) return this.copy(statement, scope);
      if (ts.isVariableStatement(statement)) return this.declarations(statement.declarationList, scope);
      const point = this.lastPoint(statement);
      const text = this.statement(statement, scope);
      return index === last ? text : `if ($point <= ${point}) { ${text} }`;
    });
    return `{\n${lines.join("\n")}\n}`;
  }

  private declarations(list: ts.VariableDeclarationList, scope: Variable[]): string {
    const lines = list.declarations.map((declaration) => {
      const variable = variableOf(declaration, this.project);
      const { initializer } = declaration;
      const saved = `let ${variable.name}: ${withoutNull(variable.type)} = ${this.restore(variable, scope.length)};`;
      if (!initializer) throw new SourceError(declaration, "a variable before a wait() needs a first value");
      const point = this.lastPoint(initializer);
      const assignment = point
        ? `if ($point <= ${point}) ${this.wait(list.parent, variable.name, initializer, scope)}`
        : `if (!$point) ${variable.name} = ${this.cast(variable, this.copy(initializer, scope))};`;
      scope.push(variable);
      this.slotCount = Math.max(this.slotCount, scope.length);
      return `${saved} ${assignment}`;
    });
    return lines.join("\n");
  }

  /** Edits the original statement, and returns the twin's form of it. */
  private wait(statement: ts.Node, target: string, call: ts.Expression, scope: Variable[]): string {
    if (calleeName(call) !== "wait" || waitsIn(call).length > 1) throw misplaced(call);
    const point = this.lastPoint(call);
    this.slotCount = Math.max(this.slotCount, scope.length);
    const saves = scope.map(({ name }, slot) => `save($record, ${FIRST_SLOT + slot * 8}, ${name}); `).join("");
    const suspend = `const $record = suspend(${this.twin}.index, ${this.twin}$size, ${point});`;
    if (!ts.isBlock(statement.parent)) {
      this.text.prependRight(statement.getStart(), "{ ");
    }
    this.text.appendLeft(statement.end, ` if (${target} == PENDING) { ${suspend} ${saves}return PENDING; }`);
    if (!ts.isBlock(statement.parent)) this.text.appendLeft(statement.end, " }");
    const again = `if (${target} == PENDING) { suspendAgain($record, ${point}); ${saves}return PENDING; }`;
    return `{ if ($point) { $point = 0; ${target} = $result; } else { ${target} = ${this.copy(call, scope)}; ${again} } }`;
  }

  private condition(node: ts.Expression | undefined, scope: Variable[]): string {
    if (waitsIn(node).length) throw misplaced(node!);
    return node && node.getText() !== "true" ? `$point != 0 || !!(${this.copy(node, scope)})` : "true";
  }

  private statement(node: ts.Statement, scope: Variable[]): string {
    if (!this.lastPoint(node)) return this.copy(node, scope);
    if (ts.isBlock(node)) return this.block(node.statements, scope);
    if (ts.isExpressionStatement(node) && ts.isBinaryExpression(node.expression)) {
      const { left, right } = node.expression;
      if (ts.isIdentifier(left)) return this.wait(node, left.text, right, scope);
    } else if (ts.isIfStatement(node) && !waitsIn(node.expression).length) {
      const test = `$point ? $point <= ${this.lastPoint(node.thenStatement)} : !!(${this.copy(node.expression, scope)})`;
      const otherwise = node.elseStatement ? ` else { ${this.statement(node.elseStatement, scope)} }` : "";
      return `if (${test}) { ${this.statement(node.thenStatement, scope)} }${otherwise}`;
    } else if (ts.isWhileStatement(node)) {
      return `while (${this.condition(node.expression, scope)}) { ${this.statement(node.statement, scope)} }`;
    } else if (ts.isDoStatement(node)) {
      return `do { ${this.statement(node.statement, scope)} } while (${this.condition(node.expression, scope)});`;
    } else if (ts.isForStatement(node) && (!node.initializer || ts.isVariableDeclarationList(node.initializer))) {
      const inner = [...scope];
      const first = node.initializer ? this.declarations(node.initializer, inner) : "";
      const step = node.incrementor ? this.copy(node.incrementor, inner) : "";
      const header = `; ${this.condition(node.condition, inner)}; ${step}`;
      return `{ ${first} for (${header}) { ${this.statement(node.statement, inner)} } }`;
    }
    throw misplaced(node);
  }
}

function misplaced(node: ts.Node): SourceError {
  return new SourceError(node, "write `const x = wait(...)` or `x = wait(...)` as a statement, outside any switch");
}

export function lowerWaits(file: ts.SourceFile, text: MagicString, project: Project): void {
  for (const statement of file.statements) {
    if (!waitsIn(statement).length) continue;
    if (!ts.isFunctionDeclaration(statement) || statement.type?.getText() !== "Deferred" || statement.typeParameters) {
      throw new SourceError(statement, "only a plain top-level function that returns Deferred can wait()");
    }
    text.append(`\n${new Resumable(statement, text, project).generate()}`);
  }
}
