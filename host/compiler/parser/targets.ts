// Targets are parsed as expressions, then checked and given their context.

import type * as ast from "../ast.ts";
import { ELLIPSIS } from "../constant.ts";
import { bareTuple, primary, starred } from "./expressions.ts";
import type { Parser } from "./parser.ts";

/** A loop's target is diagnosed together with the `in` that follows it, which parses as a comparison. */
type Use = "assign" | "delete" | "loop";

const DESCRIPTIONS: Partial<Record<ast.Expression["kind"], string>> = {
  Attribute: "attribute",
  Subscript: "subscript",
  Starred: "starred",
  Name: "name",
  List: "list",
  Tuple: "tuple",
  Lambda: "lambda",
  Call: "function call",
  GeneratorExp: "generator expression",
  Yield: "yield expression",
  YieldFrom: "yield expression",
  Await: "await expression",
  ListComp: "list comprehension",
  SetComp: "set comprehension",
  DictComp: "dict comprehension",
  Dict: "dict literal",
  Set: "set display",
  JoinedStr: "f-string expression",
  TemplateStr: "t-string expression",
  Compare: "comparison",
  IfExp: "conditional expression",
  NamedExpr: "named expression",
};

/** What error messages call an expression. */
export function describe(node: ast.Expression): string {
  if (node.kind !== "Constant") return DESCRIPTIONS[node.kind] ?? "expression";
  if (typeof node.value === "boolean") return node.value ? "True" : "False";
  return node.value === null ? "None" : node.value === ELLIPSIS ? "ellipsis" : "literal";
}

export function isSingleTarget(node: ast.Expression): node is ast.Name | ast.Attribute | ast.Subscript {
  return node.kind === "Name" || node.kind === "Attribute" || node.kind === "Subscript";
}

/** The first part of an expression that cannot be a target. */
function invalidPart(node: ast.Expression, use: Use): ast.Expression | null {
  if (isSingleTarget(node)) return null;
  if (node.kind === "Starred" && use !== "delete") return invalidPart(node.value, use);
  if (node.kind === "Compare" && use === "loop") return node.ops[0] === "In" ? invalidPart(node.left, use) : null;
  if (node.kind !== "Tuple" && node.kind !== "List") return node;
  for (const item of node.elts) {
    const invalid = invalidPart(item, use);
    if (invalid) return invalid;
  }
  return null;
}

function setContext(node: ast.Expression, ctx: ast.Context): void {
  if ("ctx" in node) node.ctx = ctx;
  if (node.kind === "Starred") setContext(node.value, ctx);
  else if (node.kind === "Tuple" || node.kind === "List") for (const item of node.elts) setContext(item, ctx);
}

/** Turns an expression into a target, if it can be one. */
export function makeTarget(node: ast.Expression, ctx: "Store" | "Del"): boolean {
  if (invalidPart(node, ctx === "Del" ? "delete" : "assign")) return false;
  setContext(node, ctx);
  return true;
}

/** Throws if some part of an expression cannot be a target. */
export function rejectTarget(parser: Parser, node: ast.Expression | null, use: Use): void {
  const invalid = node && invalidPart(node, use);
  if (invalid) throw parser.error(`cannot ${use === "delete" ? "delete" : "assign to"} ${describe(invalid)}`, invalid);
}

export function starTarget(parser: Parser): ast.Expression | null {
  const start = parser.index;
  const node = parser.at("*") ? starred(parser, primary) : primary(parser);
  return node && makeTarget(node, "Store") ? node : parser.fail(start);
}

export function starTargets(parser: Parser): ast.Expression | null {
  const node = bareTuple(parser, starTarget);
  if (node?.kind === "Tuple") node.ctx = "Store";
  return node;
}

export function deleteTarget(parser: Parser): ast.Expression | null {
  const start = parser.index;
  const node = primary(parser);
  return node && makeTarget(node, "Del") ? node : parser.fail(start);
}
