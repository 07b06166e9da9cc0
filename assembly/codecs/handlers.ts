// The standard error handlers.

import { isSurrogateCode } from "./recovery";
import { codecsModule, encodingKey } from "./registry";
import { unicodeErrorObject } from "./unicode-errors";
import { addCodeUnit, loadCodeUnit } from "./utf16";
import { addUtf8Sequence, readUtf8Surrogate } from "./utf8";
import { retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { startCallImported } from "../object/calls";
import { settle } from "../object/continuation";
import { char, Raised, showType, Status } from "../object/declarations";
import { raise, raiseException } from "../object/errors";
import { isInstance } from "../object/type";
import { cast, None, tagInt, valueOf } from "../object/value";
import { newBytesBuilder } from "../types/bytes/builder";
import { PyBytes } from "../types/bytes/bytes";
import {
  TypeError,
  UnicodeDecodeError,
  UnicodeEncodeError,
  UnicodeTranslateError,
} from "../types/exceptions/hierarchy";
import { isException, PyException, PyUnicodeError } from "../types/exceptions/structs";
import { newBuilder, StringBuilder } from "../types/str/builder";
import { addEscapedCharacter } from "../types/str/repr";
import { characterString, isStr, PyStr } from "../types/str/string";
import { pairOf, PyTuple } from "../types/tuple/tuple";

@unmanaged
class Fault {
  isDecoding: bool;
  /** The bytes or the str, borrowed. */
  object: Value;
  start: i32;
  end: i32;

  at(index: i32): u32 {
    return this.isDecoding ? cast<PyBytes>(this.object).at(index) : cast<PyStr>(this.object).at(index);
  }
}

const fault = staticData<Fault>();

const enum Handles {
  Encoding = 1,
  Decoding = 2,
  Both = 3,
  Translating = 4,
  All = 7,
}

/** Fills `fault` from an exception, with its range brought within the object. */
function readFault(exception: Value, handles: Handles): Status {
  let kind = isInstance(exception, UnicodeEncodeError) ? Handles.Encoding : 0;
  if (isInstance(exception, UnicodeDecodeError)) kind = Handles.Decoding;
  else if (isInstance(exception, UnicodeTranslateError)) kind = Handles.Translating;
  if (!(kind & handles)) return raise(TypeError, `don't know how to handle ${showType(exception)} in error callback`);
  const error = cast<PyUnicodeError>(exception);
  fault.isDecoding = kind == Handles.Decoding;
  fault.object = unicodeErrorObject(error, fault.isDecoding);
  if (!fault.object) return false;
  const length = <i64>cast<PyBytes>(fault.object).length;
  fault.start = <i32>max<i64>(min(error.start, length - 1), 0);
  fault.end = <i32>min(max<i64>(error.end, 1), length);
  return true;
}

/** Raise the error. */
@method(codecsModule)
function strictErrors(exc: Value): Raised {
  if (!isException(exc)) return raise(TypeError, "codec must pass exception instance");
  return raiseException(retain(cast<PyException>(exc)));
}

/** Leave out what is at fault. */
@method(codecsModule)
function ignoreErrors(exc: Value): PyTuple | null {
  return readFault(exc, Handles.All) ? pairOf("".value, tagInt(fault.end)) : null;
}

/** Put a question mark, or U+FFFD, for what is at fault. */
@method(codecsModule)
function replaceErrors(exc: Value): PyTuple | null {
  if (!readFault(exc, Handles.All)) return null;
  const mark: u32 = isInstance(exc, UnicodeEncodeError) ? char("?") : 0xfffd;
  const text = newBuilder()
    .addRepeated(mark, fault.isDecoding ? 1 : fault.end - fault.start)
    .finish();
  return pairOf(valueOf(text), tagInt(fault.end));
}

function replaceEach(
  exception: Value,
  handles: Handles,
  add: (output: StringBuilder, character: u32) => void,
): PyTuple | null {
  if (!readFault(exception, handles)) return null;
  const start = fault.start;
  const end = fault.end;
  using object = retain(fault.object);
  const output = newBuilder();
  for (let index = start; index < end && output.text; index++) {
    add(output, isStr(object) ? cast<PyStr>(object).at(index) : cast<PyBytes>(object).at(index));
  }
  return pairOf(valueOf(output.finish()), tagInt(end));
}

function addCharacterReference(output: StringBuilder, character: u32): void {
  output.add("&#").addInteger(character).add(";");
}

/** Put XML character references for what cannot be encoded. */
@method(codecsModule)
function xmlcharrefreplaceErrors(exc: Value): PyTuple | null {
  return replaceEach(exc, Handles.Encoding, addCharacterReference);
}

/** Put backslash escapes for what is at fault. */
@method(codecsModule)
function backslashreplaceErrors(exc: Value): PyTuple | null {
  return replaceEach(exc, Handles.All, addEscapedCharacter);
}

function addNameEscape(output: StringBuilder, character: u32): void {
  using text = characterString(character);
  using name = text ? settle(startCallImported("unicodedata", "name", text.value, None)) : 0;
  if (!name) output.fail();
  else if (isStr(name)) output.add("\\N{").add(cast<PyStr>(name)).add("}");
  else addEscapedCharacter(output, character);
}

/** Put escapes with their Unicode names for characters that cannot be encoded. */
@method(codecsModule)
function namereplaceErrors(exc: Value): PyTuple | null {
  return replaceEach(exc, Handles.Encoding, addNameEscape);
}

/** Stand a lone surrogate for each byte that cannot be decoded, and give the byte back on encoding. */
@method(codecsModule)
function surrogateescapeErrors(exc: Value): PyTuple | null {
  if (!readFault(exc, Handles.Both)) return null;
  let index = fault.start;
  if (fault.isDecoding) {
    using text = newBuilder();
    for (; index < min(fault.end, fault.start + 4) && fault.at(index) >= 0x80; index++)
      text.addCharacter(0xdc00 + fault.at(index));
    if (index == fault.start) return strictErrors(exc);
    return pairOf(valueOf(text.take()), tagInt(index));
  }
  using output = newBytesBuilder();
  for (; index < fault.end; index++) {
    if (fault.at(index) - 0xdc80 >= 0x80) return strictErrors(exc);
    output.addByte(fault.at(index));
  }
  return pairOf(valueOf(output.take()), tagInt(fault.end));
}

/** The bytes that a surrogate takes in a UTF encoding, negated for big-endian order, or 0 for any other encoding. */
function surrogateSizeIn(encoding: PyStr): i32 {
  const key = encodingKey(encoding);
  if (key == encodingKey("utf8") || key == encodingKey("cp65001")) return 3;
  if (key == encodingKey("utf16") || key == encodingKey("utf16le")) return 2;
  if (key == encodingKey("utf32") || key == encodingKey("utf32le")) return 4;
  return key == encodingKey("utf16be") ? -2 : key == encodingKey("utf32be") ? -4 : 0;
}

/** Let the UTF encodings carry lone surrogates. */
@method(codecsModule)
function surrogatepassErrors(exc: Value): PyTuple | null {
  if (!readFault(exc, Handles.Both)) return null;
  const encoding = cast<PyUnicodeError>(exc).encoding;
  if (!encoding || !isStr(encoding)) return raise(TypeError, "UnicodeError 'encoding' attribute must be a string");
  const signedSize = surrogateSizeIn(cast<PyStr>(encoding));
  const size = abs(signedSize);
  if (!size) return strictErrors(exc);
  if (fault.isDecoding) {
    const bytes = cast<PyBytes>(fault.object);
    if (fault.start + size > bytes.length) return strictErrors(exc);
    const address = bytes.data + fault.start;
    const character = size == 3 ? readUtf8Surrogate(address) : loadCodeUnit(address, size, signedSize < 0);
    if (!isSurrogateCode(character)) return strictErrors(exc);
    return pairOf(valueOf(characterString(character)), tagInt(fault.start + size));
  }
  using output = newBytesBuilder();
  for (let index = fault.start; index < fault.end; index++) {
    if (!isSurrogateCode(fault.at(index))) return strictErrors(exc);
    if (size == 3) addUtf8Sequence(output, fault.at(index));
    else addCodeUnit(output, fault.at(index), size, signedSize < 0);
  }
  return pairOf(valueOf(output.take()), tagInt(fault.end));
}
