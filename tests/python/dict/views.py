def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


d = {1: "a", 2: "b", 3: "c"}
for view in d.keys(), d.values(), d.items():
    print(view, len(view), list(reversed(view)), view.mapping, 1 in view, "a" in view, (1, "a") in view)
    for iterator in iter(view), reversed(view):
        print(type(iterator).__name__, next(iterator), iterator.__length_hint__(), iterator.__reduce__()[1])
        print(list(iterator), iterator.__length_hint__(), iterator.__reduce__()[1])
    show(type(view))
keys = d.keys()
print(keys & [2, 9], [2, 9] & keys, keys | {9}, keys - [1], [1, 9] - keys, keys ^ {3, 4}, {1, 2, 3, 4} & keys)
print(keys == {1, 2, 3}, keys != {1}, keys < {1, 2, 3}, keys <= {1, 2, 3}, keys > {1}, keys >= {9}, keys == [1, 2, 3])
print(keys.isdisjoint([4]), keys.isdisjoint({1, 5, 6, 7}), keys.isdisjoint(keys), d.items().isdisjoint([(1, "a")]))
print({1: [], 2: 3}.items() ^ {1: [], 2: 4}.items(), {1: []}.items() == {1: []}.items(), d.values() == d.values())
show(hash, keys)
show(lambda: keys | 1)
show(lambda: [] in keys)
kept = [pair for pair in d.items()]
print(kept)
d[4] = d.values()
print(d)


def grow():
    for key in d:
        d[key + 10] = 0


def swap():
    table = {0: 0}
    for key in table:
        del table[key]
        table[key + 1] = 0


show(grow)
show(swap)
d.clear()

Proxy = type(keys.mapping)
source = {"a": 1}
proxy = Proxy(mapping=source)
source["b"] = 2
print(repr(proxy), proxy, len(proxy), proxy["a"], "b" in proxy, list(proxy), list(reversed(proxy)), Proxy[str, int])
print(proxy.get("c"), proxy.get("c", 1), proxy.keys(), proxy.values(), proxy.items(), proxy.copy(), {**proxy})
print(proxy == source, proxy != proxy, proxy | {"c": 3}, {"c": 3} | proxy, proxy | proxy)
show(proxy.__ior__, {})
show(hash, proxy)
show(Proxy, [])
show(lambda: proxy["c"])
