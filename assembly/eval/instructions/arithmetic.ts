// Binary and unary operators. Tagged numbers hold no reference, so their fast paths consume nothing.

import { observedType } from "../caches/adaptive";
import { claimFrame, Frame, ReturnMode, SPENT } from "../frame";
import { enterCallee, isReadyToCall } from "./calls";
import { DECLINE, Next, putRegister, read, transfer, write } from "../operands";
import { divert } from "../transfer";
import { BinaryInstruction, finishBinary, Op, runBinary, UnaryInstruction } from "../../generated/instructions";
import { heap } from "../../heap/blocks";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { lookupType, versionOf } from "../../object/lookup";
import { startBinary, startSequenceOperator, startUnary } from "../../object/operators";
import { BINARY_OPERATOR_COUNT, reflectionOf, Slot, slotName, startSlot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import {
  cast,
  hasType,
  isSmallFloat,
  isSmallInt,
  MIN_SMALL_INT,
  NotImplemented,
  PyObject,
  tagFloat,
  tagInt,
  typeOf,
  untagFloat,
  untagInt,
} from "../../object/value";
import { complexType } from "../../types/complex/complex";
import { floatType } from "../../types/float/float";
import { functionType, PyFunction } from "../../types/functions/callables";
import { boolType, intType } from "../../types/int/int";
import { concatenateStrings, PyStr, strType, tryAppendInPlace } from "../../types/str/string";

/** 1 for an exact int, or a bool that acts as one, 2 for a float, 3 for a complex, and otherwise 0. */
@inline
function numberRank(value: Value, slot: Slot): i32 {
  if (!isPointer(value)) return 2 - ((<i32>value) & 1);
  const type = cast<PyObject>(value).type;
  return type == intType || (type == boolType && slot < Slot.And)
    ? 1
    : type == floatType
      ? 2
      : type == complexType
        ? 3
        : 0;
}

export function executeBinary(left: Value, right: Value, operator: i32): Deferred {
  // Between built-in numbers it is known which type answers: the wider.
  const slot = plainSlotOf(operator);
  const leftRank = numberRank(left, slot);
  const rightRank = leftRank ? numberRank(right, slot) : 0;
  if (rightRank) {
    const rank = max(leftRank, rightRank);
    const entry = (rank == 1 ? intType : rank == 2 ? floatType : complexType).slot(slot);
    const result = entry ? call_indirect<Owned>(entry, left, right, <Value>0, slot) : NotImplemented;
    if (result != NotImplemented) return result;
  }
  return startBinary(left, right, Slot.Add + operator);
}

@inline
function plainSlotOf(operator: i32): Slot {
  return Slot.Add + (operator % BINARY_OPERATOR_COUNT);
}

function formForInts(slot: Slot): Op {
  switch (slot) {
    case Slot.Add:
      return Op.AddInt;
    case Slot.Subtract:
      return Op.SubtractInt;
    case Slot.Multiply:
      return Op.MultiplyInt;
    case Slot.Divide:
      return Op.DivideFloat;
    case Slot.FloorDivide:
      return Op.FloorDivideInt;
    case Slot.Remainder:
      return Op.RemainderInt;
    case Slot.ShiftLeft:
      return Op.ShiftLeftInt;
    case Slot.ShiftRight:
      return Op.ShiftRightInt;
    case Slot.And:
      return Op.AndInt;
    case Slot.Or:
      return Op.OrInt;
    case Slot.Xor:
      return Op.XorInt;
    default:
      return Op.Binary;
  }
}

export function specializeBinary(instruction: BinaryInstruction, left: Value, right: Value, operator: i32): void {
  const slot = plainSlotOf(operator);
  const type = typeOf(left);
  let form = Op.Binary;
  if (<Op>instruction.opcode == Op.BinaryPython && !isPointer(left)) instruction.method = 0;
  if (isSmallInt(left & right)) {
    form = formForInts(slot);
  } else if (!isPointer(left) && !isPointer(right)) {
    if (slot <= Slot.Divide) form = Op.AddFloat + (slot - Slot.Add);
  } else if (type == strType && hasType(right, strType)) {
    if (slot == Slot.Add) form = Op.AddString;
  } else if (type.has(TypeFlag.Heap) && (slot == Slot.Add + operator || !type.slot(Slot.Add + operator))) {
    const method = lookupType(type, slotName(slot));
    if (!hasType(method, functionType) || !versionOf(type)) return;
    instruction.version = type.version;
    instruction.method = <u32>method;
    form = Op.BinaryPython;
  }
  instruction.opcode = <u8>form;
}

/** An upper bound on the bits in an integer's magnitude. */
@inline
export function magnitudeBits(integer: i64): i32 {
  return 64 - <i32>clz((integer ^ (integer >> 63)) | 1);
}

@fastPath(Op.AddInt, Op.SubtractInt)
function addInts(frame: Frame, instruction: BinaryInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right)) return DECLINE;
  const result = form == Op.AddInt ? left + (right - 1) : left - (right - 1);
  if (((left ^ result) & (form == Op.AddInt ? right ^ result : left ^ right)) < 0) return DECLINE;
  write(frame, instruction.destination, result);
  return instruction.following;
}

