import { startSpendStep } from "../eval/fuel";
import { retain, Value } from "../heap/references";
import { wait } from "../object/continuation";
import { Deferred, defineModule } from "../object/declarations";
import { raise } from "../object/errors";
import { startCompareItems } from "../object/operators";
import { Slot } from "../object/slots";
import { isSmallInt, None, tagInt, True, untagInt, Vector } from "../object/value";
import { IndexError, RuntimeError } from "../types/exceptions/hierarchy";
import { listAppendOwned, PyList } from "../types/list/list";
import { listRemoveAt } from "../types/list/methods";
import { ORDER_UNKNOWN, quickOrderInline, startOrderTruth } from "../types/sequences/order";

/** Binary heaps kept in lists. */
export const heapqModule = defineModule("_heapq");

/** Whether the item at `upper` belongs nearer the root than the one at `lower`. It fails if the list's size changes. */
@inline
function startOutranks(heap: PyList, upper: i32, lower: i32, isMax: bool): Deferred {
  const left = heap.items[select(lower, upper, isMax)];
  const right = heap.items[select(upper, lower, isMax)];
  if (isSmallInt(left & right)) return tagInt(<i64>(left < right));
  const order = quickOrderInline(left, right);
  return order == ORDER_UNKNOWN ? startLessInHeap(heap, left, right) : tagInt(<i64>(order < 0));
}

/** Gives 1 or 0, tagged, which a caller can use without a branch. */
@cold
function startLessInHeap(heap: PyList, left: Value, right: Value): Deferred {
  const length: i32 = heap.length;
  const truth = wait(startCompareItems(left, right, Slot.Less));
  if (truth && heap.length != length) return raise(RuntimeError, "list changed size during iteration");
  return truth ? tagInt(<i64>(truth == True)) : 0;
}

@inline
function swapItems(items: Vector, first: i32, second: i32): void {
  const item = items[first];
  items[first] = items[second];
  items[second] = item;
}

/** Moves an item towards `root` until its parent outranks it. Gives None. */
function startRise(heap: PyList, root: i32, start: i32, isMax: bool): Deferred {
  for (let position: i32 = start; position > root;) {
    const parent: i32 = (position - 1) >> 1;
    const rises = wait(startOutranks(heap, position, parent, isMax));
    if (rises != tagInt(1)) return rises ? None : 0;
    swapItems(heap.items, position, parent);
    position = parent;
  }
  return None;
}

/** Puts the item at `root` in its place. It most often belongs near a leaf, so it goes all the way down and rises. */
function startSink(heap: PyList, root: i32, isMax: bool): Deferred {
  const length: i32 = heap.length;
  let position: i32 = root;
  while (position < length >> 1) {
    let child: i32 = (position << 1) + 1;
    if (child + 1 < length) {
      const isLeft = wait(startOutranks(heap, child, child + 1, isMax));
      if (!isLeft) return 0;
      child += (<i32>untagInt(isLeft)) ^ 1;
    }
    swapItems(heap.items, position, child);
    position = child;
  }
  return startRise(heap, root, position, isMax);
}

function startPush(heap: PyList, item: Value, isMax: bool): Deferred {
  return listAppendOwned(heap, retain(item)) ? startRise(heap, 0, heap.length - 1, isMax) : 0;
}

function startReplaceRoot(heap: PyList, item: Value, isMax: bool): Deferred {
  if (!heap.length) return raise(IndexError, "index out of range");
  using root: Value = heap.items[0];
  heap.items[0] = retain(item);
  const sunk = wait(startSink(heap, 0, isMax));
  if (!sunk) return 0;
  return root;
}

function startPopRoot(heap: PyList, isMax: bool): Deferred {
  if (!heap.length) return raise(IndexError, "index out of range");
  using last = listRemoveAt(heap, heap.length - 1);
  if (!heap.length) return last;
  return startReplaceRoot(heap, last, isMax);
}

function startPushAndPop(heap: PyList, item: Value, isMax: bool): Deferred {
  if (!heap.length) return retain(item);
  using root: Value = retain(heap.items[0]);
  const stays = wait(startOrderTruth(isMax ? item : root, isMax ? root : item, Slot.Less));
  return stays == True ? startReplaceRoot(heap, item, isMax) : stays ? retain(item) : 0;
}

function startArrange(heap: PyList, isMax: bool): Deferred {
  for (let root: i32 = (heap.length >> 1) - 1; root >= 0; root--) {
    const spent = wait(startSpendStep());
    const sunk = wait(spent ? startSink(heap, root, isMax) : 0);
    if (!sunk) return 0;
  }
  return None;
}

/** Add an item to a heap. */
@method
function heappush(heap: PyList, item: Value): Deferred {
  return startPush(heap, item, false);
}

/** Remove the smallest item of a heap and return it. */
@method
function heappop(heap: PyList): Deferred {
  return startPopRoot(heap, false);
}

/** Remove the smallest item of a heap, then add an item. Returns the one removed. */
@method
function heapreplace(heap: PyList, item: Value): Deferred {
  return startReplaceRoot(heap, item, false);
}

/** Add an item to a heap, then remove the smallest and return it. */
@method
function heappushpop(heap: PyList, item: Value): Deferred {
  return startPushAndPop(heap, item, false);
}

/** Make a list into a heap, in linear time. */
@method
function heapify(heap: PyList): Deferred {
  return startArrange(heap, false);
}

/** Add an item to a max-heap. */
@method
function heappushMax(heap: PyList, item: Value): Deferred {
  return startPush(heap, item, true);
}

/** Remove the largest item of a max-heap and return it. */
@method
function heappopMax(heap: PyList): Deferred {
  return startPopRoot(heap, true);
}

/** Remove the largest item of a max-heap, then add an item. Returns the one removed. */
@method
function heapreplaceMax(heap: PyList, item: Value): Deferred {
  return startReplaceRoot(heap, item, true);
}

/** Add an item to a max-heap, then remove the largest and return it. */
@method
function heappushpopMax(heap: PyList, item: Value): Deferred {
  return startPushAndPop(heap, item, true);
}

/** Make a list into a max-heap, in linear time. */
@method
function heapifyMax(heap: PyList): Deferred {
  return startArrange(heap, true);
}
