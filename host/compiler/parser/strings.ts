// Runs of adjacent string literals, f-strings and t-strings.

import type * as ast from "../ast.ts";
import { concatenateStrs, type StrConstant } from "../constant.ts";
import type { Token, TokenType } from "../tokenizer/token.ts";
import { assignedValue } from "./expressions.ts";
import { constantAt, decodeEscapes, stringConstant } from "./literals.ts";
import type { Parser } from "./parser.ts";

type Literal = ast.Constant | ast.JoinedStr | ast.TemplateStr;

interface Style {
  name: "f-string" | "t-string";
  isRaw: boolean;
}

function startsLiteral(type: TokenType): boolean {
  return type === "STRING" || type === "FSTRING_START" || type === "TSTRING_START";
}

export function strings(parser: Parser): Literal | null {
  const start = parser.index;
  const first = literal(parser);
  if (!first || !startsLiteral(parser.peek().type)) return first;

  const isTemplate = first.kind === "TemplateStr";
  const literals = [first];
  while (startsLiteral(parser.peek().type)) {
    const isMixed = parser.at("TSTRING_START") !== isTemplate;
    const next = isMixed && !parser.diagnosing ? null : literal(parser);
    if (!next) break;
    if (isMixed)
      throw parser.error("cannot mix t-string literals with string or bytes literals", literals.at(-1)!, next);
    literals.push(next);
  }

  const chunks = literals.flatMap((node) =>
    node.kind === "Constant" && node.value instanceof Uint8Array ? [node.value] : [],
  );
  if (chunks.length > 0) {
    if (chunks.length < literals.length) throw parser.errorAtToken("cannot mix bytes and nonbytes literals");
    return parser.finish(start, { kind: "Constant", value: concatenateBytes(chunks), string_kind: null });
  }
  if (literals.every((node) => node.kind === "Constant")) return joinConstants(literals);
  const values = joinText(literals.flatMap((node) => (node.kind === "Constant" ? [node] : node.values)));
  return parser.finish(start, { kind: isTemplate ? "TemplateStr" : "JoinedStr", values });
}

function concatenateBytes(chunks: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, offset);
    offset += chunk.length;
  }
  return bytes;
}

function joinConstants(run: ast.Constant[]): ast.Constant {
  if (run.length === 1) return run[0];
  const { end_lineno, end_col_offset } = run[run.length - 1];
  return {
    ...run[0],
    value: concatenateStrs(run.map((node) => node.value as StrConstant)),
    end_lineno,
    end_col_offset,
  };
}

/** Makes one constant of each run of constants, and drops it if it is empty. */
function joinText(parts: ast.Expression[]): ast.Expression[] {
  const joined: ast.Expression[] = [];
  let run: ast.Constant[] = [];
  parts.forEach((part, index) => {
    if (part.kind !== "Constant") return void joined.push(part);
    run.push(part);
    if (parts[index + 1]?.kind === "Constant") return;
    const text = joinConstants(run);
    if (text.value !== "") joined.push(text);
    run = [];
  });
  return joined;
}

function literal(parser: Parser): Literal | null {
  const start = parser.index;
  const opening = parser.advance();
  if (opening.type === "STRING") return stringConstant(parser, opening);

  const isTemplate = opening.type === "TSTRING_START";
  const style: Style = { name: isTemplate ? "t-string" : "f-string", isRaw: /r/i.test(opening.text) };
  const parts = textAndFields(parser, style, isTemplate);
  if (!parser.accept(isTemplate ? "TSTRING_END" : "FSTRING_END")) return parser.fail(start);
  if (isTemplate) parser.requireVersion(14, "t-strings are");
  return parser.finish(start, {
    kind: isTemplate ? "TemplateStr" : "JoinedStr",
    values: decodeText(parser, parts, style),
  });
}

