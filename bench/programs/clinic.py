"""A discrete event simulation of a clinic, whose patients are generators."""

import heapq
from collections import deque
from collections.abc import Generator
from itertools import count


class Simulation:
    def __init__(self) -> None:
        self.now = 0
        self.events: list[tuple[int, int, Generator]] = []
        self.order = count()

    def schedule(self, process: Generator, delay: int = 0) -> None:
        heapq.heappush(self.events, (self.now + delay, next(self.order), process))

    def run(self) -> None:
        while self.events:
            self.now, _, process = heapq.heappop(self.events)
            try:
                request = next(process)
            except StopIteration:
                continue
            if isinstance(request, Desk):
                request.join(process)
            else:
                self.schedule(process, request)


class Desk:
    def __init__(self, simulation: Simulation, name: str, staff: int) -> None:
        self.simulation = simulation
        self.name = name
        self.free = staff
        self.queue: deque[Generator] = deque()
        self.longest = 0

    def join(self, process: Generator) -> None:
        if self.free:
            self.free -= 1
            self.simulation.schedule(process)
        else:
            self.queue.append(process)
            self.longest = max(self.longest, len(self.queue))

    def visit(self, minutes: int) -> "Generator[Desk | int, None, int]":
        arrived = self.simulation.now
        yield self
        waited = self.simulation.now - arrived
        try:
            yield minutes
        finally:
            if self.queue:
                self.simulation.schedule(self.queue.popleft())
            else:
                self.free += 1
        return waited


def patient(number: int, desks: dict[str, Desk], waits: list[int]) -> Generator:
    waited = yield from desks["reception"].visit(2 + number % 4)
    waited += yield from desks["doctor"].visit(8 + number * 7 % 13)
    if number % 3 == 0:
        waited += yield from desks["laboratory"].visit(5 + number % 11)
        waited += yield from desks["doctor"].visit(4)
    waits.append(waited)


def arrivals(simulation: Simulation, desks: dict[str, Desk], waits: list[int], total: int) -> Generator:
    for number in range(total):
        simulation.schedule(patient(number, desks, waits))
        yield number * number % 9 + number // 50 % 4


def main() -> str:
    simulation = Simulation()
    staffing = {"reception": 1, "doctor": 4, "laboratory": 1}
    desks = {name: Desk(simulation, name, staff) for name, staff in staffing.items()}
    waits: list[int] = []
    simulation.schedule(arrivals(simulation, desks, waits, 44000))
    simulation.run()
    queues = ", ".join(f"{desk.name} {desk.longest}" for desk in desks.values())
    return f"closed at {simulation.now}, mean wait {sum(waits) / len(waits):.2f}, queues: {queues}"
