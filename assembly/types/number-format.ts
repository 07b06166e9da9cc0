// `__format__` of int, float and complex.

import { copyBytes } from "../heap/bytes";
import { retain, Value } from "../heap/references";
import { toDouble, toInt64 } from "../object/conversions";
import { char } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { strOf } from "../object/protocols";
import { PyComplex } from "./complex/complex";
import { OverflowError, ValueError } from "./exceptions/hierarchy";
import { floatType, floatValue, hasSignBit } from "./float/float";
import { floatToText } from "./float/text";
import { intType } from "./int/int";
import { asciiDigitValue, intToDecimal, intToText, maxStrDigits } from "./int/text";
import { newBuilder } from "./str/builder";
import {
  characterString,
  concatenateStrings,
  latin1Character,
  MAX_CODE_POINT,
  newString,
  PyStr,
  substring,
} from "./str/string";
import { findCharacter } from "./text/search";
import {
  FormatSpecification,
  padFormatted,
  parseFormatSpecification,
  raiseUnknownFormatCode,
} from "./text/specification";

export function isOneOf(type: u32, types: PyStr): bool {
  return findCharacter(types.data, types.length, 0, type) >= 0;
}

function endOfDigits(text: PyStr, start: i32, base: u32): i32 {
  while (start < text.length && asciiDigitValue(text.at(start)) < base) start++;
  return start;
}

/** Gives a number's plain text, which it consumes, the sign, prefix, separators and padding that are asked for. */
export function decorateNumber(
  plain: PyStr | null,
  specification: FormatSpecification,
  base: u32,
  prefix: PyStr,
): PyStr | null {
  using text = plain;
  if (!text) return null;
  const start = <i32>(text.at(0) == char("-"));
  const sign = start ? char("-") : specification.sign == char("-") ? 0 : specification.sign;
  const separator = specification.grouping;
  if (!(separator | specification.fractionGrouping | prefix.length) && (start || !sign)) {
    if (specification.width <= <i64>text.length) return text;
    return padFormatted(text, specification, start);
  }
  const prefixLength = <i32>(sign != 0) + prefix.length;
  const point = endOfDigits(text, start, base);
  const fractionSeparator = specification.fractionGrouping;
  const hasFraction = point < text.length && text.at(point) == char(".");
  const fractionEnd = fractionSeparator && hasFraction ? endOfDigits(text, point + 1, 10) : point;
  const tailLength = text.length - point + max(fractionEnd - point - 2, 0) / 3;
  const group = base == 10 ? 3 : 4;
  let count = <i64>(point - start);
  if (separator && count && specification.fill == char("0") && specification.align == char("=")) {
    // Zeros that pad the number are grouped as its digits are.
    const room = specification.width - prefixLength - tailLength;
    count = max(count, room - (room - 1) / (group + 1));
  }
  const marks =
    separator && count ? (base == 10 ? <i64>(<u32>min<i64>(count - 1, i32.MAX_VALUE) / 3) : (count - 1) >> 2) : 0;
  using whole = newString(count + marks + prefixLength + tailLength, 0);
  if (!whole) return null;
  store<u8>(whole.data, sign);
  if (prefix.length) copyBytes(whole.data + <usize>(sign != 0), prefix.data, prefix.length);
  let cursor = whole.data + prefixLength;
  for (let left = <i32>count, inGroup = <i32>(count - marks * group); left > 0; left--, inGroup--) {
    if (!inGroup) {
      store<u8>(cursor++, separator);
      inGroup = group;
    }
    store<u8>(cursor++, left > point - start ? char("0") : text.at(point - left));
  }
  for (let index = point; index < text.length; index++) {
    if (index < fractionEnd && index > point + 1 && (index - point) % 3 == 1) store<u8>(cursor++, fractionSeparator);
    store<u8>(cursor++, text.at(index));
  }
  return padFormatted(whole, specification, prefixLength);
}

/** Whether text such as "-0.00" or "-0e+00" shows a negative zero. */
function showsNegativeZero(text: PyStr): bool {
  let index = 1;
  while (index < text.length && (text.at(index) == char("0") || text.at(index) == char("."))) index++;
  return text.at(0) == char("-") && index > 1 && (index == text.length || (text.at(index) | 32) == char("e"));
}

