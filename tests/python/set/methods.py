def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


for kind in set, frozenset:
    s = kind([3, 1, 2])
    print(s, kind(), len(s), 1 in s, s.__contains__(9), s.copy() is s, s.__reduce__(), kind[int], s.__sizeof__() > 0)
    print(s.union([4], (5,)), s.intersection([1, 2], {2}), s.difference([1], {2: 0}), s.symmetric_difference([3, 4]))
    print(s | {4}, s & {1}, s - {1}, s ^ {1, 4}, {4} | s, s.__rsub__({1, 9}), s.__rand__({1}), s.__rxor__({1}))
    print(s.issubset(range(5)), s.issuperset([1, 7]), s.isdisjoint([7]), s.isdisjoint({1}), s.union(), s.__ror__([]))
    print(s == {1, 2, 3}, s != {1}, s < s, s <= s, s > {1}, s >= {9}, s == [1, 2, 3], {1} in kind([frozenset([1])]))
    iterator = iter(s)
    print(next(iterator), iterator.__length_hint__(), iterator.__reduce__()[1], list(iterator))
    show(kind, 1)
    show(kind, [], [])
    show(kind, iterable=[])
    show(kind, [[]])
    show(lambda: [] in s)
    show(lambda: s | [1])
    show(s.intersection, [[]])

    class Child(kind):
        pass

    print(Child([1]), Child(), type(Child([1]) | {2}).__name__, type(Child([1]).copy()).__name__)

s = {x for x in range(6)}
s.add(6)
s.discard(0)
s.discard(0)
s.remove(1)
print(s.pop(), s, {*"a", *"a"})
s.update([10], {11})
s.difference_update([3], {4})
s.intersection_update(range(11), range(6, 20))
s.symmetric_difference_update([6, 7, 7])
print(s)
s |= {1, 2, 3}
s &= {1, 2, 7}
s -= {1}
s ^= {2, 5}
print(s)
s.__init__([8])
s.add(frozenset())
s.remove(set())
print(s)
show(s.remove, (1, 2))
show(s.add, set())
show(hash, s)
s.clear()
show(s.pop)
for items in [], [0], [-1, 2**70, 1.5], [(1, 2), frozenset([3])], range(100):
    print(hash(frozenset(items)))


def grow():
    items = {1}
    for item in items:
        items.add(item + 1)


class Counted(int):
    hashes = 0

    def __hash__(self):
        Counted.hashes += 1
        return int(self)


class Saboteur:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        victim.clear()
        return False


show(grow)
table = dict.fromkeys(map(Counted, range(5)))
print(set(table).difference(table), dict.fromkeys(set(table)), Counted.hashes)
victim = {Saboteur()}
victim.add(Saboteur())
print(len(victim))


class WithOption(set):
    def __new__(cls, items, option=None):
        return super().__new__(cls)


try:
    WithOption([1], option=2)
except TypeError as error:
    print(error)
