import { spendFuel } from "../../eval/fuel";
import { free } from "../../heap/allocator";
import { copyBytes } from "../../heap/bytes";
import { Own, Owned, retain, Value } from "../../heap/references";
import { addToDelegate, copyDelegate, digestOfDelegate, offerToHost } from "./delegation";
import { Hasher, HASHER_SIZE, HashFamily } from "./hasher";
import { permuteKeccak } from "./keccak";
import { PyHostObject } from "../host-objects";
import { toAttributeName } from "../../object/attributes";
import { defineModule, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes, newInstance } from "../../object/memory";
import { isSubtype, PyType, TypeFlag } from "../../object/type";
import { MISSING, PyObject } from "../../object/value";
import { acquireBytes, isBytesLike, lockBytes } from "../../types/bytes/buffer";
import { PyByteArray } from "../../types/bytes/bytearray";
import { bytesFrom, newBytes, PyBytes } from "../../types/bytes/bytes";
import { toHexadecimal } from "../../types/bytes/hexadecimal";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { addTypeToModule, PyModule } from "../../types/module";
import { isStr, PyStr } from "../../types/str/string";

/** What the hash modules share. */
export const hashesModule = defineModule("_hashes");

//  0 refcount | 4 type | 8 name | 12 hasher | 16 delegate | 20 waiting
@unmanaged
export class PyHash extends PyObject {
  @member
  name: Own<PyStr | null>;
  hasher: Hasher | null;
  /** Once the host has taken over, the hasher only says which hash this is. See delegation.ts. */
  delegate: Own<PyHostObject | null>;
  /** What has not been passed to the delegate yet. */
  waiting: Own<PyByteArray | null>;

  clearContents(): void {
    free(changetype<usize>(this.hasher));
    this.hasher = null;
  }
}

/** A hash of the bytes that it has been given. */
export const hashType = defineType<PyHash>("_hashes.Hash", TypeFlag.Base | TypeFlag.Acyclic);

/** Three hashers and a digest. */
const scratch = memory.data(<i32>(3 * HASHER_SIZE + 64), 16);

@inline
function scratchHasher(index: usize): Hasher {
  return changetype<Hasher>(scratch + index * HASHER_SIZE);
}

function hasherOf(hash: PyHash): Hasher | null {
  if (!hash.hasher) return raise(TypeError, "the hash was never started");
  return hash.hasher;
}

function allocateHash(type: PyType, name: PyStr): PyHash | null {
  using hash = newInstance<PyHash>(type);
  if (!hash) return null;
  hash.name = retain(name);
  hash.hasher = changetype<Hasher | null>(allocateBytes(HASHER_SIZE));
  if (!hash.hasher) return null;
  return hash;
}

/** Return an instance of a subclass of Hash, for the named algorithm. */
@method
function startHash(type: PyType, algorithm: PyStr, data: Value = MISSING): PyHash | null {
  if (!isSubtype(type, hashType)) return raise(TypeError, "expected a subclass of Hash");
  using name = toAttributeName(algorithm.value);
  using hash = name ? allocateHash(type, name) : null;
  if (!hash) return null;
  if (!hash.hasher!.start(name!)) {
    hash.clearContents();
    return raise(ValueError, `unsupported hash type ${algorithm}`);
  }
  if (data && !update(hash, data)) return null;
  return hash;
}

/** Give a new BLAKE2 hash its whole block of parameters. */
@method
function setParameters(hash: PyHash, parameters: PyBytes, isLastNode: bool): Status {
  const hasher = hasherOf(hash);
  if (!hasher) return false;
  const size = hasher.blockSize >> 1;
  if (hasher.family < HashFamily.Blake2s || parameters.length != size || parameters.at(0) - 1 >= <u32>size) {
    return raise(ValueError, "invalid parameters for BLAKE2");
  }
  store<u32>(hasher.state, load<u32>(hasher.state) ^ 0x01010000 ^ size);
  for (let offset = 0; offset < size; offset += 8) {
    store<u64>(hasher.state + offset, load<u64>(hasher.state + offset) ^ load<u64>(parameters.data + offset));
  }
  hasher.digestSize = parameters.at(0);
  hasher.isLastNode = isLastNode;
  return true;
}

