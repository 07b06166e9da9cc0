// Iterating backwards. A PySequenceIterator's index falls to -1.

import { LayoutFlag, retain, Value } from "../../heap/references";
import { startCallSpecial } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Status } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { isSequenceLike } from "../../object/iteration";
import { lookupType } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { lengthOf, startGetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, None, typeName, typeOf, valueOf } from "../../object/value";
import { IndexError, StopIteration, TypeError } from "../exceptions/hierarchy";
import { newInt } from "../int/int";
import { itemCountOf, itemsOf, listType, newList, PyList } from "../list/list";
import { reverseRange } from "../range/range-iterator";
import { PyRange, rangeType } from "../range/range";
import { newSequenceIterator, PySequenceIterator } from "../sequence-iterator";
import { IteratorPosition, reduceSequenceIterator, reductionOf } from "./iterator-state";
import { emptyTuple, PyTuple, tupleOf, tupleType } from "../tuple/tuple";

/** An iterator over a sequence's items, from the last to the first. */
export const reversedType = defineType<PySequenceIterator>("reversed", LayoutFlag.HoldsFirstWord | TypeFlag.Base);
export const listReverseIteratorType = defineType<PySequenceIterator>(
  "list_reverseiterator",
  LayoutFlag.HoldsFirstWord,
);

/** An iterator from the last item to the first. */
@method("__reversed__")
function reverseList(self: PyList): PySequenceIterator | null {
  const iterator = newSequenceIterator(listReverseIteratorType, self.value);
  if (iterator) iterator.index = self.length - 1;
  return iterator;
}

@slot(Slot.Construct, reversedType)
function construct(type: PyType, sequence: Value): Deferred {
  if (hasType(sequence, listType)) return valueOf(reverseList(cast<PyList>(sequence)));
  if (hasType(sequence, rangeType)) return reverseRange(cast<PyRange>(sequence));
  const method = lookupType(typeOf(sequence), "__reversed__");
  if (method && method != None) return startCallSpecial(method, sequence);
  if (method || !isSequenceLike(sequence)) return raise(TypeError, `'${typeName(sequence)}' object is not reversible`);
  const length = lengthOf(sequence);
  const iterator = length >= 0 ? newInstance<PySequenceIterator>(type) : null;
  if (!iterator) return 0;
  iterator.sequence = retain(sequence);
  iterator.index = length - 1;
  return iterator.value;
}

@slot(Slot.Next, listReverseIteratorType)
@inline
function previousStored(self: PySequenceIterator): Value {
  if (<u64>self.index >= <u64>itemCountOf(self.sequence)) return self.finish();
  const index = self.index;
  self.index = index - 1;
  return itemsOf(self.sequence)[<i32>index];
}

@slot(Slot.Next, reversedType)
function previousIndexed(self: PySequenceIterator): Deferred {
  if (hasType(self.sequence, tupleType)) return retain(previousStored(self));
  if (!self.sequence || self.index < 0) return self.finish();
  using sequence: Value = retain(self.sequence);
  using index: Value = newInt(self.index);
  const item = wait(index ? startGetItem(sequence, index) : 0);
  self.index--;
  if (item) return item;
  self.finish();
  return swallowError(IndexError) || swallowError(StopIteration) ? ABSENT : 0;
}

function currentLength(self: PySequenceIterator): i64 {
  using sequence = retain(self.sequence);
  return sequence && self.type != listReverseIteratorType ? lengthOf(sequence) : <i64>itemCountOf(sequence);
}

/** How many items are left. */
@method("__length_hint__", reversedType, listReverseIteratorType)
function countRemaining(self: PySequenceIterator): i64 {
  const length = currentLength(self);
  return length < 0 ? -1 : length <= self.index ? 0 : max<i64>(self.index + 1, 0);
}

/** How to make a copy, for pickle. */
@method("__reduce__", reversedType, listReverseIteratorType)
function reduce(self: PySequenceIterator): PyTuple | null {
  if (self.type == listReverseIteratorType) {
    using empty = newList();
    return empty ? reduceSequenceIterator(self, empty.value, "reversed") : null;
  }
  if (!self.sequence) return reductionOf(self.type.value, tupleOf(emptyTuple.value));
  using index = newInt(self.index);
  return index ? reductionOf(self.type.value, tupleOf(self.sequence), index) : null;
}

/** Move to a position, for pickle. */
@method("__setstate__", reversedType, listReverseIteratorType)
function setPosition(self: PySequenceIterator, state: IteratorPosition): Status {
  const length = currentLength(self);
  if (length >= 0) self.index = max<i64>(min(state, length - 1), -1);
  return length >= 0;
}
