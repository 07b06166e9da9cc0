// Sorting a list: its keys, and its safety from the code that keys and comparisons run.

import { startSpendStep } from "../../eval/fuel";
import { startQueuedFinalizers } from "../../eval/run";
import { copyBytes } from "../../heap/bytes";
import { hasQueuedFinalizations } from "../../heap/finalizers";
import { Owned, Value } from "../../heap/references";
import { keywordCountOf, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred } from "../../object/declarations";
import { raise } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { allocateBytes } from "../../object/memory";
import { cast, hasType, isSmallFloat, isSmallInt, Keywords, None, orNone, Vector } from "../../object/value";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { listAppendOwned, listType, newList, PyList, startListOf } from "./list";
import { KeyKind, SHORTEST_MERGED, Sorter, SORTER_SIZE } from "./merge-sort";
import { reverseValues } from "./methods";
import { startRankSort } from "./rank-sort";
import { startCallOne } from "../sequences/stepping";
import { strType } from "../str/string";
import { PyTuple } from "../tuple/tuple";

/** The capacity of a list whose items are away being sorted. Any change to the list replaces it. */
const BEING_SORTED = -1;

function kindOfKeys(keys: Vector, count: i32): KeyKind {
  let all: Value = -1;
  let some: Value = 0;
  for (let index = 0; index < count; index++) {
    all &= keys[index];
    some |= keys[index];
  }
  if (isSmallInt(all)) return KeyKind.SmallInts;
  if (isSmallFloat(all) && isSmallFloat(some)) return KeyKind.SmallFloats;
  for (let index = 0; index < count; index++) if (!hasType(keys[index], strType)) return KeyKind.Any;
  return KeyKind.Strings;
}

/** Sorts `items` by `keys`, which may be the same vector. Gives None. */
function startSortByKeys(items: Vector, keys: Vector, count: i32, reverse: bool): Deferred {
  if (count < 2) return None;
  const size: usize = count << 3;
  const spareSize: usize = count < SHORTEST_MERGED ? 0 : (count >> 1) << 3;
  // Separate keys are copied beside their values: keys, spare keys, values, spare values.
  const valueOffset: usize = keys == items ? 0 : size + spareSize;
  using room = allocateBytes(<i64>SORTER_SIZE + <i64>(valueOffset ? valueOffset << 1 : spareSize));
  if (!room) return 0;
  const sorter = changetype<Sorter>(room);
  const work: usize = room + SORTER_SIZE;
  sorter.kind = kindOfKeys(keys, count);
  sorter.keys = valueOffset ? work : items.address;
  sorter.spare = valueOffset ? work + size : work;
  sorter.valueOffset = valueOffset;
  // Reversing before and after keeps equal items in their order.
  if (reverse) reverseValues(items, count);
  if (valueOffset) {
    if (reverse) reverseValues(keys, count);
    copyBytes(work, keys.address, size);
    copyBytes(work + valueOffset, items.address, size);
  }
  const isSorted = wait(startRankSort(sorter, count));
  if (valueOffset) copyBytes(items.address, work + valueOffset, size);
  if (reverse) reverseValues(items, count);
  return isSorted;
}

function startSortWithKey(items: Vector, count: i32, key: Value, reverse: bool): Deferred {
  using keys = newList(count);
  if (!keys) return 0;
  for (let index = 0; index < count; index++) {
    const spent = wait(startSpendStep());
    const result = wait(spent ? startCallOne(key, items[index]) : 0);
    if (!listAppendOwned(keys, result)) return 0;
  }
  return startSortByKeys(items, keys.items, count, reverse);
}

/** `list.sort`. The key may be None or 0. Gives None. */
export function startSortList(list: PyList, key: Value = None, reverse: bool = false): Deferred {
  const items: Vector = list.items;
  const length: i32 = list.length;
  const capacity: i32 = list.capacity;
  list.items = changetype<Vector>(0);
  list.length = 0;
  list.capacity = BEING_SORTED;
  let result: Owned = 0;
  if (orNone(key) == None) result = wait(startSortByKeys(items, items, length, reverse));
  else result = wait(startSortWithKey(items, length, key, reverse));
  // What the keys' finalisers do to the list counts as done during the sort.
  if (result && orNone(key) != None && hasQueuedFinalizations()) result = wait(startQueuedFinalizers());
  const wasChanged = list.capacity != BEING_SORTED;
  if (wasChanged) list.clearContents();
  list.items = items;
  list.length = length;
  list.capacity = capacity;
  return result && wasChanged ? raise(ValueError, "list modified during sort") : result;
}

/** A new list of an iterable's items, in ascending order. */
@method(builtinsModule)
@signature("iterable, /, *, key=None, reverse=False")
function sorted(iterable: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count) return raise(TypeError, `sorted expected 1 argument, got ${count + 1}`);
  using list = wait(startListOf(iterable));
  if (!list) return 0;
  const isKeyOnly: bool = keywordCountOf(keywords) == 1 && changetype<PyTuple>(keywords).items[0] == "key".value;
  const result = wait(
    keywords && !isKeyOnly
      ? startCallVector(lookupType(listType, "sort"), list, args, 0, keywords)
      : startSortList(cast<PyList>(list), isKeyOnly ? args[0] : None),
  );
  if (!result) return 0;
  return list;
}
