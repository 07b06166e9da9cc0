import { Contents } from "../heap/blocks";
import { LayoutFlag, Owned, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { hasIndex, toIndexOr } from "../object/conversions";
import { defineType, Raised } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { allocateObject } from "../object/memory";
import { isSmallInt, None, PyObject, untagInt } from "../object/value";
import { TypeError, ValueError } from "./exceptions/hierarchy";

//  0 refcount | 4 type | 8 start | 16 stop | 24 step
@unmanaged
export class PySlice extends PyObject {
  @member
  start: Owned;
  @member
  stop: Owned;
  @member
  step: Owned;
}

/** The bounds and step of a subscript such as `items[1:9:2]`. */
export const sliceType = defineType<PySlice>("slice", LayoutFlag.HoldsAllWords);

export function newSlice(start: Value, stop: Value, step: Value): PySlice | null {
  const slice = allocateObject<PySlice>(sliceType, offsetof<PySlice>(), Contents.Container);
  if (!slice) return null;
  slice.start = retain(start);
  slice.stop = retain(stop);
  slice.step = retain(step);
  return slice;
}

/** Counts a negative position from the end, and keeps the result within `least` and `most`. */
@inline
export function clampPosition(position: i64, length: i64, least: i64, most: i64): i64 {
  return position < 0 ? max(position + length, least) : min(position, most);
}

@unmanaged
export class SliceBounds {
  start: i64;
  stop: i64;
  step: i64;

  /** Fits the bounds to a sequence, and returns how many items they select. */
  fit(length: i32): i32 {
    const least: i64 = this.step < 0 ? -1 : 0;
    const start = clampPosition(this.start, length, least, length + least);
    const stop = clampPosition(this.stop, length, least, length + least);
    this.start = start;
    this.stop = stop;
    const span = <i32>(least ? start - stop : stop - start);
    const stride = <u32>min<i64>(abs(this.step), i32.MAX_VALUE);
    return span <= 0 ? 0 : stride == 1 ? span : <i32>(<u32>(span - 1) / stride) + 1;
  }
}

const bounds = staticData<SliceBounds>();

export function raiseBadSliceBound(): Raised {
  return raise(TypeError, "slice indices must be integers or None or have an __index__ method");
}

@inline
export function toSliceBound(value: Value, otherwise: i64): i64 {
  return isSmallInt(value) ? untagInt(value) : value == None ? otherwise : toOtherSliceBound(value);
}

@cold
function toOtherSliceBound(value: Value): i64 {
  return hasIndex(value) ? toIndexOr(value, null) : raiseBadSliceBound();
}

/**
 * A slice as machine integers. This can run Python, so read the sequence's length afterwards, for `fit`. The result
 * is shared: copy what you need before Python runs again.
 */
export function unpackSlice(slice: PySlice): SliceBounds | null {
  const step = max(toSliceBound(slice.step, 1), -i64.MAX_VALUE);
  if (errorOccurred()) return null;
  if (!step) return raise(ValueError, "slice step cannot be zero");
  const start = toSliceBound(slice.start, step < 0 ? i64.MAX_VALUE : 0);
  if (errorOccurred()) return null;
  const stop = toSliceBound(slice.stop, step < 0 ? i64.MIN_VALUE : i64.MAX_VALUE);
  if (errorOccurred()) return null;
  bounds.start = start;
  bounds.stop = stop;
  bounds.step = step;
  return bounds;
}
