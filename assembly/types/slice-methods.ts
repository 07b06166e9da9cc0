import { Owned, retain, Value } from "../heap/references";
import { hasIndex } from "../object/conversions";
import { Deferred, Hash, showRepr } from "../object/declarations";
import { raise } from "../object/errors";
import { startCompare } from "../object/operators";
import { Slot } from "../object/slots";
import { PyType } from "../object/type";
import { cast, hasType, MISSING, None, NotImplemented, tagInt, valueOf, Vector } from "../object/value";
import { ValueError } from "./exceptions/hierarchy";
import { intSign } from "./int/int";
import { chainInts, toExactIndex } from "./range/range";
import { isLess } from "./sequences/order";
import { newSlice, PySlice, raiseBadSliceBound, sliceType } from "./slice";
import { PyStr } from "./str/string";
import { hashValues } from "./tuple/methods";
import { pairOf, PyTuple, tupleFrom, tupleOf } from "./tuple/tuple";

@slot(Slot.Construct, sliceType)
function construct(type: PyType, first: Value, second: Value = MISSING, third: Value = None): PySlice | null {
  return second ? newSlice(first, second, third) : newSlice(None, first, None);
}

@inline
function partsOf(slice: PySlice): Vector {
  return changetype<Vector>(changetype<usize>(slice) + offsetof<PySlice>("start"));
}

@slot(Slot.Repr)
function represent(self: PySlice): PyStr | null {
  return `slice(${showRepr(self.start)}, ${showRepr(self.stop)}, ${showRepr(self.step)})`;
}

@slot(Slot.Hash)
function hashSlice(self: PySlice): Hash {
  return hashValues(partsOf(self), 3, 0);
}

@slot(Slot.Compare)
function compareSlices(self: PySlice, other: Value, slot: Slot): Deferred {
  if (!hasType(other, sliceType)) return NotImplemented;
  using mine = tupleFrom(partsOf(self), 3);
  using theirs = tupleFrom(partsOf(cast<PySlice>(other)), 3);
  return mine && theirs ? startCompare(mine.value, theirs.value, slot) : 0;
}

/** How to make a copy, for pickle. */
@method("__reduce__")
function reduce(self: PySlice): PyTuple | null {
  return pairOf(sliceType.value, valueOf(tupleFrom(partsOf(self), 3)));
}

function toExactBound(bound: Value): Owned {
  return hasIndex(bound) ? toExactIndex(bound) : raiseBadSliceBound();
}

/** `clampPosition` for ints of any size. */
function clampBound(bound: Value, length: Value, least: Value, most: Value): Owned {
  const index = toExactBound(bound);
  using position = index && intSign(index) < 0 ? chainInts(index, Slot.Add, length) : index;
  if (!position) return 0;
  return retain(isLess(position, least) > 0 ? least : isLess(most, position) > 0 ? most : position);
}

/** The start, stop and step that select the same items from a sequence of this length. */
@method("indices")
export function sliceIndices(self: PySlice, object: Value): PyTuple | null {
  using length = toExactIndex(object);
  if (!length) return null;
  if (intSign(length) < 0) return raise(ValueError, "length should not be negative");
  using step = self.step == None ? tagInt(1) : toExactBound(self.step);
  if (!step) return null;
  if (step == tagInt(0)) return raise(ValueError, "slice step cannot be zero");
  const isBackward = intSign(step) < 0;
  const least = tagInt(isBackward ? -1 : 0);
  using most = chainInts(retain(length), Slot.Add, least);
  if (!most) return null;
  using start = self.start == None ? retain(isBackward ? most : least) : clampBound(self.start, length, least, most);
  if (!start) return null;
  using stop = self.stop == None ? retain(isBackward ? least : most) : clampBound(self.stop, length, least, most);
  return stop ? tupleOf(start, stop, step) : null;
}
