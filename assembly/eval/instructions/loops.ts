// Iterating and unpacking.

import { Frame, hasRoomAbove, linkFrame, ReturnMode, SPENT } from "../frame";
import { spendStep } from "../fuel";
import { GeneratorState, generatorType, PyGenerator, startSend, wakeGenerator } from "../generator";
import { isForwardDictIterator } from "./tables";
import { consumeSource, DECLINE, keep, Next, read, readRegister, switchTo, transfer, write } from "../operands";
import { divert } from "../transfer";
import { ForNextInstruction, Op, UnpackInstruction, UnpackStarInstruction } from "../../generated/instructions";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { begin, wait } from "../../object/continuation";
import { Deferred } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterable, raiseNotIterator, startIterate, startNext } from "../../object/iteration";
import { Slot, startSlot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { ABSENT, cast, hasType, None, PENDING, PyObject, typeName, typeOf, valueOf, Vector } from "../../object/value";
import { dictType } from "../../types/dict/dict";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf, listFrom, listType, PyList, startListOf } from "../../types/list/list";
import { PyRangeIterator, rangeIteratorType } from "../../types/range/range-iterator";
import {
  listIteratorType,
  newSequenceIterator,
  PySequenceIterator,
  tupleIteratorType,
} from "../../types/sequence-iterator";
import { setIteratorType } from "../../types/set/iterator";
import { asciiIteratorType } from "../../types/str/slots";
import { latin1Character, PyStr } from "../../types/str/string";
import { isTuple, newTuple, PyTuple, tupleFrom, tupleType } from "../../types/tuple/tuple";

export function executeGetIterator(iterable: Value): Deferred {
  if (hasType(iterable, listType)) return valueOf(newSequenceIterator(listIteratorType, iterable));
  return startIterate(iterable);
}

export function executeForNext(iterator: Value): Deferred {
  // A generator's frame spends the step itself.
  if (hasType(iterator, generatorType)) return startSend(cast<PyGenerator>(iterator), None);
  const entry = typeOf(iterator).slot(Slot.Next);
  if (!entry) return raiseNotIterator(iterator);
  spendStep();
  return startSlot(entry, Slot.Next, iterator);
}

export function finishForNext(frame: Frame, instruction: ForNextInstruction, item: Owned): Next {
  if (item == ABSENT) {
    write(frame, instruction.iterator, SPENT);
    return instruction.following;
  }
  write(frame, instruction.destination, item);
  return instruction.target;
}

export function specializeForNext(instruction: ForNextInstruction, iterator: Value): void {
  if (<Op>instruction.opcode == Op.ForNextCompiled) return;
  const type = typeOf(iterator);
  let form = Op.ForNext;
  if (type == rangeIteratorType) form = Op.ForNextRange;
  else if (type == listIteratorType) form = Op.ForNextList;
  else if (type == tupleIteratorType) form = Op.ForNextTuple;
  else if (type == asciiIteratorType) form = Op.ForNextAscii;
  else if (isForwardDictIterator(iterator)) form = Op.ForNextDict;
  else if (type == setIteratorType) form = Op.ForNextSet;
  else if (type == generatorType) form = Op.ForNextGenerator;
  else if (!type.has(TypeFlag.Heap)) form = Op.ForNextNative;
  instruction.opcode = <u8>form;
}

@fastPath(Op.ForNextRange)
function nextInteger(frame: Frame, instruction: ForNextInstruction): Next {
  const iterator = readRegister(frame, instruction.iterator);
  if (!hasType(iterator, rangeIteratorType)) return DECLINE;
  spendStep();
  if (!cast<PyRangeIterator>(iterator).remaining) return finishForNext(frame, instruction, ABSENT);
  write(frame, instruction.destination, cast<PyRangeIterator>(iterator).advance());
  return instruction.target;
}

@fastPath(Op.ForNextList, Op.ForNextTuple)
function nextStoredItem(frame: Frame, instruction: ForNextInstruction, form: Op): Next {
  const value = readRegister(frame, instruction.iterator);
  if (!hasType(value, form == Op.ForNextList ? listIteratorType : tupleIteratorType)) return DECLINE;
  spendStep();
  const iterator = cast<PySequenceIterator>(value);
  const sequence = iterator.sequence;
  const index = iterator.index;
  // An exhausted iterator's sequence is address 0, which reads as empty.
  if (index >= <i64>itemCountOf(sequence)) return finishForNext(frame, instruction, iterator.finish());
  iterator.index = index + 1;
  const items = form == Op.ForNextList ? cast<PyList>(sequence).items : cast<PyTuple>(sequence).items;
  write(frame, instruction.destination, retain(items[<i32>index]));
  return instruction.target;
}

@fastPath(Op.ForNextNative)
function nextFromSlot(frame: Frame, instruction: ForNextInstruction): Next {
  const iterator = readRegister(frame, instruction.iterator);
  const type = typeOf(iterator);
  const entry = type.slot(Slot.Next);
  // The commonest iterators have quicker forms, which a site that meets them should get the chance to take.
  if (!entry || type == listIteratorType || type == rangeIteratorType || type == generatorType) return DECLINE;
  spendStep();
  frame.pc = instruction.address;
  const item = begin(startSlot(entry, Slot.Next, iterator));
  if (!item || item == PENDING) return transfer(divert(item));
  if (item == ABSENT) return finishForNext(frame, instruction, ABSENT);
  write(frame, instruction.destination, item);
  return instruction.target;
}

