// The module's functions for the simplest codecs. Every codec function gives its result and how much input it used.

import { codecProgress } from "./recovery";
import { codecsModule } from "./registry";
import { decodeAscii, decodeUtf8, encodeAscii, encodeLatin1, encodeUtf8 } from "./utf8";
import { retain, Value } from "../heap/references";
import { cast, tagInt, valueOf } from "../object/value";
import { acquireBytes, ByteView } from "../types/bytes/buffer";
import { bytesFrom, PyBytes } from "../types/bytes/bytes";
import { isStr, PyStr, stringFromLatin1 } from "../types/str/string";
import { pairOf, PyTuple } from "../types/tuple/tuple";

export function orStrict(errors: PyStr | null): PyStr {
  return errors ? errors : "strict";
}

/** Consumes the bytes. */
export function encodedPair(bytes: PyBytes | null, text: PyStr): PyTuple | null {
  return pairOf(valueOf(bytes), tagInt(text.length));
}

/** The bytes of an exporter, or of a str as UTF-8. */
export function acquireBytesOrUtf8(value: Value): ByteView | null {
  using source = isStr(value) ? valueOf(encodeUtf8(cast<PyStr>(value))) : retain(value);
  return source ? acquireBytes(source) : null;
}

/** Encode as UTF-8. */
@method("utf_8_encode", codecsModule)
function utf8Encode(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodedPair(encodeUtf8(str, orStrict(errors)), str);
}

/** Decode UTF-8. */
@method("utf_8_decode", codecsModule)
function utf8Decode(data: Value, errors: PyStr | null = null, final: bool = false): PyTuple | null {
  using view = acquireBytes(data);
  if (!view) return null;
  const text = decodeUtf8(view.data, view.length, orStrict(errors), final);
  return pairOf(valueOf(text), tagInt(final ? view.length : codecProgress.consumed));
}

/** Encode as ASCII. */
@method(codecsModule)
function asciiEncode(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodedPair(encodeAscii(str, orStrict(errors)), str);
}

/** Decode ASCII. */
@method(codecsModule)
function asciiDecode(data: Value, errors: PyStr | null = null): PyTuple | null {
  using view = acquireBytes(data);
  return view ? pairOf(valueOf(decodeAscii(view.data, view.length, orStrict(errors))), tagInt(view.length)) : null;
}

/** Encode as Latin-1. */
@method("latin_1_encode", codecsModule)
export function latin1Encode(str: PyStr, errors: PyStr | null = null): PyTuple | null {
  return encodedPair(encodeLatin1(str, orStrict(errors)), str);
}

/** Decode Latin-1. */
@method("latin_1_decode", codecsModule)
export function latin1Decode(data: Value, _errors: PyStr | null = null): PyTuple | null {
  using view = acquireBytes(data);
  return view ? pairOf(valueOf(stringFromLatin1(view.data, view.length)), tagInt(view.length)) : null;
}

/** Copy a buffer into bytes. */
@method(codecsModule)
function readbufferEncode(data: Value, _errors: PyStr | null = null): PyTuple | null {
  using view = acquireBytesOrUtf8(data);
  return view ? pairOf(valueOf(bytesFrom(view.data, view.length)), tagInt(view.length)) : null;
}
