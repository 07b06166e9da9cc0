// A new string hash seed outdates the hashes that keys and tables have stored.

import { isPointer, Value } from "../../heap/references";
import { Hash } from "../../object/declarations";
import { hashOf } from "../../object/protocols";
import { dispatcherFor } from "../../object/slot-dispatch";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { cast, typeOf } from "../../object/value";
import { isBytes, PyBytes } from "../bytes/bytes";
import { itemCountOf, itemsOf } from "../list/list";
import { frozenSetType, PySet, rehashSet } from "../set/set";
import { hashBytes } from "../str/hash";
import { isStr, PyStr } from "../str/string";
import { isTuple } from "../tuple/tuple";

/** Renews or drops the stored hashes in a key, and says whether it can be hashed again without running Python. */
function forgetHashes(key: Value): bool {
  if (!isPointer(key)) return true;
  const type = typeOf(key);
  const hasher = type.slot(Slot.Hash);
  let isNative = true;
  // The table of interned strings reads their hashes, so a string's is never left unset.
  if (isStr(key)) cast<PyStr>(key).hash = hashBytes(cast<PyStr>(key).data, cast<PyStr>(key).byteLength);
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
