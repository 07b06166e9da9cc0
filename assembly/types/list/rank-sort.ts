// Sorting without comparisons. A number or a string has a rank: 64 bits that order it, but may fail to tell it from its
// neighbours. A tuple takes the rank of one item. Ranks are sorted by their digits, and only ties are compared.

import { tryAllocate } from "../../heap/allocator";
import { Contents, heap } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { cast, hasType, isSmallInt, None, typeOf, Vector } from "../../object/value";
import { itemCountOf } from "./list";
import { SHORTEST_MERGED, Sorter, startCharge, startMergeSort } from "./merge-sort";
import { comparableNumber, quickOrder } from "../sequences/order";
import { PyStr, strType } from "../str/string";
import { PyTuple, tupleType } from "../tuple/tuple";

/** Fewer keys than this do not repay the set-up. */
const FEWEST_RANKED = 12;
/** Buckets this small are left to a last pass of insertion. */
const SMALL_BUCKET = 16;
const MOST_DIGIT_BITS = 11;
const MOST_COLUMNS = 4;
/** In place of a position in tuples: the keys themselves. */
const WHOLE_KEYS = -1;
/** Keys that begin with a run this long are left to the merge sort, which is quickest on runs. */
const TELLING_RUN = 32;
const SIGN: u64 = 1 << 63;

const bucketStarts = memory.data(4 << MOST_DIGIT_BITS, 16);

const enum Ranking {
  Ints,
  Numbers,
  Strings,
}

@inline
function wordAt(words: usize, index: i32): u64 {
  return load<u64>(words + (index << 3));
}

/** What is ranked of a key. None, which has no rank, if it is not of the tuple type or is too short. */
@inline
function partOf(key: Value, column: i32, tuples: PyType): Value {
  if (column == WHOLE_KEYS) return key;
  return hasType(key, tuples) && column < itemCountOf(key) ? cast<PyTuple>(key).items[column] : None;
}

/** How many leading characters all the strings share. */
function sharedPrefix(keys: Vector, count: i32, column: i32): i32 {
  const tuples = typeOf(keys[0]);
  const first = cast<PyStr>(partOf(keys[0], column, tuples));
  let shared = min(first.length, 256);
  for (let index = 1; shared && index < count; index++) {
    const part = partOf(keys[index], column, tuples);
    const most = hasType(part, strType) ? min(shared, cast<PyStr>(part).length) : 0;
    for (shared = 0; shared < most && cast<PyStr>(part).at(shared) == first.at(shared);) shared++;
  }
  return shared;
}

/** Eight characters from `start`. One that does not fit a byte ends them, as the greatest. */
@inline
function rankOfString(text: PyStr, start: i32): u64 {
  const length = min(text.length - start, 8);
  if (!text.shift) return length ? bswap(load<u64>(text.data + start + length - 8)) << (64 - (length << 3)) : 0;
  let rank: u64 = 0;
  for (let index = 0; index < length; index++) {
    const character = text.at(start + index);
    if (character > 0xff) return rank | (u64.MAX_VALUE >> (index << 3));
    rank |= (<u64>character) << (56 - (index << 3));
  }
  return rank;
}

/** Fails if a key has no such rank, or the keys are mostly in order or in reverse. */
function writeRanks(ranks: usize, keys: Vector, count: i32, column: i32, ranking: Ranking): bool {
  const tuples = typeOf(keys[0]);
  const prefix = ranking == Ranking.Strings ? sharedPrefix(keys, count, column) : 0;
  let rises = 0;
  let falls = 0;
  let previous: u64 = 0;
  for (let index = 0; index < count; index++) {
    const part = partOf(keys[index], column, tuples);
    let rank = (<u64>part) ^ SIGN;
    if (ranking == Ranking.Strings) {
      if (!hasType(part, strType)) return false;
      rank = rankOfString(cast<PyStr>(part), prefix);
    } else if (ranking == Ranking.Numbers) {
      const number = comparableNumber(part);
      if (number != number) return false;
      const bits = number == 0 ? 0 : reinterpret<i64>(number);
      rank = (<u64>(bits ^ (bits >> 63))) | (bits < 0 ? 0 : SIGN);
    } else if (!isSmallInt(part)) {
      return index > 0 && writeRanks(ranks, keys, count, column, Ranking.Numbers);
    }
    store<u64>(ranks + (index << 3), rank);
    rises += <i32>(rank > previous);
    falls += <i32>(rank < previous);
    previous = rank;
    if (index == TELLING_RUN && (!falls || rises == 1)) return false;
  }
  return min(rises, falls) > count >> 4;
}

