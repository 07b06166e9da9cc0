import { CompileError, type CompileErrorType } from "../errors.ts";
import { tick } from "../meter.ts";
import { isDigit, scanNumber } from "./numbers.ts";
import { Scanner } from "./scanner.ts";
import { isStringPrefix, scanString, scanTemplateText, type Template } from "./strings.ts";
import { KEYWORDS, OPERATORS, type Token, type TokenType } from "./token.ts";

const MAX_BRACKETS = 200;
const MAX_INDENTS = 100;
const TAB_SIZE = 8;
/** About what the engine needs for a token and its share of the tree. */
const TOKEN_SIZE = 200;

const TAB = 9;
const LINE_FEED = 10;
const FORM_FEED = 12;
const SPACE = 32;
const DOUBLE_QUOTE = 34;
const HASH = 35;
const SINGLE_QUOTE = 39;
const DOT = 46;
const COLON = 58;
const BACKSLASH = 92;
const UNDERSCORE = 95;

const ASCII_WORD = /\w*/y;
const WORD = /[\w\u0080-\uffff]*/y;
const SPACES = / */y;
const TYPE_COMMENT_PREFIX = /^#[ \t]*type:[ \t]*(ignore(?![a-zA-Z0-9\u0080-\uffff]))?/;
const CLOSER_OF: Partial<Record<TokenType, TokenType>> = { "(": ")", "[": "]", "{": "}" };

type Indent = { wide: number; narrow: number };
type Place = { position: number; atLineStart: boolean; isBlankLine: boolean };
export type TokenizerState = [
  position: number,
  atLineStart: boolean,
  isBlankLine: boolean,
  indents: number[][],
  brackets: TokenType[],
  templates: string | null,
];

/** Gives tokens one at a time. How far it has read decides where some errors are placed, so it never reads ahead. */
export class Tokenizer extends Scanner {
  /** The f-strings and t-strings that are open, innermost last. */
  readonly templates: Template[] = [];
  /** Whether `<>` is one token, as it is under `from __future__ import barry_as_FLUFL`. */
  barryAsFlufl = false;
  // Each indentation is measured with tabs of 8 and of 1, and the two must agree on every comparison.
  private indents: Indent[] = [{ wide: 0, narrow: 0 }];
  /** How many INDENT tokens are owed, or DEDENT tokens if negative. */
  private owedIndents = 0;
  private atLineStart = true;
  private isBlankLine = false;

