// Making Decimals from text and from other values.

import { chargeForScan } from "../../eval/limits";
import { Contents } from "../../heap/blocks";
import { copyBytes } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { chosenDecimalContext, DECIMAL_LIMIT, PyDecimalContext, widestDecimalContext } from "./context";
import {
  applyDecimalContext,
  decimalFromDouble,
  decimalFromInt,
  decimalInfinity,
  DecimalKind,
  decimalOperand,
  decimalType,
  invalidDecimal,
  newDecimal,
  PyDecimal,
  raiseNotDecimal,
} from "./number";
import { concludeDecimal, DecimalSignal, noteConditions, signalConditions } from "./signals";
import { call, startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes, allocateObject, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import { cast, None, tagInt, typeOf, valueOf } from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { floatValue, isFloat } from "../../types/float/float";
import { isIntOrFloat } from "../../types/float/slots";
import { isInt } from "../../types/int/int";
import { intFromDigits } from "../../types/int/text";
import { isList } from "../../types/list/list";
import { isStr, PyStr } from "../../types/str/string";
import { equalBytes } from "../../types/text/characters";
import { isUnicodeSpace, unicodeDecimal } from "../../types/text/unicode";
import { isTuple } from "../../types/tuple/tuple";

/** Beyond every context's range, with room to add to it. */
export const DECIMAL_EXPONENT_BOUND: i64 = 4000000000000000000;

const LEAST_SPELT = 20;

@inline
function areSixteenDigits(address: usize): bool {
  return i8x16.all_true(i8x16.lt_u(i8x16.sub(v128.load(address), i8x16.splat(<i8>char("0"))), i8x16.splat(10)));
}

function newSpeltDecimal(isNegative: bool, digits: usize, count: i32, exponent: i64): PyDecimal | null {
  const number = allocateObject<PyDecimal>(decimalType, 32 + count, Contents.Leaf);
  if (!number) return null;
  number.known = 0;
  number.exponent = exponent;
  number.digits = count;
  number.kind = 0;
  number.isNegative = isNegative;
  number.isSpelt = true;
  copyBytes(number.spelling, digits, count);
  return number;
}

function endOfDigits(cursor: usize, end: usize): usize {
  while (cursor + 16 <= end && areSixteenDigits(cursor)) cursor += 16;
  while (<u32>load<u8>(cursor) - char("0") < 10) cursor++;
  return cursor;
}

function startsWith(cursor: usize, end: usize, word: PyStr): bool {
  return <i32>(end - cursor) >= word.length && equalBytes(cursor, word.data, word.length);
}

function readSpecial(cursor: usize, end: usize, isNegative: bool): PyDecimal | null {
  if (startsWith(cursor, end, end - cursor == 3 ? "inf" : "infinity") && end - cursor <= 8) {
    return decimalInfinity(isNegative);
  }
  const isSignaling = startsWith(cursor, end, "snan");
  const payload = cursor + 3 + <usize>isSignaling;
  if (!(isSignaling || startsWith(cursor, end, "nan")) || endOfDigits(payload, end) != end) {
    return invalidDecimal(DecimalSignal.ConversionSyntax);
  }
  const kind = isSignaling ? DecimalKind.SignalingNaN : DecimalKind.QuietNaN;
  return newDecimal(isNegative, intFromDigits(payload, <i32>(end - payload), 10), 0, kind);
}

/** Reads lower-case ASCII that has a zero byte at `end`, and may overwrite it. */
function readNumber(start: usize, end: usize): PyDecimal | null {
  const isNegative = <u32>load<u8>(start) == char("-");
  if (isNegative || <u32>load<u8>(start) == char("+")) start++;
  let cursor = endOfDigits(start, end);
  let count = <i32>(cursor - start);
  let exponent: i64 = 0;
  if (<u32>load<u8>(cursor) == char(".")) {
    for (cursor++; <u32>load<u8>(cursor) - char("0") < 10; cursor++, count++, exponent--) {
      store<u8>(cursor - 1, load<u8>(cursor));
    }
  }
  if (!count) return readSpecial(start, end, isNegative);
  if (<u32>load<u8>(cursor) == char("e")) {
    const sign = <u32>load<u8>(cursor + 1);
    const first = cursor + 1 + <usize>(sign == char("-") || sign == char("+"));
    const last = endOfDigits(first, end);
    let written: i64 = 0;
    for (let place = first; place < last; place++) {
      written = min(written, DECIMAL_EXPONENT_BOUND / 10) * 10 + <i64>(load<u8>(place) & 15);
    }
    exponent += sign == char("-") ? -written : written;
    if (last > first) cursor = last;
  }
  if (cursor != end) return invalidDecimal(DecimalSignal.ConversionSyntax);
  for (; count >= LEAST_SPELT && <u32>load<u8>(start) == char("0"); count--) start++;
  if (count >= LEAST_SPELT) return newSpeltDecimal(isNegative, start, count, exponent);
  return newDecimal(isNegative, intFromDigits(start, count, 10), exponent);
}

/** The number as written, whatever its size. Only lenient reading allows underscores and surrounding space. */
function parseDecimal(text: PyStr, isLenient: bool): PyDecimal | null {
  chargeForScan(text.length);
  let start = 0;
  let end = text.length;
  while (isLenient && start < end && isUnicodeSpace(text.at(start))) start++;
  while (isLenient && start < end && isUnicodeSpace(text.at(end - 1))) end--;
  using plain: usize = allocateBytes(end - start + 1);
  if (!plain) return null;
  let cursor = plain;
  for (; !text.shift && start + 16 <= end && areSixteenDigits(text.data + start); start += 16, cursor += 16) {
    v128.store(cursor, v128.load(text.data + start));
  }
  for (let index = start; index < end; index++) {
    let character = text.at(index);
    if (character > char("9")) {
      if (character == char("_") && isLenient) continue;
      character = character < 0x80 ? character | 32 : char("0") + <u32>unicodeDecimal(character);
    }
    store<u8>(cursor++, character);
  }
  store<u8>(cursor, 0);
  return readNumber(plain, cursor);
}

/** A tuple or list of a number's parts becomes its text. Anything else stays as it is. */
function spellParts(value: Value): Owned {
  if (!isTuple(value) && !isList(value)) return retain(value);
  return settle(startCallImported("_decimal_api", "spell_parts", value));
}

function convertUnrounded(value: Value, isLenient: bool, context: PyDecimalContext): PyDecimal | null {
  if (isStr(value)) return parseDecimal(cast<PyStr>(value), isLenient);
  if (!isFloat(value)) return decimalOperand(value);
  noteConditions(DecimalSignal.FloatOperation);
  return signalConditions(context) ? decimalFromDouble(floatValue(value)) : null;
}

/** Consumes a number, and gives it back if its exponent is within the limits of the type. */
function requireRepresentable(owned: PyDecimal | null): PyDecimal | null {
  if (!owned || abs(owned.exponent) < DECIMAL_LIMIT >> 1) return owned;
  using number: PyDecimal | null = owned;
  if (number!.adjusted > DECIMAL_LIMIT || number!.exponent < widestDecimalContext().tinyExponent)
    return invalidDecimal();
  return number;
}

@slot(Slot.Construct, decimalType)
@keywords
function construct(type: PyType, value: Value = tagInt(0), context: Value = None): Owned {
  using source = spellParts(value);
  const chosen = source ? chosenDecimalContext(context) : null;
  if (!chosen) return 0;
  using made = concludeDecimal(requireRepresentable(convertUnrounded(source, true, chosen)), chosen);
  if (!made || (type == decimalType && typeOf(made) == type)) return made;
  const instance = cast<PyDecimal>(made).coefficient ? newInstance<PyDecimal>(type) : null;
  if (!instance) return 0;
  copyBytes(changetype<usize>(instance) + 8, <usize>made + 8, offsetof<PyDecimal>() - 8);
  instance.isSpelt = false;
  retain(instance.known);
  return instance.value;
}

/** Make a number as Decimal does, but rounded to this context. */
@method
function createDecimal(self: PyDecimalContext, num: Value = tagInt(0)): Owned {
  using source = spellParts(num);
  using number = source ? convertUnrounded(source, false, self) : null;
  if (!number) return concludeDecimal(null, self);
  if (number.isNotNumber && number.known != tagInt(0) && <i64>number.digits > self.precision - self.clamp) {
    return concludeDecimal(invalidDecimal(DecimalSignal.ConversionSyntax), self);
  }
  return concludeDecimal(applyDecimalContext(number, self), self);
}

function convertReal(value: Value): PyDecimal | null {
  if (isInt(value)) return decimalFromInt(value);
  if (!isFloat(value)) return raise(TypeError, "argument must be int or float");
  return decimalFromDouble(floatValue(value));
}

/** Make a number from a float or an int, rounded to this context. */
@method
function createDecimalFromFloat(self: PyDecimalContext, f: Value): Owned {
  using number = convertReal(f);
  return number ? concludeDecimal(applyDecimalContext(number, self), self) : 0;
}

/** Make a number with the exact value of a float or an int. */
@classMethod(decimalType)
function fromFloat(type: PyType, f: Value): Owned {
  using number = convertReal(f);
  return !number || type == decimalType ? retain(valueOf(number)) : call(type.value, number.value);
}

/** Make a number with the exact value of a float, an int or a Decimal. */
@classMethod(decimalType)
function fromNumber(type: PyType, number: Value): Owned {
  if (isIntOrFloat(number)) return fromFloat(type, number);
  return isInstance(number, decimalType) ? call(type.value, number) : raiseNotDecimal(number);
}
