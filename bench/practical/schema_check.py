"""Validates nested documents against a schema, and gathers the errors."""

from typing import Any


class Invalid(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.path: list[str] = []


class Schema:
    def check(self, value: Any) -> Any:
        raise NotImplementedError


class Number(Schema):
    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high

    def check(self, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, (int, float)):
            raise Invalid("not a number")
        if not self.low <= value <= self.high:
            raise Invalid("out of range")
        return value


class Text(Schema):
    def __init__(self, longest: int) -> None:
        self.longest = longest

    def check(self, value: Any) -> Any:
        if not isinstance(value, str) or len(value) > self.longest:
            raise Invalid("bad text")
        return value.strip()


class Optional(Schema):
    def __init__(self, inner: Schema) -> None:
        self.inner = inner

    def check(self, value: Any) -> Any:
        return None if value is None else self.inner.check(value)


class Many(Schema):
    def __init__(self, inner: Schema) -> None:
        self.inner = inner

    def check(self, value: Any) -> Any:
        if not isinstance(value, list):
            raise Invalid("not a list")
        return [self.inner.check(item) for item in value]


class Record(Schema):
    def __init__(self, **fields: Schema) -> None:
        self.fields = fields

    def check(self, value: Any) -> Any:
        clean = {}
        for name, schema in self.fields.items():
            try:
                clean[name] = schema.check(value.get(name))
            except Invalid as error:
                error.path.append(name)
                raise
        return clean


LINE = Record(code=Text(8), count=Number(1, 50), price=Number(0, 500), note=Optional(Text(20)))
ORDER = Record(id=Number(0, 1e9), buyer=Record(name=Text(30), age=Optional(Number(18, 120))), lines=Many(LINE))


def document(number: int) -> dict[str, Any]:
    lines = [
        {"code": f"P{(number + row) % 900}", "count": 1 + (number * row) % 51, "price": number % 499 + 0.5}
        for row in range(1 + number % 6)
    ]
    return {"id": number, "buyer": {"name": " Ada ", "age": 17 + number % 70 if number % 3 else None}, "lines": lines}


def main() -> str:
    errors: dict[str, int] = {}
    total = 0
    documents = [document(number) for number in range(4000)]
    for each in documents * 10:
        try:
            total += len(ORDER.check(each)["lines"])
        except Invalid as error:
            key = ".".join(reversed(error.path)) + f": {error}"
            errors[key] = errors.get(key, 0) + 1
    return f"{total} {sorted(errors.items())}"
