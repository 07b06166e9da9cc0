// A stable merge sort that finds the runs already in its input, and merges them in powersort's order.
//
// Positions are the addresses of keys. If keys have separate values, each lies `valueOffset` bytes after its key.
// After a failure every comparison is false. No step relies on consistent answers, so the items stay a permutation.
// So only `startMergeSort` and `startCharge` give 0. The others give None, or a tagged number.

import { fuel, spendFuel } from "../../eval/fuel";
import { startPauseIfAsked } from "../../eval/parking";
import { thread } from "../../eval/thread";
import { Value } from "../../heap/references";
import { begin, wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { startCompareItems } from "../../object/operators";
import { Slot } from "../../object/slots";
import { cast, None, tagInt, True, untagFloat, untagInt, Vector } from "../../object/value";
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
/** A long merge is charged for in pieces, after each of which the run can pause. */
const ITEMS_PER_CHARGE = 4096;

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

/** A comparison can start another sort, and a sort takes this many times the stack of an ordinary native call. */
const SORT_STACK_UNITS = 6;
@inline
const YES: Value = 3;
@inline
const NO: Value = 1;

function startCompareKeys(left: Value, right: Value): Deferred {
  thread.nativeHeadroom -= SORT_STACK_UNITS;
  const started = begin(startCompareItems(left, right, Slot.Less));
  thread.nativeHeadroom += SORT_STACK_UNITS;
  return started;
}

function startAskLess(sorter: Sorter, left: Value, right: Value): Deferred {
  const truth = wait(spendFuel(1) ? startCompareKeys(left, right) : 0);
  sorter.hasFailed = <i32>!truth;
  return truth == True ? YES : NO;
}

function startAnyLess(sorter: Sorter, left: Value, right: Value): Deferred {
  if (sorter.hasFailed) return NO;
  const order = quickOrderInline(left, right);
  return order == ORDER_UNKNOWN ? startAskLess(sorter, left, right) : tagInt(<i64>(order < 0));
}

/** Gives YES or NO, which are 1 and 0 tagged. */
@inline
function startLess(sorter: Sorter, left: Value, right: Value): Deferred {
  if (sorter.kind == KeyKind.SmallInts) return tagInt(<i64>(left < right));
  if (sorter.kind == KeyKind.SmallFloats) return tagInt(<i64>(untagFloat(left) < untagFloat(right)));
  if (sorter.kind == KeyKind.Strings) return tagInt(<i64>(compareStrings(cast<PyStr>(left), cast<PyStr>(right)) < 0));
  return startAnyLess(sorter, left, right);
}

/** Whether `left` strictly precedes `right` for a walk whose `stride` is 8 or -8. */
@inline
function startPrecedes(sorter: Sorter, left: Value, right: Value, stride: i32): Deferred {
  return startLess(sorter, select<Value>(left, right, stride > 0), select<Value>(right, left, stride > 0));
}

@inline
function numberIn(answer: Value): i32 {
  return <i32>untagInt(answer);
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

function startExtendAscending(sorter: Sorter, keys: Vector, known: i32, available: i32): Deferred {
  let length: i32 = known;
  for (; length < available; length++) {
    const descends = wait(startLess(sorter, keys[length], keys[length - 1]));
    if (descends == YES) break;
  }
  return tagInt(length);
}

/** The length of the run at `keys`. One that descends is reversed, with equal items kept in order. */
function startTakeRun(sorter: Sorter, keys: Vector, available: i32): Deferred {
  const ascending = wait(startExtendAscending(sorter, keys, 1, available));
  let length = numberIn(ascending);
  if (length == available) return ascending;
  let isLess = wait(length > 1 ? startLess(sorter, keys[0], keys[length - 1]) : NO);
  if (isLess == YES) return ascending;
  // Each group of equal items is reversed twice.
  reverseBlock(sorter, keys.address, length);
  let group: i32 = length;
  length++;
  for (; length < available; length++) {
    isLess = wait(startLess(sorter, keys[length], keys[length - 1]));
    if (isLess == YES) {
      if (length - group > 1) reverseBlock(sorter, keys.skip(group).address, length - group);
      group = length;
      continue;
    }
    isLess = wait(startLess(sorter, keys[length - 1], keys[length]));
    if (isLess == YES) break;
  }
  reverseBlock(sorter, keys.skip(group).address, length - group);
  reverseBlock(sorter, keys.address, length);
  return startExtendAscending(sorter, keys, length, available);
}

@inline
function rotateIn(items: Vector, target: i32, source: i32): void {
  const item = items[source];
  for (let index = source; index > target; index--) items[index] = items[index - 1];
  items[target] = item;
}

function startInsertionSort(sorter: Sorter, keys: Vector, sorted: i32, count: i32): Deferred {
  for (let next: i32 = sorted; next < count; next++) {
    const key: Value = keys[next];
    let low = 0;
    for (let high: i32 = next; low < high;) {
      const middle: i32 = (low + high) >> 1;
      const isLess = wait(startLess(sorter, key, keys[middle]));
      // Masks in place of branches, which random keys would mispredict half of the time.
      const isBefore = -numberIn(isLess);
      high ^= (high ^ middle) & isBefore;
      low ^= (low ^ (middle + 1)) & ~isBefore;
    }
    rotateIn(keys, low, next);
    if (sorter.valueOffset) rotateIn(changetype<Vector>(keys.address + sorter.valueOffset), low, next);
  }
  return None;
}

/** How many of `count` items, walking from `start`, go before `key`. Equal ones do if they win ties. */
function startGallop(sorter: Sorter, key: Value, start: usize, count: i32, stride: i32, winsTies: bool): Deferred {
  let low = 0;
  let high: i32 = count;
  for (let reach = 1; low < high;) {
    const probe: i32 = reach ? min(reach, high) - 1 : (low + high) >> 1;
    const precedes = wait(startPrecedes(sorter, load<Value>(start + probe * stride), key, winsTies ? -stride : stride));
    if ((precedes == YES) != winsTies) {
      low = probe + 1;
      reach <<= 1;
    } else {
      high = probe;
      reach = 0;
    }
  }
  return tagInt(low);
}

/** Merges two runs that lie one after the other, walking from `start`. The near one is moved out of the way first. */
function startMergeFrom(sorter: Sorter, start: usize, nearCount: i32, farCount: i32, stride: i32): Deferred {
  const offset: usize = sorter.valueOffset;
  let target: usize = start;
  let near: usize = sorter.spare + (stride > 0 ? 0 : (nearCount - 1) << 3);
  let far: usize = start + nearCount * stride;
  const nearEnd: usize = near + nearCount * stride;
  const farEnd: usize = far + farCount * stride;
  moveRange(sorter, near, start, nearCount, stride);
  while (near != nearEnd && far != farEnd) {
    const patience: i32 = sorter.gallopAfter;
    const from: usize = target;
    let streak = 0;
    let lastWinner = 0;
    // The end of the far run, or of as much of it as is merged between two charges.
    const farStop: usize = far + min(abs(<i32>(farEnd - far)) >> 3, ITEMS_PER_CHARGE) * stride;
    do {
      const precedes = wait(startPrecedes(sorter, load<Value>(far), load<Value>(near), stride));
      const farWins = -numberIn(precedes);
      const source = near ^ ((near ^ far) & farWins);
      store<Value>(target, load<Value>(source));
      if (offset) store<Value>(target + offset, load<Value>(source + offset));
      target += stride;
      far += stride & farWins;
      near += stride & ~farWins;
      streak = (streak & ~(farWins ^ lastWinner)) + 1;
      lastWinner = farWins;
    } while (near != nearEnd && far != farStop && streak < patience);

    while (near != nearEnd && far != farEnd && streak >= patience) {
      let taken = wait(startGallop(sorter, load<Value>(far), near, abs(<i32>(nearEnd - near)) >> 3, stride, true));
      const fromNear = numberIn(taken);
      moveRange(sorter, target, near, fromNear, stride);
      target += fromNear * stride;
      near += fromNear * stride;
      if (near == nearEnd) break;
      // The first of the far run is known to be next.
      const others: i32 = (abs(<i32>(farEnd - far)) >> 3) - 1;
      taken = wait(startGallop(sorter, load<Value>(near), far + stride, others, stride, false));
      const fromFar = 1 + numberIn(taken);
      moveRange(sorter, target, far, fromFar, stride);
      target += fromFar * stride;
      far += fromFar * stride;
      const hasPaid = max(fromNear, fromFar) >= GALLOP_THRESHOLD;
      sorter.gallopAfter = hasPaid ? max(sorter.gallopAfter - 1, 2) : sorter.gallopAfter + 2;
      if (!hasPaid) break;
    }
    const charged = wait(startCharge(sorter, abs(<i32>(target - from)) >> 3));
    if (!charged) break;
  }
  moveRange(sorter, target, near, abs(<i32>(nearEnd - near)) >> 3, stride);
  return None;
}

/** Gives None. It is where the host can have its pause. */
export function startCharge(sorter: Sorter, items: i32): Deferred {
  if (sorter.hasFailed) return 0;
  const paused = wait(!spendFuel(1 + (items >> 2)) ? 0 : fuel.hostWantsPause ? startPauseIfAsked() : None);
  sorter.hasFailed = <i32>!paused;
  return paused;
}

function startMerge(sorter: Sorter, start: i32, middle: i32, end: i32): Deferred {
  if (sorter.hasFailed) return None;
  const keys = changetype<Vector>(sorter.keys);
  // What is already in place at either end stays there.
  let kept = wait(startGallop(sorter, keys[middle], keys.skip(start).address, middle - start, 8, true));
  const first: i32 = start + numberIn(kept);
  if (first == middle) return None;
  kept = wait(startGallop(sorter, keys[middle - 1], keys.skip(end - 1).address, end - middle, -8, true));
  const last: i32 = end - numberIn(kept);
  return middle - first <= last - middle
    ? startMergeFrom(sorter, keys.skip(first).address, middle - first, last - middle, 8)
    : startMergeFrom(sorter, keys.skip(last - 1).address, last - middle, middle - first, -8);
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

/** Gives None. */
export function startMergeSort(sorter: Sorter, count: i32): Deferred {
  const keys = changetype<Vector>(sorter.keys);
  const shortest = shortestRun(count);
  sorter.gallopAfter = GALLOP_THRESHOLD;
  sorter.hasFailed = 0;
  let depth = 0;
  // The latest run is from `start` to `end`, and is not on the stack.
  let start = 0;
  let outcome: Value = None;
  for (let end = 0; end < count && !sorter.hasFailed;) {
    outcome = wait(startTakeRun(sorter, keys.skip(end), count - end));
    const length: i32 = max(numberIn(outcome), min(shortest, count - end));
    outcome = wait(startInsertionSort(sorter, keys.skip(end), numberIn(outcome), length));
    outcome = wait(startCharge(sorter, length));
    if (end) {
      const power = boundaryPower(start, end, end + length, count);
      for (; depth && sorter.run(depth - 1).power > power; depth--) {
        outcome = wait(startMerge(sorter, sorter.run(depth - 1).start, start, end));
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
    outcome = wait(startMerge(sorter, sorter.run(depth - 1).start, start, count));
    start = sorter.run(depth - 1).start;
  }
  return sorter.hasFailed ? 0 : None;
}
