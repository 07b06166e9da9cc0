// Reading dates and times from text.

import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { checkedClock, checkedOrdinal, checkedWeekOrdinal, checkOrdinalYear, clockOf } from "./calendar";
import { dateTimeType, dateType, startMakingDate, startMakingMoment, TIME_ORDINAL, timeOfDayType } from "./moment";
import { newTimeZone } from "./zone";
import { startCallImported } from "../../object/calls";
import { char, Deferred, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { isSubtype, PyType } from "../../object/type";
import { cast, None } from "../../object/value";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { isStr, PyStr } from "../../types/str/string";

/** Nothing that reads with it can run Python, so one serves all. */
@unmanaged
class Scanner {
  text: usize;
  position: i32;
  end: i32;
  isMalformed: bool;
  hour: i32;
  minute: i32;
  second: i32;
  microsecond: i32;

  /** The character at an index, or 0 past the end. */
  @inline
  at(index: i32): u32 {
    return index < this.end ? changetype<PyStr>(this.text).at(index) : 0;
  }

  isDigitAt(index: i32): bool {
    return this.at(index) - char("0") < 10;
  }

  skip(character: u32): bool {
    const isThere = this.at(this.position) == character;
    if (isThere) this.position++;
    return isThere;
  }

  digits(count: i32): i32 {
    let number = 0;
    const start = this.position;
    this.position = start + count;
    for (let index = start; index < start + count; index++) {
      const digit = this.at(index) - char("0");
      if (digit >= 10) this.isMalformed = true;
      number = number * 10 + <i32>(digit & 15);
    }
    return number;
  }

  /** Whether another field follows. It steps over the separator, in the form that has them. */
  hasField(separator: u32, isSeparated: bool): bool {
    return isSeparated ? this.skip(separator) : this.isDigitAt(this.position);
  }
}

const scanner = staticData<Scanner>();

function beginScan(text: Value): Status {
  if (!isStr(text)) return raise(TypeError, "fromisoformat: argument must be str");
  scanner.text = <usize>text;
  scanner.position = 0;
  scanner.end = cast<PyStr>(text).length;
  scanner.isMalformed = false;
  return true;
}

function checkScanned(): Status {
  if (!scanner.isMalformed && scanner.position == scanner.end) return true;
  return raise(ValueError, `Invalid isoformat string: ${showRepr(<Value>scanner.text)}`);
}

/** Reads a date that fills the rest of the text. Gives its ordinal, or 0. */
function scanDate(): i32 {
  const year = scanner.digits(4);
  const isSeparated = scanner.skip(char("-"));
  const isWeek = scanner.skip(char("W"));
  const middle = scanner.digits(2);
  const hasDay = scanner.hasField(char("-"), isSeparated);
  const day = hasDay ? scanner.digits(isWeek ? 1 : 2) : 1;
  if (!hasDay && !isWeek) scanner.isMalformed = true;
  if (!checkScanned()) return 0;
  return isWeek ? checkedWeekOrdinal(year, middle, day) : checkedOrdinal(year, middle, day);
}

/** Any character can separate date and time, even a digit, so a week date's length is a guess from what follows. */
function lengthOfDate(): i32 {
  if (scanner.at(4) == char("-")) {
    return scanner.at(5) == char("W") && (scanner.at(8) != char("-") || scanner.isDigitAt(10)) ? 8 : 10;
  }
  if (scanner.at(4) != char("W")) return 8;
  let end = 7;
  while (scanner.isDigitAt(end)) end++;
  return end < 9 ? end : 7 + (end & 1);
}

function scanClock(): void {
  scanner.hour = scanner.digits(2);
  scanner.minute = scanner.second = scanner.microsecond = 0;
  const isSeparated = scanner.at(scanner.position) == char(":");
  if (!scanner.hasField(char(":"), isSeparated)) return;
  scanner.minute = scanner.digits(2);
  if (!scanner.hasField(char(":"), isSeparated)) return;
  scanner.second = scanner.digits(2);
  if (!scanner.skip(char(".")) && !scanner.skip(char(","))) return;
  scanner.microsecond = scanner.digits(1) * 100000;
  for (let place = 10000; scanner.isDigitAt(scanner.position); place /= 10) {
    scanner.microsecond += scanner.digits(1) * place;
  }
}

/** Reads a time and a zone that fill the rest of the text, and makes an object of them. */
function startScanningTime(type: PyType, ordinal: i32, hasDate: bool): Deferred {
  scanClock();
  const hour: i32 = scanner.hour;
  const minute: i32 = scanner.minute;
  const second: i32 = scanner.second;
  const microsecond: i32 = scanner.microsecond;
  const sign: i64 = scanner.skip(char("+")) ? 1 : scanner.skip(char("-")) ? -1 : 0;
  const hasZone: bool = sign != 0 || scanner.skip(char("Z"));
  if (sign) scanClock();
  if (!checkScanned()) return 0;
  const offset: i64 = sign * clockOf(scanner.hour, scanner.minute, scanner.second, scanner.microsecond);
  using zone: Owned = hasZone ? newTimeZone(offset) : None;
  if (!zone) return 0;
  if (hour != 24) return startMakingMoment(type, ordinal, checkedClock(hour, minute, second, microsecond), zone, 0);
  if (minute | second | microsecond)
    return raise(ValueError, "minute, second, and microsecond must be 0 when hour is 24");
  return checkOrdinalYear(ordinal + 1) ? startMakingMoment(type, ordinal + <i32>hasDate, 0, zone, 0) : 0;
}

/** Read a date in a form of ISO 8601. */
@classMethod("fromisoformat", dateType)
function parseDate(type: PyType, string: Value): Deferred {
  return beginScan(string) ? startMakingDate(type, scanDate()) : 0;
}

/** Read a time in a form of ISO 8601. */
@classMethod("fromisoformat", timeOfDayType)
function parseTime(type: PyType, string: Value): Deferred {
  if (!beginScan(string)) return 0;
  scanner.skip(char("T"));
  return startScanningTime(type, TIME_ORDINAL, false);
}

/** Read a date, and the time after it if there is one, in a form of ISO 8601. */
@classMethod("fromisoformat", dateTimeType)
function parseDateTime(type: PyType, string: Value): Deferred {
  if (!beginScan(string)) return 0;
  const length: i32 = scanner.end;
  scanner.end = min(length, lengthOfDate());
  const ordinal: i32 = scanDate();
  if (!ordinal || scanner.end == length) return startMakingMoment(type, ordinal, 0, None, 0);
  scanner.position++;
  scanner.end = length;
  return startScanningTime(type, ordinal, true);
}

/** Read text by the directives of `format`, as `time.strptime` does. */
@classMethod(dateType, dateTimeType, timeOfDayType)
function strptime(type: PyType, string: PyStr, format: PyStr): Deferred {
  const reader: PyStr = isSubtype(type, dateTimeType)
    ? "_strptime_datetime_datetime"
    : isSubtype(type, dateType)
      ? "_strptime_datetime_date"
      : "_strptime_datetime_time";
  return startCallImported("_strptime", reader, type.value, string.value, format.value);
}
