// What `optimize` and PyCF_OPTIMIZED_AST do to a tree that is handed to Python.
import type * as ast from "../ast.ts";
import { CodeFlag } from "../bytecode/code.ts";
import { constantNode } from "../codegen/displays.ts";
import { foldBinary, foldUnary } from "../codegen/fold.ts";
import { percentFormat } from "../codegen/strings.ts";
import { docstringOf } from "../scopes/future.ts";
import { mapChildren } from "./kinds.ts";

function withoutDocstring(body: ast.Statement[]): ast.Statement[] {
  if (docstringOf(body) === null) return body;
  const [{ lineno, col_offset }, ...rest] = body;
  if (rest.length === 0)
    return [{ kind: "Pass", lineno, col_offset, end_lineno: lineno, end_col_offset: col_offset + 4 }];
  if (docstringOf(rest) !== null) {
    // The string that follows must not become the docstring.
    const statement = rest[0] as ast.Expr;
    statement.value = { ...statement, kind: "JoinedStr", values: [statement.value] };
  }
  return rest;
}

/** Folds a pattern's negative or complex number. */
function foldNumber(node: ast.Expression): ast.Expression {
  let value;
  if (node.kind === "UnaryOp" && node.operand.kind === "Constant") value = foldUnary(node.op, node.operand.value);
  if (node.kind === "BinOp" && node.right.kind === "Constant") {
    const left = foldNumber(node.left);
    if (left.kind === "Constant") value = foldBinary(node.op, left.value, node.right.value);
  }
  return value === undefined ? node : constantNode(node, value);
}

function fold(node: ast.AnyNode, optimize: number): ast.AnyNode {
  if (node.kind === "Name" && node.id === "__debug__" && node.ctx === "Load") return constantNode(node, optimize === 0);
  if (node.kind === "MatchValue") node.value = foldNumber(node.value);
  if (node.kind === "MatchMapping") node.keys = node.keys.map(foldNumber);
  const values = node.kind === "BinOp" && node.op === "Mod" && percentFormat(node);
  return values ? { ...node, kind: "JoinedStr", values } : node;
}

export function simplifyTree(root: ast.Root, flags: number, optimize: number, folds: boolean): void {
  if (!folds && optimize < 2) return;
  const keptAsWritten = flags & CodeFlag.FutureAnnotations ? ["annotation", "returns"] : [];
  const nodes: ast.AnyNode[] = [root];
  for (const node of nodes) {
    mapChildren(node, (child, field) => {
      if (!keptAsWritten.includes(field)) nodes.push(child);
      return child;
    });
  }
  for (const node of nodes.reverse()) {
    if (folds) mapChildren(node, (child, field) => (keptAsWritten.includes(field) ? child : fold(child, optimize)));
    const { kind } = node;
    const isDocumented =
      kind === "Module" || kind === "ClassDef" || kind === "FunctionDef" || kind === "AsyncFunctionDef";
    if (isDocumented && optimize >= 2) node.body = withoutDocstring(node.body);
  }
}
