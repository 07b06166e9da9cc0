import { Own, Owned, retain, Value } from "../../heap/references";
import { findCsvDialect } from "./module";
import { getAttribute } from "../../object/attributes";
import { toBool, toInt32 } from "../../object/conversions";
import { char, defineType, Raised, showType, Status } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import { cast, MISSING, None, PyObject, typeOf, valueOf, Vector } from "../../object/value";
import { Exception, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { intType } from "../../types/int/int";
import { characterString, isStr, PyStr } from "../../types/str/string";

export const enum CsvQuoting {
  Minimal,
  All,
  NonNumeric,
  Never,
  Strings,
  NotNull,
}

/** In place of a character that a dialect does without. */
export const NO_CSV_CHARACTER: u32 = 0xffffffff;

@unmanaged
export class PyCsvDialect extends PyObject {
  @member("lineterminator")
  terminator: Own<PyStr>;
  delimiter: u32;
  quote: u32;
  escape: u32;
  @member
  quoting: i32;
  @member("doublequote")
  doublesQuotes: bool;
  @member("skipinitialspace")
  skipsSpaces: bool;
  @member("strict")
  isStrict: bool;

  isInTerminator(character: u32): bool {
    for (let index = 0; index < this.terminator.length; index++)
      if (this.terminator.at(index) == character) return true;
    return false;
  }
}

/** The conventions of one kind of delimited text. */
export const csvDialectType = defineType<PyCsvDialect>("_csv.Dialect", TypeFlag.Base);

@inline
export function isCsvLineBreak(character: u32): bool {
  return character == char("\n") || character == char("\r");
}

/** The argument, or else the attribute of the dialect to start from, or else 0. */
function setting(given: Value, model: Value, name: PyStr): Owned {
  if (given || !model || errorOccurred()) return retain(given);
  const value = getAttribute(model, name);
  if (!value) swallowError(Exception);
  return value;
}

function flagSetting(given: Value, model: Value, name: PyStr, otherwise: bool): bool {
  using value = setting(given, model, name);
  return value && !errorOccurred() ? toBool(value) : otherwise;
}

function characterSetting(given: Value, model: Value, name: PyStr, otherwise: u32): u32 {
  using value = setting(given, model, name);
  if (!value || errorOccurred()) return otherwise;
  const isOptional = name != "delimiter";
  if (value == None && isOptional) return NO_CSV_CHARACTER;
  const expected = isOptional ? "a unicode character or None" : "a unicode character";
  if (!isStr(value)) return raise(TypeError, `"${name}" must be ${expected}, not ${showType(value)}`);
  const text = cast<PyStr>(value);
  if (text.length != 1) return raise(TypeError, `"${name}" must be ${expected}, not a string of length ${text.length}`);
  return text.at(0);
}

function checkCharacter(self: PyCsvDialect, character: u32, name: PyStr, allowsSpace: bool): Status {
  if (isCsvLineBreak(character) || (character == char(" ") && !allowsSpace))
    return raise(ValueError, `bad ${name} value`);
  if (self.isInTerminator(character)) return raise(ValueError, `bad ${name} or lineterminator value`);
  return true;
}

function checkDistinct(one: u32, other: u32, names: PyStr): Status {
  if (one == other && one != NO_CSV_CHARACTER) return raise(ValueError, `bad ${names} value`);
  return true;
}

function checkDialect(self: PyCsvDialect): Status {
  if (<u32>self.quoting > <u32>CsvQuoting.NotNull) return raise(TypeError, 'bad "quoting" value');
  if (self.quote == NO_CSV_CHARACTER && self.quoting != CsvQuoting.Never) {
    return raise(TypeError, "quotechar must be set if quoting enabled");
  }
  return (
    checkCharacter(self, self.delimiter, "delimiter", true) &&
    checkCharacter(self, self.escape, "escapechar", !self.skipsSpaces) &&
    checkCharacter(self, self.quote, "quotechar", !self.skipsSpaces) &&
    checkDistinct(self.delimiter, self.escape, "delimiter or escapechar") &&
    checkDistinct(self.delimiter, self.quote, "delimiter or quotechar") &&
    checkDistinct(self.escape, self.quote, "escapechar or quotechar")
  );
}

@slot(Slot.Construct, csvDialectType)
@keywords
function construct(
  type: PyType,
  dialect: Value = MISSING,
  delimiter: Value = MISSING,
  doublequote: Value = MISSING,
  escapechar: Value = MISSING,
  lineterminator: Value = MISSING,
  quotechar: Value = MISSING,
  quoting: Value = MISSING,
  skipinitialspace: Value = MISSING,
  strict: Value = MISSING,
): Owned {
  using model: Value = dialect && isStr(dialect) ? findCsvDialect(dialect) : retain(dialect);
  if (dialect && !model) return 0;
  const changes =
    delimiter | doublequote | escapechar | lineterminator | quotechar | quoting | skipinitialspace | strict;
  if (model && !changes && isInstance(model, csvDialectType)) return model;
  using made = newInstance<PyCsvDialect>(type);
  if (!made) return 0;
  made.delimiter = characterSetting(delimiter, model, "delimiter", char(","));
  made.doublesQuotes = flagSetting(doublequote, model, "doublequote", true);
  made.escape = characterSetting(escapechar, model, "escapechar", NO_CSV_CHARACTER);
  made.quote = characterSetting(quotechar, model, "quotechar", char('"'));
  made.skipsSpaces = flagSetting(skipinitialspace, model, "skipinitialspace", false);
  made.isStrict = flagSetting(strict, model, "strict", false);
  using terminator = setting(lineterminator, model, "lineterminator");
  using style = setting(quoting, model, "quoting");
  made.terminator = retain(terminator && isStr(terminator) ? cast<PyStr>(terminator) : "\r\n");
  if (errorOccurred()) return 0;
  if (terminator && !isStr(terminator)) {
    return raise(TypeError, `"lineterminator" must be a string, not ${showType(terminator)}`);
  }
  if (style && typeOf(style) != intType) return raise(TypeError, '"quoting" must be an integer');
  made.quoting = style ? toInt32(style) : made.quote == NO_CSV_CHARACTER ? CsvQuoting.Never : CsvQuoting.Minimal;
  if (errorOccurred() || !checkDialect(made)) return 0;
  return made.value;
}

function characterOrNone(character: u32): Owned {
  return character == NO_CSV_CHARACTER ? None : valueOf(characterString(character));
}

@getter("delimiter")
function getDelimiter(self: PyCsvDialect): Owned {
  return characterOrNone(self.delimiter);
}

@getter("quotechar")
function getQuote(self: PyCsvDialect): Owned {
  return characterOrNone(self.quote);
}

@getter("escapechar")
function getEscape(self: PyCsvDialect): Owned {
  return characterOrNone(self.escape);
}

@method("__reduce__", "__reduce_ex__")
function refusePickling(self: PyCsvDialect, args: Vector, _count: i32): Raised {
  return raise(TypeError, `cannot pickle '${self.type.name}' instances`);
}
