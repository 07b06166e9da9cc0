// The codecs that read and write backslash escapes.

import { acquireBytesOrUtf8, orStrict } from "./functions";
import { Decoder, newDecoder } from "./recovery";
import { codecsModule } from "./registry";
import { encodeLatin1 } from "./utf8";
import { Value } from "../heap/references";
import { startCallImported } from "../object/calls";
import { settle } from "../object/continuation";
import { char, Status } from "../object/declarations";
import { raise, swallowError, warn } from "../object/errors";
import { cast, tagInt, valueOf } from "../object/value";
import { PyBytes } from "../types/bytes/bytes";
import { hexNibbleOf } from "../types/bytes/hexadecimal";
import { addEscapedRun } from "../types/bytes/sequence";
import { DeprecationWarning, KeyError, ValueError } from "../types/exceptions/hierarchy";
import { newBuilder, StringBuilder } from "../types/str/builder";
import { addEscapedCharacter } from "../types/str/repr";
import { isStr, MAX_CODE_POINT, PyStr, stringFromLatin1 } from "../types/str/string";
import { findCharacter } from "../types/text/search";
import { pairOf, PyTuple, tupleOf } from "../types/tuple/tuple";

/** The character that a one-letter escape stands for, or -1. */
function simpleEscape(letter: u32): i32 {
  const letters = "abtnvfr";
  const position = findCharacter(letters.data, letters.length, 0, letter);
  if (position >= 0) return position + 7;
  return letter == char("\\") || letter == char("'") || letter == char('"') ? <i32>letter : -1;
}

/** Reads up to `most` digits at the position, and moves past them. */
function readDigits(decoder: Decoder, base: u32, most: i32): u32 {
  let number: u32 = 0;
  for (; most > 0 && decoder.position < decoder.length; most--) {
    const digit = <u32>hexNibbleOf(decoder.at(decoder.position));
    if (digit >= base) break;
    number = number * base + digit;
    decoder.position++;
  }
  return number;
}

/**
 * Reads the escapes that str and bytes share, from the letter at the position. It gives the first dubious escape so
 * far: an unknown letter plus 1, or an octal value over 255 plus 1.
 */
function readCommonEscape(decoder: Decoder, dubious: u32, mask: u32): u32 {
  const letter = decoder.at(decoder.position);
  if (letter - char("0") < 8) {
    const number = readDigits(decoder, 8, 3);
    decoder.output.addCharacter(number & mask);
    return dubious || number < 256 ? dubious : number + 1;
  }
  decoder.position++;
  if (letter == 10) return dubious;
  const character = simpleEscape(letter);
  if (character >= 0) decoder.output.addCharacter(character);
  else decoder.output.add("\\").addCharacter(letter);
  return dubious || character >= 0 ? dubious : letter + 1;
}

function warnOfEscape(dubious: u32, prefix: PyStr): Status {
  if (!dubious) return true;
  const value = dubious - 1;
  const message = newBuilder().add(prefix).add('"\\');
  if (value < 256) message.addCharacter(value);
  else message.addInteger((value >> 6) * 100 + ((value >> 3) & 7) * 10 + (value & 7));
  message.add(value < 256 ? '" is an invalid escape sequence. ' : '" is an invalid octal escape sequence. ');
  return warn(DeprecationWarning, message.add("Such sequences will not work in the future. ").finish());
}

/** Copies up to the next backslash, and says whether there is one. The position is then after it. */
function skipToEscape(decoder: Decoder): bool {
  while (decoder.position < decoder.length) {
    const byte = decoder.at(decoder.position);
    decoder.position++;
    if (byte == char("\\")) return true;
    decoder.output.addCharacter(byte);
  }
  return false;
}

/** Read the escapes of a bytes literal. */
@method(codecsModule)
function escapeDecode(data: Value, errors: PyStr | null = null): PyTuple | null {
  using view = acquireBytesOrUtf8(data);
  using decoder = view ? newDecoder("escape", view.data, view.length, orStrict(errors)) : null;
  if (!decoder) return null;
  let dubious: u32 = 0;
  while (skipToEscape(decoder)) {
    const start = decoder.position - 1;
    if (decoder.position == decoder.length) return raise(ValueError, "Trailing \\ in string");
    if (decoder.at(decoder.position) != char("x")) {
      dubious = readCommonEscape(decoder, dubious, 0xff);
      continue;
    }
    decoder.position++;
    const byte = readDigits(decoder, 16, 2);
    if (decoder.position == start + 4) decoder.output.addCharacter(byte);
    else if (decoder.uses("replace")) decoder.output.add("?");
    else if (decoder.uses("strict")) return raise(ValueError, `invalid \\x escape at position ${start}`);
    else if (!decoder.uses("ignore"))
      return raise(ValueError, `decoding error; unknown error handling code: ${decoder.errors}`);
  }
  using text = decoder.take();
  return text && warnOfEscape(dubious, "b") ? pairOf(valueOf(encodeLatin1(text)), tagInt(decoder.length)) : null;
}

