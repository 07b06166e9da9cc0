// What lists and tuples have in common.

import { spendFuel, startSpendStep } from "../../eval/fuel";
import { spendInRounds } from "../../eval/limits";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { copyBytes } from "../../heap/bytes";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { ClampedIndex, hasIndex, toIndexOr } from "../../object/conversions";
import { char, Deferred, Raised } from "../../object/declarations";
import { errorOccurred, raise, raiseMemoryError } from "../../object/errors";
import { orderSatisfies, startCompare, startEquals } from "../../object/operators";
import { enterRepr, leaveRepr, startRepr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  copyValues,
  False,
  hasType,
  isSmallInt,
  None,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  typeName,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { IndexError, TypeError, ValueError } from "../exceptions/hierarchy";
import { isList, itemCountOf, itemsOf, listType, newList } from "../list/list";
import { ORDER_UNKNOWN, quickOrder } from "./order";
import { spendOnItems } from "./stepping";
import { clampPosition, PySlice, sliceType, unpackSlice } from "../slice";
import { newBuilder, StringBuilder } from "../str/builder";
import { equalStrings, PyStr, strType } from "../str/string";
import { allocateTuple, emptyTuple, isTuple, tupleType } from "../tuple/tuple";

function kindName(sequence: Value): PyStr {
  return isList(sequence) ? "list" : "tuple";
}

/** An exact list or tuple, like `model`. The caller must fill its `count` items before anything can fail or run. */
@inline
function allocateLike(model: Value, count: i64): Owned {
  if (<u64>count > <u64>(MAX_ALLOCATION >> 3)) return raiseMemoryError();
  if (!isList(model)) return count ? valueOf(allocateTuple(<i32>count)) : emptyTuple.value;
  const list = newList(count);
  if (list) list.length = <i32>count;
  return valueOf(list);
}

@slot(Slot.Length, listType, tupleType)
function countItems(self: Value): Owned {
  return tagInt(itemCountOf(self));
}

export function raiseBadSubscript(sequence: Value, key: Value): Raised {
  return raise(TypeError, `${kindName(sequence)} indices must be integers or slices, not ${typeName(key)}`);
}

/** The position that an integer key stands for in a list or tuple. -1 is out of range, or else an error is set. */
export function positionOfKey(sequence: Value, key: Value): i32 {
  const index = toIndexOr(key, IndexError);
  const position = index < 0 ? index + itemCountOf(sequence) : index;
  return errorOccurred() || <u64>position >= <u64>itemCountOf(sequence) ? -1 : <i32>position;
}

function sliceOf(self: Value, slice: PySlice): Owned {
  const bounds = unpackSlice(slice);
  if (!bounds) return 0;
  const count = bounds.fit(itemCountOf(self));
  const start = <i32>bounds.start;
  const step = <i32>bounds.step;
  if (bounds.step == 1 && count == itemCountOf(self) && hasType(self, tupleType)) return retain(self);
  const part = spendOnItems(count) ? allocateLike(self, count) : 0;
  if (!part) return 0;
  const source = itemsOf(self).skip(start);
  const target = itemsOf(part);
  for (let index = 0; index < count; index++) target[index] = retain(source[index * step]);
  return part;
}

@slot(Slot.GetItem, listType, tupleType)
@inline
function subscript(self: Value, key: Value): Owned {
  if (hasType(key, sliceType)) return sliceOf(self, cast<PySlice>(key));
  if (!hasIndex(key)) return raiseBadSubscript(self, key);
  const position = positionOfKey(self, key);
  if (position >= 0) return retain(itemsOf(self)[position]);
  return errorOccurred() ? 0 : raise(IndexError, `${kindName(self)} index out of range`);
}

/** Skips the items from `start` that are tagged ints other than `wanted`, which is one too. */
@inline
function skipOtherInts(items: Vector, start: i32, end: i32, wanted: Value): i32 {
  let index = start;
  for (; index + 4 <= end; index += 4) {
    const low = v128.load(items.skip(index).address);
    const high = v128.load(items.skip(index).address, 16);
    const isWanted = v128.or(i64x2.eq(low, i64x2.splat(wanted)), i64x2.eq(high, i64x2.splat(wanted)));
    if (v128.any_true(v128.or(isWanted, v128.andnot(i64x2.splat(1), v128.and(low, high))))) break;
  }
  while (index < end && isSmallInt(items[index]) && items[index] != wanted) index++;
  return index;
}

@inline
function skipOtherStrings(items: Vector, start: i32, end: i32, wanted: PyStr): i32 {
  let index = start;
  while (index < end && hasType(items[index], strType) && !equalStrings(cast<PyStr>(items[index]), wanted)) index++;
  return index;
}

/** The first position from `start` up to `stop` whose item equals `wanted`, tagged, or None. */
export function startFindStored(sequence: Value, wanted: Value, start: i32 = 0, stop: i32 = i32.MAX_VALUE): Deferred {
  const end: i32 = min(stop, itemCountOf(sequence));
  let index: i32 = start;
  if (isSmallInt(wanted)) index = skipOtherInts(itemsOf(sequence), start, end, wanted);
  else if (hasType(wanted, strType)) index = skipOtherStrings(itemsOf(sequence), start, end, cast<PyStr>(wanted));
  let equal: Value = False;
  // __eq__ can run any code, including code that shrinks a list: read the length on every pass.
  for (; index < min(stop, itemCountOf(sequence)); index++) {
    equal = wait(startEquals(itemsOf(sequence)[index], wanted));
    if (equal != False) break;
    if (!spendInRounds(index)) return 0;
  }
  if (!equal || !spendOnItems(index - start)) return 0;
  return equal == True ? tagInt(index) : None;
}

@slot(Slot.Contains, listType, tupleType)
export function startContainsStored(self: Value, item: Value): Deferred {
  const position = wait(startFindStored(self, item));
  return position ? boolValue(position != None) : 0;
}

/** The position of the first item that equals `value`. Raises ValueError if there is none. */
@method("index", listType, tupleType)
function indexOfItem(self: Value, value: Value, start: ClampedIndex = 0, stop: ClampedIndex = i64.MAX_VALUE): Deferred {
  const first: i32 = <i32>clampPosition(start, itemCountOf(self), 0, 1 << 30);
  const position = wait(startFindStored(self, value, first, <i32>clampPosition(stop, itemCountOf(self), 0, 1 << 30)));
  return position == None ? raise(ValueError, `${kindName(self)}.index(x): x not in ${kindName(self)}`) : position;
}

/** How many items equal `value`. */
@method("count", listType, tupleType)
function countEqual(self: Value, value: Value): Deferred {
  let total = 0;
  for (let index = 0; index < itemCountOf(self); index++) {
    const equal = wait(startEquals(itemsOf(self)[index], value));
    if (!equal || !spendInRounds(index)) return 0;
    total += <i32>(equal == True);
  }
  return spendOnItems(itemCountOf(self)) ? tagInt(total) : 0;
}

@inline
function countIdentical(left: Vector, right: Vector, count: i32): i32 {
  let index = 0;
  while (index < count && left[index] == right[index]) index++;
  return index;
}

function startCompareLent(left: Value, right: Value, slot: Slot): Deferred {
  using heldLeft: Value = retain(left);
  using heldRight: Value = retain(right);
  return startCompare(heldLeft, heldRight, slot);
}

@slot(Slot.Compare, listType, tupleType)
function compareStored(self: Value, other: Value, slot: Slot): Deferred {
  if (isList(self) ? !isList(other) : !isTuple(other)) return NotImplemented;
  const isEquality: bool = slot == Slot.Equal || slot == Slot.NotEqual;
  if (isEquality && isList(self) && itemCountOf(self) != itemCountOf(other)) return boolValue(slot == Slot.NotEqual);
  let index = countIdentical(itemsOf(self), itemsOf(other), min(itemCountOf(self), itemCountOf(other)));
  for (; index < min(itemCountOf(self), itemCountOf(other)); index++) {
    const equal = wait(startEquals(itemsOf(self)[index], itemsOf(other)[index]));
    if (!equal || !spendInRounds(index)) return 0;
    if (equal == False) break;
  }
  // Sequences that share their parts can take exponential time.
  if (!spendFuel(1 + (index >> 3))) return 0;
  if (index >= min(itemCountOf(self), itemCountOf(other))) {
    return boolValue(orderSatisfies(itemCountOf(self) - itemCountOf(other), slot));
  }
  if (isEquality) return boolValue(slot == Slot.NotEqual);
  const order = quickOrder(itemsOf(self)[index], itemsOf(other)[index]);
  if (order != ORDER_UNKNOWN) return boolValue(orderSatisfies(order, slot));
  return startCompareLent(itemsOf(self)[index], itemsOf(other)[index], slot);
}

@slot(Slot.Concatenate, listType, tupleType)
function concatenate(self: Value, other: Value): Owned {
  if (isList(self) ? !isList(other) : !isTuple(other)) {
    return raise(TypeError, `can only concatenate ${kindName(self)} (not "${typeName(other)}") to ${kindName(self)}`);
  }
  const first = itemCountOf(self);
  const second = itemCountOf(other);
  if (!second && hasType(self, tupleType)) return retain(self);
  if (!first && hasType(other, tupleType)) return retain(other);
  const joined = spendOnItems(first + second) ? allocateLike(self, first + second) : 0;
  if (!joined) return 0;
  const target = itemsOf(joined);
  copyValues(target, itemsOf(self), first);
  copyValues(target.skip(first), itemsOf(other), second);
  return joined;
}

/** The length of a list or tuple repeated `count` times, a tagged int. If that is too long, some length that is too. */
export function repeatedLength(sequence: Value, count: Value): i64 {
  return min<i64>(max<i64>(untagInt(count), 0), i32.MAX_VALUE) * itemCountOf(sequence);
}

/** Fills `total` items with copies of the `count` at `source`, which may be the ones just before them. */
export function fillRepeated(target: Vector, total: i32, source: Vector, count: i32): void {
  if (!total) return;
  for (let index = 0; index < count; index++) {
    const item = source[index];
    if (isPointer(item)) cast<PyObject>(item).refcount += total / count;
    target[index] = item;
  }
  let filled = count;
  if (count == 1) for (const item = target[0], end = min(total, 128); filled < end; filled++) target[filled] = item;
  for (; filled < total; filled <<= 1) {
    copyBytes(target.skip(filled).address, target.address, min(filled, total - filled) << 3);
  }
}

@slot(Slot.Repeat, listType, tupleType)
function repeatStored(self: Value, count: Value): Owned {
  if (count == tagInt(1) && hasType(self, tupleType)) return retain(self);
  const total = repeatedLength(self, count);
  const repeated = total > <i64>(MAX_ALLOCATION >> 3) || spendOnItems(total) ? allocateLike(self, total) : 0;
  if (repeated) fillRepeated(itemsOf(repeated), <i32>total, itemsOf(self), itemCountOf(self));
  return repeated;
}

@slot(Slot.Repr, listType, tupleType)
function represent(self: Value): Deferred {
  const isSquare: bool = isList(self);
  if (!itemCountOf(self)) return (isSquare ? "[]" : "()").value;
  const entered = enterRepr(self);
  if (entered < 0) return 0;
  if (!entered) return (isSquare ? "[...]" : "(...)").value;
  const text: StringBuilder = newBuilder().add(isSquare ? "[" : "(");
  for (let index = 0; text.text && index < itemCountOf(self); index++) {
    using item: Value = retain(itemsOf(self)[index]);
    if (index) text.addCharacter(char(",")).addCharacter(char(" "));
    const spent = wait(text.text ? startSpendStep() : 0);
    if (!spent) text.fail();
    else if (isSmallInt(item)) text.addInteger(untagInt(item));
    else {
      const shown = wait(text.text ? startRepr(item) : 0);
      text.addOwned(cast<PyStr | null>(shown));
    }
  }
  leaveRepr(self);
  return valueOf(text.add(isSquare ? "]" : itemCountOf(self) == 1 ? ",)" : ")").finish());
}
