// The state that all grammar rules share.
//
// A rule returns its node, or returns null and leaves the position where it found it. Source that fails is parsed a
// second time with `diagnosing` set, when rules also look for the known mistakes and throw a specific error.

import type * as ast from "../ast.ts";
import { CompileError, type CompileErrorType, type WarningSink } from "../errors.ts";
import { tick } from "../meter.ts";
import type { Token, TokenType } from "../tokenizer/token.ts";
import { Tokenizer } from "../tokenizer/tokenizer.ts";

export type ParseMode = "exec" | "eval" | "single" | "func_type";

export interface ParseOptions<Mode extends ParseMode = ParseMode> {
  /** "exec" unless given. */
  mode?: Mode;
  warn?: WarningSink;
  /** Gives the code point that `\N{name}` stands for. Without it, no name is known. */
  lookupCharacterName?: (name: string) => number | null | undefined;
  /** `from __future__ import barry_as_FLUFL` is already in force. */
  barryAsFlufl?: boolean;
  /** PyCF_DONT_IMPLY_DEDENT: the end of interactive input does not end its blocks. */
  dontImplyDedent?: boolean;
  /** PyCF_ALLOW_INCOMPLETE_INPUT: source that fails at its very end is an `_IncompleteInputError`. */
  allowIncompleteInput?: boolean;
  /** PyCF_TYPE_COMMENTS. */
  typeComments?: boolean;
  /** Refuse syntax that is newer than this minor version of Python 3. */
  featureVersion?: number;
  /** The most digits that a decimal integer may have: 4300 unless given, and 0 for no limit. */
  maxIntegerDigits?: number;
}

export type Rule<Result> = (parser: Parser) => Result | null;

type Node =
  ast.Statement | ast.Expression | ast.Pattern | ast.TypeParam | ast.ExceptHandler | ast.Arg | ast.Keyword | ast.Alias;
type NodeOf<Kind> = Extract<Node, { kind: Kind }>;
type Parsed = { node: ast.Expression | null; end: number };

const MAX_NESTING = 6000;

export function tooComplexError(): CompileError {
  return new CompileError("MemoryError", "Parser stack overflowed - Python source too complex to parse");
}

export class Parser {
  readonly options: ParseOptions;
  readonly tokenizer: Tokenizer;
  /** Every token read so far. The last one is where a plain "invalid syntax" points. */
  readonly tokens: Token[] = [];
  readonly typeIgnores: ast.TypeIgnore[] = [];
  index = 0;
  diagnosing = false;
  /** Literals before this index have given their warnings, and stay quiet when they are parsed again. */
  warnedUpTo = 0;
  /** Results by rule and position. Only the second pass tries rules often enough to need them. */
  memory: Map<Rule<ast.Expression>, Map<number, Parsed>> | null = null;
  /** How deep the recursive rules are. `descend` raises it, and the rule lowers it on its way out. */
  nesting = 0;
  /** The compound statement that starts last among those that the second pass has finished. */
  lastBlock = { lineno: 0, col_offset: 0 };
  private owesNewline = false;
  /** Tokens are taken as they come. */
  private readonly isPlain: boolean;

  constructor(source: string, options: ParseOptions) {
    this.options = options;
    this.isPlain = !options.typeComments && options.mode !== "single";

    this.tokenizer = new Tokenizer(source, { warn: options.warn, typeComments: options.typeComments });
    this.tokenizer.barryAsFlufl = options.barryAsFlufl ?? false;
  }

  startDiagnosing(): void {
    this.index = this.nesting = 0;
    this.diagnosing = true;

    this.warnedUpTo = Infinity;
    this.memory = new Map();
  }

  peek(): Token {
    return this.tokens[this.index] ?? this.read();
  }

  /** The token after the next one. */
  peekSecond(): Token {
    this.advance();
    const token = this.peek();
    this.index--;
    return token;
  }

  at(type: TokenType): boolean {
    return (this.tokens[this.index] ?? this.read()).type === type;
  }

  atAny(...types: TokenType[]): boolean {
    return types.includes(this.peek().type);
  }

  atSoftKeyword(word: string): boolean {
    const token = this.peek();
    return token.text === word && token.type === "NAME";
  }

  /** Whether a name comes next, with a token of this type after it. */
  atNameBefore(type: TokenType): boolean {
    return this.peek().type === "NAME" && this.peekSecond().type === type;
  }

  advance(): Token {
    const token = this.peek();
    this.index++;
    return token;
  }

  accept(type: TokenType): Token | null {
    const token = this.tokens[this.index] ?? this.read();
    if (token.type !== type) return null;
    this.index++;
    return token;
  }

  /** Takes a token that nothing else could stand in for. */
  require(type: TokenType): void {
    if (!this.accept(type)) throw this.error(`expected '${type}'`, this.peek());
  }

