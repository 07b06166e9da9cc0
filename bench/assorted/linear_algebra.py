"""Multiplies matrices and solves linear systems, with lists of rows."""


class Matrix:
    def __init__(self, rows: list[list[float]]) -> None:
        self.rows = rows

    def __matmul__(self, other: "Matrix") -> "Matrix":
        columns = list(zip(*other.rows))
        return Matrix([[sum(a * b for a, b in zip(row, column)) for column in columns] for row in self.rows])

    def solve(self, values: list[float]) -> list[float]:
        rows = [[*row, value] for row, value in zip(self.rows, values)]
        size = len(rows)
        for column in range(size):
            pivot = max(range(column, size), key=lambda index: abs(rows[index][column]))
            rows[column], rows[pivot] = rows[pivot], rows[column]
            top = rows[column]
            for row in rows[column + 1 :]:
                factor = row[column] / top[column]
                for index in range(column, size + 1):
                    row[index] -= factor * top[index]
        answer = [0.0] * size
        for column in range(size - 1, -1, -1):
            known = sum(rows[column][index] * answer[index] for index in range(column + 1, size))
            answer[column] = (rows[column][size] - known) / rows[column][column]
        return answer


def main() -> str:
    total = 0.0
    for size in range(30, 62, 2):
        matrix = Matrix([[(x * y + 3 * x) % 11 / 7 + 9 * (x == y) for x in range(size)] for y in range(size)])
        total += sum((matrix @ matrix).solve([float(index) for index in range(size)]))
    return f"total {total:.6f}"
