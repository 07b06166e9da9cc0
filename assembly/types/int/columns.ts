// Long multiplication with vectors, eight columns of the product at a time.
//
// A column is a sum of 64-bit products, so it is kept twice: wrapped to 64 bits, and as the sum of the upper halves.
// Nothing carries until a block of columns is complete.

import { spendFuel } from "../../eval/fuel";
import { copyBytes, zeroWords } from "../../heap/bytes";
import { Status } from "../../object/declarations";
import { limbAt, setLimb } from "./limbs";

const BLOCK = 8;
/** The most limbs that the second operand may have. */
export const MAX_COLUMN_HEIGHT = 160;
/** The second operand, between blocks of zeros. */
const padded = memory.data((MAX_COLUMN_HEIGHT + 2 * BLOCK) * 4, 16) + BLOCK * 4;
/** A block's wrapped sums, and then those of the upper halves. */
const sums = memory.data(2 * BLOCK * 8, 16);

/** Adds up the products that the limbs of `left` from `first` to `last` give to the block that starts at `column`. */
@inline
function sumBlock(left: usize, first: i32, last: i32, column: i32, eraseFrom: i32): void {
  let a = i64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let aUpper = a;
  let bUpper = a;
  let cUpper = a;
  let dUpper = a;
  for (let row = first, window = padded + ((column - first) << 2); row <= last; row++, window -= 4) {
    if (row >= eraseFrom) setLimb(padded, row, 0);
    const factor = v128.load32_splat(left + (row << 2));
    const near = v128.load(window);
    let product = i64x2.extmul_low_i32x4_u(near, factor);
    a = i64x2.add(a, product);
    aUpper = i64x2.add(aUpper, i64x2.shr_u(product, 32));
    product = i64x2.extmul_high_i32x4_u(near, factor);
    b = i64x2.add(b, product);
    bUpper = i64x2.add(bUpper, i64x2.shr_u(product, 32));
    const far = v128.load(window, 16);
    product = i64x2.extmul_low_i32x4_u(far, factor);
    c = i64x2.add(c, product);
    cUpper = i64x2.add(cUpper, i64x2.shr_u(product, 32));
    product = i64x2.extmul_high_i32x4_u(far, factor);
    d = i64x2.add(d, product);
    dUpper = i64x2.add(dUpper, i64x2.shr_u(product, 32));
  }
  storeSums(0, a, aUpper);
  storeSums(16, b, bUpper);
  storeSums(32, c, cUpper);
  storeSums(48, d, dUpper);
}

/** Stores the sums of the lower halves, and of the upper. */
@inline
function storeSums(offset: usize, wrapped: v128, upper: v128): void {
  v128.store(sums + offset, i64x2.sub(wrapped, i64x2.shl(upper, 32)));
  v128.store(sums + offset, upper, BLOCK * 8);
}

/** Writes the limbs of a product from `start` up to `end`. Any carry from the columns before `start` is left out. */
export function multiplyColumns(
  target: usize,
  left: usize,
  count: i32,
  right: usize,
  rightCount: i32,
  start: i32,
  end: i32,
): Status {
  copyBytes(padded, right, rightCount << 2);
  zeroWords(padded + (rightCount << 2), BLOCK * 4);
  // A square needs each cross product only once, so each limb is erased from the copy when its own row reaches it.
  const isSquare = left == right && count == rightCount && !start;
  let carry: u64 = 0;
  for (let column = start; column < end; column += BLOCK) {
    const last = min(isSquare ? (column + BLOCK - 1) >> 1 : column + BLOCK - 1, count - 1);
    sumBlock(left, max(column - rightCount + 1, 0), last, column, isSquare ? column >> 1 : count);
    for (let index = column, sum = sums, stop = min(column + BLOCK, end); index < stop; index++, sum += 8) {
      let lower = load<u64>(sum);
      let upper = load<u64>(sum, BLOCK * 8);
      if (isSquare) {
        const own = index & 1 ? 0 : limbAt(left, index >> 1) * limbAt(left, index >> 1);
        lower = 2 * lower + (own & 0xffffffff);
        upper = 2 * upper + (own >> 32);
      }
      carry += lower;
      setLimb(target, index, carry);
      carry = (carry >> 32) + upper;
    }
    if (!spendFuel(1 + (rightCount >> 3))) return false;
  }
  return true;
}
