"""Solves linear programmes with the simplex method."""

EPSILON = 1e-9


class Tableau:
    def __init__(self, gains: list[float], rows: list[list[float]], limits: list[float]) -> None:
        count = len(rows)
        self.rows = [
            [*row, *(float(place == number) for place in range(count)), limit]
            for number, (row, limit) in enumerate(zip(rows, limits))
        ]
        self.costs = [-gain for gain in gains] + [0.0] * (count + 1)
        self.pivots = 0

    def pivot(self, number: int, column: int) -> None:
        scale = self.rows[number][column]
        chosen = self.rows[number] = [value / scale for value in self.rows[number]]
        for row in [*self.rows, self.costs]:
            factor = row[column]
            if row is not chosen and abs(factor) > EPSILON:
                for place, value in enumerate(chosen):
                    row[place] -= factor * value
        self.pivots += 1

    def solve(self) -> float:
        while True:
            column = min(range(len(self.costs) - 1), key=self.costs.__getitem__)
            if self.costs[column] > -EPSILON:
                return self.costs[-1]
            ratios = [(row[-1] / row[column], number) for number, row in enumerate(self.rows) if row[column] > EPSILON]
            self.pivot(min(ratios)[1], column)


def main() -> str:
    total, pivots = 0.0, 0
    for problem in range(40):
        rows = [[1.0 + pow(3 + problem, 5 + row * 40 + place, 1009) % 23 for place in range(40)] for row in range(30)]
        gains = [10.0 + (place * 17 + problem) % 5 for place in range(40)]
        tableau = Tableau(gains, rows, [900.0 + row * 37 % 200 for row in range(30)])
        total += tableau.solve()
        pivots += tableau.pivots
    return f"{total:.4f} after {pivots} pivots"
