import { CompileError, type CompileErrorType, type WarningSink } from "../errors.ts";
import type { Token, TokenType } from "./token.ts";

export interface TokenizerOptions {
  /** Give COMMENT and NL tokens, and let pass the faults that the `tokenize` module lets pass. */
  extraTokens?: boolean;
  /** Give TYPE_COMMENT and TYPE_IGNORE tokens. */
  typeComments?: boolean;
  /** More lines may follow, so the end of the source closes no blocks. */
  isPartial?: boolean;
  warn?: WarningSink;
}

/** Why scanning stopped. The kind decides which error wins when the parser has found one too. */
export type Failure = "token" | "unfinished string" | "layout" | "end of input";

function utf8Width(unit: number): number {
  // Each half of a surrogate pair stands for two of its four bytes.
  return unit < 0x80 ? 1 : unit < 0x800 || (unit & 0xf800) === 0xd800 ? 2 : 3;
}

export function utf8Length(text: string, start = 0, end = text.length): number {
  let bytes = 0;
  for (let index = start; index < end; index++) bytes += utf8Width(text.charCodeAt(index));
  return bytes;
}

/** Turns an offset in bytes into one in characters, at most one past the line's end. */
function characterOffset(line: string, byteOffset: number): number {
  if (byteOffset <= 0) return byteOffset;
  let characters = 0;
  for (let index = 0, bytes = 0; bytes < byteOffset && index <= line.length; index++) {
    const unit = index < line.length ? line.charCodeAt(index) : 0;
    if ((unit & 0xfc00) === 0xd800) {
      index++;
      bytes += 2;
    }
    bytes += utf8Width(unit);
    characters++;
  }
  return characters;
}

/** A place in the source, and the tokens and errors made there. */
export class Scanner {
  /** The source, with every line ending as "\n". */
  readonly source: string;
  readonly options: TokenizerOptions;
  position = 0;
  /** The line last entered. It moves only when a character of the next line is needed. */
  line = 0;
  lineStart = 0;
  /** The brackets that are open, innermost last. */
  readonly brackets: Token[] = [];
  failure: Failure | null = null;
  /** Set if the source ended too soon. A line without any of these could not have finished the token. */
  closers: string[] | null = null;
  private readonly isAscii: boolean;
  // How far this line's bytes have been counted, which keeps a long line linear.
  private countedTo = 0;
  private countedBytes = 0;

  constructor(source: string, options: TokenizerOptions) {
    this.source = source.includes("\r") ? source.replace(/\r\n?/g, "\n") : source;
    this.options = options;
    this.isAscii = !/[\u0080-\uffff]/.test(source);
  }

  /** Enters the line that starts at `start`, unless the source ends there. */
  enterLine(start: number): void {
    if (start >= this.source.length) return;
    this.line++;
    this.lineStart = this.countedTo = start;
    this.countedBytes = 0;
  }

  /** The column, in bytes, of an index on the current line. */
  column(index: number): number {
    if (this.isAscii) return index - this.lineStart;
    if (index < this.countedTo) return this.countedBytes - utf8Length(this.source, index, this.countedTo);
    this.countedBytes += utf8Length(this.source, this.countedTo, index);
    this.countedTo = index;
    return this.countedBytes;
  }

  /** Makes a token that lies on the current line, and moves past it. */
  take(type: TokenType, start: number, end: number, text: string): Token {
    this.position = end;
    const { line, lineStart, isAscii } = this;
    return {
      type,
      text,
      start,
      end,
      depth: this.brackets.length,
      lineno: line,
      col_offset: isAscii ? start - lineStart : this.column(start),
      end_lineno: line,
      end_col_offset: isAscii ? end - lineStart : this.column(end),
    };
  }

  /** Moves to `end`, entering the lines on the way. */
  advanceTo(end: number): void {
    const from = this.position;
    const passed = this.source.slice(from, end);
    for (let index = passed.indexOf("\n"); index >= 0; index = passed.indexOf("\n", index + 1)) {
      this.enterLine(from + index + 1);
    }
    this.position = end;
  }

  returnTo(position: number, line: number): void {
    this.line = line - 1;
    this.enterLine(this.startOfLine(line));
    this.position = position;
  }

  /** Makes a token from here to `end`, which may be on a later line. */
  takeLines(type: TokenType, end: number): Token {
    const token = this.take(type, this.position, this.position, this.source.slice(this.position, end));
    this.advanceTo(end);
    token.end = end;
    token.end_lineno = this.line;
    token.end_col_offset = this.column(end);
    return token;
  }

  /** Makes a token that stands for no text. */
  marker(type: TokenType): Token {
    const token = this.take(type, this.position, this.position, "");
    token.col_offset = token.end_col_offset = -1;
    return token;
  }

  lineEnd(index: number): number {
    const end = this.source.indexOf("\n", index);
    return end < 0 ? this.source.length : end;
  }

  /** An error in a token, pointing at the character before `index`. */
  tokenError(message: string, index: number, line = this.line): CompileError {
    const start = line === this.line ? this.lineStart : this.startOfLine(line);
    const text = this.source.slice(start, this.lineEnd(start));
    const offset = characterOffset(text, utf8Length(this.source, start, index));
    return new CompileError("SyntaxError", message, {
      lineno: line,
      offset,
      end_lineno: line,
      end_offset: offset,
      text,
    });
  }

  /** Records why scanning stops, and returns the error to throw. */
  stop(error: CompileError, failure: Failure = "token"): CompileError {
    this.failure = failure;
    return error;
  }

  /** An error over a range whose offsets count bytes from 1. */
  rangeError(
    message: string,
    [lineno, offset]: [number, number],
    [endLineno, endOffset]: [number, number],
    type: CompileErrorType = "SyntaxError",
  ): CompileError {
    // CPython keeps the line ending only when the error is on the line being scanned.
    const isCurrent = lineno >= this.line;
    const start = isCurrent ? this.lineStart : this.startOfLine(lineno);
    const text = this.source.slice(start, this.lineEnd(start) + (isCurrent ? 1 : 0));
    return new CompileError(type, message, {
      lineno,
      offset: characterOffset(text, offset),
      end_lineno: endLineno,
      end_offset: characterOffset(text, endOffset),
      text,
    });
  }

  /** An error without extent at the current position. */
  errorHere(message: string, type?: CompileErrorType): CompileError {
    return this.rangeError(message, [this.line, this.column(this.position)], [this.line, -1], type);
  }

  unclosedBracketError(): CompileError {
    const { type, lineno, col_offset } = this.brackets.at(-1)!;
    return this.rangeError(`'${type}' was never closed`, [lineno, col_offset + 1], [lineno, 0]);
  }

  private startOfLine(line: number): number {
    let start = 0;
    for (let passed = 1; passed < line; passed++) start = this.lineEnd(start) + 1;
    return start;
  }
}
