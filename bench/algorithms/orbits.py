"""Integrates a small planetary system with a vector class, and watches its energy."""

import math


class Vector:
    __slots__ = ("x", "y", "z")

    def __init__(self, x: float, y: float, z: float) -> None:
        self.x = x
        self.y = y
        self.z = z

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vector":
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def __neg__(self) -> "Vector":
        return self * -1.0

    def __abs__(self) -> float:
        return math.sqrt(self.x**2 + self.y**2 + self.z**2)


class Planet:
    def __init__(self, mass: float, distance: float, angle: float) -> None:
        speed = math.sqrt(1000 / distance) if distance else 0.0
        self.mass = mass
        self.position = Vector(math.cos(angle), math.sin(angle), 0.01) * distance
        self.velocity = Vector(-math.sin(angle), math.cos(angle), 0.0) * speed


def energy(planets: list[Planet]) -> float:
    total = sum(0.5 * planet.mass * abs(planet.velocity) ** 2 for planet in planets)
    for index, planet in enumerate(planets):
        for other in planets[:index]:
            total -= planet.mass * other.mass / abs(planet.position - other.position)
    return total


def advance(planets: list[Planet], step: float) -> None:
    for index, planet in enumerate(planets):
        for other in planets[index + 1 :]:
            offset = other.position - planet.position
            pull = offset * (step / abs(offset) ** 3)
            planet.velocity += pull * other.mass
            other.velocity += -pull * planet.mass
    for planet in planets:
        planet.position += planet.velocity * step


def main() -> str:
    planets = [Planet(1000.0, 0.0, 0.0)] + [Planet(0.1 * n, 10.0 * n, n * 2.4) for n in range(1, 8)]
    before = energy(planets)
    for _ in range(6000):
        advance(planets, 0.01)
    return f"energy {before:.4f} to {energy(planets):.4f}"
