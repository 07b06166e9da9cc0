// A Decimal as text.

import { copyBytes } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { coefficientAt } from "./arithmetic";
import { chosenDecimalContext, currentDecimalContext, DECIMAL_LIMIT, PyDecimalContext } from "./context";
import { countDecimalDigits, DecimalRounding } from "./digits";
import { decimalOperand, digitsOfDecimal, PyDecimal } from "./number";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, Raised } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, warn } from "../../object/errors";
import { Slot } from "../../object/slots";
import { cast, MISSING, None, tagInt, valueOf } from "../../object/value";
import { DeprecationWarning, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { intFloorDivide } from "../../types/int/division";
import { superseding } from "../../types/int/int";
import { intToDecimal } from "../../types/int/text";
import { decorateNumber, isOneOf } from "../../types/number-format";
import { newBuilder } from "../../types/str/builder";
import { characterString, isStr, latin1Character, newString, PyStr } from "../../types/str/string";
import { fillRun } from "../../types/text/characters";
import {
  FormatSpecification,
  isAlignment,
  padFormatted,
  parseFormatSpecification,
} from "../../types/text/specification";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** How a finite number's digits are set out. */
@unmanaged
class DigitLayout {
  /** How many digits go before the point. It may lie outside them. */
  point: i64;
  /** Zeros make the fraction up to this length. */
  places: i64;
  forcesPoint: bool;
  /** `e` or `E`, or 0 for no exponent. */
  letter: u32;
  exponent: i64;
}

const layout = staticData<DigitLayout>();

/** Consumes the digits. */
function layOut(isNegative: bool, owned: PyStr | null): PyStr | null {
  using digits: PyStr | null = owned;
  if (!digits) return null;
  const point = layout.point;
  const whole = max<i64>(point, 1);
  const places = max(max<i64>(<i64>digits.length - point, 0), layout.places);
  using text = newString(<i64>isNegative + whole + <i64>(places > 0 || layout.forcesPoint) + places, 0);
  if (!text) return null;
  if (whole + places > <i64>digits.length) fillRun(text.data, 0, char("0"), text.length);
  if (isNegative) store<u8>(text.data, char("-"));
  const dot = text.data + <usize>isNegative + <usize>whole;
  if (places || layout.forcesPoint) store<u8>(dot, char("."));
  const before = <i32>min<i64>(max<i64>(point, 0), digits.length);
  copyBytes(dot - <usize>whole, digits.data, before);
  copyBytes(dot + 1 + <usize>max<i64>(-point, 0), digits.data + before, digits.length - before);
  if (!layout.letter) return text;
  return `${text}${latin1Character(layout.letter)}${layout.exponent < 0 ? "" : "+"}${layout.exponent}`;
}

/** Plain notation where the specification allows it, and else one digit before the point. */
function planGeneral(digits: i64, exponent: i64, letter: u32): void {
  const isPlain = exponent <= 0 && digits + exponent > -6;
  layout.point = isPlain ? digits + exponent : 1;
  layout.letter = isPlain ? 0 : letter;
  layout.exponent = digits + exponent - 1;
  layout.places = 0;
  layout.forcesPoint = false;
}

function spellSpecial(number: PyDecimal): PyStr | null {
  const text = newBuilder().add(number.isNegative ? "-" : "");
  text.add(number.isInfinity ? "Infinity" : number.isSignaling ? "sNaN" : "NaN");
  if (number.known != tagInt(0)) text.addOwned(intToDecimal(number.coefficient, 0));
  return text.finish();
}

function spell(number: PyDecimal, context: PyDecimalContext | null, isEngineering: bool): PyStr | null {
  if (!context) return null;
  if (number.isSpecial) return spellSpecial(number);
  planGeneral(number.digits, number.exponent, context.capitals ? char("E") : char("e"));
  if (isEngineering && layout.letter) {
    const excess = ((layout.exponent % 3) + 3) % 3;
    const shift = number.isZero && excess ? excess - 3 : excess;
    layout.point += shift;
    layout.exponent -= shift;
    if (!layout.exponent) layout.letter = 0;
  }
  return layOut(number.isNegative, digitsOfDecimal(number));
}

@slot(Slot.Str)
function describe(self: PyDecimal): PyStr | null {
  return spell(self, currentDecimalContext(), false);
}

@slot(Slot.Repr)
function represent(self: PyDecimal): PyStr | null {
  using text = describe(self);
  return text ? `Decimal('${text}')` : null;
}

/** Return the number as text in which any exponent is a multiple of three. */
@method
@keywords
function toEngString(self: PyDecimal, context: Value = None): PyStr | null {
  return spell(self, chosenDecimalContext(context), true);
}

/** Return a number as text, in scientific notation if it needs an exponent. */
@method
function toSciString(self: PyDecimalContext, x: Value): PyStr | null {
  using number = decimalOperand(x);
  return number ? spell(number, self, false) : null;
}

/** Return what pickle needs to make the number again. */
@method("__reduce__")
function reduce(self: PyDecimal): PyTuple | null {
  using text = describe(self);
  using arguments_ = text ? tupleOf(text.value) : null;
  return arguments_ ? tupleOf(self.type.value, arguments_.value) : null;
}

function formatFinite(number: PyDecimal, wanted: FormatSpecification, rounding: DecimalRounding): PyStr | null {
  const style = wanted.type | 32;
  const precision = wanted.precision;
  const isFixed = style == char("f") || style == char("%");
  const scale: i64 = style == char("%") ? 2 : 0;
  const significant = style == char("e") ? precision + 1 : max<i64>(precision, 1);
  let exponent = number.exponent;
  if (precision >= 0) exponent = max(exponent, isFixed ? -precision - scale : number.adjusted + 1 - significant);
  let rounded = coefficientAt(number, exponent, rounding);
  if (!isFixed && precision >= 0 && countDecimalDigits(rounded) > significant) {
    rounded = superseding(rounded, intFloorDivide(rounded, tagInt(10)));
    exponent++;
  }
  using coefficient = rounded;
  const digits = countDecimalDigits(coefficient);
  if (digits < 0) return null;
  const isZero = coefficient == tagInt(0);
  const letter = wanted.type < char("a") ? char("E") : char("e");
  planGeneral(digits, exponent, letter);
  layout.forcesPoint = wanted.isAlternate;
  if (isFixed || style == char("e")) {
    layout.places = precision;
    layout.letter = isFixed ? 0 : letter;
    layout.point = !isFixed ? 1 : digits + (isZero ? min<i64>(exponent + scale, 0) : exponent + scale);
    if (isZero) layout.exponent += max<i64>(precision, 0);
  }
  const text = coefficient == number.known ? digitsOfDecimal(number) : intToDecimal(coefficient, 0);
  return layOut(number.isNegative && !(isZero && wanted.coercesZero), text);
}

function raiseInvalidFormat(): Raised {
  return !errorOccurred() || errorMatches(ValueError) ? raise(ValueError, "invalid format string") : 0;
}

/** The number as text, laid out as the specification says. A dict like that of `localeconv` gives its separators. */
@method("__format__")
@keywords("_localeconv")
function format(self: PyDecimal, specification: Value, _localeconv: Value = MISSING): Owned {
  if (!isStr(specification)) return raise(TypeError, "format arg must be str");
  const text = cast<PyStr>(specification);
  const isOldStyle = text.length > 0 && text.at(text.length - 1) == char("N");
  const deprecation = "Format specifier 'N' is deprecated and slated for removal in Python 3.18";
  if (isOldStyle && !warn(DeprecationWarning, deprecation)) return 0;
  const context = currentDecimalContext();
  if (!context) return 0;
  const wanted = parseFormatSpecification(text, self.value, context.capitals ? char("G") : char("g"), char(">"));
  if (!wanted || !isOneOf(wanted.type, "fFeEgG%nN")) return raiseInvalidFormat();
  const padsWithZeros = wanted.fill == char("0") && !(text.length > 1 && isAlignment(text.at(1)));
  const width = wanted.width;
  if ((padsWithZeros && isAlignment(text.at(0))) || max(width, wanted.precision) > DECIMAL_LIMIT) {
    return raiseInvalidFormat();
  }
  using bare = self.isSpecial ? spellSpecial(self) : formatFinite(self, wanted, context.rounding);
  if (!bare) return 0;
  if (padsWithZeros && self.isSpecial) {
    wanted.fill = char(" ");
    wanted.align = char(">");
  }
  // Only the zeros of the `0` option are grouped, so other padding comes afterwards.
  if (!padsWithZeros || _localeconv) wanted.width = -1;
  using shown = decorateNumber(wanted.type == char("%") ? `${bare}%` : retain(bare!), wanted, 10, "");
  if (!shown) return 0;
  wanted.width = width;
  if (!_localeconv) return valueOf(padFormatted(shown, wanted, <i32>isOneOf(shown.at(0), "+- ")));
  using fill = characterString(wanted.fill);
  using padding = fill ? `${fill}${latin1Character(wanted.align)}${max<i64>(width, 1)}` : null;
  return padding ? settle(startCallImported("_decimal_api", "localize", shown.value, padding.value, _localeconv)) : 0;
}
