// sum. Runs of floats and of complex numbers are added with Neumaier's compensation.

import { isPointer, Owned, release, retain, Value } from "../../heap/references";
import { settle, wait } from "../../object/continuation";
import { toDouble } from "../../object/conversions";
import { builtinsModule } from "../../object/core-modules";
import { Deferred, Status } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { startBinary } from "../../object/operators";
import { Slot, startSlot } from "../../object/slots";
import { hasTypeFlag, isInstance, TypeFlag } from "../../object/type";
import {
  ABSENT,
  cast,
  fitsSmallInt,
  hasType,
  isSmallFloat,
  isSmallInt,
  tagInt,
  typeOf,
  untagFloat,
  untagInt,
  valueOf,
} from "../../object/value";
import { bytearrayType } from "../../types/bytes/bytearray";
import { complexType, newComplex, PyComplex } from "../../types/complex/complex";
import { TypeError } from "../../types/exceptions/hierarchy";
import { floatType, floatValue, isFloat, newFloat } from "../../types/float/float";
import { boolType, intFitsInt64, intType, isInt } from "../../types/int/int";
import { isExactSequence, itemCountOf, itemsOf } from "../../types/list/list";
import { spendOnItems, startSource, startTake } from "../../types/sequences/stepping";
import { isStr } from "../../types/str/string";
import { pairOf } from "../../types/tuple/tuple";

/** A total only moves forward through these. */
const enum Phase {
  Ints,
  Floats,
  Complexes,
  Objects,
}

/** What `left + right` lost to rounding. */
@inline
function roundingError(left: f64, right: f64): f64 {
  const total = left + right;
  return abs(left) >= abs(right) ? left - total + right : right - total + left;
}

/** An infinite or NaN error would spoil a total that overflowed, and one of zero the sign of -0.0. */
function corrected(total: f64, error: f64): f64 {
  return error != 0 && isFinite(error) ? total + error : total;
}

function phaseFor(total: Value, earliest: Phase): Phase {
  const type = typeOf(total);
  if (earliest <= Phase.Ints && type == intType && intFitsInt64(total)) return Phase.Ints;
  if (earliest <= Phase.Floats && type == floatType) return Phase.Floats;
  return earliest <= Phase.Complexes && type == complexType ? Phase.Complexes : Phase.Objects;
}

/** Adds numbers to a float or complex `start`, until an item of another kind, which is added plainly. */
function startSumFloats(source: Value, taken: usize, start: Value, error: f64): Deferred {
  const isComplexSum: bool = !isFloat(start);
  let real: f64 = isComplexSum ? cast<PyComplex>(start).real : floatValue(start);
  let imaginary: f64 = isComplexSum ? cast<PyComplex>(start).imag : 0;
  let realError: f64 = error;
  let imaginaryError: f64 = 0;
  let item: Owned = 0;
  while (true) {
    item = wait(startTake(source, load<i32>(taken)));
    store<i32>(taken, (load<i32>(taken) + 1) & i32.MAX_VALUE);
    let term: f64 = untagFloat(item);
    if (!isSmallFloat(item)) {
      if (isComplexSum && hasType(item, complexType)) {
        term = cast<PyComplex>(item).real;
        imaginaryError += roundingError(imaginary, cast<PyComplex>(item).imag);
        imaginary += cast<PyComplex>(item).imag;
      } else if (isSmallInt(item) || hasType(item, floatType) || (isComplexSum && isFloat(item))) {
        term = toDouble(item);
      } else if (isInt(item)) {
        using converted = settle(startSlot(intType.slot(Slot.ToFloat), Slot.ToFloat, item));
        if (!converted) return valueOf(pairOf(0, item));
        term = floatValue(converted);
      } else {
        break;
      }
      release(item);
    }
    realError += roundingError(real, term);
    real += term;
  }
  using other: Value = item;
  if (!other) return 0;
  real = corrected(real, realError);
  using total: Value = isComplexSum ? newComplex(real, corrected(imaginary, imaginaryError)) : newFloat(real);
  if (other == ABSENT) store<i32>(taken, -1);
  if (!total || other == ABSENT) return total;
  return startBinary(total, other, Slot.Add);
}

/** Adds up tagged ints from a list or tuple while that is all they are. Stores how many it took. */
function sumStoredInts(sequence: Value, start: Value, taken: usize): Value {
  const items = itemsOf(sequence);
  const count = itemCountOf(sequence);
  let total = untagInt(start);
  let index = 0;
  for (; index < count; index++) {
    const next = total + untagInt(items[index]);
    if (!isSmallInt(items[index]) || !fitsSmallInt(next)) break;
    total = next;
  }
  store<i32>(taken, index);
  return spendOnItems(index) ? tagInt(total) : 0;
}

function rejectJoinable(start: Value): Status {
  if (isStr(start)) return raise(TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
  if (hasTypeFlag(start, TypeFlag.Bytes)) return raise(TypeError, "sum() can't sum bytes [use b''.join(seq) instead]");
  if (!isInstance(start, bytearrayType)) return true;
  return raise(TypeError, "sum() can't sum bytearray [use b''.join(seq) instead]");
}

/** `error` is what a float `start` has lost to rounding so far. */
function startSum(iterable: Value, start: Value, error: f64): Deferred {
  using source = wait(startSource(iterable));
  if (!source || (isPointer(start) && !rejectJoinable(start))) return 0;
  // How many items of a list or tuple have been taken, or -1 at the end.
  using taken: usize = allocateBytes(4);
  if (!taken) return 0;
  store<i32>(taken, 0);
  let total: Owned = isExactSequence(source) && isSmallInt(start) ? sumStoredInts(source, start, taken) : retain(start);
  let phase = phaseFor(total, Phase.Ints);
  while (total) {
    const before: Owned = total;
    if (phase == Phase.Floats || phase == Phase.Complexes) {
      total = wait(startSumFloats(source, taken, before, error));
      error = 0;
      release(before);
      if (load<i32>(taken) == -1) break;
      phase = phaseFor(total, phase + 1);
      continue;
    }
    const item = wait(startTake(source, load<i32>(taken)));
    if (item == ABSENT) break;
    store<i32>(taken, (load<i32>(taken) + 1) & i32.MAX_VALUE);
    if (isSmallInt(before & item) && fitsSmallInt(untagInt(before) + untagInt(item))) {
      total = before + item - 1;
      continue;
    }
    const isInteger: bool = typeOf(item) == intType || hasType(item, boolType);
    total = wait(item ? startBinary(before, item, Slot.Add) : 0);
    release(before);
    release(item);
    if (phase == Phase.Ints) phase = phaseFor(total, isInteger ? Phase.Ints : Phase.Floats);
  }
  return total;
}

/** The total of `start` and the items. */
@method(builtinsModule)
@keywords("start")
function sum(iterable: Value, start: Value = tagInt(0)): Deferred {
  return startSum(iterable, start, 0);
}

/** See jit/restarts.ts. `total` is 0 before the first float. */
export function restartSum(generator: Value, total: Owned, error: Owned): Deferred {
  using start: Value = total ? total : tagInt(0);
  using lost: Value = error;
  return startSum(generator, start, lost ? floatValue(lost) : 0);
}
