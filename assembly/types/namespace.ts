import { retain, Value } from "../heap/references";
import { toAttributeName } from "../object/attributes";
import { startCall } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, defineType, showType, Status, statusResult } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { startCompare } from "../object/operators";
import { enterRepr, leaveRepr } from "../object/protocols";
import { instanceDict, PyInstance, setInstanceAttribute } from "../object/shapes";
import { Slot } from "../object/slots";
import { isInstance, TypeFlag } from "../object/type";
import { cast, hasType, Keywords, NotImplemented, typeName, typeOf, valueOf, Vector } from "../object/value";
import { dictType, PyDict } from "./dict/dict";
import { copyDict } from "./dict/update";
import { TypeError } from "./exceptions/hierarchy";
import { newBuilder } from "./str/builder";
import { isStr, PyStr } from "./str/string";
import { emptyTuple, PyTuple, tupleOf } from "./tuple/tuple";

/** An object that is nothing but its attributes. */
export const namespaceType = defineType<PyInstance>("types.SimpleNamespace", TypeFlag.Base | TypeFlag.HasDict);

function storeAll(self: Value, names: Vector, values: Vector, count: i32): Status {
  for (let index = 0; index < count; index++) {
    if (!isStr(names[index])) return raise(TypeError, "keywords must be strings");
    using name = toAttributeName(names[index]);
    if (!name || !setInstanceAttribute(self, name, values[index])) return false;
  }
  return true;
}

function storeKeywords(self: Value, keywords: Keywords, values: Vector): Status {
  return !keywords || storeAll(self, keywords.items, values, keywords.length);
}

function storeEntries(self: Value, source: PyDict): Status {
  for (let position = 0; position < source.used; position++) {
    const entry = source.entry(position);
    const key = changetype<Vector>(entry);
    if (entry.key && !storeAll(self, key, key.skip(1), 1)) return false;
  }
  return true;
}

@slot(Slot.Initialize, namespaceType)
@signature("mapping_or_iterable=(), /, **kwargs")
function initialize(self: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count > 1) return raise(TypeError, `${typeOf(self).name} expected at most 1 argument, got ${count}`);
  if (count) {
    using given = wait(startCall(dictType.value, args[0]));
    if (!given || !storeEntries(self, cast<PyDict>(given))) return 0;
  }
  return statusResult(storeKeywords(self, keywords, args.skip(count)));
}

function snapshotOf(self: Value): PyDict | null {
  const dict = instanceDict(self);
  return dict ? copyDict(dict) : null;
}

@slot(Slot.Repr, namespaceType)
function represent(self: Value): PyStr | null {
  using title = retain(hasType(self, namespaceType) ? "namespace" : typeName(self));
  using entries = snapshotOf(self);
  if (!entries) return null;
  const entered = enterRepr(self);
  if (entered <= 0) return entered ? null : `${title}(...)`;
  const text = newBuilder().add(title).add("(");
  for (let position = 0, separator = ""; position < entries.used && !errorOccurred(); position++) {
    const entry = entries.entry(position);
    if (!isStr(entry.key) || !cast<PyStr>(entry.key).length) continue;
    text.add(separator).add(cast<PyStr>(entry.key)).add("=").addRepr(entry.value);
    separator = ", ";
  }
  leaveRepr(self);
  return text.add(")").finish();
}

@slot(Slot.Equal, Slot.NotEqual, namespaceType)
function compareNamespaces(self: Value, other: Value, slot: Slot): Deferred {
  if (!isInstance(other, namespaceType)) return NotImplemented;
  using left: Value = retain(valueOf(instanceDict(self)));
  using right: Value = retain(valueOf(instanceDict(other)));
  return left && right ? startCompare(left, right, slot) : 0;
}

/** Give what pickle needs to rebuild it. */
@method("__reduce__", namespaceType)
function reduce(self: Value): PyTuple | null {
  const dict = instanceDict(self);
  return dict ? tupleOf(typeOf(self).value, emptyTuple.value, dict.value) : null;
}

/** Make a copy with some attributes changed. */
@method("__replace__", namespaceType)
@signature("**changes")
function replace(self: Value, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (count) return raise(TypeError, "__replace__() takes no positional arguments");
  using type: Value = retain(typeOf(self).value);
  using made = wait(startCall(type));
  if (!made) return 0;
  if (!isInstance(made, namespaceType)) {
    return raise(
      TypeError,
      `expect types.SimpleNamespace type, but ${showType(self)}() returned '${showType(made)}' object`,
    );
  }
  using entries = snapshotOf(self);
  if (!entries || !storeEntries(made, entries) || !storeKeywords(made, keywords, args)) return 0;
  return made;
}
