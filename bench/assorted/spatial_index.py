"""Keeps moving points in a quadtree, and counts those that come close to each other."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass
class Particle:
    x: float
    y: float
    dx: float
    dy: float

    def move(self) -> None:
        self.x = (self.x + self.dx) % 100
        self.y = (self.y + self.dy) % 100


class Box:
    def __init__(self, x: float, y: float, half: float) -> None:
        self.x, self.y, self.half = x, y, half

    def __contains__(self, particle: Particle) -> bool:
        return abs(particle.x - self.x) <= self.half and abs(particle.y - self.y) <= self.half

    def overlaps(self, other: "Box") -> bool:
        reach = self.half + other.half
        return abs(self.x - other.x) <= reach and abs(self.y - other.y) <= reach


class Tree:
    def __init__(self, box: Box) -> None:
        self.box = box
        self.particles: list[Particle] = []
        self.children: list[Tree] = []

    def insert(self, particle: Particle) -> bool:
        if particle not in self.box:
            return False
        if len(self.particles) < 4:
            self.particles.append(particle)
            return True
        if not self.children:
            half = self.box.half / 2
            self.children = [
                Tree(Box(self.box.x + x, self.box.y + y, half)) for x in (-half, half) for y in (-half, half)
            ]
        return any(child.insert(particle) for child in self.children)

    def within(self, box: Box) -> Iterator[Particle]:
        for particle in self.particles:
            if particle in box:
                yield particle
        for child in self.children:
            if child.box.overlaps(box):
                yield from child.within(box)


def main() -> str:
    particles = [Particle(n * 37.7 % 100, n * n * 0.31 % 100, n % 7 / 5, n % 5 / 3) for n in range(900)]
    close = 0
    for _ in range(25):
        tree = Tree(Box(50.0, 50.0, 50.0))
        for particle in particles:
            particle.move()
            tree.insert(particle)
        for particle in particles:
            close += sum(other is not particle for other in tree.within(Box(particle.x, particle.y, 2.0)))
    return f"{close // 2} close pairs"
