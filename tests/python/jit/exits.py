"""Loops that, once they are compiled, do what the compiled code did not expect."""

import sys

PASSES = 120_000


def overflowing():
    total = 2**62 - PASSES // 2
    for _ in range(PASSES):
        total += 1
    return total


def shrinking():
    number = 1.0
    for step in range(PASSES):
        number = number * 0.5 if step > PASSES - 1100 else number + 0.25
    return number


def late_variable():
    for step in range(PASSES):
        if step == PASSES - 5:
            late = step * 0.5
            early = step
    return late, early, sorted(locals())


class Vector:
    def __init__(self, x):
        self.x = x

    def __add__(self, other):
        if other.x < 0:
            return NotImplemented
        return Vector(self.x + other.x)

    def ratio(self, divisor=2):
        return self.x / divisor


def raising_in_line():
    vector, one = Vector(0), Vector(1)
    try:
        for step in range(PASSES):
            vector = vector + one
            vector.ratio(divisor=PASSES - 1 - step)
    except ZeroDivisionError as error:
        inner = error.__traceback__.tb_next.tb_frame
        return inner.f_code.co_name, inner.f_locals["divisor"], inner.f_locals["self"].x, step


def declining_operator():
    vector, one = Vector(0), Vector(1)
    try:
        for step in range(PASSES):
            one.x = 1 if step < PASSES - 1 else -1
            vector = vector + one
    except TypeError as error:
        return vector.x, str(error)


def peek(step):
    if step % 50_000 == 0:
        sys._getframe(1).f_locals["total"] += 1000
    return [step][0:1]


def written_from_outside():
    total = 0
    for step in range(PASSES):
        total += 1
        peek(step)
    return total


def scale(number):
    return number * 2


def rebinding():
    global scale
    total = 0
    for step in range(PASSES):
        total += scale(1) + len("ab")
        if step == 100_000:
            scale = abs
            globals()["len"] = lambda _: 0
    return total


class Counted:
    alive = 0

    def __init__(self):
        Counted.alive += 1

    def __del__(self):
        Counted.alive -= 1


def finalising():
    most = 0
    for _ in range(PASSES):
        item = Counted()
        del item
        most = max(most, Counted.alive)
    return most


for test in overflowing, shrinking, late_variable, raising_in_line, declining_operator, written_from_outside:
    print(test.__name__, test())
print(rebinding(), finalising())
