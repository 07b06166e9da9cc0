"""Finds the shortest edit between versions of a document, and applies the patches."""

from collections.abc import Iterator

Edit = tuple[str, str]


def frontiers(old: list[str], new: list[str]) -> list[dict[int, int]]:
    furthest = {1: 0}
    history = []
    for distance in range(len(old) + len(new) + 1):
        history.append(furthest.copy())
        for diagonal in range(-distance, distance + 1, 2):
            if diagonal == -distance or (diagonal != distance and furthest[diagonal - 1] < furthest[diagonal + 1]):
                x = furthest[diagonal + 1]
            else:
                x = furthest[diagonal - 1] + 1
            y = x - diagonal
            while x < len(old) and y < len(new) and old[x] == new[y]:
                x, y = x + 1, y + 1
            furthest[diagonal] = x
            if x >= len(old) and y >= len(new):
                return history
    return history


def edits_backwards(old: list[str], new: list[str]) -> Iterator[Edit]:
    x, y = len(old), len(new)
    for distance, furthest in reversed(list(enumerate(frontiers(old, new)))):
        diagonal = x - y
        is_insertion = diagonal == -distance or (
            diagonal != distance and furthest[diagonal - 1] < furthest[diagonal + 1]
        )
        before = diagonal + (1 if is_insertion else -1)
        last_x, last_y = furthest[before], furthest[before] - before
        while x > last_x and y > last_y:
            x, y = x - 1, y - 1
            yield " ", old[x]
        if distance:
            yield ("+", new[last_y]) if is_insertion else ("-", old[last_x])
        x, y = last_x, last_y


def revise(lines: list[str], seed: int) -> list[str]:
    revised = []
    for line in lines:
        seed = (seed * 1103515245 + 12345) % 2147483648
        roll = seed >> 16 & 15
        if roll:
            revised.append(line.upper() if roll == 1 else line)
        if roll == 2:
            revised.append(f"note {seed % 50}")
    return revised


def main() -> str:
    lines = [f"line {number * number % 300}" for number in range(700)]
    changed = intact = 0
    for version in range(48):
        revised = revise(lines, version)
        patch = list(edits_backwards(lines, revised))[::-1]
        changed += sum(mark != " " for mark, _ in patch)
        intact += [text for mark, text in patch if mark != "-"] == revised
        lines = revised
    return f"{changed} lines changed, {intact} patches apply"
