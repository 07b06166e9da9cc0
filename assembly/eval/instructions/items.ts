// Subscripts.

import { claimFrame, Frame } from "../frame";
import { enterCallee, isReadyToCall } from "./calls";
import { consume, consumeSource, DECLINE, keep, Next, read, take, transfer, write } from "../operands";
import { divert } from "../transfer";
import { LoadItemInstruction, Op, runLoadItem, StoreItemInstruction } from "../../generated/instructions";
import { isPointer, Owned, releaseInline, retain, Value } from "../../heap/references";
import { begin } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { lookupType, versionOf } from "../../object/lookup";
import { startGetItem, startSetItem } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { cast, hasType, isSmallInt, None, PyObject, typeOf, untagInt, valueOf } from "../../object/value";
import { dictLocate, dictSet, dictType, NOT_FOUND, PyDict } from "../../types/dict/dict";
import { startMissingKey } from "../../types/dict/subscript";
import { functionType, PyFunction } from "../../types/functions/callables";
import { isExactSequence, itemCountOf, itemsOf, listFrom, listType, PyList } from "../../types/list/list";
import { clampPosition, newSlice, PySlice } from "../../types/slice";
import { latin1Character, PyStr, strType, substring } from "../../types/str/string";
import { PyTuple, tupleFrom, tupleType } from "../../types/tuple/tuple";

export function executeLoadItem(container: Value, key: Value): Deferred {
  return startGetItem(container, key);
}

export function executeStoreItem(container: Value, key: Value, value: Value): Deferred {
  return startSetItem(container, key, value);
}

export function executeDeleteItem(container: Value, key: Value): Deferred {
  return startSetItem(container, key, 0);
}

/** A bound of `sequence[start:stop]`, which is None or a tagged int. */
@inline
function sliceBound(bound: Value, otherwise: i32, length: i32): i32 {
  return bound == None ? otherwise : <i32>clampPosition(untagInt(bound), length, 0, length);
}

/** For an exact str, list or tuple, with bounds that are tagged ints or None. */
export function slicePlainly(container: Value, start: Value, stop: Value): Owned {
  const length = itemCountOf(container);
  const first = sliceBound(start, 0, length);
  const count = max(sliceBound(stop, length, length) - first, 0);
  if (hasType(container, strType)) return valueOf(substring(cast<PyStr>(container), first, first + count));
  const items = itemsOf(container).skip(first);
  if (hasType(container, listType)) return valueOf(listFrom(items, count));
  return count == length ? retain(container) : valueOf(tupleFrom(items, count));
}

export function executeLoadSlice(container: Value, start: Value, stop: Value): Deferred {
  const hasPlainBounds: bool = (isSmallInt(start) || start == None) && (isSmallInt(stop) || stop == None);
  if (hasPlainBounds && (hasType(container, strType) || isExactSequence(container)))
    return slicePlainly(container, start, stop);
  using slice: PySlice | null = newSlice(start, stop, None);
  return slice ? startGetItem(container, valueOf(slice)) : 0;
}

/** Whether a value is a dict, or an instance of a subclass that leaves this slot alone. */
@inline
export function usesDictSlot(value: Value, slot: Slot): bool {
  return (
    isPointer(value) &&
    (cast<PyObject>(value).type == dictType || cast<PyObject>(value).type.slot(slot) == dictType.slot(slot))
  );
}

export function specializeLoadItem(instruction: LoadItemInstruction, container: Value, key: Value): void {
  const type = typeOf(container);
  let form = Op.LoadItem;
  if (usesDictSlot(container, Slot.GetItem)) {
    form = Op.LoadItemDict;
  } else if (type.has(TypeFlag.Heap)) {
    const method = lookupType(type, "__getitem__");
    if (!hasType(method, functionType) || !versionOf(type)) return;
    instruction.version = type.version;
    instruction.method = <u32>method;
    form = Op.LoadItemPython;
  } else if (isSmallInt(key)) {
    form =
      type == listType
        ? Op.LoadItemList
        : type == tupleType
          ? Op.LoadItemTuple
          : type == strType
            ? Op.LoadItemString
            : form;
  }
  instruction.opcode = <u8>form;
}

export function specializeStoreItem(instruction: StoreItemInstruction, container: Value): void {
  const isDictionary = usesDictSlot(container, Slot.SetItem);
  instruction.opcode = <u8>(
    (isDictionary ? Op.StoreItemDict : hasType(container, listType) ? Op.StoreItemList : Op.StoreItem)
  );
}

