// Statements that have blocks. When one fails, `compoundStatement` restores the position for it.

import type * as ast from "../ast.ts";
import type { Token } from "../tokenizer/token.ts";
import { parenthesizedArguments } from "./calls.ts";
import { diagnoseLoopTarget } from "./displays.ts";
import {
  bareTuple,
  expression,
  expressions,
  namedExpression,
  starExpressions,
  starNamedExpression,
} from "./expressions.ts";
import { identifier } from "./imports.ts";
import { parameters, typeParameters } from "./parameters.ts";
import type { Parser, Rule } from "./parser.ts";
import { casePatterns } from "./patterns.ts";
import { simpleStatements } from "./simple-statements.ts";
import { describe, rejectTarget, starTarget, starTargets } from "./targets.ts";

type Block = ast.Statement[];

/** As many statements as parse. */
export function statements(parser: Parser): Block {
  const body: Block = [];
  while (!parser.at("DEDENT")) {
    const compound = compoundStatement(parser);
    if (compound) body.push(compound);
    else if (!simpleStatements(parser, body)) break;
  }
  return body;
}

export function compoundStatement(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const statement = statementByKeyword(parser);
  if (statement && parser.memory && statement.lineno >= parser.lastBlock.lineno) parser.lastBlock = statement;
  return statement ?? parser.fail(start);
}

function statementByKeyword(parser: Parser): ast.Statement | null {
  switch (parser.at("async") ? afterAsync(parser) : parser.peek().type) {
    case "NAME":
      return parser.atSoftKeyword("match") ? matchStatement(parser) : null;
    case "if":
      return ifStatement(parser);
    case "def":
    case "class":
    case "@":
      return definition(parser);
    case "for":
      return forStatement(parser);
    case "try":
      return tryStatement(parser);
    case "while":
      return whileStatement(parser);
    case "with":
      return withStatement(parser);
    default:
      return null;
  }
}

function afterAsync(parser: Parser): "def" | "for" | "with" | null {
  const { type } = parser.peekSecond();
  return type === "def" || type === "for" || type === "with" ? type : null;
}

function acceptColon(parser: Parser): boolean {
  if (parser.diagnosing && parser.at("NEWLINE")) throw parser.errorAtToken("expected ':'");
  return parser.accept(":") !== null;
}

/** Takes the NEWLINE and INDENT that open the block of `keyword`, which errors call `owner`. */
function acceptIndent(parser: Parser, keyword: Token, owner?: string): boolean {
  if (!parser.accept("NEWLINE")) return false;
  if (parser.accept("INDENT")) return true;
  if (!parser.diagnosing) return false;
  owner ??= `'${keyword.text}' statement`;
  const message = `expected an indented block after ${owner} on line ${keyword.lineno}`;
  throw parser.errorAtToken(message, parser.furthest, "IndentationError");
}

function block(parser: Parser, keyword: Token, owner?: string): Block | null {
  if (!parser.at("NEWLINE")) {
    const line: Block = [];
    return simpleStatements(parser, line) ? line : null;
  }
  if (!acceptIndent(parser, keyword, owner)) return null;
  const body = statements(parser);
  return body.length > 0 && parser.accept("DEDENT") ? body : null;
}

function colonAndBlock(parser: Parser, keyword: Token, owner?: string): Block | null {
  return acceptColon(parser) ? block(parser, keyword, owner) : null;
}

/** A clause that is only a keyword and a block. It gives no statements if it is absent. */
function bareClause(parser: Parser, type: "try" | "else" | "finally"): Block | null {
  const keyword = parser.accept(type);
  if (!keyword) return [];
  parser.require(":");
  const body = block(parser, keyword);
  if (body && type === "else" && parser.diagnosing && parser.at("elif")) {
    throw parser.errorAtToken("'elif' block follows an 'else' block");
  }
  return body;
}

function ifStatement(parser: Parser): ast.Statement | null {
  const branches: { start: number; test: ast.Expression; body: Block }[] = [];
  do {
    const start = parser.index;
    const keyword = parser.advance();
    const test = namedExpression(parser);
    const body = test && colonAndBlock(parser, keyword);
    if (!body) return null;
    branches.push({ start, test, body });
  } while (parser.at("elif"));
  let orelse = bareClause(parser, "else");
  if (!orelse) return null;
  for (let index = branches.length - 1; index >= 0; index--) {
    const { start, test, body } = branches[index];
    orelse = [parser.finish(start, { kind: "If", test, body, orelse })];
  }
  return orelse[0];
}

function whileStatement(parser: Parser): ast.While | null {
  const start = parser.index;
  const keyword = parser.advance();
  const test = namedExpression(parser);
  const body = test && colonAndBlock(parser, keyword);
  const orelse = body && bareClause(parser, "else");
  return orelse && parser.finish(start, { kind: "While", test, body, orelse });
}

