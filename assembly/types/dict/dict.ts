// A dict is an array of entries in order of insertion, and a hash table of their positions.
//
// Removing an item zeroes its entry and leaves the table alone, so searches step over it until the next rebuild.

import { spendFuel } from "../../eval/fuel";
import { chargeForItems, chargeForScan } from "../../eval/limits";
import { enterNative, leaveNative } from "../../eval/stack";
import { interpreter, thread } from "../../eval/thread";
import { free, freeInline, tryAllocate, usableSize } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { isPointer, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { visitInline } from "../../heap/walk";
import { noteChange } from "../../jit/units";
import { defineType, Hash, Raised, showStr, showType, Status, Truth } from "../../object/declarations";
import { raise, raiseMemoryError, takeError } from "../../object/errors";
import { nextVersion } from "../../object/lookup";
import { allocateBytes, allocateObject } from "../../object/memory";
import { equals } from "../../object/operators";
import { hashOf } from "../../object/protocols";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, isSmallInt, PyObject, untagInt, valueOf } from "../../object/value";
import { bytesType } from "../bytes/bytes";
import { reseededHash } from "./reseed";
import { TypeError } from "../exceptions/hierarchy";
import { hashSmallInt } from "../int/int";
import { itemCountOf } from "../list/list";
import { ORDER_UNKNOWN, quickOrder } from "../sequences/order";
import { equalStrings, hashString, isStr, PyStr, strType } from "../str/string";
import { hashTuple } from "../tuple/methods";
import { PyTuple, tupleType } from "../tuple/tuple";

const ENTRY_SIZE = 24;
const MIN_SLOTS = 8;
export const NOT_FOUND = -1;
export const FIND_FAILED = -2;
export const MUST_COMPARE = -3;
export const FOLD_FACTOR: u32 = 0x9e3779b1;
/** A search may compare this many keys without spending a step. Those with -1 and -2 in them share hashes. */
export const FREE_COLLISIONS = 8;
export const MIN_ROOM = (MIN_SLOTS << 1) / 3;

//  0 key | 8 value | 16 hash
@unmanaged
export class DictEntry {
  /** 0 if the item was removed. */
  key: Value;
  value: Value;
  /** In a removed first entry: how many entries are known to be removed. */
  hash: Hash;

  @inline
  get valueAddress(): usize {
    return changetype<usize>(this) + 8;
  }
}

//  0 refcount | 4 type | 8 length | 12 version | 16 used | 20 room | 24 mask | 28 entries
//
//  slots, each a position + 1 or 0, counted backwards | entries -> DictEntry[]
@unmanaged
export class PyDict extends PyObject {
  length: i32;
  /** Given by a cache that keeps the address of a value. It goes back to 0 when that may not hold. */
  version: u32;
  /** Entries up to here are items or removed items. */
  used: i32;
  /** How many more items can be added before a rebuild. */
  room: i32;
  mask: u32;
  entries: usize;

  @inline
  entry(position: i32): DictEntry {
    return changetype<DictEntry>(this.entries + position * ENTRY_SIZE);
  }

  @inline
  slotAddress(index: u32): usize {
    return this.entries + (~(index & this.mask) << 2);
  }

  @inline
  get allocation(): usize {
    return this.entries ? this.entries - ((this.mask + 1) << 2) : 0;
  }

  @inline
  visitContents(): void {
    for (let position = 0; position < this.used; position++) {
      visitInline(this.entry(position).key);
      visitInline(this.entry(position).value);
    }
  }

  /** Empties the dict. */
  clearContents(): void {
    const allocation = this.allocation;
    const entries = this.entries;
    const end = entries + this.used * ENTRY_SIZE;
    endVersion(this);
    zeroWords(changetype<usize>(this) + 8, offsetof<PyDict>() - 8);
    for (let entry = entries; entry < end; entry += ENTRY_SIZE) {
      releaseInline(changetype<DictEntry>(entry).key);
      releaseInline(changetype<DictEntry>(entry).value);
    }
    freeInline(allocation);
  }
}

/** A mapping that keeps its keys in order of insertion. */
export const dictType = defineType<PyDict>(
  "dict",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.Dict | TypeFlag.Mapping | TypeFlag.MatchesSelf,
);

