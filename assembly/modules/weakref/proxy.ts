// Weak proxies, which pass each operation on to their referent.

import { Owned, retain, Value } from "../../heap/references";
import { isWeakProxy, PyWeakReference, referentOf } from "./reference";
import { startGetAttribute, startSetAttribute } from "../../object/attributes";
import { startCall, startCallMethod, startCallVector } from "../../object/calls";
import { asIndexObject } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterator, startIterate, startNext } from "../../object/iteration";
import { startBinary, startCompare, startUnary } from "../../object/operators";
import { startContains, startGetItem, startLength, startSetItem, startStr, startTruth } from "../../object/protocols";
import { isReflectedSlot, Slot, unreflected } from "../../object/slots";
import { cast, Keywords, typeName, Vector } from "../../object/value";
import { ReferenceError, TypeError } from "../../types/exceptions/hierarchy";
import { floatType } from "../../types/float/float";
import { intType } from "../../types/int/int";
import { PyStr } from "../../types/str/string";

/** Stands in for an object without keeping it alive. */
export const weakProxyType = defineType<PyWeakReference>("weakref.ProxyType");
/** Stands in for a callable without keeping it alive. */
export const callableWeakProxyType = defineType<PyWeakReference>("weakref.CallableProxyType");

/** A proxy's referent, or any other value as it is. */
function unwrap(value: Value): Owned {
  if (!isWeakProxy(value)) return retain(value);
  return referentOf(value)
    ? retain(referentOf(value))
    : raise(ReferenceError, "weakly-referenced object no longer exists");
}

// prettier-ignore
@slot(
  Slot.Compare, Slot.Add, Slot.Subtract, Slot.Multiply, Slot.Divide, Slot.FloorDivide, Slot.Remainder, Slot.Power,
  Slot.ShiftLeft, Slot.ShiftRight, Slot.And, Slot.Or, Slot.Xor, Slot.MatrixMultiply, Slot.DivideWithRemainder,
  Slot.InPlaceAdd, Slot.InPlaceSubtract, Slot.InPlaceMultiply, Slot.InPlaceDivide, Slot.InPlaceFloorDivide,
  Slot.InPlaceRemainder, Slot.InPlacePower, Slot.InPlaceShiftLeft, Slot.InPlaceShiftRight, Slot.InPlaceAnd,
  Slot.InPlaceOr, Slot.InPlaceXor, Slot.InPlaceMatrixMultiply, weakProxyType, callableWeakProxyType,
)
function forwardBinary(left: Value, right: Value, modulus: Value, slot: Slot): Deferred {
  using first = unwrap(left);
  using second: Owned = first ? unwrap(right) : 0;
  using third: Owned = second && modulus ? unwrap(modulus) : 0;
  if (!second || (modulus && !third)) return 0;
  if (slot <= Slot.GreaterEqual) return startCompare(first, second, slot);
  return startBinary(first, second, isReflectedSlot(slot) ? unreflected(slot) : slot, third);
}

function startNextOfReferent(referent: Value): Deferred {
  if (isIterator(referent)) return startNext(referent);
  return raise(TypeError, `Weakref proxy referenced a non-iterator '${typeName(referent)}' object`);
}

function startOnReferent(referent: Value, key: Value, value: Value, slot: Slot): Deferred {
  switch (slot) {
    case Slot.Truth:
      return startTruth(referent);
    case Slot.ToInt:
      return startCall(intType.value, referent);
    case Slot.ToFloat:
      return startCall(floatType.value, referent);
    case Slot.ToIndex:
      return asIndexObject(referent);
    case Slot.Length:
      return startLength(referent);
    case Slot.Str:
      return startStr(referent);
    case Slot.Iterate:
      return startIterate(referent);
    case Slot.Next:
      return startNextOfReferent(referent);
    case Slot.Contains:
      return startContains(referent, key);
    case Slot.GetItem:
      return startGetItem(referent, key);
    case Slot.SetItem:
    case Slot.DeleteItem:
      return startSetItem(referent, key, value);
    case Slot.GetAttribute:
      return startGetAttribute(referent, cast<PyStr>(key));
    case Slot.SetAttribute:
      return startSetAttribute(referent, cast<PyStr>(key), value);
    default:
      return startUnary(referent, slot);
  }
}

// prettier-ignore
@slot(
  Slot.Negative, Slot.Positive, Slot.Invert, Slot.Absolute, Slot.Truth, Slot.ToInt, Slot.ToFloat, Slot.ToIndex,
  Slot.Length, Slot.Str, Slot.Iterate, Slot.Next, Slot.Contains, Slot.GetItem, Slot.SetItem, Slot.GetAttribute,
  Slot.SetAttribute, weakProxyType, callableWeakProxyType,
)
function forward(self: Value, key: Value, value: Value, slot: Slot): Deferred {
  using referent = unwrap(self);
  return referent ? startOnReferent(referent, key, value, slot) : 0;
}

@slot(Slot.Call, callableWeakProxyType)
function forwardCall(self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  using referent = unwrap(self);
  return referent ? startCallVector(referent, 0, items, count, keywords) : 0;
}

function startForwarding(proxy: Value, name: PyStr): Deferred {
  using referent = unwrap(proxy);
  return referent ? startCallMethod(referent, name) : 0;
}

/** Give the referent's bytes. */
@method("__bytes__", weakProxyType)
function forwardBytes(self: Value): Deferred {
  return startForwarding(self, "__bytes__");
}

/** Iterate over the referent backwards. */
@method("__reversed__", weakProxyType)
function forwardReversed(self: Value): Deferred {
  return startForwarding(self, "__reversed__");
}
