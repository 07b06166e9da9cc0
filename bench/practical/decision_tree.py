"""Grows a decision tree by Gini impurity, and scores it."""

from typing import NamedTuple


class Sample(NamedTuple):
    features: tuple[float, ...]
    label: int


class Node:
    def __init__(self, samples: list[Sample], depth: int) -> None:
        counts = tally(samples)
        self.label = counts.index(max(counts))
        self.children: tuple[Node, Node] | None = None
        if depth == 0 or len(samples) < 8 or max(counts) == len(samples):
            return
        _, self.feature, self.threshold = min(best_split(samples, feature) for feature in range(4))
        low = [sample for sample in samples if sample.features[self.feature] <= self.threshold]
        high = [sample for sample in samples if sample.features[self.feature] > self.threshold]
        if low and high:
            self.children = Node(low, depth - 1), Node(high, depth - 1)

    def predict(self, features: tuple[float, ...]) -> int:
        if self.children is None:
            return self.label
        return self.children[features[self.feature] > self.threshold].predict(features)


def tally(samples: list[Sample]) -> list[int]:
    counts = [0, 0, 0]
    for sample in samples:
        counts[sample.label] += 1
    return counts


def impurity(counts: list[int]) -> float:
    total = sum(counts)
    return total * (1 - sum((count / total) ** 2 for count in counts))


def best_split(samples: list[Sample], feature: int) -> tuple[float, int, float]:
    ordered = sorted(samples, key=lambda sample: sample.features[feature])
    left, right = [0, 0, 0], tally(samples)
    best = float("inf"), feature, 0.0
    for sample in ordered[:-1]:
        left[sample.label] += 1
        right[sample.label] -= 1
        score = impurity(left) + impurity(right)
        if score < best[0]:
            best = score, feature, sample.features[feature]
    return best


def make(number: int) -> Sample:
    features = tuple(number * prime % 10007 / 10007 for prime in (1237, 4567, 7919, 3331))
    a, b, c, _ = features
    return Sample(features, (a + b * c > 0.7) + (a * a - c > 0.1))


def main() -> str:
    samples = [make(number) for number in range(7000)]
    tree = Node(samples[:5000], 7)
    return f"{sum(tree.predict(features) == label for features, label in samples[5000:])} right"