/** The position that a key stands for in a list, tuple or str, or a negative number. */
@inline
export function positionIn(sequence: Value, key: Value): i32 {
  const length = <i64>itemCountOf(sequence);
  const position = untagInt(key) + (length & (key >> 63));
  return isSmallInt(key) && <u64>position < <u64>length ? <i32>position : -1;
}

@fastPath(Op.LoadItemList, Op.LoadItemTuple)
function loadStoredItem(frame: Frame, instruction: LoadItemInstruction, form: Op): Next {
  const container = read(frame, instruction.container);
  if (!hasType(container, form == Op.LoadItemList ? listType : tupleType)) return DECLINE;
  const position = positionIn(container, read(frame, instruction.key));
  if (position < 0) return DECLINE;
  const items = form == Op.LoadItemList ? cast<PyList>(container).items : cast<PyTuple>(container).items;
  const item = retain(items[position]);
  consume(frame, instruction.container, container);
  write(frame, instruction.destination, item);
  return instruction.following;
}

@fastPath(Op.LoadItemString)
function loadCharacter(frame: Frame, instruction: LoadItemInstruction): Next {
  const container = read(frame, instruction.container);
  if (!hasType(container, strType)) return DECLINE;
  const position = positionIn(container, read(frame, instruction.key));
  if (position < 0) return DECLINE;
  const character = cast<PyStr>(container).at(position);
  if (character > 0xff) return DECLINE;
  consume(frame, instruction.container, container);
  write(frame, instruction.destination, latin1Character(character).value);
  return instruction.following;
}

@fastPath(Op.LoadItemDict)
function loadDictItem(frame: Frame, instruction: LoadItemInstruction): Next {
  const container = read(frame, instruction.container);
  if (!usesDictSlot(container, Slot.GetItem)) return DECLINE;
  const key = read(frame, instruction.key);
  frame.pc = instruction.address;
  const position = dictLocate(cast<PyDict>(container), key);
  if (position < 0)
    return transfer(divert(position == NOT_FOUND ? begin(startMissingKey(cast<PyDict>(container), key)) : 0));
  const value = retain(cast<PyDict>(container).entry(position).value);
  consume(frame, instruction.container, container);
  consume(frame, instruction.key, key);
  write(frame, instruction.destination, value);
  return instruction.following;
}

export function enterGetItem(frame: Frame, instruction: LoadItemInstruction): Next {
  const container = read(frame, instruction.container);
  if (typeOf(container).version != instruction.version || !isReadyToCall(frame, instruction.method, 2)) {
    return runLoadItem(frame, instruction);
  }
  const method = changetype<PyFunction>(instruction.method);
  const callee = claimFrame(retain(method), method.code);
  callee.registers[0] = keep(frame, instruction.container, container);
  callee.registers[1] = take(frame, instruction.key);
  return enterCallee(callee, frame, instruction, instruction.following);
}

@fastPath(Op.LoadItemPython)
function callGetItem(frame: Frame, instruction: LoadItemInstruction): Next {
  return transfer(enterGetItem(frame, instruction));
}

@fastPath(Op.StoreItemList)
function storeListItem(frame: Frame, instruction: StoreItemInstruction): Next {
  const container = read(frame, instruction.container);
  if (!hasType(container, listType)) return DECLINE;
  const position = positionIn(container, read(frame, instruction.key));
  if (position < 0) return DECLINE;
  const items = cast<PyList>(container).items;
  const old = items[position];
  items[position] = take(frame, instruction.value);
  releaseInline(old);
  consume(frame, instruction.container, container);
  return instruction.following;
}

@fastPath(Op.StoreItemDict)
function storeDictItem(frame: Frame, instruction: StoreItemInstruction): Next {
  const container = read(frame, instruction.container);
  if (!usesDictSlot(container, Slot.SetItem)) return DECLINE;
  frame.pc = instruction.address;
  const key = read(frame, instruction.key);
  if (!dictSet(cast<PyDict>(container), key, read(frame, instruction.value))) return transfer(divert(0));
  consumeSource(frame, instruction.container);
  consumeSource(frame, instruction.key);
  consumeSource(frame, instruction.value);
  return instruction.following;
}
