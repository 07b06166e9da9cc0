// A stable merge sort that finds the runs already in its input, and merges them in powersort's order.
//
// Positions are the addresses of keys. If keys have separate values, each lies `valueOffset` bytes after its key.
// After a failure every comparison is false. No step relies on consistent answers, so the items stay a permutation.

import { spendFuel } from "../../eval/fuel";
import { Value } from "../../heap/references";
import { Status } from "../../object/declarations";
import { compare } from "../../object/operators";
import { Slot } from "../../object/slots";
import { cast, untagFloat, Vector } from "../../object/value";
import { moveValues, reverseValues } from "./methods";
import { ORDER_UNKNOWN, quickOrderInline } from "../sequences/order";
import { compareStrings, PyStr } from "../str/string";

export const enum KeyKind {
  SmallInts,
  SmallFloats,
  Strings,
  Any,
}

/** Shorter inputs are sorted by insertion alone, and need no spare room. */
export const SHORTEST_MERGED = 64;
/** How many times in a row one run wins before a merge begins to gallop. */
const GALLOP_THRESHOLD = 7;

//  0 start | 4 power
@unmanaged
class Run {
  start: i32;
  /** The depth, in a balanced merge tree, of the boundary at this run's end. */
  power: i32;
}

/** Powers rise along the stack of runs, and none passes 32. */
const MOST_RUNS = 34;
export const SORTER_SIZE: usize = offsetof<Sorter>() + MOST_RUNS * offsetof<Run>();

@unmanaged
export class Sorter {
  kind: KeyKind;
  keys: usize;
  /** Room for half of the keys. */
  spare: usize;
  valueOffset: usize;
  gallopAfter: i32;
  hasFailed: i32;

  @inline
  run(index: i32): Run {
    return changetype<Run>(changetype<usize>(this) + offsetof<Sorter>() + index * offsetof<Run>());
  }
}

function isAnyLess(sorter: Sorter, left: Value, right: Value): bool {
  if (sorter.hasFailed) return false;
  const order = quickOrderInline(left, right);
  if (order != ORDER_UNKNOWN) return order < 0;
  const truth = spendFuel(1) ? compare(left, right, Slot.Less) : -1;
  sorter.hasFailed = <i32>(truth < 0);
  return truth > 0;
}

@inline
function less(sorter: Sorter, left: Value, right: Value): bool {
  if (sorter.kind == KeyKind.SmallInts) return left < right;
  if (sorter.kind == KeyKind.SmallFloats) return untagFloat(left) < untagFloat(right);
  if (sorter.kind == KeyKind.Strings) return compareStrings(cast<PyStr>(left), cast<PyStr>(right)) < 0;
  return isAnyLess(sorter, left, right);
}

/** Whether `left` strictly precedes `right` for a walk whose `stride` is 8 or -8. */
@inline
function precedes(sorter: Sorter, left: Value, right: Value, stride: i32): bool {
  return less(sorter, select<Value>(left, right, stride > 0), select<Value>(right, left, stride > 0));
}

function reverseBlock(sorter: Sorter, start: usize, count: i32): void {
  reverseValues(changetype<Vector>(start), count);
  if (sorter.valueOffset) reverseValues(changetype<Vector>(start + sorter.valueOffset), count);
}

/** Moves `count` items, which go on from these positions in the direction of `stride`. */
function moveRange(sorter: Sorter, target: usize, source: usize, count: i32, stride: i32): void {
  const back: usize = stride > 0 ? 0 : (count - 1) << 3;
  moveValues(changetype<Vector>(target - back), changetype<Vector>(source - back), count);
  const offset = sorter.valueOffset;
  if (offset) moveValues(changetype<Vector>(target - back + offset), changetype<Vector>(source - back + offset), count);
}

function extendAscending(sorter: Sorter, keys: Vector, known: i32, available: i32): i32 {
  let length = known;
  while (length < available && !less(sorter, keys[length], keys[length - 1])) length++;
  return length;
}

/** The length of the run at `keys`. One that descends is reversed, with equal items kept in order. */
function takeRun(sorter: Sorter, keys: Vector, available: i32): i32 {
  let length = extendAscending(sorter, keys, 1, available);
  if (length == available || (length > 1 && less(sorter, keys[0], keys[length - 1]))) return length;
  // Each group of equal items is reversed twice.
  reverseBlock(sorter, keys.address, length);
  let group = length;
  for (length++; length < available; length++) {
    if (less(sorter, keys[length], keys[length - 1])) {
      if (length - group > 1) reverseBlock(sorter, keys.skip(group).address, length - group);
      group = length;
    } else if (less(sorter, keys[length - 1], keys[length])) {
      break;
    }
  }
  reverseBlock(sorter, keys.skip(group).address, length - group);
  reverseBlock(sorter, keys.address, length);
  return extendAscending(sorter, keys, length, available);
}

@inline
function rotateIn(items: Vector, target: i32, source: i32): void {
  const item = items[source];
  for (let index = source; index > target; index--) items[index] = items[index - 1];
  items[target] = item;
}

function insertionSort(sorter: Sorter, keys: Vector, sorted: i32, count: i32): void {
  for (let next = sorted; next < count; next++) {
    const key = keys[next];
    let low = 0;
    for (let high = next; low < high;) {
      const middle = (low + high) >> 1;
      // Masks in place of branches, which random keys would mispredict half of the time.
      const isBefore = -(<i32>less(sorter, key, keys[middle]));
      high ^= (high ^ middle) & isBefore;
      low ^= (low ^ (middle + 1)) & ~isBefore;
    }
    rotateIn(keys, low, next);
    if (sorter.valueOffset) rotateIn(changetype<Vector>(keys.address + sorter.valueOffset), low, next);
  }
}

