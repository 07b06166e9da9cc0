import dbm
import dbm.dumb
import os
import shelve
import tempfile


def attempt(action):
    try:
        print(action())
    except (*dbm.error, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


with tempfile.TemporaryDirectory() as folder:
    path = os.path.join(folder, "a store")
    print(dbm.whichdb(path))
    attempt(lambda: dbm.open(path))
    attempt(lambda: dbm.dumb.open(path, "x"))
    with dbm.dumb.open(path) as store:
        store.update({"é\n'": "one", b"\xff": b"two", "gone": "", "grows": "x"})
        store["grows"] = "y" * 600
        store[b"\xff"] = "2"
        del store["gone"]
        attempt(lambda: store.update({1: "x"}))
        attempt(lambda: store["gone"])
    attempt(lambda: len(store))
    with open(path + ".dir", "rb") as keys:
        print(keys.read())
    with dbm.open(path) as store:
        print(dbm.whichdb(path), [(key, value[:4], len(value)) for key, value in store.items()], "grows" in store)
        attempt(lambda: store.update(a="b"))
    with shelve.open(path + "2", "n") as shelf:
        shelf["point"] = {"x": (1, 2.5)}
    with shelve.open(path + "2") as shelf:
        print(dict(shelf))
