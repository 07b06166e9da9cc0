// The module, with hexadecimal and the checksums.

import { acquireBytesOrUtf8 } from "../../codecs/functions";
import { chargeForScan } from "../../eval/limits";
import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { asIndexObject } from "../../object/conversions";
import { defineModule, defineType, Status } from "../../object/declarations";
import { errorMatches, raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { TypeFlag } from "../../object/type";
import { cast, isSmallInt, MISSING, tagInt, typeName, untagInt } from "../../object/value";
import { acquireBytes, ByteView } from "../../types/bytes/buffer";
import { newBytes, PyBytes } from "../../types/bytes/bytes";
import { decodeHexBlocks, hexNibbleOf, toHexadecimal } from "../../types/bytes/hexadecimal";
import { BufferError, Exception, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { intToInt64 } from "../../types/int/int";
import { addTypeToModule, PyModule } from "../../types/module";
import { isStr, PyStr } from "../../types/str/string";

/** Conversions between binary data and ASCII. */
export const binasciiModule = defineModule("binascii");

/** The input is not valid in its encoding. */
export const binasciiError = defineType<PyException>("binascii.Error", TypeFlag.Base, ValueError);
/** The input ends too soon. */
export const binasciiIncomplete = defineType<PyException>("binascii.Incomplete", TypeFlag.Base, Exception);

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, binasciiError) && addTypeToModule(module, binasciiIncomplete);
}

/** The bytes of an exporter or of an ASCII string. */
export function acquireAsciiArgument(value: Value): ByteView | null {
  if (isStr(value) && !cast<PyStr>(value).isAscii) {
    return raise(ValueError, "string argument should contain only ASCII characters");
  }
  const view = acquireBytesOrUtf8(value);
  if (view || !(errorMatches(TypeError) || errorMatches(BufferError))) return view;
  return raise(TypeError, `argument should be bytes, buffer or ASCII string, not '${typeName(value)}'`);
}

/** Give two hexadecimal digits for each byte. A negative `bytes_per_sep` counts the groups from the left. */
@method("hexlify", "b2a_hex")
@keywords
function hexlify(data: Value, sep: Value = MISSING, bytesPerSep: i32 = 1): Owned {
  using view = acquireBytes(data);
  return view ? toHexadecimal(view, sep, bytesPerSep, true) : 0;
}

/** Read pairs of hexadecimal digits. */
@method("unhexlify", "a2b_hex")
function unhexlify(hexstr: Value): PyBytes | null {
  if (isStr(hexstr) && cast<PyStr>(hexstr).isAscii) {
    return decodeHexStrictly(cast<PyStr>(hexstr).data, cast<PyStr>(hexstr).length);
  }
  using view = acquireAsciiArgument(hexstr);
  return view ? decodeHexStrictly(view.data, view.length) : null;
}

function decodeHexStrictly(digits: usize, length: i32): PyBytes | null {
  if (length & 1) return raise(binasciiError, "Odd-length string");
  using bytes = newBytes(length >> 1);
  if (!bytes) return null;
  for (let index = decodeHexBlocks(bytes.data, digits, length); index < length; index += 2) {
    const byte = (hexNibbleOf(load<u8>(digits + index)) << 4) | hexNibbleOf(load<u8>(digits + index, 1));
    if (byte < 0) return raise(binasciiError, "Non-hexadecimal digit found");
    store<u8>(bytes.data + (index >> 1), byte);
  }
  return bytes;
}

/** The low 32 bits of any integer. */
export type Checksum = u32;

export function toChecksum(value: Value): Checksum {
  if (isSmallInt(value)) return <u32>untagInt(value);
  using integer = asIndexObject(value);
  return integer ? <u32>intToInt64(integer) : 0;
}

@unmanaged
class CrcTables {
  /** Eight tables of 256 words, made at first use. Table `n` is for a byte that has `n` more after it. */
  address: usize;
}

const crcTables = staticData<CrcTables>();

@inline
function crcEntry(tables: usize, table: u32, byte: u32): u32 {
  return load<u32>(tables + (table << 10) + ((byte & 0xff) << 2));
}

function makeCrcTables(): usize {
  const tables = allocateBytes(8 << 10);
  for (let index: u32 = 0; tables && index < 8 << 8; index++) {
    let crc = index < 256 ? index : load<u32>(tables + ((index - 256) << 2));
    for (let bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (crc & 1 ? <u32>0xedb88320 : 0);
    store<u32>(tables + (index << 2), crc);
  }
  return tables;
}

/** Give the CRC-32 of some bytes, going on from an earlier one. */
@method("crc32")
function crc32(data: Value, crc: Checksum = 0): Owned {
  using view = acquireBytes(data);
  if (view && !crcTables.address) crcTables.address = makeCrcTables();
  const tables = crcTables.address;
  if (!view || !tables) return 0;
  chargeForScan(view.length);
  const end = view.data + view.length;
  let address = view.data;
  let state: u32 = ~crc;
  for (; address + 8 <= end; address += 8) {
    const low = load<u32>(address) ^ state;
    const high = load<u32>(address, 4);
    state = crcEntry(tables, 7, low) ^ crcEntry(tables, 6, low >> 8) ^ crcEntry(tables, 5, low >> 16);
    state ^= crcEntry(tables, 4, low >> 24) ^ crcEntry(tables, 3, high) ^ crcEntry(tables, 2, high >> 8);
    state ^= crcEntry(tables, 1, high >> 16) ^ crcEntry(tables, 0, high >> 24);
  }
  for (; address < end; address++) state = (state >> 8) ^ crcEntry(tables, 0, state ^ load<u8>(address));
  state = ~state;
  return tagInt(state);
}

/** Give the 16-bit CRC-CCITT of some bytes, going on from an earlier one. */
@method
function crcHqx(data: Value, crc: Checksum): Owned {
  using view = acquireBytes(data);
  if (!view) return 0;
  chargeForScan(view.length);
  for (let index = 0; index < view.length; index++) {
    // The polynomial is x**16 + x**12 + x**5 + 1.
    let top = ((crc >> 8) ^ view.at(index)) & 0xff;
    top ^= top >> 4;
    crc = (crc << 8) ^ (top << 12) ^ (top << 5) ^ top;
  }
  return tagInt(crc & 0xffff);
}
