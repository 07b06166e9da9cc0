// itertools.repeat. It is here so that a list can take all of its items at once.

import { Owned, retain, Value } from "../../heap/references";
import { toIndex } from "../../object/conversions";
import { defineType, showRepr } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, MISSING, PyObject } from "../../object/value";
import { TypeError } from "../exceptions/hierarchy";
import { PyStr } from "../str/string";

//  0 refcount | 4 type | 8 item | 16 remaining
@unmanaged
export class PyRepeat extends PyObject {
  item: Owned;
  /** Negative for no end. */
  remaining: i64;
}

/** An iterator that gives one object `times` times, or for ever. */
export const repeatType = defineType<PyRepeat>("itertools.repeat", TypeFlag.Base);

@slot(Slot.Construct, repeatType)
@keywords
function constructRepeat(type: PyType, object: Value, times: Value = MISSING): PyRepeat | null {
  const remaining = times ? max<i64>(toIndex(times), 0) : -1;
  if (errorOccurred()) return null;
  const self = newInstance<PyRepeat>(type);
  if (!self) return null;
  self.item = retain(object);
  self.remaining = remaining;
  return self;
}

@slot(Slot.Next)
function nextRepetition(self: PyRepeat): Value {
  if (!self.remaining) return ABSENT;
  if (self.remaining > 0) self.remaining--;
  return self.item;
}

@slot(Slot.Repr)
function representRepeat(self: PyRepeat): PyStr | null {
  if (self.remaining < 0) return `${self.type.name}(${showRepr(self.item)})`;
  return `${self.type.name}(${showRepr(self.item)}, ${self.remaining})`;
}

/** How many items are left. */
@method("__length_hint__")
function countRemaining(self: PyRepeat): i64 {
  if (self.remaining < 0) return raise(TypeError, "len() of unsized object");
  return self.remaining;
}
