import { startSleep } from "../../eval/parking";
import { Value } from "../../heap/references";
import { localDateAt, structTimeType } from "./dates";
import { startCallImported } from "../../object/calls";
import { Deferred, defineModule, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { MISSING, None, tagInt } from "../../object/value";
import { Clock, Nanoseconds, readClock } from "../../system/clocks";
import { AttributeError, ValueError } from "../../types/exceptions/hierarchy";
import { raiseOSError } from "../../types/exceptions/os-error";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";
import { PyTuple } from "../../types/tuple/tuple";

/** Clocks, sleeping, and conversions between seconds and dates. */
export const timeModule = defineModule("time");

function secondsOn(clock: Clock): f64 {
  return <f64>readClock(clock) / 1e9;
}

/** Return the seconds since 1970 began in UTC. */
@method
function time(): f64 {
  return secondsOn(Clock.Real);
}

/** Like `time`, in whole nanoseconds. */
@method
function timeNs(): i64 {
  return readClock(Clock.Real);
}

/** Return the seconds on a clock that never goes back. */
@method("monotonic", "perf_counter")
function monotonic(): f64 {
  return secondsOn(Clock.Monotonic);
}

/** Return the nanoseconds on a clock that never goes back. */
@method("monotonic_ns", "perf_counter_ns")
function monotonicNs(): i64 {
  return readClock(Clock.Monotonic);
}

/** Return the seconds of processor time that have been used. */
@method("process_time", "thread_time")
function processTime(): f64 {
  return secondsOn(Clock.Process);
}

/** Return the nanoseconds of processor time that have been used. */
@method("process_time_ns", "thread_time_ns")
function processTimeNs(): i64 {
  return readClock(Clock.Process);
}

const INVALID_ARGUMENT = 28;

/** Return the nanoseconds on one of the CLOCK_ clocks. */
@method
function clockGettimeNs(clock: i32): i64 {
  if (<u32>clock > <u32>Clock.Thread) return raiseOSError(INVALID_ARGUMENT);
  return readClock(clock);
}

/** Return the seconds on one of the CLOCK_ clocks. */
@method
function clockGettime(clock: i32): f64 {
  return <f64>clockGettimeNs(clock) / 1e9;
}

/** Return the smallest step of one of the CLOCK_ clocks, in seconds. */
@method
function clockGetres(clock: i32): f64 {
  if (<u32>clock > <u32>Clock.Thread) return raiseOSError(INVALID_ARGUMENT);
  return clock >= Clock.Process ? 1e-6 : 1e-9;
}

/** Describe the clock behind one of this module's functions. */
@method
function getClockInfo(name: PyStr): Deferred {
  return startCallImported("_time", "describe_clock", name.value);
}

/** Wait for a number of seconds. */
@method
function sleep(seconds: Nanoseconds): Deferred {
  if (seconds < 0) return raise(ValueError, "sleep length must be non-negative");
  return startSleep(seconds);
}

/** Return a date, or the local time now, as text in a format with % codes. */
@method
function strftime(format: PyStr, date: Value = MISSING): Deferred {
  return startCallImported("_time", "format_date", format.value, date);
}

/** Return a date, or the local time now, as text like 'Sat Jun  6 16:26:11 1998'. */
@method
function asctime(date: Value = MISSING): Deferred {
  return startCallImported("_time", "format_plainly", date);
}

/** Like `asctime`, for seconds since 1970. */
@method
function ctime(seconds: Value = None): Deferred {
  using date: PyTuple | null = localDateAt(seconds);
  return date ? asctime(date.value) : 0;
}

/** Return the seconds since 1970 of a date in local time. */
@method
function mktime(date: Value): Deferred {
  return startCallImported("_time", "seconds_of_local_date", date);
}

/** Read a date from text in a format with % codes. */
@method
function strptime(string: Value, format: Value = MISSING): Deferred {
  return startCallImported("_strptime", "_strptime_time", string, format);
}

/** Take up a change to the TZ variable. */
@method
function tzset(): Deferred {
  return startCallImported("_time", "read_zone");
}

/** Find the time zone's attributes on first use, since the host is slow to name a zone. */
@method("__getattr__")
function findZoneAttribute(name: PyStr): Deferred {
  const isZone = name == "timezone" || name == "altzone" || name == "daylight" || name == "tzname";
  if (!isZone) return raise(AttributeError, `module 'time' has no attribute '${name}'`);
  return startCallImported("_time", "zone_attribute", name.value);
}

/** List the module's attributes. */
@method("__dir__")
function listAttributes(): Deferred {
  return startCallImported("_time", "list_attributes");
}

@moduleSetup
function setUp(module: PyModule): Status {
  const type = structTimeType();
  return (
    type != null &&
    addTypeToModule(module, type!) &&
    addToModule(module, "_STRUCT_TM_ITEMS", tagInt(11)) &&
    addToModule(module, "CLOCK_REALTIME", tagInt(Clock.Real)) &&
    addToModule(module, "CLOCK_MONOTONIC", tagInt(Clock.Monotonic)) &&
    addToModule(module, "CLOCK_PROCESS_CPUTIME_ID", tagInt(Clock.Process)) &&
    addToModule(module, "CLOCK_THREAD_CPUTIME_ID", tagInt(Clock.Thread))
  );
}
