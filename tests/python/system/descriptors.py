import io
import os
import pickle
import select
import shutil
import stat
import tempfile
import uuid
import warnings


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


reader, writer = os.pipe()
print(stat.S_ISFIFO(os.fstat(reader).st_mode), os.get_blocking(reader), select.select([reader], [], [], 0)[0])
os.set_blocking(reader, False)
os.set_blocking(writer, False)
attempt(os.read, reader, 1)
print(os.write(writer, b"abc"), select.select([reader], [writer], [], 0) == ([reader], [writer], []))
print(os.read(reader, 2), os.read(reader, 9), os.write(writer, bytes(100_000)), select.select([], [writer], [], 0)[1])
attempt(os.write, writer, b"x")
attempt(os.lseek, reader, 0, 0)
attempt(os.readinto, reader, b"fixed")
os.close(writer)
print(len(os.read(reader, 100_000)), os.read(reader, 1), select.select([reader], [], [], 0)[0] == [reader])
os.close(reader)
reader, writer = os.pipe()
os.close(reader)
attempt(os.write, writer, b"x")
os.close(writer)

with tempfile.TemporaryDirectory() as root:
    os.makedirs(f"{root}/before/inner")
    held = os.open(f"{root}/before", os.O_RDONLY)
    os.close(os.open("inner/file", os.O_CREAT | os.O_WRONLY, dir_fd=held))
    if shutil.rmtree.avoids_symlink_attacks:
        os.rename(f"{root}/before", f"{root}/after")
        assert [entry[:3] for entry in os.fwalk(dir_fd=held)] == [(".", ["inner"], []), ("./inner", [], ["file"])]
    for nanoseconds in 4_005_006_000, 1_700_000_000_123_457_000, -1_500_001_000:
        os.utime("inner/file", ns=(0, nanoseconds), dir_fd=held)
        print(os.stat("inner/file", dir_fd=held).st_mtime_ns)
    os.utime(root, ns=(0, 1_700_000_000_123_456_700))
    print(os.stat(root).st_mtime_ns >= 1_700_000_000_123_456_700)
    os.close(held)
    usage = shutil.disk_usage(root)
    print(usage.total >= usage.used > 0, len(os.statvfs(root)), len(os.times()), len(uuid.uuid1().bytes))
    with warnings.catch_warnings(record=True, action="always") as caught:
        list(os.scandir(root))
        next(os.scandir(root))
    print([warning.category.__name__ for warning in caught])
    for mode, buffering in ("wb", 0), ("rb", -1), ("r", -1):
        with open(f"{root}/closed", mode, buffering) as file:
            pass
        attempt(iter, file)
    with io.FileIO(f"{root}/closed") as file:
        pass
    attempt(file.flush)

duplex = io.TextIOWrapper(io.BufferedRWPair(io.BytesIO(b"one\ntwo\n"), sent := io.BytesIO()))
print(repr(duplex.readline()), duplex.write("reply"), repr(duplex.readline()), duplex.flush(), sent.getvalue())


class Tagged(io.BufferedReader):
    def __getstate__(self):
        return self.raw.getvalue()

    def __setstate__(self, state):
        self.__init__(io.BytesIO(state))


print([pickle.loads(pickle.dumps(Tagged(io.BytesIO(b"kept")), protocol)).read() for protocol in (0, 2)])
attempt(pickle.dumps, io.BufferedReader(io.BytesIO()), 0)
print(uuid.uuid1().version, uuid.uuid1().variant, uuid.uuid1().time < uuid.uuid1().time)