/** Orders words by their bits from `lowest` up, except within small buckets. Equal ones keep their order. Gives None. */
function startDistribute(sorter: Sorter, words: usize, spare: usize, count: i32, lowest: u64): Deferred {
  let least: u64 = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let index = 0; index < count; index++) {
    least = min(least, wordAt(words, index));
    most = max(most, wordAt(words, index));
  }
  least = (least >> lowest) << lowest;
  if (!((most - least) >> lowest)) return None;
  const digitBits: i64 = <i64>min(32 - clz(count), MOST_DIGIT_BITS);
  const shift: u64 = <u64>max<i64>(64 - <i64>clz(most - least) - digitBits, lowest);
  const bucketCount: i32 = <i32>((most - least) >> shift) + 1;
  zeroWords(bucketStarts, bucketCount << 2);
  for (let index = 0; index < count; index++) {
    const bucket = bucketStarts + ((<usize>((wordAt(words, index) - least) >> shift)) << 2);
    store<i32>(bucket, load<i32>(bucket) + 1);
  }
  let largest = 0;
  for (let bucket = 0, start = 0; bucket < bucketCount; bucket++) {
    const size = load<i32>(bucketStarts + (bucket << 2));
    store<i32>(bucketStarts + (bucket << 2), start);
    start += size;
    largest = max(largest, size);
  }
  for (let index = 0; index < count; index++) {
    const word = wordAt(words, index);
    const bucket = bucketStarts + ((<usize>((word - least) >> shift)) << 2);
    store<u64>(spare + (load<i32>(bucket) << 3), word);
    store<i32>(bucket, load<i32>(bucket) + 1);
  }
  copyBytes(words, spare, count << 3);
  let outcome = wait(startCharge(sorter, count));
  if (largest <= SMALL_BUCKET || shift == lowest) return outcome;
  for (let start = 0; outcome && start + SMALL_BUCKET < count;) {
    const digit: u64 = (wordAt(words, start) - least) >> shift;
    let end: i32 = start + SMALL_BUCKET;
    if ((wordAt(words, end) - least) >> shift != digit) {
      start++;
      continue;
    }
    while (end < count && (wordAt(words, end) - least) >> shift == digit) end++;
    outcome = wait(startDistribute(sorter, words + (start << 3), spare, end - start, lowest));
    start = end;
  }
  return outcome;
}

function insertWords(words: usize, count: i32): void {
  for (let next = 1; next < count; next++) {
    const word = wordAt(words, next);
    let index = next;
    for (; index && wordAt(words, index - 1) > word; index--)
      store<u64>(words + (index << 3), wordAt(words, index - 1));
    store<u64>(words + (index << 3), word);
  }
}

/** Puts each rank's position in its low bits. Says whether that left room for all of the rank. */
function addPositions(ranks: usize, count: i32, positionBits: u64): bool {
  let least = u64.MAX_VALUE;
  let most: u64 = 0;
  for (let index = 0; index < count; index++) {
    least = min(least, wordAt(ranks, index));
    most = max(most, wordAt(ranks, index));
  }
  const dropped = <u64>max<i64>(<i64>positionBits - <i64>clz(most - least), 0);
  for (let index = 0; index < count; index++) {
    store<u64>(ranks + (index << 3), (((wordAt(ranks, index) - least) >> dropped) << positionBits) | (<u64>index));
  }
  return !dropped;
}