/** Text stays a token for now, since CPython places a bad escape in it at the closing quote. */
function textAndFields(parser: Parser, style: Style, interpolates: boolean): (Token | ast.Expression)[] {
  const parts: (Token | ast.Expression)[] = [];
  for (;;) {
    const { type } = parser.peek();
    if (type === "FSTRING_MIDDLE" || type === "TSTRING_MIDDLE") {
      parts.push(parser.advance());
    } else {
      const field = type === "{" && replacementField(parser, style, interpolates);
      if (!field) return parts;
      parts.push(...field);
    }
  }
}

function decodeText(parser: Parser, parts: (Token | ast.Expression)[], { isRaw }: Style): ast.Expression[] {
  return joinText(
    parts.map((part) =>
      "kind" in part ? part : constantAt(part, isRaw ? part.text : decodeEscapes(parser, part, part.text)),
    ),
  );
}

/** The field's node, after a constant with its source if it has a `=`. */
function replacementField(parser: Parser, style: Style, interpolates: boolean): ast.Expression[] | null {
  const start = parser.index++;
  const mistake = (message: string) => {
    if (parser.diagnosing) throw parser.errorAtToken(`${style.name}: ${message}`, parser.peek());
    return parser.fail(start);
  };

  if (parser.atAny("=", "!", ":", "}")) return mistake(`valid expression required before '${parser.peek().type}'`);
  const value = assignedValue(parser);
  if (!value) return mistake("expecting a valid expression after '{'");
  const valueEnd = parser.index;
  const showsSource = parser.accept("=") !== null;
  const sourceEnd = parser.index;
  if (!parser.atAny("!", ":", "}")) return mistake(`expecting ${showsSource ? "" : "'=', or "}'!', or ':', or '}'`);

  let letter: Token | null = null;
  const bang = parser.accept("!");
  if (bang) {
    letter = parser.accept("NAME");
    if (!letter) return mistake(`${parser.atAny(":", "}") ? "missing" : "invalid"} conversion character`);
    if (letter.start !== bang.end) {
      throw parser.error(`${style.name}: conversion type must come right after the exclamation mark`, bang, letter);
    }
    if (!["s", "r", "a"].includes(letter.text)) {
      throw parser.error(
        `${style.name}: invalid conversion character '${letter.text}': expected 's', 'r', or 'a'`,
        letter,
      );
    }
    if (!parser.atAny(":", "}")) return mistake("expecting ':' or '}'");
  }

  const format_spec = formatSpecification(parser, style);
  if (!parser.accept("}")) return mistake("expecting '}', or format specs");
  const conversion = (letter?.text ?? (showsSource && !format_spec ? "r" : "")).codePointAt(0) ?? -1;
  const str = interpolates ? sourceBetween(parser, start, valueEnd) : "";
  const field = interpolates
    ? parser.finish(start, { kind: "Interpolation", value, str, conversion, format_spec })
    : parser.finish(start, { kind: "FormattedValue", value, conversion, format_spec });
  if (!showsSource) return [field];

  const { end_lineno: lineno, end_col_offset: col_offset } = parser.tokens[start];
  const { lineno: end_lineno, col_offset: end_col_offset } = parser.tokens[sourceEnd];
  return [
    constantAt({ lineno, col_offset, end_lineno, end_col_offset }, sourceBetween(parser, start, sourceEnd)),
    field,
  ];
}

function formatSpecification(parser: Parser, style: Style): ast.Expression | null {
  const start = parser.index;
  if (!parser.accept(":")) return null;
  // Even in a t-string, the fields of a specification are formatted at once.
  const values = decodeText(parser, textAndFields(parser, style, false), style);
  return parser.finish(start, { kind: "JoinedStr", values });
}

/** The source between two tokens, given by number, without its comments. */
function sourceBetween({ tokens, tokenizer: { source } }: Parser, before: number, after: number): string {
  let text = "";
  for (let index = before + 1; index <= after; index++) {
    text += source.slice(tokens[index - 1].end, tokens[index].start).replace(/#[^\n]*/g, "");
    if (index < after) text += source.slice(tokens[index].start, tokens[index].end);
  }
  return text;
}
