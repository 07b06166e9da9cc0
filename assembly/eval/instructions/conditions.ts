// Comparisons, tests and jumps.

import { observedType } from "../caches/adaptive";
import { Frame } from "../frame";
import { spendStep } from "../fuel";
import { areSmallFloats, isExactAsFloat, taggedToFloat } from "./arithmetic";
import { usesDictSlot } from "./items";
import { consume, consumeSource, DECLINE, Next, read, transfer, write } from "../operands";
import { divert } from "../transfer";
import {
  CompareInstruction,
  IsInstruction,
  JumpIfCompareInstruction,
  JumpIfContainsInstruction,
  JumpIfInstruction,
  JumpIfIsInstruction,
  JumpInstruction,
  LoopInstruction,
  Op,
} from "../../generated/instructions";
import { isPointer, Owned, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, Truth, truthResult } from "../../object/declarations";
import { orderSatisfies, outcomesOf, startCompareInline, startCompareTruth } from "../../object/operators";
import { quickTruth, startContains, startTruth } from "../../object/protocols";
import { Slot } from "../../object/slots";
import {
  boolValue,
  cast,
  False,
  hasType,
  isSmallInt,
  None,
  PyObject,
  True,
  typeOf,
  untagFloat,
} from "../../object/value";
import { bytesType, PyBytes } from "../../types/bytes/bytes";
import { bytesSatisfy } from "../../types/bytes/sequence";
import { dictLocate, dictType, FIND_FAILED, NOT_FOUND, PyDict } from "../../types/dict/dict";
import { floatType } from "../../types/float/float";
import { intCompare } from "../../types/int/arithmetic";
import { intType } from "../../types/int/int";
import { setContains } from "../../types/set/methods";
import { isExactSet, PySet } from "../../types/set/set";
import { containsText } from "../../types/str/slots";
import { compareStrings, equalStrings, PyStr, strType } from "../../types/str/string";

@fastPath(Op.Jump)
function jump(frame: Frame, instruction: JumpInstruction): Next {
  return instruction.target;
}

@fastPath(Op.Loop)
function loop(frame: Frame, instruction: LoopInstruction): Next {
  spendStep();
  return instruction.target;
}

// A conditional jump branches instead of selecting, so that the processor can guess the next instruction.

@fastPath(Op.JumpIf)
function jumpIf(frame: Frame, instruction: JumpIfInstruction): Next {
  const value = read(frame, instruction.value);
  let truth = <i32>(value == True);
  if (value != True && value != False) {
    if (value != None) instruction.valueType = observedType(value);
    truth = quickTruth(value);
    if (truth < 0) return DECLINE;
  }
  consume(frame, instruction.value, value);
  if (truth == instruction.expected) return instruction.target;
  return instruction.following;
}

export function executeJumpIf(value: Value): Deferred {
  return startTruth(value);
}

@fastPath(Op.JumpIfIs)
function jumpIfIs(frame: Frame, instruction: JumpIfIsInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  consume(frame, instruction.left, left);
  consume(frame, instruction.right, right);
  if (<i32>(left == right) == instruction.expected) return instruction.target;
  return instruction.following;
}

@fastPath(Op.Is)
function testIdentity(frame: Frame, instruction: IsInstruction): Next {
  const isSame = read(frame, instruction.left) == read(frame, instruction.right);
  consumeSource(frame, instruction.left);
  consumeSource(frame, instruction.right);
  write(frame, instruction.destination, boolValue(<i32>isSame == instruction.expected));
  return instruction.following;
}

export function executeNot(value: Value): Deferred {
  const truth = wait(startTruth(value));
  return truth ? boolValue(truth == False) : 0;
}

@fastPath(Op.JumpIfContains)
function jumpIfInTable(frame: Frame, instruction: JumpIfContainsInstruction): Next {
  const container = read(frame, instruction.container);
  const item = read(frame, instruction.item);
  let found: Truth = 0;
  instruction.containerType = observedType(container);
  instruction.itemType = observedType(item);
  frame.pc = instruction.address;
  if (hasType(container, dictType)) {
    const position = dictLocate(cast<PyDict>(container), item);
    found = position >= 0 ? 1 : position == NOT_FOUND ? 0 : -1;
  } else if (isExactSet(container)) {
    found = setContains(cast<PySet>(container), item);
  } else {
    return DECLINE;
  }
  if (found < 0) return transfer(divert(0));
  consumeSource(frame, instruction.item);
  consumeSource(frame, instruction.container);
  if (found == instruction.expected) return instruction.target;
  return instruction.following;
}

export function executeJumpIfContains(item: Value, container: Value): Deferred {
  if (isExactSet(container)) return truthResult(setContains(cast<PySet>(container), item));
  if (hasType(container, strType) && hasType(item, strType))
    return boolValue(containsText(cast<PyStr>(container), item));
  if (!usesDictSlot(container, Slot.Contains)) return startContains(container, item);
  const position = dictLocate(cast<PyDict>(container), item);
  return position == FIND_FAILED ? 0 : boolValue(position >= 0);
}

export function executeContains(item: Value, container: Value, expected: i32): Deferred {
  const found = wait(executeJumpIfContains(item, container));
  return found ? boolValue(<i32>(found == True) == expected) : 0;
}

