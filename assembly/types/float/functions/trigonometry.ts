// The circular functions, worked out to about 68 bits so that they nearly always round correctly, as glibc's do.
// Each starts from the nearest entry of a table, which is filled as it is needed.

import { staticData } from "../../../heap/static-data";
import { binaryExponentOf, hasSignBit, isInfinite, significandOf } from "../float";
import {
  exactSum,
  highPart,
  lowPart,
  orderedSum,
  productError,
  safeScaleFor,
  Wide,
  wideAdd,
  wideDivide,
  wideMultiply,
  wideOf,
  wideSquareRoot,
} from "./wide";
import { multiplyHigh } from "../../int/limbs";

const STEPS: f64 = 64;
/** Sine and cosine at each step up to a little past pi / 4. */
const CIRCLE_TABLE = memory.data(53 * 32, 16);
/** The arc tangent at each step up to 1. */
const ARC_TABLE = memory.data(65 * 16, 16);
const ARC_SINE_TABLE_END: f64 = 0.9;
/** At each step up to that end, the arc sine and its cosine. */
const ARC_SINE_TABLE = memory.data(59 * 32, 16);
/** The binary digits of 2 / pi, with one word before the point. */
const TWO_OVER_PI = memory.data<u64>([
  0, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
  0x6492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
  0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d, 0x7527bac7ebe5f17b,
  0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab, 0xf0cfbc209af4361d,
]);

@unmanaged
class Reduction {
  /** The number of quarter turns that `reduceAngle` took away. */
  quadrant: i32;
}

const reduction = staticData<Reduction>();

@inline
function quarterTurn(): Wide {
  return wideOf(1.5707963267948966, 6.123233995736766e-17);
}

function digitsOfTwoOverPi(start: i32): u64 {
  const word = TWO_OVER_PI + ((start >> 6) << 3);
  const shift = <u64>(start & 63);
  return (load<u64>(word) << shift) | ((load<u64>(word, 8) >> 1) >> (63 - shift));
}

/** Payne and Hanek's method: only 192 bits of 2 / pi bear on the quadrant and the fraction. */
@cold
function reduceHugeAngle(x: f64): Wide {
  const significand = significandOf(x);
  const start = binaryExponentOf(x) + 62;
  const second = digitsOfTwoOverPi(start + 64);
  const carried = multiplyHigh(significand, digitsOfTwoOverPi(start + 128));
  const middle = significand * second + carried;
  const top = significand * digitsOfTwoOverPi(start) + multiplyHigh(significand, second) + <u64>(middle < carried);
  reduction.quadrant = <i32>((top + (1 << 61)) >> 62);
  const unit: f64 = 2.3283064365386963e-10;
  const leading = exactSum(<f64>((<i64>(top << 2)) >> 34), <f64>(<u32>top) * unit);
  const trailing = exactSum(<f64>(middle >> 32), <f64>(<u32>middle) * unit);
  const fraction = wideAdd(leading, f64x2.mul(trailing, f64x2.splat(unit * unit)));
  return wideMultiply(f64x2.mul(fraction, f64x2.splat(4 * unit)), quarterTurn());
}

/** What is left of a positive angle after the nearest number of quarter turns. */
@inline
function reduceAngle(x: f64): Wide {
  if (x > 1e6) return reduceHugeAngle(x);
  reduction.quadrant = 0;
  if (x < 0.78) return wideOf(x);
  const turns = nearest(x * 0.6366197723675814);
  reduction.quadrant = <i32>turns;
  // The first three pieces of pi / 2 are short enough for their products to be exact.
  const first = exactSum(x - turns * 1.5707963267341256, turns * -6.077100506303966e-11);
  const second = exactSum(highPart(first), turns * -2.0222662487111665e-21);
  return wideOf(highPart(second), lowPart(first) + lowPart(second) - turns * 8.4784276603689e-32);
}

