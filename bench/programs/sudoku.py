"""Digs Sudoku puzzles out of a full grid, checking with sets and backtracking that each has one solution."""

DIGITS = frozenset(range(1, 10))


class Board:
    def __init__(self, cells: list[int]) -> None:
        self.rows: list[set[int]] = [set() for _ in range(9)]
        self.columns: list[set[int]] = [set() for _ in range(9)]
        self.boxes: list[set[int]] = [set() for _ in range(9)]
        self.empty = [index for index, digit in enumerate(cells) if not digit]
        self.guesses = 0
        for index, digit in enumerate(cells):
            if digit:
                for group in self.groups(index):
                    group.add(digit)

    def groups(self, index: int) -> tuple[set[int], set[int], set[int]]:
        row, column = divmod(index, 9)
        return self.rows[row], self.columns[column], self.boxes[row // 3 * 3 + column // 3]

    def candidates(self, index: int) -> frozenset[int]:
        row, column, box = self.groups(index)
        return DIGITS - row - column - box

    def count_solutions(self, limit: int) -> int:
        if not self.empty:
            return 1
        index = min(self.empty, key=lambda cell: len(self.candidates(cell)))
        self.empty.remove(index)
        found = 0
        for digit in sorted(self.candidates(index)):
            self.guesses += 1
            for group in self.groups(index):
                group.add(digit)
            found += self.count_solutions(limit - found)
            for group in self.groups(index):
                group.discard(digit)
            if found >= limit:
                break
        self.empty.append(index)
        return found


def full_grid(shift: int) -> list[int]:
    return [(row * 3 + row // 3 + column + shift) % 9 + 1 for row in range(9) for column in range(9)]


def dig(cells: list[int], stride: int, attempts: int) -> int:
    guesses = 0
    for step in range(attempts):
        index = step * stride % 81
        digit, cells[index] = cells[index], 0
        board = Board(cells)
        if board.count_solutions(2) != 1:
            cells[index] = digit
        guesses += board.guesses
    return guesses


def main() -> str:
    guesses = 0
    clues = []
    for number in range(8):
        cells = full_grid(number)
        guesses += dig(cells, (7, 11, 13, 17, 19)[number % 5], 56)
        clues.append(81 - cells.count(0))
    return f"clues {clues}, {guesses} guesses"