function formatDouble(number: f64, specification: FormatSpecification, addsPointZero: bool): PyStr | null {
  if (specification.precision > <i64>i32.MAX_VALUE) return raise(ValueError, "precision too big");
  const isPercentage = specification.type == char("%");
  const precision = <i32>specification.precision;
  let type = isPercentage ? char("f") : specification.type;
  if (!type || type == char("n")) type = !type && precision < 0 ? char("r") : char("g");
  const shown = isPercentage ? number * 100 : number;
  const plain = floatToText(shown, type, precision < 0 ? 6 : precision, specification.isAlternate, addsPointZero);
  if (!isPercentage && !specification.coercesZero) return decorateNumber(plain, specification, 10, "");
  using signed = plain;
  if (!signed) return null;
  const dropsSign = specification.coercesZero && showsNegativeZero(signed);
  using text = dropsSign ? substring(signed, 1, signed.length) : retain(signed);
  return text ? decorateNumber(concatenateStrings(text, isPercentage ? "%" : ""), specification, 10, "") : null;
}

function formatCharacter(self: Value, specification: FormatSpecification): PyStr | null {
  if (specification.sign) return raise(ValueError, "Sign not allowed with integer format specifier 'c'");
  if (specification.isAlternate) {
    return raise(ValueError, "Alternate form (#) not allowed with integer format specifier 'c'");
  }
  const code = toInt64(self);
  if (errorOccurred()) return null;
  if (<u64>code > <u64>MAX_CODE_POINT) return raise(OverflowError, "%c arg not in range(0x110000)");
  using text = characterString(<u32>code);
  return text ? padFormatted(text, specification) : null;
}

/** The number as text, laid out as the specification says. */
@method("__format__", intType)
export function formatInt(self: Value, formatSpec: PyStr): PyStr | null {
  if (!formatSpec.length) return strOf(self);
  const specification = parseFormatSpecification(formatSpec, self, char("d"), char(">"));
  if (!specification) return null;
  const type = specification.type;
  if (type != char("d") && !isOneOf(type, "xXbocn")) {
    if (!isOneOf(type, "feEFgG%")) return raiseUnknownFormatCode(type, self);
    // A subclass's `__float__` may format something else, so the specification is read again after it.
    const number = toDouble(self);
    if (errorOccurred()) return null;
    return formatDouble(number, parseFormatSpecification(formatSpec, self, 0, char(">"))!, false);
  }
  if (specification.precision >= 0) return raise(ValueError, "Precision not allowed in integer format specifier");
  if (specification.coercesZero) {
    return raise(ValueError, "Negative zero coercion (z) not allowed in integer format specifier");
  }
  if (type == char("c")) return formatCharacter(self, specification);
  const base = type == char("b") ? 2 : type == char("o") ? 8 : (type | 32) == char("x") ? 16 : 10;
  if (base == 10) return decorateNumber(intToDecimal(self, maxStrDigits()), specification, 10, "");
  using prefix = specification.isAlternate ? `0${latin1Character(type)}` : "";
  return prefix ? decorateNumber(intToText(self, base, "", type == char("X")), specification, base, prefix) : null;
}

/** The number as text, laid out as the specification says. */
@method("__format__", floatType)
export function formatFloat(self: Value, formatSpec: PyStr): PyStr | null {
  if (!formatSpec.length) return strOf(self);
  const specification = parseFormatSpecification(formatSpec, self, 0, char(">"));
  if (!specification) return null;
  const type = specification.type;
  if (type && type != char("f") && !isOneOf(type, "eEFgGn%")) return raiseUnknownFormatCode(type, self);
  return formatDouble(floatValue(self), specification, !type);
}

/** The number as text, laid out as the specification says. */
@method("__format__")
function formatComplex(self: PyComplex, formatSpec: PyStr): PyStr | null {
  if (!formatSpec.length) return strOf(self.value);
  const specification = parseFormatSpecification(formatSpec, self.value, 0, char(">"));
  if (!specification) return null;
  const type = specification.type;
  if (type && !isOneOf(type, "eEfFgGn")) return raiseUnknownFormatCode(type, self.value);
  if (specification.fill == char("0"))
    return raise(ValueError, "Zero padding is not allowed in complex format specifier");
  if (specification.align == char("=")) {
    return raise(ValueError, "'=' alignment flag is not allowed in complex format specifier");
  }
  const width = specification.width;
  specification.width = -1;
  const isBare = !type && self.real == 0 && !hasSignBit(self.real);
  const builder = newBuilder();
  if (!isBare) {
    builder.add(type ? "" : "(").addOwned(formatDouble(self.real, specification, false));
    specification.sign = char("+");
  }
  builder.addOwned(formatDouble(self.imag, specification, false));
  using text = builder.add(type || isBare ? "j" : "j)").finish();
  specification.width = width;
  return text ? padFormatted(text, specification) : null;
}
