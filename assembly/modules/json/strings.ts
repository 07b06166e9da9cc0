// JSON's strings, read and written.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { release } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, Raised } from "../../object/declarations";
import { errorOccurred, raise, raiseException } from "../../object/errors";
import { cast, tagInt } from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { isException, PyException } from "../../types/exceptions/structs";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { copyCharacters, PyStr, substringInline } from "../../types/str/string";
import { putCharacter } from "../../types/text/characters";

const QUOTE: u32 = 34;
const BACKSLASH: u32 = 92;
/** The last character that is written as it is when the output has to be ASCII. */
const LAST_PLAIN_ASCII: u32 = 126;

@inline
function findSpecialIn<T>(data: usize, start: i32, end: i32, ceiling: u32): i32 {
  const lanes = 16 >> (<i32>alignof<T>());
  for (let position = start; position < end; position += lanes) {
    // Near the end the load starts early, where there is always memory, rather than run past it.
    const from = min(position, end - lanes);
    const block = v128.load(data + (from << (<i32>alignof<T>())));
    const marks = v128.or(v128.eq<T>(block, v128.splat<T>(<T>QUOTE)), v128.eq<T>(block, v128.splat<T>(<T>BACKSLASH)));
    const clamped = v128.min<T>(v128.max<T>(block, v128.splat<T>(32)), v128.splat<T>(<T>ceiling));
    const bits = v128.bitmask<T>(v128.or(marks, v128.ne<T>(block, clamped))) >> (position - from);
    if (bits) return position + ctz(bits);
  }
  return end;
}

/** The position of the next quote, backslash, control character or character above `ceiling`; else the length. */
export function findJsonSpecial(text: PyStr, start: i32, ceiling: u32 = u32.MAX_VALUE): i32 {
  if (!text.shift) return findSpecialIn<u8>(text.data, start, text.length, ceiling);
  if (text.shift == 1) return findSpecialIn<u16>(text.data, start, text.length, ceiling);
  return findSpecialIn<u32>(text.data, start, text.length, ceiling);
}

export function raiseJsonError(message: PyStr, text: PyStr, position: i32): Raised {
  const error = settle(
    startCallImported("json.decoder", "JSONDecodeError", message.value, text.value, tagInt(position)),
  );
  if (!error || isException(error)) return raiseException(cast<PyException | null>(error));
  release(error);
  return raise(TypeError, "exceptions must derive from BaseException");
}

/** The number that four hexadecimal digits spell, or -1. */
@inline
function readCodeUnit(text: PyStr, start: i32): i32 {
  if (start + 4 > text.length) return -1;
  let unit = 0;
  for (let index = start; index < start + 4; index++) {
    const digit = text.at(index);
    if (!((<i32>(digit - char("0") < 10)) | (<i32>((digit | 32) - char("a") < 6)))) return -1;
    unit = (unit << 4) | (<i32>((digit & 15) + (digit >> 6) * 9));
  }
  return unit;
}

/** The letters of the escapes for the characters from 8 to 13. The one for 11 has none. */
function escapeLetter(character: u32): u32 {
  if (character == QUOTE || character == BACKSLASH) return character;
  const letters: PyStr = "btnufr";
  return character - 8 < 6 ? letters.at(character - 8) : char("u");
}

/** What a letter after a backslash stands for, or -1. */
function unescape(letter: u32): i32 {
  if (letter == QUOTE || letter == BACKSLASH || letter == char("/")) return letter;
  for (let character = 8; character < 14; character++) {
    if (escapeLetter(character) == letter) return character;
  }
  return -1;
}

@unmanaged
class StringEnd {
  position: i32;
}

/** The position after the closing quote of the string that was read last. */
export const jsonStringEnd = staticData<StringEnd>();

/** Reads a string from just after its opening quote. `special` is what `findJsonSpecial` gives from there. */
@inline
export function readJsonString(text: PyStr, start: i32, special: i32, isStrict: bool): PyStr | null {
  if (special == text.length || text.at(special) != QUOTE) return readEscaped(text, start, special, isStrict);
  jsonStringEnd.position = special + 1;
  return substringInline(text, start, special);
}

