"""Clusters points, then trains a logistic classifier on the clusters: floating point in comprehensions."""

import math

Point = list[float]


class Generator:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def uniform(self) -> float:
        self.state = (self.state * 1103515245 + 12345) % 2**31
        return self.state / 2**31

    def bell(self, mean: float) -> float:
        return mean + (self.uniform() + self.uniform() + self.uniform() - 1.5) * 2.0


def squared_distance(a: Point, b: Point) -> float:
    return sum((x - y) ** 2 for x, y in zip(a, b))


def nearest(point: Point, centres: list[Point]) -> int:
    distances = [squared_distance(point, centre) for centre in centres]
    return distances.index(min(distances))


def cluster(points: list[Point], count: int, rounds: int) -> list[int]:
    centres = points[:count]
    labels: list[int] = []
    for _ in range(rounds):
        labels = [nearest(point, centres) for point in points]
        groups = [[point for point, label in zip(points, labels) if label == index] for index in range(count)]
        centres = [[sum(column) / len(group) for column in zip(*group)] for group in groups]
    return labels


class Model:
    def __init__(self, features: int) -> None:
        self.weights = [0.0] * features
        self.bias = 0.0

    def predict(self, point: Point) -> float:
        activation = self.bias
        for weight, value in zip(self.weights, point):
            activation += weight * value
        return 1.0 / (1.0 + math.exp(-activation))

    def learn(self, point: Point, target: float, rate: float) -> None:
        step = rate * (target - self.predict(point))
        self.bias += step
        for index, value in enumerate(point):
            self.weights[index] += step * value


def main() -> str:
    generator = Generator(2024)
    points = [[generator.bell((number % 4 * (axis + 1)) % 5) for axis in range(6)] for number in range(3200)]
    labels = cluster(points, count=4, rounds=8)
    model = Model(6)
    for epoch in range(15):
        for point, label in zip(points, labels):
            model.learn(point, float(label == 0), 0.05 / (1 + epoch))
    correct = sum((model.predict(point) > 0.5) == (label == 0) for point, label in zip(points, labels))
    return f"sizes {[labels.count(label) for label in range(4)]}, {correct} correct, bias {model.bias:.4f}"
