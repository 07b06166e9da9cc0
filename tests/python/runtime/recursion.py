import sys


def endless():
    return endless()


class Mirror:
    def __repr__(self):
        return repr([self][0])

    def __eq__(self, other):
        return [self] == [Mirror()]

    def __hash__(self):
        return hash((self,))

    def __getattr__(self, name):
        return getattr(self, name)

    def __add__(self, other):
        return self + other

    def __index__(self):
        return [1][self]

    def __lt__(self, other):
        return sorted([self, other])


def nested(wrap):
    value = wrap(None)
    for _ in range(200_000):
        value = wrap(value)
    return value


mirror = Mirror()
for name, action in {
    "calls": endless,
    "repr": lambda: repr(mirror),
    "equality": lambda: mirror == 1,
    "hash": lambda: hash(mirror),
    "attribute": lambda: mirror.missing,
    "operator": lambda: mirror + 1,
    "index": lambda: [1][mirror],
    "sort": lambda: mirror < mirror,
    "nested list repr": lambda: repr(nested(lambda inner: [inner])),
    "nested dict repr": lambda: repr(nested(lambda inner: {1: inner})),
    "nested comparison": lambda: nested(lambda inner: (inner,)) == nested(lambda inner: (inner,)),
}.items():
    try:
        action()
    except RecursionError:
        print(name, "RecursionError")

sys.setrecursionlimit(600_000)


def depth(remaining):
    return remaining and 1 + depth(remaining - 1)


class Countdown:
    def __init__(self, remaining):
        self.inner = Countdown(remaining - 1) if remaining else None


class Member:
    def __eq__(self, other):
        return self in [Member()]


# With the limit on calls out of the way, only the native stack can end this.
try:
    print(Member() == 1)
except RecursionError:
    print("membership RecursionError")

print(depth(500_000), Countdown(100_000).inner is not None)
