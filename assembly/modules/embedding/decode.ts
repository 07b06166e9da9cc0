// Makes Python values from a message of the host's, without recursion. The host's messages are trusted.

import { Owned, release, retain, Value } from "../../heap/references";
import { adoptReference, objectOfHandle } from "./references";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Status } from "../../object/declarations";
import { allocateBytes } from "../../object/memory";
import { boolValue, cast, None, tagInt, untagInt, valueOf, Vector } from "../../object/value";
import { WireTag } from "../../system/wire";
import { bytesFrom } from "../../types/bytes/bytes";
import { dictSet, fillEmptyDict, newDict, PyDict, rebuildDict } from "../../types/dict/dict";
import { newFloat } from "../../types/float/float";
import { intFromText } from "../../types/int/text";
import { itemCountOf, itemsOf, listAppend, listAppendOwned, newList, PyList } from "../../types/list/list";
import { frozenSetType, newSet, PySet, setAdd, setType } from "../../types/set/set";
import { MAX_CODE_POINT, newString, PyStr, stringFromLatin1 } from "../../types/str/string";
import { tupleFrom } from "../../types/tuple/tuple";

/** Copies the message that is waiting. It starts with its count of references. */
@external("krait", "takeMessage")
declare function hostTakeMessage(target: usize): void;

/** What is kept of each container that is being filled. */
const enum Filling {
  Container,
  Tag,
  Missing,
  /** The key that waits for its value. */
  Key,
  Size,
}

@inline
function isPairAt(units: usize, index: i32, count: i32): bool {
  return (
    (load<u16>(units + (index << 1)) & 0xfc00) == 0xd800 &&
    index + 1 < count &&
    (load<u16>(units + (index << 1), 2) & 0xfc00) == 0xdc00
  );
}

/** A lone surrogate stays what it is. */
function stringFromUtf16(units: usize, count: i32): PyStr | null {
  let widest: u32 = 0;
  let pairs = 0;
  for (let index = 0; index < count; index++) {
    widest |= load<u16>(units + (index << 1));
    pairs += <i32>isPairAt(units, index, count);
  }
  const text = newString(count - pairs, pairs ? MAX_CODE_POINT : widest);
  for (let index = 0, length = 0; text && index < count; index++, length++) {
    let character = <u32>load<u16>(units + (index << 1));
    if (isPairAt(units, index, count)) {
      index++;
      character = 0x10000 + ((character & 0x3ff) << 10) + ((<u32>load<u16>(units + (index << 1))) & 0x3ff);
    }
    text.put(length, character);
  }
  return text;
}

function readBigInteger(digits: usize, count: i32): Owned {
  using text = stringFromLatin1(digits, count);
  return text ? intFromText(text.value, 16) : 0;
}

export function readConstant(tag: WireTag): Value {
  return tag == WireTag.None ? None : boolValue(tag == WireTag.True);
}

export function readDouble(tag: WireTag, number: f64): Owned {
  if (tag == WireTag.Float) return newFloat(number);
  if (tag == WireTag.Handle) return objectOfHandle(<i64>number);
  const whole = tagInt(<i64>number);
  return tag == WireTag.Date ? settle(startCallImported("_embedding", "moment_at", whole)) : whole;
}

function newContainer(tag: WireTag, count: i32): Owned {
  if (tag == WireTag.List || tag == WireTag.Tuple) return valueOf(newList(count));
  if (tag == WireTag.Set || tag == WireTag.FrozenSet)
    return valueOf(newSet(tag == WireTag.Set ? setType : frozenSetType));
  using dict = newDict();
  if (!dict || (count && tag != WireTag.SameKeys && !rebuildDict(dict, count >> 1))) return 0;
  return dict.value;
}

/** Consumes the item, which is the keys or one of the `missing` last values. */
function addToCopy(dict: PyDict, missing: i32, item: Owned): Status {
  if (dict.length) {
    // Its placeholder is None, which needs no release.
    dict.entry(dict.length - missing).value = item;
    return true;
  }
  using keys: Owned = item;
  return fillEmptyDict(dict, cast<PyDict>(keys));
}

