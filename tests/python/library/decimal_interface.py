import copy
import decimal
import math
import numbers
import pickle
from fractions import Fraction

D = decimal.Decimal
context = decimal.Context()
widest = decimal.Context(decimal.MAX_PREC, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)


class Money(D):
    pass


def show(cases):
    for source in cases.strip().splitlines():
        try:
            print(source, "->", repr(eval(source)))
        except Exception as error:
            print(source, "raises", type(error).__name__, error)


print([name for name in dir(decimal) if name[0] != "_"])
for owner in D, decimal.Context:
    print([name for name in dir(owner) if name[0] != "_" and callable(getattr(owner, name))])
print(isinstance(D(1), numbers.Number), math.floor(D("-1.5")), math.ceil(D("1.1")), Fraction(D("0.75")))
print(pickle.loads(pickle.dumps([D("-1.50"), Money("2"), decimal.BasicContext])), copy.deepcopy(D("NaN7")))

show("""
D(), D(" -1_0.5E+3\\n"), D("\\u0661.\\u0662"), D(".5"), D("5."), D("iNfInItY"), D("snan007"), D(True), D(-2**70)
D("1e")
D(".")
D(".inf")
D("infinit")
D("1\\0")
D("1e9999999999999999999")
D("1e999999999999999999"), D("1e-1999999999999999997")
D((1, (0, 1, 2), -1)), D([0, (), "F"]), D((0, (4,), "N"))
D((2, (), 0))
D((0, (10,), 0))
D({})
D(1, 2)
type(Money(1)), type(Money(1) + 1), type(Money.from_float(0.5)), D.from_number(D(3)), D(Money("1.0"))
context.create_decimal(" 1"),
context.create_decimal_from_float(0.1), context.Etiny(), context.Etop(), context.radix()
D(1) + 0.5
D(1).max(0.5)
D(1) / 0
D(0) / 0
D("1e50") // 1
D("9e999999") * 10
D("NaN") < 1
D("sNaN") == 1
hash(D("sNaN"))
hash(D("2.5")) == hash(2.5), hash(D("-1")), hash(D("7e999999999999")), D("0.5") == Fraction(1, 2) < D("0.6")
D("0.5") == 0.5 + 0j, D(1) == "1", D("1e999999999999") > Fraction(1, 3), complex(D("1.5"))
int(D("Inf"))
round(D("NaN"))
D("2.675").quantize(D("0.01"), decimal.ROUND_HALF_UP), round(D("2.665"), 2), round(D("2.5"))
D(1).quantize(1, "up")
D("1e999999999").quantize(1)
D("1e999999") + D("1e-999999"), D("1e-999999999") % 7, int(D("1e-999999999999")), float(D("1e999999999999"))
widest.divide(1, 8), widest.sqrt(D("1.44")), widest.power(2, 100), widest.multiply(10**30 + 1, 10**30 - 1)
widest.divide(1, 3)
D(4) ** D("0.5"), D(2) ** -2, D("1.0") ** D("1e9"), D("0.5") ** D("1e30"), pow(D(7), 2, 5), D("1e-40").exp()
pow(10, 2, D(7)), [decimal.ExtendedContext.fma(D(x), 0, D("sNaN3")) for x in ("sNaN1", "NaN2", "Inf")]
decimal.Context(60).ln(2), decimal.Context(60).exp(1), D("1000").log10()
f"{D('-1234567.891'):>20,.2f}|{D('0.125'):.1%}|{D('Inf'):010}|{D('1234'):0=10,}|{D('1234'):010,}"
format(D(1), "<010")
format(D(1), "d")
D("1234567.5").__format__("012n", {"decimal_point": ",", "thousands_sep": ".", "grouping": "\\3\\0"})
decimal.IEEEContext(64), decimal.ExtendedContext
decimal.Context(prec=0)
decimal.Context(Emin=1)
decimal.Context(traps=[1])
context.traps, len(context.flags), context.traps == context.traps.copy()
setattr(context, "flags", {})
delattr(context, "prec")
decimal.setcontext(1)
""")

with decimal.localcontext(prec=3, traps=[decimal.Inexact, decimal.FloatOperation]) as local:
    show("D(1) / 3\nD(0.5)\nD(1) < 0.5\nD(1) == 1.0, D(1000) * 1\nlocal")
print(decimal.getcontext().prec)
