// glibc does not round these correctly, so matching it means using the same identities over the same ranges.

const HUGE: f64 = 268435456;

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
  const growth = Math.expm1(size);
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
  const growth = Math.expm1(size);
  return 1 + (growth * growth) / (2 * (1 + growth));
}

export function hyperbolicTangent(x: f64): f64 {
  const size = abs(x);
  if (!(size >= 2.7755575615628914e-17)) return x;
  if (size >= 22) return copysign(1, x);
  const growth = Math.expm1(size >= 1 ? 2 * size : -2 * size);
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
