// A set is an open hash table of keys and their hashes.
//
// Scripts print sets, so the order of the table is behaviour. The probe sequence, the reuse of removed entries and the
// moments and sizes of resizing are all those of 64-bit CPython.

import { chargeForItems } from "../../eval/limits";
import { enterNative, leaveNative } from "../../eval/stack";
import { freeInline, tryAllocate } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { isPointer, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { visitInline } from "../../heap/walk";
import { defineType, Hash, Status, Truth } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { allocateBytes, allocateObject, newInstance } from "../../object/memory";
import { hashOf } from "../../object/protocols";
import { hasTypeFlag, isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, hasType, isSmallInt, PyObject, untagInt } from "../../object/value";
import { areEvidentlyEqual, equalKeys, explainUnhashable, FREE_COLLISIONS } from "../dict/dict";
import { reseededHash } from "../dict/reseed";
import { hashSmallInt } from "../int/int";
import { ORDER_UNKNOWN, quickOrder } from "../sequences/order";
import { hashString, PyStr, strType } from "../str/string";
import { hashTuple } from "../tuple/methods";
import { PyTuple, tupleType } from "../tuple/tuple";

const ENTRY_SIZE = 16;
const MIN_MASK: u32 = 7;
/** How many neighbours are tried before a jump. */
const LINEAR_PROBES: u32 = 9;
/** The hash of a removed entry. No key has it. */
const REMOVED: Hash = -1;

/** Every table is a whole number of blocks of this many entries. */
export const SET_BLOCK = 8;

@inline
function lowHalvesOfKeys(address: usize): v128 {
  const two = v128.load32_lane(address + ENTRY_SIZE, v128.load32_zero(address), 1);
  return v128.load32_lane(address + 3 * ENTRY_SIZE, v128.load32_lane(address + 2 * ENTRY_SIZE, two, 2), 3);
}

@inline
function bitsOfKeys(keys: v128, isObjectsOnly: bool): i32 {
  const zero = i32x4.splat(0);
  const isKey = i32x4.ne(keys, zero);
  return i32x4.bitmask(isObjectsOnly ? v128.and(isKey, i32x4.eq(i32x4.shl(keys, 30), zero)) : isKey);
}

@inline
function bitsOfBlock(address: usize, isObjectsOnly: bool): i32 {
  const first = bitsOfKeys(lowHalvesOfKeys(address), isObjectsOnly);
  return first | (bitsOfKeys(lowHalvesOfKeys(address + 4 * ENTRY_SIZE), isObjectsOnly) << 4);
}

//  0 key | 8 hash
@unmanaged
export class SetEntry {
  /** 0 if the entry is unused or removed. */
  key: Value;
  hash: Hash;
}

//  0 refcount | 4 type | 8 length | 12 fill | 16 mask | 20 table -> SetEntry[mask + 1] | 24 finger | 32 hash
@unmanaged
export class PySet extends PyObject {
  length: i32;
  /** Keys and removed entries. */
  fill: i32;
  mask: u32;
  /** 0 stands for the smallest table, empty. */
  table: usize;
  /** Where `pop` looks next. */
  finger: u32;
  /** A frozenset's hash, or 0 until it is needed. */
  hash: Hash;

  @inline
  entry(position: i32): SetEntry {
    return changetype<SetEntry>(this.table + position * ENTRY_SIZE);
  }

  @inline
  get capacity(): i32 {
    return this.table ? <i32>this.mask + 1 : 0;
  }

  /** A bit for each of the SET_BLOCK entries from `start` that has a key. A branch for each would often be mispredicted. */
  @inline
  keyBits(start: i32): i32 {
    return bitsOfBlock(this.table + start * ENTRY_SIZE, false);
  }

  /** The entry for the lowest of some `keyBits`, or null if comparing keys has changed the set since. */
  @inline
  keyEntry(start: i32, bits: i32): SetEntry | null {
    const position = start + ctz(bits);
    return position < this.capacity && this.entry(position).key ? this.entry(position) : null;
  }

  /** The first position from `start` on that has a key, or -1. */
  @inline
  nextPosition(start: i32): i32 {
    const end = this.capacity;
    for (let position = start; position < end; position = (position | (SET_BLOCK - 1)) + 1) {
      const bits = this.keyBits(position & -SET_BLOCK) >> (position & (SET_BLOCK - 1));
      if (bits) return position + ctz(bits);
    }
    return -1;
  }

  visitContents(): void {
    for (let start = 0; start < this.capacity; start += SET_BLOCK) {
      for (let bits = this.keyBits(start); bits; bits &= bits - 1) visitInline(this.entry(start + ctz(bits)).key);
    }
  }

  /** Empties the set. */
  clearContents(): void {
    const table = this.table;
    const end = table + this.capacity * ENTRY_SIZE;
    this.length = this.fill = this.mask = 0;
    this.table = 0;
    for (let block = table; block < end; block += SET_BLOCK * ENTRY_SIZE) {
      for (let bits = bitsOfBlock(block, true); bits; bits &= bits - 1) {
        releaseInline(load<PyObject>(block + ctz(bits) * ENTRY_SIZE));
      }
    }
    freeInline(table);
  }
}

/** A mutable collection of distinct hashable items. */
export const setType = defineType<PySet>(
  "set",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.MatchesSelf | TypeFlag.AllowsWeakReferences,
);

/** An immutable, hashable collection of distinct hashable items. */
export const frozenSetType = defineType<PySet>(
  "frozenset",
  TypeFlag.Base | TypeFlag.StoresLength | TypeFlag.MatchesSelf | TypeFlag.AllowsWeakReferences,
);

@inline
export function isExactSet(value: Value): bool {
  return isPointer(value) && (cast<PyObject>(value).type == setType || cast<PyObject>(value).type == frozenSetType);
}

/** Whether a value is a set or a frozenset, or an instance of a subclass. */
@inline
export function isAnySet(value: Value): bool {
  return isExactSet(value) || isOfSetSubclass(value);
}

function isOfSetSubclass(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Heap) && (isInstance(value, setType) || isInstance(value, frozenSetType));
}

