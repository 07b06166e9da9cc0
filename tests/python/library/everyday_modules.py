import abc
import collections
import collections.abc
import contextlib
import enum
import functools
import heapq
import io
import operator


def fails(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__, error)


Job = collections.namedtuple("Job", "priority name cost", defaults=[1])
jobs = [Job(3, "sweep"), Job(1, "cook", 5), Job(2, "shop", 4), Job(1, "wake")]
print(jobs[0]._replace(cost=9), jobs[1]._asdict())
letters = collections.Counter("abracadabra")
print(letters.most_common(2), letters - collections.Counter("aab"), letters.total())
settings = collections.ChainMap({"depth": 1}, {"depth": 2, "width": 3}).new_child({"width": 4})
print(dict(settings), settings.parents["width"])
recent = collections.OrderedDict.fromkeys("abc", 0)
recent.move_to_end("a")
print(recent, collections.deque(range(9), maxlen=3), collections.UserString("ab").upper() * 2)


class Squares(collections.abc.Sequence):
    def __len__(self):
        return 5

    def __getitem__(self, index):
        return range(5)[index] ** 2


print(list(reversed(Squares())), 9 in Squares(), Squares().index(16))


class Colour(enum.Enum):
    RED = enum.auto()
    GREEN = enum.auto()
    CRIMSON = RED


class Access(enum.IntFlag):
    READ = 4
    WRITE = 2


print(list(Colour), Colour["CRIMSON"], Colour(2), repr(Access.READ | Access.WRITE), list(Access(6)), ~Access.READ)
print(enum.StrEnum("Side", "LEFT RIGHT").LEFT.upper())
fails(lambda: Colour(7))
fails(lambda: setattr(Colour, "RED", 5))


@functools.total_ordering
class Shape(abc.ABC):
    @property
    @abc.abstractmethod
    def area(self): ...

    def __lt__(self, other):
        return self.area < other.area


class Square(Shape):
    def __init__(self, side):
        self.side = side

    @functools.cached_property
    def area(self):
        print("measuring", self.side)
        return self.side**2


fails(Shape)
small, large = Square(2), Square(3)
print(small >= large, small <= large, vars(small))
Shape.register(complex)
print(isinstance(1j, Shape), issubclass(float, Shape))


@functools.singledispatch
def describe(value):
    return "something"


@describe.register
def _(value: Shape | collections.abc.Mapping):
    return "structured"


@functools.lru_cache(maxsize=8)
def routes(across, down):
    return routes(across - 1, down) + routes(across, down - 1) if across and down else 1


print([describe(value) for value in (1, small, 1j, settings)], routes(6, 6), routes.cache_info(), routes.__name__)
print(functools.reduce(operator.mul, range(1, 25)), functools.partial(pow, functools.Placeholder, 2)(9))


@contextlib.contextmanager
def stage(name):
    print("enter", name)
    try:
        yield name
    except KeyError as error:
        print(name, "handled", error)
    finally:
        print("leave", name)


with contextlib.ExitStack() as stack:
    names = [stack.enter_context(stage(name)) for name in ("outer", "inner")]
    stack.callback(print, "callback", names)
    {}["missing"]
with contextlib.redirect_stdout(io.StringIO()) as captured, contextlib.suppress(ZeroDivisionError):
    print("hidden")
    1 / 0
print(repr(captured.getvalue()))

print(heapq.nlargest(2, jobs, key=operator.attrgetter("cost")), list(heapq.merge([1, 4, 7], [2, 3, 9])))
heapq.heapify(jobs)
heapq.heappush(jobs, Job(0, "dream"))
print([heapq.heappop(jobs).name for _ in range(len(jobs))])
fails(lambda: heapq.heappop(jobs))
print(operator.itemgetter(2, 0)("abc"), operator.methodcaller("split", "-", maxsplit=1)("a-b-c"))
