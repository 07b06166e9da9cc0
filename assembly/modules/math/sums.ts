// The functions of math on many numbers.

/** Partial sums share no bit position, and floats span this many. */
const MAX_PARTIALS = 2100;

/** Adds a finite number to an exact sum by Shewchuk's method, and returns the new number of partial sums. */
function addToPartials(partials: usize, count: i32, x: f64): i32 {
  let kept = 0;
  for (let index = 0; index < count; index++) {
    const partial = load<f64>(partials + (index << 3));
    const sum = abs(x) < abs(partial) ? orderedSum(partial, x) : orderedSum(x, partial);
    store<f64>(partials + (kept << 3), lowPart(sum));
    kept += <i32>(lowPart(sum) != 0);
    x = highPart(sum);
  }
  if (!isFinite(x)) return raise(OverflowError, "intermediate overflow in fsum");
  store<f64>(partials + (kept << 3), x);
  return kept + <i32>(x != 0);
}

function roundPartials(partials: usize, count: i32): f64 {
  let sum = wideOf(0);
  while (count && lowPart(sum) == 0) sum = orderedSum(highPart(sum), load<f64>(partials + (--count << 3)));
  if (!count || hasSignBit(lowPart(sum)) != hasSignBit(load<f64>(partials + ((count - 1) << 3)))) return highPart(sum);
  // What looked like a tie is not one, since more follows in the same direction.
  const beyond = highPart(sum) + 2 * lowPart(sum);
  return beyond - highPart(sum) == 2 * lowPart(sum) ? beyond : highPart(sum);
}

/** The sum of some numbers, with one rounding at the end. */
@method(mathModule)
function fsum(seq: Value): Deferred {
  using iterator = wait(startIterate(seq));
  using partials: usize = iterator ? allocateBytes(MAX_PARTIALS * 8) : 0;
  if (!partials) return 0;
  let count: i32 = 0;
  let infinities: f64 = 0;
  let specials: f64 = 0;
  while (true) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) break;
    const x = item ? toDouble(item) : 0;
    if (errorOccurred()) return 0;
    count = isFinite(x) ? addToPartials(partials, count, x) : 0;
    if (count < 0) return 0;
    if (isInfinite(x)) infinities += x;
    if (!isFinite(x)) specials += x;
  }
  if (infinities != infinities) return raise(ValueError, "-inf + inf in fsum");
  return newFloat(specials != 0 ? specials : roundPartials(partials, count));
}

function startArithmetic(left: Value, right: Value, slot: Slot): Deferred {
  if (isSmallInt(left & right)) return slot == Slot.Add ? intAdd(left, right) : intMultiply(left, right);
  if (slot == Slot.Add || isPointer(left) || isPointer(right)) return startBinary(left, right, slot);
  return newFloat(taggedToFloat(left) * taggedToFloat(right));
}

/** The product of `start` and the items. */
@method(mathModule)
@keywordOnly("start")
function prod(iterable: Value, start: Value = tagInt(1)): Deferred {
  using iterator = wait(startIterate(iterable));
  if (!iterator) return 0;
  using product = tupleOf(start);
  while (product) {
    using item = wait(startNext(iterator));
    if (!item || item == ABSENT) return item ? retain(product.items[0]) : 0;
    const next = wait(startArithmetic(product.items[0], item, Slot.Multiply));
    if (!next) break;
    product.items[0] = superseding(product.items[0], next);
  }
  return 0;
}

/** `sumprod` adds machine integers while it can, then floats with extra precision while it can, and then anything. */
const enum Stage {
  Integers,
  Floats,
  Objects,
}

@unmanaged
class DotProduct {
  total: Owned;
  high: f64;
  low: f64;
  tiny: f64;
  stage: Stage;
  hasFloats: bool;

  dispose(): void {
    release(this.total);
    free(changetype<usize>(this));
  }

  addIntegers(p: Value, q: Value): bool {
    if (typeOf(p) != intType || typeOf(q) != intType) return false;
    using total = intMultiplyAdd(p, q, this.total);
    if (!total || !intFitsInt64(total)) return false;
    this.total = superseding(this.total, retain(total));
    return true;
  }

