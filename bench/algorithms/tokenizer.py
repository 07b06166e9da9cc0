"""Reads and writes S-expressions with a scanner that works one character at a time."""

from typing import NamedTuple, Union

Tree = Union[int, str, list["Tree"]]


class Token(NamedTuple):
    kind: str
    text: str
    line: int


class Scanner:
    def __init__(self, source: str) -> None:
        self.source = source
        self.position = 0
        self.line = 1

    def peek(self) -> str:
        return self.source[self.position] if self.position < len(self.source) else ""

    def advance(self) -> str:
        character = self.peek()
        self.position += 1
        if character == "\n":
            self.line += 1
        return character

    def __iter__(self) -> "Scanner":
        return self

    def __next__(self) -> Token:
        while self.peek().isspace():
            self.advance()
        start = self.position
        character = self.advance()
        if not character:
            raise StopIteration
        if character in "()":
            return Token(character, character, self.line)
        if "0" <= character <= "9":
            while self.peek().isdigit():
                self.advance()
            return Token("number", self.source[start : self.position], self.line)
        while self.peek().isalnum() or self.peek() == "-":
            self.advance()
        return Token("name", self.source[start : self.position], self.line)


def read(source: str) -> Tree:
    stack: list[list[Tree]] = [[]]
    for token in Scanner(source):
        if token.kind == "(":
            stack.append([])
        elif token.kind == ")":
            finished = stack.pop()
            stack[-1].append(finished)
        else:
            stack[-1].append(int(token.text) if token.kind == "number" else token.text)
    return stack[0][0]


def write(tree: Tree, depth: int = 0) -> str:
    if not isinstance(tree, list):
        return str(tree)
    separator = " " if depth > 2 else "\n" + "  " * depth
    return "(" + separator.join(write(each, depth + 1) for each in tree) + ")"


def grow(seed: int, depth: int) -> Tree:
    if not depth:
        return seed if seed % 3 else ("define", "let-values", "x1", "lambda")[seed % 4]
    return [grow(seed * 5 + child, depth - 1) for child in range(2 + seed % 3)]


def main() -> str:
    size = 0
    for seed in range(70):
        tree = grow(seed, 6)
        text = write(tree)
        assert read(text) == tree
        size += len(text)
    return f"{size} characters"
