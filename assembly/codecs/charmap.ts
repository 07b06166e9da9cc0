// Codecs that are described by a table or a mapping.

import { encodedPair, latin1Decode, latin1Encode, orStrict } from "./functions";
import { Encoder, newDecoder, newEncoder } from "./recovery";
import { codecsModule } from "./registry";
import { Owned, retain, Value } from "../heap/references";
import { toIndexOr } from "../object/conversions";
import { Status, Truth } from "../object/declarations";
import { errorOccurred, raise, swallowError } from "../object/errors";
import { allocateBytes } from "../object/memory";
import { getItem } from "../object/protocols";
import { ABSENT, cast, hasType, isSmallInt, None, tagInt, typeName, untagInt, valueOf } from "../object/value";
import { acquireBytes, ByteView } from "../types/bytes/buffer";
import { isBytes, PyBytes } from "../types/bytes/bytes";
import { dictGet, dictSet, dictType, newDict, PyDict } from "../types/dict/dict";
import { LookupError, TypeError } from "../types/exceptions/hierarchy";
import { isInt } from "../types/int/int";
import { StringBuilder } from "../types/str/builder";
import { narrowString } from "../types/str/methods";
import { isStr, MAX_CODE_POINT, newString, PyStr, strType } from "../types/str/string";
import { characterAt, putCharacter } from "../types/text/characters";
import { pairOf, PyTuple } from "../types/tuple/tuple";

const UNDEFINED_CHARACTER: u32 = 0xfffe;

/** What a mapping has for a number, with None for nothing. */
function mappedValue(mapping: Value, key: u32): Owned {
  const value = getItem(mapping, tagInt(key));
  return !value && swallowError(LookupError) ? None : value;
}

/** Gives 0 if the byte stands for nothing. */
function addMappedByte(output: StringBuilder, mapping: Value, byte: u32): Truth {
  let character = UNDEFINED_CHARACTER;
  if (hasType(mapping, strType)) {
    if (byte < <u32>cast<PyStr>(mapping).length) character = cast<PyStr>(mapping).at(byte);
  } else {
    using value = mappedValue(mapping, byte);
    if (!value) return -1;
    if (isStr(value)) {
      if (cast<PyStr>(value).length != 1) return output.add(cast<PyStr>(value)).text ? 1 : -1;
      character = cast<PyStr>(value).at(0);
    } else if (isInt(value)) {
      const number = toIndexOr(value, null);
      if (<u64>number > <u64>MAX_CODE_POINT) return raise(TypeError, "character mapping must be in range(0x110000)");
      character = <u32>number;
    } else if (value != None) {
      return raise(TypeError, "character mapping must return integer, None or str");
    }
  }
  if (character == UNDEFINED_CHARACTER) return 0;
  return output.addCharacter(character).text ? 1 : -1;
}

/** Gives null, with no exception unless memory ran out, if some byte stands for nothing. */
function decodeByTable(view: ByteView, table: PyStr): PyStr | null {
  using text = newString(view.length, table.widest);
  if (!text) return null;
  // Nearly every table has two bytes to a character, so that has a loop of its own.
  const isWhole = table.shift == 1 ? mapBytes(text, view, table, 1) : mapBytes(text, view, table, table.shift);
  return isWhole ? narrowString(retain(text!)) : null;
}

@inline
function mapBytes(text: PyStr, view: ByteView, table: PyStr, shift: i32): bool {
  const source = view.data;
  const length = view.length;
  for (let index = 0; index < length; index++) {
    const character = characterAt(table.data, shift, load<u8>(source + index));
    if (character == UNDEFINED_CHARACTER) return false;
    putCharacter(text.data, shift, index, character);
  }
  return true;
}

