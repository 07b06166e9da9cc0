"""Finds hulls of points and clips polygons against each other."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True, order=True)
class Point:
    x: float
    y: float

    def towards(self, other: "Point", share: float) -> "Point":
        return Point(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)


def turn(origin: Point, first: Point, second: Point) -> float:
    return (first.x - origin.x) * (second.y - origin.y) - (first.y - origin.y) * (second.x - origin.x)


def half_hull(points: Iterable[Point]) -> list[Point]:
    chain: list[Point] = []
    for point in points:
        while len(chain) > 1 and turn(chain[-2], chain[-1], point) <= 0:
            chain.pop()
        chain.append(point)
    return chain[:-1]


def hull(points: list[Point]) -> list[Point]:
    ordered = sorted(points)
    return half_hull(ordered) + half_hull(reversed(ordered))


def sides(polygon: list[Point]) -> Iterable[tuple[Point, Point]]:
    return pairwise(polygon + polygon[:1])


def clip(subject: list[Point], window: list[Point]) -> list[Point]:
    for start, end in sides(window):
        kept = []
        for here, there in sides(subject):
            near, far = turn(start, end, here), turn(start, end, there)
            if near >= 0:
                kept.append(here)
            if near * far < 0:
                kept.append(here.towards(there, near / (near - far)))
        subject = kept
    return subject


def area(polygon: list[Point]) -> float:
    return sum(here.x * there.y - here.y * there.x for here, there in sides(polygon)) / 2


def cloud(seed: int) -> list[Point]:
    return [
        Point(seed % 7 + math.sqrt(step) * math.cos(step * 2.4 + seed), math.sqrt(step) * math.sin(step * 2.4 + seed))
        for step in range(150)
    ]


def main() -> str:
    hulls = [hull(cloud(seed)) for seed in range(100)]
    overlap = sum(area(clip(first, second)) for first in hulls for second in hulls[::7])
    return f"{sum(map(len, hulls))} corners, overlap {overlap:.3f}"
