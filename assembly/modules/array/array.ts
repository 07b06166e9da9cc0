// The array type's layout, construction and operators.

import { spendFuel } from "../../eval/fuel";
import { copyBytes } from "../../heap/bytes";
import { LayoutFlag, Owned, retain, Value } from "../../heap/references";
import {
  appendTypedArray,
  arrayToList,
  arrayToText,
  copyTypedArray,
  extendArrayFromBytes,
  extendArrayFromText,
  startAppendEach,
  startExtendArray,
} from "./methods";
import { succeeded } from "../../object/attributes";
import { callMethod, startImportAttribute } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { hasIndex, toIndexOr } from "../../object/conversions";
import {
  char,
  Deferred,
  defineModule,
  defineType,
  showRepr,
  Status,
  statusResult,
  truthResult,
} from "../../object/declarations";
import { errorOccurred, raise, warn } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { compare, equals, orderSatisfies } from "../../object/operators";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallInt,
  Keywords,
  NotImplemented,
  tagInt,
  typeName,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { isByteArray, PyGrowableBytes, resizeGrowable, spliceGrowable } from "../../types/bytes/bytearray";
import { isBytes } from "../../types/bytes/bytes";
import { assignGrowableSlice, copySelectedItems, repeatedSize, repeatGrowable } from "../../types/bytes/growable";
import { DeprecationWarning, IndexError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isFloatCode, itemSizeOfCode, loadMachineItem, storeItemBits, toItemBits } from "../../types/memoryview/items";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { newSequenceIterator, PySequenceIterator } from "../../types/sequence-iterator";
import { IteratorPosition, reduceSequenceIterator } from "../../types/sequences/iterator-state";
import { PySlice, sliceType, unpackSlice } from "../../types/slice";
import { newBuilder } from "../../types/str/builder";
import { characterString, isStr, latin1Character, MAX_CODE_POINT, PyStr } from "../../types/str/string";
import { equalBytes, repeatRun } from "../../types/text/characters";
import { findCharacter } from "../../types/text/search";
import { emptyTuple, PyTuple } from "../../types/tuple/tuple";

/** Compact sequences of machine numbers or characters. */
export const arrayModule = defineModule("array");

//  0 refcount | 4 type | 8 length in bytes | 12 data | 16 exports | 20 allocation | 24 capacity | 28 code | 32 itemSize
@unmanaged
export class PyArray extends PyGrowableBytes {
  code: u32;
  /** The size of an item in bytes. */
  @member("itemsize")
  itemSize: i32;

  @inline
  get count(): i32 {
    return this.length >> ctz(this.itemSize);
  }

  @inline
  get holdsText(): bool {
    return this.code >= char("u");
  }

  @inline
  addressAt(index: i32): usize {
    return this.data + index * this.itemSize;
  }

  @inline
  itemAt(index: i32): Owned {
    if (!this.holdsText) return loadMachineItem(this.code, this.addressAt(index));
    const character = this.characterAt(index);
    return character < 0 ? 0 : valueOf(characterString(character));
  }

  characterAt(index: i32): i32 {
    const character = load<u32>(this.addressAt(index));
    if (character <= MAX_CODE_POINT) return character;
    return raise(
      ValueError,
      newBuilder().add("character U+").addHexadecimal(character).add(" is not in range [U+0000; U+10ffff]").finish(),
    );
  }

  /** The bits to store for a value. It can run Python. */
  bitsOf(value: Value): i64 {
    if (!this.holdsText) return toItemBits(this.code, this.itemSize, value);
    const rule = "array item must be a unicode character, not";
    if (!isStr(value)) return raise(TypeError, `${rule} ${typeName(value)}`);
    const text = cast<PyStr>(value);
    if (text.length != 1) return raise(TypeError, `${rule} a string of length ${text.length}`);
    return text.at(0);
  }
}

/** A mutable sequence of machine values, all of the type that a one-letter code names. */
export const arrayType = defineType<PyArray>(
  "array.array",
  TypeFlag.Base | TypeFlag.Sequence | TypeFlag.AllowsWeakReferences,
);

const TYPE_CODES = "bBuwhHiIlLqQfd";

@moduleSetup
function setUp(module: PyModule): Status {
  using abstractType = settle(startImportAttribute("_collections_abc", "MutableSequence"));
  return (
    abstractType != 0 &&
    succeeded(callMethod(abstractType, "register", arrayType.value)) &&
    addTypeToModule(module, arrayType) &&
    addToModule(module, "ArrayType", arrayType.value) &&
    addToModule(module, "typecodes", TYPE_CODES.value)
  );
}

