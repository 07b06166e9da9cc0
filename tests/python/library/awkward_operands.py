"""Natives refuse, or take, the same unusual operands as in CPython."""

import _thread
import collections
import datetime
import io
import pickle
import sys
import time


class Unmeasured:
    def __len__(self):
        raise KeyError("asked for its length")

    def __iter__(self):
        return iter(())


class Unsized:
    def __sizeof__(self):
        return None


class Both(bytes):
    def __index__(self):
        return 97


class Shrinking:
    def __index__(self):
        shrunk.clear()
        return 97


shrunk = bytearray(b"abc")
for source in """
"-".join(Unmeasured()), b"-".join(Unmeasured()), [1].__setitem__(slice(None), Unmeasured())
collections.OrderedDict().pop([], None)
Both(b"z") in b"abc", b"abc".find(Both(b"z"))
Shrinking() in shrunk
io.BufferedReader(io.BytesIO()).write("text")
setattr(pickle.Pickler(io.BytesIO()), "bin", 0)
hasattr(_thread.RLock(), "acquire_lock"), _thread.allocate_lock().acquire_lock()
datetime.time().__reduce__(2)
datetime.time().__reduce_ex__()
datetime.date.fromtimestamp(1e18)
datetime.datetime.fromtimestamp(67768036191676799, datetime.UTC)
datetime.datetime.fromtimestamp(67768036191676800, datetime.UTC)
datetime.datetime.fromtimestamp(-67768040609740800, datetime.UTC)
datetime.datetime.fromtimestamp(-67768040609740801, datetime.UTC)
time.asctime(...)
time.strftime("%Y", ...)
sys.getsizeof(Unsized(), ...)
""".strip().splitlines():
    try:
        print(eval(source))
    except Exception as error:
        print(type(error).__name__)
