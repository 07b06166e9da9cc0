import { Contents } from "../../heap/blocks";
import { LayoutFlag, Owned, release, retain, Value } from "../../heap/references";
import { asIndexObject, hasIndex, toIndex } from "../../object/conversions";
import { defineType, Hash, showRepr, truthResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { iterate, nextItem } from "../../object/iteration";
import { allocateObject } from "../../object/memory";
import { binary, compare, equals } from "../../object/operators";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  isSmallInt,
  MISSING,
  None,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  untagInt,
  valueOf,
} from "../../object/value";
import { IndexError, TypeError, ValueError } from "../exceptions/hierarchy";
import { boolType, exactInt, intSign, intType, newInt } from "../int/int";
import { itemsOf } from "../list/list";
import { isLess } from "../sequences/order";
import { sliceIndices } from "../slice-methods";
import { PySlice, sliceType, unpackSlice } from "../slice";
import { PyStr } from "../str/string";
import { pairOf, PyTuple, tupleOf } from "../tuple/tuple";

//  0 refcount | 4 type | 8 start | 16 stop | 24 step | 32 length
/** All four are exact ints. */
@unmanaged
export class PyRange extends PyObject {
  @member
  start: Owned;
  @member
  stop: Owned;
  @member
  step: Owned;
  length: Owned;

  @inline
  get isSmall(): bool {
    return isSmallInt(this.start & this.stop & this.step & this.length);
  }
}

/** The integers from `start` up to `stop`, `step` apart. With one argument, from 0 up to that. */
export const rangeType = defineType<PyRange>("range", LayoutFlag.HoldsAllWords | TypeFlag.Acyclic | TypeFlag.Sequence);

/** An operation on ints that consumes `left`, so that steps can be chained. A `left` of 0, which failed, gives 0. */
export function chainInts(left: Owned, slot: Slot, right: Value): Owned {
  if (isSmallInt(left & right)) {
    const first = untagInt(left);
    const second = untagInt(right);
    if (slot == Slot.Add) return newInt(first + second);
    if (slot == Slot.Subtract) return newInt(first - second);
    if (slot == Slot.Multiply && (abs(first) | abs(second)) >> 31 == 0) return tagInt(first * second);
  }
  using operand = left;
  return operand ? binary(operand, right, slot) : 0;
}

/** `start + index * step`. */
export function nthTerm(start: Value, step: Value, index: Value): Owned {
  return chainInts(chainInts(retain(index), Slot.Multiply, step), Slot.Add, start);
}

/** `operator.index`: always an exact int. */
@inline
export function toExactIndex(value: Value): Owned {
  return isSmallInt(value) ? value : toExactIndexSlowly(value);
}

function toExactIndexSlowly(value: Value): Owned {
  using integer = asIndexObject(value);
  return integer ? exactInt(integer) : 0;
}

@inline
function countTerms(start: Value, stop: Value, step: Value): Owned {
  if (!isSmallInt(start & stop & step)) return countLongTerms(start, stop, step);
  const span = step < 0 ? untagInt(start) - untagInt(stop) : untagInt(stop) - untagInt(start);
  const stride = abs(untagInt(step));
  return newInt(span <= 0 ? 0 : stride == 1 ? span : (span - 1) / stride + 1);
}

function countLongTerms(start: Value, stop: Value, step: Value): Owned {
  // Flooring the negated quotient rounds it up.
  using negated = chainInts(chainInts(retain(start), Slot.Subtract, stop), Slot.FloorDivide, step);
  return !negated ? 0 : intSign(negated) >= 0 ? tagInt(0) : chainInts(tagInt(0), Slot.Subtract, negated);
}

/** A range of three exact ints, which it consumes. If any is 0, from a call that failed, it gives null. */
export function newRange(start: Owned, stop: Owned, step: Owned): PyRange | null {
  const length = start && stop && step ? countTerms(start, stop, step) : 0;
  const range = length ? allocateObject<PyRange>(rangeType, offsetof<PyRange>(), Contents.Leaf) : null;
  if (range) {
    range.start = start;
    range.stop = stop;
    range.step = step;
    range.length = length;
  } else {
    release(start);
    release(stop);
    release(step);
    release(length);
  }
  return range;
}

@slot(Slot.Construct, rangeType)
@inline
function construct(type: PyType, first: Value, second: Value = MISSING, third: Value = MISSING): PyRange | null {
  if (!second) return newRange(tagInt(0), toExactIndex(first), tagInt(1));
  const start = toExactIndex(first);
  const stop = start ? toExactIndex(second) : 0;
  const step = !stop ? 0 : third ? toExactIndex(third) : tagInt(1);
  return newRange(start, stop, step == tagInt(0) ? raise(ValueError, "range() arg 3 must not be zero") : step);
}

@slot(Slot.Length)
function measure(self: PyRange): Owned {
  return isSmallInt(self.length) || toIndex(self.length) >= 0 ? retain(self.length) : 0;
}

@slot(Slot.Truth)
function hasItems(self: PyRange): Owned {
  return boolValue(self.length != tagInt(0));
}

