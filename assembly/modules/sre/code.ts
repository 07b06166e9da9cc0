// The code that `re._compiler` hands over: 32-bit words. Only tests of single characters are read at match time, and
// only for characters past Latin-1. Everything else is translated first.

import { char } from "../../object/declarations";
import { MAX_CODE_POINT } from "../../types/str/string";
import { isSpaceIn } from "../../types/text/characters";
import { Casing, hasTrait, mapCharacterCase, Trait, unicodeDecimal } from "../../types/text/unicode";

/** As `re._constants` numbers them. */
export const enum SreCode {
  Failure,
  Success,
  Any,
  AnyAll,
  Assert,
  AssertNot,
  At,
  Branch,
  Category,
  Charset,
  BigCharset,
  GroupReference,
  GroupExists,
  In,
  Info,
  Jump,
  Literal,
  Mark,
  MaxUntil,
  MinUntil,
  NotLiteral,
  Negate,
  Range,
  Repeat,
  RepeatOne,
  Subpattern,
  MinRepeatOne,
  AtomicGroup,
  PossessiveRepeat,
  PossessiveRepeatOne,
  GroupReferenceIgnore,
  InIgnore,
  LiteralIgnore,
  NotLiteralIgnore,
  GroupReferenceLocaleIgnore,
  InLocaleIgnore,
  LiteralLocaleIgnore,
  NotLiteralLocaleIgnore,
  GroupReferenceUnicodeIgnore,
  InUnicodeIgnore,
  LiteralUnicodeIgnore,
  NotLiteralUnicodeIgnore,
  RangeUnicodeIgnore,
}

export const enum SreAnchor {
  Beginning,
  BeginningOfLine,
  BeginningOfString,
  Boundary,
  NonBoundary,
  End,
  EndOfLine,
  EndOfString,
  LocaleBoundary,
  LocaleNonBoundary,
  UnicodeBoundary,
  UnicodeNonBoundary,
  Count,
}

/** The number after each is its negation. The only locale is "C", whose letters are ASCII's. */
const enum Category {
  Digit = 0,
  Space = 2,
  Word = 4,
  LineBreak = 6,
  LocaleWord = 8,
  UnicodeDigit = 10,
  UnicodeSpace = 12,
  UnicodeWord = 14,
  UnicodeLineBreak = 16,
  Count = 18,
}

/** A bitmap of 256 characters. */
const BLOCK_WORDS: u32 = 8;
/** A byte for each block of the first plane, which says which bitmap it has. */
const BLOCK_INDEX_WORDS: u32 = 64;

@inline
export function sreWord(code: usize, index: u32 = 0): u32 {
  return load<u32>(code + (index << 2));
}

export function foldForRegex(character: u32, isUnicode: bool): u32 {
  if (isUnicode && character >= 0x80 && character <= MAX_CODE_POINT) return mapCharacterCase(character, Casing.Lower);
  return character - char("A") < 26 ? character + 32 : character;
}

@inline
export function isRegexWord(character: u32, isUnicode: bool): bool {
  if (character >= 0x80) return isUnicode && hasTrait(character, Trait.Alphanumeric);
  const bits: u64 = character < 64 ? 0x03ff000000000000 : 0x07fffffe87fffffe;
  return ((bits >> (<u64>character)) & 1) != 0;
}

function isInCategory(category: i32, character: u32): bool {
  switch (category) {
    case Category.Digit:
      return character - char("0") < 10;
    case Category.Space:
    case Category.UnicodeSpace:
      return isSpaceIn(character, category == Category.UnicodeSpace);
    case Category.LineBreak:
      return character == char("\n");
    case Category.UnicodeDigit:
      return unicodeDecimal(character) >= 0;
    case Category.UnicodeLineBreak:
      return character - 10 < 4 || character - 28 < 3 || character == 0x85 || character - 0x2028 < 2;
    default:
      return isRegexWord(character, category == Category.UnicodeWord);
  }
}

/** In words. */
function memberSize(member: usize): u32 {
  switch (<i32>sreWord(member)) {
    case SreCode.Negate:
      return 1;
    case SreCode.Literal:
    case SreCode.Category:
      return 2;
    case SreCode.Range:
    case SreCode.RangeUnicodeIgnore:
      return 3;
    case SreCode.Charset:
      return 1 + BLOCK_WORDS;
    case SreCode.BigCharset:
      return sreWord(member, 1) > 256 ? 0 : 2 + BLOCK_INDEX_WORDS + sreWord(member, 1) * BLOCK_WORDS;
    default:
      return 0;
  }
}

@inline
function isInBlock(block: usize, character: u32): bool {
  return ((sreWord(block, (character & 255) >> 5) >> character) & 1) != 0;
}

@inline
function isInRange(member: usize, character: u32): bool {
  return character >= sreWord(member, 1) && character <= sreWord(member, 2);
}

