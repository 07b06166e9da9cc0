// Writing text. Short pieces gather in `pending`, and go to the buffer a chunk at a time.

import { NativeCodec } from "../../codecs/registry";
import { encodeAscii, encodeLatin1, encodeUtf8 } from "../../codecs/utf8";
import { spendFuel } from "../../eval/fuel";
import { copyBytes } from "../../heap/bytes";
import { Owned, retain } from "../../heap/references";
import { knownClosedness } from "./base";
import { raiseWouldBlock } from "./buffered-write";
import { fileIoType, PyFileIo, writeToFile } from "./file";
import { raiseLayerNotReady } from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { findEitherCharacter, NewlineMode, withWrittenNewlines } from "./newlines";
import { callStream, isNativeStream, startCallStream } from "./support";
import { checkTextOpen, forgetDecodedText, PyTextWrapper } from "./text";
import { succeeded } from "../../object/attributes";
import { wait } from "../../object/continuation";
import { char, Deferred, Status, statusResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { cast, None, tagInt, typeName, untagInt, valueOf } from "../../object/value";
import { newByteArray, PyByteArray, resizeGrowable } from "../../types/bytes/bytearray";
import { bytesFrom, isBytes, PyBytes } from "../../types/bytes/bytes";
import { TypeError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

/** Gives bytes to the stream below. A raw file may take only a part, so it is given the rest. */
function startPassDown(self: PyTextWrapper, bytes: PyBytes): Deferred {
  if (!self.isReady) return raiseLayerNotReady(self);
  if (!isNativeStream(self.inner, fileIoType, "write")) return startCallStream(self.inner, "write", bytes.value);
  for (let written = 0; written < bytes.length;) {
    const count = writeToFile(cast<PyFileIo>(self.inner), bytes.data + written, bytes.length - written);
    if (count == None) return raiseWouldBlock(written);
    if (!count || !spendFuel(1)) return 0;
    written += <i32>untagInt(count);
  }
  return None;
}

/** Passes pending output to the buffer. Gives None. */
export function startPassPending(self: PyTextWrapper): Deferred {
  const pending: PyByteArray = changetype<PyByteArray>(self.pending);
  if (!self.pending || !pending.length) return None;
  using bytes = bytesFrom(pending.data, pending.length);
  if (!bytes) return 0;
  pending.length = 0;
  const result = wait(startPassDown(self, bytes));
  return statusResult(succeeded(result));
}

function addPending(self: PyTextWrapper, data: usize, size: i32): Status {
  if (!self.pending) self.pending = newByteArray(0);
  const pending = self.pending;
  if (!pending) return false;
  const start = pending.length;
  if (size <= pending.capacity - start) pending.length += size;
  else if (!resizeGrowable(pending, <i64>start + size)) return false;
  copyBytes(pending.data + start, data, size);
  return true;
}

@inline
function pendingSize(self: PyTextWrapper): i32 {
  const pending = self.pending;
  return pending ? pending.length : 0;
}

function startEncodeText(self: PyTextWrapper, original: PyStr): Deferred {
  using text = withWrittenNewlines(original, self.newline);
  if (!text) return 0;
  using errors: PyStr = retain(self.errors);
  if (self.codec == NativeCodec.Utf8) return valueOf(encodeUtf8(text, errors));
  if (self.codec == NativeCodec.Ascii) return valueOf(encodeAscii(text, errors));
  if (self.codec == NativeCodec.Latin1) return valueOf(encodeLatin1(text, errors));
  using bytes = wait(startCallStream(self.encoder, "encode", text.value));
  if (!bytes || isBytes(bytes)) return bytes;
  return raise(TypeError, `encoder should return a bytes object, not '${typeName(bytes)}'`);
}

function endsLine(text: PyStr): bool {
  return findEitherCharacter(text, 0, text.length, char("\n"), char("\r")) >= 0;
}

function startWriteSlowly(self: PyTextWrapper, text: PyStr): Deferred {
  if (!checkTextOpen(self)) return 0;
  if (!self.canWrite) return raiseUnsupportedOperation("not writable");
  using encoded = wait(startEncodeText(self, text));
  if (!encoded) return 0;
  const bytes = cast<PyBytes>(encoded);
  const mustFlush: bool = self.isEager || (self.lineBuffering && endsLine(text));
  let result: Owned = None;
  if (bytes.length >= self.chunkSize) {
    while (result && pendingSize(self)) {
      result = wait(startPassPending(self));
    }
    if (result) result = wait(startPassDown(self, bytes));
  } else {
    if (!addPending(self, bytes.data, bytes.length)) return 0;
    if (mustFlush || self.writeThrough || pendingSize(self) >= self.chunkSize) result = wait(startPassPending(self));
  }
  if (!succeeded(result)) return 0;
  if (mustFlush) {
    result = wait(self.isReady ? startCallStream(self.inner, "flush") : raiseLayerNotReady(self));
    if (!succeeded(result)) return 0;
  }
  if (self.isReading) {
    self.isReading = false;
    // A stream that cannot seek reads and writes in different places, so what was read ahead is still good.
    if (self.canSeek) forgetDecodedText(self);
    if (self.decoder && !succeeded(callStream(self.decoder, "reset"))) return 0;
  }
  return tagInt(text.length);
}

/** Write a string, and return its length. */
@method("write")
export function startWriteText(self: PyTextWrapper, text: PyStr): Deferred {
  const isVerbatim = text.isAscii && self.codec != NativeCodec.Other && self.newline < NewlineMode.Return;
  const canWait = !(self.isEager || self.writeThrough || self.isReading || (self.lineBuffering && endsLine(text)));
  const fits = self.canWrite && text.length < self.chunkSize - pendingSize(self);
  if (!isVerbatim || !canWait || !fits || knownClosedness(self.value)) return startWriteSlowly(self, text);
  return addPending(self, text.data, text.length) ? tagInt(text.length) : 0;
}

/** Write out whatever is held back. */
@method
function flush(self: PyTextWrapper): Deferred {
  if (!checkTextOpen(self)) return 0;
  self.canTell = self.canSeek;
  const passed = wait(startPassPending(self));
  if (!passed) return 0;
  return self.isReady ? startCallStream(self.inner, "flush") : raiseLayerNotReady(self);
}
