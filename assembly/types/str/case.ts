// Changing case, and asking what kind of characters a string has.

import { chargeForScan, spendInRounds } from "../../eval/limits";
import { release } from "../../heap/references";
import { char } from "../../object/declarations";
import { newBuilder } from "./builder";
import { narrowString } from "./methods";
import { newString, newStringInline, PyStr } from "./string";
import { characterAt, putCharacter } from "../text/characters";
import { flipAsciiCase } from "../text/rewrite";
import { Casing, characterRecord, CharacterRecord, Trait } from "../text/unicode";

const CAPITAL_SIGMA: u32 = 0x3a3;
const FINAL_SIGMA: u32 = 0x3c2;

/** Whether the nearest character in a direction is cased, passing over those that case ignores. */
function hasCasedNeighbour(text: PyStr, position: i32, step: i32): bool {
  for (let index = position + step; <u32>index < <u32>text.length; index += step) {
    const record = characterRecord(text.at(index));
    if (!record.has(Trait.CaseIgnorable)) return record.has(Trait.Cased);
  }
  return false;
}

const enum Recasing {
  // The first three apply one Casing throughout.
  Lower = Casing.Lower,
  Upper = Casing.Upper,
  Fold = Casing.Fold,
  Swap,
  Title,
  Capitalize,
}

/** -1 leaves the character as it is. */
@inline
function casingFor(recasing: Recasing, record: CharacterRecord, index: i32, followsCased: bool): Casing {
  if (recasing < Recasing.Swap) return recasing;
  if (recasing == Recasing.Swap)
    return record.has(Trait.Upper) ? Casing.Lower : record.has(Trait.Lower) ? Casing.Upper : -1;
  return (recasing == Recasing.Title ? followsCased : index > 0) ? Casing.Lower : Casing.Title;
}

@inline
function recaseAscii(text: PyStr, recasing: Recasing): PyStr | null {
  const length = text.length;
  const result = newStringInline(length, 0);
  if (!result) return null;
  flipAsciiCase(result.data, text.data, length, recasing == Recasing.Upper ? char("a") : char("A"));
  if (recasing < Recasing.Swap) return result;
  const end = recasing == Recasing.Capitalize ? min(length, 1) : length;
  for (let index = 0, followsLetter = false; index < end; index++) {
    const lower = <u32>load<u8>(result.data + index);
    const isLetter = lower - char("a") < 26;
    const rises = recasing == Recasing.Swap ? lower == <u32>load<u8>(text.data + index) : !followsLetter;
    if (isLetter && rises) store<u8>(result.data + index, lower ^ 32);
    followsLetter = isLetter;
  }
  return result;
}

/** Fills `result` if each character maps to just one, which fits the same width. */
function tryRecaseEvenly(text: PyStr, result: PyStr, recasing: Recasing): bool {
  const shift = <i32>text.shift;
  const widest = text.widest;
  const length = text.length;
  for (let index = 0, followsCased = false; index < length; index++) {
    let character = characterAt(text.data, shift, index);
    const record = characterRecord(character);
    const casing = casingFor(recasing, record, index, followsCased);
    followsCased = record.has(Trait.Cased);
    if (casing >= 0) {
      if (record.expands(casing) || character == CAPITAL_SIGMA) return false;
      character += record.mapping(casing);
      if (character > widest) return false;
    }
    putCharacter(result.data, shift, index, character);
  }
  return true;
}

function recase(text: PyStr, recasing: Recasing): PyStr | null {
  return text.isAscii ? recaseAscii(text, recasing) : recaseUnicode(text, recasing);
}

@cold
function recaseUnicode(text: PyStr, recasing: Recasing): PyStr | null {
  const even = newString(text.length, text.widest);
  if (!even) return null;
  chargeForScan(text.length);
  if (tryRecaseEvenly(text, even, recasing)) return narrowString(even);
  release(even);
  const result = newBuilder();
  result.reserve(text.length, 0);
  for (let index = 0, followsCased = false; index < text.length; index++) {
    if (!spendInRounds(index)) return result.fail().finish();
    let character = text.at(index);
    const record = characterRecord(character);
    const casing = casingFor(recasing, record, index, followsCased);
    followsCased = record.has(Trait.Cased);
    if (casing >= 0 && record.expands(casing)) {
      for (let next = record.expansion(casing); load<u16>(next); next += 2) result.addCharacter(load<u16>(next));
      continue;
    }
    const isSigma = character == CAPITAL_SIGMA && casing == Casing.Lower;
    if (isSigma && hasCasedNeighbour(text, index, -1) && !hasCasedNeighbour(text, index, 1)) character = FINAL_SIGMA;
    else if (casing >= 0) character += record.mapping(casing);
    result.addCharacter(character);
  }
  return result.finish();
}

