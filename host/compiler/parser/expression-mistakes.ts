// Checks for the second pass. Each throws if it knows the mistake, and may leave the position anywhere.

import type * as ast from "../ast.ts";
import { parentheses } from "./displays.ts";
import { atom, bitwiseOr, conditional, disjunction, expression, inversion, starExpressions } from "./expressions.ts";
import { parameters } from "./parameters.ts";
import type { Parser } from "./parser.ts";
import { simpleStatement } from "./simple-statements.ts";
import { describe } from "./targets.ts";

export const MISTYPED_EQUALS = "invalid syntax. Maybe you meant '==' or ':=' instead of '='?";

const SOFT_KEYWORDS = ["_", "case", "match", "type"];

export function diagnoseExpression(parser: Parser): void {
  parser.diagnose(diagnoseStrayQuotes);
  parser.diagnose(diagnoseMissingComma);
  parser.diagnose(diagnoseConditional);
  parser.diagnose(diagnoseLambdaInField);
  parser.diagnose(diagnoseOldStatement);
}

/** Parses an expression that is only a guess at what was meant, so mistakes inside it are not reported. */
function guessedExpression(parser: Parser): ast.Expression | null {
  parser.diagnosing = false;
  const node = conditional(parser);
  parser.diagnosing = true;
  return node;
}

function wasStatementInPython2(name: string): boolean {
  return name === "print" || name === "exec";
}

function diagnoseStrayQuotes(parser: Parser): void {
  if (!parser.accept("STRING")) return;
  const between: ast.Expression[] = [];
  for (let node; !parser.at("STRING") && (node = guessedExpression(parser));) between.push(node);
  if (between.length > 0 && parser.at("STRING")) {
    throw parser.error("invalid syntax. Is this intended to be part of the string?", between[0], between.at(-1));
  }
}

function diagnoseMissingComma(parser: Parser): void {
  if (parser.atNameBefore("STRING") || SOFT_KEYWORDS.some((word) => parser.atSoftKeyword(word))) return;
  const first = disjunction(parser);
  const second = first && guessedExpression(parser);
  if (!second || parser.previous.depth === 0 || (first.kind === "Name" && wasStatementInPython2(first.id))) return;
  throw parser.error("invalid syntax. Perhaps you forgot a comma?", first, second);
}

function diagnoseConditional(parser: Parser): void {
  if (parser.atAny("pass", "break", "continue")) {
    const keyword = parser.advance();
    if (parser.after("if", disjunction) && parser.after("else", simpleStatement)) {
      throw parser.error("expected expression before 'if', but statement is given", keyword);
    }
    return;
  }
  const body = disjunction(parser);
  const test = body && parser.after("if", disjunction);
  if (!test || parser.at(":")) return;
  if (!parser.accept("else")) throw parser.error("expected 'else' after 'if' expression", body, test);
  if (!expression(parser)) {
    throw parser.errorAtToken("expected expression after 'else', but statement is given", parser.peek());
  }
}

function diagnoseLambdaInField(parser: Parser): void {
  const keyword = parser.accept("lambda");
  const colon = keyword && parameters(parser, ":") && parser.accept(":");
  if (!colon || !parser.atAny("FSTRING_MIDDLE", "TSTRING_MIDDLE")) return;
  const name = parser.at("FSTRING_MIDDLE") ? "f-string" : "t-string";
  throw parser.error(`${name}: lambda expressions are not allowed without parentheses`, keyword, colon);
}

function diagnoseOldStatement(parser: Parser): void {
  if (!parser.at("NAME") || parser.atNameBefore("(")) return;
  const start = parser.index;
  const name = parser.peek();
  const isOld = wasStatementInPython2(name.text);
  // What follows any other name is still searched for mistakes of its own, unless it has parsed as part of it.
  if (!isOld && disjunction(parser) && parser.index > start + 1) return;
  parser.index = start + 1;
  const operands = starExpressions(parser);
  if (operands && isOld) {
    throw parser.error(
      `Missing parentheses in call to '${name.text}'. Did you mean ${name.text}(...)?`,
      name,
      operands,
    );
  }
}

export function diagnoseNamedExpression(parser: Parser): void {
  const start = parser.index;
  const walrusTarget = expression(parser);
  if (walrusTarget && parser.after(":=", expression)) {
    throw parser.error(`cannot use assignment expressions with ${describe(walrusTarget)}`, walrusTarget);
  }
  if (!parser.at("=")) return;

  parser.index = start;
  if (parser.atAny("True", "False", "None") || startsWithSequence(parser)) return;
  parser.index = start;
  const target = bitwiseOr(parser);
  const isName = parser.index === start + 1 && parser.previous.type === "NAME";
  const value = target && parser.after("=", bitwiseOr);
  if (!value || parser.atAny("=", ":=")) return;
  if (isName) throw parser.error(MISTYPED_EQUALS, target, value);
  throw parser.error(`cannot assign to ${describe(target)} here. Maybe you meant '==' instead of '='?`, target);
}

/** Whether a list, a tuple or a generator expression is next, with no further parentheses around it. */
function startsWithSequence(parser: Parser): boolean {
  const opening = parser.peek();
  if (opening.type === "[") return atom(parser)?.kind === "List";
  const node = opening.type === "(" ? parentheses(parser) : null;
  return node !== null && node.lineno === opening.lineno && node.col_offset === opening.col_offset;
}

export function diagnoseMisplacedNot(parser: Parser): void {
  const keyword = parser.peek();
  const operand = parser.after("not", inversion);
  if (operand) throw parser.error("'not' after an operator must be parenthesized", keyword, operand);
}
