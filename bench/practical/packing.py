"""Packs rectangles onto sheets, keeping the largest free rectangles of each."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def top(self) -> int:
        return self.y + self.height

    def overlaps(self, other: Box) -> bool:
        return self.x < other.right and other.x < self.right and self.y < other.top and other.y < self.top

    def __contains__(self, other: Box) -> bool:
        return self.x <= other.x and self.y <= other.y and other.right <= self.right and other.top <= self.top

    def without(self, hole: Box) -> list[Box]:
        parts = [
            Box(self.x, self.y, hole.x - self.x, self.height),
            Box(hole.right, self.y, self.right - hole.right, self.height),
            Box(self.x, self.y, self.width, hole.y - self.y),
            Box(self.x, hole.top, self.width, self.top - hole.top),
        ]
        return [part for part in parts if part.width > 0 and part.height > 0]


class Sheet:
    def __init__(self) -> None:
        self.free = [Box(0, 0, 300, 200)]
        self.used = 0

    def place(self, width: int, height: int) -> bool:
        fitting = [box for box in self.free if box.width >= width and box.height >= height]
        if not fitting:
            return False
        spot = min(fitting, key=lambda box: min(box.width - width, box.height - height))
        piece = Box(spot.x, spot.y, width, height)
        free: list[Box] = []
        for box in self.free:
            free.extend(box.without(piece) if box.overlaps(piece) else [box])
        self.free = [box for box in free if not any(other is not box and box in other for other in free)]
        self.used += width * height
        return True


def main() -> str:
    sheets: list[Sheet] = []
    for number in range(1500):
        width, height = 5 + number * 37 % 41, 4 + number * 53 % 31
        if not any(sheet.place(width, height) or sheet.place(height, width) for sheet in sheets):
            sheets.append(Sheet())
            sheets[-1].place(width, height)
    return f"{len(sheets)} sheets, the fullest {max(sheet.used for sheet in sheets)}"
