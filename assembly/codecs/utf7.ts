// UTF-7 (RFC 2152): ASCII, with runs of UTF-16 in base64 between "+" and an optional "-".

import { encodedPair, orStrict } from "./functions";
import { Decoder, newDecoder } from "./recovery";
import { codecsModule } from "./registry";
import { highSurrogateOf, joinSurrogatePair, lowSurrogateOf } from "./utf16";
import { Value } from "../heap/references";
import { char } from "../object/declarations";
import { tagInt, valueOf } from "../object/value";
import { base64Digit, base64Value } from "../types/bytes/base64";
import { acquireBytes } from "../types/bytes/buffer";
import { BytesBuilder, newBytesBuilder } from "../types/bytes/builder";
import { PyStr } from "../types/str/string";
import { pairOf, PyTuple } from "../types/tuple/tuple";

function isWrittenDirectly(character: u32): bool {
  if (character == 9 || character == 10 || character == 13) return true;
  return character - 32 < 94 && character != char("+") && character != char("\\");
}

/** Writes the characters from `start` up to `end` as base64. */
function writeShifted(output: BytesBuilder, text: PyStr, start: i32, end: i32): void {
  let bits: u64 = 0;
  let count = 0;
  for (let index = start; index < end; index++) {
    const character = text.at(index);
    const isPair = character > 0xffff;
    bits = isPair
      ? (bits << 32) | ((highSurrogateOf(character) << 16) | lowSurrogateOf(character))
      : (bits << 16) | character;
    for (count += isPair ? 32 : 16; count >= 6; count -= 6)
      output.addByte(base64Digit(<u32>(bits >> (<u64>(count - 6)))));
  }
  if (count) output.addByte(base64Digit((<u32>bits) << (6 - count)));
}

/** Encode as UTF-7. */
@method("utf_7_encode", codecsModule)
function encodeUtf7(str: PyStr, _errors: PyStr | null = null): PyTuple | null {
  using output = newBytesBuilder(str.length);
  for (let index = 0; index < str.length;) {
    const start = index++;
    const character = str.at(start);
    if (isWrittenDirectly(character)) {
      output.addByte(character);
    } else if (character == char("+")) {
      output.add("+-");
    } else {
      while (index < str.length && !isWrittenDirectly(str.at(index))) index++;
      writeShifted(output.add("+"), str, start, index);
      if (index == str.length || str.at(index) == char("-") || base64Value(str.at(index)) >= 0) output.add("-");
    }
  }
  return encodedPair(output.take(), str);
}

/** Reads the base64 from the position up to `end`. It gives why that is wrong, or null. */
function readShifted(decoder: Decoder, end: i32): PyStr | null {
  let bits: u32 = 0;
  let count = 0;
  let pending: u32 = 0;
  for (let index = decoder.position; index < end; index++) {
    bits = (bits << 6) | base64Value(decoder.at(index));
    count += 6;
    if (count < 16) continue;
    count -= 16;
    const unit = bits >> count;
    bits &= (1 << count) - 1;
    const joined = joinSurrogatePair(pending, unit);
    if (pending) decoder.output.addCharacter(joined ? joined : pending);
    pending = unit - 0xd800 < 0x400 ? unit : 0;
    if (!joined && !pending) decoder.output.addCharacter(unit);
  }
  if (end == decoder.length) return pending || count >= 6 || bits ? "unterminated shift sequence" : null;
  if (count >= 6) return "partial character in shift sequence";
  if (bits) return "non-zero padding bits in shift sequence";
  if (pending && decoder.at(end) < 0x80) decoder.output.addCharacter(pending);
  return null;
}

/** Decode UTF-7. */
@method("utf_7_decode", codecsModule)
function decodeUtf7(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  using view = acquireBytes(data);
  using decoder = view ? newDecoder("utf7", view.data, view.length, orStrict(errors)) : null;
  if (!view || !decoder) return null;
  while (decoder.position < decoder.length) {
    const start = decoder.position;
    const byte = decoder.at(start);
    let end = start + 1;
    let reason: PyStr | null = byte < 0x80 ? null : "unexpected special character";
    if (byte == char("+")) {
      while (end < decoder.length && base64Value(decoder.at(end)) >= 0) end++;
      const isLast = end == decoder.length;
      if (isLast && !final) break;
      const isClosed = !isLast && decoder.at(end) == char("-");
      decoder.position++;
      if (end > start + 1 || isLast) reason = readShifted(decoder, end);
      else if (isClosed) decoder.output.add("+");
      else reason = "ill-formed sequence";
      if (isClosed || (reason && !isLast)) end++;
    } else if (!reason) {
      decoder.output.addCharacter(byte);
    }
    decoder.position = end;
    if (reason && !decoder.recover(start, end, reason)) return null;
  }
  return pairOf(valueOf(decoder.take()), tagInt(final ? view.length : decoder.position));
}
