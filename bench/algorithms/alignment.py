"""Aligns DNA sequences by dynamic programming, and traces the best alignments back."""


def sequence(seed: int, length: int) -> str:
    letters = []
    for _ in range(length):
        seed = (seed * 6364136223846793005 + 1442695040888963407) & 0xFFFFFFFFFFFFFFFF
        letters.append("ACGT"[seed >> 62])
    return "".join(letters)


def score(first: str, second: str, match: int = 2, mismatch: int = -1) -> int:
    return match if first == second else mismatch


def align(first: str, second: str, gap: int = -2) -> tuple[int, str]:
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for row in range(len(first) + 1):
        table[row][0] = row * gap
    table[0] = [column * gap for column in range(len(second) + 1)]
    for row, letter in enumerate(first, 1):
        for column, other in enumerate(second, 1):
            table[row][column] = max(
                table[row - 1][column - 1] + score(letter, other),
                table[row - 1][column] + gap,
                table[row][column - 1] + gap,
            )
    row, column = len(first), len(second)
    marks = ""
    while row and column:
        if table[row][column] == table[row - 1][column] + gap:
            row, marks = row - 1, marks + "-"
        elif table[row][column] == table[row][column - 1] + gap:
            column, marks = column - 1, marks + "+"
        else:
            row, column = row - 1, column - 1
            marks += "|" if first[row] == second[column] else "x"
    return table[-1][-1], marks[::-1]


def main() -> str:
    genes = [sequence(seed, 180 + seed * 5) for seed in range(9)]
    results = [align(first, second) for index, first in enumerate(genes) for second in genes[:index]]
    best, marks = max(results)
    return f"best {best}, {marks.count('|')} matches, total {sum(each for each, _ in results)}"
