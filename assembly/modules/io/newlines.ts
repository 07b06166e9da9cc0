// Line endings: finding them, translating them, and noting which kinds have been seen.

import { Owned, release, retain, Value } from "../../heap/references";
import { callStream, startCallStream } from "./support";
import { wait } from "../../object/continuation";
import { toInt64 } from "../../object/conversions";
import { char, Deferred, defineType, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  Keywords,
  MISSING,
  None,
  PyObject,
  tagInt,
  typeName,
  valueOf,
  Vector,
} from "../../object/value";
import { newBytes } from "../../types/bytes/bytes";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newInt } from "../../types/int/int";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { concatenateStrings, equalStrings, isStr, PyStr, substring } from "../../types/str/string";
import { isTuple, newTuple, pairOf, PyTuple } from "../../types/tuple/tuple";

/** The `newline` argument of a text stream. */
export const enum NewlineMode {
  /** None */
  Translated,
  /** "" */
  Universal,
  LineFeed,
  Return,
  ReturnLineFeed,
  Invalid,
}

const enum Ending {
  Return = 1,
  LineFeed = 2,
  ReturnLineFeed = 4,
}

export function newlineArgumentOf(mode: NewlineMode): Value {
  if (mode == NewlineMode.Translated) return None;
  if (mode == NewlineMode.Universal) return "".value;
  return valueOf(mode == NewlineMode.LineFeed ? "\n" : mode == NewlineMode.Return ? "\r" : "\r\n");
}

export function newlineModeOf(newline: PyStr | null): NewlineMode {
  if (!newline) return NewlineMode.Translated;
  let mode = NewlineMode.Universal;
  while (mode < NewlineMode.Invalid && !equalStrings(newline, cast<PyStr>(newlineArgumentOf(mode)))) mode++;
  return mode;
}

/** The position of the first of two ASCII characters from `start` up to `end`, or -1. */
export function findEitherCharacter(text: PyStr, start: i32, end: i32, one: u32, other: u32): i32 {
  const shift = <i32>text.shift;
  const step = 16 >> shift;
  const lanes: u32 = shift == 0 ? 0x01010101 : shift == 1 ? 0x00010001 : 1;
  const ones = i32x4.splat(one * lanes);
  const others = i32x4.splat(other * lanes);
  for (; start + step <= end; start += step) {
    const block = v128.load(text.data + (start << shift));
    let found: v128;
    if (shift == 0) found = v128.or(i8x16.eq(block, ones), i8x16.eq(block, others));
    else if (shift == 1) found = v128.or(i16x8.eq(block, ones), i16x8.eq(block, others));
    else found = v128.or(i32x4.eq(block, ones), i32x4.eq(block, others));
    if (v128.any_true(found)) return start + (ctz(i8x16.bitmask(found)) >> shift);
  }
  for (; start < end; start++) {
    const character = text.at(start);
    if (character == one || character == other) return start;
  }
  return -1;
}

@inline
function findOne(text: PyStr, start: i32, end: i32, character: u32): i32 {
  return findEitherCharacter(text, start, end, character, character);
}

@inline
function hasLineFeedAt(text: PyStr, index: i32, end: i32): bool {
  return index < end && text.at(index) == char("\n");
}

/** The position after the first line ending from `start` up to `end`, or -1. */
export function findLineEnd(text: PyStr, start: i32, end: i32, mode: NewlineMode): i32 {
  const one = mode >= NewlineMode.Return ? char("\r") : char("\n");
  const other = mode == NewlineMode.Universal ? char("\r") : one;
  let found = findEitherCharacter(text, start, end, one, other);
  if (mode == NewlineMode.ReturnLineFeed) {
    while (found >= 0 && !hasLineFeedAt(text, found + 1, end)) found = findOne(text, found + 1, end, one);
    return found < 0 ? -1 : found + 2;
  }
  if (found < 0) return -1;
  const isPair = mode == NewlineMode.Universal && text.at(found) == char("\r") && hasLineFeedAt(text, found + 1, end);
  return found + 1 + <i32>isPair;
}

/** The text with the line endings that this mode writes. */
export function withWrittenNewlines(text: PyStr, mode: NewlineMode): PyStr | null {
  let found = mode < NewlineMode.Return ? -1 : findOne(text, 0, text.length, char("\n"));
  if (found < 0) return retain(text);
  const result = newBuilder();
  let start = 0;
  for (; found >= 0; found = findOne(text, start, text.length, char("\n"))) {
    result.addSlice(text, start, found).add(cast<PyStr>(newlineArgumentOf(mode)));
    start = found + 1;
  }
  return result.addSlice(text, start, text.length).finish();
}

@unmanaged
export class PyNewlineDecoder extends PyObject {
  /** None if the input is text already, and 0 before `__init__`. */
  decoder: Owned;
  translates: bool;
  /** The last piece ended in a return, which is held back in case a line feed follows. */
  holdsReturn: bool;
  seen: i32;
}

/** Wraps an incremental decoder, so that "\r\n" comes out in one piece and, if asked, as "\n". */
export const newlineDecoderType = defineType<PyNewlineDecoder>("_io.IncrementalNewlineDecoder", TypeFlag.Base);