  addFloats(p: Value, q: Value): bool {
    if (!isPlainReal(p) || !isPlainReal(q) || (isInt(p) && isInt(q))) return false;
    const x = isInt(p) ? scaledIntToDouble(p, 0) : floatValue(p);
    const y = isInt(q) ? scaledIntToDouble(q, 0) : floatValue(q);
    const sum = exactSum(this.high, x * y);
    if (!isFinite(highPart(sum))) return false;
    const scale = max(abs(x), abs(y)) > 1e290 || abs(x * y) > 1e290 ? 18446744073709551616.0 : 1.0;
    const error = (abs(x) > abs(y) ? productError(x / scale, y) : productError(x, y / scale)) * scale;
    const first = exactSum(this.low, error);
    const second = exactSum(highPart(first), lowPart(sum));
    this.high = highPart(sum);
    this.low = highPart(second);
    this.tiny = this.tiny + lowPart(first) + lowPart(second);
    return (this.hasFloats = true);
  }

  /** Moves the floats into the total. */
  finishFloats(): void {
    this.stage = Stage.Objects;
    if (!this.hasFloats) return;
    this.hasFloats = false;
    const sum = exactSum(this.low, this.high);
    this.total = superseding(
      this.total,
      newFloat(intToDouble(this.total) + (this.tiny + lowPart(sum) + highPart(sum))),
    );
  }

  /** Whether the pair was dealt with. */
  addQuickly(p: Value, q: Value): bool {
    if (this.stage == Stage.Integers && !this.addIntegers(p, q)) this.stage = Stage.Floats;
    if (this.stage == Stage.Floats && !this.addFloats(p, q)) this.finishFloats();
    return this.stage != Stage.Objects;
  }
}

function isPlainReal(value: Value): bool {
  return !isPointer(value) || typeOf(value) == floatType || typeOf(value) == intType || typeOf(value) == boolType;
}

/** The sum of the products of the items of p and q, which must be of one length. */
@method(mathModule)
function sumprod(p: Value, q: Value): Deferred {
  using first = wait(startIterate(p));
  if (!first) return 0;
  using second = wait(startIterate(q));
  if (!second) return 0;
  using sum: DotProduct = changetype<DotProduct>(allocateBytes(offsetof<DotProduct>()));
  if (!changetype<usize>(sum)) return 0;
  zeroWords(changetype<usize>(sum), offsetof<DotProduct>());
  sum.total = tagInt(0);
  while (sum.total) {
    using left = wait(startNext(first));
    if (!left) return 0;
    using right = wait(startNext(second));
    if (!right) return 0;
    if (left == ABSENT || right == ABSENT) {
      if (left != right) return raise(ValueError, "Inputs are not the same length");
      sum.finishFloats();
      return retain(sum.total);
    }
    const isAdded: bool = sum.addQuickly(left, right);
    if (errorOccurred()) return 0;
    if (isAdded) continue;
    using term = wait(startArithmetic(left, right, Slot.Multiply));
    if (!term) return 0;
    const total = wait(startArithmetic(sum.total, term, Slot.Add));
    sum.total = superseding(sum.total, total);
  }
  return 0;
}

/** The length of a vector, less another if `origin` is not at address 0. */
function distanceFrom(origin: Vector, point: Vector, count: i32): f64 {
  using numbers = allocateBytes((<i64>count + 1) << 3);
  if (!numbers) return -1;
  for (let index = 0; index < count; index++) {
    let coordinate = toDouble(point[index]);
    if (origin.address && !errorOccurred()) coordinate -= toDouble(origin[index]);
    if (errorOccurred()) return -1;
    store<f64>(numbers + (index << 3), coordinate);
  }
  return vectorLength(numbers, count);
}

/** The distance from the origin to a point. */
@method(mathModule)
function hypot(coordinates: Vector, count: i32): f64 {
  return distanceFrom(changetype<Vector>(0), coordinates, count);
}

/** The distance between two points. */
@method(mathModule)
function dist(p: Value, q: Value): f64 {
  using first = isTuple(p) ? retain(p) : settle(startTupleOf(p));
  using second = !first ? 0 : isTuple(q) ? retain(q) : settle(startTupleOf(q));
  if (!second) return -1;
  const count = cast<PyTuple>(first).length;
  if (count != cast<PyTuple>(second).length) {
    return raise(ValueError, "both points must have the same number of dimensions");
  }
  return distanceFrom(cast<PyTuple>(second).items, cast<PyTuple>(first).items, count);
}
