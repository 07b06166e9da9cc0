// What stands in brackets: groups, tuples, lists, sets, dicts and comprehensions.

import type * as ast from "../ast.ts";
import {
  bitwiseOr,
  disjunction,
  expression,
  starExpressions,
  starNamedExpression,
  unpacking,
  yieldExpression,
} from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { rejectTarget, starTargets } from "./targets.ts";

/** A key and its value. `**mapping` has no key. */
type Entry = [ast.Expression | null, ast.Expression];

/** The items of a display whose first item has been parsed, with any trailing comma. */
function items(parser: Parser, first: ast.Expression | null): ast.Expression[] {
  if (!first) return [];
  const all = parser.more([first], starNamedExpression);
  parser.accept(",");
  return all;
}

export function parentheses(parser: Parser): ast.Expression | null {
  const start = parser.index++;
  const isYield = parser.at("yield");
  const first = isYield ? yieldExpression(parser) : starNamedExpression(parser);
  if (first && first.kind !== "Starred" && parser.accept(")")) return first;
  if (isYield) return parser.fail(start);
  if (!first || parser.at(",")) {
    const elts = items(parser, first);
    if (parser.accept(")")) return parser.finish(start, { kind: "Tuple", elts, ctx: "Load" });
  } else if (first.kind !== "Starred") {
    const generators = comprehensionClauses(parser);
    if (generators && parser.accept(")")) return parser.finish(start, { kind: "GeneratorExp", elt: first, generators });
  }
  parser.diagnose(diagnoseGroup, start + 1);
  parser.diagnose(diagnoseUnpackedElement, start + 1);
  return parser.fail(start);
}

export function brackets(parser: Parser): ast.Expression | null {
  const start = parser.index++;
  return listOrSet(parser, start, starNamedExpression(parser), "]");
}

function listOrSet(
  parser: Parser,
  start: number,
  first: ast.Expression | null,
  closer: "]" | "}",
): ast.Expression | null {
  if (first && first.kind !== "Starred" && atComprehension(parser)) {
    const generators = comprehensionClauses(parser);
    if (!generators || !parser.accept(closer)) return parser.fail(start);
    return parser.finish(start, { kind: closer === "]" ? "ListComp" : "SetComp", elt: first, generators });
  }
  const elts = items(parser, first);
  if (parser.accept(closer)) {
    return closer === "]"
      ? parser.finish(start, { kind: "List", elts, ctx: "Load" })
      : parser.finish(start, { kind: "Set", elts });
  }
  parser.diagnose(diagnoseUnpackedElement, start + 1);
  if (first && (elts.length > 1 || parser.previous.type === ",") && parser.diagnosing) {
    const last = elts.length > 1 ? elts.at(-1) : parser.previous;
    if (comprehensionClauses(parser)) {
      throw parser.error("did you forget parentheses around the comprehension target?", first, last);
    }
  }
  return parser.fail(start);
}

export function braces(parser: Parser): ast.Expression | null {
  const start = parser.index++;
  if (parser.accept("}")) return parser.finish(start, { kind: "Dict", keys: [], values: [] });
  let first: Entry | null;
  if (parser.at("**")) {
    first = entry(parser);
  } else {
    const isWalrus = parser.atNameBefore(":=");
    const key = starNamedExpression(parser);
    if (!key || key.kind === "Starred" || isWalrus || !parser.at(":")) return listOrSet(parser, start, key, "}");
    first = entryWithKey(parser, key);
  }
  if (!first) return parser.fail(start);

  if (atComprehension(parser)) {
    const [key, value] = first;
    const generators = key || parser.diagnosing ? comprehensionClauses(parser) : null;
    if (!generators || !parser.accept("}")) return parser.fail(start);
    if (!key) throw parser.error("dict unpacking cannot be used in dict comprehension", parser.tokens[start + 1]);
    return parser.finish(start, { kind: "DictComp", key, value, generators });
  }
  const entries = parser.more([first], entry);
  parser.accept(",");
  if (!parser.accept("}")) return parser.fail(start);
  return parser.finish(start, {
    kind: "Dict",
    keys: entries.map((pair) => pair[0]),
    values: entries.map((pair) => pair[1]),
  });
}

function entry(parser: Parser): Entry | null {
  const mapping = parser.after("**", bitwiseOr);
  if (mapping) return [null, mapping];
  const key = expression(parser);
  return key && entryWithKey(parser, key);
}

function entryWithKey(parser: Parser, key: ast.Expression): Entry | null {
  const value = parser.after(":", expression);
  if (value) return [key, value];
  // CPython reports these mistakes in its first pass, ahead of any other reading of them.
  const colon = parser.accept(":");
  if (!colon) {
    const message = "':' expected after dictionary key";
    throw parser.tokenizer.rangeError(message, [key.lineno, key.end_col_offset], [key.end_lineno, 0]);
  }
  const star = parser.peek();
  if (parser.after("*", bitwiseOr))
    throw parser.errorFrom("cannot use a starred expression in a dictionary value", star);
  if (parser.atAny("}", ",")) throw parser.error("expression expected after dictionary key and ':'", colon);
  return null;
}

export function atComprehension(parser: Parser): boolean {
  const { type } = parser.peek();
  return type === "for" || type === "async";
}

export function comprehensionClauses(parser: Parser): ast.Comprehension[] | null {
  const clauses: ast.Comprehension[] = [];
  for (let clause; (clause = comprehensionClause(parser));) clauses.push(clause);
  return clauses.length > 0 ? clauses : null;
}

function comprehensionClause(parser: Parser): ast.Comprehension | null {
  const start = parser.index;
  const is_async = parser.accept("async") ? 1 : 0;
  if (!parser.accept("for")) return parser.fail(start);
  const targetStart = parser.index;
  const target = starTargets(parser);
  if (!target || !parser.accept("in")) {
    parser.diagnose(diagnoseMissingIn, targetStart);
    parser.diagnose(diagnoseLoopTarget, targetStart);
    return parser.fail(start);
  }
  const iter = disjunction(parser);
  if (!iter) return parser.fail(start);
  const ifs: ast.Expression[] = [];
  for (let test; (test = parser.after("if", disjunction));) ifs.push(test);
  if (is_async) parser.requireVersion(6, "Async comprehensions are");
  return { kind: "comprehension", target, iter, ifs, is_async };
}

function diagnoseMissingIn(parser: Parser): void {
  if (!parser.separated(bitwiseOr)) return;
  parser.accept(",");
  if (!parser.at("in")) throw parser.errorAtToken("'in' expected after for-loop variables");
}

export function diagnoseLoopTarget(parser: Parser): void {
  rejectTarget(parser, starExpressions(parser), "loop");
}

function diagnoseGroup(parser: Parser): void {
  const stars = parser.peek();
  const node = unpacking(parser) ?? parser.after("**", expression);
  if (!node || !parser.at(")")) return;
  if (stars.type === "*") throw parser.error("cannot use starred expression here", node);
  throw parser.error("cannot use double starred expression here", stars);
}

export function diagnoseUnpackedElement(parser: Parser): void {
  const element = unpacking(parser);
  if (element && comprehensionClauses(parser)) {
    throw parser.error("iterable unpacking cannot be used in comprehension", element);
  }
}
