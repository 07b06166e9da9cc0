// The operators of bytes and bytearray. Functions here and in the methods take either as `self`.

import { spendFuel } from "../../eval/fuel";
import { copyBytes, copyBytesInline } from "../../heap/bytes";
import { LayoutFlag, Owned, retain, Value } from "../../heap/references";
import { hasIndex, toIndexOr } from "../../object/conversions";
import { char, defineType, Hash } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, swallowError } from "../../object/errors";
import { orderSatisfies } from "../../object/operators";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  hasType,
  isSmallInt,
  MAX_SMALL_INT,
  NotImplemented,
  tagInt,
  typeName,
  typeOf,
  untagInt,
  valueOf,
} from "../../object/value";
import { acquireBytes, ByteView, isBytesLike, lockBytes } from "./buffer";
import { byteArrayFrom, bytearrayType, newByteArray, PyByteArray } from "./bytearray";
import { bytesFrom, bytesType, emptyBytes, isBytes, newBytes, PyBytes } from "./bytes";
import { copySelectedItems, repeatedSize } from "./growable";
import { Exception, IndexError, OverflowError, TypeError } from "../exceptions/hierarchy";
import { newSequenceIterator, PySequenceIterator } from "../sequence-iterator";
import { PySlice, sliceType, unpackSlice } from "../slice";
import { newBuilder, StringBuilder } from "../str/builder";
import { hashBytes } from "../str/hash";
import { writeEscape } from "../str/repr";
import { newString, PyStr } from "../str/string";
import { characterAt, copyRun, countEqualBytes, equalBytes, repeatRun } from "../text/characters";
import { findCharacter } from "../text/search";

@inline
export function byteDataOf(self: Value): usize {
  return isBytes(self) ? cast<PyBytes>(self).data : cast<PyByteArray>(self).data;
}

@inline
export function byteCountOf(self: Value): i32 {
  return cast<PyBytes>(self).length;
}

/** Unfilled bytes or an unfilled bytearray, whichever `model` is. */
@inline
export function newBytesLike(model: Value, length: i64): Owned {
  if (!isBytes(model)) return valueOf(newByteArray(length));
  return valueOf(length ? newBytes(length) : emptyBytes());
}

/** The part from `start` up to `end`, which must be in range. */
export function partOfBytes(self: Value, start: i32, end: i32): Owned {
  if (!isBytes(self)) return valueOf(byteArrayFrom(cast<PyByteArray>(self).data + start, end - start));
  if (end - start == byteCountOf(self) && hasType(self, bytesType)) return retain(self);
  return valueOf(bytesFrom(cast<PyBytes>(self).data + start, end - start));
}

@slot(Slot.Length, bytesType, bytearrayType)
function lengthOfBytes(self: PyBytes): Owned {
  return tagInt(self.length);
}

@slot(Slot.Hash)
function hashOfBytes(self: PyBytes): Hash {
  if (!self.hash) self.hash = hashBytes(self.data, self.length);
  return self.hash;
}

/** The position that a key names, or -1. The length is read after any `__index__` has run. */
export function locateByte(self: Value, key: Value): i32 {
  if (!hasIndex(key)) {
    const kind = isBytes(self) ? "byte" : "bytearray";
    return raise(TypeError, `${kind} indices must be integers or slices, not ${typeName(key)}`);
  }
  let index = toIndexOr(key, IndexError);
  if (errorOccurred()) return -1;
  if (index < 0) index += byteCountOf(self);
  if (<u64>index < <u64>byteCountOf(self)) return <i32>index;
  return raise(IndexError, isBytes(self) ? "index out of range" : "bytearray index out of range");
}

@slot(Slot.GetItem, bytesType, bytearrayType)
function getBytesItem(self: Value, key: Value): Owned {
  if (isSmallInt(key) && <u64>untagInt(key) < <u64>byteCountOf(self)) {
    return tagInt(load<u8>(byteDataOf(self) + <usize>untagInt(key)));
  }
  if (!hasType(key, sliceType)) {
    const index = locateByte(self, key);
    return index < 0 ? 0 : tagInt(load<u8>(byteDataOf(self) + index));
  }
  const bounds = unpackSlice(cast<PySlice>(key));
  if (!bounds) return 0;
  const count = bounds.fit(byteCountOf(self));
  if (bounds.step == 1) return partOfBytes(self, <i32>bounds.start, <i32>bounds.start + count);
  const result = newBytesLike(self, count);
  if (result) copySelectedItems(byteDataOf(result), byteDataOf(self), bounds, count, 1);
  return result;
}

function orderOfBytes(left: Value, right: usize, size: i32): i32 {
  const data = byteDataOf(left);
  const common = min(byteCountOf(left), size);
  const index = <i32>countEqualBytes(data, right, common);
  return index < common ? <i32>load<u8>(data + index) - <i32>load<u8>(right + index) : byteCountOf(left) - size;
}

@inline
export function bytesSatisfy(left: Value, right: usize, size: i32, slot: Slot): bool {
  if (slot != Slot.Equal && slot != Slot.NotEqual) return orderSatisfies(orderOfBytes(left, right, size), slot);
  return (byteCountOf(left) == size && equalBytes(byteDataOf(left), right, size)) == (slot == Slot.Equal);
}

@slot(Slot.Compare, bytesType, bytearrayType)
export function compareBytes(self: Value, other: Value, slot: Slot): Owned {
  if (isBytes(self) ? !isBytes(other) : !isBytesLike(other)) return NotImplemented;
  if (isBytes(other)) {
    return boolValue(bytesSatisfy(self, cast<PyBytes>(other).data, byteCountOf(other), slot));
  }
  if (hasType(other, bytearrayType)) {
    return boolValue(bytesSatisfy(self, cast<PyByteArray>(other).data, byteCountOf(other), slot));
  }
  using left = lockBytes(self);
  using right = acquireBytes(other);
  if (!right) return swallowError(Exception) ? NotImplemented : 0;
  return boolValue(bytesSatisfy(valueOf(left), right.data, right.length, slot));
}

