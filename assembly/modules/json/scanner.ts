// Reading a document. Nesting takes no recursion: the items of all open arrays and objects wait in one list, and a
// container is made, at its full size, when it closes.

import { fuel, spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { startPauseWith } from "../../eval/parking";
import { free } from "../../heap/allocator";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { checkJsonText } from "./module";
import { findJsonSpecial, jsonStringEnd, raiseJsonError, readJsonString } from "./strings";
import { getAttribute } from "../../object/attributes";
import { startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { char, Deferred, defineType, floatResult, Raised, Status } from "../../object/declarations";
import { raise, raiseWith } from "../../object/errors";
import { allocateBytes, newInstance } from "../../object/memory";
import { truthOf } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { cast, clearValues, False, None, PyObject, tagInt, True, untagInt, valueOf, Vector } from "../../object/value";
import { dictFindString, dictInsertNew, dictSetHashed, newDict, PyDict, rebuildDict } from "../../types/dict/dict";
import { RecursionError, StopIteration, ValueError } from "../../types/exceptions/hierarchy";
import { decimalToDouble } from "../../types/float/decimal";
import { floatType, newFloat } from "../../types/float/float";
import { floatFromText } from "../../types/float/text";
import { intType, newInt } from "../../types/int/int";
import { intFromText } from "../../types/int/text";
import { listAppend, listAppendOwned, newList, PyList } from "../../types/list/list";
import { hashString, PyStr, substring } from "../../types/str/string";
import { equalRuns } from "../../types/text/characters";
import { pairOf, tupleOf } from "../../types/tuple/tuple";

/** Past this, reading and writing raise RecursionError, at about the depth where CPython's stack runs out. */
export const MAX_JSON_DEPTH = 50000;

@unmanaged
export class PyJsonScanner extends PyObject {
  @member
  strict: bool;
  @member
  objectHook: Owned;
  @member
  objectPairsHook: Owned;
  @member
  parseFloat: Owned;
  @member
  parseInt: Owned;
  @member
  parseConstant: Owned;
}

/** Reads one value of a JSON document, with the settings of a decoder. */
export const jsonScannerType = defineType<PyJsonScanner>("_json.Scanner");

@slot(Slot.Construct, jsonScannerType)
@keywords
function construct(type: PyType, context: Value): PyJsonScanner | null {
  using scanner = newInstance<PyJsonScanner>(type);
  using strict = scanner ? getAttribute(context, "strict") : 0;
  const isStrict = strict ? truthOf(strict) : -1;
  if (!scanner || isStrict < 0) return null;
  scanner.strict = isStrict > 0;
  scanner.objectHook = getAttribute(context, "object_hook");
  if (scanner.objectHook) scanner.objectPairsHook = getAttribute(context, "object_pairs_hook");
  if (scanner.objectPairsHook) scanner.parseFloat = getAttribute(context, "parse_float");
  if (scanner.parseFloat) scanner.parseInt = getAttribute(context, "parse_int");
  if (scanner.parseInt) scanner.parseConstant = getAttribute(context, "parse_constant");
  if (!scanner.parseConstant) return null;
  return scanner;
}

@unmanaged
class Reading {
  scanner: PyJsonScanner;
  text: PyStr;
  position: i32;
  /** For each open container: the `base` and `isObject` of the one around it, as an int, then its keys and values. */
  pending: PyList;
  /** Where the innermost container's items begin. */
  base: i32;
  isObject: bool;
  depth: i32;
  /** The keys so far, so that equal ones are one object. */
  keys: PyDict | null;
  /** What has to be called with the value that was just read, or 0. */
  hook: Value;

  /** The character at a position, or 0 at the end. */
  @inline
  at(position: i32): u32 {
    return position < this.text.length ? this.text.at(position) : 0;
  }

  /** Skips white space, and gives the character after it. */
  @inline
  peek(): u32 {
    const character = this.at(this.position);
    return character > 32 ? character : this.peekAfterSpace();
  }

  peekAfterSpace(): u32 {
    let position = this.position;
    let character = this.at(position);
    while (character == 32 || character == 10 || character == 13 || character == 9) character = this.at(++position);
    this.position = position;
    return character;
  }

  skipDigits(position: i32): i32 {
    while (this.at(position) - char("0") < 10) position++;
    return position;
  }

  skipWord(word: PyStr): bool {
    const text = this.text;
    if (word.length > text.length - this.position) return false;
    const shift = <i32>text.shift;
    if (!equalRuns(text.data + (this.position << shift), shift, word.data, 0, word.length)) return false;
    this.position += word.length;
    return true;
  }

  dispose(): void {
    release(this.pending);
    release(this.keys);
    free(changetype<usize>(this));
  }
}

const RECENT_KEY_BITS = 9;
const LONGEST_RECENT_KEY = 64;

/** Short keys by a quick hash of their spelling. Finding one here saves making it and hashing it properly. */
@unmanaged
class RecentKeys {
  table: Own<PyList>;
}

const recentKeys = staticData<RecentKeys>();

export function prepareJsonKeys(): Status {
  if (changetype<usize>(recentKeys.table)) return true;
  const table = newList(1 << RECENT_KEY_BITS);
  if (!table) return false;
  while (table.length < 1 << RECENT_KEY_BITS) listAppend(table, "".value);
  recentKeys.table = table;
  return true;
}

export function forgetJsonKeys(): void {
  const table = changetype<PyList | null>(recentKeys.table);
  for (let index = 0; table && index < table.length; index++) {
    release(table.items[index]);
    table.items[index] = "".value;
  }
}

@inline
function recentKeyIndex(data: usize, size: i32): i32 {
  const multiplier: u64 = 0x9e3779b97f4a7c15;
  let hash = load<u64>(data + size - 8) >> (<u64>(max(8 - size, 0) << 3));
  for (let offset = 0; offset + 8 < size; offset += 8) hash = rotl(hash * multiplier, 32) ^ load<u64>(data + offset);
  return <i32>((hash * multiplier) >> (<u64>(64 - RECENT_KEY_BITS)));
}

/** The first key that was equal to this one, which it consumes. */
function sharedKey(reading: Reading, fresh: PyStr | null): Owned {
  using key = fresh;
  if (key && !reading.keys) reading.keys = newDict();
  const keys = reading.keys;
  if (!key || !keys) return 0;
  const position = dictFindString(keys, key);
  if (position >= 0) return retain(keys.entry(position).key);
  if (!dictInsertNew(keys, key.value, None, hashString(key))) return 0;
  return key.value;
}

function readKey(reading: Reading): Owned {
  const text = reading.text;
  const start = reading.position + 1;
  const special = findJsonSpecial(text, start);
  const length = special - start;
  let index = -1;
  if (<u32>(length - 1) < <u32>LONGEST_RECENT_KEY && reading.at(special) == char('"')) {
    const shift = <i32>text.shift;
    const spelling = text.data + (start << shift);
    index = recentKeyIndex(spelling, length << shift);
    const recent = cast<PyStr>(recentKeys.table.items[index]);
    if (recent.length == length && equalRuns(spelling, shift, recent.data, recent.shift, length)) {
      reading.position = special + 1;
      return retain(recent.value);
    }
  }
  const key = sharedKey(reading, readJsonString(text, start, special, reading.scanner.strict));
  reading.position = jsonStringEnd.position;
  if (key && index >= 0) {
    release(recentKeys.table.items[index]);
    recentKeys.table.items[index] = retain(key);
  }
  return key;
}

/** Reads a key and its colon. */
function readMember(reading: Reading): Status {
  if (reading.peek() != char('"')) return failAt(reading, "Expecting property name enclosed in double quotes") != 0;
  const key = readKey(reading);
  if (!key || !listAppendOwned(reading.pending, key)) return false;
  if (reading.peek() != char(":")) return failAt(reading, "Expecting ':' delimiter") != 0;
  reading.position++;
  return true;
}

function failAt(reading: Reading, message: PyStr): Raised {
  return raiseJsonError(message, reading.text, reading.position);
}

function readConstant(reading: Reading): Owned {
  reading.hook = reading.scanner.parseConstant;
  if (reading.skipWord("NaN")) return "NaN".value;
  if (reading.skipWord("Infinity")) return "Infinity".value;
  if (reading.skipWord("-Infinity")) return "-Infinity".value;
  return raiseWith(StopIteration, tagInt(reading.position));
}

/** So many digits always fit a tagged int. */
const SMALL_DIGITS = 18;

function readNumber(reading: Reading): Owned {
  const start = reading.position;
  const isNegative = reading.at(start) == char("-");
  const first = start + <i32>isNegative;
  let end = first;
  let digits: i64 = 0;
  if (reading.at(end) == char("0")) end++;
  else for (let digit: u32; (digit = reading.at(end) - char("0")) < 10; end++) digits = digits * 10 + digit;
  if (end == first) return readConstant(reading);

  const wholeEnd = end;
  let places = 0;
  if (reading.at(end) == char(".")) {
    for (let digit: u32; (digit = reading.at(end + 1 + places) - char("0")) < 10; places++)
      digits = digits * 10 + digit;
    if (places) end += places + 1;
  }
  let isShort = wholeEnd - first + places <= SMALL_DIGITS;
  if ((reading.at(end) | 32) == char("e")) {
    const sign = reading.at(end + 1);
    const exponent = end + (sign == char("+") || sign == char("-") ? 2 : 1);
    const exponentEnd = reading.skipDigits(exponent);
    if (exponentEnd > exponent) end = exponentEnd;
    isShort = false;
  }
  reading.position = end;

  const isWhole = end == wholeEnd;
  const parser = isWhole ? reading.scanner.parseInt : reading.scanner.parseFloat;
  const isBuiltIn = parser == (isWhole ? intType : floatType).value;
  if (isBuiltIn && isShort) {
    if (isWhole) return tagInt(isNegative ? -digits : digits);
    const magnitude = decimalToDouble(tagInt(digits), -places);
    return magnitude < 0 ? 0 : newFloat(isNegative ? -magnitude : magnitude);
  }
  using spelling: Owned = valueOf(substring(reading.text, start, end));
  if (spelling && isBuiltIn) return isWhole ? intFromText(spelling, 10) : floatResult(floatFromText(spelling));
  reading.hook = parser;
  return spelling;
}

function readScalar(reading: Reading, character: u32): Owned {
  if (character == char('"')) {
    const start = reading.position + 1;
    const string = readJsonString(reading.text, start, findJsonSpecial(reading.text, start), reading.scanner.strict);
    reading.position = jsonStringEnd.position;
    return valueOf(string);
  }
  if (character == char("n") && reading.skipWord("null")) return None;
  if (character == char("t") && reading.skipWord("true")) return True;
  if (character == char("f") && reading.skipWord("false")) return False;
  return readNumber(reading);
}

function open(reading: Reading, isObject: bool): Status {
  if (++reading.depth > MAX_JSON_DEPTH) {
    const kind: PyStr = isObject ? "object" : "array";
    return raise(
      RecursionError,
      `maximum recursion depth exceeded while decoding a JSON ${kind} from a unicode string`,
    );
  }
  if (!listAppendOwned(reading.pending, tagInt(((<i64>reading.base) << 1) | (<i64>reading.isObject)))) return false;
  reading.base = reading.pending.length;
  reading.isObject = isObject;
  reading.position++;
  return true;
}

function buildDict(items: Vector, count: i32): Owned {
  using dict = newDict();
  if (!dict || (count && !rebuildDict(dict, count >> 1))) return 0;
  for (let index = 0; index < count; index += 2) {
    if (!dictSetHashed(dict, items[index], items[index + 1], hashString(cast<PyStr>(items[index])))) return 0;
  }
  return dict.value;
}

function buildPairs(items: Vector, count: i32): Owned {
  using pairs = newList(count >> 1);
  if (!pairs) return 0;
  for (let index = 0; index < count; index += 2) {
    const pair = tupleOf(items[index], items[index + 1]);
    if (!pair || !listAppendOwned(pairs, pair.value)) return 0;
  }
  return pairs.value;
}

/** Makes the innermost container, whose closing bracket is next. */
function close(reading: Reading): Owned {
  const pending = reading.pending;
  const items = pending.items.skip(reading.base);
  const count = pending.length - reading.base;
  let container: Owned;
  if (reading.isObject) {
    const scanner = reading.scanner;
    const hook = scanner.objectPairsHook != None ? scanner.objectPairsHook : scanner.objectHook;
    if (hook != None) reading.hook = hook;
    container = scanner.objectPairsHook != None ? buildPairs(items, count) : buildDict(items, count);
    clearValues(items, count);
  } else {
    const list = newList(count);
    if (!list) return 0;
    copyBytes(list.items.address, items.address, count << 3);
    list.length = count;
    container = list.value;
  }
  const outer = untagInt(items[-1]);
  pending.length = reading.base - 1;
  reading.base = <i32>(outer >> 1);
  reading.isObject = (outer & 1) != 0;
  reading.depth--;
  reading.position++;
  return container;
}

@inline
function closingBracket(reading: Reading): u32 {
  return reading.isObject ? char("}") : char("]");
}

/** Reads on from `value`, which it consumes, or from the start for 0. It stops at the end, for a hook, or to pause. */
function readOn(reading: Reading, value: Owned): Owned {
  reading.hook = 0;
  const start = reading.position;
  while (true) {
    if (value) {
      if (reading.hook || !reading.depth || (fuel.hostWantsPause && reading.position != start)) return value;
      if (!listAppendOwned(reading.pending, value) || !spendFuel(1)) return 0;
      const delimiter = reading.peek();
      if (delimiter == closingBracket(reading)) {
        value = close(reading);
        if (value) continue;
        return 0;
      }
      if (delimiter != char(",")) return failAt(reading, "Expecting ',' delimiter");
      const comma = reading.position++;
      if (reading.peek() == closingBracket(reading)) {
        reading.position = comma;
        if (reading.isObject) return failAt(reading, "Illegal trailing comma before end of object");
        return failAt(reading, "Illegal trailing comma before end of array");
      }
    }
    if (reading.isObject && !readMember(reading)) return 0;
    const character = reading.depth ? reading.peek() : reading.at(reading.position);
    if (character == char("[") || character == char("{")) {
      if (!open(reading, character == char("{"))) return 0;
      value = 0;
      if (reading.peek() != closingBracket(reading)) continue;
      value = close(reading);
    } else value = readScalar(reading, character);
    if (!value) return 0;
  }
}

function newReading(scanner: PyJsonScanner, text: PyStr, position: i32): Reading | null {
  using pending = newList(32);
  const reading = changetype<Reading | null>(pending ? allocateBytes(offsetof<Reading>()) : 0);
  if (!reading) return null;
  zeroWords(changetype<usize>(reading), offsetof<Reading>());
  reading.scanner = scanner;
  reading.text = text;
  reading.position = position;
  reading.pending = retain(pending!);
  return reading;
}

/** Gives the value at an index and the index after it, or raises StopIteration if no value starts there. */
@slot(Slot.Call)
@keywords
function scanOnce(self: PyJsonScanner, string: Value, idx: Index): Deferred {
  if (!checkJsonText(string)) return 0;
  if (idx < 0) return raise(ValueError, "idx cannot be negative");
  if (idx >= <i64>cast<PyStr>(string).length) {
    using index = newInt(idx);
    return index ? raiseWith(StopIteration, index) : 0;
  }
  using reading: Reading = changetype<Reading>(newReading(self, cast<PyStr>(string), <i32>idx));
  if (!changetype<usize>(reading)) return 0;
  let value: Owned = readOn(reading, 0);
  while (value && (reading.hook != 0 || reading.depth != 0)) {
    using argument: Value = value;
    const result = wait(reading.hook ? startCall(reading.hook, argument) : startPauseWith(retain(argument)));
    value = result ? readOn(reading, result) : 0;
  }
  chargeForScan(reading.position - <i32>idx);
  return valueOf(pairOf(value, tagInt(reading.position)));
}
