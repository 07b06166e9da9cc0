x = "global"


def make():
    x = "enclosing"
    y = "enclosing y"

    class Inner:
        """Its documentation."""

        first = x
        x = "class"
        second = x, y
        seen = [x for _ in range(1)]
        outermost = [letter for letter in x]

        def method(self):
            return x

        class Nested:
            value = x

    return Inner


Inner = make()
print(Inner.first, Inner.second, Inner.seen, Inner.outermost, Inner().method(), Inner.Nested.value)
print(Inner.__qualname__, Inner.Nested.__qualname__, Inner.method.__qualname__, Inner.__module__, Inner.__doc__)


class Statements:
    total = 0
    for i in range(4):
        total += i
    del i
    if total > 5:
        big = True
    try:
        missing
    except NameError:
        missing = None
    global leaked
    leaked = "from a class"
    locals()["injected"] = 7
    twice = injected * 2
    print(__qualname__, __module__)


print([(k, v) for k, v in vars(Statements).items() if not k.startswith("__")], leaked)


class _Private:
    __count = 1
    __dunder__ = 2

    def __init__(self, __argument=3):
        self.__value = __argument
        self.plain = self.__helper()

    def __helper(self):
        return self.__count + __shared

    class __Nested:
        __deep = 4


_Private__shared = 10
print(vars(_Private()), vars(_Private(_Private__argument=0)), [k for k in vars(_Private) if "Private" in k])
print(_Private._Private__Nested.__name__, _Private._Private__Nested._Nested__deep, _Private.__static_attributes__)


def counts():
    count = 0

    class Bump:
        nonlocal count
        count += 1

    return count, hasattr(Bump, "count")


print(counts())
try:

    class Broken:
        before = 1
        raise KeyError("in body")
except KeyError as error:
    print(error, "Broken" in globals())


class Base:
    def __init_subclass__(cls, tag=None, **rest):
        super().__init_subclass__(**rest)
        print("subclass", cls.__name__, tag)


class Tagged(*[Base], **{"tag": 1}):
    pass


class Alias:
    def __mro_entries__(self, bases):
        return (Tagged,)


class Through(Alias()):
    pass


print(Through.__bases__, type(Through.__orig_bases__[0]).__name__)
