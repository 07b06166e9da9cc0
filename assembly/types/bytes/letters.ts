// Classifying and mapping the bytes of bytes and bytearrays. Only ASCII has letters, digits and spaces.

import { asciiPrefixLength } from "../../codecs/utf8";
import { chargeForScan } from "../../eval/limits";
import { zeroWords } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { char } from "../../object/declarations";
import { raise } from "../../object/errors";
import { MISSING, None, valueOf } from "../../object/value";
import { acquireBytes, lockBytes } from "./buffer";
import { bytearrayType } from "./bytearray";
import { bytesType, newBytes, PyBytes } from "./bytes";
import { byteCountOf, byteDataOf, newBytesLike, partOfBytes } from "./sequence";
import { ValueError } from "../exceptions/hierarchy";
import { flipAsciiCase } from "../text/rewrite";
import { isBetween } from "../text/split";

const enum ByteClass {
  Lower = 1,
  Upper = 2,
  Letter = 3,
  Digit = 4,
  Space = 8,
  Other = 16,
}

@inline
function bitsOfClasses(block: v128, classes: ByteClass): i32 {
  // What has the class Other is told by the classes that it leaves out.
  const named = classes & ByteClass.Other ? ~classes : classes;
  let members = i8x16.splat(0);
  if (named & ByteClass.Lower) members = isBetween(block, <u8>char("a"), <u8>char("z"));
  if (named & ByteClass.Upper) members = v128.or(members, isBetween(block, <u8>char("A"), <u8>char("Z")));
  if (named & ByteClass.Digit) members = v128.or(members, isBetween(block, <u8>char("0"), <u8>char("9")));
  if (named & ByteClass.Space) members = v128.or(members, v128.or(isBetween(block, 9, 13), isBetween(block, 32, 32)));
  return i8x16.bitmask(members) ^ (classes & ByteClass.Other ? 0xffff : 0);
}

/** Whether some byte is of a `wanted` class, and none of a `forbidden` one. */
@inline
function hasClasses(self: Value, wanted: ByteClass, forbidden: ByteClass): bool {
  const limit = byteDataOf(self) + byteCountOf(self);
  let found = 0;
  chargeForScan(byteCountOf(self));
  for (let address = byteDataOf(self); address < limit; address += 16) {
    const from = min(address, limit - 16);
    const block = v128.load(from);
    if (bitsOfClasses(block, forbidden) >> (<i32>(address - from))) return false;
    found |= bitsOfClasses(block, wanted) >> (<i32>(address - from));
  }
  return found != 0;
}

/** Whether there are only letters and digits, and at least one. */
@method(bytesType, bytearrayType)
function isalnum(self: Value): bool {
  return hasClasses(self, ByteClass.Letter | ByteClass.Digit, ByteClass.Space | ByteClass.Other);
}

/** Whether there are only letters, and at least one. */
@method(bytesType, bytearrayType)
function isalpha(self: Value): bool {
  return hasClasses(self, ByteClass.Letter, ~ByteClass.Letter);
}

/** Whether there are only digits, and at least one. */
@method(bytesType, bytearrayType)
function isdigit(self: Value): bool {
  return hasClasses(self, ByteClass.Digit, ~ByteClass.Digit);
}

/** Whether there is only whitespace, and some. */
@method(bytesType, bytearrayType)
function isspace(self: Value): bool {
  return hasClasses(self, ByteClass.Space, ~ByteClass.Space);
}

/** Whether there are letters, all in lower case. */
@method(bytesType, bytearrayType)
function islower(self: Value): bool {
  return hasClasses(self, ByteClass.Lower, ByteClass.Upper);
}

/** Whether there are letters, all in upper case. */
@method(bytesType, bytearrayType)
function isupper(self: Value): bool {
  return hasClasses(self, ByteClass.Upper, ByteClass.Lower);
}

/** Whether every byte is below 128. */
@method(bytesType, bytearrayType)
function isascii(self: Value): bool {
  chargeForScan(byteCountOf(self));
  return asciiPrefixLength(byteDataOf(self), byteCountOf(self)) == byteCountOf(self);
}

/** Whether there are letters, and just the first of each run is in upper case. */
@method(bytesType, bytearrayType)
function istitle(self: Value): bool {
  const data = byteDataOf(self);
  const length = byteCountOf(self);
  let letters = 0;
  let hasLetter = false;
  chargeForScan(length);
  // The loads may read past the end, but never past the heap's closing block.
  for (let index = 0; index < length; index += 16) {
    const bytes = v128.load(data + index);
    const offsets = i8x16.sub(v128.or(bytes, i8x16.splat(32)), i8x16.splat(<i8>char("a")));
    const before = letters >> 15;
    letters = i8x16.bitmask(i8x16.lt_u(offsets, i8x16.splat(26))) & ((1 << min(length - index, 16)) - 1);
    // A letter is in lower case just if it follows another.
    if (letters & (i8x16.bitmask(i16x8.shl(bytes, 2)) ^ ((letters << 1) | before))) return false;
    if (letters) hasLetter = true;
  }
  return hasLetter;
}

