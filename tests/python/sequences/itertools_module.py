import itertools


def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


def show(maker, *args, **keywords):
    attempt(lambda: list(itertools.islice(maker(*args, **keywords), 30)))


def odd(number):
    return number % 2


for args in (), (True,), (2**62 - 2,), (1, -3), (0.5, 0.25), (1, 1.0), ("a",):
    attempt(itertools.count, *args)
    show(lambda args=args: itertools.islice(itertools.count(*args), 4))
show(itertools.cycle, "abc")
show(itertools.cycle, "")
for args in (1,), (1, 2), (1, -1), (1, None):
    attempt(itertools.repeat, *args)
    show(itertools.repeat, *args)
    attempt(lambda args=args: itertools.repeat(*args).__length_hint__())

for maker in itertools.takewhile, itertools.dropwhile, itertools.filterfalse:
    show(maker, odd, [1, 3, 4, 5, 6])
    show(maker, None, [0, 1])
show(itertools.compress, "abcd", selectors=[1, 0, "x"])
for args in (3,), (None,), (2, 5), (1, None, 3), (5, 2), (0, 7, 5), (-1,), (-2,), ("a", 1), (0, 1, 0), (2**70,):
    source = iter(range(9))
    show(itertools.islice, source, *args)
    print(next(source, None))

show(itertools.chain, "ab", [], range(2))
show(itertools.chain, "a", 1)
show(itertools.chain.from_iterable, ("ab"[:n] for n in range(3)))
print(itertools.chain[int])
show(itertools.zip_longest)
show(itertools.zip_longest, "abc", "", range(2), fillvalue="-")
show(itertools.starmap, max, [(1, 2), "ba"])
show(itertools.starmap, max, [1])
show(itertools.accumulate, [1, 2, 2**62 - 1, 0.5])
show(itertools.accumulate, [1, 3, 2], max, initial=2)
show(itertools.accumulate, [], initial=0)
for text in "", "a", "abcde":
    show(itertools.pairwise, text)
    show(itertools.batched, text, 2)
    show(itertools.batched, text, n=5, strict=True)
show(itertools.batched, "a", 0)

print([(key, list(group)) for key, group in itertools.groupby("aabccca")])
print([(key, next(group)) for key, group in itertools.groupby([1, 3, 2, 4, 5], key=odd)])
print([(key, list(group)) for key, group in list(itertools.groupby("aab"))])

first, second, third = itertools.tee(range(200), 3)
print(next(first), sum(second), sum(first.__copy__()), sum(first), [sum(each) for each in itertools.tee(third)])
attempt(itertools.tee, "a", 0)
attempt(itertools.tee, "a", -1)
looped, _ = itertools.tee(next(looped) for _ in "a")
attempt(next, looped)

for maker in itertools.permutations, itertools.combinations, itertools.combinations_with_replacement:
    for text in "", "a", "abcd":
        for width in -1, 0, 1, 2, 4, 5:
            show(lambda *args: map("".join, args[0](*args[1:])), maker, text, width)
    show(maker, range(3), r=2)
    print(maker("abc", 3).__sizeof__() > maker("abc", 1).__sizeof__())
show(itertools.permutations, range(3))
show(itertools.permutations, "a", "b")
show(itertools.product)
show(itertools.product, "ab", range(3))
show(itertools.product, "ab", "")
for repeat in -1, 0, 3, 2**62:
    show(itertools.product, "ab", repeat=repeat)


class Labelled(itertools.repeat):
    def __init__(self, item, times):
        self.label = "mine"


print(Labelled(1, 2), Labelled(1, 2).label)
