"""Sorting by ranks gives the order that comparisons give, and keeps equal items in place."""

import collections
import functools
import random

generator = random.Random(7)
Pair = collections.namedtuple("Pair", "first second")


def word(letters, longest):
    return "".join(generator.choices(letters, k=generator.randrange(longest)))


KINDS = {
    "few ints": lambda: generator.randrange(-3, 4),
    "wide ints": lambda: generator.randrange(-(2**62), 2**62) >> generator.randrange(62),
    "close ints": lambda: generator.choice([-(2**62), 2**62 - 9]) + generator.randrange(9),
    "long ints": lambda: generator.randrange(2**63) >> generator.randrange(9),
    "floats": lambda: generator.choice([0.0, -0.0, 1e300, -1e-300, float("inf"), generator.gauss()]),
    "numbers": lambda: generator.choice([generator.randrange(9), generator.randrange(18) / 2]),
    "words": lambda: word("ab\0", 12),
    "prefixed words": lambda: "a long shared start " + word("xyz", 11),
    "wide words": lambda: word("a\xfe\xffĀā\U0001f600", 5),
    "tuples": lambda: (generator.randrange(3), word("ab", 3), generator.random())[: generator.randrange(1, 4)],
    "full tuples": lambda: (word("ab", 2) + "12345678" + word("ab", 2), generator.randrange(2), generator.random()),
    "named tuples": lambda: Pair(generator.randrange(4) / 2, generator.randrange(50)),
}
by_comparing = functools.cmp_to_key(lambda a, b: (a > b) - (a < b))

for name, make in KINDS.items():
    agreed = []
    for count in (11, 12, 17, 33, 64, 65, 700):
        keys = [make() for _ in range(count)]
        for reverse in (False, True):
            expected = sorted(range(count), key=lambda at: by_comparing(keys[at]), reverse=reverse)
            agreed.append(sorted(range(count), key=keys.__getitem__, reverse=reverse) == expected)
            agreed.append(repr(sorted(keys, reverse=reverse)) == repr([keys[at] for at in expected]))
    print(name, agreed.count(True), "of", len(agreed))

for odd in ("text", None, (1,)):
    items = [generator.randrange(100) for _ in range(80)] + [odd]
    try:
        items.sort()
    except TypeError:
        print("refused", odd, len(items))
