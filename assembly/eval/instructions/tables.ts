// Building sets, unpacking mappings into dicts, and looping over dicts.

import { Frame } from "../frame";
import { spendStep } from "../fuel";
import { describeCallable } from "./calls";
import { finishForNext, writeUnpacked } from "./loops";
import { checkOperand } from "./variables";
import { DECLINE, Next, readRegister, write } from "../operands";
import { tracing } from "../tracing";
import { ForNextInstruction, Op, UnpackInstruction } from "../../generated/instructions";
import { retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, Status } from "../../object/declarations";
import { raise, swallowError } from "../../object/errors";
import { cast, hasType, typeName, typeOf, Vector } from "../../object/value";
import { dictType, PyDict } from "../../types/dict/dict";
import {
  dictItemIteratorType,
  dictKeyIteratorType,
  DictPart,
  dictValueIteratorType,
  dropLastPair,
  PyDictIterator,
} from "../../types/dict/iterators";
import { startDictMerge } from "../../types/dict/update";
import { AttributeError, TypeError } from "../../types/exceptions/hierarchy";
import { startSetUpdate } from "../../types/set/algebra";
import { PySetIterator, setIteratorType } from "../../types/set/iterator";
import { newSet, PySet, setAdd, setType } from "../../types/set/set";
import { tupleType } from "../../types/tuple/tuple";

export function executeBuildSet(items: Vector, count: i32): PySet | null {
  using set = newSet(setType);
  for (let index = 0; set && index < count; index++) if (!setAdd(set, items[index])) return null;
  return set;
}

export function executeSetAdd(set: Value, item: Value): Status {
  return checkOperand(set, setType) && setAdd(cast<PySet>(set), item);
}

export function executeSetUpdate(set: Value, iterable: Value): Deferred {
  return checkOperand(set, setType) ? startSetUpdate(cast<PySet>(set), iterable) : 0;
}

export function executeDictUpdate(dict: Value, mapping: Value): Deferred {
  const merged = wait(checkOperand(dict, dictType) ? startDictMerge(cast<PyDict>(dict), mapping) : 0);
  if (merged || !swallowError(AttributeError)) return merged;
  return raise(TypeError, `'${typeName(mapping)}' object is not a mapping`);
}

export function executeDictMerge(dict: Value, mapping: Value, callee: Value): Deferred {
  const merged = wait(checkOperand(dict, dictType) ? startDictMerge(cast<PyDict>(dict), mapping, callee) : 0);
  if (merged || !swallowError(AttributeError)) return merged;
  using name = describeCallable(callee);
  return name ? raise(TypeError, `${name} argument after ** must be a mapping, not ${typeName(mapping)}`) : 0;
}

@inline
export function isForwardDictIterator(value: Value): bool {
  const type = typeOf(value);
  return type == dictItemIteratorType || type == dictKeyIteratorType || type == dictValueIteratorType;
}

/** Removed entries, the end and every error are left to the generic form. */
@fastPath(Op.ForNextDict)
function nextEntry(frame: Frame, instruction: ForNextInstruction): Next {
  const value = readRegister(frame, instruction.iterator);
  if (!isForwardDictIterator(value)) return DECLINE;
  const iterator = cast<PyDictIterator>(value);
  const dict = changetype<PyDict>(iterator.dict);
  if (!iterator.dict || !iterator.remaining || dict.length != iterator.expectedLength) return DECLINE;
  const entry = dict.entry(iterator.position);
  if (iterator.position >= dict.used || !entry.key) return DECLINE;
  const isPair = iterator.part == DictPart.Items;
  const unpack = changetype<UnpackInstruction>(instruction.target);
  if (
    isPair &&
    (tracing.isOn ||
      <Op>unpack.opcode != Op.Unpack ||
      unpack.count != 2 ||
      unpack.iterable != instruction.destination + 1)
  ) {
    return DECLINE;
  }
  spendStep();
  iterator.position++;
  iterator.remaining--;
  if (!isPair) {
    write(frame, instruction.destination, retain(iterator.part == DictPart.Keys ? entry.key : entry.value));
    return instruction.target;
  }
  // A pair that would only be taken apart again is never made. An entry starts with its key and its value.
  dropLastPair(iterator);
  unpack.iterableType = changetype<u32>(tupleType);
  writeUnpacked(frame, unpack.list, 2, changetype<Vector>(entry));
  return unpack.following;
}

@fastPath(Op.ForNextSet)
function nextMember(frame: Frame, instruction: ForNextInstruction): Next {
  const iterator = cast<PySetIterator>(readRegister(frame, instruction.iterator));
  if (!hasType(readRegister(frame, instruction.iterator), setIteratorType)) return DECLINE;
  const set = iterator.set;
  if (!set || set.length != iterator.expectedLength) return DECLINE;
  const entry = iterator.advance(set);
  spendStep();
  if (!entry) return finishForNext(frame, instruction, iterator.finish());
  write(frame, instruction.destination, retain(entry.key));
  return instruction.target;
}
