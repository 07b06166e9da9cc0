import gc
import weakref


class Node:
    def __init__(self, name):
        self.name = name
        self.link = self

    def __del__(self):
        print("finalising", self.name)
        if self.name == "phoenix":
            survivors.append(self)


survivors = []
gc.collect()
gc.disable()
watched = weakref.ref(Node("plain"), lambda reference: print("callback", reference()))
print(gc.isenabled(), watched() is not None)
print(gc.collect() > 0, watched())

Node("phoenix")
gc.collect()
print(survivors[0].name, gc.is_finalized(survivors[0]))
survivors.clear()
gc.collect()
gc.enable()


def guarded():
    try:
        yield
    finally:
        print("closed by the collector")


holder = [guarded()]
holder.append(holder)
next(holder[0])
del holder
gc.collect()

item = ["item"]
box = (item, 1)
print(item in gc.get_referents(box), any(each is box for each in gc.get_referrers(item)))
print(any(each is item for each in gc.get_objects()), gc.is_tracked(item), gc.is_tracked("text"))

chain = None
for _ in range(300_000):
    chain = [chain]
del chain
print("a long chain is freed without recursion")

gc.collect()
gc.set_debug(gc.DEBUG_SAVEALL)
saved = ["saved"]
saved.append(saved)
del saved
before = gc.get_stats()[2]["collections"]
gc.collect()
gc.set_debug(0)
print(gc.garbage, gc.get_stats()[2]["collections"] - before)
gc.garbage.clear()
