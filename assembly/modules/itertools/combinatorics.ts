// product, permutations and combinations. Each steps a list of positions, and gives the items at them.

import { free } from "../../heap/allocator";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Index, toIndex } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { allocateBytes, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, None, PyObject, valueOf, Vector } from "../../object/value";
import { OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isInt } from "../../types/int/int";
import { itemCountOf, startTupleOf } from "../../types/list/list";
import { newRow, replaceItem } from "../../types/tuple/rows";
import { allocateTuple, emptyTuple, newTuple, PyTuple } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 pool | 12 row | 16 spareRow | 20 positions | 24 positionCount | 28 hasStarted | 29 gap
@unmanaged
export class PyArrangements extends PyObject {
  /** The items to choose from. For a product, a tuple of them for each place in the row. */
  pool: Own<PyTuple>;
  /** The last result, or null once there are no more. */
  row: Own<PyTuple | null>;
  /** The one before. A `for` loop lets go of it in time for it to be filled again. */
  spareRow: Own<PyTuple | null>;
  positions: usize;
  positionCount: i32;
  hasStarted: bool;
  /** The least by which a combination's position exceeds the one before. */
  gap: u8;

  @inline
  at(index: i32): i32 {
    return load<i32>(this.positions + (index << 2));
  }

  @inline
  put(index: i32, position: i32): void {
    store<i32>(this.positions + (index << 2), position);
  }

  clearContents(): void {
    free(this.positions);
    this.positions = 0;
  }
}

/** An iterator over every way to take one item from each iterable, as nested loops would. */
export const productType = defineType<PyArrangements>("itertools.product", TypeFlag.Base);
/** An iterator over every ordering of `r` of the items, or of them all. */
export const permutationsType = defineType<PyArrangements>("itertools.permutations", TypeFlag.Base);
/** An iterator over every choice of `r` of the items, each in the items' order. */
export const combinationsType = defineType<PyArrangements>("itertools.combinations", TypeFlag.Base);
/** An iterator over every choice of `r` items, where one can be chosen again. */
export const multisetsType = defineType<PyArrangements>("itertools.combinations_with_replacement", TypeFlag.Base);

/** Its first positions are 0, `stride`, twice that and so on. */
function newArrangements(type: PyType, pool: Value, width: i64, count: i64, stride: i32, isEmpty: bool): Owned {
  if (width < 0) return raise(ValueError, "r must be non-negative");
  if (<u64>count > <u64>MAX_ALLOCATION) return raiseMemoryError();
  using self = newInstance<PyArrangements>(type);
  if (!self) return 0;
  self.pool = retain(cast<PyTuple>(pool));
  if (isEmpty) return self.value;
  self.positions = allocateBytes((count + 1) << 2);
  self.row = self.positions ? newRow(width) : null;
  if (!self.row) return 0;
  self.positionCount = <i32>count;
  self.gap = <u8>stride;
  for (let index = 0; index < <i32>count; index++) self.put(index, index * stride);
  return self.value;
}

/** The row for the current positions, which have changed from `changed` on. If that is negative, the end. */
@inline
function nextRow(self: PyArrangements, changed: i32, isProduct: bool): Owned {
  const last = changetype<PyTuple>(self.row);
  if (changed < 0) {
    self.row = null;
    release(last);
    return ABSENT;
  }
  const width = last.length;
  let row = last;
  let isFresh = false;
  if (last.refcount != 1) {
    const spare = self.spareRow;
    isFresh = spare == null || spare.refcount != 1;
    row = changetype<PyTuple>(!isFresh ? spare : width ? allocateTuple(width) : emptyTuple);
    if (!changetype<usize>(row)) return 0;
    if (isFresh) releaseInline(spare);
    self.row = row;
    self.spareRow = last;
    changed = 0;
  }
  self.hasStarted = true;
  for (let index = changed; index < width; index++) {
    const pool = isProduct ? cast<PyTuple>(self.pool.items[index]) : self.pool;
    const item = retain(pool.items[self.at(index)]);
    if (isFresh) row.items[index] = item;
    else replaceItem(row, index, item);
  }
  return retain(row.value);
}

@inline
function widthOf(self: PyArrangements): i32 {
  return changetype<PyTuple>(self.row).length;
}