@inline
export function isDict(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Dict);
}

@inline
function endVersion(dict: PyDict): void {
  if (!dict.version) return;
  dict.version = 0;
  noteChange(dict);
}

export function newDict(): PyDict | null {
  const dict = allocateObject<PyDict>(dictType, offsetof<PyDict>(), Contents.Container);
  if (!dict) return null;
  store<u64>(changetype<usize>(dict), 0, 8);
  v128.store(changetype<usize>(dict), i64x2.splat(0), 16);
  return dict;
}

/** The 32 bits of a hash that choose its slots. */
@inline
export function foldHash(hash: Hash): u32 {
  return <u32>hash + <u32>(hash >> 32) * FOLD_FACTOR;
}

/** Adds to an unhashable key's TypeError what the key was for: "dict key" or "set element". */
export function explainUnhashable(key: Value, role: PyStr): Raised {
  const error = thread.exception;
  if (!error || error.type != TypeError) return 0;
  using cause = takeError();
  return raise(TypeError, `cannot use '${showType(key)}' as a ${role} (${showStr(valueOf(cause))})`);
}

function hashKeySlowly(key: Value): Hash {
  if (hasType(key, strType)) return hashString(cast<PyStr>(key));
  const hash = hasType(key, tupleType) ? hashTuple(cast<PyTuple>(key)) : hashOf(key);
  if (hash == -1) explainUnhashable(key, "dict key");
  return hash;
}

@inline
export function hashDictKey(key: Value): Hash {
  if (isSmallInt(key)) return hashSmallInt(untagInt(key));
  return hasType(key, strType) && cast<PyStr>(key).hash ? cast<PyStr>(key).hash : hashKeySlowly(key);
}

function equalOtherKeys(stored: Value, key: Value): Truth {
  if (hasType(stored, tupleType) && hasType(key, tupleType) && itemCountOf(stored) == itemCountOf(key)) {
    let index = itemCountOf(key) - 1;
    while (index >= 0 && cast<PyTuple>(stored).items[index] == cast<PyTuple>(key).items[index]) index--;
    chargeForScan(itemCountOf(key) << 2);
    if (index < 0) return 1;
  }
  // A script can make any number of keys with one hash.
  const same = equals(stored, key);
  return same || spendFuel(1) ? same : -1;
}

/** Equality of two keys that have the same hash, and so are very likely equal. */
@inline
export function equalKeys(stored: Value, key: Value): Truth {
  if (!hasType(stored, strType) || !hasType(key, strType)) return equalOtherKeys(stored, key);
  return <Truth>equalStrings(cast<PyStr>(stored), cast<PyStr>(key));
}

/** Whether two keys of one hash are short strings or bytes with the same contents, or short tuples of the same items. */
@inline
export function areEvidentlyEqual(stored: Value, key: Value): bool {
  if (!isPointer(stored | key)) return false;
  const first = <usize>stored;
  const second = <usize>key;
  // The type and the length, together.
  if (load<u64>(first, 4) != load<u64>(second, 4)) return false;
  const type = cast<PyObject>(key).type;
  // A string's words are read back from its end, so the last may take in part of the hash.
  let start: usize = 16;
  let size = <usize>itemCountOf(key);
  if (type == strType) {
    if (cast<PyStr>(key).shift != cast<PyStr>(stored).shift) return false;
    size = cast<PyStr>(key).byteLength;
  } else if (type.has(TypeFlag.ActsAsTuple)) {
    start = 8;
    size <<= 3;
  } else if (type != bytesType) {
    return false;
  }
  if (size > 64) return false;
  let offset = start + size;
  while (offset > start && load<u64>(first + offset) == load<u64>(second + offset)) offset -= 8;
  return offset <= start;
}

/** The search that most keys need. It makes no call, so it keeps everything in registers. */
@inline
export function findEvidently(dict: PyDict, key: Value, hash: Hash): i32 {
  if (!dict.length) return NOT_FOUND;
  const entries = dict.entries;
  const mask = dict.mask;
  for (let index = foldHash(hash), perturbation = index; ; perturbation >>= 5, index = index * 5 + perturbation + 1) {
    const position = load<i32>(entries + (~(index & mask) << 2)) - 1;
    if (position < 0) return NOT_FOUND;
    const entry = changetype<DictEntry>(entries + position * ENTRY_SIZE);
    if (entry.key == key) return position;
    if (entry.hash == hash) return areEvidentlyEqual(entry.key, key) ? position : MUST_COMPARE;
  }
  return unreachable();
}

