"""The length and truth of bytes and bytearrays, in loops that run for long enough to be compiled."""


class Hollow(bytes):
    def __len__(self):
        return 0


class Padded(bytearray):
    __slots__ = ()

    def __len__(self):
        return 9


def measure(values):
    total = 0
    for value in values:
        total += len(value) + (100 if value else 0)
    return total


def fill_and_drain(rounds):
    queue = bytearray()
    total = 0
    for _ in range(rounds):
        queue += b"ab"
        total += len(queue)
        while len(queue) > 5 and queue:
            del queue[:3]
            queue.pop()
    return total


print(measure([b"ab", b""] * 3000))
print(measure([bytearray(b"abc"), bytearray()] * 3000))
print(measure([b"a", Hollow(b"abc"), Padded(), Padded(900), bytearray(3), "x"] * 1000))
print(fill_and_drain(6000))