/** Decode each byte through a string of characters or a mapping. */
@method(codecsModule)
function charmapDecode(data: Value, errors: PyStr | null = null, mapping: Value = None): PyTuple | null {
  if (mapping == None) return latin1Decode(data);
  using view = acquireBytes(data);
  if (view && hasType(mapping, strType) && cast<PyStr>(mapping).length >= 256) {
    const text = decodeByTable(view, cast<PyStr>(mapping));
    if (text || errorOccurred()) return pairOf(valueOf(text), tagInt(view.length));
  }
  using decoder = view ? newDecoder("charmap", view.data, view.length, orStrict(errors)) : null;
  if (!view || !decoder || !decoder.output.reserve(view.length, 0)) return null;
  while (decoder.position < decoder.length) {
    const start = decoder.position;
    decoder.position++;
    const added = addMappedByte(decoder.output, mapping, decoder.at(start));
    if (added < 0 || (!added && !decoder.recover(start, start + 1, "character maps to <undefined>"))) return null;
  }
  return pairOf(valueOf(decoder.take()), tagInt(view.length));
}

function writeMapped(encoder: Encoder, character: u32): Truth {
  const mapping = encoder.setting;
  using held = hasType(mapping, dictType)
    ? retain(dictGet(cast<PyDict>(mapping), tagInt(character)))
    : mappedValue(mapping, character);
  if (!held) return -1;
  if (held == None || held == ABSENT) return 0;
  if (isInt(held)) {
    const byte = toIndexOr(held, null);
    if (<u64>byte > 255) return raise(TypeError, "character mapping must be in range(256)");
    encoder.output.addByte(<u32>byte);
  } else if (isBytes(held)) {
    encoder.output.addBytes(cast<PyBytes>(held).data, cast<PyBytes>(held).length);
  } else {
    return raise(TypeError, `character mapping must return integer, bytes or None, not ${typeName(held)}`);
  }
  return 1;
}

/** Encodes as far as each character maps to one byte, and asks the dict only for those that it has not just seen. */
function encodeRemembering(encoder: Encoder, mapping: PyDict): Status {
  const text = encoder.text;
  const target = encoder.output.extend(text.length);
  // By the low byte of a character: the character and then its byte.
  using seen: usize = target ? allocateBytes(256 << 2) : 0;
  if (!seen) return false;
  memory.fill(seen, 0xff, 256 << 2);
  let index = 0;
  for (; index < text.length; index++) {
    const character = text.at(index);
    const entry = seen + ((character & 0xff) << 2);
    if (load<u32>(entry) >> 8 != character) {
      const value = dictGet(mapping, tagInt(character));
      if (!isSmallInt(value) || <u64>untagInt(value) > 255) break;
      store<u32>(entry, (character << 8) | (<u32>untagInt(value)));
    }
    store<u8>(target + index, load<u8>(entry));
  }
  encoder.position = encoder.output.length = index;
  return !errorOccurred();
}

/** Encode each character through a mapping. */
@method(codecsModule)
function charmapEncode(str: PyStr, errors: PyStr | null = null, mapping: Value = None): PyTuple | null {
  if (mapping == None) return latin1Encode(str, errors);
  using encoder = newEncoder("charmap", str, orStrict(errors));
  if (!encoder) return null;
  encoder.setting = mapping;
  if (hasType(mapping, dictType) && str.length > 64 && !encodeRemembering(encoder, cast<PyDict>(mapping))) return null;
  return encodedPair(encoder.run(writeMapped, "character maps to <undefined>"), str);
}

/** Turn a decoding table into a mapping for `charmap_encode`. */
@method(codecsModule)
function charmapBuild(map: PyStr): PyDict | null {
  if (!map.length) return raise(TypeError, "bad argument type for built-in operation");
  using mapping = newDict();
  for (let byte = 0; mapping && byte < min(map.length, 256); byte++) {
    if (map.at(byte) != UNDEFINED_CHARACTER && !dictSet(mapping, tagInt(map.at(byte)), tagInt(byte))) return null;
  }
  return mapping;
}