@slot(Slot.Construct, productType)
function constructProduct(type: PyType, iterables: Vector, count: i32, repeat: Index = 1): Deferred {
  if (repeat < 0) return raise(ValueError, "repeat argument cannot be negative");
  if (repeat && <i64>count > (i64.MAX_VALUE >> 3) / repeat) return raise(OverflowError, "repeat argument too large");
  using pools = newTuple(repeat * count);
  if (!pools) return 0;
  let isEmpty = false;
  for (let index = 0; index < pools.length; index++) {
    const pool = wait(index < count ? startTupleOf(iterables[index]) : retain(pools.items[index - count]));
    if (!pool) return 0;
    pools.items[index] = pool;
    if (!itemCountOf(pool)) isEmpty = true;
  }
  return newArrangements(type, pools.value, pools.length, pools.length, 0, isEmpty);
}

@slot(Slot.Next, productType)
@inline
function nextProduct(self: PyArrangements): Owned {
  if (!self.row) return ABSENT;
  let place = 0;
  if (self.hasStarted) {
    place = widthOf(self) - 1;
    for (; place >= 0 && self.at(place) + 1 == itemCountOf(self.pool.items[place]); place--) self.put(place, 0);
    if (place >= 0) self.put(place, self.at(place) + 1);
  }
  return nextRow(self, place, true);
}

@slot(Slot.Construct, combinationsType)
@keywords
function constructCombinations(type: PyType, iterable: Value, r: Index): Deferred {
  using pool = wait(startTupleOf(iterable));
  return pool ? newArrangements(type, pool, r, r, 1, r > <i64>itemCountOf(pool)) : 0;
}

@slot(Slot.Construct, multisetsType)
@keywords
function constructMultisets(type: PyType, iterable: Value, r: Index): Deferred {
  using pool = wait(startTupleOf(iterable));
  return pool ? newArrangements(type, pool, r, r, 0, r > 0 && !itemCountOf(pool)) : 0;
}

/** Steps positions that each exceed the one before by at least `gap`, and gives the first place that has changed. */
@inline
function advanceAscending(self: PyArrangements, gap: i32): i32 {
  const width = widthOf(self);
  let place = width - 1;
  for (let limit = self.pool.length - 1; place >= 0 && self.at(place) == limit; limit -= gap) place--;
  if (place >= 0) {
    for (let index = place, position = self.at(place) + 1; index < width; index++, position += gap) {
      self.put(index, position);
    }
  }
  return place;
}

@slot(Slot.Next, combinationsType, multisetsType)
function nextCombination(self: PyArrangements): Owned {
  if (!self.row) return ABSENT;
  return nextRow(self, self.hasStarted ? advanceAscending(self, self.gap) : 0, false);
}

// A permutation's positions are all those of the pool, chosen ones first. After them comes, for each place in the row,
// the index that it last swapped with.

@slot(Slot.Construct, permutationsType)
@keywords
function constructPermutations(type: PyType, iterable: Value, r: Value = None): Deferred {
  using pool = wait(startTupleOf(iterable));
  if (!pool) return 0;
  if (r != None && !isInt(r)) return raise(TypeError, "Expected int as r");
  const size = itemCountOf(pool);
  const width = r == None ? <i64>size : toIndex(r);
  if (errorOccurred()) return 0;
  const self = cast<PyArrangements | null>(newArrangements(type, pool, width, width + size, 1, width > <i64>size));
  for (let index = size; self && index < self.positionCount; index++) self.put(index, index - size);
  return valueOf(self);
}

/** Gives the first place that has changed. */
@inline
function advancePermutation(self: PyArrangements): i32 {
  const size = self.pool.length;
  let place = widthOf(self) - 1;
  for (; place >= 0; place--) {
    const position = self.at(place);
    const partner = self.at(size + place) + 1;
    if (partner < size) {
      self.put(place, self.at(partner));
      self.put(partner, position);
      self.put(size + place, partner);
      break;
    }
    // This place has had every choice. Moving its last one to the end puts the rest back in order.
    for (let index = place + 1; index < size; index++) self.put(index - 1, self.at(index));
    self.put(size - 1, position);
    self.put(size + place, place);
  }
  return place;
}

@slot(Slot.Next, permutationsType)
function nextPermutation(self: PyArrangements): Owned {
  return self.row ? nextRow(self, self.hasStarted ? advancePermutation(self) : 0, false) : ABSENT;
}

/** The size of the iterator in memory, in bytes. */
@method("__sizeof__", productType, permutationsType, combinationsType, multisetsType)
function sizeInBytes(self: PyArrangements): i64 {
  return <i64>self.type.basicSize + ((<i64>self.positionCount) << 2);
}