/** The outcome of comparing two floats, as `outcomesOf` numbers them. Tagged floats are never NaN. */
@inline
export function floatOutcome(left: f64, right: f64): u32 {
  const position = <u32>(left >= right) + <u32>(left > right);
  return 1 << position;
}

export function specializeCompare(instruction: CompareInstruction, left: Value, right: Value): void {
  const type = typeOf(left);
  const isScalar = type == intType || type == strType || type == bytesType || areSmallFloats(left, right);
  instruction.opcode = <u8>(isScalar && type == typeOf(right) ? Op.CompareScalars : Op.Compare);
}

@fastPath(Op.CompareScalars)
function compareScalars(frame: Frame, instruction: CompareInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  const operator = instruction.operator;
  let result: Owned = 0;
  if (isSmallInt(left & right)) {
    instruction.leftType = instruction.rightType = changetype<u32>(intType);
    result = boolValue(orderSatisfies(<i32>(left > right) - <i32>(left < right), operator));
  } else if (areSmallFloats(left, right)) {
    instruction.leftType = instruction.rightType = changetype<u32>(floatType);
    result = boolValue((outcomesOf(operator) & floatOutcome(untagFloat(left), untagFloat(right))) != 0);
  } else {
    if (!isPointer(left | right)) return DECLINE;
    const type = cast<PyObject>(left).type;
    if (type != cast<PyObject>(right).type) return DECLINE;
    if (type == strType && (operator == Slot.Equal || operator == Slot.NotEqual))
      result = boolValue(equalStrings(cast<PyStr>(left), cast<PyStr>(right)) == (operator == Slot.Equal));
    else if (type == strType)
      result = boolValue(orderSatisfies(compareStrings(cast<PyStr>(left), cast<PyStr>(right)), operator));
    else if (type == intType) result = boolValue(orderSatisfies(intCompare(left, right), operator));
    else if (type == bytesType)
      result = boolValue(bytesSatisfy(left, cast<PyBytes>(right).data, cast<PyBytes>(right).length, operator));
    else return DECLINE;
    instruction.leftType = instruction.rightType = observedType(left);
    consume(frame, instruction.left, left);
    consume(frame, instruction.right, right);
  }
  write(frame, instruction.destination, result);
  return instruction.following;
}

@inline
export function executeCompare(left: Value, right: Value, operator: i32): Deferred {
  return startCompareInline(left, right, operator);
}

export function executeJumpIfCompare(left: Value, right: Value, operator: i32): Deferred {
  return startCompareTruth(left, right, operator);
}

export function specializeJumpIfCompare(
  instruction: JumpIfCompareInstruction,
  left: Value,
  right: Value,
  operator: i32,
  expected: i32,
): void {
  const outcomes = (expected ? outcomesOf(operator) : ~outcomesOf(operator)) & 7;
  instruction.outcomes = outcomes;
  let form = Op.JumpIfCompare;
  if (isSmallInt(left & right)) {
    let slot = Slot.Less;
    while ((outcomesOf(slot) & 7) != outcomes) slot++;
    form = Op.JumpIfLessInt + slot;
  } else if (isExactAsFloat(left) && isExactAsFloat(right)) {
    form = Op.JumpIfCompareFloat;
  } else if (
    hasType(left, strType) &&
    hasType(right, strType) &&
    (operator == Slot.Equal || operator == Slot.NotEqual)
  ) {
    form = Op.JumpIfEqualString;
  }
  instruction.opcode = <u8>form;
}

@inline
export function intsSatisfy(form: Op, left: Value, right: Value): bool {
  if (form == Op.JumpIfLessInt) return left < right;
  if (form == Op.JumpIfLessEqualInt) return left <= right;
  if (form == Op.JumpIfEqualInt) return left == right;
  if (form == Op.JumpIfNotEqualInt) return left != right;
  return form == Op.JumpIfGreaterInt ? left > right : left >= right;
}

@fastPath(Op.JumpIfLessInt, Op.JumpIfLessEqualInt, Op.JumpIfEqualInt, Op.JumpIfNotEqualInt, Op.JumpIfGreaterInt, Op.JumpIfGreaterEqualInt)
function compareInts(frame: Frame, instruction: JumpIfCompareInstruction, form: Op): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!isSmallInt(left & right)) return DECLINE;
  if (intsSatisfy(form, left, right)) return instruction.target;
  return instruction.following;
}

@fastPath(Op.JumpIfCompareFloat)
function compareFloats(frame: Frame, instruction: JumpIfCompareInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!areSmallFloats(left, right) && !(isExactAsFloat(left) && isExactAsFloat(right))) return DECLINE;
  if (instruction.outcomes & floatOutcome(taggedToFloat(left), taggedToFloat(right))) return instruction.target;
  return instruction.following;
}

@fastPath(Op.JumpIfEqualString)
function compareStringsForEquality(frame: Frame, instruction: JumpIfCompareInstruction): Next {
  const left = read(frame, instruction.left);
  const right = read(frame, instruction.right);
  if (!hasType(left, strType) || !hasType(right, strType)) return DECLINE;
  const isEqual = equalStrings(cast<PyStr>(left), cast<PyStr>(right));
  consume(frame, instruction.left, left);
  consume(frame, instruction.right, right);
  if (instruction.outcomes & (isEqual ? 2 : 1)) return instruction.target;
  return instruction.following;
}