export function newSet(type: PyType): PySet | null {
  if (type.has(TypeFlag.Heap)) return newInstance<PySet>(type);
  const set = allocateObject<PySet>(type, offsetof<PySet>(), Contents.Container);
  if (!set) return null;
  v128.store(changetype<usize>(set), i64x2.splat(0), 8);
  v128.store(changetype<usize>(set), i64x2.splat(0), 24);
  return set;
}

function hashElementSlowly(key: Value): Hash {
  if (hasType(key, strType)) return hashString(cast<PyStr>(key));
  const hash = hasType(key, tupleType) ? hashTuple(cast<PyTuple>(key)) : hashOf(key);
  if (hash == -1) explainUnhashable(key, "set element");
  return hash;
}

@inline
export function hashSetElement(key: Value): Hash {
  if (isSmallInt(key)) return hashSmallInt(untagInt(key));
  return hasType(key, strType) && cast<PyStr>(key).hash ? cast<PyStr>(key).hash : hashElementSlowly(key);
}

/** The last position of the run of neighbours that starts at `index`. */
@inline
function runEnd(index: u32, mask: u32): u32 {
  return index + LINEAR_PROBES <= mask ? index + LINEAR_PROBES : index;
}

/** In a set that has a table: the key's entry, or else the keyless one where it would go. Null on failure. */
@inline
function probe(set: PySet, key: Value, hash: Hash): SetEntry | null {
  const entry = probeEvidently(set, key, hash);
  return entry ? entry : probeFully(set, key, hash);
}

/** The same, but it gives null if keys would have to be compared. */
@inline
export function probeEvidently(set: PySet, key: Value, hash: Hash): SetEntry | null {
  const table = set.table;
  const mask = set.mask;
  let vacancy: SetEntry | null = null;
  let perturbation = <u64>hash;
  for (let index = (<u32>hash) & mask, position = index; ; position++) {
    const entry = changetype<SetEntry>(table + position * ENTRY_SIZE);
    const candidate = entry.key;
    if (!candidate) {
      if (!entry.hash) return vacancy ? vacancy : entry;
      vacancy = entry;
    } else if (entry.hash == hash) {
      if (candidate == key || areEvidentlyEqual(candidate, key)) return entry;
      break;
    }
    if (position < runEnd(index, mask)) continue;
    perturbation >>= 5;
    index = (index * 5 + 1 + <u32>perturbation) & mask;
    position = index - 1;
  }
  return null;
}

/** `probeEvidently` for a tagged int, with no regard for where it would go. */
@inline
export function probeForInt(set: PySet, key: Value, hash: Hash): SetEntry | null {
  const first = set.entry((<u32>hash) & set.mask);
  // The key itself and an unused entry, which has only zeros, are told from all else by one branch.
  return min<u64>(first.key ^ key, first.key | first.hash) ? probeEvidently(set, key, hash) : first;
}

