import _struct as struct


def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


for order in ("", "@", "=", "<", ">", "!"):
    layout = order + "bH x i?l Q2c3s4p efd FD"
    values = (-2, 515, -70000, "yes", 9, 2**64 - 1, b"a", b"b", b"long", b"p", 0.1, 0.1, 0.1, 1.5j, 2 - 1j)
    packed = struct.pack(layout, *values)
    print(struct.calcsize(layout), packed.hex(), struct.unpack(layout, packed))
print(struct.pack("nNP", -1, 1, 2).hex(), struct.calcsize("b0q"), struct.calcsize(b"3h"), struct.unpack("0s0p", b""))
for number in (65504, 65519.9, 65520, 6e-8, 2e-8, -0.0, float("inf"), float("nan")):
    show(struct.pack, ">e", number)
for layout, value in [
    ("b", 128),
    ("B", -1),
    (">q", 2**63),
    ("Q", 2**64),
    ("i", 1.0),
    ("c", b""),
    ("s", "a"),
    ("f", 1e39),
    ("d", "1"),
]:
    show(struct.pack, layout, value)
for layout in ("3", "z", ">n", "i\0", "9" * 30 + "b", 1):
    show(struct.calcsize, layout)
show(struct.pack, "ii", 1)
show(struct.unpack, "i", b"abc")

pair = struct.Struct(">Hb")
memory = bytearray(b"......")
pair.pack_into(memory, -4, 0x4142, 0x43)
struct.pack_into("x", memory, 0)
print(pair, pair.format, pair.size, memory, pair.unpack(pair.pack(1, -1)), pair.unpack_from(memory, offset=2))
for offset in (-7, -2, 4):
    show(struct.unpack_from, ">Hb", memory, offset)
    show(pair.pack_into, memory, offset, 1, 1)
show(pair.pack_into, b"abc", 0, 1, 1)
iterator = pair.iter_unpack(memory)
print(iterator.__length_hint__(), next(iterator), iterator.__length_hint__())
show(memory.clear)
print(list(iterator), memory.clear(), list(struct.iter_unpack("B", memoryview(b"ab"))))
show(pair.iter_unpack, b"ab")
show(struct.Struct.__new__(struct.Struct).pack)


class Meddler:
    def __index__(self):
        struct._clearcache()
        return 7


print(struct.pack("<hh", Meddler(), Meddler()), struct.error, issubclass(struct.error, Exception))
print(struct.pack("<F", complex(1e39, -1e39)), struct.pack("F", 1e39))
for large in 1e39, 10**39:
    try:
        struct.pack(">F", large)
    except (OverflowError, struct.error) as error:
        print(repr(error))
