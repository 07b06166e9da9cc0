def two(value):
    a, b = value
    return a, b


def starred(value):
    a, *b, c = value
    return a, b, c


def nothing(value):
    [] = value
    return "empty"


def noisy(count):
    for n in range(count):
        print("  give", n)
        yield n


class Indexed:
    def __getitem__(self, index):
        return [7, 8][index]


class Backwards(tuple):
    def __iter__(self):
        return reversed(self[:])


class Failing:
    def __iter__(self):
        raise TypeError("my own")


for function in (two, starred, nothing):
    for value in (
        (),
        [1],
        (1, 2),
        [1, 2, 3],
        "abcd",
        {1: 0, 2: 0, 3: 0},
        b"xy",
        range(2),
        noisy(4),
        Indexed(),
        Backwards((1, 2)),
        Failing(),
        5,
        None,
    ):
        try:
            print(function(value))
        except (TypeError, ValueError) as error:
            print(type(error).__name__, error)
(a, [b, *c]), *d, (e,) = (1, "xyz"), 2, 3, [4]
print(a, b, c, d, e)
(*everything,) = "hi"
*front, last = first, *back = range(3)
print(everything, front, last, first, back)
for number, (key, *values) in enumerate([("a",), ("b", 1, 2)]):
    print(number, key, values)


def unchanged():
    a = b = "old"
    try:
        a, b = noisy(1)
    except ValueError:
        print(a, b)
    try:
        a, (b, _) = 1, 2
    except TypeError:
        print(a, b)
    pair = [1, 2]
    pair[1], pair[0] = pair
    print(pair)
    pair, other = pair
    print(pair, other)
    a, a = 1, 2
    return *"ab", a


print(unchanged())
items = [0] * 4
items[0], *items[1:3] = 1, 2, 3, 4
print(items, [*"ab", *(), 1], (*items[:2],), {*range(3), 1}, {**{1: 2}, 3: 4, **{1: 5}}, {(1, 2): "x"}[*items[:2]])
for build in (lambda: [*1], lambda: {*None}, lambda: {**[]}, lambda: {*[[]]}):
    try:
        build()
    except TypeError as error:
        print(error)
