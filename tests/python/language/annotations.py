def note(value):
    print("evaluating", value)
    return value


def function(a: note("a"), /, b: note("b") = 1, *c: note("c"), d: note("d"), **e: note("e")) -> note("result"):
    pass


print("defined")
print(function.__annotations__)
print(function.__annotations__ is function.__annotations__, note.__annotations__, note.__annotate__)


def forward(value: Later) -> list[Later]:
    pass


try:
    forward.__annotations__
except NameError as error:
    print(error)


class Later:
    pass


print(forward.__annotations__, forward.__annotate__(1), forward.__annotate__.__name__)
try:
    forward.__annotate__(3)
except NotImplementedError:
    print("other formats are refused")
forward.__annotations__ = {"replaced": 1}
print(forward.__annotations__, forward.__annotate__)
forward.__annotate__ = lambda format: {"format": format}
print(forward.__annotations__)


class Record:
    Kind = int
    size: Kind = 3
    next: Record | None
    __hidden: "text"
    (parenthesised): note("never") = 4
    if size > 5:
        skipped: int
    else:
        taken: str

    def method(self, value: Kind) -> Record:
        pass


class Child(Record):
    pass


print(Record.__annotations__, Record.size, Record.parenthesised, hasattr(Record, "next"))
print(Record.method.__annotations__, Child.__annotations__, hasattr(Record(), "__annotations__"))


def local_annotations():
    kind = int
    value: note("not evaluated") = 1
    table = {}
    table[note("key")]: undefined = 2
    table[note("evaluated but not stored")]: undefined

    def inner(argument: kind):
        pass

    kind = str
    return value, table, inner.__annotations__


print(local_annotations())


def starred(*args: *tuple[int, str]):
    pass


print(starred.__annotations__)
counter: note("module level") = 1
unset: float
if not counter:
    absent: int
print("unset" in globals(), "__annotations__" in globals())
print(__annotate__(1))