@fastPath(Op.MultiplyInt)
function multiplyInts(frame: Frame, instruction: BinaryInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right) || magnitudeBits(left) + magnitudeBits(right) > 63) return DECLINE;
  write(frame, instruction.destination, untagInt(left) * (right - 1) + 1);
  return instruction.following;
}

@fastPath(Op.FloorDivideInt, Op.RemainderInt)
function divideInts(frame: Frame, instruction: BinaryInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right) || right <= tagInt(0)) return DECLINE;
  // Dividing the complement of a negative number rounds the quotient down.
  const sign = left >> 63;
  const quotient = (<i64>(<u64>(untagInt(left) ^ sign) / <u64>untagInt(right))) ^ sign;
  write(frame, instruction.destination, form == Op.FloorDivideInt ? tagInt(quotient) : left - quotient * (right - 1));
  return instruction.following;
}

@fastPath(Op.ShiftLeftInt, Op.ShiftRightInt)
function shiftInt(frame: Frame, instruction: BinaryInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right) || <u64>right > <u64>tagInt(63)) return DECLINE;
  const count = untagInt(right);
  const result = form == Op.ShiftLeftInt ? (left - 1) << count : left >> count;
  if (form == Op.ShiftLeftInt && result >> count != left - 1) return DECLINE;
  write(frame, instruction.destination, result | 1);
  return instruction.following;
}

@fastPath(Op.AndInt, Op.OrInt, Op.XorInt)
function combineBits(frame: Frame, instruction: BinaryInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right)) return DECLINE;
  write(
    frame,
    instruction.destination,
    form == Op.AndInt ? left & right : form == Op.OrInt ? left | right : (left ^ right) | 1,
  );
  return instruction.following;
}

/** Whether a value is a tagged float, or an int that a float holds exactly. */
@inline
export function isExactAsFloat(value: Value): bool {
  return isSmallInt(value) ? <u64>(value + (1 << 54)) < 1 << 55 : isSmallFloat(value);
}

@inline
export function taggedToFloat(value: Value): f64 {
  return isSmallInt(value) ? <f64>untagInt(value) : untagFloat(value);
}

@inline
export function areSmallFloats(left: Value, right: Value): bool {
  return ((((<u32>left) ^ 2) | ((<u32>right) ^ 2)) & 3) == 0;
}

