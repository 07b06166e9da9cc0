"""StringIO, BytesIO and the newline decoder."""

from _io import BytesIO, IncrementalNewlineDecoder, StringIO


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


for newline in (None, "", "\n", "\r", "\r\n"):
    text = StringIO("a\nb\r\nc\rd" + "wide \u20ac line " * 3 + "\n", newline=newline)
    print(repr(newline), list(text), repr(text.newlines), text.write("x\r\ny\n"), repr(text.getvalue()))

original = "shared text"
text = StringIO(original)
print(text.write("\U0001f600"), text.getvalue(), original)
text.seek(0)
text.write("S")
print(text.getvalue() == "Shared text", text.getvalue().isascii(), text.read(3), text.readline(2), text.tell())
print(text.seek(14), repr(text.read()), text.write("!"), repr(text.getvalue()))
print(text.truncate(4), text.tell(), text.getvalue(), text.seek(0, 2), text.line_buffering, text.encoding, text.errors)
print(text.readable(), text.writable(), text.seekable(), text.isatty(), text.closed)
text.label = "mine"
copy = StringIO.__new__(StringIO)
show(copy.read)
copy.__setstate__(text.__getstate__())
print(copy.__getstate__())
for arguments in ((-1,), (1, 1), (0, 3)):
    show(text.seek, *arguments)
show(text.write, b"bytes")
show(text.truncate, -1)
show(text.read, "1")
show(text.fileno)
show(text.detach)
show(text.__setstate__, ("", "\n", -1, None))
show(StringIO, 5)
show(StringIO, newline="x")
with text:
    pass
show(text.getvalue)

text = StringIO()
for number in range(2000):
    print(number, "é" * (number == 1500), file=text)
print(len(text.getvalue()), text.seek(0), text.readlines(7), sum(1 for _ in text))

original = b"one\ntwo\nthree"
data = BytesIO(original)
print(data.readline(), data.readline(2), data.read1(3), data.readlines(), data.read(), data.tell())
print(data.seek(-5, 2), data.write(b"3"), data.getvalue(), original)
print(data.seek(16), data.write(bytearray(b"!")), data.getvalue(), data.seek(-99, 1), list(data))
target = bytearray(5)
print(data.seek(0), data.readinto(target), target, data.readinto1(target), target, data.truncate(), data.getvalue())
view = data.getbuffer()
view[0] = 79
for action, arguments in ((data.write, [b"x"]), (data.truncate, []), (data.close, [])):
    show(action, *arguments)
view.release()
data.writelines([b"a", memoryview(b"b")])
print(data.__getstate__(), data.flush(), data.isatty(), data.readable(), data.writable(), data.seekable())
data.__setstate__((b"new", 1, {"label": 1}))
print(data.read(), data.label, data.__sizeof__() > 0)
show(data.write, "text")
show(data.readinto, b"fixed")
show(data.seek, -1)
show(data.__setstate__, ())
data.close()
show(data.read)
show(next, data)

for translate in (False, True):
    decoder = IncrementalNewlineDecoder(None, translate)
    print([decoder.decode(piece) for piece in ("a\r", "", "\nb\r", "c\n", "\r")], decoder.getstate(), decoder.newlines)
    print(repr(decoder.decode("", final=True)), decoder.setstate((b"", 1)), repr(decoder.decode("\n")))
    print(decoder.reset(), decoder.newlines)
show(decoder.decode, b"bytes")
show(IncrementalNewlineDecoder.__new__(IncrementalNewlineDecoder).reset)
