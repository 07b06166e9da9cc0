import math


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


inf, nan = math.inf, math.nan
print(math.pi, math.e, math.tau)
names = """sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh exp exp2 expm1 log log2 log10 log1p gamma lgamma
sqrt fabs degrees radians ulp frexp modf floor ceil trunc isfinite isinf isnan"""
for name in names.split():
    print(name)
    for x in (-0.0, 1e-10, 0.3, -1, 2.3, -7.25, 100, 1e22, inf, nan):
        show(getattr(math, name), x)
print(
    math.sin(math.pi),
    math.cos(math.pi / 2),
    math.tan(math.pi / 4),
    math.sin(1.7e308),
    f"{math.cos(5.319372648326541e255):.13g}",
)
# C libraries differ in the last digit of these.
for function in (math.erf, math.erfc, math.cbrt):
    print([format(function(x), ".13g") for x in (-0.0, 1e-300, 0.01, -0.7, 3.3, 5.5, -6, 27, inf, nan)])
for function in (math.atan2, math.pow, math.fmod, math.remainder, math.copysign, math.nextafter, math.hypot, math.log):
    for pair in [
        (3, 4),
        (-7.5, 3),
        (0.0, -0.0),
        (0, -1),
        (2, 1),
        (1e308, 1e300),
        (5e-324, 0),
        (inf, 2),
        (1, -inf),
        (nan, inf),
    ]:
        show(function, *pair)
print(
    math.log(10**400),
    math.log2(2**2000),
    math.log10(10**1000),
    math.nextafter(1, 2, steps=3),
    math.nextafter(1, -2, steps=2**70),
)
for arguments in [(0.1, 10, -1), (1e308, 2, -1e308), (1e-200, -1e-200, 0), (1e308, 2, 0), (inf, 0, 1), (2, 3, -6)]:
    show(math.fma, *arguments)
for arguments in [(1, -1074), (3, -1075), (1, 1024), (1, -(10**30)), (1, 1.0)]:
    show(math.ldexp, *arguments)
for numbers in [[], [0.1] * 10, [1e100, 1, -1e100], [1, 2**-53, 2**-200], [inf, 1], [inf, -inf], [1e308, 1e308], ["1"]]:
    show(math.fsum, iter(numbers))
show(math.sumprod, [0.1] * 10, [1] * 10)
show(math.sumprod, [2**62, 3, 1.5], [4, 5, 1j])
show(math.sumprod, [1e100, 1.0, -1e100], (x for x in (1, 1, 1)))
show(math.sumprod, [1], [])
print(
    math.prod([]),
    math.prod(range(1, 30)),
    math.prod([2, 0.5], start=3),
    math.prod([2], start="ab"),
    math.hypot(),
    math.dist([1, 2, 3], (3, 5, 9)),
)
show(math.dist, [1], [])
print(math.isclose(1, 1 + 1e-10), math.isclose(1, 1.1), math.isclose(0, 0.1, abs_tol=0.1), math.isclose(inf, inf))
show(math.isclose, 1, 1, rel_tol=-1)

print([math.factorial(n) for n in (0, 1, 2, 5, 20, 21, 40)], hash(math.factorial(3000)))
print([math.isqrt(n) for n in (0, 3, 4, 2**62 - 1, 2**62, 2**64 - 1, 10**50 - 1, 10**50)])
print(
    math.gcd(),
    math.gcd(-4),
    math.gcd(12, 18, 8),
    math.gcd(6**80, 15**60),
    math.lcm(),
    math.lcm(4, -6),
    math.lcm(0, 0, 3),
)
print(
    math.comb(5, 2),
    math.comb(5, 6),
    math.comb(67, 33),
    math.comb(200, 100),
    math.comb(10**20, 3),
    math.perm(5),
    math.perm(30, 20),
)
show(math.factorial, -1)
show(math.factorial, 2.0)
show(math.factorial, 10**30)
show(math.isqrt, -1)
show(math.comb, 1, -1)
show(math.perm, 10**30, 10**29)
show(math.sqrt, "4")
show(math.trunc, "4")


class Rounded:
    def __floor__(self):
        return "down"

    def __float__(self):
        return 1.5


print(math.floor(Rounded()), math.ceil(Rounded()), math.floor(10**30), math.fabs(Rounded()))

spread = [(-1) ** n * 1.37**n for n in range(-2300, 2200, 7)]
print(math.fsum(spread), math.fsum(spread + [-x for x in spread[1:]]), math.fsum((1, -2.5, 1e-20)), math.fsum([-0.0]))
print(math.sumprod([1, 2], (3, 4)), math.sumprod([0.5, 2, 1.5], [3, 4, 2]), math.sumprod([1e305, 1.0], [0.1, 1.0]))
print([math.gcd(a, b) for a in (-(2**62), 0, 360, 3**39) for b in (-(2**62), 0, 84, 3)], math.perm(20, 17))