@cold
function fillCircleEntry(entry: usize, angle: f64): void {
  let term = wideOf(1);
  for (let order = 0; order < 30; order++) {
    const sum = entry + (order & 1 ? 0 : 16);
    v128.store(sum, wideAdd(v128.load(sum), term));
    term = wideDivide(wideMultiply(term, wideOf(order & 1 ? -angle : angle)), wideOf(<f64>(order + 1)));
  }
}

/** The sine of a reduced angle plus some quarter turns. */
function sineInQuadrant(angle: Wide, quadrant: i32): Wide {
  const step = nearest(highPart(angle) * STEPS);
  const entry = CIRCLE_TABLE + ((<i32>abs(step)) << 5);
  if (load<f64>(entry, 16) == 0) fillCircleEntry(entry, abs(step) / STEPS);
  const sin = f64x2.mul(v128.load(entry), f64x2.splat(copysign(1, step)));
  const cos = v128.load(entry, 16);
  const value = quadrant & 1 ? cos : sin;
  const slope = quadrant & 1 ? f64x2.neg(sin) : cos;
  const offset = highPart(angle) - step / STEPS;
  const square = offset * offset;
  const cosineTail = square * (-0.5 + square * (1.0 / 24 - square * (1.0 / 720)));
  const sineTail = offset * square * (-1.0 / 6 + square * (1.0 / 120 - square * (1.0 / 5040)));
  const main = orderedSum(highPart(value), highPart(slope) * offset);
  const errors = lowPart(main) + productError(highPart(slope), offset) + lowPart(value) + lowPart(slope) * offset;
  const tails =
    highPart(value) * (cosineTail - offset * lowPart(angle)) + highPart(slope) * (sineTail + lowPart(angle));
  const result = orderedSum(highPart(main), errors + tails);
  return quadrant & 2 ? f64x2.neg(result) : result;
}

export function sine(x: f64): f64 {
  if (!isFinite(x)) return NaN;
  if (abs(x) < 1e-9) return x;
  const angle = reduceAngle(abs(x));
  return highPart(sineInQuadrant(angle, reduction.quadrant)) * copysign(1, x);
}

export function cosine(x: f64): f64 {
  if (!isFinite(x)) return NaN;
  const angle = reduceAngle(abs(x));
  return highPart(sineInQuadrant(angle, reduction.quadrant + 1));
}

export function tangent(x: f64): f64 {
  if (!isFinite(x)) return NaN;
  if (abs(x) < 1e-9) return x;
  const angle = reduceAngle(abs(x));
  const quadrant = reduction.quadrant;
  return highPart(wideDivide(sineInQuadrant(angle, quadrant), sineInQuadrant(angle, quadrant + 1))) * copysign(1, x);
}

/** By Euler's series. */
@cold
function fillArcEntry(entry: usize, x: f64): void {
  let term = wideDivide(wideOf(x), wideOf(1 + x * x));
  for (let order: f64 = 2; highPart(term) > 1e-26; order += 2) {
    v128.store(entry, wideAdd(v128.load(entry), term));
    term = wideDivide(wideMultiply(term, wideOf(order * x * x)), wideOf((order + 1) * (1 + x * x)));
  }
}

/** `x + y * factor`, for a factor of a few bits. */
@inline
function addMultiple(x: Wide, y: Wide, factor: f64): Wide {
  const top = reinterpret<f64>(reinterpret<u64>(highPart(y)) & ~0xff);
  const sum = exactSum(highPart(x), top * factor);
  return exactSum(highPart(sum), lowPart(sum) + (lowPart(x) + (highPart(y) - top + lowPart(y)) * factor));
}

