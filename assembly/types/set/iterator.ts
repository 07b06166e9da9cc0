import { Contents } from "../../heap/blocks";
import { Own, Owned, release, retain } from "../../heap/references";
import { defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { Slot } from "../../object/slots";
import { ABSENT, PyObject } from "../../object/value";
import { reduceToRemainingItems } from "../dict/iterators";
import { RuntimeError } from "../exceptions/hierarchy";
import { frozenSetType, PySet, SetEntry, setType } from "./set";
import { emptyTuple, PyTuple } from "../tuple/tuple";

//  0 refcount | 4 type | 8 set | 12 position | 16 expectedLength | 20 remaining
@unmanaged
export class PySetIterator extends PyObject {
  /** Null once the iterator is exhausted. */
  set: Own<PySet | null>;
  position: i32;
  expectedLength: i32;
  remaining: i32;

  /** Gives null at the end. */
  @inline
  advance(set: PySet): SetEntry | null {
    const position = set.nextPosition(this.position);
    if (position < 0) return null;
    this.position = position + 1;
    this.remaining--;
    return set.entry(position);
  }

  finish(): Owned {
    const set = this.set;
    this.set = null;
    release(set);
    return ABSENT;
  }
}

export const setIteratorType = defineType<PySetIterator>("set_iterator");

@slot(Slot.Iterate, setType, frozenSetType)
function iterateSet(self: PySet): PySetIterator | null {
  const iterator = allocateObject<PySetIterator>(setIteratorType, offsetof<PySetIterator>(), Contents.Container);
  if (!iterator) return null;
  iterator.set = retain(self);
  iterator.position = 0;
  iterator.expectedLength = iterator.remaining = self.length;
  return iterator;
}

@slot(Slot.Next)
function nextInSet(self: PySetIterator): Owned {
  const set = self.set;
  if (!set) return ABSENT;
  if (set.length != self.expectedLength) {
    self.expectedLength = -1;
    return raise(RuntimeError, "Set changed size during iteration");
  }
  const entry = self.advance(set);
  return entry ? retain(entry.key) : self.finish();
}

/** Return how many items are left. */
@method("__length_hint__")
function countRemaining(self: PySetIterator): i32 {
  const set = self.set;
  return set && set.length == self.expectedLength ? max(self.remaining, 0) : 0;
}

/** Return what pickle needs to make the iterator again. */
@method("__reduce__")
function reduce(self: PySetIterator): PyTuple | null {
  const set = self.set;
  if (!set) return reduceToRemainingItems(emptyTuple.value);
  using copy = iterateSet(set);
  if (!copy) return null;
  copy.position = self.position;
  copy.expectedLength = self.expectedLength;
  return reduceToRemainingItems(copy.value);
}
