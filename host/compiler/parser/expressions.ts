// Expressions, from the loosest form down to atoms. Operators are parsed by precedence climbing.

import type * as ast from "../ast.ts";
import { ELLIPSIS } from "../constant.ts";
import { call } from "./calls.ts";
import { braces, brackets, parentheses } from "./displays.ts";
import { diagnoseExpression, diagnoseMisplacedNot, diagnoseNamedExpression } from "./expression-mistakes.ts";
import { constantAt, numberValue } from "./literals.ts";
import { AND, BIT_OR, COMPARISON, COMPARISONS, INFIX, NOT, OR, PRODUCT, SUM, UNARY_OPERATORS } from "./operators.ts";
import { parameters } from "./parameters.ts";
import type { Parser, Rule } from "./parser.ts";
import { strings } from "./strings.ts";

/** One item, or a tuple of them if there is a comma. */
export function bareTuple(parser: Parser, item: Rule<ast.Expression>): ast.Expression | null {
  const start = parser.index;
  const first = item(parser);
  if (!first || !parser.at(",")) return first;
  const elts = parser.more([first], item);
  parser.accept(",");
  return parser.finish(start, { kind: "Tuple", elts, ctx: "Load" });
}

export function expressions(parser: Parser): ast.Expression | null {
  return bareTuple(parser, expression);
}

export function starExpressions(parser: Parser): ast.Expression | null {
  return bareTuple(parser, starExpression);
}

/** What may stand on the right of `=`. */
export function assignedValue(parser: Parser): ast.Expression | null {
  return parser.at("yield") ? yieldExpression(parser) : bareTuple(parser, starExpression);
}

export function starred(parser: Parser, operand: Rule<ast.Expression>): ast.Starred | null {
  const start = parser.index;
  const value = parser.after("*", operand);
  return value && parser.finish(start, { kind: "Starred", value, ctx: "Load" });
}

export function starExpression(parser: Parser): ast.Expression | null {
  return parser.at("*") ? starred(parser, bitwiseOr) : expression(parser);
}

export function starNamedExpression(parser: Parser): ast.Expression | null {
  return parser.at("*") ? starred(parser, bitwiseOr) : namedExpression(parser);
}

export function namedExpression(parser: Parser): ast.Expression | null {
  if (parser.diagnosing && !parser.atNameBefore(":=")) parser.diagnose(diagnoseNamedExpression);
  return walrusOrExpression(parser);
}

/** A named expression in a place where a `=` after it is not taken for a mistyped `==`. */
export function walrusOrExpression(parser: Parser): ast.Expression | null {
  const start = parser.index;
  if (!parser.atNameBefore(":=")) {
    const node = expression(parser);
    return node && parser.at(":=") ? parser.fail(start) : node;
  }
  const target = name(parser, "Store");
  const value = parser.after(":=", expression);
  if (!value) return parser.fail(start);
  parser.requireVersion(8, "Assignment expressions are");
  return parser.finish(start, { kind: "NamedExpr", target, value });
}

export function yieldExpression(parser: Parser): ast.Expression | null {
  const start = parser.index;
  if (!parser.accept("yield")) return null;
  const source = parser.after("from", expression);
  if (source) return parser.finish(start, { kind: "YieldFrom", value: source });
  return parser.finish(start, { kind: "Yield", value: starExpressions(parser) });
}

export function expression(parser: Parser): ast.Expression | null {
  parser.descend();
  const node = parser.memory ? parser.remember(diagnosedExpression) : conditional(parser);
  parser.nesting--;
  return node;
}

function diagnosedExpression(parser: Parser): ast.Expression | null {
  parser.diagnose(diagnoseExpression);
  return conditional(parser);
}

export function conditional(parser: Parser): ast.Expression | null {
  const start = parser.index;
  const body = parser.memory ? disjunction(parser) : operation(parser, OR);
  if (!body) return lambda(parser);
  return parser.at("if") ? conditionalChain(parser, start, body) : body;
}

/** `a if b else c if d else ...`, in a loop so that a long chain takes no stack. */
function conditionalChain(parser: Parser, start: number, first: ast.Expression): ast.Expression {
  const branches: { start: number; body: ast.Expression; test: ast.Expression }[] = [];
  let node = first;
  while (parser.at("if")) {
    const end = parser.index;
    const test = parser.after("if", disjunction);
    const nextStart = parser.index + 1;
    const next =
      test && parser.accept("else") && (parser.memory ? expression(parser) : (disjunction(parser) ?? lambda(parser)));
    if (!next) {
      parser.index = end;
      break;
    }
    parser.descend();
    branches.push({ start, body: node, test });
    start = nextStart;
    node = next;
    // An `if` that the body of a lambda has left over has failed once already.
    if (parser.tokens[start].type === "lambda") break;
  }
  parser.nesting -= branches.length;
  return branches.reduceRight(
    (orelse, { start, body, test }) => parser.finish(start, { kind: "IfExp", test, body, orelse }),
    node,
  );
}

