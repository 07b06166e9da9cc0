"""A spreadsheet whose formulas are trees built by operators, recalculated through a visitor."""


class Formula:
    def __add__(self, other: "Formula | int") -> "Formula":
        return Sum([self, lift(other)])

    def __radd__(self, other: int) -> "Formula":
        return Sum([lift(other), self])

    def __mul__(self, other: "Formula | int") -> "Formula":
        return Product(self, lift(other))


class Constant(Formula):
    def __init__(self, value: int) -> None:
        self.value = value


class Reference(Formula):
    def __init__(self, column: str, row: int) -> None:
        self.address = f"{column}{row}"


class Sum(Formula):
    def __init__(self, terms: list[Formula]) -> None:
        self.terms = terms


class Product(Formula):
    def __init__(self, left: Formula, right: Formula) -> None:
        self.left = left
        self.right = right


def lift(value: "Formula | int") -> Formula:
    return value if isinstance(value, Formula) else Constant(value)


class Sheet:
    def __init__(self) -> None:
        self.formulas: dict[str, Formula] = {}
        self.values: dict[str, int] = {}
        self.readers: dict[str, set[str]] = {}
        self.active: list[str] = []

    def __setitem__(self, address: str, formula: "Formula | int") -> None:
        self.formulas[address] = lift(formula)
        stale = [address]
        while stale:
            cell = stale.pop()
            self.values.pop(cell, None)
            stale.extend(self.readers.pop(cell, ()))

    def __getitem__(self, address: str) -> int:
        if self.active:
            self.readers.setdefault(address, set()).add(self.active[-1])
        if address not in self.values:
            self.active.append(address)
            self.values[address] = self.visit(self.formulas[address]) % 1000003
            self.active.pop()
        return self.values[address]

    def visit(self, formula: Formula) -> int:
        return getattr(self, "visit_" + type(formula).__name__.lower())(formula)

    def visit_constant(self, formula: Constant) -> int:
        return formula.value

    def visit_reference(self, formula: Reference) -> int:
        return self[formula.address]

    def visit_sum(self, formula: Sum) -> int:
        return sum(self.visit(term) for term in formula.terms)

    def visit_product(self, formula: Product) -> int:
        return self.visit(formula.left) * self.visit(formula.right)


def main() -> str:
    sheet = Sheet()
    rows = range(1, 81)
    sheet["D0"] = 0
    for row in rows:
        sheet[f"A{row}"] = row * 3
        sheet[f"B{row}"] = 5 + Reference("A", row) * 2
        sheet[f"C{row}"] = Sum([Reference("B", above) for above in range(max(1, row - 5), row + 1)])
        sheet[f"D{row}"] = Reference("D", row - 1) + Reference("C", row) * Reference("A", row)
    checksum = 0
    for edit in range(1200):
        sheet[f"A{edit * 29 % 80 + 1}"] = edit
        checksum += sum(sheet[f"D{row}"] for row in rows)
    return f"checksum {checksum}, total {sheet['D80']}"
