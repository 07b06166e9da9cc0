import { retain, Value } from "../../heap/references";
import { foldForRegex } from "./code";
import { patternType, PyPattern } from "./pattern";
import { acquireSubject } from "./subject";
import { newRegexTemplate, PyRegexTemplate } from "./substitute";
import { MAX_REGEX_GROUPS, translateRegex } from "./translate";
import { Index } from "../../object/conversions";
import { char, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { None, tagInt } from "../../object/value";
import { newBytes, PyBytes } from "../../types/bytes/bytes";
import { PyDict } from "../../types/dict/dict";
import { OverflowError, TypeError } from "../../types/exceptions/hierarchy";
import { intFitsInt64, intToInt64, isInt } from "../../types/int/int";
import { PyList } from "../../types/list/list";
import { addToModule, PyModule } from "../../types/module";
import { MAX_CODE_POINT } from "../../types/str/string";
import { Casing, mapCharacterCase } from "../../types/text/unicode";
import { PyTuple } from "../../types/tuple/tuple";

/** The engine behind `re`. */
export const sreModule = defineModule("_sre");

/** The version of the code that `re._compiler` writes. */
const CODE_VERSION = 20230612;
const WORD_SIZE = 4;

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addToModule(module, "MAGIC", tagInt(CODE_VERSION)) &&
    addToModule(module, "CODESIZE", tagInt(WORD_SIZE)) &&
    addToModule(module, "MAXREPEAT", tagInt(u32.MAX_VALUE)) &&
    addToModule(module, "MAXGROUPS", tagInt(MAX_REGEX_GROUPS)) &&
    addToModule(module, "copyright", "Krait's own engine, under Krait's licence".value)
  );
}

function packWords(words: PyList): PyBytes | null {
  using code = newBytes(<i64>words.length * WORD_SIZE);
  for (let index = 0; code && index < words.length; index++) {
    const word = words.items[index];
    if (!isInt(word)) return raise(TypeError, "an integer is required");
    if (!intFitsInt64(word) || intToInt64(word) >> 32) {
      return raise(OverflowError, "regular expression code size limit exceeded");
    }
    store<u32>(code.data + index * WORD_SIZE, <u32>intToInt64(word));
  }
  return code;
}

/** Make a Pattern from the code that `re` compiles. */
@method("compile")
@keywords
function compilePattern(
  pattern: Value,
  flags: i32,
  code: PyList,
  groups: Index,
  groupindex: PyDict,
  indexgroup: PyTuple,
): PyPattern | null {
  using words = packWords(code);
  if (!words) return null;
  if (pattern != None) {
    using source = acquireSubject(pattern);
    if (!source) return null;
  }
  using compiled = newInstance<PyPattern>(patternType);
  const program = compiled ? translateRegex(words, groups) : null;
  if (!compiled || !program) return null;
  compiled.program = program;
  compiled.pattern = retain(pattern);
  compiled.flags = flags;
  compiled.groupCount = <i32>groups;
  compiled.code = retain(words!);
  compiled.groupsByName = retain(groupindex);
  compiled.groupNames = retain(indexgroup);
  return compiled;
}

/** Make a template from a list of texts with group numbers between them. */
@method
function template(_pattern: Value, items: PyList): PyRegexTemplate | null {
  return newRegexTemplate(items);
}

/** The size in bytes of a word of code. */
@method
function getcodesize(): i32 {
  return WORD_SIZE;
}

/** Whether a code point is a letter of ASCII. */
@method
function asciiIscased(character: i32): bool {
  return <u32>(character | 32) - char("a") < 26;
}

/** Whether a code point has another case. */
@method
function unicodeIscased(character: i32): bool {
  const point = <u32>character;
  if (point > MAX_CODE_POINT) return false;
  return mapCharacterCase(point, Casing.Lower) != point || mapCharacterCase(point, Casing.Upper) != point;
}

/** A code point in lower case, if it is a letter of ASCII. */
@method
function asciiTolower(character: i32): i32 {
  return foldForRegex(character, false);
}

/** A code point in lower case. */
@method
function unicodeTolower(character: i32): i32 {
  return foldForRegex(character, true);
}