/** The position of a key, NOT_FOUND or FIND_FAILED. */
export function dictFind(dict: PyDict, key: Value, hash: Hash): i32 {
  const position = findEvidently(dict, key, hash);
  return position == MUST_COMPARE ? findByEquality(dict, key, hash) : position;
}

/** With `isPlainOnly` it spends no step and runs no Python, and gives MUST_COMPARE if it would have to. */
@cold
export function findByEquality(dict: PyDict, key: Value, hash: Hash, isPlainOnly: bool = false): i32 {
  let collisions = 0;
  if (!dict.length) return NOT_FOUND;
  for (let index = foldHash(hash), perturbation = index; ; perturbation >>= 5, index = index * 5 + perturbation + 1) {
    const position = load<i32>(dict.slotAddress(index)) - 1;
    if (position < 0) return NOT_FOUND;
    const entry = dict.entry(position);
    const candidate = entry.key;
    if (candidate == key) return position;
    if (entry.hash != hash || !candidate) continue;
    const order = collisions++ < FREE_COLLISIONS ? quickOrder(candidate, key) : ORDER_UNKNOWN;
    if (!order) return position;
    if (order != ORDER_UNKNOWN) continue;
    if (isPlainOnly) return MUST_COMPARE;
    const entries = dict.entries;
    const mask = dict.mask;
    const same = equalKeys(candidate, key);
    if (same < 0) return FIND_FAILED;
    // __eq__ can run any code, including code that changes this dict: then start again.
    if (dict.entries != entries || dict.mask != mask || position >= dict.used || entry.key != candidate) break;
    if (same) return position;
  }
  if (!enterNative()) return FIND_FAILED;
  const found = findByEquality(dict, key, hash);
  leaveNative();
  return found;
}

/** The position of a key with this text, or NOT_FOUND. It runs no Python and cannot fail. */
export function dictFindString(dict: PyDict, key: PyStr): i32 {
  if (!dict.length) return NOT_FOUND;
  const hash = hashString(key);
  for (let index = foldHash(hash), perturbation = index; ; perturbation >>= 5, index = index * 5 + perturbation + 1) {
    const position = load<i32>(dict.slotAddress(index)) - 1;
    if (position < 0) return NOT_FOUND;
    const entry = dict.entry(position);
    if (entry.key == key.value) return position;
    if (entry.hash == hash && entry.key && isStr(entry.key) && equalStrings(cast<PyStr>(entry.key), key))
      return position;
  }
  return unreachable();
}

/** A borrowed value, or 0 if there is none. It cannot fail. */
export function dictGetString(dict: PyDict, key: PyStr): Value {
  const position = dictFindString(dict, key);
  return position < 0 ? 0 : dict.entry(position).value;
}

/** Like `dictFind`, and hashes the key. */
@inline
export function dictLocate(dict: PyDict, key: Value): i32 {
  const hash = hashDictKey(key);
  return hash == -1 ? FIND_FAILED : dictFind(dict, key, hash);
}

/** A borrowed value, ABSENT, or 0 on failure. */
export function dictGet(dict: PyDict, key: Value): Value {
  const position = dictLocate(dict, key);
  return position >= 0 ? dict.entry(position).value : position == NOT_FOUND ? ABSENT : 0;
}

/** Makes an entry findable. */
@inline
function linkEntry(dict: PyDict, position: i32, hash: Hash, reusesSlots: bool): void {
  const entries = dict.entries;
  const mask = dict.mask;
  for (let index = foldHash(hash), perturbation = index; ; perturbation >>= 5, index = index * 5 + perturbation + 1) {
    const slot = entries + (~(index & mask) << 2);
    const occupant = load<i32>(slot) - 1;
    if (occupant < 0 || (reusesSlots && !dict.entry(occupant).key)) return store<i32>(slot, position + 1);
  }
}

