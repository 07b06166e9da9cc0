# Generators that compiled code builds into their consumers, and what happens when it has to stop half way.
import sys


def squares(items, limit=100):
    for item in items:
        if item is not None and item < limit:
            yield item * item
    yield -1


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except Exception as error:
        names, traceback = [], error.__traceback__
        while traceback:
            names.append((traceback.tb_frame.f_code.co_name, traceback.tb_lineno))
            traceback = traceback.tb_next
        return type(error).__name__, str(error), names


def total(items, scale):
    return sum(item * scale for item in items)


def counted(items):
    return sum(item > 2 for item in items)


def found(items):
    return any(item > 3 for item in items), all(item for item in items)


def extremes(items):
    return min(item + 1 for item in items), max(-item for item in items)


def collected(items):
    return (
        list(item + 1 for item in items),
        tuple((item, item) for item in items),
        "-".join(str(item) for item in items),
    )


def looped(items):
    seen = []
    for square in squares(items):
        if square == 49:
            break
        if square == 4:
            continue
        seen.append(square // 1)
    else:
        seen.append("end")
    return seen


def nested(items):
    def halves():
        for square in squares(items):
            yield square / 2

    return sum(half for half in [*halves()]), sum(halves())


class Spy(int):
    def __mul__(self, other):
        frame, names = sys._getframe(1), []
        while frame.f_code.co_name != "outcome":
            names.append((frame.f_code.co_name, sorted(frame.f_locals), frame.f_generator is not None))
            frame = frame.f_back
        print(names, sys.exception())
        return 7


def stopping(items):
    return sum(next(iter(items)) for _ in range(2))


ODD = [[], [7, 1], [1, 2.5, 3], [2**62, 2**62], [1, None], [1, "a"], [0.1] * 10, [1e308, 1e308], [1, Spy(2), 3], (5,)]
for usual in ([1, 2, 3, 4], [0.1, 1e16, 0.2, -1e16]):
    for function in (lambda items: total(items, 3), counted, found, extremes, collected, looped, nested, stopping):
        for items in ODD:
            results = {repr(outcome(function, usual)) for _ in range(25)}
            try:
                raise KeyError("outer")
            except KeyError:
                print(results, outcome(function, items))