/** The right operand of `+`. */
@inline
export function acquireAddend(self: Value, other: Value): ByteView | null {
  const view = acquireBytes(other);
  if (view || !errorMatches(Exception)) return view;
  return raise(TypeError, `can't concat ${typeName(other)} to ${typeName(self)}`);
}

@slot(Slot.Concatenate, bytesType, bytearrayType)
function concatenateBytes(self: Value, other: Value): Owned {
  using right = acquireAddend(self, other);
  if (!right) return 0;
  const length = byteCountOf(self);
  if (!right.length) return partOfBytes(self, 0, length);
  if (!length && isBytes(self) && hasType(other, bytesType)) return retain(other);
  const result = newBytesLike(self, <i64>length + right.length);
  if (!result) return 0;
  copyBytesInline(byteDataOf(result), byteDataOf(self), length);
  copyBytesInline(byteDataOf(result) + length, right.data, right.length);
  return result;
}

@slot(Slot.Repeat, bytesType, bytearrayType)
function repeatBytes(self: Value, count: Value): Owned {
  const length = byteCountOf(self);
  const total = repeatedSize(length, count);
  if (total == <i64>length) return partOfBytes(self, 0, length);
  if (total && isBytes(self) && untagInt(count) >= MAX_SMALL_INT)
    return raise(OverflowError, "repeated bytes are too long");
  const result = newBytesLike(self, total);
  if (result && total) repeatRun(byteDataOf(result), <usize>total, byteDataOf(self), length);
  return result;
}

export const bytesIteratorType = defineType<PySequenceIterator>("bytes_iterator", LayoutFlag.HoldsFirstWord);
export const bytearrayIteratorType = defineType<PySequenceIterator>("bytearray_iterator", LayoutFlag.HoldsFirstWord);

@slot(Slot.Iterate, bytesType, bytearrayType)
function iterateBytes(self: Value): PySequenceIterator | null {
  return newSequenceIterator(isBytes(self) ? bytesIteratorType : bytearrayIteratorType, self);
}

@slot(Slot.Next, bytesIteratorType, bytearrayIteratorType)
function nextByte(self: PySequenceIterator): Owned {
  const index = self.index;
  if (<u64>index >= <u64>byteCountOf(self.sequence)) return self.finish();
  self.index = index + 1;
  return tagInt(load<u8>(byteDataOf(self.sequence) + <usize>index));
}

const ESCAPED_AT_ONCE = 64;
const escapedPiece = memory.data(10 * ESCAPED_AT_ONCE, 8);

/** Adds characters as they stand inside an ASCII literal. A backslash goes before `quote`. */
export function addEscapedRun(output: StringBuilder, data: usize, length: i32, shift: i32, quote: u32): void {
  for (let start = 0; start < length; start += ESCAPED_AT_ONCE) {
    const end = min(start + ESCAPED_AT_ONCE, length);
    let target = escapedPiece;
    for (let index = start; index < end; index++) {
      const character = characterAt(data, shift, index);
      if (character - 0x20 < 0x5f) {
        store<u8>(target, char("\\"));
        target += (<usize>(character == quote)) | (<usize>(character == char("\\")));
        store<u8>(target++, character);
      } else if (character == 9 || character == 10 || character == 13) {
        store<u16>(target, char("\\") | ((character == 9 ? char("t") : character == 10 ? char("n") : char("r")) << 8));
        target += 2;
      } else {
        target = writeEscape(target, character);
      }
    }
    const count = <i32>(target - escapedPiece);
    if (!spendFuel(count >> 3)) output.fail();
    const text = output.reserve(count + length - end + 2, 0);
    if (!text) return;
    copyRun(text.data + (text.length << (<i32>text.shift)), text.shift, escapedPiece, 0, count);
    text.length += count;
  }
}

/** The literal for bytes that have nothing to escape, or else "". */
function plainLiteral(bytes: PyBytes): PyStr | null {
  for (let index = 0; index < bytes.length; index++) {
    const byte = bytes.at(index);
    if (byte - 0x20 >= 0x5f || byte == char("'") || byte == char("\\")) return "";
  }
  const text = newString(<i64>bytes.length + 3, 0);
  if (!text) return null;
  store<u16>(text.data, char("b") | (char("'") << 8));
  copyBytes(text.data + 2, bytes.data, bytes.length);
  store<u8>(text.data + 2 + bytes.length, char("'"));
  return text;
}

@slot(Slot.Repr, Slot.Str, bytesType, bytearrayType)
function reprBytes(self: Value): PyStr | null {
  const plain = isBytes(self) ? plainLiteral(cast<PyBytes>(self)) : "";
  if (!plain || plain.length) return plain;
  using view = lockBytes(self);
  const hasSingle = findCharacter(view.data, view.length, 0, char("'")) >= 0;
  const hasDouble = findCharacter(view.data, view.length, 0, char('"')) >= 0;
  const quote = hasSingle && !hasDouble ? char('"') : char("'");
  const output = newBuilder();
  if (!isBytes(self)) output.add(typeOf(self).name).add("(");
  output
    .add("b")
    .addCharacter(quote)
    .reserve(view.length + 2, 0);
  addEscapedRun(output, view.data, view.length, 0, isBytes(self) ? quote : char("'"));
  return output
    .addCharacter(quote)
    .add(isBytes(self) ? "" : ")")
    .finish();
}
