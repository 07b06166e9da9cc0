"""Trains a tiny network with reverse-mode differentiation: a graph of small objects and closures."""

import math
from collections.abc import Callable


class Scalar:
    def __init__(self, value: float, inputs: "tuple[Scalar, ...]" = ()) -> None:
        self.value = value
        self.gradient = 0.0
        self.inputs = inputs
        self.propagate: Callable[[float], None] | None = None

    def __add__(self, other: "Scalar") -> "Scalar":
        def propagate(gradient: float) -> None:
            self.gradient += gradient
            other.gradient += gradient

        result = Scalar(self.value + other.value, (self, other))
        result.propagate = propagate
        return result

    def __mul__(self, other: "Scalar") -> "Scalar":
        def propagate(gradient: float) -> None:
            self.gradient += other.value * gradient
            other.gradient += self.value * gradient

        result = Scalar(self.value * other.value, (self, other))
        result.propagate = propagate
        return result

    def squashed(self) -> "Scalar":
        value = math.tanh(self.value)

        def propagate(gradient: float) -> None:
            self.gradient += (1 - value * value) * gradient

        result = Scalar(value, (self,))
        result.propagate = propagate
        return result


def ordered(node: Scalar, seen: set[Scalar], nodes: list[Scalar]) -> list[Scalar]:
    if node not in seen:
        seen.add(node)
        for each in node.inputs:
            ordered(each, seen, nodes)
        nodes.append(node)
    return nodes


class Layer:
    def __init__(self, inputs: int, outputs: int) -> None:
        self.rows = [
            [Scalar(math.sin(7 * row + 3 * column + inputs)) for column in range(inputs + 1)] for row in range(outputs)
        ]

    def __call__(self, signals: list[Scalar]) -> list[Scalar]:
        return [sum((weight * signal for weight, signal in zip(row, signals)), row[-1]).squashed() for row in self.rows]


def main() -> str:
    layers = [Layer(2, 6), Layer(6, 6), Layer(6, 1)]
    weights = [weight for layer in layers for row in layer.rows for weight in row]
    total = 0.0
    for step in range(1100):
        x, y = math.sin(step), math.cos(step * 1.7)
        signals = [Scalar(x), Scalar(y)]
        for layer in layers:
            signals = layer(signals)
        error = signals[0] + Scalar(-x * y)
        loss = error * error
        loss.gradient = 1.0
        for node in reversed(ordered(loss, set(), [])):
            if node.propagate:
                node.propagate(node.gradient)
        for weight in weights:
            weight.value -= 0.03 * weight.gradient
            weight.gradient = 0.0
        total += loss.value
    return f"loss {total:.4f}"
