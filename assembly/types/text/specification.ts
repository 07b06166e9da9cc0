// The format specification mini-language: [[fill]align][sign][z][#][0][width][grouping][.precision[grouping]][type]

import { chargeForScan } from "../../eval/limits";
import { copyBytes, copyBytesInline, zeroWords } from "../../heap/bytes";
import { Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { char, Raised } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { typeName } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import { newBuilder } from "../str/builder";
import { copyCharacters, exactString, latin1Character, newStringInline, PyStr } from "../str/string";
import { fillRun } from "./characters";
import { findCharacter } from "./search";
import { unicodeDecimal } from "./unicode";

/** The characters in it are code points, and 0 where the specification has none. */
@unmanaged
export class FormatSpecification {
  fill: u32;
  /** One of `<`, `>`, `^` and `=`. */
  align: u32;
  /** One of `+`, `-` and a space. */
  sign: u32;
  /** `,` or `_`. */
  grouping: u32;
  fractionGrouping: u32;
  type: u32;
  /** -1 if there is none. */
  width: i64;
  /** -1 if there is none. */
  precision: i64;
  /** `z` */
  coercesZero: bool;
  /** `#` */
  isAlternate: bool;
  /** How far parsing has come. */
  position: i32;

  @inline
  peek(text: PyStr): u32 {
    return this.position < text.length ? text.at(this.position) : 0;
  }

  @inline
  accept(text: PyStr, character: u32): bool {
    if (this.peek(text) != character) return false;
    this.position++;
    return true;
  }

  /** -1 if there are no digits, or too many. */
  readNumber(text: PyStr): i64 {
    const start = this.position;
    while (unicodeDecimal(this.peek(text)) >= 0) this.position++;
    return parseFormatNumber(text, start, this.position);
  }

  readGrouping(text: PyStr): u32 {
    const separator = this.peek(text);
    if (separator != char(",") && separator != char("_")) return 0;
    this.position++;
    if (this.peek(text) == char(",") + char("_") - separator) raise(ValueError, "Cannot specify both ',' and '_'.");
    return separator;
  }
}

const shared = staticData<FormatSpecification>();

/** The number that a part of a format string spells, or -1 if it is not one. Too large a number also raises. */
export function parseFormatNumber(text: PyStr, start: i32, end: i32): i64 {
  let number: i64 = 0;
  for (let index = start; index < end; index++) {
    const digit = unicodeDecimal(text.at(index));
    if (digit < 0) return -1;
    if (number > 0xffffffff && number > (i64.MAX_VALUE - digit) / 10) {
      return raise(ValueError, "Too many decimal digits in format string");
    }
    number = number * 10 + digit;
  }
  return start < end ? number : -1;
}

@inline
export function isAlignment(character: u32): bool {
  return character - char("<") < 3 || character == char("^");
}

/** A presentation type or a conversion as messages show it. */
export function showFormatCode(type: u32): PyStr | null {
  return type > 32 && type < 128 ? latin1Character(type) : newBuilder().add("\\x").addHexadecimal(type).finish();
}

export function raiseUnknownFormatCode(type: u32, value: Value): Raised {
  using code = showFormatCode(type);
  return code ? raise(ValueError, `Unknown format code '${code}' for object of type '${typeName(value)}'`) : 0;
}

function raiseBadGrouping(separator: u32, type: u32): Raised {
  using code = showFormatCode(type);
  return code ? raise(ValueError, `Cannot specify '${latin1Character(separator)}' with '${code}'.`) : 0;
}

function allowsGrouping(separator: u32, type: u32): bool {
  const types = separator == char("_") ? "deEfFgG%boxX" : "deEfFgG%";
  return !type || findCharacter(types.data, types.length, 0, type) >= 0;
}

/** The one specification, cleared. Use it before Python runs again. */
function blankFormatSpecification(type: u32, align: u32): FormatSpecification {
  zeroWords(changetype<usize>(shared), offsetof<FormatSpecification>());
  shared.fill = char(" ");
  shared.align = align;
  shared.type = type;
  shared.width = shared.precision = -1;
  return shared;
}

const REMEMBERED_COUNT = 64;
const REMEMBERED_SIZE: usize = 64;
/** Short specifications that have been parsed. Each is followed by its characters, and then its length and defaults. */
const remembered = memory.data(REMEMBERED_COUNT * 64, 16);

/** `value` is only for messages. The result is shared: use it before Python runs again. */
export function parseFormatSpecification(
  text: PyStr,
  value: Value,
  defaultType: u32,
  defaultAlign: u32,
): FormatSpecification | null {
  if (text.shift || !text.length || text.length > 8) return parseAfresh(text, value, defaultType, defaultAlign);
  const unused = <u64>(64 - text.length * 8);
  const characters = load<u64>(text.data) << unused;
  const context = (<u32>text.length) | (defaultType << 8) | (defaultAlign << 16);
  const mixed = ((characters >> 32) + characters + context) * 0x9e3779b97f4a7c15;
  const place = <usize>(mixed >> 58);
  const entry = remembered + place * REMEMBERED_SIZE;
  if (load<u64>(entry, 48) == characters && load<u32>(entry, 56) == context) {
    copyBytesInline(changetype<usize>(shared), entry, offsetof<FormatSpecification>());
    return shared;
  }
  if (!parseAfresh(text, value, defaultType, defaultAlign)) return null;
  copyBytes(entry, changetype<usize>(shared), offsetof<FormatSpecification>());
  store<u64>(entry, characters, 48);
  store<u32>(entry, context, 56);
  return shared;
}

@cold
function parseAfresh(text: PyStr, value: Value, defaultType: u32, defaultAlign: u32): FormatSpecification | null {
  chargeForScan(text.length);
  const parsed = blankFormatSpecification(defaultType, defaultAlign);
  const hasFill = text.length > 1 && isAlignment(text.at(1));
  if (hasFill) parsed.fill = text.at(parsed.position++);
  const hasAlign = isAlignment(parsed.peek(text));
  if (hasAlign) parsed.align = text.at(parsed.position++);
  const sign = parsed.peek(text);
  if (sign == char("+") || sign == char("-") || sign == char(" ")) parsed.sign = text.at(parsed.position++);
  parsed.coercesZero = parsed.accept(text, char("z"));
  parsed.isAlternate = parsed.accept(text, char("#"));
  if (!hasFill && parsed.accept(text, char("0"))) {
    parsed.fill = char("0");
    if (!hasAlign && defaultAlign == char(">")) parsed.align = char("=");
  }
  parsed.width = parsed.readNumber(text);
  if (!errorOccurred()) parsed.grouping = parsed.readGrouping(text);
  if (!errorOccurred() && parsed.accept(text, char("."))) {
    const start = parsed.position;
    parsed.precision = parsed.readNumber(text);
    if (!errorOccurred()) parsed.fractionGrouping = parsed.readGrouping(text);
    if (parsed.position == start) return raise(ValueError, "Format specifier missing precision");
  }
  if (errorOccurred()) return null;
  if (text.length - parsed.position > 1) {
    return raise(ValueError, `Invalid format specifier '${text}' for object of type '${typeName(value)}'`);
  }
  if (parsed.position < text.length) parsed.type = parsed.peek(text);
  const type = parsed.type;
  if (parsed.grouping && !allowsGrouping(parsed.grouping, type)) return raiseBadGrouping(parsed.grouping, type);
  if (parsed.fractionGrouping && type == char("n")) return raiseBadGrouping(parsed.fractionGrouping, type);
  return parsed;
}

/** Pads borrowed text to the width. For `=`, the padding goes after the first `prefixLength` characters. */
export function padFormatted(text: PyStr, specification: FormatSpecification, prefixLength: i32 = 0): PyStr | null {
  if (specification.width <= <i64>text.length) return exactString(text);
  const padded = newStringInline(specification.width, max(text.widest, specification.fill));
  if (!padded) return null;
  const align = specification.align;
  const margin = padded.length - text.length;
  const left = align == char("<") ? 0 : align == char("^") ? margin >> 1 : margin;
  const kept = align == char("=") ? prefixLength : 0;
  if (!padded.shift && padded.length <= 32) {
    // An allocation is whole words, so the last store may pass the end.
    const fill = <u64>specification.fill * 0x0101010101010101;
    for (let offset = 0; offset < padded.length; offset += 8) store<u64>(padded.data + offset, fill);
    copyBytesInline(padded.data + kept + left, text.data + kept, text.length - kept);
  } else {
    fillRun(padded.data, padded.shift, specification.fill, padded.length);
    copyCharacters(padded, kept + left, text, kept, text.length - kept);
  }
  if (kept) copyCharacters(padded, 0, text, 0, kept);
  return padded;
}
