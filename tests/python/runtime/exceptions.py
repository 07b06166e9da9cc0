def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


error = ValueError("bad", 2)
print(repr(error), str(error), error.args, repr(ValueError()), repr(KeyError("k")), str(KeyError("k")))
error.args = [1]
print(error.args, error.__reduce__(), error.__cause__, error.__context__, error.__suppress_context__)
error.add_note("first")
error.add_note("second")
print(error.__notes__, error.__reduce__(), error.with_traceback(None) is error, error.__traceback__)
error.__setstate__({"extra": 5})
error.__cause__ = TypeError()
print(error.extra, error.__suppress_context__, error.__dict__)
attempt(lambda: setattr(error, "__cause__", 3))
attempt(lambda: setattr(error, "__context__", 3))
attempt(lambda: setattr(error, "__traceback__", 3))
attempt(lambda: delattr(error, "args"))
attempt(lambda: error.add_note(3))
attempt(lambda: ValueError(code=1))

print(StopIteration(4).value, StopIteration().value, SystemExit(1, 2).code, SystemExit(3).code, SystemExit().code)
print(NameError("m", name="x").name, AttributeError("m", name="y", obj=3).obj, AttributeError("m").name)
print(AttributeError("m", name="y", obj=3).__reduce__(), AttributeError("m", name="y").__getstate__())
missing = ImportError("gone", name="module", path="place")
print(missing, missing.msg, missing.name, missing.path, missing.name_from, missing.__reduce__())
attempt(lambda: ImportError("gone", nmae="module"))
syntax = SyntaxError("oops", ("a/b.py", 3, 4, "text", 3, 6))
print(syntax, syntax.msg, syntax.filename, syntax.lineno, syntax.offset, syntax.text, syntax.end_lineno)
print(syntax.end_offset, syntax.print_file_and_line, SyntaxError("plain"), SyntaxError("m", (None, 1, 1, "")))
attempt(lambda: SyntaxError("m", (1, 2)))

group = ExceptionGroup("outer", [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3)])])
print(repr(group), group, group.message, group.exceptions, ExceptionGroup.__mro__)
print(group.split(ValueError), group.subgroup(lambda each: each.args == (2,)), group.subgroup(KeyError))
print(repr(group.derive([KeyError()])), type(BaseExceptionGroup("m", [ValueError()])), ExceptionGroup[int])
print(type(BaseExceptionGroup("m", [KeyboardInterrupt()])))
attempt(lambda: ExceptionGroup("m", []))
attempt(lambda: ExceptionGroup("m", [1]))
attempt(lambda: ExceptionGroup("m", [SystemExit()]))
attempt(lambda: group.split(3))

try:
    undefined_name
except NameError as caught:
    entry = caught.__traceback__
    print(caught.name, entry.tb_lineno, entry.tb_next, entry.tb_frame.f_code.co_name, dir(entry))
    copy = type(entry)(entry, entry.tb_frame, 0, 99)
    print(copy.tb_lineno, copy.tb_lasti, copy.tb_next is entry)
    attempt(lambda: setattr(entry, "tb_next", copy))


def handling_while_delegating():
    try:
        raise KeyError
    except KeyError:
        yield from (item for item in [1])


thrown_into = handling_while_delegating()
next(thrown_into)
try:
    thrown_into.throw(ValueError)
except ValueError as error:
    print(repr(error.__context__))
print(repr(ExceptionGroup("queue", __import__("collections").deque([KeyError(1)]))))