export function isTypedArray(value: Value): bool {
  return isInstance(value, arrayType);
}

export function isArrayTypeCode(code: u32): bool {
  return code < 0x80 && findCharacter(TYPE_CODES.data, TYPE_CODES.length, 0, code) >= 0;
}

/** An array of `size` unfilled bytes. */
export function newTypedArray(code: u32, size: i64 = 0, type: PyType = arrayType): PyArray | null {
  using array = newInstance<PyArray>(type);
  if (!array) return null;
  array.code = code;
  array.itemSize = array.holdsText ? 4 : itemSizeOfCode(code);
  if (!resizeGrowable(array, size)) return null;
  return array;
}

function startFillArray(array: PyArray, source: Value): Deferred {
  if (isBytes(source) || isByteArray(source)) return statusResult(extendArrayFromBytes(array, source));
  if (isStr(source)) return statusResult(extendArrayFromText(array, cast<PyStr>(source)));
  const needsConverting = isTypedArray(source) && cast<PyArray>(source).code != array.code;
  return needsConverting ? startAppendEach(array, source) : startExtendArray(array, source);
}

@slot(Slot.Construct, arrayType)
function constructArray(type: PyType, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (keywords && type.slot(Slot.Initialize) == arrayType.slot(Slot.Initialize)) {
    return raise(TypeError, "array.array() takes no keyword arguments");
  }
  if (!count) return raise(TypeError, "array() takes at least 1 argument (0 given)");
  if (count > 2) return raise(TypeError, `array() takes at most 2 arguments (${count} given)`);
  const rule: PyStr = "array() argument 1 must be a unicode character, not";
  if (!isStr(args[0])) return raise(TypeError, `${rule} ${typeName(args[0])}`);
  const letter: PyStr = cast<PyStr>(args[0]);
  if (letter.length != 1) return raise(TypeError, `${rule} a string of length ${letter.length}`);
  const code: u32 = letter.at(0);
  if (
    code == char("u") &&
    !warn(DeprecationWarning, "The 'u' type code is deprecated and will be removed in Python 3.16")
  )
    return 0;
  const source: Value = count == 2 ? args[1] : emptyTuple.value;
  if (
    code != char("u") &&
    code != char("w") &&
    (isStr(source) || (isTypedArray(source) && cast<PyArray>(source).holdsText))
  ) {
    return raise(
      TypeError,
      `cannot use a ${isStr(source) ? "str" : "unicode array"} to initialize an array with typecode '${letter}'`,
    );
  }
  if (!isArrayTypeCode(code))
    return raise(ValueError, "bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)");
  using array: PyArray | null = newTypedArray(code, 0, type);
  if (!array) return 0;
  const filled = wait(startFillArray(array, source));
  return filled ? valueOf(retain(array)) : 0;
}

@slot(Slot.Length)
function lengthOfArray(self: PyArray): Owned {
  return tagInt(self.count);
}

function toArrayIndex(self: PyArray, key: Value): i64 {
  if (!hasIndex(key)) return raise(TypeError, "array indices must be integers");
  const index = toIndexOr(key, IndexError);
  return index < 0 ? index + self.count : index;
}

@slot(Slot.GetItem)
function getArrayItem(self: PyArray, key: Value): Owned {
  if (isSmallInt(key) && <u64>untagInt(key) < <u64>self.count) return self.itemAt(<i32>untagInt(key));
  if (!hasType(key, sliceType)) {
    const index = toArrayIndex(self, key);
    if (errorOccurred()) return 0;
    return <u64>index < <u64>self.count ? self.itemAt(<i32>index) : raise(IndexError, "array index out of range");
  }
  const bounds = unpackSlice(cast<PySlice>(key));
  if (!bounds) return 0;
  const count = bounds.fit(self.count);
  const part = newTypedArray(self.code, count * self.itemSize);
  if (part) copySelectedItems(part.data, self.data, bounds, count, self.itemSize);
  return valueOf(part);
}

function assignArraySlice(self: PyArray, slice: PySlice, value: Value): Status {
  const bounds = unpackSlice(slice);
  if (!bounds) return false;
  if (!value) return assignGrowableSlice(self, bounds, 0, 0, self.itemSize);
  if (!isTypedArray(value)) return raise(TypeError, `can only assign array (not "${typeName(value)}") to array slice`);
  if (cast<PyArray>(value).code != self.code) return raise(TypeError, "bad argument type for built-in operation");
  using source = value == self.value ? copyTypedArray(self) : retain(cast<PyArray>(value));
  if (!source) return false;
  return assignGrowableSlice(self, bounds, source.data, source.length, self.itemSize);
}

