"""Functions, methods, cells, properties, super and the native descriptors."""

import types


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def outer(shared):
    def inner(a, b=2, *, c=3):
        "Inner."
        return a, b, c, shared

    return inner


def without_address(value):
    return repr(value).split(" at 0x")[0]


function = outer("kept")
print(without_address(function), function.__doc__, function.__module__, function.__globals__ is globals())
print(function.__builtins__["len"], function.__dict__)
for name in ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__type_params__"):
    print(getattr(function, name))
    attempt(lambda: setattr(function, name, 3))
function.__defaults__, function.__kwdefaults__ = (7, 8), {"c": 9}
print(function())
attempt(lambda: setattr(function, "__code__", outer.__code__))
attempt(lambda: delattr(function, "__dict__"))
cell = types.CellType(1)
for closure in (None, (), (1,), (cell,)):
    attempt(lambda: types.FunctionType(function.__code__, {}, "copy", (5,), closure, {"c": 6})(4))
print(cell < types.CellType(2), cell > types.CellType(), cell == function.__closure__[0], without_address(cell))
del cell.cell_contents
attempt(lambda: cell.cell_contents)


def changeling():
    changeling.__code__ = (lambda: "new").__code__
    return "old"


print(changeling(), changeling())

method = types.MethodType(function, 10)
print(method, method(), method.__name__, method.__doc__, method.__self__, method.__func__ is function)
print(method == function.__get__(10), hash(method) == hash(function.__get__(10)), method.__reduce__())
attempt(lambda: types.MethodType(1, 2))
attempt(lambda: types.MethodType(len, None))
items = []
for native in (len, items.append, dict.fromkeys, str.maketrans, items.__len__, int.__new__):
    print(without_address(native), native.__name__, native.__qualname__, native.__self__, native.__reduce__())
print(items.append == items.append, items.append == [].append, len.__text_signature__, items.__len__.__objclass__)
for native in (list.append, vars(dict)["fromkeys"], int.__add__, types.FunctionType.__code__, slice.start):
    print(native, native.__name__, native.__qualname__, native.__objclass__)
print(int.__add__.__text_signature__, list.append.__reduce__())

for kind in (staticmethod, classmethod):
    wrapped = kind(len)
    print(wrapped, wrapped.__func__, wrapped.__wrapped__, list(vars(wrapped)), wrapped.__isabstractmethod__, kind[int])
    attempt(lambda: wrapped("abc"))
    attempt(kind)


class Documented(property):
    pass


class Base:
    @property
    def value(self):
        "The value."
        return self.stored

    @value.setter
    def value(self, new):
        self.stored = new

    nothing = property()

    @Documented
    def special(self):
        "Special."

    def __new__(cls):
        return super().__new__(cls)

    def name(self):
        return "base"

    @classmethod
    def kind(cls):
        return cls.__name__


class Derived(Base):
    def name(self):
        return (lambda: self)() and super().name() + "!"

    @classmethod
    def kind(cls):
        return super().kind() + "?"

    def lost(self):
        del self
        return super()


item = Derived()
item.value = 3
print(item.value, Base.value.__doc__, Base.value.__name__, Base.value.fdel, Base.special.__doc__)
print(Base.value.deleter(len).fdel, Base.value.getter(len).fset is Base.value.fset, Base.value.__isabstractmethod__)
attempt(lambda: delattr(item, "value"))
attempt(lambda: item.nothing)
attempt(lambda: setattr(item, "special", 1))
attempt(lambda: property().__get__(1))

seen = []
for step in range(300):
    if step == 100:
        Base.name = lambda self: "changed"
    if step == 200:
        Base.kind = staticmethod(lambda: "static")
    if (answer := (Derived().name(), Derived.kind())) not in seen:
        seen.append(answer)
print(seen)
proxy = super(Derived, item)
print(proxy, proxy.value, proxy.__thisclass__, proxy.__self_class__, proxy.__self__ is item, proxy.__class__)
print(super(Derived), super(Derived).__get__(item), super(Derived, Derived).value is Base.value)
for action in (item.lost, lambda: super(), lambda: super(1, 2), lambda: super(int, "a"), lambda: proxy.missing):
    attempt(action)
