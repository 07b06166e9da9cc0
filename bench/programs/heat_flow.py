"""Heat spreading through a plate, solved line by line: floating point over lists of lists."""

Grid = list[list[float]]
SIDE = 48


def solve_line(values: list[float], rate: float) -> list[float]:
    """Take one implicit step along a line whose ends are held fixed."""
    size = len(values)
    upper = [0.0] * size
    result = values[:]
    for i in range(1, size - 1):
        pivot = 1.0 + 2.0 * rate + rate * upper[i - 1]
        upper[i] = -rate / pivot
        result[i] = (values[i] + rate * result[i - 1]) / pivot
    for i in range(size - 2, 0, -1):
        result[i] -= upper[i] * result[i + 1]
    return result


def transpose(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid)]


def implicit_step(grid: Grid, rate: float) -> Grid:
    across = [solve_line(row, rate) for row in grid]
    return transpose([solve_line(column, rate) for column in transpose(across)])


def explicit_step(grid: Grid, rate: float) -> Grid:
    result = [row[:] for row in grid]
    for y in range(1, SIDE - 1):
        for x in range(1, SIDE - 1):
            around = grid[y - 1][x] + grid[y + 1][x] + grid[y][x - 1] + grid[y][x + 1]
            result[y][x] += rate * (around - 4.0 * grid[y][x])
    return result


def heat(grid: Grid, step: int) -> None:
    grid[10 + step % 25][12] += 40.0
    grid[30][8 + step * 3 % 31] += 25.0


def largest_gap(first: Grid, second: Grid) -> float:
    return max(abs(a - b) for left, right in zip(first, second) for a, b in zip(left, right))


def main() -> str:
    implicit = [[20.0] * SIDE for _ in range(SIDE)]
    explicit = [row[:] for row in implicit]
    for step in range(130):
        heat(implicit, step)
        heat(explicit, step)
        implicit = implicit_step(implicit, 0.2)
        explicit = explicit_step(explicit, 0.2)
    return f"centre {implicit[24][24]:.6f}, methods differ by {largest_gap(implicit, explicit):.6f}"
