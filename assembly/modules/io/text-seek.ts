// Positions in text. A position is a cookie: an int that says how to bring the decoder back to where it was. Where the
// decoder has nothing to remember, it is just the offset in bytes.

import { NativeCodec } from "../../codecs/registry";
import { spendFuel } from "../../eval/fuel";
import { free } from "../../heap/allocator";
import { zeroWords } from "../../heap/bytes";
import { Owned, release, retain, Value } from "../../heap/references";
import { callInner, raiseLayerNotReady } from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { callStream, finishCleanUp, Whence } from "./support";
import { startDecodeText, textDecoderState } from "./text-read";
import { startPassPending } from "./text-write";
import {
  checkTextOpen,
  forgetDecodedText,
  positionEncoder,
  PyTextWrapper,
  setDecodedText,
  setTextSnapshot,
} from "./text";
import { succeeded } from "../../object/attributes";
import { call } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toInt64 } from "../../object/conversions";
import { showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise, takeError } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { compare, equals } from "../../object/operators";
import { Slot } from "../../object/slots";
import { cast, None, tagInt, typeName, untagInt, valueOf } from "../../object/value";
import { bytesFrom, isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { OSError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { intFromBytes, intToBytes } from "../../types/int/bytes";
import { intType, newInt } from "../../types/int/int";
import { equalStrings, PyStr } from "../../types/str/string";
import { pairOf } from "../../types/tuple/tuple";

const COOKIE_SIZE = 21;

//  0 start | 8 flags | 12 bytesToFeed | 16 charactersToSkip | 20 needsEnd
/** Its bytes are the int's, least significant first. */
@unmanaged
class Cookie {
  /** An offset at which the decoder holds no bytes, and has `flags`. */
  start: i64;
  flags: i32;
  bytesToFeed: i32;
  charactersToSkip: i32;
  /** The decoder gives those characters only once it is told that the input has ended. */
  needsEnd: bool;

  dispose(): void {
    free(changetype<usize>(this));
  }
}

function newCookie(): Cookie | null {
  const address = allocateBytes(offsetof<Cookie>() + 8);
  if (address) zeroWords(address, offsetof<Cookie>());
  return changetype<Cookie | null>(address);
}

function restartDecoder(self: PyTextWrapper, cookie: Cookie): Status {
  if (!self.decoder) return true;
  self.isReading = true;
  // At the start, a decoder such as UTF-16's has to look for a byte order mark again.
  if (!cookie.start && !cookie.flags) return succeeded(callStream(self.decoder, "reset"));
  using state = pairOf(valueOf(newBytes(0)), tagInt(cookie.flags));
  return state != null && succeeded(callStream(self.decoder, "setstate", valueOf(state)));
}

/** Gives the decoder some bytes. Returns the number of characters that came out, or -1. */
function feed(self: PyTextWrapper, data: usize, size: i32, isFinal: bool = false): i32 {
  using input = spendFuel(1) ? bytesFrom(data, size) : null;
  using text: Value = input ? settle(startDecodeText(self, input.value, isFinal)) : 0;
  return text ? cast<PyStr>(text).length : -1;
}

/**
 * Moves the cookie's start up over bytes that gave `characters`, if the decoder holds none of them back. Returns how
 * many it does hold, or -1.
 */
function advanceIfClean(self: PyTextWrapper, cookie: Cookie, size: i32, characters: i32): i32 {
  using state = textDecoderState(self);
  if (!state) return -1;
  const held = cast<PyBytes>(state.items[0]).length;
  if (held) return held;
  cookie.start += size;
  cookie.flags = <i32>untagInt(state.items[1]);
  cookie.charactersToSkip -= characters;
  return 0;
}

/** Moves the cookie to a clean point a little before the position, from a guess. Returns how far, or -1. */
function leapTowards(self: PyTextWrapper, cookie: Cookie, input: PyBytes, guess: i32): i32 {
  for (let step = 1; guess > 0;) {
    const characters = restartDecoder(self, cookie) ? feed(self, input.data, guess) : -1;
    if (characters < 0) return -1;
    if (characters > cookie.charactersToSkip) {
      guess -= step;
      step <<= 1;
      continue;
    }
    const held = advanceIfClean(self, cookie, guess, characters);
    if (held <= 0) return held ? -1 : guess;
    guess -= held;
    step = 1;
  }
  return restartDecoder(self, cookie) ? 0 : -1;
}

/** Decodes byte by byte up to the position, keeping the cookie at the last clean point. */
function creepTowards(self: PyTextWrapper, cookie: Cookie, input: PyBytes, offset: i32): Status {
  let characters = 0;
  for (; characters < cookie.charactersToSkip; offset++) {
    cookie.needsEnd = offset == input.length;
    const size = <i32>!cookie.needsEnd;
    const count = feed(self, input.data + offset, size, cookie.needsEnd);
    if (count < 0) return false;
    characters += count;
    cookie.bytesToFeed += size;
    if (cookie.needsEnd && characters < cookie.charactersToSkip) {
      return raise(OSError, "can't reconstruct logical file position");
    }
    if (cookie.needsEnd || characters > cookie.charactersToSkip) break;
    const held = advanceIfClean(self, cookie, cookie.bytesToFeed, characters);
    if (held < 0) return false;
    if (!held) cookie.bytesToFeed = characters = 0;
  }
  return true;
}

function locate(self: PyTextWrapper, cookie: Cookie, input: PyBytes, decoded: PyStr): Status {
  const isByteForByte = self.codec != NativeCodec.Other && decoded.isAscii && decoded.length == input.length;
  if (isByteForByte && !cookie.flags && equalStrings(self.errors, "strict")) {
    cookie.start += cookie.charactersToSkip;
    cookie.charactersToSkip = 0;
    return true;
  }
  using saved = textDecoderState(self);
  if (!saved) return false;
  const guess = (<i64>cookie.charactersToSkip * input.length) / decoded.length;
  const offset = leapTowards(self, cookie, input, <i32>guess);
  if (offset >= 0) creepTowards(self, cookie, input, offset);
  const error = takeError();
  if (self.decoder) release(callStream(self.decoder, "setstate", saved.value));
  return finishCleanUp(error);
}

function checkSeekable(self: PyTextWrapper): Status {
  if (!checkTextOpen(self)) return false;
  if (!self.canSeek) return raiseUnsupportedOperation("underlying stream is not seekable");
  return true;
}

/** Return the current position, as a number that only `seek` understands. */
@method
function tell(self: PyTextWrapper): Owned {
  if (!checkSeekable(self)) return 0;
  if (!self.canTell) return raise(OSError, "telling position disabled by next() call");
  if (!settle(startPassPending(self)) || !succeeded(callStream(self.value, "flush"))) return 0;
  using position = callInner(self, "tell");
  using input: PyBytes | null = retain(self.snapshot);
  using decoded: PyStr | null = retain(self.decoded);
  if (!position || !self.decoder || !input) return position;
  using cookie = newCookie();
  if (!cookie) return 0;
  cookie.flags = self.snapshotFlags;
  cookie.charactersToSkip = self.decodedUsed;
  cookie.start = toInt64(position) - input.length;
  if (errorOccurred() || (decoded && cookie.charactersToSkip && !locate(self, cookie, input, decoded))) return 0;
  return intFromBytes(changetype<usize>(cookie), COOKIE_SIZE, true, false);
}

function seekEnd(self: PyTextWrapper): Owned {
  if (!succeeded(callStream(self.value, "flush"))) return 0;
  forgetDecodedText(self);
  if (self.decoder && !succeeded(callStream(self.decoder, "reset"))) return 0;
  using position = callInner(self, "seek", tagInt(0), tagInt(Whence.End));
  if (!position || !positionEncoder(self, position == tagInt(0))) return 0;
  return position;
}

/** Decodes again the characters between a cookie's start and its position. */
function replay(self: PyTextWrapper, cookie: Cookie): Status {
  using input: Value = cookie.charactersToSkip
    ? callInner(self, "read", tagInt(cookie.bytesToFeed))
    : valueOf(newBytes(0));
  if (!input) return false;
  if (!isBytes(input)) {
    return raise(TypeError, `underlying read() should have returned a bytes object, not '${typeName(input)}'`);
  }
  setTextSnapshot(self, retain(cast<PyBytes>(input)), cookie.flags);
  if (!cookie.charactersToSkip) return true;
  setDecodedText(self, cast<PyStr | null>(settle(startDecodeText(self, input, cookie.needsEnd))));
  if (!self.decoded) return false;
  if (<u32>cookie.charactersToSkip > <u32>self.unread) return raise(OSError, "can't restore logical file position");
  self.decodedUsed = cookie.charactersToSkip;
  return true;
}

function seekCookie(self: PyTextWrapper, position: Value): Status {
  const isNegative = compare(position, tagInt(0), Slot.Less);
  if (isNegative > 0) return raise(ValueError, `negative seek position ${showRepr(position)}`);
  if (isNegative || !succeeded(callStream(self.value, "flush"))) return false;
  using number = call(intType.value, position);
  using cookie = number ? newCookie() : null;
  if (!cookie || !intToBytes(number, changetype<usize>(cookie), COOKIE_SIZE, true, false)) return false;
  using start = newInt(cookie.start);
  if (!start || !succeeded(callInner(self, "seek", start))) return false;
  forgetDecodedText(self);
  return restartDecoder(self, cookie) && replay(self, cookie) && positionEncoder(self, !cookie.start && !cookie.flags);
}

/** Move to a position that `tell` gave, or with an offset of 0 stay or go to the end. Return the new position. */
@method
function seek(self: PyTextWrapper, cookie: Value, whence: i32 = 0): Owned {
  if (!checkSeekable(self)) return 0;
  if (<u32>whence > 2) return raise(ValueError, `invalid whence (${whence}, should be 0, 1 or 2)`);
  const isAllowed = whence == Whence.Start ? 1 : equals(cookie, tagInt(0));
  if (isAllowed < 0) return 0;
  if (!isAllowed)
    return raiseUnsupportedOperation(`can't do nonzero ${whence == Whence.End ? "end" : "cur"}-relative seeks`);
  if (whence == Whence.End) return seekEnd(self);
  using position: Value = whence == Whence.Start ? retain(cookie) : callStream(self.value, "tell");
  if (!position || !seekCookie(self, position)) return 0;
  return position;
}

/** Change the stream's size in bytes, by default to the current position, and return it. */
@method
function truncate(self: PyTextWrapper, pos: Value = None): Owned {
  if (!self.isReady) return raiseLayerNotReady(self);
  return succeeded(callStream(self.value, "flush")) ? callInner(self, "truncate", pos) : 0;
}
