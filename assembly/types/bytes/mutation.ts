// The methods that change a bytearray.

import { chargeForScan } from "../../eval/limits";
import { Owned, retain, Value } from "../../heap/references";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { hasIndex, Index } from "../../object/conversions";
import { Deferred, Status, statusResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { Slot } from "../../object/slots";
import { cast, hasType, isSmallInt, tagInt, typeName, typeOf, untagInt } from "../../object/value";
import { ByteView, isBytesLike, lockBytes } from "./buffer";
import {
  appendToGrowable,
  byteArrayFrom,
  bytearrayType,
  extendGrowable,
  PyByteArray,
  resizeGrowable,
  spliceGrowable,
} from "./bytearray";
import { bytesFrom } from "./bytes";
import { startBytesOfIterable, toByteValue } from "./construct";
import { assignGrowableSlice, repeatGrowable, reverseItemsAt } from "./growable";
import { acquireAddend, locateByte } from "./sequence";
import { IndexError, TypeError, ValueError } from "../exceptions/hierarchy";
import { acquireAnyBytes } from "../memoryview/subscript";
import { lengthHint } from "../sequences/stepping";
import { clampPosition, PySlice, sliceType, unpackSlice } from "../slice";
import { isStr, PyStr } from "../str/string";
import { findCharacter } from "../text/search";

/** The bytes of `other`, copied if they are the very object that is about to change. */
function acquireDistinct(self: PyByteArray, other: Value): ByteView | null {
  if (other != self.value) return acquireAnyBytes(other);
  using copy = bytesFrom(self.data, self.length);
  return copy ? lockBytes(copy.value) : null;
}

function assignByteSlice(self: PyByteArray, slice: PySlice, value: Value): Status {
  using source = !value || isBytesLike(value) ? retain(value) : bytesForSlice(value);
  using view = source ? acquireDistinct(self, source) : null;
  if (value && !view) return false;
  const bounds = unpackSlice(slice);
  if (!bounds) return false;
  if (!view) return assignGrowableSlice(self, bounds, 0, 0, 1);
  const overlaps = view.data < self.data + self.length && self.data < view.data + view.length;
  if (!overlaps) return assignGrowableSlice(self, bounds, view.data, view.length, 1);
  using copy = bytesFrom(view.data, view.length);
  return copy != null && assignGrowableSlice(self, bounds, copy!.data, copy!.length, 1);
}

function bytesForSlice(value: Value): Owned {
  if (isStr(value) || hasIndex(value) || typeOf(value).slot(Slot.ToFloat)) {
    return raise(TypeError, "can assign only bytes, buffers, or iterables of ints in range(0, 256)");
  }
  return call(bytearrayType.value, value);
}

@slot(Slot.SetItem)
function setByteArrayItem(self: PyByteArray, key: Value, value: Value): Status {
  if (isSmallInt(key) && <u64>untagInt(key) < <u64>self.length && (value & ~0x1fe) == 1) {
    store<u8>(self.data + <usize>untagInt(key), untagInt(value));
    return true;
  }
  if (hasType(key, sliceType)) return assignByteSlice(self, cast<PySlice>(key), value);
  const byte = value && hasIndex(key) ? toByteValue(value) : 0;
  const index = byte < 0 ? -1 : locateByte(self.value, key);
  if (index < 0) return false;
  if (!value) return spliceGrowable(self, index, 1, 0);
  store<u8>(self.data + index, byte);
  return true;
}

function appendBuffer(self: PyByteArray, other: Value): Status {
  using view = acquireDistinct(self, other);
  return view != null && appendToGrowable(self, view!.data, view!.length);
}

@slot(Slot.InPlaceConcatenate)
function addToByteArray(self: PyByteArray, other: Value): Value {
  if (other == self.value) return appendBuffer(self, other) ? other : 0;
  using view = acquireAddend(self.value, other);
  return view && appendToGrowable(self, view.data, view.length) ? self.value : 0;
}

@slot(Slot.InPlaceRepeat)
function repeatByteArray(self: PyByteArray, count: Value): Value {
  return repeatGrowable(self, count) ? self.value : 0;
}

/** Add one byte at the end. */
@method("append")
export function appendToByteArray(self: PyByteArray, item: Value): Status {
  const byte = toByteValue(item);
  const address = byte < 0 ? 0 : extendGrowable(self, 1);
  if (address) store<u8>(address, byte);
  return address != 0;
}

/** Add the bytes of a buffer, or of an iterable of integers, at the end. */
@method("extend")
function extendByteArray(self: PyByteArray, iterableOfInts: Value): Deferred {
  if (isBytesLike(iterableOfInts)) return statusResult(appendBuffer(self, iterableOfInts));
  if (!isIterable(iterableOfInts)) return raise(TypeError, `can't extend bytearray with ${typeName(iterableOfInts)}`);
  if (isStr(iterableOfInts) && cast<PyStr>(iterableOfInts).length) {
    return raise(TypeError, "expected iterable of integers; got: 'str'");
  }
  if (lengthHint(iterableOfInts, 0) < 0) return 0;
  using bytes = wait(startBytesOfIterable(iterableOfInts, "byte must be in range(0, 256)"));
  return bytes ? statusResult(appendBuffer(self, bytes)) : 0;
}

/** Put a byte before the one at `index`. */
@method("insert")
function insertByte(self: PyByteArray, index: Index, item: Value): Status {
  const byte = toByteValue(item);
  const position = <i32>clampPosition(index, self.length, 0, self.length);
  if (byte < 0 || !spliceGrowable(self, position, 0, 1)) return false;
  store<u8>(self.data + position, byte);
  return true;
}

/** Remove the byte at `index` and give it. */
@method("pop")
function popByte(self: PyByteArray, index: Index = -1): Owned {
  if (!self.length) return raise(IndexError, "pop from empty bytearray");
  if (index < 0) index += self.length;
  if (<u64>index >= <u64>self.length) return raise(IndexError, "pop index out of range");
  const byte = load<u8>(self.data + <usize>index);
  return spliceGrowable(self, <i32>index, 1, 0) ? tagInt(byte) : 0;
}

/** Remove the first byte that has this value. */
@method("remove")
function removeByte(self: PyByteArray, value: Value): Status {
  const byte = toByteValue(value);
  if (byte < 0) return false;
  const index = findCharacter(self.data, self.length, 0, byte);
  if (index >= 0) return spliceGrowable(self, index, 1, 0);
  return raise(ValueError, "value not found in bytearray");
}

/** Remove all the bytes. */
@method("clear")
function clearByteArray(self: PyByteArray): Status {
  return resizeGrowable(self, 0);
}

/** Give a new bytearray with the same contents. */
@method("copy")
function copyByteArray(self: PyByteArray): PyByteArray | null {
  return byteArrayFrom(self.data, self.length);
}

/** Reverse the order of the bytes, in place. */
@method("reverse")
function reverseByteArray(self: PyByteArray): void {
  chargeForScan(self.length);
  reverseItemsAt(self.data, self.length, 1);
}

/** Give the number of bytes that are set aside for the contents. */
@method("__alloc__")
function allocationOfByteArray(self: PyByteArray): i32 {
  // Callers expect room for a terminator to be counted.
  return self.allocation ? <i32>(self.data - self.allocation) + self.capacity + 1 : 0;
}

/** Give the size in memory. */
@method("__sizeof__")
function sizeOfByteArray(self: PyByteArray): i32 {
  return <i32>self.type.basicSize + allocationOfByteArray(self);
}
