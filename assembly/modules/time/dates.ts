// From seconds to the fields of a date, in the Gregorian calendar.

import { Own, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { civilDateOf, EPOCH_ORDINAL, ordinalOf, weekdayOf } from "../datetime/calendar";
import { describeLocalZone } from "./local-zone";
import { timeModule } from "./module";
import { errorOccurred } from "../../object/errors";
import { PyType } from "../../object/type";
import { None, tagInt, True, untagInt } from "../../object/value";
import { Clock, floorDivideTime, NANOSECONDS, readClock, toTimeUnits } from "../../system/clocks";
import { raiseOSError } from "../../types/exceptions/os-error";
import { newStructSequence, newStructSequenceType, setStructField } from "../../types/struct-sequence";
import { PyTuple } from "../../types/tuple/tuple";

import { errno } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

const SECONDS_PER_DAY: i64 = 86400;
const DAYS_PER_400_YEARS: i64 = 146097;

@unmanaged
class DateTypes {
  date: Own<PyType | null>;
}

const types = staticData<DateTypes>();

/** Borrowed. */
export function structTimeType(): PyType | null {
  const fields = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst tm_zone tm_gmtoff";
  if (!types.date) types.date = newStructSequenceType("time.struct_time", fields, 9, "A date and a time of day.");
  return types.date;
}

export function structTimeAt(utcSeconds: i64, offset: i64, isSummer: bool, zone: Value): PyTuple | null {
  if (abs(utcSeconds) >> 56) return raiseOSError(errno.OVERFLOW);
  const days = floorDivideTime(utcSeconds + offset, SECONDS_PER_DAY);
  const second = utcSeconds + offset - days * SECONDS_PER_DAY;
  // The calendar repeats itself every 400 years, weekdays included.
  const era = floorDivideTime(days, DAYS_PER_400_YEARS);
  const ordinal = <i32>(days - era * DAYS_PER_400_YEARS) + EPOCH_ORDINAL;
  const civil = civilDateOf(ordinal);
  const year = era * 400 + (civil >> 9);
  if (<i64>(<i32>(year - 1900)) != year - 1900) return raiseOSError(errno.OVERFLOW);
  const date = newStructSequence(types.date!);
  if (!date) return null;
  setStructField(date, 0, tagInt(year));
  setStructField(date, 1, tagInt((civil >> 5) & 15));
  setStructField(date, 2, tagInt(civil & 31));
  setStructField(date, 3, tagInt(second / 3600));
  setStructField(date, 4, tagInt((second / 60) % 60));
  setStructField(date, 5, tagInt(second % 60));
  setStructField(date, 6, tagInt(weekdayOf(ordinal)));
  setStructField(date, 7, tagInt(ordinal - ordinalOf(<i32>(civil >> 9), 1, 0)));
  setStructField(date, 8, tagInt(<i64>isSummer));
  setStructField(date, 9, retain(zone));
  setStructField(date, 10, tagInt(offset));
  return date;
}

function wholeSeconds(seconds: Value): i64 {
  return seconds == None ? readClock(Clock.Real) / NANOSECONDS : toTimeUnits(seconds, 1);
}

/** Return the date in UTC at some seconds since 1970, or now. */
@method(timeModule)
function gmtime(seconds: Value = None): PyTuple | null {
  const whole = wholeSeconds(seconds);
  return errorOccurred() ? null : structTimeAt(whole, 0, false, "GMT".value);
}

/** Return the local date at some seconds since 1970, or now. */
@method(timeModule, "localtime")
export function localDateAt(seconds: Value = None): PyTuple | null {
  const whole = wholeSeconds(seconds);
  using zone = errorOccurred() ? null : describeLocalZone(whole);
  if (!zone) return null;
  const details = zone.items;
  return structTimeAt(whole, untagInt(details[0]), details[1] == True, details[2]);
}
