import operator


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


for name in "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor matmul".split():
    show(getattr(operator, name), 13, 3)
    show(getattr(operator, "i" + name.rstrip("_")), 13, 3)
for name in "lt le eq ne gt ge is_ is_not".split():
    print(name, [getattr(operator, name)(1, other) for other in (0, 1, 2)])
for name in "neg pos inv invert abs truth not_ index is_none is_not_none".split():
    for value in -3, True if name == "index" else 0, None:
        show(getattr(operator, name), value)
items = [1, 2, 1]
print(operator.contains(items, 2), operator.countOf(items, 1), operator.indexOf(items, 2), operator.getitem(items, 0))
print(operator.setitem(items, 0, 5), operator.delitem(items, 1), operator.concat(items, [0]))
print(operator.iconcat(items, "a") is items, operator.call(dict, a=1))
print(operator.length_hint(iter(items)), operator.length_hint(object(), 4))
print(operator.add.__module__)
show(operator.concat, 1, 2)
show(operator.indexOf, [], 1)
show(operator.countOf, 1, 1)
for pair in ("ab", "ab"), ("ab", "a"), (b"a", bytearray(b"a")), (b"a", b"b"), ("é", "é"), (1, 2), ("a", b"a"):
    show(__import__("_operator")._compare_digest, *pair)

cases = [
    (operator.itemgetter(-1), [1, 2]),
    (operator.itemgetter("a", "b"), {"a": 1, "b": 2}),
    (operator.itemgetter(2), (1,)),
    (operator.attrgetter("real"), 3),
    (operator.attrgetter("real.imag", "imag"), 3j),
    (operator.attrgetter("real."), 3),
    (operator.methodcaller("split", "b"), "abc"),
    (operator.methodcaller("split", "b", maxsplit=1), "abcb"),
]
for getter, subject in cases:
    maker, arguments = getter.__reduce__()
    print(getter, maker(*arguments), getter.__text_signature__)
    show(getter, subject)
for kind in operator.itemgetter, operator.attrgetter, operator.methodcaller:
    show(kind)
    show(kind, 1)
    show(kind("a"))
    show(kind("a"), obj=1)

print(*(kind.__text_signature__ for kind in (operator.itemgetter, operator.attrgetter, operator.methodcaller)))
