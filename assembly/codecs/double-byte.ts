// The common case of the East Asian encodings: a code of one or two bytes for one character. Both functions stop at
// anything else, for host/python/_east_asian.py to deal with. A table is a string, indexed by code or by character.
//
// An encoding that shifts between character sets has a table for each, and the bytes that select it. The functions take
// a tuple of those two for each set, in turn, and the number of the current set.

import { spendFuel } from "../eval/fuel";
import { copyBytesInline } from "../heap/bytes";
import { runtimeModule } from "../object/core-modules";
import { Status } from "../object/declarations";
import { raise } from "../object/errors";
import { cast, tagInt } from "../object/value";
import { newBytesBuilder } from "../types/bytes/builder";
import { isBytes, PyBytes } from "../types/bytes/bytes";
import { ValueError } from "../types/exceptions/hierarchy";
import { newBuilder } from "../types/str/builder";
import { isStr, PyStr } from "../types/str/string";
import { equalRuns } from "../types/text/characters";
import { PyTuple, tupleOf } from "../types/tuple/tuple";

const NO_ENTRY: u32 = 0xffff;

@inline
function tableEntry(table: PyStr, index: u32): u32 {
  return index < <u32>table.length ? table.at(index) : NO_ENTRY;
}

@inline
function tableOf(sets: PyTuple, set: i32): PyStr {
  return cast<PyStr>(sets.items[2 * set]);
}

@inline
function escapeOf(sets: PyTuple, set: i32): PyBytes {
  return cast<PyBytes>(sets.items[2 * set + 1]);
}

function checkSets(sets: PyTuple, current: i32): Status {
  let isValid = <u32>current < <u32>(sets.length >> 1) && sets.length <= 64;
  for (let set = 0; isValid && set < sets.length >> 1; set++) {
    isValid = isStr(sets.items[2 * set]) && isBytes(sets.items[2 * set + 1]) && escapeOf(sets, set).length <= 8;
  }
  if (!isValid) return raise(ValueError, "invalid character sets");
  return true;
}

/** The set whose escape is at a position, or -1. */
function setSelectedAt(sets: PyTuple, data: PyBytes, position: i32): i32 {
  for (let set = 0; set < sets.length >> 1; set++) {
    const escape = escapeOf(sets, set);
    if (!escape.length || escape.length > data.length - position) continue;
    if (equalRuns(data.data + position, 0, escape.data, 0, escape.length)) return set;
  }
  return -1;
}

/** Decode from `start` for as long as the tables serve. Return the text, where it stopped, and the current set. */
@method(runtimeModule)
function decodeDoubleBytes(data: PyBytes, start: i32, sets: PyTuple, current: i32 = 0): PyTuple | null {
  if (!checkSets(sets, current)) return null;
  using output = newBuilder();
  let table = tableOf(sets, current);
  let position = max(start, 0);
  while (position < data.length) {
    const lead = <u32>load<u8>(data.data + position);
    let character = tableEntry(table, lead);
    let size = 1;
    if (character == NO_ENTRY && position + 1 < data.length) {
      character = tableEntry(table, (lead << 8) | (<u32>load<u8>(data.data + position + 1)));
      size = 2;
    }
    if (character == NO_ENTRY) {
      const selected = setSelectedAt(sets, data, position);
      if (selected < 0) break;
      table = tableOf(sets, (current = selected));
      size = escapeOf(sets, selected).length;
    } else if (!output.addCharacter(character).text) {
      return null;
    }
    position += size;
  }
  using text = spendFuel((position - max(start, 0)) >> 4) ? output.take() : null;
  return text ? tupleOf(text.value, tagInt(position), tagInt(current)) : null;
}

/**
 * Encode from `start` to `end` for as long as the tables serve. Return the bytes, where it stopped, and the set. With
 * `closes`, the bytes end in the first set.
 */
@method(runtimeModule)
function encodeDoubleBytes(
  text: PyStr,
  start: i32,
  end: i32,
  sets: PyTuple,
  current: i32 = 0,
  closes: bool = false,
): PyTuple | null {
  if (!checkSets(sets, current)) return null;
  using output = newBytesBuilder();
  let table = tableOf(sets, current);
  let position = max(start, 0);
  // Bytes go straight to the builder's spare room.
  let target: usize = 0;
  let limit: usize = 0;
  for (const stop = min(end, text.length); position < stop; position++) {
    if (target + 24 > limit) {
      output.length -= <i32>(limit - target);
      const room = min(2 * min(stop - position, 1024), output.length + 16) + 24;
      target = output.extend(room);
      if (!target) return null;
      limit = target + room;
    }
    let code = tableEntry(table, text.at(position));
    if (code == NO_ENTRY) {
      let set = 0;
      while (set < sets.length >> 1 && (code = tableEntry(tableOf(sets, set), text.at(position))) == NO_ENTRY) set++;
      if (code == NO_ENTRY) break;
      table = tableOf(sets, (current = set));
      copyBytesInline(target, escapeOf(sets, set).data, escapeOf(sets, set).length);
      target += escapeOf(sets, set).length;
    }
    store<u16>(target, code > 0xff ? bswap(code) >> 16 : code);
    target += 1 + <usize>(code > 0xff);
  }
  if (closes && current && target) {
    copyBytesInline(target, escapeOf(sets, 0).data, escapeOf(sets, 0).length);
    target += escapeOf(sets, 0).length;
  }
  output.length -= <i32>(limit - target);
  using bytes = spendFuel((position - max(start, 0)) >> 4) ? output.take() : null;
  return bytes ? tupleOf(bytes.value, tagInt(position), tagInt(current)) : null;
}
