import contextvars
import decimal
from contextvars import Context, ContextVar, Token, copy_context


def attempt(function, *arguments):
    try:
        print(function(*arguments))
    except Exception as error:
        print(type(error).__name__)


colour = ContextVar("colour")
size = ContextVar("size", default=3)
print(colour.name, size.get(), size.get(4), colour.get(None), contextvars.ContextVar[int])
attempt(colour.get)

first = colour.set("red")
before = copy_context()
variables = iter(before)
with colour.set("blue") as second:
    print(colour.get(), before[colour], second.old_value, first.old_value is Token.MISSING, second.var is colour)
print(colour.get(), before == copy_context(), before != Context())
attempt(colour.reset, second)
attempt(size.reset, first)
attempt(before.run, colour.reset, first)
attempt(before.run, before.run, print)
attempt(before.run, lambda: 1 / 0)
attempt(before.get, "colour")
attempt(before.__getitem__, size)
attempt(hash, first)
attempt(Token)

before.run(size.set, 9)
print(size.get(), before.run(size.get), len(before), size in before, [each.name for each in variables])
print(sorted(map(str, before.values())), before.run(dict, a=1))
colour.reset(first)
attempt(colour.get)


def third(precision):
    decimal.getcontext().prec = precision
    print(size.get(), decimal.Decimal(1) / 3)


size.set(5)
third(4)
Context().run(third, 2)
print(size.get(), decimal.Decimal(1) / 3)
