// Writes the built-in types. Any Python may run while an item is written, so containers are read afresh for each.

import { encodeUtf8 } from "../../codecs/utf8";
import { fuel, spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { enterNative, leaveNative } from "../../eval/stack";
import { copyBytes } from "../../heap/bytes";
import { release, retain, Value } from "../../heap/references";
import { pickleBufferType, PyPickleBuffer, viewOfPickleBuffer } from "./buffer";
import { pickleErrors } from "./module";
import { PickleCode } from "./opcodes";
import { PyPickler } from "./pickler";
import { saveInstance, saveThroughPython } from "./reduce";
import { call, callMethod } from "../../object/calls";
import { char, showRepr, Status, Truth } from "../../object/declarations";
import { clearError, raise, restoreError, takeError } from "../../object/errors";
import { iterate, nextItem } from "../../object/iteration";
import { strOf, truthOf } from "../../object/protocols";
import { PyType } from "../../object/type";
import {
  ABSENT,
  cast,
  False,
  isSmallInt,
  None,
  tagInt,
  True,
  typeName,
  typeOf,
  untagInt,
  valueOf,
} from "../../object/value";
import { ByteView, lockBytes } from "../../types/bytes/buffer";
import { bytearrayType } from "../../types/bytes/bytearray";
import { bytesType } from "../../types/bytes/bytes";
import { dictDelete, dictGet, dictSet, dictType, firstDictPosition, newDict, PyDict } from "../../types/dict/dict";
import { DictPart, iterateDictPart } from "../../types/dict/iterators";
import { RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { floatType, floatValue } from "../../types/float/float";
import { floatRepr } from "../../types/float/text";
import { intFitsBytes, intToBytes } from "../../types/int/bytes";
import { intBitLength, intType } from "../../types/int/int";
import { itemCountOf, itemsOf, listType, PyList } from "../../types/list/list";
import { isItem } from "../../types/sequences/stepping";
import { frozenSetType, PySet, setType } from "../../types/set/set";
import { newBuilder } from "../../types/str/builder";
import { PyStr, strType } from "../../types/str/string";
import { isTuple, PyTuple, tupleType } from "../../types/tuple/tuple";
import { qualifiedTypeName } from "../../types/type-names";

const BATCH = 1000;
/** In fast mode, cycles are looked for from this depth on. */
const UNWATCHED_DEPTH = 50;

/** Notes on the exception which part of an object was being written. Always fails. */
export function explainSaving(object: Value, part: PyStr, detail: Value = 0): Status {
  const error = takeError();
  if (!error) return false;
  using name = fuel.isTerminating ? null : qualifiedTypeName(typeOf(object));
  using note = !name
    ? null
    : detail
      ? `when serializing ${name} ${part} ${showRepr(detail)}`
      : `when serializing ${name} ${part}`;
  if (note) release(callMethod(error.value, "add_note", note.value));
  clearError();
  restoreError(error);
  return false;
}

function saveInt(self: PyPickler, value: Value): Status {
  const small = untagInt(value);
  if (isSmallInt(value) && small == <i64>(<i32>small)) {
    if (!self.bin) return self.emitLine(PickleCode.IntText, `${small}`);
    if (<u64>small < 0x100) return self.emit(PickleCode.Int1, small, 1);
    return <u64>small < 0x10000 ? self.emit(PickleCode.Int2, small, 2) : self.emit(PickleCode.Int4, small, 4);
  }
  if (self.protocol < 2) return self.emitLine(PickleCode.LongText, `${showRepr(value)}L`);
  let size = <i32>(intBitLength(value) >> 3) + 1;
  if (intFitsBytes(value, size - 1, true)) size--;
  const isBegun = size < 256 ? self.emit(PickleCode.Long1, size, 1) : self.emit(PickleCode.Long4, size, 4);
  const address = isBegun ? self.extend(size) : 0;
  return address != 0 && intToBytes(value, address, size, true, true);
}

function saveFloat(self: PyPickler, number: f64): Status {
  if (!self.bin) return self.emitLine(PickleCode.FloatText, floatRepr(number));
  return self.emit(PickleCode.Float, bswap<i64>(reinterpret<i64>(number)), 8);
}

function saveEscapedString(self: PyPickler, text: PyStr): Status {
  using line = newBuilder();
  for (let index = 0; index < text.length; index++) {
    const character = text.at(index);
    const isControl = character == 0 || character == char("\n") || character == char("\r") || character == 0x1a;
    if (character > 0xffff) line.add("\\U").addHexadecimal(character, 8);
    else if (character > 0xff || character == char("\\") || isControl) line.add("\\u").addHexadecimal(character, 4);
    else line.addCharacter(character);
  }
  chargeForScan(text.length);
  return self.emitLine(PickleCode.StringText, line.take());
}

function emitUtf8(self: PyPickler, data: usize, size: i32): Status {
  const isShort = size < 256 && self.protocol >= 4;
  if (!isShort) return self.emitData(PickleCode.String4, 4, data, size);
  const address = self.extend(size + 2);
  if (!address) return false;
  store<u16>(address, PickleCode.String1 | (size << 8));
  copyBytes(address + 2, data, size);
  return true;
}

function saveString(self: PyPickler, text: PyStr): Status {
  if (!self.bin) return saveEscapedString(self, text);
  if (text.isAscii) return emitUtf8(self, text.data, text.length);
  using bytes = encodeUtf8(text, "surrogatepass");
  if (!bytes) return false;
  return emitUtf8(self, bytes.data, bytes.length);
}

/** Writes the memory of `owner`, which is locked, as bytes or as a bytearray. */
function saveMemory(self: PyPickler, owner: Value, view: ByteView, isMutable: bool): Status {
  const code = isMutable ? PickleCode.ByteArray8 : view.length < 256 ? PickleCode.Bytes1 : PickleCode.Bytes4;
  const size = isMutable ? 8 : view.length < 256 ? 1 : 4;
  return self.emitData(code, size, view.data, view.length, owner) && self.memoize(owner);
}

function saveBytes(self: PyPickler, value: Value, isMutable: bool): Status {
  if (self.protocol < 3 || (isMutable && self.protocol < 5)) return saveThroughPython(self, value);
  using view = lockBytes(value);
  return saveMemory(self, value, view, isMutable);
}

function saveBuffer(self: PyPickler, buffer: PyPickleBuffer): Status {
  if (self.protocol < 5) return raise(pickleErrors.pickling, "PickleBuffer can only be pickled with protocol >= 5");
  const view = viewOfPickleBuffer(buffer);
  if (!view) return false;
  if (!view.isContiguous(false) && !view.isContiguous(true)) {
    return raise(pickleErrors.pickling, "PickleBuffer can not be pickled when pointing to a non-contiguous buffer");
  }
  using locked = lockBytes(view.value);
  using answer = self.bufferCallback ? call(self.bufferCallback, buffer.value) : True;
  const isInBand = answer ? truthOf(answer) : -1;
  if (isInBand) return isInBand > 0 && saveMemory(self, buffer.value, locked, !view.isReadOnly);
  return self.emit(PickleCode.NextBuffer) && (!view.isReadOnly || self.emit(PickleCode.ReadOnlyBuffer));
}

function saveTuple(self: PyPickler, tuple: PyTuple): Status {
  const length = tuple.length;
  if (!length && self.bin) return self.emit(PickleCode.EmptyTuple);
  const isShort = length <= 3 && self.protocol >= 2;
  if (!isShort && !self.emit(PickleCode.Mark)) return false;
  for (let index = 0; index < length; index++) {
    if (!saveObject(self, tuple.items[index])) return explainSaving(tuple.value, "item", tagInt(index));
  }
  const number = self.numberOf(tuple.value);
  if (number < 0) {
    const code = isShort ? PickleCode.Tuple1 + length - 1 : PickleCode.Tuple;
    return self.emit(code) && (!length || self.memoize(tuple.value));
  }
  // The tuple contains itself, and was made while its items were. Those are not needed again.
  if (!isShort && self.bin) return self.emit(PickleCode.PopMark) && self.emitReference(number);
  for (let left = length + <i32>!isShort; left > 0; left--) if (!self.emit(PickleCode.Pop)) return false;
  return self.emitReference(number);
}

function saveItem(self: PyPickler, owner: Value, item: Value, index: i32): Status {
  using held = retain(item);
  return saveObject(self, held) || explainSaving(owner, "item", tagInt(index));
}

function saveEntry(self: PyPickler, owner: Value, key: Value, value: Value): Status {
  using heldKey = retain(key);
  using heldValue = retain(value);
  return saveObject(self, heldKey) && (saveObject(self, heldValue) || explainSaving(owner, "item", heldKey));
}

function saveYielded(self: PyPickler, owner: Value, item: Value, index: i32, isPair: bool): Status {
  if (!isPair) return saveItem(self, owner, item, index);
  if (!isTuple(item) || itemCountOf(item) != 2) return raise(TypeError, "dict items iterator must return 2-tuples");
  return saveEntry(self, owner, itemsOf(item)[0], itemsOf(item)[1]);
}

/** Writes what an iterator gives as items to append, or as pairs to store. */
export function saveIterated(self: PyPickler, owner: Value, iterator: Value, arePairs: bool): Status {
  let index = 0;
  while (true) {
    using first = nextItem(iterator);
    if (!isItem(first)) return first != 0;
    using second = self.bin ? nextItem(iterator) : ABSENT;
    if (!second || (second != ABSENT && !self.emit(PickleCode.Mark))) return false;
    if (!saveYielded(self, owner, first, index++, arePairs)) return false;
    if (second == ABSENT) {
      if (!self.emit(arePairs ? PickleCode.SetItem : PickleCode.Append)) return false;
      if (self.bin) return true;
      continue;
    }
    if (!saveYielded(self, owner, second, index++, arePairs)) return false;
    while (index % BATCH) {
      using item = nextItem(iterator);
      if (item == ABSENT) break;
      if (!item || !saveYielded(self, owner, item, index++, arePairs)) return false;
    }
    if (!self.emit(arePairs ? PickleCode.SetItems : PickleCode.Appends)) return false;
    if (index % BATCH) break;
  }
  return true;
}

/** Protocol 0 has no instructions for empty containers or for batches. */
function saveUnbatched(self: PyPickler, container: Value, isMapping: bool): Status {
  if (!self.emit(PickleCode.Mark, isMapping ? PickleCode.Dict : PickleCode.List, 1)) return false;
  if (!self.memoize(container)) return false;
  using items = isMapping ? valueOf(iterateDictPart(cast<PyDict>(container), DictPart.Items, 1)) : iterate(container);
  return items != 0 && saveIterated(self, container, items, isMapping);
}

function saveList(self: PyPickler, list: PyList): Status {
  if (!self.emit(PickleCode.EmptyList) || !self.memoize(list.value)) return false;
  if (list.length == 1) return saveItem(self, list.value, list.items[0], 0) && self.emit(PickleCode.Append);
  for (let index = 0; index < list.length;) {
    if (!self.emit(PickleCode.Mark)) return false;
    for (const end = index + BATCH; index < min(end, list.length); index++) {
      if (!saveItem(self, list.value, list.items[index], index)) return false;
    }
    if (!self.emit(PickleCode.Appends)) return false;
  }
  return true;
}

function saveDict(self: PyPickler, dict: PyDict): Status {
  const length = dict.length;
  if (!self.emit(PickleCode.EmptyDict) || !self.memoize(dict.value)) return false;
  if (length == 1) {
    const entry = dict.entry(firstDictPosition(dict));
    return saveEntry(self, dict.value, entry.key, entry.value) && self.emit(PickleCode.SetItem);
  }
  // As in CPython, a full batch is always followed by another.
  for (let position = 0, count = length ? BATCH : 0; count == BATCH;) {
    if (!self.emit(PickleCode.Mark)) return false;
    for (count = 0; count < BATCH && position < dict.used; position++) {
      const entry = dict.entry(position);
      if (!entry.key) continue;
      if (!saveEntry(self, dict.value, entry.key, entry.value)) return false;
      count++;
    }
    if (dict.length != length) return raise(RuntimeError, "dictionary changed size during iteration");
    if (!self.emit(PickleCode.SetItems)) return false;
  }
  return true;
}

function saveSet(self: PyPickler, set: PySet): Status {
  const length = set.length;
  const isFrozen = set.type == frozenSetType;
  if (!isFrozen && !(self.emit(PickleCode.EmptySet) && self.memoize(set.value))) return false;
  for (let position = 0, count = length || isFrozen ? BATCH : 0; count == BATCH;) {
    if (!self.emit(PickleCode.Mark)) return false;
    for (count = 0; count < BATCH && set.nextPosition(position) >= 0; count += <i32>!isFrozen) {
      position = set.nextPosition(position) + 1;
      using key = retain(set.entry(position - 1).key);
      if (!saveObject(self, key)) return explainSaving(set.value, "element");
    }
    if (set.length != length) return raise(RuntimeError, "set changed size during iteration");
    if (!isFrozen && !self.emit(PickleCode.AddItems)) return false;
  }
  if (!isFrozen) return true;
  const number = self.numberOf(set.value);
  if (number >= 0) return self.emit(PickleCode.PopMark) && self.emitReference(number);
  return self.emit(PickleCode.FrozenSet) && self.memoize(set.value);
}

function saveListOrDict(self: PyPickler, container: Value, isMapping: bool): Status {
  if (!self.bin) return saveUnbatched(self, container, isMapping);
  return isMapping ? saveDict(self, cast<PyDict>(container)) : saveList(self, cast<PyList>(container));
}

/** Without a memo, only this stops a cycle before the stack runs out. */
function saveWatched(self: PyPickler, container: Value, isMapping: bool): Status {
  if (!self.open) self.open = newDict();
  const open = self.open;
  if (!open) return false;
  if (dictGet(open, tagInt(container)) != ABSENT) {
    return raise(ValueError, `fast mode: can't pickle cyclic objects including object type ${typeName(container)}`);
  }
  const isDone = dictSet(open, tagInt(container), None) && saveListOrDict(self, container, isMapping);
  const error = takeError();
  dictDelete(open, tagInt(container));
  if (error) restoreError(error);
  return isDone;
}

function saveCompound(self: PyPickler, value: Value, type: PyType): Status {
  if (type == dictType || type == listType) {
    if (self.fast && self.depth > UNWATCHED_DEPTH) return saveWatched(self, value, type == dictType);
    return saveListOrDict(self, value, type == dictType);
  }
  if (type == tupleType) return saveTuple(self, cast<PyTuple>(value));
  if (type == setType || type == frozenSetType) {
    return self.protocol < 4 ? saveThroughPython(self, value) : saveSet(self, cast<PySet>(value));
  }
  if (type == bytesType || type == bytearrayType) return saveBytes(self, value, type == bytearrayType);
  return type == pickleBufferType ? saveBuffer(self, cast<PyPickleBuffer>(value)) : saveInstance(self, value);
}

/** Writes the object's persistent ID, if it has one. */
function savePersistent(self: PyPickler, value: Value): Truth {
  using id = call(self.persistentId, value);
  if (!id || id == None) return id ? 0 : -1;
  if (self.bin) return saveObject(self, id, false) && self.emit(PickleCode.Persistent) ? 1 : -1;
  using text = strOf(id);
  if (!text) return -1;
  if (!text.isAscii) return raise(pickleErrors.pickling, "persistent IDs in protocol 0 must be ASCII strings");
  return self.emitLine(PickleCode.PersistentText, retain(text)) ? 1 : -1;
}

export function saveObject(self: PyPickler, value: Value, mayBePersistent: bool = true): Status {
  if (!self.endFullFrame() || !spendFuel(1)) return false;
  if (self.persistentId && mayBePersistent) {
    const isSaved = savePersistent(self, value);
    if (isSaved) return isSaved > 0;
  }
  const type = typeOf(value);
  if (type == intType) return saveInt(self, value);
  if (type == floatType) return saveFloat(self, floatValue(value));
  if (value == None) return self.emit(PickleCode.Nothing);
  if (value == True || value == False) {
    if (self.protocol < 2) return self.emitLine(PickleCode.IntText, value == True ? "01" : "00");
    return self.emit(value == True ? PickleCode.Yes : PickleCode.No);
  }
  const number = self.numberOf(value);
  if (number >= 0) return self.emitReference(number);
  if (type == strType) return saveString(self, cast<PyStr>(value)) && self.memoize(value);
  // A level takes as much of the stack as two of most natives do.
  if (!enterNative()) return false;
  const hasRoom = enterNative();
  self.depth++;
  const isDone = hasRoom && saveCompound(self, value, type);
  self.depth--;
  if (hasRoom) leaveNative();
  leaveNative();
  return isDone;
}
