"""The buffered streams, over raw streams that are slow, full or wrong."""

import _io


def show(action, *args):
    try:
        print(repr(action(*args)))
    except Exception as error:
        print(type(error).__name__, error)


class Source(_io._RawIOBase):
    def __init__(self, *pieces):
        self.pieces = list(pieces)

    def readable(self):
        return True

    def readinto(self, target):
        if not self.pieces:
            return 0
        piece = self.pieces.pop(0)
        if not isinstance(piece, bytes):
            return piece
        if len(piece) > len(target):
            self.pieces.insert(0, piece[len(target) :])
            piece = piece[: len(target)]
        target[: len(piece)] = piece
        return len(piece)


class Sink(_io._RawIOBase):
    def __init__(self, room):
        self.room, self.data = room, b""

    def writable(self):
        return True

    def write(self, data):
        count = min(len(data), self.room, 5)
        self.room -= count
        self.data += bytes(data[:count])
        return count or None


print(Source(b"ab", b"c\nd").readlines(), Source(b"ab", None).readall(), Source(None).read(), Source(b"abc").read(2))
reader = _io.BufferedReader(Source(b"ab", b"c\nlonger than the buffer\nd", None, None, b"efgh", b"ij"), 8)
print(reader.peek(), reader.read(1), reader.read1(), reader.readline(), next(reader), reader.read(5), reader.read(1))
target = bytearray(3)
print(reader.readinto1(target), target, reader.readinto(target), target, reader.read(), reader.read(1))
print(reader, reader.readable(), reader.writable(), reader.seekable(), reader.isatty(), reader.flush())
for action, arguments in ((reader.read, [-2]), (reader.seek, [0]), (reader.write, [b""]), (reader.truncate, [])):
    show(action, *arguments)
show(reader.fileno)
show(reader.__getstate__)
print(type(reader.detach()).__name__, reader.raw)
show(reader.read)
show(_io.BufferedReader(Source(99), 8).read, 1)
show(_io.BufferedReader, Source(), 0)
show(_io.BufferedReader, Sink(0))
show(_io.BufferedReader.__new__(_io.BufferedReader).read)

sink = Sink(12)
writer = _io.BufferedWriter(sink, 8)
print(writer.write(b"abc"), sink.data, writer.write(b"defghijk"), sink.data)
try:
    writer.write(b"0123456789ABCDEFGHIJ")
except BlockingIOError as error:
    print(error.characters_written, sink.data)
try:
    writer.flush()
except BlockingIOError as error:
    print(error.strerror)
sink.room = 99
writer.close()
print(sink.data, sink.closed, writer.closed)
show(writer.write, b"late")


class Meddler(Sink):
    def write(self, data):
        show(writer.write, b"again")
        return len(data)


writer = _io.BufferedWriter(Meddler(0))
writer.write(b"x")
writer.close()

# A random mixture of operations must do what it does without a buffer.
seed = 7
for size in (1, 4, 16, 100):
    plain, raw = _io.BytesIO(b"line\n" * 20), _io.BytesIO(b"line\n" * 20)
    mixed = _io.BufferedRandom(raw, size)
    differences = 0
    for step in range(400):
        seed = (seed * 1103515245 + 12345) % 2**31
        count = (seed >> 8) % 23
        name, *arguments = [
            ("read", count),
            ("readline",),
            ("write", b"%d\n" % step * (count % 5)),
            ("seek", count * 4),
            ("seek", count % 3, 1),
            ("tell",),
            ("flush",),
        ][(seed >> 16) % 7]
        differences += getattr(plain, name)(*arguments) != getattr(mixed, name)(*arguments)
    print(size, differences, mixed.truncate(50), raw.getvalue() == plain.getvalue()[:50])

sink = Sink(99)
with _io.BufferedRWPair(Source(b"question"), sink) as pair:
    print(pair.peek(), pair.read(1), pair.read1(1), pair.readinto(target), pair.readinto1(target), target)
    print(pair.write(b"answer"), pair.flush(), pair.readable(), pair.writable(), pair.isatty(), pair.closed)
print(sink.data, pair.closed, _io.UnsupportedOperation.__mro__)
