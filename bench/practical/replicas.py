"""Replicates a key-value store between nodes with vector clocks."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass


class Clock:
    __slots__ = ("counts",)

    def __init__(self, counts: dict[str, int]) -> None:
        self.counts = counts

    def tick(self, name: str) -> Clock:
        return Clock({**self.counts, name: self.counts.get(name, 0) + 1})

    def __or__(self, other: Clock) -> Clock:
        merged = dict(self.counts)
        for name, count in other.counts.items():
            if count > merged.get(name, 0):
                merged[name] = count
        return Clock(merged)

    def __le__(self, other: Clock) -> bool:
        return all(count <= other.counts.get(name, 0) for name, count in self.counts.items())


@dataclass(frozen=True)
class Version:
    value: int
    clock: Clock


class Replica:
    def __init__(self, name: str) -> None:
        self.name = name
        self.store: dict[int, list[Version]] = {}
        self.inbox: deque[tuple[int, Version]] = deque()
        self.conflicts = 0

    def write(self, key: int, amount: int) -> Version:
        clock, value = Clock({}), 0
        for version in self.store.get(key, ()):
            clock, value = clock | version.clock, max(value, version.value)
        version = Version(value + amount, clock.tick(self.name))
        self.store[key] = [version]
        return version

    def drain(self) -> None:
        while self.inbox:
            key, incoming = self.inbox.popleft()
            versions = self.store.setdefault(key, [])
            if any(incoming.clock <= version.clock for version in versions):
                continue
            versions[:] = [version for version in versions if not version.clock <= incoming.clock]
            self.conflicts += len(versions)
            versions.append(incoming)


def main() -> str:
    replicas = [Replica(name) for name in "north south east west centre".split()]
    seed = 3
    for step in range(12_000):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        writer, key = replicas[(seed >> 8) % 5], (seed >> 12) % 60
        version = writer.write(key, step % 7)
        for replica in replicas:
            if replica is not writer:
                replica.inbox.append((key, version))
        replicas[(seed >> 20) % 5].drain()
    return str([(each.conflicts, sum(versions[0].value for versions in each.store.values())) for each in replicas])