function readEscaped(text: PyStr, start: i32, special: i32, isStrict: bool): PyStr | null {
  using result = newBuilder();
  for (let position = start; special < text.length;) {
    if (position + 1 == special) result.addCharacter(text.at(position));
    else if (position < special) result.addSlice(text, position, special);
    let character = <i32>text.at(special);
    position = special + 1;
    if (character == QUOTE) {
      jsonStringEnd.position = position;
      return result.take();
    }
    if (character != BACKSLASH) {
      if (isStrict) return refuse("Invalid control character at", text, special);
    } else if (position == text.length) break;
    else if (text.at(position) != char("u")) {
      character = unescape(text.at(position++));
      if (character < 0) return refuse("Invalid \\escape", text, special);
    } else {
      character = readCodeUnit(text, position + 1);
      if (character < 0) return refuse("Invalid \\uXXXX escape", text, position);
      position += 5;
      const mayBePair = character >> 10 == 0x36 && position + 6 <= text.length;
      if (mayBePair && text.at(position) == BACKSLASH && text.at(position + 1) == char("u")) {
        const low = readCodeUnit(text, position + 2);
        if (low >> 10 == 0x37) {
          character = 0x10000 + ((character & 0x3ff) << 10) + (low & 0x3ff);
          position += 6;
        }
      }
    }
    if (!result.addCharacter(character).text || !spendFuel(1)) return null;
    special = position < text.length && text.at(position) == BACKSLASH ? position : findJsonSpecial(text, position);
  }
  return refuse("Unterminated string starting at", text, start - 1);
}

function refuse(message: PyStr, text: PyStr, position: i32): PyStr | null {
  if (!errorOccurred()) raiseJsonError(message, text, position);
  return null;
}

/** Writes the escape for a UTF-16 code unit, and gives the position after it. */
@inline
function putEscape(data: usize, shift: i32, position: i32, unit: u32): i32 {
  const letter = unit > BACKSLASH ? char("u") : escapeLetter(unit);
  const digits: PyStr = "0123456789abcdef";
  putCharacter(data, shift, position, BACKSLASH);
  putCharacter(data, shift, position + 1, letter);
  if (letter != char("u")) return position + 2;
  putCharacter(data, shift, position + 2, load<u8>(digits.data + (unit >> 12)));
  putCharacter(data, shift, position + 3, load<u8>(digits.data + ((unit >> 8) & 15)));
  putCharacter(data, shift, position + 4, load<u8>(digits.data + ((unit >> 4) & 15)));
  putCharacter(data, shift, position + 5, load<u8>(digits.data + (unit & 15)));
  return position + 6;
}

/** Escapes come in clusters, so this many characters from the first on are taken one at a time. */
const CLUSTER_SIZE = 16;
/** Two escapes, for a surrogate pair. */
const LONGEST_SPELLING = 12;

function addCluster(builder: StringBuilder, text: PyStr, start: i32, end: i32, ceiling: u32): void {
  const output = builder.reserve((end - start) * LONGEST_SPELLING, 0);
  if (!output) return;
  const shift = <i32>output.shift;
  let length = output.length;
  for (let index = start; index < end; index++) {
    let character = text.at(index);
    if (character >= 32 && character <= ceiling && character != QUOTE && character != BACKSLASH) {
      putCharacter(output.data, shift, length, character);
      length++;
      continue;
    }
    if (character > 0xffff) {
      length = putEscape(output.data, shift, length, 0xd7c0 + (character >> 10));
      character = 0xdc00 + (character & 0x3ff);
    }
    length = putEscape(output.data, shift, length, character);
  }
  output.length = length;
}

/** Adds a string in quotes. */
export function addJsonString(builder: StringBuilder, text: PyStr, isAsciiOnly: bool): StringBuilder {
  const ceiling = isAsciiOnly ? LAST_PLAIN_ASCII : u32.MAX_VALUE;
  let special = findJsonSpecial(text, 0, ceiling);
  chargeForScan(text.length);
  const output = builder.reserve(<i64>text.length + 2, isAsciiOnly ? 0 : text.widest);
  if (!output) return builder;
  output.put(output.length, QUOTE);
  copyCharacters(output, output.length + 1, text, 0, special);
  output.length += special + 1;
  while (special < text.length) {
    const start = min(special + CLUSTER_SIZE, text.length);
    addCluster(builder, text, special, start, ceiling);
    special = findJsonSpecial(text, start, ceiling);
    if (start < special) builder.addSlice(text, start, special);
  }
  return builder.addCharacter(QUOTE);
}
