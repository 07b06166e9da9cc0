import { Contents } from "../heap/blocks";
import { clearValueAt, LayoutFlag, Owned, retain, Value } from "../heap/references";
import { wait } from "../object/continuation";
import { Deferred, defineType } from "../object/declarations";
import { raise, swallowError } from "../object/errors";
import { allocateObject } from "../object/memory";
import { startGetItem } from "../object/protocols";
import { Slot } from "../object/slots";
import { PyType } from "../object/type";
import { ABSENT, cast, MAX_SMALL_INT, PyObject, tagInt } from "../object/value";
import { IndexError, OverflowError, StopIteration } from "./exceptions/hierarchy";
import { isList, itemCountOf, listType, PyList } from "./list/list";
import { PyTuple, tupleType } from "./tuple/tuple";

//  0 refcount | 4 type | 8 sequence | 16 index
/** The layout of every iterator that walks a sequence by position. */
@unmanaged
export class PySequenceIterator extends PyObject {
  /** 0 once the iterator is exhausted. */
  sequence: Owned;
  index: i64;

  /** Lets the sequence go, and gives ABSENT. */
  @inline
  finish(): Value {
    clearValueAt(changetype<usize>(this) + offsetof<PySequenceIterator>("sequence"));
    return ABSENT;
  }
}

export const sequenceIteratorType = defineType<PySequenceIterator>("iterator", LayoutFlag.HoldsFirstWord);
export const listIteratorType = defineType<PySequenceIterator>("list_iterator", LayoutFlag.HoldsFirstWord);
export const tupleIteratorType = defineType<PySequenceIterator>("tuple_iterator", LayoutFlag.HoldsFirstWord);

@inline
export function newSequenceIterator(type: PyType, sequence: Value): PySequenceIterator | null {
  const iterator = allocateObject<PySequenceIterator>(type, offsetof<PySequenceIterator>(), Contents.Container);
  if (!iterator) return null;
  iterator.sequence = retain(sequence);
  iterator.index = 0;
  return iterator;
}

@slot(Slot.Iterate, listType, tupleType)
function iterateStored(self: Value): PySequenceIterator | null {
  return newSequenceIterator(isList(self) ? listIteratorType : tupleIteratorType, self);
}

@slot(Slot.Next, listIteratorType, tupleIteratorType)
@inline
export function nextStored(self: PySequenceIterator): Owned {
  const sequence = self.sequence;
  const index = self.index;
  if (index >= <i64>itemCountOf(sequence)) return self.finish();
  self.index = index + 1;
  const items = self.type == listIteratorType ? cast<PyList>(sequence).items : cast<PyTuple>(sequence).items;
  return retain(items[<i32>index]);
}

@slot(Slot.Next, sequenceIteratorType)
function nextIndexed(self: PySequenceIterator): Deferred {
  using sequence: Value = retain(self.sequence);
  if (!sequence) return ABSENT;
  if (self.index >= MAX_SMALL_INT) return raise(OverflowError, "iter index too large");
  const item = wait(startGetItem(sequence, tagInt(self.index)));
  if (item) self.index++;
  return !item && (swallowError(IndexError) || swallowError(StopIteration)) ? self.finish() : item;
}
