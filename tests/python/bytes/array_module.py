import array
import copy
import io
import operator


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


for code in array.typecodes.replace("u", ""):
    items = array.array(code, "abc" if code == "w" else [1, 2, 3])
    maker, args, _ = items.__reduce_ex__(3)
    print(items, items.typecode, items.itemsize, memoryview(items).format, args[1:], maker(*args) == items)
    for value in -1, 2**64, 1.5, "ab":
        show(items.append, value)
    items.byteswap()
    print(items.tobytes()[:8])

items = array.array("h", range(6))
other = array.array("h", [7, 8])
for name, *args in [
    ("extend", other),
    ("extend", array.array("b")),
    ("extend", iter([9])),
    ("insert", -1, 5),
    ("pop",),
    ("pop", 20),
    ("index", 5, 6),
    ("index", 99),
    ("count", 5),
    ("remove", 5),
    ("remove", 99),
    ("reverse",),
    ("tolist",),
    ("fromlist", [1, "a"]),
    ("fromlist", [1]),
    ("frombytes", b"a"),
    ("frombytes", b"a\0"),
    ("fromunicode", "a"),
    ("tounicode",),
    ("__contains__", 97.0),
    ("__getitem__", slice(None, None, -3)),
    ("__getitem__", -1),
    ("__getitem__", 99),
    ("__getitem__", "a"),
    ("__setitem__", -1, 4),
    ("__setitem__", 99, 4),
    ("__delitem__", 0),
    ("__setitem__", slice(1, 6), other),
    ("__setitem__", slice(None, None, 2), other),
    ("__setitem__", slice(1), [1]),
    ("__delitem__", slice(None, None, -2)),
    ("__add__", other),
    ("__add__", [1]),
    ("__iadd__", items),
    ("__mul__", 2),
    ("__imul__", 2),
    ("__lt__", other),
    ("__eq__", []),
    ("__reduce_ex__", 2),
    ("clear",),
    ("pop",),
]:
    print(name, end=" ")
    show(getattr(items, name), *args)
    print(items)
for args in (), ("x",), ("ab",), (1,), ("b", "a"), ("b", 1), ("h", b"ab"), ("d", other), ("b", array.array("w")):
    show(array.array, *args)

stream = io.BytesIO()
other.tofile(stream)
stream.seek(0)
show(items.fromfile, stream, 3)
print(items, items.buffer_info()[1], copy.copy(items), copy.deepcopy(items), items == array.array("d", [7, 8]))
with memoryview(items) as view:
    view[0] = 1
    show(items.append, 1)
    show(operator.delitem, items, 0)
iterator = iter(items)
iterator.__setstate__(1)
print(iterator.__reduce__()[1:], list(iterator), array.ArrayType[int], items.__sizeof__() > 4)
text = array.array("w", "a")
text.fromunicode("\U0001f600")
show(text.tounicode)
show(array._array_reconstructor, array.array, "l", 5, b"\xff\xfe")
show(array._array_reconstructor, array.array, "w", 19, b"\0a\0b")

import collections.abc

print(issubclass(array.array, collections.abc.MutableSequence))
