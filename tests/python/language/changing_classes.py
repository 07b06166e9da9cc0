# Each site runs often enough to specialise, and the class or the instance then changes under it.
def watch(label, read, *changes):
    seen = []
    for step in range(150 * (len(changes) + 1)):
        if step and step % 150 == 0:
            changes[step // 150 - 1]()
        try:
            result = read()
        except (AttributeError, TypeError) as error:
            result = type(error).__name__
        if not seen or seen[-1][1] != result:
            seen.append((step, result))
    print(label, seen)


def family():
    class Base:
        def method(self):
            return "base"

    class Middle(Base):
        pass

    class Leaf(Middle):
        def __init__(self):
            self.value = "own"

        def parent(self):
            return super().method()

    return Base, Middle, Leaf, Leaf()


def put(target, name, value):
    return lambda: setattr(target, name, value)


def drop(target, name):
    return lambda: delattr(target, name)


class Stranger:
    value = "stranger's"

    def method(self):
        return "stranger"


Base, Middle, Leaf, leaf = family()
watch(
    "attribute",
    lambda: leaf.value,
    put(leaf, "value", 1),
    put(Base, "value", property(lambda self: "property")),
    put(Middle, "value", "class"),
    drop(leaf, "value"),
    lambda: leaf.__dict__.update(value="through the dict"),
    put(leaf, "__dict__", {"other": 0, "value": "new dict"}),
    lambda: vars(leaf).clear(),
    put(Base, "__getattribute__", lambda self, name: "intercepted"),
    drop(Base, "__getattribute__"),
    put(leaf, "__class__", Stranger),
)
Base, Middle, Leaf, leaf = family()
watch(
    "method",
    lambda: leaf.method(),
    put(Middle, "method", lambda self: "middle"),
    put(leaf, "method", lambda: "instance"),
    drop(leaf, "method"),
    put(Middle, "method", staticmethod(lambda: "static")),
    put(Middle, "method", classmethod(lambda cls: cls.__name__)),
    drop(Middle, "method"),
    put(Base.method, "__code__", (lambda self: "new code").__code__),
    drop(Base, "method"),
    put(Base, "__getattr__", lambda self, name: lambda: "fallback"),
    put(Leaf, "__bases__", (Stranger,)),
)
Base, Middle, Leaf, leaf = family()
watch("super", leaf.parent, put(Base, "method", lambda self: "patched"), put(Middle, "__bases__", (Stranger,)))
Base, Middle, Leaf, leaf = family()


def store():
    leaf.value = "stored"
    return vars(leaf).get("value")


watch(
    "store",
    store,
    put(Base, "__setattr__", lambda self, name, value: vars(self).update(value="hooked")),
    drop(Base, "__setattr__"),
    put(Middle, "value", property()),
    drop(Middle, "value"),
)
Base, Middle, Leaf, leaf = family()
watch(
    "construction",
    lambda: getattr(Leaf(), "value", None),
    put(Leaf, "__init__", lambda self: None),
    put(Leaf, "__init__", lambda self: 1),
    put(Base, "__new__", lambda cls: Stranger()),
)
Base, Middle, Leaf, leaf = family()
watch(
    "operator",
    lambda: leaf + 1,
    put(Base, "__add__", lambda a, b: "base"),
    put(Leaf, "__add__", lambda a, b: NotImplemented),
    drop(Leaf, "__add__"),
)
watch(
    "subscript",
    lambda: leaf[0],
    put(Base, "__getitem__", lambda a, b: 1),
    put(Middle, "__getitem__", lambda a, b, c=2: c),
)
watch("truth", lambda: 1 if leaf else 0, put(Base, "__len__", lambda a: 0), put(Middle, "__bool__", lambda a: True))
watch("class attribute", lambda: Leaf.limit, put(Base, "limit", 1), put(Base, "limit", 2), put(Leaf, "limit", 3))
watch("isinstance", lambda: isinstance(leaf, Base), put(Middle, "__bases__", (Stranger,)))


class Descriptor:
    pass


Base, Middle, Leaf, leaf = family()
Base.value = Descriptor()
watch(
    "descriptor",
    lambda: leaf.value,
    put(Descriptor, "__get__", lambda *args: "descriptor"),
    put(Descriptor, "__set__", lambda *args: None),
    drop(Descriptor, "__set__"),
)


class Slotted:
    __slots__ = ("value",)


slotted = Slotted()
watch("slot", lambda: slotted.value, put(slotted, "value", 1), drop(slotted, "value"), put(Slotted, "value", 2))
shapes = [Stranger() for _ in range(40)]
for count, shape in enumerate(shapes):
    for number in range(count):
        setattr(shape, f"field{(number + count) % 40}", -1)
    shape.value = count
print(sum(shape.value for _ in range(50) for shape in shapes))
