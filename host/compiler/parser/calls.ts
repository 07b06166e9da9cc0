import type * as ast from "../ast.ts";
import type { CompileError } from "../errors.ts";
import { atComprehension, comprehensionClauses, diagnoseUnpackedElement } from "./displays.ts";
import { MISTYPED_EQUALS } from "./expression-mistakes.ts";
import { expression, unpacking, walrusOrExpression } from "./expressions.ts";
import type { Parser } from "./parser.ts";

export interface ArgumentList {
  args: ast.Expression[];
  keywords: ast.Keyword[];
}

export function call(parser: Parser, start: number, func: ast.Expression): ast.Call | null {
  const list = parenthesizedArguments(parser, true);
  if (!list) return null;
  const { lineno, col_offset } = parser.tokens[start];
  const { end_lineno, end_col_offset } = parser.previous;
  return {
    kind: "Call",
    func,
    args: list.args,
    keywords: list.keywords,
    lineno,
    col_offset,
    end_lineno,
    end_col_offset,
  };
}

/** The arguments of a call or a class. Only a call may share its parentheses with a generator expression. */
export function parenthesizedArguments(parser: Parser, isCall: boolean): ArgumentList | null {
  const start = parser.index++;
  if (parser.accept(")")) return { args: [], keywords: [] };
  if (isCall) parser.diagnose(diagnoseUnpackedElement);
  const list = argumentList(parser);
  if (list) {
    const { args, keywords } = list;
    if (isCall && atComprehension(parser) && args.length === 1 && keywords.length === 0 && args[0].kind !== "Starred") {
      const generators = comprehensionClauses(parser);
      if (generators && parser.accept(")")) {
        return { args: [parser.finish(start, { kind: "GeneratorExp", elt: args[0], generators })], keywords };
      }
    } else {
      parser.accept(",");
      if (parser.accept(")")) return list;
    }
  }
  parser.diagnose(diagnoseArguments, start + 1);
  return parser.fail(start);
}

/** As many arguments as come in a valid order. A comma after the last is left. */
function argumentList(parser: Parser): ArgumentList | null {
  const args: ast.Expression[] = [];
  const keywords: ast.Keyword[] = [];
  let hasMapping = false;
  let end = parser.index;
  do {
    const start = parser.index;
    const { type } = parser.peek();
    if (type === "*") {
      const value = hasMapping ? null : unpacking(parser);
      if (!value) break;
      args.push(value);
    } else if (type === "**" || keywords.length > 0 || parser.atNameBefore("=")) {
      const keyword = keywordArgument(parser);
      if (!keyword) break;
      keywords.push(keyword);
      hasMapping ||= type === "**";
    } else {
      const value = walrusOrExpression(parser);
      if (!value || parser.at("=")) {
        parser.diagnose(diagnoseKeyword, start);
        break;
      }
      args.push(value);
    }
    end = parser.index;
  } while (parser.accept(","));
  parser.index = end;
  return args.length + keywords.length > 0 ? { args, keywords } : null;
}

function keywordArgument(parser: Parser): ast.Keyword | null {
  parser.diagnose(diagnoseKeyword);
  const start = parser.index;
  const arg = parser.atNameBefore("=") ? parser.advance().text : null;
  const value = parser.after(arg === null ? "**" : "=", expression);
  return value && parser.finish(start, { kind: "keyword", arg, value });
}

function diagnoseKeyword(parser: Parser): void {
  const first = parser.peek();
  if (parser.atAny("True", "False", "None", "NAME") && parser.peekSecond().type === "=") {
    parser.advance();
    const equals = parser.advance();
    if (first.type !== "NAME") throw parser.error(`cannot assign to ${first.text}`, first, equals);
    if (parser.atAny(",", ")")) throw parser.error("expected argument value expression", first, equals);
    if (expression(parser) && comprehensionClauses(parser)) throw parser.error(MISTYPED_EQUALS, first, equals);
  } else if (parser.after("**", expression)) {
    const value = parser.after("=", expression);
    if (value) throw parser.error("cannot assign to keyword argument unpacking", first, value);
  } else {
    const target = expression(parser);
    if (target && parser.at("=")) {
      throw parser.error('expression cannot contain assignment, perhaps you meant "=="?', target, parser.peek());
    }
  }
}

function bareGeneratorError(parser: Parser, element: ast.Expression, clauses: ast.Comprehension[]): CompileError {
  const { ifs, iter } = clauses.at(-1)!;
  return parser.error("Generator expression must be parenthesized", element, ifs.at(-1) ?? iter);
}

function diagnoseArguments(parser: Parser): void {
  const start = parser.index;
  const list = argumentList(parser);
  if (!list) return;
  const { args, keywords } = list;
  const end = parser.index;

  const comma = parser.accept(",");
  if (comma && keywords.length > 0 && parser.separated(unpacking)) {
    throw parser.errorFrom("iterable argument unpacking follows keyword argument unpacking", comma);
  }

  parser.index = start;
  const first = expression(parser);
  const firstClauses = first && comprehensionClauses(parser);
  if (firstClauses && parser.accept(",")) {
    argumentList(parser);
    throw bareGeneratorError(parser, first, firstClauses);
  }

  parser.index = end;
  const lastClauses = comprehensionClauses(parser);
  if (lastClauses && args.length > 1) throw bareGeneratorError(parser, args.at(-1)!, lastClauses);
  if (!comma) return;

  parser.index = end + 1;
  const next = expression(parser);
  const nextClauses = next && comprehensionClauses(parser);
  if (nextClauses) throw bareGeneratorError(parser, next, nextClauses);

  parser.index = end + 1;
  if (argumentList(parser)) {
    const unpacks = keywords.some((keyword) => keyword.arg === null);
    throw parser.errorAtToken(`positional argument follows keyword argument${unpacks ? " unpacking" : ""}`);
  }
}
