// The values of number and string tokens.

import type * as ast from "../ast.ts";
import { concatenateStrs, type ConstantValue, type StrConstant } from "../constant.ts";
import type { CompileError } from "../errors.ts";
import { utf8Length } from "../tokenizer/scanner.ts";
import { invalidEscapeWarning } from "../tokenizer/strings.ts";
import type { Token } from "../tokenizer/token.ts";
import type { Parser } from "./parser.ts";

const DEFAULT_MAX_INTEGER_DIGITS = 4300;
const SIMPLE_ESCAPES: Record<string, string | undefined> = {
  "\n": "",
  "\\": "\\",
  "'": "'",
  '"': '"',
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};
const HEX_ESCAPE_DIGITS: Record<string, number | undefined> = { x: 2, u: 4, U: 8 };

export function constantAt(position: ast.Position, value: ConstantValue): ast.Constant {
  const { lineno, col_offset, end_lineno, end_col_offset } = position;
  return { kind: "Constant", value, string_kind: null, lineno, col_offset, end_lineno, end_col_offset };
}

export function numberValue(parser: Parser, token: Token): ConstantValue {
  let { text } = token;
  if (text.includes("_")) {
    parser.requireVersion(6, "Underscores in numeric literals are");
    text = text.replaceAll("_", "");
  }
  if (/^0[xob]/i.test(text)) return BigInt(text);
  if (/[.ej]/i.test(text)) {
    const value = parseFloat(text);
    return /j$/i.test(text) ? { kind: "complex", real: 0, imag: value } : value;
  }
  const limit = parser.options.maxIntegerDigits ?? DEFAULT_MAX_INTEGER_DIGITS;
  if (limit > 0 && text.length > limit && text[0] !== "0") {
    const message =
      `Exceeds the limit (${limit} digits) for integer string conversion: value has ${text.length} digits; ` +
      "use sys.set_int_max_str_digits() to increase the limit - " +
      "Consider hexadecimal for huge integer literals to avoid decimal conversion limits.";
    throw parser.tokenizer.rangeError(message, [token.lineno, 0], [token.lineno, 0]);
  }
  return BigInt(text);
}

export function stringConstant(parser: Parser, token: Token): ast.Constant {
  const { text } = token;
  const mark = text[text.length - 1];
  const prefixLength = text.indexOf(mark);
  const prefix = text.slice(0, prefixLength).toLowerCase();
  const quoteLength = text[prefixLength + 1] === mark && text[prefixLength + 2] === mark ? 3 : 1;
  const bodyStart = prefixLength + quoteLength;
  const body = text.slice(bodyStart, -quoteLength);
  const isBytes = prefix.includes("b");
  if (isBytes && /[\u0080-\uffff]/.test(body))
    throw parser.error("bytes can only contain ASCII literal characters", token);

  const value = prefix.includes("r") ? body : decodeEscapes(parser, token, body, bodyStart, isBytes);
  const node = constantAt(token, isBytes ? latin1Bytes(value as string) : value);
  if (text[0] === "u") node.string_kind = "u";
  return node;
}

function latin1Bytes(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** Decodes `body`, which starts at `bodyStart` in its token. Bytes come back as one character each. */
export function decodeEscapes(parser: Parser, token: Token, body: string, bodyStart = 0, isBytes = false): StrConstant {
  let backslash = body.indexOf("\\");
  if (backslash < 0) return body;
  const parts: string[] = [];
  let invalid: [number, string] | undefined;
  let end = 0;
  for (; backslash >= 0 && backslash + 1 < body.length; backslash = body.indexOf("\\", end)) {
    parts.push(body.slice(end, backslash));
    const letter = body[backslash + 1];
    const simple = SIMPLE_ESCAPES[letter];
    const digitCount = isBytes && letter !== "x" ? undefined : HEX_ESCAPE_DIGITS[letter];
    end = backslash + 2;
    if (simple !== undefined) {
      parts.push(simple);
    } else if (letter >= "0" && letter <= "7") {
      const digits = /^[0-7]+/.exec(body.slice(backslash + 1, backslash + 4))![0];
      const code = parseInt(digits, 8);
      if (code > 0xff) invalid ??= [backslash, digits];
      parts.push(String.fromCharCode(code));
      end += digits.length - 1;
    } else if (digitCount) {
      const digits = /^[0-9a-f]*/i.exec(body.slice(end, end + digitCount))![0];
      end += digits.length;
      if (digits.length < digitCount) {
        if (isBytes) throw parser.errorAtToken(`(value error) invalid \\x escape at position ${backslash}`);
        throw escapeError(parser, body, backslash, end, `truncated \\${letter}${"X".repeat(digitCount)} escape`);
      }
      const point = parseInt(digits, 16);
      if (point > 0x10ffff) throw escapeError(parser, body, backslash, end, "illegal Unicode character");
      parts.push(String.fromCodePoint(point));
    } else if (letter === "N" && !isBytes) {
      parts.push(namedCharacter(parser, body, backslash));
      end = body.indexOf("}", end) + 1;
    } else {
      if (letter < "\x80") invalid ??= [backslash, letter];
      parts.push("\\");
      end--;
    }
  }
  parts.push(body.slice(end));
  if (invalid) warnOfEscape(parser, token, bodyStart + invalid[0], invalid[1]);
  return concatenateStrs(parts);
}

function namedCharacter(parser: Parser, body: string, backslash: number): string {
  const malformed = (end: number) => escapeError(parser, body, backslash, end, "malformed \\N character escape");
  if (body[backslash + 2] !== "{") throw malformed(backslash + 2);
  const closing = body.indexOf("}", backslash);
  if (closing < 0) throw malformed(body.length);
  if (closing === backslash + 3) throw malformed(closing);
  const point = parser.options.lookupCharacterName?.(body.slice(backslash + 3, closing));
  if (typeof point === "number") return String.fromCodePoint(point);
  throw escapeError(parser, body, backslash, closing + 1, "unknown Unicode character name");
}

function escapeError(parser: Parser, body: string, start: number, end: number, reason: string): CompileError {
  // CPython counts positions after writing each non-ASCII character, and a backslash before one, as an escape.
  const widen = (match: string) => (match === "\\\\" ? match : " ".repeat(match[0] === "\\" ? 16 : 10));
  const position = (index: number) => body.slice(0, index).replace(/\\\\|\\?\P{ASCII}/gu, widen).length;
  const range = `${position(start)}-${position(end) - 1}`;
  return parser.errorAtToken(
    `(unicode error) 'unicodeescape' codec can't decode bytes in position ${range}: ${reason}`,
  );
}

function warnOfEscape(parser: Parser, token: Token, index: number, escape: string): void {
  // The tokenizer has warned of a backslash before a brace in an f-string.
  if (token.start < parser.warnedUpTo || (token.type !== "STRING" && (escape === "{" || escape === "}"))) return;
  parser.warnedUpTo = token.end;
  const lines = token.text.slice(0, index).split("\n");
  const lineno = token.lineno + lines.length - 1;
  const offset = (lines.length === 1 ? token.col_offset : 0) + utf8Length(lines.at(-1)!) + 1;
  const toError = (message: string) => parser.tokenizer.rangeError(message, [lineno, offset], [lineno, offset + 2]);
  parser.options.warn?.(invalidEscapeWarning(escape, lineno, toError));
}
