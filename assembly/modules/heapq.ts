import { spendFuel } from "../eval/fuel";
import { Owned, retain, Value } from "../heap/references";
import { defineModule, Status, Truth } from "../object/declarations";
import { raise } from "../object/errors";
import { compare } from "../object/operators";
import { Slot } from "../object/slots";
import { isSmallInt, Vector } from "../object/value";
import { IndexError, RuntimeError } from "../types/exceptions/hierarchy";
import { listAppendOwned, PyList } from "../types/list/list";
import { listRemoveAt } from "../types/list/methods";
import { isLess, ORDER_UNKNOWN, quickOrderInline } from "../types/sequences/order";

/** Binary heaps kept in lists. */
export const heapqModule = defineModule("_heapq");

/** Whether the item at `upper` belongs nearer the root than the one at `lower`. It fails if the list's size changes. */
@inline
function outranks(heap: PyList, upper: i32, lower: i32, isMax: bool): Truth {
  const left = heap.items[select(lower, upper, isMax)];
  const right = heap.items[select(upper, lower, isMax)];
  if (isSmallInt(left & right)) return <Truth>(left < right);
  const order = quickOrderInline(left, right);
  return order == ORDER_UNKNOWN ? isLessInHeap(heap, left, right) : <Truth>(order < 0);
}

@cold
function isLessInHeap(heap: PyList, left: Value, right: Value): Truth {
  const length = heap.length;
  const truth = compare(left, right, Slot.Less);
  if (truth >= 0 && heap.length != length) return raise(RuntimeError, "list changed size during iteration");
  return truth;
}

@inline
function swapItems(items: Vector, first: i32, second: i32): void {
  const item = items[first];
  items[first] = items[second];
  items[second] = item;
}

/** Moves an item towards `root` until its parent outranks it. */
function rise(heap: PyList, root: i32, start: i32, isMax: bool): Status {
  for (let position = start; position > root;) {
    const parent = (position - 1) >> 1;
    const rises = outranks(heap, position, parent, isMax);
    if (rises <= 0) return rises == 0;
    swapItems(heap.items, position, parent);
    position = parent;
  }
  return true;
}

/** Puts the item at `root` in its place. It most often belongs near a leaf, so it goes all the way down and rises. */
function sink(heap: PyList, root: i32, isMax: bool): Status {
  const length = heap.length;
  let position = root;
  while (position < length >> 1) {
    let child = (position << 1) + 1;
    if (child + 1 < length) {
      const isLeft = outranks(heap, child, child + 1, isMax);
      if (isLeft < 0) return false;
      child += isLeft ^ 1;
    }
    swapItems(heap.items, position, child);
    position = child;
  }
  return rise(heap, root, position, isMax);
}

function push(heap: PyList, item: Value, isMax: bool): Status {
  return listAppendOwned(heap, retain(item)) && rise(heap, 0, heap.length - 1, isMax);
}

function replaceRoot(heap: PyList, item: Value, isMax: bool): Owned {
  if (!heap.length) return raise(IndexError, "index out of range");
  using root = heap.items[0];
  heap.items[0] = retain(item);
  if (!sink(heap, 0, isMax)) return 0;
  return root;
}

function popRoot(heap: PyList, isMax: bool): Owned {
  if (!heap.length) return raise(IndexError, "index out of range");
  using last = listRemoveAt(heap, heap.length - 1);
  if (!heap.length) return last;
  return replaceRoot(heap, last, isMax);
}

function pushAndPop(heap: PyList, item: Value, isMax: bool): Owned {
  const stays = !heap.length ? 0 : isLess(isMax ? item : heap.items[0], isMax ? heap.items[0] : item);
  return stays < 0 ? 0 : stays ? replaceRoot(heap, item, isMax) : retain(item);
}

function arrange(heap: PyList, isMax: bool): Status {
  for (let root = (heap.length >> 1) - 1; root >= 0; root--) {
    if (!spendFuel(1) || !sink(heap, root, isMax)) return false;
  }
  return true;
}

/** Add an item to a heap. */
@method
function heappush(heap: PyList, item: Value): Status {
  return push(heap, item, false);
}

/** Remove the smallest item of a heap and return it. */
@method
function heappop(heap: PyList): Owned {
  return popRoot(heap, false);
}

/** Remove the smallest item of a heap, then add an item. Returns the one removed. */
@method
function heapreplace(heap: PyList, item: Value): Owned {
  return replaceRoot(heap, item, false);
}

/** Add an item to a heap, then remove the smallest and return it. */
@method
function heappushpop(heap: PyList, item: Value): Owned {
  return pushAndPop(heap, item, false);
}

/** Make a list into a heap, in linear time. */
@method
function heapify(heap: PyList): Status {
  return arrange(heap, false);
}

/** Add an item to a max-heap. */
@method
function heappushMax(heap: PyList, item: Value): Status {
  return push(heap, item, true);
}

/** Remove the largest item of a max-heap and return it. */
@method
function heappopMax(heap: PyList): Owned {
  return popRoot(heap, true);
}

/** Remove the largest item of a max-heap, then add an item. Returns the one removed. */
@method
function heapreplaceMax(heap: PyList, item: Value): Owned {
  return replaceRoot(heap, item, true);
}

/** Add an item to a max-heap, then remove the largest and return it. */
@method
function heappushpopMax(heap: PyList, item: Value): Owned {
  return pushAndPop(heap, item, true);
}

/** Make a list into a max-heap, in linear time. */
@method
function heapifyMax(heap: PyList): Status {
  return arrange(heap, true);
}
