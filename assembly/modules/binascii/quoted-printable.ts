// Quoted-printable (RFC 1521), and its form for headers, where an underscore stands for a space.

import { Value } from "../../heap/references";
import { acquireAsciiArgument, binasciiModule } from "./module";
import { char } from "../../object/declarations";
import { acquireBytes, ByteView } from "../../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../../types/bytes/builder";
import { PyBytes } from "../../types/bytes/bytes";
import { hexNibbleOf, writeHexPair } from "../../types/bytes/hexadecimal";
import { findCharacter } from "../../types/text/search";

const LONGEST_LINE = 76;

/** The byte at a position, or -1 past the end. */
function peekByte(view: ByteView, index: i32): i32 {
  return index < view.length ? <i32>view.at(index) : -1;
}

/** Read quoted-printable. */
@method("a2b_qp", binasciiModule)
@keywords
function fromQuotedPrintable(data: Value, header: bool = false): PyBytes | null {
  using view = acquireAsciiArgument(data);
  if (!view) return null;
  using output = newBytesBuilder(view.length);
  for (let index = 0; index < view.length; index++) {
    const byte = view.at(index);
    const next = peekByte(view, index + 1);
    if (byte != char("=")) {
      output.addByte(header && byte == char("_") ? char(" ") : byte);
    } else if (next < 0 || next == 10 || next == 13) {
      while (index < view.length && view.at(index) != 10) index++;
    } else {
      const quoted = (hexNibbleOf(next) << 4) | hexNibbleOf(peekByte(view, index + 2));
      output.addByte(quoted < 0 ? byte : quoted);
      index += quoted < 0 ? <i32>(next == <i32>byte) : 2;
    }
  }
  return output.take();
}

function addQuotedByte(output: BytesBuilder, byte: u32): void {
  const target = output.add("=").extend(2);
  if (target) writeHexPair(target, byte, "0123456789ABCDEF");
}

function isBlank(byte: u32): bool {
  return byte == char(" ") || byte == 9;
}

function needsQuoting(byte: u32, next: i32, column: i32, quotesBlanks: bool, isText: bool, isHeader: bool): bool {
  if (byte == 10 || byte == 13) return !isText;
  if (isBlank(byte)) return quotesBlanks || next < 0;
  // A dot alone on a line ends a message in SMTP.
  if (byte == char(".")) return !column && (next <= 0 || next == 10 || next == 13);
  return byte - 33 >= 94 || byte == char("=") || (isHeader && byte == char("_"));
}

/** Write quoted-printable. If `istext` is true, line breaks stay as they are. */
@method("b2a_qp", binasciiModule)
@keywords
function toQuotedPrintable(
  data: Value,
  quotetabs: bool = false,
  istext: bool = true,
  header: bool = false,
): PyBytes | null {
  using view = acquireBytes(data);
  if (!view) return null;
  const firstBreak = findCharacter(view.data, view.length, 0, 10);
  const lineBreak = firstBreak > 0 && view.at(firstBreak - 1) == 13 ? "\r\n" : "\n";
  using output = newBytesBuilder(view.length);
  for (let index = 0, column = 0; index < view.length && output.bytes; index++) {
    const byte = view.at(index);
    const next = peekByte(view, index + 1);
    if (istext && (byte == 10 || (byte == 13 && next == 10))) {
      const last: u32 = output.length ? output.bytes!.at(output.length - 1) : 0;
      if (isBlank(last)) {
        output.length--;
        addQuotedByte(output, last);
      }
      output.add(lineBreak);
      index += <i32>(byte == 13);
      column = 0;
      continue;
    }
    const width = needsQuoting(byte, next, column, quotetabs, istext, header) ? 3 : 1;
    if (column + width >= LONGEST_LINE && (width == 3 || (next >= 0 && next != 10))) {
      output.add("=").add(lineBreak);
      column = 0;
    }
    column += width;
    if (width == 3) addQuotedByte(output, byte);
    else output.addByte(header && byte == char(" ") ? char("_") : byte);
  }
  return output.take();
}