  acceptTypeComment(): string | null {
    return this.accept("TYPE_COMMENT")?.text ?? null;
  }

  get previous(): Token {
    return this.tokens[this.index - 1];
  }

  get furthest(): Token {
    return this.tokens[this.tokens.length - 1];
  }

  /** Goes back to `start`, for a rule that fails. */
  fail(start: number): null {
    this.index = start;
    return null;
  }

  /** A token and then a rule, or neither. */
  after<Result>(type: TokenType, rule: Rule<Result>): Result | null {
    if (this.peek().type !== type) return null;
    const start = this.index++;
    return rule(this) ?? this.fail(start);
  }

  /** Adds to `items` each further match of a rule that follows a comma. A trailing comma is left. */
  more<Item>(items: Item[], rule: Rule<Item>): Item[] {
    for (let item; (item = this.after(",", rule)) !== null;) items.push(item);
    return items;
  }

  /** One or more matches of a rule, with commas between them. A trailing comma is left. */
  separated<Item>(rule: Rule<Item>): Item[] | null {
    const first = rule(this);
    return first === null ? null : this.more([first], rule);
  }

  /** Gives a node the range from token number `start` to the last token taken that has text. */
  finish<Kind extends Node["kind"]>(
    start: number,
    fields: { kind: Kind } & Omit<NodeOf<Kind>, keyof ast.Position | "kind">,
  ): NodeOf<Kind> {
    tick();
    const { tokens } = this;
    let last = this.index - 1;
    while (last > start && (tokens[last].type === "NEWLINE" || tokens[last].type === "DEDENT")) last--;
    const node = fields as unknown as ast.Position;
    node.lineno = tokens[start].lineno;
    node.col_offset = tokens[start].col_offset;
    node.end_lineno = tokens[last].end_lineno;
    node.end_col_offset = tokens[last].end_col_offset;
    return node as NodeOf<Kind>;
  }

  descend(): void {
    tick();
    if (++this.nesting > MAX_NESTING) throw tooComplexError();
  }

  /** Runs a rule at most once at each position. For the second pass. */
  remember(rule: Rule<ast.Expression>): ast.Expression | null {
    let results = this.memory!.get(rule);
    if (!results) this.memory!.set(rule, (results = new Map()));
    const start = this.index;
    let result = results.get(start);
    if (!result) results.set(start, (result = { node: rule(this), end: this.index }));
    this.index = result.end;
    return result.node;
  }

  /** In the second pass, runs a check from token number `start`. The check throws if it knows the mistake. */
  diagnose(check: (parser: Parser) => unknown, start = this.index): void {
    if (!this.diagnosing) return;
    const resume = this.index;
    this.index = start;
    check(this);
    this.index = resume;
  }

  /** `subject` includes its verb, as in "Pattern matching is". */
  requireVersion(minor: number, subject: string): void {
    if ((this.options.featureVersion ?? minor) >= minor) return;
    throw this.errorAtToken(`${subject} only supported in Python 3.${minor} and greater`);
  }

  error(message: string, first: ast.Position, last = first, type?: CompileErrorType): CompileError {
    const end: [number, number] = [last.end_lineno, last.end_col_offset + 1];
    return this.tokenizer.rangeError(message, [first.lineno, first.col_offset + 1], end, type);
  }

  /** An error that runs from `first` to as far as the source has been read. */
  errorFrom(message: string, first: ast.Position): CompileError {
    const { tokenizer } = this;
    const end: [number, number] = [tokenizer.line, tokenizer.column(tokenizer.position)];
    return tokenizer.rangeError(message, [first.lineno, first.col_offset + 1], end);
  }

  errorAtToken(message: string, token = this.furthest, type?: CompileErrorType): CompileError {
    return token.col_offset < 0 ? this.tokenizer.errorHere(message, type) : this.error(message, token, token, type);
  }

  private read(): Token {
    let token = this.tokenizer.next();
    if (this.isPlain) {
      this.tokens.push(token);
      return token;
    }
    const { tokenizer, options } = this;
    for (; token.type === "TYPE_IGNORE"; token = tokenizer.next()) {
      this.typeIgnores.push({ kind: "TypeIgnore", lineno: token.lineno, tag: token.text });
    }
    if (options.mode === "single") {
      // The end of interactive input serves as a line ending, before and after the blocks that it closes.
      const endsLine = token.type === "ENDMARKER" && this.owesNewline;
      this.owesNewline = !endsLine;
      if (endsLine) token.type = "NEWLINE";
      if (endsLine && !options.dontImplyDedent) tokenizer.closeBlocks();
    }
    this.tokens.push(token);
    return token;
  }
}
