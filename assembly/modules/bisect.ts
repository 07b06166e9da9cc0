import { releaseInline, retain, Value } from "../heap/references";
import { succeeded } from "../object/attributes";
import { startCall, startCallMethod } from "../object/calls";
import { wait } from "../object/continuation";
import { hasIndex, Index, toIndexOr } from "../object/conversions";
import { Deferred, defineModule, statusResult } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { isSequenceLike } from "../object/iteration";
import { lengthOf, startGetItem } from "../object/protocols";
import { Slot } from "../object/slots";
import { cast, hasType, None, True, typeName } from "../object/value";
import { isDict } from "../types/dict/dict";
import { OverflowError, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { intToInt64, newInt } from "../types/int/int";
import { isExactSequence, itemCountOf, itemsOf, listType, PyList } from "../types/list/list";
import { listInsert } from "../types/list/methods";
import { startOrderTruth } from "../types/sequences/order";

/** Binary search in sorted sequences. */
export const bisectModule = defineModule("_bisect");

/** A bound that may be None, which gives NO_BOUND. */
export type OptionalIndex = i64;
const NO_BOUND: OptionalIndex = -1;

export function toOptionalIndex(value: Value): OptionalIndex {
  if (value == None) return NO_BOUND;
  if (!hasIndex(value)) return raise(TypeError, `argument should be integer or None, not '${typeName(value)}'`);
  return toIndexOr(value, OverflowError);
}

function startItemAt(sequence: Value, index: i64): Deferred {
  using key: Value = newInt(index);
  return key ? startGetItem(sequence, key) : 0;
}

function startSearch(sequence: Value, wanted: Value, low: i64, high: i64, key: Value, isRight: bool): Deferred {
  if (low < 0) return raise(ValueError, "lo must be non-negative");
  if (high == NO_BOUND) high = isExactSequence(sequence) ? <i64>itemCountOf(sequence) : lengthOf(sequence);
  if (errorOccurred()) return 0;
  if (!isSequenceLike(sequence)) {
    if (isDict(sequence)) return raise(TypeError, `${typeName(sequence)} is not a sequence`);
    return raise(TypeError, `'${typeName(sequence)}' object does not support indexing`);
  }
  while (low < high) {
    const middle: i64 = low + ((high - low) >> 1);
    const isStored: bool = isExactSequence(sequence) && middle < <i64>itemCountOf(sequence);
    let rank = wait(isStored ? retain(itemsOf(sequence)[<i32>middle]) : startItemAt(sequence, middle));
    if (rank && key != None) {
      using item: Value = rank;
      rank = wait(startCall(key, item));
    }
    if (!rank) return 0;
    const truth = wait(startOrderTruth(isRight ? wanted : rank, isRight ? rank : wanted, Slot.Less));
    releaseInline(rank);
    if (!truth) return 0;
    const isBefore = (truth == True) == isRight;
    high = select(middle, high, isBefore);
    low = select(low, middle + 1, isBefore);
  }
  return newInt(low);
}

function startInsert(sequence: Value, item: Value, low: i64, high: i64, key: Value, isRight: bool): Deferred {
  using rank = wait(key == None ? retain(item) : startCall(key, item));
  using index = wait(rank ? startSearch(sequence, rank, low, high, key, isRight) : 0);
  if (!index) return 0;
  if (hasType(sequence, listType)) return statusResult(listInsert(cast<PyList>(sequence), intToInt64(index), item));
  const result = wait(startCallMethod(sequence, "insert", index, item));
  return statusResult(succeeded(result));
}

/** Where `x` goes in the sorted sequence `a`, before any equal items. */
@method
@keywords
@keywordOnly("key")
function bisectLeft(a: Value, x: Value, lo: Index = 0, hi: OptionalIndex = NO_BOUND, key: Value = None): Deferred {
  return startSearch(a, x, lo, hi, key, false);
}

/** Where `x` goes in the sorted sequence `a`, after any equal items. */
@method
@keywords
@keywordOnly("key")
function bisectRight(a: Value, x: Value, lo: Index = 0, hi: OptionalIndex = NO_BOUND, key: Value = None): Deferred {
  return startSearch(a, x, lo, hi, key, true);
}

/** Insert `x` in the sorted sequence `a`, before any equal items. */
@method
@keywords
@keywordOnly("key")
function insortLeft(a: Value, x: Value, lo: Index = 0, hi: OptionalIndex = NO_BOUND, key: Value = None): Deferred {
  return startInsert(a, x, lo, hi, key, false);
}

/** Insert `x` in the sorted sequence `a`, after any equal items. */
@method
@keywords
@keywordOnly("key")
function insortRight(a: Value, x: Value, lo: Index = 0, hi: OptionalIndex = NO_BOUND, key: Value = None): Deferred {
  return startInsert(a, x, lo, hi, key, true);
}
