"""Evaluates arithmetic with parser combinators: closures all the way down."""

import operator
from collections.abc import Callable

Results = list[tuple[int, int]]
Parser = Callable[[str, int], Results]


def symbol(character: str) -> Parser:
    def parse(text: str, position: int) -> Results:
        return [(0, position + 1)] if text[position : position + 1] == character else []

    return parse


def span(test: Callable[[str], bool], convert: Callable[[str], int]) -> Parser:
    def parse(text: str, position: int) -> Results:
        end = position
        while end < len(text) and test(text[end]):
            end += 1
        return [(convert(text[position:end]), end)] if end > position else []

    return parse


def either(*options: Parser) -> Parser:
    def parse(text: str, position: int) -> Results:
        for option in options:
            if results := option(text, position):
                return results
        return []

    return parse


def bind(first: Parser, then: Callable[[int], Parser]) -> Parser:
    return lambda text, position: [
        result for value, after in first(text, position) for result in then(value)(text, after)
    ]


def succeed(value: int) -> Parser:
    return lambda text, position: [(value, position)]


def infix(operand: Parser, operators: dict[str, Callable[[int, int], int]]) -> Parser:
    def step(left: int, sign: str) -> Parser:
        return bind(symbol(sign), lambda _: bind(operand, lambda right: rest(operators[sign](left, right))))

    def rest(left: int) -> Parser:
        return either(*[step(left, sign) for sign in operators], succeed(left))

    return bind(operand, rest)


def grammar(variables: dict[str, int]) -> Parser:
    def inner(text: str, position: int) -> Results:
        return expression(text, position)

    group = bind(symbol("("), lambda _: bind(inner, lambda value: bind(symbol(")"), lambda _: succeed(value))))
    atom = either(span(str.isdigit, int), span(str.isalpha, variables.__getitem__), group)
    term = infix(atom, {"*": operator.mul, "%": lambda left, right: left % (right or 1)})
    expression = infix(term, {"+": operator.add, "-": operator.sub})
    return expression


def formula(seed: int, depth: int) -> str:
    if depth == 0:
        return ("width", "height", str(seed % 97), str(seed % 13))[seed % 4]
    text = formula(seed * 3 + 1, depth - 1) + "+*-%+"[seed % 5] + formula(seed * 5 + 2, depth - 1)
    return f"({text})" if seed % 3 else text


def main() -> str:
    parse = grammar({"width": 12, "height": 7})
    total = 0
    for seed in range(890):
        [(value, _)] = parse(formula(seed, 4), 0)
        total = (total * 31 + value) % 1000000007
    return f"checksum {total}"
