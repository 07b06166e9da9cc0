"""Making classes: layouts, slots, the MRO, and the hooks that a class statement calls."""


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for arguments in [(), ("A", ()), (1, (), {}), ("A", [], {}), ("A", (), None), ("A\0", (), {}), ("A", (bool,), {})]:
    attempt(lambda: type(*arguments))
for bases in [(int, str), (list, dict), (object, int), (int, int), (1,), (list[int],), (OSError, SyntaxError)]:
    attempt(lambda: type("A", bases, {}))
attempt(lambda: type("A", (ValueError, KeyError, OSError), {})("text"))
for slots in ["x", ("b", "a", "__p"), (1,), ("1",), ("__dict__", "__dict__"), ("__weakref__",), ("taken",), 3]:
    attempt(lambda: list(vars(type("_A", (), {"__slots__": slots, "taken": 1}))))
attempt(lambda: type("A", (int,), {"__slots__": "x"}))
attempt(lambda: type("A", (), {"__qualname__": 1}))
attempt(lambda: type("A", (), {"__classcell__": 1}))
attempt(lambda: type("A", (), {}, option=1))
attempt(lambda: type("A", (), {"__eq__": None}).__hash__)


class Loose:
    pass


class Tight:
    __slots__ = ("x", "y")


class Text(str):
    __slots__ = ("first", "second")


class Both(Loose, Tight):
    __slots__ = ("z",)


both, text = Both(), Text("some text")
both.x, both.y, both.z, both.w, text.first, text.second = [1], [2], [3], [4], [5], [6]
print(both.x, both.y, both.z, vars(both), Both.__base__, text, text.first, text.second)
del both.x
attempt(lambda: both.x)
attempt(lambda: setattr(Tight(), "z", 1))
for cls in (object, Loose, Tight):
    print(cls.__basicsize__, cls.__itemsize__, cls.__dictoffset__, cls.__weakrefoffset__, cls.__flags__)


class Left(Loose):
    pass


class Right(Loose):
    pass


class Diamond(Left, Right):
    pass


print(Diamond.__mro__, Diamond.mro() == list(Diamond.__mro__), Loose.__subclasses__())
attempt(lambda: type("A", (Diamond, type("B", (Right, Left), {})), {}))


class Named:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)
        if name == "bad":
            raise ValueError(name)


class Hooked:
    def __init_subclass__(cls, flavour="plain", **rest):
        super().__init_subclass__(**rest)
        print("subclass", cls.__name__, flavour)


class Standin:
    def __mro_entries__(self, bases):
        return (Hooked,)


class Child(Standin(), flavour="mint"):
    field = Named()


print(Child.__bases__, type(Child.__orig_bases__[0]))
try:
    type("Broken", (), {"bad": Named()})
except ValueError as error:
    print(error.__notes__)


def build(*bases, **options):
    class Made(*bases, **options):
        def method(self):
            return __class__

    return Made


class Forgetful(type):
    def __new__(cls, name, bases, namespace):
        del namespace["__classcell__"]
        return super().__new__(cls, name, bases, namespace)


def meta(**members):
    return type("Meta", (type,), members)


attempt(lambda: build(metaclass=Forgetful))
attempt(lambda: build(metaclass=lambda name, bases, namespace, **rest: (name, bases, rest), extra=1))
attempt(lambda: build(build(metaclass=meta()), build(metaclass=meta())))
attempt(lambda: build(metaclass=meta(__prepare__=lambda *arguments: 3)))
for order in [lambda cls: [], lambda cls: [cls, 1], lambda cls: [cls, int], lambda cls: [cls, Left, object]]:
    attempt(lambda: build(metaclass=meta(mro=order)).__mro__)
attempt(lambda: __build_class__(1, 2))
print(type.__prepare__("A", ()), type.__instancecheck__(int, True), type.__subclasscheck__(int, str))