/** The angle of a point whose coordinates are of moderate size, not negative, and not both zero. */
function angleOf(y: Wide, x: Wide, isMirrored: bool): Wide {
  const isSteep = highPart(y) > highPart(x);
  const rise = isSteep ? x : y;
  const run = isSteep ? y : x;
  const step = nearest((highPart(rise) * STEPS) / highPart(run));
  const known = step / STEPS;
  const entry = ARC_TABLE + ((<i32>step) << 4);
  if (step != 0 && load<f64>(entry) == 0) fillArcEntry(entry, known);
  // Turning the point back by the known angle leaves a small slope.
  const rest = wideDivide(addMultiple(rise, run, -known), addMultiple(run, rise, known));
  const square = highPart(rest) * highPart(rest);
  const tail = highPart(rest) * square * (-1.0 / 3 + square * (0.2 + square * (-1.0 / 7 + square * (1.0 / 9))));
  const angle = wideAdd(v128.load(entry), wideOf(highPart(rest), lowPart(rest) + tail));
  if (!isSteep && !isMirrored) return angle;
  const axis = isSteep ? quarterTurn() : f64x2.add(quarterTurn(), quarterTurn());
  return wideAdd(axis, isSteep == isMirrored ? angle : f64x2.neg(angle));
}

export function arcTangent2(y: f64, x: f64): f64 {
  if (x != x || y != y) return NaN;
  const larger = max(abs(x), abs(y));
  if (larger == 0) return copysign(hasSignBit(x) ? Math.PI : 0, y);
  if (larger == Infinity) {
    return arcTangent2(copysign(isInfinite(y) ? 1.0 : 0.0, y), copysign(isInfinite(x) ? 1.0 : 0.0, x));
  }
  if (abs(y) < x * 1e-20) return y / x;
  const scale = safeScaleFor(larger);
  return copysign(highPart(angleOf(wideOf(abs(y) * scale), wideOf(abs(x) * scale), x < 0)), y);
}

@inline
function otherLeg(x: f64): Wide {
  const rest = orderedSum(1, -x * x);
  return wideSquareRoot(orderedSum(highPart(rest), lowPart(rest) - productError(x, x)));
}

/** The angle whose sine is `x`, from 0 to 1, or else that whose cosine it is. */
@cold
function angleFromLeg(x: f64, isSine: bool, isMirrored: bool): Wide {
  const leg = otherLeg(x);
  return angleOf(isSine ? wideOf(x) : leg, isSine ? leg : wideOf(x), isMirrored);
}

/** From 0 to the end of the table. Turning back by the nearest known angle leaves a small sine, with no division. */
function tabledArcSine(x: f64): Wide {
  const step = nearest(x * STEPS);
  const known = step / STEPS;
  const entry = ARC_SINE_TABLE + ((<i32>step) << 5);
  if (load<f64>(entry, 16) == 0) {
    v128.store(entry, angleFromLeg(known, true, false));
    v128.store(entry, otherLeg(known), 16);
  }
  const rest = addMultiple(wideMultiply(wideOf(x), v128.load(entry, 16)), otherLeg(x), -known);
  const square = highPart(rest) * highPart(rest);
  const far = 15.0 / 336 + square * (105.0 / 3456 + square * (945.0 / 42240));
  const tail = highPart(rest) * square * (1.0 / 6 + square * (0.075 + square * far));
  return wideAdd(v128.load(entry), wideOf(highPart(rest), lowPart(rest) * (1 + 0.5 * square) + tail));
}

export function arcSine(x: f64): f64 {
  if (abs(x) < 1e-9) return x;
  if (abs(x) < ARC_SINE_TABLE_END) return copysign(highPart(tabledArcSine(abs(x))), x);
  return abs(x) <= 1 ? copysign(highPart(angleFromLeg(abs(x), true, false)), x) : NaN;
}

export function arcCosine(x: f64): f64 {
  if (!(abs(x) < ARC_SINE_TABLE_END)) return abs(x) <= 1 ? highPart(angleFromLeg(abs(x), false, x < 0)) : NaN;
  return highPart(wideAdd(quarterTurn(), f64x2.mul(tabledArcSine(abs(x)), f64x2.splat(x < 0 ? 1 : -1))));
}
