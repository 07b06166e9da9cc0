// Making bytes and bytearrays from other objects, and taking them apart for pickling.

import { startEncode } from "../../codecs/registry";
import { copyBytes } from "../../heap/bytes";
import { retain, Value } from "../../heap/references";
import { startCallOptionalSpecial } from "../../object/attributes";
import { callMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { hasIndex, Index, toIndexOr } from "../../object/conversions";
import { Deferred, Status, statusResult } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { isIterable, isIterator, startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import {
  ABSENT,
  cast,
  hasType,
  isSmallInt,
  Keywords,
  MAX_SMALL_INT,
  MISSING,
  None,
  tagInt,
  typeName,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { isBytesLike } from "./buffer";
import { BytesBuilder, newBytesBuilder } from "./builder";
import { appendToGrowable, bytearrayType, PyByteArray, resizeGrowable } from "./bytearray";
import { bytesFrom, bytesType, emptyBytes, isBytes, PyBytes } from "./bytes";
import { appendToByteArray } from "./mutation";
import { OverflowError, TypeError, ValueError } from "../exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf } from "../list/list";
import { acquireAnyBytes } from "../memoryview/subscript";
import { isStr, PyStr, stringFromLatin1 } from "../str/string";
import { fillRun } from "../text/characters";
import { PyTuple, tupleOf } from "../tuple/tuple";

function toByteSlowly(value: Value, complaint: PyStr): i32 {
  const number = toIndexOr(value, null);
  if (errorOccurred()) return -1;
  if (<u64>number > 255) return raise(ValueError, complaint);
  return <i32>number;
}

/** An integer from 0 to 255, or -1. */
@inline
export function toByteValue(value: Value, complaint: PyStr = "byte must be in range(0, 256)"): i32 {
  return (value & ~0x1fe) == 1 ? <i32>untagInt(value) : toByteSlowly(value, complaint);
}

/** Exact bytes of the integers that an iterable gives. */
export function startBytesOfIterable(iterable: Value, complaint: PyStr): Deferred {
  using output: BytesBuilder = newBytesBuilder(isExactSequence(iterable) ? itemCountOf(iterable) : 40);
  if (isExactSequence(iterable)) {
    let plain = 0;
    if (output.bytes) {
      const items = itemsOf(iterable);
      const target = output.bytes!.data;
      for (const count = itemCountOf(iterable); plain < count && (items[plain] & ~0x1fe) == 1; plain++) {
        store<u8>(target + plain, untagInt(items[plain]));
      }
      output.length = plain;
    }
    for (let index = plain; index < itemCountOf(iterable); index++) {
      using stored: Value = retain(itemsOf(iterable)[index]);
      const storedByte: i32 = toByteValue(stored, complaint);
      if (storedByte < 0 || !output.addByte(storedByte).bytes) return 0;
    }
    return valueOf(output.take());
  }
  if (!output.bytes) return 0;
  using iterator = wait(startIterate(iterable));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) return valueOf(output.take());
    const byte: i32 = item ? toByteValue(item, complaint) : -1;
    if (byte < 0 || !output.addByte(byte).bytes) break;
  }
  return 0;
}

/** Exact bytes with the contents of any exporter. */
export function copyOfBuffer(value: Value): PyBytes | null {
  if (hasType(value, bytesType)) return retain(cast<PyBytes>(value));
  using view = acquireAnyBytes(value);
  return view ? bytesFrom(view.data, view.length) : null;
}

function startConvertContents(source: Value, isArray: bool): Deferred {
  if (isBytesLike(source)) return valueOf(copyOfBuffer(source));
  if (isStr(source) || !isIterable(source)) {
    return raise(TypeError, `cannot convert '${typeName(source)}' object to ${isArray ? "bytearray" : "bytes"}`);
  }
  return startBytesOfIterable(source, isArray ? "byte must be in range(0, 256)" : "bytes must be in range(0, 256)");
}

function startBytesMethod(source: Value): Deferred {
  using result = wait(startCallOptionalSpecial(source, "__bytes__"));
  if (!result || result == ABSENT || isBytes(result)) return result;
  return raise(TypeError, `__bytes__ returned non-bytes (type ${typeName(result)})`);
}

/** What both constructors make of their arguments: bytes, or for a bytearray a tagged count of zeros. */
function startReadSource(source: Value, encoding: Value, errors: Value, isArray: bool): Deferred {
  for (let index = 0; index < 2; index++) {
    const given: Value = index ? errors : encoding;
    if (!given || isStr(given)) continue;
    const actual: PyStr = given == None ? "None" : typeName(given);
    const parameter: PyStr = index ? "errors" : "encoding";
    return raise(TypeError, `${isArray ? "bytearray" : "bytes"}() argument '${parameter}' must be str, not ${actual}`);
  }
  if (encoding && source && isStr(source)) {
    return startEncode(cast<PyStr>(source), cast<PyStr>(encoding), errors ? cast<PyStr>(errors) : "strict");
  }
  if (encoding || (errors && !(source && isStr(source)))) {
    return raise(TypeError, `${encoding ? "encoding" : "errors"} without a string argument`);
  }
  if (!source) return valueOf(emptyBytes());
  if (!isArray && !errors) {
    const special = wait(startBytesMethod(source));
    if (special != ABSENT) return special;
  }
  if (isStr(source)) return raise(TypeError, "string argument without an encoding");
  if (hasIndex(source)) {
    const size: i64 = toIndexOr(source, OverflowError);
    if (!errorOccurred()) return size < 0 ? raise(ValueError, "negative count") : tagInt(min(size, MAX_SMALL_INT));
    if (!swallowError(TypeError)) return 0;
  }
  return startConvertContents(source, isArray);
}

@slot(Slot.Construct, bytesType)
@keywords
function constructBytes(
  type: PyType,
  source: Value = MISSING,
  encoding: Value = MISSING,
  errors: Value = MISSING,
): Deferred {
  using contents = wait(startReadSource(source, encoding, errors, false));
  if (!contents || (type == bytesType && !isSmallInt(contents))) return contents;
  const length: i64 = isSmallInt(contents) ? untagInt(contents) : <i64>cast<PyBytes>(contents).length;
  const bytes = newInstance<PyBytes>(type, length);
  if (!bytes) return 0;
  bytes.length = <i32>length;
  if (!isSmallInt(contents)) copyBytes(bytes.data, cast<PyBytes>(contents).data, <usize>length);
  return bytes.value;
}

@slot(Slot.Construct, bytearrayType)
function constructByteArray(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyByteArray | null {
  return newInstance<PyByteArray>(type);
}

/** Set the length, cutting the end off or adding zeros. */
@method("resize")
function resizeByteArray(self: PyByteArray, size: Index): Status {
  if (size < 0) return raise(ValueError, `Can only resize to positive sizes, got ${size}`);
  const old = self.length;
  if (!resizeGrowable(self, size)) return false;
  if (self.length > old) fillRun(self.data + old, 0, 0, self.length - old);
  return true;
}

/** The iterator may be watching the array grow. */
function startFillByteArray(self: PyByteArray, source: Value): Deferred {
  using iterator = wait(startIterate(source));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (!item || item == ABSENT) return item ? None : 0;
    if (!appendToByteArray(self, item)) break;
  }
  return 0;
}

@slot(Slot.Initialize)
@keywords
function initializeByteArray(
  self: PyByteArray,
  source: Value = MISSING,
  encoding: Value = MISSING,
  errors: Value = MISSING,
): Deferred {
  if (!resizeGrowable(self, 0)) return 0;
  if (source && !encoding && !errors && isIterator(source) && !hasIndex(source) && !isBytesLike(source)) {
    return startFillByteArray(self, source);
  }
  using contents = wait(startReadSource(source, encoding, errors, true));
  if (!contents) return 0;
  if (isSmallInt(contents)) return statusResult(resizeByteArray(self, untagInt(contents)));
  return statusResult(appendToGrowable(self, cast<PyBytes>(contents).data, cast<PyBytes>(contents).length));
}

/** Give the same contents as exact bytes. */
@method("__bytes__")
function exactBytes(self: PyBytes): PyBytes | null {
  return self.type == bytesType ? retain(self) : bytesFrom(self.data, self.length);
}

/** Give the arguments that make a copy. */
@method("__getnewargs__")
function newArgumentsOfBytes(self: PyBytes): PyTuple | null {
  using copy = exactBytes(self);
  return copy ? tupleOf(copy.value) : null;
}

/** Describe the bytearray for a pickle of some protocol. */
@method("__reduce_ex__")
function reduceByteArrayFor(self: PyByteArray, proto: i32 = 0): PyTuple | null {
  using state = callMethod(self.value, "__getstate__");
  if (!state) return null;
  using contents =
    proto < 3 ? valueOf(stringFromLatin1(self.data, self.length)) : valueOf(bytesFrom(self.data, self.length));
  using args = contents ? tupleOf(self.length ? contents : 0, proto < 3 ? "latin-1".value : 0) : null;
  return args ? tupleOf(self.type.value, args.value, state) : null;
}

/** Describe the bytearray for pickling. */
@method("__reduce__")
function reduceByteArray(self: PyByteArray): PyTuple | null {
  return reduceByteArrayFor(self, 2);
}
