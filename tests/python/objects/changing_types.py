"""Assigning to the special attributes of classes and instances."""


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Plain:
    "A docstring."

    size: int

    def who(self):
        return "plain"


class Other:
    def who(self):
        return "other"

    def __len__(self):
        return 7


class Child(Plain):
    pass


class Grandchild(Child):
    pass


def assign(owner, name, value):
    attempt(lambda: setattr(owner, name, value) or getattr(owner, name))


def slotted(*names):
    return type("Slotted", (), {"__slots__": names})


item = Grandchild()
for bases in [(Other,), (), [Plain], (1,), (Grandchild,), (object,), (dict,), (Plain, Plain), (Plain, Other)]:
    assign(Child, "__bases__", bases)
    print(item.who(), len(item), Other.__subclasses__())

item.kept = [1]
for cls in (Other, int, 3, slotted("a"), type("Listed", (list,), {})):
    assign(item, "__class__", cls)
print(item.who(), item.kept)
assign(slotted("a", "b")(), "__class__", slotted("b", "a"))
assign(slotted("a")(), "__class__", slotted("b"))
assign(1, "__class__", bool)
attempt(lambda: delattr(item, "__class__"))
assign(item, "__dict__", {"fresh": 1})
assign(item, "__dict__", 3)
del item.__dict__
print(vars(item), item.__weakref__)

for name in ("__name__", "__qualname__", "__module__", "__doc__", "__type_params__"):
    print(repr(getattr(Plain, name)), getattr(int, name) == getattr(bool, name))
    assign(Plain, name, 3)
    assign(Plain, name, "new")
    assign(int, name, "new")
    attempt(lambda: delattr(Plain, name))
print(Plain)
for name in ("__mro__", "__dict__", "__base__", "__flags__"):
    try:
        setattr(Plain, name, ())
    except AttributeError:
        print(name, "is read-only")
attempt(lambda: delattr(Plain, "missing"))
attempt(lambda: object.__setattr__(Plain, "x", 1))
attempt(lambda: Plain.__abstractmethods__)
assign(Plain, "__abstractmethods__", ("b", "a"))
attempt(Plain)
del Plain.__abstractmethods__
print(Plain().who(), object.__text_signature__, Plain.__text_signature__)

module = type(__import__("sys"))("made", "Its docstring.")
for owner in (Plain, module, assign, staticmethod(assign)):
    print(owner.__annotations__, callable(owner.__annotate__))
    assign(owner, "__annotations__", {"a": 1})
    print(owner.__annotate__)
for owner in (Plain, module, assign):
    assign(owner, "__annotate__", 3)
    attempt(lambda: delattr(owner, "__annotate__"))
    owner.__annotate__ = lambda format: {"format": format}
    print(owner.__annotations__)
    owner.__annotate__ = lambda format: 3
    attempt(lambda: owner.__annotations__)
attempt(lambda: int.__annotations__)

print(module, dir(module), module.__doc__, vars(module) is module.__dict__)
attempt(lambda: module.missing)
attempt(lambda: type(module).__new__(type(module)).missing)
assign(module, "__dict__", {})
module.__getattr__ = str.upper
module.__dir__ = lambda: ("b", "a")
module.__class__ = type("Fancy", (type(module),), {"extra": property(lambda self: 5)})
print(module.missing, dir(module), module.extra)
