"""Parses ambiguous sentences with an Earley chart, and counts their readings."""

from functools import cache
from typing import NamedTuple

RULES = {
    "sentence": ["subject predicate"],
    "subject": ["article noun", "subject phrase", "subject and subject", "article adjective noun"],
    "predicate": ["verb subject", "predicate phrase"],
    "phrase": ["preposition subject"],
}
GRAMMAR = {name: [tuple(body.split()) for body in bodies] for name, bodies in RULES.items()}


class Item(NamedTuple):
    name: str
    body: tuple[str, ...]
    dot: int
    origin: int

    @property
    def wanted(self) -> str | None:
        return self.body[self.dot] if self.dot < len(self.body) else None

    def advanced(self) -> "Item":
        return Item(self.name, self.body, self.dot + 1, self.origin)


class Column:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.known: set[Item] = set()

    def add(self, item: Item) -> None:
        if item not in self.known:
            self.known.add(item)
            self.items.append(item)


def readings(words: list[str]) -> int:
    chart = [Column() for _ in range(len(words) + 1)]
    chart[0].add(Item("start", ("sentence",), 0, 0))
    spans = set()
    for position, column in enumerate(chart):
        for item in column.items:
            wanted = item.wanted
            if wanted is None:
                spans.add((item.name, item.origin, position))
                for waiting in chart[item.origin].items:
                    if waiting.wanted == item.name:
                        column.add(waiting.advanced())
            elif wanted in GRAMMAR:
                for body in GRAMMAR[wanted]:
                    column.add(Item(wanted, body, 0, position))
            elif position < len(words) and words[position] == wanted:
                chart[position + 1].add(item.advanced())

    @cache
    def count(body: tuple[str, ...], start: int, end: int) -> int:
        if len(body) > 1:
            return sum(count(body[:1], start, cut) * count(body[1:], cut, end) for cut in range(start + 1, end))
        if body[0] not in GRAMMAR:
            return int(end == start + 1 and words[start] == body[0])
        return sum(count(each, start, end) for each in GRAMMAR[body[0]]) if (body[0], start, end) in spans else 0

    return count(("sentence",), 0, len(words))


def main() -> str:
    total = 0
    for number in range(70):
        tail = [("preposition", "and")[number >> each & 1] + " article noun" for each in range(4 + number % 6)]
        total += readings(" ".join(["article adjective noun verb article noun", *tail]).split())
    return f"{total} readings"
