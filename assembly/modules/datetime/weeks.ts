// Days of the week, and ISO week dates.

import { Owned, Value } from "../../heap/references";
import { checkedWeekOrdinal, firstIsoMonday, isoYearOf, weekdayOf } from "./calendar";
import { dateType, PyDate, startMakingDate } from "./moment";
import { toInt32 } from "../../object/conversions";
import { Deferred, defineType } from "../../object/declarations";
import { errorOccurred, raise, swallowError } from "../../object/errors";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType, TypeFlag } from "../../object/type";
import { tagInt, untagInt } from "../../object/value";
import { OverflowError, ValueError } from "../../types/exceptions/hierarchy";
import { reductionOf } from "../../types/sequences/iterator-state";
import { PyStr } from "../../types/str/string";
import { PyTuple, tupleFrom, tupleOf, tupleType } from "../../types/tuple/tuple";

@unmanaged
export class PyWeekDate extends PyTuple {}

/** An ISO year, week and weekday. */
export const weekDateType = defineType<PyWeekDate>(
  "datetime.IsoCalendarDate",
  TypeFlag.StoresLength | TypeFlag.Tuple | TypeFlag.VariableSize | TypeFlag.Sequence,
  tupleType,
);

@slot(Slot.Construct, weekDateType)
@keywords
function newWeekDate(_type: PyType, year: i32, week: i32, weekday: i32): Owned {
  const date = newInstance<PyWeekDate>(weekDateType, 3 << 3);
  if (!date) return 0;
  date.length = 3;
  date.items[0] = tagInt(year);
  date.items[1] = tagInt(week);
  date.items[2] = tagInt(weekday);
  return date.value;
}

/** The year that has the week's Thursday. */
@getter("year")
function isoYear(self: PyWeekDate): Value {
  return self.items[0];
}

/** From 1 to 53. */
@getter("week")
function isoWeek(self: PyWeekDate): Value {
  return self.items[1];
}

/** From 1, for Monday, to 7. */
@getter("weekday")
function isoDay(self: PyWeekDate): Value {
  return self.items[2];
}

@slot(Slot.Repr)
function represent(self: PyWeekDate): PyStr | null {
  const year = untagInt(self.items[0]);
  return `datetime.IsoCalendarDate(year=${year}, week=${untagInt(self.items[1])}, weekday=${untagInt(self.items[2])})`;
}

/** Have it pickled as a plain tuple. */
@method("__reduce__")
function reduce(self: PyWeekDate): PyTuple | null {
  using items = tupleFrom(self.items, 3);
  return items ? reductionOf(tupleType.value, tupleOf(items.value)) : null;
}

/** Return the day of the week, from 0 for Monday. */
@method("weekday")
function dayOfWeek(self: PyDate): i32 {
  return weekdayOf(self.ordinal);
}

/** Return the day of the week, from 1 for Monday. */
@method
function isoweekday(self: PyDate): i32 {
  return weekdayOf(self.ordinal) + 1;
}

/** Return the ISO year, week and weekday. */
@method
function isocalendar(self: PyDate): Owned {
  const day = weekdayOf(self.ordinal);
  const year = isoYearOf(self.ordinal);
  return newWeekDate(weekDateType, year, (self.ordinal - firstIsoMonday(year)) / 7 + 1, day + 1);
}

function toWeekField(value: Value): i32 {
  const field = errorOccurred() ? 0 : toInt32(value);
  if (swallowError(OverflowError)) return raise(ValueError, "ISO calendar component out of range");
  return field;
}

/** Make the date of an ISO year, week and weekday. */
@classMethod(dateType)
@keywords
function fromisocalendar(type: PyType, year: Value, week: Value, day: Value): Deferred {
  const years: i32 = toWeekField(year);
  const weeks: i32 = toWeekField(week);
  const days: i32 = toWeekField(day);
  return errorOccurred() ? 0 : startMakingDate(type, checkedWeekOrdinal(years, weeks, days));
}
