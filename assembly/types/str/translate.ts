// Mapping a string's characters through a table.

import { spendFuel } from "../../eval/fuel";
import { zeroWords } from "../../heap/bytes";
import { retain, Value } from "../../heap/references";
import { wait } from "../../object/continuation";
import { toIndexOr } from "../../object/conversions";
import { Deferred } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { startGetItem } from "../../object/protocols";
import { ABSENT, cast, hasType, MISSING, None, tagInt, typeName, valueOf } from "../../object/value";
import { dictGet, dictSet, dictType, newDict, PyDict } from "../dict/dict";
import { LookupError, TypeError, ValueError } from "../exceptions/hierarchy";
import { isInt } from "../int/int";
import { newBuilder, StringBuilder } from "./builder";
import { isStr, MAX_CODE_POINT, PyStr, strType } from "./string";

/** What an ASCII character is known to become: its code point plus one, or one of these. */
const enum Known {
  Nothing = 0,
  Deleted = 0xff,
}

/** Adds what the table gave for a character, and says what may be remembered of it. */
function addTranslation(result: StringBuilder, translation: Value): Known {
  if (translation == None) return Known.Deleted;
  let character: i64 = -1;
  if (isStr(translation)) {
    const text = cast<PyStr>(translation);
    result.add(text);
    if (text.length == 1) character = text.at(0);
  } else if (!isInt(translation)) {
    raise(TypeError, "character mapping must return integer, None or str");
  } else {
    character = toIndexOr(translation, null);
    if (<u64>character <= <u64>MAX_CODE_POINT) result.addCharacter(<u32>character);
    else raise(ValueError, "character mapping must be in range(0x110000)");
  }
  return <u64>character < 0x80 ? <i32>character + 1 : Known.Nothing;
}

/** Translates from `start` for as long as the answers are known, and gives the position where it stopped. */
function translateKnown(result: StringBuilder, text: PyStr, start: i32, answers: usize): i32 {
  const target = result.reserve(text.length - start, 0);
  if (!target) return text.length;
  let length = target.length;
  let index = start;
  if (text.isAscii && !target.shift) {
    // The usual case, in a loop with nothing else in it.
    const end = text.length;
    for (; index < end; index++) {
      const known = <u32>load<u8>(answers + load<u8>(text.data + index));
      if (known - 1 > 0x7f) break;
      store<u8>(target.data + length++, known - 1);
    }
  }
  for (; index < text.length; index++) {
    const character = text.at(index);
    const known = character < 0x80 ? <i32>load<u8>(answers + character) : Known.Nothing;
    if (known == Known.Nothing) break;
    if (known != Known.Deleted) target.put(length++, known - 1);
  }
  target.length = length;
  return index;
}

/** A copy in which each character is replaced by `table[ord(character)]`, or dropped if that is None. */
@method
function translate(self: PyStr, table: Value): Deferred {
  using answers: usize = allocateBytes(0x80);
  if (!answers) return 0;
  zeroWords(answers, 0x80);
  using result = newBuilder();
  for (let index: i32 = 0; index < self.length && !errorOccurred();) {
    if (!spendFuel(1)) return 0;
    const character: u32 = self.at(index);
    const key: Value = tagInt(character);
    using found = wait(hasType(table, dictType) ? retain(dictGet(cast<PyDict>(table), key)) : startGetItem(table, key));
    if (!found && !swallowError(LookupError)) return 0;
    const isKept: bool = !found || found == ABSENT;
    if (isKept) result.addCharacter(character);
    const known = isKept ? <i32>character + 1 : addTranslation(result, found);
    if (character < 0x80) store<u8>(answers + character, known);
    index = translateKnown(result, self, index + 1, answers);
  }
  return errorOccurred() ? 0 : valueOf(result.take());
}

function tableFromDict(source: Value): PyDict | null {
  if (!hasType(source, dictType))
    return raise(TypeError, "if you give only one argument to maketrans it must be a dict");
  const dict = cast<PyDict>(source);
  using table = newDict();
  for (let index = 0; table && index < dict.used; index++) {
    using key = retain(dict.entry(index).key);
    if (!key) continue;
    using value = retain(dict.entry(index).value);
    // The missing spaces are in CPython's messages too.
    if (!isStr(key) && !isInt(key)) return raise(TypeError, "keys in translate table mustbe strings or integers");
    if (isStr(key) && cast<PyStr>(key).length != 1) {
      return raise(ValueError, "string keys in translatetable must be of length 1");
    }
    if (!dictSet(table, isStr(key) ? tagInt(cast<PyStr>(key).at(0)) : key, value)) return null;
  }
  return table;
}

/** A table for `translate`: from a dict, or mapping the characters of `x` to those of `y` and dropping those of `z`. */
@staticMethod(strType)
function maketrans(x: Value, y: Value = MISSING, z: Value = MISSING): PyDict | null {
  if (!y) return tableFromDict(x);
  if (!isStr(y)) return raise(TypeError, `maketrans() argument 2 must be str, not ${typeName(y)}`);
  if (z && !isStr(z)) return raise(TypeError, `maketrans() argument 3 must be str, not ${typeName(z)}`);
  if (!isStr(x)) return raise(TypeError, "first maketrans argument must be a string if there is a second argument");
  const keys = cast<PyStr>(x);
  const values = cast<PyStr>(y);
  const dropped = z ? cast<PyStr>(z) : "";
  if (keys.length != values.length)
    return raise(ValueError, "the first two maketrans arguments must have equal length");
  using table = newDict();
  for (let index = 0; table && index < keys.length; index++) {
    if (!dictSet(table, tagInt(keys.at(index)), tagInt(values.at(index)))) return null;
  }
  for (let index = 0; table && index < dropped.length; index++) {
    if (!dictSet(table, tagInt(dropped.at(index)), None)) return null;
  }
  return table;
}
