// Weak references. A referent's chain starts with its shared reference and then its shared proxy, where it has them:
// those without a callback, which everyone who asks for one gets.

import { retain, Value } from "../../heap/references";
import { attachWeakLink, detachWeakLink, firstWeakLink, WeakLink } from "../../heap/weak-links";
import { callableWeakProxyType, weakProxyType } from "./proxy";
import { startGetSpecial } from "../../object/attributes";
import { settle } from "../../object/continuation";
import { Deferred, defineType, Hash, Status } from "../../object/declarations";
import { raise, raiseMemoryError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { startCompare } from "../../object/operators";
import { hashOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { hasTypeFlag, isInstance, PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  Keywords,
  None,
  NotImplemented,
  orNone,
  typeName,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import { TypeError } from "../../types/exceptions/hierarchy";
import { newBuilder } from "../../types/str/builder";
import { isStr, PyStr } from "../../types/str/string";
import { qualifiedTypeName } from "../../types/type-names";

//  0 refcount | 4 type | 8 callback | 16 referent | 20 next | 24 previous | 32 hash
@unmanaged
export class PyWeakReference extends WeakLink {
  /** The referent's, kept so that a dead reference can still be found in a table. -1 until it is needed. */
  hash: Hash;

  clearContents(): void {
    detachWeakLink(this);
  }
}

/** Refers to an object without keeping it alive. Call it to get the object, or None once that has died. */
export const weakReferenceType = defineType<PyWeakReference>("weakref.ReferenceType", TypeFlag.Base);

/** The referent, borrowed, or 0 if it is dead. */
@inline
export function referentOf(link: Value): Value {
  return <Value>cast<WeakLink>(link).referent;
}

export function isWeakProxy(value: Value): bool {
  return hasType(value, weakProxyType) || hasType(value, callableWeakProxyType);
}

function isShared(link: WeakLink | null, isProxy: bool): bool {
  if (!link || link.callback) return false;
  return isProxy ? isWeakProxy(valueOf(link)) : hasType(valueOf(link), weakReferenceType);
}

/** A reference or proxy of this type. `callback` may be None. */
export function newWeakLink(type: PyType, referent: Value, callback: Value): PyWeakReference | null {
  if (!hasTypeFlag(referent, TypeFlag.AllowsWeakReferences)) {
    return raise(TypeError, `cannot create weak reference to '${typeName(referent)}' object`);
  }
  const first = firstWeakLink(<usize>referent);
  const reference = isShared(first, false) ? first : null;
  const second = reference ? reference.next : first;
  const proxy = isShared(second, true) ? second : null;
  const isSharedReference = callback == None && type == weakReferenceType;
  const isSharedProxy = callback == None && (type == weakProxyType || type == callableWeakProxyType);
  const existing = isSharedReference ? reference : isSharedProxy ? proxy : null;
  if (existing) return retain(changetype<PyWeakReference>(existing));
  using link = newInstance<PyWeakReference>(type);
  if (!link) return null;
  link.hash = -1;
  link.callback = callback == None ? 0 : retain(callback);
  if (!attachWeakLink(link, <usize>referent, isSharedReference ? null : proxy ? proxy : reference))
    return raiseMemoryError();
  return link;
}

function checkCount(name: PyStr, count: i32): Status {
  if (count == 1 || count == 2) return true;
  return raise(TypeError, `${name} expected ${count ? "at most 2 arguments" : "at least 1 argument"}, got ${count}`);
}

/** Keywords are left to a subclass's `__init__`. */
@slot(Slot.Construct, weakReferenceType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyWeakReference | null {
  return checkCount("__new__", count) ? newWeakLink(type, args[0], count == 2 ? args[1] : None) : null;
}

@slot(Slot.Initialize, weakReferenceType)
function initialize(self: Value, args: Vector, count: i32, keywords: Keywords): Status {
  if (keywords) return raise(TypeError, "ref() takes no keyword arguments");
  return checkCount("__init__", count);
}

@slot(Slot.Call, weakReferenceType)
function dereference(self: Value, args: Vector, count: i32, keywords: Keywords): Value {
  if (keywords) return raise(TypeError, "weakref() takes no keyword arguments");
  return count ? raise(TypeError, `weakref expected 0 arguments, got ${count}`) : orNone(referentOf(self));
}

@getter("__callback__", weakReferenceType)
function getCallback(self: PyWeakReference): Value {
  return orNone(self.callback);
}

@slot(Slot.Hash, weakReferenceType)
function hashReferent(self: PyWeakReference): Hash {
  if (self.hash != -1) return self.hash;
  using referent: Value = retain(<Value>self.referent);
  if (!referent) return raise(TypeError, "weak object has gone away");
  self.hash = hashOf(referent);
  return self.hash;
}

@slot(Slot.Equal, Slot.NotEqual, weakReferenceType)
function compareReferents(self: Value, other: Value, slot: Slot): Deferred {
  if (!isInstance(other, weakReferenceType)) return NotImplemented;
  using left: Value = retain(referentOf(self));
  using right: Value = retain(referentOf(other));
  return left && right ? startCompare(left, right, slot) : boolValue((self == other) == (slot == Slot.Equal));
}

@slot(Slot.Repr, weakReferenceType, weakProxyType, callableWeakProxyType)
function represent(self: Value): PyStr | null {
  using referent: Value = retain(referentOf(self));
  using name = referent && !isWeakProxy(self) ? settle(startGetSpecial(referent, "__name__")) : ABSENT;
  if (!name) return null;
  const text = newBuilder()
    .add(isWeakProxy(self) ? "<weakproxy at " : "<weakref at ")
    .addAddress(self);
  if (!referent) return text.add("; dead>").finish();
  text
    .add("; to '")
    .addOwned(qualifiedTypeName(typeOf(referent)))
    .add("' at ")
    .addAddress(referent);
  if (isStr(name)) text.add(" (").add(cast<PyStr>(name)).add(")");
  return text.add(">").finish();
}
