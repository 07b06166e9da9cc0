"""Solves puzzles by search, with recursive generators and slices."""

from collections.abc import Iterator


def arrangements(items: list[int]) -> Iterator[list[int]]:
    if len(items) <= 1:
        yield items
        return
    for index, item in enumerate(items):
        for rest in arrangements(items[:index] + items[index + 1 :]):
            yield [item, *rest]


def is_graceful(order: list[int]) -> bool:
    return len({abs(first - second) for first, second in zip(order, order[1:])}) == len(order) - 1


def partitions(total: int, largest: int) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    for part in range(min(total, largest), 0, -1):
        for rest in partitions(total - part, part):
            yield (part, *rest)


def tours(size: int, path: list[tuple[int, int]], seen: list[list[bool]]) -> int:
    if len(path) == size * 3:
        return 1
    x, y = path[-1]
    found = 0
    for dx, dy in ((1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)):
        column, row = x + dx, y + dy
        if 0 <= column < size and 0 <= row < 3 and not seen[row][column]:
            seen[row][column] = True
            path.append((column, row))
            found += tours(size, path, seen)
            path.pop()
            seen[row][column] = False
    return found


def main() -> str:
    graceful = sum(is_graceful(order) for order in arrangements(list(range(8))))
    odd = sum(1 for parts in partitions(32, 32) if all(part % 2 for part in parts))
    seen = [[(row, column) == (0, 0) for column in range(8)] for row in range(3)]
    return f"{graceful} graceful, {odd} odd partitions, {tours(8, [(0, 0)], seen)} tours"
