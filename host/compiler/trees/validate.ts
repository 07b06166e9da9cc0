// Refuses trees that fit the declarations, but that no source could have given.
import type * as ast from "../ast.ts";
import { typeNameOf } from "../codegen/fold.ts";
import { CompileError, type CompileErrorType } from "../errors.ts";
import { KINDS, mapChildren, NUMBER_OF_KIND } from "./kinds.ts";

/** The fields that hold targets. */
const TARGET_FIELDS = ["target", "targets", "optional_vars"];

function refuse(message: string, type: CompileErrorType = "ValueError"): never {
  throw new CompileError(type, message);
}

function refuseIf(isWrong: boolean, message: string, type?: CompileErrorType): void {
  if (isWrong) refuse(message, type);
}

/** It keeps its own stack, because chains of operators or of `elif` make deep trees. */
export function validateTree(root: ast.Root): void {
  // A node with no context has had its children checked.
  const pending: [ast.AnyNode, ast.Context | null][] = [[root, "Load"]];
  while (pending.length > 0) {
    const { 0: node, 1: context } = pending.pop()!;
    if (context === null) {
      checkAfterChildren(node);
      continue;
    }
    checkBeforeChildren(node, context);
    const visits: typeof pending = [];
    mapChildren(node, (child, field) => {
      if (child.kind === "MatchStar") refuseIf(node.kind !== "MatchSequence", "can't use MatchStar here");
      visits.push([child, contextOf(node, field, context)]);
      return child;
    });
    // As in CPython, a comprehension's loops are checked before its element.
    if ("generators" in node) visits.push(...visits.splice(0, visits.length - node.generators.length));
    pending.push([node, null]);
    while (visits.length > 0) pending.push(visits.pop()!);
  }
}

function checkBeforeChildren(node: ast.AnyNode, context: ast.Context): void {
  if ("col_offset" in node && node.kind !== "alias" && node.kind !== "keyword") checkPosition(node);
  if (node.kind === "Name") checkName(node.id);
  if (!("ctx" in node)) {
    if (context !== "Load") refuse(`expression which can't be assigned to in ${context} context`);
  } else if (node.ctx !== context) {
    refuse(`expression must have ${context} context but has ${node.ctx} instead`);
  }
  checkStatement(node);
  checkExpression(node);
  checkPattern(node);
}

function checkAfterChildren(node: ast.AnyNode): void {
  if (node.kind === "arguments") checkDefaults(node);
  if (node.kind === "MatchValue") checkPatternValue(node.value);
  if (node.kind === "MatchMapping") node.keys.filter((key) => !isSingleton(key)).forEach(checkPatternValue);
}

function contextOf({ kind }: ast.AnyNode, field: string, own: ast.Context): ast.Context {
  if (kind === "Starred" || kind === "List" || kind === "Tuple") return own;
  if (kind === "Delete") return "Del";
  return TARGET_FIELDS.includes(field) || (kind === "TypeAlias" && field === "name") ? "Store" : "Load";
}

function checkPosition({ lineno, col_offset, end_lineno, end_col_offset }: ast.Position): void {
  if (lineno > end_lineno) refuse(`AST node line range (${lineno}, ${end_lineno}) is not valid`);
  if ((lineno < 0 && end_lineno !== lineno) || (col_offset < 0 && col_offset !== end_col_offset)) {
    refuse(
      `AST node column range (${col_offset}, ${end_col_offset}) for line range (${lineno}, ${end_lineno}) is not valid`,
    );
  }
  if (lineno === end_lineno && col_offset > end_col_offset) {
    refuse(`line ${lineno}, column ${col_offset}-${end_col_offset} is not a valid range`);
  }
}

function checkName(name: string): void {
  if (name === "None" || name === "True" || name === "False")
    refuse(`identifier field can't represent '${name}' constant`);
}

function checkCapture(name: string | null): void {
  refuseIf(name === "_", "can't capture name '_' in patterns");
  if (name !== null) checkName(name);
}

