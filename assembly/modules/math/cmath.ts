// The formulas are Kahan's, from "Branch Cuts for Complex Elementary Functions". Infinities and NaNs follow Annex G of
// the C standard. A function here reports a failure by setting the exception, whatever it returns.

import { Owned, Value } from "../../heap/references";
import { checkTolerances } from "./floats";
import { addMathConstants, raiseMathDomain, raiseMathRange } from "./math";
import { defineModule, Status } from "../../object/declarations";
import { errorOccurred } from "../../object/errors";
import { MISSING } from "../../object/value";
import { divideComplex, isZeroComplex } from "../../types/complex/arithmetic";
import {
  boxComplex,
  Complex,
  complexOf,
  hasInfinitePart,
  imaginaryPart,
  isFiniteComplex,
  newComplex,
  realPart,
  toComplex,
} from "../../types/complex/complex";
import { isInfinite, newFloat } from "../../types/float/float";
import { areaSine, hyperbolicCosine, hyperbolicSine, hyperbolicTangent } from "../../types/float/functions/hyperbolic";
import { arcTangent2, cosine, sine, tangent } from "../../types/float/functions/trigonometry";
import { hypotenuse } from "../../types/float/functions/wide";
import { addToModule, PyModule } from "../../types/module";
import { pairOf, PyTuple } from "../../types/tuple/tuple";

/** Mathematical functions of complex numbers. */
export const cmathModule = defineModule("cmath");

const LARGE: f64 = f64.MAX_VALUE / 4;
const LOG_OF_LARGE: f64 = 708.3964185322641;
const SMALLEST_NORMAL: f64 = 2.2250738585072014e-308;
const QUARTER_TURN: f64 = Math.PI / 2;

@moduleSetup
function setUp(module: PyModule): Status {
  return (
    addMathConstants(module) &&
    addToModule(module, "infj", newComplex(0, Infinity)) &&
    addToModule(module, "nanj", newComplex(0, NaN))
  );
}

function resultOf(z: Complex): Owned {
  return errorOccurred() ? 0 : boxComplex(z);
}

function outsideDomain(): Complex {
  raiseMathDomain();
  return complexOf(NaN, NaN);
}

function inRange(real: f64, imaginary: f64): Complex {
  if (isInfinite(real) || isInfinite(imaginary)) raiseMathRange();
  return complexOf(real, imaginary);
}

function areFinite(x: f64, y: f64): bool {
  return isFinite(x) && isFinite(y);
}

/** The logarithm of the magnitude of a number that is huge or not finite. */
function logOfHuge(x: f64, y: f64): f64 {
  return Math.log(hypotenuse(x / 2, y / 2));
}

/** -1 or 1, where a NaN counts as positive. */
function signOf(x: f64): f64 {
  return x == x ? copysign(1, x) : 1;
}

function isHuge(x: f64, y: f64): bool {
  return !(abs(x) <= LARGE && abs(y) <= LARGE);
}

/** Divides by i. */
function turnedBack(z: Complex): Complex {
  return complexOf(imaginaryPart(z), -realPart(z));
}

function rootOf(x: f64, y: f64): Complex {
  if (isInfinite(y)) return complexOf(Infinity, y);
  if (x == -Infinity && y != y) return complexOf(NaN, Infinity);
  if (x == 0 && y == 0) return complexOf(0, y);
  let major: f64;
  if (max(abs(x), abs(y)) < SMALLEST_NORMAL) {
    const scaled = Math.scalbn(abs(x), 53);
    major = Math.scalbn(sqrt(scaled + hypotenuse(scaled, Math.scalbn(y, 53))), -27);
  } else {
    major = 2 * sqrt(abs(x) / 8 + hypotenuse(x / 8, y / 8));
  }
  const minor = abs(y) / (2 * major);
  return x >= 0 ? complexOf(major, signOf(y) * minor) : complexOf(minor, signOf(y) * major);
}

