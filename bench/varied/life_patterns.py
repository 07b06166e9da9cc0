"""Runs cellular automata on an endless plane and on a ring, and looks for cycles."""

from collections import Counter

Cell = tuple[int, int]
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def advance(alive: set[Cell]) -> set[Cell]:
    counts: dict[Cell, int] = {}
    for x, y in alive:
        for dx, dy in AROUND:
            cell = x + dx, y + dy
            counts[cell] = counts.get(cell, 0) + 1
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in alive)}


def islands(alive: set[Cell]) -> list[int]:
    sizes = []
    left = set(alive)
    while left:
        frontier = [left.pop()]
        for x, y in frontier:
            for dx, dy in AROUND:
                if (x + dx, y + dy) in left:
                    left.remove((x + dx, y + dy))
                    frontier.append((x + dx, y + dy))
        sizes.append(len(frontier))
    return sizes


def period(rule: int, width: int) -> int:
    row = [0] * width
    row[0] = 1
    seen: dict[tuple[int, ...], int] = {}
    while (state := tuple(row)) not in seen:
        seen[state] = len(seen)
        row = [rule >> (row[i - 1] * 4 + row[i] * 2 + row[(i + 1) % width]) & 1 for i in range(width)]
    return len(seen) - seen[state]


def main() -> str:
    alive = {(0, -1), (1, -1), (-1, 0), (0, 0), (0, 1)}
    shapes: Counter[int] = Counter()
    for generation in range(500):
        alive = advance(alive)
        if generation % 5 == 0:
            shapes.update(islands(alive))
    return f"{len(alive)} alive, {sorted(shapes.items())[:5]}, {[period(30, width) for width in range(11, 20)]}"
