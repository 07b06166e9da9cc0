def attempt(function, *args):
    try:
        print("gave", function(*args))
    except BaseException as error:
        print("raised", repr(error), repr(error.__cause__))


def echo():
    received = None
    try:
        while received != "stop":
            try:
                received = yield received
            except ValueError as error:
                received = f"caught {error}"
        return "done", 1
    finally:
        print("cleanup")


g = echo()
attempt(g.send, 1)
print(g.gi_suspended, g.gi_running, iter(g) is g, g.__name__)
for action, argument in [(g.send, None), (g.send, 2), (g.throw, ValueError("x")), (g.throw, ValueError), (g.throw, 1)]:
    attempt(action, argument)
print(g.gi_suspended, g.gi_frame.f_locals["received"])
attempt(g.send, "stop")
attempt(next, g)
attempt(g.throw, KeyError(1))
print(g.gi_frame, next(g, "default"), g.close())
attempt(echo().throw, ValueError("before the start"))
attempt(echo().close)


def on_exit(action):
    try:
        yield
    except GeneratorExit:
        if action == "yield":
            yield
        if action == "raise":
            raise KeyError(action)
        return action


for action in ("yield", "raise", "return"):
    g = on_exit(action)
    next(g)
    attempt(g.close)


def leaks_stop():
    yield next(iter(()))


def reenters():
    yield next(g)


attempt(list, leaks_stop())
g = reenters()
attempt(next, g)


def expressions():
    total = [(yield 1), (yield 2) + (yield 3), {(yield 4): (yield 5)}]
    print(total, f"{(yield 6)}-{(yield 7)}", max((yield 8), (yield 9)))
    total[(yield 10) % 2] += yield 11
    yield total, *"ab"


g = expressions()
print([g.send(n or None) for n in range(12)])
print(list((lambda: (yield 1))()))


def own_exception():
    import sys

    try:
        raise KeyError("inside")
    except KeyError:
        yield sys.exception()
        yield sys.exception()
    yield sys.exception()


g = own_exception()
print(repr(next(g)))
try:
    raise ValueError("outside")
except ValueError:
    print(list(g))