function lambda(parser: Parser): ast.Lambda | null {
  const start = parser.index;
  if (!parser.accept("lambda")) return null;
  parser.descend();
  const args = parameters(parser, ":");
  const body = args && parser.accept(":") && expression(parser);
  parser.nesting--;
  return body ? parser.finish(start, { kind: "Lambda", args, body }) : parser.fail(start);
}

export function disjunction(parser: Parser): ast.Expression | null {
  return parser.memory ? parser.remember(anyOperation) : operation(parser, OR);
}

function anyOperation(parser: Parser): ast.Expression | null {
  return operation(parser, OR);
}

function conjunction(parser: Parser): ast.Expression | null {
  return operation(parser, AND);
}

export function inversion(parser: Parser): ast.Expression | null {
  return operation(parser, NOT);
}

export function bitwiseOr(parser: Parser): ast.Expression | null {
  return operation(parser, BIT_OR);
}

/** Operands joined by operators that bind at least as tightly as `loosest`. */
function operation(parser: Parser, loosest: number): ast.Expression | null {
  const start = parser.index;
  const negated = loosest <= NOT && parser.peek().type === "not";
  let left = negated ? unary(parser) : factor(parser);
  if (!left) return null;
  // A tighter operator that is left over has failed once already, and trying again would take exponential time.
  let tightest = negated ? AND : PRODUCT;
  for (;;) {
    const infix = INFIX.get(parser.peek().type);
    if (!infix || infix.precedence < loosest || infix.precedence > tightest) return left;
    const { precedence, op } = infix;
    if (!op) {
      left = precedence === COMPARISON ? comparison(parser, start, left) : logical(parser, start, left);
      tightest = precedence - 1;
      continue;
    }
    const operator = parser.index++;
    const right = operation(parser, precedence + 1);
    if (!right) {
      if (precedence >= SUM) parser.diagnose(diagnoseMisplacedNot);
      parser.index = operator;
      return left;
    }
    if (op === "MatMult") parser.requireVersion(5, "The '@' operator is");
    left = parser.finish(start, { kind: "BinOp", left, op, right });
    tightest = precedence;
  }
}

function logical(parser: Parser, start: number, first: ast.Expression): ast.Expression {
  const { type } = parser.peek();
  const values = [first];
  for (let value; (value = parser.after(type, type === "or" ? conjunction : inversion));) values.push(value);
  return values.length > 1 ? parser.finish(start, { kind: "BoolOp", op: type === "or" ? "Or" : "And", values }) : first;
}

function comparison(parser: Parser, start: number, left: ast.Expression): ast.Expression {
  const ops: ast.CompareOperator[] = [];
  const comparators: ast.Expression[] = [];
  for (;;) {
    const operator = parser.index;
    const op = comparisonOperator(parser);
    const right = op && bitwiseOr(parser);
    if (!right) {
      parser.index = operator;
      return ops.length > 0 ? parser.finish(start, { kind: "Compare", left, ops, comparators }) : left;
    }
    ops.push(op);
    comparators.push(right);
  }
}

function comparisonOperator(parser: Parser): ast.CompareOperator | null {
  const token = parser.advance();
  const { type } = token;
  if (type === "not" && !parser.accept("in")) return null;
  if (type === "is" && parser.accept("not")) return "IsNot";
  if (type === "!=" && parser.tokenizer.barryAsFlufl && !parser.memory)
    throw parser.error("with Barry as BDFL, use '<>' instead of '!='", token);
  if (type === "<" && parser.diagnosing && parser.at(">") && parser.peek().start === token.end) {
    throw parser.error("invalid syntax.  Maybe you meant '!=' instead of '<>'?", token, parser.peek());
  }
  return COMPARISONS.get(type) ?? null;
}

/** A run of `not`, or a run of signs, and its operand. */
function unary(parser: Parser): ast.Expression | null {
  const start = parser.index;
  const isNot = parser.at("not");
  for (; isNot ? parser.at("not") : parser.atAny("-", "+", "~"); parser.index++) parser.descend();
  const operandStart = parser.index;
  let operand = isNot ? operation(parser, COMPARISON) : factor(parser);
  parser.nesting -= operandStart - start;
  if (!operand) {
    parser.diagnose(diagnoseMisplacedNot);
    return parser.fail(start);
  }
  for (let index = operandStart - 1; index >= start; index--) {
    operand = parser.finish(index, { kind: "UnaryOp", op: UNARY_OPERATORS.get(parser.tokens[index].type)!, operand });
  }
  return operand;
}

