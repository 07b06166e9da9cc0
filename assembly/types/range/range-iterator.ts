import { Contents } from "../../heap/blocks";
import { Owned, release, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { defineType, showType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, None, PyObject, tagInt, typeOf, untagInt, valueOf } from "../../object/value";
import { TypeError } from "../exceptions/hierarchy";
import { intSign, intType, newInt } from "../int/int";
import { chainInts, newRange, nthTerm, PyRange } from "./range";
import { builtinNamed, reductionOf } from "../sequences/iterator-state";
import { isLess } from "../sequences/order";
import { PyTuple, tupleOf } from "../tuple/tuple";

//  0 refcount | 4 type | 8 current | 16 step | 24 remaining
/** Iterates over a range all of whose items fit a tag. */
@unmanaged
export class PyRangeIterator extends PyObject {
  current: i64;
  step: i64;
  remaining: i64;

  /** The next item. There must be one. */
  @inline
  advance(): Value {
    const current = this.current;
    this.current = current + this.step;
    this.remaining--;
    return tagInt(current);
  }
}

export const rangeIteratorType = defineType<PyRangeIterator>("range_iterator");

@slot(Slot.Next)
function nextInRange(self: PyRangeIterator): Owned {
  return self.remaining ? self.advance() : ABSENT;
}

//  0 refcount | 4 type | 8 current | 16 step | 24 remaining
/** Iterates over any other range. */
@unmanaged
export class PyLongRangeIterator extends PyObject {
  current: Owned;
  step: Owned;
  remaining: Owned;
}

export const longRangeIteratorType = defineType<PyLongRangeIterator>("longrange_iterator", TypeFlag.Acyclic);

@inline
function newRangeIterator(first: i64, step: i64, count: i64): Owned {
  const iterator = allocateObject<PyRangeIterator>(rangeIteratorType, offsetof<PyRangeIterator>(), Contents.Leaf);
  if (!iterator) return 0;
  iterator.current = first;
  iterator.step = step;
  iterator.remaining = count;
  return iterator.value;
}

function newLongRangeIterator(first: Value, step: Value, count: Value): Owned {
  const iterator = newInstance<PyLongRangeIterator>(longRangeIteratorType);
  if (!iterator) return 0;
  iterator.current = retain(first);
  iterator.step = retain(step);
  iterator.remaining = retain(count);
  return iterator.value;
}

@slot(Slot.Iterate)
@inline
function iterateRange(self: PyRange): Owned {
  if (!self.isSmall) return newLongRangeIterator(self.start, self.step, self.length);
  return newRangeIterator(untagInt(self.start), untagInt(self.step), untagInt(self.length));
}

/** An iterator from the last item to the first. */
@method("__reversed__")
export function reverseRange(self: PyRange): Owned {
  if (self.isSmall) {
    const count = untagInt(self.length);
    return newRangeIterator(untagInt(self.start) + (count - 1) * untagInt(self.step), -untagInt(self.step), count);
  }
  using step = chainInts(tagInt(0), Slot.Subtract, self.step);
  using last = step ? chainInts(nthTerm(self.start, self.step, self.length), Slot.Add, step) : 0;
  return last ? newLongRangeIterator(last, step, self.length) : 0;
}

/** Skips `count` items, and gives the first of them. */
function skipLong(self: PyLongRangeIterator, count: Value): Owned {
  using following = nthTerm(self.current, self.step, count);
  const remaining = following ? chainInts(retain(self.remaining), Slot.Subtract, count) : 0;
  if (!remaining) return 0;
  const current = self.current;
  release(self.remaining);
  self.remaining = remaining;
  self.current = retain(following);
  return current;
}

@slot(Slot.Next)
function nextInLongRange(self: PyLongRangeIterator): Owned {
  return self.remaining == tagInt(0) ? ABSENT : skipLong(self, tagInt(1));
}

/** How many items are left. */
@method("__length_hint__", rangeIteratorType, longRangeIteratorType)
function countRemaining(self: Value): Value {
  const isSmall = hasType(self, rangeIteratorType);
  return isSmall ? tagInt(cast<PyRangeIterator>(self).remaining) : cast<PyLongRangeIterator>(self).remaining;
}

/** How to make a copy, for pickle. */
@method("__reduce__", rangeIteratorType, longRangeIteratorType)
function reduce(self: Value): PyTuple | null {
  const isSmall = hasType(self, rangeIteratorType);
  using start = isSmall ? newInt(cast<PyRangeIterator>(self).current) : retain(cast<PyLongRangeIterator>(self).current);
  using step = isSmall ? newInt(cast<PyRangeIterator>(self).step) : retain(cast<PyLongRangeIterator>(self).step);
  if (!start || !step) return null;
  using rest = newRange(retain(start), nthTerm(start, step, countRemaining(self)), retain(step));
  using maker = rest ? builtinNamed("iter") : 0;
  return maker ? reductionOf(maker, tupleOf(valueOf(rest)), None) : null;
}

/** Skip some items, for pickle. */
@method("__setstate__", rangeIteratorType)
function skipItems(self: PyRangeIterator, state: i64): void {
  const count = min(max<i64>(state, 0), self.remaining);
  self.current += count * self.step;
  self.remaining -= count;
}

/** Skip some items, for pickle. */
@method("__setstate__")
function skipLongItems(self: PyLongRangeIterator, state: Value): Status {
  if (typeOf(state) != intType) return raise(TypeError, `state must be an int, not ${showType(state)}`);
  return intSign(state) <= 0 || succeeded(skipLong(self, isLess(state, self.remaining) > 0 ? state : self.remaining));
}
