// Reading text, a decoded chunk at a time.

import { spendFuel } from "../../eval/fuel";
import { copyBytesInline } from "../../heap/bytes";
import { Owned, Value } from "../../heap/references";
import { knownClosedness, lineOrEnd } from "./base";
import { joinHeldBytes } from "./decoder";
import { raiseLayerNotReady } from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { checkDecoded, decoderStateOf, findLineEnd, NewlineMode } from "./newlines";
import { startNextTextLine } from "./string-io";
import { lineLengthIn, ReadLimit, startCallStream, withinLimit } from "./support";
import { startPassPending } from "./text-write";
import {
  checkTextOpen,
  forgetDecodedText,
  PyTextWrapper,
  setDecodedText,
  setTextSnapshot,
  textWrapperType,
} from "./text";
import { wait } from "../../object/continuation";
import { Index, toInt32 } from "../../object/conversions";
import { char, Deferred, Raised } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { ABSENT, boolValue, cast, False, None, tagInt, True, typeName, untagInt, valueOf } from "../../object/value";
import { acquireBytes, isBytesLike } from "../../types/bytes/buffer";
import { isBytes, PyBytes } from "../../types/bytes/bytes";
import { BlockingIOError, TypeError } from "../../types/exceptions/hierarchy";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { concatenateStrings, newStringInline, PyStr, substring } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

export function startDecodeText(self: PyTextWrapper, input: Value, isFinal: bool): Deferred {
  if (!self.decoder) return raiseUnsupportedOperation("not readable");
  self.isReading = true;
  const result = wait(startCallStream(self.decoder, "decode", input, boolValue(isFinal)));
  return valueOf(checkDecoded(result));
}

/** The decoder's state: a pair of the bytes that it holds and its flags, which are a tagged int. */
export function textDecoderState(self: PyTextWrapper): PyTuple | null {
  if (!self.decoder) return raiseUnsupportedOperation("not readable");
  using state = decoderStateOf(self.decoder);
  if (!state) return null;
  const held = state.items[0];
  if (!isBytes(held)) {
    return raise(TypeError, `illegal decoder state: the first item should be a bytes object, not '${typeName(held)}'`);
  }
  const flags = toInt32(state.items[1]);
  return errorOccurred() ? null : tupleOf(held, tagInt(flags));
}

function raiseNothingReady(): Raised {
  return raise(BlockingIOError, "Read returned None.");
}

/** Replaces the decoded text with the next chunk, which can be empty. Gives False at the end of the stream. */
function startReadChunk(self: PyTextWrapper, wanted: i32): Deferred {
  if (!self.isReady) return raiseLayerNotReady(self);
  if (!self.decoder) return raiseUnsupportedOperation("not readable");
  using before: PyTuple | null = self.canTell ? textDecoderState(self) : null;
  if (errorOccurred() || !spendFuel(1)) return 0;
  if (!self.isReady) return raiseLayerNotReady(self);
  const method: PyStr = self.canReadOnce ? "read1" : "read";
  using input = wait(startCallStream(self.inner, method, tagInt(max(self.chunkSize, wanted))));
  if (!input) return 0;
  if (input == None) return raiseNothingReady();
  if (!isBytesLike(input)) {
    return raise(
      TypeError,
      `underlying ${method}() should have returned a bytes-like object, not '${typeName(input)}'`,
    );
  }
  using view = acquireBytes(input);
  if (!view) return 0;
  const text = wait(startDecodeText(self, input, !view.length));
  if (!text) return 0;
  setDecodedText(self, cast<PyStr>(text));
  if (before) {
    setTextSnapshot(self, joinHeldBytes(cast<PyBytes>(before.items[0]), view), <i32>untagInt(before.items[1]));
    if (!self.snapshot) return 0;
  }
  return boolValue(view.length != 0 || self.unread != 0);
}

function takeText(self: PyTextWrapper, count: i32): Owned {
  if (!count) return "".value;
  const text = substring(changetype<PyStr>(self.decoded), self.decodedUsed, self.decodedUsed + count);
  if (text) self.decodedUsed += count;
  return valueOf(text);
}

/** How many of the next `limit` decoded characters make a line, or -1. */
@inline
function lineLength(self: PyTextWrapper, limit: i32): i32 {
  const start = self.decodedUsed;
  const end = findLineEnd(changetype<PyStr>(self.decoded), start, start + limit, self.newline);
  return end < 0 ? -1 : end - start;
}