/** Fills a free entry, in a table that has room. It takes no references. */
@inline
function fillEntry(dict: PyDict, position: i32, key: Value, value: Value, hash: Hash, reusesSlots: bool): void {
  linkEntry(dict, position, hash, reusesSlots);
  const entry = dict.entry(position);
  entry.key = key;
  entry.value = value;
  entry.hash = hash;
  dict.room--;
}

@inline
function placeEntry(dict: PyDict, key: Value, value: Value, hash: Hash, reusesSlots: bool): void {
  fillEntry(dict, dict.used, key, value, hash, reusesSlots);
  dict.used++;
}

@inline
function allocateFirstTable(dict: PyDict, room: i32): Status {
  const allocation = tryAllocate((MIN_SLOTS << 2) + room * ENTRY_SIZE, Contents.Bytes);
  if (!allocation) return raiseMemoryError();
  v128.store(allocation, i64x2.splat(0));
  v128.store(allocation, i64x2.splat(0), 16);
  dict.entries = allocation + (MIN_SLOTS << 2);
  dict.mask = MIN_SLOTS - 1;
  dict.room = room;
  return true;
}

/** Moves the items to a table with room for `capacity` in all. Of the removed ones it keeps `gap`, at the front. */
export function rebuildDict(dict: PyDict, capacity: i64, gap: i32 = 0): Status {
  // A dict that begins with several items seldom gets more.
  if (!dict.entries && capacity <= MIN_ROOM && !gap)
    return allocateFirstTable(dict, capacity > 1 ? <i32>capacity : MIN_ROOM);
  const slotCount = max<i64>((<i64>1) << (64 - clz(capacity + ((capacity + 1) >> 1) - 1)), MIN_SLOTS);
  const room = (slotCount << 1) / 3;
  const allocation = allocateBytes((slotCount << 2) + room * ENTRY_SIZE);
  if (!allocation) return false;
  zeroWords(allocation, ((<usize>slotCount) << 2) + gap * ENTRY_SIZE);
  const oldAllocation = dict.allocation;
  const oldEntries = dict.entries;
  const oldEnd = oldEntries + dict.used * ENTRY_SIZE;
  dict.entries = allocation + ((<usize>slotCount) << 2);
  dict.mask = <u32>slotCount - 1;
  dict.room = <i32>room - gap;
  dict.used = gap;
  endVersion(dict);
  for (let address = oldEntries; address < oldEnd; address += ENTRY_SIZE) {
    const entry = changetype<DictEntry>(address);
    if (entry.key) placeEntry(dict, entry.key, entry.value, entry.hash, false);
  }
  free(oldAllocation);
  return true;
}

@inline
function insertKey(dict: PyDict, key: Value, value: Value, hash: Hash): Status {
  if (!dict.room && !rebuildDict(dict, max<i64>((<i64>dict.length) << 1, 1))) return false;
  placeEntry(dict, retain(key), retain(value), hash, true);
  dict.length++;
  // No value has moved, so only a cache of a builtin that the new key hides can be wrong.
  if (dict.version && (!isStr(key) || dictFindString(interpreter.builtins, cast<PyStr>(key)) >= 0)) endVersion(dict);
  return true;
}

/** Adds a key that is known not to be there. */
export function dictInsertNew(dict: PyDict, key: Value, value: Value, hash: Hash): Status {
  return insertKey(dict, key, value, hash);
}

@inline
function storeKey(dict: PyDict, key: Value, value: Value, hash: Hash): Status {
  let position = findEvidently(dict, key, hash);
  if (position == MUST_COMPARE) position = findByEquality(dict, key, hash);
  if (position < 0) return position == NOT_FOUND && insertKey(dict, key, value, hash);
  const entry = dict.entry(position);
  const old = entry.value;
  if (dict.version) noteChange(entry.valueAddress);
  entry.value = retain(value);
  releaseInline(old);
  return true;
}

export function dictSetHashed(dict: PyDict, key: Value, value: Value, hash: Hash): Status {
  return storeKey(dict, key, value, hash);
}

export function dictSet(dict: PyDict, key: Value, value: Value): Status {
  const hash = hashDictKey(key);
  return hash != -1 && storeKey(dict, key, value, hash);
}

