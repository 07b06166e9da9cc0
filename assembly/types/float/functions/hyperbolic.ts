// glibc does not round these correctly, so matching it means using the same identities over the same ranges.

import { binaryExponentOf, significandOf } from "../float";
import { highPart, lowPart, orderedSum } from "./wide";

const HUGE: f64 = 268435456;

/** `expm1`. AssemblyScript's adds the last terms in another order, which changes one result in seven. */
export function exponentialLessOne(x: f64): f64 {
  if (!(abs(x) >= 0.35 && abs(x) < 38)) return Math.expm1(x);
  const twos = nearest(x * Math.LOG2E);
  if (abs(twos) < 2) return Math.expm1(x);
  const reduced = orderedSum(x - twos * 0.6931471803691238, twos * -1.9082149292705877e-10);
  const rest = highPart(reduced);
  const halfSquare = 0.5 * rest * rest;
  const fourth = halfSquare * halfSquare;
  const series =
    1 +
    halfSquare * -0.03333333333333313 +
    fourth * (0.0015873015872548146 + halfSquare * -0.0000793650757867488) +
    fourth * fourth * (0.000004008217827329362 + halfSquare * -2.0109921818362437e-7);
  const pivot = 3 - series * (0.5 * rest);
  const ratio = halfSquare * ((series - pivot) / (6 - rest * pivot));
  const excess = rest * (ratio - lowPart(reduced)) - lowPart(reduced) - halfSquare;
  const scale = Math.scalbn(1, <i32>twos);
  if (twos < 0) return (1 - (excess - rest)) * scale - 1;
  return (twos < 20 ? 1 - 1 / scale - (excess - rest) : rest - (excess + 1 / scale) + 1) * scale;
}

/** `exp(x) / 2`, which is finite a little further than `exp(x)` is. */
function halfExponential(x: f64): f64 {
  if (x < 709.7822265625) return 0.5 * Math.exp(x);
  const root = Math.exp(0.5 * x);
  return 0.5 * root * root;
}

export function hyperbolicSine(x: f64): f64 {
  const size = abs(x);
  if (!(size >= 1 / HUGE)) return x;
  if (size >= 22) return copysign(halfExponential(size), x);
  const growth = exponentialLessOne(size);
  const doubled = size < 1 ? 2 * growth - (growth * growth) / (growth + 1) : growth + growth / (growth + 1);
  return copysign(0.5 * doubled, x);
}

export function hyperbolicCosine(x: f64): f64 {
  const size = abs(x);
  if (size >= 22) return halfExponential(size);
  if (size >= 0.3465735912322998) {
    const exponential = Math.exp(size);
    return 0.5 * exponential + 0.5 / exponential;
  }
  const growth = exponentialLessOne(size);
  return 1 + (growth * growth) / (2 * (1 + growth));
}

export function hyperbolicTangent(x: f64): f64 {
  const size = abs(x);
  if (!(size >= 2.7755575615628914e-17)) return x;
  if (size >= 22) return copysign(1, x);
  const growth = exponentialLessOne(size >= 1 ? 2 * size : -2 * size);
  return copysign(size >= 1 ? 1 - 2 / (growth + 2) : growth / (growth + 2), x);
}

export function areaSine(x: f64): f64 {
  const size = abs(x);
  if (!(size >= 1 / HUGE)) return x;
  if (size > HUGE) return copysign(Math.log(size) + Math.LN2, x);
  const root = sqrt(x * x + 1);
  return copysign(size > 2 ? Math.log(2 * size + 1 / (root + size)) : Math.log1p(size + (x * x) / (1 + root)), x);
}

export function areaCosine(x: f64): f64 {
  if (!(x >= 1)) return NaN;
  if (x >= HUGE) return Math.log(x) + Math.LN2;
  if (x > 2) return Math.log(2 * x - 1 / (x + sqrt(x * x - 1)));
  const excess = x - 1;
  return Math.log1p(excess + sqrt(2 * excess + excess * excess));
}

export function areaTangent(x: f64): f64 {
  const size = abs(x);
  if (!(size >= 1 / HUGE)) return x;
  if (size > 1) return NaN;
  const ratio = size < 0.5 ? 2 * size + (2 * size * size) / (1 - size) : (2 * size) / (1 - size);
  return copysign(0.5 * Math.log1p(ratio), x);
}

/** The exponent that `frexp` gives a finite float other than zero. */
export function fractionExponentOf(x: f64): i32 {
  return binaryExponentOf(x) + 64 - <i32>clz(significandOf(x));
}

export function commonLogarithm(x: f64): f64 {
  if (!(x > 0) || x == Infinity) return Math.log(x);
  const twos = fractionExponentOf(x) - <i32>(x >= 1);
  const rest = <f64>twos * 3.694239077158931e-13 + 0.4342944819032518 * Math.log(Math.scalbn(x, -twos));
  return rest + <f64>twos * 0.30102999566361177;
}
