import enum
import sys


def descend(depth, held):
    held = [held]
    if depth == 0:
        return sys._getframe(3).f_locals["depth"] if len(held[0]) > 5 else 1 // len(held[0][0][0][0])
    for _ in ():
        pass
    return descend(depth - 1, held) + 1


def endless(depth):
    for _ in ():
        pass
    return endless(depth + 1)


def named(a, /, b=2, *, c=3, **rest):
    return a, b, c, rest


class Base:
    def __init__(self, x, **rest):
        self.state = x, rest

    def method(self, a=1):
        return self.state, a


class Derived(Base):
    def __init__(self, x, y=0, **rest):
        super().__init__(x + y, **rest)
        self.parent = super().method


class Colour(enum.Enum):
    RED = 1


def run(number):
    items = []
    append, get, bound = items.append, {1: 2}.get, Derived(1, y=2, z=[3]).method
    for each in range(3):
        append((get(each), get(each, 5), bound(each)))
    for function in (named, bound, Derived(4).parent, lambda a, b=8: a + b, lambda *rest: rest, lambda: 0):
        try:
            append(function(7))
        except TypeError as error:
            append(str(error))
    append((named(1, a=2, c=4, d=[5]), Colour(1), descend(6, "a"), bound == bound.__self__.method))
    return items


first = run(0)
print(first, all(run(number) == first for number in range(300)))
for _ in range(3):
    try:
        endless(0)
    except RecursionError:
        print("too deep")
try:
    descend(3, [])
except ZeroDivisionError as error:
    depth, traceback = 0, error.__traceback__
    while traceback:
        depth, traceback = depth + 1, traceback.tb_next
    print(depth)