/** Add bytes to what is hashed. */
@method
function update(self: PyHash, data: Value): Status {
  if (isStr(data)) return raise(TypeError, "Strings must be encoded before hashing");
  if (!isBytesLike(data)) return raise(TypeError, "object supporting the buffer API required");
  using view = acquireBytes(data);
  const hasher = view ? hasherOf(self) : null;
  if (!hasher || !offerToHost(self, hasher, view!.length)) return false;
  return self.delegate ? addToDelegate(self, view!.data, view!.length) : hasher.add(view!.data, view!.length);
}

/** Return an independent hash in the same state. */
@method
function copy(self: PyHash): PyHash | null {
  const hasher = hasherOf(self);
  using twin = hasher ? allocateHash(self.type, self.name!) : null;
  if (!twin || (self.delegate && !copyDelegate(self, twin))) return null;
  twin.hasher!.copyFrom(hasher!);
  return twin;
}

/** A finished copy, which the next one replaces. */
function finished(hash: PyHash): Hasher | null {
  const hasher = hasherOf(hash);
  if (hasher) scratchHasher(0).copyFrom(hasher).finish();
  return hasher ? scratchHasher(0) : null;
}

/** Return the hash of the data so far. */
@method
function digest(self: PyHash): PyBytes | null {
  if (self.delegate) return digestOfDelegate(self);
  const hasher = finished(self);
  return hasher ? bytesFrom(hasher.state, hasher.digestSize) : null;
}

/** Return the hash of the data so far, in hexadecimal. */
@method
function hexdigest(self: PyHash): Owned {
  using bytes = digest(self);
  using view = bytes ? lockBytes(bytes.value) : null;
  return view ? toHexadecimal(view, 0, 0, false) : 0;
}

/** Return `length` bytes of a SHAKE. */
@method
function squeeze(hash: PyHash, length: i32): PyBytes | null {
  using output = newBytes(length);
  const hasher = output ? finished(hash) : null;
  if (!output || !hasher) return null;
  for (let done = 0; done < length; done += hasher.blockSize) {
    if (done) permuteKeccak(hasher.state);
    copyBytes(output.data + done, hasher.state, min(hasher.blockSize, length - done));
    if (!spendFuel(hasher.blockSize >> 2)) return null;
  }
  return output;
}

/** Return a block of PBKDF2, given its first round and the two hashes of an HMAC that have had only the key. */
@method
function stretch(inner: PyHash, outer: PyHash, first: PyBytes, rounds: i32): PyBytes | null {
  if (!hasherOf(inner) || !hasherOf(outer)) return null;
  const size = first.length;
  if (size != outer.hasher!.digestSize || size != inner.hasher!.digestSize) return raise(ValueError, "wrong size");
  using total = newBytes(size);
  if (!total) return null;
  const working = scratchHasher(0);
  const last = scratch + 3 * HASHER_SIZE;
  scratchHasher(1).copyFrom(inner.hasher!).compressHeld();
  scratchHasher(2).copyFrom(outer.hasher!).compressHeld();
  copyBytes(total.data, first.data, size);
  copyBytes(last, first.data, size);
  for (let round = 1; round < rounds; round++) {
    for (let half: usize = 1; half <= 2; half++) {
      if (!working.copyFrom(scratchHasher(half)).add(last, size) || !spendFuel(32)) return null;
      working.finish();
      copyBytes(last, working.state, size);
    }
    // An allocation is whole words, so the last may pass the end.
    for (let offset = 0; offset < size; offset += 8) {
      store<u64>(total.data + offset, load<u64>(total.data + offset) ^ load<u64>(last + offset));
    }
  }
  return total;
}

@getter("digest_size")
function getDigestSize(self: PyHash): i32 {
  const hasher = hasherOf(self);
  return hasher ? hasher.digestSize : -1;
}

@getter("block_size")
function getBlockSize(self: PyHash): i32 {
  const hasher = hasherOf(self);
  return hasher ? hasher.blockSize : -1;
}

@moduleSetup
function setUp(module: PyModule): Status {
  return addTypeToModule(module, hashType);
}
