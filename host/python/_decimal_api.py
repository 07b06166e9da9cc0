"""The public names of `decimal`, and the rare conversions that its native part hands over."""

import numbers
from _collections_abc import MutableMapping
from collections import namedtuple

import _decimal_core as core
import _decimal_methods  # noqa: F401
from _decimal_core import MAX_PREC, Context, Decimal, assemble, kind_of, operand, split

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

__version__ = "1.70"
# The release whose behaviour this follows.
__libmpdec_version__ = "4.0.0"

MAX_EMAX = MAX_PREC
MIN_EMIN = -MAX_PREC
MIN_ETINY = MIN_EMIN - MAX_PREC + 1
IEEE_CONTEXT_MAX_BITS = 512
HAVE_THREADS = HAVE_CONTEXTVAR = True

_NATIVE_NAMES = [name for name in vars(core) if name[0].isupper() and name != "SignalDictMixin"]
_NATIVE_NAMES += ["getcontext", "localcontext", "setcontext"]
globals().update({name: getattr(core, name) for name in _NATIVE_NAMES})
__all__ = ["MAX_EMAX", "MIN_EMIN", "MIN_ETINY", "IEEE_CONTEXT_MAX_BITS", "HAVE_THREADS", "HAVE_CONTEXTVAR"]
__all__ += ["DecimalTuple", "IEEEContext", *_NATIVE_NAMES]

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")
SignalDict = type("SignalDict", (core.SignalDictMixin, MutableMapping), {"__module__": "abc", "__slots__": ()})
numbers.Number.register(Decimal)

_SPECIAL_SPELLINGS = {"F": "Infinity", "n": "NaN", "N": "sNaN"}
_SIGNALS_AS_SHOWN = (
    "Clamped InvalidOperation DivisionByZero Inexact FloatOperation Overflow Rounded Subnormal Underflow"
)
_NO_MORE_GROUPS = 127


def IEEEContext(bits: int, /) -> Context:
    """Return a context for the IEEE 754 interchange format of that many bits."""
    if not isinstance(bits, int):
        raise TypeError("an integer is required")
    if not -(2**63) <= bits < 2**63:
        raise OverflowError("Python int too large to convert to C ssize_t")
    if bits % 32 or not 0 < bits <= IEEE_CONTEXT_MAX_BITS:
        raise ValueError(f"argument must be a multiple of 32, with a maximum of {IEEE_CONTEXT_MAX_BITS}")
    highest = 3 << (bits // 16 + 3)
    return Context(9 * bits // 32 - 2, core.ROUND_HALF_EVEN, 1 - highest, highest, 1, 1, [], [])


def as_tuple(self: Decimal, /) -> DecimalTuple:
    """Return the sign, the digits and the exponent."""
    is_negative, coefficient, exponent = split(self)
    kind = kind_of(self)
    digits = core.digits_of(self) if coefficient or kind < 2 else ()
    return tuple.__new__(DecimalTuple, (+is_negative, digits, " FnN"[kind] if kind else exponent))


core.add_method(Decimal, "as_tuple", as_tuple)


def spell_parts(parts: Sequence[Any]) -> str:
    """The text of the number that has this sign, digits and exponent."""
    if len(parts) != 3:
        raise ValueError("argument must be a sequence of length 3")
    sign, digits, exponent = parts
    if not isinstance(sign, int) or sign not in (0, 1):
        raise ValueError("sign must be an integer with the value 0 or 1")
    if isinstance(exponent, str):
        if exponent not in _SPECIAL_SPELLINGS:
            raise ValueError("string argument in the third position must be 'F', 'n' or 'N'")
    elif not isinstance(exponent, int):
        raise ValueError("exponent must be an integer")
    elif not -(2**63) <= exponent < 2**63:
        raise OverflowError("Python int too large to convert to C ssize_t")
    if not isinstance(digits, (tuple, list)):
        raise ValueError("coefficient must be a tuple of digits")
    text = "0"
    for digit in digits:
        if not isinstance(digit, int) or not 0 <= digit <= 9:
            raise ValueError("coefficient must be a tuple of digits")
        text += "0123456789"[digit]
    if isinstance(exponent, str):
        return "-" * sign + _SPECIAL_SPELLINGS[exponent] + ("" if exponent == "F" else text)
    return f"{'-' * sign}{text}E{exponent:d}"


def compare_with_rational(number: Decimal, other: object, comparison: str) -> Any:
    if not isinstance(other, numbers.Rational):
        return NotImplemented
    if not kind_of(number):
        is_negative, coefficient, exponent = split(number)
        number = assemble(is_negative, coefficient * other.denominator, exponent)
    return getattr(Decimal, comparison)(number, operand(other.numerator))


def describe_context(context: Context) -> str:
    flags, traps = (
        ", ".join(name for name in _SIGNALS_AS_SHOWN.split() if signals[getattr(core, name)])
        for signals in (context.flags, context.traps)
    )
    return (
        f"Context(prec={context.prec}, rounding={context.rounding}, Emin={context.Emin}, Emax={context.Emax}, "
        f"capitals={context.capitals}, clamp={context.clamp}, flags=[{flags}], traps=[{traps}])"
    )


def _group(digits: str, sizes: list[int], separator: str, width: int) -> str:
    """Separate digits as a locale's `grouping` says, with leading zeros up to the width."""
    groups = []
    remaining = iter(sizes)
    size = 0
    while True:
        size = next(remaining, 0) or size
        needed = max(len(digits), width, 1)
        length = needed if size in (0, _NO_MORE_GROUPS) else min(size, needed)
        groups.append(digits[-length:].zfill(length))
        digits = digits[:-length]
        width -= length
        if not digits and width <= 0:
            return separator.join(reversed(groups))
        width -= len(separator)


def localize(text: str, padding: str, conventions: Any) -> str:
    """Give a formatted number a locale's separators, and then its fill, alignment and width."""
    if not isinstance(conventions, dict):
        raise TypeError("optional argument must be a dict")
    point = conventions.get("decimal_point", ".")
    separator = conventions.get("thousands_sep", "")
    sizes = [ord(size) if isinstance(size, str) else size for size in conventions.get("grouping", "")]
    if len(point) != 1 or len(separator) > 1 or not all(0 <= size <= _NO_MORE_GROUPS for size in sizes):
        raise ValueError("invalid override dict")
    unsigned = text.lstrip("+- ")
    sign = text.removesuffix(unsigned)
    tail = unsigned.lstrip("0123456789")
    digits = unsigned.removesuffix(tail)
    width = int(padding[2:]) - len(sign)
    if digits:
        zeros_width = width - len(tail) if padding.startswith("0=") else 0
        unsigned = _group(digits, sizes, separator, zeros_width) + tail.replace(".", point)
    return sign + unsigned.rjust(width, padding[0]) if padding[1] == "=" else format(sign + unsigned, padding)
