import { decodeUtf8 } from "../../codecs/utf8";
import { Own, Owned, retain, Value } from "../../heap/references";
import { getAttribute } from "../../object/attributes";
import { toDouble } from "../../object/conversions";
import { char, defineModule, defineType, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { boolValue, cast, MISSING, None, PyObject, tagInt, typeName, untagInt } from "../../object/value";
import { callHost } from "../../system/host";
import { acquireBytes } from "../../types/bytes/buffer";
import { PyBytes } from "../../types/bytes/bytes";
import { KeyError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newFloat } from "../../types/float/float";
import { itemsOf } from "../../types/list/list";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { equalStrings, exactString, isStr, PyStr } from "../../types/str/string";
import { PyTuple } from "../../types/tuple/tuple";

/** The properties and names of characters, from the Unicode Character Database. */
export const unicodeDataModule = defineModule("unicodedata");

//  0 refcount | 4 type | 8 unidataVersion | 16 runs | 20 records | 24 normalization | 28 isOld
@unmanaged
export class PyCharacterDatabase extends PyObject {
  @member
  unidataVersion: Owned;
  /** PropertyTable in host/builtins/unicode-database.ts. Null until it is needed. */
  runs: Own<PyTuple | null>;
  records: Own<PyTuple | null>;
  /** Null until it is needed. */
  normalization: Own<PyBytes | null>;
  isOld: bool;
}

/** One version of the Unicode Character Database. */
export const characterDatabaseType = defineType<PyCharacterDatabase>("unicodedata.UCD");

const enum Property {
  Category,
  Direction,
  Combining,
  Width,
  Mirrored,
  Decimal,
  Digit,
  Numeric,
}

const RECORD_BITS: i64 = 11;
const MAX_NAME_LENGTH = 256;

function loadProperties(self: PyCharacterDatabase): Status {
  if (self.runs) return true;
  using table = callHost("characterProperties", boolValue(self.isOld));
  if (!table) return false;
  self.runs = retain(cast<PyTuple>(itemsOf(table)[0]));
  self.records = retain(cast<PyTuple>(itemsOf(table)[1]));
  return true;
}

/** Borrowed. The properties must be loaded. */
function propertyAt(self: PyCharacterDatabase, code: u32, property: Property): Value {
  const runs = changetype<PyTuple>(self.runs);
  let low = 0;
  for (let high = runs.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    if (untagInt(runs.items[middle]) >> RECORD_BITS <= <i64>code) low = middle;
    else high = middle;
  }
  const position = <i32>(untagInt(runs.items[low]) & ((1 << RECORD_BITS) - 1));
  return cast<PyTuple>(changetype<PyTuple>(self.records).items[position]).items[property];
}

function isAssigned(self: PyCharacterDatabase, code: u32): bool {
  return !equalStrings(cast<PyStr>(propertyAt(self, code, Property.Category)), "Cn");
}

/** Loads the properties too. `label` names the argument in messages. */
function codeOf(self: PyCharacterDatabase, character: Value, caller: PyStr, label: PyStr = "argument"): i32 {
  const wanted = "must be a unicode character, not";
  if (!isStr(character)) return raise(TypeError, `${caller}() ${label} ${wanted} ${typeName(character)}`);
  const text = cast<PyStr>(character);
  if (text.length != 1) return raise(TypeError, `${caller}(): ${label} ${wanted} a string of length ${text.length}`);
  return loadProperties(self) ? <i32>text.at(0) : -1;
}

function propertyOf(self: PyCharacterDatabase, character: Value, property: Property, caller: PyStr): Value {
  const code = codeOf(self, character, caller, property >= Property.Decimal ? "argument 1" : "argument");
  return code < 0 ? 0 : propertyAt(self, code, property);
}

/** Passes a result on, unless it is None. */
function orFallback(result: Owned, fallback: Value, complaint: PyStr): Owned {
  if (result != None) return result;
  return fallback ? retain(fallback) : raise(ValueError, complaint);
}

/** A character's general category, such as "Lu". */
@method
function category(self: PyCharacterDatabase, chr: Value): Value {
  return propertyOf(self, chr, Property.Category, "category");
}

/** A character's bidirectional class, or "". */
@method
function bidirectional(self: PyCharacterDatabase, chr: Value): Value {
  return propertyOf(self, chr, Property.Direction, "bidirectional");
}

/** A character's canonical combining class, or 0. */
@method
function combining(self: PyCharacterDatabase, chr: Value): Value {
  return propertyOf(self, chr, Property.Combining, "combining");
}

/** A character's width in East Asian text, such as "W". */
@method
function eastAsianWidth(self: PyCharacterDatabase, chr: Value): Value {
  return propertyOf(self, chr, Property.Width, "east_asian_width");
}

/** 1 if the character is mirrored in right-to-left text, and otherwise 0. */
@method
function mirrored(self: PyCharacterDatabase, chr: Value): Value {
  return propertyOf(self, chr, Property.Mirrored, "mirrored");
}

/** A decimal digit's value. For any other character, give `default` or raise ValueError. */
@method
function decimal(self: PyCharacterDatabase, chr: Value, default_: Value = MISSING): Owned {
  return orFallback(propertyOf(self, chr, Property.Decimal, "decimal"), default_, "not a decimal");
}

/** A digit's value. For any other character, give `default` or raise ValueError. */
@method
function digit(self: PyCharacterDatabase, chr: Value, default_: Value = MISSING): Owned {
  return orFallback(propertyOf(self, chr, Property.Digit, "digit"), default_, "not a digit");
}

/** A numeral's value as a float. For any other character, give `default` or raise ValueError. */
@method
function numeric(self: PyCharacterDatabase, chr: Value, default_: Value = MISSING): Owned {
  const number = propertyOf(self, chr, Property.Numeric, "numeric");
  return number && number != None
    ? newFloat(toDouble(number))
    : orFallback(number, default_, "not a numeric character");
}

/** A character's name. If it has none, give `default` or raise ValueError. */
@method("name")
function nameOf(self: PyCharacterDatabase, chr: Value, default_: Value = MISSING): Owned {
  const code = codeOf(self, chr, "name", "argument 1");
  if (code < 0) return 0;
  return orFallback(isAssigned(self, code) ? callHost("characterName", tagInt(code)) : None, default_, "no such name");
}

/** What a character decomposes to, as code points in hexadecimal, or "". */
@method
function decomposition(self: PyCharacterDatabase, chr: Value): Owned {
  const code = codeOf(self, chr, "decomposition");
  if (code < 0) return 0;
  return isAssigned(self, code) ? callHost("characterDecomposition", tagInt(code)) : "".value;
}

function textOfBytes(value: Value): PyStr | null {
  using view = acquireBytes(value);
  return view ? decodeUtf8(view.data, view.length, "replace") : null;
}

/** The character or sequence with this name. Raise KeyError if there is none. */
@method
function lookup(self: PyCharacterDatabase, name: Value): Owned {
  using text = isStr(name) ? exactString(cast<PyStr>(name)) : textOfBytes(name);
  if (!text) return 0;
  if (text.length > MAX_NAME_LENGTH) return raise(KeyError, "name too long");
  using found = callHost("lookupCharacter", text.value);
  if (!found) return 0;
  // Unicode 3.2 had no named sequences.
  if (found != None && (!self.isOld || cast<PyStr>(found).length == 1)) return found;
  return raise(KeyError, `undefined character name '${text}'`);
}

function newDatabase(version: PyStr, isOld: bool): Owned {
  const database = newInstance<PyCharacterDatabase>(characterDatabaseType);
  if (!database) return 0;
  database.unidataVersion = retain(version.value);
  database.isOld = isOld;
  return database.value;
}

/** The module's functions are the methods of the current version. */
@moduleSetup
function setUp(module: PyModule): Status {
  using current = newDatabase("16.0.0", false);
  const members = characterDatabaseType.dict;
  for (let index = 0; current && index < members.used; index++) {
    const name = cast<PyStr>(members.entry(index).key);
    if (name.at(0) != char("_") && !addToModule(module, name, getAttribute(current, name))) return false;
  }
  return (
    current != 0 &&
    addTypeToModule(module, characterDatabaseType) &&
    addToModule(module, "ucd_3_2_0", newDatabase("3.2.0", true))
  );
}
