"""Rabbits and foxes on a grid: inheritance, `super`, and a population that keeps changing."""

import random


class World:
    def __init__(self, size: int) -> None:
        self.size = size
        self.random = random.Random(5)
        self.grass = [[3] * size for _ in range(size)]
        self.cells: dict[tuple[int, int], Animal] = {}

    def neighbours(self, x: int, y: int) -> list[tuple[int, int]]:
        return [((x + dx) % self.size, (y + dy) % self.size) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]

    def step(self) -> None:
        for animal in list(self.cells.values()):
            if animal.energy > 0:
                animal.act(self)
        for row in self.grass:
            for column, height in enumerate(row):
                row[column] = min(height + 1, 4)


class Animal:
    breeds_at = 0

    def __init__(self, world: World, place: tuple[int, int], energy: int) -> None:
        self.place = place
        self.energy = energy
        world.cells[place] = self

    def die(self, world: World) -> None:
        self.energy = 0
        del world.cells[self.place]

    def act(self, world: World) -> None:
        self.energy -= 2
        if self.energy <= 0:
            return self.die(world)
        free = [place for place in world.neighbours(*self.place) if place not in world.cells]
        if not free:
            return None
        old, self.place = self.place, free[int(world.random.random() * len(free))]
        world.cells[self.place] = world.cells.pop(old)
        if self.energy >= self.breeds_at:
            self.energy //= 2
            type(self)(world, old, self.energy)
        return None


class Rabbit(Animal):
    breeds_at = 12

    def act(self, world: World) -> None:
        x, y = self.place
        self.energy += world.grass[y][x]
        world.grass[y][x] = 0
        super().act(world)


class Fox(Animal):
    breeds_at = 40

    def act(self, world: World) -> None:
        for place in world.neighbours(*self.place):
            prey = world.cells.get(place)
            if isinstance(prey, Rabbit):
                prey.die(world)
                self.energy += 4
                break
        super().act(world)


def main() -> str:
    world = World(40)
    for number in range(300):
        place = (number * 7 % 40, number * 11 // 3 % 40)
        if place not in world.cells:
            (Rabbit if number % 8 else Fox)(world, place, 10)
    for _ in range(110):
        world.step()
    rabbits = sum(isinstance(animal, Rabbit) for animal in world.cells.values())
    return f"{rabbits} rabbits, {len(world.cells) - rabbits} foxes"
