class Pause:
    def __await__(self):
        yield


def drive(awaitable):
    pauses = 0
    try:
        while True:
            awaitable.send(None)
            pauses += 1
    except StopIteration as stop:
        print(pauses, "pauses, result", stop.value)
    except BaseException as error:
        print(pauses, "pauses, raised", repr(error))


async def numbers(count):
    try:
        for n in range(count):
            await Pause()
            try:
                if received := (yield n):
                    print("received", received)
            except KeyError:
                yield "recovered"
    finally:
        await Pause()
        print("numbers ends")


class Countdown:
    def __init__(self, left):
        self.left = left

    def __aiter__(self):
        return self

    async def __anext__(self):
        if not self.left:
            raise StopAsyncIteration
        self.left -= 1
        return self.left


async def loop(source):
    seen = []
    async for n in source:
        if n == 1:
            continue
        if n == 3:
            break
        seen.append(n)
    else:
        seen.append("else")
    return seen


async def comprehensions():
    doubled = (n * 2 async for n in numbers(3))
    table = {a: [b async for b in Countdown(a)] for a in range(3)}
    return type(doubled).__name__, [n async for n in doubled if n], table, {n async for n in Countdown(2)}


class NoNext:
    def __aiter__(self):
        return self


class BadNext(NoNext):
    def __anext__(self):
        return 1


for source in (numbers(3), Countdown(3), Countdown(6), [1], NoNext(), BadNext()):
    drive(loop(source))
drive(comprehensions())
g = numbers(5)
drive(g.asend("too early"))
drive(anext(g))
drive(g.asend("hello"))
drive(g.athrow(KeyError()))
step = g.__anext__()
step.send(None)
print(g.ag_running, aiter(g) is g)
drive(g.__anext__())
drive(step)
drive(step)
drive(g.aclose())
drive(anext(g))
drive(anext(g, "default"))


async def raises(error):
    raise error
    yield


async def stubborn():
    try:
        yield 1
    finally:
        yield 2


drive(anext(raises(StopIteration)))
drive(anext(raises(StopAsyncIteration)))
g = stubborn()
drive(anext(g))
drive(g.aclose())
