"""A long number that was read from text keeps its digits."""

from decimal import Decimal, localcontext


class Derived(Decimal):
    pass


for text in (
    "1234567890" * 2,
    "-000" + "987654321" * 9 + "E-7",
    "0." + "0" * 30 + "15" * 20,
    "0" * 50,
    "1_0" * 20 + ".5",
):
    number = Decimal(text)
    with localcontext(prec=200):
        print(number, str(number) == str(number * 1) == str(Derived(text)), f"{number:.3e} {number:,f}", -number)
first, second = "1234567890" * 3 + ".5", "-9876543210" + "1" * 15
for source in (
    "a + b, a - b, a * b, a / b, a // b, a % b, a < b, a == b, -a, abs(b), a.max(b), a.compare(b), a.fma(b, a)",
    "hash(a), float(a), int(b), round(a), a.as_tuple(), a.normalize(), a.scaleb(2), a.copy_negate(), a.sqrt(), b**2",
):
    with localcontext(prec=60):
        print(
            [
                eval(each, {"a": Decimal(first), "b": Decimal(second)})
                for each in source.replace("b, a)", "b,a)").split(", ")
            ]
        )
long = "31415926" * 500
print(str(Decimal(long)) == long, str(int(long)) == long, str(int(long[:900])) == long[:900])
