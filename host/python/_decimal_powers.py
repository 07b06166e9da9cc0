"""Roots, powers and logarithms of Decimals, correctly rounded.

The work is in binary fixed point: an int stands for itself divided by 2 ** bits. An inexact result is worked out to
more and more digits, until its error cannot change the way it rounds.
"""

import math

from _decimal_conditions import INEXACT, INVALID, ROUNDED
from _decimal_core import (
    ROUND_HALF_EVEN,
    Context,
    Decimal,
    assemble,
    count_digits,
    fit,
    kind_of,
    operand,
    power_of_int,
    propagate_nan,
    signal,
    split,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# The exponential of anything that has more digits than this before the point is beyond every context's range.
_MOST_WHOLE_DIGITS = 20
# Enough extra bits for a multiple of ln(10) of that size.
_MULTIPLE_BITS = 90
_FLOAT_BITS = 48
# An approximation is off by less than this, in its last digit.
_ERROR = 3

_known_log_of_ten = (2, 0)


def _infinity(is_negative: bool) -> Decimal:
    return Decimal("-Infinity" if is_negative else "Infinity")


def _bits_for(digits: int) -> int:
    return digits * 10 // 3 + 16


def _times_power_of_ten(value: int, exponent: int) -> int:
    return value * 10**exponent if exponent >= 0 else value // 10**-exponent


def _fixed_exp(x: int, bits: int) -> int:
    """For x from -3 to 3: the series of a small fraction of x, squared back up."""
    halvings = max(math.isqrt(bits) - bits + x.bit_length(), 0)
    guard = bits.bit_length() + 10
    work = bits + halvings + guard
    term = x = x << guard
    total = 1 << work
    divisor = 1
    while term:
        total += term
        divisor += 1
        term = (term * x >> work) // divisor
    for _ in range(halvings):
        total = total * total >> work
    return total >> (work - bits)


def _fixed_log(x: int, bits: int) -> int:
    """For x from 0.1 to 10: a rough logarithm, and the series of what that leaves."""
    guard = bits.bit_length() + 6
    work = bits + guard
    if bits < 10 * _FLOAT_BITS:
        total = int(math.log(x / (1 << bits)) * (1 << _FLOAT_BITS)) << work >> _FLOAT_BITS
    else:
        rough = bits // 6
        total = _fixed_log(x >> (bits - rough), rough) << (work - rough)
    shortfall = (1 << work) - (x * _fixed_exp(-total, work) >> bits)
    power = shortfall
    divisor = 1
    while power:
        total -= power // divisor
        divisor += 1
        power = power * shortfall >> work
    return total >> guard


def _log_of_ten(bits: int) -> int:
    global _known_log_of_ten
    value, known = _known_log_of_ten
    if known < bits:
        known = bits + bits // 8
        value = _fixed_log(10 << known, known)
        _known_log_of_ten = value, known
    return value >> (known - bits)


def _nearest_decade(coefficient: int, exponent: int) -> int:
    return round(math.log10(coefficient)) + exponent


def _log(coefficient: int, exponent: int, bits: int) -> int:
    decade = _nearest_decade(coefficient, exponent)
    fraction = _fixed_log(_times_power_of_ten(coefficient << bits, exponent - decade), bits)
    return fraction + (decade and decade * _log_of_ten(bits + _MULTIPLE_BITS) >> _MULTIPLE_BITS)


def _size_of_log(coefficient: int, exponent: int) -> int:
    """The exponent of the first digit of the logarithm of anything but 1, give or take one."""
    if decade := _nearest_decade(coefficient, exponent):
        return count_digits(decade) - 1
    return count_digits(coefficient - 10**-exponent) + exponent - 1


def _exp(x: int, bits: int, digits: int) -> tuple[int, int]:
    decade, rest = divmod(x << _MULTIPLE_BITS, _log_of_ten(bits + _MULTIPLE_BITS))
    return _fixed_exp(rest >> _MULTIPLE_BITS, bits) * 10**digits >> bits, decade - digits


def _round_correctly(
    context: Context,
    approximate: Callable[[int], tuple[int, int]],
    rounding: str | None,
    is_exact: Callable[[int, int], bool] | None = None,
) -> Decimal:
    """`approximate` gives a signed coefficient of at least so many digits, and an exponent."""
    extra = 5
    while True:
        value, exponent = approximate(context.prec + extra)
        half_unit = 5 * 10 ** (count_digits(value) - context.prec - 1)
        offset = (value + _ERROR) % half_unit - _ERROR
        if offset > _ERROR:
            return fit(context, value < 0, value, exponent, rounding)
        if is_exact and is_exact(value - offset, exponent):
            return fit(context, False, value - offset, exponent, rounding, INEXACT)
        extra *= 3


def _extreme_exp(
    context: Context, size: int, is_growing: bool, is_negative: bool, rounding: str | None
) -> Decimal | None:
    """The exponential of a number of about 10 ** size, if that is too large or too small for its digits to matter."""
    if size > _MOST_WHOLE_DIGITS:
        return fit(context, is_negative, 1, 10**_MOST_WHOLE_DIGITS * (1 if is_growing else -1), rounding)
    places = context.prec + 2
    if size < -places - 3:
        return fit(context, is_negative, 10**places + (1 if is_growing else -1), -places, rounding)
    return None


def sqrt(context: Context, x: Decimal) -> Decimal:
    is_negative, coefficient, exponent = split(x)
    if is_negative and x:
        return signal(context, INVALID)
    if kind_of(x):
        return _infinity(False)
    if exponent & 1:
        coefficient *= 10
    root = math.isqrt(coefficient)
    if root * root == coefficient:
        return fit(context, is_negative, root, exponent >> 1, ROUND_HALF_EVEN)
    places = max(context.prec + 1 - count_digits(root), 0)
    # A last digit of 1 stands for all that follow.
    root = math.isqrt(coefficient * 100**places) * 10 + 1
    return fit(context, False, root, (exponent >> 1) - places - 1, ROUND_HALF_EVEN)


def exp(context: Context, x: Decimal) -> Decimal:
    is_negative, coefficient, exponent = split(x)
    if kind_of(x):
        return operand(0) if is_negative else _infinity(False)
    if not coefficient:
        return operand(1)
    if (extreme := _extreme_exp(context, x.adjusted(), not is_negative, False, ROUND_HALF_EVEN)) is not None:
        return extreme

    def approximate(digits: int) -> tuple[int, int]:
        bits = _bits_for(digits)
        return _exp(_times_power_of_ten((-coefficient if is_negative else coefficient) << bits, exponent), bits, digits)

    return _round_correctly(context, approximate, ROUND_HALF_EVEN)


def logarithm(context: Context, x: Decimal, is_common: bool) -> Decimal:
    is_negative, coefficient, exponent = split(x)
    if is_negative and x:
        return signal(context, INVALID)
    if kind_of(x) or not coefficient:
        return _infinity(not kind_of(x))
    decade = x.adjusted()
    if (is_common or not decade) and x == assemble(False, 1, decade):
        return fit(context, decade < 0, decade, 0, ROUND_HALF_EVEN) if is_common else operand(0)
    size = _size_of_log(coefficient, exponent)

    def approximate(digits: int) -> tuple[int, int]:
        places = max(digits - size + 1, 0)
        bits = _bits_for(places)
        scaled = _log(coefficient, exponent, bits) * 10**places
        if is_common:
            return (scaled << _MULTIPLE_BITS) // _log_of_ten(bits + _MULTIPLE_BITS), -places
        return scaled >> bits, -places

    return _round_correctly(context, approximate, ROUND_HALF_EVEN)


def _reduced(x: Decimal) -> tuple[int, int]:
    """The coefficient without trailing zeros, and the exponent to go with it."""
    _, coefficient, exponent = split(x)
    if coefficient % 10:
        return coefficient, exponent
    work = Context(count_digits(coefficient), Emin=0, Emax=count_digits(coefficient), clamp=0, traps=[])
    _, coefficient, zeros = split(operand(coefficient).normalize(work))
    return coefficient, exponent + zeros if coefficient else 0


def _is_exact_power(x: Decimal, y: Decimal, candidate: int, candidate_exponent: int) -> bool:
    numerator, denominator = y.as_integer_ratio()
    base, base_exponent = _reduced(x)
    result, zeros = _reduced(operand(candidate))
    tens = base_exponent * numerator - (candidate_exponent + zeros) * denominator
    if base == 1:
        return result == 1 and not tens
    # Both have to be powers of one whole number, or of two and five.
    if denominator > base.bit_length() or abs(numerator) > result.bit_length():
        return False
    if numerator > 0:
        return not tens and result**denominator == base**numerator
    return tens >= 0 and result**denominator * base**-numerator == 10**tens


def _power_modulo(context: Context, x: Decimal, y: Decimal, modulus: Decimal) -> Decimal:
    worst = max(x, y, modulus, key=kind_of)
    if nan := propagate_nan(context, worst, worst):
        return nan
    (base, base_zeros), (count, count_zeros) = _reduced(x), _reduced(y)
    if kind_of(worst) or min(base_zeros, count_zeros, _reduced(modulus)[1]) < 0:
        return signal(context, INVALID)
    if not modulus or modulus.adjusted() >= context.prec or (y.is_signed() if y else not x):
        return signal(context, INVALID)
    divisor = abs(int(modulus))
    result = pow(base * pow(10, base_zeros, divisor), count * 10**count_zeros, divisor)
    return fit(context, x.is_signed() and not count_zeros and count & 1, result, 0)


def _power_of_one(context: Context, x: Decimal, y: Decimal, is_whole: bool, is_negative: bool) -> Decimal:
    most = context.prec - 1
    if not is_whole:
        return fit(context, False, 10**most, -most, None, INEXACT | ROUNDED)
    zeros = 0 if y.is_signed() else -split(x)[2] * int(min(y, operand(context.prec)))
    places = min(zeros, most)
    return fit(context, is_negative, 10**places, -places, None, ROUNDED if zeros > most else 0)


def power(context: Context, x: Decimal, y: Decimal, modulo: object) -> Decimal:
    if modulo is not None:
        return _power_modulo(context, x, y, operand(modulo))
    if nan := propagate_nan(context, x, y):
        return nan
    if not y:
        return operand(1) if x else signal(context, INVALID)
    count, count_exponent = _reduced(y)
    is_whole = not kind_of(y) and count_exponent >= 0
    if x.is_signed() and x and not is_whole:
        return signal(context, INVALID)
    is_negative = x.is_signed() and not count_exponent and count % 2 == 1
    magnitude = x.copy_abs()
    if magnitude == 1:
        return _power_of_one(context, x, y, is_whole, is_negative)
    is_growing = (magnitude > 1) != y.is_signed()
    if kind_of(x) or kind_of(y) or not x:
        return _infinity(is_negative) if is_growing else assemble(is_negative, 0, 0)
    _, coefficient, exponent = split(x)
    size = _size_of_log(coefficient, exponent) + y.adjusted()
    if is_whole and size <= _MOST_WHOLE_DIGITS:
        return power_of_int(context, x, int(y))
    if (extreme := _extreme_exp(context, size, is_growing, is_negative, None)) is not None:
        return extreme

    def approximate(digits: int) -> tuple[int, int]:
        bits = _bits_for(digits)
        guard = _bits_for(max(y.adjusted() + 1, 0))
        product = _log(coefficient, exponent, bits + guard) * (-count if y.is_signed() else count)
        return _exp(_times_power_of_ten(product, count_exponent) >> guard, bits, digits)

    return _round_correctly(context, approximate, None, lambda *candidate: _is_exact_power(x, y, *candidate))
