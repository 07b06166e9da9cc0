import sys


def describe(function):
    try:
        function()
    except BaseException as error:
        chain, link = [], error
        while link is not None:
            chain.append(repr(link))
            link = link.__context__
        print(function.__name__, chain, repr(error.__cause__), error.__suppress_context__)


@describe
def implicit():
    try:
        1 / 0
    except ZeroDivisionError:
        {}["key"]


@describe
def explicit():
    try:
        raise KeyError(1)
    except KeyError:
        raise ValueError(2) from OSError


@describe
def suppressed():
    try:
        raise KeyError(1)
    except KeyError:
        raise ValueError from None


@describe
def finished_handler():
    try:
        raise KeyError(1)
    except KeyError:
        pass
    raise ValueError(2)


@describe
def restored():
    try:
        raise KeyError(1)
    except KeyError:
        try:
            raise ValueError(2)
        except ValueError:
            pass
        raise


@describe
def no_cycle():
    try:
        raise KeyError(1)
    except KeyError as first:
        try:
            raise ValueError(2)
        except ValueError:
            raise first


def reraise():
    raise


@describe
def from_callee():
    try:
        raise KeyError(1)
    except KeyError:
        reraise()


describe(reraise)


@describe
def bad_handler():
    try:
        raise KeyError(1)
    except KeyError, int:
        pass


@describe
def bad_cause():
    raise KeyError from 1


@describe
def not_an_exception():
    raise int


class Needy(Exception):
    def __init__(self, code):
        super().__init__(f"code {code}")
        self.code = code


@describe
def needs_argument():
    raise Needy


try:
    raise Needy(3)
except KeyError, Needy:
    kind, error, traceback = sys.exc_info()
    error.add_note("a note")
    print(kind.__name__, error, error.code, error.__notes__, traceback is error.__traceback__)
print(sys.exc_info())
