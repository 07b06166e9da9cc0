"""Runs relational queries as pipelines of iterators over rows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

Row = dict[str, Any]


class Expression:
    def __init__(self, evaluate: Callable[[Row], Any]) -> None:
        self.evaluate = evaluate

    def __gt__(self, bound: float) -> Expression:
        return Expression(lambda row: self.evaluate(row) > bound)

    def __mul__(self, other: Expression) -> Expression:
        return Expression(lambda row: self.evaluate(row) * other.evaluate(row))

    def __and__(self, other: Expression) -> Expression:
        return Expression(lambda row: self.evaluate(row) and other.evaluate(row))


def column(name: str) -> Expression:
    return Expression(lambda row: row[name])


class Query:
    def __init__(self, rows: Iterable[Row]) -> None:
        self.rows = rows

    def __iter__(self) -> Iterator[Row]:
        return iter(self.rows)

    def where(self, condition: Expression) -> Query:
        return Query(row for row in self if condition.evaluate(row))

    def select(self, **columns: Expression) -> Query:
        return Query({name: each.evaluate(row) for name, each in columns.items()} for row in self)

    def join(self, other: Iterable[Row], key: str) -> Query:
        index: dict[Any, list[Row]] = {}
        for row in other:
            index.setdefault(row[key], []).append(row)
        return Query(row | match for row in self for match in index.get(row[key], ()))

    def totals(self, key: str, value: str) -> dict[Any, float]:
        sums: dict[Any, float] = {}
        for row in self:
            sums[row[key]] = sums.get(row[key], 0) + row[value]
        return sums


def main() -> str:
    products = [{"product": number, "price": 2 + number % 40, "aisle": f"A{number % 9}"} for number in range(300)]
    sales = [{"product": number * 31 % 300, "count": number % 11, "day": number % 365} for number in range(20_000)]
    answers = []
    for start in range(0, 360, 30):
        query = (
            Query(sales)
            .where((column("day") > start) & (column("count") > 2))
            .join(products, "product")
            .select(aisle=column("aisle"), income=column("price") * column("count"))
        )
        answers.append(max(query.totals("aisle", "income").items(), key=lambda pair: pair[1]))
    return str(answers[::4])