  next(): Token {
    tick(4, TOKEN_SIZE);
    const { source, templates } = this;
    if (templates.length > 0 && templates[templates.length - 1].reading !== "expression") {
      const text = scanTemplateText(this, templates);
      if (text) return text;
    }
    for (;;) {
      if (this.atLineStart) {
        if (this.position === source.length && this.options.isPartial) return this.marker("ENDMARKER");
        this.readIndentation();
      }
      if (this.owedIndents !== 0) {
        const step = Math.sign(this.owedIndents);
        this.owedIndents -= step;
        return this.marker(step > 0 ? "INDENT" : "DEDENT");
      }

      let start = this.position;
      let code = source.charCodeAt(start);
      while (code === SPACE || code === TAB || code === FORM_FEED) code = source.charCodeAt(++start);

      if (((code | 32) >= 97 && (code | 32) <= 122) || code === UNDERSCORE || code > 127) return this.word(start);
      if (code === LINE_FEED || code === HASH) {
        tick();
        const token = this.endOfLine(start);
        if (token) return token;
      } else if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) {
        return scanString(this, templates, start, start);
      } else if (isDigit(code) || (code === DOT && isDigit(source.charCodeAt(start + 1)))) {
        return scanNumber(this, start);
      } else if (code === BACKSLASH) {
        this.joinLines(start);
      } else if (start < source.length) {
        return this.operator(start, code);
      } else {
        this.position = start;
        if (this.brackets.length > 0) throw this.unexpectedEnd();
        return this.marker("ENDMARKER");
      }
    }
  }

  /** Ends every open block, as the end of interactive input does. */
  closeBlocks(): void {
    this.owedIndents -= this.indents.length - 1;
    this.indents.length = 1;
  }

  place(): Place {
    return { position: this.position, atLineStart: this.atLineStart, isBlankLine: this.isBlankLine };
  }

  /** Describes what is open, so that another tokenizer can go on from `place`, which is on its first line. */
  save({ position, atLineStart, isBlankLine }: Place): TokenizerState {
    const templates = this.templates.map((each) => ({ ...each, opening: { ...each.opening, start: 0, lineno: 1 } }));
    return [
      position,
      atLineStart,
      isBlankLine,
      this.indents.map(({ wide, narrow }) => [wide, narrow]),
      this.brackets.map(({ type }) => type),
      templates.length > 0 ? JSON.stringify(templates) : null,
    ];
  }

  restore([position, atLineStart, isBlankLine, indents, brackets, templates]: TokenizerState): void {
    this.position = position;
    this.atLineStart = atLineStart;
    this.isBlankLine = isBlankLine;
    this.indents = indents.map(([wide, narrow]) => ({ wide, narrow }));
    for (const type of brackets) this.brackets.push(this.marker(type));
    if (templates) this.templates.push(...(JSON.parse(templates) as Template[]));
    if (!atLineStart) this.enterLine(0);
  }

  private readIndentation(): void {
    const { source } = this;
    this.atLineStart = false;
    this.enterLine(this.position);
    SPACES.lastIndex = this.position;
    SPACES.test(source);
    let index = SPACES.lastIndex;
    let wide = index - this.position;
    let narrow = wide;
    // Indentation cannot be split over lines: the first backslash that is indented settles it.
    let settled = 0;
    let code: number;
    for (; ; index++) {
      code = source.charCodeAt(index);
      if (code === SPACE || code === TAB) {
        wide += code === TAB ? TAB_SIZE - (wide % TAB_SIZE) : 1;
        narrow++;
      } else if (code === FORM_FEED) {
        wide = narrow = 0;
      } else if (code === BACKSLASH) {
        settled ||= wide;
        this.joinLines(index++);
      } else {
        break;
      }
    }
    this.position = index;
    this.isBlankLine = code === HASH || code === LINE_FEED;
    if (!this.isBlankLine && this.brackets.length === 0) this.indentTo(settled || wide, settled || narrow);
  }

  private indentTo(wide: number, narrow: number): void {
    const { indents } = this;
    let current = indents[indents.length - 1];
    if (wide > current.wide) {
      if (indents.length >= MAX_INDENTS) throw this.layoutError("too many levels of indentation", "IndentationError");
      if (narrow <= current.narrow) throw this.tabError();
      indents.push({ wide, narrow });
      this.owedIndents++;
      return;
    }
    while (wide < current.wide) {
      indents.pop();
      current = indents[indents.length - 1];
      this.owedIndents--;
    }
    if (wide !== current.wide) {
      this.position = Math.min(this.lineEnd(this.position) + 1, this.source.length);
      const message = "unindent does not match any outer indentation level";
      throw this.stop(this.errorHere(message, "IndentationError"), "layout");
    }
    if (narrow !== current.narrow) throw this.tabError();
  }

  private tabError(): CompileError {
    return this.layoutError("inconsistent use of tabs and spaces in indentation", "TabError");
  }

  private layoutError(message: string, type: CompileErrorType, offset = 1): CompileError {
    return this.stop(this.rangeError(message, [this.line, offset], [this.line, 0], type), "layout");
  }

  private unexpectedEnd(): CompileError {
    const error =
      this.brackets.length > 0 ? this.unclosedBracketError() : this.errorHere("unexpected EOF while parsing");
    return this.stop(error, "end of input");
  }

  private joinLines(backslash: number): void {
    this.position = Math.min(backslash + 2, this.source.length);
    if (this.source.charCodeAt(backslash + 1) !== LINE_FEED) {
      const message = "unexpected character after line continuation character";
      throw this.layoutError(message, "SyntaxError", this.column(this.position));
    }
    if (this.position === this.source.length) {
      this.closers = ["\n", "'", '"'];
      throw this.unexpectedEnd();
    }
    this.enterLine(this.position);
  }

  /** Reads a comment or a line ending. Returns null if it makes no token. */
  private endOfLine(start: number): Token | null {
    const { source, options } = this;
    let end = start;
    if (source.charCodeAt(start) === HASH) {
      end = this.position = this.lineEnd(start);
      const typeComment = options.typeComments && this.typeComment(start, end);
      if (typeComment) return typeComment;
      if (options.extraTokens) return this.take("COMMENT", start, end, source.slice(start, end));
      if (end === source.length) return null;
    }
    this.atLineStart = true;
    this.position = end + 1;
    if (!this.isBlankLine && this.brackets.length === 0) return this.take("NEWLINE", start, end + 1, "\n");
    return options.extraTokens ? this.take("NL", start, end + 1, "\n") : null;
  }

  private typeComment(start: number, end: number): Token | null {
    const prefix = TYPE_COMMENT_PREFIX.exec(this.source.slice(start, end));
    if (!prefix) return null;
    const text = this.source.slice(start + prefix[0].length, end);
    if (prefix[1]) return this.take("TYPE_IGNORE", start, end, text);
    // Even on a line of its own, a type comment is followed by a NEWLINE.
    this.isBlankLine = false;
    return this.take("TYPE_COMMENT", start + prefix[0].length, end, text);
  }

  private word(start: number): Token {
    const { source } = this;
    ASCII_WORD.lastIndex = start;
    ASCII_WORD.test(source);
    const end = ASCII_WORD.lastIndex;
    const next = source.charCodeAt(end);
    if (next > 127) return this.unicodeName(start);
    const text = source.slice(start, end);
    if ((next === DOUBLE_QUOTE || next === SINGLE_QUOTE) && text.length <= 5 && isStringPrefix(text)) {
      return scanString(this, this.templates, start, end);
    }
    return this.take(KEYWORDS.get(text) ?? "NAME", start, end, text);
  }

  private unicodeName(start: number): Token {
    WORD.lastIndex = start;
    const text = WORD.exec(this.source)![0];
    if (this.options.extraTokens) return this.take("NAME", start, start + text.length, text);
    const invalid = /^[^_\p{XID_Start}]|\P{XID_Continue}/u.exec(text);
    if (invalid) throw this.invalidCharacter(start + invalid.index);
    const name = text.normalize("NFKC");
    if (name === "None" || name === "True" || name === "False") {
      throw this.stop(new CompileError("ValueError", `identifier field can't represent '${name}' constant`));
    }
    return this.take("NAME", start, start + text.length, name);
  }

  private invalidCharacter(index: number): CompileError {
    const point = this.source.codePointAt(index)!;
    const character = String.fromCodePoint(point);
    const code = `U+${point.toString(16).toUpperCase().padStart(4, "0")}`;
    const message = /[\p{C}\p{Z}]/u.test(character)
      ? `invalid non-printable character ${code}`
      : `invalid character '${character}' (${code})`;
    return this.stop(this.tokenError(message, index + character.length));
  }

  private operator(start: number, code: number): Token {
    if (code === COLON && this.templates.length > 0) {
      const template = this.templates[this.templates.length - 1];
      if (this.depthIn(template) === template.fields) {
        template.reading = "specification";
        return this.take(":", start, start + 1, ":");
      }
    }
    const candidates = OPERATORS[code];
    for (let index = 0; index < candidates.length; index++) {
      const type = candidates[index];
      if (type.length > 1 && (!this.source.startsWith(type, start) || (type === "<>" && !this.barryAsFlufl))) continue;
      const token = this.take(type, start, start + type.length, type);
      if (type === "(" || type === "[" || type === "{") this.openBracket(token);
      else if (type === ")" || type === "]" || type === "}") this.closeBracket(token);
      return token;
    }
    if (code < SPACE || code === 127) throw this.invalidCharacter(start);
    return this.take("OP", start, start + 1, this.source[start]);
  }

  /** How many brackets have been opened inside a template, counting those of its fields. */
  private depthIn(template: Template): number {
    return this.brackets.length - template.opening.depth;
  }

  private openBracket(token: Token): void {
    if (this.brackets.length >= MAX_BRACKETS) throw this.bracketError("too many nested parentheses");
    token.depth = this.brackets.push(token);
  }

  private closeBracket(token: Token): void {
    const { type } = token;
    const template = this.templates.at(-1);
    if (template && this.depthIn(template) === 0) {
      throw this.bracketError(
        `${template.name}: ${type === "}" ? "single '}' is not allowed" : `unmatched '${type}'`}`,
      );
    }
    const closesField = template !== undefined && this.depthIn(template) === template.fields;
    const opening = this.brackets.pop();
    token.depth = this.brackets.length;
    if (!this.options.extraTokens && (!opening || CLOSER_OF[opening.type] !== type)) {
      if (!opening) throw this.bracketError(`unmatched '${type}'`);
      if (closesField) throw this.bracketError(`${template.name}: unmatched '${type}'`);
      const where = opening.lineno === this.line ? "" : ` on line ${opening.lineno}`;
      throw this.bracketError(
        `closing parenthesis '${type}' does not match opening parenthesis '${opening.type}'${where}`,
      );
    }
    if (closesField && type === "}") {
      template.fields--;
      template.reading = "text";
    }
  }

  private bracketError(message: string): CompileError {
    return this.stop(this.tokenError(message, this.position));
  }
}
