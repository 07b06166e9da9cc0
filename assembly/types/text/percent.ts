// printf-style formatting, for str, bytes and bytearray. Bytes are formatted as Latin-1 text.

import { spendFuel } from "../../eval/fuel";
import { freeInline } from "../../heap/allocator";
import { copyBytes } from "../../heap/bytes";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { startCallOptionalSpecial } from "../../object/attributes";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { asIndexObject, hasIndex, toDouble, toIndex, toIndexOr, toInt32 } from "../../object/conversions";
import { char, Deferred, showType, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { startAscii, startGetItem, startRepr, startStr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import {
  ABSENT,
  cast,
  hasType,
  isSmallInt,
  NotImplemented,
  typeName,
  typeOf,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { acquireBytes, isBytesLike, lockBytes } from "../bytes/buffer";
import { byteArrayFrom, bytearrayType, isByteArray } from "../bytes/bytearray";
import { bytesFrom, bytesType, isBytes } from "../bytes/bytes";
import { byteCountOf, byteDataOf } from "../bytes/sequence";
import { Exception, OverflowError, TypeError, ValueError } from "../exceptions/hierarchy";
import { floatToText } from "../float/text";
import { intType, isInt } from "../int/int";
import { intToText } from "../int/text";
import { memoryviewType } from "../memoryview/memoryview";
import { newBuilder, StringBuilder } from "../str/builder";
import {
  characterString,
  isStr,
  latin1Character,
  MAX_CODE_POINT,
  PyStr,
  stringFromLatin1,
  strType,
  substring,
} from "../str/string";
import { findCharacter } from "./search";
import { isTuple, PyTuple } from "../tuple/tuple";

/** A position in a format, with the directive that was read last: %[(key)][flags][width][.precision]type */
@unmanaged
class PercentReader {
  /** Borrowed. */
  format: PyStr;
  position: i32;
  /** The right operand, borrowed, if keys can be looked up in it. Otherwise 0. */
  mapping: Value;
  /** The arguments that are left. */
  items: Vector;
  count: i32;
  /** The only argument, where there is no tuple of them. */
  single: Owned;
  isForBytes: bool;

  width: i64;
  precision: i32;
  type: u32;
  sign: u32;
  isLeftAligned: bool;
  isAlternate: bool;
  padsWithZeros: bool;

  /** Consumes the value. */
  setOnlyArgument(value: Owned): void {
    release(this.single);
    this.single = value;
    this.items = changetype<Vector>(changetype<usize>(this) + offsetof<PercentReader>("single"));
    this.count = 1;
  }

  /** Borrowed. */
  @inline
  nextArgument(): Value {
    if (!this.count) return raise(TypeError, "not enough arguments for format string");
    this.count--;
    this.items = this.items.skip(1);
    return this.items[-1];
  }

  @inline
  peek(): u32 {
    return this.position < this.format.length ? this.format.at(this.position) : 0;
  }

  @inline
  accept(character: u32): bool {
    if (this.peek() != character) return false;
    this.position++;
    return true;
  }

  /** Reads a key, from after its opening parenthesis. */
  readKey(): Owned {
    if (!this.mapping) return raise(TypeError, "format requires a mapping");
    const start = this.position;
    for (let depth = 1; depth; this.position++) {
      if (this.position == this.format.length) return raise(ValueError, "incomplete format key");
      depth += <i32>(this.peek() == char("(")) - <i32>(this.peek() == char(")"));
    }
    if (this.isForBytes) return valueOf(bytesFrom(this.format.data + start, this.position - 1 - start));
    return valueOf(substring(this.format, start, this.position - 1));
  }

  /** Reads digits or `*`. After it, ask `errorOccurred()`. */
  private readNumber(isWidth: bool): i64 {
    if (this.accept(char("*"))) {
      const given = this.nextArgument();
      if (!given) return -1;
      if (!isInt(given)) return raise(TypeError, "* wants int");
      return isWidth ? toIndex(given) : <i64>toInt32(given);
    }
    let number: i64 = 0;
    for (; this.peek() - char("0") < 10; this.position++) {
      const digit = <i64>(this.peek() - char("0"));
      if (number > 0xffff && number > ((isWidth ? i64.MAX_VALUE : <i64>i32.MAX_VALUE) - digit) / 10) {
        return raise(ValueError, isWidth ? "width too big" : this.isForBytes ? "prec too big" : "precision too big");
      }
      number = number * 10 + digit;
    }
    return number;
  }

  readDirective(): Status {
    this.sign = 0;
    this.isLeftAligned = this.isAlternate = this.padsWithZeros = false;
    const first = this.peek();
    if (first == char("s") || first == char("d") || first == char("r")) {
      this.width = 0;
      this.precision = -1;
      this.type = first;
      this.position++;
      return true;
    }
    for (; ; this.position++) {
      const flag = this.peek();
      if (flag == char("-")) this.isLeftAligned = true;
      else if (flag == char("+") || flag == char(" ")) this.sign = max(this.sign, flag);
      else if (flag == char("#")) this.isAlternate = true;
      else if (flag == char("0")) this.padsWithZeros = true;
      else break;
    }
    const width = this.readNumber(true);
    if (errorOccurred()) return false;
    if (width < 0) this.isLeftAligned = true;
    this.width = max<i64>(abs(width), 0);
    this.precision = this.accept(char(".")) ? <i32>max<i64>(this.readNumber(false), 0) : -1;
    if (errorOccurred()) return false;
    if (this.peek() == char("h") || (this.peek() | 32) == char("l")) this.position++;
    if (this.position == this.format.length) return raise(ValueError, "incomplete format");
    this.type = this.peek();
    this.position++;
    return true;
  }

  dispose(): void {
    releaseInline(this.single);
    freeInline(changetype<usize>(this));
  }
}

function newPercentReader(format: PyStr, operand: Value, isForBytes: bool): PercentReader | null {
  const reader = changetype<PercentReader | null>(allocateBytes(offsetof<PercentReader>()));
  if (!reader) return null;
  reader.format = format;
  reader.position = 0;
  reader.isForBytes = isForBytes;
  reader.single = reader.mapping = 0;
  if (isTuple(operand)) {
    reader.items = cast<PyTuple>(operand).items;
    reader.count = cast<PyTuple>(operand).length;
    return reader;
  }
  reader.setOnlyArgument(retain(operand));
  const isText = isStr(operand) || (isForBytes && (isBytes(operand) || isByteArray(operand)));
  if (!isText && typeOf(operand).slot(Slot.GetItem)) reader.mapping = operand;
  return reader;
}

function addText(result: StringBuilder, reader: PercentReader, text: PyStr): void {
  const length = reader.type == char("c") ? 1 : <i32>min<u32>(reader.precision, text.length);
  const margin = reader.width - length;
  if (margin > 0 && !reader.isLeftAligned) result.addRepeated(char(" "), margin);
  result.addSlice(text, 0, length);
  if (margin > 0 && reader.isLeftAligned) result.addRepeated(char(" "), margin);
}

/** Adds a number with at least `leastDigits` digits, and the prefix after its sign. */
function addNumber(result: StringBuilder, reader: PercentReader, text: PyStr, prefix: PyStr, leastDigits: i32): void {
  const start = <i32>(text.at(0) == char("-"));
  const sign = start ? char("-") : reader.sign;
  const digits = text.length - start;
  let zeros = <i64>max(leastDigits - digits, 0);
  let margin = max<i64>(reader.width - zeros - digits - prefix.length - <i64>(sign != 0), 0);
  if (reader.padsWithZeros && !reader.isLeftAligned) {
    zeros += margin;
    margin = 0;
  }
  if (margin && !reader.isLeftAligned) result.addRepeated(char(" "), margin);
  if (sign) result.addCharacter(sign);
  if (prefix.length) result.add(prefix);
  if (zeros) result.addRepeated(char("0"), zeros);
  result.addSlice(text, start, text.length);
  if (margin && reader.isLeftAligned) result.addRepeated(char(" "), margin);
}

function integerFor(reader: PercentReader, value: Value, base: i32): Owned {
  if (isInt(value)) return retain(value);
  if (hasIndex(value) || (base == 10 && typeOf(value).slot(Slot.ToInt))) {
    const integer = base == 10 ? call(intType.value, value) : asIndexObject(value);
    if (integer || !swallowError(TypeError)) return integer;
  }
  const type = latin1Character(reader.type);
  const wanted = base == 10 ? "a real number" : "an integer";
  return raise(TypeError, `%${type} format: ${wanted} is required, not ${typeName(value)}`);
}

function addInteger(result: StringBuilder, reader: PercentReader, value: Value, base: i32): Status {
  if (reader.precision > i32.MAX_VALUE - 3) return raise(OverflowError, "precision too large");
  using integer = integerFor(reader, value, base);
  using text = integer ? intToText(integer, base, "", reader.type == char("X")) : null;
  if (!text) return false;
  const marker = base == 8 ? "0o" : reader.type == char("X") ? "0X" : "0x";

  addNumber(result, reader, text, reader.isAlternate && base != 10 ? marker : "", reader.precision);
  return true;
}

function addPaddedInteger(result: StringBuilder, reader: PercentReader, integer: i64): void {
  let margin = reader.width - 1 - <i64>(integer < 0);
  for (let bound: u64 = 10; <u64>abs(integer) >= bound; bound *= 10) margin--;
  if (reader.isLeftAligned) {
    result.addInteger(integer).addRepeated(char(" "), margin);
  } else if (reader.padsWithZeros) {
    if (integer < 0) result.addCharacter(char("-"));
    result.addRepeated(char("0"), margin).addInteger(abs(integer));
  } else {
    result.addRepeated(char(" "), margin).addInteger(integer);
  }
}

@inline
function isPlainBytesDirective(reader: PercentReader, value: Value): bool {
  const isWhole = (reader.type == char("s") || reader.type == char("b")) && !reader.width && reader.precision < 0;
  return isWhole && (hasType(value, bytesType) || hasType(value, bytearrayType));
}

/** The text is only ever read as bytes, so it does not matter that it may be wider than it need be. */
function addLatin1(result: StringBuilder, data: usize, length: i32): void {
  const text = result.reserve(length, 0xff);
  if (!text) return;
  copyBytes(text.data + text.length, data, length);
  text.length += length;
}

function addFloat(result: StringBuilder, reader: PercentReader, value: Value): Status {
  const number = toDouble(value);
  if (errorOccurred()) {
    if (!reader.isForBytes || !swallowError(Exception)) return false;
    return raise(TypeError, `float argument required, not ${typeName(value)}`);
  }
  using text = floatToText(number, reader.type, reader.precision < 0 ? 6 : reader.precision, reader.isAlternate);
  if (text) addNumber(result, reader, text, "", 0);
  return text != null;
}

function latin1Of(value: Value): PyStr | null {
  using view = acquireBytes(value);
  return view ? stringFromLatin1(view.data, view.length) : null;
}

function characterFor(value: Value, isForBytes: bool): PyStr | null {
  const wanted = isForBytes ? "an integer in range(256) or a single byte" : "an int or a unicode character";
  if (isForBytes ? isBytes(value) || isByteArray(value) : isStr(value)) {
    // All three keep their length at the same offset.
    const length = cast<PyStr>(value).length;
    if (length == 1) return isForBytes ? latin1Of(value) : retain(cast<PyStr>(value));
    const kind = isStr(value) ? "string" : isBytes(value) ? "bytes object" : "bytearray object";
    return raise(TypeError, `%c requires ${wanted}, not a ${kind} of length ${length}`);
  }
  if (hasIndex(value)) {
    const code = toIndexOr(value, null);
    if (<u64>code <= <u64>(isForBytes ? 0xff : MAX_CODE_POINT)) return characterString(<u32>code);
    if (!errorOccurred()) return raise(OverflowError, `%c arg not in range(${isForBytes ? "256" : "0x110000"})`);
    if (isForBytes || !swallowError(TypeError)) return null;
  }
  return raise(TypeError, `%c requires ${wanted}, not ${showType(value)}`);
}

function startBytesText(value: Value): Deferred {
  if (isBytes(value) || isByteArray(value)) return valueOf(latin1Of(value));
  using bytes = wait(startCallOptionalSpecial(value, "__bytes__"));
  if (!bytes) return 0;
  if (bytes != ABSENT && !isBytes(bytes))
    return raise(TypeError, `__bytes__ returned non-bytes (type ${typeName(bytes)})`);
  if (bytes != ABSENT) return valueOf(latin1Of(bytes));
  if (hasType(value, memoryviewType)) {
    using copy = call(bytesType.value, value);
    return copy ? valueOf(latin1Of(copy)) : 0;
  }
  if (isBytesLike(value)) return valueOf(latin1Of(value));
  const wanted = "a bytes-like object, or an object that implements __bytes__";
  return raise(TypeError, `%b requires ${wanted}, not '${typeName(value)}'`);
}

/** The text for any directive but a numeric one. */
function startDirectiveText(reader: PercentReader, value: Value): Deferred {
  const type = reader.type;
  if (reader.isForBytes && (type == char("s") || type == char("b"))) return startBytesText(value);
  if (type == char("s")) return startStr(value);
  if (type == char("r") && !reader.isForBytes) return startRepr(value);
  if (type == char("r") || type == char("a")) return startAscii(value);
  if (type == char("c")) return valueOf(characterFor(value, reader.isForBytes));
  const shown = latin1Character(reader.isForBytes || type - 31 < 96 ? type : char("?"));
  const message = newBuilder().add("unsupported format character '").add(shown).add("' (0x").addHexadecimal(type);
  return raise(
    ValueError,
    message
      .add(") at index ")
      .addInteger(reader.position - 1)
      .finish(),
  );
}

/** The base of an integer directive, or 0. */
@inline
function baseOf(type: u32): i32 {
  if (type == char("d") || type == char("i") || type == char("u")) return 10;
  return type == char("o") ? 8 : (type | 32) == char("x") ? 16 : 0;
}

/** Adds what comes before the next directive, and steps over its `%`. It says whether there is one. */
function addLiteral(result: StringBuilder, reader: PercentReader): bool {
  const format = reader.format;
  while (reader.position < format.length) {
    const start = reader.position;
    const found = findCharacter(
      format.data + (start << (<i32>format.shift)),
      format.length - start,
      format.shift,
      char("%"),
    );
    const end = found < 0 ? format.length : start + found;
    if (end > start) result.addSlice(format, start, end);
    reader.position = end + 1;
    if (found < 0) break;
    if (!reader.accept(char("%"))) return true;
    result.addCharacter(char("%"));
  }
  return false;
}

function startInterpolate(format: PyStr, operand: Value, isForBytes: bool): Deferred {
  using held: PercentReader | null = newPercentReader(format, operand, isForBytes);
  if (!held) return 0;
  const reader: PercentReader = changetype<PercentReader>(held);
  using result = newBuilder();
  while (addLiteral(result, reader)) {
    if (!result.text || !spendFuel(1)) return 0;
    if (reader.accept(char("("))) {
      using key: Value = reader.readKey();
      if (!key) return 0;
      const item = wait(startGetItem(operand, key));
      if (!item) return 0;
      reader.setOnlyArgument(item);
    }
    const value: Value = reader.readDirective() ? reader.nextArgument() : 0;
    if (!value) return 0;
    const base: i32 = baseOf(reader.type);
    if (base == 10 && isSmallInt(value) && !reader.sign && reader.precision < 0) {
      if (reader.width) addPaddedInteger(result, reader, untagInt(value));
      else result.addInteger(untagInt(value));
    } else if (isForBytes && isPlainBytesDirective(reader, value)) {
      addLatin1(result, byteDataOf(value), byteCountOf(value));
    } else if (base) {
      if (!addInteger(result, reader, value, base)) return 0;
    } else if ((reader.type | 32) - char("e") < 3) {
      if (!addFloat(result, reader, value)) return 0;
    } else {
      const isReady: bool = reader.type == char("s") && !isForBytes && hasType(value, strType);
      using text = wait(isReady ? retain(value) : startDirectiveText(reader, value));
      if (!text) return 0;
      addText(result, reader, cast<PyStr>(text));
    }
  }
  if (!result.text || !reader.count || reader.mapping) return valueOf(result.take());
  return raise(TypeError, `not all arguments converted during ${isForBytes ? "bytes" : "string"} formatting`);
}

@slot(Slot.Remainder, strType)
function interpolateText(left: Value, right: Value): Deferred {
  return isStr(left) ? startInterpolate(cast<PyStr>(left), right, false) : NotImplemented;
}

@slot(Slot.Remainder, bytesType)
function interpolateBytes(left: Value, right: Value): Deferred {
  return isBytes(left) ? startInterpolateBytes(left, right) : NotImplemented;
}

@slot(Slot.Remainder, bytearrayType)
function interpolateByteArray(left: Value, right: Value): Deferred {
  return isByteArray(left) ? startInterpolateBytes(left, right) : NotImplemented;
}

function startInterpolateBytes(left: Value, right: Value): Deferred {
  // A bytearray may not be resized while it is the format.
  using view = lockBytes(left);
  using format: PyStr | null = stringFromLatin1(view.data, view.length);
  if (!format) return 0;
  using formatted = wait(startInterpolate(changetype<PyStr>(format), right, true));
  if (!formatted) return 0;
  const text: PyStr = cast<PyStr>(formatted);
  return isBytes(left) ? valueOf(bytesFrom(text.data, text.length)) : valueOf(byteArrayFrom(text.data, text.length));
}
