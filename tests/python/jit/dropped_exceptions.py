import sys
from collections import defaultdict


def lookups(table, keys):
    total = 0.5
    for key in keys:
        try:
            value = table[key]
        except KeyError:
            value = 1
        total += value
    return total


def drain(iterator):
    items = []
    try:
        while True:
            items.append(next(iterator))
    except StopIteration:
        pass
    return items, sys.exception()


def at(sequence, position):
    try:
        return sequence[position]
    except KeyError, IndexError:
        return None


def unmatched(table):
    try:
        return table[5]
    except IndexError:
        return "wrong"


def returning():
    yield 1
    return "result"


class Own:
    def __next__(self):
        raise StopIteration("own")


class Missing(dict):
    def __missing__(self, key):
        return 7


def run():
    results = [lookups(table, [1, 2, (3, 4), "a"]) for table in ({1: 2.0}, {}, defaultdict(int), Missing())]
    results += [drain(each) for each in (iter([1]), returning(), Own(), (x for x in "ab"))]
    results += [at(each, position) for each in ([1], (2, 3), "a€", b"x", {1: 5}) for position in (1, -2, 2**70)]
    for call in (lambda: unmatched({}), lambda: lookups({}, [[]]), lambda: drain([]), lambda: at([], "a")):
        try:
            call()
        except Exception as error:
            results.append(type(error).__name__)
    return results


first = run()
print(first, all(run() == first for _ in range(300)))
KeyError = ValueError
try:
    lookups({}, [1])
except LookupError as error:
    print(repr(error))
