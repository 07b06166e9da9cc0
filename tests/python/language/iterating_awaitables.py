"""The iterator of an awaitable ends a loop as any other does, and gives its result to `next` and `yield from`."""

import asyncio
import types


@types.coroutine
def pause():
    yield "paused"


async def work():
    await pause()
    return (1, 2)


async def stream(count):
    for _ in range(count):
        yield await work()


async def nothing():
    return
    yield


def finished():
    future = loop.create_future()
    future.set_result((3, 4))
    return future.__await__()


def delegate(iterator):
    print("gave", (yield from iterator))


loop = asyncio.new_event_loop()
for make in (
    lambda: work().__await__(),
    lambda: stream(1).asend(None),
    lambda: stream(1).aclose(),
    lambda: anext(stream(1), "fallback"),
    lambda: anext(nothing(), "fallback"),
    finished,
):
    print(list(make()), [each for each in make()], list(zip(make(), "ab")), next(make(), "ended"))
    list(delegate(make()))
    for advance in next, lambda each: each.__next__(), lambda each: each.send(None):
        iterator = make()
        try:
            while True:
                advance(iterator)
        except StopIteration as stop:
            print(stop.args, end=" ")
    print()
loop.close()
