def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Lenient(dict):
    def __missing__(self, key):
        return 1


def describe(subject):
    match subject:
        case []:
            return "empty"
        case [first, *rest]:
            return first, rest
        case {"kind": kind, "size": 1, **rest}:
            return kind, rest
        case Point(0, y=y):
            return "axis", y
        case Point(z=z):
            return z
        case int(n) | str(n):
            return "scalar", n
        case dict():
            return "other dict"
    return "nothing"


for subject in [], (1, 2), range(3), "ab", b"ab", True, Point(0, 5), Point(1, 5), Lenient(kind=1, other=2), {1}:
    show(describe, subject)
show(describe, {"kind": 2, "size": 1, 3: 4})
show(describe, Lenient(kind=2, size=1))


def positional(pattern, subject):
    match subject:
        case pattern(a, b, x=c):
            return a, b, c


for names in ["x", "y"], ("y",), ("y", 1), ("y", "y"), ("y", "x"), ("y", "z"):
    Point.__match_args__ = names
    show(positional, Point, Point(1, 2))
show(positional, int, 1)
show(positional, object, 1)
show(positional, len, 1)


def repeated():
    match {"a": 1, "b": 2}:
        case {Point.key: 1, "a": 1}:
            pass


Point.key = "a"
show(repeated)
