// What codecs share: the state of a conversion that may meet errors, and calling the handlers that repair them.

import { lookupErrorHandler } from "./registry";
import { unicodeErrorObject } from "./unicode-errors";
import { asciiPrefixLength } from "./utf8";
import { spendFuel } from "../eval/fuel";
import { chargeForScan } from "../eval/limits";
import { free } from "../heap/allocator";
import { zeroWords } from "../heap/bytes";
import { release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { call, startCallSpread } from "../object/calls";
import { settle } from "../object/continuation";
import { toIndex } from "../object/conversions";
import { char, Status, Truth } from "../object/declarations";
import { errorOccurred, raise, raiseException } from "../object/errors";
import { allocateBytes } from "../object/memory";
import { PyType } from "../object/type";
import { cast, tagInt, valueOf } from "../object/value";
import { BytesBuilder, newBytesBuilder } from "../types/bytes/builder";
import { bytesFrom, isBytes, PyBytes } from "../types/bytes/bytes";
import { IndexError, TypeError, UnicodeDecodeError, UnicodeEncodeError } from "../types/exceptions/hierarchy";
import { PyUnicodeError } from "../types/exceptions/structs";
import { newBuilder, StringBuilder } from "../types/str/builder";
import { equalStrings, isStr, PyStr } from "../types/str/string";
import { characterAt, copyRun } from "../types/text/characters";
import { isTuple, PyTuple, tupleOf } from "../types/tuple/tuple";

@unmanaged
class CodecProgress {
  /** How many bytes the decoder that returned last has used. One that is not final leaves an incomplete tail. */
  consumed: i32;
}

export const codecProgress = staticData<CodecProgress>();

@unmanaged
class Conversion {
  encoding: PyStr;
  errors: PyStr;
  position: i32;
  length: i32;
  /** Made at the first error that needs it, and used again for the others. */
  exception: PyUnicodeError | null;

  uses(handler: PyStr): bool {
    return equalStrings(this.errors, handler);
  }

  /** Points the exception at a range, and makes it first if need be. */
  describe(type: PyType, object: Value, start: i32, end: i32, reason: PyStr): Status {
    const exception = this.exception;
    if (!exception) {
      using args = tupleOf(this.encoding.value, object, tagInt(start), tagInt(end), reason.value);
      if (args) this.exception = cast<PyUnicodeError | null>(settle(startCallSpread(type.value, args, null)));
      return this.exception != null;
    }
    exception.start = start;
    exception.end = end;
    release(exception.reason);
    exception.reason = retain(reason.value);
    return true;
  }

  /** The handler's pair of a replacement and a position. */
  askHandler(isEncoding: bool): PyTuple | null {
    if (this.uses("strict")) return raiseException(retain(this.exception));
    using handler = lookupErrorHandler(this.errors);
    using result = handler && spendFuel(8) ? call(handler, valueOf(this.exception)) : 0;
    if (!result) return null;
    const pair = cast<PyTuple>(result);
    if (isTuple(result) && pair.length == 2 && (isStr(pair.items[0]) || (isEncoding && isBytes(pair.items[0])))) {
      return retain(pair);
    }
    if (isEncoding) return raise(TypeError, "encoding error handler must return (str/bytes, int) tuple");
    return raise(TypeError, "decoding error handler must return (str, int) tuple");
  }

  resumeAt(value: Value): Status {
    let position = toIndex(value);
    if (errorOccurred()) return false;
    if (position < 0) position += this.length;
    if (<u64>position > <u64>this.length) {
      return raise(IndexError, `position ${position} from error handler out of bounds`);
    }
    this.position = <i32>position;
    return true;
  }
}

@unmanaged
export class Decoder extends Conversion {
  data: usize;
  output: StringBuilder;
  /** Owns `data` after a handler has run, since a handler may replace the input. */
  input: PyBytes | null;

  @inline
  at(index: i32): u32 {
    return load<u8>(this.data + index);
  }

  /** Passes on the run of ASCII at the position. */
  copyAscii(): void {
    const source = this.data + this.position;
    const count = asciiPrefixLength(source, this.length - this.position);
    const text = this.output.reserve(count, 0);
    this.position += count;
    if (!text) return;
    copyRun(text.data + text.byteLength, text.shift, source, 0, count);
    text.length += count;
  }

  /** Deals with the undecodable bytes from `start` up to `end`, and sets the position to go on from. */
  recover(start: i32, end: i32, reason: PyStr): Status {
    if (!this.output.text) return false;
    this.position = end;
    if (this.uses("ignore")) return true;
    if (this.uses("replace")) return this.output.addCharacter(0xfffd).text != null;
    if (end == start + 1 && this.at(start) >= 0x80 && this.uses("surrogateescape")) {
      return this.output.addCharacter(0xdc00 + this.at(start)).text != null;
    }
    if (!this.input) this.input = bytesFrom(this.data, this.length);
    if (!this.input || !this.describe(UnicodeDecodeError, valueOf(this.input), start, end, reason)) return false;
    using answer = this.askHandler(false);
    if (!answer) return false;
    const object = unicodeErrorObject(this.exception!, true);
    if (!object) return false;
    const input = retain(cast<PyBytes>(object));
    release(this.input);
    this.input = input;
    this.data = input.data;
    this.length = input.length;
    return this.resumeAt(answer.items[1]) && this.output.add(cast<PyStr>(answer.items[0])).text != null;
  }

  take(): PyStr | null {
    codecProgress.consumed = this.position;
    return this.output.take();
  }

  dispose(): void {
    release(this.exception);
    release(this.input);
    this.output.dispose();
    free(changetype<usize>(this));
  }
}

function newConversion(size: usize, encoding: PyStr, errors: PyStr, length: i32): usize {
  const conversion = changetype<Conversion | null>(allocateBytes(size));
  if (!conversion) return 0;
  zeroWords(changetype<usize>(conversion), size);
  conversion.encoding = encoding;
  conversion.errors = errors;
  conversion.length = length;
  chargeForScan(length);
  return changetype<usize>(conversion);
}

export function newDecoder(encoding: PyStr, data: usize, length: i32, errors: PyStr): Decoder | null {
  const decoder = changetype<Decoder | null>(newConversion(offsetof<Decoder>(), encoding, errors, length));
  if (!decoder) return null;
  decoder.data = data;
  decoder.output = newBuilder();
  return decoder;
}

@unmanaged
export class Encoder extends Conversion {
  text: PyStr;
  output: BytesBuilder;
  /** The size of a code unit. Where it is 1, a run of unencodable characters is one error. */
  unitSize: i32;
  /** For the codec's own use: a byte order or a borrowed mapping. */
  setting: i64;
  /** Characters below this are their own byte. */
  directLimit: u32;

  private copyDirect(): void {
    const data = this.text.data;
    const shift = <i32>this.text.shift;
    const start = this.position;
    const limit = this.directLimit;
    let end = start;
    for (const length = this.length; end < length && characterAt(data, shift, end) < limit;) end++;
    const target = this.output.extend(end - start);
    if (target) copyRun(target, 0, data + (start << shift), shift, end - start);
    this.position = end;
  }

  /** Encodes the text with `write`, which adds one character or gives 0 if it cannot. */
  run(write: (encoder: Encoder, character: u32) => Truth, reason: PyStr): PyBytes | null {
    const text = this.text;
    const output = this.output;
    while (this.position < this.length) {
      const start = this.position;
      if (text.at(start) < this.directLimit) {
        this.copyDirect();
        continue;
      }
      let written = write(this, text.at(start));
      if (written < 0 || !output.bytes) return null;
      this.position++;
      if (written) continue;
      const mark = output.length;
      let end = start + 1;
      while (this.unitSize == 1 && end < this.length && !(written = write(this, text.at(end)))) end++;
      output.length = mark;
      if (written < 0 || !output.bytes || !this.recover(write, start, end, reason)) return null;
    }
    return output.take();
  }

  private recover(write: (encoder: Encoder, character: u32) => Truth, start: i32, end: i32, reason: PyStr): Status {
    this.position = end;
    if (this.uses("ignore")) return true;
    if (this.uses("replace")) {
      while (start < end && write(this, char("?")) > 0) start++;
      if (start == end || errorOccurred()) return !errorOccurred();
    } else if (this.unitSize == 1 && this.uses("surrogateescape")) {
      for (; start < end && this.text.at(start) - 0xdc80 < 0x80; start++) this.output.addByte(this.text.at(start));
      if (start == end) return true;
    }
    if (!this.describe(UnicodeEncodeError, this.text.value, start, end, reason)) return false;
    using answer = this.askHandler(true);
    if (!answer || !this.resumeAt(answer.items[1])) return false;
    let written: Truth = 1;
    if (isBytes(answer.items[0])) {
      const bytes = cast<PyBytes>(answer.items[0]);
      written = <Truth>(bytes.length % this.unitSize == 0);
      this.output.addBytes(bytes.data, bytes.length);
    } else {
      const text = cast<PyStr>(answer.items[0]);
      // The UTF codecs take only ASCII as a replacement.
      written = <Truth>(text.isAscii || this.encoding.at(0) != char("u"));
      for (let index = 0; written > 0 && index < text.length; index++) written = write(this, text.at(index));
    }
    if (written) return written > 0;
    this.describe(UnicodeEncodeError, this.text.value, start, end, reason);
    return raiseException(retain(this.exception));
  }

  dispose(): void {
    release(this.exception);
    this.output.dispose();
    free(changetype<usize>(this));
  }
}

export function newEncoder(encoding: PyStr, text: PyStr, errors: PyStr, unitSize: i32 = 1): Encoder | null {
  const encoder = changetype<Encoder | null>(newConversion(offsetof<Encoder>(), encoding, errors, text.length));
  if (!encoder) return null;
  encoder.text = text;
  encoder.unitSize = unitSize;
  encoder.output = newBytesBuilder(<i64>text.length * unitSize + 4);
  return encoder;
}

@inline
export function isSurrogateCode(character: u32): bool {
  return character - 0xd800 < 0x800;
}
