"""Packs nested records into a compact binary form and reads them back, with a table of writers."""

import struct
from collections.abc import Callable


class Writer:
    def __init__(self) -> None:
        self.output = bytearray()
        self.names: dict[str, int] = {}

    def number(self, value: int) -> None:
        while value >= 0x80:
            self.output.append(value & 0x7F | 0x80)
            value >>= 7
        self.output.append(value)

    def write(self, value: object) -> None:
        tag, method = WRITERS[type(value)]
        self.output.append(tag)
        method(self, value)

    def integer(self, value: int) -> None:
        self.number(value << 1 if value >= 0 else ~value << 1 | 1)

    def real(self, value: float) -> None:
        self.output += struct.pack("<d", value)

    def text(self, value: str) -> None:
        if value in self.names:
            return self.number(self.names[value] << 1)
        self.names[value] = len(self.names)
        data = value.encode()
        self.number(len(data) << 1 | 1)
        self.output.extend(data)

    def sequence(self, value: list) -> None:
        self.number(len(value))
        for item in value:
            self.write(item)

    def mapping(self, value: dict) -> None:
        self.number(len(value))
        for key, item in value.items():
            self.text(key)
            self.write(item)


WRITERS: dict[type, tuple[int, Callable]] = {
    int: (0, Writer.integer),
    float: (1, Writer.real),
    str: (2, Writer.text),
    list: (3, Writer.sequence),
    dict: (4, Writer.mapping),
    type(None): (5, lambda writer, value: None),
}


class Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position = 0
        self.names: list[str] = []

    def take(self, size: int) -> bytes:
        self.position += size
        return self.data[self.position - size : self.position]

    def number(self) -> int:
        value = shift = 0
        while True:
            byte = self.data[self.position]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                return value
            shift += 7

    def text(self) -> str:
        size, is_new = divmod(self.number(), 2)
        if is_new:
            self.names.append(self.take(size).decode())
        return self.names[-1 if is_new else size]

    def read(self) -> object:
        match self.number():
            case 0:
                value = self.number()
                return ~(value >> 1) if value & 1 else value >> 1
            case 1:
                return struct.unpack("<d", self.take(8))[0]
            case 2:
                return self.text()
            case 3:
                return [self.read() for _ in range(self.number())]
            case 4:
                return {self.text(): self.read() for _ in range(self.number())}
        return None


def main() -> str:
    size = intact = 0
    for batch in range(110):
        readings = [
            {"sensor": f"unit {each % 9}", "at": batch * 86400 + each, "values": [each - 40, each / 8, None], "ok": 1}
            for each in range(120)
        ]
        writer = Writer()
        writer.write({"batch": batch, "readings": readings})
        size += len(writer.output)
        intact += Reader(bytes(writer.output)).read() == {"batch": batch, "readings": readings}
    return f"{size} bytes, {intact} intact"
