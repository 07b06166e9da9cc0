// The gamma and error functions.

import { cosine, sine } from "../../types/float/functions/trigonometry";
import {
  highPart,
  lowPart,
  orderedSum,
  productError,
  Wide,
  wideAdd,
  wideDivide,
  wideMultiply,
  wideOf,
} from "../../types/float/functions/wide";
import { truncatedRemainder } from "../../types/float/slots";

/** Lanczos's approximation with 13 terms, whose rounding errors are part of what CPython prints. */
const LANCZOS_SHIFT: f64 = 5.52468004077673;
const LANCZOS_NUMERATOR = memory.data<f64>([
  23531376880.41076, 42919803642.6491, 35711959237.35567, 17921034426.03721, 6039542586.352028, 1439720407.3117216,
  248874557.86205417, 31426415.585400194, 2876370.6289353725, 186056.26539522348, 8071.672002365816, 210.82427775157936,
  2.5066282746310002,
]);
const LANCZOS_DENOMINATOR = memory.data<f64>([
  0, 39916800, 120543840, 150917976, 105258076, 45995730, 13339535, 2637558, 357423, 32670, 1925, 66, 1,
]);

function lanczosSum(x: f64): f64 {
  let top: f64 = 0;
  let bottom: f64 = 0;
  for (let index = 0; index < 13; index++) {
    const offset = (x < 5 ? 12 - index : index) << 3;
    top = (x < 5 ? top * x : top / x) + load<f64>(LANCZOS_NUMERATOR + offset);
    bottom = (x < 5 ? bottom * x : bottom / x) + load<f64>(LANCZOS_DENOMINATOR + offset);
  }
  return top / bottom;
}

/** `sin(pi * x)`, for a positive x. */
function sineOfHalfTurns(x: f64): f64 {
  const turns = truncatedRemainder(x, 2);
  const quadrant = <i32>(2 * turns + 0.5);
  const angle = Math.PI * (turns - 0.5 * quadrant);
  const result = quadrant & 1 ? cosine(angle) : sine(angle);
  return quadrant & 2 ? -result : result;
}

/** NaN at a pole. */
export function gammaFunction(x: f64): f64 {
  if (x != x || x == Infinity) return x;
  if (x == floor(x) && x <= 23) {
    let factorial: f64 = x > 0 ? 1 : NaN;
    for (let factor: f64 = 2; factor < x; factor++) factorial *= factor;
    return factorial;
  }
  const size = abs(x);
  if (size < 1e-20) return 1 / x;
  if (size > 200) return x < 0 ? 0 / -sineOfHalfTurns(size) : Infinity;
  const base = size + LANCZOS_SHIFT;
  const roundingError = size > LANCZOS_SHIFT ? base - size - LANCZOS_SHIFT : base - LANCZOS_SHIFT - size;
  const correction = (roundingError * (LANCZOS_SHIFT + 0.5)) / base;
  // A large power is applied in two halves, since it may overflow where the result does not.
  const first = Math.pow(base, size < 140 ? size - 0.5 : size / 2 - 0.25);
  const second = size < 140 ? 1 : first;
  if (x > 0) {
    const scale = lanczosSum(size) / Math.exp(base);
    return (scale + correction * scale) * first * second;
  }
  const reflected = ((Math.PI / sineOfHalfTurns(size) / size) * Math.exp(base)) / lanczosSum(size);
  return -(reflected - correction * reflected) / first / second;
}

/** NaN at a pole. */
export function logGamma(x: f64): f64 {
  const size = abs(x);
  if (!isFinite(x)) return size;
  if (x == floor(x) && x <= 2) return x > 0 ? 0 : NaN;
  if (size < 1e-20) return -Math.log(size);
  const shift = LANCZOS_SHIFT + 0.5;
  const result = Math.log(lanczosSum(size)) - shift + (size - 0.5) * (Math.log(size + shift - 0.5) - 1);
  return x > 0 ? result : 1.1447298858494002 - Math.log(abs(sineOfHalfTurns(size))) - Math.log(size) - result;
}

const ERROR_STEPS: f64 = 32;
const ERROR_TABLE_END: f64 = 5;
/** At each step: the error function, its slope, and twelve more of Taylor's coefficients over the slope. */
const ERROR_TABLE = memory.data(161 * 128, 16);

@inline
function twoOverRootPi(): Wide {
  return wideOf(1.1283791670955126, 1.533545961316588e-17);
}

/** The sum of `first * ratio ** n / ((start + 1) * ... * (start + n))`. */
@cold
function risingSeries(first: f64, ratio: f64, start: f64): Wide {
  let sum = wideOf(0);
  for (let term = wideOf(first); highPart(term) > highPart(sum) * 1e-33;) {
    sum = wideAdd(sum, term);
    term = wideDivide(wideMultiply(term, wideOf(ratio)), wideOf(++start));
  }
  return sum;
}

@cold
function fillErrorEntry(entry: usize, known: f64): void {
  v128.store(entry, wideDivide(twoOverRootPi(), risingSeries(1, known * known, 0)), 16);
  v128.store(entry, wideMultiply(v128.load(entry, 16), risingSeries(known, known * known, 0.5)));
  let before: f64 = 0;
  let term: f64 = 1;
  for (let order = 1; order <= 12; order++) {
    const next = (-2 * (known * term + before)) / order;
    before = term;
    term = next;
    store<f64>(entry + 24 + 8 * order, term / (order + 1));
  }
}

/** By Taylor's series about the nearest step, for x from 0 to the end of the table. */
function wideErrorFunction(x: f64): Wide {
  const step = nearest(x * ERROR_STEPS);
  const known = step / ERROR_STEPS;
  const entry = ERROR_TABLE + ((<i32>step) << 7);
  if (load<f64>(entry, 16) == 0) fillErrorEntry(entry, known);
  const offset = x - known;
  const square = f64x2.splat(offset * offset);
  // The lanes sum the odd and the even terms.
  let sums = v128.load(entry, 112);
  for (let place: usize = 96; place >= 32; place -= 16)
    sums = f64x2.add(f64x2.mul(sums, square), v128.load(entry + place));
  const tail = offset * (f64x2.extract_lane(sums, 0) + offset * f64x2.extract_lane(sums, 1));
  return wideAdd(v128.load(entry), wideMultiply(v128.load(entry, 16), orderedSum(offset, offset * tail)));
}

/** By Laplace's continued fraction, past the end of the table. */
function farComplement(x: f64): f64 {
  if (x > 28) return 0;
  let fraction = x;
  for (let order: f64 = 12; order > 0.5; order -= 0.5) fraction = x + order / fraction;
  const scale = wideDivide(twoOverRootPi(), orderedSum(2 * x, 1 / fraction));
  return Math.exp(-x * x) * (highPart(scale) + (lowPart(scale) - highPart(scale) * productError(x, x)));
}

export function errorFunction(x: f64): f64 {
  const size = abs(x);
  if (!(size > 1e-200)) return x + x * 0.1283791670955126;
  return copysign(size <= ERROR_TABLE_END ? highPart(wideErrorFunction(size)) : 1 - farComplement(size), x);
}

export function complementaryError(x: f64): f64 {
  if (!(abs(x) <= ERROR_TABLE_END)) return x > 0 ? farComplement(x) : 2 - farComplement(-x);
  const error = wideErrorFunction(abs(x));
  return highPart(wideAdd(wideOf(1), x < 0 ? error : f64x2.neg(error)));
}
