import sys


def overflows(label, function):
    try:
        function()
    except RecursionError:
        print(label, "overflowed")


def plain():
    plain()


def generator():
    yield from generator()


def through_key(item=None):
    sorted([1], key=through_key)


class Endless:
    def __add__(self, other):
        return self + other

    def __getattr__(self, name):
        return self.other

    def __repr__(self):
        return repr(self)

    def __hash__(self):
        return hash((self,))

    def __call__(self):
        return self()


class Builds:
    def __init__(self):
        Builds()


overflows("function", plain)
overflows("generator", lambda: list(generator()))
overflows("sort key", through_key)
overflows("operator", lambda: Endless() + 1)
overflows("attribute", lambda: Endless().name)
overflows("repr", lambda: repr(Endless()))
overflows("hash", lambda: hash(Endless()))
overflows("call", Endless())
overflows("constructor", Builds)
first, second = [], []
first.append(first)
second.append(second)
overflows("comparison", lambda: first == second)
table = {}
table["self"] = (table, first)
print(first, table, first == first)


def reach(depth=1):
    try:
        return reach(depth + 1)
    except RecursionError:
        return depth


print(sys.getrecursionlimit(), reach(), reach())
sys.setrecursionlimit(100)
print(reach())
entered = left = 0


def unwinds():
    global entered, left
    entered += 1
    try:
        unwinds()
    finally:
        left += 1


overflows("finally", unwinds)
print(entered, left)
sys.setrecursionlimit(30000)


def total(n):
    return n and n + total(n - 1)


print(total(25000))
try:
    sys.setrecursionlimit(0)
except ValueError as error:
    print(error)