function forStatement(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const isAsync = parser.accept("async") !== null;
  const keyword = parser.advance();
  const targetStart = parser.index;
  const target = starTargets(parser);
  if (!target || !parser.accept("in")) {
    parser.diagnose(diagnoseLoopTarget, targetStart);
    return null;
  }
  const iter = starExpressions(parser);
  if (!iter || !acceptColon(parser)) return null;
  const type_comment = parser.acceptTypeComment();
  const body = block(parser, keyword);
  const orelse = body && bareClause(parser, "else");
  if (!orelse) return null;
  if (isAsync) parser.requireVersion(5, "Async for loops are");
  return parser.finish(start, { kind: isAsync ? "AsyncFor" : "For", target, iter, body, orelse, type_comment });
}

function withStatement(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const isAsync = parser.accept("async") !== null;
  const keyword = parser.advance();
  const itemsStart = parser.index;
  // Only what follows the closing parenthesis tells a list of items from an expression that starts with one.
  let items = parenthesizedItems(parser, withItem);
  if (!items || !parser.at(":")) {
    parser.index = itemsStart;
    items = parser.separated(withItem);
  }
  if (!items || !parser.accept(":")) {
    parser.diagnose(diagnoseWithHeader, itemsStart);
    return null;
  }
  const type_comment = parser.acceptTypeComment();
  const body = block(parser, keyword);
  if (!body) return null;
  if (isAsync) parser.requireVersion(5, "Async with statements are");
  return parser.finish(start, { kind: isAsync ? "AsyncWith" : "With", items, body, type_comment });
}

function parenthesizedItems<Item>(parser: Parser, item: Rule<Item>): Item[] | null {
  const items = parser.accept("(") && parser.separated(item);
  if (items) parser.accept(",");
  return items && parser.accept(")") && items;
}

function withItem(parser: Parser): ast.WithItem | null {
  const context_expr = expression(parser);
  if (!context_expr) return null;
  const end = parser.index;
  const optional_vars = parser.after("as", starTarget);
  if (optional_vars && parser.atAny(",", ")", ":")) return { kind: "withitem", context_expr, optional_vars };
  parser.index = end;
  parser.diagnose(diagnoseWithTarget);
  return { kind: "withitem", context_expr, optional_vars: null };
}

function diagnoseWithTarget(parser: Parser): void {
  const target = parser.after("as", expression);
  if (parser.atAny(",", ")", ":")) rejectTarget(parser, target, "assign");
}

function diagnoseWithHeader(parser: Parser): void {
  const start = parser.index;
  const looseItem = () => {
    const context = expression(parser);
    return context && (parser.after("as", starTarget) ?? context);
  };
  if (parser.separated(looseItem)) acceptColon(parser);
  parser.index = start;
  if (parenthesizedItems(parser, looseItem)) acceptColon(parser);
}

function tryStatement(parser: Parser): ast.Statement | null {
  const start = parser.index;
  const body = bareClause(parser, "try");
  if (!body) return null;
  if (!parser.atAny("except", "finally")) {
    if (parser.diagnosing) throw parser.errorAtToken("expected 'except' or 'finally' block");
    return null;
  }

  const isStar = parser.at("except") && parser.peekSecond().type === "*";
  const handlers: ast.ExceptHandler[] = [];
  while (parser.at("except")) {
    if (isStar !== (parser.peekSecond().type === "*")) {
      parser.diagnose(diagnoseMixedHandlers);
      return null;
    }
    const handler = exceptHandler(parser);
    if (!handler) return null;
    handlers.push(handler);
  }
  const orelse = bareClause(parser, "else");
  const finalbody = orelse && bareClause(parser, "finally");
  if (!finalbody) return null;
  if (isStar) parser.requireVersion(11, "Except* expressions are");
  return parser.finish(start, { kind: isStar ? "TryStar" : "Try", body, handlers, orelse, finalbody });
}

function exceptHandler(parser: Parser): ast.ExceptHandler | null {
  const start = parser.index;
  const keyword = parser.advance();
  const star = parser.accept("*");
  const typeStart = parser.index;
  let type = expression(parser);
  const isList = type !== null && parser.at(",");
  if (isList) {
    parser.index = typeStart;
    type = expressions(parser);
  }
  const name = type && !isList ? parser.after("as", identifier) : null;
  if ((star && !type) || !parser.accept(":")) {
    parser.diagnose(diagnoseHandler, start);
    return null;
  }
  const body = block(parser, keyword, star ? "'except*' statement" : undefined);
  if (!body) return null;
  if (isList) parser.requireVersion(14, `except${star ? "*" : ""} expressions without parentheses are`);
  return parser.finish(start, { kind: "ExceptHandler", type, name, body });
}

