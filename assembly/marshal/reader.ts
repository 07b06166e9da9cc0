// Reads the `marshal` format, which may be forged.

import { decodeUtf8 } from "../codecs/utf8";
import { enterNative, leaveNative } from "../eval/stack";
import { Owned, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { call } from "../object/calls";
import { char, floatResult } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { allocateBytes, newInstance } from "../object/memory";
import { PyType } from "../object/type";
import { ABSENT, Ellipsis, False, None, True, valueOf } from "../object/value";
import { bytesFrom } from "../types/bytes/bytes";
import { CODE_FIELD_COUNT, codeFromFields } from "../types/code/fields";
import { newComplex } from "../types/complex/complex";
import { dictSet, newDict } from "../types/dict/dict";
import { EOFError, StopIteration, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { floatType, floatValue } from "../types/float/float";
import { intFitsInt64, intToInt64, intType, newInt, PyInt } from "../types/int/int";
import { listAppend, listAppendOwned, newList, PyList } from "../types/list/list";
import { frozenSetType, newSet, setAdd, setType } from "../types/set/set";
import { newSlice } from "../types/slice";
import { internOwned } from "../types/str/intern";
import { PyStr, stringFromLatin1 } from "../types/str/string";
import { newTuple, PyTuple } from "../types/tuple/tuple";

export const MARSHAL_REFERENCE_FLAG: u32 = 0x80;
/** CPython's, on WASI. */
export const MAX_MARSHAL_DEPTH = 1500;
const DIGIT_BITS = 15;

@unmanaged
class Reader {
  position: usize;
  end: usize;
  /** An entry is 0 while its object is being read and cannot be referred to yet. */
  references: PyList;
  depth: i32;
  /** The data is the compiler's own, so its code needs no verifying. */
  isTrusted: bool;
  allowsCode: bool;

  /** The address of the next bytes, or 0. */
  bytes(count: i64): usize {
    if (<u64>count > <u64>(this.end - this.position)) return raise(EOFError, "marshal data too short");
    this.position += <usize>count;
    return this.position - <usize>count;
  }

  /** A count of one byte or four, of things that take at least a byte each. */
  count(size: i32, what: PyStr): i32 {
    const address = this.bytes(size);
    if (!address) return -1;
    const count = size == 1 ? <i32>load<u8>(address) : load<i32>(address);
    if (count < 0) return raise(ValueError, `bad marshal data (${what} size out of range)`);
    if (<usize>count > this.end - this.position) return raise(EOFError, "marshal data too short");
    return count;
  }

  /** Lets later data refer to the object, if it was flagged. */
  publish(reference: i32, value: Value): void {
    if (reference >= 0 && !this.references.items[reference]) this.references.items[reference] = retain(value);
  }
}

function readText(reader: Reader, countSize: i32, isUtf8: bool, isInterned: bool): Owned {
  const length = reader.count(countSize, "string");
  if (length < 0) return 0;
  const data = reader.bytes(length);
  const text = isUtf8 ? decodeUtf8(data, length, "surrogatepass") : stringFromLatin1(data, length);
  return valueOf(isInterned ? internOwned(text) : text);
}

function readItem(reader: Reader, container: PyStr): Owned {
  const item = readValue(reader);
  return item == ABSENT ? raise(TypeError, `NULL object in marshal data for ${container}`) : item;
}

function readTuple(reader: Reader, length: i32, reference: i32 = -1): PyTuple | null {
  using tuple = length < 0 ? null : newTuple(length);
  if (tuple && reference >= 0) {
    // A list inside it may refer back to it.
    for (let index = 0; index < length; index++) tuple.items[index] = None;
    reader.publish(reference, tuple.value);
  }
  for (let index = 0; tuple && index < length; index++) {
    tuple.items[index] = readItem(reader, "tuple");
    if (!tuple.items[index]) return null;
  }
  return tuple;
}

function readList(reader: Reader, reference: i32): Owned {
  const length = reader.count(4, "list");
  using list = length < 0 ? null : newList(length);
  if (!list) return 0;
  reader.publish(reference, list.value);
  for (let index = 0; index < length; index++) if (!listAppendOwned(list, readItem(reader, "list"))) return 0;
  return list.value;
}

function readDict(reader: Reader, reference: i32): Owned {
  using dict = newDict();
  if (!dict) return 0;
  reader.publish(reference, dict.value);
  while (true) {
    using key = readValue(reader);
    if (key == ABSENT) break;
    using value = key ? readItem(reader, "dict") : 0;
    if (!value || !dictSet(dict, key, value)) return 0;
  }
  return dict.value;
}

function readSet(reader: Reader, type: PyType, reference: i32): Owned {
  using set = newSet(type);
  if (set && type == setType) reader.publish(reference, set.value);
  using items = set ? readTuple(reader, reader.count(4, "set")) : null;
  if (!items) return 0;
  for (let index = 0; index < items.length; index++) if (!setAdd(set!, items.items[index])) return 0;
  return retain(valueOf(set));
}

function readLong(reader: Reader): Owned {
  const header = reader.bytes(4);
  const size = header ? <i64>load<i32>(header) : 0;
  const digits = header ? reader.bytes(abs(size) << 1) : 0;
  if (!digits) return 0;
  let limbCount = <i32>((abs(size) * DIGIT_BITS + 31) >> 5);
  using integer = newInstance<PyInt>(intType, (<i64>limbCount + 2) << 2);
  if (!integer) return 0;
  for (let index: i64 = 0; index < abs(size); index++) {
    const digit = <u32>load<u16>(digits + <usize>(index << 1));
    if (digit >> DIGIT_BITS) return raise(ValueError, "bad marshal data (digit out of range in long)");
    if (!digit && index == abs(size) - 1) return raise(ValueError, "bad marshal data (unnormalized long data)");
    const address = integer.limbs + <usize>((index * DIGIT_BITS) >> 3);
    const shift = (<u32>(index * DIGIT_BITS)) & 7;
    store<u32>(address, load<u32>(address) | (digit << shift));
  }
  while (limbCount && !integer.limb(limbCount - 1)) limbCount--;
  integer.size = size < 0 ? -limbCount : limbCount;
  return intFitsInt64(integer.value) ? newInt(intToInt64(integer.value)) : retain(integer.value);
}

function readFloat(reader: Reader, isText: bool): f64 {
  if (!isText) {
    const address = reader.bytes(8);
    return address ? load<f64>(address) : -1;
  }
  using text = readText(reader, 1, false, false);
  using number = text ? call(floatType.value, text) : 0;
  return number ? floatValue(number) : -1;
}

function readComplex(reader: Reader, isText: bool): Owned {
  const real = readFloat(reader, isText);
  const imaginary = errorOccurred() ? 0 : readFloat(reader, isText);
  return errorOccurred() ? 0 : newComplex(real, imaginary);
}

function readCode(reader: Reader): Owned {
  if (!reader.allowsCode) return raise(ValueError, "unmarshalling code objects is disallowed");
  using fields = readTuple(reader, CODE_FIELD_COUNT);
  const code = fields ? codeFromFields(fields) : null;
  if (code) code.isVerified = reader.isTrusted;
  return valueOf(code);
}

function readReference(reader: Reader): Owned {
  const address = reader.bytes(4);
  if (!address) return 0;
  const index = load<u32>(address);
  const value = index < <u32>reader.references.length ? reader.references.items[index] : 0;
  return value ? retain(value) : raise(ValueError, "bad marshal data (invalid reference)");
}

function readTagged(reader: Reader, tag: u32, reference: i32): Owned {
  switch (tag) {
    case char("0"):
      return ABSENT;
    case char("N"):
      return None;
    case char("T"):
      return True;
    case char("F"):
      return False;
    case char("."):
      return Ellipsis;
    case char("S"):
      return StopIteration.value;
    case char("i"):
    case char("I"): {
      const address = reader.bytes(tag == char("i") ? 4 : 8);
      return address ? newInt(tag == char("i") ? <i64>load<i32>(address) : load<i64>(address)) : 0;
    }
    case char("l"):
      return readLong(reader);
    case char("f"):
    case char("g"):
      return floatResult(readFloat(reader, tag == char("f")));
    case char("x"):
    case char("y"):
      return readComplex(reader, tag == char("x"));
    case char("s"): {
      const length = reader.count(4, "bytes object");
      return length < 0 ? 0 : valueOf(bytesFrom(reader.bytes(length), length));
    }
    case char("z"):
    case char("Z"):
      return readText(reader, 1, false, tag == char("Z"));
    case char("a"):
    case char("A"):
      return readText(reader, 4, false, tag == char("A"));
    case char("u"):
    case char("t"):
      return readText(reader, 4, true, tag == char("t"));
    case char("("):
    case char(")"):
      return valueOf(readTuple(reader, reader.count(tag == char("(") ? 4 : 1, "tuple"), reference));
    case char("["):
      return readList(reader, reference);
    case char("{"):
      return readDict(reader, reference);
    case char("<"):
      return readSet(reader, setType, reference);
    case char(">"):
      return readSet(reader, frozenSetType, reference);
    case char(":"): {
      using parts = readTuple(reader, 3);
      return parts ? valueOf(newSlice(parts.items[0], parts.items[1], parts.items[2])) : 0;
    }
    case char("c"):
      return readCode(reader);
    case char("r"):
      return readReference(reader);
    default:
      return raise(ValueError, "bad marshal data (unknown type code)");
  }
}

function readValue(reader: Reader): Owned {
  if (reader.position == reader.end) return raise(EOFError, "EOF read where object expected");
  const tag = <u32>load<u8>(reader.bytes(1));
  const reference = tag & MARSHAL_REFERENCE_FLAG ? reader.references.length : -1;
  if (reference >= 0) {
    if (!listAppend(reader.references, None)) return 0;
    reader.references.items[reference] = 0;
  }
  if (reader.depth >= MAX_MARSHAL_DEPTH) return raise(ValueError, "recursion limit exceeded");
  if (!enterNative()) return 0;
  reader.depth++;
  const value = readTagged(reader, tag & ~MARSHAL_REFERENCE_FLAG, reference);
  reader.depth--;
  leaveNative();
  if (value != ABSENT) reader.publish(reference, value);
  return value;
}

@unmanaged
class LastRead {
  size: i32;
}

/** How many bytes the last `unmarshal` used. */
export const lastUnmarshal = staticData<LastRead>();

export function unmarshal(data: usize, size: i32, isTrusted: bool, allowsCode: bool = true): Owned {
  using references = newList();
  using memory = allocateBytes(offsetof<Reader>());
  if (!references || !memory) return 0;
  const reader = changetype<Reader>(memory);
  reader.position = data;
  reader.end = data + size;
  reader.references = references;
  reader.depth = 0;
  reader.isTrusted = isTrusted;
  reader.allowsCode = allowsCode;
  const value = readItem(reader, "object");
  lastUnmarshal.size = <i32>(reader.position - data);
  return value;
}
