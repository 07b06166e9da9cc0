def show(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except Exception as error:
        print(type(error).__name__, error)


for text in ["12", " -0_1\n", "+", "", "1__0", "_1", "1_", "- 1", "1.0", "١٢\u2003", "1\0", b"12", bytearray(b"1x")]:
    show(int, text)
for text in ["0x_fF", "0b12", "010", "0_0", "0o17", "0x", "-0B1_1", "9" * 25]:
    show(int, text, 0)
show(int, "zz", base=36)
show(int, "0b1", 16)
show(int, memoryview(b" 42 "))
show(int, "1", 37)
show(int, 1, 10)
show(int, base=2)
show(int, [])
show(int, -1e22)
show(int, float("nan"))
show(int, float("inf"))


class Index:
    def __index__(self):
        return 255


class Wrong:
    def __int__(self):
        return "1"


class Number(int):
    pass


print(int(), int(Index()), float(Index()), bin(Index()), oct(-8), hex(Index()), int(True))
show(int, Wrong())
show(hex, 1.0)
for value in (Number(), Number(-7), Number(2**100), True):
    parts = [value.real, value.imag, value.numerator, value.denominator, value.conjugate(), +value, value + 0]
    parts += [value.__trunc__(), value.__floor__(), value.__ceil__(), value.__index__(), round(value), abs(value)]
    print(parts, {type(part) for part in parts}, value.as_integer_ratio(), value.is_integer(), value.__getnewargs__())
big = Number(2**100)
big.note = "kept"
print(big, big.note, hash(big) == hash(2**100), big.__sizeof__() > (1).__sizeof__())
print(True & False, True | False, True ^ True, True & 3, True + True, -True, bool(), bool([0]), bool(2**70))

show((258).to_bytes, 3, "little")
show((-128).to_bytes, signed=True)
show((128).to_bytes, signed=True)
show((-1).to_bytes, 1)
show((0).to_bytes, 0)
show((1).to_bytes, -1)
show((1).to_bytes, 1, "middle")
show(int.from_bytes, b"\xff\x00", signed=True)
show(int.from_bytes, [1, 2], byteorder="little")
show(int.from_bytes, 3)
show(bool.from_bytes, b"\x02")
print(type(Number.from_bytes(b"a")).__name__)

for specification in ["d", "+08d", "010,", "#012_x", "#X", " #o", "*^9b", "=+9", "n", ".2f", "e", ".0%", "<5"]:
    print([format(value, specification) for value in (0, -1234, True, 2**70)])
for specification in ["5c", "+c", "#c", ".2d", "zd", "s", ",x"]:
    show(format, 955, specification)
show(format, -1, "c")
print([(number.__sizeof__() - int.__basicsize__) // int.__itemsize__ for number in (0, -1, 2**40)])
