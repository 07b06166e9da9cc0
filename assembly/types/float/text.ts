// Floats as decimal text.

import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { char, showRepr } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { tagInt } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import { decimalToDouble, scaleToInt, shortestDecimal } from "./decimal";
import { binaryExponentOf, hasSignBit, significandOf } from "./float";
import { intCompare } from "../int/arithmetic";
import { scaledIntToDouble } from "../int/floats";
import { superseding } from "../int/int";
import { intPower } from "../int/power";
import {
  asciiDigitValue,
  intFromDigits,
  intToDecimal,
  numberSpelling,
  smallPowerOfTen,
  withoutSeparators,
} from "../int/text";
import { newString, PyStr } from "../str/string";

/** No float has a digit other than 0 past this many, whether they are counted from the point or from the first. */
const MAX_EXACT_DIGITS = 1100;
const DIGITS = memory.data(MAX_EXACT_DIGITS + 1);

/** Writes `count` digits from position `start`, with zeros for those that `digits` does not reach. */
function putDigits(target: usize, digits: PyStr, start: i32, count: i32): usize {
  for (let index = 0; index < count; index++) {
    store<u8>(target + index, <u32>(start + index) < <u32>digits.length ? load<u8>(digits.data + start + index) : 48);
  }
  return target + count;
}

/** Lays out digits of which the first `point` are the whole part. `marker` is the letter of the exponent, or 0. */
function layOut(isNegative: bool, digits: PyStr, point: i32, places: i32, hasPoint: bool, marker: u32): PyStr | null {
  const whole = marker ? 1 : max(point, 1);
  const exponent = abs(point - 1);
  const tail = !marker ? 0 : exponent < 100 ? 4 : 5;
  const text = newString(<i64>places + whole + <i32>isNegative + <i32>(hasPoint || places > 0) + tail, 0);
  if (!text) return null;
  const split = marker ? 1 : point;
  store<u8>(text.data, char("-"));
  let cursor = putDigits(text.data + <usize>isNegative, digits, split - whole, whole);
  if (hasPoint || places > 0) store<u8>(cursor++, char("."));
  cursor = putDigits(cursor, digits, split, places);
  if (marker) {
    store<u8>(cursor, marker);
    store<u8>(cursor + 1, point > 0 ? char("+") : char("-"));
    for (let index = tail - 1, rest = exponent; index > 1; index--, rest /= 10)
      store<u8>(cursor + index, 48 + (rest % 10));
  }
  return text;
}

function digitsOf(scaled: Owned): PyStr | null {
  using value = scaled;
  return value ? intToDecimal(value, 0) : null;
}

/**
 * `type` is one of "eEfFgG" as in `%` formatting, or "r" for the shortest form, which ignores the precision.
 * `alternate` is the "#" flag. `addsPointZero` makes a whole number in "g" or "r" end in ".0".
 */
export function floatToText(
  number: f64,
  type: u32,
  precision: i32,
  alternate: bool = false,
  addsPointZero: bool = false,
): PyStr | null {
  const isUpper = type < char("a");
  if (number != number) return isUpper ? "NAN" : "nan";
  if (!isFinite(number)) return number > 0 ? (isUpper ? "INF" : "inf") : isUpper ? "-INF" : "-inf";
  const kind = type | 32;
  const isNegative = hasSignBit(number);
  if (kind == char("f")) {
    const exact = min(precision, MAX_EXACT_DIGITS);
    using fixed = digitsOf(scaleToInt(number, exact));
    return fixed ? layOut(isNegative, fixed, fixed.length - exact, precision, alternate, 0) : null;
  }
  let significant = kind == char("e") ? min(precision, i32.MAX_VALUE - 1) + 1 : max(precision, 1);
  let scaled: Owned = tagInt(0);
  let scale = 0;
  if (kind == char("r")) {
    const decimal = shortestDecimal(abs(number));
    if (!decimal) return null;
    scaled = tagInt(decimal.digits);
    scale = -decimal.exponent;
  } else if (number != 0) {
    const exact = min(significant, MAX_EXACT_DIGITS);
    const topBit = binaryExponentOf(number) + 63 - <i32>clz(significandOf(number));
    // This takes the number of whole digits to be the least that it can be, and it may be one more.
    scale = exact - 1 - ((topBit * 1262611) >> 22);
    scaled = scaleToInt(number, scale);
    using bound = exact < 19 ? tagInt(smallPowerOfTen(exact)) : intPower(tagInt(10), exact);
    if (!scaled || !bound) scaled = superseding(scaled, 0);
    else if (intCompare(scaled, bound) >= 0) scaled = superseding(scaled, scaleToInt(number, --scale));
  }
  using digits = digitsOf(scaled);
  if (!digits) return null;
  const point = digits.length - scale;
  const marker: u32 = isUpper ? char("E") : char("e");
  if (kind == char("e")) return layOut(isNegative, digits, point, precision, alternate, marker);
  const isScientific = point < -3 || point > (kind == char("r") ? 16 : significant - <i32>addsPointZero);
  if (!alternate || kind == char("r")) {
    significant = digits.length;
    while (significant > 1 && digits.at(significant - 1) == char("0")) significant--;
  }
  if (isScientific) return layOut(isNegative, digits, point, significant - 1, alternate, marker);
  const places = <i32>min<i64>(<i64>significant - point, i32.MAX_VALUE);
  return layOut(isNegative, digits, point, max(places, <i32>addsPointZero), alternate, 0);
}