/** How many of `count` items, walking from `start`, go before `key`. Equal ones do if they win ties. */
function gallop(sorter: Sorter, key: Value, start: usize, count: i32, stride: i32, winsTies: bool): i32 {
  let low = 0;
  let high = count;
  for (let reach = 1; low < high;) {
    const probe = reach ? min(reach, high) - 1 : (low + high) >> 1;
    const item = load<Value>(start + probe * stride);
    if (precedes(sorter, item, key, winsTies ? -stride : stride) != winsTies) {
      low = probe + 1;
      reach <<= 1;
    } else {
      high = probe;
      reach = 0;
    }
  }
  return low;
}

/** Merges two runs that lie one after the other, walking from `start`. The near one is moved out of the way first. */
function mergeFrom(sorter: Sorter, start: usize, nearCount: i32, farCount: i32, stride: i32): void {
  const offset = sorter.valueOffset;
  let target = start;
  let near = sorter.spare + (stride > 0 ? 0 : (nearCount - 1) << 3);
  let far = start + nearCount * stride;
  const nearEnd = near + nearCount * stride;
  const farEnd = far + farCount * stride;
  moveRange(sorter, near, start, nearCount, stride);
  while (near != nearEnd && far != farEnd) {
    const patience = sorter.gallopAfter;
    let streak = 0;
    let lastWinner = 0;
    do {
      const farWins = -(<i32>precedes(sorter, load<Value>(far), load<Value>(near), stride));
      const source = near ^ ((near ^ far) & farWins);
      store<Value>(target, load<Value>(source));
      if (offset) store<Value>(target + offset, load<Value>(source + offset));
      target += stride;
      far += stride & farWins;
      near += stride & ~farWins;
      streak = (streak & ~(farWins ^ lastWinner)) + 1;
      lastWinner = farWins;
    } while (near != nearEnd && far != farEnd && streak < patience);

    while (near != nearEnd && far != farEnd) {
      const fromNear = gallop(sorter, load<Value>(far), near, abs(<i32>(nearEnd - near)) >> 3, stride, true);
      moveRange(sorter, target, near, fromNear, stride);
      target += fromNear * stride;
      near += fromNear * stride;
      if (near == nearEnd) break;
      // The first of the far run is known to be next.
      const others = (abs(<i32>(farEnd - far)) >> 3) - 1;
      const fromFar = 1 + gallop(sorter, load<Value>(near), far + stride, others, stride, false);
      moveRange(sorter, target, far, fromFar, stride);
      target += fromFar * stride;
      far += fromFar * stride;
      const hasPaid = max(fromNear, fromFar) >= GALLOP_THRESHOLD;
      sorter.gallopAfter = hasPaid ? max(sorter.gallopAfter - 1, 2) : sorter.gallopAfter + 2;
      if (!hasPaid) break;
    }
  }
  moveRange(sorter, target, near, abs(<i32>(nearEnd - near)) >> 3, stride);
}

function charge(sorter: Sorter, items: i32): void {
  if (!sorter.hasFailed && !spendFuel(1 + (items >> 2))) sorter.hasFailed = 1;
}

function merge(sorter: Sorter, start: i32, middle: i32, end: i32): void {
  charge(sorter, end - start);
  if (sorter.hasFailed) return;
  const keys = changetype<Vector>(sorter.keys);
  // What is already in place at either end stays there.
  const first = start + gallop(sorter, keys[middle], keys.skip(start).address, middle - start, 8, true);
  if (first == middle) return;
  const last = end - gallop(sorter, keys[middle - 1], keys.skip(end - 1).address, end - middle, -8, true);
  if (middle - first <= last - middle) mergeFrom(sorter, keys.skip(first).address, middle - first, last - middle, 8);
  else mergeFrom(sorter, keys.skip(last - 1).address, last - middle, middle - first, -8);
}

/** The first binary digit in which the midpoints of two runs differ, as fractions of the whole. */
function boundaryPower(start: i32, middle: i32, end: i32, count: i32): i32 {
  const left = ((<u64>(start + middle)) << 31) / <u64>count;
  const right = ((<u64>(middle + end)) << 31) / <u64>count;
  return clz(<u32>(left ^ right));
}

/** A length for short runs that divides `count` into nearly a power of two of them. */
function shortestRun(count: i32): i32 {
  const shift = max(26 - clz(count), 0);
  return ((count - 1) >> shift) + 1;
}

export function mergeSort(sorter: Sorter, count: i32): Status {
  const keys = changetype<Vector>(sorter.keys);
  const shortest = shortestRun(count);
  sorter.gallopAfter = GALLOP_THRESHOLD;
  sorter.hasFailed = 0;
  let depth = 0;
  // The latest run is from `start` to `end`, and is not on the stack.
  let start = 0;
  for (let end = 0; end < count && !sorter.hasFailed;) {
    const found = takeRun(sorter, keys.skip(end), count - end);
    const length = max(found, min(shortest, count - end));
    insertionSort(sorter, keys.skip(end), found, length);
    charge(sorter, length);
    if (end) {
      const power = boundaryPower(start, end, end + length, count);
      for (; depth && sorter.run(depth - 1).power > power; depth--) {
        merge(sorter, sorter.run(depth - 1).start, start, end);
        start = sorter.run(depth - 1).start;
      }
      sorter.run(depth).start = start;
      sorter.run(depth).power = power;
      depth++;
    }
    start = end;
    end += length;
  }
  for (; depth; depth--) {
    merge(sorter, sorter.run(depth - 1).start, start, count);
    start = sorter.run(depth - 1).start;
  }
  return !sorter.hasFailed;
}
