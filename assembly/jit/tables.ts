// Dicts and sets for compiled code, with keys whose hashing and comparing run no Python. As in helpers.ts, a Value of 0
// declines.
//
// A tuple may be one that compiled code has laid out on its stack, unless it is being stored. Compiled code spends its step.

import { usesDictSlot } from "../eval/instructions/items";
import { Owned, releaseInline, retain, Value } from "../heap/references";
import { orDecline } from "./helpers";
import { Hash } from "../object/declarations";
import { hashOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { ABSENT, cast, hasType, isSmallInt, None, untagInt, valueOf } from "../object/value";
import { dictInsertNew, findByEquality, findEvidently, MUST_COMPARE, NOT_FOUND, PyDict } from "../types/dict/dict";
import { hashSmallInt } from "../types/int/int";
import {
  ensureSetTable,
  fillSetEntry,
  newSet,
  probeEvidently,
  probeFully,
  PySet,
  SetEntry,
  setType,
} from "../types/set/set";
import { PyStr, strType } from "../types/str/string";
import { hashTupleItems, hasPlainHash, LONGEST_FLAT_TUPLE } from "../types/tuple/methods";
import { PyTuple } from "../types/tuple/tuple";

function hashOtherKey(key: Value, isTuple: bool): Hash {
  if (!isTuple) return hasPlainHash(key) ? hashOf(key) : -1;
  const tuple = cast<PyTuple>(key);
  return tuple.length > LONGEST_FLAT_TUPLE ? -1 : hashTupleItems(tuple, true);
}

/** Gives -1 for a key that does not suit. */
@inline
export function hashPlainKey(key: Value, isTuple: bool): Hash {
  if (isSmallInt(key)) return hashSmallInt(untagInt(key));
  return hasType(key, strType) && cast<PyStr>(key).hash ? cast<PyStr>(key).hash : hashOtherKey(key, isTuple);
}

/** The position of a key, NOT_FOUND or MUST_COMPARE. */
@inline
export function findQuickly(dict: PyDict, key: Value, hash: Hash): i32 {
  if (hash == -1) return MUST_COMPARE;
  const position = findEvidently(dict, key, hash);
  return position == MUST_COMPARE ? findByEquality(dict, key, hash, true) : position;
}

@inline
function probeQuickly(set: PySet, key: Value, hash: Hash): SetEntry | null {
  const entry = probeEvidently(set, key, hash);
  return entry ? entry : probeFully(set, key, hash, true);
}

/** The address of a key's entry, 0 if it has none, or 1 to decline. */
export function findPlainEntry(dict: Value, key: Value, isTuple: bool): usize {
  if (!usesDictSlot(dict, Slot.GetItem)) return 1;
  const position = findQuickly(cast<PyDict>(dict), key, hashPlainKey(key, isTuple));
  return position >= 0 ? changetype<usize>(cast<PyDict>(dict).entry(position)) : <usize>(position != NOT_FOUND);
}

export function setPlainItem(container: Value, key: Value, isTuple: bool, value: Value): Value {
  if (!usesDictSlot(container, Slot.SetItem) || cast<PyDict>(container).version) return 0;
  const dict = cast<PyDict>(container);
  const hash = hashPlainKey(key, isTuple);
  const position = findQuickly(dict, key, hash);
  if (position == NOT_FOUND) return dictInsertNew(dict, key, value, hash) ? None : orDecline(0);
  if (position < 0) return 0;
  const old = dict.entry(position).value;
  dict.entry(position).value = retain(value);
  releaseInline(old);
  return None;
}

/** Gives None, or ABSENT if the key is not there. */
export function findPlainElement(set: Value, key: Value, isTuple: bool): Value {
  const hash = hashPlainKey(key, isTuple);
  if (hash == -1) return 0;
  if (!cast<PySet>(set).length) return ABSENT;
  const entry = probeQuickly(cast<PySet>(set), key, hash);
  return !entry ? 0 : entry.key ? None : ABSENT;
}

export function addPlainElement(value: Value, key: Value, isTuple: bool): Value {
  const set = cast<PySet>(value);
  const hash = hashPlainKey(key, isTuple);
  const entry = hash != -1 && ensureSetTable(set) ? probeQuickly(set, key, hash) : null;
  return entry && fillSetEntry(set, entry, key, hash) ? None : orDecline(0);
}

export function makeSet(): Owned {
  return orDecline(valueOf(newSet(setType)));
}
