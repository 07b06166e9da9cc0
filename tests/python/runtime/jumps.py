import sys
import warnings


def jump(source, target, event="line"):
    """Run a function, moving it once from one of its lines to another. The decorator is line 0."""

    def run(function):
        code, trail = function.__code__, []

        def tracer(frame, kind, argument):
            if frame.f_code is code and kind == event and frame.f_lineno - code.co_firstlineno == source:
                sys.settrace(None)
                try:
                    frame.f_lineno = code.co_firstlineno + target
                except ValueError as error:
                    trail.append(" ".join(word for word in str(error).split() if not word.isdigit()))
            return tracer

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            sys.settrace(tracer)
            result = function(trail.append)
            trail += result or ()
            sys.settrace(None)
        print(function.__name__, trail, [str(each.message) for each in caught])

    return run


class Manager:
    def __init__(self, note, name):
        self.note, self.name = note, name

    def __enter__(self):
        self.note(f"enter {self.name}")

    def __exit__(self, *details):
        self.note(f"exit {self.name}")


@jump(2, 4)
def over_assignment(note):
    first = second = 1
    note("skipped")
    note((first, second))


@jump(4, 2)
def backwards(note):
    note(2)
    note(3)
    note(4)


@jump(4, 5)
def out_of_loops(note):
    for key, value in {1: 2}.items():
        for item in key, value:
            note(item)
    note("after")


@jump(2, 4)
def into_loop(note):
    note(2)
    for item in 1, 2:
        note(item)


@jump(4, 7)
def between_loops(note):
    try:
        for item in "abc":
            note(item)
    finally:
        for item in "xyz":
            note(item * 2)


@jump(5, 6)
def out_of_handler(note):
    try:
        raise KeyError
    except KeyError:
        note("handling")
    note(sys.exception())


@jump(3, 5)
def into_handler(note):
    try:
        note(3)
    except KeyError:
        note(5)


@jump(3, 5)
def between_managers(note):
    with Manager(note, "first"):
        note(3)
    with Manager(note, "second"):
        note(5)


@jump(2, 4)
def into_manager(note):
    note(2)
    with Manager(note, "only"):
        note(4)


@jump(2, 40)
def past_the_end(note):
    note(2)


@jump(2, -5)
def before_the_start(note):
    note(2)


@jump(3, 2, "return")
def from_return(note):
    note(2)
    return ()


@jump(3, 2, "return")
def from_yield(note):
    note(2)
    yield 3
