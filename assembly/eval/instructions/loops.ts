// Iterating and unpacking.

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
  const type = typeOf(iterator);
  let form = Op.ForNext;
  if (type == rangeIteratorType) form = Op.ForNextRange;
  else if (type == listIteratorType) form = Op.ForNextList;
  else if (type == tupleIteratorType) form = Op.ForNextTuple;
  else if (type == asciiIteratorType) form = Op.ForNextAscii;
  else if (isForwardDictIterator(iterator)) form = Op.ForNextDict;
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

export function executeUnpack(instruction: UnpackInstruction, iterable: Value): Deferred {
  const count: i32 = instruction.count;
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

export function executeUnpackStar(instruction: UnpackStarInstruction, iterable: Value, before: i32): Deferred {
  using iterator = wait(isExactSequence(iterable) ? retain(iterable) : startUnpackIterator(iterable));
  using all = wait(iterator ? startListOf(iterator) : 0);
  if (!all) return 0;
  const list = cast<PyList>(all);
  const fixed = instruction.count - 1;
  if (list.length < fixed)
    return raise(ValueError, `not enough values to unpack (expected at least ${fixed}, got ${list.length})`);
  using items = newTuple(instruction.count);
  const middle = items ? listFrom(list.items.skip(before), list.length - fixed) : null;
  if (!items || !middle) return 0;
  copyValues(items.items, list.items, before);
  items.items[before] = middle.value;
  copyValues(items.items.skip(before + 1), list.items.skip(before + middle.length), fixed - before);
  return items.value;
}

export function finishUnpack(frame: Frame, instruction: UnpackInstruction, items: Owned): Next {
  consumeSource(frame, instruction.iterable);
  writeUnpacked(frame, instruction.list, instruction.count, cast<PyTuple>(items).items);
  release(items);
  return instruction.following;
}

export function finishUnpackStar(frame: Frame, instruction: UnpackStarInstruction, items: Owned): Next {
  consumeSource(frame, instruction.iterable);
  writeUnpacked(frame, instruction.list, instruction.count, cast<PyTuple>(items).items);
  release(items);
  return instruction.following;
}
