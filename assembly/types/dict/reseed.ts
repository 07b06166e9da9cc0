// A new string hash seed outdates the hashes that tables have stored. The image's strings and bytes have none.

import { isPointer, Value } from "../../heap/references";
import { Hash } from "../../object/declarations";
import { hashOf } from "../../object/protocols";
import { dispatcherFor } from "../../object/slot-dispatch";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { cast, hasType, typeOf } from "../../object/value";
import { itemCountOf, itemsOf } from "../list/list";
import { frozenSetType, PySet, rehashSet } from "../set/set";
import { hashString, PyStr, strType } from "../str/string";
import { isTuple } from "../tuple/tuple";

/** Renews the frozen sets in a key, and says whether it can be hashed again without running Python. */
function renewHashes(key: Value): bool {
  if (!isPointer(key)) return true;
  const type = typeOf(key);
  const hasher = type.slot(Slot.Hash);
  let isNative = true;
  if (isInstance(key, frozenSetType)) rehashSet(cast<PySet>(key));
  else if (isTuple(key)) {
    for (let index = 0; index < itemCountOf(key); index++) if (!renewHashes(itemsOf(key)[index])) isNative = false;
  }
  return isNative && hasher != dispatcherFor(Slot.Hash);
}

/** A key's hash under the current seed. A key with a `__hash__` written in Python keeps the one it had. */
export function reseededHash(key: Value, stored: Hash): Hash {
  if (hasType(key, strType)) return hashString(cast<PyStr>(key));
  return renewHashes(key) ? hashOf(key) : stored;
}
