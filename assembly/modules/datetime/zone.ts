// Time zones, and asking them about a time or a datetime.

import { Owned, retain, Value } from "../../heap/references";
import { startShifting } from "./arithmetic";
import { compareByDifference, hashTimeDelta, isTimeDelta, newTimeDelta, PyTimeDelta } from "./delta";
import { addZoneOffset } from "./format";
import { dateState } from "./module";
import { dateTimeType, isDateTime, isTimeOfDay, PyDateTime, timeOfDayType } from "./moment";
import { getOptionalAttribute } from "../../object/attributes";
import { call, callMethod, startCallImported, startCallMethod } from "../../object/calls";
import { settle, wait } from "../../object/continuation";
import { char, Deferred, defineType, Hash, Raised, showRepr, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  hasType,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  PyObject,
  typeName,
  typeOf,
  valueOf,
  Vector,
} from "../../object/value";
import { NotImplementedError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { newBuilder } from "../../types/str/builder";
import { isStr, PyStr } from "../../types/str/string";
import { emptyTuple, PyTuple, tupleOf } from "../../types/tuple/tuple";

/** Microseconds east of UTC, or one of the two marks below. */
export type Offset = i64;
@inline
export const NO_OFFSET: i64 = 1 << 60;
@inline
export const OFFSET_FAILED: i64 = 1 << 61;

/** The base class of time zones. A subclass defines `utcoffset`, `dst` and `tzname`. */
export const zoneInfoType = defineType<PyObject>("datetime.tzinfo", TypeFlag.Base);

//  0 refcount | 4 type | 8 offset | 16 name
@unmanaged
export class PyTimeZone extends PyObject {
  offset: Owned;
  /** 0 if it was given none. */
  name: Owned;

  @inline
  get span(): i64 {
    return cast<PyTimeDelta>(this.offset).span;
  }
}

/** A time zone at a fixed offset from UTC. */
export const timeZoneType = defineType<PyTimeZone>("datetime.timezone", TypeFlag.Acyclic, zoneInfoType);

function checkOffset(offset: Value): Status {
  const delta = cast<PyTimeDelta>(offset);
  if (delta.days == 0 || (delta.days == -1 && delta.clock != 0)) return true;
  const range = "strictly between -timedelta(hours=24) and timedelta(hours=24)";
  return raise(ValueError, `offset must be a timedelta ${range}, not ${showRepr(offset)}`);
}

@slot(Slot.Construct, zoneInfoType)
function constructZoneInfo(type: PyType, _args: Vector, _count: i32, _keywords: Keywords): PyObject | null {
  if (type == timeZoneType) return raise(TypeError, "tzinfo.__new__(timezone) is not safe, use timezone.__new__()");
  return newInstance<PyObject>(type);
}

@slot(Slot.Construct, timeZoneType)
@keywords
function constructTimeZone(_type: PyType, offset: Value, name: Value = MISSING): Owned {
  if (!isTimeDelta(offset)) {
    return raise(TypeError, `timezone() argument 1 must be datetime.timedelta, not ${typeName(offset)}`);
  }
  if (name && !isStr(name)) return raise(TypeError, `timezone() argument 2 must be str, not ${typeName(name)}`);
  if (!checkOffset(offset)) return 0;
  if (!name && !cast<PyTimeDelta>(offset).span && dateState.utc) return retain(dateState.utc);
  const zone = newInstance<PyTimeZone>(timeZoneType);
  if (!zone) return 0;
  zone.offset = retain(offset);
  zone.name = retain(name);
  return zone.value;
}

export function newTimeZone(offset: Offset): Owned {
  if (!offset && dateState.utc) return retain(dateState.utc);
  using delta = newTimeDelta(0, offset);
  return delta ? constructTimeZone(timeZoneType, delta) : 0;
}

function startAskingZone(self: PyDateTime, method: PyStr): Deferred {
  return self.tzinfo ? startCallMethod(self.tzinfo, method, isTimeOfDay(self) ? None : self.value) : None;
}

function startAskingOffset(self: PyDateTime, method: PyStr): Deferred {
  using offset = wait(startAskingZone(self, method));
  if (!offset || offset == None) return offset;
  if (!isTimeDelta(offset)) {
    return raise(TypeError, `tzinfo.${method}() must return None or timedelta, not '${typeName(offset)}'`);
  }
  if (!checkOffset(offset)) return 0;
  return offset;
}

/** What the zone's `utcoffset` or `dst` says. */
export function offsetOfMoment(self: PyDateTime, method: PyStr = "utcoffset"): Offset {
  if (!self.tzinfo) return NO_OFFSET;
  if (hasType(self.tzinfo, timeZoneType)) return method == "dst" ? NO_OFFSET : cast<PyTimeZone>(self.tzinfo).span;
  using offset = settle(startAskingOffset(self, method));
  return !offset ? OFFSET_FAILED : offset == None ? NO_OFFSET : cast<PyTimeDelta>(offset).span;
}

/** Return how far the zone is east of UTC, or None. */
@method("utcoffset", dateTimeType, timeOfDayType)
function startUtcOffset(self: PyDateTime): Deferred {
  return startAskingOffset(self, "utcoffset");
}

/** Return how much of the offset is due to summer time, or None. */
@method("dst", dateTimeType, timeOfDayType)
function startSummerOffset(self: PyDateTime): Deferred {
  return startAskingOffset(self, "dst");
}

/** Return the name of the zone, or None. */
@method("tzname", dateTimeType, timeOfDayType)
export function startZoneName(self: PyDateTime): Deferred {
  using name = wait(startAskingZone(self, "tzname"));
  if (!name || name == None || isStr(name)) return name;
  return raise(TypeError, `tzinfo.tzname() must return None or a string, not '${typeName(name)}'`);
}

function raiseAbstract(method: PyStr): Raised {
  return raise(NotImplementedError, `a tzinfo subclass must implement ${method}()`);
}

/** Return the zone's name at a datetime. */
@method("tzname", zoneInfoType)
function abstractName(_self: Value, _dt: Value): Owned {
  return raiseAbstract("tzname");
}

/** Return how far the zone is east of UTC at a datetime. */
@method("utcoffset", zoneInfoType)
function abstractOffset(_self: Value, _dt: Value): Owned {
  return raiseAbstract("utcoffset");
}

/** Return how much of the offset at a datetime is due to summer time. */
@method("dst", zoneInfoType)
function abstractSummerOffset(_self: Value, _dt: Value): Owned {
  return raiseAbstract("dst");
}

/** Turn a datetime that has this zone, but shows UTC, into the zone's own time. */
@method("fromutc", zoneInfoType, timeZoneType)
function startFromUtc(self: Value, dt: Value): Deferred {
  if (!isDateTime(dt)) return raise(TypeError, "fromutc: argument must be a datetime");
  if (cast<PyDateTime>(dt).tzinfo != self) return raise(ValueError, "fromutc: dt.tzinfo is not self");
  if (hasType(self, timeZoneType)) return startShifting(cast<PyDateTime>(dt), 0, cast<PyTimeZone>(self).span, self);
  return startCallImported("_dates", "from_utc", dt);
}

/** Give the class, the arguments and the state that make this zone. */
@method("__reduce__", zoneInfoType)
function reduceZone(self: Value): PyTuple | null {
  using method = getOptionalAttribute(self, "__getinitargs__");
  using args = !method ? 0 : method == ABSENT ? emptyTuple.value : call(method);
  using state = args ? callMethod(self, "__getstate__") : 0;
  return state ? tupleOf(typeOf(self).value, args, state) : null;
}

/** Return the arguments that make this zone. */
@method("__getinitargs__")
function initialArguments(self: PyTimeZone): PyTuple | null {
  return tupleOf(self.offset, self.name);
}

function checkZoneArgument(dt: Value, method: PyStr): Status {
  if (dt == None || isDateTime(dt)) return true;
  return raise(TypeError, `${method}(dt) argument must be a datetime instance or None, not ${typeName(dt)}`);
}

/** Return the fixed offset. */
@method("utcoffset")
function fixedOffset(self: PyTimeZone, dt: Value): Owned {
  return checkZoneArgument(dt, "utcoffset") ? retain(self.offset) : 0;
}

/** Return None, as a fixed offset has no summer time. */
@method("dst", timeZoneType)
function fixedSummerOffset(_self: PyTimeZone, dt: Value): Owned {
  return checkZoneArgument(dt, "dst") ? None : 0;
}

/** Return the name that the zone was given, or else one such as "UTC+01:00". */
@method("tzname")
function fixedName(self: PyTimeZone, dt: Value): Owned {
  return checkZoneArgument(dt, "tzname") ? describe(self) : 0;
}

@slot(Slot.Str)
function describe(self: PyTimeZone): Owned {
  if (self.name) return retain(self.name);
  return self.span ? valueOf(addZoneOffset(newBuilder().add("UTC"), self.span, char(":")).finish()) : "UTC".value;
}

@slot(Slot.Repr)
function represent(self: PyTimeZone): PyStr | null {
  if (self.value == dateState.utc) return "datetime.timezone.utc";
  if (!self.name) return `datetime.timezone(${showRepr(self.offset)})`;
  return `datetime.timezone(${showRepr(self.offset)}, ${showRepr(self.name)})`;
}

@slot(Slot.Compare)
function compareZones(self: PyTimeZone, other: Value, slot: Slot): Owned {
  if (!hasType(other, timeZoneType) || (slot != Slot.Equal && slot != Slot.NotEqual)) return NotImplemented;
  return compareByDifference(self.span - cast<PyTimeZone>(other).span, slot);
}

@slot(Slot.Hash)
function hashZone(self: PyTimeZone): Hash {
  return hashTimeDelta(cast<PyTimeDelta>(self.offset));
}
