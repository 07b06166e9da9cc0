# Coroutines that compiled code builds in line, and async generators whose items it takes directly.
import sys


class Pause:
    def __await__(self):
        return (yield "paused")


async def leaf(number):
    if number % 17 == 16:
        raise ValueError(number)
    if number % 13 == 12:
        return await Pause()
    if number == 49:
        print([sys._getframe(depth).f_code.co_name for depth in range(3)], sys._getframe().f_generator.cr_running)
    return [number, 0.5 * number]


async def middle(number):
    try:
        first, second = await leaf(number)
    except ValueError:
        return -1
    return first + second


async def tree(depth):
    return 1 if depth < 2 else await tree(depth - 1) + await tree(depth - 2)


async def numbers(count):
    for number in range(count):
        yield None if number == 7 else (await middle(number), number)


async def main():
    total = 0
    for number in range(60):
        total += await middle(number)
    async for item in numbers(60):
        total += item[0] if item else 1000
    return total, await tree(11)


def drive(coroutine):
    waits = []
    try:
        coroutine.send(None)
        while True:
            waits.append(coroutine.cr_await.__class__.__name__)
            coroutine.send((len(waits), 1))
    except StopIteration as stop:
        return stop.value, waits


print(drive(main()))
print(drive(numbers(3).__anext__().__await__()))
