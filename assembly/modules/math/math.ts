import { Owned, Value } from "../../heap/references";
import { complementaryError, errorFunction, gammaFunction, logGamma } from "./special";
import { toDouble } from "../../object/conversions";
import { defineModule, Raised, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { isSmallInt, MISSING, untagInt } from "../../object/value";
import { OverflowError, ValueError } from "../../types/exceptions/hierarchy";
import { isInfinite, newFloat } from "../../types/float/float";
import {
  areaCosine,
  areaSine,
  areaTangent,
  commonLogarithm,
  exponentialLessOne,
  hyperbolicCosine,
  hyperbolicSine,
  hyperbolicTangent,
} from "../../types/float/functions/hyperbolic";
import { arcCosine, arcSine, arcTangent2, cosine, sine, tangent } from "../../types/float/functions/trigonometry";
import { raiseToPower } from "../../types/float/slots";
import { floatRepr } from "../../types/float/text";
import { raiseZeroDivision } from "../../types/int/division";
import { scaledIntToDouble } from "../../types/int/floats";
import { intBitLength, intSign, isInt } from "../../types/int/int";
import { addToModule, PyModule } from "../../types/module";
import { PyStr } from "../../types/str/string";

/** Mathematical functions of real numbers. */
export const mathModule = defineModule("math");

/** The constants that cmath has too. */
@moduleSetup
export function addMathConstants(module: PyModule): Status {
  return (
    addToModule(module, "pi", newFloat(Math.PI)) &&
    addToModule(module, "e", newFloat(Math.E)) &&
    addToModule(module, "tau", newFloat(2 * Math.PI)) &&
    addToModule(module, "inf", newFloat(Infinity)) &&
    addToModule(module, "nan", newFloat(NaN))
  );
}

export function raiseMathDomain(): Raised {
  return raise(ValueError, "math domain error");
}

export function raiseMathRange(): Raised {
  return raise(OverflowError, "math range error");
}

function raiseExpected(domain: PyStr, x: f64): Raised {
  using shown = floatRepr(x);
  return shown ? raise(ValueError, `expected ${domain}, got ${shown}`) : 0;
}

/** A NaN from a number means that it was outside the domain, and an infinity from a finite number an overflow. */
function checked(result: f64, x: f64, domain: PyStr = "a number"): Owned {
  if (result != result && x == x) return raiseExpected(domain, x);
  return isInfinite(result) && isFinite(x) ? raiseMathRange() : newFloat(result);
}

/** The square root. */
@method("sqrt")
function squareRoot(x: f64): Owned {
  return x < 0 ? raiseExpected("a nonnegative input", x) : newFloat(sqrt(x));
}

/** The sine of an angle in radians. */
@method
function sin(x: f64): Owned {
  return checked(sine(x), x, "a finite input");
}

/** The cosine of an angle in radians. */
@method
function cos(x: f64): Owned {
  return checked(cosine(x), x, "a finite input");
}

/** The tangent of an angle in radians. */
@method
function tan(x: f64): Owned {
  return checked(tangent(x), x, "a finite input");
}

/** The arc sine, from -pi/2 to pi/2. */
@method
function asin(x: f64): Owned {
  return checked(arcSine(x), x, "a number in range from -1 up to 1");
}

/** The arc cosine, from 0 to pi. */
@method
function acos(x: f64): Owned {
  return checked(arcCosine(x), x, "a number in range from -1 up to 1");
}

/** The arc tangent, from -pi/2 to pi/2. */
@method
function atan(x: f64): Owned {
  return newFloat(arcTangent2(x, 1));
}

/** The hyperbolic sine. */
@method
function sinh(x: f64): Owned {
  return checked(hyperbolicSine(x), x);
}

/** The hyperbolic cosine. */
@method
function cosh(x: f64): Owned {
  return checked(hyperbolicCosine(x), x);
}

/** The hyperbolic tangent. */
@method
function tanh(x: f64): Owned {
  return newFloat(hyperbolicTangent(x));
}

/** The inverse hyperbolic sine. */
@method
function asinh(x: f64): Owned {
  return newFloat(areaSine(x));
}

/** The inverse hyperbolic cosine. */
@method
function acosh(x: f64): Owned {
  return checked(areaCosine(x), x, "argument value not less than 1");
}

/** The inverse hyperbolic tangent. */
@method
function atanh(x: f64): Owned {
  return checked(abs(x) == 1 ? NaN : areaTangent(x), x, "a number between -1 and 1");
}

/** e raised to the power x. */
@method
function exp(x: f64): Owned {
  return checked(Math.exp(x), x);
}

/** 2 raised to the power x. */
@method
function exp2(x: f64): Owned {
  return checked(Math.pow(2, x), x);
}

/** `exp(x) - 1`, accurate for small x. */
@method
function expm1(x: f64): Owned {
  return checked(exponentialLessOne(x), x);
}

/** `log(1 + x)`, accurate for small x. */
@method
function log1p(x: f64): Owned {
  return checked(x <= -1 ? NaN : Math.log1p(x), x, "argument value > -1");
}

/** The cube root. */
@method
function cbrt(x: f64): Owned {
  return newFloat(Math.cbrt(x));
}

/** The error function. */
@method
function erf(x: f64): Owned {
  return newFloat(errorFunction(x));
}

/** `1 - erf(x)`, accurate for large x. */
@method
function erfc(x: f64): Owned {
  return newFloat(complementaryError(x));
}

/** The gamma function. */
@method
function gamma(x: f64): Owned {
  return checked(gammaFunction(x), x, "a noninteger or positive integer");
}

/** The natural logarithm of the gamma function's absolute value. */
@method
function lgamma(x: f64): Owned {
  return checked(logGamma(x), x, "a noninteger or positive integer");
}

/** The absolute value, as a float. */
@method
function fabs(x: f64): Owned {
  return newFloat(abs(x));
}

/** Convert radians to degrees. */
@method
function degrees(x: f64): Owned {
  return newFloat(x * (180 / Math.PI));
}

/** Convert degrees to radians. */
@method
function radians(x: f64): Owned {
  return newFloat(x * (Math.PI / 180));
}

/** The angle of the point (x, y), from -pi to pi. */
@method
function atan2(y: f64, x: f64): Owned {
  return newFloat(arcTangent2(y, x));
}

/** x raised to the power y, as a float. */
@method
function pow(x: f64, y: f64): Owned {
  const result = raiseToPower(x, y);
  if (isFinite(result) || !isFinite(x) || !isFinite(y)) return newFloat(result);
  return result != result || x == 0 ? raiseMathDomain() : raiseMathRange();
}

@inline
function logarithmIn(base: i32, x: f64): f64 {
  return base == 2 ? Math.log2(x) : base == 10 ? commonLogarithm(x) : Math.log(x);
}

/** In base 2, 10 or, for 0, e. An int may be too large for a float. */
function logarithm(value: Value, base: i32): f64 {
  if (isInt(value)) {
    if (intSign(value) <= 0) return raise(ValueError, "expected a positive input");
    const whole = isSmallInt(value) ? <f64>untagInt(value) : scaledIntToDouble(value, 0);
    if (isFinite(whole)) return logarithmIn(base, whole);
    let twos = intBitLength(value);
    if (scaledIntToDouble(value, -twos) == 1) twos++;
    return logarithmIn(base, scaledIntToDouble(value, -twos)) + logarithmIn(base, 2) * <f64>twos;
  }
  const x = toDouble(value);
  if (errorOccurred()) return -1;
  if (x <= 0) return raiseExpected("a positive input", x);
  return logarithmIn(base, x);
}

/** The logarithm in the given base, or the natural one. */
@method
function log(x: Value, base: Value = MISSING): f64 {
  const natural = logarithm(x, 0);
  if (!base || errorOccurred()) return natural;
  const unit = logarithm(base, 0);
  if (unit == 0) return raiseZeroDivision();
  return natural / unit;
}

/** The logarithm in base 2. */
@method
function log2(x: Value): f64 {
  return logarithm(x, 2);
}

/** The logarithm in base 10. */
@method
function log10(x: Value): f64 {
  return logarithm(x, 10);
}
