// The functions of math on integers.

import { spendFuel } from "../../eval/fuel";
import { MAX_ALLOCATION } from "../../heap/blocks";
import { Owned, release, retain, Value } from "../../heap/references";
import { mathModule } from "./math";
import { raise, raiseMemoryError } from "../../object/errors";
import { isSmallInt, None, tagInt, untagInt, Vector } from "../../object/value";
import { OverflowError, ValueError } from "../../types/exceptions/hierarchy";
import {
  intAbsolute,
  intCompare,
  intJoin,
  intMultiply,
  intShiftLeft,
  intShiftRight,
  intSubtract,
} from "../../types/int/arithmetic";
import { intFloorDivide } from "../../types/int/division";
import {
  intBitLength,
  intFitsInt64,
  intSign,
  intToInt64,
  isInt,
  newUnsignedInt,
  superseding,
} from "../../types/int/int";
import { multiplyHigh } from "../../types/int/limbs";
import { intGreatestCommonDivisor } from "../../types/int/power";
import { asExactIndex } from "../../types/int/slots";
import { PyStr } from "../../types/str/string";

/** An exact int that is not negative. The message is for one that is. */
function toNatural(value: Value, complaint: PyStr): Owned {
  using integer = asExactIndex(value);
  if (integer && intSign(integer) < 0) return raise(ValueError, complaint);
  return integer;
}

/** The greatest common divisor. */
@method(mathModule)
function gcd(integers: Vector, count: i32): Owned {
  if (count == 2 && isInt(integers[0]) && isInt(integers[1])) return intGreatestCommonDivisor(integers[0], integers[1]);
  let result = tagInt(0);
  for (let index = 0; index < count && result; index++) {
    using integer = asExactIndex(integers[index]);
    result = superseding(result, intGreatestCommonDivisor(integer, result));
  }
  return result;
}

/** The least common multiple. */
@method(mathModule)
function lcm(integers: Vector, count: i32): Owned {
  let result = tagInt(1);
  for (let index = 0; index < count && result; index++) {
    using integer = asExactIndex(integers[index]);
    if (integer && result == tagInt(0)) continue;
    using common = intGreatestCommonDivisor(result, integer);
    using signed = intFloorDivide(integer, common);
    using factor = intAbsolute(signed);
    result = superseding(result, intMultiply(result, factor));
  }
  return result;
}

/** The square root rounded down, or one more than that: a step of Newton's method from the root of the top half. */
function nearSquareRoot(value: Value): Owned {
  if (!value) return 0;
  if (isSmallInt(value)) return tagInt(<i64>sqrt(<f64>untagInt(value)));
  const shift = (intBitLength(value) >> 2) - 2;
  using top = intShiftRight(value, 2 * shift);
  using root = nearSquareRoot(top);
  using scaled = intShiftRight(value, shift + 1);
  using quotient = intFloorDivide(scaled, root);
  return intJoin(root, shift - 1, quotient);
}

/** The square root, rounded down. */
@method(mathModule)
function isqrt(n: Value): Owned {
  if (isSmallInt(n) && <u64>n < 1 << 52) return nearSquareRoot(n);
  using value = toNatural(n, "isqrt() argument must be nonnegative");
  using root = nearSquareRoot(value);
  using square = intMultiply(root, root);
  return square ? intSubtract(root, tagInt(<i64>(intCompare(square, value) > 0))) : 0;
}

/** `top * (top - 1) * ...` with `count` factors, multiplied in halves of like size. */
function fallingProduct(top: Value, count: i64): Owned {
  if (!top || !spendFuel(1)) return 0;
  if (count == 1) return retain(top);
  if (!count || (isSmallInt(top) && top <= tagInt(20)) || (count <= 62 && intBitLength(top) * count <= 64)) {
    let product: u64 = 1;
    for (let index: i64 = 0; index < count; index++) product *= <u64>(untagInt(top) - index);
    return newUnsignedInt(product);
  }
  if (count > <i64>MAX_ALLOCATION) return raiseMemoryError();
  using upper = fallingProduct(top, count >> 1);
  using middle = upper ? intSubtract(top, tagInt(count >> 1)) : 0;
  using lower = fallingProduct(middle, count - (count >> 1));
  return intMultiply(upper, lower);
}

