import type { CompileError, CompileWarning } from "../errors.ts";
import type { Scanner } from "./scanner.ts";
import type { TemplateLetter, Token } from "./token.ts";

const MAX_TEMPLATE_NESTING = 149;
const MAX_FIELD_NESTING = 3;
const CLASHING_PREFIXES = ["ub", "ur", "uf", "ut", "bf", "bt", "ft"];
const STRING_STOP = /["'\\\n]/g;
const TEMPLATE_STOP = /["'\\\n{}]/g;

/** An f-string or t-string whose closing quote has not been reached. */
export interface Template {
  readonly letter: TemplateLetter;
  /** "f-string" or "t-string". */
  readonly name: string;
  readonly opening: Token;
  readonly quote: string;
  readonly isRaw: boolean;
  /** How many replacement fields are open. More than one are inside format specifications. */
  fields: number;
  reading: "text" | "specification" | "expression";
}

export function isStringPrefix(word: string): boolean {
  return /^(?!.*(.).*\1)[bfrtu]+$/i.test(word);
}

export function invalidEscapeWarning(
  escape: string,
  lineno: number,
  toError: (message: string) => CompileError,
): CompileWarning {
  const problem = `"\\${escape}" is an invalid ${/^[0-7]{3}$/.test(escape) ? "octal " : ""}escape sequence.`;
  const advice = `Did you mean "\\\\${escape}"? A raw string is also an option.`;
  return {
    message: `${problem} Such sequences will not work in the future. ${advice}`,
    lineno,
    toError: () => toError(`${problem} ${advice}`),
  };
}

/** Scans a whole plain string, or the opening of a template, which it adds to `templates`. */
export function scanString(scanner: Scanner, templates: Template[], start: number, quoteStart: number): Token {
  const { source } = scanner;
  const mark = source[quoteStart];
  const quote = source[quoteStart + 1] === mark && source[quoteStart + 2] === mark ? mark + mark + mark : mark;
  const bodyStart = quoteStart + quote.length;
  if (quoteStart > start) {
    const prefix = source.slice(start, quoteStart).toLowerCase();
    if (prefix.length > 1) checkPrefix(scanner, prefix, start);
    if (prefix.includes("f") || prefix.includes("t")) {
      if (templates.length >= MAX_TEMPLATE_NESTING) {
        throw scanner.stop(scanner.tokenError("too many nested f-strings or t-strings", bodyStart));
      }
      const letter = prefix.includes("f") ? "F" : "T";
      const type = letter === "F" ? "FSTRING_START" : "TSTRING_START";
      const opening = scanner.take(type, start, bodyStart, source.slice(start, bodyStart));
      const name = letter === "F" ? "f-string" : "t-string";
      templates.push({ letter, name, opening, quote, isRaw: prefix.includes("r"), fields: 0, reading: "text" });
      return opening;
    }
  }

  scanner.position = start;
  let hasEscapedQuote = false;
  let index = bodyStart;
  for (; (index = find(STRING_STOP, source, index)) < source.length; index++) {
    if (source[index] === "\\") {
      if (source[++index] === mark) hasEscapedQuote = true;
    } else if (source.startsWith(quote, index)) {
      return scanner.takeLines("STRING", index + quote.length);
    } else if (source[index] === "\n" && quote.length === 1) {
      break;
    }
  }

  const template = templates.at(-1);
  if (template?.quote === quote) throw scanner.stop(scanner.tokenError(`${template.name}: expecting '}'`, start + 1));
  const hint = hasEscapedQuote && quote.length === 1 ? "; perhaps you escaped the end quote?" : "";
  throw unterminated(scanner, "string", quote, { start, lineno: scanner.line }, index, hint);
}

function find(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(source) ? pattern.lastIndex - 1 : source.length;
}

function checkPrefix(scanner: Scanner, prefix: string, start: number): void {
  const clash = CLASHING_PREFIXES.find((pair) => prefix.includes(pair[0]) && prefix.includes(pair[1]));
  if (!clash) return;
  const error = scanner.tokenError(`'${clash[0]}' and '${clash[1]}' prefixes are incompatible`, start + 1);
  error.end_offset! += prefix.length;
  throw scanner.stop(error);
}

function unterminated(
  scanner: Scanner,
  name: string,
  quote: string,
  opening: Pick<Token, "start" | "lineno">,
  end: number,
  hint = "",
): CompileError {
  scanner.advanceTo(end);
  if (end >= scanner.source.length) {
    scanner.closers = [quote, ...(quote.length === 1 ? ["\n"] : []), ...(name === "string" ? [] : ["{", "}"])];
  }
  const style = quote.length === 3 ? "triple-quoted " : "";
  const message = `unterminated ${style}${name} literal (detected at line ${scanner.line})${hint}`;
  const error = scanner.tokenError(message, opening.start + 1, opening.lineno);
  const mayGoOn = end >= scanner.source.length && (name === "string" || quote.length === 3);
  scanner.returnTo(opening.start + 1, opening.lineno);
  return scanner.stop(error, mayGoOn ? "unfinished string" : "token");
}

/** Scans a template's literal text or its closing quote. Returns null if a replacement field starts right here. */
export function scanTemplateText(scanner: Scanner, templates: Template[]): Token | null {
  const { source, position: start } = scanner;
  const template = templates[templates.length - 1];
  const { quote, name } = template;
  const inSpecification = template.reading === "specification";
  if (source.startsWith(quote, start)) {
    templates.pop();
    return scanner.take(template.letter === "F" ? "FSTRING_END" : "TSTRING_END", start, start + quote.length, quote);
  }

  const type = template.letter === "F" ? "FSTRING_MIDDLE" : "TSTRING_MIDDLE";
  let inCharacterName = false;
  let index = start;
  for (; (index = find(TEMPLATE_STOP, source, index)) < source.length; index++) {
    const character = source[index];
    const next = source[index + 1];
    if (character === "\\") {
      if (next === "{" || next === "}") {
        if (!template.isRaw) warnOfEscapedBrace(scanner, index);
      } else if (!template.isRaw && next === "N" && source[index + 2] === "{") {
        inCharacterName = true;
        index += 2;
      } else {
        index++;
      }
    } else if (character === "}" && inCharacterName) {
      return scanner.takeLines(type, index + 1);
    } else if (character === "{" || character === "}") {
      if (next === character && !inSpecification && (character === "{" || template.fields === 0)) {
        const token = scanner.takeLines(type, index + 2);
        token.text = token.text.slice(0, -1);
        return token;
      }
      const token = index > start || character === "}" || next === "{" ? scanner.takeLines(type, index) : null;
      template.reading = "expression";
      if (character === "{" && ++template.fields > MAX_FIELD_NESTING) {
        throw scanner.stop(scanner.tokenError(`${name}: expressions nested too deeply`, index));
      }
      return token;
    } else if (source.startsWith(quote, index)) {
      return scanner.takeLines(type, index);
    } else if (character === "\n" && quote.length === 1) {
      if (!inSpecification) break;
      scanner.advanceTo(index);
      const message = `${name}: newlines are not allowed in format specifiers for single quoted ${name}s`;
      throw scanner.stop(scanner.tokenError(message, index + 1));
    }
  }
  throw unterminated(scanner, name, quote, template.opening, index);
}

function warnOfEscapedBrace(scanner: Scanner, backslash: number): void {
  const line = scanner.line + scanner.source.slice(scanner.position, backslash).split("\n").length - 1;
  const toError = (message: string) => scanner.stop(scanner.tokenError(message, backslash + 2, line));
  scanner.options.warn?.(invalidEscapeWarning(scanner.source[backslash + 1], line, toError));
}
