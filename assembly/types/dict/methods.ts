// A dict's methods and operators.

import { spendFuel, startSpendStep } from "../../eval/fuel";
import { usableSize } from "../../heap/allocator";
import { Owned, release, retain, Value } from "../../heap/references";
import { succeeded } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Deferred, statusResult, Truth } from "../../object/declarations";
import { raise, raiseWith } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { equals } from "../../object/operators";
import { enterRepr, leaveRepr, startRepr, startSetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  tagInt,
  valueOf,
  Vector,
} from "../../object/value";
import {
  dictFind,
  dictInsertNew,
  dictLocate,
  dictRemoveAt,
  dictSet,
  dictSetHashed,
  dictType,
  FIND_FAILED,
  hashDictKey,
  isDict,
  lastDictPosition,
  newDict,
  NOT_FOUND,
  PyDict,
} from "./dict";
import {
  copyDict,
  expectItems,
  iteratesAsDict,
  startDictMerge,
  startDictUpdate,
  startUpdateFromArguments,
} from "./update";
import { KeyError } from "../exceptions/hierarchy";
import { isExactSequence, itemCountOf } from "../list/list";
import { startSource, startTake } from "../sequences/stepping";
import { hasStoredHashes, nextStoredKey, storedHashAt, storedKeyAt } from "../set/algebra";
import { newBuilder, StringBuilder } from "../str/builder";
import { PyStr } from "../str/string";
import { PyTuple, tupleOf } from "../tuple/tuple";

@slot(Slot.Construct, dictType)
function construct(type: PyType, args: Vector, count: i32, keywords: Keywords): PyDict | null {
  return type == dictType ? newDict() : newInstance<PyDict>(type);
}

@slot(Slot.Initialize)
function initialize(self: PyDict, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startUpdateFromArguments(self, "dict", args, count, keywords);
}

/** Add the items of a mapping or of an iterable of pairs, and then the keyword arguments. */
@method
function update(self: PyDict, args: Vector, count: i32, keywords: Keywords): Deferred {
  return startUpdateFromArguments(self, "update", args, count, keywords);
}

@slot(Slot.Length)
function countItems(self: PyDict): Owned {
  return tagInt(self.length);
}

@slot(Slot.Contains)
export function dictContains(self: PyDict, key: Value): Truth {
  const position = dictLocate(self, key);
  return position == FIND_FAILED ? -1 : <Truth>(position >= 0);
}

/** Return the value for a key, or the default if there is none. */
@method("get")
function getOrDefault(self: PyDict, key: Value, default_: Value = None): Value {
  const position = dictLocate(self, key);
  return position >= 0 ? self.entry(position).value : position == NOT_FOUND ? default_ : 0;
}

/** Return the value for a key, after storing the default if there is none. */
@method("setdefault")
export function dictSetDefault(self: PyDict, key: Value, default_: Value = None): Value {
  const hash = hashDictKey(key);
  const position = hash == -1 ? FIND_FAILED : dictFind(self, key, hash);
  if (position >= 0) return self.entry(position).value;
  return position == NOT_FOUND && dictInsertNew(self, key, default_, hash) ? default_ : 0;
}

/** Remove a key and return its value. A missing key gives the default, or else KeyError. */
@method("pop")
export function dictPop(self: PyDict, key: Value, default_: Value = MISSING): Owned {
  const position = self.length ? dictLocate(self, key) : NOT_FOUND;
  if (position != NOT_FOUND) return position < 0 ? 0 : dictRemoveAt(self, position);
  return default_ ? retain(default_) : raiseWith(KeyError, key);
}

/** Removes an item, and gives it as a pair. */
export function takeDictItem(dict: PyDict, position: i32): PyTuple | null {
  const pair = tupleOf(dict.entry(position).key, dict.entry(position).value);
  if (pair) release(dictRemoveAt(dict, position));
  return pair;
}

/** Remove the newest item and return it as a pair. */
@method
function popitem(self: PyDict): PyTuple | null {
  if (!self.length) return raise(KeyError, "popitem(): dictionary is empty");
  return takeDictItem(self, lastDictPosition(self));
}

/** Remove every item. */
@method
function clear(self: PyDict): void {
  self.clearContents();
}

/** Return a shallow copy. */
@method("copy")
function startCopy(self: PyDict): Deferred {
  if (iteratesAsDict(self.value)) return valueOf(copyDict(self));
  using copy: PyDict | null = newDict();
  if (!copy) return 0;
  const merged = wait(self.length ? startDictMerge(copy, self.value) : None);
  if (!merged) return 0;
  return copy.value;
}