function factor(parser: Parser): ast.Expression | null {
  const start = parser.index;
  const { type } = parser.peek();
  if (type === "-" || type === "+" || type === "~") return unary(parser);
  const left = type === "await" ? awaited(parser) : parser.memory ? primary(parser) : atomWithTrailers(parser);
  if (!left || parser.peek().type !== "**") return left;
  parser.descend();
  const right = parser.after("**", factor);
  parser.nesting--;
  return right ? parser.finish(start, { kind: "BinOp", left, op: "Pow", right }) : left;
}

function awaited(parser: Parser): ast.Await | null {
  const start = parser.index;
  const value = parser.after("await", primary);
  if (!value) return null;
  parser.requireVersion(5, "Await expressions are");
  return parser.finish(start, { kind: "Await", value });
}

export function primary(parser: Parser): ast.Expression | null {
  return parser.memory ? parser.remember(atomWithTrailers) : atomWithTrailers(parser);
}

function atomWithTrailers(parser: Parser): ast.Expression | null {
  const start = parser.index;
  let node = atom(parser);
  while (node) {
    const { type } = parser.peek();
    let extended: ast.Expression | null;
    if (type === ".") extended = attribute(parser, start, node);
    else if (type === "(") extended = call(parser, start, node);
    else if (type === "[") extended = subscript(parser, start, node);
    else break;
    if (!extended) break;
    node = extended;
  }
  return node;
}

export function attribute(parser: Parser, start: number, value: ast.Expression): ast.Attribute | null {
  const dot = parser.index++;
  const token = parser.accept("NAME");
  if (!token) return parser.fail(dot);
  const { lineno, col_offset } = parser.tokens[start];
  const { text: attr, end_lineno, end_col_offset } = token;
  return { kind: "Attribute", value, attr, ctx: "Load", lineno, col_offset, end_lineno, end_col_offset };
}

function subscript(parser: Parser, start: number, value: ast.Expression): ast.Subscript | null {
  const bracket = parser.index++;
  let slice = bareTuple(parser, sliceItem);
  if (slice?.kind === "Starred") slice = parser.finish(bracket + 1, { kind: "Tuple", elts: [slice], ctx: "Load" });
  if (!slice || !parser.accept("]")) return parser.fail(bracket);
  return parser.finish(start, { kind: "Subscript", value, slice, ctx: "Load" });
}

function sliceItem(parser: Parser): ast.Expression | null {
  if (parser.at("*")) return unpacking(parser);
  if (parser.atNameBefore(":=")) return namedExpression(parser);
  const start = parser.index;
  const lower = expression(parser);
  if (!parser.accept(":")) {
    parser.diagnose(diagnoseNamedExpression, start);
    return lower;
  }
  const upper = expression(parser);
  const step = parser.accept(":") && expression(parser);
  return parser.finish(start, { kind: "Slice", lower, upper, step });
}

/** `*expression`, as in a call or a subscript. */
export function unpacking(parser: Parser): ast.Starred | null {
  if (!parser.at("*")) return null;
  const node = starred(parser, expression);
  if (!parser.diagnosing) return node;
  if (!node) throw parser.errorAtToken("Invalid star expression");
  const value = parser.after("=", expression);
  if (value) throw parser.error("cannot assign to iterable argument unpacking", node, value);
  return node;
}

/** The name that the caller has seen to be next. */
export function name(parser: Parser, ctx: ast.Context): ast.Name {
  const { text: id, lineno, col_offset, end_lineno, end_col_offset } = parser.tokens[parser.index++];
  return { kind: "Name", id, ctx, lineno, col_offset, end_lineno, end_col_offset };
}

export function atom(parser: Parser): ast.Expression | null {
  const token = parser.peek();
  switch (token.type) {
    case "NAME":
      return name(parser, "Load");
    case "STRING":
    case "FSTRING_START":
    case "TSTRING_START":
      return strings(parser);
    case "NUMBER":
      return constantAt(parser.advance(), numberValue(parser, token));
    case "(":
      return parentheses(parser);
    case "[":
      return brackets(parser);
    case "{":
      return braces(parser);
    case "None":
      return constantAt(parser.advance(), null);
    case "True":
    case "False":
      return constantAt(parser.advance(), token.type === "True");
    case "...":
      return constantAt(parser.advance(), ELLIPSIS);
    default:
      return null;
  }
}
