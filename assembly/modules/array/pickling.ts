// A pickle names the machine form of the items by a number, so that any platform can read it.

import { startDecode } from "../../codecs/registry";
import { Owned, retain, Value } from "../../heap/references";
import { arrayModule, arrayType, isArrayTypeCode, newTypedArray, PyArray } from "./array";
import { arrayToList, extendArrayFromBytes, startAppendEach, swapArrayBytes } from "./methods";
import { getOptionalAttribute, succeeded } from "../../object/attributes";
import { startImportAttribute } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toIndexOr } from "../../object/conversions";
import { char } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isSubtype, isType, PyType } from "../../object/type";
import { ABSENT, cast, None, tagInt, typeName } from "../../object/value";
import { bytesFrom, isBytes } from "../../types/bytes/bytes";
import { byteCountOf } from "../../types/bytes/sequence";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isInt } from "../../types/int/int";
import { reductionOf } from "../../types/sequences/iterator-state";
import { latin1Character, PyStr } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The type code for each machine format. From the third on they pair up, little-endian first. "x" is UTF-16. */
const MACHINE_FORMATS = "BbHHhhIIiiLLllffddxxww";

function machineFormatOf(array: PyArray): i32 {
  let code = array.holdsText ? char("w") : array.code;
  if ((code | 0x20) == char("q")) code -= char("q") - char("l");
  return findCharacter(MACHINE_FORMATS.data, MACHINE_FORMATS.length, 0, code);
}

/** Describe the array for a pickle of some protocol. */
@method("__reduce_ex__")
function reduceArray(self: PyArray, value: Value): PyTuple | null {
  if (!isInt(value)) return raise(TypeError, "__reduce_ex__ argument should be an integer");
  using attributes = getOptionalAttribute(self.value, "__dict__");
  if (!attributes) return null;
  const state = attributes == ABSENT ? None : attributes;
  const letter = latin1Character(self.code).value;
  if (toIndexOr(value, null) < 3) {
    using list = arrayToList(self);
    return list ? reductionOf(self.type.value, tupleOf(letter, list.value), state) : null;
  }
  using maker = settle(startImportAttribute("array", "_array_reconstructor"));
  using bytes = maker ? bytesFrom(self.data, self.length) : null;
  return bytes
    ? reductionOf(maker, tupleOf(self.type.value, letter, tagInt(machineFormatOf(self)), bytes.value), state)
    : null;
}

/** The items of a pickle, as a str or as an array of the type that they were written from. */
function readMachineItems(items: Value, format: i32): Owned {
  const code = MACHINE_FORMATS.at(format);
  const isBigEndian = format > 1 && (format & 1) != 0;
  if (code >= char("w")) {
    const encoding =
      code == char("x") ? (isBigEndian ? "utf-16-be" : "utf-16-le") : isBigEndian ? "utf-32-be" : "utf-32-le";
    return settle(startDecode(items, encoding, "surrogatepass"));
  }
  using array = newTypedArray(code);
  if (!array) return 0;
  if (byteCountOf(items) % array.itemSize) return raise(ValueError, "string length not a multiple of item size");
  if (!extendArrayFromBytes(array, items)) return 0;
  if (isBigEndian) swapArrayBytes(array);
  return array.value;
}

/** Make an array from a pickle. */
@method("_array_reconstructor", arrayModule)
function reconstructArray(arraytype: Value, typecode: PyStr, mformatCode: i32, items: Value): Owned {
  if (typecode.length != 1) return raise(TypeError, "_array_reconstructor() argument 2 must be a unicode character");
  if (!isType(arraytype)) return raise(TypeError, `first argument must be a type object, not ${typeName(arraytype)}`);
  const type = cast<PyType>(arraytype);
  if (!isSubtype(type, arrayType)) return raise(TypeError, `${type.fullName} is not a subtype of array.array`);
  if (!isArrayTypeCode(typecode.at(0))) return raise(ValueError, "second argument must be a valid type code");
  if (<u32>mformatCode >= <u32>MACHINE_FORMATS.length)
    return raise(ValueError, "third argument must be a valid machine format code.");
  if (!isBytes(items)) return raise(TypeError, `fourth argument should be bytes, not ${typeName(items)}`);
  using array = newTypedArray(typecode.at(0), 0, type);
  if (!array) return 0;
  if (machineFormatOf(array) == mformatCode) return extendArrayFromBytes(array, items) ? retain(array.value) : 0;
  using contents = readMachineItems(items, mformatCode);
  if (!contents) return 0;
  // Integers keep the width that they were written with, so that all of them fit.
  if (mformatCode < 14) {
    array.code = cast<PyArray>(contents).code;
    array.itemSize = cast<PyArray>(contents).itemSize;
  }
  if (!succeeded(settle(startAppendEach(array, contents)))) return 0;
  return array.value;
}
