// What `lru_cache` wraps a function in. The results are a dict in order of use, least recent first.

import { takeStepFromGrant } from "../../eval/fuel";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { findQuickly, hashPlainKey } from "../../jit/tables";
import { startGetAttribute } from "../../object/attributes";
import { isCallable, keywordCountOf, startCall, startCallVector } from "../../object/calls";
import { wait } from "../../object/continuation";
import { hasIndex, toIndexOr } from "../../object/conversions";
import { Deferred, defineType, Hash, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { hashInline } from "../../object/protocols";
import { PyInstance } from "../../object/shapes";
import { Slot } from "../../object/slots";
import { objectType, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  copyValues,
  hasType,
  isSmallInt,
  Keywords,
  None,
  PyObject,
  tagInt,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import {
  dictFind,
  dictInsertNew,
  dictRemoveAt,
  dictSetHashed,
  FIND_FAILED,
  firstDictPosition,
  moveDictItem,
  newDict,
  NOT_FOUND,
  PyDict,
} from "../../types/dict/dict";
import { OverflowError, TypeError } from "../../types/exceptions/hierarchy";
import { intType, newInt } from "../../types/int/int";
import { itemCountOf } from "../../types/list/list";
import { strType } from "../../types/str/string";
import { hashTuple } from "../../types/tuple/methods";
import { newTuple, PyTuple, tupleFrom, tupleType } from "../../types/tuple/tuple";

const UNBOUNDED: i64 = -1;

//  0 PyInstance | 16 callable | 24 infoType | 32 keywordMark | 40 capacity | 48 hits | 56 misses | 64 results
// 68 isTyped
@unmanaged
export class PyCacheWrapper extends PyInstance {
  callable: Owned;
  infoType: Owned;
  keywordMark: Owned;
  capacity: i64;
  hits: i64;
  misses: i64;
  results: Own<PyDict>;
  isTyped: bool;

  /** Whether `noteHit` has no need to allocate. */
  @inline
  get canHitInPlace(): bool {
    return this.capacity == UNBOUNDED || this.results.room > 0;
  }
}

/** A function that remembers its most recently used results. */
export const cacheWrapperType = defineType<PyCacheWrapper>(
  "functools._lru_cache_wrapper",
  TypeFlag.HasDict | TypeFlag.AllowsWeakReferences | TypeFlag.MethodLike,
);

@slot(Slot.Construct, cacheWrapperType)
@keywords
function construct(type: PyType, userFunction: Value, maxsize: Value, typed: bool, cacheInfoType: Value): Owned {
  if (!isCallable(userFunction)) return raise(TypeError, "the first argument must be callable");
  if (maxsize != None && !hasIndex(maxsize)) return raise(TypeError, "maxsize should be integer or None");
  const capacity = maxsize == None ? UNBOUNDED : max<i64>(toIndexOr(maxsize, OverflowError), 0);
  if (errorOccurred()) return 0;
  using results = newDict();
  using wrapper = newInstance<PyCacheWrapper>(type);
  using mark = newInstance<PyObject>(objectType);
  if (!results || !wrapper || !mark) return 0;
  wrapper.keywordMark = retain(mark.value);
  wrapper.callable = retain(userFunction);
  wrapper.infoType = retain(cacheInfoType);
  wrapper.capacity = capacity;
  wrapper.results = retain(results!);
  wrapper.isTyped = typed;
  return wrapper.value;
}

/** Whether a lone argument is a key as it is. */
@inline
function isOwnKey(value: Value): bool {
  return isSmallInt(value) || hasType(value, strType) || hasType(value, intType);
}

/** Gives the result at a position, borrowed, or 0. */
@inline
function noteHit(wrapper: PyCacheWrapper, position: i32): Value {
  const known = wrapper.results.entry(position).value;
  wrapper.hits++;
  return wrapper.capacity == UNBOUNDED || moveDictItem(wrapper.results, position, true) ? known : 0;
}

/** The arguments, then their types if those count, then a mark that no caller can pass and the keywords' names. */
function keyFor(wrapper: PyCacheWrapper, args: Vector, count: i32, keywords: Keywords): Owned {
  const isTyped = wrapper.isTyped;
  if (!isTyped && !keywords) {
    return count == 1 && isOwnKey(args[0]) ? retain(args[0]) : valueOf(tupleFrom(args, count));
  }
  const total = count + keywordCountOf(keywords);
  const key = newTuple((isTyped ? total << 1 : total) + (keywords ? 2 : 0));
  if (!key) return 0;
  copyValues(key.items, args, total);
  for (let index = 0; isTyped && index < total; index++) key.items[total + index] = retain(typeOf(args[index]).value);
  if (keywords) {
    key.items[key.length - 2] = retain(wrapper.keywordMark);
    key.items[key.length - 1] = retain(keywords.value);
  }
  return key.value;
}

function remember(wrapper: PyCacheWrapper, key: Value, hash: Hash, result: Value): Status {
  const results = wrapper.results;
  if (wrapper.capacity == UNBOUNDED) return dictSetHashed(results, key, result, hash);
  // The function may have called itself with the same arguments.
  const position = dictFind(results, key, hash);
  if (position != NOT_FOUND) return position >= 0;
  if (<i64>results.length >= wrapper.capacity) release(dictRemoveAt(results, firstDictPosition(results)));
  return dictInsertNew(results, key, result, hash);
}

@slot(Slot.Call)
function callCached(self: PyCacheWrapper, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (!self.capacity) {
    self.misses++;
    return startCallVector(self.callable, 0, args, count, keywords);
  }
  using key = keyFor(self, args, count, keywords);
  const hash: Hash = !key ? -1 : hasType(key, tupleType) ? hashTuple(cast<PyTuple>(key)) : hashInline(key);
  const position: i32 = hash == -1 ? FIND_FAILED : dictFind(self.results, key, hash);
  if (position == FIND_FAILED) return 0;
  if (position >= 0) return retain(noteHit(self, position));
  self.misses++;
  using result = wait(startCallVector(self.callable, 0, args, count, keywords));
  if (!result || !remember(self, key, hash, result)) return 0;
  return result;
}

/** Return the hits, the misses, the greatest size and the current size. */
@method
function cacheInfo(self: PyCacheWrapper): Deferred {
  using capacity: Value = self.capacity == UNBOUNDED ? None : newInt(self.capacity);
  if (!capacity) return 0;
  return startCall(self.infoType, tagInt(self.hits), tagInt(self.misses), capacity, tagInt(self.results.length));
}

/** Forget the results and the statistics. */
@method
function cacheClear(self: PyCacheWrapper): void {
  self.hits = self.misses = 0;
  self.results.clearContents();
}

/** Return the name under which pickle finds the function. */
@method("__reduce__")
function reduce(self: PyCacheWrapper): Deferred {
  return startGetAttribute(self.value, "__qualname__");
}

/** Return the function itself. */
@method("__copy__")
function copy(self: PyCacheWrapper): Value {
  return self.value;
}

/** Return the function itself. */
@method("__deepcopy__")
function copyDeeply(self: PyCacheWrapper, memo: Value): Value {
  return self.value;
}

/** For compiled code: the result for some arguments, borrowed, or ABSENT with no effect unless it is plain to see. */
export function findCachedResult(wrapper: PyCacheWrapper, arguments_: Value): Value {
  const items = cast<PyTuple>(arguments_).items;
  const isTuple = itemCountOf(arguments_) != 1 || !isOwnKey(items[0]);
  const key = isTuple ? arguments_ : items[0];
  const position = wrapper.isTyped ? NOT_FOUND : findQuickly(wrapper.results, key, hashPlainKey(key, isTuple));
  if (position < 0 || !wrapper.canHitInPlace || (isTuple && !takeStepFromGrant())) return ABSENT;
  return noteHit(wrapper, position);
}
