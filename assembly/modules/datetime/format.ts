// Dates and times as text.

import { spendFuel } from "../../eval/fuel";
import { Value } from "../../heap/references";
import { checkShiftedOrdinal } from "./arithmetic";
import { DAY_SECONDS, daysIn, EPOCH_ORDINAL, isoYearOf, ordinalOf, SECOND_MICROSECONDS, weekdayOf } from "./calendar";
import {
  dateTimeType,
  dateType,
  hourOf,
  isDateTime,
  isPlainDate,
  isTimeOfDay,
  minuteOf,
  PyDate,
  PyDateTime,
  secondOf,
  timeOfDayType,
} from "./moment";
import { NO_OFFSET, Offset, OFFSET_FAILED, offsetOfMoment, startZoneName } from "./zone";
import { structTimeAt, structTimeType } from "../time/dates";
import { startCallImported, startCallMethod } from "../../object/calls";
import { settle } from "../../object/continuation";
import { char, Deferred } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { startStr } from "../../object/protocols";
import { Slot } from "../../object/slots";
import { cast, None, tagInt } from "../../object/value";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { equalStrings, PyStr, substring } from "../../types/str/string";
import { setStructField } from "../../types/struct-sequence";
import { findCharacter } from "../../types/text/search";
import { PyTuple } from "../../types/tuple/tuple";

/** Adds a separator, unless it is 0, and then the last `width` digits of a number. */
export function addDateField(builder: StringBuilder, separator: u32, number: u32, width: i32): void {
  const text = builder.reserve(width + 1, separator);
  if (!text) return;
  const start = text.length + <i32>(separator != 0);
  text.put(text.length, separator);
  for (let index = width - 1, rest = number; index >= 0; index--) {
    text.put(start + index, char("0") + (rest % 10));
    rest /= 10;
  }
  text.length = start + width;
}

const enum Precision {
  Hours,
  Minutes,
  Seconds,
  Milliseconds,
  Microseconds,
}

function addClock(text: StringBuilder, seconds: u32, microsecond: u32, precision: Precision, separator: u32): void {
  addDateField(text, 0, seconds / 3600, 2);
  if (precision >= Precision.Minutes) addDateField(text, separator, (seconds / 60) % 60, 2);
  if (precision >= Precision.Seconds) addDateField(text, separator, seconds % 60, 2);
  if (precision == Precision.Milliseconds) addDateField(text, char("."), microsecond / 1000, 3);
  if (precision == Precision.Microseconds) addDateField(text, char("."), microsecond, 6);
}

export function addZoneOffset(text: StringBuilder, offset: Offset, separator: u32): StringBuilder {
  if (offset == NO_OFFSET) return text;
  if (offset == OFFSET_FAILED) return text.fail();
  const seconds = <u32>(abs(offset) / SECOND_MICROSECONDS);
  const microsecond = <u32>(abs(offset) - <i64>seconds * SECOND_MICROSECONDS);
  const precision = microsecond ? Precision.Microseconds : seconds % 60 ? Precision.Seconds : Precision.Minutes;
  addClock(text.addCharacter(offset < 0 ? char("-") : char("+")), seconds, microsecond, precision, separator);
  return text;
}

function addDate(text: StringBuilder, self: PyDate): StringBuilder {
  addDateField(text, 0, self.year, 4);
  addDateField(text, char("-"), self.month, 2);
  addDateField(text, char("-"), self.day, 2);
  return text;
}

function precisionNamed(name: PyStr, microsecond: i32): Precision {
  if (equalStrings(name, "auto")) return microsecond ? Precision.Microseconds : Precision.Seconds;
  if (equalStrings(name, "seconds")) return Precision.Seconds;
  if (equalStrings(name, "minutes")) return Precision.Minutes;
  if (equalStrings(name, "hours")) return Precision.Hours;
  if (equalStrings(name, "milliseconds")) return Precision.Milliseconds;
  return equalStrings(name, "microseconds") ? Precision.Microseconds : -1;
}

function finishWithTime(builder: StringBuilder, self: PyDateTime, timespec: PyStr): PyStr | null {
  using text = builder;
  const precision = precisionNamed(timespec, self.microsecond);
  if (precision < 0) return raise(ValueError, "Unknown timespec value");
  addClock(text, self.seconds, self.microsecond, precision, char(":"));
  return errorOccurred() ? null : addZoneOffset(text, offsetOfMoment(self), char(":")).take();
}

