"""Usage: memory.py CASE. Prints how far a million objects of one kind raise the process's peak memory, in MiB."""

import sys
from collections.abc import Callable

COUNT = 1_000_000


class Point:
    def __init__(self, x: int, y: int) -> None:
        self.x = x
        self.y = y


# Their ints are small, so that only the object itself is measured.
MAKERS: dict[str, Callable[[int], object]] = {
    "instances": lambda index: Point(index & 127, 1),
    "dicts": lambda index: {"x": index & 127, "y": 1},
    "short strings": lambda index: f"key{index}",
    "floats": lambda index: index * 0.37,
    "tuples": lambda index: (index & 127, 1),
}


def status(field: str) -> float:
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) / 1024 for line in lines if line.startswith(field))


def measure(make: Callable[[int], object]) -> float:
    before = status("VmRSS")
    _kept = [make(index) for index in range(COUNT)]
    return status("VmHWM") - before


print(measure(MAKERS[sys.argv[1]]) if sys.argv[1:] else ",".join(MAKERS))
