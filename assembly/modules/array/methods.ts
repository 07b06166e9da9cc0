import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { copyBytes } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { isTypedArray, newTypedArray, PyArray } from "./array";
import { startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { ClampedIndex, Index } from "../../object/conversions";
import { Deferred, Status, statusResult } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { equals } from "../../object/operators";
import { Slot } from "../../object/slots";
import { ABSENT, cast, MAX_SMALL_INT, None, tagInt, valueOf } from "../../object/value";
import { acquireBytes, exportMemory, releaseBuffer } from "../../types/bytes/buffer";
import { appendToGrowable, extendGrowable, resizeGrowable, spliceGrowable } from "../../types/bytes/bytearray";
import { bytesFrom, isBytes, PyBytes } from "../../types/bytes/bytes";
import { reverseItemsAt } from "../../types/bytes/growable";
import { byteCountOf } from "../../types/bytes/sequence";
import { EOFError, IndexError, RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isList, itemCountOf, itemsOf, newList, PyList } from "../../types/list/list";
import { storeItemBits } from "../../types/memoryview/items";
import { memoryviewType, PyMemoryView } from "../../types/memoryview/memoryview";
import { clampPosition } from "../../types/slice";
import { newBuilder } from "../../types/str/builder";
import { latin1Character, PyStr } from "../../types/str/string";
import { copyRun } from "../../types/text/characters";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The letter that names the type of the items. */
@getter("typecode")
function typeCodeOf(self: PyArray): Value {
  return latin1Character(self.code).value;
}

/** Give a memoryview of the items. */
@method("__buffer__")
function exportArray(self: PyArray, _flags: i32): PyMemoryView | null {
  return exportMemory(self.value, self.holdsText ? "w" : latin1Character(self.code), self.itemSize);
}

/** Release a memoryview that `__buffer__` gave. */
@method("__release_buffer__")
function releaseArrayBuffer(self: PyArray, buffer: Value): Status {
  return releaseBuffer(self.value, buffer);
}

/** Give a new array with the same items. */
@method("__copy__")
export function copyTypedArray(self: PyArray): PyArray | null {
  const copy = newTypedArray(self.code, self.length);
  if (copy) copyBytes(copy.data, self.data, self.length);
  return copy;
}

/** Give a new array with the same items. */
@method("__deepcopy__")
function deepCopyArray(self: PyArray, _memo: Value): PyArray | null {
  return copyTypedArray(self);
}

/** Give the size in memory. */
@method("__sizeof__")
function sizeOfArray(self: PyArray): i32 {
  return <i32>self.type.basicSize + self.capacity;
}

/** Add an item at the end. */
@method("append")
function appendToTypedArray(self: PyArray, v: Value): Status {
  const bits = self.bitsOf(v);
  const address = errorOccurred() ? <usize>0 : extendGrowable(self, self.itemSize);
  if (address) storeItemBits(address, self.itemSize, bits);
  return address != 0;
}

export function appendTypedArray(self: PyArray, other: PyArray): Status {
  if (other.code != self.code) return raise(TypeError, "can only extend with array of same kind");
  const size = other.length;
  const address = extendGrowable(self, size);
  copyBytes(address, other.data, errorOccurred() ? 0 : size);
  return !errorOccurred();
}

export function startAppendEach(self: PyArray, iterable: Value): Deferred {
  using iterator = wait(startIterate(iterable));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) return None;
    if (!item || !appendToTypedArray(self, item)) break;
  }
  return 0;
}

/** Add the items of an iterable, or of an array of the same type, at the end. */
@method("extend")
export function startExtendArray(self: PyArray, bb: Value): Deferred {
  return isTypedArray(bb) ? statusResult(appendTypedArray(self, cast<PyArray>(bb))) : startAppendEach(self, bb);
}

/** Put an item before the one at `i`. */
@method("insert")
function insertInArray(self: PyArray, i: Index, v: Value): Status {
  const bits = self.bitsOf(v);
  const position = <i32>clampPosition(i, self.count, 0, self.count);
  if (errorOccurred() || !spliceGrowable(self, position * self.itemSize, 0, self.itemSize)) return false;
  storeItemBits(self.addressAt(position), self.itemSize, bits);
  return true;
}

function removeArrayItem(self: PyArray, index: i32): Status {
  return index >= self.count || spliceGrowable(self, index * self.itemSize, self.itemSize, 0);
}

/** Remove the item at `i` and give it. */
@method("pop")
function popFromArray(self: PyArray, i: Index = -1): Owned {
  if (!self.length) return raise(IndexError, "pop from empty array");
  if (i < 0) i += self.count;
  if (<u64>i >= <u64>self.count) return raise(IndexError, "pop index out of range");
  using item = self.itemAt(<i32>i);
  if (!item || !removeArrayItem(self, <i32>i)) return 0;
  return item;
}

/** The first position of a value, or -1, which may mean a failure. */
function findInArray(self: PyArray, value: Value, start: i64, stop: i64): i32 {
  for (let index = start; index < min<i64>(stop, self.count); index++) {
    using item = self.itemAt(<i32>index);
    const isEqual = item && spendFuel(1) ? equals(item, value) : -1;
    if (isEqual) return isEqual < 0 ? -1 : <i32>index;
  }
  return -1;
}

@slot(Slot.Contains)
function arrayContains(self: PyArray, value: Value): bool {
  return findInArray(self, value, 0, i64.MAX_VALUE) >= 0;
}

