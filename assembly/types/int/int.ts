import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { free, tryReallocate } from "../../heap/allocator";
import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytesInline } from "../../heap/bytes";
import { Owned, release, retain, Value } from "../../heap/references";
import { defineType, Hash } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { cast, fitsSmallInt, hasType, isSmallInt, MAX_SMALL_INT, PyObject, tagInt, untagInt } from "../../object/value";

//  0 refcount | 4 type | 8 size | 12 limbs
/** An int that is too large for a tag, or any instance of a subclass, bool included. */
@unmanaged
export class PyInt extends PyObject {
  /** The number of 32-bit limbs, least significant first, negated for a negative number. The top limb is not 0. */
  size: i32;

  @inline
  get limbs(): usize {
    return changetype<usize>(this) + offsetof<PyInt>();
  }

  @inline
  get limbCount(): i32 {
    return abs(this.size);
  }

  @inline
  limb(index: i32): u32 {
    return load<u32>(this.limbs + (index << 2));
  }

  /** The low 64 bits of the magnitude. */
  @inline
  get lowBits(): u64 {
    return this.limbCount > 1 ? load<u64>(this.limbs) : this.size ? <u64>this.limb(0) : 0;
  }
}

/**
 * An integer of any size, made from a number or from text in some base.
 *
 * >>> int('ff', 16)
 * 255
 */
export const intType = defineType<PyInt>(
  "int",
  TypeFlag.Base | TypeFlag.Int | TypeFlag.VariableSize | TypeFlag.MatchesSelf,
);
/** True or False. */
export const boolType = defineType<PyInt>("bool", 0, intType);

/** Numbers hash to their value modulo this prime, as in a 64-bit CPython. */
@inline
export const HASH_MODULUS: i64 = 0x1fffffffffffffff;

@inline
export function isInt(value: Value): bool {
  return isSmallInt(value) || hasTypeFlag(value, TypeFlag.Int);
}

/** An exact int of two limbs, for a magnitude that is too large for a tag. */
export function newWideInt(magnitude: u64, isNegative: bool): Owned {
  const integer = allocateObject<PyInt>(intType, offsetof<PyInt>() + 8, Contents.Leaf);
  if (!integer) return 0;
  integer.size = isNegative ? -2 : 2;
  store<u64>(integer.limbs, magnitude);
  return integer.value;
}

@inline
export function newInt(integer: i64): Owned {
  return fitsSmallInt(integer) ? tagInt(integer) : newWideInt(<u64>abs(integer), integer < 0);
}

// The rest take any value for which `isInt` holds.

/** -1, 0 or 1. */
@inline
export function intSign(value: Value): i32 {
  const number = isSmallInt(value) ? untagInt(value) : <i64>cast<PyInt>(value).size;
  return <i32>(number > 0) - <i32>(number < 0);
}

export function intFitsInt64(value: Value): bool {
  if (isSmallInt(value)) return true;
  const integer = cast<PyInt>(value);
  return integer.limbCount <= 2 && integer.lowBits <= <u64>i64.MAX_VALUE + <u64>(integer.size < 0);
}

/** The low 64 bits, in two's complement. */
export function intToInt64(value: Value): i64 {
  if (isSmallInt(value)) return untagInt(value);
  const integer = cast<PyInt>(value);
  return integer.size < 0 ? -(<i64>integer.lowBits) : <i64>integer.lowBits;
}

@inline
export function hashSmallInt(integer: i64): Hash {
  if (<u64>integer < <u64>HASH_MODULUS) return integer;
  const hash = integer < 0 && integer > -HASH_MODULUS ? integer : integer % HASH_MODULUS;
  return hash == -1 ? -2 : hash;
}

export function hashInt(value: Value): Hash {
  if (isSmallInt(value)) return hashSmallInt(untagInt(value));
  const integer = cast<PyInt>(value);
  let hash: u64 = 0;
  chargeForScan(integer.limbCount);
  for (let index = integer.limbCount - 1; index >= 0; index--) {
    // Multiplying by 2**32 modulo 2**61 - 1 is a rotation of 61 bits.
    hash = (((hash << 32) & HASH_MODULUS) | (hash >> 29)) + integer.limb(index);
    if (hash >= <u64>HASH_MODULUS) hash -= HASH_MODULUS;
  }
  return hashSmallInt(integer.size < 0 ? -(<i64>hash) : <i64>hash);
}

