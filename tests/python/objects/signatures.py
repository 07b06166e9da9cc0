import atexit
import bisect
import csv
import doctest
import functools
import inspect
import io
import operator
import os
import types
import typing

natives = [sorted, print, input, map, list, tuple, set, frozenset, complex, object, type(None), __import__]
natives += [str.center, bytes.ljust, bytes.translate, "".rjust, memoryview.tobytes, type.__prepare__, divmod]
natives += [os.stat, os.rename, bisect.insort, csv.reader, io.StringIO, io.BytesIO, functools.partial]
natives += [operator.itemgetter, operator.attrgetter, operator.methodcaller, types.SimpleNamespace, types.CodeType]
natives += [list.__class_getitem__, atexit.register, typing._idfunc, frozenset().__contains__, dict, int, max, type]
for native in natives:
    try:
        print(native.__name__, inspect.signature(native))
    except ValueError:
        print(native.__name__, "has none")

for docstring in ("Stated(a, b=1)\n--\n\nText.", "Other(a)\n--\n\n", "Stated(a)\n\nb)\n--\n\n", "Stated(", None):
    print(type("Stated", (), {"__doc__": docstring}).__text_signature__)

for documented in (bin, oct, hex, zip, int, int.bit_count, float.hex, float.fromhex, bytes.hex):
    example = doctest.DocTestParser().get_doctest(documented.__doc__, {}, "example", None, 0)
    print(len(example.examples) > 0, doctest.DocTestRunner().run(example).failed)

for written_in_python in (typing.TypeVar.has_default, type(t"").__iter__, os.getcwdb):
    print(inspect.signature(written_in_python).return_annotation is inspect.Signature.empty)


def reader(path):
    return len(path.parts), os.sep.join(path), missing  # noqa: F821


found = inspect.getclosurevars(reader)
print(list(found.globals), list(found.builtins), sorted(found.unbound))
