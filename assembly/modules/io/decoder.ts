// An incremental decoder for UTF-8, ASCII and Latin-1, so that streams in those import nothing.

import { codecProgress } from "../../codecs/recovery";
import { NativeCodec } from "../../codecs/registry";
import { decodeAscii, decodeUtf8 } from "../../codecs/utf8";
import { copyBytes } from "../../heap/bytes";
import { Own, release, retain, Value } from "../../heap/references";
import { defineType, Status } from "../../object/declarations";
import { newInstance } from "../../object/memory";
import { None, PyObject, tagInt, valueOf } from "../../object/value";
import { acquireBytes, ByteView } from "../../types/bytes/buffer";
import { bytesFrom, bytesType, newBytes, PyBytes } from "../../types/bytes/bytes";
import { PyStr, stringFromLatin1 } from "../../types/str/string";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

@unmanaged
export class PyNativeDecoder extends PyObject {
  errors: Own<PyStr>;
  /** The start of a character that the last input broke off. */
  held: Own<PyBytes | null>;
  codec: NativeCodec;
}

export const nativeDecoderType = defineType<PyNativeDecoder>("_io._Decoder");

export function newNativeDecoder(codec: NativeCodec, errors: PyStr): PyNativeDecoder | null {
  const made = newInstance<PyNativeDecoder>(nativeDecoderType);
  if (!made) return null;
  made.codec = codec;
  made.errors = retain(errors);
  return made;
}

/** New bytes from any that come first and a view. */
export function joinHeldBytes(first: PyBytes | null, second: ByteView): PyBytes | null {
  const size = first ? first.length : 0;
  if (!size && second.type == bytesType) return retain(changetype<PyBytes>(second));
  const joined = newBytes(<i64>size + second.length);
  if (!joined) return null;
  if (first) copyBytes(joined.data, first.data, size);
  copyBytes(joined.data + size, second.data, second.length);
  return joined;
}

function hold(self: PyNativeDecoder, data: usize, size: i32): Status {
  release(self.held);
  self.held = size ? bytesFrom(data, size) : null;
  return !size || self.held != null;
}

@method
function decode(self: PyNativeDecoder, input: Value, final: bool = false): PyStr | null {
  using view = acquireBytes(input);
  using bytes = view ? joinHeldBytes(self.held, view) : null;
  if (!bytes) return null;
  if (self.codec == NativeCodec.Latin1) return stringFromLatin1(bytes.data, bytes.length);
  if (self.codec == NativeCodec.Ascii) return decodeAscii(bytes.data, bytes.length, self.errors);
  using text = decodeUtf8(bytes.data, bytes.length, self.errors, final);
  const used = final ? bytes.length : codecProgress.consumed;
  if (!text || !hold(self, bytes.data + used, bytes.length - used)) return null;
  return text;
}

@method
function getstate(self: PyNativeDecoder): PyTuple | null {
  return pairOf(self.held ? retain(valueOf(self.held)) : valueOf(newBytes(0)), tagInt(0));
}

@method
function setstate(self: PyNativeDecoder, state: PyTuple): Status {
  using view = acquireBytes(state.length ? state.items[0] : None);
  if (!view) return false;
  return hold(self, view.data, view.length);
}

@method
function reset(self: PyNativeDecoder): Status {
  return hold(self, 0, 0);
}