/** `probe`, with comparisons that may run Python. With `isPlainOnly` it gives null in place of one that could. */
@cold
export function probeFully(set: PySet, key: Value, hash: Hash, isPlainOnly: bool = false): SetEntry | null {
  let collisions = 0;
  const table = set.table;
  const mask = set.mask;
  let vacancy: SetEntry | null = null;
  let perturbation = <u64>hash;
  for (let index = (<u32>hash) & mask; ; perturbation >>= 5, index = (index * 5 + 1 + <u32>perturbation) & mask) {
    for (let position = index, last = runEnd(index, mask); position <= last; position++) {
      const entry = changetype<SetEntry>(table + position * ENTRY_SIZE);
      const candidate = entry.key;
      if (!candidate) {
        if (!entry.hash) return vacancy ? vacancy : entry;
        vacancy = entry;
      } else if (entry.hash == hash) {
        if (candidate == key) return entry;
        const order = collisions++ < FREE_COLLISIONS ? quickOrder(candidate, key) : ORDER_UNKNOWN;
        if (order == ORDER_UNKNOWN && isPlainOnly) return null;
        const same = order == ORDER_UNKNOWN ? equalKeys(candidate, key) : <Truth>(order == 0);
        if (same < 0) return null;
        // __eq__ can run any code, including code that changes this set: then start again.
        if (set.table != table || set.mask != mask || entry.key != candidate) return probeAgain(set, key, hash);
        if (same) return entry;
        if (vacancy && vacancy.hash != REMOVED) vacancy = null;
      }
    }
  }
  return unreachable();
}

function probeAgain(set: PySet, key: Value, hash: Hash): SetEntry | null {
  if ((!set.table && !resizeSet(set, 0)) || !enterNative()) return null;
  const entry = probeFully(set, key, hash);
  leaveNative();
  return entry;
}

/** Puts a key that is not there into a table with no removed entries. It takes no reference. */
@inline
function placeKey(table: usize, mask: u32, key: Value, hash: Hash): SetEntry {
  let perturbation = <u64>hash;
  let index = (<u32>hash) & mask;
  let position = index;
  while (changetype<SetEntry>(table + position * ENTRY_SIZE).key) {
    if (position < runEnd(index, mask)) {
      position++;
    } else {
      perturbation >>= 5;
      position = index = (index * 5 + 1 + <u32>perturbation) & mask;
    }
  }
  const entry = changetype<SetEntry>(table + position * ENTRY_SIZE);
  entry.key = key;
  entry.hash = hash;
  return entry;
}

@inline
function placeKeys(table: usize, mask: u32, source: PySet): void {
  for (let start = 0, end = source.capacity; start < end; start += SET_BLOCK) {
    for (let bits = source.keyBits(start); bits; bits &= bits - 1) {
      const entry = source.entry(start + ctz(bits));
      placeKey(table, mask, entry.key, entry.hash);
    }
  }
}

@inline
export function ensureSetTable(set: PySet): Status {
  if (set.table) return true;
  const size = (MIN_MASK + 1) * ENTRY_SIZE;
  const table = tryAllocate(size, Contents.Bytes);
  if (!table) return raiseMemoryError();
  for (let offset: usize = 0; offset < size; offset += 32) {
    v128.store(table + offset, i64x2.splat(0));
    v128.store(table + offset, i64x2.splat(0), 16);
  }
  set.table = table;
  set.mask = MIN_MASK;
  return true;
}

/** Moves the keys to the smallest table that has more than `least` entries. */
function resizeSet(set: PySet, least: i64): Status {
  const capacity = (<i64>1) << (64 - clz(least | MIN_MASK));
  const table = allocateBytes(capacity * ENTRY_SIZE);
  if (!table) return false;
  zeroWords(table, <usize>capacity * ENTRY_SIZE);
  const mask = <u32>capacity - 1;
  placeKeys(table, mask, set);
  freeInline(set.table);
  set.table = table;
  set.mask = mask;
  set.fill = set.length;
  return true;
}

function resizeWithRoom(set: PySet): Status {
  return resizeSet(set, <i64>set.length * (set.length > 50000 ? 2 : 4));
}

@inline
function isCrowded(set: PySet, extra: i32): bool {
  return (<i64>set.fill + extra) * 5 >= <i64>(set.mask | MIN_MASK) * 3;
}

/** Resizes once for `count` more keys. */
export function reserveSet(set: PySet, count: i32): Status {
  if (isCrowded(set, count)) return resizeSet(set, (<i64>set.length + count) * 2);
  return ensureSetTable(set);
}