function isInMember(member: usize, character: u32): bool {
  const operand = sreWord(member, 1);
  switch (<i32>sreWord(member)) {
    case SreCode.Literal:
      return character == operand;
    case SreCode.Category:
      return isInCategory(operand & ~1, character) != ((operand & 1) != 0);
    case SreCode.Range:
      return isInRange(member, character);
    case SreCode.RangeUnicodeIgnore:
      return isInRange(member, character) || isInRange(member, mapCharacterCase(character, Casing.Upper));
    case SreCode.Charset:
      return character < 256 && isInBlock(member + 4, character);
    default: {
      if (character > 0xffff) return false;
      const block = <u32>load<u8>(member + 8 + (character >> 8));
      return isInBlock(member + ((2 + BLOCK_INDEX_WORDS + block * BLOCK_WORDS) << 2), character);
    }
  }
}

function isInClass(test: usize, character: u32): bool {
  let isNegated = false;
  for (let member = test + 8; sreWord(member) != SreCode.Failure; member += memberSize(member) << 2) {
    if (sreWord(member) == SreCode.Negate) isNegated = !isNegated;
    else if (isInMember(member, character)) return !isNegated;
  }
  return isNegated;
}

/** Runs a test of one character, which `characterTestEnd` has passed. */
export function passesCharacterTest(test: usize, character: u32): bool {
  const code = <i32>sreWord(test);
  const operand = sreWord(test, 1);
  switch (code) {
    case SreCode.In:
      return isInClass(test, character);
    case SreCode.Failure:
      return false;
    case SreCode.Any:
      return character != char("\n");
    case SreCode.AnyAll:
      return true;
    case SreCode.Literal:
    case SreCode.NotLiteral:
      return (character == operand) == (code == SreCode.Literal);
    case SreCode.InIgnore:
    case SreCode.InUnicodeIgnore:
      return isInClass(test, foldForRegex(character, code == SreCode.InUnicodeIgnore));
    case SreCode.InLocaleIgnore: {
      const lower = foldForRegex(character, false);
      return isInClass(test, lower) || (lower - char("a") < 26 && isInClass(test, lower - 32));
    }
    case SreCode.LiteralUnicodeIgnore:
    case SreCode.NotLiteralUnicodeIgnore:
      return (foldForRegex(character, true) == operand) == (code == SreCode.LiteralUnicodeIgnore);
    default: {
      const isEqual = foldForRegex(character, false) == foldForRegex(operand, false);
      return isEqual == (code == SreCode.LiteralIgnore || code == SreCode.LiteralLocaleIgnore);
    }
  }
}

/** Whether a test is sure to say the same of every character past Latin-1. */
export function treatsWideAlike(test: usize): bool {
  const code = <i32>sreWord(test);
  if (code <= SreCode.AnyAll) return true;
  if (code == SreCode.Literal || code == SreCode.NotLiteral) return sreWord(test, 1) < 256;
  if (code != SreCode.In) return false;
  for (let member = test + 8; sreWord(member) != SreCode.Failure; member += memberSize(member) << 2) {
    const kind = <i32>sreWord(member);
    if (kind == SreCode.Negate || kind == SreCode.Charset) continue;
    const last = sreWord(member, kind == SreCode.Range ? 2 : 1);
    if (kind == SreCode.BigCharset || kind == SreCode.RangeUnicodeIgnore) return false;
    if (last >= <u32>(kind == SreCode.Category ? Category.UnicodeDigit : 256)) return false;
  }
  return true;
}

/** Where the skip at `field` leads, or 0 if that is less than `least` words on, or past `end`. */
export function followSreSkip(field: usize, end: usize, least: u32): usize {
  if (field >= end) return 0;
  const skip = sreWord(field);
  return skip < least || skip > (end - field) >> 2 ? 0 : field + (skip << 2);
}

function isValidClass(member: usize, end: usize): bool {
  while (member < end) {
    const size = memberSize(member);
    const kind = <i32>sreWord(member);
    if (!size || size > (end - member) >> 2) return false;
    if (kind == SreCode.Category && sreWord(member, 1) >= <u32>Category.Count) return false;
    for (let index: u32 = 0; kind == SreCode.BigCharset && index < 256; index++) {
      if (<u32>load<u8>(member + 8 + index) >= sreWord(member, 1)) return false;
    }
    member += size << 2;
  }
  return sreWord(end) == SreCode.Failure;
}

/** The address after a test of one character, or 0 if there is no valid one that stops by `end`. */
export function characterTestEnd(test: usize, end: usize): usize {
  switch (<i32>sreWord(test)) {
    case SreCode.Failure:
    case SreCode.Any:
    case SreCode.AnyAll:
      return test + 4 <= end ? test + 4 : 0;
    case SreCode.Literal:
    case SreCode.NotLiteral:
    case SreCode.LiteralIgnore:
    case SreCode.NotLiteralIgnore:
    case SreCode.LiteralLocaleIgnore:
    case SreCode.NotLiteralLocaleIgnore:
    case SreCode.LiteralUnicodeIgnore:
    case SreCode.NotLiteralUnicodeIgnore:
      return test + 8 <= end ? test + 8 : 0;
    case SreCode.In:
    case SreCode.InIgnore:
    case SreCode.InLocaleIgnore:
    case SreCode.InUnicodeIgnore: {
      const after = followSreSkip(test + 4, end, 2);
      return after && isValidClass(test + 8, after - 4) ? after : 0;
    }
    default:
      return 0;
  }
}
