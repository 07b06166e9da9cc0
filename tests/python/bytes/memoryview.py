import operator


def show(action, *args, **kwargs):
    try:
        print(ascii(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, ascii(str(error)))


NAMES = "obj nbytes readonly itemsize format ndim shape strides suboffsets c_contiguous f_contiguous contiguous"
data = bytearray(range(24))
view = memoryview(data)
grid = view.cast("h", (3, 4))
scalar = view[:4].cast("i", ())
for each in view[3:9], view[::-5], view.toreadonly()[:0], view.cast("@q"), grid, grid[::2], scalar:
    print([getattr(each, name) for name in NAMES.split()[1:]], each.obj is data)
    print(each.tolist(), each.hex(), each.tobytes("F"), each == each.tobytes(), bytes(each))
    for key in 0, -1, 50, (1, 2), (1, 2, 3), (), "a", (slice(1), slice(1)):
        show(operator.getitem, each, key)
    show(len, each)
    show(list, each)
    show(each.index, 3)
    show(each.count, 3)
    show(b"".join, [each])

for code in "cbB?hHiIlLqQnNPefd":
    item = memoryview(bytearray(8)).cast(code)
    results = []
    for value in 1, -1, 255, 2**31, 2**63, 2**64, 0.1, b"a", None:
        try:
            item[0] = value
            results.append(item[0])
        except (TypeError, ValueError) as error:
            results.append(type(error).__name__[0])
    print(code, results)

for args in ("x",), ("i", (5,)), ("B", 3), ("B", (0,)), ("B", ("a",)), ("B", (1,) * 65):
    show(view.cast, *args)
show(view[::2].cast, "B")
show(view.cast("h").cast, "i")
show(view[:3].cast, "h")
view[:6:2] = view[1:4]
view[8:12] = b"abcd"
grid[2, 3] = -2
print(data)
show(operator.setitem, view, slice(2), b"a")
show(operator.setitem, memoryview(b"a"), 0, 1)
show(operator.delitem, view, 0)
show(hash, view)
show(memoryview, "text")
show(memoryview._from_flags, b"a", 1)
print(hash(memoryview(b"abc")[::2]) == hash(b"ac"), memoryview(b"\1\0").cast("h") == b"\1", memoryview[int])

with memoryview(b"abc") as closed:
    pass
closed.release()
for action in len, bytes, memoryview, hash, operator.attrgetter("shape"):
    show(action, closed)
print(closed == closed, closed == b"abc", repr(closed)[:19])


class Exporter:
    def __init__(self):
        self.data = bytearray(b"held")

    def __buffer__(self, flags):
        print("export", flags)
        return memoryview(self.data)

    def __release_buffer__(self, view):
        print("release", view.tobytes())
        view.release()


exporter = Exporter()
with memoryview(exporter) as outer:
    part = outer[1:]
show(exporter.data.clear)
part.release()
joined = b"+" + exporter
print(joined)
show(exporter.data.clear)


class Wrong:
    def __buffer__(self, flags):
        return b"abc"


class Watched(bytearray):
    def __release_buffer__(self, view):
        print("watched", view.tobytes())


show(memoryview, Wrong())
watched = Watched(b"ab")
memoryview(watched).release()
watched.clear()
native = data.__buffer__(0)
show(bytearray().__release_buffer__, native)
show(bytearray.__release_buffer__, data, b"")
show(data.__release_buffer__, native)
