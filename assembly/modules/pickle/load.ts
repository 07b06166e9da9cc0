// Runs the instructions of a pickle.

import { startDecode } from "../../codecs/registry";
import { asciiPrefixLength, asciiString, decodeAscii, decodeUtf8 } from "../../codecs/utf8";
import { spendFuel } from "../../eval/fuel";
import { Owned, retain, Value } from "../../heap/references";
import { pickleErrors } from "./module";
import { HIGHEST_PICKLE_PROTOCOL, PickleCode } from "./opcodes";
import { PyUnpickler, raiseTruncatedPickle } from "./unpickler";
import { getOptionalAttribute, hasGenericGetAttribute, succeeded, toAttributeName } from "../../object/attributes";
import { call, callMethod, startCallImported, startCallVector } from "../../object/calls";
import { settle } from "../../object/continuation";
import { toIndex } from "../../object/conversions";
import { char, showRepr, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { nextItem } from "../../object/iteration";
import { lookupType } from "../../object/lookup";
import { setItem } from "../../object/protocols";
import { setInstanceAttribute } from "../../object/shapes";
import { Slot, startEntry } from "../../object/slots";
import { isInstance, isType, PyType, TypeFlag } from "../../object/type";
import { ABSENT, boolValue, cast, hasType, None, tagInt, typeName, typeOf, valueOf, Vector } from "../../object/value";
import { byteArrayFrom } from "../../types/bytes/bytearray";
import { bytesFrom, PyBytes } from "../../types/bytes/bytes";
import { dictSet, dictType, isDict, newDict, PyDict } from "../../types/dict/dict";
import { expectItems } from "../../types/dict/update";
import { EOFError, OverflowError, RuntimeError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isInfinite, newFloat } from "../../types/float/float";
import { floatFromText } from "../../types/float/text";
import { accessorType } from "../../types/functions/descriptors";
import { intFromBytes } from "../../types/int/bytes";
import { intFromText } from "../../types/int/text";
import { listReplace } from "../../types/list/assignment";
import { itemCountOf, itemsOf, listFrom, listType, newList, PyList } from "../../types/list/list";
import { frozenSetType, newSet, PySet, setAdd, setType } from "../../types/set/set";
import { equalStrings, PyStr, stringFromLatin1, strType } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";
import { emptyTuple, isTuple, tupleFrom } from "../../types/tuple/tuple";

/** An unsigned operand of 1, 2, 4 or 8 bytes, or -1. */
@inline
function readOperand(self: PyUnpickler, size: i32): i64 {
  const address = self.take(size);
  if (!address) return -1;
  if (size < 8)
    return size == 1 ? <i64>load<u8>(address) : size == 2 ? <i64>load<u16>(address) : <i64>load<u32>(address);
  if (load<i64>(address) >= 0) return load<i64>(address);
  return raise(OverflowError, `a length exceeds system's maximum size of ${i64.MAX_VALUE} bytes`);
}

/** Reads a length of `size` bytes, and makes an object of that much data. */
function readData(self: PyUnpickler, code: PickleCode, size: i32): Owned {
  const claimed = readOperand(self, size);
  if (claimed < 0) return 0;
  if (claimed > i32.MAX_VALUE && (code == PickleCode.Long4 || code == PickleCode.OldString4)) {
    return raise(
      pickleErrors.unpickling,
      `${code == PickleCode.Long4 ? "LONG" : "BINSTRING"} pickle has negative byte count`,
    );
  }
  const data = self.take(claimed);
  const length = <i32>claimed;
  if (!data) return 0;
  if (code == PickleCode.String1) return valueOf(decodeUtf8(data, length, "surrogatepass"));
  if (code == PickleCode.Bytes1) return valueOf(bytesFrom(data, length));
  if (code == PickleCode.ByteArray8) return valueOf(byteArrayFrom(data, length));
  if (code == PickleCode.Long4) return intFromBytes(data, length, true, true);
  using bytes = bytesFrom(data, length);
  return bytes ? decodeOldString(self, bytes.value) : 0;
}

function decodeOldString(self: PyUnpickler, bytes: Value): Owned {
  if (equalStrings(cast<PyStr>(self.encoding), "bytes")) return retain(bytes);
  return settle(startDecode(bytes, cast<PyStr>(self.encoding), cast<PyStr>(self.errors)));
}

function callHelper(name: PyStr, first: Value, second: Value = 0, third: Value = 0): Owned {
  return settle(startCallImported("_pickling", name, first, second, third));
}

function readFloat(line: PyBytes): Owned {
  const number = floatFromText(line.value);
  if (errorOccurred()) return 0;
  if (!isInfinite(number) || line.at(line.length - 1) > char("9")) return newFloat(number);
  return raise(OverflowError, `value too large to convert to float: ${showRepr(line.value)}`);
}

/** Makes an object of a line of text. */
function readLineAs(self: PyUnpickler, code: PickleCode): Owned {
  using line = self.takeLine();
  if (!line) return 0;
  if (code == PickleCode.StringText) {
    const isPlain = findCharacter(line.data, line.length, 0, char("\\")) < 0;
    return isPlain
      ? valueOf(stringFromLatin1(line.data, line.length))
      : settle(startDecode(line.value, "raw-unicode-escape"));
  }
  if (code == PickleCode.PersistentText) return callHelper("persistent_text", line.value);
  if (code == PickleCode.OldStringText) {
    using bytes = callHelper("unquote", line.value);
    return bytes ? decodeOldString(self, bytes) : 0;
  }
  if (!line.length) return raiseTruncatedPickle();
  if (code == PickleCode.GlobalText) return valueOf(decodeUtf8(line.data, line.length));
  if (code == PickleCode.InstanceText) return valueOf(decodeAscii(line.data, line.length));
  if (code == PickleCode.FloatText) return readFloat(line);
  if (code == PickleCode.IntText && line.length == 2 && line.at(0) == char("0") && line.at(1) - char("0") < 2) {
    return boolValue(line.at(1) == char("1"));
  }
  const hasSuffix = code == PickleCode.LongText && line.at(line.length - 1) == char("L");
  using digits = stringFromLatin1(line.data, line.length - <i32>hasSuffix);
  return digits ? intFromText(digits.value, 10) : 0;
}

function readGlobal(self: PyUnpickler, code: PickleCode): Owned {
  using module = readLineAs(self, code);
  using name = module ? readLineAs(self, code) : 0;
  return name ? callMethod(self.value, "find_class", module, name) : 0;
}

/** Reads the number of an entry in the memo, from a line if `size` is 0, and stores or fetches the entry. */
function useMemo(self: PyUnpickler, size: i32, stores: bool): Status {
  using line = size ? 0 : readLineAs(self, PickleCode.GetText);
  const number = size ? readOperand(self, size) : line ? toIndex(line) : -1;
  if (number == -1 && errorOccurred()) return false;
  if (stores) {
    if (!self.has(1)) return false;
    if (number < 0) return raise(ValueError, "negative PUT argument");
    return self.remember(self.at(1), number);
  }
  const value = self.recall(number);
  if (!value) return raise(pickleErrors.unpickling, `Memo value not found at index ${number}`);
  return self.push(retain(value));
}

function appendItems(target: Value, items: Vector, count: i32): Status {
  if (hasType(target, listType)) return listReplace(cast<PyList>(target), cast<PyList>(target).length, 0, items, count);
  using list = listFrom(items, count);
  return list != null && succeeded(callHelper("append_items", target, valueOf(list)));
}

function storeItems(target: Value, items: Vector, count: i32, instruction: PyStr): Status {
  if (count & 1) return raise(pickleErrors.unpickling, `odd number of items for ${instruction}`);
  const dict = cast<PyDict>(target);
  const isExact = hasType(target, dictType);
  if (isExact && !expectItems(dict, count >> 1)) return false;
  for (let index = 0; index < count; index += 2) {
    if (!(isExact ? dictSet(dict, items[index], items[index + 1]) : setItem(target, items[index], items[index + 1]))) {
      return false;
    }
  }
  return true;
}

function addItems(target: Value, items: Vector, count: i32, isSet: bool): Status {
  for (let index = 0; index < count; index++) {
    if (!(isSet ? setAdd(cast<PySet>(target), items[index]) : succeeded(callMethod(target, "add", items[index])))) {
      return false;
    }
  }
  return true;
}

/** Puts the values from `start` up into the container at `place`, and drops all above that. */
function fillContainer(self: PyUnpickler, code: PickleCode, place: i32, start: i32): Status {
  const count = self.height - start;
  if (!self.has(self.height - place)) return false;
  const target = self.stack[place];
  const items = self.stack.skip(start);
  if (code == PickleCode.Appends) {
    if (count && !appendItems(target, items, count)) return false;
  } else if (code == PickleCode.SetItems) {
    if (!storeItems(target, items, count, "SETITEMS")) return false;
  } else if (!addItems(target, items, count, isInstance(target, setType))) return false;
  self.dropTo(place + 1);
  return true;
}

/** Makes an object of the values after a mark. */
function collect(self: PyUnpickler, code: PickleCode, items: Vector, count: i32): Owned {
  if (code == PickleCode.Tuple) return valueOf(tupleFrom(items, count));
  if (code == PickleCode.List) return valueOf(listFrom(items, count));
  if (code == PickleCode.Dict || code == PickleCode.FrozenSet) {
    using made = code == PickleCode.Dict ? valueOf(newDict()) : valueOf(newSet(frozenSetType));
    if (
      !made ||
      !(code == PickleCode.Dict ? storeItems(made, items, count, "DICT") : addItems(made, items, count, true))
    ) {
      return 0;
    }
    return made;
  }
  const skipped = <i32>(code == PickleCode.Instance);
  if (count < skipped) return raise(pickleErrors.unpickling, "unpickling stack underflow");
  using type = skipped ? retain(items[0]) : readGlobal(self, code);
  using args = type ? tupleFrom(items.skip(skipped), count - skipped) : null;
  return args ? callHelper("instantiate", type, args.value) : 0;
}

function callConstructor(type: Value, args: Value, named: Value): Owned {
  const name = named ? "NEWOBJ_EX" : "NEWOBJ";
  const error = pickleErrors.unpickling;
  if (!isType(type)) return raise(error, `${name} class argument must be a type, not ${typeName(type)}`);
  const construct = cast<PyType>(type).slot(Slot.Construct);
  if (!construct) return raise(error, `${name} class argument '${cast<PyType>(type).fullName}' doesn't have __new__`);
  if (!isTuple(args)) return raise(error, `${name} args argument must be a tuple, not ${typeName(args)}`);
  if (!named) return settle(startEntry(construct, type, itemsOf(args), itemCountOf(args), null));
  if (!isDict(named)) return raise(error, `${name} kwargs argument must be a dict, not ${typeName(named)}`);
  return callHelper("construct", type, args, named);
}

/** Whether storing attributes directly is the same as filling the object's `__dict__`. */
function takesPlainState(object: Value): bool {
  const type = typeOf(object);
  if (!type.attributesOffset || !type.has(TypeFlag.Heap) || isType(object) || !hasGenericGetAttribute(type))
    return false;
  const accessor = lookupType(type, "__dict__");
  return accessor != 0 && hasType(accessor, accessorType);
}

function restoreState(object: Value, state: Value): Status {
  using restore = getOptionalAttribute(object, "__setstate__");
  if (restore != ABSENT) return restore != 0 && succeeded(call(restore, state));
  const dict = cast<PyDict>(state);
  let isPlain = hasType(state, dictType) && takesPlainState(object);
  for (let position = 0; isPlain && position < dict.used; position++) {
    const entry = dict.entry(position);
    isPlain = entry.key != 0 && hasType(entry.key, strType);
    if (!isPlain) break;
    using value = retain(entry.value);
    using name = toAttributeName(entry.key);
    if (!name || !setInstanceAttribute(object, name, value)) return false;
  }
  return isPlain || succeeded(callHelper("restore_state", object, state));
}

function nextBuffer(self: PyUnpickler): Owned {
  const error = pickleErrors.unpickling;
  if (!self.buffers)
    return raise(error, "pickle stream refers to out-of-band data but no *buffers* argument was given");
  const buffer = nextItem(self.buffers);
  return buffer == ABSENT ? raise(error, "not enough out-of-band buffers") : buffer;
}

/** Makes an object of the top values of the stack, which start at `operands`. */
function apply(self: PyUnpickler, code: PickleCode, operands: Vector): Owned {
  const first = operands[0];
  if (code == PickleCode.Persistent) return callMethod(self.value, "persistent_load", first);
  if (code == PickleCode.ReadOnlyBuffer) return callHelper("read_only", first);
  const second = operands[1];
  if (code == PickleCode.Build) return restoreState(first, second) ? retain(first) : 0;
  if (code == PickleCode.Reduce) {
    if (!isTuple(second)) return raise(TypeError, "argument list must be a tuple");
    return settle(startCallVector(first, 0, itemsOf(second), itemCountOf(second), null));
  }
  if (code != PickleCode.Global) return callConstructor(first, second, code == PickleCode.NewObject ? 0 : operands[2]);
  if (!hasType(first, strType) || !hasType(second, strType)) {
    return raise(pickleErrors.unpickling, "STACK_GLOBAL requires str");
  }
  return callMethod(self.value, "find_class", first, second);
}

function applyTo(self: PyUnpickler, code: PickleCode, count: i32): Status {
  const start = self.height - count;
  return self.has(count) && self.replaceFrom(start, apply(self, code, self.stack.skip(start)));
}

/** Runs an instruction that takes the values after the last mark. */
function runMarked(self: PyUnpickler, code: PickleCode): Status {
  const start = self.endMark();
  if (start < 0) return false;
  if (code == PickleCode.Appends || code == PickleCode.SetItems || code == PickleCode.AddItems) {
    return fillContainer(self, code, start - 2, start);
  }
  if (code != PickleCode.PopMark) {
    return self.replaceFrom(start - 1, collect(self, code, self.stack.skip(start), self.height - start));
  }
  self.dropTo(start - 1);
  return true;
}

/** Runs an instruction whose operand is a number of `size` bytes. */
function runNumbered(self: PyUnpickler, code: PickleCode, size: i32): Status {
  const number = readOperand(self, size);
  if (number < 0) return false;
  if (code == PickleCode.Int4) return self.push(tagInt(<i32>number));
  if (code == PickleCode.Extension4) return self.push(callHelper("find_extension", self.value, tagInt(<i32>number)));
  if (code == PickleCode.Protocol) {
    if (number > HIGHEST_PICKLE_PROTOCOL) return raise(ValueError, `unsupported pickle protocol: ${number}`);
    self.protocol = <i32>number;
    return true;
  }
  // A frame only has its bytes fetched at once.
  const frame = self.take(number);
  if (frame) self.position = frame;
  return frame != 0;
}

function runInstruction(self: PyUnpickler, code: PickleCode): Status {
  switch (code) {
    case PickleCode.Get1:
    case PickleCode.Put1:
      return useMemo(self, 1, code == PickleCode.Put1);
    case PickleCode.Get4:
    case PickleCode.Put4:
      return useMemo(self, 4, code == PickleCode.Put4);
    case PickleCode.GetText:
    case PickleCode.PutText:
      return useMemo(self, 0, code == PickleCode.PutText);
    case PickleCode.Mark:
      return self.pushMark();
    case PickleCode.Pop:
      if (self.floor && self.floor == self.height) return runMarked(self, PickleCode.PopMark);
      if (!self.has(1)) return false;
      self.dropTo(self.height - 1);
      return true;
    case PickleCode.PopMark:
    case PickleCode.Tuple:
    case PickleCode.List:
    case PickleCode.Dict:
    case PickleCode.FrozenSet:
    case PickleCode.Instance:
    case PickleCode.InstanceText:
    case PickleCode.Appends:
    case PickleCode.SetItems:
    case PickleCode.AddItems:
      return runMarked(self, code);
    case PickleCode.Append:
      return fillContainer(self, PickleCode.Appends, self.height - 2, self.height - 1);
    case PickleCode.SetItem:
      return fillContainer(self, PickleCode.SetItems, self.height - 3, self.height - 2);
    case PickleCode.Persistent:
    case PickleCode.ReadOnlyBuffer:
      return applyTo(self, code, 1);
    case PickleCode.Reduce:
    case PickleCode.Build:
    case PickleCode.NewObject:
    case PickleCode.Global:
      return applyTo(self, code, 2);
    case PickleCode.NewObjectWithKeywords:
      return applyTo(self, code, 3);
    case PickleCode.Int1:
    case PickleCode.Int2:
    case PickleCode.Int4:
      return runNumbered(self, PickleCode.Int4, code == PickleCode.Int1 ? 1 : code == PickleCode.Int2 ? 2 : 4);
    case PickleCode.Extension1:
    case PickleCode.Extension2:
    case PickleCode.Extension4:
      return runNumbered(self, PickleCode.Extension4, 1 << (code - PickleCode.Extension1));
    case PickleCode.Protocol:
    case PickleCode.Frame:
      return runNumbered(self, code, code == PickleCode.Frame ? 8 : 1);
    case PickleCode.PersistentText:
      return self.push(readLineAs(self, code)) && applyTo(self, PickleCode.Persistent, 1);
    case PickleCode.Tuple1:
    case PickleCode.Tuple2:
    case PickleCode.Tuple3: {
      const count = code - PickleCode.Tuple1 + 1;
      const start = self.height - count;
      return self.has(count) && self.replaceFrom(start, valueOf(tupleFrom(self.stack.skip(start), count)));
    }
    default:
      return self.push(readValue(self, code));
  }
}

/** Runs an instruction that only makes a value. */
function readValue(self: PyUnpickler, code: PickleCode): Owned {
  switch (code) {
    case PickleCode.Nothing:
      return None;
    case PickleCode.Yes:
    case PickleCode.No:
      return boolValue(code == PickleCode.Yes);
    case PickleCode.Duplicate:
      return self.has(1) ? retain(self.at(1)) : 0;
    case PickleCode.EmptyTuple:
      return emptyTuple.value;
    case PickleCode.EmptyList:
      return valueOf(newList());
    case PickleCode.EmptyDict:
      return valueOf(newDict());
    case PickleCode.EmptySet:
      return valueOf(newSet(setType));
    case PickleCode.Float: {
      const address = self.take(8);
      return address ? newFloat(reinterpret<f64>(bswap<u64>(load<u64>(address)))) : 0;
    }
    case PickleCode.String1:
    case PickleCode.String4:
    case PickleCode.String8:
      return readData(self, PickleCode.String1, code == PickleCode.String1 ? 1 : code == PickleCode.String4 ? 4 : 8);
    case PickleCode.Bytes1:
    case PickleCode.Bytes4:
    case PickleCode.Bytes8:
      return readData(self, PickleCode.Bytes1, code == PickleCode.Bytes1 ? 1 : code == PickleCode.Bytes4 ? 4 : 8);
    case PickleCode.ByteArray8:
      return readData(self, code, 8);
    case PickleCode.Long1:
    case PickleCode.Long4:
      return readData(self, PickleCode.Long4, code == PickleCode.Long1 ? 1 : 4);
    case PickleCode.OldString1:
    case PickleCode.OldString4:
      return readData(self, PickleCode.OldString4, code == PickleCode.OldString1 ? 1 : 4);
    case PickleCode.IntText:
    case PickleCode.LongText:
    case PickleCode.FloatText:
    case PickleCode.StringText:
    case PickleCode.OldStringText:
      return readLineAs(self, code);
    case PickleCode.GlobalText:
      return readGlobal(self, code);
    case PickleCode.NextBuffer:
      return nextBuffer(self);
    default:
      return callHelper("reject_instruction", tagInt(code));
  }
}

/** Runs one of the commonest instructions, whose operand is at hand. Gives false, with no effect, to decline. */
@inline
function tryRunCommon(self: PyUnpickler, code: PickleCode): bool {
  const position = self.position;
  if (position + 8 > self.end || self.height == self.capacity) return false;
  const operand = <i32>load<u8>(position);
  let value: Owned = 0;
  let size = 1;
  if (code == PickleCode.Get1) {
    value = retain(operand < self.memoCapacity ? self.memo[operand] : 0);
  } else if (code == PickleCode.Int1) {
    value = tagInt(operand);
  } else if (code == PickleCode.Int2) {
    value = tagInt(load<u16>(position));
    size = 2;
  } else if (code == PickleCode.String1 && position + operand < self.end) {
    if (asciiPrefixLength(position + 1, operand) == operand) value = valueOf(asciiString(position + 1, operand));
    size += operand;
  }
  if (!value) return false;
  self.position = position + size;
  self.stack[self.height] = value;
  self.height++;
  return true;
}

function runUntilStop(self: PyUnpickler): Owned {
  while (spendFuel(1)) {
    if (self.position == self.end) {
      if (!self.refill(1)) return 0;
      if (self.position == self.end) return raise(EOFError, "Ran out of input");
    }
    const code = <PickleCode>load<u8>(self.position);
    self.position++;
    if (code == PickleCode.Stop) return self.has(1) && self.catchUp() ? retain(self.at(1)) : 0;
    if (code == PickleCode.Memoize) {
      if (!self.has(1) || !self.remember(self.at(1), self.memoCount)) break;
    } else if (!tryRunCommon(self, code) && (errorOccurred() || !runInstruction(self, code))) break;
  }
  return 0;
}

export function runUnpickler(self: PyUnpickler): Owned {
  if (self.isRunning) return raise(RuntimeError, "Unpickler object is already used");
  self.isRunning = true;
  self.protocol = 0;
  const result = runUntilStop(self);
  self.dropTo(0);
  self.floor = 0;
  self.isRunning = false;
  return result;
}