/** The int with this magnitude and sign. */
@inline
export function newSignedInt(magnitude: u64, isNegative: bool): Owned {
  if (magnitude > <u64>MAX_SMALL_INT + <u64>isNegative) return newWideInt(magnitude, isNegative);
  return tagInt(isNegative ? -(<i64>magnitude) : <i64>magnitude);
}

export function newUnsignedInt(integer: u64): Owned {
  return newSignedInt(integer, false);
}

/** Room for `count` limbs, which `finishInt` turns into a value. It charges for one pass over them. */
@inline
export function allocateInt(count: i64): PyInt | null {
  if (count > 32) return allocateLongInt(count);
  return allocateObject<PyInt>(intType, offsetof<PyInt>() + ((<usize>count) << 2), Contents.Leaf);
}

@cold
function allocateLongInt(count: i64): PyInt | null {
  if (count > <i64>(MAX_ALLOCATION >> 2)) return raiseMemoryError();
  if (!spendFuel(<i32>(count >> 4))) return null;
  return allocateObject<PyInt>(intType, offsetof<PyInt>() + ((<usize>count) << 2), Contents.Leaf);
}

/** Consumes an int whose limbs are filled, dropping leading zeros and tagging it if it fits. */
export function finishInt(integer: PyInt, count: i32, isNegative: bool): Owned {
  const room = count;
  while (count && !integer.limb(count - 1)) count--;
  integer.size = isNegative ? -count : count;
  if (count <= 2 && integer.lowBits <= <u64>MAX_SMALL_INT + <u64>isNegative) {
    const small = tagInt(intToInt64(integer.value));
    free(changetype<usize>(integer));
    return small;
  }
  if (room - count < 16) return integer.value;
  return <Owned>tryReallocate(changetype<usize>(integer), offsetof<PyInt>() + (count << 2), Contents.Leaf);
}

export function intFromLimbs(limbs: usize, count: i32, isNegative: bool): Owned {
  while (count && !load<u32>(limbs + ((count - 1) << 2))) count--;
  if (count <= 2) return newSignedInt(count == 2 ? load<u64>(limbs) : count ? <u64>load<u32>(limbs) : 0, isNegative);
  const integer = allocateInt(count);
  if (!integer) return 0;
  copyBytesInline(integer.limbs, limbs, count << 2);
  integer.size = isNegative ? -count : count;
  return integer.value;
}

const INT_VIEWS = memory.data(48, 8);

/** Any int as limbs. A tagged one is spelled out in scratch place 0 or 1, which the next operation on ints reuses. */
@inline
export function viewInt(value: Value, place: i32 = 0): PyInt {
  if (!isSmallInt(value)) return cast<PyInt>(value);
  const view = changetype<PyInt>(INT_VIEWS + place * 24);
  const magnitude = <u64>abs(untagInt(value));
  const count = (95 - <i32>clz(magnitude)) >> 5;
  store<u64>(view.limbs, magnitude);
  view.size = value < 0 ? -count : count;
  return view;
}

/** The same number as an exact int. */
export function exactInt(value: Value): Owned {
  if (isSmallInt(value) || hasType(value, intType)) return retain(value);
  const integer = cast<PyInt>(value);
  return intFromLimbs(integer.limbs, integer.limbCount, integer.size < 0);
}

/** The number of bits in the magnitude. */
@inline
export function intBitLength(value: Value): i64 {
  if (isSmallInt(value)) return 64 - clz(abs(untagInt(value)));
  const count = cast<PyInt>(value).limbCount;
  return count ? ((<i64>count) << 5) - <i64>clz(cast<PyInt>(value).limb(count - 1)) : 0;
}

/** For `x = superseding(x, f(x))`: releases the old value and passes the new one on. */
export function superseding(old: Owned, fresh: Owned): Owned {
  release(old);
  return fresh;
}
