"""The builtins that look at objects, the singletons, namespaces, and what pickle is given."""

import abc
import copy
import sys
import time
import types


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Even(type):
    def __instancecheck__(cls, instance):
        return instance % 2 == 0 and "yes"

    def __subclasscheck__(cls, subclass):
        return subclass is int


class Liar:
    __class__ = int


class Pretender:
    def __init__(self, *bases):
        self.__bases__ = bases


even, root = Even("even", (), {}), Pretender()
print(isinstance(2, even), isinstance(3, (str, (bytes, even))), issubclass(int, even), isinstance(Liar(), int))
print(issubclass(Pretender(Pretender(root)), root), issubclass(root, Pretender()), issubclass(bool, int | str))
nested = (int,)
for _ in range(500):
    nested = (nested,)
for action in (lambda: isinstance(1, 1), lambda: issubclass(1, int), lambda: issubclass(int, 1), lambda: vars(1)):
    attempt(action)
print(isinstance("", nested), isinstance(1, nested))
print(getattr(1, "nothing", 2), hasattr(1, "real"), callable(int), callable(1), hash(None) == hash(None))
print(id(root) == id(root) != id(even), id(-1) > 0, (lambda b, a: (dir(), vars()))(1, 2), dir(object))
print(set(dir(root)) - set(dir(Pretender)), "mro" in dir(int), object().__sizeof__(), object.__subclasshook__(int))
attempt(lambda: getattr(1, 2))
attempt(lambda: format(root, "x"))
attempt(lambda: object(1))
for singleton in (None, ..., NotImplemented):
    print(singleton, type(singleton)() is singleton, copy.copy(singleton) is singleton)
    attempt(lambda: type(singleton)(1))
    attempt(lambda: bool(singleton))


class Shape(abc.ABC):
    @abc.abstractmethod
    def area(self): ...

    @property
    @abc.abstractmethod
    def name(self): ...


class Half(Shape):
    name = "half"


attempt(Shape)
attempt(Half)
token = abc.get_cache_token()
print(isinstance(1, Shape), Half.register(int), isinstance(True, Shape), abc.get_cache_token() - token)
attempt(lambda: Half.register(Shape))
attempt(lambda: Shape.register(3))
attempt(lambda: issubclass(3, Shape))
Half._abc_registry_clear()
Half._abc_caches_clear()
print(issubclass(int, Half))

space = types.SimpleNamespace({"a": 1}, b=[2])
print(space, space == types.SimpleNamespace(b=[2], a=1), space.__replace__(a=5), space.__reduce__(), vars(space))
space.a = space
print(space)
attempt(lambda: types.SimpleNamespace({1: 2}))
attempt(lambda: hash(space))

moment = time.struct_time(range(9), {"tm_zone": "here"})
print(moment, moment.tm_zone, moment.tm_gmtoff, moment[2], moment.__reduce__(), moment.__replace__(tm_year=5)[:2])
print(moment.n_fields, moment.n_sequence_fields, moment.n_unnamed_fields, moment.__match_args__)
for arguments in [(3,), ((1,),), (range(12),), (range(9), 3), (range(9), {"other": 1})]:
    attempt(lambda: time.struct_time(*arguments))
attempt(lambda: tuple.__new__(time.struct_time))
attempt(lambda: moment.__replace__(other=1))
attempt(lambda: type(sys.version_info)())


class Record:
    __slots__ = ("__dict__", "kept", "unset")


class Made(list):
    def __getnewargs_ex__(self):
        return (1,), {"a": 2}


record = Record()
print(record.__getstate__())
record.kept, record.loose = 1, 2
print(record.__reduce_ex__(2)[1:], copy.copy(record).kept, root.__reduce__()[1:], root.__reduce_ex__(1)[1:])
maker, operands, state, items, pairs = Made([3]).__reduce_ex__(4)
print(maker.__name__, operands, state, list(items), pairs)
for unpicklable in (sys, property(), (x for x in ())):
    attempt(lambda: unpicklable.__reduce_ex__(2))
