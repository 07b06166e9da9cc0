// Searching, cutting and padding, on the routines in types/text/.

import { chargeForScan } from "../../eval/limits";
import { copyBytesInline } from "../../heap/bytes";
import { Owned, release, retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { char, Deferred, Truth } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isIterable } from "../../object/iteration";
import { cast, hasType, None, tagInt, typeName, valueOf, Vector } from "../../object/value";
import { TypeError, ValueError } from "../exceptions/hierarchy";
import { isExactSequence, itemCountOf, itemsOf, PyList, startListOf } from "../list/list";
import {
  copyCharacters,
  exactString,
  isStr,
  newString,
  newStringInline,
  PyStr,
  shiftFor,
  strType,
  substring,
  substringInline,
  widestIn,
} from "./string";
import { copyRun, equalRuns } from "../text/characters";
import { expandTabsInRun, padRun, replaceRuns, zeroFillRun } from "../text/rewrite";
import { countRuns, findCharacter, Search, SearchEnd, searchRun, SearchStart } from "../text/search";
import { partitionRun, Sides, splitRun, splitRunAtSpaces, splitRunIntoLines, stripRun } from "../text/split";
import { isTuple, PyTuple } from "../tuple/tuple";

export function searchString(search: Search, text: PyStr, part: PyStr, start: i64 = 0, end: i64 = i64.MAX_VALUE): i32 {
  return searchRun(search, text.data, text.length, text.shift, part.data, part.length, part.shift, start, end);
}

/** The lowest position of `sub` within `self[start:end]`, or -1. */
@method
function find(self: PyStr, sub: PyStr, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchString(Search.First, self, sub, start, end);
}

/** The highest position of `sub` within `self[start:end]`, or -1. */
@method
function rfind(self: PyStr, sub: PyStr, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchString(Search.Last, self, sub, start, end);
}

function requireFound(position: i32): Owned {
  return position < 0 ? raise(ValueError, "substring not found") : tagInt(position);
}

