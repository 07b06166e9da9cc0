import { spendFuel } from "../../eval/fuel";
import { free } from "../../heap/allocator";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Own, Owned, retain, Value } from "../../heap/references";
import { addToDelegate, copyDelegate, digestOfDelegate, hashingHost, isForHost, offerToHost } from "./delegation";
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
import { fillRun } from "../../types/text/characters";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

/** What the hash modules share. */
export const hashesModule = defineModule("_hashes");

//  0 refcount | 4 type | 8 name | 12 hasher | 16 delegate | 20 waiting
@unmanaged
export class PyHash extends PyObject {
  @member
  name: Own<PyStr | null>;
  hasher: Hasher | null;
  delegate: Own<PyHostObject | null>;
  /** What the host has not been passed yet. Once there is this, the hasher only says which hash it is. */
  waiting: Own<PyByteArray | null>;

  clearContents(): void {
    free(changetype<usize>(this.hasher));
    this.hasher = null;
  }
}

/** A hash of the bytes that it has been given. */
export const hashType = defineType<PyHash>("_hashes.Hash", TypeFlag.Base | TypeFlag.Acyclic);

/** Four hashers and two digests. */
const scratch = memory.data(<i32>(4 * HASHER_SIZE + 128), 16);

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
  return self.waiting ? addToDelegate(self, view!.data, view!.length) : hasher.add(view!.data, view!.length);
}

/** Return an independent hash in the same state. */
@method
function copy(self: PyHash): PyHash | null {
  const hasher = hasherOf(self);
  using twin = hasher ? allocateHash(self.type, self.name!) : null;
  if (!twin || (self.waiting && !copyDelegate(self, twin))) return null;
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
  if (self.waiting && self.hasher) return digestOfDelegate(self, self.hasher!.digestSize);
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

/** Starts one of an HMAC's two hashes. The key is no longer than a block. */
function addKey(hasher: Hasher, key: usize, size: i32, pad: u8): void {
  fillRun(hasher.block, 0, pad, hasher.blockSize);
  for (let index = 0; index < size; index++) store<u8>(hasher.block + index, load<u8>(key + index) ^ pad);
  hasher.held = hasher.blockSize;
}

/** Return the inner and the outer hash of an HMAC (RFC 2104), which have had only the key. */
@method
function startKeyed(algorithm: PyStr, key: Value): PyTuple | null {
  using view = acquireBytes(key);
  using inner = view ? startHash(hashType, algorithm) : null;
  using outer = inner ? copy(inner) : null;
  if (!view || !inner || !outer) return null;
  const short = scratchHasher(0);
  const isLong = view.length > inner.hasher!.blockSize;
  if (isLong) {
    if (!short.copyFrom(inner.hasher!).add(view.data, view.length)) return null;
    short.finish();
  }
  const data = isLong ? short.state : view.data;
  const size = isLong ? short.digestSize : view.length;
  addKey(inner.hasher!, data, size, 0x36);
  addKey(outer.hasher!, data, size, 0x5c);
  return tupleOf(inner.value, outer.value);
}

/** Return the key that PBKDF2 derives, given the two hashes of an HMAC that have had only the password. */
@method
function stretch(inner: PyHash, outer: PyHash, salt: Value, rounds: i32, length: i32): PyBytes | null {
  using view = hasherOf(inner) && hasherOf(outer) ? acquireBytes(salt) : null;
  using key = view ? newBytes(length) : null;
  if (!view || !key) return null;
  const size = outer.hasher!.digestSize;
  if (!size) return raise(ValueError, "the hash has no size");
  const working = scratchHasher(0);
  const last = scratch + 4 * HASHER_SIZE;
  const total = last + 64;
  scratchHasher(1).copyFrom(inner.hasher!).compressHeld();
  scratchHasher(2).copyFrom(outer.hasher!).compressHeld();
  if (!scratchHasher(3).copyFrom(scratchHasher(1)).add(view.data, view.length)) return null;
  for (let done = 0, block = 1; done < length; done += min(size, length - done), block++) {
    store<u32>(last, bswap(block));
    zeroWords(total, 64);
    for (let round = 0; round < rounds; round++) {
      for (let half: usize = 1; half <= 2; half++) {
        const isFirst = !round && half == 1;
        working.copyFrom(scratchHasher(isFirst ? 3 : half));
        if (!working.add(last, isFirst ? 4 : size) || !spendFuel(32)) return null;
        working.finish();
        copyBytes(last, working.state, size);
      }
      for (let offset = 0; offset < size; offset += 16) {
        v128.store(total + offset, v128.xor(v128.load(total + offset), v128.load(last + offset)));
      }
    }
    if (isForHost(working)) hashingHost.total += <i64>rounds * 2 * working.blockSize;
    copyBytes(key.data + done, total, min(size, length - done));
  }
  return key;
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
