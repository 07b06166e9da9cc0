// What the streams that wrap another stream share: the buffered ones and the text wrapper.

import { Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { isStreamClosed, PyStream } from "./base";
import { bufferedRandomType, bufferedReaderType, bufferedWriterType } from "./buffered";
import { callStream, finishCleanUp } from "./support";
import { textWrapperType } from "./text";
import { getAttribute, getOptionalAttribute, succeeded } from "../../object/attributes";
import { Raised, Status } from "../../object/declarations";
import { clearError, errorOccurred, raise, reportUnraisable, swallowError, takeError } from "../../object/errors";
import { enterRepr, leaveRepr } from "../../object/protocols";
import { isInstance } from "../../object/type";
import { ABSENT, typeName } from "../../object/value";
import { RuntimeError, ValueError } from "../../types/exceptions/hierarchy";
import { listAppend, newList } from "../../types/list/list";
import { StringBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";

@unmanaged
export class PyLayer extends PyStream {
  @member("raw", bufferedReaderType, bufferedWriterType, bufferedRandomType)
  @member("buffer", textWrapperType)
  inner: Owned;
  /** Its neighbours among the layers that can hold output back. They are not owned. */
  older: PyLayer | null;
  newer: PyLayer | null;
  isReady: bool;
  isDetached: bool;
  /** It flushes after every write, as standard error does. */
  isEager: bool;
  @mutableMember("_finalizing", bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
  isFinalizing: bool;
}

@unmanaged
class Writers {
  newest: PyLayer | null;
}

const writers = staticData<Writers>();

export function unlistWriter(layer: PyLayer): void {
  const older = layer.older;
  const newer = layer.newer;
  if (older) older.newer = newer;
  if (newer) newer.older = older;
  else if (writers.newest == layer) writers.newest = older;
  layer.older = layer.newer = null;
}

export function attachLayer(layer: PyLayer, inner: Value, isWriter: bool): void {
  retain(inner);
  release(layer.inner);
  layer.inner = inner;
  layer.isReady = true;
  layer.isDetached = false;
  unlistWriter(layer);
  if (!isWriter) return;
  const older = writers.newest;
  if (older) older.newer = layer;
  layer.older = older;
  writers.newest = layer;
}

/** For the exit: flushes every stream that is still open. A layer is newer than those under it, so it goes first. */
export function flushOpenStreams(): void {
  using layers = newList();
  for (let layer = writers.newest; layers && layer; layer = layer.older) listAppend(layers, layer.value);
  clearError();
  for (let index = 0; layers && index < layers.length; index++) {
    const layer = layers.items[index];
    if (isStreamClosed(layer)) clearError();
    else if (!succeeded(callStream(layer, "flush"))) reportUnraisable("Exception ignored while flushing", layer);
  }
}

export function raiseLayerNotReady(layer: PyLayer): Raised {
  if (!layer.isDetached) return raise(ValueError, "I/O operation on uninitialized object");
  const isText = isInstance(layer.value, textWrapperType);
  return raise(ValueError, isText ? "underlying buffer has been detached" : "raw stream has been detached");
}

export function callInner(layer: PyLayer, name: PyStr, first: Value = 0, second: Value = 0): Owned {
  return layer.isReady ? callStream(layer.inner, name, first, second) : raiseLayerNotReady(layer);
}

function innerAttribute(layer: PyLayer, name: PyStr): Owned {
  if (!layer.isReady) return raiseLayerNotReady(layer);
  using inner: Value = retain(layer.inner);
  return getAttribute(inner, name);
}

@getter(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function closed(self: PyLayer): Owned {
  return innerAttribute(self, "closed");
}

@getter(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function name(self: PyLayer): Owned {
  return innerAttribute(self, "name");
}

@getter(bufferedReaderType, bufferedWriterType, bufferedRandomType)
function mode(self: PyLayer): Owned {
  return innerAttribute(self, "mode");
}

/** Return the file descriptor under the stream. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function fileno(self: PyLayer): Owned {
  return callInner(self, "fileno");
}

/** Return whether the stream is a terminal. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function isatty(self: PyLayer): Owned {
  return callInner(self, "isatty");
}

/** Return whether the stream can change its position. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function seekable(self: PyLayer): Owned {
  return callInner(self, "seekable");
}

/** Return whether the stream can be read. */
@method(bufferedReaderType, bufferedRandomType, textWrapperType)
function readable(self: PyLayer): Owned {
  return callInner(self, "readable");
}

/** Return whether the stream can be written. */
@method(bufferedWriterType, bufferedRandomType, textWrapperType)
function writable(self: PyLayer): Owned {
  return callInner(self, "writable");
}

@method("_dealloc_warn", bufferedReaderType, bufferedWriterType, bufferedRandomType)
function warnOfUnclosed(self: PyLayer, source: Value): void {
  if (!succeeded(callInner(self, "_dealloc_warn", source))) clearError();
}

/** Flush the stream, separate it from the one under it, and return that. */
@method(bufferedReaderType, bufferedWriterType, bufferedRandomType, textWrapperType)
function detach(self: PyLayer): Owned {
  if (self.isReady && !succeeded(callStream(self.value, "flush"))) return 0;
  if (!self.isReady) return raiseLayerNotReady(self);
  const inner = self.inner;
  self.inner = 0;
  self.isReady = false;
  self.isDetached = true;
  unlistWriter(self);
  return inner;
}

/** Flush the stream, and close the one under it even if that fails. */
@method("close", textWrapperType)
export function closeLayer(self: PyLayer): Status {
  if (!self.isReady) return raiseLayerNotReady(self);
  const isClosed = isStreamClosed(self.inner);
  if (isClosed || !self.isReady) return isClosed >= 0;
  if (self.isFinalizing) warnOfUnclosed(self, self.value);
  release(callStream(self.value, "flush"));
  const error = takeError();
  release(callInner(self, "close"));
  unlistWriter(self);
  return finishCleanUp(error);
}

/** Adds ` name=value` to a stream's repr, if it has that attribute. Gives whether it has. */
export function describeStreamAttribute(text: StringBuilder, stream: Value, name: PyStr): bool {
  if (errorOccurred()) return false;
  using value = getOptionalAttribute(stream, name);
  // A detached stream raises ValueError.
  if (value == ABSENT || (!value && swallowError(ValueError))) return false;
  const isFirst = value ? enterRepr(stream) : -1;
  if (!isFirst) raise(RuntimeError, `reentrant call inside ${typeName(stream)}.__repr__`);
  if (isFirst <= 0) text.fail();
  else {
    text.add(" ").add(name).add("=").addRepr(value);
    leaveRepr(stream);
  }
  return true;
}
