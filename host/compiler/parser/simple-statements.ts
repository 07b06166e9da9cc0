// Statements that have no block.

import type * as ast from "../ast.ts";
import {
  assignedValue,
  atom,
  bareTuple,
  expression,
  name,
  starExpressions,
  starNamedExpression,
} from "./expressions.ts";
import { identifier, importFromStatement, importStatement } from "./imports.ts";
import { AUGMENTED_OPERATORS } from "./operators.ts";
import { typeParameters } from "./parameters.ts";
import type { Parser } from "./parser.ts";
import { deleteTarget, describe, isSingleTarget, makeTarget, rejectTarget, starTargets } from "./targets.ts";

/** Adds the statements of one line to `body`. */
export function simpleStatements(parser: Parser, body: ast.Statement[]): boolean {
  const start = parser.index;
  for (let statement; (statement = simpleStatement(parser));) {
    body.push(statement);
    if (!parser.accept(";")) break;
  }
  if (parser.index > start && parser.accept("NEWLINE")) return true;
  parser.index = start;
  return false;
}

export function simpleStatement(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const { type } = parser.peek();
  switch (type) {
    case "NAME":
      return typeAlias(parser) ?? assignmentOrExpression(parser);
    case "return":
      parser.advance();
      return parser.finish(start, { kind: "Return", value: starExpressions(parser) });
    case "raise": {
      parser.advance();
      const exc = expression(parser);
      return parser.finish(start, { kind: "Raise", exc, cause: exc && parser.after("from", expression) });
    }
    case "import":
      return importStatement(parser);
    case "from":
      return importFromStatement(parser);
    case "pass":
    case "break":
    case "continue":
      // These can be the mistaken first part of a conditional expression.
      parser.diagnose(expression);
      parser.advance();
      return parser.finish(start, { kind: type === "pass" ? "Pass" : type === "break" ? "Break" : "Continue" });
    case "assert": {
      const test = parser.after(type, expression);
      return test && parser.finish(start, { kind: "Assert", test, msg: parser.after(",", expression) });
    }
    case "del":
      return deleteStatement(parser);
    case "global":
    case "nonlocal": {
      const names = parser.after(type, () => parser.separated(identifier));
      return names && parser.finish(start, { kind: type === "global" ? "Global" : "Nonlocal", names });
    }
    default:
      return assignmentOrExpression(parser);
  }
}

function typeAlias(parser: Parser): ast.TypeAlias | null {
  if (!parser.atSoftKeyword("type") || !parser.atNameBefore("NAME")) return null;
  const start = parser.index++;
  const target = name(parser, "Store");
  const type_params = typeParameters(parser);
  const value = parser.after("=", expression);
  if (!value) return parser.fail(start);
  parser.requireVersion(12, "Type statement is");
  return parser.finish(start, { kind: "TypeAlias", name: target, type_params, value });
}

function deleteStatement(parser: Parser): ast.Delete | null {
  const start = parser.index++;
  const targets = parser.separated(deleteTarget);
  if (targets) parser.accept(",");
  if (targets && parser.atAny(";", "NEWLINE")) return parser.finish(start, { kind: "Delete", targets });
  parser.diagnose(() => rejectTarget(parser, starExpressions(parser), "delete"), start + 1);
  return parser.fail(start);
}

function assignmentOrExpression(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const value = assignedValue(parser);
  if (!value) return null;
  const end = parser.index;
  const statement = parser.at("NEWLINE") ? null : assignment(parser, start, value);
  if (statement) return statement;
  parser.index = end;
  parser.diagnose(diagnoseAnnotatedTarget, start);
  parser.diagnose(diagnoseAssignedTarget, start);
  return parser.finish(start, { kind: "Expr", value });
}

/** The rest of an assignment whose first target has been parsed. On failure the caller restores the position. */
function assignment(parser: Parser, start: number, target: ast.Expression): ast.Statement | null {
  const { type } = parser.peek();
  if (type === "=") {
    const targets: ast.Expression[] = [];
    let value: ast.Expression | null = target;
    while (value && parser.at("=")) {
      if (!makeTarget(value, "Store")) return null;
      targets.push(value);
      parser.index++;
      value = assignedValue(parser);
    }
    return value && parser.finish(start, { kind: "Assign", targets, value, type_comment: parser.acceptTypeComment() });
  }

  if (!isSingleTarget(target)) return null;
  if (type === ":") {
    const simple = parser.index === start + 1 ? 1 : 0;
    const annotation = parser.after(":", expression);
    if (!annotation) return null;
    const value = parser.after("=", assignedValue);
    parser.requireVersion(6, simple ? "Variable annotation syntax is" : "Variable annotations syntax is");
    target.ctx = "Store";
    return parser.finish(start, { kind: "AnnAssign", target, annotation, value, simple });
  }

  const op = AUGMENTED_OPERATORS.get(type);
  const value = op && parser.after(type, assignedValue);
  if (!value) return null;
  if (op === "MatMult") parser.requireVersion(5, "The '@' operator is");
  target.ctx = "Store";
  return parser.finish(start, { kind: "AugAssign", target, op, value });
}

function diagnoseAnnotatedTarget(parser: Parser): void {
  const start = parser.index;
  const display = parser.atAny("(", "[") ? atom(parser) : null;
  if ((display?.kind === "Tuple" || display?.kind === "List") && parser.after(":", expression)) {
    throw parser.error(`only single target (not ${describe(display)}) can be annotated`, display);
  }

  parser.index = start;
  const first = starNamedExpression(parser);
  if (first && parser.accept(",")) {
    while (bareTuple(parser, starNamedExpression));
    if (parser.after(":", expression)) throw parser.error("only single target (not tuple) can be annotated", first);
  }

  parser.index = start;
  const target = expression(parser);
  if (target && parser.after(":", expression)) throw parser.error("illegal target for annotation", target);
}

function diagnoseAssignedTarget(parser: Parser): void {
  const start = parser.index;
  let validEnd = start;
  while (starTargets(parser) && parser.accept("=")) validEnd = parser.index;
  parser.index = validEnd;
  const isYield = parser.at("yield");
  const target = assignedValue(parser);
  if (!target) return;
  const { type } = parser.peek();
  if (type === "=") {
    if (isYield) throw parser.error("assignment to yield expression not possible", target);
    rejectTarget(parser, target, "assign");
  } else if (validEnd === start && !isYield && AUGMENTED_OPERATORS.has(type) && parser.after(type, assignedValue)) {
    throw parser.error(`'${describe(target)}' is an illegal expression for augmented assignment`, target);
  }
}
