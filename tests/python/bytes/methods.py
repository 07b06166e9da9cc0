import operator


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


CALLS = [
    ("find", b"o"),
    ("find", 111, 5),
    ("find", b"", 99),
    ("find", "o"),
    ("find", 256),
    ("rfind", b"o", None, -9),
    ("index", b"z"),
    ("index", memoryview(b"Wor")),
    ("rindex", 108),
    ("count", b"l"),
    ("count", b""),
    ("startswith", (b"x", b" He")),
    ("startswith", "x"),
    ("startswith", ("x",)),
    ("endswith", b"lo", 0, 6),
    ("removeprefix", b" H"),
    ("removesuffix", b"\n"),
    ("removesuffix", 1),
    ("split",),
    ("split", b"l", 2),
    ("split", b""),
    ("rsplit", None, 1),
    ("rsplit", b"o"),
    ("split", " "),
    ("splitlines",),
    ("splitlines", True),
    ("partition", b"o"),
    ("rpartition", b"o"),
    ("partition", b"z"),
    ("rpartition", b"z"),
    ("strip",),
    ("lstrip", b" H"),
    ("rstrip", bytearray(b"\n\r")),
    ("strip", "x"),
    ("replace", b"l", b"LL", 2),
    ("replace", b"", b"-"),
    ("replace", b"z", b""),
    ("ljust", 24),
    ("rjust", 24, b"*"),
    ("center", 25, bytearray(b"*")),
    ("center", 25, b"ab"),
    ("ljust", 25, "a"),
    ("zfill", 24),
    ("expandtabs", 4),
    ("lower",),
    ("upper",),
    ("capitalize",),
    ("swapcase",),
    ("title",),
    ("translate", None, b"lo"),
    ("translate", bytes.maketrans(b"lo", b"01")),
    ("translate", b"a"),
    ("maketrans", b"a", b"bc"),
    ("hex",),
    ("hex", ":", 4),
    ("hex", b"-", -4),
    ("hex", "ab"),
    ("hex", "\xe9"),
    ("join", [b"a", bytearray(b"b"), memoryview(b"c")]),
    ("join", [b"a", "b"]),
    ("join", 1),
    ("join", ()),
    ("decode",),
    ("decode", "latin-1"),
    ("fromhex", "61 62\n63"),
    ("fromhex", b"6a"),
    ("fromhex", "6"),
    ("fromhex", "6x"),
    ("fromhex", "61\xe9"),
    ("fromhex", 1),
    ("__mod__", ()),
    ("__rmod__", 1),
]
for kind in bytes, bytearray:
    sample = kind(b" Hello,\tWorld \xff9\r\n")
    for name, *args in CALLS:
        print(name, end=" ")
        show(getattr(sample, name), *args)
    for text in b"", b"abc", b"ABC", b"Ab Cd", b"12", b" \t", b"a1", b"\xe9":
        tests = "isalnum isalpha isascii isdigit islower isspace istitle isupper".split()
        print([name for name in tests if getattr(kind(text), name)()])
    for source in 3, -1, [1, 2], [256], "a", 1.5, iter([3]), range(3), memoryview(b"abcd")[::2], 2**62, 2**70:
        show(kind, source)
    show(kind, "\xe9", "utf-8")
    show(kind, "\xe9", "ascii", "replace")
    show(kind, b"a", "ascii")
    show(kind, errors="strict")
    show(kind, "a", 1)
    for key in 1, -1, 99, "a", slice(2, 5), slice(None, None, -3), slice(5, 2), slice(1, None, 2**70):
        show(operator.getitem, sample, key)
    for other in b"b", bytearray(b"a"), memoryview(b"a"), "a", 97, 300:
        for operation in operator.add, operator.lt, operator.eq, operator.contains, operator.mul:
            show(lambda: str(operation(kind(b"a"), other))[:20])
    print(repr(kind(b"'")), repr(kind(b"'\"\\")), list(reversed(kind(b"ab"))), 2 * kind(b"ab"))
    iterator = iter(kind(b"abc"))
    iterator.__setstate__(1)
    print(iterator.__length_hint__(), iterator.__reduce__()[1:], list(iterator), iterator.__reduce__()[1:])
    subclass = type("Derived", (kind,), {})
    print(subclass(b"a"), type(subclass.fromhex("61")).__name__, type(subclass(b"a")[:]).__name__)


class Convertible:
    def __bytes__(self):
        return b"converted"


print(bytes(Convertible()), b"a".__bytes__(), b"a".__getnewargs__(), hash(b"ab") == hash(bytes([97, 98])))
show(hash, bytearray())
