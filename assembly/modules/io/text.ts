// The text layer: its state and its configuration.

import { checkCodecName, NativeCodec, nativeCodecOf, startLookupTextCodec } from "../../codecs/registry";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { textIoBaseType } from "./abstract";
import { isStreamClosed, raiseClosedStream } from "./base";
import { newNativeDecoder } from "./decoder";
import { attachLayer, callInner, describeStreamAttribute, PyLayer, raiseLayerNotReady, unlistWriter } from "./layer";
import { raiseUnsupportedOperation } from "./module";
import { NewlineMode, newlineModeOf, newNewlineDecoder } from "./newlines";
import { askStream, callStream, withinLimit } from "./support";
import { getOptionalAttribute, succeeded } from "../../object/attributes";
import { callMethod } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toIndexOr, toInt64 } from "../../object/conversions";
import { defineType, showRepr, Status, Truth } from "../../object/declarations";
import { clearError, errorOccurred, raise } from "../../object/errors";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { ABSENT, cast, MISSING, None, tagInt, typeName, valueOf } from "../../object/value";
import { PyByteArray } from "../../types/bytes/bytearray";
import { PyBytes } from "../../types/bytes/bytes";
import { AttributeError, LookupError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newBuilder } from "../../types/str/builder";
import { equalStrings, isStr, PyStr } from "../../types/str/string";

const DEFAULT_CHUNK_SIZE = 8192;

@unmanaged
export class PyTextWrapper extends PyLayer {
  @member
  encoding: Own<PyStr>;
  errors: Own<PyStr>;
  /** 0 if the stream is not read. */
  decoder: Owned;
  /** 0 if the stream is not written, or if its codec is native. */
  encoder: Owned;
  /** Encoded output that the buffer has yet to be given. */
  pending: Own<PyByteArray | null>;
  /** The last chunk of input, of which `decodedUsed` characters have been read. */
  decoded: Own<PyStr | null>;
  /** The bytes that give `decoded` when the decoder starts with `snapshotFlags`. They are what `tell` works from. */
  snapshot: Own<PyBytes | null>;
  snapshotFlags: i32;
  decodedUsed: i32;
  chunkSize: i32;
  codec: NativeCodec;
  newline: NewlineMode;
  @member
  lineBuffering: bool;
  @member
  writeThrough: bool;
  canWrite: bool;
  canSeek: bool;
  canReadOnce: bool;
  /** Iteration turns this off, and saves the snapshots. */
  canTell: bool;
  /** The decoder has been used since the last write. */
  isReading: bool;

  @inline
  get unread(): i32 {
    const decoded = this.decoded;
    return decoded ? decoded.length - this.decodedUsed : 0;
  }

  clearContents(): void {
    unlistWriter(this);
    this.isReady = false;
  }
}

/** A text stream over a binary one. It encodes, decodes, and translates line endings. */
export const textWrapperType = defineType<PyTextWrapper>("_io.TextIOWrapper", TypeFlag.Base, textIoBaseType);

export function checkTextOpen(self: PyTextWrapper): Status {
  if (!self.isReady) return raiseLayerNotReady(self);
  const isClosed = isStreamClosed(self.type == textWrapperType ? self.inner : self.value);
  if (isClosed > 0) return raiseClosedStream();
  if (!isClosed && !self.isReady) return raiseLayerNotReady(self);
  return !isClosed;
}

/** Replaces the decoded input, and consumes the text. */
export function setDecodedText(self: PyTextWrapper, text: PyStr | null): void {
  release(self.decoded);
  self.decoded = text;
  self.decodedUsed = 0;
}

/** Replaces the snapshot, and consumes the bytes. */
export function setTextSnapshot(self: PyTextWrapper, input: PyBytes | null, flags: i32): void {
  release(self.snapshot);
  self.snapshot = input;
  self.snapshotFlags = flags;
}

export function forgetDecodedText(self: PyTextWrapper): void {
  setDecodedText(self, null);
  setTextSnapshot(self, null, 0);
}

