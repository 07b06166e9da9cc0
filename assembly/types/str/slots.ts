// A string as a sequence and as a value.

import { startDecode } from "../../codecs/registry";
import { chargeForScan } from "../../eval/limits";
import { copyBytes } from "../../heap/bytes";
import { LayoutFlag, Owned, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { hasIndex, toIndexOr } from "../../object/conversions";
import { Deferred, defineType, Hash, showType } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { orderSatisfies } from "../../object/operators";
import { startStr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { boolValue, cast, hasType, MISSING, NotImplemented, typeName, untagInt, valueOf } from "../../object/value";
import { IndexError, OverflowError, TypeError } from "../exceptions/hierarchy";
import { newSequenceIterator, PySequenceIterator } from "../sequence-iterator";
import { PySlice, sliceType, unpackSlice } from "../slice";
import { narrowString } from "./methods";
import {
  characterString,
  compareStrings,
  concatenateStrings,
  equalStrings,
  exactString,
  hashString,
  isStr,
  latin1Character,
  newString,
  PyStr,
  strType,
  substring,
} from "./string";
import { copyEvery, repeatRun } from "../text/characters";
import { findRun } from "../text/search";
import { PyTuple, tupleOf } from "../tuple/tuple";

export const asciiIteratorType = defineType<PySequenceIterator>("str_ascii_iterator", LayoutFlag.HoldsFirstWord);
export const strIteratorType = defineType<PySequenceIterator>("str_iterator", LayoutFlag.HoldsFirstWord);

@slot(Slot.Length)
function countCharacters(self: PyStr): i32 {
  return self.length;
}

@slot(Slot.Hash)
function hashText(self: PyStr): Hash {
  return hashString(self);
}

@slot(Slot.Str)
function toExact(self: PyStr): PyStr | null {
  return exactString(self);
}

@slot(Slot.Compare)
@inline
export function compareText(self: PyStr, other: Value, slot: Slot): Owned {
  if (!isStr(other)) return NotImplemented;
  const text = cast<PyStr>(other);
  if (slot == Slot.Equal || slot == Slot.NotEqual) return boolValue(equalStrings(self, text) == (slot == Slot.Equal));
  return boolValue(orderSatisfies(compareStrings(self, text), slot));
}

@slot(Slot.Concatenate)
function concatenate(self: PyStr, other: Value): PyStr | null {
  if (isStr(other)) return concatenateStrings(self, cast<PyStr>(other));
  return raise(TypeError, `can only concatenate str (not "${typeName(other)}") to str`);
}

@slot(Slot.Repeat)
function repeat(self: PyStr, count: Value): PyStr | null {
  const times = untagInt(count);
  if (times <= 0 || !self.length) return "";
  if (times == 1) return exactString(self);
  if (times > i32.MAX_VALUE && times > i64.MAX_VALUE / self.length) {
    return raise(OverflowError, "repeated string is too long");
  }
  const repeated = newString(times * self.length, self.widest);
  if (repeated) repeatRun(repeated.data, repeated.byteLength, self.data, self.byteLength);
  return repeated;
}

@slot(Slot.Contains)
export function containsText(self: PyStr, item: Value): bool {
  if (!isStr(item)) return raise(TypeError, `'in <string>' requires string as left operand, not ${typeName(item)}`);
  const part = cast<PyStr>(item);
  const found = findRun(self.data, self.length, self.shift, part.data, part.length, part.shift);
  chargeForScan(found < 0 ? self.length : found);
  return found >= 0;
}

function steppedSlice(text: PyStr, start: i32, step: i32, count: i32): PyStr | null {
  const part = newString(count, text.widest);
  if (!part) return null;
  const shift = <i32>text.shift;
  copyEvery(part.data, text.data + (start << shift), step << shift, count, shift);
  return text.isAscii ? part : narrowString(part);
}

@slot(Slot.GetItem)
function subscript(self: PyStr, key: Value): PyStr | null {
  if (hasType(key, sliceType)) {
    const bounds = unpackSlice(cast<PySlice>(key));
    if (!bounds) return null;
    const count = bounds.fit(self.length);
    const start = <i32>bounds.start;
    if (bounds.step == 1 || count <= 1) return substring(self, start, start + count);
    return steppedSlice(self, start, <i32>bounds.step, count);
  }
  if (!hasIndex(key)) return raise(TypeError, `string indices must be integers, not '${typeName(key)}'`);
  let index = toIndexOr(key, IndexError);
  if (errorOccurred()) return null;
  if (index < 0) index += self.length;
  if (<u64>index >= <u64>self.length) return raise(IndexError, "string index out of range");
  return characterString(self.at(<i32>index));
}

@slot(Slot.Iterate)
function iterateText(self: PyStr): PySequenceIterator | null {
  return newSequenceIterator(self.isAscii ? asciiIteratorType : strIteratorType, self.value);
}

@slot(Slot.Next, asciiIteratorType, strIteratorType)
function nextCharacter(self: PySequenceIterator): Owned {
  const text = cast<PyStr>(self.sequence);
  const index = self.index;
  if (!self.sequence || index >= <i64>text.length) return self.finish();
  self.index = index + 1;
  return valueOf(text.shift ? characterString(text.at(<i32>index)) : latin1Character(load<u8>(text.data + <i32>index)));
}

/** The same text as an instance of a subclass. */
function copyAs(type: PyType, text: PyStr): PyStr | null {
  const copy = newInstance<PyStr>(type, text.byteLength);
  if (!copy) return null;
  copy.length = text.length;
  copy.shift = text.shift;
  copy.isAscii = text.isAscii;
  copyBytes(copy.data, text.data, text.byteLength);
  return copy;
}

function startDecodeObject(object: Value, encoding: Value, errors: Value): Deferred {
  return startDecode(object, encoding ? cast<PyStr>(encoding) : "utf-8", errors ? cast<PyStr>(errors) : "strict");
}

@slot(Slot.Construct, strType)
@keywords
function construct(
  type: PyType,
  object: Value = MISSING,
  encoding: Value = MISSING,
  errors: Value = MISSING,
): Deferred {
  if (encoding && !isStr(encoding)) {
    return raise(TypeError, `str() argument 'encoding' must be str, not ${showType(encoding)}`);
  }
  if (errors && !isStr(errors)) return raise(TypeError, `str() argument 'errors' must be str, not ${showType(errors)}`);
  using text = wait(
    !object ? "".value : encoding | errors ? startDecodeObject(object, encoding, errors) : startStr(object),
  );
  if (!text || type == strType) return text;
  return valueOf(copyAs(type, cast<PyStr>(text)));
}

@method("__getnewargs__")
function getNewArguments(self: PyStr): PyTuple | null {
  using text = newString(self.length, self.widest);
  if (!text) return null;
  copyBytes(text.data, self.data, self.byteLength);
  return tupleOf(text.value);
}

/** The size of the string in memory, in bytes. */
@method("__sizeof__")
function sizeOf(self: PyStr): i64 {
  // As 64-bit CPython counts it: a larger header for text beyond ASCII, and a terminator.
  const header = <i64>self.type.basicSize + (self.isAscii ? 16 : 32);
  return header + ((<i64>self.length + 1) << (<i64>self.shift));
}
