// Double-double arithmetic: a number as the sum of a float and a much smaller one, good for about 105 bits.

export type Wide = v128;

@inline
export function wideOf(high: f64, low: f64 = 0): Wide {
  return f64x2.replace_lane(f64x2.splat(high), 1, low);
}

/** The nearest float. */
@inline
export function highPart(number: Wide): f64 {
  return f64x2.extract_lane(number, 0);
}

@inline
export function lowPart(number: Wide): f64 {
  return f64x2.extract_lane(number, 1);
}

/** The exact sum, when the first is the larger in magnitude. */
@inline
export function orderedSum(larger: f64, smaller: f64): Wide {
  const sum = larger + smaller;
  return wideOf(sum, smaller - (sum - larger));
}

@inline
export function exactSum(x: f64, y: f64): Wide {
  const sum = x + y;
  const fromY = sum - x;
  return wideOf(sum, x - (sum - fromY) + (y - fromY));
}

/** What rounding took from `x * y`. Both must be below about 1e300. */
@inline
export function productError(x: f64, y: f64): f64 {
  const xSpread = x * 134217729.0;
  const ySpread = y * 134217729.0;
  const xTop = xSpread - (xSpread - x);
  const yTop = ySpread - (ySpread - y);
  return xTop * yTop - x * y + xTop * (y - yTop) + (x - xTop) * yTop + (x - xTop) * (y - yTop);
}

@inline
export function wideAdd(x: Wide, y: Wide): Wide {
  const sum = exactSum(highPart(x), highPart(y));
  return orderedSum(highPart(sum), lowPart(sum) + (lowPart(x) + lowPart(y)));
}

@inline
export function wideMultiply(x: Wide, y: Wide): Wide {
  const crossed = highPart(x) * lowPart(y) + lowPart(x) * highPart(y);
  return orderedSum(highPart(x) * highPart(y), productError(highPart(x), highPart(y)) + crossed);
}

@inline
export function wideDivide(x: Wide, y: Wide): Wide {
  const divisor = highPart(y);
  const first = highPart(x) / divisor;
  // This division runs beside the first, where one of the rest would have to wait for it.
  const reciprocal = 1 / divisor;
  const rest = highPart(x) - first * divisor - productError(first, divisor) + (lowPart(x) - first * lowPart(y));
  return orderedSum(first, rest * reciprocal);
}

@inline
export function wideSquareRoot(x: Wide): Wide {
  const root = sqrt(highPart(x));
  if (root == 0) return x;
  return orderedSum(root, (highPart(x) - root * root - productError(root, root) + lowPart(x)) / (2 * root));
}

/** A power of two that brings a number to where its square can neither overflow nor underflow. */
@inline
export function safeScaleFor(magnitude: f64): f64 {
  return magnitude > 1e120 ? 2.409919865102884e-181 : magnitude < 1e-120 ? 4.149515568880993e180 : 1;
}

/** The Euclidean length of `count` floats in memory. */
export function vectorLength(numbers: usize, count: i32): f64 {
  let largest: f64 = 0;
  for (let index = 0; index < count; index++) {
    const magnitude = abs(load<f64>(numbers + (index << 3)));
    if (magnitude == Infinity) return Infinity;
    largest = max(largest, magnitude);
  }
  const scale = safeScaleFor(largest);
  let sum = wideOf(0);
  for (let index = 0; index < count; index++) {
    const scaled = load<f64>(numbers + (index << 3)) * scale;
    sum = wideAdd(sum, wideOf(scaled * scaled, productError(scaled, scaled)));
  }
  return largest == largest ? highPart(wideSquareRoot(sum)) / scale : NaN;
}

const PAIR = memory.data(16, 16);

export function hypotenuse(x: f64, y: f64): f64 {
  const squares = x * x + y * y;
  if (squares > 1e-200 && squares < 1e200) {
    const error = lowPart(exactSum(x * x, y * y)) + (productError(x, x) + productError(y, y));
    return highPart(wideSquareRoot(wideOf(squares, error)));
  }
  v128.store(PAIR, wideOf(x, y));
  return vectorLength(PAIR, 2);
}