/** Give the position of the first item that equals a value. */
@method("index")
function indexInArray(self: PyArray, v: Value, start: ClampedIndex = 0, stop: ClampedIndex = i64.MAX_VALUE): i32 {
  const index = findInArray(
    self,
    v,
    clampPosition(start, self.count, 0, self.count),
    stop < 0 ? stop + self.count : stop,
  );
  if (index < 0 && !errorOccurred()) return raise(ValueError, "array.index(x): x not in array");
  return index;
}

/** Remove the first item that equals a value. */
@method("remove")
function removeFromArray(self: PyArray, v: Value): Status {
  const index = findInArray(self, v, 0, i64.MAX_VALUE);
  if (index < 0 && !errorOccurred()) return raise(ValueError, "array.remove(x): x not in array");
  return index >= 0 && removeArrayItem(self, index);
}

/** Count the items that equal a value. */
@method("count")
function countInArray(self: PyArray, v: Value): i32 {
  let count = 0;
  for (let index = -1; (index = findInArray(self, v, index + 1, i64.MAX_VALUE)) >= 0;) count++;
  return errorOccurred() ? -1 : count;
}

/** Remove all the items. */
@method("clear")
function clearArray(self: PyArray): Status {
  return resizeGrowable(self, 0);
}

/** Reverse the order of the items, in place. */
@method("reverse")
function reverseArray(self: PyArray): void {
  chargeForScan(self.length);
  reverseItemsAt(self.data, self.length, self.itemSize);
}

/** Reverse the order of the bytes within each item. */
@method("byteswap")
export function swapArrayBytes(self: PyArray): void {
  chargeForScan(self.length);
  for (let index = 0; index < self.count; index++) reverseItemsAt(self.addressAt(index), self.itemSize, 1);
}

/** Give the address of the items, and how many there are. */
@method
function bufferInfo(self: PyArray): PyTuple | null {
  return tupleOf(tagInt(self.length ? self.data : 0), tagInt(self.count));
}

/** Add items at the end from their machine form. */
@method("frombytes")
export function extendArrayFromBytes(self: PyArray, buffer: Value): Status {
  using view = acquireBytes(buffer);
  if (!view) return false;
  if (view.type == memoryviewType && changetype<PyMemoryView>(view).itemSize != 1) {
    return raise(TypeError, "a bytes-like object is required");
  }
  if (view.length % self.itemSize) return raise(ValueError, "bytes length not a multiple of item size");
  return appendToGrowable(self, view.data, view.length);
}

/** Give the items in their machine form. */
@method("tobytes")
function arrayToBytes(self: PyArray): PyBytes | null {
  return bytesFrom(self.data, self.length);
}

/** Read `n` items from a binary file, and add them at the end. */
@method
function fromfile(self: PyArray, f: Value, n: Index): Deferred {
  if (n < 0) return raise(ValueError, "negative count");
  if (n > MAX_SMALL_INT / self.itemSize) return raiseMemoryError();
  using bytes = wait(startCallMethod(f, "read", tagInt(n * self.itemSize)));
  if (!bytes) return 0;
  if (!isBytes(bytes)) return raise(TypeError, "read() didn't return bytes");
  if (!extendArrayFromBytes(self, bytes)) return 0;
  return <i64>byteCountOf(bytes) == n * self.itemSize ? None : raise(EOFError, "read() didn't return enough bytes");
}

const FILE_BLOCK_SIZE = 65536;

/** Write the items to a binary file. */
@method
function tofile(self: PyArray, f: Value): Deferred {
  const total: i32 = self.length;
  for (let start = 0; start < min(total, self.length); start += FILE_BLOCK_SIZE) {
    using block: PyBytes | null = bytesFrom(self.data + start, min(self.length - start, FILE_BLOCK_SIZE));
    if (!block) return 0;
    using written = wait(startCallMethod(f, "write", valueOf(block)));
    if (!written) return 0;
  }
  return None;
}

/** Add the items of a list at the end: all of them, or none if one does not fit. */
@method
function fromlist(self: PyArray, list: Value): Status {
  if (!isList(list)) return raise(TypeError, "arg must be list");
  using added = newTypedArray(self.code);
  if (!added) return false;
  const count = itemCountOf(list);
  for (let index = 0; index < count; index++) {
    using item = retain(itemsOf(list)[index]);
    if (!appendToTypedArray(added, item)) return false;
    if (itemCountOf(list) != count) return raise(RuntimeError, "list changed size during iteration");
  }
  return appendTypedArray(self, added);
}

/** Give the items as a list. */
@method("tolist")
export function arrayToList(self: PyArray): PyList | null {
  const count = self.count;
  using list = newList(count);
  for (let index = 0; list && index < count; list.length = ++index) {
    const item = self.itemAt(index);
    if (!item) return null;
    list.items[index] = item;
  }
  return list;
}

/** Add the characters of a string at the end. */
@method("fromunicode")
export function extendArrayFromText(self: PyArray, ustr: PyStr): Status {
  if (!self.holdsText) return raise(ValueError, "fromunicode() may only be called on unicode type arrays ('u' or 'w')");
  const start = self.length;
  if (!resizeGrowable(self, <i64>ustr.length * 4 + start)) return false;
  copyRun(self.data + start, 2, ustr.data, ustr.shift, ustr.length);
  return true;
}

/** Give the characters as a string. */
@method("tounicode")
export function arrayToText(self: PyArray): PyStr | null {
  if (!self.holdsText) return raise(ValueError, "tounicode() may only be called on unicode type arrays ('u' or 'w')");
  using text = newBuilder();
  for (let index = 0; index < self.count; index++) {
    const character = self.characterAt(index);
    if (character < 0) return null;
    text.addCharacter(character);
  }
  return text.take();
}
