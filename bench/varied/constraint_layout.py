"""Lays out nested boxes in rows and columns, measuring and then placing, with a dirty flag."""

from collections.abc import Iterator


class Box:
    def __init__(self, grow: int = 0) -> None:
        self.parent: Box | None = None
        self.grow = grow
        self.x = self.y = self.width = self.height = 0
        self.wanted: tuple[int, int] | None = None

    def invalidate(self) -> None:
        box: Box | None = self
        while box and box.wanted:
            box.wanted = None
            box = box.parent

    def size(self) -> tuple[int, int]:
        if self.wanted is None:
            self.wanted = self.measure()
        return self.wanted

    def measure(self) -> tuple[int, int]:
        return 0, 0

    def place(self, x: int, y: int, width: int, height: int) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height

    def labels(self) -> "Iterator[Label]":
        yield from ()


class Label(Box):
    def __init__(self, text: str) -> None:
        super().__init__(grow=len(text) % 2)
        self.text = text

    def measure(self) -> tuple[int, int]:
        return len(self.text) * 7, 12

    def labels(self) -> "Iterator[Label]":
        yield self


class Stack(Box):
    gap = 2

    def __init__(self, *children: Box) -> None:
        super().__init__(grow=1)
        self.children = children
        for child in children:
            child.parent = self

    def shares(self, axis: int, room: int) -> list[int]:
        spare = room - self.size()[axis]
        weight = sum(child.grow for child in self.children) or 1
        return [child.size()[axis] + spare * child.grow // weight for child in self.children]

    def labels(self) -> Iterator[Label]:
        for child in self.children:
            yield from child.labels()


class Row(Stack):
    def measure(self) -> tuple[int, int]:
        widths, heights = zip(*(child.size() for child in self.children))
        return sum(widths) + self.gap * len(widths), max(heights)

    def place(self, x: int, y: int, width: int, height: int) -> None:
        super().place(x, y, width, height)
        for child, share in zip(self.children, self.shares(0, width)):
            child.place(x, y, share, height)
            x += share + self.gap


class Column(Stack):
    def measure(self) -> tuple[int, int]:
        sizes = [child.size() for child in self.children]
        return max(width for width, _ in sizes), sum(height + self.gap for _, height in sizes)

    def place(self, x: int, y: int, width: int, height: int) -> None:
        super().place(x, y, width, height)
        for child, share in zip(self.children, self.shares(1, height)):
            child.place(x, y, width, share)
            y += share + self.gap


def build(depth: int, seed: int) -> Box:
    if depth == 0:
        return Label("word" * (1 + seed % 3)) if seed % 5 else Box(grow=2)
    return (Row if depth % 2 else Column)(*[build(depth - 1, seed * 3 + each) for each in range(2 + seed % 3)])


def main() -> str:
    page = build(5, 1)
    labels = list(page.labels())
    checksum = 0
    for frame in range(900):
        label = labels[frame * 13 % len(labels)]
        label.text = "x" * (frame % 17)
        label.invalidate()
        page.place(0, 0, 4000 + frame, 900)
        checksum += label.x + label.y
    return f"{len(labels)} labels, checksum {checksum}"