@fastPath(Op.AddFloat, Op.SubtractFloat, Op.MultiplyFloat, Op.DivideFloat)
function combineFloats(frame: Frame, instruction: BinaryInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  let x = untagFloat(left);
  let y = untagFloat(right);
  if (!areSmallFloats(left, right)) {
    if (!isExactAsFloat(left) || !isExactAsFloat(right) || (form != Op.DivideFloat && isSmallInt(left & right)))
      return DECLINE;
    // For the JIT: which operands have been ints.
    instruction.method |= ((<u32>left) & 1) | (((<u32>right) & 1) << 1);
    x = taggedToFloat(left);
    y = taggedToFloat(right);
  }
  if (form == Op.DivideFloat && y == 0) return DECLINE;
  const number =
    form == Op.AddFloat ? x + y : form == Op.SubtractFloat ? x - y : form == Op.MultiplyFloat ? x * y : x / y;
  const result = tagFloat(number);
  if (!isSmallFloat(result) || number != number) return DECLINE;
  write(frame, instruction.destination, result);
  return instruction.following;
}

export function addStrings(frame: Frame, instruction: BinaryInstruction, left: PyStr, right: PyStr): Next {
  const source = instruction.left;
  // `text += more` can grow the string where it is, if this is the only reference and is about to be dropped.
  const isLastUse = left.refcount == 1 && ((source & 1) != 0 || source == instruction.destination);
  let result = isLastUse && changetype<usize>(left) >= heap.start ? tryAppendInPlace(left, right) : null;
  if (result) putRegister(frame, source & ~1, SPENT);
  else result = concatenateStrings(left, right);
  frame.pc = instruction.address;
  return result ? finishBinary(frame, instruction, result.value) : divert(0);
}

@fastPath(Op.AddString)
function addString(frame: Frame, instruction: BinaryInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!hasType(left, strType) || !hasType(right, strType)) return DECLINE;
  return transfer(addStrings(frame, instruction, cast<PyStr>(left), cast<PyStr>(right)));
}

/** The operands stay in their registers, in case the method gives NotImplemented. */
export function enterOperator(frame: Frame, instruction: BinaryInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  const type = typeOf(left);
  // A subclass on the right could have the first turn.
  const isLeftFirst = type == typeOf(right) || !typeOf(right).has(TypeFlag.Heap);
  if (type.version != instruction.version || !isLeftFirst || !isReadyToCall(frame, instruction.method, 2)) {
    return runBinary(frame, instruction);
  }
  const method = changetype<PyFunction>(instruction.method);
  const callee = claimFrame(retain(method), method.code);
  callee.registers[0] = retain(left);
  callee.registers[1] = retain(right);
  return enterCallee(callee, frame, instruction, ReturnMode.Operator);
}

@fastPath(Op.BinaryPython)
function callOperator(frame: Frame, instruction: BinaryInstruction): Next {
  return transfer(enterOperator(frame, instruction));
}

/** The rest of a Binary whose left operand's method gave NotImplemented. */
export function startReflectedOperator(frame: Frame): Deferred {
  const instruction: BinaryInstruction = changetype<BinaryInstruction>(frame.pc);
  const left: Value = read(frame, instruction.left);
  const right: Value = read(frame, instruction.right);
  const slot: Slot = plainSlotOf(instruction.operator);
  const entry: u32 = typeOf(left) == typeOf(right) ? 0 : typeOf(right).slot(reflectionOf(slot));
  const result = wait(entry ? startSlot(entry, slot, left, right) : NotImplemented);
  return result == NotImplemented ? startSequenceOperator(left, right, 0, Slot.Add + instruction.operator) : result;
}

@fastPath(Op.Unary)
function negate(frame: Frame, instruction: UnaryInstruction): Next {
  const value = read(frame, instruction.value);
  if (instruction.operator || isPointer(value) || value == tagInt(MIN_SMALL_INT)) return DECLINE;
  instruction.valueType = observedType(value);
  write(frame, instruction.destination, isSmallInt(value) ? 2 - value : tagFloat(-untagFloat(value)));
  return instruction.following;
}

export function executeUnary(value: Value, operator: i32): Deferred {
  return startUnary(value, Slot.Negative + operator);
}
