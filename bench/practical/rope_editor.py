"""Edits a long text that is held as a balanced rope, with undo."""

from __future__ import annotations

from collections.abc import Iterator


class Rope:
    def __init__(self, text: str = "", left: Rope | None = None, right: Rope | None = None) -> None:
        self.text, self.left, self.right = text, left, right
        self.size: int = len(left) + len(right) if left and right else len(text)
        self.depth: int = 1 + max(left.depth, right.depth) if left and right else 0

    def __len__(self) -> int:
        return self.size

    def __add__(self, other: Rope) -> Rope:
        if not self or not other:
            return self or other
        if not self.depth and not other.depth and len(self) + len(other) < 48:
            return Rope(self.text + other.text)
        return Rope(left=self, right=other)

    def __getitem__(self, index: int) -> str:
        node = self
        while (left := node.left) and (right := node.right):
            if index < left.size:
                node = left
            else:
                index, node = index - left.size, right
        return node.text[index]

    def split(self, index: int) -> tuple[Rope, Rope]:
        if self.left is None or self.right is None:
            return Rope(self.text[:index]), Rope(self.text[index:])
        if index < len(self.left):
            before, after = self.left.split(index)
            return before, after + self.right
        before, after = self.right.split(index - len(self.left))
        return self.left + before, after

    def leaves(self) -> Iterator[Rope]:
        if self.left and self.right:
            yield from self.left.leaves()
            yield from self.right.leaves()
        else:
            yield self


def balanced(leaves: list[Rope]) -> Rope:
    middle = len(leaves) // 2
    return balanced(leaves[:middle]) + balanced(leaves[middle:]) if middle else leaves[0]


def main() -> str:
    text = balanced([Rope(f"line {number} of the text that is edited\n") for number in range(400)])
    history = [text]
    vowels = 0
    for step in range(5000):
        place = step * 7919 % len(text)
        before, after = text.split(place)
        text = before + after.split(5)[1] if step % 3 == 0 else before + Rope("new") + after
        if text.depth > 28:
            text = balanced(list(text.leaves()))
        history.append(text)
        if step % 50 == 49:
            del history[-5:]
            text = history[-1]
        vowels += text[place % len(text)] in "aeiou"
    return f"{len(text)} characters, {vowels} vowels"
