"""Weak references and proxies."""

import gc
import operator
import weakref


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Thing:
    def __call__(self, value):
        return value + 1


class Keyed(weakref.ref):
    __slots__ = ("key",)


thing = Thing()
first = weakref.ref(thing, lambda dead: print("first", dead()))
second = Keyed(thing, lambda dead: print("second", dead.key))
second.key = "key"
proxy, plain = weakref.proxy(thing), weakref.ref(thing)
print(plain is weakref.ref(thing) is thing.__weakref__, proxy is weakref.proxy(thing), plain() is thing, proxy(1))
print([type(each).__name__ for each in weakref.getweakrefs(thing)], weakref.getweakrefcount(thing), weakref.ref[int])
print(
    plain == first, hash(plain) == hash(thing), plain.__callback__, callable(first.__callback__), "Thing" in repr(plain)
)
del thing
print(plain(), plain == first, plain == plain, hash(plain) != 0, first.__callback__, repr(proxy).endswith("dead>"))
for action in (lambda: hash(first), lambda: proxy.x, lambda: hash(proxy), lambda: weakref.ref(1), weakref.ref):
    attempt(action)
attempt(lambda: plain(1))


class Real(float):
    pass


class Items(list):
    pass


number, items = Real(2.5), Items([1, 2, 3])
near = weakref.proxy(number)
print(near + 1, 1 - near, near * near, -near, abs(near), divmod(7, near), near**2, near < 3, int(near), float(near))
near = weakref.proxy(items)
near[0], near.note = 5, "noted"
del near[1]
print(near, len(near), 5 in near, list(near), list(reversed(near)), bool(near), items.note, operator.iadd(near, [4]))
attempt(lambda: next(near))

cycle = Thing()
cycle.me = cycle
cycle.inside = weakref.ref(cycle, lambda dead: print("never called"))
outside = weakref.ref(cycle, lambda dead: print("collected"))
del cycle
gc.collect()

moved = Thing()
watcher = weakref.ref(moved)
moved.__class__ = type("Fresh", (), {})
del moved
print(watcher())

# Each link watches something that dies with it, however deep the chain is when it goes.
for length in range(60, 70):
    chain = None
    for _ in range(length):
        watched = Thing()
        chain = (weakref.ref(watched, id), watched, chain)
    del watched, chain

table = weakref.WeakValueDictionary(kept=items, lost=Thing())
print(list(table))