/** A copy in lower case. */
@method
function lower(self: PyStr): PyStr | null {
  return recase(self, Recasing.Lower);
}

/** A copy in upper case. */
@method
function upper(self: PyStr): PyStr | null {
  return recase(self, Recasing.Upper);
}

/** A copy for comparing without regard to case. */
@method
function casefold(self: PyStr): PyStr | null {
  return recase(self, Recasing.Fold);
}

/** A copy with upper and lower case exchanged. */
@method
function swapcase(self: PyStr): PyStr | null {
  return recase(self, Recasing.Swap);
}

/** A copy in which each word begins with a capital and goes on in lower case. */
@method
function title(self: PyStr): PyStr | null {
  return recase(self, Recasing.Title);
}

/** A copy that begins with a capital and goes on in lower case. */
@method
function capitalize(self: PyStr): PyStr | null {
  return recase(self, Recasing.Capitalize);
}

@inline
function allHave(text: PyStr, traits: Trait): bool {
  const length = text.length;
  let index = 0;
  if (!text.shift) while (index < length && characterRecord(load<u8>(text.data + index)).has(traits)) index++;
  else while (index < length && characterRecord(text.at(index)).has(traits)) index++;
  chargeForScan(index);
  return index > 0 && index == length;
}

/** Whether the string is all letters, and not empty. */
@method
function isalpha(self: PyStr): bool {
  return allHave(self, Trait.Alphabetic);
}

/** Whether the string is all letters and numerals, and not empty. */
@method
function isalnum(self: PyStr): bool {
  return allHave(self, Trait.Alphanumeric);
}

/** Whether the string is all decimal digits, and not empty. */
@method
function isdecimal(self: PyStr): bool {
  return allHave(self, Trait.Decimal);
}

/** Whether the string is all digits, such as superscripts too, and not empty. */
@method
function isdigit(self: PyStr): bool {
  return allHave(self, Trait.Digit);
}

/** Whether the string is all numerals, such as fractions too, and not empty. */
@method
function isnumeric(self: PyStr): bool {
  return allHave(self, Trait.Numeric);
}

/** Whether the string is all whitespace, and not empty. */
@method
function isspace(self: PyStr): bool {
  return allHave(self, Trait.Space);
}

/** Whether `repr` shows every character without a numeric escape. */
@method
function isprintable(self: PyStr): bool {
  return !self.length || allHave(self, Trait.Printable);
}

/** Whether every character is below U+0080. */
@method
function isascii(self: PyStr): bool {
  return self.isAscii;
}

function hasOnlyCase(text: PyStr, wanted: Trait, other: Trait): bool {
  chargeForScan(text.length);
  let seen = 0;
  for (let index = 0; index < text.length; index++) {
    seen |= characterRecord(text.at(index)).traits;
    if (seen & (other | Trait.Title)) return false;
  }
  return (seen & wanted) != 0;
}

/** Whether the string has cased characters, all in lower case. */
@method
function islower(self: PyStr): bool {
  return hasOnlyCase(self, Trait.Lower, Trait.Upper);
}

/** Whether the string has cased characters, all in upper case. */
@method
function isupper(self: PyStr): bool {
  return hasOnlyCase(self, Trait.Upper, Trait.Lower);
}

/** Whether the string has words, each of which begins with a capital and goes on in lower case. */
@method
function istitle(self: PyStr): bool {
  chargeForScan(self.length);
  let hasWord = false;
  for (let index = 0, isInWord = false; index < self.length; index++) {
    const record = characterRecord(self.at(index));
    if (record.has(isInWord ? Trait.Upper | Trait.Title : Trait.Lower)) return false;
    isInWord = record.has(Trait.Upper | Trait.Title | Trait.Lower);
    if (isInWord) hasWord = true;
  }
  return hasWord;
}
