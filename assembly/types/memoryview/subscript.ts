// Reading and writing the items of a memoryview.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { copyBytes, moveBytes } from "../../heap/bytes";
import { LayoutFlag, Owned, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { ClampedIndex, hasIndex, toIndexOr } from "../../object/conversions";
import { char, defineType, Status, Truth } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, swallowError } from "../../object/errors";
import { compare, equals } from "../../object/operators";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  Ellipsis,
  hasType,
  isSmallInt,
  NotImplemented,
  tagInt,
  untagInt,
  valueOf,
} from "../../object/value";
import { BufferFlag, ByteView, isBytesLike, lockBytes, requestBuffer } from "../bytes/buffer";
import { bytearrayType } from "../bytes/bytearray";
import { bytesFrom, bytesType, newBytes, PyBytes } from "../bytes/bytes";
import {
  Exception,
  IndexError,
  NotImplementedError,
  OverflowError,
  TypeError,
  ValueError,
} from "../exceptions/hierarchy";
import { itemCountOf, listAppendOwned, newList } from "../list/list";
import { isFloatCode, loadMachineItem, storeItemBits, toItemBits } from "./items";
import { copyMemoryView, memoryviewType, newMemoryView, PyMemoryView } from "./memoryview";
import { newSequenceIterator, PySequenceIterator } from "../sequence-iterator";
import { clampPosition, PySlice, sliceType, unpackSlice } from "../slice";
import { latin1Character } from "../str/string";
import { equalBytes } from "../text/characters";
import { emptyTuple, isTuple, PyTuple } from "../tuple/tuple";

function copyDimension(
  view: PyMemoryView,
  dimension: i32,
  address: usize,
  packed: usize,
  step: i32,
  isColumns: bool,
): void {
  const extent = view.extent(dimension);
  const here = isColumns ? step : step / extent;
  for (let index = 0; index < extent; index++, address += view.stride(dimension), packed += here) {
    if (dimension + 1 == view.dimensions) copyBytes(packed, address, view.itemSize);
    else copyDimension(view, dimension + 1, address, packed, isColumns ? step * extent : here, isColumns);
  }
}

/** A view's items side by side, by rows or by columns. */
export function bytesOfView(view: PyMemoryView, byColumns: bool = false): PyBytes | null {
  if (!view.length || view.isContiguous(byColumns)) return bytesFrom(view.data, view.length);
  const bytes = newBytes(view.length);
  if (bytes) copyDimension(view, 0, view.data, bytes.data, byColumns ? view.itemSize : view.length, byColumns);
  return bytes;
}

/** Like `acquireBytes`, but it makes a copy of a view that is not contiguous. */
export function acquireAnyBytes(value: Value): ByteView | null {
  if (hasType(value, bytesType) || hasType(value, bytearrayType)) return lockBytes(value);
  using view = hasType(value, memoryviewType)
    ? retain(cast<PyMemoryView>(value))
    : requestBuffer(value, BufferFlag.FullReadOnly);
  if (!view || !view.check()) return null;
  if (view.isContiguous(false)) return lockBytes(view.value);
  using copy = bytesOfView(view);
  return copy ? lockBytes(copy.value) : null;
}

/** Moves an address along one dimension. */
function stepToIndex(view: PyMemoryView, address: usize, dimension: i32, key: Value): usize {
  let index = isSmallInt(key) ? untagInt(key) : toIndexOr(key, IndexError);
  if (errorOccurred() || !view.check()) return 0;
  if (index < 0) index += view.extent(dimension);
  if (<u64>index >= <u64>view.extent(dimension)) {
    return raise(IndexError, `index out of bounds on dimension ${dimension + 1}`);
  }
  return address + <i32>index * view.stride(dimension);
}

/** The address of the one item that a key names. */
function locateItem(view: PyMemoryView, key: Value, isStore: bool): usize {
  if (!view.dimensions) {
    if ((isTuple(key) && !itemCountOf(key)) || key == Ellipsis) return view.data;
    return raise(TypeError, "invalid indexing of 0-dim memory");
  }
  if (hasIndex(key)) {
    if (view.dimensions == 1) return stepToIndex(view, view.data, 0, key);
    return raise(NotImplementedError, `${isStore ? "" : "multi-dimensional "}sub-views are not implemented`);
  }
  const keys = isTuple(key) ? cast<PyTuple>(key) : emptyTuple;
  let indexCount = 0;
  let sliceCount = 0;
  for (let index = 0; index < keys.length; index++) {
    indexCount += <i32>hasIndex(keys.items[index]);
    sliceCount += <i32>hasType(keys.items[index], sliceType);
  }
  if (hasType(key, sliceType) || (sliceCount && sliceCount == keys.length)) {
    if (!isStore) return raise(NotImplementedError, "multi-dimensional slicing is not implemented");
    return raise(NotImplementedError, "memoryview slice assignments are currently restricted to ndim = 1");
  }
  if (!isTuple(key) || indexCount != keys.length) return raise(TypeError, "memoryview: invalid slice key");
  if (indexCount < view.dimensions) return raise(NotImplementedError, "sub-views are not implemented");
  if (indexCount > view.dimensions) {
    return raise(TypeError, `cannot index ${view.dimensions}-dimension view with ${indexCount}-element tuple`);
  }
  let address = view.data;
  for (let index = 0; index < indexCount; index++) {
    address = stepToIndex(view, address, index, keys.items[index]);
    if (!address) break;
  }
  return address;
}