/** The product of `count` odd numbers in a row. */
function oddProduct(first: i64, count: i64): Owned {
  if (count * (64 - clz(first + 2 * count)) <= 64) {
    let product: u64 = 1;
    for (let index: i64 = 0; index < count; index++) product *= <u64>(first + 2 * index);
    return newUnsignedInt(product);
  }
  using lower = oddProduct(first, count >> 1);
  using upper = lower ? oddProduct(first + (count & ~1), count - (count >> 1)) : 0;
  return intMultiply(lower, upper);
}

/** Up to 20. */
@inline
function smallFactorial(last: i64): i64 {
  let product: i64 = 1;
  for (; last > 1; last--) product *= last;
  return product;
}

/** The product of the integers from 1 to n. */
@method(mathModule)
function factorial(n: Value): Owned {
  if (isSmallInt(n) && <u64>n <= <u64>tagInt(20)) return tagInt(smallFactorial(untagInt(n)));
  using value = toNatural(n, "factorial() not defined for negative values");
  if (!value) return 0;
  if (!intFitsInt64(value)) return raise(OverflowError, "factorial() argument should not exceed 9223372036854775807");
  const last = intToInt64(value);
  if (last <= 20) return fallingProduct(value, last);
  if (last > <i64>MAX_ALLOCATION) return raiseMemoryError();
  // Without its twos, n! is the product over every shift of the odd numbers up to n >> shift.
  let result = tagInt(1);
  let odds = tagInt(1);
  for (let shift = 63 - clz(last), done: i64 = 0; shift >= 0 && result; shift--) {
    const count = ((last >> shift) + 1) >> 1;
    using more = oddProduct(2 * done + 1, count - done);
    done = count;
    odds = superseding(odds, intMultiply(odds, more));
    result = superseding(result, intMultiply(result, odds));
  }
  release(odds);
  return superseding(result, intShiftLeft(result, last - popcnt(last)));
}

/** Choosing in two rounds keeps every number near the size of the result. */
function choose(total: Value, count: i64): Owned {
  if (!total || !spendFuel(1)) return 0;
  if (count <= 1) return count ? retain(total) : tagInt(1);
  if (isSmallInt(total) && count < 64) {
    let ways: u64 = 1;
    let chosen: i64 = 0;
    // Four factors to a division, while there is room for them.
    for (; chosen + 4 <= count && total < tagInt(256) && !(ways >> 32); chosen += 4) {
      const top = untagInt(total) - chosen;
      ways *= <u64>(top * (top - 1) * (top - 2) * (top - 3));
      ways /= <u64>((chosen + 1) * (chosen + 2) * (chosen + 3) * (chosen + 4));
    }
    for (; chosen < count && !multiplyHigh(ways, untagInt(total)); chosen++) {
      ways = (ways * <u64>(untagInt(total) - chosen)) / <u64>(chosen + 1);
    }
    if (chosen == count) return newUnsignedInt(ways);
  }
  if (count >> 3 > <i64>MAX_ALLOCATION) return raiseMemoryError();
  const half = count >> 1;
  using first = choose(total, half);
  using left = first ? intSubtract(total, tagInt(half)) : 0;
  using second = choose(left, count - half);
  using product = intMultiply(first, second);
  using orders = product ? choose(tagInt(count), half) : 0;
  return intFloorDivide(product, orders);
}

function countSelections(n: Value, k: Value, isOrdered: bool): Owned {
  using total = asExactIndex(n);
  using count = total ? asExactIndex(k) : 0;
  if (!count) return 0;
  if (intSign(total) < 0) return raise(ValueError, "n must be a non-negative integer");
  if (intSign(count) < 0) return raise(ValueError, "k must be a non-negative integer");
  using others = intSubtract(total, count);
  if (!others || intSign(others) < 0) return others ? tagInt(0) : 0;
  const factors = isOrdered || intCompare(count, others) < 0 ? count : others;
  if (!intFitsInt64(factors)) {
    return raise(OverflowError, `${isOrdered ? "k" : "min(n - k, k)"} must not exceed 9223372036854775807`);
  }
  return isOrdered ? fallingProduct(total, intToInt64(factors)) : choose(total, intToInt64(factors));
}

/** The number of ways to choose k things from n, in any order. */
@method(mathModule)
function comb(n: Value, k: Value): Owned {
  if (isSmallInt(n & k) && k > 0 && k <= n) return choose(n, min(untagInt(k), untagInt(n) - untagInt(k)));
  return countSelections(n, k, false);
}

/** The number of ways to put k things from n in order. */
@method(mathModule)
function perm(n: Value, k: Value = None): Owned {
  return k == None ? factorial(n) : countSelections(n, k, true);
}
