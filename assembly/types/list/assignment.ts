// Assigning to and deleting a list's items and slices.

import { release, retain, Value } from "../../heap/references";
import { NO_ARGUMENTS } from "../../object/calls";
import { wait } from "../../object/continuation";
import { hasIndex } from "../../object/conversions";
import { Deferred, Status, statusResult } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { Slot } from "../../object/slots";
import { cast, clearValues, copyValues, hasType, None, valueOf, Vector } from "../../object/value";
import { IndexError, TypeError, ValueError } from "../exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf, listFrom, PyList, reserveList, startListOf } from "./list";
import { moveValues, trimList } from "./methods";
import { spendOnItems } from "../sequences/stepping";
import { positionOfKey, raiseBadSubscript } from "../sequences/stored";
import { PySlice, SliceBounds, sliceType, unpackSlice } from "../slice";
import { emptyTuple } from "../tuple/tuple";

/** Replaces `removed` items from `start` with `count` borrowed ones, which must not be the list's own storage. */
export function listReplace(list: PyList, start: i32, removed: i32, items: Vector, count: i32): Status {
  const tail = list.length - start - removed;
  if (!spendOnItems(count + removed + (count == removed ? 0 : tail >> 2))) return false;
  if (count > removed && !reserveList(list, count - removed)) return false;
  const target = list.items.skip(start);
  clearValues(target, removed);
  if (count != removed) moveValues(target.skip(count), target.skip(removed), tail);
  copyValues(target, items, count);
  list.length += count - removed;
  trimList(list);
  return true;
}

function deleteEvery(list: PyList, start: i32, step: i32, count: i32): void {
  const items = list.items;
  for (let index = 0, position = start; index < count; index++, position += step) {
    release(items[position]);
    const kept = index == count - 1 ? list.length - position - 1 : step - 1;
    moveValues(items.skip(position - index), items.skip(position + 1), kept);
  }
  list.length -= count;
  trimList(list);
}

/** An exact list or tuple of what is assigned, which is never the list itself. */
function startReplacement(list: PyList, value: Value): Deferred {
  if (isExactSequence(value) && value != list.value) return retain(value);
  if (value == list.value) return valueOf(listFrom(list.items, list.length));
  return isIterable(value) ? startListOf(value, false) : raise(TypeError, "must assign iterable to extended slice");
}

function startAssignSlice(list: PyList, slice: PySlice, value: Value): Deferred {
  const bounds: SliceBounds = changetype<SliceBounds>(unpackSlice(slice));
  if (!changetype<usize>(bounds)) return 0;
  const start: i64 = bounds.start;
  const stop: i64 = bounds.stop;
  const step: i64 = bounds.step;
  using replacement = wait(value ? startReplacement(list, value) : emptyTuple.value);
  if (!replacement) return 0;
  // Iterating may have changed the list, and reused the shared bounds.
  bounds.start = start;
  bounds.stop = stop;
  bounds.step = step;
  const count = bounds.fit(list.length);
  const first = <i32>bounds.start;
  const given = itemCountOf(replacement);
  if (step == 1) return statusResult(listReplace(list, first, count, itemsOf(replacement), given));
  if (!spendOnItems(value ? count : list.length)) return 0;
  const stride = <i32>step;
  if (!value) {
    deleteEvery(list, step < 0 ? first + (count - 1) * stride : first, abs(stride), count);
    return None;
  }
  if (given != count) {
    return raise(ValueError, `attempt to assign sequence of size ${given} to extended slice of size ${count}`);
  }
  for (let index = 0; index < count; index++) {
    release(list.items[first + index * stride]);
    list.items[first + index * stride] = retain(itemsOf(replacement)[index]);
  }
  return None;
}

@slot(Slot.SetItem)
function assign(self: PyList, key: Value, value: Value): Deferred {
  if (hasType(key, sliceType)) return startAssignSlice(self, cast<PySlice>(key), value);
  if (!hasIndex(key)) return raiseBadSubscript(self.value, key);
  const position = positionOfKey(self.value, key);
  if (position < 0) return errorOccurred() ? 0 : raise(IndexError, "list assignment index out of range");
  if (!value) return statusResult(listReplace(self, position, 1, NO_ARGUMENTS, 0));
  const old = self.items[position];
  self.items[position] = retain(value);
  release(old);
  return None;
}
