def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


state = 1


def draw(limit):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % limit


def shapes(size):
    yield [draw(10**6) for _ in range(size)]
    yield [draw(4) for _ in range(size)]
    yield list(range(size, 0, -1))
    yield [index % 97 + index // 300 * 50 for index in range(size)]
    yield [index if draw(30) else draw(size) for index in range(size)]
    yield [-(index // 3) for index in range(size)]


CONVERSIONS = int, lambda n: n / 4, str, lambda n: (n % 3, str(n)), lambda n: n << 70, lambda n: n if n % 2 else n + 0.5
for size in 0, 1, 2, 63, 64, 65, 700:
    for numbers in shapes(size):
        digests = []
        for convert in CONVERSIONS:
            keys = [convert(number) for number in numbers]
            forward = sorted(range(size), key=keys.__getitem__)
            backward = sorted(range(size), key=keys.__getitem__, reverse=True)
            assert sorted(keys) == [keys[index] for index in forward]
            digests.append(hash((*forward, *backward)) % 9973)
        print(size, digests)


class Logged:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        log.append((self.value, other.value))
        return self.value < other.value


for size in 2, 5, 20, 63:
    for numbers in shapes(size):
        log = []
        sorted(map(Logged, numbers))
        print(len(log), hash(tuple(log)))


class Fickle(int):
    def __lt__(self, other):
        return draw(2)


class Failing(int):
    def __lt__(self, other):
        if not draw(900):
            raise KeyError("no order")
        return int(self) < int(other)


for kind in Fickle, Failing:
    items = [kind(index * 37 % 500) for index in range(500)]
    attempt(items.sort)
    print(sorted(map(int, items)) == list(range(500)))

items = [3, 1, 2]
attempt(items.sort, key=lambda item: items.append(item) or item)
attempt(items.sort, key=lambda item: (items.append(item), items.clear(), -item))
attempt(items.sort, key=lambda item: print(items) or 1 // (item - 1))
print(items)
attempt(sorted, [1, "a"])
attempt(sorted, [(1, "a"), (1, 2)])
try:
    sorted([1], None)
except TypeError:
    print("the key must be named")
attempt(items.sort, None)
print(sorted([2**53 + 1, 2.0**53, float("inf"), -0.0, 0, 1e-320, True, float("-inf")]))
print(sorted([1, float("nan"), 0]), sorted([(1,), (), (0, 5), (0,)]), sorted("béa€"))


class SpoilingKey:
    def __init__(self, item):
        pass

    def __del__(self):
        spoilt.append(0)


spoilt = [1]
try:
    spoilt.sort(key=SpoilingKey)
except ValueError as error:
    print(error, spoilt)
