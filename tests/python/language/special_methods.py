def attempt(*functions):
    for function in functions:
        try:
            print(function())
        except Exception as error:
            print(type(error).__name__, error)


def having(**methods):
    return type("Thing", (), {f"__{name}__": method for name, method in methods.items()})()


keys = having(getitem=lambda self, key: key)
print(keys[1], keys[-1], keys[1:2], keys[::3], keys[1, 2:, ...], keys[()], keys[1,])
squares = having(getitem=lambda self, index: [0, 1, 4][index], len=lambda self: 3)
print(list(squares), 4 in squares, 5 in squares, list(reversed(squares)), max(squares))
print(1 in having(contains=lambda self, item: "truthy"), 2 not in having(iter=lambda self: iter([1, 2])))
attempt(
    lambda: iter(having(getitem=lambda self, index: 1, iter=None)),
    lambda: iter(having(iter=lambda self: 1)),
    lambda: next(having()),
    lambda: 1 in having(),
    lambda: 1 in having(contains=None),
    lambda: having()[0],
    lambda: len(having()),
    lambda: reversed(having()),
    lambda: hash(having(hash=lambda self: -1)),
    lambda: hash(having(hash=lambda self: 2**70)),
    lambda: hash(having(hash=lambda self: "1")),
    lambda: hash(having(eq=lambda self, other: True)),
    lambda: str(having(repr=lambda self: "from repr")),
    lambda: repr(having(repr=lambda self: 1)),
    lambda: str(having(str=lambda self: None)),
    lambda: int(having(int=lambda self: 7)),
    lambda: int(having(int=lambda self: "7")),
    lambda: float(having(float=lambda self: 1)),
    lambda: complex(having(complex=lambda self: 2j)),
    lambda: bytes(having(bytes=lambda self: b"raw")),
    lambda: round(having(round=lambda self, digits=None: digits), 2),
    lambda: [1][having(index=lambda self: 0.0)],
    lambda: dir(having(dir=lambda self: "cab")),
    lambda: having(call=having(call=lambda self, *args: args))(1, 2),
    lambda: len(having(len=staticmethod(lambda: 4))),
    lambda: having(add=classmethod(lambda cls, other: cls.__name__)) + 1,
)
plain = having(getattr=lambda self, name: lambda: 5)
plain.__len__ = lambda: 1
attempt(plain.__len__, plain.__neg__, lambda: len(plain), lambda: -plain)
type(plain).__len__ = lambda self: 2
attempt(lambda: len(plain))
del type(plain).__len__
attempt(lambda: len(plain))


class Watched:
    present = 1

    def __getattribute__(self, name):
        print("getattribute", name)
        return super().__getattribute__(name)

    def __getattr__(self, name):
        return f"fallback {name}"

    def __setattr__(self, name, value):
        super().__setattr__(name, value * 2)

    def __delattr__(self, name):
        print("delattr", name)

    def __class_getitem__(cls, item):
        return cls.__name__, item


watched = Watched()
watched.value = 4
del watched.value
print(watched.value, watched.present, watched.absent, Watched[int])


class Chooses:
    def __new__(cls, value):
        return super().__new__(cls) if value else "something else"

    def __init__(self, value):
        print("init", value)


print(Chooses(0), type(Chooses(1)).__name__)


class Defaults(dict):
    def __missing__(self, key):
        return key * 2


print(Defaults(a=1)["b"], Defaults().get("b"), "b" in Defaults())
