import sys


def places(error):
    found, entry = [], error.__traceback__
    while entry:
        code = entry.tb_frame.f_code
        found.append((code.co_name, entry.tb_lineno - code.co_firstlineno))
        entry = entry.tb_next
    return found


def trace(function):
    try:
        function()
    except Exception as error:
        print(type(error).__name__, places(error))


def fail(*args):
    raise KeyError


@trace
def several_lines():
    return [
        1,
        fail(),
        3,
    ]


@trace
def bare_raise():
    try:
        fail()
    except KeyError:
        raise


@trace
def named_raise():
    try:
        fail()
    except KeyError as error:
        raise error


@trace
def cleared():
    try:
        fail()
    except KeyError as error:
        raise error.with_traceback(None)


@trace
def through_finally():
    try:
        fail()
    finally:
        pass


@trace
def in_class():
    class Body:
        fail()


trace(lambda: [fail() for _ in "a"])
trace(lambda: sum(fail() for _ in "a"))
trace(lambda: sorted([1, 2], key=fail))
trace(lambda: list(map(fail, [1])))


class Special:
    __add__ = __getitem__ = fail
    value = property(fail)


trace(lambda: Special() + 1)
trace(lambda: Special()[1])
trace(lambda: Special().value)


def caller():
    frame = sys._getframe(1)
    frame.f_locals["number"] = 2
    return frame.f_code.co_qualname, frame.f_lineno - frame.f_code.co_firstlineno, frame.f_back.f_code.co_name


def looked_at():
    number = 1
    print(caller())
    print(number)


looked_at()


def keeps_locals(argument):
    local = argument * 2
    fail()


try:
    keeps_locals(4)
except KeyError as error:
    print(dict(error.__traceback__.tb_next.tb_frame.f_locals))