/** Return the date as YYYY-MM-DD. */
@method("isoformat")
function formatDate(self: PyDate): PyStr | null {
  return addDate(newBuilder(), self).finish();
}

/** Return the time in the form of ISO 8601, down to the unit that `timespec` names. */
@method("isoformat", timeOfDayType)
@keywords
function formatTime(self: PyDateTime, timespec: PyStr = "auto"): PyStr | null {
  return finishWithTime(newBuilder(), self, timespec);
}

/** Return the date, `sep` and the time in the form of ISO 8601, down to the unit that `timespec` names. */
@method("isoformat")
@keywords
function formatDateTime(self: PyDateTime, sep: PyStr = "T", timespec: PyStr = "auto"): PyStr | null {
  if (sep.length != 1) {
    return raise(TypeError, `isoformat() argument 1 must be a unicode character, not a string of length ${sep.length}`);
  }
  return finishWithTime(addDate(newBuilder(), self).addCharacter(sep.at(0)), self, timespec);
}

@slot(Slot.Str, dateType, dateTimeType, timeOfDayType)
function describe(self: Value): Deferred {
  return startCallMethod(self, "isoformat", isDateTime(self) ? " ".value : 0);
}

@slot(Slot.Repr, dateType, dateTimeType, timeOfDayType)
function represent(date: PyDate): PyStr | null {
  const text = newBuilder().add(date.type.fullName).add("(");
  const isTime = isTimeOfDay(date);
  if (!isTime) text.addInteger(date.year).add(", ").addInteger(date.month).add(", ").addInteger(date.day);
  if (isPlainDate(date)) return text.add(")").finish();
  const self = changetype<PyDateTime>(date);
  if (!isTime) text.add(", ");
  text.addInteger(hourOf(self)).add(", ").addInteger(minuteOf(self));
  if (secondOf(self) || self.microsecond) text.add(", ").addInteger(secondOf(self));
  if (self.microsecond) text.add(", ").addInteger(self.microsecond);
  if (self.fold && !isTime) text.add(", fold=1");
  if (self.tzinfo) text.add(", tzinfo=").addRepr(self.tzinfo);
  return text.add(self.fold && isTime ? ", fold=1)" : ")").finish();
}

function addZoneName(text: StringBuilder, self: PyDateTime): void {
  using name = settle(startZoneName(self));
  if (!name) text.fail();
  else if (name != None) text.add(cast<PyStr>(name));
}

const DAY_NAMES = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday ";
const MONTH_NAMES = "January February March April May June July August September October November December ";

function addName(text: StringBuilder, names: PyStr, index: i32, isShort: bool): void {
  let start = 0;
  let end = 0;
  for (let passed = 0; passed <= index; passed++) {
    start = passed ? end + 1 : 0;
    for (end = start; names.at(end) != char(" ");) end++;
  }
  text.addSlice(names, start, isShort ? start + 3 : end);
}

/** Adds what a directive stands for, if it is a common one. `self` is read as a datetime only if `hasTime`. */
function addDirective(text: StringBuilder, self: PyDateTime, hasTime: bool, letter: u32): bool {
  const seconds: u32 = hasTime ? self.seconds : 0;
  if (letter == char("Y")) addDateField(text, 0, self.year, 4);
  else if (letter == char("m")) addDateField(text, 0, self.month, 2);
  else if (letter == char("d")) addDateField(text, 0, self.day, 2);
  else if (letter == char("H")) addDateField(text, 0, seconds / 3600, 2);
  else if (letter == char("M")) addDateField(text, 0, (seconds / 60) % 60, 2);
  else if (letter == char("S")) addDateField(text, 0, seconds % 60, 2);
  else if (letter == char("f")) addDateField(text, 0, hasTime ? self.microsecond : 0, 6);
  else if (letter == char("y")) addDateField(text, 0, self.year, 2);
  else if (letter == char("C")) addDateField(text, 0, self.year / 100, 2);
  else if (letter == char("G")) addDateField(text, 0, isoYearOf(self.ordinal), 4);
  else if (letter == char("I")) addDateField(text, 0, ((seconds / 3600 + 11) % 12) + 1, 2);
  else if (letter == char("p")) text.add(seconds < 12 * 3600 ? "AM" : "PM");
  else if (letter == char("j")) addDateField(text, 0, self.ordinal - ordinalOf(self.year, 1, 0), 3);
  else if (letter == char("F")) addDate(text, self);
  else if (letter == char("T")) addClock(text, seconds, 0, Precision.Seconds, char(":"));
  else if ((letter | 32) == char("a")) addName(text, DAY_NAMES, max(weekdayOf(self.ordinal), 0), letter == char("a"));
  else if ((letter | 32) == char("b")) addName(text, MONTH_NAMES, self.month - 1, letter == char("b"));
  else if (letter == char("%")) text.addCharacter(letter);
  else if (letter == char("z")) addZoneOffset(text, hasTime ? offsetOfMoment(self) : NO_OFFSET, 0);
  else if (letter != char("Z")) return false;
  else if (hasTime) addZoneName(text, self);
  return true;
}

