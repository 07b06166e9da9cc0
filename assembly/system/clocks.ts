// Reading the clocks, and sleeping. Times are in nanoseconds.

import { Value } from "../heap/references";
import { hasIndex, toIndexOr } from "../object/conversions";
import { showType } from "../object/declarations";
import { errorOccurred, raise } from "../object/errors";
import { OverflowError, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { floatValue, isFloat } from "../types/float/float";

import { clock_time_get, poll_oneoff } from "@assemblyscript/wasi-shim/assembly/bindings/wasi_snapshot_preview1";

export const NANOSECONDS: i64 = 1_000_000_000;

/** WASI's numbers, which are Linux's too. */
export const enum Clock {
  Real,
  Monotonic,
  Process,
  Thread,
}

const reading = memory.data(8, 8);
//  0 userdata | 8 tag | 16 clock | 24 timeout | 32 precision | 40 flags
const subscription = memory.data(48, 8);
const event = memory.data(32, 8);

export function readClock(clock: Clock): i64 {
  clock_time_get(clock, 0, reading);
  return load<i64>(reading);
}

/** Blocks the host. A signal cuts it short. */
export function blockFor(duration: i64): void {
  store<u32>(subscription, Clock.Monotonic, 16);
  store<i64>(subscription, duration, 24);
  poll_oneoff(subscription, event, 1, reading);
}

@inline
export function floorDivideTime(time: i64, unit: i64): i64 {
  const quotient = time / unit;
  return quotient - <i64>(quotient * unit > time);
}

/** A number of seconds in whole units, rounded down. */
export function toTimeUnits(value: Value, unitsPerSecond: i64): i64 {
  const limit = i64.MAX_VALUE / unitsPerSecond;
  const overflow = "timestamp out of range for platform time_t";
  if (isFloat(value)) {
    const seconds = floor(floatValue(value));
    if (seconds != seconds) return raise(ValueError, "Invalid value NaN (not a number)");
    if (max(-seconds, floatValue(value)) * <f64>unitsPerSecond >= <f64>i64.MAX_VALUE)
      return raise(OverflowError, overflow);
    return <i64>seconds * unitsPerSecond + <i64>((floatValue(value) - seconds) * <f64>unitsPerSecond);
  }
  if (!hasIndex(value))
    return raise(TypeError, `'${showType(value)}' object cannot be interpreted as an integer or float`);
  const whole = toIndexOr(value, null);
  if (errorOccurred()) return -1;
  if (whole >= limit || whole <= -limit) return raise(OverflowError, overflow);
  return whole * unitsPerSecond;
}

/** A parameter that Python gives in seconds. */
export type Nanoseconds = i64;

export function toNanoseconds(value: Value): Nanoseconds {
  return toTimeUnits(value, NANOSECONDS);
}