function logarithmOf(z: Complex): Complex {
  const x = realPart(z);
  const y = imaginaryPart(z);
  const larger = max(abs(x), abs(y));
  const smaller = min(abs(x), abs(y));
  if (larger == 0) return outsideDomain();
  let real: f64;
  if (isHuge(x, y)) real = logOfHuge(x, y) + Math.LN2;
  else if (larger < SMALLEST_NORMAL)
    real = Math.log(hypotenuse(Math.scalbn(x, 53), Math.scalbn(y, 53))) - 53 * Math.LN2;
  else {
    const length = hypotenuse(x, y);
    const isNearOne = length >= 0.71 && length <= 1.73;
    real = isNearOne ? Math.log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2 : Math.log(length);
  }
  return complexOf(real, arcTangent2(y, x));
}

/** `(real * cos(angle), imaginary * sin(angle))`, where a zero angle gives a zero even from an infinity. */
function rotated(real: f64, imaginary: f64, angle: f64): Complex {
  return complexOf(real * cosine(angle), angle == 0 ? signOf(imaginary) * angle : imaginary * sine(angle));
}

/** The same for factors that were divided by e if `isReduced`, so that they do not overflow before the result does. */
function rotatedInRange(real: f64, imaginary: f64, angle: f64, isReduced: bool): Complex {
  const scale = isReduced ? Math.E : 1;
  return inRange(real * cosine(angle) * scale, imaginary * sine(angle) * scale);
}

function hyperbolicOf(x: f64, y: f64, isSine: bool): Complex {
  if (isInfinite(y) && x == x) return outsideDomain();
  if (!isFinite(y) && x == 0) return isSine ? complexOf(0, NaN) : complexOf(NaN, 0);
  if (!isFinite(y)) return complexOf(isInfinite(x) ? Infinity : NaN, NaN);
  if (x != x) return complexOf(NaN, y != 0 ? NaN : isSine ? y : 0);
  const isReduced = abs(x) > LOG_OF_LARGE;
  const reduced = isReduced ? x - signOf(x) : x;
  const real = isSine ? hyperbolicSine(reduced) : hyperbolicCosine(reduced);
  const imaginary = isSine ? hyperbolicCosine(reduced) : hyperbolicSine(reduced);
  return isFinite(x) ? rotatedInRange(real, imaginary, y, isReduced) : rotated(real, imaginary, y);
}

function hyperbolicTangentOf(x: f64, y: f64): Complex {
  if (isInfinite(y) && isFinite(x)) return outsideDomain();
  if (isInfinite(x) || (abs(x) > LOG_OF_LARGE && y == y)) {
    return complexOf(signOf(x), isFinite(y) ? 4 * sine(y) * cosine(y) * Math.exp(-2 * abs(x)) : 0);
  }
  if (!areFinite(x, y)) return complexOf(x == 0 ? x : NaN, y == 0 ? y : NaN);
  const real = hyperbolicTangent(x);
  const imaginary = tangent(y);
  const secant = 1 / hyperbolicCosine(x);
  const denominator = 1 + real * imaginary * (real * imaginary);
  return complexOf((real * (1 + imaginary * imaginary)) / denominator, (imaginary / denominator) * secant * secant);
}

function areaSineOf(x: f64, y: f64): Complex {
  if (isHuge(x, y)) {
    return complexOf(signOf(x) * (logOfHuge(x, y) + 2 * Math.LN2), y == 0 ? y : arcTangent2(y, abs(x)));
  }
  const first = rootOf(1 + y, -x);
  const second = rootOf(1 - y, x);
  return complexOf(
    areaSine(realPart(first) * imaginaryPart(second) - realPart(second) * imaginaryPart(first)),
    arcTangent2(y, realPart(first) * realPart(second) - imaginaryPart(first) * imaginaryPart(second)),
  );
}

