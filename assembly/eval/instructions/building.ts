// Building tuples, lists, slices and strings.

import { Frame } from "../frame";
import { checkOperand } from "./variables";
import { DECLINE, Next, read, take, takeSources, write } from "../operands";
import { divert } from "../transfer";
import { BuildListInstruction, BuildTupleInstruction, ListAppendInstruction, Op } from "../../generated/instructions";
import { tryAllocate } from "../../heap/allocator";
import { Contents } from "../../heap/blocks";
import { copyBytesInline } from "../../heap/bytes";
import { retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Deferred, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { startAscii, startFormat, startRepr, startStr } from "../../object/protocols";
import { cast, hasType, typeName, Vector } from "../../object/value";
import { dictSet, dictType, newDict, PyDict, rebuildDict } from "../../types/dict/dict";
import { SystemError, TypeError } from "../../types/exceptions/hierarchy";
import {
  listAppend,
  listType,
  newList,
  PyList,
  startListExtend,
  startTupleOf,
  tryGrowList,
} from "../../types/list/list";
import { newSlice, PySlice } from "../../types/slice";
import { copyCharacters, isStr, newString, PyStr, strType } from "../../types/str/string";
import { PyTuple, tupleFrom, tupleType } from "../../types/tuple/tuple";

@fastPath(Op.BuildTuple)
function buildTuple(frame: Frame, instruction: BuildTupleInstruction): Next {
  const count = instruction.count;
  const address = count ? tryAllocate(offsetof<PyTuple>() + (count << 3), Contents.Container) : 0;
  if (!address) return DECLINE;
  const tuple = changetype<PyTuple>(address);
  tuple.refcount = 1;
  tuple.type = tupleType;
  tuple.length = count;
  takeSources(frame, instruction.list, count, tuple.items);
  write(frame, instruction.destination, tuple.value);
  return instruction.following;
}

export function executeBuildTuple(items: Vector, count: i32): PyTuple | null {
  return tupleFrom(items, count);
}

export function executeBuildList(frame: Frame, instruction: BuildListInstruction): Next {
  const list = newList(instruction.count);
  if (!list) return divert(0);
  takeSources(frame, instruction.list, instruction.count, list.items);
  list.length = instruction.count;
  write(frame, instruction.destination, list.value);
  return instruction.following;
}

export function executeBuildSlice(start: Value, stop: Value, step: Value): PySlice | null {
  return newSlice(start, stop, step);
}

export function executeBuildDict(items: Vector, count: i32): PyDict | null {
  using dict = newDict();
  if (!dict || (count && !rebuildDict(dict, count >> 1))) return null;
  for (let index = 0; index + 1 < count; index += 2) if (!dictSet(dict, items[index], items[index + 1])) return null;
  return dict;
}

export function executeDictAdd(dict: Value, key: Value, value: Value): Status {
  return checkOperand(dict, dictType) && dictSet(cast<PyDict>(dict), key, value);
}

@fastPath(Op.ListAppend)
function appendToList(frame: Frame, instruction: ListAppendInstruction): Next {
  const value = read(frame, instruction.list);
  const list = cast<PyList>(value);
  if (!hasType(value, listType) || instruction.list & 1) return DECLINE;
  if (list.length >= list.capacity && !tryGrowList(list)) return DECLINE;
  list.items[list.length] = take(frame, instruction.item);
  list.length++;
  return instruction.following;
}

export function executeListAppend(list: Value, item: Value): Status {
  return checkOperand(list, listType) && listAppend(cast<PyList>(list), item);
}

export function executeListExtend(list: Value, iterable: Value): Deferred {
  if (!isIterable(iterable)) return raise(TypeError, `Value after * must be an iterable, not ${typeName(iterable)}`);
  return checkOperand(list, listType) ? startListExtend(cast<PyList>(list), iterable) : 0;
}

export function executeListToTuple(list: Value): Deferred {
  return startTupleOf(list);
}

export function executeBuildString(items: Vector, count: i32): PyStr | null {
  let length: i64 = 0;
  let widest: u32 = 0;
  for (let index = 0; index < count; index++) {
    if (!isStr(items[index])) return raise(SystemError, "bad bytecode: expected a str");
    length += cast<PyStr>(items[index]).length;
    widest = max(widest, cast<PyStr>(items[index]).widest);
  }
  const text = newString(length, widest);
  for (let index = 0, at = 0; text && index < count; index++) {
    const part = cast<PyStr>(items[index]);
    if (widest <= 0xff) copyBytesInline(text.data + at, part.data, part.length);
    else copyCharacters(text, at, part, 0, part.length);
    at += part.length;
  }
  return text;
}

export function executeFormat(value: Value, specification: Value, conversion: i32): Deferred {
  if (specification && !isStr(specification)) return raise(SystemError, "bad bytecode: expected a str");
  if (!specification && conversion <= 1 && hasType(value, strType)) return retain(value);
  const text: PyStr = specification ? cast<PyStr>(specification) : "";
  if (!conversion) return startFormat(value, text);
  using converted = wait(conversion == 1 ? startStr(value) : conversion == 2 ? startRepr(value) : startAscii(value));
  return converted ? startFormat(converted, text) : 0;
}
