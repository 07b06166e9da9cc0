import marshal
import sys
import types


def outer(first, /, second=2, *rest, flag=False, **named):
    "The docstring."
    shared = 1

    def inner():
        return shared + first

    return inner


code = outer.__code__
print(code.co_name, code.co_qualname, code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount)
print(code.co_varnames, code.co_cellvars, code.co_nlocals, code.co_flags, code.co_firstlineno, code.co_consts[0])
print(outer(1).__code__.co_freevars, sorted({line for _, _, line in code.co_lines() if line} - {6}))
print(code == code.replace(), code == code.replace(co_name="other"), hash(code) == hash(code.replace()))
print(
    marshal.loads(marshal.dumps(code)) == code,
    types.FunctionType(marshal.loads(marshal.dumps(code)), {})(5, 6, flag=1)(),
)


def scale(number):
    return abs(number) * 3


print(scale.__code__.co_names)
scale.__code__ = scale.__code__.replace(co_varnames=("amount",), co_names=("str",), co_filename="elsewhere")
print(scale(amount=4), scale.__code__.co_filename)


def writes_through():
    value = 1
    view = sys._getframe().f_locals
    view["value"] = 2
    view["extra"] = 3
    print(value, view["extra"], sorted(view), type(view).__name__, "value" in view, len(view), view.get("no"))
    snapshot = locals()
    snapshot["value"] = 9
    print(value, [sorted(locals()) for each in [0]])
    del view["extra"]
    try:
        del view["value"]
    except ValueError as error:
        print(error)
    return sys._getframe()


frame = writes_through()
print(frame.f_locals["value"], frame.f_lineno, frame.f_back is sys._getframe(), frame.f_globals is globals())
frame.clear()
print(dict(frame.f_locals), locals() is globals(), frame.f_generator, frame.f_trace, frame.f_trace_lines)


def counter():
    total = yield 1
    yield total


generator = counter()
print(generator.gi_suspended, next(generator), generator.gi_suspended, generator.gi_frame.f_lineno)
print(generator.gi_running, generator.gi_yieldfrom, generator.gi_code.co_name, generator.__qualname__)
print(generator.gi_frame.f_generator is generator, generator.close(), generator.gi_frame)

values = [None, True, ..., 1, -(2**40), 2**100, 1.5, 2j, "é\ud800", b"b", (1,), [2], {3: 4}, {5}, frozenset(), slice(1)]
print(ascii(marshal.loads(marshal.dumps(values))), marshal.dumps(7, 2), marshal.dumps(2**40, 2))
ring = []
ring.append(ring)
print(marshal.loads(marshal.dumps(ring)))
for data in b"", b"?", b"i\x01", b"r\x00\x00\x00\x00":
    try:
        marshal.loads(data)
    except (EOFError, ValueError) as error:
        print(type(error).__name__, error)


def raising_in_handler():
    try:
        raise KeyError
    except KeyError as error:
        raise ValueError(error)


def unmatched():
    try:
        raise KeyError
    except TypeError:
        pass


for function in raising_in_handler, unmatched:
    try:
        function()
    except Exception as error:
        ended = error.__traceback__.tb_next.tb_frame
        print(ended.f_lineno - ended.f_code.co_firstlineno)

finished = (item for item in ())
ended = finished.gi_frame
print(list(finished), ended.f_back)
