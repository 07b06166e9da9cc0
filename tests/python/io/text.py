"""TextIOWrapper: line endings, codecs, positions and reconfiguring."""

from _io import BytesIO, TextIOWrapper


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


def wrap(data=b"", encoding="utf-8", chunk=8192, **options):
    text = TextIOWrapper(BytesIO(data), encoding, **options)
    text._CHUNK_SIZE = chunk
    return text


SAMPLE = "a\nbé\r\nc€\rd\U0001f600\r\r\n\nlast\r"
for newline in (None, "", "\n", "\r", "\r\n"):
    lines = list(wrap(SAMPLE.encode(), newline=newline))
    print(lines, [list(wrap(SAMPLE.encode(), chunk=chunk, newline=newline)) == lines for chunk in (1, 2, 3, 5)])
    text = wrap(newline=newline)
    print(text.write("x\ny\r\n"), text.detach().getvalue())

for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-7"):
    for chunk in (1, 4, 100):
        text = wrap(SAMPLE.encode(encoding), encoding, chunk)
        whole = text.read()
        text.seek(0)
        positions = []
        for _ in whole:
            positions.append(text.tell())
            text.read(1)
        print(encoding, all(text.seek(at) == at and text.read() == whole[i:] for i, at in enumerate(positions)))
    text = wrap("start".encode(encoding), encoding)
    text.seek(0, 2)
    text.write(" end")
    text.seek(0)
    print(text.read(), text.newlines)

text = wrap(b"one\ntwo\r\nthree\n")
print(text.readline(2), text.tell(), repr(text.readline()), text.tell(), repr(next(text)), text.newlines)
show(text.tell)
print(text.readlines(), text.tell(), text.seek(4), text.truncate(), text.buffer.getvalue())
for arguments in ((-1,), (1, 1), (1, 2), (0, 3)):
    show(text.seek, *arguments)
show(text.write, b"bytes")
print(text, text.encoding, text.errors, text.readable(), text.writable(), text.seekable(), text.isatty())

text = wrap()
text.write("held\n")
print(text.buffer.getvalue(), text.line_buffering, text.write_through)
text.reconfigure(encoding="latin-1", newline="\r\n", line_buffering=True)
text.write("é\n")
print(text.buffer.getvalue())
show(text.write, "€")
text.reconfigure(errors="replace", write_through=True)
text.writelines(["€", "!"])
print(text.buffer.getvalue(), text.seek(0), text.read(1))
show(text.reconfigure, encoding="ascii")
text.close()
show(text.read)
show(text.write, "late")

show(wrap(b"ok\xff").read)
show(wrap(b"cut\xe2\x82").readline)
show(wrap(b"cut\xe2\x82", errors="replace").readline)
show(wrap(b"\xe9", "ascii", errors="surrogateescape").read)
show(wrap, newline="x")
show(wrap, encoding="no such codec")
show(wrap, encoding="hex")
show(wrap, chunk=0)
show(TextIOWrapper.__new__(TextIOWrapper).read)


class Shouting(TextIOWrapper):
    def readline(self):
        return super().readline().upper()

    def write(self, text):
        return super().write(text.upper())


text = Shouting(BytesIO(), "utf-8")
print("quiet", 1, file=text)
text.buffer.write(b"first\n")
print(text.seek(0), list(text))