@slot(Slot.SetItem)
function setArrayItem(self: PyArray, key: Value, value: Value): Status {
  if (hasType(key, sliceType)) return assignArraySlice(self, cast<PySlice>(key), value);
  const index = isSmallInt(key) && key > 0 ? untagInt(key) : toArrayIndex(self, key);
  const bits: i64 = value && !errorOccurred() && <u64>index < <u64>self.count ? self.bitsOf(value) : 0;
  if (errorOccurred()) return false;
  // Converting the value may have shortened the array.
  if (<u64>index >= <u64>self.count) return raise(IndexError, "array assignment index out of range");
  if (!value) return spliceGrowable(self, <i32>index * self.itemSize, self.itemSize, 0);
  storeItemBits(self.addressAt(<i32>index), self.itemSize, bits);
  return true;
}

@slot(Slot.Concatenate)
function concatenateArrays(self: PyArray, other: Value): PyArray | null {
  if (!isTypedArray(other)) return raise(TypeError, `can only append array (not "${typeName(other)}") to array`);
  const right = cast<PyArray>(other);
  if (right.code != self.code) return raise(TypeError, "bad argument type for built-in operation");
  const joined = newTypedArray(self.code, <i64>self.length + right.length);
  if (!joined) return null;
  copyBytes(joined.data, self.data, self.length);
  copyBytes(joined.data + self.length, right.data, right.length);
  return joined;
}

@slot(Slot.InPlaceConcatenate)
function addToArray(self: PyArray, other: Value): Value {
  if (!isTypedArray(other)) return raise(TypeError, `can only extend array with array (not "${typeName(other)}")`);
  return appendTypedArray(self, cast<PyArray>(other)) ? self.value : 0;
}

@slot(Slot.Repeat)
function repeatArray(self: PyArray, count: Value): PyArray | null {
  const repeated = newTypedArray(self.code, repeatedSize(self.length, count));
  if (repeated && repeated.length) repeatRun(repeated.data, repeated.length, self.data, self.length);
  return repeated;
}

@slot(Slot.InPlaceRepeat)
function repeatArrayInPlace(self: PyArray, count: Value): Value {
  return repeatGrowable(self, count) ? self.value : 0;
}

@slot(Slot.Compare)
function compareArrays(self: PyArray, other: Value, slot: Slot): Owned {
  if (!isTypedArray(other)) return NotImplemented;
  const right = cast<PyArray>(other);
  if (slot == Slot.Equal || slot == Slot.NotEqual) {
    if (self.count != right.count) return boolValue(slot == Slot.NotEqual);
    if (self.code == right.code && !isFloatCode(self.code)) {
      return boolValue(equalBytes(self.data, right.data, self.length) == (slot == Slot.Equal));
    }
  }
  for (let index = 0; index < min(self.count, right.count); index++) {
    using first = self.itemAt(index);
    using second = first ? right.itemAt(index) : 0;
    const isEqual = second && spendFuel(1) ? equals(first, second) : -1;
    if (isEqual <= 0) return truthResult(isEqual < 0 ? -1 : compare(first, second, slot));
  }
  return boolValue(orderSatisfies(self.count - right.count, slot));
}

@slot(Slot.Repr)
function reprArray(self: PyArray): PyStr | null {
  const letter = latin1Character(self.code);
  if (!self.length) return `${self.type.name}('${letter}')`;
  using contents = self.holdsText ? valueOf(arrayToText(self)) : valueOf(arrayToList(self));
  return contents ? `${self.type.name}('${letter}', ${showRepr(contents)})` : null;
}

export const arrayIteratorType = defineType<PySequenceIterator>("array.arrayiterator", LayoutFlag.HoldsFirstWord);

@slot(Slot.Iterate)
function iterateArray(self: PyArray): PySequenceIterator | null {
  return newSequenceIterator(arrayIteratorType, self.value);
}

@slot(Slot.Next, arrayIteratorType)
function nextArrayItem(self: PySequenceIterator): Owned {
  const array = cast<PyArray>(self.sequence);
  if (!self.sequence || self.index >= <i64>array.count) return self.finish();
  self.index++;
  return array.itemAt(<i32>self.index - 1);
}

/** How to make a copy, for pickle. */
@method("__reduce__", arrayIteratorType)
function reduceArrayIterator(self: PySequenceIterator): PyTuple | null {
  return reduceSequenceIterator(self, emptyTuple.value);
}

/** Move to a position, for pickle. */
@method("__setstate__", arrayIteratorType)
function setArrayIteratorState(self: PySequenceIterator, state: IteratorPosition): void {
  if (self.sequence) self.index = max<i64>(min<i64>(state, cast<PyArray>(self.sequence).count), 0);
}
