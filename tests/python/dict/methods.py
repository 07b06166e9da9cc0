def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


d = dict([(1, 2), "ab"], c=3)
print(d, len(d), bool(d), bool({}), 1 in d, 2 not in d, d.__contains__("c"), d.__getitem__(1), d.__len__())
print(d.get(1), d.get(5), d.get(5, 6), d.setdefault(1, 9), d.setdefault("z"), d.setdefault((1, 2), []))
print(d.pop("z"), d.pop("z", 0), d.popitem(), d.copy(), d.copy() is d)
d.__setitem__(4, 5)
d.__delitem__(4)
print(dict.fromkeys("abc"), dict.fromkeys({3, 1, 2}, 0), dict.fromkeys(d, ()), dict.fromkeys(x for x in range(3)))
print({1: 2} | {1: 3, 4: 5}, {1: 2}.__ror__({1: 3}), {}.__or__([]), {1: 2} == {1.0: 2.0}, {1: 2} != {1: 3})
d |= [(7, 8)]
print(d, list(reversed(d)), dict.__hash__, {}.__sizeof__() < d.__sizeof__(), dict[str, int])
d.clear()
d[0] = d
print(d)
for bad in (1, [1], [(1,)], [(1, 2, 3)], [([], 1)], None):
    show(dict, bad)
show(dict, 1, 2)
show({}.update, 1, 2)
show({}.popitem)
show({}.pop, (1, 2))
show({}.pop, [])
show({}.get, [])
show({}.get)
show({}.setdefault, {})
show(lambda: {} < {})
show(lambda: {} | [])
show(hash, {})


class Pairs:
    def keys(self):
        return ["a", "b"]

    def __getitem__(self, key):
        return key * 2


class Lenient(dict):
    def __missing__(self, key):
        return -key

    def __setitem__(self, key, value):
        dict.__setitem__(self, key, [value])


class Hidden(dict):
    def __iter__(self):
        return iter("x")

    def keys(self):
        return "x"

    def __getitem__(self, key):
        return 0


def takes(**named):
    return named


print(dict(Pairs()), {**Pairs(), "a": 1}, takes(**Pairs()), dict(Hidden(y=1)), Hidden(y=1).copy())
print(Lenient(a=1), Lenient()[3], Lenient().get(3), Lenient.fromkeys("a", 1), type(Lenient() | {}))
show(lambda: takes(a=1, **Pairs()))
show(lambda: takes(**{"a": 1}, **{"a": 2}))
show(lambda: takes(**[]))
show(lambda: {**1})


class Saboteur:
    def __hash__(self):
        return 1

    def __eq__(self, other):
        victim.clear()
        return False


victim = {Saboteur(): 1}
victim[Saboteur()] = 2
print(len(victim))
victim = {1: Saboteur(), 2: 2}
print(victim == {1: 0, 2: 2}, victim)

queue = dict.fromkeys(range(50))
for step in range(50, 2000):
    del queue[next(iter(queue))]
    queue[step] = queue[-step] = None
    queue.popitem()
    if step % 500 == 0:
        queue = queue.copy()
print(list(queue) == list(range(1950, 2000)), -1999 in queue)