/** Consumes the builder. */
function finishEscaped(output: StringBuilder, length: i32): PyTuple | null {
  using text = output.finish();
  return text ? pairOf(valueOf(encodeLatin1(text)), tagInt(length)) : null;
}

/** Write bytes as the inside of a literal. */
@method(codecsModule)
function escapeEncode(data: PyBytes, _errors: PyStr | null = null): PyTuple | null {
  const output = newBuilder();
  addEscapedRun(output, data.data, data.length, 0, char("'"));
  return finishEscaped(output, data.length);
}

/** Write text as the inside of an ASCII literal. */
@method(codecsModule)
function unicodeEscapeEncode(str: PyStr, _errors: PyStr | null = null): PyTuple | null {
  const output = newBuilder();
  addEscapedRun(output, str.data, str.length, str.shift, char("\\"));
  return finishEscaped(output, str.length);
}

/** Write text as Latin-1, with escapes for the characters beyond it. */
@method(codecsModule)
function rawUnicodeEscapeEncode(str: PyStr, _errors: PyStr | null = null): PyTuple | null {
  const output = newBuilder();
  for (let index = 0; index < str.length; index++) {
    if (str.at(index) < 256) output.addCharacter(str.at(index));
    else addEscapedCharacter(output, str.at(index));
  }
  return finishEscaped(output, str.length);
}

// The next two give why an escape is wrong, or null. They leave the position at the end of what they have read.

function readNumberEscape(decoder: Decoder, letter: u32, isRaw: bool): PyStr | null {
  const count = letter == char("x") ? 2 : letter == char("u") ? 4 : 8;
  const start = decoder.position;
  const character = readDigits(decoder, 16, count);
  if (decoder.position < start + count) {
    return count == 2
      ? "truncated \\xXX escape"
      : count == 4
        ? "truncated \\uXXXX escape"
        : "truncated \\UXXXXXXXX escape";
  }
  if (character > MAX_CODE_POINT) return isRaw ? "\\Uxxxxxxxx out of range" : "illegal Unicode character";
  decoder.output.addCharacter(character);
  return null;
}

function readNameEscape(decoder: Decoder): PyStr | null {
  const malformed = "malformed \\N character escape";
  if (decoder.position == decoder.length || decoder.at(decoder.position) != char("{")) return malformed;
  const start = decoder.position + 1;
  const size = findCharacter(decoder.data + start, decoder.length - start, 0, char("}"));
  decoder.position = size < 0 ? decoder.length : start + size;
  if (size <= 0) return malformed;
  decoder.position++;
  using name = stringFromLatin1(decoder.data + start, size);
  using found = name ? settle(startCallImported("unicodedata", "lookup", name.value)) : 0;
  if (!found && !swallowError(KeyError)) decoder.output.fail();
  if (!found || !isStr(found) || cast<PyStr>(found).length != 1) return "unknown Unicode character name";
  decoder.output.add(cast<PyStr>(found));
  return null;
}

function decodeEscapes(data: Value, errors: PyStr | null, isFinal: bool, isRaw: bool): PyTuple | null {
  using view = acquireBytesOrUtf8(data);
  if (!view) return null;
  using decoder = newDecoder(isRaw ? "rawunicodeescape" : "unicodeescape", view.data, view.length, orStrict(errors));
  if (!decoder) return null;
  let dubious: u32 = 0;
  while (decoder.output.text && skipToEscape(decoder)) {
    const start = decoder.position - 1;
    const isLast = decoder.position == decoder.length;
    const letter = isLast ? 0 : decoder.at(decoder.position);
    let reason: PyStr | null = null;
    if (isLast) {
      if (isRaw && isFinal) decoder.output.add("\\");
      else reason = "\\ at end of string";
    } else if ((letter | 0x20) == char("u") || (!isRaw && (letter == char("x") || letter == char("N")))) {
      decoder.position++;
      reason = letter == char("N") ? readNameEscape(decoder) : readNumberEscape(decoder, letter, isRaw);
    } else if (isRaw) {
      decoder.position++;
      decoder.output.add("\\").addCharacter(letter);
    } else {
      dubious = readCommonEscape(decoder, dubious, 0x1ff);
    }
    if (!reason) continue;
    const end = decoder.position;
    const isWhole = letter == char("N") ? decoder.at(end - 1) == char("}") : end - start == 10;
    if (!isFinal && end == decoder.length && !isWhole) {
      decoder.position = start;
      break;
    }
    if (!decoder.recover(start, end, reason)) return null;
  }
  using text = decoder.take();
  return text && warnOfEscape(dubious, "")
    ? tupleOf(text.value, tagInt(isFinal ? view.length : decoder.position))
    : null;
}

/** Read Latin-1 with the escapes of a string literal. */
@method(codecsModule)
function unicodeEscapeDecode(data: Value, errors: PyStr | null = null, final: bool = true): PyTuple | null {
  return decodeEscapes(data, errors, final, false);
}

/** Read Latin-1 with only the escapes of four and eight digits. */
@method(codecsModule)
function rawUnicodeEscapeDecode(data: Value, errors: PyStr | null = null, final: bool = true): PyTuple | null {
  return decodeEscapes(data, errors, final, true);
}
