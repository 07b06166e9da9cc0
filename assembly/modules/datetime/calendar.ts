// The proleptic Gregorian calendar. An ordinal counts days, and that of 0001-01-01 is 1.

import { Raised, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { floorDivideTime } from "../../system/clocks";
import { ValueError } from "../../types/exceptions/hierarchy";
import { PyStr } from "../../types/str/string";

export const MAX_YEAR = 9999;
export const MAX_ORDINAL = 3652059;
export const EPOCH_ORDINAL = 719163;
export const DAY_SECONDS = 86400;
@inline
export const SECOND_MICROSECONDS: i64 = 1000000;
@inline
export const DAY_MICROSECONDS: i64 = 86400000000;

const ERA_DAYS = 146097;
/** From March of the year -400 to ordinal 0. Years that start in March end with their leap day. */
const MARCH_SHIFT = ERA_DAYS + 305;

function daysInMonth(year: i32, month: i32): i32 {
  if (month != 2) return 30 + ((month + (month >> 3)) & 1);
  return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) ? 29 : 28;
}

export function ordinalOf(year: i32, month: i32, day: i32): i32 {
  const years = <u32>(year + 400 - <i32>(month < 3));
  const months = <u32>(month < 3 ? month + 9 : month - 3);
  return <i32>(years * 365 + years / 4 - years / 100 + years / 400 + (months * 153 + 2) / 5) + day - 1 - MARCH_SHIFT;
}

/** A date as one number: `year << 9 | month << 5 | day`. */
export function civilDateOf(ordinal: i32): i64 {
  const quarters = <u32>(ordinal + MARCH_SHIFT) * 4 + 3;
  const centuries = quarters / <u32>ERA_DAYS;
  const rest = (quarters - centuries * <u32>ERA_DAYS) | 3;
  const dayOfYear = (rest % 1461) >> 2;
  const months = (dayOfYear * 5 + 2) / 153;
  const year = <i64>centuries * 100 + <i64>(rest / 1461) - 400 + <i64>(months >= 10);
  const month = months >= 10 ? months - 9 : months + 3;
  return (year << 9) | (<i64>((month << 5) | (dayOfYear - (months * 153 + 2) / 5 + 1)));
}

/** Monday is 0. */
@inline
export function weekdayOf(ordinal: i32): i32 {
  return (ordinal + 6) % 7;
}

/** The ordinal of the Monday that starts an ISO year. */
export function firstIsoMonday(year: i32): i32 {
  const fourth = ordinalOf(year, 1, 4);
  return fourth - weekdayOf(fourth);
}

function raiseOutsideRange(name: PyStr, value: i64, least: i32, most: i32): Raised {
  return raise(ValueError, `${name} must be in ${least}..${most}, not ${value}`);
}

@inline
function checkField(name: PyStr, value: i32, least: i32, most: i32): Status {
  if (value < least || value > most) return raiseOutsideRange(name, value, least, most);
  return true;
}

/** The ordinal of a date, or 0 if there is no such date. */
export function checkedOrdinal(year: i32, month: i32, day: i32): i32 {
  if (!checkField("year", year, 1, MAX_YEAR) || !checkField("month", month, 1, 12)) return 0;
  const last = daysInMonth(year, month);
  if (day >= 1 && day <= last) return ordinalOf(year, month, day);
  raise(ValueError, `day ${day} must be in range 1..${last} for month ${month} in year ${year}`);
  return 0;
}

/** Fails, naming the year, unless the ordinal is that of a date. */
export function checkOrdinalYear(ordinal: i64): Status {
  if (ordinal >= 1 && ordinal <= MAX_ORDINAL) return true;
  const eras = floorDivideTime(ordinal, ERA_DAYS);
  return raiseOutsideRange("year", (civilDateOf(<i32>(ordinal - eras * ERA_DAYS)) >> 9) + eras * 400, 1, MAX_YEAR);
}

/** The ordinal of an ISO week date, or 0. */
export function checkedWeekOrdinal(year: i32, week: i32, day: i32): i32 {
  if (!checkField("year", year, 1, MAX_YEAR)) return 0;
  const monday = firstIsoMonday(year);
  if (week < 1 || week > (firstIsoMonday(year + 1) - monday) / 7) raise(ValueError, `Invalid week: ${week}`);
  else if (day < 1 || day > 7) raise(ValueError, `Invalid weekday: ${day} (range is [1, 7])`);
  else if (checkOrdinalYear(monday + week * 7 + day - 8)) return monday + week * 7 + day - 8;
  return 0;
}

/** A clock is the microseconds since midnight. */
@inline
export function clockOf(hour: i32, minute: i32, second: i32, microsecond: i32): i64 {
  return <i64>(hour * 3600 + minute * 60 + second) * SECOND_MICROSECONDS + microsecond;
}

/** The whole seconds of a clock. Some engines really divide by a 64-bit constant, so this uses a 32-bit one. */
@inline
export function secondsInClock(clock: i64): u32 {
  return <u32>(clock >> 6) / 15625;
}

/** The whole days in some microseconds, rounded down. They are usually few. */
export function daysIn(microseconds: i64): i64 {
  if (<u64>(microseconds + DAY_MICROSECONDS) >= <u64>(3 * DAY_MICROSECONDS)) {
    return floorDivideTime(microseconds, DAY_MICROSECONDS);
  }
  return <i64>(microseconds >= DAY_MICROSECONDS) - <i64>(microseconds < 0);
}

/** The clock of a time of day, or -1. */
export function checkedClock(hour: i32, minute: i32, second: i32, microsecond: i32): i64 {
  const isValid =
    checkField("hour", hour, 0, 23) &&
    checkField("minute", minute, 0, 59) &&
    checkField("second", second, 0, 59) &&
    checkField("microsecond", microsecond, 0, 999999);
  return isValid ? clockOf(hour, minute, second, microsecond) : -1;
}

/** A week belongs to the year that has its Thursday. */
export function isoYearOf(ordinal: i32): i32 {
  return <i32>(civilDateOf(ordinal - weekdayOf(ordinal) + 3) >> 9);
}