/** Tells the encoder whether it is at the start of the stream, where it may owe a byte order mark. */
export function positionEncoder(self: PyTextWrapper, isAtStart: bool): Status {
  if (!self.encoder) return true;
  return succeeded(isAtStart ? callStream(self.encoder, "reset") : callStream(self.encoder, "setstate", tagInt(0)));
}

function makeDecoder(info: Value, codec: NativeCodec, errors: PyStr, newline: NewlineMode): Owned {
  using plain = info ? callMethod(info, "incrementaldecoder", errors.value) : valueOf(newNativeDecoder(codec, errors));
  if (!plain || newline > NewlineMode.Universal) return plain;
  return valueOf(newNewlineDecoder(plain, newline == NewlineMode.Translated));
}

/** Changes nothing unless the codec can be had. */
function chooseCodec(self: PyTextWrapper, buffer: Value, name: PyStr, errors: PyStr, newline: NewlineMode): Status {
  if (!checkCodecName(name) || !checkCodecName(errors)) return false;
  const encoding = equalStrings(name, "locale") ? "utf-8" : name;
  let codec = nativeCodecOf(encoding);
  if (codec != NativeCodec.Utf8 && codec != NativeCodec.Ascii && codec != NativeCodec.Latin1) codec = NativeCodec.Other;
  using info: Value = codec == NativeCodec.Other ? settle(startLookupTextCodec(encoding, "")) : 0;
  const canRead = errorOccurred() ? -1 : askStream(buffer, "readable");
  using decoder: Value = canRead > 0 ? makeDecoder(info, codec, errors, newline) : 0;
  const canWrite = errorOccurred() ? -1 : askStream(buffer, "writable");
  using encoder: Value = canWrite > 0 && info ? callMethod(info, "incrementalencoder", errors.value) : 0;
  if (errorOccurred()) return false;
  retain(encoding);
  retain(errors);
  release(self.encoding);
  release(self.errors);
  release(self.decoder);
  release(self.encoder);
  self.encoding = encoding;
  self.errors = errors;
  self.decoder = retain(decoder);
  self.encoder = retain(encoder);
  self.codec = codec;
  self.newline = newline;
  self.canWrite = canWrite > 0;
  return true;
}

function resumeEncoder(self: PyTextWrapper): Status {
  if (!self.canSeek || !self.encoder) return true;
  using position = callInner(self, "tell");
  return position != 0 && (position == tagInt(0) || positionEncoder(self, false));
}

function checkNewline(newline: PyStr | null): Status {
  if (newlineModeOf(newline) == NewlineMode.Invalid) return raise(ValueError, `illegal newline value: ${newline!}`);
  return true;
}

@slot(Slot.Initialize)
@keywords
export function initializeTextWrapper(
  self: PyTextWrapper,
  buffer: Value,
  encoding: PyStr | null = null,
  errors: PyStr | null = null,
  newline: PyStr | null = null,
  lineBuffering: bool = false,
  writeThrough: bool = false,
): Status {
  self.isReady = self.isDetached = false;
  if (!checkNewline(newline)) return false;
  const mode = newlineModeOf(newline);
  if (!chooseCodec(self, buffer, encoding ? encoding : "utf-8", errors ? errors : "strict", mode)) return false;
  const canSeek = askStream(buffer, "seekable");
  using readOnce: Value = canSeek < 0 ? 0 : getOptionalAttribute(buffer, "read1");
  if (!readOnce) return false;
  forgetDecodedText(self);
  release(self.pending);
  self.pending = null;
  self.chunkSize = DEFAULT_CHUNK_SIZE;
  self.lineBuffering = lineBuffering;
  self.writeThrough = writeThrough;
  self.canSeek = self.canTell = canSeek > 0;
  self.canReadOnce = readOnce != ABSENT;
  attachLayer(self, buffer, self.canWrite);
  if (!resumeEncoder(self)) self.isReady = false;
  return self.isReady;
}

