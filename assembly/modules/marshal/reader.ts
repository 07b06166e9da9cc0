// Reads the `marshal` format.

const REFERENCE_FLAG: u32 = 0x80;

@unmanaged
class Reader {
  position: usize;
  end: usize;
  references: PyList;
  /** The data is the compiler's own, so its code needs no verifying. */
  isTrusted: bool;

  /** The address of the next bytes, or 0. */
  bytes(count: i32): usize {
    if (<usize>count > this.end - this.position) return raise(EOFError, "marshal data too short");
    this.position += count;
    return this.position - count;
  }

  /** A count of one byte or four, or -1. */
  count(size: i32): i32 {
    const address = this.bytes(size);
    if (!address) return -1;
    const count = size == 1 ? <i32>load<u8>(address) : load<i32>(address);
    if (count < 0 || <usize>count > this.end - this.position)
      return raise(ValueError, "bad marshal data (size out of range)");
    return count;
  }
}

function readAscii(reader: Reader, countSize: i32, isInterned: bool): Owned {
  const length = reader.count(countSize);
  const text = length < 0 ? null : stringFromLatin1(reader.bytes(length), length);
  return valueOf(isInterned ? internOwned(text) : text);
}

function readUnicode(reader: Reader, isInterned: bool): Owned {
  const length = reader.count(4);
  if (length < 0) return 0;
  const builder = newBuilder();
  for (let position = reader.bytes(length); position < reader.position;) {
    const lead = <u32>load<u8>(position);
    const trailing: u32 = lead < 0x80 ? 0 : lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    let point = trailing ? lead & (0x3f >> trailing) : lead;
    for (let each: u32 = 1; each <= trailing; each++) point = (point << 6) | (load<u8>(position + each) & 0x3f);
    builder.addCharacter(point);
    position += trailing + 1;
  }
  return valueOf(isInterned ? internOwned(builder.finish()) : builder.finish());
}

function readTuple(reader: Reader, length: i32): PyTuple | null {
  using tuple = length < 0 ? null : newTuple(length);
  for (let index = 0; tuple && index < length; index++) {
    tuple.items[index] = readValue(reader);
    if (!tuple.items[index]) return null;
  }
  return tuple;
}

function readLong(reader: Reader): Owned {
  const header = reader.bytes(4);
  const size = header ? load<i32>(header) : 0;
  const digits = header ? reader.bytes(abs(size) << 1) : 0;
  if (!digits) return 0;
  const limbCount = (abs(size) * 15 + 31) >> 5;
  using integer = newInstance<PyInt>(intType, (limbCount + 2) << 2);
  if (!integer) return 0;
  for (let index = 0; index < abs(size); index++) {
    const address = integer.limbs + ((index * 15) >> 3);
    store<u32>(address, load<u32>(address) | ((<u32>load<u16>(digits + (index << 1))) << ((index * 15) & 7)));
  }
  let count = limbCount;
  while (count && !integer.limb(count - 1)) count--;
  integer.size = size < 0 ? -count : count;
  return intFitsInt64(integer.value) ? newInt(intToInt64(integer.value)) : retain(integer.value);
}

function readCode(reader: Reader): Owned {
  using fields = readTuple(reader, 15);
  using code = fields ? newInstance<PyCode>(codeType) : null;
  if (!fields || !code) return 0;
  const items = fields.items;
  code.argumentCount = <i32>untagInt(items[0]);
  code.positionalOnlyCount = <i32>untagInt(items[1]);
  code.keywordOnlyCount = <i32>untagInt(items[2]);
  code.registerCount = <i32>untagInt(items[3]);
  code.flags = <u32>untagInt(items[4]);
  code.bytecode = retain(cast<PyBytes>(items[5]));
  code.constants = retain(cast<PyTuple>(items[6]));
  code.localNames = retain(cast<PyTuple>(items[7]));
  code.localKinds = retain(cast<PyBytes>(items[8]));
  code.filename = retain(cast<PyStr>(items[9]));
  code.name = retain(cast<PyStr>(items[10]));
  code.qualifiedName = retain(cast<PyStr>(items[11]));
  code.firstLine = <i32>untagInt(items[12]);
  code.positions = retain(cast<PyBytes>(items[13]));
  code.exceptionTable = retain(cast<PyBytes>(items[14]));
  code.isVerified = reader.isTrusted;
  if (!completeCode(code)) return 0;
  return code.value;
}

function readTagged(reader: Reader, tag: u32): Owned {
  if (tag == char("N")) return None;
  if (tag == char("T")) return True;
  if (tag == char("F")) return False;
  if (tag == char(".")) return Ellipsis;
  if (tag == char("i")) return tagInt(load<i32>(reader.bytes(4)));
  if (tag == char("r")) return retain(reader.references.items[load<i32>(reader.bytes(4))]);
  if (tag == char("l")) return readLong(reader);
  if (tag == char("g")) return newFloat(load<f64>(reader.bytes(8)));
  if (tag == char("z") || tag == char("Z")) return readAscii(reader, 1, tag == char("Z"));
  if (tag == char("a") || tag == char("A")) return readAscii(reader, 4, tag == char("A"));
  if (tag == char("u") || tag == char("t")) return readUnicode(reader, tag == char("t"));
  if (tag == char("(") || tag == char(")")) return valueOf(readTuple(reader, reader.count(tag == char("(") ? 4 : 1)));
  if (tag == char("c")) return readCode(reader);
  if (tag == char("s")) {
    const length = reader.count(4);
    return length < 0 ? 0 : valueOf(bytesFrom(reader.bytes(length), length));
  }
  if (tag == char(">") || tag == char("y")) {
    const isSet = tag == char(">");
    const data = isSet ? 0 : reader.bytes(16);
    using items = isSet
      ? readTuple(reader, reader.count(4))
      : pairOf(newFloat(load<f64>(data)), newFloat(load<f64>(data, 8)));
    using type = settle(startImportAttribute("builtins", isSet ? "frozenset" : "complex"));
    if (!items || !type) return 0;
    return isSet ? call(type, items.value) : settle(startCallSpread(type, items, null));
  }
  return raise(ValueError, "bad marshal data (unknown type code)");
}

function readValue(reader: Reader): Owned {
  const address = reader.bytes(1);
  if (!address) return 0;
  const tag = <u32>load<u8>(address);
  const value = readTagged(reader, tag & ~REFERENCE_FLAG);
  if (value && tag & REFERENCE_FLAG) listAppend(reader.references, value);
  return value;
}

export function unmarshal(data: usize, size: i32, isTrusted: bool): Owned {
  using references = newList();
  using memory = allocateBytes(offsetof<Reader>());
  if (!references || !memory) return 0;
  const reader = changetype<Reader>(memory);
  reader.position = data;
  reader.end = data + size;
  reader.references = references;
  reader.isTrusted = isTrusted;
  return readValue(reader);
}
