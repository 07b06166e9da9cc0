"""Differentiates and simplifies expression trees made of dataclasses, with pattern matching."""

from dataclasses import dataclass


@dataclass
class Number:
    value: int


@dataclass
class Variable:
    name: str


@dataclass
class Add:
    left: "Expression"
    right: "Expression"


@dataclass
class Multiply:
    left: "Expression"
    right: "Expression"


Expression = Number | Variable | Add | Multiply


def derive(expression: Expression, name: str) -> Expression:
    match expression:
        case Number():
            return Number(0)
        case Variable(own):
            return Number(int(own == name))
        case Add(left, right):
            return Add(derive(left, name), derive(right, name))
        case Multiply(left, right):
            return Add(Multiply(derive(left, name), right), Multiply(left, derive(right, name)))


def simplify(expression: Expression) -> Expression:
    if isinstance(expression, (Number, Variable)):
        return expression
    left, right = simplify(expression.left), simplify(expression.right)
    match expression, left, right:
        case Add(), Number(first), Number(second):
            return Number(first + second)
        case Multiply(), Number(first), Number(second):
            return Number(first * second)
        case (Add(), Number(0), other) | (Add(), other, Number(0)) | (Multiply(), Number(1), other):
            return other
        case (Multiply(), Number(0), _) | (Multiply(), _, Number(0)):
            return Number(0)
    return type(expression)(left, right)


def evaluate(expression: Expression, values: dict[str, int]) -> int:
    if isinstance(expression, Number):
        return expression.value
    if isinstance(expression, Variable):
        return values[expression.name]
    left, right = evaluate(expression.left, values), evaluate(expression.right, values)
    return (left + right if isinstance(expression, Add) else left * right) % 1000003


def build(seed: int, depth: int) -> Expression:
    if not depth:
        return Variable("xy"[seed % 2]) if seed % 3 else Number(seed % 7)
    return (Add if seed % 5 < 3 else Multiply)(build(seed * 7 + 1, depth - 1), build(seed * 3 + 2, depth - 1))


def main() -> str:
    total = 0
    for seed in range(130):
        second = simplify(derive(simplify(derive(build(seed, 6), "x")), "y"))
        total += sum(evaluate(second, {"x": x, "y": seed}) for x in range(4))
    return f"total {total}"
