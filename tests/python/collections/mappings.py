from collections import Counter, OrderedDict, defaultdict, namedtuple


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


groups = defaultdict(list, {1: [2]}, a=[])
groups[2].append(3)
print(groups, groups.get(9), groups.default_factory, groups.copy(), groups.__copy__(), groups.__reduce__()[:4])
print(
    groups | {5: 6}, {5: 6} | groups, defaultdict(lambda: 7).__missing__(1), defaultdict(int)[0], defaultdict[int, int]
)
groups.default_factory = None
show(groups.__getitem__, (1, 2))
show(defaultdict, 1)
print(Counter("abracadabra").most_common(3), Counter([1, 1]) + Counter([1, 2]))


class Doubling(Counter):
    def __setitem__(self, key, value):
        super().__setitem__(key, value * 2)


print(Doubling("aab"))
Point = namedtuple("Point", "x y")
print(Point(1, 2).y, Point(1, 2)._replace(x=3), Point.x, Point.x.__doc__, Point.y.__reduce__()[1])
show(setattr, Point(1, 2), "x", 0)
show(delattr, Point(1, 2), "x")
show(Point.x.__get__, [])
show(Point.y.__get__, (1,))

ordered = OrderedDict([("a", 1), ("b", 2)], c=3)
ordered.move_to_end("a")
ordered.move_to_end("c", last=False)
ordered.note = 1
print(ordered, ordered.keys(), ordered.values(), ordered.items(), list(reversed(ordered)), ordered.__dict__)
print(list(reversed(ordered.items())), ordered.__reduce__()[:4], iter(ordered).__reduce__()[1], ordered.copy())
print(ordered == dict(a=1, b=2, c=3), ordered == OrderedDict(a=1, b=2, c=3), ordered != ordered.copy())
print(ordered | {"d": 4}, {"d": 4} | ordered, OrderedDict.fromkeys("xy", value=0), ordered.keys() & {"a"})
ordered |= [("e", 5)]
ordered.update({"f": 6}, g=7)
print(ordered.popitem(), ordered.popitem(last=False), ordered.pop("b"), ordered.pop("b", default=0))
print(ordered.setdefault("h", default=8), ordered, OrderedDict())
ordered["self"] = ordered
print(ordered)
show(lambda: [ordered.move_to_end(key) for key in ordered])
ordered.clear()
show(ordered.popitem)
show(ordered.move_to_end, 1)
show(OrderedDict, [(1,)])
show(OrderedDict, [(1, 2, 3)])
show(OrderedDict, 1, 2)


class Logging(OrderedDict):
    def __setitem__(self, key, value):
        print("set", key)
        super().__setitem__(key, value)


print(Logging(a=1).copy().setdefault("b"))

model = []
state = 5
for _ in range(3000):
    state = state * 48271 % 2147483647
    key, last, choice = state % 23, bool(state & 64), (state >> 8) % 5
    if choice == 0 and model:
        assert ordered.popitem(last)[0] == model.pop(-1 if last else 0)
    elif key not in ordered:
        ordered[key] = None
        model.append(key)
    else:
        ordered.move_to_end(key, last)
        model.remove(key)
        model.insert(len(model) if last else 0, key)
    assert list(ordered) == model
print(model)

from collections import defaultdict

eager = defaultdict(lambda: eager.update(key="first") or "second")
print(eager["key"], dict(eager))
