import { Owned, retain, Value } from "../../heap/references";
import { call } from "../../object/calls";
import { toDouble, toIndexOr } from "../../object/conversions";
import { floatResult } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { PyType } from "../../object/type";
import { None, tagInt, typeOf } from "../../object/value";
import { OverflowError, ValueError } from "../exceptions/hierarchy";
import { decimalToDouble, scaleToInt } from "./decimal";
import { binaryExponentOf, floatType, floatValue, hasSignBit, newFloat, significandOf } from "./float";
import { exactFloat } from "./slots";
import { floatRepr, readerOfNumber } from "./text";
import { intShiftLeft } from "../int/arithmetic";
import { intFromDouble } from "../int/floats";
import { newSignedInt, superseding } from "../int/int";
import { numberSpelling } from "../int/text";
import { newBuilder } from "../str/builder";
import { equalStrings, PyStr } from "../str/string";
import { pairOf, PyTuple, tupleOf } from "../tuple/tuple";

/** The number itself, as a plain float. */
@method(floatType)
function conjugate(self: Value): Owned {
  return exactFloat(self);
}

/** The number itself, as a plain float. */
@getter(floatType)
function real(self: Value): Owned {
  return exactFloat(self);
}

/** The imaginary part, which is 0.0. */
@getter(floatType)
function imag(_self: Value): f64 {
  return 0;
}

/** The nearest int toward zero. */
@method("__trunc__", floatType)
function truncate(self: Value): Owned {
  return intFromDouble(floatValue(self));
}

/** The greatest int that is no greater. */
@method("__floor__", floatType)
function roundDown(self: Value): Owned {
  return intFromDouble(floor(floatValue(self)));
}

/** The least int that is no less. */
@method("__ceil__", floatType)
function roundUp(self: Value): Owned {
  return intFromDouble(ceil(floatValue(self)));
}

/** Round to `ndigits` decimal places, or to an int. Ties go to the even neighbour. */
@method("__round__", floatType)
export function roundFloat(self: Value, ndigits: Value = None): Owned {
  const number = floatValue(self);
  if (ndigits == None) return intFromDouble(nearest(number));
  const places = toIndexOr(ndigits, null);
  if (errorOccurred()) return 0;
  if (!isFinite(number) || places > 323) return newFloat(number);
  if (places < -308) return newFloat(0 * number);
  using digits = scaleToInt(number, <i32>places);
  const rounded = decimalToDouble(digits, -places);
  if (rounded == Infinity) return raise(OverflowError, "rounded value too large to represent");
  return floatResult(copysign(rounded, number));
}

/** Whether the number is finite and whole. */
@method(floatType)
function isInteger(self: Value): bool {
  return floatValue(self) - trunc(floatValue(self)) == 0;
}

/**
 * The numerator and positive denominator of the exact value, in lowest terms.
 *
 * >>> (-1.75).as_integer_ratio()
 * (-7, 4)
 */
@method(floatType)
function asIntegerRatio(self: Value): PyTuple | null {
  const number = floatValue(self);
  if (number != number) return raise(ValueError, "cannot convert NaN to integer ratio");
  if (!isFinite(number)) return raise(OverflowError, "cannot convert Infinity to integer ratio");
  if (number == trunc(number)) return pairOf(intFromDouble(number), tagInt(1));
  const zeros = ctz(significandOf(number));
  const denominator = intShiftLeft(tagInt(1), -binaryExponentOf(number) - <i32>zeros);
  return pairOf(newSignedInt(significandOf(number) >> zeros, number < 0), denominator);
}

/**
 * The exact value in hexadecimal.
 *
 * >>> (1.5).hex()
 * '0x1.8000000000000p+0'
 */
@method(floatType)
function hex(self: Value): PyStr | null {
  const number = floatValue(self);
  if (!isFinite(number)) return floatRepr(number);
  if (number == 0) return hasSignBit(number) ? "-0x0.0p+0" : "0x0.0p+0";
  const exponent = binaryExponentOf(number) + 52;
  const builder = newBuilder().add(number < 0 ? "-0x" : "0x");
  builder.addHexadecimal(significandOf(number) >> 52).add(".");
  builder.addHexadecimal(significandOf(number) & 0xfffffffffffff, 13).add(exponent < 0 ? "p" : "p+");
  return builder.addInteger(exponent).finish();
}

/** Consumes an exact number, and passes it through the constructor of a subclass. */
export function asNumberOfType(type: PyType, number: Owned): Owned {
  return !number || typeOf(number) == type ? number : superseding(number, call(type.value, number));
}

/**
 * The float that hexadecimal text stands for.
 *
 * >>> float.fromhex('0x1.4p3')
 * 10.0
 */
@classMethod(floatType)
function fromhex(type: PyType, text: PyStr): Owned {
  using spelling = text.isAscii ? numberSpelling(text.value) : "";
  if (!spelling) return 0;
  const reader = readerOfNumber(spelling);
  const sign = reader.readSign();
  let magnitude = reader.readSpecial();
  let isValid = reader.isDone;
  if (magnitude == 0) {
    reader.skipWord("0x");
    isValid = !reader.isDone;
    magnitude = reader.readMagnitude(16);
    if (magnitude < 0) return 0;
    if (!reader.isDone) isValid = false;
    if (magnitude == Infinity) return raise(OverflowError, "hexadecimal value too large to represent as a float");
  }
  if (!isValid) return raise(ValueError, "invalid hexadecimal floating-point string");
  return asNumberOfType(type, newFloat(copysign(magnitude, sign)));
}

/** Convert a real number, but not text, to a float. */
@classMethod(floatType)
function fromNumber(type: PyType, number: Value): Owned {
  return asNumberOfType(type, typeOf(number) == floatType ? retain(number) : floatResult(toDouble(number)));
}

@method("__getnewargs__", floatType)
function getNewArguments(self: Value): PyTuple | null {
  using exact = exactFloat(self);
  return exact ? tupleOf(exact) : null;
}

/** How a 'double' or a 'float' is stored. */
@classMethod("__getformat__", floatType)
function getFormat(_type: PyType, typestr: PyStr): PyStr | null {
  if (equalStrings(typestr, "double") || equalStrings(typestr, "float")) return "IEEE, little-endian";
  return raise(ValueError, "__getformat__() argument 1 must be 'double' or 'float'");
}
