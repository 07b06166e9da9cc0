// Unicode's normal forms (UAX #15), over the table that host/builtins/normalization.ts makes and describes.

import { chargeForScan, spendInRounds } from "../../eval/limits";
import { copyBytes, copyBytesInline, zeroWords } from "../../heap/bytes";
import { PyCharacterDatabase } from "./module";
import { Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { boolValue, cast } from "../../object/value";
import { callHost } from "../../system/host";
import { PyBytes } from "../../types/bytes/bytes";
import { ValueError } from "../../types/exceptions/hierarchy";
import { spendOnItems } from "../../types/sequences/stepping";
import { characterString, equalStrings, exactString, newString, PyStr } from "../../types/str/string";

/** Characters from here on are starters that never change. */
const TABLE_END: u32 = 0x30000;
/** Up to this many marks in a row are ordered by insertion. */
const SHORT_RUN = 32;

// Hangul syllables are made of letters by rule: see section 3.12 of the Unicode Standard.
const FIRST_SYLLABLE: u32 = 0xac00;
const FIRST_LEAD: u32 = 0x1100;
const FIRST_VOWEL: u32 = 0x1161;
const NO_TAIL: u32 = 0x11a7;
const LEAD_COUNT: u32 = 19;
const VOWEL_COUNT: u32 = 21;
const TAIL_COUNT: u32 = 28;

const enum FormFlag {
  Compatible = 1,
  Composed = 2,
}

@inline
function wordAt(words: usize, index: u32): u32 {
  return load<u32>(words + (index << 2));
}

@inline
function entryOf(table: usize, code: u32): u32 {
  return code < TABLE_END ? wordAt(table, wordAt(table, code >> 6) + (code & 63)) : 0;
}

@inline
function recordOf(table: usize, entry: u32): usize {
  return table + ((entry >> 12) << 2);
}

@inline
function isSyllable(code: u32): bool {
  return code - FIRST_SYLLABLE < LEAD_COUNT * VOWEL_COUNT * TAIL_COUNT;
}

function isEvidentlyNormal(table: usize, text: PyStr, form: FormFlag): bool {
  const mayChange: u32 = 256 << form;
  chargeForScan(text.length);
  for (let index = 0, previous: u32 = 0; index < text.length; index++) {
    const code = text.at(index);
    const entry = entryOf(table, code);
    const combining = entry & 255;
    if (entry & mayChange || (combining && combining < previous)) return false;
    if (form < FormFlag.Composed && isSyllable(code)) return false;
    previous = combining;
  }
  return true;
}

/** Writes each character with its combining class in the top byte, unless `target` is 0. Gives how many there are. */
function decompose(table: usize, text: PyStr, form: FormFlag, target: usize): i64 {
  let count: i64 = 0;
  for (let index = 0; index < text.length; index++) {
    if (!spendInRounds(index)) return -1;
    const code = text.at(index);
    const entry = entryOf(table, code);
    const next = target + ((<usize>count) << 2);
    if (entry & (256 << (form & FormFlag.Compatible))) {
      const record = recordOf(table, entry);
      const size = <i32>load<u8>(record + (form & FormFlag.Compatible));
      const skipped: usize = form & FormFlag.Compatible ? load<u8>(record) : 0;
      if (target) copyBytesInline(next, record + 4 + (skipped << 2), size << 2);
      count += size;
    } else if (form < FormFlag.Composed && isSyllable(code)) {
      const tail = (code - FIRST_SYLLABLE) % TAIL_COUNT;
      const pair = (code - FIRST_SYLLABLE) / TAIL_COUNT;
      if (target) store<u32>(next, FIRST_LEAD + pair / VOWEL_COUNT);
      if (target) store<u32>(next, FIRST_VOWEL + (pair % VOWEL_COUNT), 4);
      if (target && tail) store<u32>(next, NO_TAIL + tail, 8);
      count += tail ? 3 : 2;
    } else {
      if (target) store<u32>(next, code | (entry << 24));
      count++;
    }
  }
  return count;
}

const placesByClass = memory.data(256 * 4, 8);

/** A counting sort, since insertion would take quadratic time. */
function orderManyMarks(marks: usize, count: i32): Status {
  using copy = allocateBytes((<i64>count) << 2);
  if (!copy) return false;
  copyBytes(copy, marks, count << 2);
  zeroWords(placesByClass, 256 * 4);
  for (let index = 0; index < count; index++) {
    const place = placesByClass + ((wordAt(copy, index) >> 24) << 2);
    store<u32>(place, load<u32>(place) + 4);
  }
  for (let place = placesByClass, start = marks; place < placesByClass + 256 * 4; place += 4) {
    const size = load<u32>(place);
    store<u32>(place, start);
    start += size;
  }
  for (let index = 0; index < count; index++) {
    const place = placesByClass + ((wordAt(copy, index) >> 24) << 2);
    store<u32>(load<u32>(place), wordAt(copy, index));
    store<u32>(place, load<u32>(place) + 4);
  }
  return true;
}

function orderFewMarks(marks: usize, count: i32): void {
  for (let index = 1; index < count; index++) {
    const mark = wordAt(marks, index);
    let place = marks + (index << 2);
    for (; place > marks && load<u32>(place - 4) >> 24 > mark >> 24; place -= 4)
      store<u32>(place, load<u32>(place - 4));
    store<u32>(place, mark);
  }
}

function orderMarks(characters: usize, count: i32): Status {
  for (let end = 0; end < count; end++) {
    const start = end;
    while (end < count && wordAt(characters, end) >> 24) end++;
    if (end - start <= SHORT_RUN) orderFewMarks(characters + (start << 2), end - start);
    else if (!orderManyMarks(characters + (start << 2), end - start)) return false;
  }
  return true;
}

/** The one character that two make, or 0. */
function compositeOf(table: usize, first: u32, second: u32): u32 {
  if (first - FIRST_LEAD < LEAD_COUNT && second - FIRST_VOWEL < VOWEL_COUNT) {
    return FIRST_SYLLABLE + ((first - FIRST_LEAD) * VOWEL_COUNT + second - FIRST_VOWEL) * TAIL_COUNT;
  }
  if (second - NO_TAIL - 1 < TAIL_COUNT - 1) {
    return isSyllable(first) && (first - FIRST_SYLLABLE) % TAIL_COUNT == 0 ? first + second - NO_TAIL : 0;
  }
  const entry = entryOf(table, second);
  if (!(entry >> 12)) return 0;
  const record = recordOf(table, entry);
  const pairs = record + 4 + ((<usize>load<u8>(record) + load<u8>(record, 1)) << 2);
  for (let low: u32 = 0, high = <u32>load<u16>(record, 2); low < high;) {
    const middle = (low + high) >> 1;
    const candidate = wordAt(pairs, 2 * middle);
    if (candidate == first) return wordAt(pairs, 2 * middle + 1);
    if (candidate < first) low = middle + 1;
    else high = middle;
  }
  return 0;
}

/** Works in place, and gives how many characters are left. */
function compose(table: usize, characters: usize, count: i32): i32 {
  let kept = 0;
  for (let index = 0, starter = -1; index < count; index++) {
    const character = wordAt(characters, index);
    const combining = character >> 24;
    const reaches = starter >= 0 && (starter == kept - 1 || wordAt(characters, kept - 1) >> 24 < combining);
    const composite = reaches ? compositeOf(table, wordAt(characters, starter), character & 0xffffff) : 0;
    if (composite) {
      store<u32>(characters + (starter << 2), composite);
    } else {
      if (!combining) starter = kept;
      store<u32>(characters + (kept++ << 2), character);
    }
  }
  return kept;
}

function textOfCharacters(characters: usize, count: i32): PyStr | null {
  let widest: u32 = 0;
  for (let index = 0; index < count; index++) widest |= wordAt(characters, index) & 0xffffff;
  if (count == 1) return characterString(widest);
  const text = newString(count, widest);
  for (let index = 0; text && index < count; index++) text.put(index, wordAt(characters, index) & 0xffffff);
  return text;
}

/** A form's FormFlags, or -1. */
function flagsOfForm(form: PyStr): FormFlag {
  if (equalStrings(form, "NFC")) return FormFlag.Composed;
  if (equalStrings(form, "NFD")) return 0;
  if (equalStrings(form, "NFKC")) return FormFlag.Compatible | FormFlag.Composed;
  return equalStrings(form, "NFKD") ? FormFlag.Compatible : -1;
}

/** The string in the normal form "NFC", "NFKC", "NFD" or "NFKD". */
@method
function normalize(self: PyCharacterDatabase, form: PyStr, unistr: PyStr): PyStr | null {
  if (!unistr.length) return "";
  const flags = flagsOfForm(form);
  if (flags < 0) return raise(ValueError, "invalid normalization form");
  if (unistr.isAscii || (!unistr.shift && flags == FormFlag.Composed)) return exactString(unistr);
  if (!self.normalization)
    self.normalization = cast<PyBytes | null>(callHost("normalizationTable", boolValue(self.isOld)));
  if (!self.normalization) return null;
  const table = self.normalization!.data;
  if (isEvidentlyNormal(table, unistr, flags)) return exactString(unistr);
  const total = decompose(table, unistr, flags, 0);
  using characters: usize = total < 0 ? 0 : allocateBytes(total << 2);
  if (!characters || decompose(table, unistr, flags, characters) < 0) return null;
  if (!spendOnItems(total << 2) || !orderMarks(characters, <i32>total)) return null;
  return textOfCharacters(characters, flags & FormFlag.Composed ? compose(table, characters, <i32>total) : <i32>total);
}

/** Whether `normalize` would leave the string as it is. */
@method
function isNormalized(self: PyCharacterDatabase, form: PyStr, unistr: PyStr): bool {
  using normal = normalize(self, form, unistr);
  return normal != null && equalStrings(normal, unistr);
}
