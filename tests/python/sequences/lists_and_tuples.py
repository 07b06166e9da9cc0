def attempt(action, *args, **keywords):
    try:
        print(repr(action(*args, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


class Index:
    def __init__(self, value):
        self.value = value

    def __index__(self):
        return self.value


for kind in list, tuple:
    items = kind([3, 1, 4, 1, 5, 9, 2, 6])
    print(kind(), kind("ab"), kind(range(1)), kind(x for x in items), len(items))
    for key in 0, -1, 8, -9, True, Index(2), 2**70, "a", 1.0:
        attempt(items.__getitem__, key)
    for bounds in (None,), (2, 5), (None, None, -1), (-3, None), (1, 99, 3), (5, 1, -2), (0, 1, 0), ("a", 1):
        attempt(items.__getitem__, slice(*bounds))
    print(items[:: 2**70], items[-(2**70) : 2**70 : -(2**70)], items[3 :: -(2**32)])
    print(items + items[:1], items * 0, items * -1, 2 * items[:3], items[:1] * Index(3), kind() * 2**62)
    attempt(lambda: items + "a")
    attempt(lambda: items * 2**60)
    attempt(lambda: items * 2**70)
    attempt(lambda: items * 1.5)
    print(items.count(1), items.count(1.0), items.index(6), items.index(1, 2), items.index(1, -7, 2**70))
    attempt(items.index, 1, 4)
    attempt(items.index, 9, 0, -3)
    attempt(items.index, 1, None)
    print(6 in items, 7 in items, 9.0 in items, 2 in kind([7, 7, 7, 7, 7, 2.0, 7, 7]))
    for other in kind(), items, items[:3], kind([3, 2]), kind([3.0, 0.5]):
        print(items < other, items <= other, items == other, items != other, items > other, items >= other)
    attempt(lambda: items < kind("a"))
    attempt(lambda: items < 1)
    nan = float("nan")
    print(kind([nan]) == kind([nan]), kind([nan]) == kind([float("nan")]), kind([nan]) < kind([1]))
    attempt(kind, 1)
    attempt(kind, 1, 2)
    attempt(kind, iterable=1)

    class Derived(kind):
        pass

    derived = Derived("xyz")
    derived.note = "kept"
    print(derived, derived.note, type(derived[:]), type(derived + derived), type(derived * 1), type(kind(derived)))

    iterator = iter(items)
    next(iterator)
    print(type(iterator), iterator.__length_hint__(), iterator.__reduce__())
    iterator.__setstate__(6)
    print(list(iterator), iterator.__length_hint__(), iterator.__reduce__())
    iterator = reversed(items)
    next(iterator)
    print(type(iterator), iterator.__length_hint__(), iterator.__reduce__())
    iterator.__setstate__(1)
    print(list(iterator), iterator.__length_hint__(), iterator.__reduce__())
    print(kind[int], items.__sizeof__() > kind().__sizeof__())

print(hash(()), hash((1,)), hash((1, -1, 2.5)), hash(((1, 2), (), 2**80)), (1, 2).__getnewargs__())
attempt(hash, (1, []))
attempt(hash, [])

items = []
for index, value in (0, "a"), (9, "b"), (-9, "c"), (-1, "d"):
    items.insert(index, value)
items.append(items)
print(items, (items,))
items.remove("a")
items.pop()
items.extend(items)
items.reverse()
print(items, items.copy(), items.pop(1), items.pop(-2))
attempt(items.remove, "z")
attempt(items.pop, 9)
items += "pq"
items *= 2
print(items)
items *= 0
attempt(items.pop)
items.__init__("new")
print(items, items.clear())

for bounds in (2, 4), (4, 2), (0, 99), (None, None, 2), (None, None, -3), (5, 1, -1), (9, 9, 2), (1, None, 2**70):
    for value in [], "xy", range(3), 1:
        items = list(range(6))
        attempt(items.__setitem__, slice(*bounds), value)
        print(items)
    items = list(range(6))
    del items[slice(*bounds)]
    print(items)
items = [1, 2, 3]
items[1:2] = items
items[::-1] = items
del items[0], items[-1]
items[Index(0)] = 0
print(items)
attempt(items.__setitem__, 3, 0)
attempt(items.__delitem__, "a")


def emptying():
    items.clear()
    yield 1


items[1:3] = emptying()
print(items)


class Clearing:
    def __eq__(self, other):
        items.clear()
        return NotImplemented


for action in list.count, list.index, list.remove, list.__contains__:
    items = [Clearing(), Clearing(), 1]
    attempt(action, items, 1)
items = [Clearing()]
print(items == [Clearing()])

items = list(range(1000))
while len(items) > 3:
    items.pop()
print(items)
