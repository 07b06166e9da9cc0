// The functions of math on many numbers.

import { spendFuel } from "../../eval/fuel";
import { areSmallFloats, taggedToFloat } from "../../eval/instructions/arithmetic";
import { free } from "../../heap/allocator";
import { zeroWords } from "../../heap/bytes";
import { isPointer, Owned, release, retain, Value } from "../../heap/references";
import { mathModule } from "./math";
import { settle, wait } from "../../object/continuation";
import { toDouble } from "../../object/conversions";
import { Deferred, Raised, Status } from "../../object/declarations";
import { errorOccurred, raise } from "../../object/errors";
import { startIterate, startNext } from "../../object/iteration";
import { allocateBytes } from "../../object/memory";
import { startBinary } from "../../object/operators";
import { Slot } from "../../object/slots";
import { ABSENT, cast, isSmallInt, tagInt, typeOf, Vector } from "../../object/value";
import { OverflowError, ValueError } from "../../types/exceptions/hierarchy";
import { binaryExponentOf, floatType, floatValue, newFloat, significandOf } from "../../types/float/float";
import { exactSum, highPart, hypotenuse, lowPart, productError, vectorLength } from "../../types/float/functions/wide";
import { intAdd, intMultiply, intMultiplyAdd } from "../../types/int/arithmetic";
import { intFromBytes } from "../../types/int/bytes";
import { intToDouble, scaledIntToDouble } from "../../types/int/floats";
import { boolType, intFitsInt64, intType, isInt, superseding } from "../../types/int/int";
import { setLimb } from "../../types/int/limbs";
import { isExactSequence, itemCountOf, itemsOf, startTupleOf } from "../../types/list/list";
import { spendOnItems, startSource, startTake } from "../../types/sequences/stepping";
import { isTuple, PyTuple, tupleOf } from "../../types/tuple/tuple";

/** Enough 32-bit places for every bit of every float, and for carries. */
const PLACE_COUNT = 68;
/** A place is 64 bits wide, so it can take this many additions before its carry has to be passed on. */
const ADDITIONS_BETWEEN_CARRIES = 1 << 20;

//  0 estimate | 8 infinities | 16 specials | 24 additions | 28 first | 32 end | 40 places
/** An exact sum of floats, as one long fixed-point number whose unit is the smallest float. */
@unmanaged
class ExactSum {
  /** The running sum with ordinary rounding, which tells of overflow. */
  estimate: f64;
  infinities: f64;
  specials: f64;
  additions: i32;
  /** Only the places from `first` up to `end` are in use. */
  first: i32;
  end: i32;

  dispose(): void {
    free(changetype<usize>(this));
  }

  @inline
  place(index: i32): usize {
    return changetype<usize>(this) + 40 + (index << 3);
  }

  @inline
  addAt(index: i32, amount: i64): void {
    store<i64>(this.place(index), load<i64>(this.place(index)) + amount);
  }

  /** Leaves 32 bits in every place but the last, which has the sign. */
  carry(): void {
    for (let index = this.first; index < this.end - 1; index++) {
      this.addAt(index + 1, load<i64>(this.place(index)) >> 32);
      store<u32>(this.place(index), 0, 4);
    }
    this.additions = 0;
  }

  add(x: f64): Status {
    if (!isFinite(x)) {
      if (x == x) this.infinities += x;
      this.specials += x;
      this.estimate = 0;
      return true;
    }
    this.estimate += x;
    if (!isFinite(this.estimate)) return raiseSumOverflow();
    if (x == 0) return true;
    const position = binaryExponentOf(x) + 1074;
    const index = position >> 5;
    const shift = <i64>(position & 31);
    const significand = x < 0 ? -(<i64>significandOf(x)) : <i64>significandOf(x);
    this.addAt(index, (significand << shift) & 0xffffffff);
    this.addAt(index + 1, (significand >> (32 - shift)) & 0xffffffff);
    this.addAt(index + 2, (significand >> 32) >> (32 - shift));
    this.first = min(this.first, index);
    this.end = max(this.end, index + 4);
    if (++this.additions == ADDITIONS_BETWEEN_CARRIES) this.carry();
    return true;
  }

  rounded(): Owned {
    if (this.infinities != this.infinities) return raise(ValueError, "-inf + inf in fsum");
    if (this.specials != 0 || !this.end) return newFloat(this.specials);
    this.carry();
    const count = this.end - this.first;
    const limbs = this.place(this.first);
    for (let index = 0; index < count; index++) setLimb(limbs, index, load<u64>(limbs + (index << 3)));
    using total = intFromBytes(limbs, count << 2, true, true);
    if (!total) return 0;
    const sum = scaledIntToDouble(total, 32 * this.first - 1074);
    return isFinite(sum) ? newFloat(sum) : raiseSumOverflow();
  }
}

function raiseSumOverflow(): Raised {
  return raise(OverflowError, "intermediate overflow in fsum");
}

/** Zeroed bytes for `free`, or 0. */
function allocateZeroed(size: i32): usize {
  const address = allocateBytes(size);
  if (address) zeroWords(address, size);
  return address;
}

/** Whether the value is a list or tuple of tagged numbers, which can be read without running Python. */
function holdsTaggedNumbers(sequence: Value): bool {
  if (!isExactSequence(sequence)) return false;
  const items = itemsOf(sequence);
  for (let index = itemCountOf(sequence) - 1; index >= 0; index--) if (isPointer(items[index])) return false;
  return true;
}

/** The rounded sum of tagged numbers if two floats can hold every partial sum exactly, as they mostly can. Else NaN. */
function sumInTwoFloats(items: Vector, count: i32): f64 {
  let high: f64 = 0;
  let low: f64 = 0;
  for (let index = 0; index < count; index++) {
    if (isPointer(items[index])) return NaN;
    const sum = exactSum(high, taggedToFloat(items[index]));
    const rest = exactSum(low, lowPart(sum));
    if (lowPart(rest) != 0) return NaN;
    high = highPart(sum);
    low = highPart(rest);
  }
  return high + low;
}

