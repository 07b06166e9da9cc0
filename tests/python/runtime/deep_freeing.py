"""Long chains are freed whole, whatever they are made of, and each finaliser runs once."""

import weakref


class Plain:
    def __init__(self, inner):
        self.inner = inner


class Slotted:
    __slots__ = ("inner", "unset")

    def __init__(self, inner):
        self.inner = inner


class Noisy(Plain):
    count = 0

    def __del__(self):
        Noisy.count += 1


WRAPPERS = [lambda x: (x,), lambda x: [x], lambda x: {1: x}, lambda x: iter([x]), Plain, Slotted, slice, Noisy]

for wrappers in [[each] for each in WRAPPERS[:-1]] + [WRAPPERS]:
    chain = Noisy(None)
    innermost = weakref.ref(chain)
    for depth in range(4000):
        chain = wrappers[depth % len(wrappers)](chain)
    del chain
    print(innermost(), Noisy.count)
