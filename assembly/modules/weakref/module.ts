import { chargeForItems } from "../../eval/limits";
import { isPointer, release, Value } from "../../heap/references";
import { firstWeakLink, WeakLink } from "../../heap/weak-links";
import { callableWeakProxyType, weakProxyType } from "./proxy";
import { isWeakProxy, newWeakLink, PyWeakReference, referentOf, weakReferenceType } from "./reference";
import { isCallable } from "../../object/calls";
import { defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isInstance } from "../../object/type";
import { None, valueOf } from "../../object/value";
import { dictLocate, dictRemoveAt, NOT_FOUND, PyDict } from "../../types/dict/dict";
import { TypeError } from "../../types/exceptions/hierarchy";
import { listAppend, newList, PyList } from "../../types/list/list";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";

/** The weak references and proxies on which `weakref` is built. */
export const weakReferenceModule = defineModule("_weakref");

function firstLinkTo(object: Value): WeakLink | null {
  return isPointer(object) ? firstWeakLink(<usize>object) : null;
}

/** Count the weak references and proxies to an object. */
@method("getweakrefcount")
function countLinks(object: Value): i32 {
  let count = 0;
  for (let link = firstLinkTo(object); link; link = link.next) count++;
  chargeForItems(count);
  return count;
}

/** List the weak references and proxies to an object. */
@method("getweakrefs")
function listLinks(object: Value): PyList | null {
  const list = newList(countLinks(object));
  for (let link = firstLinkTo(object); list && link; link = link.next) listAppend(list, valueOf(link));
  return list;
}

/** Make a stand-in for an object that does not keep it alive. The callback gets the proxy when the object dies. */
@method
function proxy(object: Value, callback: Value = None): PyWeakReference | null {
  return newWeakLink(isCallable(object) ? callableWeakProxyType : weakProxyType, object, callback);
}

/** Delete a key, if its value is a dead weak reference. */
@method("_remove_dead_weakref")
function removeIfDead(dct: PyDict, key: Value): Status {
  const position = dictLocate(dct, key);
  if (position < 0) return position == NOT_FOUND;
  const link = dct.entry(position).value;
  if (!isInstance(link, weakReferenceType) && !isWeakProxy(link)) return raise(TypeError, "not a weakref");
  if (!referentOf(link)) release(dictRemoveAt(dct, position));
  return true;
}

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addToModule(module, "ref", weakReferenceType.value) &&
    addTypeToModule(module, weakReferenceType) &&
    addTypeToModule(module, weakProxyType) &&
    addTypeToModule(module, callableWeakProxyType)
  );
}
