"""Finds maximum flows and strongly connected parts in generated networks."""

from collections import deque


class Edge:
    def __init__(self, target: int, capacity: float) -> None:
        self.target = target
        self.capacity = capacity
        self.reverse = self


class Network:
    def __init__(self, size: int) -> None:
        self.edges: list[list[Edge]] = [[] for _ in range(size)]
        self.levels: list[int] = []
        self.cursors: list[int] = []

    def connect(self, source: int, target: int, capacity: int) -> None:
        forward, backward = Edge(target, capacity), Edge(source, 0)
        forward.reverse, backward.reverse = backward, forward
        self.edges[source].append(forward)
        self.edges[target].append(backward)

    def find_levels(self, source: int, sink: int) -> bool:
        self.levels = [-1] * len(self.edges)
        self.levels[source] = 0
        queue = deque([source])
        while queue:
            node = queue.popleft()
            for edge in self.edges[node]:
                if edge.capacity and self.levels[edge.target] < 0:
                    self.levels[edge.target] = self.levels[node] + 1
                    queue.append(edge.target)
        return self.levels[sink] >= 0

    def push(self, node: int, sink: int, limit: float) -> float:
        if node == sink:
            return limit
        while self.cursors[node] < len(self.edges[node]):
            edge = self.edges[node][self.cursors[node]]
            if edge.capacity and self.levels[edge.target] == self.levels[node] + 1:
                if pushed := self.push(edge.target, sink, min(limit, edge.capacity)):
                    edge.capacity -= pushed
                    edge.reverse.capacity += pushed
                    return pushed
            self.cursors[node] += 1
        return 0

    def maximum_flow(self, source: int, sink: int) -> float:
        total: float = 0
        while self.find_levels(source, sink):
            self.cursors = [0] * len(self.edges)
            while pushed := self.push(source, sink, float("inf")):
                total += pushed
        return total

    def components(self) -> int:
        order: dict[int, int] = {}
        stack: list[int] = []
        found = 0

        def visit(node: int) -> int:
            nonlocal found
            lowest = order[node] = len(order)
            stack.append(node)
            for edge in self.edges[node]:
                if edge.capacity:
                    lowest = min(lowest, order[edge.target] if edge.target in order else visit(edge.target))
            if lowest == order[node]:
                found += 1
                while node in stack:
                    order[stack.pop()] = len(self.edges)
            return lowest

        for node in range(len(self.edges)):
            if node not in order:
                visit(node)
        return found


def main() -> str:
    results = []
    for seed in range(1, 41):
        network = Network(402)
        for node in range(400):
            if node < 20:
                network.connect(400, node, 60)
                network.connect(399 - node, 401, 60)
            for _ in range(4):
                seed = seed * 16807 % 2147483647
                network.connect(node, min(399, node + 1 + seed % 40), 1 + seed // 40 % 25)
        results.append((network.maximum_flow(400, 401), network.components()))
    return f"{results[:4]}, total {sum(flow for flow, _ in results)}"
