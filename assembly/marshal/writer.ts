// Writes the `marshal` format.

import { encodeUtf8 } from "../codecs/utf8";
import { codeType, PyCode } from "../eval/code";
import { spendFuel } from "../eval/fuel";
import { enterNative, leaveNative } from "../eval/stack";
import { copyBytes } from "../heap/bytes";
import { isPointer, release, retain, Value } from "../heap/references";
import { MARSHAL_REFERENCE_FLAG, MAX_MARSHAL_DEPTH } from "./reader";
import { succeeded } from "../object/attributes";
import { callMethod } from "../object/calls";
import { settle } from "../object/continuation";
import { char } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { allocateBytes, reallocateBytes } from "../object/memory";
import {
  ABSENT,
  cast,
  Ellipsis,
  False,
  hasType,
  isSmallInt,
  None,
  PyObject,
  tagInt,
  True,
  typeOf,
  untagInt,
} from "../object/value";
import { acquireBytes, isBytesLike } from "../types/bytes/buffer";
import { bytesFrom, PyBytes } from "../types/bytes/bytes";
import { fieldsOfCode } from "../types/code/fields";
import { complexType, PyComplex } from "../types/complex/complex";
import { dictGet, dictSet, dictType, newDict, PyDict } from "../types/dict/dict";
import { StopIteration, ValueError } from "../types/exceptions/hierarchy";
import { floatType, floatValue } from "../types/float/float";
import { floatToText } from "../types/float/text";
import { intType, newWideInt, PyInt } from "../types/int/int";
import { itemCountOf, itemsOf, listAppend, listType, newList, PyList, startListOf } from "../types/list/list";
import { frozenSetType, setType } from "../types/set/set";
import { PySlice, sliceType } from "../types/slice";
import { isStr, PyStr, strType } from "../types/str/string";
import { PyTuple, tupleOf, tupleType } from "../types/tuple/tuple";

export const MARSHAL_VERSION = 5;

/** Once an exception is set it ignores what it is given. */
@unmanaged
class Writer {
  data: usize;
  length: i32;
  capacity: i32;
  depth: i32;
  version: i32;
  allowsCode: bool;
  /** From an object's address to its number, and the objects themselves, which keeps the addresses unique. */
  numbers: PyDict;
  numbered: PyList;

  /** Where to put the next bytes, or 0. */
  reserve(count: i64): usize {
    if (errorOccurred()) return 0;
    if (count > <i64>(this.capacity - this.length)) {
      const capacity = max<i64>(count + this.length, (<i64>this.capacity * 3) / 2 + 64);
      const data = reallocateBytes(this.data, capacity);
      if (!data) return 0;
      this.data = data;
      this.capacity = <i32>capacity;
    }
    this.length += <i32>count;
    return this.data + this.length - <i32>count;
  }

  put<T>(number: T): void {
    const address = this.reserve(sizeof<T>());
    if (address) store<T>(address, number);
  }

  putCounted(tag: u32, isShort: bool, count: i32): void {
    this.put<u8>(<u8>tag);
    if (isShort) this.put<u8>(<u8>count);
    else this.put<i32>(count);
  }

  putBytes(data: usize, size: i32): void {
    const address = this.reserve(size);
    if (address) copyBytes(address, data, size);
  }
}

function writeLong(writer: Writer, flag: u32, value: Value): void {
  using wide = isSmallInt(value) ? newWideInt(<u64>abs(untagInt(value)), value < 0) : retain(value);
  if (!wide) return;
  const integer = cast<PyInt>(wide);
  const limbCount = integer.limbCount - <i32>(integer.limb(integer.limbCount - 1) == 0);
  const bits = <i64>limbCount * 32 - clz(integer.limb(limbCount - 1));
  const count = <i32>((bits + 14) / 15);
  writer.putCounted(char("l") | flag, false, integer.size < 0 ? -count : count);
  for (let bit: i64 = 0; bit < bits; bit += 15) {
    const index = <i32>(bit >> 5);
    const high = index + 1 < limbCount ? <u64>integer.limb(index + 1) : 0;
    const digit = ((high << 32) | integer.limb(index)) >> (bit & 31);
    writer.put<u16>(<u16>(digit & 0x7fff));
  }
}

function writeFloat(writer: Writer, number: f64): void {
  if (writer.version > 1) return writer.put<f64>(number);
  using text = floatToText(number, char("g"), 17);
  if (!text) return;
  writer.put<u8>(<u8>text.length);
  writer.putBytes(text.data, text.length);
}

function writeText(writer: Writer, flag: u32, text: PyStr): void {
  const isInterned = text.isInterned && writer.version >= 3;
  if (text.isAscii && writer.version >= 4) {
    const isShort = text.length < 256;
    writer.putCounted((isShort ? char("z") : char("a")) - (isInterned ? 32 : 0) + flag, isShort, text.length);
    return writer.putBytes(text.data, text.length);
  }
  using bytes = encodeUtf8(text, "surrogatepass");
  if (!bytes) return;
  writer.putCounted((isInterned ? char("t") : char("u")) | flag, false, bytes.length);
  writer.putBytes(bytes.data, bytes.length);
}

function writeItems(writer: Writer, sequence: Value): void {
  for (let index = 0; index < itemCountOf(sequence) && !errorOccurred(); index++) {
    writeValue(writer, itemsOf(sequence)[index]);
  }
}

