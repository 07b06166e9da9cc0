def everything(a, b=2, /, c=3, *rest, d, e=5, **more):
    return a, b, c, rest, d, e, more


print(everything(1, d=4))
print(everything(1, 2, 3, 4, 5, e=0, d=1, z=2, y=3))
print(everything(1, a="keyword", b="too", c=0, d=0))
print(everything(*"ab", *range(2), 9, **{"d": 1}, e=2, **{"not a name": 3}))
print(everything(*(n for n in (1, 2)), **{"".join(["d"]): 4}))


def shared(item, into=[]):
    into.append(item)
    return into


shared(1)
print(shared(2), shared(3, []), shared.__defaults__)
shared.__defaults__ = (0, ["new"])
everything.__kwdefaults__["d"] = "added"
print(shared(), everything(1))


def changes(*args, **kwargs):
    kwargs["added"] = True
    return args, kwargs


options = {"a": 1}
print(changes(**options), options, changes(*[], **{}))


class Mapping:
    def keys(self):
        return ["x", "y"]

    def __getitem__(self, key):
        return key * 2


print(changes(**Mapping()), dict(**Mapping(), z=1))


class Methods:
    def plain(*args, **kwargs):
        return len(args), kwargs

    @classmethod
    def of_class(cls, value=1):
        return cls.__name__, value

    @staticmethod
    def static(value=1):
        return value

    def __call__(self, *args, key=None):
        return args, key


methods = Methods()
bound = methods.plain
print(methods.plain(1, self=2), Methods.plain(), bound(*[1, 2]), methods.of_class(value=2), methods.static(3))
print(methods(1, key=2), bound.__self__ is methods, bound.__func__ is Methods.plain, bound == methods.plain)
methods.plain = lambda *args: args
print(methods.plain(1), bound(1))
print(sum(changes(*range(1000))[0]), len(changes(**{f"k{n}": n for n in range(300)})[1]))


def swapped():
    return "old"


swapped.__code__ = (lambda: "new").__code__
swapped.note = "attribute"
print(swapped(), swapped.__name__, swapped.__dict__, swapped.__doc__, swapped.__globals__ is globals())
code = everything.__code__
print(code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_varnames, code.co_name)


def decorate(label):
    print("make", label)

    def apply(target):
        print("apply", label)
        return label, target if isinstance(target, tuple) else target.__name__

    return apply


@decorate("outer")
@[decorate("inner")][0]
def decorated(value=print("default")):
    pass


@decorate("class")
class Decorated:
    print("body")


print(decorated, Decorated)