function sliceView(source: PyMemoryView, slice: PySlice): PyMemoryView | null {
  using view = copyMemoryView(source, source.exporter);
  const bounds = view ? unpackSlice(slice) : null;
  if (!view || !bounds) return null;
  const extent = view.extent(0);
  const count = bounds.fit(extent);
  if (count) view.data += <i32>bounds.start * view.stride(0);
  if (extent) view.length = (view.length / extent) * count;
  view.setDimension(0, count, <i32>bounds.step * view.stride(0));
  return view;
}

@slot(Slot.GetItem)
function getViewItem(self: PyMemoryView, key: Value): Owned {
  if (!self.check()) return 0;
  if (self.dimensions == 1 && isSmallInt(key) && <u64>untagInt(key) < <u64>self.extent(0)) {
    return loadMachineItem(self.code, self.data + <i32>untagInt(key) * self.stride(0));
  }
  if (self.dimensions && hasType(key, sliceType)) return valueOf(sliceView(self, cast<PySlice>(key)));
  if (!self.dimensions && key == Ellipsis) return retain(self.value);
  const address = locateItem(self, key, false);
  return address ? loadMachineItem(self.code, address) : 0;
}

/** A memoryview itself, or a new view of any other exporter. */
function viewOf(value: Value): PyMemoryView | null {
  if (hasType(value, memoryviewType)) return retain(cast<PyMemoryView>(value));
  return isBytesLike(value) ? newMemoryView(value) : requestBuffer(value, BufferFlag.FullReadOnly);
}

function assignViewSlice(self: PyMemoryView, slice: PySlice, value: Value): Status {
  using target = sliceView(self, slice);
  if (!target) return false;
  using source = viewOf(value);
  if (!source || !source.check() || !self.check()) return false;
  if (source.code != target.code || source.dimensions != 1 || source.extent(0) != target.extent(0)) {
    return raise(ValueError, "memoryview assignment: lvalue and rvalue have different structures");
  }
  if (source.isContiguous(false) && target.isContiguous(false)) {
    moveBytes(target.data, source.data, source.length);
    return true;
  }
  using copy = bytesOfView(source);
  if (!copy) return false;
  copyStrided(target.data, target.stride(0), copy.data, target.itemSize, target.extent(0), target.itemSize);
  return true;
}

/** Copies `count` items of `size` bytes between ranges that do not overlap. */
export function copyStrided(
  target: usize,
  targetStep: i32,
  source: usize,
  sourceStep: i32,
  count: i32,
  size: i32,
): void {
  chargeForScan(count);
  if (size == 1)
    for (; count > 0; count--, target += targetStep, source += sourceStep) store<u8>(target, load<u8>(source));
  for (; count > 0; count--, target += targetStep, source += sourceStep) copyBytes(target, source, size);
}

@slot(Slot.SetItem)
function setViewItem(self: PyMemoryView, key: Value, value: Value): Status {
  if (!self.check()) return false;
  if (self.isReadOnly) return raise(TypeError, "cannot modify read-only memory");
  if (!value) return raise(TypeError, "cannot delete memory");
  if (self.dimensions == 1 && hasType(key, sliceType)) return assignViewSlice(self, cast<PySlice>(key), value);
  const address = locateItem(self, key, true);
  if (!address) return false;
  if (self.code == char("w")) return raise(NotImplementedError, "memoryview: format w not supported");
  const bits = toItemBits(self.code, self.itemSize, value);
  if (errorOccurred()) {
    const letter = latin1Character(self.code);
    if (errorMatches(TypeError)) return raise(TypeError, `memoryview: invalid type for format '${letter}'`);
    if (!errorMatches(OverflowError) && !errorMatches(ValueError)) return false;
    return raise(ValueError, `memoryview: invalid value for format '${letter}'`);
  }
  if (!self.check()) return false;
  storeItemBits(address, self.itemSize, bits);
  return true;
}

@slot(Slot.Length)
function viewLength(self: PyMemoryView): i32 {
  if (!self.check()) return -1;
  if (!self.dimensions) return raise(TypeError, "0-dim memory has no length");
  return self.extent(0);
}

export const memoryIteratorType = defineType<PySequenceIterator>("memory_iterator", LayoutFlag.HoldsFirstWord);

@slot(Slot.Iterate)
function iterateView(self: PyMemoryView): PySequenceIterator | null {
  if (!self.check()) return null;
  if (!self.dimensions) return raise(TypeError, "invalid indexing of 0-dim memory");
  if (self.dimensions > 1) return raise(NotImplementedError, "multi-dimensional sub-views are not implemented");
  return newSequenceIterator(memoryIteratorType, self.value);
}