/** Like `find`, but raise ValueError if `sub` is not there. */
@method
function index(self: PyStr, sub: PyStr, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Owned {
  return requireFound(searchString(Search.First, self, sub, start, end));
}

/** Like `rfind`, but raise ValueError if `sub` is not there. */
@method
function rindex(self: PyStr, sub: PyStr, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Owned {
  return requireFound(searchString(Search.Last, self, sub, start, end));
}

/** How many times `sub` occurs in `self[start:end]` without overlapping. */
@method("count")
function countOccurrences(self: PyStr, sub: PyStr, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): i32 {
  return searchString(Search.Count, self, sub, start, end);
}

@inline
function hasAffix(search: Search, text: PyStr, affix: Value, start: i64, end: i64): Truth {
  if (!isStr(affix)) return hasAnyAffix(search, text, affix, start, end);
  return hasOneAffix(search, text, cast<PyStr>(affix), start, end);
}

@inline
function hasOneAffix(search: Search, text: PyStr, part: PyStr, start: i64, end: i64): Truth {
  if (start || end != i64.MAX_VALUE) return searchString(search, text, part, start, end);
  const offset = search == Search.Prefix ? 0 : (text.length - part.length) << (<i32>text.shift);
  return <Truth>(
    (part.length <= text.length && equalRuns(text.data + offset, text.shift, part.data, part.shift, part.length))
  );
}

function hasAnyAffix(search: Search, text: PyStr, affix: Value, start: i64, end: i64): Truth {
  const name = search == Search.Prefix ? "startswith" : "endswith";
  if (!isTuple(affix))
    return raise(TypeError, `${name} first arg must be str or a tuple of str, not ${typeName(affix)}`);
  const choices = cast<PyTuple>(affix);
  for (let position = 0; position < choices.length; position++) {
    const choice = choices.items[position];
    if (!isStr(choice)) return raise(TypeError, `tuple for ${name} must only contain str, not ${typeName(choice)}`);
    if (hasOneAffix(search, text, cast<PyStr>(choice), start, end)) return 1;
  }
  return 0;
}

/** Whether `self[start:end]` begins with `prefix`, or with any string in a tuple. */
@method
function startswith(self: PyStr, prefix: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Truth {
  return hasAffix(Search.Prefix, self, prefix, start, end);
}

/** Whether `self[start:end]` ends with `suffix`, or with any string in a tuple. */
@method
function endswith(self: PyStr, suffix: Value, start: SearchStart = 0, end: SearchEnd = i64.MAX_VALUE): Truth {
  return hasAffix(Search.Suffix, self, suffix, start, end);
}

/** The string without `prefix`, if it begins with that. */
@method
function removeprefix(self: PyStr, prefix: PyStr): PyStr | null {
  const start = hasOneAffix(Search.Prefix, self, prefix, 0, i64.MAX_VALUE) ? prefix.length : 0;
  return substringInline(self, start, self.length);
}

/** The string without `suffix`, if it ends with that. */
@method
function removesuffix(self: PyStr, suffix: PyStr): PyStr | null {
  return substring(
    self,
    0,
    self.length - (hasOneAffix(Search.Suffix, self, suffix, 0, i64.MAX_VALUE) ? suffix.length : 0),
  );
}

function splitString(text: PyStr, separator: Value, limit: i64, isFromRight: bool): PyList | null {
  const data = text.data;
  if (separator == None) {
    return splitRunAtSpaces(text.value, data, text.length, text.shift, true, limit, isFromRight);
  }
  if (!isStr(separator)) return raise(TypeError, `must be str or None, not ${typeName(separator)}`);
  const by = cast<PyStr>(separator);
  return splitRun(text.value, data, text.length, text.shift, by.data, by.length, by.shift, limit, isFromRight);
}

/** The parts between occurrences of `sep`, or between runs of whitespace, after at most `maxsplit` cuts. */
@method
@keywords
function split(self: PyStr, sep: Value = None, maxsplit: Index = -1): PyList | null {
  return splitString(self, sep, maxsplit, false);
}

/** Like `split`, but cut from the right. */
@method
@keywords
function rsplit(self: PyStr, sep: Value = None, maxsplit: Index = -1): PyList | null {
  return splitString(self, sep, maxsplit, true);
}

/** The lines of the string, with their line breaks if `keepends` is true. */
@method
@keywords
function splitlines(self: PyStr, keepends: bool = false): PyList | null {
  return splitRunIntoLines(self.value, self.data, self.length, self.shift, true, keepends);
}

function partitionString(text: PyStr, separator: Value, isFromRight: bool): PyTuple | null {
  if (!isStr(separator)) return raise(TypeError, `must be str, not ${typeName(separator)}`);
  const by = cast<PyStr>(separator);
  const data = text.data;
  return partitionRun(text.value, data, text.length, text.shift, by.data, by.length, by.shift, separator, isFromRight);
}

/** What comes before the first `sep`, the separator, and what comes after it. */
@method
function partition(self: PyStr, sep: Value): PyTuple | null {
  return partitionString(self, sep, false);
}

/** What comes before the last `sep`, the separator, and what comes after it. */
@method
function rpartition(self: PyStr, sep: Value): PyTuple | null {
  return partitionString(self, sep, true);
}

function stripString(text: PyStr, characters: Value, sides: Sides, name: PyStr): Owned {
  if (characters == None && text.isAscii && text.length && text.type == strType) {
    if (min(load<u8>(text.data), load<u8>(text.data + text.length - 1)) > 32) return retain(text.value);
  }
  if (characters != None && !isStr(characters)) return raise(TypeError, `${name} arg must be None or str`);
  const set = characters == None ? "" : cast<PyStr>(characters);
  const size = characters == None ? -1 : set.length;
  return stripRun(text.value, text.data, text.length, text.shift, true, set.data, size, set.shift, sides);
}

/** The string without whitespace, or any of `chars`, at either end. */
@method
function strip(self: PyStr, chars: Value = None): Owned {
  return stripString(self, chars, Sides.Both, "strip");
}

/** The string without whitespace, or any of `chars`, at its start. */
@method
function lstrip(self: PyStr, chars: Value = None): Owned {
  return stripString(self, chars, Sides.Left, "lstrip");
}

/** The string without whitespace, or any of `chars`, at its end. */
@method
function rstrip(self: PyStr, chars: Value = None): Owned {
  return stripString(self, chars, Sides.Right, "rstrip");
}

/** Trades a new string that may be wider than it needs for the same text at its narrowest. */
export function narrowString(text: PyStr): PyStr | null {
  const widest = widestIn(text, 0, text.length);
  if (shiftFor(widest) == <u32>text.shift) {
    text.isAscii = widest < 0x80;
    return text;
  }
  const narrow = newString(text.length, widest);
  if (narrow) copyCharacters(narrow, 0, text, 0, text.length);
  release(text);
  return narrow;
}

/** A copy with `old` replaced by `new`: everywhere, or the first `count` times. */
@method("replace")
@keywords("count")
function replaceInString(self: PyStr, old: PyStr, new_: PyStr, count: Index = -1): PyStr | null {
  const found = countRuns(self.data, self.length, self.shift, old.data, old.length, old.shift, count);
  if (!found) return exactString(self);
  const length = <i64>found * (new_.length - old.length) + self.length;
  if (!length) return "";
  const result = newString(length, max(self.widest, new_.widest));
  if (!result) return null;
  replaceRuns(
    result.data,
    result.shift,
    self.data,
    self.length,
    self.shift,
    old.data,
    old.length,
    old.shift,
    new_.data,
    new_.length,
    new_.shift,
    found,
  );
  return old.widest > new_.widest && old.widest == self.widest ? narrowString(result) : result;
}

type FillCharacter = u32;

function toFillCharacter(value: Value): FillCharacter {
  if (!isStr(value)) raise(TypeError, `The fill character must be a unicode character, not ${typeName(value)}`);
  else if (cast<PyStr>(value).length != 1) raise(TypeError, "The fill character must be exactly one character long");
  else return cast<PyStr>(value).at(0);
  return 0;
}

function padString(text: PyStr, width: i64, fill: u32, sides: Sides): PyStr | null {
  if (width <= <i64>text.length) return exactString(text);
  const padded = newString(width, max(text.widest, fill));
  if (padded) padRun(padded.data, padded.shift, padded.length, text.data, text.length, text.shift, fill, sides);
  return padded;
}

/** The string, padded on the right to `width`. */
@method
function ljust(self: PyStr, width: Index, fillchar: FillCharacter = char(" ")): PyStr | null {
  return padString(self, width, fillchar, Sides.Right);
}

/** The string, padded on the left to `width`. */
@method
function rjust(self: PyStr, width: Index, fillchar: FillCharacter = char(" ")): PyStr | null {
  return padString(self, width, fillchar, Sides.Left);
}

/** The string, padded on both sides to `width`. */
@method
function center(self: PyStr, width: Index, fillchar: FillCharacter = char(" ")): PyStr | null {
  return padString(self, width, fillchar, Sides.Both);
}

/** The string, padded to `width` with zeros after any sign. */
@method
function zfill(self: PyStr, width: Index): PyStr | null {
  if (width <= <i64>self.length) return exactString(self);
  const padded = newString(width, self.widest);
  if (padded) zeroFillRun(padded.data, padded.length, self.data, self.length, self.shift);
  return padded;
}

/** A copy with each tab replaced by spaces up to the next multiple of `tabsize` columns. */
@method
@keywords
function expandtabs(self: PyStr, tabsize: i32 = 8): PyStr | null {
  chargeForScan(self.length);
  if (findCharacter(self.data, self.length, self.shift, 9) < 0) return exactString(self);
  const expanded = newString(expandTabsInRun(0, self.data, self.length, self.shift, tabsize), self.widest);
  if (expanded) expandTabsInRun(expanded.data, self.data, self.length, self.shift, tabsize);
  return expanded;
}

function joinStrings(separator: PyStr, items: Vector, count: i32): PyStr | null {
  if (!count) return "";
  if (count == 1 && hasType(items[0], strType)) return retain(cast<PyStr>(items[0]));
  const gap = separator.length;
  let length = <i64>gap * (count - 1);
  let widest = count > 1 ? separator.widest : 0;
  for (let position = 0; position < count; position++) {
    const item = items[position];
    if (!isStr(item)) {
      return raise(TypeError, `sequence item ${position}: expected str instance, ${typeName(item)} found`);
    }
    length += cast<PyStr>(item).length;
    if (!cast<PyStr>(item).isAscii) widest |= cast<PyStr>(item).widest;
  }
  const joined = newStringInline(length, widest);
  if (!joined) return null;
  chargeForScan(count);
  const shift = <i32>joined.shift;
  let target = joined.data;
  for (let position = 0; position < count; position++) {
    if (position && gap) target = appendString(target, shift, separator);
    target = appendString(target, shift, cast<PyStr>(items[position]));
  }
  return joined;
}

@inline
function appendString(target: usize, shift: i32, text: PyStr): usize {
  if (!shift) copyBytesInline(target, text.data, text.length);
  else copyRun(target, shift, text.data, text.shift, text.length);
  return target + (text.length << shift);
}

/** The strings of an iterable, joined with this one between them. */
@method
function join(self: PyStr, iterable: Value): Deferred {
  if (isExactSequence(iterable)) return valueOf(joinStrings(self, itemsOf(iterable), itemCountOf(iterable)));
  if (!isIterable(iterable)) return raise(TypeError, "can only join an iterable");
  using list = wait(startListOf(iterable, false));
  return list ? valueOf(joinStrings(self, itemsOf(list), itemCountOf(list))) : 0;
}
