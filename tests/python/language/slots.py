def attempt(function, *args):
    try:
        print(function(*args))
    except (AttributeError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


class Point:
    __slots__ = ("x", "y", "__secret")
    shared = 1

    def __init__(self):
        self.x, self.__secret = 1, 2


point = Point()
print(
    point.x, point._Point__secret, hasattr(point, "__dict__"), hasattr(point, "__weakref__"), Point.x, Point.__slots__
)
attempt(getattr, point, "y")
attempt(setattr, point, "z", 1)
attempt(setattr, point, "shared", 2)
attempt(delattr, point, "x")
attempt(delattr, point, "x")
attempt(vars, point)
Point.y.__set__(point, 5)
print(point.y, Point.y.__get__(point), Point.y.__objclass__, type(Point.y).__name__)
attempt(Point.y.__get__, 1)


class Deeper(Point):
    __slots__ = "depth"


class Open(Point):
    pass


class Mixed:
    __slots__ = ["fixed", "__dict__", "__weakref__"]


class Again(Point):
    __slots__ = {"x": "hides the parent's slot"}


deeper, opened, mixed, again = Deeper(), Open(), Mixed(), Again()
deeper.depth = opened.y = opened.extra = mixed.fixed = mixed.free = 3
Point.x.__set__(again, "parent's")
print(deeper.x, deeper.depth, vars(opened), vars(mixed), mixed.__weakref__, again.x, Point.x.__get__(again))
opened.__dict__["x"] = "ignored"
print(opened.x)


class Empty:
    __slots__ = ()


class Other:
    __slots__ = ("other",)


class Tagged(list):
    __slots__ = ("tag",)


tagged = Tagged("ab")
tagged.tag = "t"
print(tagged, tagged.tag)
for bases, namespace in [
    ((Point, Empty), {}),
    ((Point, Other), {}),
    ((), {"__slots__": ["a"], "a": 1}),
    ((), {"__slots__": [1]}),
    ((), {"__slots__": ["not a name"]}),
    ((int,), {"__slots__": ["a"]}),
    ((Open,), {"__slots__": ["__dict__"]}),
]:
    attempt(type, "Made", bases, namespace)


class Twin:
    __slots__ = ("other",)


other = Other()
other.other = "kept"
other.__class__ = Twin
print(type(other).__name__, other.other)
attempt(setattr, other, "__class__", Point)
attempt(setattr, other, "__class__", 1)
