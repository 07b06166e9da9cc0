import { Own, Owned, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, defineType } from "../../object/declarations";
import { startIterate } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { isSmallInt, MAX_SMALL_INT, PyObject, tagInt, valueOf } from "../../object/value";
import { chainInts, toExactIndex } from "../../types/range/range";
import { reductionOf } from "../../types/sequences/iterator-state";
import { isItem, startNextInline } from "../../types/sequences/stepping";
import { refillPair } from "../../types/tuple/rows";
import { pairOf, PyTuple, tupleOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 source | 16 index | 24 pair
@unmanaged
export class PyEnumerate extends PyObject {
  source: Owned;
  index: Owned;
  pair: Own<PyTuple | null>;
}

/** An iterator over pairs of a count, from `start`, and an item of the iterable. */
export const enumerateType = defineType<PyEnumerate>("enumerate", TypeFlag.Base);

@slot(Slot.Construct, enumerateType)
@keywords
@inline
function construct(type: PyType, iterable: Value, start: Value = tagInt(0)): Deferred {
  using index = toExactIndex(start);
  using source = wait(index ? startIterate(iterable) : 0);
  const self = source ? newInstance<PyEnumerate>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.index = retain(index);
  return self.value;
}

@slot(Slot.Next)
@inline
function nextPair(self: PyEnumerate): Deferred {
  const item = wait(startNextInline(self.source));
  if (!isItem(item)) return item;
  const index = self.index;
  const isSmall = isSmallInt(index) && index != tagInt(MAX_SMALL_INT);
  const following = isSmall ? index + 2 : chainInts(retain(index), Slot.Add, tagInt(1));
  if (!following) return valueOf(pairOf(0, item));
  self.index = following;
  return refillPair(changetype<usize>(self) + offsetof<PyEnumerate>("pair"), index, item);
}

/** How to make a copy, for pickle. */
@method("__reduce__")
function reduce(self: PyEnumerate): PyTuple | null {
  return reductionOf(self.type.value, tupleOf(self.source, self.index));
}