/** Whether a chunk ended between the two characters of the line ending. */
function completesEnding(self: PyTextWrapper, line: StringBuilder): bool {
  if (self.newline != NewlineMode.ReturnLineFeed || !line.length) return false;
  const last = changetype<PyStr>(line.text).at(line.length - 1);
  return last == char("\r") && changetype<PyStr>(self.decoded).at(self.decodedUsed) == char("\n");
}

function startPrepareRead(self: PyTextWrapper): Deferred {
  return checkTextOpen(self) ? startPassPending(self) : 0;
}

/** Reads up to `size` characters across chunks. */
function startGather(self: PyTextWrapper, size: i64, stopsAtLineEnd: bool): Deferred {
  const isPrepared = wait(startPrepareRead(self));
  if (!isPrepared) return 0;
  using all = newBuilder();
  while (<i64>all.length != size) {
    const wanted: i64 = size < 0 ? size : size - all.length;
    const hasMore = wait(self.unread ? True : startReadChunk(self, stopsAtLineEnd ? 0 : withinLimit(1 << 20, wanted)));
    if (!hasMore) return 0;
    if (hasMore == False) {
      if (stopsAtLineEnd) forgetDecodedText(self);
      break;
    }
    const limit = withinLimit(self.unread, wanted);
    if (!limit) continue;
    const length = !stopsAtLineEnd ? -1 : completesEnding(self, all) ? 1 : lineLength(self, limit);
    const end = self.decodedUsed + (length < 0 ? limit : length);
    if (!all.addSlice(changetype<PyStr>(self.decoded), self.decodedUsed, end).text) return 0;
    self.decodedUsed = end;
    if (length >= 0) break;
  }
  return valueOf(all.take());
}

function startReadRest(self: PyTextWrapper): Deferred {
  const isPrepared = wait(startPrepareRead(self));
  if (!isPrepared) return 0;
  using input = wait(self.isReady ? startCallStream(self.inner, "read") : raiseLayerNotReady(self));
  if (!input) return 0;
  if (input == None) return raiseNothingReady();
  using rest = wait(startDecodeText(self, input, true));
  if (!rest) return 0;
  using first = takeText(self, self.unread);
  if (self.snapshot) forgetDecodedText(self);
  return first ? valueOf(concatenateStrings(cast<PyStr>(first), cast<PyStr>(rest))) : 0;
}

/** Whether decoded text can be handed out with no call to another object. After a write, output goes first. */
@inline
function hasUnread(self: PyTextWrapper): bool {
  return self.unread != 0 && self.isReading && !knownClosedness(self.value);
}

/** Read `size` characters, or fewer if the stream ends first. By default, read to the end. */
@method
function read(self: PyTextWrapper, size: ReadLimit = -1): Deferred {
  if (hasUnread(self) && <u64>size <= <u64>self.unread) return takeText(self, <i32>size);
  if (!self.decoder) return checkTextOpen(self) ? raiseUnsupportedOperation("not readable") : 0;
  return size < 0 ? startReadRest(self) : startGather(self, size, false);
}

/** Read one line, of at most `size` characters. */
@method
function readline(self: PyTextWrapper, size: Index = -1): Deferred {
  const length = hasUnread(self) ? lineLength(self, withinLimit(self.unread, size)) : -1;
  return length < 0 ? startGather(self, size, true) : takeText(self, length);
}

@slot(Slot.Next)
function next(self: PyTextWrapper): Deferred {
  if (!self.isReady) return raiseLayerNotReady(self);
  self.canTell = false;
  const decoded = self.decoded;
  const endsInLineFeed = self.newline == NewlineMode.Translated || self.newline == NewlineMode.LineFeed;
  if (!decoded || !endsInLineFeed || self.type != textWrapperType) return startNextSlowly(self);
  const shift = <i32>decoded.shift;
  const start = decoded.data + (self.decodedUsed << shift);
  const left = decoded.length - self.decodedUsed;
  const length = shift ? findCharacter(start, left, shift, char("\n")) + 1 : lineLengthIn(start, left);
  if (length < 2 || !self.isReading || knownClosedness(self.inner)) return startNextSlowly(self);
  if (!decoded.isAscii) return takeText(self, length);
  const line = newStringInline(length, 0x7f);
  if (!line) return 0;
  copyBytesInline(line.data, start, length);
  self.decodedUsed += length;
  return line.value;
}

function startNextSlowly(self: PyTextWrapper): Deferred {
  let line = wait(self.type == textWrapperType ? readline(self) : startNextTextLine(self));
  if (line != ABSENT) line = lineOrEnd(line);
  if (line == ABSENT) {
    setTextSnapshot(self, null, 0);
    self.canTell = self.canSeek;
  }
  return line;
}