/** The sum of some numbers, with one rounding at the end. */
@method(mathModule)
function fsum(seq: Value): Deferred {
  const quick: f64 = isExactSequence(seq) ? sumInTwoFloats(itemsOf(seq), itemCountOf(seq)) : NaN;
  if (isFinite(quick)) return spendFuel(itemCountOf(seq)) ? newFloat(quick) : 0;
  using sum: ExactSum = changetype<ExactSum>(allocateZeroed(40 + PLACE_COUNT * 8));
  if (!changetype<usize>(sum)) return 0;
  sum.first = PLACE_COUNT;
  if (holdsTaggedNumbers(seq)) {
    const items = itemsOf(seq);
    const count = itemCountOf(seq);
    for (let index = 0; index < count; index++) if (!sum.add(taggedToFloat(items[index]))) return 0;
    return spendFuel(count) ? sum.rounded() : 0;
  }
  using iterator = wait(startIterate(seq));
  while (iterator) {
    using item = wait(startNext(iterator));
    if (item == ABSENT) return sum.rounded();
    const x = item ? toDouble(item) : 0;
    if (errorOccurred() || !sum.add(x)) break;
  }
  return 0;
}

@inline
function startArithmetic(left: Value, right: Value, slot: Slot): Deferred {
  if (isSmallInt(left & right)) return slot == Slot.Add ? intAdd(left, right) : intMultiply(left, right);
  if (slot == Slot.Multiply && typeOf(left) == floatType && typeOf(right) == floatType) {
    return newFloat(floatValue(left) * floatValue(right));
  }
  if (slot == Slot.Add || isPointer(left) || isPointer(right)) return startBinary(left, right, slot);
  return newFloat(taggedToFloat(left) * taggedToFloat(right));
}

/** The product of `start` and the items. */
@method(mathModule)
@keywordOnly("start")
function prod(iterable: Value, start: Value = tagInt(1)): Deferred {
  using source = wait(startSource(iterable));
  if (!source) return 0;
  using product = tupleOf(start);
  for (let taken = 0; product; taken++) {
    if (isExactSequence(source) && typeOf(product.items[0]) == floatType) {
      const items: Vector = itemsOf(source);
      const first: i32 = taken;
      let float: f64 = floatValue(product.items[0]);
      for (; taken < itemCountOf(source) && !isPointer(items[taken]); taken++) float *= taggedToFloat(items[taken]);
      if (taken > first) product.items[0] = superseding(product.items[0], newFloat(float));
      if (!product.items[0] || !spendOnItems(taken - first)) return 0;
    }
    using item = wait(startTake(source, taken));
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
    if (!areSmallFloats(p, q) && (!isPlainReal(p) || !isPlainReal(q) || (isInt(p) && isInt(q)))) return false;
    const x = isInt(p) ? scaledIntToDouble(p, 0) : floatValue(p);
    const y = isInt(q) ? scaledIntToDouble(q, 0) : floatValue(q);
    const sum = exactSum(this.high, x * y);
    if (!isFinite(highPart(sum))) return false;
    const error = abs(x) + abs(y) + abs(x * y) < 1e290 ? productError(x, y) : hugeProductError(x, y);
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

  result(): Owned {
    this.finishFloats();
    return retain(this.total);
  }

  /** Whether the pair was dealt with. */
  addQuickly(p: Value, q: Value): bool {
    if (this.stage == Stage.Integers && !this.addIntegers(p, q)) this.stage = Stage.Floats;
    if (this.stage == Stage.Floats && !this.addFloats(p, q)) this.finishFloats();
    return this.stage != Stage.Objects;
  }
}

function hugeProductError(x: f64, y: f64): f64 {
  if (abs(x) < abs(y)) return hugeProductError(y, x);
  return Math.scalbn(productError(Math.scalbn(x, -64), y), 64);
}

function isPlainReal(value: Value): bool {
  return !isPointer(value) || typeOf(value) == floatType || typeOf(value) == intType || typeOf(value) == boolType;
}

/** The sum of the products of the items of p and q, which must be of one length. */
@method(mathModule)
function sumprod(p: Value, q: Value): Deferred {
  using sum: DotProduct = changetype<DotProduct>(allocateZeroed(offsetof<DotProduct>()));
  if (!changetype<usize>(sum)) return 0;
  sum.total = tagInt(0);
  if (holdsTaggedNumbers(p) && holdsTaggedNumbers(q) && itemCountOf(p) == itemCountOf(q)) {
    const count = itemCountOf(p);
    let done = 0;
    while (done < count && sum.addQuickly(itemsOf(p)[done], itemsOf(q)[done])) done++;
    if (errorOccurred() || !spendFuel(count)) return 0;
    if (done == count) return sum.result();
    release(sum.total);
    zeroWords(changetype<usize>(sum), offsetof<DotProduct>());
    sum.total = tagInt(0);
  }
  using first = wait(startIterate(p));
  if (!first) return 0;
  using second = wait(startIterate(q));
  if (!second) return 0;
  while (sum.total) {
    using left = wait(startNext(first));
    if (!left) return 0;
    using right = wait(startNext(second));
    if (!right) return 0;
    if (left == ABSENT || right == ABSENT) {
      if (left != right) return raise(ValueError, "Inputs are not the same length");
      return sum.result();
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
  if (count == 2 && !isPointer(coordinates[0]) && !isPointer(coordinates[1])) {
    return hypotenuse(taggedToFloat(coordinates[0]), taggedToFloat(coordinates[1]));
  }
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
