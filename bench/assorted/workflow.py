"""Runs jobs as coroutines on a scheduler of our own, with retries, events and listeners."""

from collections import defaultdict, deque
from collections.abc import Callable, Coroutine, Generator


class Pause:
    def __await__(self) -> Generator[None, None, None]:
        yield


class BusyError(Exception):
    pass


class Bus:
    def __init__(self) -> None:
        self.listeners: defaultdict[str, list[Callable[[int], None]]] = defaultdict(list)

    def publish(self, topic: str, value: int) -> None:
        for listener in self.listeners[topic]:
            listener(value)


class Meter:
    def __init__(self) -> None:
        self.count = self.total = self.largest = 0

    def record(self, value: int) -> None:
        self.count += 1
        self.total += value
        self.largest = max(self.largest, value)


async def price(item: int) -> int:
    if item % 23 == 0:
        raise BusyError(item)
    return item * 7 % 101


async def priced(item: int) -> int:
    for attempt in range(3):
        try:
            return await price(item + attempt)
        except BusyError:
            await Pause()
    return 0


async def job(number: int, bus: Bus) -> None:
    total = 0
    for item in range(number, number + 60):
        cost = await priced(item)
        bus.publish("dear" if cost > 70 else "cheap", cost)
        total += cost
    bus.publish("done", total)


def main() -> str:
    bus = Bus()
    meters = {topic: Meter() for topic in ("dear", "cheap", "done")}
    for topic, meter in meters.items():
        bus.listeners[topic].append(meter.record)
    ready: deque[Coroutine[None, None, None]] = deque(job(number, bus) for number in range(6000))
    while ready:
        running = ready.popleft()
        try:
            running.send(None)
        except StopIteration:
            continue
        ready.append(running)
    return ", ".join(f"{topic} {meter.count} {meter.total} {meter.largest}" for topic, meter in meters.items())
