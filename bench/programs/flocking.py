"""Birds flocking on a grid of cells: floating point through a small vector class."""

import math

WORLD, SIGHT = 200, 20


class Vector:
    __slots__ = ("x", "y")

    def __init__(self, x: float = 0.0, y: float = 0.0) -> None:
        self.x = x
        self.y = y

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor)

    def __abs__(self) -> float:
        return math.sqrt(self.x * self.x + self.y * self.y)

    def limited(self, length: float) -> "Vector":
        size = abs(self)
        return self * (length / size) if size > length else self


class Bird:
    def __init__(self, position: Vector, velocity: Vector) -> None:
        self.position = position
        self.velocity = velocity

    def cell(self) -> tuple[int, int]:
        return int(self.position.x // SIGHT), int(self.position.y // SIGHT)

    def steer(self, others: "list[Bird]") -> Vector:
        centre, heading, avoidance = Vector(), Vector(), Vector()
        seen = 0
        for other in others:
            offset = other.position - self.position
            distance = abs(offset)
            if 0 < distance < SIGHT:
                seen += 1
                centre += offset
                heading += other.velocity
                avoidance -= offset * (1 / (distance * distance))
        if not seen:
            return self.velocity
        return (self.velocity + (centre * 0.01 + heading * 0.05) * (1 / seen) + avoidance).limited(3.0)


def advance(birds: list[Bird]) -> None:
    cells: dict[tuple[int, int], list[Bird]] = {}
    for bird in birds:
        cells.setdefault(bird.cell(), []).append(bird)
    velocities = []
    for bird in birds:
        x, y = bird.cell()
        nearby = [other for dx in (-1, 0, 1) for dy in (-1, 0, 1) for other in cells.get((x + dx, y + dy), ())]
        velocities.append(bird.steer(nearby))
    for bird, velocity in zip(birds, velocities):
        moved = bird.position + velocity
        bird.position, bird.velocity = Vector(moved.x % WORLD, moved.y % WORLD), velocity


def main() -> str:
    birds = [Bird(Vector(n * 37.3 % WORLD, n * n * 1.7 % WORLD), Vector(n % 5 - 2.0, n % 3 - 1.0)) for n in range(160)]
    for _ in range(97):
        advance(birds)
    drift = sum((bird.velocity for bird in birds), Vector())
    return f"drift {drift.x:.4f}, {drift.y:.4f}"
