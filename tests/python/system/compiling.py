import warnings


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except SyntaxError as error:
        print(
            type(error).__name__,
            error.msg,
            error.filename,
            error.lineno,
            error.offset,
            repr(error.text),
            error.end_offset,
        )
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


def value_of(source):
    namespace = {}
    exec(compile(source, "<test>", "exec"), namespace)
    return namespace["x"]


for source in (
    b"\xef\xbb\xbfx = '\xc3\xa9'\r\n",
    b"# coding: latin-1\nx = '\xe9'",
    b"#!/bin/sh\r\n# -*- coding: cp1252 -*-\r\nx = '\x80'\r\n",
    b"x = 1\n# coding: latin-1\nx = '\xc3\xa9'",
    b"\xef\xbb\xbf# coding: UTF_8\nx = 2",
    "# coding: latin-1\nx = 'é'",
    bytearray(b"x = '''a\r\nb'''"),
    memoryview(b"x = 3"),
    "x = '\\N{BULLET}'",
    "x = (1,\n  2 3)",
    "if x:\ny",
    "return",
    "x = '\ud800'",
    "x = 1\0",
    5,
):
    attempt(value_of, source)
for source in (b"# coding: nothing\n", b"\xef\xbb\xbf# coding: latin-1\n", b"x = 1\nx = '\xe9'"):
    try:
        value_of(source)
    except SyntaxError as error:
        print(error.msg, error.lineno)

attempt(compile, "", "f", "run")
attempt(compile, "", "f", "exec", 0x1)
attempt(compile, "", "f", "exec", optimize=3)
attempt(compile, "", 3, "exec")
print(compile("1", b"name", "eval").co_filename)
attempt(exec, compile("assert False", "f", "exec", optimize=1))
exec(compile("6 * 7", "f", "single"))

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    print(eval(compile("\n1 is 1", "<warned>", "eval")))
    print([(each.category.__name__, str(each.message), each.filename, each.lineno) for each in caught])
    warnings.simplefilter("error")
    attempt(compile, "1 is 1", "<warned>", "eval")

attempt(eval, " \t1 + y", {"y": 2})
attempt(eval, "y", {"y": 2}, {"y": 3})
attempt(eval, "len", {"__builtins__": {}})
attempt(eval, "1", [])
attempt(eval, "1", 1)
attempt(eval, "1", {}, 1)
attempt(eval, 1)
attempt(exec, "1", [])
attempt(exec, "import os", {"__builtins__": {}})
attempt(exec, "1", closure=())


def outer():
    captured = "cell"
    exec("captured = 'changed'")
    print(eval("captured"))
    return lambda: print(captured)


inner = outer()
attempt(exec, inner.__code__, {}, closure=inner.__closure__)
attempt(exec, inner.__code__, {})
attempt(eval, inner.__code__)

inherits = "exec('def f(a: b): pass'); x = f.__annotations__"
print(value_of(f"from __future__ import annotations\n{inherits}"))
print(eval((lambda: 1).__code__.replace(co_name="renamed")))
