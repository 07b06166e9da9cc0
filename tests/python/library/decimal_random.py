"""Seeded operations in random contexts. It prints a checksum for each, or with a count and a seed every case."""

import random
import sys
import binascii
import decimal
from decimal import Context, Decimal

UNARY = """abs exp ln log10 logb minus plus next_minus next_plus normalize sqrt to_integral_exact to_integral_value
number_class to_eng_string to_sci_string create_decimal is_normal is_subnormal copy_negate""".split()
BINARY = """add subtract multiply divide divide_int divmod remainder remainder_near quantize compare compare_signal
compare_total compare_total_mag max min max_mag min_mag next_toward same_quantum copy_sign""".split()
ROUNDINGS = sorted(name for name in dir(decimal) if name.startswith("ROUND_"))
SPECIALS = ["0", "-0", "0e7", "0e-30", "1", "-1.00", "Inf", "-Inf", "NaN", "-NaN123456", "sNaN78", "10", "0.5"]

is_verbose = len(sys.argv) > 1
count, seed = map(int, sys.argv[1:]) if is_verbose else (40, 1)
generator = random.Random(seed)
choice, between = generator.choice, generator.randint


def number():
    if between(0, 9) == 0:
        return Decimal(choice(SPECIALS))
    alphabet = choice(["0123456789", "0123456789", "09", "0005", "9", "01"])
    digits = "".join(generator.choices(alphabet, k=between(1, choice([2, 6, 20, 40, 300]))))
    exponent = choice([0, -2, between(-30, 10), -len(digits), 1 - len(digits), between(-120, 120)])
    return Decimal(f"{choice(['', '', '-'])}{digits}e{exponent}")


def bits():
    return Decimal(f"{generator.getrandbits(between(1, 40)):b}")


def small():
    return Decimal(between(-30, 30))


def specification():
    parts = [["", "", "<12", "*^20", "0=15", "+", " ", "z", "+015", "018", "#"], ["", "", ",", "_"]]
    return "".join(map(choice, [*parts, ["", ".0", ".2", ".7", ".25", ".5_"], ["", *"eEfFgG%"]]))


def check(name, *makers, function=None):
    checksum = 0
    for _ in range(count):
        limit = choice([99, 999999, 999999, decimal.MAX_EMAX])
        precision = choice([1, 3, 9, 18, 19, 28, 28, 50])
        context = Context(precision, choice(ROUNDINGS), -limit, limit, between(0, 1), choice([0, 0, 1]), [], [])
        if name == "power":
            context.rounding = decimal.ROUND_HALF_EVEN
        operands = [make() for make in makers]
        decimal.setcontext(context)
        try:
            result = (function or getattr(context, name))(*operands)
        except (ValueError, OverflowError, TypeError) as error:
            result = error
        flags = [signal.__name__ for signal, is_set in context.flags.items() if is_set]
        line = f"{name} {operands} {precision} {context.rounding} {limit} {context.clamp} -> {result!r} {flags}"
        checksum = binascii.crc32(line.encode(), checksum)
        if is_verbose:
            print(line)
    print(name, checksum)


for name in UNARY:
    check(name, number)
for name in BINARY:
    check(name, number, number)
for name in "logical_and", "logical_or", "logical_xor":
    check(name, bits, bits)
for name in "shift", "rotate", "scaleb", "power":
    check(name, number, small)
check("logical_invert", bits)
check("power", number, number)
check("power", small, small, small)
check("fma", number, number, number)
check("format", number, specification, function=format)
check("round", number, lambda: between(-5, 9), function=round)
check("convert", number, function=lambda x: (x.as_tuple(), float(x), int(x), round(x), hash(x), x.as_integer_ratio()))
check("order", number, number, function=lambda x, y: (x < y, x == y, x >= y))
check("float", lambda: generator.uniform(-9, 9) * 10.0 ** between(-30, 30), function=Decimal)
