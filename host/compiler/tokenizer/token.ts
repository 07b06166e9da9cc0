import type { Position } from "../ast.ts";

// prettier-ignore
const KEYWORD_LIST = [
  "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif",
  "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or",
  "pass", "raise", "return", "try", "while", "with", "yield",
] as const;

// prettier-ignore
const OPERATOR_LIST = [
  "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "...", "=", "->", ":=", "!", "~",
  "+", "-", "*", "/", "//", "%", "@", "**", "&", "|", "^", "<<", ">>",
  "+=", "-=", "*=", "/=", "//=", "%=", "@=", "**=", "&=", "|=", "^=", "<<=", ">>=",
  "<", ">", "<=", ">=", "==", "!=", "<>",
] as const;

/** "F" for an f-string and "T" for a t-string. */
export type TemplateLetter = "F" | "T";

/** A keyword or an operator is its own type. `OP` is a stray character such as `$`. */
export type TokenType =
  | (typeof KEYWORD_LIST)[number]
  | (typeof OPERATOR_LIST)[number]
  | `${TemplateLetter}STRING_${"START" | "MIDDLE" | "END"}`
  | "NAME"
  | "NUMBER"
  | "STRING"
  | "OP"
  | "NEWLINE"
  | "INDENT"
  | "DEDENT"
  | "ENDMARKER"
  | "COMMENT"
  | "NL"
  | "TYPE_COMMENT"
  | "TYPE_IGNORE";

/** INDENT, DEDENT and ENDMARKER have columns of -1. */
export interface Token extends Position {
  type: TokenType;
  /** As written, but a name is in NFKC, a doubled brace is single, and a type comment has lost its prefix. */
  text: string;
  /** Indexes into the tokenizer's source. */
  start: number;
  end: number;
  /** How many brackets are open after this token. */
  depth: number;
}

export const KEYWORDS: ReadonlyMap<string, TokenType> = new Map(KEYWORD_LIST.map((word) => [word, word]));

/** The operators that start with each character code, longest first. */
export const OPERATORS: TokenType[][] = Array.from({ length: 128 }, () => []);
for (const operator of OPERATOR_LIST.toSorted((left, right) => right.length - left.length)) {
  OPERATORS[operator.charCodeAt(0)].push(operator);
}