@fastPath(Op.ForNextAscii)
function nextAsciiCharacter(frame: Frame, instruction: ForNextInstruction): Next {
  const value = readRegister(frame, instruction.iterator);
  if (!hasType(value, asciiIteratorType)) return DECLINE;
  spendStep();
  const iterator = cast<PySequenceIterator>(value);
  const text = cast<PyStr>(iterator.sequence);
  const index = iterator.index;
  if (index >= <i64>text.length) return finishForNext(frame, instruction, iterator.finish());
  iterator.index = index + 1;
  write(frame, instruction.destination, retain(latin1Character(load<u8>(text.data + <usize>index)).value));
  return instruction.target;
}

@fastPath(Op.ForNextGenerator)
function nextFromFrame(frame: Frame, instruction: ForNextInstruction): Next {
  const iterator = readRegister(frame, instruction.iterator);
  const generator = cast<PyGenerator>(iterator);
  if (!hasType(iterator, generatorType) || generator.state >= GeneratorState.Running || !hasRoomAbove(frame))
    return DECLINE;
  const next = wakeGenerator(generator, None);
  frame.pc = instruction.address;
  linkFrame(next, frame, ReturnMode.ForNext);
  return switchTo(next, generator.resumeAt);
}

@inline
export function writeUnpacked(frame: Frame, list: usize, count: i32, items: Vector): void {
  for (let index = 0; index < count; index++) write(frame, load<u32>(list + (index << 2)), retain(items[index]));
}

@fastPath(Op.Unpack)
function unpackStored(frame: Frame, instruction: UnpackInstruction): Next {
  const sequence = read(frame, instruction.iterable);
  if (!isExactSequence(sequence) || itemCountOf(sequence) != instruction.count) return DECLINE;
  instruction.iterableType = changetype<u32>(cast<PyObject>(sequence).type);
  // A destination may hold the only other reference to the sequence.
  keep(frame, instruction.iterable, sequence);
  writeUnpacked(frame, instruction.list, instruction.count, itemsOf(sequence));
  releaseInline(sequence);
  return instruction.following;
}

function startUnpackIterator(iterable: Value): Deferred {
  if (isIterable(iterable)) return startIterate(iterable);
  return raise(TypeError, `cannot unpack non-iterable ${typeName(iterable)} object`);
}

export function executeUnpack(iterable: Value, count: i32): Deferred {
  const isStored: bool = isTuple(iterable) && typeOf(iterable).slot(Slot.Iterate) == tupleType.slot(Slot.Iterate);
  if (isStored && itemCountOf(iterable) == count) return retain(iterable);
  // Compiled code comes here with lists that the interpreter unpacks without spending a step.
  if (isExactSequence(iterable) && itemCountOf(iterable) == count) return valueOf(tupleFrom(itemsOf(iterable), count));
  using iterator = wait(startUnpackIterator(iterable));
  using items: PyTuple | null = iterator ? newTuple(count) : null;
  if (!items) return 0;
  for (let index: i32 = 0; index < count; index++) {
    const item = wait(startNext(iterator));
    if (item == ABSENT) return raise(ValueError, `not enough values to unpack (expected ${count}, got ${index})`);
    if (!item) return 0;
    items.items[index] = item;
  }
  using surplus = wait(startNext(iterator));
  if (surplus == ABSENT) return items.value;
  if (!surplus) return 0;
  if ((isExactSequence(iterable) || hasType(iterable, dictType)) && itemCountOf(iterable) > count) {
    return raise(ValueError, `too many values to unpack (expected ${count}, got ${itemCountOf(iterable)})`);
  }
  return raise(ValueError, `too many values to unpack (expected ${count})`);
}

/** Gives all the items as a list or a tuple. */
export function executeUnpackStar(iterable: Value): Deferred {
  if (isExactSequence(iterable)) return retain(iterable);
  using iterator = wait(startUnpackIterator(iterable));
  return iterator ? startListOf(iterator) : 0;
}

export function finishUnpack(frame: Frame, instruction: UnpackInstruction, items: Owned): Next {
  consumeSource(frame, instruction.iterable);
  writeUnpacked(frame, instruction.list, instruction.count, cast<PyTuple>(items).items);
  release(items);
  return instruction.following;
}

export function finishUnpackStar(frame: Frame, instruction: UnpackStarInstruction, result: Owned): Next {
  using all = result;
  const before = instruction.before;
  const fixed = instruction.count - 1;
  const count = itemCountOf(all);
  if (count < fixed) raise(ValueError, `not enough values to unpack (expected at least ${fixed}, got ${count})`);
  const middle = count >= fixed ? listFrom(itemsOf(all).skip(before), count - fixed) : null;
  if (!middle) return 0;
  consumeSource(frame, instruction.iterable);
  writeUnpacked(frame, instruction.list, before, itemsOf(all));
  const after = itemsOf(all).skip(before + middle.length);
  write(frame, instruction.item(before), middle.value);
  writeUnpacked(frame, instruction.list + ((before + 1) << 2), fixed - before, after);
  return instruction.following;
}
