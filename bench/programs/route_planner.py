"""A* over rough terrain, with a heap, named tuples and dicts keyed by position."""

import heapq
from collections import namedtuple
from collections.abc import Iterator

Point = namedtuple("Point", "x y")
COSTS = {".": 1, ",": 2, "^": 5, "~": 9}


class Terrain:
    def __init__(self, size: int) -> None:
        self.size = size
        self.rows = ["".join(self.ground(x, y) for x in range(size)) for y in range(size)]

    @staticmethod
    def ground(x: int, y: int) -> str:
        return "....,,,^^~#"[(x * x * 3 + y * y * 5 + x * y * 7 + x // 3 + y // 2) % 11]

    def __contains__(self, point: Point) -> bool:
        return 0 <= point.x < self.size and 0 <= point.y < self.size

    def __getitem__(self, point: Point) -> str:
        return self.rows[point.y][point.x]

    def neighbours(self, point: Point) -> Iterator[tuple[Point, int]]:
        for dx, dy in ((1, 0), (0, 1), (-1, 0), (0, -1)):
            step = Point(point.x + dx, point.y + dy)
            if step in self and self[step] != "#":
                yield step, COSTS[self[step]]


def distance(a: Point, b: Point) -> int:
    return abs(a.x - b.x) + abs(a.y - b.y)


def find_route(terrain: Terrain, start: Point, goal: Point) -> list[Point]:
    frontier = [(distance(start, goal), 0, start)]
    best = {start: 0}
    came_from: dict[Point, Point] = {}
    while frontier:
        _, cost, point = heapq.heappop(frontier)
        if point == goal:
            route = [point]
            while route[-1] in came_from:
                route.append(came_from[route[-1]])
            return route[::-1]
        if cost > best[point]:
            continue
        for step, price in terrain.neighbours(point):
            total = cost + price
            if step not in best or total < best[step]:
                best[step] = total
                came_from[step] = point
                heapq.heappush(frontier, (total + distance(step, goal), total, step))
    return []


def main() -> str:
    terrain = Terrain(60)
    stops = [Point(number * 37 % 60, number * number * 13 % 60) for number in range(76)]
    stops = [stop for stop in stops if terrain[stop] != "#"]
    routes = [find_route(terrain, start, goal) for start, goal in zip(stops, stops[1:])]
    cost = sum(COSTS[terrain[point]] for route in routes for point in route)
    return f"{len(routes)} routes, longest {max(map(len, routes))}, cost {cost}"
