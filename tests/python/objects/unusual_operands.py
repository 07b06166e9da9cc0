import enum
import struct


class Mark(enum.StrEnum):
    COLON = ":"


print("a:b".partition(Mark.COLON), "a:b".rpartition(Mark.COLON), "ab".partition(Mark.COLON))
print(b"a:b".partition(bytearray(b":")), b"ab".rpartition(bytearray(b":")), bytearray(b"a:b").partition(b":"))

print(b"x".__rmod__(bytearray(b"%s")), bytearray(b"x").__rmod__(b"%s"), b"x".__rmod__(b"<%s>"))
print(b"%s" % bytearray(b"x"), bytearray(b"%s") % b"x")

unfinished = staticmethod.__new__(staticmethod)
print(unfinished.__get__(1), classmethod.__new__(classmethod).__get__(1).__func__)
try:
    unfinished()
except TypeError as error:
    print(error)

signalling = bytes.fromhex("0000817f" * 2)
print(struct.pack("<F", *struct.unpack("<F", signalling)).hex())
