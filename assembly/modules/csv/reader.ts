// Splitting lines into fields. A record can span lines, so the place in it is kept between them.

import { spendFuel } from "../../eval/fuel";
import { free } from "../../heap/allocator";
import { Own, Owned, release, retain, Value } from "../../heap/references";
import { CsvQuoting, isCsvLineBreak, PyCsvDialect } from "./dialect";
import { csvDialectFrom, csvModule, csvState } from "./module";
import { call } from "../../object/calls";
import { wait } from "../../object/continuation";
import { char, Deferred, defineType, dispose, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { iterate, startNextFromSlot } from "../../object/iteration";
import { allocateBytes, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { ABSENT, cast, Keywords, None, PyObject, typeName, Vector } from "../../object/value";
import { floatType } from "../../types/float/float";
import { listAppendOwned, newList, PyList } from "../../types/list/list";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { characterString, isStr, PyStr, substringInline } from "../../types/str/string";
import { isBetween } from "../../types/text/split";

const enum Place {
  RecordStart,
  FieldStart,
  Plain,
  EscapeInPlain,
  /** An escaped line break has been read, so the end of this line does not end the record. */
  AfterEscapedBreak,
  Quoted,
  EscapeInQuoted,
  AfterQuote,
  LineBreak,
}

/** Follows the last character of each line. */
const END_OF_LINE: u32 = 0xfffffffe;

@unmanaged
export class PyCsvReader extends PyObject {
  lines: Owned;
  @member
  dialect: Own<PyCsvDialect>;
  @member("line_num")
  lineNumber: i64;
  /** False once a record is complete, by which a call can tell that its source of lines made another. */
  isInRecord: bool;
}

/** An iterator over records, each a list of fields. */
export const csvReaderType = defineType<PyCsvReader>("_csv.reader");

/** A record that is being read. */
@unmanaged
class Record {
  dialect: PyCsvDialect;
  fields: PyList;
  /** Null until a field has to be put together from pieces. */
  field: StringBuilder | null;
  place: Place;
  isQuoted: bool;

  dispose(): void {
    release(this.fields);
    dispose(this.field);
    free(changetype<usize>(this));
  }
}

function newRecord(dialect: PyCsvDialect): Record | null {
  using fields = newList(8);
  const record = changetype<Record | null>(fields ? allocateBytes(offsetof<Record>()) : 0);
  if (!record) return null;
  record.dialect = dialect;
  record.fields = retain(fields!);
  record.field = null;
  record.place = Place.RecordStart;
  record.isQuoted = false;
  return record;
}

function checkFieldSize(size: i32): Status {
  if (<i64>size <= csvState.fieldLimit || !size) return true;
  return raise(csvState.error, `field larger than field limit (${csvState.fieldLimit})`);
}

function addCharacter(record: Record, character: u32, next: Place): Status {
  if (!record.field) record.field = newBuilder();
  const field = changetype<StringBuilder>(record.field).addCharacter(character == END_OF_LINE ? char("\n") : character);
  record.place = next;
  return field.text != null && checkFieldSize(field.length);
}

/** Adds a field, which it consumes, and moves past the character that ended it. */
function addField(record: Record, field: PyStr | null, ending: u32): Status {
  using text = field;
  if (!text) return false;
  const quoting = record.isQuoted ? CsvQuoting.All : record.dialect.quoting;
  record.isQuoted = false;
  record.place =
    ending == END_OF_LINE ? Place.RecordStart : isCsvLineBreak(ending) ? Place.LineBreak : Place.FieldStart;
  const isNull = !text.length && quoting >= CsvQuoting.Strings;
  const isNumber = text.length != 0 && (quoting == CsvQuoting.NonNumeric || quoting == CsvQuoting.Strings);
  const value = isNull ? None : isNumber ? call(floatType.value, text.value) : retain(text.value);
  return value != 0 && listAppendOwned(record.fields, value);
}

function endField(record: Record, ending: u32): Status {
  const field = record.field;
  record.field = null;
  return addField(record, field ? field.finish() : "", ending);
}

@inline
function endsField(dialect: PyCsvDialect, character: u32): bool {
  return character == dialect.delimiter || isCsvLineBreak(character) || character == END_OF_LINE;
}

function moveTo(record: Record, place: Place): Status {
  record.place = place;
  return true;
}

function readCharacter(record: Record, character: u32): Status {
  const dialect = record.dialect;
  const place = record.place;
  const isQuote = character == dialect.quote && dialect.quoting != CsvQuoting.Never;
  const isEnd = character == END_OF_LINE;
  if (place == Place.LineBreak || (place == Place.RecordStart && (isEnd || isCsvLineBreak(character)))) {
    if (isEnd || isCsvLineBreak(character)) return moveTo(record, isEnd ? Place.RecordStart : Place.LineBreak);
    const advice = "do you need to open the file with newline=''?";
    return raise(csvState.error, `new-line character seen in unquoted field - ${advice}`);
  }
  if (place == Place.EscapeInQuoted) return addCharacter(record, character, Place.Quoted);
  if (place == Place.EscapeInPlain) {
    return addCharacter(record, character, isCsvLineBreak(character) ? Place.AfterEscapedBreak : Place.Plain);
  }
  if (isEnd && (place == Place.Quoted || place == Place.AfterEscapedBreak)) return true;
  if (place == Place.Quoted) {
    if (character == dialect.escape) return moveTo(record, Place.EscapeInQuoted);
    if (isQuote) return moveTo(record, dialect.doublesQuotes ? Place.AfterQuote : Place.Plain);
    return addCharacter(record, character, Place.Quoted);
  }
  if (place <= Place.FieldStart) {
    record.isQuoted = isQuote;
    if (isQuote) return moveTo(record, Place.Quoted);
    if (character == char(" ") && dialect.skipsSpaces) return moveTo(record, Place.FieldStart);
  }
  if (endsField(dialect, character)) return endField(record, character);
  if (place == Place.AfterQuote) {
    if (isQuote || !dialect.isStrict) return addCharacter(record, character, isQuote ? Place.Quoted : Place.Plain);
    using delimiter = characterString(dialect.delimiter);
    using quote = characterString(dialect.quote);
    if (!delimiter || !quote) return false;
    return raise(csvState.error, `'${delimiter}' expected after '${quote}'`);
  }
  if (character == dialect.escape) return moveTo(record, Place.EscapeInPlain);
  return addCharacter(record, character, place == Place.AfterEscapedBreak ? place : Place.Plain);
}

@inline
function characterAt(line: PyStr, index: i32): u32 {
  return index < line.length ? line.at(index) : END_OF_LINE;
}

/** The first position from `start` that has either of two characters, or if need be a line break. */
@inline
function endOfRun(line: PyStr, start: i32, stop: u32, escape: u32, endsAtBreak: bool): i32 {
  const length = line.length;
  let end = start;
  // The vectors only skip ahead, so a character that is too wide for them may stop them wrongly.
  for (const limit = line.data + length; !line.shift && end < length; end += 16) {
    const from = min(line.data + end, limit - 16);
    const block = v128.load(from);
    const marks = v128.or(i8x16.eq(block, i8x16.splat(<i8>stop)), i8x16.eq(block, i8x16.splat(<i8>escape)));
    const bits = i8x16.bitmask(v128.or(marks, isBetween(block, 10, 13))) >> (<i32>(line.data + end - from));
    if (!bits) continue;
    end += ctz(bits);
    break;
  }
  for (; end < length; end++) {
    const character = line.at(end);
    if (character == stop || character == escape || (endsAtBreak && isCsvLineBreak(character))) return end;
  }
  return length;
}

/** Inside quotes, adds what comes before the next character that matters. Gives the position of that. */
function readQuotedRun(record: Record, line: PyStr, start: i32): i32 {
  const end = endOfRun(line, start, record.dialect.quote, record.dialect.escape, false);
  if (end == start) return end;
  if (!record.field) record.field = newBuilder();
  const field = changetype<StringBuilder>(record.field).addSlice(line, start, end);
  return field.text && checkFieldSize(field.length) ? end : -1;
}

/** Takes a field that is one run of the line, bare or in quotes, in one piece. Gives where it ended, or -1 to decline. */
function readSimpleField(record: Record, line: PyStr, index: i32): i32 {
  const dialect = record.dialect;
  const first = characterAt(line, index);
  if (endsField(dialect, first) || (first == char(" ") && dialect.skipsSpaces)) return -1;
  const isQuoted = first == dialect.quote && dialect.quoting != CsvQuoting.Never;
  const stop = isQuoted ? dialect.quote : dialect.delimiter;
  const start = index + <i32>isQuoted;
  const end = endOfRun(line, start, stop, dialect.escape, !isQuoted);
  if (end < line.length && line.at(end) == dialect.escape) return -1;
  const ending = characterAt(line, end + <i32>isQuoted);
  if (isQuoted && (end == line.length || !endsField(dialect, ending))) return -1;
  record.isQuoted = isQuoted;
  if (checkFieldSize(end - start)) addField(record, substringInline(line, start, end), ending);
  return end + <i32>isQuoted;
}

function readLine(record: Record, line: PyStr): Status {
  for (let index = 0; index <= line.length; index++) {
    if (record.place == Place.Quoted && (index = readQuotedRun(record, line, index)) < 0) return false;
    const end = record.place <= Place.FieldStart ? readSimpleField(record, line, index) : -1;
    if (end >= 0) index = end;
    else readCharacter(record, characterAt(line, index));
    if (errorOccurred()) return false;
  }
  return spendFuel(line.length >> 4);
}

@slot(Slot.Next)
function next(self: PyCsvReader): Deferred {
  using record = newRecord(self.dialect);
  if (!record) return 0;
  self.isInRecord = true;
  do {
    using line = wait(startNextFromSlot(self.lines));
    if (!line) return 0;
    if (line == ABSENT) {
      if (!record.field && record.place != Place.Quoted) return ABSENT;
      if (self.dialect.isStrict) return raise(csvState.error, "unexpected end of data");
      if (!endField(record, END_OF_LINE)) return 0;
    } else if (isStr(line)) {
      if (!self.isInRecord) return raise(csvState.error, "iterator has already advanced the reader");
      self.lineNumber++;
      if (!readLine(record, cast<PyStr>(line))) return 0;
    } else {
      const advice = "the file should be opened in text mode";
      return raise(csvState.error, `iterator should return strings, not ${typeName(line)} (${advice})`);
    }
  } while (record.place != Place.RecordStart);
  self.isInRecord = false;
  return retain(record.fields.value);
}

/** Return an iterator over the records in an iterable of lines. A dialect, and changes to it, may follow. */
@method(csvModule)
@signature("iterable, /, dialect='excel', **fmtparams")
function reader(args: Vector, count: i32, keywords: Keywords): PyCsvReader | null {
  using dialect = csvDialectFrom("reader", args, count, keywords);
  using lines: Value = dialect ? iterate(args[0]) : 0;
  const made = lines ? newInstance<PyCsvReader>(csvReaderType) : null;
  if (!made) return null;
  made.lines = retain(lines);
  made.dialect = retain(dialect!);
  return made;
}