@slot(Slot.Construct, newlineDecoderType)
function construct(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyNewlineDecoder | null {
  return newInstance<PyNewlineDecoder>(type);
}

@slot(Slot.Initialize)
@keywords
@signature("decoder, translate, errors='strict'")
function initialize(self: PyNewlineDecoder, decoder: Value, translate: bool, errors: Value = MISSING): void {
  release(self.decoder);
  self.decoder = retain(decoder);
  self.translates = translate;
  self.holdsReturn = false;
  self.seen = 0;
}

export function newNewlineDecoder(decoder: Value, translates: bool): PyNewlineDecoder | null {
  const made = newInstance<PyNewlineDecoder>(newlineDecoderType);
  if (made) initialize(made, decoder, translates);
  return made;
}

function checkInitialized(self: PyNewlineDecoder): Status {
  if (!self.decoder) return raise(ValueError, "IncrementalNewlineDecoder.__init__() not called");
  return true;
}

/** A decoder's result, which it consumes, as a string. */
export function checkDecoded(result: Owned): PyStr | null {
  if (!result || isStr(result)) return cast<PyStr | null>(result);
  raise(TypeError, `decoder should return a string result, not '${typeName(result)}'`);
  release(result);
  return null;
}

/** Notes the endings in the text up to `end`, and gives that part, translated if need be. */
function scanEndings(self: PyNewlineDecoder, text: PyStr, end: i32): PyStr | null {
  let found = findOne(text, 0, end, char("\r"));
  const result: StringBuilder | null = found >= 0 && self.translates ? newBuilder() : null;
  let start = 0;
  while (true) {
    const stop = found < 0 ? end : found;
    if (!(self.seen & Ending.LineFeed) && findOne(text, start, stop, char("\n")) >= 0) self.seen |= Ending.LineFeed;
    if (found < 0) return result ? result.addSlice(text, start, end).finish() : substring(text, 0, end);
    if (result) result.addSlice(text, start, found).addCharacter(char("\n"));
    const isPair = hasLineFeedAt(text, found + 1, end);
    self.seen |= isPair ? Ending.ReturnLineFeed : Ending.Return;
    start = found + 1 + <i32>isPair;
    found = findOne(text, start, end, char("\r"));
  }
}

export function decodeNewlines(self: PyNewlineDecoder, piece: PyStr, isFinal: bool): PyStr | null {
  if (!piece.length && !isFinal) return "";
  using text = self.holdsReturn ? concatenateStrings("\r", piece) : retain(piece);
  if (!text) return null;
  self.holdsReturn = !isFinal && text.at(text.length - 1) == char("\r");
  return scanEndings(self, text, text.length - <i32>self.holdsReturn);
}

/** Decode a piece of input. */
@method
@keywords
function decode(self: PyNewlineDecoder, input: Value, final: bool = false): Deferred {
  if (!checkInitialized(self)) return 0;
  const inner: Value = self.decoder;
  const result = wait(inner == None ? retain(input) : startCallStream(inner, "decode", input, boolValue(final)));
  using text = checkDecoded(result);
  return text ? valueOf(decodeNewlines(self, text, final)) : 0;
}

/** A decoder's `getstate()`, checked to be a pair. */
export function decoderStateOf(decoder: Value): PyTuple | null {
  using state = callStream(decoder, "getstate");
  if (!state) return null;
  if (!isTuple(state) || cast<PyTuple>(state).length != 2) return raise(TypeError, "illegal decoder state");
  return retain(cast<PyTuple>(state));
}

/** Return the input that is not yet decoded, and flags. */
@method
function getstate(self: PyNewlineDecoder): PyTuple | null {
  if (!checkInitialized(self)) return null;
  if (self.decoder == None) return pairOf(valueOf(newBytes(0)), tagInt(<i64>self.holdsReturn));
  using state = decoderStateOf(self.decoder);
  if (!state) return null;
  const flags = toInt64(state.items[1]);
  return errorOccurred() ? null : pairOf(retain(state.items[0]), newInt((flags << 1) | (<i64>self.holdsReturn)));
}

/** Go back to a state that `getstate` gave. */
@method
function setstate(self: PyNewlineDecoder, state: Value): Owned {
  if (!checkInitialized(self)) return 0;
  if (!isTuple(state)) return raise(TypeError, "state argument must be a tuple");
  const pair = cast<PyTuple>(state);
  if (pair.length != 2) return raise(TypeError, "setstate(): illegal state argument");
  const flags = toInt64(pair.items[1]);
  if (errorOccurred()) return 0;
  self.holdsReturn = (flags & 1) != 0;
  if (self.decoder == None) return None;
  using inner = pairOf(retain(pair.items[0]), newInt(flags >>> 1));
  return inner ? callStream(self.decoder, "setstate", inner.value) : 0;
}

/** Forget all input. */
@method
function reset(self: PyNewlineDecoder): Owned {
  if (!checkInitialized(self)) return 0;
  self.seen = 0;
  self.holdsReturn = false;
  return self.decoder == None ? None : callStream(self.decoder, "reset");
}

/** The line endings seen so far: None, one string, or a tuple of them. */
@getter("newlines")
export function seenNewlines(self: PyNewlineDecoder): Owned {
  if (!checkInitialized(self)) return 0;
  using kinds = newTuple(popcnt(self.seen));
  if (!kinds) return 0;
  let count = 0;
  if (self.seen & Ending.Return) kinds.items[count++] = retain("\r".value);
  if (self.seen & Ending.LineFeed) kinds.items[count++] = retain("\n".value);
  if (self.seen & Ending.ReturnLineFeed) kinds.items[count++] = retain("\r\n".value);
  return retain(count > 1 ? kinds.value : count ? kinds.items[0] : None);
}
