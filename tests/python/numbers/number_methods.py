"""One call site that meets tagged numbers, large ones, subclasses and other objects in turn."""

import math


class Counted(int):
    def conjugate(self):
        return "overridden"


def conjugates(values):
    return [value.conjugate() for value in values for _ in range(40)][::40]


for values in [3, 2**70, 1.5, True, Counted(4), 1j, -7], [1j, 3, 1.5], [2**70, 3], [1.5, math.inf, 3, 0.0]:
    print(conjugates(values))
    exec(
        "def fresh(values): return [value.conjugate() for value in values for _ in range(40)][::40]",
        scope := {},
    )
    print(scope["fresh"](values))

for value in [5] * 30 + [2.5]:
    try:
        value.bit_length()
    except AttributeError as error:
        print(error)

# Sums that two floats hold exactly, and sums that they do not.
for items in [0.1] * 10, [1e30, 1.0, 1e-30, -1e30, -1.0], [2.0**53, 1.0, 2.0**-60], [-0.0], [2**61 + 1, 0.5], []:
    print(math.fsum(items), math.fsum(iter(items)), math.prod(items), math.prod(iter(items)))
print([(math.asin(x), math.acos(x)) for x in (0.0, -0.0, 0.007, -0.3, 0.5, 0.73, 0.8999, 0.9, -0.95, 1.0)])
