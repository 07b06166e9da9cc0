// zip, map and filter.

import { spendFuel } from "../../eval/fuel";
import { Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { starMapType } from "../itertools/joining";
import { filterFalseType } from "../itertools/selecting";
import { readsArgumentsAtOnce, startCall, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Raised } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { binary } from "../../object/operators";
import { quickTruth, startTruthInline } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, False, hasType, None, PyObject, True, valueOf, Vector } from "../../object/value";
import { StopIteration, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { functionType } from "../../types/functions/callables";
import { reductionOf } from "../../types/sequences/iterator-state";
import { isItem, startCallOne, startIterateEach, startNextInline } from "../../types/sequences/stepping";
import { PyStr } from "../../types/str/string";
import { claimRow, newRow, replaceItem } from "../../types/tuple/rows";
import { pairOf, PyTuple, tupleOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 sources | 12 row | 16 callable | 24 isStrict
/** A zip, or a map. */
@unmanaged
export class PyZip extends PyObject {
  sources: Own<PyTuple>;
  /** The last tuple of items, to be filled again if nobody else holds it. */
  row: Own<PyTuple>;
  /** 0 in a zip. */
  callable: Owned;
  isStrict: bool;
}

/**
 * An iterator over tuples of one item from each iterable. With `strict`, unequal lengths raise ValueError.
 *
 * >>> list(zip('xy', [1, 2, 3]))
 * [('x', 1), ('y', 2)]
 */
export const zipType = defineType<PyZip>("zip", TypeFlag.Base);
/** An iterator over the results of calling a function with one item from each iterable. */
export const mapType = defineType<PyZip>("map", TypeFlag.Base);

function startZip(type: PyType, callable: Value, iterables: Vector, count: i32, isStrict: bool): Deferred {
  using sources = wait(startIterateEach(iterables, count));
  using row = sources ? newRow(count) : null;
  const self = row ? newInstance<PyZip>(type) : null;
  if (!self) return 0;
  self.sources = retain(cast<PyTuple>(sources));
  self.row = retain(row!);
  self.callable = retain(callable);
  self.isStrict = isStrict;
  return self.value;
}

@slot(Slot.Construct, zipType)
function constructZip(type: PyType, iterables: Vector, count: i32, strict: bool = false): Deferred {
  return startZip(type, 0, iterables, count, strict);
}

@slot(Slot.Construct, mapType)
@signature("function, iterable, /, *iterables, strict=False")
function constructMap(type: PyType, args: Vector, count: i32, strict: bool = false): Deferred {
  if (count < 2) return raise(TypeError, "map() must have at least two arguments.");
  return startZip(type, args[0], args.skip(1), count - 1, strict);
}

function raiseUneven(self: PyZip, index: i32, relation: PyStr): Raised {
  const start = self.callable ? "map() argument" : "zip() argument";
  if (index == 1) return raise(ValueError, `${start} 2 is ${relation} than argument 1`);
  return raise(ValueError, `${start} ${index + 1} is ${relation} than arguments 1-${index}`);
}

/** Checks that all the sources end together, now that one has. */
function startCheckEnds(self: PyZip, ended: i32): Deferred {
  if (ended) return raiseUneven(self, ended, "shorter");
  for (let index = 1; index < self.sources.length; index++) {
    using item = wait(startNext(self.sources.items[index]));
    if (item != ABSENT) return item ? raiseUneven(self, index, "longer") : 0;
  }
  return ABSENT;
}

@slot(Slot.Next, zipType)
@inline
function startNextRow(self: PyZip): Deferred {
  if (!self.sources.length) return ABSENT;
  const row = claimRow(self.row);
  if (!row) return 0;
  for (let index = 0; index < row.length; index++) {
    const item = wait(startNextInline(self.sources.items[index]));
    if (!isItem(item)) {
      release(row);
      return item && self.isStrict ? startCheckEnds(self, index) : item;
    }
    replaceItem(row, index, item);
  }
  return row.value;
}

/** A StopIteration from a function that an iterator calls ends the iteration. */
@inline
export function endOnStop(result: Owned): Owned {
  return result || !swallowError(StopIteration) ? result : ABSENT;
}

@slot(Slot.Next, mapType)
@inline
function nextMapped(self: PyZip): Deferred {
  const isSingle: bool = self.sources.length == 1;
  const input = wait(isSingle ? startNextInline(self.sources.items[0]) : startNextRow(self));
  if (!isItem(input)) return input;
  if (isSingle && (hasType(self.callable, functionType) || readsArgumentsAtOnce(self.callable))) {
    const mapped = wait(startCall(self.callable, input));
    releaseInline(input);
    return endOnStop(mapped);
  }
  const row: PyTuple = isSingle ? changetype<PyTuple>(claimRow(self.row)) : cast<PyTuple>(input);
  if (!changetype<usize>(row)) return valueOf(pairOf(0, input));
  if (isSingle) row.items[0] = input;
  const result = wait(startCallVector(self.callable, 0, row.items, row.length, null));
  for (let index = 0; index < row.length; index++) replaceItem(row, index, None);
  releaseInline(row);
  return endOnStop(result);
}

/** How to make a copy, for pickle. */
@method("__reduce__", zipType, mapType)
function reduceZip(self: PyZip): PyTuple | null {
  using first = tupleOf(self.callable);
  const args = first ? binary(first.value, self.sources.value, Slot.Add) : 0;
  return reductionOf(self.type.value, cast<PyTuple | null>(args), self.isStrict ? True : 0);
}

/** Set whether lengths must be equal, for pickle. */
@method("__setstate__", zipType, mapType)
function setStrict(self: PyZip, state: bool): void {
  self.isStrict = state;
}

//  0 refcount | 4 type | 8 callable | 16 source | 24 isDone
/** An iterator that passes the items of another to a function. */
@unmanaged
export class PyFilter extends PyObject {
  callable: Owned;
  source: Owned;
  isDone: bool;
}

/** An iterator over the items for which a function is true. With None, over the items that are true themselves. */
export const filterType = defineType<PyFilter>("filter", TypeFlag.Base);

@slot(Slot.Construct, filterType, filterFalseType, starMapType)
export function startFilter(type: PyType, function_: Value, iterable: Value): Deferred {
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyFilter>(type) : null;
  if (!self) return 0;
  self.callable = retain(function_);
  self.source = retain(source);
  return self.value;
}

/** The next item whose test gives `wanted`, which is True or False. If `isPlain`, an item is its own test. */
export function startNextFiltered(self: PyFilter, wanted: Value, isPlain: bool, stops: bool = false): Deferred {
  while (true) {
    using item = wait(startNextInline(self.source));
    if (!isItem(item)) return item;
    if (isPlain && quickTruth(item) == <i32>(wanted == True)) return item;
    let truth = wait(!spendFuel(1) ? 0 : isPlain ? retain(item) : startCallOne(self.callable, item));
    if (!truth) return endOnStop(0);
    if (truth != True && truth != False) {
      const result: Owned = truth;
      truth = wait(startTruthInline(result));
      releaseInline(result);
    }
    if (truth == wanted) return item;
    if (!truth) return 0;
    if (!stops) continue;
    self.isDone = true;
    return ABSENT;
  }
}

@slot(Slot.Next, filterType)
function nextAccepted(self: PyFilter): Deferred {
  return startNextFiltered(self, True, self.callable == None);
}

/** How to make a copy, for pickle. */
@method("__reduce__", filterType)
function reduceFilter(self: PyFilter): PyTuple | null {
  return reductionOf(self.type.value, tupleOf(self.callable, self.source));
}
