// `threading.local`.

import { MAIN_IDENTITY, threads } from "../../eval/threads";
import { Own, release, retain, Value } from "../../heap/references";
import { threadModule } from "./module";
import {
  isDataDescriptor,
  raiseNoAttribute,
  startBind,
  startDescriptorSet,
  startGetSpecial,
  succeeded,
} from "../../object/attributes";
import { keywordCountOf, keywordsToDict, startCallImported, startCallSpread } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, defineType, statusResult } from "../../object/declarations";
import { errorOccurred, raise, restoreError, takeError } from "../../object/errors";
import { lookupType } from "../../object/lookup";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { objectType, PyType, TypeFlag } from "../../object/type";
import { ABSENT, cast, Keywords, None, PyObject, tagInt, typeOf, valueOf, Vector } from "../../object/value";
import { dictDelete, dictGet, dictGetString, dictSet, newDict, PyDict } from "../../types/dict/dict";
import { AttributeError, TypeError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleFrom } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 dicts | 12 args | 16 keywords | 20 recent | 24 recentIdentity
@unmanaged
export class PyThreadLocal extends PyObject {
  /** Each thread's attributes, by its identity. host/python/_thread.py removes them when it ends. */
  dicts: Own<PyDict | null>;
  /** For `__init__`, which each thread calls on its first use. */
  args: Own<PyTuple>;
  keywords: Own<PyDict | null>;
  /** The entry of `dicts` that was last used. */
  recent: Own<PyDict | null>;
  recentIdentity: i64;
}

/** An object whose attributes belong to the thread that set them. */
export const threadLocalType = defineType<PyThreadLocal>(
  "_thread._local",
  TypeFlag.Base | TypeFlag.AllowsWeakReferences,
);

function hasInitializer(type: PyType): bool {
  return type.slot(Slot.Initialize) != objectType.slot(Slot.Initialize);
}

/** Gives the running thread an empty dict. */
function startAddDict(self: PyThreadLocal): Deferred {
  using dict = newDict();
  if (!self.dicts) self.dicts = newDict();
  if (!dict || !self.dicts || !dictSet(self.dicts!, tagInt(threads.current.identity), dict.value)) return 0;
  const noted = wait(
    threads.current.identity == MAIN_IDENTITY ? None : startCallImported("_thread", "_note_local", self.value),
  );
  if (!succeeded(noted)) return 0;
  return dict.value;
}

/** Drop a thread's attributes of a local. */
@method(threadModule, "_forget_local")
function forgetLocal(local: PyThreadLocal, identity: i64): void {
  using recent = local.recent;
  local.recent = null;
  if (local.dicts) dictDelete(local.dicts!, tagInt(identity));
}

@slot(Slot.Construct, threadLocalType)
@signature("*args, **kwargs")
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): Deferred {
  if ((count || keywordCountOf(keywords)) && !hasInitializer(type)) {
    return raise(TypeError, "Initialization arguments are not supported");
  }
  using self = newInstance<PyThreadLocal>(type);
  if (!self) return 0;
  self.args = changetype<PyTuple>(tupleFrom(args, count));
  self.keywords = keywordsToDict(keywords, args.skip(count));
  if (errorOccurred()) return 0;
  const dict = wait(startAddDict(self));
  if (!succeeded(dict)) return 0;
  return self.value;
}

function startFirstUse(self: PyThreadLocal): Deferred {
  using dict = wait(startAddDict(self));
  if (!dict || !hasInitializer(self.type)) return dict;
  using initializer = wait(startGetSpecial(self.value, "__init__"));
  const result = wait(initializer ? startCallSpread(initializer, self.args, self.keywords) : 0);
  if (succeeded(result)) return dict;
  using error = takeError();
  forgetLocal(self, threads.current.identity);
  return restoreError(retain(error));
}

/** The running thread's attributes. */
function startOwnDict(self: PyThreadLocal): Deferred {
  const identity = threads.current.identity;
  if (self.recent && self.recentIdentity == identity) return retain(valueOf(self.recent));
  const dict = self.dicts ? dictGet(self.dicts!, tagInt(identity)) : ABSENT;
  if (dict == ABSENT) return startFirstUse(self);
  release(self.recent);
  self.recent = retain(cast<PyDict>(dict));
  self.recentIdentity = identity;
  return retain(dict);
}

@slot(Slot.GetAttribute, threadLocalType)
function getLocalAttribute(self: PyThreadLocal, name: PyStr, quiet: Value): Deferred {
  using dict = wait(startOwnDict(self));
  if (!dict || name == "__dict__") return dict;
  const attribute: Value = lookupType(self.type, name);
  const own: Value = attribute && isDataDescriptor(attribute) ? 0 : dictGetString(cast<PyDict>(dict), name);
  if (own) return retain(own);
  if (attribute) return startBind(attribute, self.value, self.type);
  return quiet ? ABSENT : raiseNoAttribute(self.value, name);
}

@slot(Slot.SetAttribute, threadLocalType)
function setLocalAttribute(self: PyThreadLocal, name: PyStr, value: Value): Deferred {
  using dict = wait(startOwnDict(self));
  if (!dict) return 0;
  if (name == "__dict__") {
    return raise(AttributeError, `'${self.type.fullName}' object attribute '__dict__' is read-only`);
  }
  const attribute: Value = lookupType(self.type, name);
  if (attribute && typeOf(attribute).slot(Slot.DescriptorSet)) return startDescriptorSet(attribute, self.value, value);
  if (value) return statusResult(dictSet(cast<PyDict>(dict), name.value, value));
  if (!dictGetString(cast<PyDict>(dict), name)) return raiseNoAttribute(self.value, name);
  return statusResult(dictDelete(cast<PyDict>(dict), name.value) >= 0);
}
