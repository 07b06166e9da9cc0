import operator


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


data = bytearray(b"abcdef")
for name, *args in [
    ("append", 103),
    ("append", 256),
    ("append", "a"),
    ("extend", b"hi"),
    ("extend", (n for n in (1, 2))),
    ("extend", "ab"),
    ("extend", 1),
    ("extend", [1, 300]),
    ("insert", -1, 65),
    ("insert", 99, 66),
    ("pop",),
    ("pop", 0),
    ("pop", 99),
    ("remove", 99),
    ("remove", 0),
    ("reverse",),
    ("copy",),
    ("resize", 12),
    ("resize", 4),
    ("resize", -1),
    ("__iadd__", b"xy"),
    ("__iadd__", "x"),
    ("__imul__", 2),
    ("__reduce__",),
    ("__reduce_ex__", 4),
    ("__setitem__", 0, 48),
    ("__setitem__", 99, 0),
    ("__setitem__", 0, -1),
    ("__delitem__", -1),
    ("__setitem__", slice(1, 2), 5),
    ("__setitem__", slice(1, 2), "a"),
    ("__setitem__", slice(None, None, 2), b"a"),
    ("__setitem__", slice(1, 2), [7, 8]),
    ("clear",),
    ("pop",),
    ("__reduce__",),
    ("__init__", 2),
]:
    print(name, end=" ")
    show(getattr(data, name), *args)
    print(data)
print(data.__alloc__() > len(data), data.__sizeof__() > len(data))

# Every slice behaves as a list's does.
checked = 0
bounds = None, -9, -2, 0, 1, 4, 9
for start in bounds:
    for stop in bounds:
        for step in None, 2, 3, -1, -2:
            key = slice(start, stop, step)
            model, data = list(range(7)), bytearray(range(7))
            size = len(model[key]) if step else 3
            model[key] = data[key] = range(20, 20 + size)
            assert list(data) == model
            del model[key], data[key]
            assert list(data) == model
            checked += 1
print(checked)

queue = bytearray()
for number in range(3000):
    queue += b"%d," % number
    del queue[:3]
print(len(queue), queue[:12])

data = bytearray(b"abc")
data[1:2] = data
data.extend(data)
with memoryview(data) as view:
    for action in data.clear, data.pop, lambda: data.append(1), lambda: operator.delitem(data, slice(2)):
        show(action)
    data[1:4] = view[:3]
print(data)


class Shrinks:
    def __index__(self):
        data.clear()
        return 1


show(operator.setitem, data, 2, Shrinks())
data += b"abc"
show(operator.getitem, data, Shrinks())
data += b"abc"
show(data.find, Shrinks())


def watch():
    for byte in b"abc":
        yield byte
        print(growing, growing.__alloc__() > len(growing))


class Unmeasurable(tuple):
    def __len__(self):
        raise RuntimeError("no length")


growing = bytearray(b"old")
growing.__init__(watch())
try:
    growing.extend(Unmeasurable())
except RuntimeError as error:
    print(error, bytes.__doc__[:6], bytearray.__doc__[:10])
