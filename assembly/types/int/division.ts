// Division of ints, with the conventions of arithmetic.ts.

import { spendFuel } from "../../eval/fuel";
import { Owned, release, retain, Value } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { Raised } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes } from "../../object/memory";
import { cast, isSmallInt, tagInt, untagInt } from "../../object/value";
import { ZeroDivisionError } from "../exceptions/hierarchy";
import {
  highWord,
  intAbsolute,
  intAdd,
  intCompare,
  intJoin,
  intLowBits,
  intMultiply,
  intNegate,
  intShiftLeft,
  intShiftRight,
  intSubtract,
  intTrailingZeros,
  isDoubleWord,
  isWord,
  lowWord,
} from "./arithmetic";
import {
  intBitLength,
  intFromLimbs,
  intSign,
  intToInt64,
  newInt,
  newUnsignedInt,
  PyInt,
  superseding,
  viewInt,
} from "./int";
import { divideLimbs, divideLimbsByOne, remainderOfWide, setLimb, shiftLimbsLeft, shiftLimbsRight } from "./limbs";

/** With both a divisor and a quotient of this many bits, splitting beats long division. */
const RECURSION_THRESHOLD: i64 = 1600;
const SCRATCH_SIZE = 512;
const SCRATCH = memory.data(SCRATCH_SIZE, 8);

@unmanaged
class Division {
  remainder: Owned;
}

const division = staticData<Division>();

/** The remainder of the last `intDivide`, which must be taken exactly once. It is 0 if that failed. */
export function takeRemainder(): Owned {
  const remainder = division.remainder;
  division.remainder = 0;
  return remainder;
}

/** Consumes both halves of a result, which stand or fall together. */
@inline
function withRemainder(quotient: Owned, remainder: Owned): Owned {
  if (!quotient || !remainder) return superseding(quotient, superseding(remainder, 0));
  division.remainder = remainder;
  return quotient;
}

export function raiseZeroDivision(): Raised {
  return raise(ZeroDivisionError, "division by zero");
}

function divideDirectly(left: PyInt, right: PyInt, wantsQuotient: bool): Owned {
  const count = left.limbCount;
  const size = right.limbCount;
  if (count < size) return withRemainder(tagInt(0), intFromLimbs(left.limbs, count, false));
  const bytes = (<i64>count + 1 + size) << 2;
  using allocated: usize = bytes > SCRATCH_SIZE ? allocateBytes(bytes) : 0;
  if (bytes > SCRATCH_SIZE && !(allocated && spendFuel(count >> 2))) return 0;
  const work = allocated ? allocated : SCRATCH;
  if (size == 1) {
    const rest = divideLimbsByOne(work, left.limbs, count, right.limb(0));
    return withRemainder(wantsQuotient ? intFromLimbs(work, count, false) : tagInt(0), tagInt(rest));
  }
  const divisor = work + ((count + 1) << 2);
  const shift = <u64>clz(right.limb(size - 1));
  shiftLimbsLeft(divisor, right.limbs, size, shift);
  setLimb(work, count, shiftLimbsLeft(work, left.limbs, count, shift));
  if (!divideLimbs(work, count + 1, divisor, size)) return 0;
  shiftLimbsRight(work, work, size, shift);
  const quotient = wantsQuotient ? intFromLimbs(work + (size << 2), count + 1 - size, false) : tagInt(0);
  return withRemainder(quotient, intFromLimbs(work, size, false));
}

/** The quotient's two halves in turn, each estimated from the leading bits alone. Both operands are positive. */
function divideRecursively(left: Value, right: Value, quotientBits: i64): Owned {
  const surplus = intBitLength(right) - quotientBits - 64;
  if (surplus > 64) {
    using leftTop = intShiftRight(left, surplus);
    using rightTop = intShiftRight(right, surplus);
    using estimate = intDivide(leftTop, rightTop);
    using restTop = takeRemainder();
    using leftLow = intLowBits(left, surplus);
    using rightLow = intLowBits(right, surplus);
    using available = intJoin(restTop, surplus, leftLow);
    using owed = intMultiply(estimate, rightLow);
    using rest = intSubtract(available, owed);
    if (!rest || intSign(rest) >= 0) return withRemainder(retain(estimate), retain(rest));
    return withRemainder(intSubtract(estimate, tagInt(1)), intAdd(rest, right));
  }
  const half = quotientBits >> 1;
  using upper = intShiftRight(left, half);
  using high = intDivide(upper, right);
  using carried = takeRemainder();
  using lower = intLowBits(left, half);
  using joined = intJoin(carried, half, lower);
  using low = intDivide(joined, right);
  const remainder = takeRemainder();
  return withRemainder(intJoin(high, half, low), remainder);
}

