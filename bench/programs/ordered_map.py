"""A balanced search tree used as an ordered map: recursion, rotations and nested generators."""

from collections.abc import Iterator


class Node:
    def __init__(self, key: int, value: str) -> None:
        self.key = key
        self.value = value
        self.left: Node | None = None
        self.right: Node | None = None
        self.level = 1


def skew(node: Node) -> Node:
    left = node.left
    if left is None or left.level != node.level:
        return node
    node.left, left.right = left.right, node
    return left


def split(node: Node) -> Node:
    right = node.right
    if right is None or right.right is None or right.right.level != node.level:
        return node
    node.right, right.left = right.left, node
    right.level += 1
    return right


def insert(node: "Node | None", key: int, value: str) -> Node:
    if node is None:
        return Node(key, value)
    if key < node.key:
        node.left = insert(node.left, key, value)
    elif key > node.key:
        node.right = insert(node.right, key, value)
    else:
        node.value = value
    return split(skew(node))


def between(node: "Node | None", low: int, high: int) -> Iterator[Node]:
    if node is None:
        return
    if low < node.key:
        yield from between(node.left, low, high)
    if low <= node.key < high:
        yield node
    if node.key < high:
        yield from between(node.right, low, high)


def height(node: "Node | None") -> int:
    return 0 if node is None else 1 + max(height(node.left), height(node.right))


class OrderedMap:
    def __init__(self) -> None:
        self.root: Node | None = None

    def __setitem__(self, key: int, value: str) -> None:
        self.root = insert(self.root, key, value)

    def __contains__(self, key: int) -> bool:
        node = self.root
        while node is not None and node.key != key:
            node = node.left if key < node.key else node.right
        return node is not None


def main() -> str:
    bookings = OrderedMap()
    clashes = letters = 0
    for number in range(35000):
        slot = (number**3 + number * 7919) % 200003
        if slot in bookings:
            clashes += 1
        bookings[slot] = f"guest {number}"
        if number % 20 == 0:
            letters += sum(len(node.value) for node in between(bookings.root, slot, slot + 500))
    return f"height {height(bookings.root)}, {clashes} clashes, {letters} letters"
