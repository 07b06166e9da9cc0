# Output is printed only between statements: a finaliser need not run before its statement ends.
import sys


class Noisy:
    def __init__(self, name):
        self.name = name

    def __del__(self):
        print("finalised", self.name)


a = b = Noisy("shared")
del a
print("one name left")
b = None
Noisy("temporary")
size = len(Noisy("operand").name)
print(size)
holder = Noisy("holder")
for container in ([Noisy("in a list")], {1: Noisy("in a dict")}):
    container.clear()
holder.child = Noisy("replaced")
holder.child = Noisy("child")
del holder


def scope(argument):
    local = Noisy("local")
    del argument
    print("leaving")
    return 1


scope(Noisy("argument"))


def enclose():
    captured = Noisy("captured")
    return lambda: captured


closure = enclose()
print("closure holds it")
del closure


def loop():
    for item in map(Noisy, ("first", "second")):
        print("visiting", item.name)
    for _ in [1, Noisy("left in the iterator")]:
        break
    print("after the loops")


loop()


def fails():
    local = Noisy("in a traceback")
    raise KeyError


try:
    fails()
except KeyError:
    print("handling")
try:
    [Noisy("half-built list"), 1 / 0]
except ZeroDivisionError:
    pass


def suspended():
    try:
        yield
    finally:
        print("generator closed")


generator = suspended()
next(generator)
del generator


class Returns:
    def __del__(self):
        global survivor
        survivor = self
        print("resurrected")


Returns()
print(type(survivor).__name__)
del survivor
print("finalised only once", "survivor" in globals())


class Raises:
    def __del__(self):
        raise ValueError("from a finaliser")


sys.unraisablehook = lambda details: print("unraisable", repr(details.exc_value))
try:
    raise KeyError("undisturbed")
except KeyError:
    Raises()
    print(repr(sys.exception()))
chain = Noisy("end of a long chain")
for _ in range(50000):
    chain = [chain]
del chain
print("done")
