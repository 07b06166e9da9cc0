import { Contents, MAX_ALLOCATION } from "../../heap/blocks";
import { zeroWords } from "../../heap/bytes";
import { LayoutFlag, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { defineType } from "../../object/declarations";
import { raiseMemoryError } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { hasTypeFlag, TypeFlag } from "../../object/type";
import { clearValues, copyValues, PyObject, Vector, visitValues } from "../../object/value";

//  0 refcount | 4 type | 8 length | 16 items
@unmanaged
export class PyTuple extends PyObject {
  length: i32;
  padding: i32;

  @inline
  get items(): Vector {
    return changetype<Vector>(changetype<usize>(this) + offsetof<PyTuple>());
  }

  @inline
  visitContents(): void {
    visitValues(this.items, this.length);
  }

  @inline
  clearContents(): void {
    // Every cycle has something mutable to break it at, and a dying class needs its bases in order to leave them.
    if (!this.refcount) clearValues(this.items, this.length);
  }
}

/** An immutable sequence. */
export const tupleType = defineType<PyTuple>(
  "tuple",
  LayoutFlag.HoldsItems |
    TypeFlag.Base |
    TypeFlag.StoresLength |
    TypeFlag.Tuple |
    TypeFlag.VariableSize |
    TypeFlag.Sequence |
    TypeFlag.MatchesSelf,
);

/** Immortal. */
export const emptyTuple = staticData<PyTuple>();

@inline
export function isTuple(value: Value): bool {
  return hasTypeFlag(value, TypeFlag.Tuple);
}

/** A tuple of at least one item. The caller must fill them all before anything can fail or run. */
@inline
export function allocateTuple(length: i32): PyTuple | null {
  const tuple = allocateObject<PyTuple>(tupleType, offsetof<PyTuple>() + (length << 3), Contents.Container);
  if (tuple) tuple.length = length;
  return tuple;
}

/** A tuple whose items are 0, for the caller to fill with owned values. */
export function newTuple(length: i64): PyTuple | null {
  if (!length) return emptyTuple;
  if (<u64>length > <u64>(MAX_ALLOCATION >> 3)) return raiseMemoryError();
  const tuple = allocateTuple(<i32>length);
  if (tuple) zeroWords(tuple.items.address, (<usize>length) << 3);
  return tuple;
}

export function tupleFrom(items: Vector, count: i32): PyTuple | null {
  if (!count) return emptyTuple;
  const tuple = allocateTuple(count);
  if (tuple) copyValues(tuple.items, items, count);
  return tuple;
}

/** A tuple of the borrowed values before the first that is 0. */
export function tupleOf(
  first: Value = 0,
  second: Value = 0,
  third: Value = 0,
  fourth: Value = 0,
  fifth: Value = 0,
): PyTuple | null {
  if (!first) return emptyTuple;
  const length = !second ? 1 : !third ? 2 : !fourth ? 3 : !fifth ? 4 : 5;
  const tuple = allocateTuple(length);
  if (!tuple) return null;
  tuple.items[0] = retain(first);
  if (length > 1) tuple.items[1] = retain(second);
  if (length > 2) tuple.items[2] = retain(third);
  if (length > 3) tuple.items[3] = retain(fourth);
  if (length > 4) tuple.items[4] = retain(fifth);
  return tuple;
}

/** A tuple of two owned values, which it consumes. If either is 0, from a call that failed, it gives null. */
export function pairOf(first: Owned, second: Owned): PyTuple | null {
  const pair = first && second ? allocateTuple(2) : null;
  if (pair) {
    pair.items[0] = first;
    pair.items[1] = second;
  } else {
    release(first);
    release(second);
  }
  return pair;
}