function areaTangentOf(x: f64, y: f64): Complex {
  if (!areFinite(x, y)) {
    if (!isInfinite(x) && !isInfinite(y)) return complexOf(x == 0 ? x : NaN, NaN);
    return complexOf(signOf(x) * 0, y == y ? copysign(QUARTER_TURN, y) : NaN);
  }
  if (x < 0) return f64x2.neg(areaTangentOf(-x, -y));
  if (max(x, abs(y)) > sqrt(LARGE)) {
    const half = hypotenuse(x / 2, y / 2);
    return complexOf(x / 4 / half / half, copysign(QUARTER_TURN, y));
  }
  if (x == 1 && abs(y) < sqrt(SMALLEST_NORMAL)) {
    if (y == 0) return outsideDomain();
    return complexOf(-Math.log(sqrt(abs(y)) / sqrt(hypotenuse(y, 2))), copysign(arcTangent2(2, -abs(y)) / 2, y));
  }
  return complexOf(
    Math.log1p((4 * x) / ((1 - x) * (1 - x) + y * y)) / 4,
    -arcTangent2(-2 * y, (1 - x) * (1 + x) - y * y) / 2,
  );
}

/** The square root. */
@method("sqrt")
function squareRoot(z: Complex): Owned {
  return resultOf(rootOf(realPart(z), imaginaryPart(z)));
}

/** The hyperbolic sine. */
@method
function sinh(z: Complex): Owned {
  return resultOf(hyperbolicOf(realPart(z), imaginaryPart(z), true));
}

/** The hyperbolic cosine. */
@method
function cosh(z: Complex): Owned {
  return resultOf(hyperbolicOf(realPart(z), imaginaryPart(z), false));
}

/** The hyperbolic tangent. */
@method
function tanh(z: Complex): Owned {
  return resultOf(hyperbolicTangentOf(realPart(z), imaginaryPart(z)));
}

/** The inverse hyperbolic sine. */
@method
function asinh(z: Complex): Owned {
  return resultOf(areaSineOf(realPart(z), imaginaryPart(z)));
}

/** The inverse hyperbolic tangent. */
@method
function atanh(z: Complex): Owned {
  return resultOf(areaTangentOf(realPart(z), imaginaryPart(z)));
}

/** The sine. */
@method
function sin(z: Complex): Owned {
  return resultOf(turnedBack(hyperbolicOf(-imaginaryPart(z), realPart(z), true)));
}

/** The cosine. */
@method
function cos(z: Complex): Owned {
  return resultOf(hyperbolicOf(-imaginaryPart(z), realPart(z), false));
}

/** The tangent. */
@method
function tan(z: Complex): Owned {
  return resultOf(turnedBack(hyperbolicTangentOf(-imaginaryPart(z), realPart(z))));
}

/** The arc sine. */
@method
function asin(z: Complex): Owned {
  return resultOf(turnedBack(areaSineOf(-imaginaryPart(z), realPart(z))));
}

/** The arc tangent. */
@method
function atan(z: Complex): Owned {
  return resultOf(turnedBack(areaTangentOf(-imaginaryPart(z), realPart(z))));
}

/** The arc cosine. */
@method
function acos(z: Complex): Owned {
  const x = realPart(z);
  const y = imaginaryPart(z);
  if (isHuge(x, y)) {
    const size = logOfHuge(x, y) + 2 * Math.LN2;
    return newComplex(x == 0 ? QUARTER_TURN : arcTangent2(abs(y), x), y == y ? copysign(size, -y) : size);
  }
  const first = rootOf(1 - x, -y);
  const second = rootOf(1 + x, y);
  return newComplex(
    2 * arcTangent2(realPart(first), realPart(second)),
    areaSine(realPart(second) * imaginaryPart(first) - imaginaryPart(second) * realPart(first)),
  );
}