function withCaseFlipped(self: Value, firstLetter: u32): Owned {
  const result = newBytesLike(self, byteCountOf(self));
  if (result) flipAsciiCase(byteDataOf(result), byteDataOf(self), byteCountOf(self), firstLetter);
  return result;
}

/** A copy in lower case. */
@method(bytesType, bytearrayType)
function lower(self: Value): Owned {
  return withCaseFlipped(self, char("A"));
}

/** A copy in upper case. */
@method(bytesType, bytearrayType)
function upper(self: Value): Owned {
  return withCaseFlipped(self, char("a"));
}

/** A copy with the first byte in upper case and the rest in lower case. */
@method(bytesType, bytearrayType)
function capitalize(self: Value): Owned {
  const result = lower(self);
  if (result && byteCountOf(self)) flipAsciiCase(byteDataOf(result), byteDataOf(self), 1, char("a"));
  return result;
}

/** A copy with the case of each letter changed. */
@method(bytesType, bytearrayType)
function swapcase(self: Value): Owned {
  const result = newBytesLike(self, byteCountOf(self));
  if (!result) return 0;
  const target = byteDataOf(result);
  for (let index = 0, data = byteDataOf(self), length = byteCountOf(self); index < length; index++) {
    const byte = <u32>load<u8>(data + index);
    store<u8>(target + index, byte ^ ((<u32>((byte | 32) - char("a") < 26)) << 5));
  }
  return result;
}

/** A copy with just the first of each run of letters in upper case. */
@method(bytesType, bytearrayType)
function title(self: Value): Owned {
  const result = lower(self);
  if (!result) return 0;
  let inWord: u32 = 0;
  for (let address = byteDataOf(result), end = address + byteCountOf(result); address < end; address++) {
    const byte = <u32>load<u8>(address);
    const letter = <u32>(byte - char("a") < 26);
    store<u8>(address, byte ^ ((letter & ~inWord) << 5));
    inWord = letter;
  }
  return result;
}

function identityTable(): PyBytes | null {
  const table = newBytes(256);
  for (let byte = 0; table && byte < 256; byte++) store<u8>(table.data + byte, byte);
  return table;
}

/** A table for `translate` that maps each byte of `frm` to the one at the same position in `to`. */
@staticMethod(bytesType, bytearrayType)
function maketrans(frm: Value, to: Value): PyBytes | null {
  using source = acquireBytes(frm);
  using target = source ? acquireBytes(to) : null;
  if (!source || !target) return null;
  if (source.length != target.length) return raise(ValueError, "maketrans arguments must have same length");
  chargeForScan(source.length);
  const table = identityTable();
  for (let index = 0; table && index < source.length; index++)
    store<u8>(table.data + source.at(index), target.at(index));
  return table;
}

const isDeleted = memory.data(256, 8);

/** A copy without the bytes in `delete`, and with the rest mapped through a table of 256 bytes, or None. */
@method(bytesType, bytearrayType)
@keywords("delete_")
@signature("table, /, delete=b''")
function translate(self: Value, table: Value, delete_: Value = MISSING): Owned {
  using source = table == None ? valueOf(identityTable()) : retain(table);
  using map = source ? acquireBytes(source) : null;
  if (!map) return 0;
  if (map.length != 256) return raise(ValueError, "translation table must be 256 characters long");
  using unwanted = delete_ ? acquireBytes(delete_) : null;
  if (delete_ && !unwanted) return 0;
  using view = lockBytes(self);
  using result = newBytesLike(self, view.length);
  if (!result) return 0;
  chargeForScan(view.length);
  const target = byteDataOf(result);
  const mapping = map.data;
  if (!unwanted) {
    for (let index = 0, data = view.data, count = view.length; index < count; index++) {
      store<u8>(target + index, load<u8>(mapping + <usize>load<u8>(data + index)));
    }
    return result;
  }
  zeroWords(isDeleted, 256);
  for (let index = 0; index < unwanted.length; index++) store<u8>(isDeleted + unwanted.at(index), 1);
  let length = 0;
  for (let address = view.data, end = address + view.length; address < end; address++) {
    const byte = <u32>load<u8>(address);
    store<u8>(target + length, load<u8>(mapping + byte));
    length += 1 - <i32>load<u8>(isDeleted + byte);
  }
  if (length == view.length) return result;
  return partOfBytes(result, 0, length);
}
