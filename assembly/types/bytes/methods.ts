// Searching, cutting and padding bytes and bytearrays, on the routines in types/text/. Acquiring an argument can run
// Python, so each reads the memory of `self` only afterwards.

import { chargeForScan } from "../../eval/limits";
import { copyBytesInline } from "../../heap/bytes";
import { Owned, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { asIndexObject, hasIndex, Index } from "../../object/conversions";
import { char, Deferred, Truth } from "../../object/declarations";
import { errorMatches, errorOccurred, raise, swallowError } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { Slot } from "../../object/slots";
import { TypeFlag } from "../../object/type";
import { cast, hasType, isSmallInt, MISSING, None, tagInt, typeName, valueOf, Vector } from "../../object/value";
import { acquireBytes, ByteView, isBytesLike, lockBytes } from "./buffer";
import { newBytesBuilder } from "./builder";
import { byteArrayFrom, bytearrayType, isByteArray } from "./bytearray";
import { bytesType, isBytes, PyBytes } from "./bytes";
import { toByteValue } from "./construct";
import { byteCountOf, byteDataOf, newBytesLike, partOfBytes } from "./sequence";
import { Exception, RuntimeError, TypeError, ValueError } from "../exceptions/hierarchy";
import { superseding } from "../int/int";
import { isExactSequence, itemCountOf, itemsOf, PyList, startListOf } from "../list/list";
import { spendOnItems } from "../sequences/stepping";
import { PyStr } from "../str/string";
import { expandTabsInRun, padRun, replaceRuns, zeroFillRun } from "../text/rewrite";
import { countRuns, Search, SearchEnd, searchRun, SearchStart } from "../text/search";
import { partitionRun, Sides, splitRun, splitRunAtSpaces, splitRunIntoLines, stripRun } from "../text/split";
import { isTuple, PyTuple } from "../tuple/tuple";

const oneByte = memory.data(32);

function searchIn(search: Search, self: Value, part: usize, size: i32, start: i64 = 0, end: i64 = i64.MAX_VALUE): i32 {
  return searchRun(search, byteDataOf(self), byteCountOf(self), 0, part, size, 0, start, end);
}

/** Searches for some bytes or for one integer. */
function searchBytes(search: Search, self: Value, sub: Value, start: i64, end: i64): i32 {
  if (hasType(sub, bytesType)) return searchIn(search, self, cast<PyBytes>(sub).data, byteCountOf(sub), start, end);
  using _lock = lockBytes(self);
  if (!isSmallInt(sub) && isBytesLike(sub)) {
    using part = acquireBytes(sub);
    return part ? searchIn(search, self, part.data, part.length, start, end) : -1;
  }
  if (!hasIndex(sub))
    return raise(TypeError, `argument should be integer or bytes-like object, not '${typeName(sub)}'`);
  const byte = toByteValue(sub);
  store<u8>(oneByte, byte);
  return byte < 0 ? -1 : searchIn(search, self, oneByte, 1, start, end);
}

@slot(Slot.Contains, bytesType, bytearrayType)
function containsBytes(self: Value, item: Value): bool {
  if (isSmallInt(item) || hasType(item, bytesType)) return searchBytes(Search.First, self, item, 0, i64.MAX_VALUE) >= 0;
  // Unlike `find`, it tries an integer first, and overlooks a failure to make one.
  using _lock = lockBytes(self);
  using byte: Owned = hasIndex(item) ? asIndexObject(item) : 0;
  if (!byte && errorOccurred() && !swallowError(Exception)) return false;
  if (!byte && !isBytesLike(item)) return raise(TypeError, `a bytes-like object is required, not '${typeName(item)}'`);
  return searchBytes(Search.First, self, byte ? byte : item, 0, i64.MAX_VALUE) >= 0;
}

/** The lowest position of `sub` within `self[start:end]`, or -1. */
@method(bytesType, bytearrayType)
function find(self: Value, sub: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchBytes(Search.First, self, sub, start, end);
}

/** The highest position of `sub` within `self[start:end]`, or -1. */
@method(bytesType, bytearrayType)
function rfind(self: Value, sub: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchBytes(Search.Last, self, sub, start, end);
}

function requireSubsection(position: i32): Owned {
  if (position >= 0) return tagInt(position);
  return errorOccurred() ? 0 : raise(ValueError, "subsection not found");
}

/** Like `find`, but raise ValueError if `sub` is not there. */
@method("index", bytesType, bytearrayType)
function indexOfBytes(self: Value, sub: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Owned {
  return requireSubsection(searchBytes(Search.First, self, sub, start, end));
}

/** Like `rfind`, but raise ValueError if `sub` is not there. */
@method(bytesType, bytearrayType)
function rindex(self: Value, sub: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Owned {
  return requireSubsection(searchBytes(Search.Last, self, sub, start, end));
}

/** How many times `sub` occurs in `self[start:end]` without overlapping. */
@method("count", bytesType, bytearrayType)
function countBytes(self: Value, sub: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchBytes(Search.Count, self, sub, start, end);
}

function hasByteAffix(search: Search, self: Value, affix: Value, start: i64, end: i64): Truth {
  if (hasType(affix, bytesType)) return searchBytes(search, self, affix, start, end);
  using _lock = lockBytes(self);
  const isChoice = isTuple(affix);
  if (!isChoice && !isBytesLike(affix)) {
    const name = search == Search.Prefix ? "startswith" : "endswith";
    return raise(TypeError, `${name} first arg must be bytes or a tuple of bytes, not ${typeName(affix)}`);
  }
  const count = isChoice ? itemCountOf(affix) : 1;
  for (let index = 0; index < count; index++) {
    using part = acquireBytes(isChoice ? itemsOf(affix)[index] : affix);
    if (!part) return -1;
    if (searchIn(search, self, part.data, part.length, start, end)) return 1;
  }
  return 0;
}

/** Whether `self[start:end]` begins with `prefix`, or with any member of a tuple. */
@method(bytesType, bytearrayType)
function startswith(self: Value, prefix: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Truth {
  return hasByteAffix(Search.Prefix, self, prefix, start, end);
}

/** Whether `self[start:end]` ends with `suffix`, or with any member of a tuple. */
@method(bytesType, bytearrayType)
function endswith(self: Value, suffix: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Truth {
  return hasByteAffix(Search.Suffix, self, suffix, start, end);
}

/** The bytes without `prefix`, if they begin with that. */
@method(bytesType, bytearrayType)
function removeprefix(self: Value, prefix: Value): Owned {
  using part = acquireBytes(prefix);
  if (!part) return 0;
  return partOfBytes(self, searchIn(Search.Prefix, self, part.data, part.length) * part.length, byteCountOf(self));
}

/** The bytes without `suffix`, if they end with that. */
@method(bytesType, bytearrayType)
function removesuffix(self: Value, suffix: Value): Owned {
  using part = acquireBytes(suffix);
  if (!part) return 0;
  return partOfBytes(self, 0, byteCountOf(self) - searchIn(Search.Suffix, self, part.data, part.length) * part.length);
}

function splitBytes(self: Value, separator: Value, limit: i64, isFromRight: bool): PyList | null {
  using view = lockBytes(self);
  if (separator == None) return splitRunAtSpaces(self, view.data, view.length, 0, false, limit, isFromRight);
  using by = acquireBytes(separator);
  return by ? splitRun(self, view.data, view.length, 0, by.data, by.length, 0, limit, isFromRight) : null;
}

/** The parts between occurrences of `sep`, or between runs of whitespace, after at most `maxsplit` cuts. */
@method(bytesType, bytearrayType)
@keywords
function split(self: Value, sep: Value = None, maxsplit: Index = -1): PyList | null {
  return splitBytes(self, sep, maxsplit, false);
}

/** Like `split`, but cut from the right. */
@method(bytesType, bytearrayType)
@keywords
function rsplit(self: Value, sep: Value = None, maxsplit: Index = -1): PyList | null {
  return splitBytes(self, sep, maxsplit, true);
}

/** The lines, with their line breaks if `keepends` is true. */
@method(bytesType, bytearrayType)
@keywords
function splitlines(self: Value, keepends: bool = false): PyList | null {
  return splitRunIntoLines(self, byteDataOf(self), byteCountOf(self), 0, false, keepends);
}

function partitionBytes(self: Value, separator: Value, isFromRight: bool): PyTuple | null {
  using by = acquireBytes(separator);
  if (!by) return null;
  const middle = isBytes(self) ? separator : 0;
  return partitionRun(self, byteDataOf(self), byteCountOf(self), 0, by.data, by.length, 0, middle, isFromRight);
}

/** What comes before the first `sep`, the separator, and what comes after it. */
@method(bytesType, bytearrayType)
function partition(self: Value, sep: Value): PyTuple | null {
  return partitionBytes(self, sep, false);
}

/** What comes before the last `sep`, the separator, and what comes after it. */
@method(bytesType, bytearrayType)
function rpartition(self: Value, sep: Value): PyTuple | null {
  return partitionBytes(self, sep, true);
}

function stripBytes(self: Value, unwanted: Value, sides: Sides): Owned {
  if (unwanted == None) return stripRun(self, byteDataOf(self), byteCountOf(self), 0, false, 0, -1, 0, sides);
  using set = acquireBytes(unwanted);
  if (!set) return 0;
  return stripRun(self, byteDataOf(self), byteCountOf(self), 0, false, set.data, set.length, 0, sides);
}

/** A copy without whitespace, or any of `bytes`, at either end. */
@method(bytesType, bytearrayType)
function strip(self: Value, bytes: Value = None): Owned {
  return stripBytes(self, bytes, Sides.Both);
}

/** A copy without whitespace, or any of `bytes`, at its start. */
@method(bytesType, bytearrayType)
function lstrip(self: Value, bytes: Value = None): Owned {
  return stripBytes(self, bytes, Sides.Left);
}

/** A copy without whitespace, or any of `bytes`, at its end. */
@method(bytesType, bytearrayType)
function rstrip(self: Value, bytes: Value = None): Owned {
  return stripBytes(self, bytes, Sides.Right);
}

/** A copy with `old` replaced by `new`: everywhere, or the first `count` times. */
@method(bytesType, bytearrayType)
function replace(self: Value, old: Value, new_: Value, count: Index = -1): Owned {
  using before = acquireBytes(old);
  using after = before ? acquireBytes(new_) : null;
  if (!before || !after) return 0;
  const data = byteDataOf(self);
  const length = byteCountOf(self);
  const found = countRuns(data, length, 0, before.data, before.length, 0, count);
  if (!found) return partOfBytes(self, 0, length);
  const result = newBytesLike(self, <i64>found * (after.length - before.length) + length);
  if (!result) return 0;
  replaceRuns(
    byteDataOf(result),
    0,
    data,
    length,
    0,
    before.data,
    before.length,
    0,
    after.data,
    after.length,
    0,
    found,
  );
  return result;
}

function padBytes(self: Value, width: i64, fill: Value, sides: Sides, name: PyStr): Owned {
  if (fill && !isBytes(fill) && !isByteArray(fill)) {
    const actual = fill == None ? "None" : typeName(fill);
    return raise(TypeError, `${name}() argument 2 must be a byte string of length 1, not ${actual}`);
  }
  if (fill && byteCountOf(fill) != 1) {
    const rule = "argument 2 must be a byte string of length 1";
    const kind = isBytes(fill) ? "bytes" : "bytearray";
    return raise(TypeError, `${name}(): ${rule}, not a ${kind} object of length ${byteCountOf(fill)}`);
  }
  const length = byteCountOf(self);
  if (width <= <i64>length) return partOfBytes(self, 0, length);
  const padded = newBytesLike(self, width);
  const byte = fill ? <u32>load<u8>(byteDataOf(fill)) : char(" ");
  if (padded) padRun(byteDataOf(padded), 0, <i32>width, byteDataOf(self), length, 0, byte, sides);
  return padded;
}

/** A copy, padded on the right to `width`. */
@method(bytesType, bytearrayType)
@signature("width, fillchar=b' ', /")
function ljust(self: Value, width: Index, fillchar: Value = MISSING): Owned {
  return padBytes(self, width, fillchar, Sides.Right, "ljust");
}

/** A copy, padded on the left to `width`. */
@method(bytesType, bytearrayType)
@signature("width, fillchar=b' ', /")
function rjust(self: Value, width: Index, fillchar: Value = MISSING): Owned {
  return padBytes(self, width, fillchar, Sides.Left, "rjust");
}

/** A copy, padded on both sides to `width`. */
@method(bytesType, bytearrayType)
@signature("width, fillchar=b' ', /")
function center(self: Value, width: Index, fillchar: Value = MISSING): Owned {
  return padBytes(self, width, fillchar, Sides.Both, "center");
}

/** A copy, padded to `width` with zeros after any sign. */
@method(bytesType, bytearrayType)
function zfill(self: Value, width: Index): Owned {
  if (width <= <i64>byteCountOf(self)) return partOfBytes(self, 0, byteCountOf(self));
  const padded = newBytesLike(self, width);
  if (padded) zeroFillRun(byteDataOf(padded), <i32>width, byteDataOf(self), byteCountOf(self), 0);
  return padded;
}

/** A copy with each tab replaced by spaces up to the next multiple of `tabsize` columns. */
@method(bytesType, bytearrayType)
@keywords
function expandtabs(self: Value, tabsize: i32 = 8): Owned {
  const expanded = newBytesLike(self, expandTabsInRun(0, byteDataOf(self), byteCountOf(self), 0, tabsize));
  if (expanded) expandTabsInRun(byteDataOf(expanded), byteDataOf(self), byteCountOf(self), 0, tabsize);
  return expanded;
}

function joinPlainBytes(separator: ByteView, items: Vector, count: i32, length: i64): Owned {
  const joined = newBytesLike(valueOf(separator), length);
  if (!joined || !spendOnItems(count)) return superseding(joined, 0);
  for (let index = 0, target = byteDataOf(joined); index < count; index++) {
    const gap = index ? separator.length : 0;
    copyBytesInline(target, separator.data, gap);
    copyBytesInline(target + gap, byteDataOf(items[index]), byteCountOf(items[index]));
    target += gap + byteCountOf(items[index]);
  }
  return joined;
}

function joinBuffers(separator: ByteView, sequence: Value): Owned {
  const count = itemCountOf(sequence);
  let expected = <i64>separator.length * max(count - 1, 0);
  let arePlain = true;
  for (let index = 0, items = itemsOf(sequence); index < count; index++) {
    const item = items[index];
    if (hasType(item, bytesType) || hasType(item, bytearrayType)) expected += byteCountOf(item);
    else arePlain = false;
  }
  if (arePlain) return joinPlainBytes(separator, itemsOf(sequence), count, expected);
  using output = newBytesBuilder(expected);
  for (let index = 0; index < count && output.bytes; index++) {
    if (index && separator.length) output.addBytes(separator.data, separator.length);
    using item = retain(itemsOf(sequence)[index]);
    using part = acquireBytes(item);
    if (!part && !errorMatches(Exception)) return 0;
    if (!part) return raise(TypeError, `sequence item ${index}: expected a bytes-like object, ${typeName(item)} found`);
    if (itemCountOf(sequence) != count) return raise(RuntimeError, "sequence changed size during iteration");
    output.addBytes(part.data, part.length);
  }
  chargeForScan(count);
  using joined = output.take();
  if (!joined || separator.type.has(TypeFlag.Bytes)) return valueOf(retain(joined));
  return valueOf(byteArrayFrom(joined.data, joined.length));
}

/** The buffers of an iterable, joined with these bytes between them. */
@method(bytesType, bytearrayType)
function join(self: Value, iterableOfBytes: Value): Deferred {
  if (!isIterable(iterableOfBytes)) return raise(TypeError, "can only join an iterable");
  using separator: ByteView = lockBytes(self);
  using parts = wait(isExactSequence(iterableOfBytes) ? retain(iterableOfBytes) : startListOf(iterableOfBytes, false));
  if (!parts) return 0;
  if (itemCountOf(parts) == 1 && isBytes(self) && hasType(itemsOf(parts)[0], bytesType))
    return retain(itemsOf(parts)[0]);
  return joinBuffers(separator, parts);
}
