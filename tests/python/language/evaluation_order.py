log = []


def note(value):
    log.append(value)
    return value


def show(label, result=None):
    print(label, result, log)
    log.clear()


class Recorder:
    def __getitem__(self, key):
        log.append(("get", key))
        return 1

    def __setitem__(self, key, value):
        log.append(("set", key, value))

    def __delitem__(self, key):
        log.append(("del", key))


def recorder():
    log.append("target")
    return Recorder()


def callee():
    log.append("callee")
    return lambda *args, **kwargs: (args, kwargs)


show("binary", note(1) + note(2) * note(3) ** note(4) - note(5))
show("power", note(2) ** note(3) ** note(2))
show("displays", [note(1), (note(2), *note([3])), {note(4)}])
show("dict", {note("a"): note(1), **note({"b": 2}), note("a"): note(3)})
show("dict comprehension", {note(k): note(k * 10) for k in note((1, 2))})
show("call", callee()(note(1), *note([2]), a=note(3), **note({"b": 4})))
show("star after keyword", callee()(a=note(1), *note([2])))
show("slice", recorder()[note(1) : note(2) : note(3), note(4)])
show("chain", note(1) < note(2) < note(0) < note(9))
show("conditional", note("yes") if note(0) else note("no"))
show("and or", note(0) and note(1) or note("") or note([]) or note(7))
show("membership", note(1) not in note([2]))
show("f-string", f"{note(1.5):{note(6)}.{note(2)}f}{note('x')!r}")
recorder()[note("key")] = note("value")
show("store")
recorder()[note(1)] = recorder()[note(2)] = note(3)
show("chained store")
recorder()[note(1)], recorder()[note(2)] = note(3), note(4)
show("tuple store")
recorder()[note(1)] += note(2)
show("augmented")
del recorder()[note(1)], recorder()[note(2)]
show("del")


def defaults(a=note(1), b=note(2), *, c=note(3)):
    pass


show("defaults")
assert note(1), note("unused")
show("assert")
try:
    raise note(ValueError)(note(1)) from note(None)
except note(KeyError):
    pass
except note(ValueError):
    show("raise")
except note(Exception):
    pass


def rebinding():
    items, i = [0, 0, 0], 0
    i, items[i] = 1, 2
    print(items, i)
    items[i], i = 5, 2
    print(items, i)
    a, b, c = 1, 2, 3
    a, b, c = c, a, b
    print(a, b, c)
    a = [a, b, a]
    b = c - b if b else b
    c = not a or c
    print(a, b, c)
    a = a[0] = [0]
    print(a)

    def bump():
        nonlocal i
        i += 10
        return i

    print(i + bump(), bump() + i, (i, bump(), i))


rebinding()
