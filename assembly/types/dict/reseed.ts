// A new string hash seed outdates the hashes that keys and tables have stored.

/** Drops the stored hashes in a key, and says whether it can be hashed again without running Python. */
function forgetHashes(key: Value): bool {
  if (!isPointer(key)) return true;
  const type = typeOf(key);
  const hasher = type.slot(Slot.Hash);
  let isNative = true;
  if (isStr(key)) cast<PyStr>(key).hash = 0;
  else if (isBytes(key)) cast<PyBytes>(key).hash = 0;
  else if (isInstance(key, frozenSetType)) rehashSet(cast<PySet>(key));
  else if (isTuple(key)) {
    for (let index = 0; index < itemCountOf(key); index++) if (!forgetHashes(itemsOf(key)[index])) isNative = false;
  }
  return isNative && hasher != dispatcherFor(Slot.Hash);
}

/** A key's hash under the current seed. A key with a `__hash__` written in Python keeps the one it had. */
export function reseededHash(key: Value, stored: Hash): Hash {
  return forgetHashes(key) ? hashOf(key) : stored;
}
