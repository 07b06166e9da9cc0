def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


inf, nan = float("inf"), float("nan")
samples = [0.0, -0.0, 0.1, 0.5, 2.5, -2.675, 1 / 3, 1e-5, 0.0001, 123456.789, 1e15, 1e16, 1e22, 1e23, 2.0**53, 2.0**-44]
samples += [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 9.999999e5, inf, -inf]
for x in samples:
    assert float(repr(x)) == float.fromhex(x.hex()) == x
    print(x, x.hex(), hash(x), x.is_integer(), round(x, 2), round(x, 0), round(x, -3), x.real, x.imag, x.conjugate())
    print([format(x, code) for code in ("e", ".0e", "#.0e", ".25e", "g", "#g", ".3", "G", "n", "12", "+z.1g")])
for x in samples[:12] + [inf, nan]:
    print(
        [
            format(x, code)
            for code in ("f", ".0f", "#.0F", ".30f", "z.1f", "015,.2f", "_.7_f", ".1%", "*<9.1f", "=+9.0f")
        ]
    )
print(format(5e-324, ".1200f")[1060:1085], len(format(1e308, ".2000e")))
show(format, 1.0, "d")

halfway = "9007199254740993"
for text in [halfway, halfway + "." + "0" * 1500 + "1", "2.4703282292062327e-324", "2.4703282292062328e-324", "1e400"]:
    show(float, text)
for text in [" 1_0.5e1_0 ", ".5", "5.", "-iNf", "+Infinity", "nan", "١.٥", b"1.5", "0e999999999999999999999", "1e-400"]:
    show(float, text)
for text in ["", ".", "1e", "e1", "1_.0", "1._0", "infinit", "0x1", "1 2", "1\0", None, 1j]:
    show(float, text)
for text in [
    "0x1.8p1",
    "-.8",
    " inf ",
    "0x1p-1075",
    "0x1.00001p-1075",
    "0x1.00000000000008",
    "0x1p1024",
    "0x",
    "1p",
    "",
]:
    show(float.fromhex, text)

for x, y in [
    (7.5, 2),
    (-7.5, 2),
    (7.5, -2.25),
    (-0.0, 1),
    (6, -3.0),
    (1e300, 7),
    (-1e-300, 1),
    (1, inf),
    (-1, inf),
    (inf, 1),
]:
    print(divmod(x, y), x // y, x % y, x / y, x - y)
for x, y in [
    (2.0, 0.5),
    (-8.0, 3),
    (1.1, 2),
    (0.0, -1),
    (10.0, 400),
    (1.0, nan),
    (-1.0, inf),
    (nan, 0),
    (-0.0, 0.5),
    (2, 10**400),
]:
    show(pow, float(x), y)
print(round(((-8) ** (1 / 3)).imag, 12))
show(lambda: 1.0 % 0)
show(lambda: 1.0 + 10**400)
for n in (2**53, 2**53 + 1, 2**64 - 1, -(2**64) - 1, 10**22, 10**23):
    print(float(n) == n, float(n) < n, float(n) > n, n <= float(n))
print(inf > 10**400, 1e308 < 10**400, nan == nan, nan != 1, nan < 1, hash(2.0**70) == hash(2**70), hash(-1.0))
print(
    round(0.5),
    round(1.5),
    round(-2.5),
    round(1e20),
    round(0.1, 400),
    round(-5.0, -400),
    round(number=2.5, ndigits=None),
)
show(round, 1.7e308, -308)
show(round, nan)
show(round, "1")
print((-2.5).__floor__(), (-2.5).__ceil__(), (-2.5).__trunc__(), (-0.75).as_integer_ratio(), (1e20).as_integer_ratio())
show(inf.as_integer_ratio)
show(nan.as_integer_ratio)


class Real(float):
    def __float__(self):
        return 9.0


print(
    float(Real(1)),
    Real("2") + 1,
    type(+Real(1)),
    type(Real.fromhex("1")),
    Real.from_number(3),
    Real(2).__getnewargs__(),
)
show(float.from_number, "1")
show(float.__getformat__, "double")

try:
    float.fromhex("ep9012e")
except OverflowError as error:
    print(error)
