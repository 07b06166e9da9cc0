"""The rarer methods of Decimal and Context.

An operation takes a context and then Decimals. Its decorator makes a method of each of the two types from it.
"""

import _decimal_core as core
from _decimal_conditions import (
    CLAMPED,
    DIVISION_BY_ZERO,
    DIVISION_IMPOSSIBLE,
    INEXACT,
    INFINITE,
    INVALID,
    OVERFLOW,
    QUIET_NAN,
    ROUNDED,
    SIGNALING_NAN,
    SUBNORMAL,
    UNDERFLOW,
)
from _decimal_core import (
    Context,
    Decimal,
    assemble,
    chosen_context,
    count_digits,
    fit,
    kind_of,
    operand,
    propagate_nan,
    signal,
    split,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Function = Callable[..., Any]

_INFINITY = Decimal.from_float(float("inf"))


def _add(owner: type, method: Function, model: Function) -> None:
    method.__name__ = model.__name__
    method.__qualname__ = f"{owner.__name__}.{method.__name__}"
    method.__module__ = "decimal"
    method.__doc__ = model.__doc__
    core.add_method(owner, method.__name__, method)


def _method(*owners: type) -> Function:
    def add(method: Function) -> Function:
        for owner in owners:
            _add(owner, method, method)
        return method

    return add


def _unary(operation: Function) -> Function:
    _add(Decimal, lambda self, /, context=None: operation(chosen_context(context), self), operation)
    _add(Context, lambda self, x, /: operation(self, operand(x)), operation)
    return operation


def _binary(operation: Function) -> Function:
    _add(
        Decimal,
        lambda self, /, other, context=None: operation(chosen_context(context), self, operand(other)),
        operation,
    )
    _add(Context, lambda self, x, y, /: operation(self, operand(x), operand(y)), operation)
    return operation


def _without_context(method: Function) -> Function:
    return lambda self, x, /: method(operand(x))


def _with_one_operand(method: Function) -> Function:
    return lambda self, x, /: method(operand(x), context=self)


def _with_two_operands(method: Function) -> Function:
    return lambda self, x, y, /: method(operand(x), y, self)


def _share_with_context(adapt: Function, names: str) -> None:
    for name in names.split():
        _add(Context, adapt(getattr(Decimal, name)), getattr(Decimal, name))


def _require_decimal(value: object) -> Decimal:
    if not isinstance(value, Decimal):
        raise TypeError("argument must be a Decimal")
    return value


@_method(Decimal)
def is_qnan(self: Decimal, /) -> bool:
    """Whether it is a quiet NaN."""
    return kind_of(self) == QUIET_NAN


@_method(Decimal)
def is_snan(self: Decimal, /) -> bool:
    """Whether it is a signalling NaN."""
    return kind_of(self) == SIGNALING_NAN


@_method(Decimal)
def is_canonical(self: Decimal, /) -> bool:
    """True: a Decimal has only one encoding."""
    return True


@_method(Decimal, Context)
def radix(self: object, /) -> Decimal:
    """Return ten."""
    return operand(10)


@_method(Decimal)
def __complex__(self: Decimal, /) -> complex:
    """Return the nearest complex number."""
    return complex(Decimal.__float__(self))


@_method(Decimal)
def as_integer_ratio(self: Decimal, /) -> tuple[int, int]:
    """Return a numerator and a positive denominator, in lowest terms."""
    import math

    if kind_of(self) == INFINITE:
        raise OverflowError("cannot convert Infinity to integer ratio")
    if kind_of(self):
        raise ValueError("cannot convert NaN to integer ratio")
    is_negative, coefficient, exponent = split(self)
    if exponent >= 0 or not coefficient:
        return Decimal.__int__(self), 1
    denominator = 10**-exponent
    common = math.gcd(coefficient, denominator)
    return (-coefficient if is_negative else coefficient) // common, denominator // common


_share_with_context(_without_context, "copy_abs copy_negate is_finite is_infinite is_signed is_zero")
_share_with_context(_without_context, "is_nan is_qnan is_snan")
_share_with_context(_with_one_operand, "normalize to_eng_string to_integral to_integral_exact to_integral_value")
_share_with_context(_with_two_operands, "compare copy_sign max max_mag min min_mag scaleb")
_add(Context, lambda self, x, y, z, /: Decimal.fma(operand(x), y, z, self), Decimal.fma)
_add(Context, lambda self, x, /: _require_decimal(x), Decimal.canonical)
_add(Context, lambda self, x, /: is_canonical(_require_decimal(x)), is_canonical)


@_method(Context)
def copy_decimal(self: Context, x: object, /) -> Decimal:
    """Return x as a Decimal, unrounded."""
    return operand(x)


@_method(Context)
def Etiny(self: Context, /) -> int:
    """Return the least exponent of a subnormal number."""
    return self.Emin - self.prec + 1


@_method(Context)
def Etop(self: Context, /) -> int:
    """Return the greatest exponent of a number of full precision."""
    return self.Emax - self.prec + 1


@_method(Context)
def __reduce__(self: Context, /) -> tuple[type, tuple[object, ...]]:
    """Return what pickle needs to make the context again."""
    flags, traps = ([each for each in signals if signals[each]] for signals in (self.flags, self.traps))
    return type(self), (self.prec, self.rounding, self.Emin, self.Emax, self.capitals, self.clamp, flags, traps)


@_unary
def is_normal(context: Context, x: Decimal) -> bool:
    """Whether the number is finite, and neither zero nor subnormal."""
    return number_class(context, x).endswith("Normal")


@_unary
def is_subnormal(context: Context, x: Decimal) -> bool:
    """Whether the number is not zero, yet too small for full precision."""
    return number_class(context, x).endswith("Subnormal")


@_unary
def number_class(context: Context, x: Decimal) -> str:
    """Return the name of the number's class, such as '+Normal' or 'NaN'."""
    if x.is_nan():
        return "sNaN" if is_snan(x) else "NaN"
    name = "Infinity" if kind_of(x) else "Zero" if not x else "Subnormal" if x.adjusted() < context.Emin else "Normal"
    return "+-"[x.is_signed()] + name


@_binary
def same_quantum(context: Context, x: Decimal, y: Decimal) -> bool:
    """Whether two numbers have the same exponent."""
    return x.is_nan() == y.is_nan() and x.is_infinite() == y.is_infinite() and split(x)[2] == split(y)[2]


def _order(x: Decimal, y: Decimal) -> int:
    return Decimal.__gt__(x, y) - Decimal.__lt__(x, y)


def _total_order(x: Decimal, y: Decimal) -> int:
    if x.is_signed() != y.is_signed():
        return -1 if x.is_signed() else 1
    # A quiet NaN comes after a signalling one.
    first, second = (
        (SIGNALING_NAN + 1 - is_snan(each), split(each)[1]) if each.is_nan() else (0, each.copy_abs(), split(each)[2])
        for each in (x, y)
    )
    order = (first > second) - (first < second)
    return -order if x.is_signed() else order


@_binary
def compare_signal(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Compare, and treat a quiet NaN as a signalling one."""
    if x.is_nan() or y.is_nan():
        signal(context, INVALID)
    return Decimal.compare(x, y, context)


@_binary
def compare_total(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Compare in an order where every representation has its own place."""
    return operand(_total_order(x, y))


@_binary
def compare_total_mag(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Compare as compare_total does, without the signs."""
    return operand(_total_order(x.copy_abs(), y.copy_abs()))


@_binary
def remainder_near(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Return what is left after taking away the nearest multiple of the second number."""
    if kind_of(x) or kind_of(y) or not x or not y or not -2 < x.adjusted() - y.adjusted() <= context.prec:
        return Context.remainder(context, x, y)
    (is_negative, dividend, x_exponent), (_, divisor, y_exponent) = split(x), split(y)
    exponent = min(x_exponent, y_exponent)
    divisor *= 10 ** (y_exponent - exponent)
    quotient, rest = divmod(dividend * 10 ** (x_exponent - exponent), divisor)
    if 2 * rest + (quotient & 1) > divisor:
        quotient, rest, is_negative = quotient + 1, divisor - rest, not is_negative
    if count_digits(quotient) > context.prec:
        return signal(context, DIVISION_IMPOSSIBLE)
    return fit(context, is_negative, rest, exponent)


def _neighbour(context: Context, x: Decimal, is_downward: bool) -> Decimal:
    if x.is_infinite():
        if x.is_signed() == is_downward:
            return Context._apply(context, x)
        return assemble(x.is_signed(), 10**context.prec - 1, Etop(context))
    work = Context.copy(context)
    work.clear_traps()
    work.rounding = core.ROUND_FLOOR if is_downward else core.ROUND_CEILING
    rounded = work._apply(x)
    return rounded if _order(rounded, x) else work.add(rounded, assemble(is_downward, 1, Etiny(context) - 1))


@_unary
def next_plus(context: Context, x: Decimal) -> Decimal:
    """Return the next number above that the context can hold."""
    return propagate_nan(context, x, x) or _neighbour(context, x, False)


@_unary
def next_minus(context: Context, x: Decimal) -> Decimal:
    """Return the next number below that the context can hold."""
    return propagate_nan(context, x, x) or _neighbour(context, x, True)


@_binary
def next_toward(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Return the next number that the context can hold, in the direction of the second."""
    if nan := propagate_nan(context, x, y):
        return nan
    if not _order(x, y):
        return Decimal.copy_sign(x, y)
    result = _neighbour(context, x, _order(x, y) > 0)
    if result.is_infinite():
        signal(context, OVERFLOW | INEXACT | ROUNDED)
    elif not is_normal(context, result):
        signal(context, UNDERFLOW | SUBNORMAL | INEXACT | ROUNDED | (0 if result else CLAMPED))
    return result


@_unary
def logb(context: Context, x: Decimal) -> Decimal:
    """Return the exponent of the first digit, as a Decimal."""
    if kind_of(x):
        return propagate_nan(context, x, x) or _INFINITY
    if x:
        return Context._apply(context, x.adjusted())
    signal(context, DIVISION_BY_ZERO)
    return _INFINITY.copy_negate()


def _without_distance(context: Context, x: Decimal, y: Decimal) -> Decimal | None:
    """The result of moving the digits of x by y places, unless there is work to do."""
    if nan := propagate_nan(context, x, y):
        return nan
    if kind_of(y) or split(y)[2] or split(y)[1] > context.prec:
        return signal(context, INVALID)
    return Context._apply(context, x) if kind_of(x) else None


def _low_digits(coefficient: int, count: int) -> int:
    return coefficient % 10**count if count_digits(coefficient) > count else coefficient


def _shifted(coefficient: int, distance: int, precision: int) -> int:
    if distance < 0:
        return _low_digits(coefficient, precision) // 10**-distance if count_digits(coefficient) > -distance else 0
    kept = _low_digits(coefficient, precision - distance)
    return kept and kept * 10**distance


@_binary
def shift(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Move the digits of the coefficient to the left, or to the right for a negative distance."""
    is_negative, coefficient, exponent = split(x)
    special = _without_distance(context, x, y)
    return special or assemble(is_negative, _shifted(coefficient, int(y), context.prec), exponent)


@_binary
def rotate(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Shift the digits of the coefficient, and bring those that fall off in at the other end."""
    precision = context.prec
    if special := _without_distance(context, x, y):
        return special
    is_negative, coefficient, exponent = split(x)
    distance = int(y) % precision
    rotated = _shifted(coefficient, distance, precision) + _shifted(coefficient, distance - precision, precision)
    return assemble(is_negative, rotated, exponent)


def _logical(context: Context, combine: Function, *operands: Decimal) -> Decimal:
    texts = [Decimal.__str__(each) for each in operands]
    if any(text.strip("01") for text in texts):
        return signal(context, INVALID)
    return Decimal(f"{combine(*(int(text[-context.prec :], 2) for text in texts)):b}")


@_binary
def logical_and(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Combine two numbers whose digits are 0 and 1 with `and`, digit by digit."""
    return _logical(context, int.__and__, x, y)


@_binary
def logical_or(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Combine two numbers whose digits are 0 and 1 with `or`, digit by digit."""
    return _logical(context, int.__or__, x, y)


@_binary
def logical_xor(context: Context, x: Decimal, y: Decimal) -> Decimal:
    """Combine two numbers whose digits are 0 and 1 with exclusive `or`, digit by digit."""
    return _logical(context, int.__xor__, x, y)


@_unary
def logical_invert(context: Context, x: Decimal) -> Decimal:
    """Swap the digits 0 and 1, over the whole precision."""
    return _logical(context, lambda bits: bits ^ ((1 << context.prec) - 1), x)


def _powers() -> Any:
    """Most programs never need this module, so it loads on first use."""
    import _decimal_powers

    return _decimal_powers


@_unary
def sqrt(context: Context, x: Decimal) -> Decimal:
    """Return the square root, rounded half to even."""
    return propagate_nan(context, x, x) or _powers().sqrt(context, x)


@_unary
def exp(context: Context, x: Decimal) -> Decimal:
    """Return e to the power of the number, rounded half to even."""
    return propagate_nan(context, x, x) or _powers().exp(context, x)


@_unary
def ln(context: Context, x: Decimal) -> Decimal:
    """Return the natural logarithm, rounded half to even."""
    return propagate_nan(context, x, x) or _powers().logarithm(context, x, False)


@_unary
def log10(context: Context, x: Decimal) -> Decimal:
    """Return the logarithm to base ten, rounded half to even."""
    return propagate_nan(context, x, x) or _powers().logarithm(context, x, True)
