// The patterns of a `case`.

import type * as ast from "../ast.ts";
import { atom, attribute, expression, name } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { describe } from "./targets.ts";

export function casePatterns(parser: Parser): ast.Pattern | null {
  const start = parser.index;
  const first = sequenceItem(parser);
  if (!first) return null;
  if (!parser.at(",")) return first.kind === "MatchStar" ? parser.fail(start) : first;
  return parser.finish(start, { kind: "MatchSequence", patterns: sequenceItems(parser, first) });
}

function sequenceItems(parser: Parser, first: ast.Pattern | null): ast.Pattern[] {
  if (!first) return [];
  const patterns = parser.more([first], sequenceItem);
  parser.accept(",");
  return patterns;
}

function sequenceItem(parser: Parser): ast.Pattern | null {
  const start = parser.index;
  if (!parser.accept("*")) return pattern(parser);
  const captured = captureName(parser);
  if (captured === null && !acceptWildcard(parser)) return parser.fail(start);
  return parser.finish(start, { kind: "MatchStar", name: captured });
}

function acceptWildcard(parser: Parser): boolean {
  return parser.atSoftKeyword("_") && parser.accept("NAME") !== null;
}

function captureName(parser: Parser): string | null {
  const start = parser.index;
  const token = parser.atSoftKeyword("_") ? null : parser.accept("NAME");
  return token && !parser.atAny(".", "(", "=") ? token.text : parser.fail(start);
}

function pattern(parser: Parser): ast.Pattern | null {
  const start = parser.index;
  let node = closedPattern(parser);
  if (!node) return null;
  const patterns = [node];
  for (let next; (next = parser.after("|", closedPattern));) patterns.push(next);
  if (patterns.length > 1) node = parser.finish(start, { kind: "MatchOr", patterns });

  const captured = parser.after("as", captureName);
  if (captured !== null) return parser.finish(start, { kind: "MatchAs", pattern: node, name: captured });
  parser.diagnose(diagnoseCapture);
  return node;
}

function diagnoseCapture(parser: Parser): void {
  if (!parser.accept("as")) return;
  if (parser.atSoftKeyword("_")) throw parser.error("cannot use '_' as a target", parser.peek());
  const target = expression(parser);
  if (target) throw parser.error(`cannot use ${describe(target)} as pattern target`, target);
}

function closedPattern(parser: Parser): ast.Pattern | null {
  const start = parser.index;
  const { type } = parser.peek();
  if (type === "NAME") return namePattern(parser);
  if (type === "{") return mappingPattern(parser);
  if (type === "(" || type === "[") {
    parser.advance();
    const first = sequenceItem(parser);
    if (type === "(" && first && !parser.at(",")) {
      return first.kind !== "MatchStar" && parser.accept(")") ? first : parser.fail(start);
    }
    const patterns = sequenceItems(parser, first);
    if (!parser.accept(type === "(" ? ")" : "]")) return parser.fail(start);
    return parser.finish(start, { kind: "MatchSequence", patterns });
  }
  const value = literal(parser);
  if (value?.kind === "Constant" && (value.value === null || typeof value.value === "boolean")) {
    return parser.finish(start, { kind: "MatchSingleton", value: value.value });
  }
  return value && parser.finish(start, { kind: "MatchValue", value });
}

function literal(parser: Parser): ast.Expression | null {
  if (parser.atAny("STRING", "FSTRING_START", "TSTRING_START", "None", "True", "False")) return atom(parser);
  const start = parser.index;
  const sign = parser.accept("-");
  const real = number(parser);
  if (!real) return parser.fail(start);
  const left = sign ? parser.finish(start, { kind: "UnaryOp", op: "USub", operand: real }) : real;
  if (!parser.atAny("+", "-")) return left;

  if (isImaginary(real)) throw parser.error("real number required in complex literal", real);
  const op = parser.advance().type === "+" ? "Add" : "Sub";
  const right = number(parser);
  if (!right) return parser.fail(start);
  if (!isImaginary(right)) throw parser.error("imaginary number required in complex literal", right);
  return parser.finish(start, { kind: "BinOp", left, op, right });
}

function number(parser: Parser): ast.Expression | null {
  return parser.at("NUMBER") ? atom(parser) : null;
}

function isImaginary(numberNode: ast.Expression): boolean {
  return numberNode.kind === "Constant" && typeof numberNode.value === "object";
}

function dottedName(parser: Parser): ast.Expression {
  const start = parser.index;
  let node: ast.Expression = name(parser, "Load");
  for (let longer; parser.at(".") && (longer = attribute(parser, start, node));) node = longer;
  return node;
}

function namePattern(parser: Parser): ast.Pattern | null {
  const start = parser.index;
  const captured = captureName(parser);
  if (captured !== null || acceptWildcard(parser)) {
    return parser.finish(start, { kind: "MatchAs", pattern: null, name: captured });
  }
  const value = dottedName(parser);
  if (parser.accept("(")) return classPattern(parser, start, value);
  return parser.atAny(".", "=") ? parser.fail(start) : parser.finish(start, { kind: "MatchValue", value });
}

function positionalPattern(parser: Parser): ast.Pattern | null {
  return parser.atNameBefore("=") ? null : pattern(parser);
}

function keywordPattern(parser: Parser): [string, ast.Pattern] | null {
  const start = parser.index;
  const keyword = parser.accept("NAME");
  const value = keyword && parser.after("=", pattern);
  return value ? [keyword.text, value] : parser.fail(start);
}

function classPattern(parser: Parser, start: number, cls: ast.Expression): ast.MatchClass | null {
  const patterns = parser.separated(positionalPattern) ?? [];
  const keywords = ((patterns.length === 0 || parser.accept(",")) && parser.separated(keywordPattern)) || [];
  if (keywords.length > 0 && parser.accept(",") && parser.diagnosing) {
    const late = parser.separated(pattern);
    if (late) throw parser.error("positional patterns follow keyword patterns", late[0], late.at(-1));
  }
  if (!parser.accept(")")) return parser.fail(start);
  const kwd_attrs = keywords.map(([keyword]) => keyword);
  const kwd_patterns = keywords.map(([, value]) => value);
  return parser.finish(start, { kind: "MatchClass", cls, patterns, kwd_attrs, kwd_patterns });
}

function mappingEntry(parser: Parser): [ast.Expression, ast.Pattern] | null {
  const start = parser.index;
  const key = parser.at("NAME") ? dottedName(parser) : literal(parser);
  const value = key && key.kind !== "Name" ? parser.after(":", pattern) : null;
  return key && value ? [key, value] : parser.fail(start);
}

function mappingPattern(parser: Parser): ast.MatchMapping | null {
  const start = parser.index++;
  const entries = parser.separated(mappingEntry) ?? [];
  const rest = entries.length === 0 || parser.accept(",") ? parser.after("**", captureName) : null;
  if (rest !== null) parser.accept(",");
  if (!parser.accept("}")) return parser.fail(start);
  const keys = entries.map(([key]) => key);
  return parser.finish(start, { kind: "MatchMapping", keys, patterns: entries.map(([, value]) => value), rest });
}