/** The inverse hyperbolic cosine. */
@method
function acosh(z: Complex): Owned {
  const x = realPart(z);
  const y = imaginaryPart(z);
  if (isHuge(x, y)) {
    return newComplex(logOfHuge(x, y) + 2 * Math.LN2, x == 0 ? signOf(y) * QUARTER_TURN : arcTangent2(y, x));
  }
  const first = rootOf(x - 1, y);
  const second = rootOf(x + 1, y);
  return newComplex(
    areaSine(realPart(first) * realPart(second) + imaginaryPart(first) * imaginaryPart(second)),
    2 * arcTangent2(imaginaryPart(first), realPart(second)),
  );
}

/** e raised to the power z. */
@method
function exp(z: Complex): Owned {
  const x = realPart(z);
  const y = imaginaryPart(z);
  if (!isFinite(y)) {
    if (x == -Infinity) return newComplex(0, 0);
    return isInfinite(y) && x == x ? raiseMathDomain() : newComplex(x == Infinity ? x : NaN, NaN);
  }
  const length = Math.exp(x > LOG_OF_LARGE ? x - 1 : x);
  return resultOf(isFinite(x) ? rotatedInRange(length, length, y, x > LOG_OF_LARGE) : rotated(length, length, y));
}

/** The logarithm in the given base, or the natural one. */
@method
function log(z: Complex, base: Value = MISSING): Owned {
  if (!base) return resultOf(logarithmOf(z));
  const radix = toComplex(base);
  if (errorOccurred()) return 0;
  const unit = logarithmOf(radix);
  return isZeroComplex(unit) ? raiseMathDomain() : resultOf(divideComplex(logarithmOf(z), unit));
}

/** The logarithm in base 10. */
@method
function log10(z: Complex): Owned {
  return resultOf(f64x2.div(logarithmOf(z), f64x2.splat(Math.LN10)));
}

/** The angle from the positive real axis, from -pi to pi. */
@method
function phase(z: Complex): f64 {
  return arcTangent2(imaginaryPart(z), realPart(z));
}

/** The pair of the magnitude and the phase. */
@method
function polar(z: Complex): PyTuple | null {
  const length = hypotenuse(realPart(z), imaginaryPart(z));
  if (length == Infinity && isFiniteComplex(z)) return raiseMathRange();
  return pairOf(newFloat(length), newFloat(phase(z)));
}

/** The number with magnitude r and phase phi. */
@method
function rect(r: f64, phi: f64): Owned {
  if (isFinite(phi)) return boxComplex(rotated(r, r, r != r && phi == 0 ? 0 : phi));
  if (r == 0) return newComplex(0, 0);
  return isInfinite(phi) && r == r ? raiseMathDomain() : newComplex(isInfinite(r) ? Infinity : NaN, NaN);
}

/** Whether both parts are neither infinite nor NaN. */
@method
function isfinite(z: Complex): bool {
  return isFiniteComplex(z);
}

/** Whether either part is an infinity. */
@method
function isinf(z: Complex): bool {
  return hasInfinitePart(z);
}

/** Whether either part is NaN. */
@method
function isnan(z: Complex): bool {
  return v128.any_true(f64x2.ne(z, z));
}

function magnitudeOf(z: Complex): f64 {
  return hypotenuse(realPart(z), imaginaryPart(z));
}

/** Whether a and b differ by no more than `abs_tol`, or than `rel_tol` times the larger. */
@method
@keywords
@keywordOnly("relTol")
function isclose(a: Complex, b: Complex, relTol: f64 = 1e-9, absTol: f64 = 0.0): bool {
  if (!checkTolerances(relTol, absTol)) return false;
  if (i64x2.all_true(f64x2.eq(a, b))) return true;
  if (hasInfinitePart(a) || hasInfinitePart(b)) return false;
  const distance = magnitudeOf(f64x2.sub(a, b));
  return distance <= relTol * max(magnitudeOf(a), magnitudeOf(b)) || distance <= absTol;
}
