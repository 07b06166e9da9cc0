// count and cycle.

import { Own, Owned, release, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, defineType, showRepr } from "../../object/declarations";
import { raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { startBinary } from "../../object/operators";
import { Slot } from "../../object/slots";
import { isSubtype, PyType, TypeFlag } from "../../object/type";
import { ABSENT, fitsSmallInt, isSmallInt, PyObject, tagInt, typeOf, untagInt } from "../../object/value";
import { complexType } from "../../types/complex/complex";
import { TypeError } from "../../types/exceptions/hierarchy";
import { intFitsInt64, intToInt64, isInt } from "../../types/int/int";
import { listAppend, newList, PyList } from "../../types/list/list";
import { toExactIndex } from "../../types/range/range";
import { PyStr } from "../../types/str/string";

//  0 refcount | 4 type | 8 current | 16 step
@unmanaged
export class PyCount extends PyObject {
  current: Owned;
  step: Owned;
}

/** An endless iterator over numbers from `start`, `step` apart. */
export const itertoolsCountType = defineType<PyCount>("itertools.count", TypeFlag.Base);

function isNumeric(value: Value): bool {
  const type = typeOf(value);
  return (
    (type.slot(Slot.ToIndex) | type.slot(Slot.ToInt) | type.slot(Slot.ToFloat)) != 0 || isSubtype(type, complexType)
  );
}

function isOne(value: Value): bool {
  return isInt(value) && intFitsInt64(value) && intToInt64(value) == 1;
}

@slot(Slot.Construct, itertoolsCountType)
@keywords
function constructCount(type: PyType, start: Value = tagInt(0), step: Value = tagInt(1)): PyCount | null {
  if (!isNumeric(start) || !isNumeric(step)) return raise(TypeError, "a number is required");
  const isPlain = isInt(start) && isOne(step);
  using first = isPlain ? toExactIndex(start) : retain(start);
  const self = first ? newInstance<PyCount>(type) : null;
  if (!self) return null;
  self.current = retain(first);
  self.step = isPlain ? tagInt(1) : retain(step);
  return self;
}

@slot(Slot.Next)
@inline
export function nextInCount(self: PyCount): Deferred {
  const current: Value = self.current;
  if (isSmallInt(current & self.step) && fitsSmallInt(untagInt(current) + untagInt(self.step))) {
    self.current = current + self.step - 1;
    return current;
  }
  using held: Value = retain(current);
  const following = wait(startBinary(held, self.step, Slot.Add));
  if (!following) return 0;
  release(self.current);
  self.current = following;
  return held;
}

@slot(Slot.Repr)
function representCount(self: PyCount): PyStr | null {
  using current = retain(self.current);
  if (isOne(self.step)) return `${self.type.name}(${showRepr(current)})`;
  return `${self.type.name}(${showRepr(current)}, ${showRepr(self.step)})`;
}

//  0 refcount | 4 type | 8 source | 16 saved | 20 index
@unmanaged
export class PyCycle extends PyObject {
  /** 0 after the first pass. */
  source: Owned;
  saved: Own<PyList>;
  index: i32;
}

/** An iterator over an iterable's items, again and again. */
export const cycleType = defineType<PyCycle>("itertools.cycle", TypeFlag.Base);

@slot(Slot.Construct, cycleType)
function constructCycle(type: PyType, iterable: Value): Deferred {
  using source = wait(startIterate(iterable));
  using saved = source ? newList() : null;
  const self = saved ? newInstance<PyCycle>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.saved = retain(saved!);
  return self.value;
}

@slot(Slot.Next)
function nextInCycle(self: PyCycle): Deferred {
  if (self.source) {
    using source: Value = retain(self.source);
    using item = wait(startNext(source));
    if (!item || (item != ABSENT && !listAppend(self.saved, item))) return 0;
    if (item != ABSENT) return item;
    release(self.source);
    self.source = 0;
  }
  if (!self.saved.length) return ABSENT;
  const index = self.index < self.saved.length ? self.index : 0;
  self.index = index + 1;
  return retain(self.saved.items[index]);
}