function toSetting(value: Value, current: bool): Truth {
  const number = value == None ? <i64>current : toInt64(value);
  return errorOccurred() ? -1 : <i32>(number != 0);
}

/** Flush the stream and change its settings. The codec and the line endings are fixed once it has been read. */
@method
@keywordOnly("encoding")
@signature("*, encoding=None, errors=None, newline=None, line_buffering=None, write_through=None")
function reconfigure(
  self: PyTextWrapper,
  encoding: PyStr | null = null,
  errors: PyStr | null = null,
  newline: Value = MISSING,
  lineBuffering: Value = None,
  writeThrough: Value = None,
): Status {
  if (newline && newline != None && !isStr(newline)) {
    return raise(TypeError, `reconfigure() argument 'newline' must be str or None, not ${typeName(newline)}`);
  }
  if (encoding && encoding.isAscii && !checkCodecName(encoding)) {
    clearError();
    return raise(LookupError, `unknown encoding: ${showRepr(encoding.value)}`);
  }
  const changesCodec = encoding != null || errors != null || newline != 0;
  if (changesCodec && self.decoded) {
    return raiseUnsupportedOperation(
      "It is not possible to set the encoding or newline of stream after the first read",
    );
  }
  const ending = cast<PyStr | null>(newline == None ? 0 : newline);
  const byLine = checkNewline(ending) ? toSetting(lineBuffering, self.lineBuffering) : -1;
  const atOnce = byLine < 0 ? -1 : toSetting(writeThrough, self.writeThrough);
  if (atOnce < 0 || !succeeded(callStream(self.value, "flush"))) return false;
  if (!self.isReady) return raiseLayerNotReady(self);
  if (changesCodec) {
    using buffer: Value = retain(self.inner);
    using name: PyStr = retain(encoding ? encoding! : self.encoding);
    using handler: PyStr = retain(errors ? errors! : encoding ? "strict" : self.errors);
    const mode = newline ? newlineModeOf(ending) : self.newline;
    if (!chooseCodec(self, buffer, name, handler, mode) || !resumeEncoder(self)) return false;
  }
  self.lineBuffering = byLine > 0;
  self.writeThrough = atOnce > 0;
  return true;
}

function checkSetUp(self: PyTextWrapper): Status {
  if (!self.isReady && !self.isDetached) return raiseLayerNotReady(self);
  return true;
}

@getter("errors")
function errorHandler(self: PyTextWrapper): Value {
  return checkSetUp(self) ? self.errors.value : 0;
}

/** The line endings seen so far: None, one string, or a tuple of them. */
@getter
function newlines(self: PyTextWrapper): Owned {
  if (!checkSetUp(self)) return 0;
  using decoder: Value = retain(self.decoder);
  const seen = decoder ? getOptionalAttribute(decoder, "newlines") : ABSENT;
  return seen == ABSENT ? None : seen;
}

@getter("_CHUNK_SIZE")
function getChunkSize(self: PyTextWrapper): Owned {
  return self.isReady ? tagInt(self.chunkSize) : raiseLayerNotReady(self);
}

@setter("_CHUNK_SIZE")
function setChunkSize(self: PyTextWrapper, value: Value): Status {
  if (!self.isReady) return raiseLayerNotReady(self);
  if (!value) return raise(AttributeError, "cannot delete attribute");
  const size = toIndexOr(value, ValueError);
  if (errorOccurred()) return false;
  if (size <= 0) return raise(ValueError, "a strictly positive integer is required");
  self.chunkSize = withinLimit(i32.MAX_VALUE, size);
  return true;
}

@slot(Slot.Repr)
function repr(self: PyTextWrapper): PyStr | null {
  if (!checkSetUp(self)) return null;
  const text = newBuilder().add("<").add(self.type.fullName);
  describeStreamAttribute(text, self.value, "name");
  describeStreamAttribute(text, self.value, "mode");
  using encoding: Value = retain(self.encoding.value);
  return text.add(" encoding=").addRepr(encoding).add(">").finish();
}
