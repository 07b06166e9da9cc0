// Paths, which are UTF-8 to the system, with other bytes standing as lone surrogates in a str.

import { decodeUtf8, encodeUtf8 } from "../codecs/utf8";
import { Owned, retain, Value } from "../heap/references";
import { startGetSpecial } from "../object/attributes";
import { call } from "../object/calls";
import { settle } from "../object/continuation";
import { raise } from "../object/errors";
import { ABSENT, cast, None, typeOf } from "../object/value";
import { bytesFrom, isBytes, PyBytes } from "../types/bytes/bytes";
import { TypeError, ValueError } from "../types/exceptions/hierarchy";
import { isStr, PyStr } from "../types/str/string";

/** `os.fspath`: a str or bytes. */
export function fileSystemPathOf(path: Value): Owned {
  if (isStr(path) || isBytes(path)) return retain(path);
  using method = settle(startGetSpecial(path, "__fspath__"));
  if (!method) return 0;
  const name = typeOf(path).name;
  if (method == ABSENT || method == None) {
    return raise(TypeError, `expected str, bytes or os.PathLike object, not ${name}`);
  }
  using result = call(method);
  if (!result || isStr(result) || isBytes(result)) return result;
  return raise(TypeError, `expected ${name}.__fspath__() to return str or bytes, not ${typeOf(result).name}`);
}

export function hasNullByte(bytes: PyBytes): bool {
  for (let index = 0; index < bytes.length; index++) if (!bytes.at(index)) return true;
  return false;
}

/** A str or bytes as exact bytes. */
export function encodePath(path: Value): PyBytes | null {
  if (isStr(path)) return encodeUtf8(cast<PyStr>(path), "surrogateescape");
  return bytesFrom(cast<PyBytes>(path).data, cast<PyBytes>(path).length);
}

/** A str, bytes or path-like object as bytes for a system call. */
export function toSystemPath(value: Value): PyBytes | null {
  using path = fileSystemPathOf(value);
  using bytes = path ? encodePath(path) : null;
  if (bytes && hasNullByte(bytes)) return raise(ValueError, "embedded null byte");
  return bytes;
}

export function decodePath(path: PyBytes): PyStr | null {
  return decodeUtf8(path.data, path.length, "surrogateescape");
}
