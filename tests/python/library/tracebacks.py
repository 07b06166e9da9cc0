import contextlib
import gc
import io
import linecache
import sys


def run(source):
    linecache.cache["example"] = (len(source), None, source.splitlines(keepends=True), "example")
    try:
        exec(compile(source, "example", "exec"), {})
    except BaseException as error:
        error.__traceback__ = error.__traceback__.tb_next
        with contextlib.redirect_stderr(io.StringIO()) as shown:
            sys.excepthook(type(error), error, error.__traceback__)
        print(shown.getvalue())


run("total = 1\nprint(total + totl)\n")
run("import os\nos.pth.join()\n")
run("def half(n):\n    return 1 + n / 0\nx = [half(1)]\n")
run("x = (1,\ny = 2\n")
run("if x:\npass\n")
run("print 'a'\n")
run("try:\n    raise KeyError(1)\nexcept* KeyError:\n    raise\n")
run("raise BaseExceptionGroup('both', [SystemExit(1), OSError(2)]).split(SystemExit)[0]\n")


class Base:
    pass


for _ in range(3):
    type("Temporary", (Base,), {})
gc.collect()
print(Base.__subclasses__())