export function floatRepr(number: f64): PyStr | null {
  return floatToText(number, char("r"), 0, false, true);
}

/** A place in a text of one-byte characters. There is one, so its users must not run Python. */
@unmanaged
export class FloatReader {
  cursor: usize;
  end: usize;

  /** 0 at the end. */
  @inline
  get next(): u32 {
    return this.cursor < this.end ? <u32>load<u8>(this.cursor) : 0;
  }

  @inline
  get isDone(): bool {
    return this.cursor == this.end;
  }

  skip(character: u32): bool {
    if (this.next != character) return false;
    this.cursor++;
    return true;
  }

  /** Skips a lower-case word, whatever its case in the text. */
  skipWord(word: PyStr): bool {
    if (this.end - this.cursor < <usize>word.length) return false;
    for (let index = 0; index < word.length; index++) {
      const character = <u32>load<u8>(this.cursor + index);
      if ((character - char("A") < 26 ? character | 32 : character) != word.at(index)) return false;
    }
    this.cursor += word.length;
    return true;
  }

  /** -1 or 1. */
  readSign(): f64 {
    if (this.skip(char("-"))) return -1;
    this.skip(char("+"));
    return 1;
  }

  /** An infinity or NaN that is spelled out, or else 0. */
  readSpecial(): f64 {
    return this.skipWord("infinity") || this.skipWord("inf") ? Infinity : this.skipWord("nan") ? NaN : 0;
  }

  /** Reads a whole exponent with its letter, or nothing. A huge one is clamped. */
  readExponent(letter: u32): i64 {
    if ((this.next | 32) != letter) return 0;
    const start = this.cursor++;
    const sign = <i64>this.readSign();
    if (this.next - char("0") > 9) {
      this.cursor = start;
      return 0;
    }
    let exponent: i64 = 0;
    for (; this.next - char("0") < 10; this.cursor++) exponent = min<i64>(exponent * 10 + (this.next & 15), 1 << 40);
    return sign * exponent;
  }

  /** Reads a float in base 10, or in base 16 with a binary exponent. If there is none, it stays where it is. */
  readMagnitude(base: u32): f64 {
    const start = this.cursor;
    let count = 0;
    let scale: i64 = 0;
    let hasPoint = false;
    let hasMore = false;
    for (; ; this.cursor++) {
      const character = this.next;
      if (character == char(".") && !hasPoint) {
        hasPoint = true;
        continue;
      }
      if (asciiDigitValue(character) >= base) break;
      scale -= <i64>hasPoint;
      if (count == MAX_EXACT_DIGITS) {
        scale++;
        if (character != char("0")) hasMore = true;
      } else if (count || character != char("0")) store<u8>(DIGITS + count++, character);
    }
    if (this.cursor - start == <usize>hasPoint) {
      this.cursor = start;
      return 0;
    }
    // One more digit stands for all those that were dropped.
    if (hasMore) store<u8>(DIGITS + count++, char("1"));
    scale -= <i64>hasMore;
    using digits = intFromDigits(DIGITS, count, base);
    if (base == 10) return decimalToDouble(digits, scale + this.readExponent(char("e")));
    return digits ? scaledIntToDouble(digits, 4 * scale + this.readExponent(char("p"))) : -1;
  }

  /** Reads a float as `float()` spells it. If there is none, it stays where it is. */
  readFloat(): f64 {
    const start = this.cursor;
    const sign = this.readSign();
    const afterSign = this.cursor;
    const magnitude = this.next > char("9") ? this.readSpecial() : this.readMagnitude(10);
    if (this.cursor == afterSign) this.cursor = start;
    return copysign(magnitude, sign);
  }
}

const floatReader = staticData<FloatReader>();

export function readerOfNumber(text: PyStr): FloatReader {
  floatReader.cursor = text.data;
  floatReader.end = text.data + text.length;
  return floatReader;
}

/** `float(source)`, for a str or anything bytes-like. */
export function floatFromText(source: Value): f64 {
  using text = numberSpelling(source);
  if (!text) return -1;
  let number = readerOfNumber(text).readFloat();
  let isValid = floatReader.isDone && text.length > 0;
  if (floatReader.next == char("_")) {
    using joined = withoutSeparators(text, 0, 10);
    if (!joined) return -1;
    number = readerOfNumber(joined).readFloat();
    isValid = floatReader.isDone;
  }
  if (isValid || errorOccurred()) return number;
  return raise(ValueError, `could not convert string to float: ${showRepr(source)}`);
}
