import { spendFuel } from "../../eval/fuel";
import { Own, Owned, retain, Value } from "../../heap/references";
import { CsvQuoting, isCsvLineBreak, NO_CSV_CHARACTER, PyCsvDialect } from "./dialect";
import { csvDialectFrom, csvModule, csvState } from "./module";
import { getOptionalAttribute, succeeded } from "../../object/attributes";
import { isCallable, startCall } from "../../object/calls";
import { wait } from "../../object/continuation";
import { char, Deferred, defineType, Status } from "../../object/declarations";
import { errorMatches, raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { newInstance } from "../../object/memory";
import { startStr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { isInstance } from "../../object/type";
import { ABSENT, cast, Keywords, None, PyObject, typeName, typeOf, Vector } from "../../object/value";
import { complexType } from "../../types/complex/complex";
import { TypeError } from "../../types/exceptions/hierarchy";
import { startNextInline } from "../../types/sequences/stepping";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { equalStrings, isStr, PyStr } from "../../types/str/string";
import { isBetween } from "../../types/text/split";

@unmanaged
export class PyCsvWriter extends PyObject {
  write: Owned;
  @member
  dialect: Own<PyCsvDialect>;
}

/** Writes records to a stream. */
export const csvWriterType = defineType<PyCsvWriter>("_csv.writer");

function alwaysQuotes(dialect: PyCsvDialect, value: Value): bool {
  const quoting = dialect.quoting;
  if (quoting == CsvQuoting.Strings) return isStr(value);
  if (quoting == CsvQuoting.NotNull) return value != None;
  if (quoting != CsvQuoting.NonNumeric) return quoting == CsvQuoting.All;
  const type = typeOf(value);
  return (
    !(type.slot(Slot.ToIndex) | type.slot(Slot.ToInt) | type.slot(Slot.ToFloat)) && !isInstance(value, complexType)
  );
}

@inline
function isSpecial(dialect: PyCsvDialect, character: u32): bool {
  if (character == dialect.delimiter || character == dialect.quote || character == dialect.escape) return true;
  return isCsvLineBreak(character) || (dialect.terminator != "\r\n" && dialect.isInTerminator(character));
}

/** Whether a special character is written after the escape character. Otherwise quotes protect it. */
function needsEscape(dialect: PyCsvDialect, character: u32): bool {
  if (dialect.quoting == CsvQuoting.Never || character == dialect.escape) return true;
  return character == dialect.quote && !dialect.doublesQuotes;
}

/** Whether an empty field can be written as a pair of quotes, and be read back the same. */
function canQuoteEmpty(dialect: PyCsvDialect, isNull: bool): bool {
  return dialect.quoting != CsvQuoting.Never && !(isNull && dialect.quoting >= CsvQuoting.Strings);
}

/** Skips leading blocks of a narrow string that have no special character. */
@inline
function skipOrdinary(dialect: PyCsvDialect, text: PyStr): i32 {
  if (text.shift || (dialect.terminator != "\r\n" && !equalStrings(dialect.terminator, "\n"))) return 0;
  for (let index = 0; index < text.length; index += 16) {
    const from = min(index, text.length - 16);
    const block = v128.load(text.data + from);
    const marks = v128.or(
      i8x16.eq(block, i8x16.splat(<i8>dialect.delimiter)),
      i8x16.eq(block, i8x16.splat(<i8>dialect.quote)),
    );
    const others = v128.or(i8x16.eq(block, i8x16.splat(<i8>dialect.escape)), isBetween(block, 10, 13));
    if (i8x16.bitmask(v128.or(marks, others)) >> (index - from)) return index;
  }
  return text.length;
}

function addField(line: StringBuilder, dialect: PyCsvDialect, value: Value, text: PyStr): Status {
  let isQuoted = alwaysQuotes(dialect, value);
  if (!text.length && dialect.delimiter == char(" ") && dialect.skipsSpaces) {
    if (!canQuoteEmpty(dialect, value == None)) {
      return raise(csvState.error, "empty field must be quoted if delimiter is a space and skipinitialspace is true");
    }
    isQuoted = true;
  }
  let isPlain = true;
  for (let index = skipOrdinary(dialect, text); index < text.length; index++) {
    const character = text.at(index);
    if (!isSpecial(dialect, character)) continue;
    isPlain = false;
    if (!needsEscape(dialect, character)) isQuoted = true;
    else if (dialect.escape == NO_CSV_CHARACTER) return raise(csvState.error, "need to escape, but no escapechar set");
  }
  if (isQuoted) line.addCharacter(dialect.quote);
  if (isPlain) line.add(text);
  for (let index = 0; !isPlain && index < text.length; index++) {
    const character = text.at(index);
    if (isSpecial(dialect, character) && needsEscape(dialect, character)) line.addCharacter(dialect.escape);
    else if (character == dialect.quote) line.addCharacter(character);
    line.addCharacter(character);
  }
  if (isQuoted) line.addCharacter(dialect.quote);
  return line.text != null && spendFuel(text.length >> 4);
}

/** Write one record, and return what the stream's `write` does. */
@method
function writerow(self: PyCsvWriter, row: Value): Deferred {
  const dialect: PyCsvDialect = self.dialect;
  using fields = wait(startIterate(row));
  if (!fields) return errorMatches(TypeError) ? raise(csvState.error, `iterable expected, not ${typeName(row)}`) : 0;
  using line = newBuilder();
  let isFirst = true;
  let isNull = false;
  while (true) {
    using value = wait(startNextInline(fields));
    if (value == ABSENT) break;
    using text = wait(!value || isStr(value) ? retain(value) : value == None ? "".value : startStr(value));
    if (!isFirst && text) line.addCharacter(dialect.delimiter);
    if (!text || !addField(line, dialect, value, cast<PyStr>(text))) return 0;
    isFirst = false;
    isNull = value == None;
  }
  if (!isFirst && !line.length) {
    if (!canQuoteEmpty(dialect, isNull)) return raise(csvState.error, "single empty field record must be quoted");
    line.addRepeated(dialect.quote, 2);
  }
  using record: PyStr | null = line.add(dialect.terminator).take();
  return record ? startCall(self.write, record.value) : 0;
}

/** Write each record of an iterable. */
@method
function writerows(self: PyCsvWriter, rows: Value): Deferred {
  using iterator = wait(startIterate(rows));
  while (iterator) {
    using row = wait(startNext(iterator));
    if (!row || row == ABSENT) return row ? None : 0;
    const result = wait(writerow(self, row));
    if (!succeeded(result)) return 0;
  }
  return 0;
}

/** Return a writer of records to a stream. A dialect, and changes to it, may follow. */
@method(csvModule)
@signature("fileobj, /, dialect='excel', **fmtparams")
function writer(args: Vector, count: i32, keywords: Keywords): PyCsvWriter | null {
  using dialect = csvDialectFrom("writer", args, count, keywords);
  using write: Value = dialect ? getOptionalAttribute(args[0], "write") : 0;
  if (!write) return null;
  if (write == ABSENT || !isCallable(write)) return raise(TypeError, 'argument 1 must have a "write" method');
  const made = newInstance<PyCsvWriter>(csvWriterType);
  if (!made) return null;
  made.write = retain(write);
  made.dialect = retain(dialect!);
  return made;
}