/** Where a directive ends, given what follows its percent sign: flags, a width, a modifier and a letter. */
function endOfDirective(format: PyStr, start: i32): i32 {
  let end = start;
  while (end < format.length && findCharacter("-_^#+0123456789EO".data, 17, 0, format.at(end)) >= 0) end++;
  return min(end + 1, format.length);
}

/** Return text in which the directives of `format` are filled in, as by `time.strftime`. */
@method(dateType, timeOfDayType)
@keywords
function strftime(self: PyDate, format: PyStr): PyStr | null {
  const moment = changetype<PyDateTime>(self);
  const hasTime = !isPlainDate(self);
  using text = newBuilder();
  for (let index = 0; index < format.length && text.text != null;) {
    const start = index;
    const character = format.at(index++);
    if (character != char("%") || index == format.length) text.addCharacter(character);
    else if (!spendFuel(1)) return null;
    else if (addDirective(text, moment, hasTime, format.at(index))) index++;
    else if (format.at(index) == char(":") && index + 1 < format.length && format.at(index + 1) == char("z")) {
      addZoneOffset(text, hasTime ? offsetOfMoment(moment) : NO_OFFSET, char(":"));
      index += 2;
    } else {
      index = endOfDirective(format, index);
      using directive = substring(format, start, index);
      using part = directive ? settle(startCallImported("_dates", "fill_directive", self.value, directive.value)) : 0;
      if (!part) return null;
      text.addStr(part);
    }
  }
  return text.take();
}

/** Format as `strftime` does, or as `str` does if the format is empty. */
@method("__format__", dateType, timeOfDayType)
function formatWith(self: Value, format: PyStr): Deferred {
  return format.length ? startCallMethod(self, "strftime", format.value) : startStr(self);
}

/** Return text such as "Sat Jan  2 15:04:05 2027". */
@method(dateType, dateTimeType)
function ctime(self: PyDate): PyStr | null {
  using day = `%a %b ${self.day < 10 ? " " : ""}${self.day} %T %Y`;
  return day ? strftime(self, day) : null;
}

function structTimeOf(ordinal: i64, seconds: i64, isSummer: i32): PyTuple | null {
  const fields = structTimeType()
    ? structTimeAt((ordinal - EPOCH_ORDINAL) * DAY_SECONDS + seconds, 0, false, None)
    : null;
  if (!fields) return null;
  setStructField(fields, 8, tagInt(isSummer));
  setStructField(fields, 10, None);
  return fields;
}

/** Return the fields as a `time.struct_time`. */
@method(dateType, dateTimeType)
function timetuple(self: PyDate): PyTuple | null {
  if (isPlainDate(self)) return structTimeOf(self.ordinal, 0, -1);
  const moment = changetype<PyDateTime>(self);
  const summer = offsetOfMoment(moment, "dst");
  if (summer == OFFSET_FAILED) return null;
  return structTimeOf(self.ordinal, moment.seconds, summer == NO_OFFSET ? -1 : <i32>(summer != 0));
}

/** Return the fields of the same moment in UTC as a `time.struct_time`. */
@method
function utctimetuple(self: PyDateTime): PyTuple | null {
  const offset = offsetOfMoment(self);
  const instant = self.instant - (offset == NO_OFFSET ? 0 : offset);
  if (offset == OFFSET_FAILED || !checkShiftedOrdinal(daysIn(instant))) return null;
  return structTimeOf(0, instant / SECOND_MICROSECONDS, 0);
}
