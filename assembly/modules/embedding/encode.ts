// Writes Python values as a message for the host, without recursion.

import { spendFuel } from "../../eval/fuel";
import { AddressTable } from "../../heap/address-table";
import { free } from "../../heap/allocator";
import { Owned, release, retain, Value } from "../../heap/references";
import { dateTimeType } from "../datetime/moment";
import { addHandles, dropHandle, hostFunctionType, hostReferenceType, PyHostReference } from "./references";
import { isCallable, startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { Status } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { allocateBytes } from "../../object/memory";
import { isInstance } from "../../object/type";
import {
  cast,
  False,
  isSmallInt,
  None,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  untagInt,
  Vector,
} from "../../object/value";
import { WireTag } from "../../system/wire";
import { ByteView, lockBytes } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { isByteArray } from "../../types/bytes/bytearray";
import { isBytes } from "../../types/bytes/bytes";
import { isDict, PyDict } from "../../types/dict/dict";
import { MemoryError, RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { floatValue, isFloat } from "../../types/float/float";
import { functionType, PyFunction } from "../../types/functions/callables";
import { intFitsInt64, intToInt64, isInt } from "../../types/int/int";
import { intToText } from "../../types/int/text";
import { isList, listAppend, newList, PyList } from "../../types/list/list";
import { isAnySet, PySet } from "../../types/set/set";
import { equalStrings, isStr, PyStr } from "../../types/str/string";
import { isTuple, PyTuple } from "../../types/tuple/tuple";

/** The host decodes the message before this returns. Gives 0 if it is too large for that. */
@external("krait", "receiveMessage")
declare function hostReceiveMessage(data: usize, text: usize, textSize: i32, firstHandle: f64): i32;

/** What is kept of each container that is being written. */
const enum Writing {
  Container,
  /** In a dict, twice the entry's position, and one more for its value. */
  Position,
  Missing,
  Size,
}

export const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;

/** It starts with an AddressTable, from the address of each shared object to its number plus 1. */
@unmanaged
class Encoder extends AddressTable {
  data: BytesBuilder;
  text: BytesBuilder;
  /** The shared objects, which keeps their addresses unique. */
  shared: PyList;
  open: PyList;
  /** Those that get handles. */
  held: PyList;

  @inline
  put<T>(tag: u32, number: T): Status {
    const address = this.data.extend(1 + sizeof<T>());
    if (address) {
      store<u8>(address, tag);
      store<T>(address, number, 1);
    }
    return address != 0;
  }

  putTag(tag: u32): Status {
    return this.data.addByte(tag).bytes != null;
  }
}

function writeText(encoder: Encoder, flag: u32, text: PyStr): Status {
  if (!spendFuel(text.length >> 6)) return false;
  if (text.isAscii) return encoder.put<i32>(WireTag.Ascii | flag, text.length) && encoder.text.add(text).bytes != null;
  let count = text.length;
  for (let index = 0; text.shift == 2 && index < text.length; index++) count += <i32>(text.at(index) > 0xffff);
  let unit = encoder.put<i32>(WireTag.Utf16 | flag, count) ? encoder.data.extend((<i64>count) << 1) : 0;
  for (let index = 0; unit && index < text.length; index++, unit += 2) {
    const character = text.at(index);
    if (character > 0xffff) {
      store<u16>(unit, 0xd7c0 + (character >> 10));
      unit += 2;
    }
    store<u16>(unit, character > 0xffff ? 0xdc00 | (character & 0x3ff) : character);
  }
  return unit != 0;
}

function writeInteger(encoder: Encoder, flag: u32, value: Value): Status {
  const integer = intFitsInt64(value) ? intToInt64(value) : i64.MAX_VALUE;
  if (integer == <i64>(<i32>integer)) return encoder.put<i32>(WireTag.Int32 | flag, <i32>integer);
  if (integer >= -MAX_SAFE_INTEGER && integer <= MAX_SAFE_INTEGER)
    return encoder.put<f64>(WireTag.SafeInteger | flag, <f64>integer);
  using digits = intToText(value, 16);
  if (!digits || !encoder.put<i32>(WireTag.BigInteger | flag, digits.length)) return false;
  return encoder.text.add(digits).bytes != null;
}

function writeBytes(encoder: Encoder, flag: u32, value: Value): Status {
  using view: ByteView = lockBytes(value);
  if (!encoder.put<i32>(WireTag.Bytes | flag, view.length)) return false;
  return encoder.data.addBytes(view.data, view.length).bytes != null;
}

function beginContainer(encoder: Encoder, tag: u32, container: Value, count: i32): Status {
  const open = encoder.open;
  if (!encoder.put<i32>(tag, count)) return false;
  return !count || (listAppend(open, container) && listAppend(open, tagInt(0)) && listAppend(open, tagInt(count)));
}

/** A JavaScript object with a callable `then` would pass for a promise. */
function writeDict(encoder: Encoder, flag: u32, dict: PyDict): Status {
  let tag = WireTag.Record;
  for (let position = 0; position < dict.used && tag == WireTag.Record; position++) {
    const entry = dict.entry(position);
    if (!entry.key) continue;
    if (!isStr(entry.key) || (equalStrings(cast<PyStr>(entry.key), "then") && isCallable(entry.value)))
      tag = WireTag.Map;
  }
  return beginContainer(encoder, tag | flag, dict.value, dict.length << 1);
}

function writeSimplified(encoder: Encoder, flag: u32, value: Value, helper: PyStr): Status {
  using simple = settle(startCallImported("_embedding", helper, value));
  if (!simple) return false;
  if (isSmallInt(simple)) return encoder.put<f64>(WireTag.Date | flag, <f64>untagInt(simple));
  if (!isDict(simple)) return raise(TypeError, `cannot pass this ${typeName(value)} to the host`);
  return writeDict(encoder, flag, cast<PyDict>(simple));
}

function writeOther(encoder: Encoder, flag: u32, value: Value): Status {
  const type = typeOf(value);
  if (type == hostFunctionType || type == hostReferenceType)
    return encoder.put<i32>(WireTag.Reference | flag, cast<PyHostReference>(value).number);
  if (isBytes(value) || isByteArray(value)) return writeBytes(encoder, flag, value);
  if (isInstance(value, dateTimeType)) return writeSimplified(encoder, flag, value, "milliseconds_of");
  if (lookupType(type, "__dataclass_fields__")) return writeSimplified(encoder, flag, value, "fields_of");
  const tag = isCallable(value) ? WireTag.Callable : WireTag.Handle;
  const name = type == functionType ? cast<PyFunction>(value).code.name : typeName(value);
  return listAppend(encoder.held, value) && encoder.putTag(tag | flag) && writeText(encoder, 0, name);
}

/** Of a container it writes only the start. */
function writeItem(encoder: Encoder, value: Value): Status {
  if (isSmallInt(value)) return writeInteger(encoder, 0, value);
  if (isFloat(value)) return encoder.put<f64>(WireTag.Float, floatValue(value));
  if (value == None) return encoder.putTag(WireTag.None);
  if (value == True || value == False) return encoder.putTag(value == True ? WireTag.True : WireTag.False);
  const flag: u32 = cast<PyObject>(value).refcount > 1 ? WireTag.Shared : 0;
  if (flag) {
    const number = encoder.get(<usize>value);
    if (number) return encoder.put<i32>(WireTag.Again, <i32>number - 1);
    if (!listAppend(encoder.shared, value)) return false;
    if (!encoder.set(<usize>value, encoder.shared.length)) return raiseMemoryError();
  }
  if (isStr(value)) return writeText(encoder, flag, cast<PyStr>(value));
  if (isDict(value)) return writeDict(encoder, flag, cast<PyDict>(value));
  if (isList(value) || isTuple(value))
    return beginContainer(encoder, WireTag.List | flag, value, sequenceLength(value));
  if (isAnySet(value)) return beginContainer(encoder, WireTag.Set | flag, value, cast<PySet>(value).length);
  if (isInt(value)) return writeInteger(encoder, flag, value);
  using kept: Owned = retain(value);
  return writeOther(encoder, flag, kept);
}

@inline
function sequenceLength(value: Value): i32 {
  return isList(value) ? cast<PyList>(value).length : cast<PyTuple>(value).length;
}

/** A borrowed item, or 0 if the container has fewer than it had: a dataclass's property can change anything. */
@inline
function nextToWrite(top: Vector): Value {
  const container = top[Writing.Container];
  let position = <i32>untagInt(top[Writing.Position]);
  let item: Value = 0;
  if (isDict(container)) {
    const dict = cast<PyDict>(container);
    while (!(position & 1) && position >> 1 < dict.used && !dict.entry(position >> 1).key) position += 2;
    if (position >> 1 < dict.used)
      item = position & 1 ? dict.entry(position >> 1).value : dict.entry(position >> 1).key;
  } else if (isList(container) || isTuple(container)) {
    const items = isList(container) ? cast<PyList>(container).items : cast<PyTuple>(container).items;
    if (position < sequenceLength(container)) item = items[position];
  } else {
    position = cast<PySet>(container).nextPosition(position);
    if (position >= 0) item = cast<PySet>(container).entry(position).key;
  }
  top[Writing.Position] = tagInt(position + 1);
  top[Writing.Missing] = tagInt(untagInt(top[Writing.Missing]) - 1);
  return item;
}

function writeWhole(encoder: Encoder, value: Value): Status {
  const open = encoder.open;
  if (!writeItem(encoder, value)) return false;
  while (open.length) {
    const top = open.items.skip(open.length - Writing.Size);
    if (top[Writing.Missing] == tagInt(0)) {
      open.length -= Writing.Size;
      release(top[Writing.Container]);
      continue;
    }
    if (!spendFuel(1)) return false;
    const item = nextToWrite(top);
    if (!item) return raise(RuntimeError, "a container changed size while it was passed to the host");
    if (!writeItem(encoder, item)) return false;
  }
  return true;
}

function writeMessage(encoder: Encoder, head: i32, items: Vector, count: i32, last: Value): Status {
  if (!encoder.put<i32>(WireTag.List, 1 + count + <i32>(last != 0)) || !encoder.put<i32>(WireTag.Int32, head))
    return false;
  for (let index = 0; index < count; index++) {
    // An argument is borrowed, so its count does not show whether it comes twice.
    using item: Owned = retain(items[index]);
    if (!writeWhole(encoder, item)) return false;
  }
  if (last && !writeWhole(encoder, last)) return false;
  const first = encoder.held.length ? addHandles(encoder.held) : 0;
  const text = encoder.text.bytes;
  if (first < 0 || !text) return false;
  if (hostReceiveMessage(encoder.data.bytes!.data, text.data, encoder.text.length, <f64>first)) return true;
  for (let index = 0; index < encoder.held.length; index++) dropHandle(first + index);
  return raise(MemoryError, "this value is too large for JavaScript");
}

/** Sends the host a list of a number, some values, and one more unless that is 0. */
export function sendMessage(head: i32, items: Vector, count: i32, last: Value): Status {
  using data = newBytesBuilder();
  using text = newBytesBuilder();
  using shared = newList();
  using open = newList();
  using held = newList();
  using memory = allocateBytes(offsetof<Encoder>());
  if (!shared || !open || !held || !memory || errorOccurred()) return false;
  const encoder = changetype<Encoder>(memory);
  encoder.entries = 0;
  encoder.mask = encoder.count = 0;
  encoder.data = data;
  encoder.text = text;
  encoder.shared = shared;
  encoder.open = open;
  encoder.held = held;
  const isSent = writeMessage(encoder, head, items, count, last);
  free(encoder.entries);
  return isSent;
}
