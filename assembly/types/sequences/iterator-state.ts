// Pickling and measuring iterators.

import { rootFrame } from "../../eval/frame";
import { startGetOptionalItem } from "../../eval/instructions/namespaces";
import { interpreter, thread } from "../../eval/thread";
import { Owned, retain, Value } from "../../heap/references";
import { currentFrame } from "../../jit/frames";
import { settle } from "../../object/continuation";
import { toIndex } from "../../object/conversions";
import { raise } from "../../object/errors";
import { lengthOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { ABSENT, MAX_SMALL_INT, NotImplemented, tagInt, typeOf, valueOf } from "../../object/value";
import { bytearrayIteratorType, bytesIteratorType } from "../bytes/sequence";
import { AttributeError, TypeError } from "../exceptions/hierarchy";
import { isInt, newInt } from "../int/int";
import { itemCountOf, newList } from "../list/list";
import { listIteratorType, PySequenceIterator, sequenceIteratorType, tupleIteratorType } from "../sequence-iterator";
import { asciiIteratorType, strIteratorType } from "../str/slots";
import { PyStr } from "../str/string";
import { emptyTuple, PyTuple, tupleOf } from "../tuple/tuple";

/** A builtin as the script sees it now. Finding it can run Python, so do so before reading an iterator's state. */
export function builtinNamed(name: PyStr): Owned {
  const builtins = thread.frame == rootFrame ? interpreter.builtins.value : currentFrame().callee.builtins;
  const found = settle(startGetOptionalItem(builtins, name.value));
  if (found == ABSENT) return raise(AttributeError, name);
  return found;
}

/** A result for `__reduce__`. It consumes `args`, and fails if that is null. A `state` of 0 is left out. */
export function reductionOf(maker: Value, args: PyTuple | null, state: Value = 0): PyTuple | null {
  using held = args;
  return held ? tupleOf(maker, held.value, state) : null;
}

/** `__reduce__` for a PySequenceIterator that the named builtin makes. `empty` stands in once it is exhausted. */
export function reduceSequenceIterator(
  self: PySequenceIterator,
  empty: Value,
  builtin: PyStr = "iter",
): PyTuple | null {
  using maker = builtinNamed(builtin);
  if (!maker) return null;
  if (!self.sequence || self.index < 0) return reductionOf(maker, tupleOf(empty));
  return reductionOf(maker, tupleOf(self.sequence), tagInt(self.index));
}

/** The argument of an iterator's `__setstate__`. */
export type IteratorPosition = i64;

export function toIteratorPosition(state: Value): IteratorPosition {
  if (!isInt(state)) return raise(TypeError, "an integer is required");
  return min(toIndex(state), MAX_SMALL_INT);
}

/** How to make a copy, for pickle. */
@method("__reduce__", sequenceIteratorType, listIteratorType, tupleIteratorType, asciiIteratorType, strIteratorType, bytesIteratorType, bytearrayIteratorType)
function reduce(self: PySequenceIterator): PyTuple | null {
  if (self.type == asciiIteratorType || self.type == strIteratorType) return reduceSequenceIterator(self, "".value);
  using empty = self.type == listIteratorType ? valueOf(newList()) : emptyTuple.value;
  return empty ? reduceSequenceIterator(self, empty) : null;
}

// Apart from the plain `iterator`, these two serve any sequence that keeps its length where a tuple does.

/** Move to a position, for pickle. */
@method("__setstate__", sequenceIteratorType, listIteratorType, tupleIteratorType, asciiIteratorType, strIteratorType, bytesIteratorType, bytearrayIteratorType)
function setSequenceIteratorState(self: PySequenceIterator, state: IteratorPosition): void {
  if (!self.sequence) return;
  if (state < 0 && (self.type == listIteratorType || self.type == bytearrayIteratorType)) self.finish();
  self.index = max<i64>(self.type == sequenceIteratorType ? state : min<i64>(state, itemCountOf(self.sequence)), 0);
}

/** How many items are left. */
@method(
  "__length_hint__", sequenceIteratorType, listIteratorType, tupleIteratorType, asciiIteratorType, strIteratorType,
  bytesIteratorType, bytearrayIteratorType,
)
export function sequenceIteratorLengthHint(self: PySequenceIterator): Owned {
  using sequence = retain(self.sequence);
  if (!sequence) return tagInt(0);
  if (!typeOf(sequence).slot(Slot.Length)) return NotImplemented;
  const length = self.type == sequenceIteratorType ? lengthOf(sequence) : <i64>itemCountOf(sequence);
  return length < 0 ? 0 : newInt(max<i64>(length - self.index, 0));
}
