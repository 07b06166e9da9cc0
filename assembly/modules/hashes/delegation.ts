// A hash that begins with a long input is handed to the host, if that offers to do it: see host/node/digests.ts.

import { spendFuel } from "../../eval/fuel";
import { retain } from "../../heap/references";
import { Hasher, HashFamily } from "./hasher";
import { PyHash } from "./module";
import { constructHostObject, copyHostObject, HOST_PIECE_SIZE, hostObjectType, runHostObject } from "../host-objects";
import { succeeded } from "../../object/attributes";
import { Status } from "../../object/declarations";
import { swallowError } from "../../object/errors";
import { cast, True, valueOf } from "../../object/value";
import { appendToGrowable, byteArrayFrom, PyByteArray, resizeGrowable } from "../../types/bytes/bytearray";
import { PyBytes } from "../../types/bytes/bytes";
import { ValueError } from "../../types/exceptions/hierarchy";
import { emptyTuple, tupleOf } from "../../types/tuple/tuple";

const LEAST_FOR_HOST = 1 << 16;
/** Shorter inputs are gathered, since a call to the host costs as much as hashing a kilobyte. */
const LEAST_PASSED = 1 << 13;

/** Only a hasher that has compressed nothing can be handed over. It fails only on an error other than a refusal. */
export function offerToHost(hash: PyHash, hasher: Hasher, size: i32): Status {
  const isSuited = hasher.family >= HashFamily.Sha1 && hasher.family <= HashFamily.Sha512;
  if (size < LEAST_FOR_HOST || hash.delegate || hasher.length || !isSuited) return true;
  using recipe = tupleOf("digest".value, valueOf(hash.name));
  using waiting = recipe ? byteArrayFrom(hasher.block, hasher.held) : null;
  if (!recipe || !waiting) return false;
  hash.delegate = constructHostObject(hostObjectType, recipe);
  if (!hash.delegate) return swallowError(ValueError);
  hash.waiting = retain(waiting!);
  return true;
}

function passOn(hash: PyHash, data: usize, size: i32): Status {
  for (let offset = 0; offset < size; offset += HOST_PIECE_SIZE) {
    const piece = min(size - offset, HOST_PIECE_SIZE);
    if (!succeeded(runHostObject(hash.delegate!, data + offset, piece, emptyTuple)) || !spendFuel(piece >> 2))
      return false;
  }
  return true;
}

function passWaiting(hash: PyHash): Status {
  const waiting = changetype<PyByteArray>(hash.waiting);
  return passOn(hash, waiting.data, waiting.length) && resizeGrowable(waiting, 0);
}

export function addToDelegate(hash: PyHash, data: usize, size: i32): Status {
  if (size >= LEAST_PASSED) return passWaiting(hash) && passOn(hash, data, size);
  const waiting = changetype<PyByteArray>(hash.waiting);
  return appendToGrowable(waiting, data, size) && (waiting.length < LEAST_PASSED || passWaiting(hash));
}

export function copyDelegate(hash: PyHash, twin: PyHash): Status {
  twin.waiting = byteArrayFrom(hash.waiting!.data, hash.waiting!.length);
  twin.delegate = twin.waiting ? copyHostObject(hash.delegate!) : null;
  return twin.delegate != null;
}

export function digestOfDelegate(hash: PyHash): PyBytes | null {
  using finishing = passWaiting(hash) ? tupleOf(True) : null;
  return finishing ? cast<PyBytes | null>(runHostObject(hash.delegate!, 0, 0, finishing)) : null;
}
