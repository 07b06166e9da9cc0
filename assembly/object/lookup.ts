// Looking a name up along a type's MRO, and the versions that let caches remember the answer.

import { release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { noteChange } from "../jit/units";
import { char } from "./declarations";
import { updateSlotsNamed } from "./slot-dispatch";
import { Slot } from "./slots";
import { isSubtype, PyType, TypeFlag, typeType } from "./type";
import { ABSENT, cast, None, typeOf } from "./value";
import { dictDelete, dictFindString, dictGetString, dictSet } from "../types/dict/dict";
import { PyStr } from "../types/str/string";
import { PyTuple } from "../types/tuple/tuple";

const CACHE_SIZE = 2048;

//  0 version | 4 name | 8 address
@unmanaged
class CacheEntry {
  version: u32;
  /** Owned, so that another string cannot take its address. */
  name: PyStr | null;
  address: usize;
}

@unmanaged
class Versions {
  last: u32;
}

const versions = staticData<Versions>();
const cache = memory.data(CACHE_SIZE * 16, 16);

/** A number that no type or dict has had, or 0 once they are used up. */
export function nextVersion(): u32 {
  if (versions.last == u32.MAX_VALUE - 1) return 0;
  versions.last++;
  return versions.last;
}

/** The type's version, or 0 if it cannot have one. A type has a version only while all its bases do. */
export function versionOf(type: PyType): u32 {
  if (type.version || !type.mro) return type.version;
  for (let index = 0; index < type.bases.length; index++) {
    if (!versionOf(cast<PyType>(type.bases.items[index]))) return 0;
  }
  // A custom mro() can name a class that is no base, and whose changes would then go unnoticed.
  if (type.type != typeType && hasForeignAncestor(type)) return 0;
  type.version = nextVersion();
  return type.version;
}

function hasForeignAncestor(type: PyType): bool {
  const mro = changetype<PyTuple>(type.mro);
  for (let index = 0; index < mro.length; index++) {
    const ancestor = cast<PyType>(mro.items[index]);
    let isInherited = ancestor == type;
    for (let position = 0; !isInherited && position < type.bases.length; position++) {
      isInherited = isSubtype(cast<PyType>(type.bases.items[position]), ancestor);
    }
    if (!isInherited) return true;
  }
  return false;
}

/** Call before any change to a type's dict, bases or MRO. */
export function invalidateType(type: PyType): void {
  if (!type.version) return;
  type.version = 0;
  noteChange(type);
  for (let index = 0; index < type.subclassCount; index++)
    invalidateType(changetype<PyType>(type.subclasses.at(index)));
}

/** Searches the MRO from position `start`, without the cache. */
export function searchMro(type: PyType, name: PyStr, start: i32): usize {
  const mro = type.mro;
  if (!mro) return 0;
  for (let index = start; index < mro.length; index++) {
    const dict = cast<PyType>(mro.items[index]).dict;
    const position = dictFindString(dict, name);
    if (position >= 0) return dict.entry(position).valueAddress;
  }
  return 0;
}

@inline
function entryFor(version: u32, name: PyStr): CacheEntry {
  const index = (version * 31 + ((<u32>changetype<usize>(name)) >> 3)) & (CACHE_SIZE - 1);
  return changetype<CacheEntry>(cache + (index << 4));
}

@cold
function fillCache(type: PyType, name: PyStr): usize {
  const address = searchMro(type, name, 0);
  if (!versionOf(type) || !name.isInterned) return address;
  const entry = entryFor(type.version, name);
  release(entry.name);
  entry.name = retain(name);
  entry.version = type.version;
  entry.address = address;
  return address;
}

/**
 * Where the class attribute's value is kept, or 0. The address holds while the type's version does. The value there
 * may be replaced without a new version, but only a plain value, and only by another (see `isPlainValue`).
 */
@inline
export function lookupAddress(type: PyType, name: PyStr): usize {
  const entry = entryFor(type.version, name);
  return entry.version == type.version && entry.name == name ? entry.address : fillCache(type, name);
}

/** A class attribute, borrowed and unbound, or 0. It never raises. */
export function lookupType(type: PyType, name: PyStr): Value {
  return lookupTypeInline(type, name);
}

@inline
export function lookupTypeInline(type: PyType, name: PyStr): Value {
  const address = lookupAddress(type, name);
  return address ? load<Value>(address) : 0;
}

/** Whether a class attribute is not a descriptor and can never become one. */
function isPlainValue(value: Value): bool {
  const type = typeOf(value);
  return type.has(TypeFlag.Immutable) && !type.slot(Slot.DescriptorGet) && !type.slot(Slot.DescriptorSet);
}

export function clearLookupCache(): void {
  for (let index = 0; index < CACHE_SIZE; index++) {
    const entry = changetype<CacheEntry>(cache + (index << 4));
    release(entry.name);
    entry.name = null;
  }
}

/** Sets a class attribute, or deletes it if `value` is 0, with no regard for descriptors. ABSENT if there was none. */
export function storeTypeAttribute(type: PyType, name: PyStr, value: Value): Value {
  const old = dictGetString(type.dict, name);
  if (!old && !value) return ABSENT;
  const isSpecial = name.length > 4 && name.at(0) == char("_") && name.at(1) == char("_");
  // A counter kept on a class would otherwise throw away every cache for it at each count.
  if (isSpecial || !old || !value || !isPlainValue(old) || !isPlainValue(value)) invalidateType(type);
  if (value ? !dictSet(type.dict, name.value, value) : dictDelete(type.dict, name.value) < 0) return 0;
  if (isSpecial) updateSlotsNamed(type, name);
  return None;
}
