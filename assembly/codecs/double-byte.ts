// The common case of the East Asian encodings: a code of one or two bytes for one character. Both functions stop at
// anything else, for host/python/_east_asian.py to deal with. A table is a string, indexed by code or by character.

import { spendFuel } from "../eval/fuel";
import { runtimeModule } from "../object/core-modules";
import { tagInt, valueOf } from "../object/value";
import { newBytesBuilder } from "../types/bytes/builder";
import { PyBytes } from "../types/bytes/bytes";
import { newBuilder } from "../types/str/builder";
import { PyStr } from "../types/str/string";
import { pairOf, PyTuple } from "../types/tuple/tuple";

const NO_ENTRY: u32 = 0xffff;

function tableEntry(table: PyStr, index: u32): u32 {
  return index < <u32>table.length ? table.at(index) : NO_ENTRY;
}

/** Decode from `start` for as long as the table serves. Return the text and where it stopped. */
@method(runtimeModule)
function decodeDoubleBytes(data: PyBytes, start: i32, table: PyStr): PyTuple | null {
  using output = newBuilder();
  let position = max(start, 0);
  while (position < data.length) {
    const lead = <u32>load<u8>(data.data + position);
    let character = tableEntry(table, lead);
    let size = 1;
    if (character == NO_ENTRY && position + 1 < data.length) {
      character = tableEntry(table, (lead << 8) | (<u32>load<u8>(data.data + position + 1)));
      size = 2;
    }
    if (character == NO_ENTRY) break;
    if (!output.addCharacter(character).text) return null;
    position += size;
  }
  return spendFuel((position - max(start, 0)) >> 4) ? pairOf(valueOf(output.take()), tagInt(position)) : null;
}

/** Encode from `start` to `end` for as long as the table serves. Return the bytes and where it stopped. */
@method(runtimeModule)
function encodeDoubleBytes(text: PyStr, start: i32, end: i32, table: PyStr): PyTuple | null {
  using output = newBytesBuilder();
  let position = max(start, 0);
  for (const stop = min(end, text.length); position < stop; position++) {
    const code = tableEntry(table, text.at(position));
    if (code == NO_ENTRY) break;
    if (code > 0xff) output.addByte(code >> 8);
    if (!output.addByte(code).bytes) return null;
  }
  return spendFuel((position - max(start, 0)) >> 4) ? pairOf(valueOf(output.take()), tagInt(position)) : null;
}