@slot(Slot.Next, memoryIteratorType)
function nextViewItem(self: PySequenceIterator): Owned {
  if (!self.sequence || self.index >= <i64>cast<PyMemoryView>(self.sequence).extent(0)) return self.finish();
  self.index++;
  return getViewItem(cast<PyMemoryView>(self.sequence), tagInt(self.index - 1));
}

function listDimension(view: PyMemoryView, dimension: i32, address: usize): Owned {
  if (dimension == view.dimensions) return loadMachineItem(view.code, address);
  using list = newList(view.extent(dimension));
  if (!list) return 0;
  const isLast = dimension + 1 == view.dimensions;
  const code = view.code;
  const stride = view.stride(dimension);
  for (let left = view.extent(dimension); left > 0; left--, address += stride) {
    let item = tagInt(load<u8>(address));
    if (!isLast) item = listDimension(view, dimension + 1, address);
    else if (code != char("B")) item = loadMachineItem(code, address);
    if (!listAppendOwned(list, item)) return 0;
  }
  return list.value;
}

/** Give the items as a list, with a level of nesting for each dimension. */
@method
function tolist(self: PyMemoryView): Owned {
  return self.check() ? listDimension(self, 0, self.data) : 0;
}

function viewItemEquals(self: PyMemoryView, index: i64, value: Value): Truth {
  using item = getViewItem(self, tagInt(index));
  return item && spendFuel(1) ? equals(item, value) : -1;
}

/** Count the items that equal a value. */
@method("count")
function countInView(self: PyMemoryView, value: Value): i32 {
  if (!succeeded(valueOf(iterateView(self)))) return -1;
  let count = 0;
  for (let index = 0; index < self.extent(0); index++) {
    const isEqual = viewItemEquals(self, index, value);
    if (isEqual < 0) return -1;
    count += isEqual;
  }
  return count;
}

/** Give the position of the first item that equals a value. */
@method("index")
function indexInView(
  self: PyMemoryView,
  value: Value,
  start: ClampedIndex = 0,
  stop: ClampedIndex = i64.MAX_VALUE,
): i64 {
  if (!self.check()) return -1;
  if (!self.dimensions) return raise(TypeError, "invalid lookup on 0-dim memory");
  if (self.dimensions > 1) return raise(NotImplementedError, "multi-dimensional lookup is not implemented");
  const length = self.extent(0);
  const end = clampPosition(stop, length, 0, length);
  for (let index = clampPosition(start, length, 0, length); index < end; index++) {
    const isEqual = viewItemEquals(self, index, value);
    if (isEqual) return isEqual < 0 ? -1 : index;
  }
  return raise(ValueError, "memoryview.index(x): x not found");
}

function equalDimension(left: PyMemoryView, right: PyMemoryView, dimension: i32, first: usize, second: usize): Truth {
  if (dimension == left.dimensions) {
    if (left.code == char("w") || right.code == char("w")) return 0;
    using leftItem = loadMachineItem(left.code, first);
    using rightItem = loadMachineItem(right.code, second);
    return leftItem && rightItem ? compare(leftItem, rightItem, Slot.Equal) : -1;
  }
  for (let index = 0; index < left.extent(dimension); index++) {
    const isEqual = equalDimension(left, right, dimension + 1, first, second);
    if (isEqual <= 0) return isEqual;
    if (!spendFuel(1)) return -1;
    first += left.stride(dimension);
    second += right.stride(dimension);
  }
  return 1;
}

function equalViews(left: PyMemoryView, right: PyMemoryView): Truth {
  if (left.dimensions != right.dimensions) return 0;
  for (let index = 0; index < left.dimensions; index++) {
    if (left.extent(index) != right.extent(index)) return 0;
    if (!left.extent(index)) return 1;
  }
  const code = left.code;
  const isPlain = code == right.code && !isFloatCode(code) && code != char("?") && code != char("w");
  if (isPlain && left.isContiguous(false) && right.isContiguous(false)) {
    return <Truth>equalBytes(left.data, right.data, left.length);
  }
  return equalDimension(left, right, 0, left.data, right.data);
}

@slot(Slot.Compare)
function compareViews(self: PyMemoryView, other: Value, slot: Slot): Value {
  if (slot != Slot.Equal && slot != Slot.NotEqual) return NotImplemented;
  let isEqual = <Truth>(self.value == other);
  if (self.exporter && !(hasType(other, memoryviewType) && !cast<PyMemoryView>(other).exporter)) {
    // Another exporter's `__buffer__` may release this view.
    const areViews = hasType(other, memoryviewType);
    if (!areViews && !isBytesLike(other)) return NotImplemented;
    using left = areViews ? retain(self) : newMemoryView(self.value);
    using right = left ? viewOf(other) : null;
    if (!left || !right) return swallowError(Exception) ? NotImplemented : 0;
    isEqual = equalViews(left, right);
  }
  return isEqual < 0 ? 0 : boolValue(isEqual > 0 == (slot == Slot.Equal));
}
