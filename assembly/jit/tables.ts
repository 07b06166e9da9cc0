// Dicts and sets for compiled code, with keys whose hashing and comparing run no Python. As in helpers.ts, a Value of 0
// declines.
//
// A tuple may be one that compiled code has laid out on its stack, unless it is being stored. Its step has been spent.

import { usesDictSlot } from "../eval/instructions/items";
import { isPointer, Owned, releaseInline, retain, Value } from "../heap/references";
import { orDecline } from "./helpers";
import { Hash } from "../object/declarations";
import { hashOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { objectType } from "../object/type";
import { ABSENT, cast, hasType, isSmallInt, None, PyObject, untagInt, valueOf } from "../object/value";
import { bytesType } from "../types/bytes/bytes";
import {
  dictInsertNew,
  FIND_FAILED,
  findEvidently,
  foldHash,
  MUST_COMPARE,
  NOT_FOUND,
  PyDict,
} from "../types/dict/dict";
import { floatType } from "../types/float/float";
import { boolType, hashSmallInt } from "../types/int/int";
import { ensureSetTable, fillSetEntry, newSet, probeEvidently, PySet, setType } from "../types/set/set";
import { equalStrings, PyStr, strType } from "../types/str/string";
import { hashTupleItems } from "../types/tuple/methods";
import { PyTuple } from "../types/tuple/tuple";

/** A longer tuple takes more steps. */
const LONGEST_TUPLE = 7;

function isPlainItem(value: Value): bool {
  if (!isPointer(value)) return true;
  const type = cast<PyObject>(value).type;
  const isBuiltIn = type == strType || type == bytesType || type == boolType || type == floatType || value == None;
  return isBuiltIn || type.slot(Slot.Hash) == objectType.slot(Slot.Hash);
}

function hashOtherKey(key: Value, isTuple: bool): Hash {
  if (!isTuple) return isPlainItem(key) ? hashOf(key) : -1;
  const tuple = cast<PyTuple>(key);
  if (tuple.length > LONGEST_TUPLE) return -1;
  for (let index = 0; index < tuple.length; index++)
    if (isPointer(tuple.items[index]) && !isPlainItem(tuple.items[index])) return -1;
  return hashTupleItems(tuple);
}

/** Gives -1 for a key that does not suit. */
@inline
function hashPlainKey(key: Value, isTuple: bool): Hash {
  if (isSmallInt(key)) return hashSmallInt(untagInt(key));
  return hasType(key, strType) && cast<PyStr>(key).hash ? cast<PyStr>(key).hash : hashOtherKey(key, isTuple);
}

@cold
function findSlowly(dict: PyDict, key: Value, hash: Hash): i32 {
  for (let index = foldHash(hash), perturbation = index; dict.length; index = index * 5 + perturbation + 1) {
    const position = load<i32>(dict.slotAddress(index)) - 1;
    if (position < 0) break;
    const other = dict.entry(position).key;
    if (other && dict.entry(position).hash == hash) {
      if (other == key) return position;
      if (!hasType(key, strType) || !hasType(other, strType)) return FIND_FAILED;
      if (equalStrings(cast<PyStr>(other), cast<PyStr>(key))) return position;
    }
    perturbation >>= 5;
  }
  return NOT_FOUND;
}

/** The position of a key, NOT_FOUND or FIND_FAILED. */
@inline
function findQuickly(dict: PyDict, key: Value, hash: Hash): i32 {
  if (hash == -1) return FIND_FAILED;
  const position = findEvidently(dict, key, hash);
  return position == MUST_COMPARE ? findSlowly(dict, key, hash) : position;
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
  const entry = probeEvidently(cast<PySet>(set), key, hash);
  return !entry ? 0 : entry.key ? None : ABSENT;
}

export function addPlainElement(value: Value, key: Value, isTuple: bool): Value {
  const set = cast<PySet>(value);
  const hash = hashPlainKey(key, isTuple);
  const entry = hash != -1 && ensureSetTable(set) ? probeEvidently(set, key, hash) : null;
  return entry && fillSetEntry(set, entry, key, hash) ? None : orDecline(0);
}

export function makeSet(): Owned {
  return orDecline(valueOf(newSet(setType)));
}
