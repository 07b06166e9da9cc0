import { Own, Owned, release, retain, Value } from "../../heap/references";
import { textIoBaseType } from "./abstract";
import { lineOrEnd, PyStream } from "./base";
import {
  decodeNewlines,
  findLineEnd,
  newlineArgumentOf,
  NewlineMode,
  newlineModeOf,
  newNewlineDecoder,
  PyNewlineDecoder,
  seenNewlines,
  withWrittenNewlines,
} from "./newlines";
import {
  copyStreamAttributes,
  isStreamState,
  ReadLimit,
  restoreStreamAttributes,
  savedStreamPosition,
  toReadLimit,
  Whence,
  withinLimit,
} from "./support";
import { startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { Deferred, defineType, Raised, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { boolValue, cast, False, MISSING, None, tagInt, True, typeName, valueOf } from "../../object/value";
import { OSError, OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { copyCharacters, isStr, newString, PyStr, substring } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

@unmanaged
export class PyStringIo extends PyStream {
  /** Its first `size` characters are the contents. Null before `__init__` and after `close`. */
  text: Own<PyStr | null>;
  decoder: Own<PyNewlineDecoder | null>;
  size: i32;
  newline: NewlineMode;
  position: i64;
  /** False while `text` is a string that a script gave. If true, it is longer than `size` and never handed out. */
  isWritable: bool;
  isClosed: bool;
}

/** A text stream in memory. */
export const stringIoType = defineType<PyStringIo>("_io.StringIO", TypeFlag.Base, textIoBaseType);

function raiseUnusable(self: PyStringIo): Raised {
  return raise(ValueError, self.isClosed ? "I/O operation on closed file" : "I/O operation on uninitialized object");
}

function setContents(self: PyStringIo, text: PyStr | null): void {
  retain(text);
  release(self.text);
  self.text = text;
  self.size = text ? text.length : 0;
  self.isWritable = false;
}

function translate(self: PyStringIo, text: PyStr): PyStr | null {
  const decoder = self.decoder;
  return decoder ? decodeNewlines(decoder, text, true) : withWrittenNewlines(text, self.newline);
}

@slot(Slot.Initialize)
@keywords
@signature("initial_value='', newline='\\n'")
function initialize(self: PyStringIo, initialValue: Value = None, newline: Value = MISSING): Status {
  if (newline && newline != None && !isStr(newline)) {
    return raise(TypeError, `newline must be str or None, not ${typeName(newline)}`);
  }
  const mode = newline ? newlineModeOf(newline == None ? null : cast<PyStr>(newline)) : NewlineMode.LineFeed;
  if (mode == NewlineMode.Invalid) return raise(ValueError, `illegal newline value: ${showRepr(newline)}`);
  if (initialValue != None && !isStr(initialValue)) {
    return raise(TypeError, `initial_value must be str or None, not ${typeName(initialValue)}`);
  }
  release(self.decoder);
  self.decoder = mode <= NewlineMode.Universal ? newNewlineDecoder(None, mode == NewlineMode.Translated) : null;
  self.newline = mode;
  using text = errorOccurred() ? null : translate(self, initialValue == None ? "" : cast<PyStr>(initialValue));
  setContents(self, text);
  self.position = 0;
  self.isClosed = false;
  return text != null;
}

function makeRoom(self: PyStringIo, old: PyStr, end: i64, widest: u32): PyStr | null {
  if (<u64>end > <u64>i64.MAX_VALUE) return raise(OverflowError, "new buffer size too large");
  const needed = min<i64>(max<i64>(end, self.size), i32.MAX_VALUE);
  const grown = newString(needed + (needed >> 1) + 32, max(widest, old.widest));
  if (!grown) return null;
  copyCharacters(grown, 0, old, 0, self.size);
  release(old);
  self.text = grown;
  self.isWritable = true;
  return grown;
}

/** Write a string, and return its length. */
@method("write")
export function writeToStringIo(self: PyStringIo, s: Value): Owned {
  if (!isStr(s)) return raise(TypeError, `string argument expected, got '${typeName(s)}'`);
  let text = self.text;
  if (!text) return raiseUnusable(self);
  const given = cast<PyStr>(s);
  if (!given.length) return tagInt(0);
  using piece = self.newline == NewlineMode.LineFeed ? retain(given) : translate(self, given);
  if (!piece) return 0;
  const end = self.position + piece.length;
  if (!self.isWritable || <u64>end >= <u64>text.length || piece.widest > text.widest) {
    text = makeRoom(self, text, end, piece.widest);
  }
  if (!text) return 0;
  const start = <i32>self.position;
  for (let index = self.size; index < start; index++) text.put(index, 0);
  copyCharacters(text, start, piece, 0, piece.length);
  self.position = end;
  self.size = max(self.size, <i32>end);
  return tagInt(given.length);
}

/** Return all the contents. */
@method
function getvalue(self: PyStringIo): PyStr | null {
  const text = self.text;
  if (!text) return raiseUnusable(self);
  return substring(text, 0, self.size);
}

function readUpTo(self: PyStringIo, size: ReadLimit, stopsAtLineEnd: bool): PyStr | null {
  const text = self.text;
  if (!text) return raiseUnusable(self);
  if (self.position >= <i64>self.size) return "";
  const start = <i32>self.position;
  const limit = start + withinLimit(self.size - start, size);
  const lineEnd = stopsAtLineEnd ? findLineEnd(text, start, limit, self.newline) : -1;
  const part = substring(text, start, lineEnd < 0 ? limit : lineEnd);
  if (part) self.position += part.length;
  return part;
}

/** Read up to `size` characters, or to the end. */
@method
function read(self: PyStringIo, size: ReadLimit = -1): PyStr | null {
  return readUpTo(self, size, false);
}

/** Read one line, of at most `size` characters. */
@method
function readline(self: PyStringIo, size: ReadLimit = -1): PyStr | null {
  return readUpTo(self, size, true);
}

@slot(Slot.Next)
function next(self: PyStringIo): Deferred {
  if (self.type == stringIoType || !self.text) return lineOrEnd(valueOf(readUpTo(self, -1, true)));
  return startNextTextLine(self);
}

/** `__next__` for a subclass of a native text stream, which may have its own `readline`. */
export function startNextTextLine(stream: PyStream): Deferred {
  using line = wait(startCallMethod(stream.value, "readline"));
  if (!line || isStr(line)) return lineOrEnd(retain(line));
  return raise(OSError, `readline() should have returned a str object, not '${typeName(line)}'`);
}

/** Return the current position. */
@method
function tell(self: PyStringIo): Owned {
  return self.text ? newInt(self.position) : raiseUnusable(self);
}

/** Move to a position, or with an offset of 0 stay or go to the end. Return the new position. */
@method
function seek(self: PyStringIo, pos: Index, whence: i32 = 0): Owned {
  if (!self.text) return raiseUnusable(self);
  if (<u32>whence > 2) return raise(ValueError, `Invalid whence (${whence}, should be 0, 1 or 2)`);
  if (pos < 0 && whence == Whence.Start) return raise(ValueError, `Negative seek position ${pos}`);
  if (pos && whence != Whence.Start) return raise(OSError, "Can't do nonzero cur-relative seeks");
  if (whence != Whence.Current) self.position = whence == Whence.End ? <i64>self.size : pos;
  return newInt(self.position);
}

/** Drop what lies past a position, by default the current one, and return that position. */
@method
function truncate(self: PyStringIo, pos: Value = None): Owned {
  const size = pos == None ? self.position : toReadLimit(pos);
  if (errorOccurred()) return 0;
  if (!self.text) return raiseUnusable(self);
  if (size < 0) return raise(ValueError, `Negative size value ${size}`);
  self.size = withinLimit(self.size, size);
  if (!size) setContents(self, "");
  return newInt(size);
}

/** Close the stream and drop its contents. */
@method
function close(self: PyStringIo): void {
  setContents(self, null);
  self.isClosed = true;
}

/** Return True. */
@method("seekable", "readable", "writable")
function hasAbility(self: PyStringIo): Value {
  return self.text ? True : raiseUnusable(self);
}

@getter
function closed(self: PyStringIo): Value {
  return self.text || self.isClosed ? boolValue(self.isClosed) : raiseUnusable(self);
}

@getter
function lineBuffering(self: PyStringIo): Value {
  return self.text ? False : raiseUnusable(self);
}

@getter
function newlines(self: PyStringIo): Owned {
  if (!self.text) return raiseUnusable(self);
  const decoder = self.decoder;
  return decoder ? seenNewlines(decoder) : None;
}

@method("__getstate__")
function getState(self: PyStringIo): PyTuple | null {
  using text = getvalue(self);
  if (!text) return null;
  using position = newInt(self.position);
  using attributes = copyStreamAttributes(self.value);
  return position && attributes ? tupleOf(text.value, newlineArgumentOf(self.newline), position, attributes) : null;
}

@method("__setstate__")
function setState(self: PyStringIo, state: Value): Status {
  if (self.isClosed) return raiseUnusable(self);
  if (!isStreamState(self.value, state, 4)) return false;
  const items = cast<PyTuple>(state).items;
  if (!initialize(self, items[0], items[1])) return false;
  // The saved text has been translated once already.
  if (items[0] != None) setContents(self, cast<PyStr>(items[0]));
  const position = savedStreamPosition(items[2], "third");
  if (position < 0) return false;
  self.position = position;
  return restoreStreamAttributes(self.value, items[3], "fourth");
}
