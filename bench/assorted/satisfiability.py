"""Solves random logic formulas by backtracking, with unit propagation and a trail to undo."""


class Clause:
    def __init__(self, literals: list[int]) -> None:
        self.literals = literals

    def open_literals(self, values: dict[int, bool]) -> "list[int] | None":
        """None if the clause is satisfied."""
        undecided = []
        for literal in self.literals:
            value = values.get(abs(literal))
            if value is None:
                undecided.append(literal)
            elif value == (literal > 0):
                return None
        return undecided


class Solver:
    def __init__(self, count: int, clauses: list[Clause]) -> None:
        self.count = count
        self.values: dict[int, bool] = {}
        self.trail: list[int] = []
        self.watching: dict[int, list[Clause]] = {}
        for clause in clauses:
            for literal in clause.literals:
                self.watching.setdefault(-literal, []).append(clause)

    def assume(self, literal: int) -> bool:
        pending = [literal]
        while pending:
            literal = pending.pop()
            if abs(literal) in self.values:
                continue
            self.values[abs(literal)] = literal > 0
            self.trail.append(abs(literal))
            for clause in self.watching.get(literal, ()):
                undecided = clause.open_literals(self.values)
                if undecided == []:
                    return False
                if undecided and len(undecided) == 1:
                    pending.append(undecided[0])
        return True

    def solve(self) -> bool:
        variable = next((each for each in range(1, self.count + 1) if each not in self.values), None)
        if variable is None:
            return True
        mark = len(self.trail)
        for literal in (variable, -variable):
            if self.assume(literal) and self.solve():
                return True
            while len(self.trail) > mark:
                del self.values[self.trail.pop()]
        return False


def main() -> str:
    state, solved = 7, 0
    for _ in range(32):
        literals = []
        for _ in range(170 * 3):
            state = state * 48271 % 2147483647
            literals.append((1 + state % 40) * (1 if state & 1024 else -1))
        solved += Solver(40, [Clause(literals[start : start + 3]) for start in range(0, len(literals), 3)]).solve()
    return f"{solved} can be satisfied"
