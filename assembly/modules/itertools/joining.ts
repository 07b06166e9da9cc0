// The iterators that put items together: chain, zip_longest, starmap, accumulate, pairwise and batched.

import { Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { endOnStop, PyFilter } from "../builtins/zip";
import { startCall, startCallSpread } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { startBinary } from "../../object/operators";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, isSmallInt, None, PyObject, untagInt, valueOf, Vector } from "../../object/value";
import { ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { itemCountOf, listAppendOwned, newList, startTupleOf } from "../../types/list/list";
import { listIteratorType, nextStored, PySequenceIterator, tupleIteratorType } from "../../types/sequence-iterator";
import { isItem, startIterateEach, startNextInline } from "../../types/sequences/stepping";
import { claimRow, newRow, refillPair, replaceItem } from "../../types/tuple/rows";
import { PyTuple, tupleFrom } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 iterables | 16 active
@unmanaged
export class PyChain extends PyObject {
  /** An iterator, or 0 once it is exhausted. */
  iterables: Owned;
  active: Owned;
}

/** An iterator over the items of each iterable in turn. */
export const chainType = defineType<PyChain>("itertools.chain", TypeFlag.Base);

/** Chain the iterables that an iterable gives, taking each only when it is needed. */
@classMethod("from_iterable", chainType)
function startChain(type: PyType, iterable: Value): Deferred {
  using iterables = wait(startIterate(iterable));
  const self = iterables ? newInstance<PyChain>(type) : null;
  if (self) self.iterables = retain(iterables);
  return valueOf(self);
}

@slot(Slot.Construct, chainType)
function constructChain(type: PyType, iterables: Vector, count: i32): Deferred {
  using all = tupleFrom(iterables, count);
  return all ? startChain(type, valueOf(all)) : 0;
}

@slot(Slot.Next)
@inline
function nextInChain(self: PyChain): Deferred {
  const active = self.active;
  const isStored = active != 0 && (hasType(active, listIteratorType) || hasType(active, tupleIteratorType));
  if (
    isStored &&
    cast<PySequenceIterator>(active).index < <i64>itemCountOf(cast<PySequenceIterator>(active).sequence)
  ) {
    return nextStored(cast<PySequenceIterator>(active));
  }
  return startNextInChain(self);
}

function startNextInChain(self: PyChain): Deferred {
  while (self.iterables) {
    // The code that an iterator runs may advance this chain too.
    const wasActive: bool = self.active != 0;
    const iterator: Value = retain(wasActive ? self.active : self.iterables);
    const item = wait(wasActive ? startNextInline(iterator) : startNext(iterator));
    releaseInline(iterator);
    if (wasActive && item != ABSENT) return item;
    const following = wait(isItem(item) ? startIterate(item) : item);
    releaseInline(item);
    releaseInline(self.active);
    self.active = isItem(following) ? following : 0;
    if (wasActive || self.active) continue;
    release(self.iterables);
    self.iterables = 0;
    return following;
  }
  return ABSENT;
}

//  0 refcount | 4 type | 8 sources | 12 row | 16 filler | 24 activeCount
@unmanaged
export class PyZipLongest extends PyObject {
  /** None takes the place of one that is exhausted. */
  sources: Own<PyTuple>;
  row: Own<PyTuple>;
  filler: Owned;
  activeCount: i32;
}

/** Like zip, but it goes on until the longest iterable ends, with `fillvalue` in place of missing items. */
export const zipLongestType = defineType<PyZipLongest>("itertools.zip_longest", TypeFlag.Base);

@slot(Slot.Construct, zipLongestType)
function constructZipLongest(type: PyType, iterables: Vector, count: i32, fillvalue: Value = None): Deferred {
  using sources = wait(startIterateEach(iterables, count));
  using row = sources ? newRow(count) : null;
  const self = row ? newInstance<PyZipLongest>(type) : null;
  if (!self) return 0;
  self.sources = retain(cast<PyTuple>(sources));
  self.row = retain(row!);
  self.filler = retain(fillvalue);
  self.activeCount = count;
  return self.value;
}

@slot(Slot.Next)
function nextPaddedRow(self: PyZipLongest): Deferred {
  if (!self.activeCount) return ABSENT;
  using row = claimRow(self.row);
  if (!row) return 0;
  for (let index = 0; index < row.length; index++) {
    using source: Value = retain(self.sources.items[index]);
    const item = wait(source == None ? ABSENT : startNextInline(source));
    if (!item) self.activeCount = 0;
    if (item == ABSENT && self.activeCount && self.sources.items[index] != None) {
      replaceItem(self.sources, index, None);
      self.activeCount--;
    }
    if (!isItem(item) && !self.activeCount) return item;
    replaceItem(row, index, item == ABSENT ? retain(self.filler) : item);
  }
  return row.value;
}

/** An iterator over the results of calling a function with each item as its arguments. */
export const starMapType = defineType<PyFilter>("itertools.starmap", TypeFlag.Base);

@slot(Slot.Next, starMapType)
function nextStarred(self: PyFilter): Deferred {
  using item = wait(startNext(self.source));
  if (!isItem(item)) return item;
  using args = wait(startTupleOf(item));
  const result = wait(args ? startCallSpread(self.callable, cast<PyTuple>(args), null) : 0);
  return endOnStop(result);
}

//  0 refcount | 4 type | 8 source | 16 callable | 24 total | 32 owesInitial
@unmanaged
export class PyAccumulate extends PyObject {
  source: Owned;
  callable: Owned;
  /** 0 before the first item. */
  total: Owned;
  owesInitial: bool;
}

/** An iterator over running totals, or over the running results of another function of two arguments. */
export const accumulateType = defineType<PyAccumulate>("itertools.accumulate", TypeFlag.Base);

@slot(Slot.Construct, accumulateType)
@keywords
@keywordOnly("initial")
function constructAccumulate(type: PyType, iterable: Value, func: Value = None, initial: Value = None): Deferred {
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyAccumulate>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.callable = retain(func);
  self.owesInitial = initial != None;
  if (self.owesInitial) self.total = retain(initial);
  return self.value;
}

@slot(Slot.Next)
@inline
function nextTotal(self: PyAccumulate): Deferred {
  if (self.owesInitial) {
    self.owesInitial = false;
    return retain(self.total);
  }
  const item = wait(startNextInline(self.source));
  if (!isItem(item)) return item;
  const before: Value = retain(self.total);
  let total: Owned = 0;
  if (!before) total = retain(item);
  else if (self.callable != None) total = wait(startCall(self.callable, before, item));
  else if (isSmallInt(before & item)) total = newInt(untagInt(before) + untagInt(item));
  else total = wait(startBinary(before, item, Slot.Add));
  releaseInline(before);
  releaseInline(item);
  if (!total) return endOnStop(0);
  releaseInline(self.total);
  self.total = retain(total);
  return total;
}

//  0 refcount | 4 type | 8 source | 16 previous | 24 pair
@unmanaged
export class PyPairwise extends PyObject {
  /** 0 once the iterator is exhausted. */
  source: Owned;
  previous: Owned;
  pair: Own<PyTuple | null>;
}

/** An iterator over pairs of each item and the next. */
export const pairwiseType = defineType<PyPairwise>("itertools.pairwise", TypeFlag.Base);

@slot(Slot.Construct, pairwiseType)
function constructPairwise(type: PyType, iterable: Value): Deferred {
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyPairwise>(type) : null;
  if (self) self.source = retain(source);
  return valueOf(self);
}

/** Takes an item, remembers it, and gives it. */
function startAdvancePairwise(self: PyPairwise): Deferred {
  const source: Value = retain(self.source);
  const item = wait(source ? startNextInline(source) : ABSENT);
  releaseInline(source);
  releaseInline(self.previous);
  self.previous = isItem(item) ? retain(item) : 0;
  if (isItem(item)) return item;
  release(self.source);
  self.source = 0;
  return item;
}

@slot(Slot.Next)
@inline
function nextOverlappingPair(self: PyPairwise): Deferred {
  const first = wait(self.previous ? retain(self.previous) : startAdvancePairwise(self));
  const second = wait(isItem(first) ? startAdvancePairwise(self) : first);
  if (isItem(second)) return refillPair(changetype<usize>(self) + offsetof<PyPairwise>("pair"), first, second);
  release(first);
  return second;
}

//  0 refcount | 4 type | 8 source | 16 size | 24 isStrict
@unmanaged
export class PyBatched extends PyObject {
  /** 0 once the iterator is exhausted. */
  source: Owned;
  size: i64;
  isStrict: bool;
}

/**
 * An iterator over tuples of `n` items. The last may be shorter, which with `strict` raises ValueError.
 *
 * >>> list(batched(range(5), 2))
 * [(0, 1), (2, 3), (4,)]
 */
export const batchedType = defineType<PyBatched>("itertools.batched", TypeFlag.Base);

@slot(Slot.Construct, batchedType)
@keywords
@keywordOnly("strict")
function constructBatched(type: PyType, iterable: Value, n: Index, strict: bool = false): Deferred {
  if (n < 1) return raise(ValueError, "n must be at least one");
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyBatched>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.size = n;
  self.isStrict = strict;
  return self.value;
}

@slot(Slot.Next)
function nextBatch(self: PyBatched): Deferred {
  using source: Value = retain(self.source);
  if (!source) return ABSENT;
  using batch = newList(min<i64>(self.size, 1024));
  if (!batch) return 0;
  let item: Owned = None;
  while (<i64>batch.length < self.size) {
    item = wait(startNextInline(source));
    if (item == ABSENT) break;
    if (listAppendOwned(batch, item)) continue;
    item = 0;
    break;
  }
  const isRefused = item == ABSENT && self.isStrict;
  if (item && batch.length && !isRefused) return valueOf(tupleFrom(batch.items, batch.length));
  release(self.source);
  self.source = 0;
  return item && batch.length ? raise(ValueError, "batched(): incomplete batch") : item;
}