function rearrange(values: usize, spare: usize, words: usize, count: i32, positionMask: i32): void {
  for (let index = 0; index < count; index++) {
    store<u64>(spare + (index << 3), wordAt(values, load<i32>(words + (index << 3)) & positionMask));
  }
  copyBytes(values, spare, count << 3);
}

function areEqualIn(keys: Vector, count: i32, column: i32): bool {
  const first = cast<PyTuple>(keys[0]).items[column];
  for (let index = 1; index < count; index++) {
    const part = cast<PyTuple>(keys[index]).items[column];
    if (part != first && quickOrder(part, first)) return false;
  }
  return true;
}

function startSortTies(sorter: Sorter, words: usize, count: i32, positionBits: u64, column: i32): Deferred {
  const keys: usize = sorter.keys;
  for (let start = 0, end = 1; end < count; start = end, end++) {
    while (end < count && !((wordAt(words, start) ^ wordAt(words, end)) >> positionBits)) end++;
    const size: i32 = end - start;
    if (size == 1) continue;
    sorter.keys = keys + (start << 3);
    const isDeeper: bool = size >= FEWEST_RANKED && column != WHOLE_KEYS && column + 1 < MOST_COLUMNS;
    const sorted = wait(
      isDeeper && areEqualIn(changetype<Vector>(sorter.keys), size, column)
        ? startSortByColumn(sorter, size, column + 1)
        : startMergeSort(sorter, size),
    );
    if (!sorted) return 0;
  }
  return None;
}

function startSortByColumn(sorter: Sorter, count: i32, column: i32): Deferred {
  const keys = changetype<Vector>(sorter.keys);
  const first = partOf(keys[0], column, typeOf(keys[0]));
  const ranking: Ranking = isSmallInt(first)
    ? Ranking.Ints
    : hasType(first, strType)
      ? Ranking.Strings
      : Ranking.Numbers;
  if (ranking == Ranking.Numbers && isNaN(comparableNumber(first))) return startMergeSort(sorter, count);
  // The merge sort needs less memory, so a refusal here is no failure.
  using words: usize =
    <u64>heap.used + ((<u64>count) << 5) < <u64>heap.limit ? tryAllocate(count << 4, Contents.Bytes) : 0;
  if (!words || !writeRanks(words, keys, count, column, ranking)) return startMergeSort(sorter, count);

  const spare: usize = words + (count << 3);
  const positionBits: i32 = 32 - clz(count - 1);
  const isExact: bool = addPositions(words, count, positionBits) && ranking != Ranking.Strings && column == WHOLE_KEYS;
  sorter.hasFailed = 0;
  let outcome = wait(startCharge(sorter, count));
  if (outcome && count > SMALL_BUCKET) outcome = wait(startDistribute(sorter, words, spare, count, positionBits));
  if (!outcome) return 0;
  insertWords(words, count);
  const positionMask: i32 = (1 << positionBits) - 1;
  rearrange(keys.address, spare, words, count, positionMask);
  if (sorter.valueOffset) rearrange(keys.address + sorter.valueOffset, spare, words, count, positionMask);
  return isExact ? None : startSortTies(sorter, words, count, positionBits, column);
}

/** `startMergeSort`, by ranks where the keys have them. It may leave `sorter.keys` changed. */
export function startRankSort(sorter: Sorter, count: i32): Deferred {
  const type = typeOf(load<Value>(sorter.keys));
  const isOfTuples = type.has(TypeFlag.Tuple) && type.slot(Slot.Less) == tupleType.slot(Slot.Less);
  // Later items of tuples may have no consistent order, and a short list then comes out as in CPython.
  const fewest = isOfTuples ? SHORTEST_MERGED : FEWEST_RANKED;
  if (count < fewest) return startMergeSort(sorter, count);
  return startSortByColumn(sorter, count, isOfTuples ? 0 : WHOLE_KEYS);
}
