import type * as ast from "../ast.ts";
import { CompileError, isStackOverflow } from "../errors.ts";
import { compoundStatement, statements } from "./compound-statements.ts";
import { expression, expressions } from "./expressions.ts";
import { Parser, tooComplexError, type ParseMode, type ParseOptions, type Rule } from "./parser.ts";
import { simpleStatements } from "./simple-statements.ts";

export type { ParseMode, ParseOptions };

export interface Roots {
  exec: ast.Module;
  eval: ast.ExpressionRoot;
  single: ast.Interactive;
  func_type: ast.FunctionType;
}

const ROOT_RULES: { [Mode in ParseMode]: Rule<Roots[Mode]> } = {
  exec: moduleRoot,
  eval: expressionRoot,
  single: interactiveRoot,
  func_type: functionTypeRoot,
};

/** Parses decoded source, or throws the CompileError that CPython would raise. */
export function parse<Mode extends ParseMode = "exec">(source: string, options: ParseOptions<Mode> = {}): Roots[Mode] {
  if (source.includes("\0")) throw new CompileError("SyntaxError", "source code string cannot contain null bytes");
  const mode = options.mode ?? ("exec" as Mode);
  const lacksNewline = mode === "exec" && source !== "" && !source.endsWith("\n") && !source.endsWith("\r");
  const parser = new Parser(lacksNewline ? source + "\n" : source, options);
  const rule: Rule<Roots[Mode]> = ROOT_RULES[mode];

  const root = attempt(parser, rule);
  if (root === null || root instanceof CompileError) {
    const error = explainFailure(parser, rule, root);
    error.metadata = [parser.lastBlock.lineno, parser.lastBlock.col_offset, parser.tokenizer.source];
    throw error;
  }
  if (mode === "single" && /^[ \t\f]*[^ \t\f\n#]/m.test(parser.tokenizer.source.slice(parser.tokenizer.position))) {
    throw parser.errorAtToken("multiple statements found while compiling a single statement");
  }
  return root;
}

/** Runs a rule, and returns a syntax error in place of throwing it. */
function attempt<Result>(parser: Parser, rule: Rule<Result>): Result | CompileError | null {
  try {
    return rule(parser);
  } catch (error) {
    if (error instanceof CompileError && error.lineno !== null) return error;
    // The engine's stack can run out before our own limit, if the caller has used most of it.
    throw isStackOverflow(error) ? tooComplexError() : error;
  }
}

function explainFailure(parser: Parser, rule: Rule<ast.Root>, thrown: CompileError | null): CompileError {
  const { tokenizer, furthest } = parser;
  if (parser.options.allowIncompleteInput && ranOutOfInput(parser)) {
    const [message, type] = ["incomplete input", "_IncompleteInputError"] as const;
    return tokenizer.failure ? tokenizer.errorHere(message, type) : parser.errorAtToken(message, furthest, type);
  }

  if (!thrown) parser.startDiagnosing();
  const specific = thrown ?? attempt(parser, rule);
  if (specific instanceof CompileError) return tokenizer.failure ? specific : (laterTokenError(parser) ?? specific);
  if (furthest.type === "INDENT" || furthest.type === "DEDENT") {
    const message = furthest.type === "INDENT" ? "unexpected indent" : "unexpected unindent";
    return parser.errorAtToken(message, parser.furthest, "IndentationError");
  }
  const generic = parser.error("invalid syntax", furthest);
  return laterTokenError(parser) ?? generic;
}

/** Whether the tokenizer has had to look at the end of the source. */
function ranOutOfInput({ tokenizer, furthest }: Parser): boolean {
  if (tokenizer.failure) return tokenizer.failure === "end of input" || tokenizer.failure === "unfinished string";
  if (tokenizer.position < tokenizer.source.length) return false;
  const { type, text } = furthest;
  if (type === "STRING") return /^\w*(''|"")$/.test(text);
  return text !== "\n" && !type.endsWith("STRING_END") && !/^(\.\.\.|\W\W=)$/.test(type);
}

/** A bad token further on, or a bracket from an earlier line that is never closed, is the likelier cause. */
function laterTokenError(parser: Parser): CompileError | null {
  const { tokenizer, furthest } = parser;
  const error = attempt(parser, () => {
    while (tokenizer.next().type !== "ENDMARKER");
    return null;
  });
  if (!error || tokenizer.templates.length > 0) return null;
  if (tokenizer.failure === "token" || tokenizer.failure === "unfinished string") return error;
  const bracket = tokenizer.brackets.at(-1);
  return bracket && bracket.lineno < furthest.lineno ? tokenizer.unclosedBracketError() : null;
}

function moduleRoot(parser: Parser): ast.Module | null {
  const body = statements(parser);
  return parser.at("ENDMARKER") ? { kind: "Module", body, type_ignores: parser.typeIgnores } : null;
}

function atEnd(parser: Parser): boolean {
  while (parser.accept("NEWLINE"));
  return parser.at("ENDMARKER");
}

function expressionRoot(parser: Parser): ast.ExpressionRoot | null {
  const body = expressions(parser);
  return body && atEnd(parser) ? { kind: "Expression", body } : null;
}

function interactiveRoot(parser: Parser): ast.Interactive | null {
  if (parser.accept("NEWLINE")) return { kind: "Interactive", body: [parser.finish(0, { kind: "Pass" })] };
  const compound = compoundStatement(parser);
  if (compound) return parser.accept("NEWLINE") ? { kind: "Interactive", body: [compound] } : null;
  const body: ast.Statement[] = [];
  return simpleStatements(parser, body) ? { kind: "Interactive", body } : null;
}

function functionTypeRoot(parser: Parser): ast.FunctionType | null {
  if (!parser.accept("(")) return null;
  const argtypes = parser.separated(expression) ?? [];
  for (const stars of ["*", "**"] as const) {
    const starred = () => parser.after(stars, expression);
    const type = argtypes.length > 0 ? parser.after(",", starred) : starred();
    if (type) argtypes.push(type);
  }
  const returns = parser.accept(")") && parser.after("->", expression);
  return returns && atEnd(parser) ? { kind: "FunctionType", argtypes, returns } : null;
}
