// Tuples that an iterator fills again. If nobody else holds one, nobody can see it change.

import { Owned, release, releaseInline, retain } from "../../heap/references";
import { None, valueOf } from "../../object/value";
import { newTuple, pairOf, PyTuple } from "./tuple";

/** Puts an owned value in a tuple that nobody else holds. */
@inline
export function replaceItem(tuple: PyTuple, index: i32, item: Owned): void {
  const old = tuple.items[index];
  tuple.items[index] = item;
  releaseInline(old);
}

/** An owned tuple to fill with `replaceItem`: `row` itself if only its iterator holds it, or else a new one. */
@inline
export function claimRow(row: PyTuple): PyTuple | null {
  return row.refcount == 1 ? changetype<PyTuple | null>(retain(row)) : newTuple(row.length);
}

/** A tuple of Nones. */
export function newRow(length: i64): PyTuple | null {
  const row = newTuple(length);
  for (let index = 0; row && index < row.length; index++) row.items[index] = None;
  return row;
}

/** `pairOf`, using the pair that the field at `cache` owns if it can. */
@inline
export function refillPair(cache: usize, first: Owned, second: Owned): Owned {
  const pair = load<PyTuple | null>(cache);
  if (!pair || pair.refcount != 1) {
    const fresh = pairOf(first, second);
    store<PyTuple | null>(cache, retain(fresh));
    release(pair);
    return valueOf(fresh);
  }
  replaceItem(pair, 0, first);
  replaceItem(pair, 1, second);
  return retain(pair.value);
}
