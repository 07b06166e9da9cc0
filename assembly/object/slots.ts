// A slot is a type's implementation of one operation.
//
// Call, Construct and Initialize take a vector, as natives do. All the others share one signature: up to three
// borrowed values and the slot itself, giving a Deferred. A native declares only the parameters that it needs.

import { enterNative, leaveNative } from "../eval/stack";
import { Own, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { char, Deferred } from "./declarations";
import { cast, Keywords, valueOf, Vector } from "./value";
import { internOwned } from "../types/str/intern";
import { PyStr, substring } from "../types/str/string";
import { newTuple, PyTuple } from "../types/tuple/tuple";

export const enum Slot {
  // (self, other), in the order of the bytecode's comparisons. May give NotImplemented.
  Less,
  LessEqual,
  Equal,
  NotEqual,
  Greater,
  GreaterEqual,

  // (left, right), where either may be the instance, in the order of the bytecode's operators. May give
  // NotImplemented. Power has a third operand: the modulus, or 0.
  Add,
  Subtract,
  Multiply,
  Divide,
  FloorDivide,
  Remainder,
  Power,
  ShiftLeft,
  ShiftRight,
  And,
  Or,
  Xor,
  MatrixMultiply,
  // (self, other)
  InPlaceAdd,
  InPlaceSubtract,
  InPlaceMultiply,
  InPlaceDivide,
  InPlaceFloorDivide,
  InPlaceRemainder,
  InPlacePower,
  InPlaceShiftLeft,
  InPlaceShiftRight,
  InPlaceAnd,
  InPlaceOr,
  InPlaceXor,
  InPlaceMatrixMultiply,
  /** (left, right) */
  DivideWithRemainder,
  /** The first of the slots that are asked of the right operand. A native's binary slot fills its reflection too. */
  ReflectedAdd,
  ReflectedDivideWithRemainder = ReflectedAdd + 13,

  // A sequence's `+` and `*`, tried after the number slots of both operands. (self, other) or (self, count), where the
  // count is a tagged int.
  Concatenate,
  InPlaceConcatenate,
  Repeat,
  InPlaceRepeat,

  // (self)
  Negative,
  Positive,
  Invert,
  Absolute,
  /** Gives True or False. */
  Truth,
  ToInt,
  ToFloat,
  ToIndex,
  /** Gives a tagged int. */
  Length,
  Repr,
  Str,
  /** Gives a Hash, not a value. */
  Hash,
  Iterate,
  /** Gives ABSENT when the iterator is exhausted. */
  Next,
  Await,
  AsyncIterate,
  AsyncNext,
  /** Runs from the finaliser queue, and may run Python. */
  Finalize,

  /** (self, item). Gives True or False. */
  Contains,
  /** (self, key) */
  GetItem,
  /** (self, key, value), where a value of 0 deletes. */
  SetItem,
  /** (self, key). A native's SetItem fills it too. It stands apart since classes such as Counter override only this. */
  DeleteItem,
  /** (self, name, quiet). The name is interned. If `quiet` is not 0 it may give ABSENT instead of AttributeError. */
  GetAttribute,
  /** (self, name, value), where a value of 0 deletes. */
  SetAttribute,
  /** (self, instance, owner), where either of the last two may be 0. */
  DescriptorGet,
  /** (self, instance, value), where a value of 0 deletes. */
  DescriptorSet,

  Call,
  /** `__new__`: its `self` is the type to make. */
  Construct,
  Initialize,
  Count,

  // Only for declarations.
  /** All six comparisons. */
  Compare,
  /** (self): bool. Whether this instance's finaliser has anything to do. It must not run Python or allocate. */
  NeedsFinalizing,
}

export const BINARY_OPERATOR_COUNT = 13;

@inline
export function isBinarySlot(slot: Slot): bool {
  return (slot >= Slot.Add && slot <= Slot.MatrixMultiply) || slot == Slot.DivideWithRemainder;
}

@inline
export function isReflectedSlot(slot: Slot): bool {
  return slot >= Slot.ReflectedAdd && slot <= Slot.ReflectedDivideWithRemainder;
}

@inline
export function reflectionOf(slot: Slot): Slot {
  return slot == Slot.DivideWithRemainder ? Slot.ReflectedDivideWithRemainder : slot - Slot.Add + Slot.ReflectedAdd;
}

@inline
export function unreflected(slot: Slot): Slot {
  return slot == Slot.ReflectedDivideWithRemainder ? Slot.DivideWithRemainder : slot - Slot.ReflectedAdd + Slot.Add;
}

/** Calls a slot's function. Every native recursion passes through here or `startEntry`, so both check the depth. */
@inline
export function startSlot(entry: u32, slot: Slot, first: Value, second: Value = 0, third: Value = 0): Deferred {
  if (!enterNative()) return slot == Slot.Hash ? -1 : 0;
  const result = call_indirect<Deferred>(entry, first, second, third, slot);
  leaveNative();
  return result;
}

@inline
export function startEntry(entry: u32, self: Value, items: Vector, count: i32, keywords: Keywords): Deferred {
  if (!enterNative()) return 0;
  const result = call_indirect<Deferred>(entry, self, items, count, keywords);
  leaveNative();
  return result;
}

@unmanaged
class SlotNames {
  names: Own<PyTuple>;
}

const slotNames = staticData<SlotNames>();

/** The special method that a slot stands for. */
@inline
export function slotName(slot: Slot): PyStr {
  return cast<PyStr>(slotNames.names.items[slot]);
}

/** The second method of a slot that both sets and deletes, or of Repeat. */
export function secondSlotName(slot: Slot): PyStr | null {
  if (slot == Slot.SetAttribute) return "__delattr__";
  if (slot == Slot.DescriptorSet) return "__delete__";
  return slot == Slot.Repeat ? "__rmul__" : null;
}

function addSlotNames(first: Slot, prefix: PyStr, stems: PyStr): Slot {
  let slot = first;
  for (let start = 0, end = 0; start < stems.length; start = end + 1, slot++) {
    for (end = start; end < stems.length && stems.at(end) != char(" ");) end++;
    using stem = changetype<PyStr>(substring(stems, start, end));
    slotNames.names.items[slot] = valueOf(internOwned(`__${prefix}${stem}__`));
  }
  return slot;
}

export function initializeSlotNames(): void {
  slotNames.names = changetype<PyTuple>(newTuple(Slot.Count));
  const operators = "add sub mul truediv floordiv mod pow lshift rshift and or xor matmul";
  let slot = addSlotNames(Slot.Less, "", "lt le eq ne gt ge");
  slot = addSlotNames(addSlotNames(slot, "", operators), "i", operators);
  slot = addSlotNames(addSlotNames(slot, "", "divmod"), "r", operators);
  slot = addSlotNames(slot, "", "rdivmod add iadd mul imul neg pos invert abs bool int float index len repr str hash");
  slot = addSlotNames(
    slot,
    "",
    "iter next await aiter anext del contains getitem setitem delitem getattribute setattr get set",
  );
  addSlotNames(slot, "", "call new init");
}
