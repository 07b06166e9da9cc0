"""Simulates a building's lifts with processes that are generators."""

import heapq
from collections.abc import Generator
from dataclasses import dataclass, field

FLOORS = 24
Process = Generator[float]


@dataclass
class Rider:
    origin: int
    goal: int
    arrived: float


@dataclass
class Lift:
    floor: int = 0
    direction: int = 1
    riders: list[Rider] = field(default_factory=list)


class Building:
    def __init__(self) -> None:
        self.now = 0.0
        self.events: list[tuple[float, int, Process]] = []
        self.serial = 0
        self.waiting: list[list[Rider]] = [[] for _ in range(FLOORS)]
        self.trips: list[float] = []

    def schedule(self, process: Process, delay: float) -> None:
        self.serial += 1
        heapq.heappush(self.events, (self.now + delay, self.serial, process))

    def arrivals(self, seed: int) -> Process:
        while True:
            seed = (seed * 48271) % 2147483647
            origin, goal = seed % FLOORS, seed // 97 % FLOORS
            if origin != goal:
                self.waiting[origin].append(Rider(origin, goal, self.now))
            yield 1 + seed % 50 / 10

    def serve(self, lift: Lift) -> Process:
        while True:
            leaving = [rider for rider in lift.riders if rider.goal == lift.floor]
            for rider in leaving:
                lift.riders.remove(rider)
                self.trips.append(self.now - rider.arrived)
            if not 0 <= lift.floor + lift.direction < FLOORS:
                lift.direction = -lift.direction
            queue = self.waiting[lift.floor]
            joining = [rider for rider in queue if (rider.goal - lift.floor) * lift.direction > 0]
            for rider in joining[: 10 - len(lift.riders)]:
                queue.remove(rider)
                lift.riders.append(rider)
            if leaving or joining:
                yield 4.0
            lift.floor += lift.direction
            yield 1.5

    def run(self, end: float) -> None:
        while self.now < end:
            self.now, _, process = heapq.heappop(self.events)
            self.schedule(process, next(process))


def main() -> str:
    building = Building()
    building.schedule(building.arrivals(7), 0)
    for number in range(6):
        building.schedule(building.serve(Lift(number * 4)), number)
    building.run(60_000)
    return f"{len(building.trips)} trips, mean {sum(building.trips) / len(building.trips):.2f}"
