import collections
import copyreg
import io
import pickle
import random


def digest(data):
    return len(data), int.from_bytes(data) % (2**61 - 1)


def attempt(action, *args, **named):
    try:
        print(ascii(action(*args, **named)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "__notes__", ""))


class Point:
    def __init__(self, x):
        self.x = x

    def __repr__(self):
        return f"Point({self.x})"

    class Inner:
        __slots__ = ("a",)

        def __getstate__(self):
            return None, {"a": 1}

        def __repr__(self):
            return "Inner"


class Keyed:
    def __new__(cls, *, key):
        self = super().__new__(cls)
        self.key = key
        return self

    def __getnewargs_ex__(self):
        return (), {"key": self.key}


class Stack(list):
    pass


loop = ([],)
loop[0].append(loop)
numbers = [0, 255, 256, 65536, -1, 2**31, -(2**31), -(2**39), 2**63, -(2**2047), 1.5, float("inf"), True, None]
texts = ["", "a\\b\n", "é€😀\ud800", b"", b"\xff\0", bytearray(b"xy"), (), (1,), (1, 2, 3, 4), {1, 2}, frozenset([3])]
objects = [Point(1), Point.Inner(), Stack([1, 2]), collections.OrderedDict(a=1), Keyed, loop, {1: 2}, range(3), 2j]
large = [list(range(2001)), dict.fromkeys(range(1000)), set(range(2000)), Stack(range(1001)), "x" * 70000]
large.append([str(number) * 30 for number in range(1500)])
for protocol in range(6):
    for value in numbers, texts, objects, large:
        data = pickle.dumps(value, protocol)
        file = io.BytesIO()
        pickle.dump(value, file, protocol)
        assert file.getvalue() == data
        for source in io.BytesIO(data + b"rest"), io.BufferedReader(io.BytesIO(data + b"rest"), 50):
            assert repr(pickle.load(source)) == repr(value) and source.read() == b"rest"
        print(protocol, digest(data), repr(pickle.loads(data)) == repr(value))
    print(pickle.loads(pickle.dumps([Keyed(key=4), type(None), ...], protocol))[0].key)

attempt(pickle.dumps, 1, 6)
attempt(pickle.dumps, {"a": [1, (2, Point(iter(x for x in ())))]})
attempt(pickle.Pickler, 1)
attempt(pickle.Unpickler, 1)
for data in b"", b"\xff", b"h\1", b"0", b"(.", b"e", b"K", b"P1\n", b"\x97", b"\x80\x09", b"NN\x93", b"}(Nu", b"Sa\n":
    attempt(pickle.loads, data)
attempt(pickle.loads, b"(S'a\\n'\np9\nU\1\xe9g9\nI01\nL5L\nF2.5\nc__builtin__\nxrange\nt.", encoding="latin1")
attempt(pickle.loads, b"(I3\ni__main__\nPoint\n(c__main__\nPoint\nK\4o\x86.")


class Outside(pickle.Pickler):
    dispatch_table = {complex: lambda number: (str, (number.imag,))}

    def persistent_id(self, value):
        return "seven" if value == 7 else None

    def reducer_override(self, value):
        return (int, (value.x,)) if isinstance(value, Point) else NotImplemented


class Inside(pickle.Unpickler):
    def persistent_load(self, name):
        return name.upper()


for protocol in 0, 5:
    file = io.BytesIO()
    pickler = Outside(file, protocol)
    shared = [7, Point(8), 9j]
    pickler.dump(shared)
    pickler.dump(shared)
    unpickler = Inside(io.BytesIO(file.getvalue()))
    first = unpickler.load()
    print(first, first is unpickler.load(), len(pickler.memo.copy()), len(unpickler.memo.copy()))

copyreg.add_extension("__main__", "Point", 300)
print(pickle.dumps(Point, 2), pickle.loads(pickle.dumps(Point, 2)))

buffers = []
memory = bytearray(b"abc")
data = pickle.dumps([pickle.PickleBuffer(memory), pickle.PickleBuffer(b"d")], 5, buffer_callback=buffers.append)
print(data, [bytes(part) for part in pickle.loads(data, buffers=buffers)], buffers[0].raw().obj is memory)
buffers[0].release()
attempt(buffers[0].raw)
print(pickle.loads(pickle.dumps(pickle.PickleBuffer(memory))))

for wrap in lambda inner: [inner], lambda inner: {1: inner}, lambda inner: Stack([inner]), Point:
    deep = None
    for _ in range(100000):
        deep = wrap(deep)
    for protocol in 0, 5:
        try:
            pickle.dumps(deep, protocol)
        except RecursionError:
            print("too deep")


class Sealed(pickle.Unpickler):
    def find_class(self, module, name):
        raise LookupError(name)


# Claims that the data does not back, and damaged pickles, fail cleanly.
for data in b"B\xff\xff\xff\x7fabc", b"X\xff\xff\xff\x7fabc", b"\x8b\xff\xff\xff\x7fabc", b"\x95\0\0\0\x70\0\0\0\0N.":
    attempt(pickle.loads, data)
generator = random.Random(3)
outcomes = collections.Counter()
for _ in range(1500):
    damaged = bytearray(pickle.dumps([1, "two", (3.0, loop), {4: {5}}, b"six"], 4))
    for _ in range(2):
        damaged[generator.randrange(11, len(damaged))] = generator.choice(b"()012NKabehlstu]}\x85\x86\x8f\x90\x91\x94")
    try:
        Sealed(io.BytesIO(damaged[11:])).load()
        outcomes["loaded"] += 1
    except Exception:
        outcomes["refused"] += 1
print(sorted(outcomes.items()))
