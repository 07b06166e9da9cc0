// Tokenizes source that arrives a line at a time, for `_tokenize`. Between calls the caller keeps the state.
import { CompileError } from "../errors.ts";
import { KEYWORDS, type Token } from "./token.ts";
import { Tokenizer, type TokenizerState } from "./tokenizer.ts";

/** Columns count characters. A token that comes after the last line has the column -1. */
type LineToken = [type: string, line: number, column: number, endLine: number, endColumn: number];

/** The state is null after an error. `closers` are what a later line must hold to finish the current token. */
type Progress = [tokens: LineToken[], state: TokenizerState | null, linesPassed: number, closers: string[]];

function tokenizerOver(lines: string[], extraTokens: boolean, isPartial: boolean): Tokenizer {
  const source = lines.map((line) => line.replace(/\r?\n?$/, "").replaceAll("\r", "\f") + "\n").join("");
  return new Tokenizer(source, { extraTokens, isPartial });
}

/** Gives the line and column of indexes that never decrease. */
function locator(source: string): (index: number) => [line: number, column: number] {
  let [reached, line, column] = [0, 1, 0];
  return (index) => {
    for (; reached < index; reached++) {
      const unit = source.charCodeAt(reached);
      if (unit === 10) [line, column] = [line + 1, 0];
      else if ((unit & 0xfc00) !== 0xdc00) column++;
    }
    return [line, column];
  };
}

function describe({ type, start, end, text }: Token, source: string, locate: ReturnType<typeof locator>): LineToken {
  if (start >= source.length) return [type, 0, -1, 0, -1];
  // Of a doubled brace, the second is in no token.
  const last = type.endsWith("_MIDDLE") ? start + text.length : text === "\n" ? start : end;
  const [line, column] = locate(start);
  const [endLine, endColumn] = locate(last);
  return [KEYWORDS.has(type) ? "NAME" : type, line, column, endLine, endColumn];
}

export function tokenizeLines(
  lines: string[],
  state: TokenizerState | null,
  hasMore: boolean,
  extraTokens: boolean,
): Progress {
  const tokenizer = tokenizerOver(lines, extraTokens, hasMore);
  if (state) tokenizer.restore(state);
  const { source } = tokenizer;
  const locate = locator(source);
  const tokens: LineToken[] = [];
  let place = tokenizer.place();
  try {
    for (let token = tokenizer.next(); token.type !== "ENDMARKER" || !hasMore; token = tokenizer.next()) {
      tokens.push(describe(token, source, locate));
      if (token.type === "ENDMARKER") break;
      place = tokenizer.place();
    }
    place = tokenizer.place();
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    if (!hasMore || !tokenizer.closers) return [tokens, null, 0, []];
  }
  const lineStart = place.position && source.lastIndexOf("\n", place.position - 1) + 1;
  const passed = locate(place.position)[0] - 1;
  return [tokens, tokenizer.save({ ...place, position: place.position - lineStart }), passed, tokenizer.closers ?? []];
}

/** The error that stopped `tokenizeLines`, as the `tokenize` module words it. It takes all the lines so far. */
export function explainTokenError(lines: string[], extraTokens: boolean): CompileError {
  const tokenizer = tokenizerOver(lines, extraTokens, false);
  try {
    while (tokenizer.next().type !== "ENDMARKER");
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    const { failure, line: lineno } = tokenizer;
    if (failure === "end of input") {
      const offset = tokenizer.closers || tokenizer.templates.length > 0 ? lines[lineno - 1].length : 0;
      return new CompileError("SyntaxError", "unexpected EOF in multi-line statement", { lineno, offset });
    }
    if (failure !== "layout") return error;
    const text = lines[lineno - 1].replace(/\n$/, "");
    return new CompileError(error.type, error.message, { lineno, offset: [...text].length + 1, text });
  }
  return new CompileError("SyntaxError", "invalid token");
}
