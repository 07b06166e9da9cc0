// groupby.

import { Own, Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { endOnStop } from "../builtins/zip";
import { wait } from "../../object/continuation";
import { Deferred, defineType, Truth } from "../../object/declarations";
import { startIterate } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { ABSENT, None, PyObject, valueOf } from "../../object/value";
import { isItem, startCallOne, startNextInline } from "../../types/sequences/stepping";
import { pairOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 source | 16 callable | 24 groupKey | 32 key | 40 item | 48 group
@unmanaged
export class PyGroupBy extends PyObject {
  source: Owned;
  callable: Owned;
  /** The key of the latest group, or 0. */
  groupKey: Owned;
  /** The item that has been read ahead, and its key. Both are 0 once a group has given it. */
  key: Owned;
  item: Owned;
  /** The address of the only group that may still give items. It is compared, never followed. */
  group: usize;
}

//  0 refcount | 4 type | 8 key | 16 parent
@unmanaged
export class PyGroup extends PyObject {
  key: Owned;
  parent: Own<PyGroupBy>;
}

/** An iterator over pairs of a key and an iterator over the run of items that have it. */
export const groupByType = defineType<PyGroupBy>("itertools.groupby", TypeFlag.Base);
export const groupType = defineType<PyGroup>("itertools._grouper");

@slot(Slot.Construct, groupByType)
@keywords
function constructGroupBy(type: PyType, iterable: Value, key: Value = None): Deferred {
  using source = wait(startIterate(iterable));
  const self = source ? newInstance<PyGroupBy>(type) : null;
  if (!self) return 0;
  self.source = retain(source);
  self.callable = retain(key);
  return self.value;
}

@slot(Slot.Construct, groupType)
function newGroup(type: PyType, parent: PyGroupBy, key: Value): PyGroup | null {
  const group = newInstance<PyGroup>(type);
  if (!group) return null;
  group.parent = retain(parent);
  group.key = retain(key);
  parent.group = changetype<usize>(group);
  return group;
}

/** Gives None, or ABSENT at the end. */
function startReadAhead(self: PyGroupBy): Deferred {
  const item = wait(startNextInline(self.source));
  if (!isItem(item)) return item;
  const key = wait(self.callable == None ? retain(item) : startCallOne(self.callable, item));
  if (!key) {
    release(item);
    return endOnStop(0);
  }
  releaseInline(self.key);
  releaseInline(self.item);
  self.key = key;
  self.item = item;
  return None;
}

@slot(Slot.Next)
@inline
function nextGroup(self: PyGroupBy): Deferred {
  self.group = 0;
  while (true) {
    const isSame: Truth = !self.key ? 1 : self.groupKey ? equals(self.groupKey, self.key) : 0;
    if (isSame < 0) return 0;
    // The comparison may have taken the item.
    if (!isSame && self.key) break;
    const read = wait(startReadAhead(self));
    if (read != None) return read;
  }
  release(self.groupKey);
  self.groupKey = retain(self.key);
  return valueOf(pairOf(retain(self.key), valueOf(newGroup(groupType, self, self.key))));
}

@slot(Slot.Next)
@inline
function nextInGroup(self: PyGroup): Deferred {
  const parent: PyGroupBy = self.parent;
  if (parent.group != changetype<usize>(self)) return ABSENT;
  const read = wait(parent.item ? None : startReadAhead(parent));
  if (read != None) return read;
  const isSame = equals(self.key, parent.key);
  if (isSame < 0) return 0;
  const item = parent.item;
  if (!isSame || !item) return ABSENT;
  releaseInline(parent.key);
  parent.key = parent.item = 0;
  return item;
}