function diagnoseMixedHandlers(parser: Parser): void {
  const keyword = parser.advance();
  const star = parser.accept("*");
  const type = expression(parser);
  if (type) parser.after("as", identifier);
  if ((type || !star) && parser.at(":")) {
    throw parser.error("cannot have both 'except' and 'except*' on the same 'try'", keyword, star ?? keyword);
  }
}

function diagnoseHandler(parser: Parser): void {
  const keyword = parser.advance();
  const star = parser.accept("*");
  if (star && parser.atAny("NEWLINE", ":")) throw parser.errorAtToken("expected one or more exception types");
  const type = expression(parser);
  const typeEnd = parser.index;
  if (type && parser.after(",", expressions)) {
    if (!parser.after("as", identifier) || !parser.at(":")) return;
    throw parser.errorFrom("multiple exception types must be parenthesized when using 'as'", type);
  }
  if (type) parser.after("as", identifier);
  acceptColon(parser);
  parser.index = typeEnd;
  const target = type && parser.after("as", expression);
  if (target && parser.accept(":") && block(parser, keyword)) {
    throw parser.error(`cannot use except${star ? "*" : ""} statement with ${describe(target)}`, target);
  }
}

function matchStatement(parser: Parser): ast.Match | null {
  const start = parser.index;
  const keyword = parser.advance();
  const subject = bareTuple(parser, starNamedExpression);
  if (!subject || subject.kind === "Starred" || !acceptColon(parser) || !acceptIndent(parser, keyword)) return null;
  const cases: ast.MatchCase[] = [];
  do {
    if (!parser.atSoftKeyword("case")) return null;
    const caseKeyword = parser.advance();
    const pattern = casePatterns(parser);
    if (!pattern) return null;
    const guard = parser.after("if", namedExpression);
    const body = colonAndBlock(parser, caseKeyword);
    if (!body) return null;
    cases.push({ kind: "match_case", pattern, guard, body });
  } while (!parser.accept("DEDENT"));
  parser.requireVersion(10, "Pattern matching is");
  return parser.finish(start, { kind: "Match", subject, cases });
}

function definition(parser: Parser): ast.Statement | null {
  const decorators: ast.Expression[] = [];
  while (parser.accept("@")) {
    const decorator = namedExpression(parser);
    if (!decorator || !parser.accept("NEWLINE")) return null;
    decorators.push(decorator);
  }
  return parser.at("class") ? classDefinition(parser, decorators) : functionDefinition(parser, decorators);
}

function classDefinition(parser: Parser, decorator_list: ast.Expression[]): ast.ClassDef | null {
  const start = parser.index;
  const keyword = parser.advance();
  const name = identifier(parser);
  if (name === null) return null;
  const type_params = typeParameters(parser);
  const list = parser.at("(") ? parenthesizedArguments(parser, false) : { args: [], keywords: [] };
  const body = list && colonAndBlock(parser, keyword, "class definition");
  if (!body) return null;
  const { args: bases, keywords } = list;
  return parser.finish(start, { kind: "ClassDef", name, bases, keywords, body, decorator_list, type_params });
}

function functionDefinition(parser: Parser, decorator_list: ast.Expression[]): ast.Statement | null {
  const start = parser.index;
  const kind = parser.accept("async") ? "AsyncFunctionDef" : "FunctionDef";
  const keyword = parser.accept("def");
  const name = keyword && identifier(parser);
  if (!keyword || name === null) return null;
  const type_params = typeParameters(parser);
  parser.diagnose(() => parser.require("("));
  const args = parser.accept("(") && parameters(parser, ")");
  if (!args) return null;
  parser.advance();
  const returns = parser.after("->", expression);
  parser.diagnose(() => parser.require(":"));
  if (!parser.accept(":")) return null;
  const type_comment = parser.options.typeComments ? signatureComment(parser) : null;
  const body = block(parser, keyword, "function definition");
  if (!body) return null;
  if (kind === "AsyncFunctionDef") parser.requireVersion(5, "Async functions are");
  return parser.finish(start, { kind, name, args, body, decorator_list, returns, type_comment, type_params });
}

/** A function's type comment, which ends its header or stands on the next line. */
function signatureComment(parser: Parser): string | null {
  const inline = parser.acceptTypeComment();
  const start = parser.index;
  const below = parser.accept("NEWLINE") && parser.acceptTypeComment();
  const opensBlock = below !== null && parser.at("NEWLINE") && parser.peekSecond().type === "INDENT";
  if (opensBlock && inline === null) return below;
  if (opensBlock && parser.diagnosing) throw parser.errorAtToken("Cannot have two type comments on def");
  parser.index = start;
  return inline;
}
