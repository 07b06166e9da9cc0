"""Keys that are equal without being the same, keys that share a hash, and iterators that take turns."""

from collections import defaultdict, namedtuple
from functools import lru_cache

Cell = namedtuple("Cell", "x y")


class Loose(tuple):
    __hash__ = tuple.__hash__

    def __eq__(self, other):
        return True

    def __lt__(self, other):
        return "loose"


def count(rounds):
    plain, counted, seen = {}, defaultdict(int), set()
    for step in range(rounds):
        name = "k" + str(step % 3)
        for key in (step % 3 - 2, (step % 2 - 2, 0), Cell(-1, 0), (name, (1, None)), name.encode(), name, 1.0, True):
            plain[key] = plain.get(key, 0) + 1
            counted[key] += 1
            seen.add(key)
        if step % 60 == 59:
            plain.clear()
    return plain, list(counted.values()), len(seen)


def rewrite(rounds):
    table = {}
    for step in range(rounds):
        key = step % 7
        if key in table:
            if step % 5 == 0:
                table.update(dict.fromkeys(range(10, 10 + step), 0))
            table[key] = table[key] + step
        else:
            table[key] = 0
    return [table[key] for key in range(7)]


def order(rounds):
    answers = set()
    for step in range(rounds):
        left = Loose((1, 2)) if step > 150 else (step % 3, ("a", step % 2))
        answers.add((left < (1, ("a", 1)), Cell(step % 2, 1) >= Cell(1, 1), str(step % 12) < "2"))
    return sorted(answers, key=str)


def walk(rounds):
    total = 0
    for step in range(rounds):
        items, data = [1, 2, step], bytearray(b"ab")
        for item in (items, tuple(items), set(items), reversed(items))[step % 4 if step > 99 else step % 2]:
            total += item
        for item in reversed(items):
            total += item
            del items[1:]
        for byte in data:
            total += byte
            if len(data) < 40:
                data.append(byte + 1)
        total += next((item for item in items if item > step % 3), -5)
    return total


@lru_cache(maxsize=4)
def square(number, power=2):
    return number**power


def remember(rounds):
    return sum(square(step % 3) + square(step % 5 // 4, 3) for step in range(rounds)), square.cache_info()


for work in (count, rewrite, order, walk, remember):
    print(work(200))
