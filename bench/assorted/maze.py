"""Carves mazes with a union-find forest, and solves them breadth first."""

from collections import deque


class Forest:
    def __init__(self, size: int) -> None:
        self.parents = list(range(size))
        self.ranks = [0] * size

    def find(self, item: int) -> int:
        while self.parents[item] != item:
            self.parents[item] = self.parents[self.parents[item]]
            item = self.parents[item]
        return item

    def join(self, first: int, second: int) -> bool:
        first, second = self.find(first), self.find(second)
        if first == second:
            return False
        if self.ranks[first] < self.ranks[second]:
            first, second = second, first
        self.parents[second] = first
        self.ranks[first] += self.ranks[first] == self.ranks[second]
        return True


def carve(size: int, seed: int) -> list[list[int]]:
    walls = [(cell, cell + 1) for cell in range(size * size) if (cell + 1) % size]
    walls += [(cell, cell + size) for cell in range(size * (size - 1))]
    for index in reversed(range(1, len(walls))):
        seed = (seed * 1664525 + 1013904223) % 2**32
        other = seed % (index + 1)
        walls[index], walls[other] = walls[other], walls[index]
    forest = Forest(size * size)
    doors: list[list[int]] = [[] for _ in range(size * size)]
    for first, second in walls:
        if forest.join(first, second):
            doors[first].append(second)
            doors[second].append(first)
    return doors


def solve(doors: list[list[int]]) -> int:
    steps = {0: 0}
    queue = deque([0])
    while queue:
        cell = queue.popleft()
        for following in doors[cell]:
            if following not in steps:
                steps[following] = steps[cell] + 1
                queue.append(following)
    return steps[len(doors) - 1]


def main() -> str:
    return f"paths of {sum(solve(carve(60, seed)) for seed in range(45))} steps"
