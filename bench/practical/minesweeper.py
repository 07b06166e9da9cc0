"""Plays Minesweeper by reasoning about sets of cells."""

from collections.abc import Iterator

WIDTH, HEIGHT = 24, 16
Cell = tuple[int, int]


def around(cell: Cell) -> Iterator[Cell]:
    x, y = cell
    for other_x in range(max(x - 1, 0), min(x + 2, WIDTH)):
        for other_y in range(max(y - 1, 0), min(y + 2, HEIGHT)):
            if other_x != x or other_y != y:
                yield other_x, other_y


class Game:
    def __init__(self, seed: int) -> None:
        self.mines: set[Cell] = set()
        while len(self.mines) < 60:
            seed = seed * 16807 % 2147483647
            self.mines.add((seed % WIDTH, seed // 64 % HEIGHT))
        self.shown: dict[Cell, int] = {}
        self.flags: set[Cell] = set()
        self.hints = 0

    def reveal(self, start: Cell) -> None:
        stack = [start]
        while stack:
            cell = stack.pop()
            if cell not in self.shown:
                count = self.shown[cell] = sum(each in self.mines for each in around(cell))
                if count == 0:
                    stack.extend(around(cell))

    def deduce(self) -> bool:
        progress = False
        for cell, count in list(self.shown.items()):
            hidden = [each for each in around(cell) if each not in self.shown]
            unknown = [each for each in hidden if each not in self.flags]
            if unknown and len(hidden) == count:
                self.flags.update(unknown)
            elif unknown and len(hidden) - len(unknown) == count:
                for each in unknown:
                    self.reveal(each)
            else:
                continue
            progress = True
        return progress

    def play(self) -> None:
        for cell in [(x, y) for x in range(WIDTH) for y in range(HEIGHT)]:
            if cell not in self.shown and cell not in self.mines:
                self.hints += 1
                self.reveal(cell)
                while self.deduce():
                    pass


def main() -> str:
    games = [Game(seed * 7717) for seed in range(1, 17)]
    for game in games:
        game.play()
    return str([(game.hints, len(game.flags)) for game in games[::4]])
