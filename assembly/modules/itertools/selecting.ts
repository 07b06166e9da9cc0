// The iterators that leave items out: filterfalse, takewhile, dropwhile, compress and islice.

import { takeStepFromGrant } from "../../eval/fuel";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { PyFilter, startFilter, startNextFiltered } from "../builtins/zip";
import { itertoolsCountType, nextInCount, PyCount } from "./endless";
import { wait } from "../../object/continuation";
import { toIndexOr } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { startIterate, startNext, startNextFromSlot } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { startTruthInline } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, False, hasType, MISSING, None, PyObject, True } from "../../object/value";
import { Exception, OverflowError, ValueError } from "../../types/exceptions/hierarchy";
import { isItem } from "../../types/sequences/stepping";

/** An iterator over the items for which a function is false. With None, over the items that are false themselves. */
export const filterFalseType = defineType<PyFilter>("itertools.filterfalse", TypeFlag.Base);
/** An iterator over the items before the first for which a predicate is false. */
export const takeWhileType = defineType<PyFilter>("itertools.takewhile", TypeFlag.Base);
/** An iterator over the items from the first for which a predicate is false. */
export const dropWhileType = defineType<PyFilter>("itertools.dropwhile", TypeFlag.Base);

@slot(Slot.Construct, takeWhileType, dropWhileType)
function constructWhile(type: PyType, predicate: Value, iterable: Value): Deferred {
  return startFilter(type, predicate, iterable);
}

@slot(Slot.Next, filterFalseType)
function nextRejected(self: PyFilter): Deferred {
  return startNextFiltered(self, False, self.callable == None);
}

@slot(Slot.Next, takeWhileType)
function nextTaken(self: PyFilter): Deferred {
  return self.isDone ? ABSENT : startNextFiltered(self, True, false, true);
}

@slot(Slot.Next, dropWhileType)
function nextKept(self: PyFilter): Deferred {
  if (self.isDone) return startNext(self.source);
  const item = wait(startNextFiltered(self, False, false));
  if (isItem(item)) self.isDone = true;
  return item;
}

//  0 refcount | 4 type | 8 data | 16 selectors
@unmanaged
export class PyCompress extends PyObject {
  data: Owned;
  selectors: Owned;
}

/** An iterator over the items of `data` whose counterparts in `selectors` are true. */
export const compressType = defineType<PyCompress>("itertools.compress", TypeFlag.Base);

@slot(Slot.Construct, compressType)
@keywords
function constructCompress(type: PyType, data: Value, selectors: Value): Deferred {
  using items = wait(startIterate(data));
  using choices = wait(items ? startIterate(selectors) : 0);
  const self = choices ? newInstance<PyCompress>(type) : null;
  if (!self) return 0;
  self.data = retain(items);
  self.selectors = retain(choices);
  return self.value;
}

@slot(Slot.Next)
function nextSelected(self: PyCompress): Deferred {
  while (true) {
    using item = wait(startNext(self.data));
    using selector = wait(isItem(item) ? startNext(self.selectors) : item);
    const truth = wait(isItem(selector) ? startTruthInline(selector) : selector);
    if (truth == True) return item;
    if (truth != False) return truth;
  }
}

//  0 refcount | 4 type | 8 source | 16 taken | 24 wanted | 32 stop | 40 step
@unmanaged
export class PyIteratorSlice extends PyObject {
  /** 0 once the iterator is exhausted. */
  source: Owned;
  taken: u64;
  /** The position of the next item to give. */
  wanted: u64;
  stop: u64;
  step: u64;
}

/** An iterator over a slice of an iterable's items: `islice(iterable, stop)` or `islice(iterable, start, stop, step)`. */
export const iteratorSliceType = defineType<PyIteratorSlice>("itertools.islice", TypeFlag.Base);

/** -1, with no exception, for what is not an index. */
function toSliceArgument(value: Value, otherwise: i64): i64 {
  if (value == None) return otherwise;
  const index = toIndexOr(value, OverflowError);
  swallowError(Exception);
  return index;
}

@slot(Slot.Construct, iteratorSliceType)
function constructSlice(
  type: PyType,
  iterable: Value,
  first: Value,
  second: Value = MISSING,
  third: Value = None,
): Deferred {
  const stop = toSliceArgument(second ? second : first, i64.MAX_VALUE);
  const start: i64 = second && !errorOccurred() ? toSliceArgument(first, 0) : 0;
  const step: i64 = errorOccurred() ? 0 : toSliceArgument(third, 1);
  if (errorOccurred()) return 0;
  if (stop < 0 || start < 0) {
    const subject = stop == -1 ? "Stop argument" : "Indices";
    return raise(ValueError, `${subject} for islice() must be None or an integer: 0 <= x <= sys.maxsize.`);
  }
  if (step < 1) return raise(ValueError, "Step for islice() must be a positive integer or None.");
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyIteratorSlice>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.wanted = start;
  self.stop = stop;
  self.step = step;
  return self.value;
}

@slot(Slot.Next)
@inline
function nextInSlice(self: PyIteratorSlice): Deferred {
  let item: Owned = ABSENT;
  while (self.source && (self.taken < self.wanted || self.taken < self.stop)) {
    const source: Value = retain(self.source);
    const isWanted: bool = self.taken >= self.wanted;
    const isCounting: bool = hasType(source, itertoolsCountType) && takeStepFromGrant();
    item = wait(isCounting ? nextInCount(cast<PyCount>(source)) : startNextFromSlot(source));
    releaseInline(source);
    if (!isItem(item)) break;
    self.taken++;
    if (isWanted) {
      self.wanted = min(self.wanted + self.step, self.stop);
      return item;
    }
    release(item);
    item = ABSENT;
  }
  release(self.source);
  self.source = 0;
  return item;
}