/** Drops the removed entries if they are more than a quarter of the table. */
export function compactSet(set: PySet): Status {
  return <u32>(set.fill - set.length) <= set.mask >> 2 || resizeWithRoom(set);
}

export function setAddHashed(set: PySet, key: Value, hash: Hash): Status {
  return setAddInline(set, key, hash);
}

/** `setAddHashed`, for the hottest loops. */
@inline
export function setAddInline(set: PySet, key: Value, hash: Hash): Status {
  if (!ensureSetTable(set)) return false;
  const entry = probe(set, key, hash);
  return entry != null && fillSetEntry(set, entry, key, hash);
}

/** For what a probe gave. */
@inline
export function fillSetEntry(set: PySet, entry: SetEntry, key: Value, hash: Hash): Status {
  if (entry.key) return true;
  const wasUnused = !entry.hash;
  entry.key = retain(key);
  entry.hash = hash;
  set.length++;
  if (!wasUnused) return true;
  set.fill++;
  return !isCrowded(set, 0) || growAfterAdding(set, entry);
}

@cold
function growAfterAdding(set: PySet, entry: SetEntry): Status {
  if (resizeWithRoom(set)) return true;
  const key = entry.key;
  // A table that filled up would make searches endless.
  entry.key = entry.hash = 0;
  set.length--;
  set.fill--;
  release(key);
  return false;
}

/** Adds a tagged int that is known not to be there, to a set that has never lost a key. */
@inline
export function addNewInt(set: PySet, key: Value, hash: Hash): Status {
  if (!ensureSetTable(set)) return false;
  const entry = placeKey(set.table, set.mask, key, hash);
  const length = set.length + 1;
  set.fill = set.length = length;
  return <u64>length * 5 < <u64>set.mask * 3 || growAfterAdding(set, entry);
}

export function setAdd(set: PySet, key: Value): Status {
  const hash = hashSetElement(key);
  return hash != -1 && setAddInline(set, key, hash);
}

/** A hash of -1, from a call that failed, fails. */
@inline
export function setContainsHashed(set: PySet, key: Value, hash: Hash): Truth {
  if (hash == -1) return -1;
  if (!set.length) return 0;
  const entry = probe(set, key, hash);
  return entry ? <Truth>(entry.key != 0) : -1;
}

/** Removes an entry, and gives its key. */
export function takeSetEntry(set: PySet, entry: SetEntry): Owned {
  const key = entry.key;
  entry.key = 0;
  entry.hash = REMOVED;
  set.length--;
  return key;
}

/** Gives 0 if the key is not there. A hash of -1, from a call that failed, fails. */
export function setDiscardHashed(set: PySet, key: Value, hash: Hash): Truth {
  if (hash == -1) return -1;
  if (!set.length) return 0;
  const entry = probe(set, key, hash);
  if (!entry || !entry.key) return entry ? 0 : -1;
  releaseInline(takeSetEntry(set, entry));
  return 1;
}

/** Gives a set that has never had a key those of another, with no hashing or comparing. */
export function fillFreshSet(set: PySet, source: PySet): Status {
  if (!source.length) return true;
  if (!reserveSet(set, source.length)) return false;
  chargeForItems(source.fill - source.length);
  const size = source.capacity * ENTRY_SIZE;
  if (set.mask == source.mask && source.fill == source.length) copyBytes(set.table, source.table, size);
  else placeKeys(set.table, set.mask, source);
  for (let block = source.table, end = block + size; block < end; block += SET_BLOCK * ENTRY_SIZE) {
    for (let bits = bitsOfBlock(block, true); bits; bits &= bits - 1) {
      retain(load<PyObject>(block + ctz(bits) * ENTRY_SIZE));
    }
  }
  set.fill = set.length = source.length;
  return true;
}

/** Moves one set's table into another, which loses its own. */
export function moveSetContents(target: PySet, source: PySet): void {
  target.clearContents();
  target.length = source.length;
  target.fill = source.fill;
  target.mask = source.mask;
  target.table = source.table;
  source.table = 0;
  source.clearContents();
}

/** Recomputes the hashes that depend on the string hash seed. A set that has none keeps its order. */
export function rehashSet(set: PySet): void {
  let hasChanged = false;
  for (let position = 0; position < set.capacity; position++) {
    const entry = set.entry(position);
    const hash = entry.key ? reseededHash(entry.key, entry.hash) : entry.hash;
    if (hash != entry.hash) hasChanged = true;
    entry.hash = hash;
  }
  set.hash = 0;
  if (hasChanged) resizeSet(set, set.mask);
}
