import _heapq
import itertools


def attempt(action, *args):
    try:
        print(repr(action(*args)))
    except Exception as error:
        print(type(error).__name__)


class Reentering:
    """Counts to 8, and on some calls first advances the iterator that is built on it."""

    def __init__(self, calls):
        self.calls = calls
        self.count = 0

    def __iter__(self):
        return self

    def __next__(self):
        self.count += 1
        number = self.count
        if number in self.calls:
            print("inner", next(self.outer, None))
        if number > 8:
            raise StopIteration
        return [number]


for wrap in (
    enumerate,
    itertools.chain,
    itertools.chain.from_iterable,
    itertools.cycle,
    itertools.pairwise,
    itertools.accumulate,
    lambda source: zip(source, source),
    lambda source: map(len, source),
    lambda source: map(max, source, source),
    lambda source: filter(None, source),
    lambda source: itertools.zip_longest(source, "abc"),
    lambda source: itertools.islice(source, 1, None),
    lambda source: itertools.batched(source, 3),
    lambda source: iter(source.__next__, [7]),
):
    for calls in (2,), (1, 3, 4):
        source = Reentering(calls)
        source.outer = wrap(source)
        attempt(list, itertools.islice(source.outer, 12))
        del source.outer

# A row that the script holds never changes afterwards.
for rows in (
    zip("abcd", "wxyz"),
    enumerate("abcd"),
    itertools.pairwise("abcde"),
    itertools.product("ab", "cd"),
    itertools.permutations("abc"),
    itertools.combinations("abcd", 2),
):
    kept = []
    for index, row in enumerate(rows):
        if index % 3 == 1:
            kept.append(row)
        print(*row, end=";")
    print(kept)


def nest(wrap):
    nested = wrap()
    for _ in range(200_000):
        nested = wrap([nested])
    return nested


for kind in list, tuple:
    deep, twin = nest(kind), nest(kind)
    attempt(repr, deep)
    attempt(deep.__eq__, twin)
    attempt(deep.__lt__, twin)
del deep, twin

first, second = itertools.tee(range(300_000))
print(sum(first))
del first, second


class Hinted:
    def __init__(self, hint):
        self.hint = hint

    def __iter__(self):
        return iter("ab")

    def __length_hint__(self):
        return self.hint()


for hint in lambda: 0, lambda: 9999, lambda: NotImplemented, lambda: -1, lambda: "a", lambda: 1 / 0, lambda: [] + 1:
    attempt(list, Hinted(hint))
    attempt(tuple, Hinted(hint))


class Ranked:
    def __init__(self, name):
        self.name = name

    def __lt__(self, other):
        print(self.name, "<", other.name)
        return NotImplemented

    def __gt__(self, other):
        print(self.name, ">", other.name)
        return [self.name] if self.name > other.name else []


heap = list(map(Ranked, "bca"))
_heapq.heapify(heap)
print([each.name for each in heap])
words = ["prefix__" * count + tail for count in (0, 1, 2) for tail in ("", "\0", "a", "abcdefg", "abcdefgh", "\xff")]
print(sorted(words[::-1]), "prefix__a" in words, words.index("\xff"), "prefix" in words)


class Endless:
    def __lt__(self, other):
        return sorted([self, other])


attempt(Endless().__lt__, Endless())
