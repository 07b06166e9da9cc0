// Between ints and their digits.

import { chargeForScan } from "../../eval/limits";
import { copyBytes, copyBytesInline } from "../../heap/bytes";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { call } from "../../object/calls";
import { char, Raised, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { reprOf } from "../../object/protocols";
import { ABSENT, cast, hasType, isSmallInt, tagInt, untagInt } from "../../object/value";
import { acquireBytes } from "../bytes/buffer";
import { bytesType } from "../bytes/bytes";
import { ValueError } from "../exceptions/hierarchy";
import { intAbsolute, intBitsFrom, intJoin, intLowBits, intMultiply, intNegate, intShiftRight } from "./arithmetic";
import { intDivide, takeRemainder } from "./division";
import { allocateInt, finishInt, intBitLength, intSign, newSignedInt, PyInt, viewInt } from "./int";
import { limbAt, multiplyHigh, scaleLimbs, setLimb } from "./limbs";
import { intPower } from "./power";
import { newBuilder } from "../str/builder";
import {
  isStr,
  latin1Character,
  newString,
  newStringInline,
  PyStr,
  stringFromLatin1,
  strType,
  substring,
} from "../str/string";
import { isUnicodeSpace, unicodeDecimal } from "../text/unicode";
import { newTuple, PyTuple } from "../tuple/tuple";

const DEFAULT_MAX_STR_DIGITS = 4300;
/** The least limit that may be set, apart from 0. */
export const MAX_STR_DIGITS_THRESHOLD = 640;
/** Numbers of more digits than this are converted in two parts. */
const SPLIT_DIGITS = 432;
/** The lower part has this many digits, times a power of two. */
const SHORTEST_PART = 216;
const DIGIT_SCRATCH = memory.data(280, 8);

@unmanaged
class DigitLimit {
  /** The difference from the default, so that zeroed memory holds the default. */
  offset: i32;
}

const digitLimit = staticData<DigitLimit>();

/** These take 16 KB in all. */
const MOST_KEPT_LEVELS = 8;

@unmanaged
class Splitting {
  powersOfFive: Own<PyTuple | null>;
}

const splitting = staticData<Splitting>();

/** The most digits that a conversion to or from text may have, or 0 for no limit. */
export function maxStrDigits(): i32 {
  return digitLimit.offset + DEFAULT_MAX_STR_DIGITS;
}

export function setMaxStrDigits(limit: i32): void {
  digitLimit.offset = limit - DEFAULT_MAX_STR_DIGITS;
}

function raiseDigitLimit(detail: PyStr | null): Raised {
  using text = detail;
  if (!text) return 0;
  const advice = "use sys.set_int_max_str_digits() to increase the limit";
  return raise(
    ValueError,
    `Exceeds the limit (${maxStrDigits()} digits) for integer string conversion${text}; ${advice}`,
  );
}

const POWERS_OF_TEN = memory.data<u64>([
  1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000, 100000000000, 1000000000000,
  10000000000000, 100000000000000, 1000000000000000, 10000000000000000, 100000000000000000, 1000000000000000000,
  10000000000000000000,
]);

/** Up to 10 ** 19. */
@inline
export function smallPowerOfTen(exponent: i32): u64 {
  return load<u64>(POWERS_OF_TEN + (exponent << 3));
}

function writeDigits(target: usize, count: i32, magnitude: u64): void {
  while (magnitude >> 32) {
    const upper = multiplyHigh(magnitude, 0xabcc77118461cefd) >> 26;
    count -= 8;
    writeDigits(target + count, 8, magnitude - upper * 100000000);
    magnitude = upper;
  }
  let rest = <u32>magnitude;
  for (; count > 1; count -= 2) {
    const upper = rest / 100;
    const pair = rest - upper * 100;
    const tens = (pair * 103) >> 10;
    store<u16>(target + count - 2, 0x3030 + tens + ((pair - tens * 10) << 8));
    rest = upper;
  }
  if (count > 0) store<u8>(target, char("0") + rest);
}

/** Divides a number below 10 ** 9 << 32 by 10 ** 9. Some engines really divide by a 64-bit constant. */
@inline
function billionsIn(number: u64): u64 {
  const estimate = ((number >> 29) * 2305843009) >> 32;
  const rest = number - estimate * 1000000000;
  return estimate + <u64>(rest >= 1000000000);
}

/** The level at which to split: the lower part then has `SHORTEST_PART << level` digits, from a third to two thirds. */
@inline
function levelFor(count: i32): i32 {
  return 31 - clz(<i32>((<i64>count * 2) / (3 * SHORTEST_PART)));
}

/** For each level that `count` digits need, the odd part of the base to the power of that level's digits. */
function powersForSplitting(base: u32, count: i32): PyTuple | null {
  const levels = count > SPLIT_DIGITS ? levelFor(count) + 1 : 0;
  const kept = splitting.powersOfFive;
  if (base == 10 && kept && kept.length >= levels) return retain(kept);
  using powers = newTuple(levels);
  for (let level = 0; powers && level < powers.length; level++) {
    const lower = level ? powers.items[level - 1] : 0;
    powers.items[level] = lower ? intMultiply(lower, lower) : intPower(tagInt(base >> ctz(base)), SHORTEST_PART);
    if (!powers.items[level]) return null;
  }
  if (powers && base == 10 && levels <= MOST_KEPT_LEVELS) {
    release(kept);
    splitting.powersOfFive = retain(powers!);
  }
  return powers;
}

/** Writes exactly `count` digits of a magnitude that has no more than that. */
function writeLargeDigits(target: usize, count: i32, value: Value, powers: PyTuple): Status {
  if (!value) return false;
  if (count > SPLIT_DIGITS) {
    const half = SHORTEST_PART << levelFor(count);
    // Dividing by 10 ** half is a shift and a division by the shorter 5 ** half.
    const power = powers.items[levelFor(count)];
    using shifted = intShiftRight(value, half);
    using upper = intDivide(shifted, power);
    using rest = takeRemainder();
    using dropped = intLowBits(value, half);
    using lower = intJoin(rest, half, dropped);
    return (
      writeLargeDigits(target, count - half, upper, powers) &&
      writeLargeDigits(target + count - half, half, lower, powers)
    );
  }
  let size = viewInt(value).limbCount;
  copyBytes(DIGIT_SCRATCH, viewInt(value).limbs, size << 2);
  // Two divisions by 10 ** 9 in each pass, the second on the quotient of the first, so that they overlap.
  for (; count > 0; count -= 18) {
    let lower: u64 = 0;
    let upper: u64 = 0;
    for (let index = size - 1; index >= 0; index--) {
      lower = (lower << 32) | limbAt(DIGIT_SCRATCH, index);
      const first = billionsIn(lower);
      lower -= first * 1000000000;
      upper = (upper << 32) | first;
      const second = billionsIn(upper);
      upper -= second * 1000000000;
      setLimb(DIGIT_SCRATCH, index, second);
    }
    writeDigits(target + max(count - 18, 0), min(count, 18), upper * 1000000000 + lower);
    while (size && !limbAt(DIGIT_SCRATCH, size - 1)) size--;
  }
  return true;
}

/** Decimal text with its sign, and of at most `limit` digits unless that is 0. */
export function intToDecimal(value: Value, limit: i32): PyStr | null {
  const bits = intBitLength(value);
  const signs = <i32>(intSign(value) < 0);
  if (bits <= 64) {
    const magnitude = isSmallInt(value) ? <u64>abs(untagInt(value)) : cast<PyInt>(value).lowBits;
    if (magnitude < 10 && !signs) return latin1Character(char("0") + <u32>magnitude);
    let count = (<i32>bits * 1233) >> 12;
    count += <i32>(magnitude >= smallPowerOfTen(count));
    const short = newStringInline(count + signs, 0);
    if (!short) return null;
    store<u8>(short.data, char("-"));
    writeDigits(short.data + signs, count, magnitude);
    return short;
  }
  const room = <i64>(<f64>bits * 0.30102999566398125) + 1;
  if (limit && room - 2 > <i64>limit) return raiseDigitLimit("");
  using text = newString(room + 1, 0);
  using magnitude = intAbsolute(value);
  using powers = text ? powersForSplitting(10, text.length) : null;
  if (!text || !powers || !writeLargeDigits(text.data, text.length, magnitude, powers)) return null;
  let start = 0;
  while (text.at(start) == char("0")) start++;
  if (limit && text.length - start > limit) return raiseDigitLimit("");
  if (signs) text.put(start - 1, char("-"));
  return substring(text, start - signs, text.length);
}

/** The digits in base 2, 8, 10 or 16, after any minus sign. A prefix such as "0x" is not for base 10. */
export function intToText(value: Value, base: i32 = 10, prefix: PyStr = "", isUpper: bool = false): PyStr | null {
  if (base == 10) return intToDecimal(value, maxStrDigits());
  const width = <i64>ctz(base);
  const signs = <i32>(intSign(value) < 0);
  const count = max<i64>(
    width == 3 ? (intBitLength(value) + 2) / 3 : (intBitLength(value) + width - 1) >> (width >> 1),
    1,
  );
  const text = newString(count + signs + prefix.length, 0);
  if (!text) return null;
  store<u8>(text.data, char("-"));
  copyBytesInline(text.data + signs, prefix.data, prefix.length);
  const digits = isUpper ? "0123456789ABCDEF" : "0123456789abcdef";
  for (let done = 0, target = text.data + text.length - 1; done < <i32>count; done += 16) {
    let bits = intBitsFrom(value, width * done);
    for (const end = target - min(<i32>count - done, 16); target > end; target--, bits >>= width) {
      store<u8>(target, load<u8>(digits.data + ((<i32>bits) & (base - 1))));
    }
  }
  return text;
}

/** The value of a digit or an ASCII letter, or something above 35. */
@inline
export function asciiDigitValue(character: u32): u32 {
  if (character - char("0") < 10) return character - char("0");
  const letter = (character | 32) - char("a");
  return letter < 26 ? letter + 10 : 99;
}

/** The number that a run of valid ASCII digits spells. */
export function intFromDigits(digits: usize, count: i32, base: u32): Owned {
  const width = 32 - <i32>clz(base - 1);
  if (count <= 62 && (count * width <= 62 || (base == 10 && count <= 18))) {
    let small: i64 = 0;
    for (let index = 0; index < count; index++) small = small * base + asciiDigitValue(load<u8>(digits + index));
    return tagInt(small);
  }
  using powers = powersForSplitting(base, count);
  return powers ? readLargeDigits(digits, count, base, powers) : 0;
}

/** The number that eight decimal digits spell. */
@inline
function readEightDigits(digits: usize): u64 {
  let parts = load<u64>(digits) & 0x0f0f0f0f0f0f0f0f;
  parts = (parts * 10 + (parts >> 8)) & 0x00ff00ff00ff00ff;
  parts = (parts * 100 + (parts >> 16)) & 0x0000ffff0000ffff;
  return (parts * 10000 + (parts >> 32)) & 0xffffffff;
}

function readLargeDigits(digits: usize, count: i32, base: u32, powers: PyTuple): Owned {
  if (count > SPLIT_DIGITS) {
    const half = SHORTEST_PART << levelFor(count);
    using upper = readLargeDigits(digits, count - half, base, powers);
    using lower = upper ? readLargeDigits(digits + count - half, half, base, powers) : 0;
    using product = lower ? intMultiply(upper, powers.items[levelFor(count)]) : 0;
    return intJoin(product, <i64>half * ctz(base), lower);
  }
  const result = allocateInt(((count * (32 - <i32>clz(base - 1))) >> 5) + 1);
  if (!result) return 0;
  let size = 0;
  for (let index = 0; index < count;) {
    let group: u64 = 0;
    let scale: u64 = 1;
    if (base == 10 && index + 8 <= count) {
      group = readEightDigits(digits + index);
      scale = 100000000;
      index += 8;
    }
    for (; index < count && (scale * base) >> 32 == 0; index++, scale *= base) {
      group = group * base + asciiDigitValue(load<u8>(digits + index));
    }
    const top = scaleLimbs(result.limbs, result.limbs, size, scale, group);
    if (top) setLimb(result.limbs, size++, top);
  }
  return finishInt(result, size, false);
}

@inline
export function isNumberSpace(character: u32): bool {
  return character == char(" ") || character - 9 < 5;
}

/** A number's text in ASCII, without the space around it. What can be no part of a number becomes "?". */
export function numberSpelling(value: Value): PyStr | null {
  if (isStr(value)) chargeForScan(cast<PyStr>(value).length);
  if (hasType(value, strType)) {
    const given = cast<PyStr>(value);
    const isTrimmed = given.length && min(given.at(0), given.at(given.length - 1)) > char(" ");
    if (given.isAscii && isTrimmed) return retain(given);
  }
  using text = isStr(value) ? asciiDigitsOf(cast<PyStr>(value)) : latin1Of(value);
  if (!text) return null;
  let start = 0;
  let end = text.length;
  while (start < end && isNumberSpace(text.at(start))) start++;
  while (start < end && isNumberSpace(text.at(end - 1))) end--;
  return substring(text, start, end);
}

function latin1Of(value: Value): PyStr | null {
  using view = acquireBytes(value);
  return view ? stringFromLatin1(view.data, <i32>view.length) : null;
}

function asciiDigitsOf(text: PyStr): PyStr | null {
  if (text.isAscii) return retain(text);
  const plain = newString(text.length, 0);
  if (!plain) return null;
  for (let index = 0; index < text.length; index++) {
    let character = text.at(index);
    if (character > 0x7f) {
      const digit = <i32>unicodeDecimal(character);
      character = digit >= 0 ? char("0") + digit : isUnicodeSpace(character) ? char(" ") : char("?");
    }
    plain.put(index, character);
  }
  return plain;
}

/** Drops each underscore that stands between two digits, and leaves the others to be refused. */
export function withoutSeparators(text: PyStr, start: i32, base: u32): PyStr | null {
  const builder = newBuilder();
  for (let index = start; index < text.length; index++) {
    const isSeparator =
      text.at(index) == char("_") &&
      index > start &&
      index + 1 < text.length &&
      max(asciiDigitValue(text.at(index - 1)), asciiDigitValue(text.at(index + 1))) < base;
    if (!isSeparator) builder.addCharacter(text.at(index));
  }
  return builder.finish();
}

function parseMagnitude(text: PyStr, start: i32, base: u32, isFirstTry: bool): Owned {
  const count = text.length - start;
  for (let index = start; index < text.length; index++) {
    if (asciiDigitValue(load<u8>(text.data + index)) < base) continue;
    if (!isFirstTry || text.at(index) != char("_")) return ABSENT;
    using joined = withoutSeparators(text, start, base);
    return joined ? parseMagnitude(joined, 0, base, false) : 0;
  }
  if (count > maxStrDigits() && maxStrDigits() && popcnt(base) > 1) {
    return raiseDigitLimit(`: value has ${count} digits`);
  }
  return count ? intFromDigits(text.data + start, count, base) : ABSENT;
}

/** Reads what `numberSpelling` gave. ABSENT means that it is not a number. */
function parseSpelling(text: PyStr, base: u32): Owned {
  const sign = text.length ? text.at(0) : 0;
  let start = <i32>(sign == char("-") || sign == char("+"));
  let mustBeZero = false;
  if (start + 1 < text.length && text.at(start) == char("0")) {
    const letter = text.at(start + 1) | 32;
    const named: u32 = letter == char("x") ? 16 : letter == char("o") ? 8 : letter == char("b") ? 2 : 0;
    if (named && (!base || base == named)) {
      base = named;
      start += start + 2 < text.length && text.at(start + 2) == char("_") ? 3 : 2;
    }
    mustBeZero = !base;
  }
  using magnitude = parseMagnitude(text, start, base ? base : 10, true);
  if (!magnitude || magnitude == ABSENT) return magnitude;
  if (mustBeZero && magnitude != tagInt(0)) return ABSENT;
  return sign == char("-") ? intNegate(magnitude) : retain(magnitude);
}

/** `int(source, base)`, for a str or anything bytes-like. */
export function intFromText(source: Value, base: i32): Owned {
  const given = cast<PyStr>(source);
  if (base == 10 && isStr(source) && given.isAscii && <u32>(given.length - 1) < 20) {
    const first = <i32>(given.length > 1 && load<u8>(given.data) == <u8>char("-"));
    let magnitude: u64 = 0;
    let index = first;
    for (; index < given.length && magnitude < u64.MAX_VALUE / 10; index++) {
      const digit = <u32>load<u8>(given.data + index) - char("0");
      if (digit > 9) break;
      magnitude = magnitude * 10 + digit;
    }
    if (index == given.length) return newSignedInt(magnitude, first != 0);
  }
  using text = numberSpelling(source);
  const result = text ? parseSpelling(text, base) : 0;
  if (result != ABSENT) return result;
  using quoted = isStr(source) ? retain(source) : call(bytesType.value, source);
  using shown = quoted ? reprOf(quoted) : null;
  using shortened = shown ? substring(shown, 0, min(shown.length, 200)) : null;
  if (!shortened) return 0;
  return raise(ValueError, `invalid literal for int() with base ${base}: ${shortened}`);
}