function checkStatement(node: ast.AnyNode): void {
  const { kind } = node;
  if (kind === "Module" || kind === "Interactive" || KINDS[NUMBER_OF_KIND.get(kind)!].type === "expr") return;
  if (kind === "ImportFrom") refuseIf(node.level < 0, "Negative ImportFrom level");
  for (const field of ["targets", "items", "cases", "names", "body"]) {
    const content = (node as Record<string, unknown>)[field];
    if (Array.isArray(content) && content.length === 0) refuse(`empty ${field} on ${kind}`);
  }
  switch (kind) {
    case "AnnAssign":
      return refuseIf(
        node.simple !== 0 && node.target.kind !== "Name",
        "AnnAssign with simple non-Name target",
        "TypeError",
      );
    case "TypeAlias":
      return refuseIf(node.name.kind !== "Name", "TypeAlias with non-Name name", "TypeError");
    case "Raise":
      return refuseIf(node.cause !== null && node.exc === null, "Raise with cause but no exception");
    case "Try":
    case "TryStar":
      if (node.handlers.length > 0) return;
      refuseIf(node.finalbody.length === 0, `${kind} has neither except handlers nor finalbody`);
      return refuseIf(node.orelse.length > 0, `${kind} has orelse but no except handlers`);
    case "TypeVar":
    case "ParamSpec":
    case "TypeVarTuple":
      return checkName(node.name);
  }
}

function checkExpression(node: ast.AnyNode): void {
  if ("generators" in node) refuseIf(node.generators.length === 0, "comprehension with no generators");
  switch (node.kind) {
    case "BoolOp":
      return refuseIf(node.values.length < 2, "BoolOp with less than 2 values");
    case "Dict":
      return refuseIf(node.keys.length !== node.values.length, "Dict doesn't have the same number of keys as values");
    case "Compare":
      refuseIf(node.comparators.length === 0, "Compare with no comparators");
      return refuseIf(
        node.comparators.length !== node.ops.length,
        "Compare has a different number of comparators and operands",
      );
    case "NamedExpr":
      return refuseIf(node.target.kind !== "Name", "NamedExpr target isn't a Name", "TypeError");
    case "FormattedValue":
    case "Interpolation":
      return refuseIf(
        node.conversion !== -1 && !"sra".includes(String.fromCharCode(node.conversion)),
        `Unrecognized conversion character ${node.conversion}`,
        "SystemError",
      );
  }
}

function checkDefaults({ posonlyargs, args, defaults, kwonlyargs, kw_defaults }: ast.Arguments): void {
  refuseIf(defaults.length > posonlyargs.length + args.length, "more positional defaults than args on arguments");
  refuseIf(
    kw_defaults.length !== kwonlyargs.length,
    "length of kwonlyargs is not the same as kw_defaults on arguments",
  );
}

function checkPattern(node: ast.AnyNode): void {
  switch (node.kind) {
    case "MatchSingleton":
      return refuseIf(
        node.value !== null && typeof node.value !== "boolean",
        "MatchSingleton can only contain None, True and False",
      );
    case "MatchMapping":
      refuseIf(
        node.keys.length !== node.patterns.length,
        "MatchMapping doesn't have the same number of keys as patterns",
      );
      return checkCapture(node.rest);
    case "MatchClass": {
      refuseIf(
        node.kwd_attrs.length !== node.kwd_patterns.length,
        "MatchClass doesn't have the same number of keyword attributes as patterns",
      );
      let start = node.cls;
      while (start.kind === "Attribute") start = start.value;
      refuseIf(start.kind !== "Name", "MatchClass cls field can only contain Name or Attribute nodes.");
      return node.kwd_attrs.forEach(checkName);
    }
    case "MatchStar":
      return checkCapture(node.name);
    case "MatchAs":
      checkCapture(node.name);
      return refuseIf(
        node.pattern !== null && node.name === null,
        "MatchAs must specify a target name if a pattern is given",
      );
    case "MatchOr":
      return refuseIf(node.patterns.length < 2, "MatchOr requires at least 2 patterns");
  }
}

function isConstantOf(node: ast.Expression, ...types: string[]): boolean {
  return node.kind === "Constant" && types.includes(typeNameOf(node.value));
}

function isSingleton(node: ast.Expression): boolean {
  return isConstantOf(node, "NoneType", "bool");
}

function isSigned(node: ast.Expression, ...types: string[]): boolean {
  return isConstantOf(node.kind === "UnaryOp" && node.op === "USub" ? node.operand : node, ...types);
}

function checkPatternValue(node: ast.Expression): void {
  if (node.kind === "Constant") {
    const isLiteral = isConstantOf(node, "int", "float", "complex", "str", "bytes");
    return refuseIf(!isLiteral, "unexpected constant inside of a literal pattern");
  }
  const isNumber =
    node.kind === "BinOp"
      ? (node.op === "Add" || node.op === "Sub") &&
        isSigned(node.left, "int", "float") &&
        isConstantOf(node.right, "complex")
      : isSigned(node, "int", "float", "complex");
  // The compiler refuses an f-string or a t-string, and can say where it is.
  const isAllowed = isNumber || ["Attribute", "JoinedStr", "TemplateStr"].includes(node.kind);
  refuseIf(!isAllowed, "patterns may only match literals and attribute lookups");
}
