// Single items, to and from their bytes.

import { moveBytes } from "../../heap/bytes";
import { Owned, Value } from "../../heap/references";
import { StructError } from "./layout";
import { asIndexObject, hasIndex, toBool, toDouble } from "../../object/conversions";
import { char, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { isInstance } from "../../object/type";
import { boolValue, cast, isSmallInt, untagInt, valueOf } from "../../object/value";
import { lockBytes } from "../../types/bytes/buffer";
import { bytearrayType } from "../../types/bytes/bytearray";
import { bytesFrom, isBytes, PyBytes } from "../../types/bytes/bytes";
import { imaginaryPart, newComplex, realPart, toComplex } from "../../types/complex/complex";
import { OverflowError } from "../../types/exceptions/hierarchy";
import { newFloat } from "../../types/float/float";
import { intFitsBytes } from "../../types/int/bytes";
import { intSign, intToInt64, isInt, newInt, newSignedInt, newUnsignedInt } from "../../types/int/int";
import { doubleToHalf, halfToDouble, isFloatCode } from "../../types/memoryview/items";
import { latin1Character } from "../../types/str/string";

function isSignedCode(code: u32): bool {
  return code >= char("a");
}

@inline
function storeBits(target: usize, size: i32, bits: u64, isLittleEndian: bool): void {
  if (!isLittleEndian) bits = bswap<u64>(bits) >> (<u64>(64 - 8 * size));
  if (size == 4) store<u32>(target, <u32>bits);
  else if (size == 8) store<u64>(target, bits);
  else if (size == 2) store<u16>(target, <u16>bits);
  else store<u8>(target, <u8>bits);
}

@inline
function loadBits(source: usize, size: i32, isLittleEndian: bool): u64 {
  let bits: u64;
  if (size == 4) bits = load<u32>(source);
  else if (size == 8) bits = load<u64>(source);
  else bits = size == 2 ? <u64>load<u16>(source) : <u64>load<u8>(source);
  return isLittleEndian ? bits : bswap<u64>(bits) >> (<u64>(64 - 8 * size));
}

// Converting a NaN to another width by hand keeps its payload, and keeps a signalling one from turning quiet.

function narrowNaN(number: f64, width: u64, fractionBits: u64): u64 {
  const bits = reinterpret<u64>(number);
  const payload = (bits << 12) >> (64 - fractionBits);
  const exponent = ((<u64>1) << (width - 1)) - ((<u64>1) << fractionBits);
  return ((bits >> 63) << (width - 1)) | exponent | (payload ? payload : (<u64>1) << (fractionBits - 1));
}

function storeFloat(target: usize, size: i32, number: f64, isLittleEndian: bool): Status {
  let bits = reinterpret<u64>(number);
  if (size < 8 && number != number) bits = narrowNaN(number, 8 * size, size == 4 ? 23 : 10);
  else if (size == 2) {
    if (doubleToHalf(number) < 0) return raise(OverflowError, "float too large to pack with e format");
    bits = doubleToHalf(number);
  } else if (size == 4) {
    if (isFinite(number) && !isFinite(<f32>number))
      return raise(OverflowError, "float too large to pack with f format");
    bits = reinterpret<u32>(<f32>number);
  }
  storeBits(target, size, bits, isLittleEndian);
  return true;
}

/** In the machine's own byte order, CPython makes a part of a complex number infinite if it is too large. */
function narrowedPart(part: f64, size: i32, isLittleEndian: bool): f64 {
  return size == 4 && isLittleEndian ? <f64>(<f32>part) : part;
}

function loadFloat(source: usize, size: i32, isLittleEndian: bool): f64 {
  const bits = loadBits(source, size, isLittleEndian);
  if (size == 8) return reinterpret<f64>(bits);
  const number = size == 4 ? <f64>reinterpret<f32>(<u32>bits) : halfToDouble(<u32>bits);
  if (number == number) return number;
  const sign = (bits >> (<u64>(8 * size - 1))) << 63;
  return reinterpret<f64>(sign | 0x7ff0000000000000 | ((bits << (size == 4 ? 41 : 54)) >> 12));
}

function packInteger(target: usize, code: u32, size: i32, value: Value, isLittleEndian: bool): Status {
  if (!hasIndex(value)) return raise(StructError, "required argument is not an integer");
  using integer = asIndexObject(value);
  if (!integer) return false;
  const isSigned = code == char("P") ? intSign(integer) < 0 : isSignedCode(code);
  if (intFitsBytes(integer, size, isSigned)) {
    storeBits(target, size, intToInt64(integer), isLittleEndian);
    return true;
  }
  if (code == char("P")) return raise(StructError, "int too large to convert");
  const greatest = u64.MAX_VALUE >> (<u64>(64 - 8 * size + <i32>isSigned));
  using shown = newUnsignedInt(greatest);
  if (!shown) return false;
  const least = isSigned ? <i64>~greatest : 0;
  return raise(StructError, `'${latin1Character(code)}' format requires ${least} <= number <= ${showRepr(shown)}`);
}

function packString(target: usize, code: u32, size: i32, value: Value): Status {
  if (!isBytes(value) && !isInstance(value, bytearrayType)) {
    return raise(StructError, `argument for '${latin1Character(code)}' must be a bytes object`);
  }
  if (!size) return true;
  using view = lockBytes(value);
  const skipped = <i32>(code == char("p"));
  const length = min(view.length, size - skipped);
  moveBytes(target + skipped, view.data, length);
  if (skipped) store<u8>(target, min(length, 255));
  return true;
}

/** b, h, i, l, n and q, in either case. */
@inline
function isIntegerCode(code: u32): bool {
  return ((0x25304 >> (code & 31)) & 1) != 0 && code >= char("A");
}

/** Into bytes that are zero. */
@inline
export function packStructItem(target: usize, code: u32, size: i32, value: Value, isLittleEndian: bool): Status {
  const number = untagInt(value);
  const unused = <i64>(64 - 8 * size);
  const isInRange = isSignedCode(code)
    ? (number << unused) >> unused == number
    : number >= 0 && <i64>clz(number) >= unused;
  if (!isSmallInt(value) || !isIntegerCode(code) || !isInRange)
    return packOtherItem(target, code, size, value, isLittleEndian);
  storeBits(target, size, number, isLittleEndian);
  return true;
}

function packOtherItem(target: usize, code: u32, size: i32, value: Value, isLittleEndian: bool): Status {
  if (isFloatCode(code)) {
    const number = toDouble(value);
    if (errorOccurred()) return raise(StructError, "required argument is not a float");
    if (storeFloat(target, size, number, isLittleEndian)) return true;
    if (isInt(value)) return raise(StructError, "int too large to convert");
    return false;
  }
  if (code == char("F") || code == char("D")) {
    const z = toComplex(value);
    if (errorOccurred()) return raise(StructError, "required argument is not a complex");
    const half = size >> 1;
    const isStored =
      storeFloat(target, half, narrowedPart(realPart(z), half, isLittleEndian), isLittleEndian) &&
      storeFloat(target + half, half, narrowedPart(imaginaryPart(z), half, isLittleEndian), isLittleEndian);
    if (!isStored && isInt(value)) return raise(StructError, "int too large to convert");
    return isStored;
  }
  if (code == char("s") || code == char("p")) return packString(target, code, size, value);
  if (code == char("c")) {
    if (isBytes(value) && cast<PyBytes>(value).length == 1) return packString(target, code, size, value);
    return raise(StructError, "char format requires a bytes object of length 1");
  }
  if (code != char("?")) return packInteger(target, code, size, value, isLittleEndian);
  store<u8>(target, <u8>toBool(value));
  return !errorOccurred();
}

@inline
export function unpackStructItem(source: usize, code: u32, size: i32, isLittleEndian: bool): Owned {
  if (!isIntegerCode(code)) return unpackOtherItem(source, code, size, isLittleEndian);
  const bits = loadBits(source, size, isLittleEndian);
  const unused = <i64>(64 - 8 * size);
  return isSignedCode(code) ? newInt(((<i64>bits) << unused) >> unused) : newSignedInt(bits, false);
}

function unpackOtherItem(source: usize, code: u32, size: i32, isLittleEndian: bool): Owned {
  if (isFloatCode(code)) return newFloat(loadFloat(source, size, isLittleEndian));
  if (code == char("F") || code == char("D")) {
    const half = size >> 1;
    return newComplex(loadFloat(source, half, isLittleEndian), loadFloat(source + half, half, isLittleEndian));
  }
  if (code == char("s") || code == char("c")) return valueOf(bytesFrom(source, size));
  if (code == char("p")) return valueOf(bytesFrom(source + 1, size ? min(<i32>load<u8>(source), size - 1) : 0));
  const bits = loadBits(source, size, isLittleEndian);
  return code == char("?") ? boolValue(bits != 0) : newUnsignedInt(bits);
}
