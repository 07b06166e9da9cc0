// Writing a document. Nesting takes no recursion: each container that is being written has a Level on a stack.

import { fuel, spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { startPauseWith } from "../../eval/parking";
import { free } from "../../heap/allocator";
import { zeroWords } from "../../heap/bytes";
import { isPointer, Own, Owned, releaseInline, retain, Value } from "../../heap/references";
import { MAX_JSON_DEPTH } from "./scanner";
import { addJsonString } from "./strings";
import { succeeded } from "../../object/attributes";
import { call, callMethod, startCall } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { char, Deferred, defineType, Raised, showRepr, Status } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, restoreWithNote, takeError } from "../../object/errors";
import { allocateBytes, newInstance, reallocateBytes } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import {
  ABSENT,
  cast,
  clearValues,
  False,
  hasType,
  isSmallInt,
  None,
  PyObject,
  tagInt,
  True,
  typeName,
  typeOf,
  untagInt,
  valueOf,
  Vector,
} from "../../object/value";
import { dictDelete, dictSet, dictType, isDict, PyDict } from "../../types/dict/dict";
import { BaseException, RecursionError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { floatValue, isFloat } from "../../types/float/float";
import { floatRepr } from "../../types/float/text";
import { nativeFunctionType, PyNativeFunction } from "../../types/functions/callables";
import { isInt } from "../../types/int/int";
import { intToDecimal, maxStrDigits } from "../../types/int/text";
import {
  isExactSequence,
  isList,
  itemCountOf,
  itemsOf,
  listAppendOwned,
  newList,
  PyList,
  startListOf,
} from "../../types/list/list";
import { startSortList } from "../../types/list/sort";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { equalStrings, isStr, PyStr } from "../../types/str/string";
import { isTuple, PyTuple, tupleOf } from "../../types/tuple/tuple";
import { qualifiedTypeName } from "../../types/type-names";

const enum Quoting {
  /** By calling `encoder`. */
  Custom,
  Unicode,
  Ascii,
}

@unmanaged
export class PyJsonEncoder extends PyObject {
  /** None if cycles are not looked for. */
  @member
  markers: Owned;
  @member("default")
  fallback: Owned;
  @member
  encoder: Owned;
  @member
  indent: Owned;
  @member
  keySeparator: Own<PyStr>;
  @member
  itemSeparator: Own<PyStr>;
  @member
  sortKeys: bool;
  @member("skipkeys")
  skipsKeys: bool;
  allowsNan: bool;
  quoting: Quoting;
}

/** Writes values as JSON, with the settings of an encoder. */
export const jsonEncoderType = defineType<PyJsonEncoder>("_json.Encoder");

function quotingOf(encoder: Value): Quoting {
  if (!hasType(encoder, nativeFunctionType)) return Quoting.Custom;
  const name = cast<PyNativeFunction>(encoder).definition.name;
  if (equalStrings(name, "encode_basestring_ascii")) return Quoting.Ascii;
  return equalStrings(name, "encode_basestring") ? Quoting.Unicode : Quoting.Custom;
}

@slot(Slot.Construct, jsonEncoderType)
@keywords
function construct(
  type: PyType,
  markers: Value,
  default_: Value,
  encoder: Value,
  indent: Value,
  keySeparator: PyStr,
  itemSeparator: PyStr,
  sortKeys: bool,
  skipkeys: bool,
  allowNan: bool,
): PyJsonEncoder | null {
  if (markers != None && !isDict(markers)) {
    return raise(TypeError, `make_encoder() argument 1 must be dict or None, not ${typeName(markers)}`);
  }
  if (indent != None && !isStr(indent)) {
    return raise(TypeError, `make_encoder() argument 4 must be str or None, not ${typeName(indent)}`);
  }
  const made = newInstance<PyJsonEncoder>(type);
  if (!made) return null;
  made.markers = retain(markers);
  made.fallback = retain(default_);
  made.encoder = retain(encoder);
  made.indent = retain(indent);
  made.keySeparator = retain(keySeparator);
  made.itemSeparator = retain(itemSeparator);
  made.sortKeys = sortKeys;
  made.skipsKeys = skipkeys;
  made.allowsNan = allowNan;
  made.quoting = quotingOf(encoder);
  return made;
}

const enum Nesting {
  /** `items` is an exact list or tuple. */
  Array,
  /** `items` is an exact dict. */
  Entries,
  /** `items` is a list of pairs. */
  Pairs,
  /** The source is being written as what `default` gave for it. */
  Replaced,
}

//  0 source | 8 items | 16 key | 24 next | 28 shape | 29 hasItems
@unmanaged
class Level {
  source: Owned;
  items: Owned;
  /** Of the value that is being written. */
  key: Owned;
  next: i32;
  shape: u8;
  hasItems: bool;
}

const LEVEL_SIZE = 32;
/** A cycle through the first levels is found by looking at each. Deeper ones are in `markers`. */
const SCANNED_LEVELS = 24;

@unmanaged
class Writing {
  encoder: PyJsonEncoder;
  output: StringBuilder;
  levels: usize;
  depth: i32;
  capacity: i32;
  indentation: i64;
  /** Whether a failure is the innermost level's own, and not that of one of its values. */
  isBetweenValues: bool;
  isPausing: bool;

  @inline
  level(index: i32): Level {
    return changetype<Level>(this.levels + index * LEVEL_SIZE);
  }

  pop(): void {
    this.depth--;
    const level = this.level(this.depth);
    const markers = this.encoder.markers;
    if (this.depth >= SCANNED_LEVELS && markers != None) dictDelete(cast<PyDict>(markers), tagInt(level.source));
    clearValues(changetype<Vector>(level), 3);
  }

  dispose(): void {
    while (this.depth) this.pop();
    this.output.dispose();
    free(this.levels);
    free(changetype<usize>(this));
  }
}

function checkForCycle(writing: Writing, source: Value): Status {
  const markers = cast<PyDict>(writing.encoder.markers);
  let isCycle = false;
  for (let index = min(writing.depth, SCANNED_LEVELS) - 1; index >= 0; index--) {
    if (writing.level(index).source == source) isCycle = true;
  }
  if (!isCycle && writing.depth >= SCANNED_LEVELS) {
    const count = markers.length;
    if (!dictSet(markers, tagInt(source), source)) return false;
    isCycle = markers.length == count;
  }
  if (isCycle) return raise(ValueError, "Circular reference detected");
  return true;
}

function push(writing: Writing, source: Value, shape: Nesting): Level | null {
  if (writing.depth == MAX_JSON_DEPTH) {
    return raise(RecursionError, "maximum recursion depth exceeded while encoding a JSON object");
  }
  if (writing.depth == writing.capacity) {
    const capacity = max(writing.capacity << 1, 8);
    const levels = reallocateBytes(writing.levels, capacity * LEVEL_SIZE);
    if (!levels) return null;
    writing.levels = levels;
    writing.capacity = capacity;
  }
  if (writing.encoder.markers != None && !checkForCycle(writing, source)) return null;
  const level = writing.level(writing.depth);
  writing.depth++;
  zeroWords(changetype<usize>(level), LEVEL_SIZE);
  level.source = retain(source);
  level.shape = <u8>shape;
  writing.isBetweenValues = true;
  return level;
}

/** Adds a word or separator, which is too short to be worth a block copy. */
function addShort(builder: StringBuilder, word: PyStr): void {
  const output = builder.reserve(word.length, word.widest);
  if (!output) return;
  for (let index = 0; index < word.length; index++) output.put(output.length + index, word.at(index));
  output.length += word.length;
}

function addLineBreak(writing: Writing): void {
  const indent = cast<PyStr>(writing.encoder.indent);
  const size = min<i64>(writing.indentation, i32.MAX_VALUE) * indent.length;
  const output = writing.output.addCharacter(char("\n")).reserve(size, size ? indent.widest : 0);
  if (!output || !size) return;
  for (let index = 0, from = 0; index < <i32>size; index++) {
    output.put(output.length + index, indent.at(from));
    if (++from == indent.length) from = 0;
  }
  chargeForScan(<i32>size);
  output.length += <i32>size;
}

function addString(writing: Writing, text: PyStr): void {
  const encoder = writing.encoder;
  if (encoder.quoting != Quoting.Custom) {
    addJsonString(writing.output, text, encoder.quoting == Quoting.Ascii);
    return;
  }
  using quoted = writing.output.text ? call(encoder.encoder, text.value) : 0;
  if (quoted && !isStr(quoted)) raise(TypeError, `encoder() must return a string, not ${typeName(quoted)}`);
  writing.output.addOwned(errorOccurred() ? null : retain(cast<PyStr>(quoted)));
}

/** The text of None, a bool, an int or a float. */
function spellScalar(encoder: PyJsonEncoder, value: Value): PyStr | null {
  if (value == None) return "null";
  if (value == True) return "true";
  if (value == False) return "false";
  if (isInt(value)) return intToDecimal(value, maxStrDigits());
  const number = floatValue(value);
  if (isFinite(number)) return floatRepr(number);
  if (!encoder.allowsNan)
    return raise(ValueError, `Out of range float values are not JSON compliant: ${showRepr(value)}`);
  return number > 0 ? "Infinity" : number < 0 ? "-Infinity" : "NaN";
}

@inline
function isScalar(value: Value): bool {
  return !isPointer(value) || value == None || isInt(value) || isFloat(value);
}

function listPairs(mapping: Value): Owned {
  if (!hasType(mapping, dictType)) {
    using view = callMethod(mapping, "items");
    return view ? settle(startListOf(view)) : 0;
  }
  const dict = cast<PyDict>(mapping);
  using pairs = newList(dict.length);
  if (!pairs) return 0;
  for (let index = 0; index < dict.used; index++) {
    const entry = dict.entry(index);
    if (!entry.key) continue;
    const pair = tupleOf(entry.key, entry.value);
    if (!pair || !listAppendOwned(pairs, pair.value)) return 0;
  }
  return pairs.value;
}

function pairsOf(mapping: Value, sorts: bool): Owned {
  using pairs = listPairs(mapping);
  if (!pairs || (sorts && !succeeded(settle(startSortList(cast<PyList>(pairs)))))) return 0;
  return pairs;
}

function openContainer(writing: Writing, value: Value): Status {
  const isObject = isDict(value);
  const sorts = writing.encoder.sortKeys;
  const shape = !isObject ? Nesting.Array : sorts || !hasType(value, dictType) ? Nesting.Pairs : Nesting.Entries;
  using items: Owned = isObject || isExactSequence(value) ? retain(value) : settle(startListOf(value));
  if (!items) return false;
  if (!(isObject ? cast<PyDict>(value).length : itemCountOf(items))) {
    addShort(writing.output, isObject ? "{}" : "[]");
    return true;
  }
  const level = push(writing, value, shape);
  if (!level) return false;
  level.items = shape == Nesting.Pairs ? pairsOf(value, sorts) : retain(items);
  if (!level.items) return false;
  writing.output.addCharacter(isObject ? char("{") : char("["));
  writing.indentation++;
  return true;
}

function beginItem(writing: Writing, level: Level): void {
  if (level.hasItems) addShort(writing.output, writing.encoder.itemSeparator);
  level.hasItems = true;
  if (writing.encoder.indent != None) addLineBreak(writing);
}

/** Writes what comes before a member's value. It gives the value, ABSENT if the member is left out, or 0. */
function beginMember(writing: Writing, level: Level, key: Value, value: Value): Owned {
  releaseInline(level.key);
  level.key = retain(key);
  using held: Owned = retain(value);
  if (!isStr(key) && !isScalar(key)) {
    if (writing.encoder.skipsKeys) return ABSENT;
    return raise(TypeError, `keys must be str, int, float, bool or None, not ${typeName(key)}`);
  }
  using name: PyStr | null = isStr(key) ? retain(cast<PyStr>(key)) : spellScalar(writing.encoder, key);
  if (!name) return 0;
  beginItem(writing, level);
  addString(writing, name);
  addShort(writing.output, writing.encoder.keySeparator);
  if (!writing.output.text) return 0;
  return held;
}

/** Writes what comes before a level's next value, and gives that value, or ABSENT if there are no more. */
function nextValue(writing: Writing, level: Level): Owned {
  // Python can run between two values and change the container, so its size is read each time.
  if (level.shape == Nesting.Array) {
    if (level.next >= itemCountOf(level.items)) return ABSENT;
    beginItem(writing, level);
    level.next++;
    return retain(itemsOf(level.items)[level.next - 1]);
  }
  let value = ABSENT;
  while (value == ABSENT && level.shape == Nesting.Entries && level.next < cast<PyDict>(level.items).used) {
    const entry = cast<PyDict>(level.items).entry(level.next);
    level.next++;
    if (entry.key) value = beginMember(writing, level, entry.key, entry.value);
  }
  while (value == ABSENT && level.shape == Nesting.Pairs && level.next < itemCountOf(level.items)) {
    const pair = cast<PyList>(level.items).items[level.next];
    level.next++;
    if (!isTuple(pair) || cast<PyTuple>(pair).length != 2) return raise(ValueError, "items must return 2-tuples");
    value = beginMember(writing, level, cast<PyTuple>(pair).items[0], cast<PyTuple>(pair).items[1]);
  }
  return value;
}

function closeLevel(writing: Writing, level: Level): void {
  if (level.shape != Nesting.Replaced) {
    writing.indentation--;
    if (level.hasItems && writing.encoder.indent != None) addLineBreak(writing);
    writing.output.addCharacter(level.shape == Nesting.Array ? char("]") : char("}"));
  }
  writing.pop();
}

/**
 * Writes on from `first`, which it consumes. It gives ABSENT at the end, or a borrowed object for `default`, or 0. If it
 * `isPausing`, it gives the value to go on from.
 */
function writeOn(writing: Writing, first: Owned): Value {
  const output = writing.output;
  writing.isPausing = false;
  for (let next = first; next;) {
    {
      using value: Value = next;
      writing.isBetweenValues = false;
      if (!output.text || !spendFuel(1)) return 0;
      if (isSmallInt(value)) output.addInteger(untagInt(value));
      else if (isStr(value)) addString(writing, cast<PyStr>(value));
      else if (isDict(value) || isList(value) || isTuple(value)) {
        if (!openContainer(writing, value)) return 0;
      } else if (isScalar(value)) output.addOwned(spellScalar(writing.encoder, value));
      else return push(writing, value, Nesting.Replaced) ? next : 0;
    }
    if (!output.text) return 0;
    writing.isBetweenValues = true;
    for (next = ABSENT; next == ABSENT;) {
      if (!writing.depth) return ABSENT;
      const level = writing.level(writing.depth - 1);
      next = nextValue(writing, level);
      if (next == ABSENT) closeLevel(writing, level);
    }
    writing.isPausing = fuel.hostWantsPause;
    if (writing.isPausing) return next;
  }
  return 0;
}

function describePlace(level: Level): PyStr | null {
  using type = qualifiedTypeName(typeOf(level.source));
  if (!type) return null;
  if (level.shape == Nesting.Replaced) return `when serializing ${type} object`;
  if (level.shape == Nesting.Array) return `when serializing ${type} item ${level.next - 1}`;
  return `when serializing ${type} item ${showRepr(level.key)}`;
}

/** Notes on the exception where in the document it was raised. */
function notePlaces(writing: Writing): Raised {
  if (writing.isBetweenValues && writing.depth) writing.pop();
  for (; writing.depth && errorMatches(BaseException); writing.pop()) {
    const error = takeError();
    restoreWithNote(error, describePlace(writing.level(writing.depth - 1)));
  }
  return 0;
}

/** Gives a tuple of the one string that is an object's JSON. */
@slot(Slot.Call)
@keywords
function encode(self: PyJsonEncoder, obj: Value, currentIndentLevel: Index): Deferred {
  using writing: Writing = changetype<Writing>(allocateBytes(offsetof<Writing>()));
  if (!changetype<usize>(writing)) return 0;
  zeroWords(changetype<usize>(writing), offsetof<Writing>());
  writing.encoder = self;
  writing.output = newBuilder();
  writing.indentation = min<i64>(max<i64>(currentIndentLevel, 0), i32.MAX_VALUE);
  let unknown: Value = writeOn(writing, retain(obj));
  while (unknown && unknown != ABSENT) {
    const replacement = wait(writing.isPausing ? startPauseWith(unknown) : startCall(self.fallback, unknown));
    unknown = writeOn(writing, replacement);
  }
  if (!unknown) return notePlaces(writing);
  using text = writing.output.take();
  return text ? valueOf(tupleOf(text.value)) : 0;
}
