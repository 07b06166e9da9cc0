"""A B-tree with range scans, under a table that is changed and queried."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator

ORDER = 12


class Leaf:
    def __init__(self, keys: list[int], rows: list[dict], following: "Leaf | None") -> None:
        self.keys, self.rows, self.following = keys, rows, following

    def leaf_for(self, key: int) -> "Leaf":
        return self

    def insert(self, key: int, row: dict) -> "tuple[int, Leaf] | None":
        position = bisect_left(self.keys, key)
        if position < len(self.keys) and self.keys[position] == key:
            self.rows[position] = row
            return None
        self.keys.insert(position, key)
        self.rows.insert(position, row)
        if len(self.keys) <= ORDER:
            return None
        half = ORDER // 2
        self.following = Leaf(self.keys[half:], self.rows[half:], self.following)
        del self.keys[half:], self.rows[half:]
        return self.following.keys[0], self.following


class Branch:
    def __init__(self, keys: list[int], children: "list[Branch | Leaf]") -> None:
        self.keys, self.children = keys, children

    def leaf_for(self, key: int) -> Leaf:
        return self.children[bisect_right(self.keys, key)].leaf_for(key)

    def insert(self, key: int, row: dict) -> "tuple[int, Branch] | None":
        position = bisect_right(self.keys, key)
        split = self.children[position].insert(key, row)
        if split:
            self.keys.insert(position, split[0])
            self.children.insert(position + 1, split[1])
        if len(self.keys) <= ORDER:
            return None
        half = ORDER // 2
        raised = self.keys[half], Branch(self.keys[half + 1 :], self.children[half + 1 :])
        del self.keys[half:], self.children[half + 1 :]
        return raised


class Table:
    def __init__(self) -> None:
        self.root: Branch | Leaf = Leaf([], [], None)

    def put(self, key: int, **row: int) -> None:
        if split := self.root.insert(key, row):
            self.root = Branch([split[0]], [self.root, split[1]])

    def scan(self, low: int, high: int) -> Iterator[dict]:
        leaf: Leaf | None = self.root.leaf_for(low)
        while leaf:
            for key, row in zip(leaf.keys, leaf.rows):
                if key >= high:
                    return
                if key >= low:
                    yield row
            leaf = leaf.following


def main() -> str:
    table = Table()
    takings = 0
    for number in range(50000):
        key = number * 48271 % 30011
        table.put(key, price=number % 90, count=number % 7)
        if number % 4 == 0:
            takings += sum(row["price"] * row["count"] for row in table.scan(key, key + 60) if row["count"] > 1)
    return f"takings {takings}"
