// len, iter and next.

import { clearValueAt, Owned, retain, Value } from "../../heap/references";
import { isCallable, startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, defineType } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { startIterate, startNext, startNextOrStop } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { startLength } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, cast, hasType, isSmallInt, MISSING, PyObject } from "../../object/value";
import { StopIteration, TypeError } from "../../types/exceptions/hierarchy";
import { PyRange, rangeType } from "../../types/range/range";
import { builtinNamed, reductionOf } from "../../types/sequences/iterator-state";
import { emptyTuple, PyTuple, tupleOf } from "../../types/tuple/tuple";

/** The number of items in a container. */
@method(builtinsModule)
function len(obj: Value): Deferred {
  if (hasType(obj, rangeType) && isSmallInt(cast<PyRange>(obj).length)) return cast<PyRange>(obj).length;
  return startLength(obj);
}

//  0 refcount | 4 type | 8 callable | 16 sentinel
@unmanaged
export class PyCallableIterator extends PyObject {
  /** 0 once the iterator is exhausted. */
  callable: Owned;
  sentinel: Owned;
}

export const callableIteratorType = defineType<PyCallableIterator>("callable_iterator");

/** An iterator over an iterable. With a sentinel: over the results of calling `object`, until one equals that. */
@method(builtinsModule)
function iter(object: Value, sentinel: Value = MISSING): Deferred {
  if (!sentinel) return startIterate(object);
  if (!isCallable(object)) return raise(TypeError, "iter(v, w): v must be callable");
  const iterator = newInstance<PyCallableIterator>(callableIteratorType);
  if (!iterator) return 0;
  iterator.callable = retain(object);
  iterator.sentinel = retain(sentinel);
  return iterator.value;
}

@slot(Slot.Next)
function nextResult(self: PyCallableIterator): Deferred {
  using callable: Value = retain(self.callable);
  if (!callable) return ABSENT;
  using result = wait(startCall(callable));
  if (!result && !swallowError(StopIteration)) return 0;
  // The call may have exhausted this iterator.
  const isEnd = result && self.sentinel ? equals(self.sentinel, result) : 1;
  if (isEnd < 0) return 0;
  if (!isEnd) return result;
  clearValueAt(changetype<usize>(self) + offsetof<PyCallableIterator>("callable"));
  clearValueAt(changetype<usize>(self) + offsetof<PyCallableIterator>("sentinel"));
  return ABSENT;
}

/** How to make a copy, for pickle. */
@method("__reduce__")
function reduce(self: PyCallableIterator): PyTuple | null {
  using maker = builtinNamed("iter");
  if (!maker) return null;
  return reductionOf(maker, self.callable ? tupleOf(self.callable, self.sentinel) : tupleOf(emptyTuple.value));
}

/** An iterator's next item. At the end it returns `default`, or without one raises StopIteration. */
@method(builtinsModule)
function next(iterator: Value, default_: Value = MISSING): Deferred {
  if (!default_) return startNextOrStop(iterator);
  const item = wait(startNext(iterator));
  return item == ABSENT ? retain(default_) : item;
}
