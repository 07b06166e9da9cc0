import { Own, retain, Value } from "../../heap/references";
import { PyDeque } from "./deque";
import { Index } from "../../object/conversions";
import { defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, PyObject, tagInt, valueOf } from "../../object/value";
import { RuntimeError } from "../../types/exceptions/hierarchy";
import { pairOf, PyTuple, tupleOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 deque | 12 changes | 16 remaining
@unmanaged
export class PyDequeIterator extends PyObject {
  deque: Own<PyDeque>;
  /** The deque's count of changes at the start. */
  changes: u32;
  remaining: i32;
}

export const dequeIteratorType = defineType<PyDequeIterator>("collections._deque_iterator");
export const reverseDequeIteratorType = defineType<PyDequeIterator>("collections._deque_reverse_iterator");

@slot(Slot.Construct, dequeIteratorType, reverseDequeIteratorType)
function construct(type: PyType, deque: PyDeque, index: Index = 0): PyDequeIterator | null {
  const iterator = newInstance<PyDequeIterator>(type);
  if (!iterator) return null;
  iterator.deque = retain(deque);
  iterator.changes = deque.changes;
  iterator.remaining = deque.length - <i32>min<i64>(max<i64>(index, 0), deque.length);
  return iterator;
}

@slot(Slot.Iterate)
function iterateDeque(self: PyDeque): PyDequeIterator | null {
  return construct(dequeIteratorType, self);
}

/** Return an iterator from right to left. */
@method("__reversed__")
function reverseDeque(self: PyDeque): PyDequeIterator | null {
  return construct(reverseDequeIteratorType, self);
}

@slot(Slot.Next, dequeIteratorType, reverseDequeIteratorType)
function nextInDeque(self: PyDequeIterator): Value {
  const deque = self.deque;
  const isForward = self.type == dequeIteratorType;
  if (deque.changes != self.changes && (isForward || self.remaining)) {
    self.remaining = 0;
    return raise(RuntimeError, "deque mutated during iteration");
  }
  // The count of changes can wrap round, so it alone does not show that the index is in range.
  if (!self.remaining || self.remaining > deque.length) return ABSENT;
  self.remaining--;
  return deque.at(isForward ? deque.length - 1 - self.remaining : self.remaining);
}

/** Return how many items are left. */
@method("__length_hint__", dequeIteratorType, reverseDequeIteratorType)
function countRemaining(self: PyDequeIterator): i32 {
  return self.remaining;
}

/** Return what pickle needs to make the iterator again. */
@method("__reduce__", dequeIteratorType, reverseDequeIteratorType)
function reduce(self: PyDequeIterator): PyTuple | null {
  return pairOf(self.type.value, valueOf(tupleOf(self.deque.value, tagInt(self.deque.length - self.remaining))));
}