/** Consumes the item. */
@inline
function addItem(top: Vector, item: Owned): Status {
  const tag = <WireTag>untagInt(top[Filling.Tag]);
  const missing = untagInt(top[Filling.Missing]) - 1;
  top[Filling.Missing] = tagInt(missing);
  if (tag == WireTag.List || tag == WireTag.Tuple) return listAppendOwned(cast<PyList>(top[Filling.Container]), item);
  if (tag == WireTag.SameKeys) return addToCopy(cast<PyDict>(top[Filling.Container]), <i32>missing + 1, item);
  const isMapping = tag == WireTag.Map || tag == WireTag.Record;
  if (isMapping && missing & 1) {
    release(top[Filling.Key]);
    top[Filling.Key] = item;
    return true;
  }
  const isAdded = isMapping
    ? dictSet(cast<PyDict>(top[Filling.Container]), top[Filling.Key], item)
    : setAdd(cast<PySet>(top[Filling.Container]), item);
  release(item);
  return isAdded;
}

/** Consumes the container. */
function openContainer(open: PyList, container: Owned, tag: WireTag, count: i32): Status {
  return (
    listAppendOwned(open, container) &&
    listAppend(open, tagInt(tag)) &&
    listAppend(open, tagInt(count)) &&
    listAppend(open, None)
  );
}

function closeContainer(open: PyList): Owned {
  open.length -= Filling.Size;
  const top = open.items.skip(open.length);
  release(top[Filling.Key]);
  if (top[Filling.Tag] != tagInt(WireTag.Tuple)) return top[Filling.Container];
  using items: Owned = top[Filling.Container];
  return valueOf(tupleFrom(itemsOf(items), itemCountOf(items)));
}

/** `shared` starts with the message's references. */
function readValue(position: usize, shared: PyList): Owned {
  const referenceCount = shared.length;
  using open = newList(Filling.Size * 2);
  if (!open) return 0;
  while (true) {
    const isShared = (load<u8>(position) & WireTag.Shared) != 0;
    const tag = <WireTag>(load<u8>(position) & ~WireTag.Shared);
    let item: Owned = 0;
    let count = 0;
    position++;
    if (tag <= WireTag.True) {
      item = readConstant(tag);
    } else if (tag == WireTag.Float || tag == WireTag.SafeInteger || tag == WireTag.Date || tag == WireTag.Handle) {
      item = readDouble(tag, load<f64>(position));
      position += 8;
    } else {
      count = load<i32>(position);
      position += 4;
      if (tag == WireTag.Int32) item = tagInt(count);
      else if (tag == WireTag.Again) item = retain(shared.items[referenceCount + count]);
      else if (tag == WireTag.Reference) item = retain(shared.items[count]);
      else if (tag >= WireTag.List) item = newContainer(tag, count);
      else {
        if (tag == WireTag.Ascii) item = valueOf(stringFromLatin1(position, count));
        else if (tag == WireTag.Utf16) item = valueOf(stringFromUtf16(position, count));
        else item = tag == WireTag.Bytes ? valueOf(bytesFrom(position, count)) : readBigInteger(position, count);
        position += tag == WireTag.Utf16 ? count * 2 : count;
      }
    }
    if (item && isShared && !listAppend(shared, item)) {
      release(item);
      return 0;
    }
    if (!item) return 0;
    let isComplete = true;
    if (tag >= WireTag.List) {
      if (!openContainer(open, item, tag, count)) return 0;
      isComplete = !count;
      if (isComplete) item = closeContainer(open);
    }
    while (isComplete) {
      if (!item || !open.length) return item;
      const top = open.items.skip(open.length - Filling.Size);
      if (!addItem(top, item)) return 0;
      isComplete = top[Filling.Missing] == tagInt(0);
      if (isComplete) item = closeContainer(open);
    }
  }
  return unreachable();
}

/** The list that the host's waiting message holds. */
export function takeMessage(size: i32): PyList | null {
  using data = allocateBytes(size);
  using shared = data ? newList() : null;
  if (!shared) return null;
  hostTakeMessage(data);
  // These come first, because whatever runs Python may replace the host's message with another.
  for (let index = 0; index < load<i32>(data); index++) {
    if (!listAppendOwned(shared, adoptReference(index))) return null;
  }
  return cast<PyList | null>(readValue(data + 4, shared));
}
