# Special methods that compiled code calls in line, and results that it does not expect of them.
from collections import namedtuple
from dataclasses import dataclass


class Box:
    def __init__(self, answer):
        self.answer = answer

    def __lt__(self, other):
        return self.answer

    def __gt__(self, other):
        return "reflected"

    def __eq__(self, other):
        return self.answer

    def __len__(self):
        return self.answer

    def __contains__(self, item):
        return self.answer


class Flag:
    def __init__(self, answer):
        self.answer = answer

    def __bool__(self):
        return self.answer


class Ranked(Flag):
    def __eq__(self, other):
        return self.answer

    def __lt__(self, other):
        return self.answer


Point = namedtuple("Point", "x y", defaults=[9])


@dataclass
class Pair:
    left: object
    right: object


class Triple(Pair):
    pass


def matched(subject):
    match subject:
        case Pair(0, right):
            return "zero", right
        case Pair(left, right=right):
            return left, right
        case Point():
            return "point"
    return None


def shapes(answer):
    pair = (Pair if answer in (True, 1) else Triple)(answer, 2)
    if answer is None:
        del pair.right
    return matched(pair), matched(Point(answer)), matched(answer)


TESTS = [
    (True, lambda answer: Box(answer) < Box(0)),
    (True, lambda answer: "yes" if Box(answer) < Box(0) else "no"),
    (False, lambda answer: "yes" if Box(answer) == Box(NotImplemented) else "no"),
    (True, lambda answer: "yes" if 1 in Box(answer) else "no"),
    (True, lambda answer: "yes" if Flag(answer) else "no"),
    (3, lambda answer: "yes" if Box(answer) else "no"),
    (3, lambda answer: len(Box(answer))),
    (3, lambda answer: (Point(answer), Point(y=answer, x=1).y)),
    (True, shapes),
    (True, lambda answer: (1 in Box(answer), 1 not in Box(answer))),
    (True, lambda answer: not Flag(answer)),
    (3, lambda answer: not Box(answer)),
    (True, lambda answer: Ranked(answer) != Ranked("other")),
    (True, lambda answer: "yes" if Ranked(answer) != Ranked(NotImplemented) else "no"),
    (True, lambda answer: Ranked("unasked") > Ranked(answer)),
    (False, lambda answer: "yes" if Ranked("unasked") > Ranked(answer) else "no"),
]
for usual, test in TESTS:
    for answer in (False, True, 0, 5, -1, 2**70, None, [], "text", NotImplemented):
        results = {repr(test(usual)) for _ in range(25)}
        try:
            print(results, test(answer))
        except Exception as error:
            print(type(error).__name__, error)
