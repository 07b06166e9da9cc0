// The parameters of functions and lambdas, and type parameters.

import type * as ast from "../ast.ts";
import { expression, starExpression } from "./expressions.ts";
import type { Parser, Rule } from "./parser.ts";

/** The token after the parameters: ")" for a function and ":" for a lambda, which has no annotations. */
type Closer = ")" | ":";

/** Parses up to the closer, which is left. On failure the caller restores the position. */
export function parameters(parser: Parser, closer: Closer): ast.Arguments | null {
  const list: ast.Arguments = {
    kind: "arguments",
    posonlyargs: [],
    args: [],
    vararg: null,
    kwonlyargs: [],
    kw_defaults: [],
    kwarg: null,
    defaults: [],
  };
  if (!positionalParameters(parser, list, closer)) return null;
  if (parser.at("*") && !keywordOnlyParameters(parser, list, closer)) return null;
  if (parser.accept("**") && !(list.kwarg = mappingParameter(parser, closer))) return null;
  return parser.at(closer) ? list : null;
}

/** Reports a mistake in the second pass, and just fails in the first. */
function mistake(parser: Parser, message: string, where: ast.Position = parser.peek()): null {
  if (parser.diagnosing) throw parser.error(message, where);
  return null;
}

function parameter(parser: Parser, closer: Closer, annotationRule: Rule<ast.Expression> = expression): ast.Arg | null {
  const start = parser.index;
  const name = parser.accept("NAME");
  if (!name) return null;
  const annotation = closer === ")" ? parser.after(":", annotationRule) : null;
  return parser.finish(start, { kind: "arg", arg: name.text, annotation, type_comment: null });
}

/** Takes the comma and type comment after a parameter. Only the last needs no comma. */
function endParameter(parser: Parser, arg: ast.Arg, closer: Closer): boolean {
  const comma = parser.accept(",");
  if (closer === ")") arg.type_comment = parser.acceptTypeComment();
  return comma !== null || parser.at(closer);
}

function plainParameter(parser: Parser, closer: Closer): ast.Arg | null {
  const arg = parameter(parser, closer);
  return arg && endParameter(parser, arg, closer) ? arg : null;
}

function defaultValue(parser: Parser): ast.Expression | null {
  const value = parser.after("=", expression);
  if (value || !parser.at("=")) return value;
  const { type } = parser.peekSecond();
  return type === ")" || type === "," ? mistake(parser, "expected default value expression") : null;
}

function positionalParameters(parser: Parser, list: ast.Arguments, closer: Closer): ast.Arguments | null {
  let defaultsBeforeSlash = 0;
  for (;;) {
    const arg = parameter(parser, closer);
    if (arg) {
      const value = defaultValue(parser);
      if (!value && list.defaults.length > 0) {
        // CPython names this mistake only if the defaults are all on one side of the slash.
        const isNamed = defaultsBeforeSlash === 0 || list.args.length === 0;
        if (!parser.diagnosing || !isNamed || !endParameter(parser, arg, closer)) return null;
        throw parser.error("parameter without a default follows parameter with a default", arg);
      }
      if (!endParameter(parser, arg, closer)) return null;
      list.args.push(arg);
      if (value) list.defaults.push(value);
    } else if (parser.at("/")) {
      if (list.posonlyargs.length > 0) return mistake(parser, "/ may appear only once");
      if (list.args.length === 0) {
        const isNamed = parser.diagnosing && parser.peekSecond().type === ",";
        return isNamed ? mistake(parser, "at least one argument must precede /") : null;
      }
      parser.advance();
      if (parser.at("*")) return mistake(parser, "expected comma between / and *");
      if (!parser.accept(",") && !parser.at(closer)) return null;
      parser.requireVersion(8, "Positional-only parameters are");
      list.posonlyargs = list.args;
      list.args = [];
      defaultsBeforeSlash = list.defaults.length;
    } else {
      if (parser.diagnosing && list.defaults.length + list.posonlyargs.length === 0) {
        parser.diagnose(() => diagnoseNestedParameters(parser, closer));
      }
      return list;
    }
  }
}

