"""Ints that outgrow their tags, infinities, complex numbers and reflected operators, in hot loops."""

import math


def mix(rounds):
    state, seen = 1, []
    for step in range(rounds):
        state = (state * 6364136223846793005 + step) & 2**64 - 1
        state ^= state >> step % 70
        seen.append((-state // 7, ~state % -5, state << step % 3 > 2**63, bool(state & 1 << 63), state.bit_count()))
    return seen[-2:], math.gcd(rounds, 36)


def shortest(rounds):
    total = 0
    for step in range(rounds):
        best = math.inf
        for length in (step * 0.5, 40, 2**70, math.nan):
            if length < best:
                best = length
        total += min(best, math.inf if step % 3 else 7) + max(each * 1.5 for each in (0.5, step / 4))
    return total


def orbit(rounds):
    point, last = 0j, []
    for step in range(rounds):
        point = point * point + complex(-0.4, step % 3 * 0.1)
        huge = complex(1e200, 1e200) * complex(1e200 if step % 50 == 49 else 1.0, math.inf if step % 100 == 99 else 0)
        last = [1 - point, point / 2, -0.0 + point * 0, abs(point), (point * 3).imag, huge]
    return last


class Metres:
    def __init__(self, count):
        self.count = count

    def __rmul__(self, factor):
        return NotImplemented if factor == 150 else Metres(factor * self.count)


def scale(rounds):
    total = 0
    for step in range(rounds):
        try:
            total += (step * Metres(2)).count
        except TypeError as error:
            print(error)
    return total


for work in (mix, shortest, orbit, scale):
    print(work(200))
