// Durations. Sums work on the fields, and products and quotients on an int of microseconds.

import { Contents } from "../../heap/blocks";
import { Owned, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { DAY_MICROSECONDS, daysIn, SECOND_MICROSECONDS, secondsInClock } from "./calendar";
import { addDateField } from "./format";
import { callMethod } from "../../object/calls";
import { char, defineType, Hash } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateObject, newInstance } from "../../object/memory";
import { orderSatisfies } from "../../object/operators";
import { Slot } from "../../object/slots";
import { isInstance, PyType, TypeFlag } from "../../object/type";
import {
  boolValue,
  cast,
  hasType,
  isSmallInt,
  MAX_SMALL_INT,
  MISSING,
  NotImplemented,
  PyObject,
  tagInt,
  typeName,
  untagInt,
  valueOf,
} from "../../object/value";
import { OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { floatValue, isFloat } from "../../types/float/float";
import { isIntOrFloat } from "../../types/float/slots";
import { intAdd, intMultiply, intMultiplyAdd, intTrailingZeros } from "../../types/int/arithmetic";
import { intDivideToNearest, intFloorDivide, intRemainder } from "../../types/int/division";
import { intFromDouble, intTrueDivide } from "../../types/int/floats";
import { isInt, newInt } from "../../types/int/int";
import { itemCountOf, itemsOf } from "../../types/list/list";
import { reductionOf } from "../../types/sequences/iterator-state";
import { newBuilder } from "../../types/str/builder";
import { PyStr } from "../../types/str/string";
import { hashTuple } from "../../types/tuple/methods";
import { isTuple, pairOf, PyTuple, tupleOf } from "../../types/tuple/tuple";

export const MAX_DELTA_DAYS = 999999999;
/** Up to here a duration's microseconds fit a tagged int. */
const SHORT_DAYS = 50000000;

//  0 refcount | 4 type | 8 days | 12 seconds | 16 microseconds
@unmanaged
export class PyTimeDelta extends PyObject {
  /** Whole days. Only this field can be negative. */
  @member
  days: i32;
  /** Seconds beyond the days. */
  @member
  seconds: i32;
  /** Microseconds beyond the seconds. */
  @member
  microseconds: i32;

  /** The microseconds beyond the days. */
  @inline
  get clock(): i64 {
    return <i64>this.seconds * SECOND_MICROSECONDS + this.microseconds;
  }

  /** All its microseconds, if it is known to be short. */
  @inline
  get span(): i64 {
    return <i64>this.days * DAY_MICROSECONDS + this.clock;
  }
}

/** A duration, exact to the microsecond. */
export const timeDeltaType = defineType<PyTimeDelta>("datetime.timedelta", TypeFlag.Base);

@inline
export function isTimeDelta(value: Value): bool {
  return hasType(value, timeDeltaType) || isInstance(value, timeDeltaType);
}

export function newTimeDelta(days: i64, microseconds: i64, type: PyType = timeDeltaType): Owned {
  const carry = daysIn(microseconds);
  const total = days + carry;
  if (abs(total) > MAX_DELTA_DAYS) {
    if (total != <i64>(<i32>total)) return raise(OverflowError, "Python int too large to convert to C int");
    return raise(OverflowError, `days=${total}; must have magnitude <= ${MAX_DELTA_DAYS}`);
  }
  const delta =
    type == timeDeltaType
      ? allocateObject<PyTimeDelta>(type, offsetof<PyTimeDelta>(), Contents.Leaf)
      : newInstance<PyTimeDelta>(type);
  if (!delta) return 0;
  const clock = microseconds - carry * DAY_MICROSECONDS;
  delta.days = <i32>total;
  delta.seconds = secondsInClock(clock);
  delta.microseconds = <i32>(clock - <i64>delta.seconds * SECOND_MICROSECONDS);
  return delta.value;
}

function microsecondsOf(value: Value): Owned {
  const delta = cast<PyTimeDelta>(value);
  if (abs(delta.days) < SHORT_DAYS) return tagInt(delta.span);
  return intMultiplyAdd(tagInt(delta.days), tagInt(DAY_MICROSECONDS), tagInt(delta.clock));
}

/** Consumes an int of microseconds, which is 0 from a call that failed. */
function deltaFrom(microseconds: Owned, type: PyType = timeDeltaType): Owned {
  if (isSmallInt(microseconds)) return newTimeDelta(0, untagInt(microseconds), type);
  using total = microseconds;
  using days = total ? intFloorDivide(total, tagInt(DAY_MICROSECONDS)) : 0;
  const clock = days ? intRemainder(total, tagInt(DAY_MICROSECONDS)) : 0;
  if (!clock) return 0;
  return newTimeDelta(isSmallInt(days) ? untagInt(days) : MAX_SMALL_INT, untagInt(clock), type);
}

@unmanaged
class Rounding {
  /** The parts of a microsecond that the constructor's floats have left so far. */
  leftover: f64;
}

const rounding = staticData<Rounding>();

/** Consumes `total`, and adds to it an amount of some unit. */
function addAmount(total: Owned, amount: Value, unit: i64, name: PyStr): Owned {
  if (!amount || !total) return total;
  if (isSmallInt(amount) && isSmallInt(total) && abs(untagInt(amount)) < 1 << 22) {
    return newInt(untagInt(total) + untagInt(amount) * unit);
  }
  using before = total;
  if (isInt(amount)) return intMultiplyAdd(amount, tagInt(unit), before);
  if (!isFloat(amount))
    return raise(TypeError, `unsupported type for timedelta ${name} component: ${typeName(amount)}`);
  const number = floatValue(amount);
  using whole = intFromDouble(number);
  using sum = whole ? intMultiplyAdd(whole, tagInt(unit), before) : 0;
  if (!sum) return 0;
  const rest = (number - trunc(number)) * <f64>unit;
  rounding.leftover += rest - trunc(rest);
  return intAdd(sum, tagInt(<i64>rest));
}

@slot(Slot.Construct, timeDeltaType)
@keywords
function construct(
  type: PyType,
  days: Value = MISSING,
  seconds: Value = MISSING,
  microseconds: Value = MISSING,
  milliseconds: Value = MISSING,
  minutes: Value = MISSING,
  hours: Value = MISSING,
  weeks: Value = MISSING,
): Owned {
  rounding.leftover = 0;
  let total = addAmount(tagInt(0), microseconds, 1, "microseconds");
  total = addAmount(total, milliseconds, 1000, "milliseconds");
  total = addAmount(total, seconds, SECOND_MICROSECONDS, "seconds");
  total = addAmount(total, minutes, 60 * SECOND_MICROSECONDS, "minutes");
  total = addAmount(total, hours, 3600 * SECOND_MICROSECONDS, "hours");
  total = addAmount(total, days, DAY_MICROSECONDS, "days");
  total = addAmount(total, weeks, 7 * DAY_MICROSECONDS, "weeks");
  const leftover = rounding.leftover;
  if (total && leftover != 0) {
    // A tie goes to the even total.
    const parity = abs(leftover - nearest(leftover)) == 0.5 && intTrailingZeros(total) == 0 && total != tagInt(0);
    const whole = parity ? nearest(leftover + 1) - 1 : nearest(leftover);
    total = addAmount(total, tagInt(<i64>whole), 1, "microseconds");
  }
  return deltaFrom(total, type);
}

@slot(Slot.Add, Slot.Subtract, timeDeltaType)
function add(left: Value, right: Value, slot: Slot): Owned {
  if (!isTimeDelta(left) || !isTimeDelta(right)) return NotImplemented;
  const first = cast<PyTimeDelta>(left);
  const second = cast<PyTimeDelta>(right);
  const sign: i64 = slot == Slot.Add ? 1 : -1;
  return newTimeDelta(sign * second.days + first.days, sign * second.clock + first.clock);
}

@slot(Slot.Negative, Slot.Positive, Slot.Absolute)
function changeSign(self: PyTimeDelta, slot: Slot): Owned {
  const sign: i64 = slot == Slot.Negative || (slot == Slot.Absolute && self.days < 0) ? -1 : 1;
  return newTimeDelta(sign * self.days, sign * self.clock);
}

/** Multiplies or divides exactly, and then rounds. */
function scaleByFloat(microseconds: Value, factor: Value, divides: bool): Owned {
  using ratio = callMethod(factor, "as_integer_ratio");
  if (!ratio) return 0;
  if (!isTuple(ratio)) {
    return raise(TypeError, `unexpected return type from as_integer_ratio(): expected tuple, not '${typeName(ratio)}'`);
  }
  if (itemCountOf(ratio) != 2) return raise(ValueError, "as_integer_ratio() must return a 2-tuple");
  const terms = itemsOf(ratio);
  if (!isInt(terms[0]) || !isInt(terms[1])) return raise(TypeError, "as_integer_ratio() must return integers");
  using product = intMultiply(microseconds, terms[<i32>divides]);
  return product ? deltaFrom(intDivideToNearest(product, terms[<i32>!divides])) : 0;
}

@slot(Slot.Multiply, timeDeltaType)
function multiply(left: Value, right: Value): Owned {
  const factor = isTimeDelta(left) ? right : left;
  if (!isIntOrFloat(factor)) return NotImplemented;
  using microseconds = microsecondsOf(factor == right ? left : right);
  if (!microseconds) return 0;
  return isInt(factor) ? deltaFrom(intMultiply(microseconds, factor)) : scaleByFloat(microseconds, factor, false);
}

@slot(Slot.Divide, Slot.FloorDivide, Slot.Remainder, Slot.DivideWithRemainder, timeDeltaType)
function divide(left: Value, right: Value, slot: Slot): Owned {
  if (!isTimeDelta(left)) return NotImplemented;
  using dividend = microsecondsOf(left);
  if (!dividend) return 0;
  if (!isTimeDelta(right)) {
    if (slot == Slot.Divide && isFloat(right)) return scaleByFloat(dividend, right, true);
    if (slot == Slot.Divide && isInt(right)) return deltaFrom(intDivideToNearest(dividend, right));
    return slot == Slot.FloorDivide && isInt(right) ? deltaFrom(intFloorDivide(dividend, right)) : NotImplemented;
  }
  using divisor = microsecondsOf(right);
  if (!divisor) return 0;
  if (slot == Slot.Divide) return intTrueDivide(dividend, divisor);
  if (slot == Slot.FloorDivide) return intFloorDivide(dividend, divisor);
  const rest = deltaFrom(intRemainder(dividend, divisor));
  return slot == Slot.Remainder || !rest ? rest : valueOf(pairOf(intFloorDivide(dividend, divisor), rest));
}

/** The result of a comparison whose left side exceeds its right by `difference`. */
export function compareByDifference(difference: i64, slot: Slot): Value {
  return boolValue(orderSatisfies(<i32>(difference > 0) - <i32>(difference < 0), slot));
}

@slot(Slot.Compare)
function compareDeltas(self: PyTimeDelta, other: Value, slot: Slot): Owned {
  if (!isTimeDelta(other)) return NotImplemented;
  const right = cast<PyTimeDelta>(other);
  return compareByDifference(self.days == right.days ? self.clock - right.clock : <i64>self.days - right.days, slot);
}

@slot(Slot.Truth)
function isNonZero(self: PyTimeDelta): Owned {
  return boolValue((self.days | self.seconds | self.microseconds) != 0);
}

function fieldsOf(self: PyTimeDelta): PyTuple | null {
  return tupleOf(tagInt(self.days), tagInt(self.seconds), tagInt(self.microseconds));
}

@slot(Slot.Hash)
export function hashTimeDelta(self: PyTimeDelta): Hash {
  using fields = fieldsOf(self);
  return fields ? hashTuple(fields) : -1;
}

/** Give the class and the arguments that make this duration. */
@method("__reduce__")
function reduce(self: PyTimeDelta): PyTuple | null {
  return reductionOf(self.type.value, fieldsOf(self));
}

/** Return the whole duration in seconds, as a float. */
@method
function totalSeconds(self: PyTimeDelta): Owned {
  using microseconds = microsecondsOf(self.value);
  return microseconds ? intTrueDivide(microseconds, tagInt(SECOND_MICROSECONDS)) : 0;
}

@slot(Slot.Repr)
function represent(self: PyTimeDelta): PyStr | null {
  const text = newBuilder().add(self.type.fullName).add("(");
  if (self.days) text.add("days=").addInteger(self.days);
  if (self.seconds) text.add(self.days ? ", seconds=" : "seconds=").addInteger(self.seconds);
  if (self.microseconds) {
    text.add(self.days | self.seconds ? ", microseconds=" : "microseconds=").addInteger(self.microseconds);
  }
  return text.add(self.days | self.seconds | self.microseconds ? ")" : "0)").finish();
}

@slot(Slot.Str)
function describe(self: PyTimeDelta): PyStr | null {
  const text = newBuilder();
  if (self.days) text.addInteger(self.days).add(abs(self.days) == 1 ? " day, " : " days, ");
  text.addInteger(self.seconds / 3600);
  addDateField(text, char(":"), (self.seconds / 60) % 60, 2);
  addDateField(text, char(":"), self.seconds % 60, 2);
  if (self.microseconds) addDateField(text, char("."), self.microseconds, 6);
  return text.finish();
}