/** The items are put in the order of their own data, so that the result does not depend on the hash seed. */
function writeSet(writer: Writer, tag: u32, set: Value): void {
  using pairs = settle(startListOf(set));
  if (!pairs) return;
  const list = cast<PyList>(pairs);
  for (let index = 0; index < list.length; index++) {
    const key = marshalNested(list.items[index], writer.version, writer.allowsCode, writer.depth);
    using pair = key ? tupleOf(key.value, tagInt(index), list.items[index]) : null;
    release(key);
    if (!pair) return;
    release(list.items[index]);
    list.items[index] = retain(pair.value);
  }
  if (!succeeded(callMethod(pairs, "sort"))) return;
  writer.putCounted(tag, false, list.length);
  for (let index = 0; index < list.length; index++) writeValue(writer, cast<PyTuple>(list.items[index]).items[2]);
}

function writeObject(writer: Writer, flag: u32, value: Value): void {
  const type = typeOf(value);
  if (type == intType) {
    if (!isSmallInt(value) || <i64>(<i32>untagInt(value)) != untagInt(value)) return writeLong(writer, flag, value);
    writer.putCounted(char("i") | flag, false, <i32>untagInt(value));
  } else if (type == floatType) {
    writer.put<u8>(<u8>((writer.version > 1 ? char("g") : char("f")) | flag));
    writeFloat(writer, floatValue(value));
  } else if (type == complexType) {
    writer.put<u8>(<u8>((writer.version > 1 ? char("y") : char("x")) | flag));
    writeFloat(writer, cast<PyComplex>(value).real);
    writeFloat(writer, cast<PyComplex>(value).imag);
  } else if (type == strType) {
    writeText(writer, flag, cast<PyStr>(value));
  } else if (type == tupleType || type == listType) {
    const isShort = type == tupleType && writer.version >= 4 && itemCountOf(value) < 256;
    writer.putCounted(
      (type == listType ? char("[") : isShort ? char(")") : char("(")) | flag,
      isShort,
      itemCountOf(value),
    );
    writeItems(writer, value);
  } else if (type == dictType) {
    const dict = cast<PyDict>(value);
    writer.put<u8>(<u8>(char("{") | flag));
    for (let position = 0; position < dict.used; position++) {
      if (dict.entry(position).key) writeValue(writer, dict.entry(position).key);
      if (position < dict.used && dict.entry(position).key) writeValue(writer, dict.entry(position).value);
    }
    writer.put<u8>(<u8>char("0"));
  } else if (type == setType || type == frozenSetType) {
    writeSet(writer, (type == setType ? char("<") : char(">")) | flag, value);
  } else if (type == codeType) {
    if (!writer.allowsCode) return raise(ValueError, "marshalling code objects is disallowed");
    using fields = fieldsOfCode(cast<PyCode>(value));
    writer.put<u8>(<u8>(char("c") | flag));
    if (fields) writeItems(writer, fields.value);
  } else if (type == sliceType && writer.version >= 5) {
    writer.put<u8>(<u8>(char(":") | flag));
    writeValue(writer, cast<PySlice>(value).start);
    writeValue(writer, cast<PySlice>(value).stop);
    writeValue(writer, cast<PySlice>(value).step);
  } else {
    if (!isBytesLike(value)) return raise(ValueError, "unmarshallable object");
    using view = acquireBytes(value);
    if (!view) return;
    writer.putCounted(char("s") | flag, false, <i32>view.length);
    writer.putBytes(view.data, <i32>view.length);
  }
}

function singletonTag(value: Value): u32 {
  if (value == None || value == Ellipsis) return value == None ? char("N") : char(".");
  if (value == True || value == False) return value == True ? char("T") : char("F");
  return value == StopIteration.value ? char("S") : 0;
}

function writeValue(writer: Writer, value: Value): void {
  if (errorOccurred()) return;
  if (singletonTag(value)) return writer.put<u8>(<u8>singletonTag(value));
  let flag: u32 = 0;
  const next = tagInt(writer.numbered.length);
  // The reader makes these from their parts, so none of the parts can refer to them.
  const isMadeLast = hasType(value, codeType) || hasType(value, sliceType);
  if (writer.version >= 3 && isPointer(value) && (cast<PyObject>(value).refcount > 1 || isStr(value))) {
    const number = dictGet(writer.numbers, tagInt(value));
    if (number == None) return raise(ValueError, "unmarshallable object");
    if (number != ABSENT) return writer.putCounted(char("r"), false, <i32>untagInt(number));
    if (!dictSet(writer.numbers, tagInt(value), isMadeLast ? None : next) || !listAppend(writer.numbered, value))
      return;
    flag = MARSHAL_REFERENCE_FLAG;
  }
  if (writer.depth >= MAX_MARSHAL_DEPTH) return raise(ValueError, "object too deeply nested to marshal");
  if (!spendFuel(1) || !enterNative()) return;
  using held = retain(value);
  writer.depth++;
  writeObject(writer, flag, held);
  writer.depth--;
  leaveNative();
  if (flag && isMadeLast && !errorOccurred()) dictSet(writer.numbers, tagInt(value), next);
}

function marshalNested(value: Value, version: i32, allowsCode: bool, depth: i32): PyBytes | null {
  using numbers = newDict();
  using numbered = newList();
  using memory = allocateBytes(offsetof<Writer>());
  if (!numbers || !numbered || !memory) return null;
  const writer = changetype<Writer>(memory);
  writer.data = 0;
  writer.length = writer.capacity = 0;
  writer.depth = depth;
  writer.version = version;
  writer.allowsCode = allowsCode;
  writer.numbers = numbers;
  writer.numbered = numbered;
  writeValue(writer, value);
  using data = writer.data;
  return errorOccurred() ? null : bytesFrom(data, writer.length);
}

export function marshalValue(value: Value, version: i32 = MARSHAL_VERSION, allowsCode: bool = true): PyBytes | null {
  return marshalNested(value, version, allowsCode, 0);
}
