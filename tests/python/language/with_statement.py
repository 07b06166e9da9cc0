import sys


class Manager:
    def __init__(self, name, result=None, fails=""):
        self.name, self.result, self.fails = name, result, fails

    def __enter__(self):
        print("  enter", self.name)
        if self.fails == "enter":
            raise OSError("enter")
        return self.name

    def __exit__(self, kind, error, traceback):
        print("  exit", self.name, kind, repr(error), type(traceback).__name__, repr(sys.exception()))
        if self.fails == "exit":
            raise OSError("exit")
        return self.result


def use(outer, inner, action):
    for _ in range(1):
        with (
            outer as a,
            inner as b,
        ):
            if action == "raise":
                raise KeyError(a + b)
            if action == "return":
                return a + b
            if action == "break":
                break
            if action == "continue":
                continue
        print("  after")
    return "end"


class OnlyEnter:
    def __enter__(self):
        print("not called")


class OnlyExit:
    def __exit__(self, *details):
        pass


class Undecided:
    def __bool__(self):
        raise ValueError("undecided")


cases = [(Manager("a"), Manager("b"), action) for action in ("fall", "raise", "return", "break", "continue")]
cases += [
    (Manager("a"), Manager("b", [1]), "raise"),
    (Manager("a", True), Manager("b", 0), "raise"),
    (Manager("a"), Manager("b", fails="enter"), "fall"),
    (Manager("a"), Manager("b", fails="exit"), "raise"),
    (Manager("a", True), Manager("b", fails="exit"), "return"),
    (Manager("a"), Manager("b", Undecided()), "fall"),
    (Manager("a"), Manager("b", Undecided()), "raise"),
    (OnlyEnter(), None, "fall"),
    (OnlyExit(), None, "fall"),
    (1, None, "fall"),
]
for case in cases:
    try:
        print(case[2], use(*case))
    except Exception as error:
        print(case[2], repr(error), repr(error.__context__))
with Manager("abc", True) as (first, second):
    print("not reached")
table = {}
with Manager("xy") as (table["x"], table["y"]):
    print(table)
manager = Manager("looked up on the type")
manager.__enter__ = manager.__exit__ = None
with manager:
    manager = None


def paused():
    with Manager("in a generator"):
        yield 1


generator = paused()
next(generator)
generator.close()


class Replaced(Manager):
    pass


with Replaced("bound before the body"):
    Replaced.__exit__ = None
