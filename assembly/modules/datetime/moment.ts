// What dates, times and datetimes share: their structs, construction, comparison, hashing and pickling.

import { Contents } from "../../heap/blocks";
import { isPointer, Owned, retain, Value } from "../../heap/references";
import {
  checkedClock,
  checkedOrdinal,
  civilDateOf,
  clockOf,
  DAY_MICROSECONDS,
  ordinalOf,
  SECOND_MICROSECONDS,
  secondsInClock,
} from "./calendar";
import { compareByDifference, hashTimeDelta, newTimeDelta, PyTimeDelta } from "./delta";
import { NO_OFFSET, Offset, OFFSET_FAILED, offsetOfMoment, timeZoneType, zoneInfoType } from "./zone";
import { startCall, startCallImported } from "../../object/calls";
import { toInt32 } from "../../object/conversions";
import { Deferred, defineType, Hash, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { allocateObject, newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { isInstance, isSubtype, PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallInt,
  MISSING,
  None,
  NotImplemented,
  orNone,
  PyObject,
  tagInt,
  typeName,
  untagInt,
  valueOf,
} from "../../object/value";
import { isBytes, newBytes, PyBytes } from "../../types/bytes/bytes";
import { TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { reductionOf } from "../../types/sequences/iterator-state";
import { isStr, PyStr } from "../../types/str/string";
import { PyTuple, tupleOf } from "../../types/tuple/tuple";

//  0 refcount | 4 type | 8 ordinal | 12 year | 16 month | 20 day
@unmanaged
export class PyDate extends PyObject {
  ordinal: i32;
  /** From 1 to 9999. */
  @member
  year: i32;
  /** From 1 to 12. */
  @member
  month: i32;
  /** The day of the month, from 1. */
  @member
  day: i32;
}

//  0 date | 24 seconds | 28 microsecond | 32 tzinfo | 40 hash | 48 fold
/** A time has this struct too. Its date is 1900-01-01, which is what `strftime` shows for it. */
@unmanaged
export class PyDateTime extends PyDate {
  /** Since midnight. */
  seconds: u32;
  /** From 0 to 999999. */
  @member(dateTimeType, timeOfDayType)
  microsecond: i32;
  /** The time zone, or None. */
  @member(dateTimeType, timeOfDayType)
  tzinfo: Owned;
  /** 0 until it is needed. */
  hash: i64;
  /** 1 for the second of two moments that a clock shows alike, otherwise 0. */
  @member(dateTimeType, timeOfDayType)
  fold: i32;

  @inline
  get clock(): i64 {
    return <i64>this.seconds * SECOND_MICROSECONDS + this.microsecond;
  }

  /** Microseconds since ordinal 0, with no regard for the zone. */
  @inline
  get instant(): i64 {
    return <i64>this.ordinal * DAY_MICROSECONDS + this.clock;
  }

  @inline
  get zone(): Value {
    return orNone(this.tzinfo);
  }
}

/** A day of the Gregorian calendar. */
export const dateType = defineType<PyDate>("datetime.date", TypeFlag.Base);
/** A date and a time of day, with or without a time zone. */
export const dateTimeType = defineType<PyDateTime>("datetime.datetime", TypeFlag.Base | TypeFlag.Acyclic, dateType);
/** A time of day, with or without a time zone. */
export const timeOfDayType = defineType<PyDateTime>("datetime.time", TypeFlag.Base | TypeFlag.Acyclic);

export const TIME_ORDINAL = 693596;

@inline
export function isDateTime(value: Value): bool {
  return hasType(value, dateTimeType) || isInstance(value, dateTimeType);
}

/** Whether a date, time or datetime is a date and no more. */
@inline
export function isPlainDate(self: PyDate): bool {
  return self.type == dateType || (self.type != dateTimeType && !isDateTime(self.value) && !isTimeOfDay(self));
}

export function isTimeOfDay(self: PyDate): bool {
  return self.type != dateTimeType && isSubtype(self.type, timeOfDayType);
}

/** From 0 to 23. */
@getter("hour", dateTimeType, timeOfDayType)
export function hourOf(self: PyDateTime): i32 {
  return self.seconds / 3600;
}

/** From 0 to 59. */
@getter("minute", dateTimeType, timeOfDayType)
export function minuteOf(self: PyDateTime): i32 {
  return (self.seconds / 60) % 60;
}

/** From 0 to 59. */
@getter("second", dateTimeType, timeOfDayType)
export function secondOf(self: PyDateTime): i32 {
  return self.seconds % 60;
}

function allocateDate(type: PyType, ordinal: i32): PyDate | null {
  const isExact = type == dateType || type == dateTimeType;
  const size: usize = type == dateType ? offsetof<PyDate>() : offsetof<PyDateTime>();
  const date = isExact ? allocateObject<PyDate>(type, size, Contents.Leaf) : newInstance<PyDate>(type);
  if (!date) return null;
  const civil = <i32>civilDateOf(ordinal);
  date.ordinal = ordinal;
  date.year = civil >> 9;
  date.month = (civil >> 5) & 15;
  date.day = civil & 31;
  return date;
}

/** A time or a datetime, from parts that are known to be good. */
export function allocateMoment(type: PyType, ordinal: i32, clock: i64, zone: Value, fold: i32): Owned {
  const moment = changetype<PyDateTime | null>(allocateDate(type, ordinal));
  if (!moment) return 0;
  moment.seconds = secondsInClock(clock);
  moment.microsecond = <i32>(clock - <i64>moment.seconds * SECOND_MICROSECONDS);
  moment.tzinfo = zone == None ? 0 : retain(zone);
  moment.hash = 0;
  moment.fold = fold;
  return moment.value;
}

/** A date of any class, through its constructor. An ordinal of 0, from a check that failed, fails. */
export function startMakingDate(type: PyType, ordinal: i32): Deferred {
  if (!ordinal) return 0;
  if (type == dateType) return valueOf(allocateDate(type, ordinal));
  const civil: i64 = civilDateOf(ordinal);
  return startCall(type.value, tagInt(civil >> 9), tagInt((civil >> 5) & 15), tagInt(civil & 31));
}

/** The same for a time or a datetime. A clock of -1 fails too. */
export function startMakingMoment(type: PyType, ordinal: i32, clock: i64, zone: Value, fold: i32): Deferred {
  if (!ordinal || clock < 0 || !checkZoneAndFold(zone, fold)) return 0;
  if (type == dateTimeType || type == timeOfDayType) return allocateMoment(type, ordinal, clock, zone, fold);
  const isTime: bool = isSubtype(type, timeOfDayType);
  using plain: Owned = allocateMoment(isTime ? timeOfDayType : dateTimeType, ordinal, clock, zone, fold);
  return plain ? startCallImported("_dates", isTime ? "time_as" : "datetime_as", type.value, plain) : 0;
}

export function checkZoneAndFold(zone: Value, fold: i32 = 0): Status {
  if (fold & ~1) return raise(ValueError, `fold must be either 0 or 1, not ${fold}`);
  if (zone == None || hasType(zone, timeZoneType) || isInstance(zone, zoneInfoType)) return true;
  return raise(TypeError, `tzinfo argument must be None or of a tzinfo subclass, not type '${typeName(zone)}'`);
}

/** An argument that may be missing. After a failure it converts nothing, so one check serves a whole row of them. */
@inline
function fieldOr(value: Value, otherwise: i32): i32 {
  return !value ? otherwise : convertField(value);
}

function convertField(value: Value): i32 {
  if (isSmallInt(value) && <u64>value < 1 << 31) return <i32>untagInt(value);
  return errorOccurred() ? 0 : toInt32(value);
}

function ordinalFromArguments(year: Value, month: Value, day: Value): i32 {
  const years = convertField(year);
  const months = fieldOr(month, 0);
  const days = fieldOr(day, 0);
  if (errorOccurred()) return 0;
  if (month && day) return checkedOrdinal(years, months, days);
  raise(TypeError, `function missing required argument ${month ? "'day' (pos 3)" : "'month' (pos 2)"}`);
  return 0;
}

/** The address of a pickled state of this size, or 0. Python 2 wrote it as text. */
function stateIn(value: Value, size: i32): usize {
  if (!value || !isPointer(value)) return 0;
  if (isBytes(value)) return cast<PyBytes>(value).length == size ? cast<PyBytes>(value).data : 0;
  return isStr(value) && cast<PyStr>(value).length == size && !cast<PyStr>(value).shift ? cast<PyStr>(value).data : 0;
}

@inline
function byteAt(state: usize, index: i32): i32 {
  return load<u8>(state + index);
}

/** As in CPython, only the month tells a state from a mistake. The other fields can be absurd, and do no harm. */
function dateStateIn(value: Value, size: i32): usize {
  const state = stateIn(value, size);
  return state && <u32>((byteAt(state, 2) & (size == 4 ? 0xff : 0x7f)) - 1) < 12 ? state : 0;
}

function ordinalInState(state: usize): i32 {
  return ordinalOf((byteAt(state, 0) << 8) | byteAt(state, 1), byteAt(state, 2) & 0x7f, byteAt(state, 3));
}

function restoreMoment(type: PyType, ordinal: i32, state: usize, zone: Value, foldByte: i32): Owned {
  if (zone && zone != None && !isInstance(zone, zoneInfoType)) return raise(TypeError, "bad tzinfo state arg");
  const microsecond = (byteAt(state, 3) << 16) | (byteAt(state, 4) << 8) | byteAt(state, 5);
  const clock = clockOf(byteAt(state, 0) & 0x7f, byteAt(state, 1), byteAt(state, 2), microsecond);
  return allocateMoment(type, ordinal, clock, orNone(zone), foldByte >> 7);
}

@slot(Slot.Construct, dateType)
@keywords
function constructDate(type: PyType, year: Value, month: Value = MISSING, day: Value = MISSING): PyDate | null {
  const state = month || day ? 0 : dateStateIn(year, 4);
  const ordinal = state ? ordinalInState(state) : ordinalFromArguments(year, month, day);
  return state || ordinal ? allocateDate(type, ordinal) : null;
}

@slot(Slot.Construct, dateTimeType)
@keywords
@keywordOnly("fold")
function constructDateTime(
  type: PyType,
  year: Value,
  month: Value = MISSING,
  day: Value = MISSING,
  hour: i32 = 0,
  minute: i32 = 0,
  second: i32 = 0,
  microsecond: i32 = 0,
  tzinfo: Value = None,
  fold: i32 = 0,
): Owned {
  const state = day ? 0 : dateStateIn(year, 10);
  if (state) return restoreMoment(type, ordinalInState(state), state + 4, month, byteAt(state, 2));
  const ordinal = ordinalFromArguments(year, month, day);
  const clock = ordinal ? checkedClock(hour, minute, second, microsecond) : -1;
  return clock >= 0 && checkZoneAndFold(tzinfo, fold) ? allocateMoment(type, ordinal, clock, tzinfo, fold) : 0;
}

@slot(Slot.Construct, timeOfDayType)
@keywords
@keywordOnly("fold")
function constructTime(
  type: PyType,
  hour: Value = MISSING,
  minute: Value = MISSING,
  second: i32 = 0,
  microsecond: i32 = 0,
  tzinfo: Value = None,
  fold: i32 = 0,
): Owned {
  const state = stateIn(hour, 6);
  if (state && (byteAt(state, 0) & 0x7f) < 24)
    return restoreMoment(type, TIME_ORDINAL, state, minute, byteAt(state, 0));
  const hours = fieldOr(hour, 0);
  const minutes = fieldOr(minute, 0);
  const clock = errorOccurred() ? -1 : checkedClock(hours, minutes, second, microsecond);
  return clock >= 0 && checkZoneAndFold(tzinfo, fold) ? allocateMoment(type, TIME_ORDINAL, clock, tzinfo, fold) : 0;
}

function replacedOrdinal(self: PyDate, year: Value, month: Value, day: Value): i32 {
  const years = fieldOr(year, self.year);
  const months = fieldOr(month, self.month);
  const days = fieldOr(day, self.day);
  return errorOccurred() ? 0 : checkedOrdinal(years, months, days);
}

/** Return a copy in which the given fields are changed. */
@method("replace", "__replace__")
@keywords
function replaceDate(self: PyDate, year: Value = MISSING, month: Value = MISSING, day: Value = MISSING): Deferred {
  const ordinal: i32 = replacedOrdinal(self, year, month, day);
  return startMakingDate(self.type, ordinal);
}

/** Return a copy in which the given fields are changed. */
@method("replace", "__replace__", dateTimeType)
@keywords
@keywordOnly("fold")
function replaceDateTime(
  self: PyDateTime,
  year: Value = MISSING,
  month: Value = MISSING,
  day: Value = MISSING,
  hour: Value = MISSING,
  minute: Value = MISSING,
  second: Value = MISSING,
  microsecond: Value = MISSING,
  tzinfo: Value = MISSING,
  fold: Value = MISSING,
): Deferred {
  const hours: i32 = fieldOr(hour, hourOf(self));
  const minutes: i32 = fieldOr(minute, minuteOf(self));
  const seconds: i32 = fieldOr(second, secondOf(self));
  const microseconds: i32 = fieldOr(microsecond, self.microsecond);
  const newFold: i32 = fieldOr(fold, self.fold);
  const ordinal: i32 = replacedOrdinal(self, year, month, day);
  const clock: i64 = ordinal ? checkedClock(hours, minutes, seconds, microseconds) : -1;
  return startMakingMoment(self.type, ordinal, clock, tzinfo ? tzinfo : self.zone, newFold);
}

/** Return a copy in which the given fields are changed. */
@method("replace", "__replace__", timeOfDayType)
@keywords
@keywordOnly("fold")
function replaceTime(
  self: PyDateTime,
  hour: Value = MISSING,
  minute: Value = MISSING,
  second: Value = MISSING,
  microsecond: Value = MISSING,
  tzinfo: Value = MISSING,
  fold: Value = MISSING,
): Deferred {
  return replaceDateTime(self, MISSING, MISSING, MISSING, hour, minute, second, microsecond, tzinfo, fold);
}

function writeDateState(self: PyDate, state: usize, fold: i32): void {
  store<u32>(state, bswap<u32>((self.year << 16) | (fold << 15) | (self.month << 8) | self.day));
}

/** Give the class and the bytes that make this date. */
@method("__reduce__")
function reduceDate(self: PyDate): PyTuple | null {
  using state = newBytes(4);
  if (!state) return null;
  writeDateState(self, state.data, 0);
  return reductionOf(self.type.value, tupleOf(state.value));
}

/** Give the class, the bytes and the zone that make this object. */
@method("__reduce__", dateTimeType, timeOfDayType)
function reduceWithoutFold(self: PyDateTime): PyTuple | null {
  return reduceMoment(self, 2);
}

/** Like `__reduce__`, but the fold is kept from protocol 4 on. */
@method("__reduce_ex__", dateTimeType, timeOfDayType)
function reduceMoment(self: PyDateTime, protocol: i32): PyTuple | null {
  const isTime = isTimeOfDay(self);
  const fold = protocol > 3 ? self.fold : 0;
  using state = newBytes(isTime ? 6 : 10);
  if (!state) return null;
  if (!isTime) writeDateState(self, state.data, fold);
  const clock = state.data + state.length - 6;
  store<u8>(clock, hourOf(self) | (isTime ? fold << 7 : 0));
  store<u8>(clock, minuteOf(self), 1);
  store<u32>(clock, bswap<u32>((secondOf(self) << 24) | self.microsecond), 2);
  return reductionOf(self.type.value, tupleOf(state.value, self.tzinfo));
}

@slot(Slot.Compare)
function compareDates(self: PyDate, other: Value, slot: Slot): Owned {
  const right = cast<PyDate>(other);
  const isDate = hasType(other, dateType) || (isInstance(other, dateType) && isPlainDate(right));
  if (!isDate || !isPlainDate(self)) return NotImplemented;
  return compareByDifference(self.ordinal - right.ordinal, slot);
}

/** The offset that a datetime would have with this fold. */
function offsetWithFold(self: PyDateTime, fold: i32): Offset {
  if (fold == self.fold || !self.tzinfo || hasType(self.tzinfo, timeZoneType)) return offsetOfMoment(self);
  using twin = allocateMoment(self.type, self.ordinal, self.clock, self.tzinfo, fold);
  return twin ? offsetOfMoment(cast<PyDateTime>(twin)) : OFFSET_FAILED;
}

@slot(Slot.Compare, dateTimeType, timeOfDayType)
function compareMoments(self: PyDateTime, other: Value, slot: Slot): Owned {
  const right = cast<PyDateTime>(other);
  if (!hasType(other, self.type) && !isInstance(other, isTimeOfDay(self) ? timeOfDayType : dateTimeType)) {
    return NotImplemented;
  }
  if (self.tzinfo == right.tzinfo) return compareByDifference(self.instant - right.instant, slot);
  return compareAcrossZones(self, right, slot);
}

@cold
function compareAcrossZones(self: PyDateTime, right: PyDateTime, slot: Slot): Owned {
  const isTime = isTimeOfDay(self);
  const own = offsetOfMoment(self);
  const others = own == OFFSET_FAILED ? own : offsetOfMoment(right);
  if (others == OFFSET_FAILED) return 0;
  const isEquality = slot == Slot.Equal || slot == Slot.NotEqual;
  if ((own == NO_OFFSET) != (others == NO_OFFSET)) {
    if (isEquality) return boolValue(slot == Slot.NotEqual);
    return raise(TypeError, `can't compare offset-naive and offset-aware ${isTime ? "times" : "datetimes"}`);
  }
  const difference = self.instant - right.instant - (own - others);
  if (difference || !isEquality || isTime) return compareByDifference(difference, slot);
  // A moment whose offset depends on its fold equals none in another zone, so that equal moments can hash alike.
  const isAmbiguous = offsetWithFold(self, self.fold ^ 1) != own || offsetWithFold(right, right.fold ^ 1) != others;
  return errorOccurred() ? 0 : compareByDifference(<i64>isAmbiguous, slot);
}

function scramble(number: i64): Hash {
  const product = <u64>number * 0x9e3779b97f4a7c15;
  return <Hash>((product ^ (product >> 32)) >> 3);
}

@slot(Slot.Hash)
function hashDate(self: PyDate): Hash {
  return scramble(self.ordinal);
}

@slot(Slot.Hash, dateTimeType, timeOfDayType)
function hashMoment(self: PyDateTime): Hash {
  if (self.hash) return self.hash;
  const offset = offsetWithFold(self, 0);
  if (offset == OFFSET_FAILED) return -1;
  if (offset == NO_OFFSET) return scramble(self.instant);
  using delta = newTimeDelta(isTimeOfDay(self) ? 0 : self.ordinal, self.clock - offset);
  const hash = delta ? hashTimeDelta(cast<PyTimeDelta>(delta)) : -1;
  if (hash != -1) self.hash = hash;
  return hash;
}
