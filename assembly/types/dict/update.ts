// Filling a dict from a mapping, from pairs or from keyword arguments.

import { spendFuel } from "../../eval/fuel";
import { describeCallable } from "../../eval/instructions/calls";
import { usesDictSlot } from "../../eval/instructions/items";
import { spendInRounds } from "../../eval/limits";
import { retain, Value } from "../../heap/references";
import { startGetOptionalAttribute, succeeded } from "../../object/attributes";
import { callMethod, keywordCountOf, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, Raised, showStr, Status, statusResult } from "../../object/declarations";
import { errorMatches, raise, restoreError, takeError } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { startGetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, cast, hasType, Keywords, None, typeName, valueOf, Vector } from "../../object/value";
import { dictGet, dictSet, dictSetHashed, dictType, fillEmptyDict, newDict, PyDict, rebuildDict } from "./dict";
import { RuntimeError, TypeError, ValueError } from "../exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf, startTupleOf } from "../list/list";
import { startSource, startTake } from "../sequences/stepping";
import { PyStr } from "../str/string";
import { PyTuple, tupleType } from "../tuple/tuple";

/** An exact dict with the same items. */
export function copyDict(dict: PyDict): PyDict | null {
  using copy = newDict();
  if (!copy || !fillEmptyDict(copy, dict)) return null;
  return copy;
}

/** Whether a value is a dict whose entries are what iterating it would give. */
@inline
export function iteratesAsDict(value: Value): bool {
  return usesDictSlot(value, Slot.Iterate);
}

function raiseRepeatedKeyword(callee: Value, key: Value): Raised {
  using name = describeCallable(callee);
  return name ? raise(TypeError, `${name} got multiple values for keyword argument '${showStr(key)}'`) : 0;
}

function mergeEntries(dict: PyDict, source: PyDict, callee: Value): Status {
  if (!dict.length) return fillEmptyDict(dict, source);
  if (dict == source && !callee) return true;
  if (dict.room + dict.length < source.length && !rebuildDict(dict, <i64>dict.length + source.length)) return false;
  const used = source.used;
  for (let position = 0; position < used; position++) {
    const entry = source.entry(position);
    if (!spendInRounds(position)) return false;
    if (!entry.key) continue;
    using key = retain(entry.key);
    using value = retain(entry.value);
    const length = dict.length;
    if (!dictSetHashed(dict, key, value, entry.hash)) return false;
    if (callee && dict.length == length) return raiseRepeatedKeyword(callee, key);
    if (source.used != used) return raise(RuntimeError, "dict mutated during update");
  }
  return spendFuel((used & 0x3ff) >> 2);
}

/** Adds a mapping's items, and gives None. If they are keywords for `callee`, a repeated key is an error. */
export function startDictMerge(dict: PyDict, mapping: Value, callee: Value = 0): Deferred {
  if (iteratesAsDict(mapping)) return statusResult(mergeEntries(dict, cast<PyDict>(mapping), callee));
  using view = wait(startCallMethod(mapping, "keys"));
  if (!view) return 0;
  if (!isIterable(view)) {
    return raise(TypeError, `${typeName(mapping)}.keys() returned a non-iterable (type ${typeName(view)})`);
  }
  using keys = wait(startTupleOf(view));
  if (!keys) return 0;
  for (let index = 0; index < itemCountOf(keys); index++) {
    const key: Value = itemsOf(keys)[index];
    const existing: Value = callee ? dictGet(dict, key) : ABSENT;
    if (existing != ABSENT) return existing ? raiseRepeatedKeyword(callee, key) : 0;
    using value = wait(startGetItem(mapping, key));
    if (!value || !dictSet(dict, key, value) || !spendFuel(1)) return 0;
  }
  return None;
}

function noteBadElement(index: i64): Raised {
  if (!errorMatches(TypeError)) return 0;
  using error = takeError();
  using note = `Cannot convert dictionary update sequence element #${index} to a sequence`;
  if (!note || !succeeded(callMethod(valueOf(error), "add_note", note.value))) return 0;
  return restoreError(retain(error));
}

/** Keys may repeat, so a long list is no promise of a large dict. */
const MOST_EXPECTED_PAIRS = 256;

/** Spares a new dict the rebuilds on its way to `count` items. */
export function expectItems(dict: PyDict, count: i32): Status {
  return dict.entries != 0 || count <= 5 || rebuildDict(dict, count);
}

function startAddPairs(dict: PyDict, pairs: Value): Deferred {
  if (isExactSequence(pairs) && !expectItems(dict, min(itemCountOf(pairs), MOST_EXPECTED_PAIRS))) return 0;
  using source = wait(startSource(pairs));
  for (let index: i64 = 0; source; index++) {
    using item = wait(startTake(source, <i32>index));
    if (!item || item == ABSENT) return item ? None : 0;
    if (hasType(item, tupleType) && itemCountOf(item) == 2) {
      if (!dictSet(dict, cast<PyTuple>(item).items[0], cast<PyTuple>(item).items[1])) break;
      continue;
    }
    using pair = wait(isIterable(item) ? startTupleOf(item) : raise(TypeError, "object is not iterable"));
    if (!pair) return noteBadElement(index);
    const length = itemCountOf(pair);
    if (length != 2) {
      return raise(ValueError, `dictionary update sequence element #${index} has length ${length}; 2 is required`);
    }
    if (!dictSet(dict, cast<PyTuple>(pair).items[0], cast<PyTuple>(pair).items[1])) break;
  }
  return 0;
}

/** `dict.update(source)`, for a mapping or an iterable of pairs. Gives None. */
export function startDictUpdate(dict: PyDict, source: Value): Deferred {
  if (hasType(source, dictType)) return startDictMerge(dict, source);
  if (isExactSequence(source)) return startAddPairs(dict, source);
  using keys = wait(startGetOptionalAttribute(source, "keys"));
  if (!keys) return 0;
  return keys == ABSENT ? startAddPairs(dict, source) : startDictMerge(dict, source);
}

/** What `dict(...)` and `update(...)` do with their arguments. `name` is for errors. Gives None. */
export function startUpdateFromArguments(
  dict: PyDict,
  name: PyStr,
  args: Vector,
  count: i32,
  keywords: Keywords,
): Deferred {
  if (count > 1) return raise(TypeError, `${name} expected at most 1 argument, got ${count}`);
  const updated = wait(count ? startDictUpdate(dict, args[0]) : None);
  for (let index = 0; updated && index < keywordCountOf(keywords); index++) {
    if (!dictSet(dict, changetype<PyTuple>(keywords).items[index], args[count + index])) return 0;
  }
  return updated;
}
