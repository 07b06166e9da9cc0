import { Contents } from "../../heap/blocks";
import { LayoutFlag, Owned, retain, Value } from "../../heap/references";
import { startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, truthResult } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject } from "../../object/memory";
import { compare, startCompare } from "../../object/operators";
import { Slot } from "../../object/slots";
import { cast, hasType, isSmallInt, PyObject, tagInt } from "../../object/value";
import { AttributeError, TypeError } from "../../types/exceptions/hierarchy";

//  0 refcount | 4 type | 8 comparison | 16 object
/** What `cmp_to_key` returns, and, with an object, what calling that returns. */
@unmanaged
export class PyKeyWrapper extends PyObject {
  comparison: Owned;
  @mutableMember("obj")
  object: Owned;
}

export const keyWrapperType = defineType<PyKeyWrapper>("functools.KeyWrapper", LayoutFlag.HoldsAllWords);

export function newKeyWrapper(comparison: Value, object: Value): PyKeyWrapper | null {
  const wrapper = allocateObject<PyKeyWrapper>(keyWrapperType, offsetof<PyKeyWrapper>(), Contents.Container);
  if (!wrapper) return null;
  wrapper.comparison = retain(comparison);
  wrapper.object = retain(object);
  return wrapper;
}

@slot(Slot.Call)
@keywords
function wrap(self: PyKeyWrapper, obj: Value): PyKeyWrapper | null {
  return newKeyWrapper(self.comparison, obj);
}

@getter("__text_signature__")
function getSignature(self: PyKeyWrapper): Value {
  return "(obj)".value;
}

@slot(Slot.Compare)
function compareWrapped(self: PyKeyWrapper, other: Value, slot: Slot): Deferred {
  if (!hasType(other, keyWrapperType)) return raise(TypeError, "other argument must be K instance");
  using left: Value = retain(self.object);
  using right: Value = retain(cast<PyKeyWrapper>(other).object);
  if (!left || !right) return raise(AttributeError, "object");
  using order = wait(startCall(self.comparison, left, right));
  if (isSmallInt(order)) return truthResult(compare(order, tagInt(0), slot));
  return order ? startCompare(order, tagInt(0), slot) : 0;
}
