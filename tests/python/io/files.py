"""open() and FileIO on real files, and what becomes of those left open."""

import io
import os
import tempfile
import warnings


def show(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


def contents():
    with io.open_code("a file") as file:
        return file.read()


home, folder = os.getcwd(), tempfile.mkdtemp()
os.chdir(folder)
for mode in ("x", "w", "a", "r", "r+", "wb", "ab+", "rb"):
    with open(b"a file", mode, encoding=None if "b" in mode else "utf-8") as file:
        print(file, file.mode, file.readable(), file.writable(), file.seekable(), file.isatty(), file.tell())
        if file.writable():
            file.write(b"bytes\n" if "b" in mode else "téxt\n")
    print(file.closed, contents())

with io.FileIO("a file", "r+") as raw:
    target = bytearray(3)
    print(raw, raw.closefd, raw.read(2), raw.readinto(target), target, raw.readall(), raw.read(10**7))
    print(raw.seek(-2, 2), raw.write(b"!"), raw.truncate(), raw.tell(), contents())
    with open(raw.fileno(), "rb", closefd=False) as second:
        print(second.seek(0), second.readline(), second.name == raw.fileno())
    show(raw.seek, -1)
    show(raw.write, "text")
print(raw)
show(raw.read)

with open("a file", "w", opener=lambda path, flags: os.open(path, flags)) as file:
    file.writelines(f"line {number}\n" for number in range(30000))
with open("a file") as file:
    print(sum(map(len, file)), file.seek(0), len(file.read(200000)), len(file.read()))
    show(file.write, "x")

for mode in ("x", "rw", "rr", "rbt", "", "z"):
    show(open, "a file", mode)
show(open, "missing")
show(open, ".")
show(open, "nul\0")
show(open, -1)
show(open, 9999)
show(open, None)
show(open, "a file", "rb", encoding="utf-8")
show(open, "a file", buffering=0)
show(open, "a file", closefd=False)
show(open, "a file", opener=lambda path, flags: -2)
show(io.FileIO, "a file", "rt")
print(io.text_encoding("ascii"), io.DEFAULT_BUFFER_SIZE)

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    open("a file", "w", encoding="utf-8").write("dropped")
    print(contents(), [str(each.message) for each in caught])

os.remove("a file")
os.chdir(home)
os.rmdir(folder)
