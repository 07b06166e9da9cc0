// Lowers `using` declarations, and `return raise(...)` in functions that do not return a value. Lines do not move.
import MagicString from "magic-string";
import ts from "typescript";
import type { Project } from "./project.ts";
import { calleeName, returnTypeAround, SourceError, walk } from "./syntax.ts";

/** What a function of this return type gives back once an exception is set. */
function failureOf(type: string): string {
  if (/\|\s*null$/.test(type)) return "null";
  if (type === "bool" || type === "Status") return "false";
  if (["Value", "Owned", "Deferred", "Raised", "usize", "u32"].includes(type)) return "0";
  return type === "void" ? "" : "-1";
}

function isUsing(node: ts.Node): node is ts.VariableStatement {
  const isDeclaration = ts.isVariableStatement(node);
  return isDeclaration && (node.declarationList.flags & ts.NodeFlags.BlockScoped) === ts.NodeFlags.Using;
}

function usingNames(statements: readonly ts.Statement[]): string[] {
  const declarations = statements.filter(isUsing).flatMap((statement) => statement.declarationList.declarations);
  return declarations.map(({ name }) => name.getText()).reverse();
}

/** The `using` variables that go out of scope on the way from `exit` to the first ancestor that `stops` it. */
function leftBehind(exit: ts.Node, stops: (node: ts.Node) => boolean): string[] {
  const names: string[] = [];
  for (let node = exit; !stops(node.parent); node = node.parent) {
    if (ts.isBlock(node.parent)) {
      names.push(...usingNames(node.parent.statements.filter((statement) => statement.end <= node.pos)));
    }
  }
  return names;
}

const disposals = (names: string[], isHot = false): string =>
  names.map((name) => `dispose${isHot ? "Inline" : ""}(${name}); `).join("");
const isInIteratorStep = (node: ts.Node): boolean =>
  !!ts.findAncestor(node, (each) => ts.isFunctionDeclaration(each) && each.getText().startsWith("@slot(Slot.Next"));
const isLoop = (node: ts.Node): boolean => ts.isIterationStatement(node, false);

/** The expressions that can be the value of `node`. */
function outcomes(node: ts.Expression): ts.Expression[] {
  if (ts.isParenthesizedExpression(node)) return outcomes(node.expression);
  return ts.isConditionalExpression(node) ? [...outcomes(node.whenTrue), ...outcomes(node.whenFalse)] : [node];
}

/** A deferred result borrows the call's arguments until it arrives, so it must not be held while other code runs. */
function checkDeferredUse(call: ts.Node, project: Project): void {
  let use = call.parent;
  while (ts.isParenthesizedExpression(use) || ts.isConditionalExpression(use)) use = use.parent;
  if (["wait", "settle", "begin"].includes(calleeName(use) ?? "")) return;
  if (ts.isReturnStatement(use) && returnTypeAround(use) === "Deferred") return;
  project.complain(call, "pass a Deferred to wait() or settle(), or return it from a Deferred function");
}

function lowerReturn(node: ts.ReturnStatement, text: MagicString, project: Project): void {
  const type = returnTypeAround(node);
  const value = node.expression;
  // Returning a `using` variable hands its reference to the caller.
  const moved = value?.getText().replace(/\.value$/, "");
  const names = leftBehind(node, ts.isFunctionLike);
  const cleanup = disposals(
    names.filter((name) => name !== moved),
    isInIteratorStep(node),
  );
  const keyword = [node.getStart(), node.getStart() + "return".length] as const;
  if (value && project.resultOf(value) === "Raised" && (cleanup || failureOf(type) !== "0" || type.startsWith("u"))) {
    text.overwrite(...keyword, "{").appendLeft(node.end, ` ${cleanup}return ${failureOf(type)}; }`);
  } else if (cleanup && value) {
    const results = outcomes(value);
    if (results.length > 1 && results.some((each) => names.includes(each.getText().replace(/\.value$/, "")))) {
      throw new SourceError(node, "return a `using` variable on its own, or retain it");
    }
    const waits = results.some((each) => project.resultOf(each) === "Deferred");
    text.overwrite(...keyword, `{ const $returned: ${type} = ${waits ? "wait(" : ""}`);
    text.appendLeft(value.end, waits ? ")" : "").appendLeft(node.end, ` ${cleanup}return $returned; }`);
  } else if (cleanup) {
    text.prependRight(node.getStart(), `{ ${cleanup}`).appendLeft(node.end, " }");
  }
}

export function lowerScopes(file: ts.SourceFile, text: MagicString, project: Project): void {
  walk(file, (node) => {
    if (project.resultOf(node) === "Deferred") checkDeferredUse(node, project);
    if (isUsing(node)) {
      if (!ts.isBlock(node.parent)) throw new SourceError(node, "`using` needs a block around it");
      text.overwrite(node.getStart(), node.getStart() + "using".length, "const");
    } else if (ts.isReturnStatement(node)) {
      lowerReturn(node, text, project);
    } else if (ts.isBreakOrContinueStatement(node)) {
      const names = leftBehind(node, (each) => isLoop(each) || (ts.isBreakStatement(node) && ts.isCaseBlock(each)));
      if (names.length)
        text
          .prependRight(node.getStart(), `{ ${disposals(names, ts.isContinueStatement(node))}`)
          .appendLeft(node.end, " }");
    } else if (ts.isBlock(node)) {
      const last = node.statements.at(-1);
      const fallsOut = last && !ts.isReturnStatement(last) && !ts.isBreakOrContinueStatement(last);
      if (fallsOut) text.prependRight(node.end - 1, disposals(usingNames(node.statements), isLoop(node.parent)));
    }
  });
}
