// Listing the built-in collections whose items can be read without an iterator.

import { chargeForItems } from "../../eval/limits";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { retain, Value } from "../../heap/references";
import { Status } from "../../object/declarations";
import { PyType } from "../../object/type";
import { cast, tagInt, typeOf, untagInt, valueOf, Vector } from "../../object/value";
import { bytearrayType } from "../bytes/bytearray";
import { bytesType } from "../bytes/bytes";
import { byteDataOf } from "../bytes/sequence";
import { dictType, PyDict } from "../dict/dict";
import { DictPart } from "../dict/iterators";
import { dictItemsType, dictKeysType, dictValuesType, PyDictView } from "../dict/views";
import { itemCountOf, PyList, reserveList } from "./list";
import { PyRange, rangeType } from "../range/range";
import { PyRepeat, repeatType } from "../sequences/repeat";
import { spendOnItems } from "../sequences/stepping";
import { isExactSet, PySet, SET_BLOCK } from "../set/set";
import { characterString, latin1Character, PyStr, strType } from "../str/string";
import { pairOf } from "../tuple/tuple";

@inline
function isDictView(type: PyType): bool {
  return type == dictKeysType || type == dictValuesType || type == dictItemsType;
}

/** How many items `appendEvidentItems` would add, or -1 if it cannot read the value. */
export function countEvidentItems(iterable: Value): i64 {
  const type = typeOf(iterable);
  if (type == strType || type == dictType || type == bytesType || type == bytearrayType || isExactSet(iterable)) {
    return itemCountOf(iterable);
  }
  if (isDictView(type)) return cast<PyDictView>(iterable).dict.length;
  if (type == repeatType) return cast<PyRepeat>(iterable).remaining;
  return type == rangeType && cast<PyRange>(iterable).isSmall ? untagInt(cast<PyRange>(iterable).length) : -1;
}

// Each of these gives the number of items that it wrote, which is too few only if it failed.

function writeCharacters(target: Vector, text: PyStr): i32 {
  const length = text.length;
  for (let index = 0; index < length; index++) {
    const code = text.at(index);
    const character = code < 256 ? retain(latin1Character(code).value) : valueOf(characterString(code));
    if (!character) return index;
    target[index] = character;
  }
  return length;
}

function writeDictPart(target: Vector, dict: PyDict, part: DictPart): i32 {
  chargeForItems(dict.used - dict.length);
  let count = 0;
  for (let position = 0, used = dict.used; position < used; position++) {
    const entry = dict.entry(position);
    if (!entry.key) continue;
    let item = retain(part == DictPart.Values ? entry.value : entry.key);
    if (part == DictPart.Items) item = valueOf(pairOf(item, retain(entry.value)));
    if (!item) break;
    target[count] = item;
    count++;
  }
  return count;
}

function writeKeys(target: Vector, set: PySet): i32 {
  chargeForItems(set.fill - set.length);
  let count = 0;
  for (let start = 0, end = set.capacity; start < end; start += SET_BLOCK) {
    for (let bits = set.keyBits(start); bits; bits &= bits - 1, count++) {
      target[count] = retain(set.entry(start + ctz(bits)).key);
    }
  }
  return count;
}

function writeItems(target: Vector, iterable: Value, count: i32): i32 {
  const type = typeOf(iterable);
  if (type == strType) return writeCharacters(target, cast<PyStr>(iterable));
  if (type == dictType) return writeDictPart(target, cast<PyDict>(iterable), DictPart.Keys);
  if (isDictView(type)) return writeDictPart(target, cast<PyDictView>(iterable).dict, cast<PyDictView>(iterable).part);
  if (isExactSet(iterable)) return writeKeys(target, cast<PySet>(iterable));
  if (type == rangeType) {
    const step = cast<PyRange>(iterable).step - 1;
    for (let index = 0, item = cast<PyRange>(iterable).start; index < count; index++, item += step)
      target[index] = item;
  } else if (type == repeatType) {
    for (let index = 0, item = cast<PyRepeat>(iterable).item; index < count; index++) target[index] = retain(item);
    cast<PyRepeat>(iterable).remaining = 0;
  } else {
    for (let index = 0, data = byteDataOf(iterable); index < count; index++)
      target[index] = tagInt(load<u8>(data + index));
  }
  return count;
}

export function appendEvidentItems(list: PyList, iterable: Value, count: i64): Status {
  if (!spendOnItems(min<i64>(count, MAX_ALLOCATION >> 3) << 2) || !reserveList(list, count)) return false;
  const written = writeItems(list.items.skip(list.length), iterable, <i32>count);
  list.length += written;
  return written == <i32>count;
}
