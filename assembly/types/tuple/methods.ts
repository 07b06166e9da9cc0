import { spendFuel } from "../../eval/fuel";
import { isPointer, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, Hash } from "../../object/declarations";
import { newInstance } from "../../object/memory";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { hasTypeFlag, objectType, PyType, TypeFlag } from "../../object/type";
import { cast, copyValues, hasType, isSmallInt, MISSING, None, PyObject, untagInt, Vector } from "../../object/value";
import { bytesType } from "../bytes/bytes";
import { floatType } from "../float/float";
import { boolType, hashSmallInt } from "../int/int";
import { itemCountOf, startTupleOf } from "../list/list";
import { PyStr, strType } from "../str/string";
import { emptyTuple, PyTuple, tupleFrom, tupleOf, tupleType } from "./tuple";

@slot(Slot.Construct, tupleType)
@signature("iterable=(), /")
function construct(type: PyType, iterable: Value = MISSING): Deferred {
  using exact = wait(iterable ? startTupleOf(iterable) : emptyTuple.value);
  if (!exact || type == tupleType) return exact;
  const source = cast<PyTuple>(exact);
  const tuple = newInstance<PyTuple>(type, (<i64>source.length) << 3);
  if (!tuple) return 0;
  tuple.length = source.length;
  copyValues(tuple.items, source.items, source.length);
  return tuple.value;
}

// The primes of xxHash, on which a 64-bit CPython bases the hashes of tuples and slices.
const PRIME_1: u64 = 11400714785074694791;
const PRIME_2: u64 = 14029467366897019727;
const PRIME_5: u64 = 2870177450012600261;

/** Hashing a longer tuple takes more than one step. */
export const LONGEST_FLAT_TUPLE = 7;

/** Whether hashing a value runs no Python, spends no step and cannot fail. */
@inline
export function hasPlainHash(value: Value): bool {
  if (!isPointer(value)) return true;
  const type = cast<PyObject>(value).type;
  const isBuiltIn = type == strType || type == bytesType || type == boolType || type == floatType || value == None;
  return isBuiltIn || type.slot(Slot.Hash) == objectType.slot(Slot.Hash);
}

/** A short tuple of items with plain hashes. Inside another, it costs no step of its own. */
function isFlatTuple(value: Value): bool {
  if (!hasTypeFlag(value, TypeFlag.ActsAsTuple) || itemCountOf(value) > LONGEST_FLAT_TUPLE) return false;
  for (let index = 0; index < itemCountOf(value); index++)
    if (!hasPlainHash(cast<PyTuple>(value).items[index])) return false;
  return true;
}

function hashOtherItem(value: Value, isPlainOnly: bool): Hash {
  if (isFlatTuple(value)) return hashTupleItems(cast<PyTuple>(value));
  return isPlainOnly && !hasPlainHash(value) ? -1 : hashOf(value);
}

/**
 * The hash of some values in order. `salt` is added at the end. With `isPlainOnly` it gives -1, and sets no exception,
 * for a value that is not plain or a flat tuple.
 */
@inline
export function hashValues(values: Vector, count: i32, salt: u64, isPlainOnly: bool = false): Hash {
  let state = PRIME_5;
  for (let index = 0; index < count; index++) {
    const item = values[index];
    const known = isSmallInt(item) ? hashSmallInt(untagInt(item)) : hasType(item, strType) ? cast<PyStr>(item).hash : 0;
    const lane = known || isSmallInt(item) ? known : hashOtherItem(item, isPlainOnly);
    if (lane == -1) return -1;
    state = rotl<u64>(state + <u64>lane * PRIME_2, 31) * PRIME_1;
  }
  state += salt;
  return <Hash>state == -1 ? 1546275796 : <Hash>state;
}

@slot(Slot.Hash)
@inline
export function hashTuple(self: PyTuple): Hash {
  // Tuples that share their parts can take exponential time.
  if (!spendFuel(1 + (self.length >> 3))) return -1;
  return hashTupleItems(self);
}

@inline
export function hashTupleItems(self: PyTuple, isPlainOnly: bool = false): Hash {
  return hashValues(self.items, self.length, (<u64>self.length) ^ PRIME_5 ^ 3527539, isPlainOnly);
}

/** The arguments that make a copy, for pickle. */
@method("__getnewargs__")
function getNewArguments(self: PyTuple): PyTuple | null {
  using copy = self.type == tupleType ? retain(self) : tupleFrom(self.items, self.length);
  return copy ? tupleOf(copy.value) : null;
}