function diagnoseNestedParameters(parser: Parser, closer: Closer): void {
  const opening = parser.accept("(");
  if (!opening || !parser.separated(() => parameter(parser, closer))) return;
  parser.accept(",");
  if (!parser.at(")")) return;
  const owner = closer === ")" ? "Function" : "Lambda expression";
  throw parser.error(`${owner} parameters cannot be parenthesized`, opening, parser.peek());
}

function keywordOnlyParameters(parser: Parser, list: ast.Arguments, closer: Closer): ast.Arguments | null {
  const star = parser.advance();
  if (parser.accept(",") || parser.at(closer)) {
    if (parser.atAny(closer, "**")) {
      return mistake(parser, "named arguments must follow bare *", closer === ")" ? star : parser.furthest);
    }
    if (parser.at("TYPE_COMMENT")) return mistake(parser, "bare * has associated type comment");
  } else {
    list.vararg = parameter(parser, closer, starExpression);
    if (!list.vararg) return null;
    if (parser.at("=") && list.vararg.annotation?.kind !== "Starred")
      return mistake(parser, "var-positional argument cannot have default value");
    if (!endParameter(parser, list.vararg, closer)) return null;
  }

  for (let arg; (arg = parameter(parser, closer));) {
    list.kwonlyargs.push(arg);
    list.kw_defaults.push(defaultValue(parser));
    if (!endParameter(parser, arg, closer)) return null;
  }
  if (parser.at("/")) return mistake(parser, "/ must be ahead of *");
  const secondStar = parser.diagnosing && parser.accept("*");
  if (!secondStar) return list;
  const isNamed = parser.at(",") || plainParameter(parser, closer);
  return isNamed ? mistake(parser, "* argument may appear only once", secondStar) : null;
}

function mappingParameter(parser: Parser, closer: Closer): ast.Arg | null {
  const arg = parameter(parser, closer);
  if (!arg) return null;
  if (parser.at("=")) return mistake(parser, "var-keyword argument cannot have default value");
  if (!endParameter(parser, arg, closer)) return null;
  const extra = parser.diagnosing && (parser.atAny("*", "**", "/") ? parser.peek() : parameter(parser, closer));
  return extra ? mistake(parser, "arguments cannot follow var-keyword argument", extra) : arg;
}

/** An empty list if there are none, or if they do not parse: the bracket is then left for the caller to fail on. */
export function typeParameters(parser: Parser): ast.TypeParam[] {
  const start = parser.index;
  if (!parser.accept("[")) return [];
  if (parser.diagnosing && parser.at("]")) throw parser.errorFrom("Type parameter list cannot be empty", parser.peek());
  const list = parser.separated(typeParameter);
  if (list) parser.accept(",");
  if (!list || !parser.accept("]")) return parser.fail(start) ?? [];
  parser.requireVersion(12, "Type parameter lists are");
  return list;
}

function typeParameter(parser: Parser): ast.TypeParam | null {
  const start = parser.index;
  const kind = parser.accept("*") ? "TypeVarTuple" : parser.accept("**") ? "ParamSpec" : "TypeVar";
  const name = parser.accept("NAME")?.text;
  if (name === undefined) return parser.fail(start);
  const colon = parser.peek();
  const bound = kind === "TypeVar" || parser.diagnosing ? parser.after(":", expression) : null;
  if (bound && kind !== "TypeVar") {
    throw parser.errorFrom(`cannot use ${bound.kind === "Tuple" ? "constraints" : "bound"} with ${kind}`, colon);
  }
  const default_value = parser.after("=", kind === "TypeVarTuple" ? starExpression : expression);
  if (default_value) parser.requireVersion(13, "Type parameter defaults are");
  if (kind === "TypeVar") return parser.finish(start, { kind, name, bound, default_value });
  return parser.finish(start, { kind, name, default_value });
}