/** Make a mapping that has the same value for each key of an iterable. */
@classMethod("fromkeys", dictType)
export function startFromKeys(type: PyType, iterable: Value, value: Value = None): Deferred {
  using mapping = wait(type == dictType ? valueOf(newDict()) : startCall(type.value));
  if (!mapping) return 0;
  const isExact: bool = hasType(mapping, dictType);
  if (isExact && hasStoredHashes(iterable)) {
    for (let at = nextStoredKey(iterable, 0); at >= 0; at = nextStoredKey(iterable, at + 1)) {
      using stored = retain(storedKeyAt(iterable, at));
      if (!dictSetHashed(cast<PyDict>(mapping), stored, value, storedHashAt(iterable, at))) return 0;
    }
    return mapping;
  }
  // The keys are often given to drop the repeats among them, so only a few are counted on.
  if (isExact && isExactSequence(iterable) && !expectItems(cast<PyDict>(mapping), min(itemCountOf(iterable), 40)))
    return 0;
  using source = wait(startSource(iterable));
  for (let taken = 0; source; taken++) {
    using key = wait(startTake(source, taken));
    if (key == ABSENT) return mapping;
    if (!key) break;
    const result = wait(
      isExact ? statusResult(dictSet(cast<PyDict>(mapping), key, value)) : startSetItem(mapping, key, value),
    );
    if (result != None && !succeeded(result)) break;
  }
  return 0;
}

export function equalDicts(left: PyDict, right: PyDict): Truth {
  if (left.length != right.length) return 0;
  if (!spendFuel(left.used >> 2)) return -1;
  for (let position = 0; position < left.used; position++) {
    const entry = left.entry(position);
    if (!entry.key) continue;
    // Dicts that were built alike have the same keys in the same places, and often the same values.
    const twin = right.entry(position);
    if (position < right.used && twin.key == entry.key && twin.value == entry.value) continue;
    using key = retain(entry.key);
    using value = retain(entry.value);
    const found = dictFind(right, key, entry.hash);
    if (found < 0) return found == NOT_FOUND ? 0 : -1;
    const same = equals(value, right.entry(found).value);
    if (same <= 0) return same;
  }
  return 1;
}

/** The result of `==` or `!=`, given whether the operands are equal. */
export function equalityResult(same: Truth, slot: Slot): Owned {
  return same < 0 ? 0 : boolValue(same > 0 == (slot == Slot.Equal));
}

@slot(Slot.Compare)
function compareDicts(self: PyDict, other: Value, slot: Slot): Owned {
  if (!isDict(other) || (slot != Slot.Equal && slot != Slot.NotEqual)) return NotImplemented;
  return equalityResult(equalDicts(self, cast<PyDict>(other)), slot);
}

@slot(Slot.Or, dictType)
function unite(left: Value, right: Value): Deferred {
  if (!isDict(left) || !isDict(right)) return NotImplemented;
  using copy = wait(startCopy(cast<PyDict>(left)));
  return copy ? startUniteInPlace(cast<PyDict>(copy), right) : 0;
}

@slot(Slot.InPlaceOr)
function startUniteInPlace(self: PyDict, other: Value): Deferred {
  const updated = wait(startDictUpdate(self, other));
  return updated ? retain(self.value) : 0;
}

@slot(Slot.Repr)
export function startRepresentDict(self: PyDict): Deferred {
  if (!self.length) return "{}".value;
  const entered = enterRepr(self.value);
  if (entered <= 0) return entered ? 0 : "{...}".value;
  const text: StringBuilder = newBuilder().add("{");
  for (let position = 0; text.text && position < self.used; position++) {
    if (!self.entry(position).key) continue;
    using key: Value = retain(self.entry(position).key);
    using value: Value = retain(self.entry(position).value);
    if (text.length > 1) text.add(", ");
    let shown = wait(text.text ? startSpendStep() : 0);
    shown = wait(shown ? startRepr(key) : 0);
    text.addOwned(cast<PyStr | null>(shown)).add(": ");
    shown = wait(text.text ? startRepr(value) : 0);
    text.addOwned(cast<PyStr | null>(shown));
  }
  leaveRepr(self.value);
  return valueOf(text.add("}").finish());
}

/** Return the size in memory, in bytes. */
@method("__sizeof__")
function sizeOfDict(self: PyDict): i64 {
  return <i64>self.type.basicSize + <i64>(self.entries ? usableSize(self.allocation) : 0);
}
