class Namespace(dict):
    def __setitem__(self, key, value):
        if not key.startswith("__"):
            print("  define", key)
        super().__setitem__(key, value)

    def __missing__(self, key):
        if key == "supplied":
            return 42
        raise KeyError(key)


class Meta(type):
    @classmethod
    def __prepare__(cls, name, bases, **options):
        print("prepare", name, options)
        return Namespace()

    def __new__(cls, name, bases, namespace, **options):
        print("  new", type(namespace).__name__)
        return super().__new__(cls, name, bases, namespace)

    def __init__(cls, name, bases, namespace, **options):
        print("  init", cls.__name__, len(bases))

    def __call__(cls, *args):
        print("call", cls.__name__, args)
        return super().__call__()

    def __len__(cls):
        return 3

    def __getattr__(cls, name):
        return f"no {name}"

    def __repr__(cls):
        return f"<{cls.__name__}>"

    @property
    def title(cls):
        return cls.__name__.upper()

    def method(cls):
        return "of the metaclass"


class Base(metaclass=Meta, option=1):
    title = "of the class"
    value = supplied + len("a")

    def __init_subclass__(cls):
        print("  init_subclass", cls)


class Plain:
    pass


class Derived(Plain, Base):
    pass


instance = Derived(1, 2)
print(type(Derived).__name__, len(Derived), Derived.title, instance.title, Derived.value, Derived.absent)
print(Derived.method(), hasattr(instance, "method"), Derived.__mro__, Base.__subclasses__())


class Even(type):
    def __instancecheck__(cls, value):
        return value % 2 == 0

    def __subclasscheck__(cls, other):
        return other is int


class EvenNumber(metaclass=Even):
    pass


print(
    isinstance(2, EvenNumber),
    isinstance(3, (str, EvenNumber)),
    issubclass(int, EvenNumber),
    issubclass(str, EvenNumber),
)


class NotAClass(1, 2, metaclass=lambda name, bases, namespace: (name, bases, namespace["x"])):
    x = 3


print(NotAClass)


class Inserts(type):
    def mro(cls):
        return [cls, Plain, object]


class Reordered(metaclass=Inserts):
    pass


Plain.inherited = "through mro()"
print(Reordered().inherited, Reordered.__bases__, isinstance(Reordered(), Plain), type(type) is type)
for bases in [(Base, EvenNumber), (object, Plain), (Plain, Plain), (int, str), (bool,)]:
    try:

        class Bad(*bases):
            pass
    except TypeError as error:
        print(error)
try:

    class Bad(unknown=1):
        pass
except TypeError as error:
    print(error)
try:
    int.extra = 1
except TypeError as error:
    print(error)
