"""A little object store: descriptors, decorators, keyword arguments and cached queries."""

import operator
from collections import OrderedDict
from collections.abc import Callable
from functools import wraps

TESTS: dict[str, Callable] = {"is": operator.eq, "above": operator.gt, "below": operator.lt, "has": operator.contains}


class Field:
    def __init__(self, kind: type, default: object = None) -> None:
        self.kind = kind
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, record: "Record", owner: type) -> object:
        return record.values.get(self.name, self.default)

    def __set__(self, record: "Record", value: object) -> None:
        if not isinstance(value, self.kind):
            raise TypeError(f"{self.name} must be {self.kind.__name__}")
        record.values[self.name] = value


class Record:
    def __init__(self, **values: object) -> None:
        self.values: dict[str, object] = {}
        for name, value in values.items():
            setattr(self, name, value)

    def replace(self, **changes: object) -> "Record":
        return type(self)(**{**self.values, **changes})


class Book(Record):
    title = Field(str)
    year = Field(int)
    shelf = Field(str, default="store room")
    loans = Field(int, default=0)


def cached(method: Callable[..., list[Record]]) -> Callable[..., list[Record]]:
    @wraps(method)
    def wrapper(table: "Table", **conditions: object) -> list[Record]:
        key = tuple(sorted(conditions.items()))
        if key in table.cache:
            table.cache.move_to_end(key)
        else:
            table.cache[key] = method(table, **conditions)
            if len(table.cache) > 12:
                table.cache.popitem(last=False)
        return table.cache[key]

    return wrapper


class Table:
    def __init__(self) -> None:
        self.records: dict[int, Record] = {}
        self.cache: OrderedDict[tuple, list[Record]] = OrderedDict()

    def save(self, key: int, record: Record) -> None:
        self.records[key] = record
        self.cache.clear()

    @cached
    def where(self, **conditions: object) -> list[Record]:
        records = list(self.records.values())
        for condition, wanted in conditions.items():
            name, test = condition.split("__")
            records = [record for record in records if TESTS[test](getattr(record, name), wanted)]
        return records


def main() -> str:
    books = Table()
    for key in range(200):
        books.save(key, Book(title=f"Volume {key * 37 % 1000}", year=1950 + key * 7 % 70))
    found = 0
    for day in range(660):
        for key in range(day % 7, 200, 7):
            books.save(key, books.records[key].replace(loans=(day + key) % 9, shelf="ABC"[key % 3]))
        for visitor in range(20):
            found += len(books.where(year__above=1960 + visitor % 3 * 20, shelf__is="A"))
            found += len(books.where(title__has=str(visitor % 2), loans__below=4))
    return f"{found} books found"
