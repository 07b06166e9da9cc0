// Paths, which are UTF-8 to the system, with other bytes standing as lone surrogates in a str.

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

function hasNullByte(bytes: PyBytes): bool {
  for (let index = 0; index < bytes.length; index++) if (!bytes.at(index)) return true;
  return false;
}

/** A str, bytes or path-like object as new, exact bytes for a system call. */
export function toSystemPath(value: Value, complaint: PyStr = "embedded null byte"): PyBytes | null {
  using path = fileSystemPathOf(value);
  if (!path) return null;
  using bytes: PyBytes | null = isStr(path)
    ? encodeUtf8(cast<PyStr>(path), "surrogateescape")
    : bytesFrom(cast<PyBytes>(path).data, cast<PyBytes>(path).length);
  if (bytes && hasNullByte(bytes)) return raise(ValueError, retain(complaint));
  return bytes;
}

export function decodePath(path: PyBytes): PyStr | null {
  return decodeUtf8(path.data, path.length, "surrogateescape");
}
