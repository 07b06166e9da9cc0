import copy
import functools
import pickle
import re
import types
import typing
import warnings


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


class Reversed(type):
    def mro(cls):
        return type.mro(cls)[::-1]


class Selfless(type):
    def mro(cls):
        return [object]


attempt(lambda: Reversed("Last", (), {}).__mro__)
attempt(lambda: Selfless("Absent", (), {}))
attempt(lambda: type("Odd", (), {"__doc__": "\ud800"}))
with warnings.catch_warnings(action="error"):
    attempt(lambda: type("Odd", (), {1: 2}))


class Undecided:
    @property
    def __eq__(self):
        raise AttributeError("none")


print(Undecided() == Undecided(), classmethod.__new__(classmethod))


def slotted(name, base, *fields):
    return type(name, (base,), {"__slots__": fields})


left, right = (slotted(name, slotted("Base", object, "a"), "b") for name in ("Left", "Right"))
attempt(lambda: setattr(left(), "__class__", right))
attempt(lambda: eval("items.__reduce__()", {"__builtins__": {}, "items": iter([1])}))


class Bag(set):
    pass


print(type(Bag().__contains__).__name__, 1 in Bag([1]), {1} in Bag([frozenset([1])]))
bound = functools.partial(print, [1])
print(copy.copy(bound).args is bound.args)


class Agreeable(type):
    __hash__ = type.__hash__

    def __eq__(cls, other):
        return True


class Unhashable(type):
    __hash__ = None


odd = Unhashable("Odd", (), {})
print(int | Agreeable("Anything", (), {}), odd | int | odd, (odd | int) == (int | odd))
attempt(lambda: hash(odd | int))
attempt(lambda: iter(int | str))
attempt(lambda: iter(re.match("a", "a")))

print(typing.NewType("Count", int)(3), pickle.loads(pickle.dumps(typing.NoDefault)))
attempt(lambda: setattr(typing.TypeAliasType, "extra", 1))
attempt(lambda: type("Derived", (typing.TypeVar,), {}))


class Space(types.SimpleNamespace):
    def __method(self, size: int):
        pass

    print(__method.__annotate__.__qualname__)
