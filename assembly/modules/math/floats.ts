// The functions of math that take floats apart, round them or compare them.

import { isPointer, Owned, Value } from "../../heap/references";
import { mathModule, raiseMathDomain, raiseMathRange } from "./math";
import { startCallOptionalSpecial } from "../../object/attributes";
import { wait } from "../../object/continuation";
import { asIndexObject, toDouble, toIndexOr } from "../../object/conversions";
import { Deferred, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { ABSENT, boolValue, isSmallInt, None, tagInt, typeName, untagFloat } from "../../object/value";
import { OverflowError, TypeError, ValueError } from "../../types/exceptions/hierarchy";
import { binaryExponentOf, isInfinite, newFloat, significandOf } from "../../types/float/float";
import { fractionExponentOf } from "../../types/float/functions/hyperbolic";
import { exactSum, highPart, lowPart, productError, safeScaleFor } from "../../types/float/functions/wide";
import { truncatedRemainder } from "../../types/float/slots";
import { intJoin, intMultiply, intShiftLeft } from "../../types/int/arithmetic";
import { intFromDouble, scaledIntToDouble } from "../../types/int/floats";
import { intBitLength, intSign, intToInt64, isInt } from "../../types/int/int";
import { convertToInt } from "../../types/int/slots";
import { PyStr } from "../../types/str/string";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

function startRounding(x: Value, name: PyStr, isUpward: bool): Deferred {
  const result = wait(startCallOptionalSpecial(x, name));
  if (result != ABSENT) return result;
  const number = toDouble(x);
  return errorOccurred() ? 0 : intFromDouble(isUpward ? ceil(number) : floor(number));
}

/** The greatest integer that is no greater than x. */
@method("floor", mathModule)
function roundDown(x: Value): Deferred {
  if (isPointer(x)) return startRounding(x, "__floor__", false);
  return isSmallInt(x) ? x : intFromDouble(floor(untagFloat(x)));
}

/** The least integer that is no less than x. */
@method("ceil", mathModule)
function roundUp(x: Value): Deferred {
  if (isPointer(x)) return startRounding(x, "__ceil__", true);
  return isSmallInt(x) ? x : intFromDouble(ceil(untagFloat(x)));
}

/** The nearest integer toward zero. */
@method("trunc", mathModule)
function truncate(x: Value): Deferred {
  if (!isPointer(x)) return convertToInt(x);
  const result = wait(startCallOptionalSpecial(x, "__trunc__"));
  return result == ABSENT ? raise(TypeError, `type ${typeName(x)} doesn't define __trunc__ method`) : result;
}

/** Whether x is neither infinite nor NaN. */
@method(mathModule)
function isfinite(x: f64): Owned {
  return boolValue(isFinite(x));
}

/** Whether x is an infinity. */
@method(mathModule)
function isinf(x: f64): Owned {
  return boolValue(isInfinite(x));
}

/** Whether x is NaN. */
@method(mathModule)
function isnan(x: f64): Owned {
  return boolValue(x != x);
}

/** The magnitude of x with the sign of y. */
@method("copysign", mathModule)
function withSign(x: f64, y: f64): Owned {
  return newFloat(copysign(x, y));
}

function checkedRemainder(result: f64, x: f64, y: f64): Owned {
  return result != result && x == x && y == y ? raiseMathDomain() : newFloat(result);
}

/** The remainder of x / y that has the sign of x. */
@method(mathModule)
function fmod(x: f64, y: f64): Owned {
  return checkedRemainder(truncatedRemainder(x, y), x, y);
}

/** The distance from the nearest multiple of y to x. Ties go to the even multiple. */
@method(mathModule)
function remainder(x: f64, y: f64): Owned {
  const below = truncatedRemainder(abs(x), abs(y));
  const above = abs(y) - below;
  const roundsUp = below == above ? truncatedRemainder(0.5 * (abs(x) - below), abs(y)) != 0 : below > above;
  return checkedRemainder(copysign(1, x) * (roundsUp ? -above : below), x, y);
}

/** The pair (m, e) where x is m * 2**e and the magnitude of m is from 0.5 up to 1. */
@method(mathModule)
function frexp(x: f64): PyTuple | null {
  const exponent = x == 0 || !isFinite(x) ? 0 : fractionExponentOf(x);
  return pairOf(newFloat(Math.scalbn(x, -exponent)), tagInt(exponent));
}

/** x * 2**i. */
@method(mathModule)
function ldexp(x: f64, i: Value): Owned {
  if (!isInt(i)) return raise(TypeError, "Expected an int as second argument to ldexp.");
  const result = Math.scalbn(x, <i32>max<i64>(min<i64>(toIndexOr(i, null), 3000), -3000));
  return isInfinite(result) && isFinite(x) ? raiseMathRange() : newFloat(result);
}

/** The fractional and whole parts of x, both floats with its sign. */
@method(mathModule)
function modf(x: f64): PyTuple | null {
  return pairOf(newFloat(copysign(isInfinite(x) ? 0 : x - trunc(x), x)), newFloat(trunc(x)));
}

/** Floats in order, as consecutive integers. */
function rankOf(x: f64): i64 {
  return x < 0 ? -reinterpret<i64>(-x) : reinterpret<i64>(abs(x));
}

/** The float that is `steps` floats from x in the direction of y. */
@method(mathModule)
@keywordOnly("steps")
function nextafter(x: f64, y: f64, steps: Value = None): Owned {
  using count = steps == None ? tagInt(1) : asIndexObject(steps);
  if (!count) return 0;
  if (intSign(count) < 0) return raise(ValueError, "steps must be a non-negative integer");
  if (!intSign(count) || x != x) return newFloat(x);
  const stride = intBitLength(count) > 64 ? u64.MAX_VALUE : <u64>intToInt64(count);
  const distance = <u64>(x < y ? rankOf(y) - rankOf(x) : rankOf(x) - rankOf(y));
  if (y != y || stride > distance) return newFloat(y);
  const rank = x < y ? rankOf(x) + <i64>stride : rankOf(x) - <i64>stride;
  return newFloat(copysign(reinterpret<f64>(abs(rank)), rank ? <f64>rank : x));
}

/** The value of the lowest bit of x. */
@method(mathModule)
function ulp(x: f64): Owned {
  return newFloat(isFinite(x) ? Math.scalbn(1, binaryExponentOf(x)) : abs(x));
}

function signedSignificand(x: f64): Value {
  return tagInt(x < 0 ? -(<i64>significandOf(x)) : <i64>significandOf(x));
}

/** x * y + z, with one rounding. */
@method(mathModule)
function fma(x: f64, y: f64, z: f64): Owned {
  if (!isFinite(x) || !isFinite(y) || !isFinite(z) || x == 0 || y == 0) {
    const plain = isFinite(x) && isFinite(y) && !isFinite(z) ? z : x * y + z;
    return plain != plain && x == x && y == y && z == z
      ? raise(ValueError, "invalid operation in fma")
      : newFloat(plain);
  }
  if (safeScaleFor(abs(x)) == 1 && safeScaleFor(abs(y)) == 1 && abs(z) < 1e300) {
    const sum = exactSum(x * y, z);
    const rest = exactSum(lowPart(sum), productError(x, y));
    // Rounding the small terms to an odd neighbour keeps the last addition from seeing a false tie.
    let bits = reinterpret<i64>(highPart(rest));
    if (lowPart(rest) != 0 && !(bits & 1)) bits += (reinterpret<i64>(lowPart(rest)) ^ bits) < 0 ? -1 : 1;
    return newFloat(highPart(sum) + reinterpret<f64>(bits));
  }
  const productExponent = binaryExponentOf(x) + binaryExponentOf(y);
  const exponent = min(productExponent, binaryExponentOf(z));
  using product = intMultiply(signedSignificand(x), signedSignificand(y));
  using addend = intShiftLeft(signedSignificand(z), binaryExponentOf(z) - exponent);
  using exact = intJoin(product, productExponent - exponent, addend);
  if (!exact) return 0;
  const result = scaledIntToDouble(exact, exponent);
  return isFinite(result) ? newFloat(result) : raise(OverflowError, "overflow in fma");
}

export function checkTolerances(relative: f64, absolute: f64): Status {
  if (relative < 0 || absolute < 0) return raise(ValueError, "tolerances must be non-negative");
  return true;
}

/** Whether a and b differ by no more than `abs_tol`, or than `rel_tol` times the larger. */
@method(mathModule)
@keywords
@keywordOnly("relTol")
function isclose(a: f64, b: f64, relTol: f64 = 1e-9, absTol: f64 = 0.0): bool {
  if (!checkTolerances(relTol, absTol)) return false;
  if (a == b || isInfinite(a) || isInfinite(b)) return a == b;
  return abs(a - b) <= relTol * max(abs(a), abs(b)) || abs(a - b) <= absTol;
}
