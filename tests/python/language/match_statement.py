class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


class Colour:
    RED = "red"


def classify(value):
    match value:
        case None | True:
            return "singleton"
        case 0 | -1 | 2.5 | 1 + 2j:
            return "number"
        case Colour.RED | b"red":
            return "red"
        case int(n) | float(n) if n > 100:
            return "large", n
        case bool():
            return "bool"
        case []:
            return "empty"
        case [1, [a, *_]] | [a, 1]:
            return "either", a
        case (str() as head, *middle, last):
            return "words", head, middle, last
        case [_, *_, last]:
            return "ends with", last
        case {"kind": "move", "to": Point(x, y=0), **rest}:
            return "move", x, rest
        case {1: one, Colour.RED: two}:
            return "keys", one, two
        case {}:
            return "mapping"
        case Point(0, 0):
            return "origin"
        case Point(x, y) if x == y:
            return "diagonal", x
        case Point(z=_):
            return "has z"
        case str(text):
            return "text", text
        case other:
            return "other", type(other).__name__


class Defaulting(dict):
    def __missing__(self, key):
        return "invented"


for value in [
    None,
    True,
    False,
    1,
    0.0,
    1 + 2j,
    "red",
    101,
    1e9,
    (),
    range(0),
    [1, (7, 8)],
    (9, 1),
    ["a", 2, 3, 4],
    ("a", 2),
    range(5),
    [5],
    "ab",
    bytearray(b"ab"),
    iter([]),
    {1, 2},
    {"kind": "move", "to": Point(3, 0), "speed": 2},
    {"kind": "move", "to": Point(3, 1)},
    {1: None, "red": 2, 3: 4},
    Defaulting(),
    Point(0, 0),
    Point(2, 2),
    Point(1, 2),
]:
    print(classify(value))


class Listed:
    __match_args__ = ["x"]


def misuse(value):
    match value:
        case [Point(1, 2, 3)]:
            pass
        case Point(1, x=1):
            pass
        case Listed(1):
            pass
        case int(1, 2):
            pass
        case {"red": 1, Colour.RED: 2}:
            pass
        case len():
            pass


for value in ([Point(1, 2)], Point(1, 2), Listed(), 1, {"red": 1, "blue": 2}, None):
    try:
        misuse(value)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
match print("subject, once"), 2:
    case (_, bound) if bound > 5:
        print("not taken")
    case (1, _):
        print("not taken")
print(bound)


def rebinds_subject(match):
    match match:
        case [match, case] if case:
            return "first", match
        case [_, _]:
            return "second", match


print(rebinds_subject([1, 2]), rebinds_subject([1, 0]), rebinds_subject(3))