function divideMagnitudes(left: Value, right: Value, wantsQuotient: bool): Owned {
  if (!isSmallInt(right) && intBitLength(right) > RECURSION_THRESHOLD) {
    const quotientBits = intBitLength(left) - intBitLength(right);
    if (quotientBits > RECURSION_THRESHOLD) {
      using dividend = intAbsolute(left);
      using divisor = intAbsolute(right);
      return dividend && divisor ? divideRecursively(dividend, divisor, quotientBits) : 0;
    }
  }
  return divideDirectly(viewInt(left), viewInt(right, 1), wantsQuotient);
}

/** The quotient, rounded down, or any int if it is not wanted. `takeRemainder` has to follow. */
export function intDivide(left: Value, right: Value, wantsQuotient: bool = true): Owned {
  if (!left || !right) return 0;
  const divisorSign = intSign(right);
  if (!divisorSign) return raiseZeroDivision();
  if (isSmallInt(left & right)) {
    const divisor = untagInt(right);
    const truncated = untagInt(left) / divisor;
    const rest = untagInt(left) - truncated * divisor;
    if (rest && (rest ^ divisor) < 0) return withRemainder(tagInt(truncated - 1), tagInt(rest + divisor));
    return withRemainder(newInt(truncated), tagInt(rest));
  }
  if (isWord(left) && isWord(right)) {
    const whole = lowWord(left) / lowWord(right);
    return withRemainder(newUnsignedInt(whole), newUnsignedInt(lowWord(left) - whole * lowWord(right)));
  }
  const isNegative = intSign(left) < 0;
  if (!isNegative && divisorSign > 0) return divideMagnitudes(left, right, wantsQuotient);
  using quotient = divideMagnitudes(left, right, wantsQuotient);
  using magnitude = takeRemainder();
  using rest = isNegative ? intNegate(magnitude) : retain(magnitude);
  if (isNegative == divisorSign < 0) return withRemainder(retain(quotient), retain(rest));
  if (rest == tagInt(0)) return withRemainder(intNegate(quotient), rest);
  return withRemainder(intSubtract(tagInt(-1), quotient), intAdd(rest, right));
}

export function intFloorDivide(left: Value, right: Value): Owned {
  const quotient = intDivide(left, right);
  release(takeRemainder());
  return quotient;
}

export function intRemainder(left: Value, right: Value): Owned {
  if (left && right && !isSmallInt(left) && cast<PyInt>(left).size > 0 && intSign(right) > 0) {
    const zeros = intTrailingZeros(right);
    if (zeros + 1 == intBitLength(right)) return intLowBits(left, zeros);
    const count = cast<PyInt>(left).size;
    if (isSmallInt(right) && right < tagInt(1 << 32) && count <= SCRATCH_SIZE >> 2) {
      return tagInt(divideLimbsByOne(SCRATCH, cast<PyInt>(left).limbs, count, untagInt(right)));
    }
    if (isDoubleWord(left) && isWord(right)) {
      const divisor = lowWord(right);
      const high = highWord(left);
      return newUnsignedInt(remainderOfWide(high < divisor ? high : high % divisor, lowWord(left), divisor));
    }
    if (count <= SCRATCH_SIZE >> 2) {
      return divideDirectly(cast<PyInt>(left), viewInt(right, 1), false) ? takeRemainder() : 0;
    }
  }
  release(intDivide(left, right, false));
  return takeRemainder();
}

/** The nearest quotient, with ties going to the even one. The divisor is positive. */
export function intDivideToNearest(left: Value, right: Value): Owned {
  using quotient = intDivide(left, right);
  using rest = takeRemainder();
  using doubled = intShiftLeft(rest, 1);
  if (!doubled) return 0;
  const order = intCompare(doubled, right) * intSign(right);
  return intAdd(quotient, tagInt(<i64>(order > 0 || (order == 0 && (intToInt64(quotient) & 1) != 0))));
}
