"""Polynomials over the rationals, with operators written out in classes."""

from math import gcd


class Ratio:
    __slots__ = ("top", "bottom")

    def __init__(self, top: int, bottom: int = 1) -> None:
        common = gcd(top, bottom) * (1 if bottom > 0 else -1)
        self.top, self.bottom = top // common, bottom // common

    def __add__(self, other: "Ratio | int") -> "Ratio":
        if isinstance(other, int):
            return Ratio(self.top + other * self.bottom, self.bottom)
        return Ratio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    __radd__ = __add__

    def __mul__(self, other: "Ratio | int") -> "Ratio":
        if isinstance(other, int):
            return Ratio(self.top * other, self.bottom)
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    __rmul__ = __mul__

    def __neg__(self) -> "Ratio":
        return Ratio(-self.top, self.bottom)

    def __bool__(self) -> bool:
        return self.top != 0


class Polynomial:
    def __init__(self, terms: list[Ratio]) -> None:
        while terms and not terms[-1]:
            terms.pop()
        self.terms = terms

    def __len__(self) -> int:
        return len(self.terms)

    def __getitem__(self, power: int) -> Ratio:
        return self.terms[power] if power < len(self) else Ratio(0)

    def __add__(self, other: "Polynomial") -> "Polynomial":
        return Polynomial([self[power] + other[power] for power in range(max(len(self), len(other)))])

    def __mul__(self, other: "Polynomial") -> "Polynomial":
        product = [Ratio(0)] * (len(self) + len(other))
        for i, left in enumerate(self.terms):
            for j, right in enumerate(other.terms):
                product[i + j] += left * right
        return Polynomial(product)

    def __call__(self, point: int) -> "Ratio | int":
        total: Ratio | int = 0
        for term in reversed(self.terms):
            total = point * total + term
        return total

    def derivative(self) -> "Polynomial":
        return Polynomial([power * term for power, term in enumerate(self.terms)][1:])


def interpolate(values: list[int]) -> Polynomial:
    result = Polynomial([])
    for node, value in enumerate(values):
        basis = Polynomial([Ratio(value)])
        for other in range(len(values)):
            if other != node:
                basis *= Polynomial([-Ratio(other, node - other), Ratio(1, node - other)])
        result += basis
    return result


def main() -> str:
    total = Ratio(0)
    for seed in range(260):
        curve = interpolate([(seed + node) ** 2 % 23 + 1 for node in range(7)])
        slope = curve.derivative()
        total += sum(curve(point) + slope(point) for point in range(-3, 10))
    return f"{total.top}/{total.bottom}"
