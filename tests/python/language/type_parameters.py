def note(value):
    print("evaluating", value)
    return value


def first[T, *Shape, **Arguments](items: list[T]) -> T:
    return items[0], T


T, Shape, Arguments = first.__type_params__
print(first.__type_params__, [type(parameter).__name__ for parameter in first.__type_params__])
print(first([1]), first.__annotations__, first.__qualname__, note.__type_params__)
print(T.__name__, T.__bound__, T.__constraints__, T.__infer_variance__, T.has_default())


def lazy[A: note(int), B: (note(str), bytes), C = note(float)]():
    pass


print("defined")
A, B, C = lazy.__type_params__
print(A.__bound__, A.__bound__)
print(B.__constraints__, B.__bound__)
print(C.has_default(), C.__default__)


def refers[X: list[Y], Y: Later]():
    pass


X, Y = refers.__type_params__
try:
    Y.__bound__
except NameError as error:
    print(error)
Later = int
print(X.__bound__, Y.__bound__)
type Simple = note(int) | None
type Pair[K, V = str] = tuple[K, V]
type Tree = list[Tree] | int
print(Simple, type(Simple).__name__, Simple.__name__, Simple.__module__, Simple.__type_params__)
print(Simple.__value__, Simple.__value__)
print(Pair.__type_params__, Pair.__value__, Pair[int, str], Pair[int, str].__origin__ is Pair, Tree.__value__)
for misuse in (lambda: Simple[int], lambda: Simple(), lambda: setattr(Simple, "__value__", 1)):
    try:
        misuse()
    except (AttributeError, TypeError) as error:
        print(type(error).__name__, error)


class Box[Item](list[Item]):
    inside = Item
    Limit = int
    type Contents = dict[Limit, Item]

    def convert[Other: Limit](self, default=Limit):
        return Item, Other, Other.__bound__, default, __class__.__name__


print(Box.__type_params__, Box.inside, Box.__orig_bases__, [base.__name__ for base in Box.__mro__])
print(Box().convert(), Box.convert.__qualname__, Box.Contents.__value__, "Item" in globals())


def enclosing(kind):
    type Local = list[kind]
    kind = bytes
    return Local


print(enclosing(int).__value__)
type = "still a name"
print(type)
