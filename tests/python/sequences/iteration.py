def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


class Indexed:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return "abc"[index]


def stop(*args):
    raise StopIteration


def listed(maker, *args, **keywords):
    attempt(lambda: list(maker(*args, **keywords)))


attempt(len, 1)
attempt(iter, 1)
attempt(iter, 1, 2)
attempt(next, [])
attempt(next, iter(()))
print(len(Indexed()), next(iter(()), "default"), list(iter([1, 2, 3].pop, 1)), list(iter(stop, 1)))
for iterator in iter(Indexed()), reversed(Indexed()), iter("abc"):
    print(next(iterator), iterator.__length_hint__(), iterator.__reduce__()[2])
    iterator.__setstate__(2)
    print(list(iterator), iterator.__reduce__())
print(iter(int, 1).__reduce__(), reversed([]).__reduce__())
attempt(reversed, 1)
attempt(reversed, {1})

listed(enumerate, "ab")
listed(enumerate, start=2**62 - 2, iterable="abc")
listed(enumerate, "a", True)
listed(enumerate, "a", 1.0)
print([index for index, _ in enumerate(range(3), -1)], enumerate("a", 4).__reduce__()[1][1], enumerate[int])
for lengths in (), (2,), (2, 2), (2, 1), (1, 2), (1, 1, 2), (1, 1, 0):
    for strict in False, True:
        listed(zip, *map(range, lengths), strict=strict)
        listed(map, lambda *args: args, *map(range, lengths), strict=strict)
listed(zip, "a", 1)
listed(map, stop, "a")
listed(filter, stop, "a")
listed(filter, None, [0, 1, "", "a"])
listed(filter, lambda n: n % 2, range(6))
for iterator in zip("ab", "c"), map(max, "ab", "c"):
    iterator.__setstate__(True)
    maker, args, state = iterator.__reduce__()
    print(maker, len(args), state)
    listed(iter, iterator)
print(filter(None, "a").__reduce__()[0])

for items in [], [0], (1, "a"), [1, [], 2], range(2), [Indexed()]:
    print(any(items), all(items), any(item for item in items), all(item for item in items))
for choose in min, max:
    print(choose(1, 2), choose(1, 1.0), choose(2.5, 1, 3), choose("bca"), choose([(1, 2), (1, 1)]), choose(range(4)))
    print(choose([], default=None), choose(["bb", "a", "c", "dd"], key=len), choose(1, -2, key=lambda n: -n))
    for args in (), (1,), ([],), (1, "a"):
        attempt(choose, *args)
    attempt(choose, 1, 2, default=3)
    attempt(choose, [1, 0], key=lambda n: 1 / n)

for items in (
    [],
    [1, True, 3],
    [2**62 - 1, 1, 2**70, -5],
    [0.1] * 10,
    [1, 1e100, 1.0, -1e100, 2],
    [1e308, 1e308, -1.0],
    [0.5, 2**70, 1j, 0.1, 3],
    [0.1 + 0.1j] * 10,
    [1.0, 10**400],
    [1, "a"],
    [1.5, None],
):
    attempt(sum, items)
    attempt(sum, (item for item in items), start=0.0)
print(sum(range(1000)), sum([[1], [2]], []), sum([-0.0], -0.0), sum([], True))
for start in "", b"", bytearray():
    attempt(sum, [], start)
