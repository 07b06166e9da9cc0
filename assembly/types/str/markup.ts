// Reading format strings: literal text, and fields of the form {name.attribute[key]!conversion:specification}.

import { Contents } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import { Own, Owned, retain } from "../../heap/references";
import { char, defineType, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { PyType } from "../../object/type";
import { PyObject, valueOf } from "../../object/value";
import { ValueError } from "../exceptions/hierarchy";
import { newInt } from "../int/int";
import { searchString } from "./methods";
import { latin1Character, PyStr, substring } from "./string";
import { Search } from "../text/search";
import { parseFormatNumber } from "../text/specification";

/** A position in a format string, with the bounds of what was read last. */
@unmanaged
export class PyMarkupReader extends PyObject {
  text: Own<PyStr>;
  /** While formatting, the object that the field's name has led to. */
  subject: Owned;
  position: i32;
  end: i32;
  literalStart: i32;
  literalEnd: i32;
  /** What is left of the field's name. */
  nameStart: i32;
  nameEnd: i32;
  specificationStart: i32;
  specificationEnd: i32;
  /** The piece of the name that was read last. */
  keyStart: i32;
  keyEnd: i32;
  conversion: u32;
  hasField: bool;
  hasNestedFields: bool;
  isAttribute: bool;

  @inline
  next(): u32 {
    this.position++;
    return this.text.at(this.position - 1);
  }

  /** Reads literal text, and the field after it if there is one. */
  readPiece(): Status {
    const text = this.text;
    const end = this.end;
    let index = this.position;
    this.literalStart = index;
    this.conversion = 0;
    this.hasField = this.hasNestedFields = false;
    while (index < end && text.at(index) != char("{") && text.at(index) != char("}")) index++;
    this.position = this.literalEnd = index;
    if (index == end) return true;
    const brace = this.next();
    if (this.position < end && text.at(this.position) == brace) {
      this.literalEnd++;
      this.position++;
      return true;
    }
    if (brace == char("}") || this.position == end) {
      return raise(ValueError, `Single '${latin1Character(brace)}' encountered in format string`);
    }
    this.hasField = true;
    return this.readField();
  }

  private readField(): Status {
    this.nameStart = this.position;
    let last: u32 = 0;
    while (this.position < this.end && last != char("}") && last != char(":") && last != char("!")) {
      last = this.next();
      if (last == char("{")) return raise(ValueError, "unexpected '{' in field name");
      while (last == char("[") && this.position < this.end && this.text.at(this.position) != char("]")) this.position++;
    }
    this.nameEnd = this.specificationStart = this.specificationEnd = this.position - 1;
    if (last == char("!")) {
      if (this.position == this.end) return raise(ValueError, "end of string while looking for conversion specifier");
      this.conversion = this.next();
      last = this.position < this.end ? this.next() : char(":");
      if (last != char(":") && last != char("}")) return raise(ValueError, "expected ':' after conversion specifier");
    }
    if (last == char("}")) return true;
    if (last != char(":")) return raise(ValueError, "expected '}' before end of string");
    this.specificationStart = this.position;
    for (let depth = 1; depth;) {
      if (this.position == this.end) return raise(ValueError, "unmatched '{' in format spec");
      last = this.next();
      if (last == char("{")) this.hasNestedFields = true;
      depth += <i32>(last == char("{")) - <i32>(last == char("}"));
    }
    this.specificationEnd = this.position - 1;
    return true;
  }

  /** Reads the name up to its next `.` or `[`. */
  readKey(): void {
    let index = this.nameStart;
    this.keyStart = index;
    while (index < this.nameEnd && this.text.at(index) != char(".") && this.text.at(index) != char("[")) index++;
    this.keyEnd = this.nameStart = index;
  }

  /** The key as an int if it is a number and not an attribute, and otherwise as a str. */
  keyObject(): Owned {
    const number = this.isAttribute ? -1 : parseFormatNumber(this.text, this.keyStart, this.keyEnd);
    if (errorOccurred()) return 0;
    return number >= 0 ? newInt(number) : valueOf(substring(this.text, this.keyStart, this.keyEnd));
  }

  /** Reads `.attribute` or `[key]`, and gives its `keyObject`. */
  readAccessor(): Owned {
    const opening = this.text.at(this.nameStart);
    this.nameStart++;
    this.isAttribute = opening == char(".");
    if (this.isAttribute) this.readKey();
    else if (opening == char("[")) {
      this.keyStart = this.nameStart;
      this.keyEnd = searchString(Search.First, this.text, "]", this.nameStart, this.nameEnd);
      this.nameStart = this.keyEnd < 0 ? this.nameEnd : this.keyEnd + 1;
      if (this.keyEnd < 0) return raise(ValueError, "Missing ']' in format string");
    } else return raise(ValueError, "Only '.' or '[' may follow ']' in format field specifier");
    return this.keyStart == this.keyEnd ? raise(ValueError, "Empty attribute in format string") : this.keyObject();
  }
}

export const formatterIteratorType = defineType<PyMarkupReader>("formatteriterator");
export const fieldNameIteratorType = defineType<PyMarkupReader>("fieldnameiterator");

export function newMarkupReader(type: PyType, text: PyStr, start: i32, end: i32): PyMarkupReader | null {
  const reader = allocateObject<PyMarkupReader>(type, (offsetof<PyMarkupReader>() + 7) & ~7, Contents.Container);
  if (!reader) return null;
  zeroWords(changetype<usize>(reader) + 8, offsetof<PyMarkupReader>() - 8);
  reader.text = retain(text);
  reader.position = reader.nameStart = start;
  reader.end = reader.nameEnd = end;
  return reader;
}
