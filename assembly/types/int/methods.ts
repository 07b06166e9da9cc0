import { chargeForScan } from "../../eval/limits";
import { Owned, retain, Value } from "../../heap/references";
import { call } from "../../object/calls";
import { hasIndex, Index, toIndexOr } from "../../object/conversions";
import { Deferred, Truth } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { PyType } from "../../object/type";
import { hasType, None, tagInt, True, typeName, typeOf } from "../../object/value";
import { isBytesLike, lockBytes } from "../bytes/buffer";
import { bytearrayType } from "../bytes/bytearray";
import { bytesType, isBytes, newBytes, PyBytes } from "../bytes/bytes";
import { reportedBasicSize } from "../classes/attributes";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { intMultiply } from "./arithmetic";
import { intFromBytes, intToBytes } from "./bytes";
import { intDivideToNearest } from "./division";
import { exactInt, intBitLength, intType, viewInt } from "./int";
import { intPower } from "./power";
import { memoryviewType } from "../memoryview/memoryview";
import { acquireAnyBytes } from "../memoryview/subscript";
import { equalStrings, isStr, PyStr } from "../str/string";
import { pairOf, PyTuple, tupleOf } from "../tuple/tuple";

/**
 * The number of bits in the absolute value.
 *
 * >>> (-255).bit_length()
 * 8
 */
@method(intType)
function bitLength(self: Value): Owned {
  return tagInt(intBitLength(self));
}

/**
 * The number of ones in the absolute value's binary form.
 *
 * >>> 0b10110.bit_count()
 * 3
 */
@method(intType)
function bitCount(self: Value): i64 {
  const integer = viewInt(self);
  let count: i64 = 0;
  chargeForScan(integer.limbCount);
  for (let index = 0; index < integer.limbCount; index++) count += popcnt(integer.limb(index));
  return count;
}

/** The number itself, as a plain int. */
@method("conjugate", "__trunc__", "__floor__", "__ceil__", intType)
function conjugate(self: Value): Owned {
  return exactInt(self);
}

/** The number itself, as a plain int. */
@getter(intType)
function numerator(self: Value): Owned {
  return exactInt(self);
}

/** The number itself, as a plain int. */
@getter(intType)
function real(self: Value): Owned {
  return exactInt(self);
}

/** The imaginary part, which is 0. */
@getter(intType)
function imag(_self: Value): Owned {
  return tagInt(0);
}

/** The denominator in lowest terms, which is 1. */
@getter(intType)
function denominator(_self: Value): Owned {
  return tagInt(1);
}

/** Always True. */
@method(intType)
function isInteger(_self: Value): Owned {
  return True;
}

/**
 * The pair of this number and 1.
 *
 * >>> (7).as_integer_ratio()
 * (7, 1)
 */
@method(intType)
function asIntegerRatio(self: Value): PyTuple | null {
  return pairOf(exactInt(self), tagInt(1));
}

@method("__getnewargs__", intType)
function getNewArguments(self: Value): PyTuple | null {
  using exact = exactInt(self);
  return exact ? tupleOf(exact) : null;
}

/** The size in memory, in bytes. */
@method("__sizeof__", intType)
function sizeInMemory(self: Value): i64 {
  return reportedBasicSize(typeOf(self)) + 4 * max(viewInt(self).limbCount, 1);
}

/** Round to a multiple of 10 ** -ndigits, with ties going to the even one. */
@method("__round__", intType)
export function roundInt(self: Value, ndigits: Value = None): Owned {
  const places = ndigits == None ? 0 : toIndexOr(ndigits, null);
  if (errorOccurred()) return 0;
  if (places >= 0) return exactInt(self);
  if (places < -intBitLength(self)) return tagInt(0);
  using unit = intPower(tagInt(10), -places);
  using units = intDivideToNearest(self, unit);
  return intMultiply(units, unit);
}

function isLittleEndian(byteOrder: PyStr): Truth {
  if (equalStrings(byteOrder, "little")) return 1;
  if (equalStrings(byteOrder, "big")) return 0;
  return raise(ValueError, "byteorder must be either 'little' or 'big'");
}

/** The number as `length` bytes, in two's complement if `signed`. OverflowError if it does not fit. */
@method(intType)
@keywords
@keywordOnly("signed")
function toBytes(self: Value, length: Index = 1, byteorder: PyStr = "big", signed: bool = false): PyBytes | null {
  const isLittle = isLittleEndian(byteorder);
  if (isLittle < 0) return null;
  if (length < 0) return raise(ValueError, "length argument must be non-negative");
  using bytes = newBytes(length);
  if (!bytes || !intToBytes(self, bytes.data, bytes.length, isLittle > 0, signed)) return null;
  return bytes;
}

/** The number that some bytes stand for, in two's complement if `signed`. */
@classMethod(intType)
@keywords
@keywordOnly("signed")
function fromBytes(type: PyType, bytes: Value, byteorder: PyStr = "big", signed: bool = false): Deferred {
  const isLittle = isLittleEndian(byteorder);
  if (isLittle < 0) return 0;
  if ((isStr(bytes) || hasIndex(bytes)) && !isBytesLike(bytes) && !lookupType(typeOf(bytes), "__bytes__")) {
    return raise(TypeError, `cannot convert '${typeName(bytes)}' object to bytes`);
  }
  const isPlain = hasType(bytes, bytesType) || hasType(bytes, bytearrayType) || hasType(bytes, memoryviewType);
  using converted = isPlain ? retain(bytes) : call(bytesType.value, bytes);
  using source = !converted ? null : isBytes(converted) ? lockBytes(converted) : acquireAnyBytes(converted);
  if (!source) return 0;
  using value = intFromBytes(source.data, source.length, isLittle > 0, signed);
  if (!value || type == intType) return value;
  return call(type.value, value);
}