function sliceOf(self: PyRange, slice: PySlice): PyRange | null {
  if (self.isSmall && self.length < tagInt(i32.MAX_VALUE) && slice.step == None && abs(self.step) >> 31 == 0) {
    const bounds = unpackSlice(slice);
    if (!bounds) return null;
    bounds.fit(<i32>untagInt(self.length));
    const first = untagInt(self.start);
    const step = untagInt(self.step);
    return newRange(newInt(first + bounds.start * step), newInt(first + bounds.stop * step), self.step);
  }
  using indices = sliceIndices(slice, self.length);
  if (!indices) return null;
  const start = nthTerm(self.start, self.step, indices.items[0]);
  const stop = start ? nthTerm(self.start, self.step, indices.items[1]) : 0;
  return newRange(start, stop, stop ? chainInts(retain(self.step), Slot.Multiply, indices.items[2]) : 0);
}

@slot(Slot.GetItem)
function subscript(self: PyRange, key: Value): Owned {
  if (hasType(key, sliceType)) return valueOf(sliceOf(self, cast<PySlice>(key)));
  if (!hasIndex(key)) return raise(TypeError, `range indices must be integers or slices, not ${typeName(key)}`);
  const index = toExactIndex(key);
  using position = index && intSign(index) < 0 ? chainInts(index, Slot.Add, self.length) : index;
  if (!position) return 0;
  if (intSign(position) >= 0 && isLess(position, self.length) > 0) return nthTerm(self.start, self.step, position);
  return raise(IndexError, "range object index out of range");
}

/** Whether arithmetic can find the value, because no `__eq__` of its own has a say. */
function isPlainInt(value: Value): bool {
  return typeOf(value) == intType || hasType(value, boolType);
}

/** The position of an int in the range, or ABSENT. */
function locateInt(self: PyRange, value: Value): Owned {
  if (self.isSmall && isSmallInt(value)) {
    const offset = untagInt(value) - untagInt(self.start);
    const index = self.step == tagInt(1) ? offset : offset / untagInt(self.step);
    return <u64>index < <u64>untagInt(self.length) && index * untagInt(self.step) == offset ? tagInt(index) : ABSENT;
  }
  using division = chainInts(chainInts(retain(value), Slot.Subtract, self.start), Slot.DivideWithRemainder, self.step);
  if (!division) return 0;
  const position = itemsOf(division)[0];
  const isInside = itemsOf(division)[1] == tagInt(0) && intSign(position) >= 0 && isLess(position, self.length) > 0;
  return isInside ? retain(position) : ABSENT;
}

/** Compares a value with each item. Gives the number of matches, or else the first one's position or ABSENT. */
function search(self: PyRange, value: Value, isCounting: bool): Owned {
  using iterator = iterate(self.value);
  let matches: i64 = 0;
  for (let position: i64 = 0; iterator; position++) {
    using item = nextItem(iterator);
    if (item == ABSENT) return isCounting ? tagInt(matches) : ABSENT;
    const equal = item ? equals(item, value) : -1;
    if (equal < 0) break;
    if (equal && !isCounting) return tagInt(position);
    matches += equal;
  }
  return 0;
}

@slot(Slot.Contains)
function contains(self: PyRange, value: Value): Owned {
  using position = isPlainInt(value) ? locateInt(self, value) : search(self, value, false);
  return position ? boolValue(position != ABSENT) : 0;
}

/** How many items equal `value`. */
@method("count")
function countEqual(self: PyRange, value: Value): Owned {
  if (!isPlainInt(value)) return search(self, value, true);
  const found = contains(self, value);
  return found ? tagInt(<i64>(found == True)) : 0;
}

/** The position of the item that equals `value`. Raises ValueError if there is none. */
@method("index")
function indexOfItem(self: PyRange, value: Value): Owned {
  const position = isPlainInt(value) ? locateInt(self, value) : search(self, value, false);
  if (position != ABSENT) return position;
  return raise(
    ValueError,
    isPlainInt(value) ? "range.index(x): x not in range" : "sequence.index(x): x not in sequence",
  );
}

/** What tells one sequence of integers from another: the length, the first item if any, the step if it is used. */
function identityOf(range: PyRange): PyTuple | null {
  const isEmpty = range.length == tagInt(0);
  return tupleOf(range.length, isEmpty ? None : range.start, isEmpty || range.length == tagInt(1) ? None : range.step);
}

@slot(Slot.Compare)
function compareRanges(self: PyRange, other: Value, slot: Slot): Owned {
  if (!hasType(other, rangeType) || (slot != Slot.Equal && slot != Slot.NotEqual)) return NotImplemented;
  using mine = identityOf(self);
  using theirs = identityOf(cast<PyRange>(other));
  return mine && theirs ? truthResult(compare(mine.value, theirs.value, slot)) : 0;
}

@slot(Slot.Hash)
function hashRange(self: PyRange): Hash {
  using identity = identityOf(self);
  return identity ? hashOf(identity.value) : -1;
}

@slot(Slot.Repr)
function represent(self: PyRange): PyStr | null {
  if (self.step == tagInt(1)) return `range(${showRepr(self.start)}, ${showRepr(self.stop)})`;
  return `range(${showRepr(self.start)}, ${showRepr(self.stop)}, ${showRepr(self.step)})`;
}

/** How to make a copy, for pickle. */
@method("__reduce__")
function reduce(self: PyRange): PyTuple | null {
  return pairOf(rangeType.value, valueOf(tupleOf(self.start, self.stop, self.step)));
}
