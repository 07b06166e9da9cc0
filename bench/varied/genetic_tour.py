"""Breeds short round trips, and polishes the best by reversing stretches."""

import math
import random

Tour = list[int]


def length(tour: Tour, distances: list[list[float]]) -> float:
    return sum(distances[tour[index - 1]][city] for index, city in enumerate(tour))


def cross(mother: Tour, father: Tour, chance: random.Random) -> Tour:
    start, end = sorted((chance.randrange(len(mother)), chance.randrange(len(mother))))
    kept = mother[start:end]
    taken = set(kept)
    rest = [city for city in father if city not in taken]
    child = rest[:start] + kept + rest[start:]
    if chance.random() < 0.3:
        child[start:end] = reversed(kept)
    return child


def polish(tour: Tour, distances: list[list[float]]) -> Tour:
    tour = tour.copy()
    has_improved = True
    while has_improved:
        has_improved = False
        for i in range(1, len(tour) - 1):
            for j in range(i + 1, len(tour)):
                a, b, c, d = tour[i - 1], tour[i], tour[j], tour[(j + 1) % len(tour)]
                if distances[a][c] + distances[b][d] < distances[a][b] + distances[c][d] - 1e-9:
                    tour[i : j + 1] = tour[i : j + 1][::-1]
                    has_improved = True
    return tour


def main() -> str:
    chance = random.Random(5)
    cities = [(chance.uniform(0, 100), chance.uniform(0, 100)) for _ in range(70)]
    distances = [[math.dist(here, there) for there in cities] for here in cities]
    population = [chance.sample(range(70), 70) for _ in range(60)]
    best = math.inf
    for generation in range(200):
        population.sort(key=lambda tour: length(tour, distances))
        parents = population[:20]
        population = parents + [cross(chance.choice(parents), chance.choice(parents), chance) for _ in range(40)]
        if generation % 5 == 0:
            best = min(best, length(polish(parents[0], distances), distances))
    return f"bred {length(population[0], distances):.3f}, polished {best:.3f}"
