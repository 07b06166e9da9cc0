import type { Scanner } from "./scanner.ts";
import type { Token } from "./token.ts";

const RADIXES: Record<string, { name: string; digits: RegExp } | undefined> = {
  x: { name: "hexadecimal", digits: /[0-9a-fA-F]+/y },
  o: { name: "octal", digits: /[0-7]+/y },
  b: { name: "binary", digits: /[01]+/y },
};
const KEYWORD_AFTER_NUMBER = /i[fns]|(?:and|else|for|or|not)(?![\w\u0080-\uffff])/y;

export function isDigit(code: number): boolean {
  return code >= 48 && code <= 57;
}

export function scanNumber(scanner: Scanner, start: number): Token {
  const { source } = scanner;
  const radix = source[start] === "0" ? RADIXES[source.charAt(start + 1).toLowerCase()] : undefined;
  const end = radix ? prefixedEnd(scanner, start + 2, radix.name, radix.digits) : decimalEnd(scanner, start);
  return scanner.take("NUMBER", start, end, source.slice(start, end));
}

function prefixedEnd(scanner: Scanner, index: number, name: string, digits: RegExp): number {
  const { source } = scanner;
  do {
    if (source[index] === "_") index++;
    digits.lastIndex = index;
    const found = digits.test(source);
    if (found) index = digits.lastIndex;
    if (isDigit(source.charCodeAt(index))) {
      throw scanner.stop(scanner.tokenError(`invalid digit '${source[index]}' in ${name} literal`, index + 1));
    }
    if (!found) throw scanner.stop(scanner.tokenError(`invalid ${name} literal`, index));
  } while (source[index] === "_");
  return checkedEnd(scanner, index, name);
}

function decimalEnd(scanner: Scanner, start: number): number {
  const { source } = scanner;
  const integerEnd = digitsEnd(scanner, start);
  let index = integerEnd;
  if (source[index] === ".") index = digitsEnd(scanner, index + 1);
  if (source[index] === "e" || source[index] === "E") {
    const signed = source[index + 1] === "+" || source[index + 1] === "-";
    const exponent = index + (signed ? 2 : 1);
    if (!isDigit(source.charCodeAt(exponent))) {
      if (signed) throw scanner.stop(scanner.tokenError("invalid decimal literal", exponent));
      return checkedEnd(scanner, index, "decimal");
    }
    index = digitsEnd(scanner, exponent);
  }
  if (source[index] === "j" || source[index] === "J") return checkedEnd(scanner, index + 1, "imaginary");
  if (index === integerEnd && source[start] === "0" && index > start + 1) rejectLeadingZeros(scanner, start, index);
  return checkedEnd(scanner, index, "decimal");
}

function digitsEnd(scanner: Scanner, index: number): number {
  const { source } = scanner;
  while (isDigit(source.charCodeAt(index))) {
    if (source[++index] === "_" && !isDigit(source.charCodeAt(++index))) {
      throw scanner.stop(scanner.tokenError("invalid decimal literal", index));
    }
  }
  return index;
}

function rejectLeadingZeros(scanner: Scanner, start: number, end: number): void {
  const zeros = scanner.source.slice(start, end).search(/[1-9]/);
  if (zeros < 0 || scanner.options.extraTokens) return;
  const error = scanner.tokenError(
    "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers",
    start + 1,
  );
  error.end_offset! += zeros;
  throw scanner.stop(error);
}

/** A letter may touch the end of a number only if it starts a keyword, as in `1if x else 2`. */
function checkedEnd(scanner: Scanner, end: number, name: string): number {
  const code = scanner.source.charCodeAt(end);
  const isLetter = (code | 32) >= 97 && (code | 32) <= 122;
  if (!(isLetter || isDigit(code) || code === 95) || scanner.options.extraTokens) return end;
  const message = `invalid ${name} literal`;
  const { line } = scanner;
  const toError = () => scanner.stop(scanner.tokenError(message, end, line));
  KEYWORD_AFTER_NUMBER.lastIndex = end;
  if (!KEYWORD_AFTER_NUMBER.test(scanner.source)) throw toError();
  scanner.options.warn?.({ message, lineno: line, toError });
  return end;
}
