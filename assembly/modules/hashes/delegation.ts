// A hash that begins with a long input is handed to the host, if that offers to do it: see host/node/digests.ts.
// Its input is gathered at first, since most hashes then need only one call, which makes no object in the host.

import { spendFuel } from "../../eval/fuel";
import { chargeSteps } from "../../eval/limits";
import { staticData } from "../../heap/static-data";
import { Hasher, HashFamily } from "./hasher";
import { hashesModule, PyHash } from "./module";
import { constructHostObject, copyHostObject, HOST_PIECE_SIZE, hostObjectType, runHostObject } from "../host-objects";
import { succeeded } from "../../object/attributes";
import { Status } from "../../object/declarations";
import { cast, True, valueOf } from "../../object/value";
import { appendToGrowable, byteArrayFrom, PyByteArray, resizeGrowable } from "../../types/bytes/bytearray";
import { newBytes, PyBytes } from "../../types/bytes/bytes";
import { emptyTuple, tupleOf } from "../../types/tuple/tuple";

/** The host takes a few milliseconds to get ready, which is worth it once the core has had this much to hash. */
const WORTH_PREPARING = 1 << 19;
const LEAST_FOR_HOST = 384;
/** Shorter inputs are gathered, since a call of an object in the host costs as much as hashing a kilobyte. */
const LEAST_PASSED = 1 << 13;

@unmanaged
class HashingHost {
  /** How much the core has had to hash that the host could have. */
  total: i64;
  wasAsked: bool;
  isWilling: bool;
}

export const hashingHost = staticData<HashingHost>();

/** Writes a digest of this many bytes at `target`, or else gives 0 to say that it does not do that. */
@external("krait", "digest")
declare function hostDigest(digestSize: i32, data: usize, size: i32, target: usize): i32;

/** Say whether the host does SHA-1 and SHA-2, and it is time to let it. */
@method(hashesModule)
function isHostReady(): bool {
  if (hashingHost.total >= WORTH_PREPARING && !hashingHost.wasAsked) {
    hashingHost.wasAsked = true;
    hashingHost.isWilling = hostDigest(0, 0, 0, 0) != 0;
  }
  return hashingHost.isWilling;
}

export function isForHost(hasher: Hasher): bool {
  const family = hasher.family;
  return (
    family == HashFamily.Sha1 || family == HashFamily.Sha256 || (family == HashFamily.Sha512 && hasher.digestSize > 32)
  );
}

/** Only a hasher that has compressed nothing can be handed over. */
export function offerToHost(hash: PyHash, hasher: Hasher, size: i32): Status {
  if (hash.waiting || !isForHost(hasher)) return true;
  hashingHost.total += size + hasher.blockSize;
  if (size < LEAST_FOR_HOST || hasher.length || !isHostReady()) return true;
  hash.waiting = byteArrayFrom(hasher.block, hasher.held);
  return hash.waiting != null;
}

function passOn(hash: PyHash, data: usize, size: i32): Status {
  if (!hash.delegate) {
    using recipe = tupleOf("digest".value, valueOf(hash.name));
    if (recipe) hash.delegate = constructHostObject(hostObjectType, recipe);
    if (!hash.delegate) return false;
  }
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
  if (!twin.waiting || !hash.delegate) return twin.waiting != null;
  twin.delegate = copyHostObject(hash.delegate!);
  return twin.delegate != null;
}

export function digestOfDelegate(hash: PyHash, size: i32): PyBytes | null {
  if (!hash.delegate) {
    const digest = newBytes(size);
    if (digest) hostDigest(size, hash.waiting!.data, hash.waiting!.length, digest.data);
    chargeSteps(hash.waiting!.length >> 2);
    return digest;
  }
  using finishing = passWaiting(hash) ? tupleOf(True) : null;
  return finishing ? cast<PyBytes | null>(runHostObject(hash.delegate!, 0, 0, finishing)) : null;
}