/** Stores an owned value under a name, and consumes it. 0, from a call that failed, fails. */
export function dictSetOwned(dict: PyDict, name: PyStr, value: Owned): Status {
  using held = value;
  return held != 0 && dictSet(dict, name.value, held);
}

/** Removes an item, and gives its value. */
export function dictRemoveAt(dict: PyDict, position: i32): Owned {
  const entry = dict.entry(position);
  const key = entry.key;
  const value = entry.value;
  entry.key = entry.value = entry.hash = 0;
  dict.length--;
  endVersion(dict);
  release(key);
  return value;
}

/** Gives 0 if the key is not there. */
export function dictDelete(dict: PyDict, key: Value): Truth {
  const position = dictLocate(dict, key);
  if (position < 0) return position == NOT_FOUND ? 0 : -1;
  release(dictRemoveAt(dict, position));
  return 1;
}

export function dictVersionOf(dict: PyDict): u32 {
  if (!dict.version) dict.version = nextVersion();
  return dict.version;
}

/** The position of the oldest item. The search is remembered, so that a dict used as a queue stays linear. */
export function firstDictPosition(dict: PyDict): i32 {
  if (!dict.length || dict.entry(0).key) return 0;
  let position = <i32>dict.entry(0).hash;
  while (!dict.entry(position).key) position++;
  dict.entry(0).hash = position;
  return position;
}

/** The position of the newest item of a dict that has one. The removed entries after it are dropped. */
export function lastDictPosition(dict: PyDict): i32 {
  while (!dict.entry(dict.used - 1).key) dict.used--;
  return dict.used - 1;
}

/** Makes an item the newest, or else the oldest. */
export function moveDictItem(dict: PyDict, position: i32, toEnd: bool): Status {
  if (position == (toEnd ? lastDictPosition(dict) : firstDictPosition(dict))) return true;
  const key = dict.entry(position).key;
  if (!dict.room || (!toEnd && dict.entry(0).key)) {
    const gap = toEnd ? 0 : (dict.length >> 1) + 1;
    if (!rebuildDict(dict, ((<i64>dict.length) << 1) + gap, gap)) return false;
    for (position = gap; dict.entry(position).key != key;) position++;
  }
  const target = toEnd ? dict.used : firstDictPosition(dict) - 1;
  const entry = dict.entry(position);
  const value = entry.value;
  const hash = entry.hash;
  entry.key = entry.value = entry.hash = 0;
  if (toEnd) dict.used++;
  else dict.entry(0).hash = target;
  fillEntry(dict, target, key, value, hash, true);
  endVersion(dict);
  return true;
}

/** Gives an empty dict the items of another, with no hashing or comparing. */
export function fillEmptyDict(dict: PyDict, source: PyDict): Status {
  if (!source.length) return true;
  if (source.length < source.used || <u32>source.length < source.mask >> 3) {
    chargeForItems(source.used - source.length);
    if (!rebuildDict(dict, source.length)) return false;
    for (let position = 0; position < source.used; position++) {
      const entry = source.entry(position);
      if (entry.key) placeEntry(dict, retain(entry.key), retain(entry.value), entry.hash, false);
    }
  } else {
    // Slots can still point at removed entries past the last in use.
    const size = usableSize(source.allocation);
    const allocation = allocateBytes(size);
    if (!allocation) return false;
    copyBytes(allocation, source.allocation, size);
    free(dict.allocation);
    dict.entries = allocation + (source.entries - source.allocation);
    dict.mask = source.mask;
    dict.used = source.used;
    dict.room = source.room;
    endVersion(dict);
    for (let position = 0; position < dict.used; position++) {
      retain(dict.entry(position).key);
      retain(dict.entry(position).value);
    }
  }
  dict.length = source.length;
  return true;
}

/** Recomputes the hashes that depend on the string hash seed. The entries stay where they are. */
export function rehashDict(dict: PyDict): void {
  zeroWords(dict.allocation, dict.entries - dict.allocation);
  for (let position = 0; position < dict.used; position++) {
    const entry = dict.entry(position);
    if (!entry.key) continue;
    entry.hash = reseededHash(entry.key, entry.hash);
    linkEntry(dict, position, entry.hash, false);
  }
}
