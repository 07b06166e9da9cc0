def inner():
    try:
        received = yield "first"
        yield f"got {received}"
    except KeyError:
        return "recovered"
    finally:
        print("inner ends")
    return "result"


def outer(source):
    try:
        print("returned", (yield from source))
    except Exception as error:
        print("outer caught", repr(error))
    finally:
        print("outer ends")
    yield "last"


def started(source):
    generator = outer(source)
    print("starts with", next(generator))
    return generator


g = started(inner())
print(g.gi_yieldfrom.__name__, g.send(5))
print(next(g), g.gi_yieldfrom)
print(started(inner()).throw(KeyError))
print(started(inner()).throw(ValueError("passes through")))
started(inner()).close()
print(started([1, 2]).send("lists cannot receive"))
print(started([1, 2]).throw(KeyError("no throw method")))
print(list(outer("ab")))
print(list(outer(3)))


class Delegate:
    def __iter__(self):
        return self

    def __next__(self):
        return "next"

    def send(self, value):
        raise StopIteration((value, value))

    def throw(self, error):
        return f"handled {error!r}"

    def close(self):
        print("delegate closed")


g = started(Delegate())
print(g.throw(KeyError(1)), g.send(None))
print(g.send(3))
g = started(Delegate())
try:
    g.throw(GeneratorExit)
except GeneratorExit:
    print("exit came out")
shared = inner()
g = started(shared)
print(shared.send("directly"))
print(next(g))


def depth(n):
    if n == 0:
        try:
            yield "bottom"
        except KeyError:
            yield "caught at the bottom"
        return 0
    return 1 + (yield from depth(n - 1))


g = started(depth(200))
print(g.throw(KeyError))
print(next(g))


def returns(value):
    return value
    yield


for value in (None, (1, 2), StopIteration(3)):
    list(outer(returns(value)))
