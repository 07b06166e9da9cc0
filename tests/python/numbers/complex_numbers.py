import cmath


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


inf, nan = cmath.inf, cmath.nan
for text in [
    "1",
    "j",
    "-j",
    "1+j",
    " ( 1e3-2.5J ) ",
    "1_0j",
    "inf-nanj",
    "-0-0j",
    "",
    "1+",
    "1+2",
    "(1",
    "1j+1",
    "1_j",
]:
    show(complex, text)


class Convertible:
    def __complex__(self):
        return 3 + 4j


class Point(complex):
    pass


print(complex(), complex(1), complex(1, -0.0), complex(imag=2), complex(real=2**70, imag=True), complex(Convertible()))
print(Point(1, 2), type(+Point(1)), type(Point.from_number(2)), Point(1).__complex__(), (1 + 2j).__getnewargs__())
show(complex, None)
show(complex, "1", 2)
show(complex, 1, "2")
show(complex.from_number, "1")
z = 3 - 4j
print(
    z.real,
    z.imag,
    z.conjugate(),
    abs(z),
    -z,
    hash(z),
    hash(2 + 0j),
    bool(0j),
    z == 3,
    3 + 0j == 3,
    2.0**53 + 0j == 2**53 + 1,
)
print(z * z, z / (1 + 2j), 1 / z, z**2, z**-3, z**0, 0j**0)
for w in (complex(1, -0.0), complex(inf, 1), complex(inf, nan), complex(-0.0, 0.0)):
    print(w + 1, 1 - w, w * 2, 2.0 * w, w / 2, w * (1 + 1j), w / (1 + 1j), w and (1 + 1j) / w, w and 2 / w)
show(lambda: z / 0)
show(lambda: z < z)
show(pow, 0j, -1)
show(pow, 1e200 + 1j, 2.5)
show(pow, 1j, inf)
show(pow, z, 2, 3)
show(abs, complex(1.5e308, 1.5e308))
for specification in ["", "12", ".2f", "+.1e", "*^24,.1f", "#g", "010f", "=9", "%"]:
    show(format, 1234.5 - 2j, specification)
print(format(2j, "5"), format(z**0.5, ".9f"), format(2**z, ".9f"))

special = [complex(x, y) for x in (0.0, -inf, inf, nan) for y in (-0.0, inf, nan)]
for name in "sqrt exp log log10 sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh".split():
    function = getattr(cmath, name)
    print(name, [format(function(w), ".12g") for w in (0.5 + 0.25j, complex(-2, 0.0), complex(-2, -0.0), 3e-310j)])
    for w in special:
        show(function, w)
show(cmath.exp, 1000)
show(cmath.atanh, 1)
print(
    cmath.log(8, 2), cmath.phase(-1), cmath.polar(2j), cmath.rect(2, 0), cmath.rect(-inf, 0), cmath.sqrt(Convertible())
)
print(cmath.isfinite(z), cmath.isinf(cmath.infj), cmath.isnan(cmath.nanj), cmath.pi, cmath.e, cmath.tau)
print(cmath.isclose(z, z + 1e-10j), cmath.isclose(z, z + 1e-3), cmath.isclose(0, 1e-3j, abs_tol=0.01))
