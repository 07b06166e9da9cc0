// Machine values by their `struct` letter, in native order and with the sizes of a 64-bit CPython.

import { Owned, Value } from "../../heap/references";
import { asIndexObject, toDouble } from "../../object/conversions";
import { char, Raised } from "../../object/declarations";
import { raise } from "../../object/errors";
import { truthOf } from "../../object/protocols";
import { boolValue, cast, isSmallInt, tagInt, untagInt, valueOf } from "../../object/value";
import { bytesFrom, isBytes, PyBytes } from "../bytes/bytes";
import { NotImplementedError, OverflowError, TypeError, ValueError } from "../exceptions/hierarchy";
import { newFloat } from "../float/float";
import { intFitsInt64, intSign, intToInt64, newInt, newUnsignedInt, PyInt } from "../int/int";
import { latin1Character } from "../str/string";

/** 0 for a letter that is not a native format. */
export function itemSizeOfCode(code: u32): i32 {
  switch (code) {
    case char("b"):
    case char("B"):
    case char("c"):
    case char("?"):
      return 1;
    case char("h"):
    case char("H"):
    case char("e"):
      return 2;
    case char("i"):
    case char("I"):
    case char("f"):
      return 4;
    case char("l"):
    case char("L"):
    case char("q"):
    case char("Q"):
    case char("n"):
    case char("N"):
    case char("P"):
    case char("d"):
      return 8;
    default:
      return 0;
  }
}

@inline
export function isFloatCode(code: u32): bool {
  return code - char("d") < 3;
}

export function halfToDouble(bits: u32): f64 {
  const exponent = (bits >> 10) & 31;
  const fraction = <f64>(bits & 0x3ff);
  let magnitude = fraction ? NaN : Infinity;
  if (exponent != 31) magnitude = (exponent ? (fraction + 1024) * <f64>(1 << (exponent - 1)) : fraction) / 0x1000000;
  return copysign<f64>(magnitude, bits & 0x8000 ? -1 : 1);
}

/** Rounds to the bits of a half-precision float, or gives -1 if a finite number is too large. */
export function doubleToHalf(number: f64): i32 {
  const sign = (<i32>(reinterpret<u64>(number) >> 48)) & 0x8000;
  if (!isFinite(number)) return sign | (isNaN(number) ? 0x7e00 : 0x7c00);
  if (abs(number) >= 65520) return -1;
  const exponent = max(((<i32>(reinterpret<u64>(number) >> 52)) & 0x7ff) - 1009, 0);
  // The leading bit of the significand, and any carry from rounding, add to the exponent.
  return sign | ((exponent << 10) + <i32>nearest((abs(number) * 0x1000000) / <f64>(1 << exponent)));
}

export function loadMachineItem(code: u32, address: usize): Owned {
  switch (code) {
    case char("B"):
      return tagInt(load<u8>(address));
    case char("b"):
      return tagInt(load<i8>(address));
    case char("H"):
      return tagInt(load<u16>(address));
    case char("h"):
      return tagInt(load<i16>(address));
    case char("I"):
      return tagInt(load<u32>(address));
    case char("i"):
      return tagInt(load<i32>(address));
    case char("l"):
    case char("q"):
    case char("n"):
      return newInt(load<i64>(address));
    case char("L"):
    case char("Q"):
    case char("N"):
    case char("P"):
      return newUnsignedInt(load<u64>(address));
    case char("d"):
      return newFloat(load<f64>(address));
    case char("f"):
      return newFloat(load<f32>(address));
    case char("e"):
      return newFloat(halfToDouble(load<u16>(address)));
    case char("?"):
      return boolValue(load<u8>(address) != 0);
    case char("c"):
      return valueOf(bytesFrom(address, 1));
    default:
      return raise(NotImplementedError, `memoryview: format ${latin1Character(code)} not supported`);
  }
}

@inline
export function storeItemBits(address: usize, size: i32, bits: i64): void {
  if (size == 1) store<u8>(address, bits);
  else if (size == 8) store<i64>(address, bits);
  else if (size == 4) store<u32>(address, bits);
  else store<u16>(address, bits);
}

function raiseItemOverflow(code: u32, isNegative: bool, isHuge: bool): Raised {
  const size = itemSizeOfCode(code);
  const isSigned = (code & 0x20) != 0;
  if (code == char("Q") && isNegative) return raise(OverflowError, "can't convert negative int to unsigned");
  if ((code | 0x20) == char("q")) return raise(OverflowError, "int too big to convert");
  const isWideUnsigned = !isSigned && size >= 4;
  if (isWideUnsigned && isNegative) return raise(OverflowError, "can't convert negative value to unsigned int");
  if (isHuge)
    return raise(OverflowError, `Python int too large to convert to C ${isWideUnsigned ? "unsigned " : ""}long`);
  let kind = size == 1 ? "unsigned byte integer" : size == 2 ? "unsigned short" : "unsigned int";
  if (isSigned) kind = size == 1 ? "signed char" : size == 2 ? "signed short integer" : "signed integer";
  return raise(OverflowError, `${kind} is ${isNegative ? "less than minimum" : "greater than maximum"}`);
}

function toIntegerBits(code: u32, size: i32, value: Value): i64 {
  using integer = asIndexObject(value);
  if (!integer) return -1;
  const isSigned = (code & 0x20) != 0;
  const isNegative = intSign(integer) < 0;
  const bits = intToInt64(integer);
  const spare = <i64>(64 - (size << 3));
  let fits = intFitsInt64(integer);
  if (size == 8 && !isSigned) fits = isNegative ? fits && code == char("P") : fits || cast<PyInt>(integer).size == 2;
  else fits = fits && (isSigned ? (bits << spare) >> spare : (bits << spare) >>> spare) == bits;
  if (!fits) return raiseItemOverflow(code, isNegative, !intFitsInt64(integer));
  return bits;
}

/** The bits to store for a value. It can run Python, so find the address afterwards. */
export function toItemBits(code: u32, size: i32, value: Value): i64 {
  if (isFloatCode(code)) {
    const number = toDouble(value);
    if (size == 8) return reinterpret<i64>(number);
    if (size == 4) return reinterpret<i32>(<f32>number);
    const half = doubleToHalf(number);
    if (half < 0) return raise(OverflowError, "float too large to pack with e format");
    return half;
  }
  if (code == char("?")) return truthOf(value);
  if (code == char("c")) {
    if (isBytes(value) && cast<PyBytes>(value).length == 1) return cast<PyBytes>(value).at(0);
    return raise(isBytes(value) ? ValueError : TypeError, "expected a single byte");
  }
  if (isSmallInt(value) && !(untagInt(value) >>> (<i64>((size << 3) - 1)))) return untagInt(value);
  return toIntegerBits(code, size, value);
}
