// A format string, compiled.

import { retain, Value } from "../../heap/references";
import { startCallMethod } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { TypeFlag } from "../../object/type";
import { cast, typeName } from "../../object/value";
import { isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { Exception, TypeError } from "../../types/exceptions/hierarchy";
import { PyException } from "../../types/exceptions/structs";
import { isNumberSpace } from "../../types/int/text";
import { itemSizeOfCode } from "../../types/memoryview/items";
import { isStr, strType } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";

/** Packing or unpacking has failed. */
export const StructError = defineType<PyException>("struct.error", TypeFlag.Base, Exception);

/** `count` items side by side. A string is one item as large as its repeat count. */
@unmanaged
class StructField {
  offset: i64;
  size: i64;
  count: i64;
  code: u32;
  padding: u32;
}

//  0 refcount | 4 type | 8 length | 16 hash | 24 size | 32 itemCount | 40 fieldCount | 44 isLittleEndian | 48 fields
/** Kept in a bytes object, so that a call can hold on to it whatever becomes of its Struct. */
@unmanaged
export class StructLayout extends PyBytes {
  size: i64;
  itemCount: i64;
  fieldCount: i32;
  isLittleEndian: bool;

  @inline
  field(index: i32): StructField {
    return changetype<StructField>(changetype<usize>(this) + 48 + index * offsetof<StructField>());
  }
}

/** 0 for a letter that is not a code. */
function sizeOfCode(code: u32, isNative: bool): i32 {
  if (code == char("x") || code == char("s") || code == char("p")) return 1;
  if (code == char("F") || code == char("D")) return 2 * itemSizeOfCode(code | 32);
  if (isNative) return itemSizeOfCode(code);
  if ((code | 32) == char("l")) return 4;
  return (code | 32) == char("n") || code == char("P") ? 0 : itemSizeOfCode(code);
}

function addFields(layout: StructLayout, format: PyBytes, start: i32, isNative: bool): Status {
  const tooLong = "total struct size too long";
  for (let index = start; index < format.length; index++) {
    if (isNumberSpace(format.at(index))) continue;
    let count: i64 = format.at(index) - char("0") < 10 ? 0 : 1;
    for (; format.at(index) - char("0") < 10;) {
      const digit = <i64>(format.at(index) & 15);
      if (count > (i64.MAX_VALUE - digit) / 10) return raise(StructError, tooLong);
      count = count * 10 + digit;
      if (++index == format.length) return raise(StructError, "repeat count given without format specifier");
    }
    const code = format.at(index);
    const size = <i64>sizeOfCode(code, isNative);
    if (!size) return raise(StructError, "bad char in struct format");
    const alignment = !isNative ? 1 : code == char("F") || code == char("D") ? size >> 1 : size;
    const offset = (layout.size + alignment - 1) & -alignment;
    if (offset < 0 || count > (i64.MAX_VALUE - offset) / size) return raise(StructError, tooLong);
    layout.size = offset + count * size;
    if (code == char("x")) continue;
    const isString = code == char("s") || code == char("p");
    const field = layout.field(layout.fieldCount);
    field.code = code;
    field.offset = offset;
    field.size = isString ? count : size;
    field.count = isString ? 1 : count;
    layout.fieldCount++;
    layout.itemCount += field.count;
    if (layout.itemCount < 0) return raise(StructError, tooLong);
  }
  return true;
}

/** A format, which is a str or bytes, as bytes. */
export function structFormatBytes(format: Value): PyBytes | null {
  if (isBytes(format)) return retain(cast<PyBytes>(format));
  if (isStr(format))
    return cast<PyBytes | null>(settle(startCallMethod(strType.value, "encode", format, "ascii".value)));
  return raise(TypeError, `Struct() argument 1 must be a str or bytes object, not ${typeName(format)}`);
}

export function compileStructLayout(format: PyBytes): StructLayout | null {
  if (findCharacter(format.data, format.length, 0, 0) >= 0) return raise(StructError, "embedded null character");
  using layout = changetype<StructLayout | null>(newBytes(24 + <i64>format.length * offsetof<StructField>()));
  if (!layout) return null;
  const order = format.length ? format.at(0) : 0;
  const isStandard = order - char("<") < 3 || order == char("!");
  layout.size = layout.itemCount = 0;
  layout.fieldCount = 0;
  layout.isLittleEndian = order != char(">") && order != char("!");
  if (!addFields(layout, format, <i32>(isStandard || order == char("@")), !isStandard)) return null;
  return layout;
}
