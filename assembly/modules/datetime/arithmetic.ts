// Moving dates and datetimes: by durations, between zones, and to and from ordinals and timestamps.

import { Owned, retain, Value } from "../../heap/references";
import {
  checkOrdinalYear,
  DAY_MICROSECONDS,
  DAY_SECONDS,
  daysIn,
  EPOCH_ORDINAL,
  MAX_ORDINAL,
  SECOND_MICROSECONDS,
} from "./calendar";
import { isTimeDelta, newTimeDelta, PyTimeDelta, timeDeltaType } from "./delta";
import { dateState } from "./module";
import {
  allocateMoment,
  checkZoneAndFold,
  dateTimeType,
  dateType,
  isDateTime,
  isPlainDate,
  PyDate,
  PyDateTime,
  startMakingDate,
  startMakingMoment,
  TIME_ORDINAL,
  timeOfDayType,
} from "./moment";
import { NO_OFFSET, Offset, OFFSET_FAILED, offsetOfMoment, PyTimeZone, timeZoneType } from "./zone";
import { describeLocalZone, localOffsetInSeconds } from "../time/local-zone";
import { startCall, startCallImported, startCallMethod } from "../../object/calls";
import { wait } from "../../object/continuation";
import { asIndexObject, hasIndex } from "../../object/conversions";
import { Deferred, showType, Status } from "../../object/declarations";
import { raise, warn } from "../../object/errors";
import { Slot } from "../../object/slots";
import { isInstance, PyType } from "../../object/type";
import { cast, hasType, MISSING, None, NotImplemented, tagInt, typeName, untagInt } from "../../object/value";
import { Clock, floorDivideTime, readClock } from "../../system/clocks";
import { DeprecationWarning, OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { raiseOSError } from "../../types/exceptions/os-error";
import { floatValue, isFloat, newFloat } from "../../types/float/float";
import { intTrueDivide } from "../../types/int/floats";
import { intFitsInt64, intToInt64 } from "../../types/int/int";
import { PyStr } from "../../types/str/string";
import { PyTuple } from "../../types/tuple/tuple";

import { errno } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

@inline
const EPOCH: i64 = 719163 * 86400000000;
/** Seconds from 1970 that are far outside the calendar, and still fit an instant. */
@inline
const FAR_SECONDS: i64 = 1 << 42;

export function checkShiftedOrdinal(ordinal: i64): Status {
  if (ordinal < 1 || ordinal > MAX_ORDINAL) return raise(OverflowError, "date value out of range");
  return true;
}

/** A datetime of the same class that is so much later, in `zone`. */
export function startShifting(self: PyDateTime, days: i64, microseconds: i64, zone: Value): Deferred {
  const clock: i64 = self.clock + microseconds;
  const carry: i64 = daysIn(clock);
  const ordinal: i64 = days + carry + self.ordinal;
  if (!checkShiftedOrdinal(ordinal)) return 0;
  return startMakingMoment(self.type, <i32>ordinal, clock - carry * DAY_MICROSECONDS, zone, 0);
}

function startAdding(self: PyDate, delta: PyTimeDelta, sign: i64): Deferred {
  if (isPlainDate(self)) {
    const ordinal: i64 = sign * delta.days + self.ordinal;
    return checkShiftedOrdinal(ordinal) ? startMakingDate(self.type, <i32>ordinal) : 0;
  }
  const moment: PyDateTime = changetype<PyDateTime>(self);
  return startShifting(moment, sign * delta.days, sign * delta.clock, moment.zone);
}

@slot(Slot.Add, dateType, dateTimeType)
function add(left: Value, right: Value): Deferred {
  if (isTimeDelta(right)) {
    return isInstance(left, dateType) ? startAdding(cast<PyDate>(left), cast<PyTimeDelta>(right), 1) : NotImplemented;
  }
  return isTimeDelta(left) ? startAdding(cast<PyDate>(right), cast<PyTimeDelta>(left), 1) : NotImplemented;
}

function subtractMoments(left: PyDateTime, right: PyDateTime): Owned {
  const own: i64 = left.tzinfo == right.tzinfo ? 0 : offsetOfMoment(left);
  const others = left.tzinfo == right.tzinfo || own == OFFSET_FAILED ? own : offsetOfMoment(right);
  if (others == OFFSET_FAILED) return 0;
  if ((own == NO_OFFSET) != (others == NO_OFFSET)) {
    return raise(TypeError, "can't subtract offset-naive and offset-aware datetimes");
  }
  return newTimeDelta(0, left.instant - right.instant - (own - others));
}

@slot(Slot.Subtract, dateType, dateTimeType)
function subtract(left: Value, right: Value): Deferred {
  if (hasType(left, dateTimeType) && hasType(right, dateTimeType)) {
    return subtractMoments(cast<PyDateTime>(left), cast<PyDateTime>(right));
  }
  if (!isInstance(left, dateType)) return NotImplemented;
  if (isTimeDelta(right)) return startAdding(cast<PyDate>(left), cast<PyTimeDelta>(right), -1);
  if (!isInstance(right, dateType) || isDateTime(left) != isDateTime(right)) return NotImplemented;
  if (isDateTime(left)) return subtractMoments(cast<PyDateTime>(left), cast<PyDateTime>(right));
  return newTimeDelta(cast<PyDate>(left).ordinal - cast<PyDate>(right).ordinal, 0);
}

/** Return the day's number, where 0001-01-01 is 1. */
@method
function toordinal(self: PyDate): i32 {
  return self.ordinal;
}

/** Make the day with this number, where 0001-01-01 is 1. */
@classMethod(dateType)
function fromordinal(type: PyType, ordinal: i32): Deferred {
  if (ordinal < 1) return raise(ValueError, "ordinal must be >= 1");
  return checkOrdinalYear(ordinal) ? startMakingDate(type, ordinal) : 0;
}

/** Join a date and a time. The zone is the time's, unless one is given. */
@classMethod(dateTimeType)
@keywords
function combine(type: PyType, date: PyDate, time: Value, tzinfo: Value = MISSING): Deferred {
  if (!isInstance(time, timeOfDayType)) {
    return raise(TypeError, `combine() argument 2 must be datetime.time, not ${typeName(time)}`);
  }
  const source: PyDateTime = cast<PyDateTime>(time);
  if (!checkOrdinalYear(date.ordinal)) return 0;
  return startMakingMoment(type, date.ordinal, source.clock, tzinfo ? tzinfo : source.zone, source.fold);
}

/** Return the date alone. */
@method("date")
function datePart(self: PyDateTime): Deferred {
  return checkOrdinalYear(self.ordinal) ? startMakingDate(dateType, self.ordinal) : 0;
}

/** Return the time of day, without the zone. */
@method("time")
function timePart(self: PyDateTime): Owned {
  return allocateMoment(timeOfDayType, TIME_ORDINAL, self.clock, None, self.fold);
}

/** Return the time of day, with the zone. */
@method
function timetz(self: PyDateTime): Owned {
  return allocateMoment(timeOfDayType, TIME_ORDINAL, self.clock, self.zone, self.fold);
}

const FIRST_C_SECOND: i64 = -67768040609740800;
const LAST_C_SECOND: i64 = 67768036191676799;

/** The instant of a timestamp, or -1. A part of a microsecond is rounded to even, or else down. */
function instantOfTimestamp(timestamp: Value, roundsDown: bool = false): i64 {
  let seconds: i64 = 0;
  let microseconds: i64 = 0;
  if (isFloat(timestamp)) {
    const number = floatValue(timestamp);
    if (number != number) return raise(ValueError, "Invalid value NaN (not a number)");
    if (abs(number) >= 9.2e18) return raise(OverflowError, "timestamp out of range for platform time_t");
    const fraction = (number - trunc(number)) * 1e6;
    seconds = <i64>number;
    microseconds = <i64>(roundsDown ? floor(fraction) : nearest(fraction));
  } else {
    if (!hasIndex(timestamp)) return raise(TypeError, `argument must be int or float, not ${showType(timestamp)}`);
    using whole = asIndexObject(timestamp);
    if (!whole) return -1;
    if (!intFitsInt64(whole)) return raise(OverflowError, "timestamp out of range for platform time_t");
    seconds = intToInt64(whole);
  }
  // C's own calendar fails where the year does not fit an int.
  if (seconds > LAST_C_SECOND || seconds < FIRST_C_SECOND) return raiseOSError(errno.OVERFLOW);
  const isNear = seconds > -FAR_SECONDS && seconds < FAR_SECONDS;
  const instant = isNear ? EPOCH + seconds * SECOND_MICROSECONDS + microseconds : -1;
  if (instant < 0) checkOrdinalYear(seconds / DAY_SECONDS + EPOCH_ORDINAL - <i64>(seconds < 0));
  return instant < 0 ? -1 : instant;
}

function startAtInstant(type: PyType, instant: i64, zone: Value, fold: i32): Deferred {
  const ordinal: i64 = daysIn(instant);
  if (!checkOrdinalYear(ordinal)) return 0;
  return startMakingMoment(type, <i32>ordinal, instant - ordinal * DAY_MICROSECONDS, zone, fold);
}

function wholeTimestamp(instant: i64): Value {
  return tagInt(floorDivideTime(instant - EPOCH, SECOND_MICROSECONDS));
}

function localOffsetAt(instant: i64): Offset {
  return <i64>localOffsetInSeconds(untagInt(wholeTimestamp(instant))) * SECOND_MICROSECONDS;
}

/** The offset at which the machine's clock shows this datetime. In a gap, the fold picks a side too. */
function localOffsetOf(self: PyDateTime): Offset {
  const before = localOffsetAt(self.instant - DAY_MICROSECONDS);
  const after = localOffsetAt(self.instant + DAY_MICROSECONDS);
  if (before == after) return after;
  const preferred = self.fold ? after : before;
  const other = self.fold ? before : after;
  if (localOffsetAt(self.instant - preferred) == preferred) return preferred;
  return localOffsetAt(self.instant - other) == other ? other : preferred;
}

/** What a zone's clock, or for None the machine's, shows at an instant of UTC. An instant of -1 fails. */
function startInZone(type: PyType, instant: i64, zone: Value): Deferred {
  if (instant < 0 || !checkZoneAndFold(zone)) return 0;
  if (type == dateTimeType && zone == dateState.utc) return startAtInstant(type, instant, zone, 0);
  if (zone != None) {
    using utc = wait(startAtInstant(type, instant, zone, 0));
    return utc ? startCallMethod(zone, "fromutc", utc) : 0;
  }
  const offset: i64 = localOffsetAt(instant);
  const earlier: i64 = localOffsetAt(instant - DAY_MICROSECONDS);
  const isRepeated: bool = earlier > offset && localOffsetAt(instant - (earlier - offset)) == earlier;
  return startAtInstant(type, instant + offset, None, <i32>isRepeated);
}

function currentInstant(): i64 {
  return EPOCH + readClock(Clock.Real) / 1000;
}

/** Make the local date at a POSIX timestamp. */
@classMethod("fromtimestamp", dateType)
function dateFromTimestamp(type: PyType, timestamp: Value): Deferred {
  const instant: i64 = instantOfTimestamp(timestamp, true);
  if (instant < 0) return 0;
  const ordinal: i64 = daysIn(instant + localOffsetAt(instant));
  return checkOrdinalYear(ordinal) ? startMakingDate(type, <i32>ordinal) : 0;
}

/** Make the current local date, or datetime. */
@classMethod(dateType)
function today(type: PyType): Deferred {
  using now = wait(startCallImported("time", "time"));
  return now ? startCallMethod(type.value, "fromtimestamp", now) : 0;
}

/** Make the datetime of a POSIX timestamp in a zone, or else in local time. */
@classMethod("fromtimestamp", dateTimeType)
@keywords
function dateTimeFromTimestamp(type: PyType, timestamp: Value, tz: Value = None): Deferred {
  return startInZone(type, instantOfTimestamp(timestamp), tz);
}

/** Make the current datetime in a zone, or else in local time. */
@classMethod("now", dateTimeType)
@keywords
function startNow(type: PyType, tz: Value = None): Deferred {
  return startInZone(type, currentInstant(), tz);
}

function warnOfNaiveUtc(method: PyStr, better: PyStr): Status {
  const fate = "is deprecated and scheduled for removal in a future version";
  const advice = "Use timezone-aware objects to represent datetimes in UTC";
  return warn(
    DeprecationWarning,
    `datetime.datetime.${method}() ${fate}. ${advice}: datetime.datetime.${better}datetime.UTC).`,
  );
}

/** Make the current time in UTC, without a zone. Deprecated. */
@classMethod(dateTimeType)
function utcnow(type: PyType): Deferred {
  const instant: i64 = warnOfNaiveUtc("utcnow", "now(") ? currentInstant() : -1;
  return instant < 0 ? 0 : startAtInstant(type, instant, None, 0);
}

/** Make the time in UTC of a POSIX timestamp, without a zone. Deprecated. */
@classMethod(dateTimeType)
function utcfromtimestamp(type: PyType, timestamp: Value): Deferred {
  if (!warnOfNaiveUtc("utcfromtimestamp", "fromtimestamp(timestamp, ")) return 0;
  const instant: i64 = instantOfTimestamp(timestamp);
  return instant < 0 ? 0 : startAtInstant(type, instant, None, 0);
}

/** Return the POSIX timestamp, as a float. A datetime without a zone is taken as local time. */
@method("timestamp")
function toTimestamp(self: PyDateTime): Owned {
  const offset = self.tzinfo ? offsetOfMoment(self) : localOffsetOf(self);
  if (offset == OFFSET_FAILED) return 0;
  if (offset == NO_OFFSET) return raise(TypeError, "can't subtract offset-naive and offset-aware datetimes");
  const microseconds = self.instant - offset - EPOCH;
  if (self.tzinfo) return intTrueDivide(tagInt(microseconds), tagInt(SECOND_MICROSECONDS));
  return newFloat(<f64>floorDivideTime(microseconds, SECOND_MICROSECONDS) + <f64>self.microsecond / 1e6);
}

/** A timezone with the machine's offset and its name at an instant of UTC. */
function startLocalZone(instant: i64): Deferred {
  using description: PyTuple | null = describeLocalZone(untagInt(wholeTimestamp(instant)));
  if (!description) return 0;
  using offset = wait(startCall(timeDeltaType.value, tagInt(0), description.items[0]));
  return offset ? startCall(timeZoneType.value, offset, description.items[2]) : 0;
}

/** Return the same moment in another zone, which is the machine's unless one is given. */
@method
@keywords
function astimezone(self: PyDateTime, tz: Value = None): Deferred {
  if (!checkZoneAndFold(tz)) return 0;
  if (self.tzinfo == tz) return retain(self.value);
  let offset: i64 = offsetOfMoment(self);
  if (offset == NO_OFFSET) offset = localOffsetOf(self);
  if (offset == OFFSET_FAILED) return 0;
  if (self.type == dateTimeType && hasType(tz, timeZoneType)) {
    if (!checkShiftedOrdinal(daysIn(self.instant - offset))) return 0;
    return startShifting(self, 0, cast<PyTimeZone>(tz).span - offset, tz);
  }
  using zone = wait(tz == None ? startLocalZone(self.instant - offset) : retain(tz));
  if (zone && tz == None && self.type == dateTimeType) {
    if (!checkShiftedOrdinal(daysIn(self.instant - offset))) return 0;
    return startShifting(self, 0, cast<PyTimeZone>(zone).span - offset, zone);
  }
  using utc = wait(zone ? startShifting(self, 0, -offset, zone) : 0);
  return utc ? startCallMethod(zone, "fromutc", utc) : 0;
}
