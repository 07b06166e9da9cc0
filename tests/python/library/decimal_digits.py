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
long = "31415926" * 500
print(str(Decimal(long)) == long, str(int(long)) == long, str(int(long[:900])) == long[:900])
