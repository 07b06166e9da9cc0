import array
import collections
import math

ROUNDS = 60


class Token:
    pass


class Loose:
    def __hash__(self):
        return hash(3)

    def __eq__(self, other):
        return other == 3


def count(keys):
    counts, seen, found = {}, set(), 0
    for number in range(ROUNDS):
        key = keys[number * len(keys) // ROUNDS]
        counts[key, number % 3] = counts.get((key, number % 3), 0) + 1
        found += ((key, 1) in counts) + (key in seen) + ((key, 2) in seen) + counts[key, number % 3]
        seen.add(key)
        seen.add((key, number % 5))
    return len(counts), len(seen), found, len({key: 1 for key in keys * 9}), len(set(key for key in keys * 9))


print(count([1, 2, 3]), count(["a", "b" * 99, "".join(["b"] * 99)]), count([Token(), Token, len]))
print(count([3, Loose(), 3.0, True, 1, (1, 2), None, 2**70]))
try:
    count([1, 2, [3]])
except TypeError as error:
    print(error)


def arithmetic(values):
    for left in values:
        for right in values:
            try:
                yield left % right, left // right, (left > 0) + right, (left > 0) & (right > 0), round(left)
            except (ZeroDivisionError, OverflowError, ValueError) as error:
                yield type(error).__name__


print(*arithmetic([2.5, -2.5, 0.5, -0.0, 7, -1e30, math.inf]), sep="\n")


def spiral(start):
    point = start
    for number in range(ROUNDS):
        point = point * 1j + 0.5 - number / (point - 7)
    return round(point.real, 6), round(point.imag, 6), math.ceil(point.imag)


print(spiral(1j), spiral(2))


def fill(items, values):
    total = 0
    for number in range(ROUNDS):
        try:
            items[number % 7 - 3] = values[number * len(values) // ROUNDS]
            total += items[number // 8]
        except (IndexError, OverflowError, TypeError) as error:
            total = type(error).__name__ if number == ROUNDS - 1 else total
    return items, total


print(fill(array.array("d", [0] * 9), [1.5, 2, 1e300]), fill(array.array("B", [0] * 5), [1, 256, 2.5]))


def scan(text):
    kinds = [c.isalpha() + 2 * c.isdigit() + 4 * c.isspace() + 8 * c.isupper() + 16 * c.isalnum() for c in text]
    parts = [f"{text[i:]}{i}{text[-i:2]}" for i in range(len(text)) if text[i:].startswith("a") or i % 9 == 0]
    return sum(kinds), parts[-2:], sorted(c for c in text[:4])


for text in ("aZ 9_\x1c" * 5, "aZ 9_\x1c" * 3 + "é\xa0²", "a" * 20 + "€"):
    print(ascii(scan(text)))


def queues():
    queue, stack = collections.deque(maxlen=4), []
    for number in range(ROUNDS):
        queue.append([number])
        stack.insert(number % 5 - 2, number.bit_length())
        try:
            stack.append(queue.popleft() if number % 3 else stack.pop(number - 9))
            if number > 40:
                queue.pop()
        except IndexError:
            stack.append(len(stack))
    return len(queue), stack[-6:], tuple(stack)[2:5]


print(queues())
